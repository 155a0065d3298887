//! Ids for checks, and for files that need a name of their own.

use jiff::Timestamp;

/// Twelve characters that are easy to read out and type.
pub fn new_id() -> String {
    const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
    let random = getrandom::u64().unwrap_or_else(|_| Timestamp::now().as_nanosecond() as u64);
    (0..12)
        .filter_map(|place| ALPHABET.get((random >> (5 * place)) as usize % 32))
        .map(|byte| char::from(*byte))
        .collect()
}
