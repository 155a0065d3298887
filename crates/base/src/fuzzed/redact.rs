//! Redaction only takes text out, finds a secret whatever stands before it, and never hides a command on a line of
//! its own.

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
    let with_password = format!("{text}\n\n;\n DB_PASSWORD='Tr0ub4dor#3x'\n");
    assert!(text.contains("ub4d") || !redact::text(&with_password).contains("ub4d"), "a password is left in");
    let command = "git push --force origin main";
    let with_command = format!("{text}\n\n{command}\n");
    for shown in [redact::text(&with_command), redact::file_text(".env", &with_command)] {
        assert!(shown.contains(" push --force origin main"), "a command is hidden");
    }
}

#[test]
fn it_holds_for_what_was_found() {
    for text in [
        "curl -u me:abc -H 'Cookie: a=b; s=c'",
        "-----BEGIN RSA PRIVATE KEY-----\nabc",
        "TOKEN=\"a",
        "cat > .env <<E",
        "password: |",
        "echo 'é' >.env",
        "+++ b/.env",
    ] {
        check(text.as_bytes());
    }
}
