//! A source file's text apart from how it is saved. Agents see `\n` and no BOM, and the file keeps what it has.

use encoding_rs::{UTF_8, WINDOWS_1252};
use handrail_base::encoding;
use handrail_base::encoding::Decoded;

use crate::MAX_FILE_BYTES;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Fault {
    #[error("it is not a text file")]
    NotText,
    #[error("it is over 4 MiB")]
    TooLarge,
    #[error("it is not saved as Unicode, and its encoding has no `{0}`. Write that character as an escape")]
    NotEncodable(char),
}

fn as_saved(bytes: &[u8]) -> Result<Decoded, Fault> {
    let mut saved = encoding::decode(bytes);
    // Windows-1252 gives every byte a character, so the bytes that stay are kept whatever they mean.
    if saved.is_damaged && saved.encoding == UTF_8 {
        let text = WINDOWS_1252.decode_without_bom_handling(bytes).0.into_owned();
        saved = Decoded { text, encoding: WINDOWS_1252, has_bom: false, is_damaged: false };
    }
    if saved.is_damaged || saved.text.contains('\0') { Err(Fault::NotText) } else { Ok(saved) }
}

/// Without a BOM, and with `\n` for each line end.
pub fn plain(text: &str) -> String {
    encoding::without_bom(text).replace(line_end(text).unwrap_or("\r\n"), "\n")
}

pub fn decode(bytes: &[u8]) -> Result<String, Fault> {
    as_saved(bytes).map(|saved| plain(&saved.text))
}

/// Such as "utf-8 with BOM, CRLF".
pub fn describe(bytes: &[u8]) -> Result<String, Fault> {
    let Decoded { text, encoding, has_bom, .. } = as_saved(bytes)?;
    let guess = if encoding == WINDOWS_1252 { "not Unicode, read as " } else { "" };
    let ends = line_end(&text).map_or("mixed line ends".into(), |end| end.replace('\r', "CR").replace('\n', "LF"));
    Ok(format!("{guess}{}{}, {ends}", encoding.name().to_lowercase(), if has_bom { " with BOM" } else { "" }))
}

/// `None` if it has both kinds.
fn line_end(text: &str) -> Option<&'static str> {
    match text.matches("\r\n").count() {
        0 if text.contains('\r') && !text.contains('\n') => Some("\r"),
        0 => Some("\n"),
        count => (count == text.matches('\n').count()).then_some("\r\n"),
    }
}

/// `text`, saved as `model` is. With no model, as for a new file, it is taken as given.
pub fn encode(model: Option<&[u8]>, text: &str) -> Result<Vec<u8>, Fault> {
    if text.contains('\0') {
        return Err(Fault::NotText);
    }
    let bytes = match model.map(as_saved).transpose()? {
        None => text.into(),
        Some(old) => {
            let ends_alike = line_end(&old.text).map(|end| plain(text).replace('\n', end));
            let new = ends_alike.unwrap_or_else(|| encoding::in_style_of(&old.text, text));
            let is_lacking = |letter: &char| !letter.is_ascii() && old.encoding.encode(&letter.to_string()).2;
            if let Some(lacking) = new.chars().find(is_lacking) {
                return Err(Fault::NotEncodable(lacking));
            }
            old.encode_alike(&new)
        }
    };
    if bytes.len() > MAX_FILE_BYTES { Err(Fault::TooLarge) } else { Ok(bytes) }
}

/// Equal but for BOM and line ends. Another encoding is a real difference.
pub fn is_alike(one: &[u8], other: &[u8]) -> bool {
    let [one, other] = [one, other].map(|bytes| as_saved(bytes).map(|saved| (plain(&saved.text), saved.encoding)).ok());
    one.is_some() && one == other
}

#[cfg(test)]
mod tests {
    use super::*;

    fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(unit).collect()
    }

    #[test]
    fn an_edit_changes_nothing_but_its_own_bytes() {
        let ways: [fn(&str) -> Vec<u8>; 8] = [
            |text| text.into(),
            |text| text.replace('\n', "\r").into(),
            |text| text.replace('\n', "\r\n").into(),
            |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
            |text| text.replacen('\n', "\r\n", 2).into(),
            |text| utf16(&format!("\u{feff}{}", text.replace('\n', "\r\n")), u16::to_le_bytes),
            |text| utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
            |text| text.chars().map(|letter| letter as u8).collect(),
        ];
        let (old, new) = ("café\none\nend\nlast", "café\ntwö\nend\nlast");
        for save in ways {
            assert_eq!(decode(&save(old)).unwrap(), old);
            assert_eq!(encode(Some(&save(old)), new).unwrap(), save(new));
            assert_eq!(encode(Some(&save(old)), &format!("\u{feff}{}", new.replace('\n', "\r\n"))).unwrap(), save(new));
        }
    }

    #[test]
    fn every_byte_of_an_unknown_encoding_survives() {
        let bytes: Vec<u8> = (1..=255).collect();
        assert_eq!(encode(Some(&bytes), &decode(&bytes).unwrap()).unwrap(), bytes);
        assert_eq!(encode(Some(&bytes), "a → b"), Err(Fault::NotEncodable('→')));
    }

    #[test]
    fn what_is_not_text_is_refused() {
        for bytes in [&b"\x89PNG\0"[..], b"\xff\xfea", b"\xff\xfe\x00\xd8", b"a\0b\0"] {
            assert_eq!(decode(bytes), Err(Fault::NotText));
        }
        assert_eq!(encode(None, "a\0"), Err(Fault::NotText));
    }

    #[test]
    fn only_bom_and_line_ends_may_differ() {
        assert!(is_alike(b"a\nb\n", b"\xef\xbb\xbfa\r\nb\n"));
        assert!(!is_alike(b"a\n", b"a") && !is_alike(b"a\n", b"a \n") && !is_alike(b"\0", b"\0\0"));
        assert!(!is_alike(b"a", b"\xff\xfea\0"));
    }
}
