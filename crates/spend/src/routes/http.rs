//! Replies from strangers, read within bounds.

use std::io::Read;

use reqwest::blocking::Response;

/// Why a service's reply is of no use. Each is a clause about the service.
#[derive(Debug, thiserror::Error)]
pub enum BadReply {
    #[error("{}", handrail_net::cause(.0))]
    Network(#[from] reqwest::Error),
    #[error("its reply was cut off, or was too slow")]
    BrokeOff,
    #[error("its reply is larger than {} MiB", .0 >> 20)]
    TooLarge(u64),
    #[error("it answered {0}")]
    NoSuchEndpoint(reqwest::StatusCode),
    #[error("{0}")]
    Unexpected(String),
}

pub fn unexpected<T>(what: impl Into<String>) -> Result<T, BadReply> {
    Err(BadReply::Unexpected(what.into()))
}

pub fn body(response: Response, most_bytes: u64) -> Result<Vec<u8>, BadReply> {
    let mut bytes = Vec::new();
    response.take(most_bytes + 1).read_to_end(&mut bytes).map_err(|_| BadReply::BrokeOff)?;
    if bytes.len() as u64 > most_bytes { Err(BadReply::TooLarge(most_bytes)) } else { Ok(bytes) }
}

pub fn header<'a>(response: &'a Response, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}
