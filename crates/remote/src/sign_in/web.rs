//! Requests to the addresses that a server names for signing in.

use std::io::Read;
use std::time::Duration;

use handrail_base::{Ignore, encoding, text};
use reqwest::blocking::{Client, RequestBuilder, Response};
use reqwest::header::{ACCEPT, LOCATION};
use reqwest::{Method, StatusCode};
use serde_json::Value;
use url::{Position, Url};

use crate::sign_in::{Result, failed};

const PATIENCE: Duration = Duration::from_secs(20);
const MOST_BYTES: u64 = 1 << 20;
const MOST_REDIRECTS: usize = 3;

/// Without what may contain a key.
pub fn shown(url: &Url) -> String {
    let path = if url.path().split('/').any(|part| part.len() >= 24) { "/…" } else { url.path() };
    url.origin().ascii_serialization() + path
}

pub fn without_query(url: &Url) -> &str {
    &url[..Position::AfterPath]
}

pub fn private(address: &str) -> Result<Url> {
    let refusal = || failed("signing in needs an https:// address, or the token would be shown to the network");
    let mut url = handrail_net::private_address(address).map_err(|_| refusal())?;
    url.set_fragment(None);
    Ok(url)
}

/// An address that `server` has named. A server elsewhere may not send Handrail to one on this machine.
pub fn named_by(server: &Url, address: &str) -> Result<Url> {
    let is_allowed = |url: &Url| handrail_net::is_loopback(server) || !handrail_net::is_loopback(url);
    private(address).ok().filter(is_allowed).ok_or_else(|| {
        failed(format!(
            "the server names `{}` for signing in, which is not a safe address",
            text::one_line(address, 100)
        ))
    })
}

pub fn request(method: Method, url: &Url) -> Result<RequestBuilder> {
    let client = handrail_net::blocking_client(url).retry(reqwest::retry::never()).build();
    let client: Client = client.map_err(|error| failed(handrail_net::cause(&error)))?;
    // The client's own timeout would start afresh with each read of the body.
    Ok(client.request(method, url.clone()).header(ACCEPT, "application/json").timeout(PATIENCE))
}

pub fn send(request: RequestBuilder, url: &Url) -> Result<Response> {
    let origin = url.origin().ascii_serialization();
    request.send().map_err(|error| failed(format!("{origin} cannot be reached ({})", handrail_net::cause(&error))))
}

/// The body is `Null` if it is not JSON.
pub fn read(response: Response) -> (StatusCode, Value) {
    let (status, mut body) = (response.status(), Vec::new());
    response.take(MOST_BYTES).read_to_end(&mut body).ignore("a body that breaks off is not JSON");
    (status, serde_json::from_slice(encoding::bytes_without_bom(&body)).unwrap_or_default())
}

/// The first of `places` that has a document with `key` in it.
pub fn first_document(server: &Url, places: &[Url], key: &str) -> Result<Option<Value>> {
    for place in places {
        let mut place = place.clone();
        for _ in 0..=MOST_REDIRECTS {
            let response = send(request(Method::GET, &place)?, &place)?;
            let location = response.headers().get(LOCATION).filter(|_| response.status().is_redirection());
            if let Some(next) = location.and_then(|to| place.join(to.to_str().ok()?).ok()) {
                place = named_by(server, next.as_str())?;
                continue;
            }
            match read(response) {
                (status, document) if status.is_success() && document.get(key).is_some() => return Ok(Some(document)),
                (status, _) if status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS => {
                    return Err(failed(format!("{} answered HTTP {status}", shown(&place))));
                }
                _ => break,
            }
        }
    }
    Ok(None)
}

pub fn text<'a>(document: &'a Value, key: &str) -> Option<&'a str> {
    document.get(key)?.as_str().filter(|text| !text.is_empty())
}

pub fn texts<'a>(document: &'a Value, key: &str) -> Option<Vec<&'a str>> {
    Some(document.get(key)?.as_array()?.iter().filter_map(Value::as_str).collect())
}

/// What an OAuth error says.
pub fn complaint(status: StatusCode, body: &Value) -> String {
    let said = text(body, "error_description").or(text(body, "error"));
    said.map_or_else(|| format!("HTTP {status}"), |said| text::one_line(said, 200))
}
