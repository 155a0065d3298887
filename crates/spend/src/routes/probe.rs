//! One request with no payment and no key: is a service alive, and what does it quote.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use handrail_base::text;
use handrail_home::{Home, Timestamp};
use reqwest::blocking::Response;
use serde::Serialize;
use url::Url;

use crate::routes::catalogue::{Probes, Stored};
use crate::routes::http::{BadReply, unexpected};
use crate::routes::service::{LastProbe, Service, ServiceOrigin};
pub use crate::routes::spending::QuotedPrice;
use crate::routes::{Catalogue, Error, Result, catalogue, http, public, service, spending};

pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
const MOST_BYTES: u64 = 1 << 20;

#[derive(Debug, Default, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct ProbeResult {
    pub url: String,
    pub method: &'static str,
    /// It answered, and not to say that it is broken or gone.
    pub alive: bool,
    pub status: Option<u16>,
    pub latency_ms: Option<u64>,
    pub x402_version: Option<u64>,
    /// Each way to pay that it offers.
    pub quotes: Vec<QuotedPrice>,
    /// Why it gave no quote, and where its quote differs from the catalogue.
    pub notes: Vec<String>,
}

/// `target` is a service of the catalogue, or any web address. What is found is kept for the entries at that address.
pub fn probe(home: &Home, target: &str, post: bool, timeout: Duration) -> Result<ProbeResult> {
    let catalogue = Catalogue::load(home)?;
    let refusal = |why| Error::Usage(format!("`{}` {why}", text::one_line(target, 200)));
    let named = if target.contains("://") { None } else { Some(catalogue.find(target)?) };
    if named.is_some_and(Service::is_local) {
        return Err(refusal("is a local MCP server, which has no address to probe"));
    }
    let url = service::address(named.map_or(target, |entry| &entry.url)).map_err(refusal)?;
    let at_url = || catalogue.services.iter().filter(|entry| entry.url == url.as_str());
    let method = if post { "POST" } else { named.or_else(|| at_url().next()).map_or("GET", probe_method) };
    let mut result = ProbeResult { url: url.to_string(), method, ..ProbeResult::default() };
    let only_at = match named.filter(|entry| entry.origin == ServiceOrigin::Discovered) {
        Some(_) => public_addresses(&url)?.map(Some),
        None => Ok(None),
    };
    if let Err(cause) = only_at.and_then(|only_at| result.ask(&url, only_at.as_deref(), timeout)) {
        result.notes.push(text::one_line(&cause.to_string(), 300));
    }
    // An answer to another method, or within a shorter wait, says nothing against an entry.
    let is_fair = result.alive || timeout >= DEFAULT_TIMEOUT;
    let entries: Vec<_> = at_url().filter(|entry| is_fair && probe_method(entry) == method).collect();
    if let Some(entry) = named.or(entries.first().copied()) {
        result.compare(entry);
    }
    remember(home, &catalogue, &entries, &result)?;
    Ok(result)
}

/// A probe must change nothing, so it never sends PUT, PATCH or DELETE, and calls no tool.
fn probe_method(entry: &Service) -> &'static str {
    if entry.method == "POST" && entry.tool.is_none() { "POST" } else { "GET" }
}

/// The outer error is a refusal, and the inner one is a name that does not resolve.
fn public_addresses(url: &Url) -> Result<std::result::Result<Vec<SocketAddr>, BadReply>> {
    let addresses =
        url.socket_addrs(|| None).or_else(|error| unexpected(format!("its name does not resolve: {error}")));
    match addresses.iter().flatten().find(|address| !public::is_public(address.ip())) {
        Some(private) => Err(Error::Refused(format!(
            "this discovered entry leads to {}, which is a private address, so it was not probed",
            private.ip()
        ))),
        None => Ok(addresses),
    }
}

