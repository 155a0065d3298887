//! How the server looks from outside: its address, its cookie, and the proxies before it.

use std::net::{IpAddr, SocketAddr};
use std::str::FromStr;

use axum::http::{HeaderMap, HeaderName, HeaderValue, header};
use url::Url;

use crate::error::{Error, Result};

const API_POLICY: &str = "default-src 'none'; frame-ancestors 'none'";

pub struct Front {
    /// With no `/` at its end.
    pub public_url: Option<String>,
    pub listening: SocketAddr,
    pub proxies: Vec<Network>,
}

pub fn public_url(typed: &str) -> std::result::Result<String, &'static str> {
    match Url::parse(typed.trim()) {
        Ok(url) if !matches!(url.scheme(), "http" | "https") => Err("it must start with https://"),
        Ok(url) if url.path() != "/" || url.query().is_some() => Err("the server needs a host, with no path"),
        Ok(url) => Ok(url.origin().ascii_serialization()),
        Err(_) => Err("give an address such as https://handrail.example.com"),
    }
}

fn text<'h>(headers: &'h HeaderMap, name: &str) -> Option<&'h str> {
    headers.get(name)?.to_str().ok()
}

impl Front {
    pub fn is_https(&self) -> bool {
        self.public_url.as_ref().is_some_and(|url| url.starts_with("https:"))
    }

    /// Where links lead. One that is made from `Host` goes only to whoever sent that header.
    pub fn url(&self, headers: &HeaderMap) -> String {
        let asked = || public_url(&format!("http://{}", text(headers, "host")?)).ok();
        self.public_url.clone().or_else(asked).unwrap_or_else(|| match self.listening {
            all if all.ip().is_unspecified() => format!("http://localhost:{}", all.port()),
            one => format!("http://{one}"),
        })
    }

    /// A browser names the site that a change comes from. This also covers signing in, which has no token yet.
    pub fn refuse_other_sites(&self, headers: &HeaderMap) -> Result<()> {
        let is_ours = |origin: &str| {
            let host = origin.split_once("://").map(|(_, host)| host);
            self.public_url.as_deref() == Some(origin) || (host.is_some() && host == text(headers, "host"))
        };
        let is_own_origin = headers.get(header::ORIGIN).is_none_or(|origin| origin.to_str().is_ok_and(is_ours));
        if is_own_origin && text(headers, "sec-fetch-site").is_none_or(|site| matches!(site, "same-origin" | "none")) {
            return Ok(());
        }
        Err(Error::forbidden("The request comes from another site.").called("csrf"))
    }

    /// Only the entries that our own proxies added can be believed, and those are the last.
    pub fn client(&self, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
        let lines = headers.get_all("x-forwarded-for").iter();
        let mut hops = lines.flat_map(|line| line.as_bytes().split(|byte| *byte == b',')).rev();
        let mut client = peer.to_canonical();
        while self.proxies.iter().any(|proxy| proxy.holds(client)) {
            let hop = hops.next().and_then(|hop| std::str::from_utf8(hop).ok()).unwrap_or_default().trim();
            let Ok(address) = hop.parse().or_else(|_| hop.parse().map(|it: SocketAddr| it.ip())) else { break };
            client = IpAddr::to_canonical(&address);
        }
        client
    }

    /// The prefix keeps a sibling host from planting a session of its own.
    fn cookie_name(&self) -> &'static str {
        if self.is_https() { "__Host-handrail_session" } else { "handrail_session" }
    }

    pub fn cookie(&self, secret: &str, seconds: i64) -> String {
        let secure = if self.is_https() { "; Secure" } else { "" };
        format!("{}={secret}; Path=/; Max-Age={seconds}; HttpOnly; SameSite=Lax{secure}", self.cookie_name())
    }

    pub fn session<'h>(&self, headers: &'h HeaderMap) -> Option<&'h str> {
        // As bytes, since another program's cookie on this host need not be ASCII.
        let pairs = headers.get_all(header::COOKIE).iter().flat_map(|line| line.as_bytes().split(|byte| *byte == b';'));
        let mut pairs = pairs.filter_map(|pair| std::str::from_utf8(pair).ok()?.trim().split_once('='));
        pairs.find(|(name, _)| *name == self.cookie_name()).map(|(_, secret)| secret)
    }

    /// Adds the headers that every reply has, unless it has set its own.
    pub fn protect(&self, headers: &mut HeaderMap) {
        let always = [
            (header::CACHE_CONTROL, "no-store"),
            (header::CONTENT_SECURITY_POLICY, API_POLICY),
            (header::REFERRER_POLICY, "same-origin"),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
            (header::X_FRAME_OPTIONS, "DENY"),
            (HeaderName::from_static("cross-origin-opener-policy"), "same-origin"),
            (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
        ];
        let on_https = self.is_https().then_some((header::STRICT_TRANSPORT_SECURITY, "max-age=31536000"));
        for (name, value) in always.into_iter().chain(on_https) {
            headers.entry(name).or_insert(HeaderValue::from_static(value));
        }
    }
}

/// An address, or a range such as `10.0.0.0/8`.
#[derive(Clone)]
pub struct Network {
    address: IpAddr,
    host_bits: u32,
}

impl Network {
    fn holds(&self, other: IpAddr) -> bool {
        let differing = match (self.address, other) {
            (IpAddr::V4(ours), IpAddr::V4(other)) => u128::from(ours.to_bits() ^ other.to_bits()),
            (IpAddr::V6(ours), IpAddr::V6(other)) => ours.to_bits() ^ other.to_bits(),
            _ => return false,
        };
        differing.checked_shr(self.host_bits).unwrap_or(0) == 0
    }
}

impl FromStr for Network {
    type Err = &'static str;

    fn from_str(typed: &str) -> std::result::Result<Self, Self::Err> {
        const ADVICE: &str = "give an address or a range, such as 127.0.0.1 or 10.0.0.0/8";
        let mut parts = typed.trim().splitn(2, '/');
        let address: IpAddr = parts.next().unwrap_or_default().parse().map_err(|_| ADVICE)?;
        let width: u32 = if address.is_ipv4() { 32 } else { 128 };
        let prefix = parts.next().map_or(Ok(width), str::parse).map_err(|_| ADVICE)?;
        Ok(Self { address, host_bits: width.checked_sub(prefix).ok_or(ADVICE)? })
    }
}
