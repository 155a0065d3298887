//! Redaction only takes text out, and finds a token whatever stands before it.

use crate::redact;

const MARK: &str = "[redacted]";

pub fn check(input: &[u8]) {
    let Ok(text) = str::from_utf8(input) else { return };
    let redacted = redact::text(text);
    let mut rest = text;
    for kept in redacted.split(MARK) {
        rest = rest.split_once(kept).expect("it shows text that was not there").1;
    }
    let tail = "a1B2".repeat(9);
    let with_token = format!("{text}\nghp_{tail}\n");
    assert!(text.contains(&tail) || !redact::text(&with_token).contains(&tail), "a token is left in");
}

#[test]
fn it_holds_for_what_was_found() {
    for text in ["curl -u me:abc -H 'Cookie: a=b; s=c'", "-----BEGIN RSA PRIVATE KEY-----\nabc", "TOKEN=\"a"] {
        check(text.as_bytes());
    }
}
