//! Our reading of JSON is serde_json's, apart from what [`json::read`] says that it does differently.

use serde::de::IgnoredAny;
use serde_json::Value;

use crate::json;

pub fn check(input: &[u8]) {
    let plain = input.strip_prefix("\u{feff}".as_bytes()).unwrap_or(input);
    // serde_json gives keys with this name a meaning of its own.
    if String::from_utf8_lossy(input).contains("serde_json") {
        return;
    }
    match (json::read(input), serde_json::from_slice::<Value>(plain)) {
        (Ok(ours), Ok(theirs)) => assert!(agree(&ours, &theirs), "{ours} is not {theirs}"),
        // Skipping a value checks the grammar alone, without the range of a number or the pairing of surrogates.
        (Ok(ours), Err(_)) => {
            assert!(serde_json::from_slice::<IgnoredAny>(plain).is_ok(), "{ours} is read from no JSON")
        }
        (Err(fault), Ok(_)) => assert!(fault.to_string().contains("appears twice"), "{fault}"),
        (Err(_), Err(_)) => {}
    }
}

fn agree(ours: &Value, theirs: &Value) -> bool {
    match (ours, theirs) {
        (Value::String(exact), Value::Number(_)) => serde_json::from_str(exact).is_ok_and(|it: Value| it == *theirs),
        (Value::Array(ours), Value::Array(theirs)) => {
            ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(ours, theirs)| agree(ours, theirs))
        }
        (Value::Object(ours), Value::Object(theirs)) => {
            ours.len() == theirs.len()
                && ours.iter().all(|(key, ours)| theirs.get(key).is_some_and(|it| agree(ours, it)))
        }
        _ => ours == theirs,
    }
}

#[test]
fn it_holds_for_what_was_found() {
    for text in [
        r#"{"a": [1e999, 0.12345678901234567890, "\ud83d"]}"#,
        r#"{"a": 1, "a": 2}"#,
        "089905e999513",
        "[+1e999]",
        "{1e999 : 1}",
    ] {
        check(text.as_bytes());
    }
}
