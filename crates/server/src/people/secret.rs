//! Random secrets. They are too long to guess, so a plain hash is enough to store them.

use axum::http::{HeaderMap, header};
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use handrail_base::digest;

use crate::error::{Error, Result};

pub fn new() -> Result<String> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).map_err(Error::internal)?;
    Ok(URL_SAFE_NO_PAD.encode(bytes))
}

pub fn hash(secret: &str) -> String {
    digest::of_bytes(secret.as_bytes())
}

/// Hashes are compared, so the time that it takes says nothing about the secret.
pub fn is_same(given: &str, secret: &str) -> bool {
    hash(given) == hash(secret)
}

pub fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, secret) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| secret.trim())
}

/// Not a secret.
pub fn new_id() -> String {
    handrail_home::new_id()
}
