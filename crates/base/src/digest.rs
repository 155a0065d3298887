//! SHA-256, for approvals and for the journal's chain.

use serde_json::Value;
use sha2::{Digest, Sha256};

pub fn of_bytes(bytes: &[u8]) -> String {
    hex(&Sha256::digest(bytes))
}

/// The digest of the canonical form: keys sorted, no spaces.
pub fn of_json(mut value: Value) -> String {
    value.sort_all_objects();
    of_bytes(value.to_string().as_bytes())
}

pub fn hex(bytes: &[u8]) -> String {
    let nibbles = bytes.iter().flat_map(|byte| [byte >> 4, byte & 0xf]);
    nibbles.filter_map(|nibble| char::from_digit(nibble.into(), 16)).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn key_order_does_not_count_but_list_order_does() {
        assert_eq!(of_json(json!({"b": [{"y": 1, "x": 2}], "a": 1})), of_bytes(br#"{"a":1,"b":[{"x":2,"y":1}]}"#));
        assert_ne!(of_json(json!([1, 2])), of_json(json!([2, 1])));
        assert_eq!(of_bytes(b"abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    }
}
