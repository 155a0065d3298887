//! HTTP as every part of Handrail speaks it: the system's certificates and proxy, and no redirect followed by itself.

pub mod challenge;
#[cfg(test)]
mod fuzzed;
pub mod retry;
pub mod sse;

use std::time::Duration;

use handrail_base::Ignore;
use reqwest::redirect::Policy;
use url::{Host, Url};

const USER_AGENT: &str = concat!("handrail/", env!("CARGO_PKG_VERSION"));
const TIME_TO_CONNECT: Duration = Duration::from_secs(10);

#[derive(Debug, thiserror::Error)]
pub enum AddressError {
    #[error("`{0}` is not a web address such as https://example.com")]
    NotWeb(String),
    #[error("`{0}` is plain HTTP, which would show a secret to the network. Use https://")]
    PlainHttp(String),
}

/// Call this before anything that uses rustls. It fails only when a provider is there already.
#[expect(deprecated, reason = "ring has no post-quantum key exchange, but aws-lc adds minutes to every build")]
pub fn provide_tls() {
    rustls::crypto::ring::default_provider()
        .install_default()
        .map_err(|_| "a provider is installed")
        .ignore("any one will do");
}

/// The two kinds of builder have the same methods and no common trait.
macro_rules! configured {
    ($builder:expr, $url:expr) => {{
        provide_tls();
        // A redirect would carry our headers to whichever host it names.
        let builder = $builder.user_agent(USER_AGENT).connect_timeout(TIME_TO_CONNECT).redirect(Policy::none());
        let builder = if is_loopback($url) { builder.no_proxy() } else { builder };
        // Reading the system's certificates takes milliseconds, and fails on a machine that has none.
        if $url.scheme() == "http" { builder.tls_certs_only([]) } else { builder }
    }};
}

/// A client for the origin of `url`, and no other.
pub fn client(url: &Url) -> reqwest::ClientBuilder {
    configured!(reqwest::Client::builder(), url)
}

/// Like [`client`]. It must not be used inside an async runtime.
pub fn blocking_client(url: &Url) -> reqwest::blocking::ClientBuilder {
    configured!(reqwest::blocking::Client::builder(), url)
}

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

/// An address that a secret may be sent to: HTTPS, or HTTP on loopback.
pub fn private_address(typed: &str) -> Result<Url, AddressError> {
    let typed = typed.trim();
    match Url::parse(typed) {
        Ok(url) if url.scheme() == "https" || (url.scheme() == "http" && is_loopback(&url)) => Ok(url),
        Ok(url) if url.scheme() == "http" => Err(AddressError::PlainHttp(typed.to_owned())),
        _ => Err(AddressError::NotWeb(typed.to_owned())),
    }
}

/// The innermost cause, such as "Connection refused". reqwest's own text has the URL, which may contain a secret.
pub fn cause(error: &reqwest::Error) -> String {
    let innermost = std::iter::successors(std::error::Error::source(error), |error| error.source()).last();
    match innermost {
        _ if error.is_timeout() => "no answer in time".to_owned(),
        Some(cause) => cause.to_string(),
        None => "the request failed".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_http_is_for_loopback_alone() {
        for good in ["https://example.com", " HTTP://LocalHost:1/ ", "http://127.0.0.2", "http://[::1]:80"] {
            assert!(private_address(good).is_ok(), "{good}");
        }
        for plain in ["http://example.com", "http://localhost.example.com", "http://127.0.0.1@example.com"] {
            assert!(matches!(private_address(plain), Err(AddressError::PlainHttp(_))), "{plain}");
        }
        for other in ["", "example.com", "localhost:8080", "file:///etc/passwd"] {
            assert!(matches!(private_address(other), Err(AddressError::NotWeb(_))), "{other}");
        }
    }
}
