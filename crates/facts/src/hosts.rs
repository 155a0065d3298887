//! The hosts that the user has reached with ssh.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use handrail_home::{Home, files};
use hmac::{Hmac, KeyInit, Mac};
use sha1::Sha1;

const MOST_BYTES: usize = 4 << 20;

pub fn is_known(home: &Home, host: &str) -> bool {
    let read = |name: &str| files::read_typed(&home.user().join(".ssh").join(name), MOST_BYTES).unwrap_or_default();
    let configures = |line: &str| {
        let mut words = line.split([' ', '\t', '=']).filter(|word| !word.is_empty());
        words.next().is_some_and(|key| key.eq_ignore_ascii_case("host") || key.eq_ignore_ascii_case("hostname"))
            && words.any(|name| name.eq_ignore_ascii_case(host))
    };
    let known = read("known_hosts");
    let mut names = known.lines().filter_map(|line| line.split(' ').next()).flat_map(|names| names.split(','));
    let is_it = |name: &str| {
        name.trim_start_matches('[').split("]:").next() == Some(host) || is_hash_of(name, host) == Some(true)
    };
    read("config").lines().any(configures) || names.any(is_it)
}

/// ssh may store a name as `|1|salt|hash`.
fn is_hash_of(stored: &str, host: &str) -> Option<bool> {
    let (salt, hash) = stored.strip_prefix("|1|")?.split_once('|')?;
    let keyed = Hmac::<Sha1>::new_from_slice(&STANDARD.decode(salt).ok()?).ok()?;
    Some(keyed.chain_update(host).verify_slice(&STANDARD.decode(hash).ok()?).is_ok())
}
