//! Replies from strangers, read within bounds.

use std::io::Read;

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