impl ProbeResult {
    fn ask(
        &mut self,
        url: &Url,
        only_at: Option<&[SocketAddr]>,
        timeout: Duration,
    ) -> std::result::Result<(), BadReply> {
        let mut builder = handrail_net::blocking_client(url);
        // A second look-up of the name could give other addresses than the ones that were checked.
        if let Some((name, addresses)) = url.domain().zip(only_at) {
            builder = builder.resolve_to_addrs(name, addresses);
        }
        let client = builder.build()?;
        let request = match self.method {
            "POST" => client.post(url.clone()).json(&serde_json::json!({})),
            _ => client.get(url.clone()),
        };
        let started = Instant::now();
        let response = request.header("accept", "application/json").timeout(timeout).send()?;
        let status = response.status();
        (self.status, self.latency_ms) = (Some(status.as_u16()), started.elapsed().as_millis().try_into().ok());
        self.alive = !status.is_server_error() && !matches!(status.as_u16(), 404 | 410);
        match status.as_u16() {
            402 => self.read_quote(response),
            200..300 => unexpected("it asked for no payment"),
            300..400 => {
                let place = http::header(&response, "location").unwrap_or("nowhere");
                unexpected(format!("it redirects, and a probe does not follow: {place}"))
            }
            404 | 405 if self.method == "GET" => unexpected(format!("it answered {status}; it may want a POST")),
            _ => unexpected(format!("it answered {status}, with no quote")),
        }
    }

    /// Version 2 quotes in a header, and version 1 in the body.
    fn read_quote(&mut self, response: Response) -> std::result::Result<(), BadReply> {
        let quote = match http::header(&response, "payment-required") {
            Some(header) => crate::decode(header)
                .map_or_else(|| unexpected("its PAYMENT-REQUIRED header is not base64 of JSON"), Ok)?,
            None => handrail_base::json::read(&http::body(response, MOST_BYTES)?).unwrap_or_default(),
        };
        self.x402_version = quote.get("x402Version").and_then(serde_json::Value::as_u64);
        self.quotes = spending::prices(&quote);
        match spending::in_usdc(&self.quotes) {
            _ if self.quotes.is_empty() => unexpected("it wants a payment, but gave no x402 quote"),
            None => unexpected("it quotes no asset that is known as USDC"),
            Some(_) => Ok(()),
        }
    }

    /// The way to pay that goes to the entry's payee, or else the first.
    fn quote_for(&self, entry: &Service) -> Option<&QuotedPrice> {
        let is_own = |quote: &&QuotedPrice| quote.price.is_some() && quote.pay_to.as_deref() == entry.payee();
        self.quotes.iter().find(is_own).or_else(|| spending::in_usdc(&self.quotes))
    }

    fn compare(&mut self, entry: &Service) {
        let Some(quote) = self.quote_for(entry) else { return };
        let price = quote.price.zip(entry.price).filter(|(quoted, listed)| quoted != listed);
        let payee = entry.payee().filter(|known| quote.pay_to.as_deref() != Some(known));
        self.notes.extend(price.map(|(quoted, listed)| format!("it quotes {quoted} USDC, but is listed at {listed}")));
        self.notes.extend(payee.map(|known| format!("it quotes another payee than the catalogue's {known}")));
    }
}

fn remember(home: &Home, catalogue: &Catalogue, entries: &[&Service], result: &ProbeResult) -> Result<()> {
    if entries.is_empty() {
        return Ok(());
    }
    let _lock = catalogue::lock(home)?;
    let mut probes = Probes::load(home)?;
    probes.by_service.retain(|id, _| catalogue.services.iter().any(|entry| entry.id == *id));
    for entry in entries {
        let (price, pay_to) = match (result.quote_for(entry), probes.by_service.remove(&entry.id)) {
            (Some(quote), _) => (quote.price, quote.pay_to.clone()),
            (None, earlier) => earlier.map(|earlier| (earlier.price, earlier.pay_to)).unwrap_or_default(),
        };
        probes
            .by_service
            .insert(entry.id.clone(), LastProbe { time: Timestamp::now(), alive: result.alive, price, pay_to });
    }
    probes.save(home)
}
