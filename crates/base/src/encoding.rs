//! Bytes to text, and back in the form in which a file was saved.
//!
//! A file is decoded once, where it is read, and its text then has no byte order mark. Text that arrives in another way,
//! in JSON, in an HTTP body or pasted, may still have one, and goes through [`without_bom`] or [`plain`].

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use similar::{ChangeTag, TextDiff};

pub const BOM: &str = "\u{feff}";

#[derive(Debug, thiserror::Error)]
#[error("it is not UTF-8 text; save it as UTF-8")]
pub struct NotText;

pub struct Decoded {
    /// Without its byte order mark, and with its own line ends.
    pub text: String,
    pub encoding: &'static Encoding,
    pub has_bom: bool,
    /// Some bytes were not text, and have become U+FFFD.
    pub is_damaged: bool,
}

/// As UTF-8, unless a byte order mark says UTF-16, which PowerShell writes.
pub fn decode(bytes: &[u8]) -> Decoded {
    let (text, encoding, is_damaged) = UTF_8.decode(bytes);
    Decoded { text: text.into_owned(), encoding, has_bom: Encoding::for_bom(bytes).is_some(), is_damaged }
}

impl Decoded {
    pub fn intact(self) -> Result<Self, NotText> {
        if self.is_damaged { Err(NotText) } else { Ok(self) }
    }

    /// `text` in the same encoding, with a byte order mark if this had one.
    pub fn encode_alike(&self, text: &str) -> Vec<u8> {
        let text = [if self.has_bom { BOM } else { "" }, text].concat();
        // encoding_rs reads UTF-16, but does not write it.
        match self.encoding {
            it if it == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            it if it == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            it => it.encode(&text).0.into_owned(),
        }
    }
}

pub fn without_bom(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

/// The same for UTF-8 that is parsed as bytes.
pub fn bytes_without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(BOM.as_bytes()).unwrap_or(bytes)
}

/// Without a byte order mark, and with lines that end in LF.
pub fn plain(text: &str) -> String {
    without_bom(text).replace("\r\n", "\n")
}

/// `new` with the byte order mark and line ends of `old`. A line that stays keeps its own end, and a new one takes the
/// first line's.
pub fn in_style_of(old: &str, new: &str) -> String {
    let old_lines: Vec<_> = without_bom(old).split_inclusive('\n').collect();
    let newline = if old_lines.first().is_some_and(|line| line.ends_with("\r\n")) { "\r\n" } else { "\n" };
    let texts = [plain(old), plain(new)];
    let [before, after] = texts.each_ref().map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let mut styled = if old.starts_with(BOM) { BOM } else { "" }.to_owned();
    for change in TextDiff::from_slices(&before, &after).iter_all_changes() {
        match change.tag() {
            ChangeTag::Equal => styled.extend(change.old_index().and_then(|index| old_lines.get(index).copied())),
            ChangeTag::Insert => styled.push_str(&change.value().replace('\n', newline)),
            ChangeTag::Delete => {}
        }
    }
    styled
}
