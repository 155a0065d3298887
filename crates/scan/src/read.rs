//! A file's bytes as text, however it was saved.

use std::fs::File;
use std::io;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::Reason;

/// Enough to tell text from the rest.
const HEAD_BYTES: usize = 8 << 10;
/// ELF, Windows, Mach-O, Java and WebAssembly.
const PROGRAMS: &[&[u8]] = &[b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"\0asm"];

pub enum Content {
    /// Every line ends in `\n`, and there is no byte order mark.
    Text {
        text: String,
        is_cut: bool,
    },
    Other(Reason),
}

/// A file whose name or first line says that it is text is read as text, so that a few odd bytes hide nothing.
pub fn read(path: &Path, is_named_as_text: bool, limit: usize) -> io::Result<Content> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    (&mut file).take(HEAD_BYTES as u64).read_to_end(&mut bytes)?;
    let encoding = encoding_of(&bytes);
    let odd = bytes.iter().filter(|byte| matches!(byte, 0..=8 | 14..=26)).count();
    if encoding == UTF_8 && odd * 50 > bytes.len() {
        let is_program = PROGRAMS.iter().any(|start| bytes.starts_with(start));
        if is_program || !(is_named_as_text || bytes.starts_with(b"#!")) {
            let is_compiled = is_program || path.extension().is_some_and(|ending| ending == "pyc");
            return Ok(Content::Other(if is_compiled { Reason::Program } else { Reason::Binary }));
        }
    }
    file.take((limit + 1).saturating_sub(bytes.len()) as u64).read_to_end(&mut bytes)?;
    let is_cut = bytes.len() > limit;
    let mut text = encoding.decode_with_bom_removal(&bytes).0.into_owned();
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    Ok(Content::Text { text, is_cut })
}

/// A file may be made to hide from a scanner, so its byte order mark is not simply believed: one with plain ASCII after
/// it is a trick to confuse editors, and UTF-16 without one still runs.
fn encoding_of(head: &[u8]) -> &'static Encoding {
    let pairs: &[[u8; 2]] = head.as_chunks().0;
    let is_letter = |byte: u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    let mostly =
        |fits: &dyn Fn(&[u8; 2]) -> bool| pairs.iter().filter(|pair| fits(pair)).count() * 10 > pairs.len() * 9;
    match head {
        _ if !head.contains(&0) => UTF_8,
        [0xff, 0xfe, ..] => UTF_16LE,
        [0xfe, 0xff, ..] => UTF_16BE,
        _ if mostly(&|[low, high]| is_letter(*low) && *high == 0) => UTF_16LE,
        _ if mostly(&|[high, low]| is_letter(*low) && *high == 0) => UTF_16BE,
        _ => UTF_8,
    }
}
