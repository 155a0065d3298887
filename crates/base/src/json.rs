//! Reads JSON from an agent so that we see what the receiving program will see, or refuse it.

use std::borrow::Cow;
use std::fmt;

use serde::de;
use serde::de::{DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

pub const MAX_DEPTH: usize = 128;
/// A float tells numbers apart up to this many digits.
const EXACT_DIGITS: usize = 15;

/// Refuses duplicate keys, on which readers disagree, and nesting past [`MAX_DEPTH`].
///
/// Two things that JavaScript sends would otherwise be lost. Half of a surrogate pair becomes U+FFFD, and a number
/// that a float would round, or cannot contain, is kept exact, as text.
pub fn read(bytes: &[u8]) -> serde_json::Result<Value> {
    let bytes = repair(crate::encoding::bytes_without_bom(bytes));
    let mut reader = serde_json::Deserializer::from_slice(&bytes);
    reader.disable_recursion_limit();
    let value = Strict { depth: 0 }.deserialize(&mut reader)?;
    reader.end()?;
    Ok(value)
}

fn repair(bytes: &[u8]) -> Cow<'_, [u8]> {
    let mut repaired = Vec::new();
    let (mut copied, mut at, mut in_string) = (0, 0, false);
    while let Some(rest @ [first, ..]) = bytes.get(at..) {
        let (length, replacement) = match (in_string, first) {
            (_, b'"') => {
                in_string = !in_string;
                (1, None)
            }
            (true, b'\\') => escape(rest),
            (true, _) => (memchr::memchr2(b'"', b'\\', rest).unwrap_or(rest.len()), None),
            (false, b'-' | b'0'..=b'9') => number(rest),
            (false, _) => (1, None),
        };
        if let Some(replacement) = replacement {
            repaired.extend_from_slice(bytes.get(copied..at).unwrap_or_default());
            repaired.extend(replacement);
            copied = at + length;
        }
        at += length;
    }
    if copied == 0 {
        return Cow::Borrowed(bytes);
    }
    repaired.extend_from_slice(bytes.get(copied..).unwrap_or_default());
    Cow::Owned(repaired)
}

/// The length of the escape at the start of `text`, and what to put in its place.
fn escape(text: &[u8]) -> (usize, Option<Vec<u8>>) {
    let unit = |at: usize| {
        let digits = text.get(at..at + 6)?.strip_prefix(br"\u")?;
        u16::from_str_radix(std::str::from_utf8(digits).ok()?, 16).ok()
    };
    match unit(0) {
        Some(0xd800..=0xdbff) if matches!(unit(6), Some(0xdc00..=0xdfff)) => (12, None),
        Some(0xd800..=0xdfff) => (6, Some(br"\ufffd".to_vec())),
        _ => (2, None),
    }
}

fn number(text: &[u8]) -> (usize, Option<Vec<u8>>) {
    let length = text.iter().take_while(|byte| byte.is_ascii_digit() || b"+-.eE".contains(byte)).count();
    let token = text.get(..length).unwrap_or_default();
    let is_rounded = || {
        let read_back = serde_json::from_slice::<serde_json::Number>(token);
        read_back.is_ok_and(|number| number.to_string().as_bytes() != token)
    };
    let overflows = || {
        let may = length > EXACT_DIGITS || token.iter().any(|byte| byte.eq_ignore_ascii_case(&b'e'));
        may && std::str::from_utf8(token).is_ok_and(|token| token.parse().is_ok_and(f64::is_infinite))
    };
    // Quotes would also make JSON of what is none: `01e999`, or a number in the place of a key.
    let is_a_value = || {
        let is_key = text.get(length..).unwrap_or_default().trim_ascii_start().starts_with(b":");
        !is_key && serde_json::from_slice::<de::IgnoredAny>(token).is_ok()
    };
    let is_inexact = (length > EXACT_DIGITS && is_rounded()) || overflows();
    (length, (is_inexact && is_a_value()).then(|| [b"\"", token, b"\""].concat()))
}

#[derive(Clone, Copy)]
struct Strict {
    depth: usize,
}

impl Strict {
    fn deeper<E: de::Error>(self) -> Result<Self, E> {
        if self.depth == MAX_DEPTH {
            return Err(E::custom(format_args!("the JSON is nested over {MAX_DEPTH} deep")));
        }
        Ok(Self { depth: self.depth + 1 })
    }
}

impl<'de> DeserializeSeed<'de> for Strict {
    type Value = Value;

    fn deserialize<D: de::Deserializer<'de>>(self, reader: D) -> Result<Value, D::Error> {
        reader.deserialize_any(self)
    }
}

macro_rules! scalars {
    ($($method:ident: $type:ty),*) => {
        $(fn $method<E>(self, value: $type) -> Result<Value, E> { Ok(value.into()) })*
    };
}

impl<'de> Visitor<'de> for Strict {
    type Value = Value;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("JSON")
    }

    scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let inner = self.deeper()?;
        std::iter::from_fn(|| items.next_element_seed(inner).transpose()).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Value, A::Error> {
        let inner = self.deeper()?;
        let mut object = Map::new();
        while let Some(key) = fields.next_key::<String>()? {
            if object.contains_key(&key) {
                return Err(de::Error::custom(format_args!("the key {:?} appears twice", crate::text::clip(&key, 60))));
            }
            object.insert(key, fields.next_value_seed(inner)?);
        }
        Ok(Value::Object(object))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_duplicate_key_is_refused_at_any_depth_and_in_any_spelling() {
        let error = read(br#"[{"a": {"name": 1, "n\u0061me": 2}}]"#).unwrap_err();
        assert!(error.to_string().contains("\"name\" appears twice"), "{error}");
    }

    #[test]
    fn half_a_surrogate_pair_is_read() {
        let value = read(br#"["\ud83d", "\ud83d\ude00", "\\ud83d", "\ude00\ud83dx"]"#).unwrap();
        assert_eq!(value, json!(["\u{fffd}", "😀", r"\ud83d", "\u{fffd}\u{fffd}x"]));
    }

    #[test]
    fn long_numbers_stay_exact() {
        let value = read(b"[123456789012345678901234567891, 9007199254740993, 0.30000000000000004, 1.5]").unwrap();
        assert_eq!(value, json!(["123456789012345678901234567891", 9007199254740993_u64, 0.30000000000000004, 1.5]));
        assert_eq!(read(b"[1e999, -1E+999, 1e2]").unwrap(), json!(["1e999", "-1E+999", 100.0]));
    }

    #[test]
    fn the_depth_limit_is_exact() {
        let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
        assert!(read(nested(128).as_bytes()).is_ok());
        assert!(read(nested(129).as_bytes()).unwrap_err().to_string().contains("over 128 deep"));
    }
}
