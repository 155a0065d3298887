//! Replies from strangers, read within bounds.

use std::io::Read;
use std::time::Duration;

use handrail_store::Timestamp;
use reqwest::blocking::Response;

pub fn body(response: Response, most_bytes: u64) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    response.take(most_bytes + 1).read_to_end(&mut bytes).map_err(|_| "its reply broke off, or was too slow")?;
    if bytes.len() as u64 > most_bytes {
        Err(format!("its reply is larger than {} MiB", most_bytes >> 20))
    } else {
        Ok(bytes)
    }
}

pub fn header<'a>(response: &'a Response, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

/// It is a count of seconds, or a date.
pub fn retry_after(response: &Response) -> Option<Duration> {
    let value = header(response, "retry-after")?.trim();
    value.parse().ok().map(Duration::from_secs).or_else(|| {
        let until = jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(value).ok()?;
        Some(until.duration_since(Timestamp::now()).try_into().unwrap_or_default())
    })
}
