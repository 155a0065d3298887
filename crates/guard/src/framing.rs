//! Splits a stream into lines of bounded size.

use std::io;
use std::io::BufRead;

pub const MAX_MESSAGE_BYTES: usize = 64 << 20;
/// After a larger message, the buffer shrinks back to this.
const USUAL_BYTES: usize = 256 << 10;

pub enum Frame<'a> {
    /// With its line end, if it had one.
    Line(&'a [u8]),
    /// The message was dropped as it was read.
    TooLong(Envelope),
}

pub struct Lines<R> {
    reader: R,
    line: Vec<u8>,
    most_bytes: usize,
}

impl<R: BufRead> Lines<R> {
    pub fn new(reader: R) -> Self {
        Self::up_to(MAX_MESSAGE_BYTES, reader)
    }

    pub(crate) fn up_to(most_bytes: usize, reader: R) -> Self {
        Self { reader, line: Vec::new(), most_bytes }
    }

    /// `None` at the end of the stream.
    #[expect(clippy::should_implement_trait, reason = "a frame borrows from the reader")]
    pub fn next(&mut self) -> Option<Frame<'_>> {
        self.line.clear();
        self.line.shrink_to(USUAL_BYTES);
        let mut dropped: Option<Envelope> = None;
        loop {
            let chunk = match self.reader.fill_buf() {
                Ok(chunk) => chunk,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(_) => return None,
            };
            let end = memchr::memchr(b'\n', chunk);
            let piece = end.and_then(|end| chunk.get(..=end)).unwrap_or(chunk);
            if dropped.is_none() && self.line.len() + end.unwrap_or(piece.len()) > self.most_bytes {
                dropped = Some(Envelope::of(&std::mem::take(&mut self.line)));
            }
            match &mut dropped {
                Some(envelope) => envelope.feed(piece),
                None => self.line.extend_from_slice(piece),
            }
            let length = piece.len();
            self.reader.consume(length);
            if end.is_some() || length == 0 {
                return dropped.map(Frame::TooLong).or((!self.line.is_empty()).then_some(Frame::Line(&self.line)));
            }
        }
    }
}

/// Finds the `id` of a message that cannot be parsed or kept, so that its sender gets an error and does not hang.
#[derive(Default)]
pub struct Envelope {
    depth: usize,
    in_string: bool,
    escaped: bool,
    /// The start of the top-level member that is being read.
    member: Vec<u8>,
    pub id: Option<String>,
    pub has_method: bool,
}

impl Envelope {
    pub(crate) const MAX_MEMBER_BYTES: usize = 512;

    pub fn of(bytes: &[u8]) -> Self {
        let mut envelope = Self::default();
        envelope.feed(bytes);
        envelope
    }

    fn feed(&mut self, mut bytes: &[u8]) {
        loop {
            if self.in_string && !self.escaped {
                let (text, rest) = bytes.split_at(memchr::memchr2(b'"', b'\\', bytes).unwrap_or(bytes.len()));
                self.keep(text);
                bytes = rest;
            }
            let Some(byte) = bytes.split_off_first() else { return };
            self.step(*byte);
        }
    }

    fn step(&mut self, byte: u8) {
        let is_structure = !self.in_string;
        match byte {
            _ if std::mem::take(&mut self.escaped) => {}
            b'\\' if self.in_string => self.escaped = true,
            b'"' => self.in_string = !self.in_string,
            _ => {}
        }
        if is_structure && self.depth == 1 && matches!(byte, b',' | b'}') {
            self.end_member();
        } else if !is_structure || !byte.is_ascii_whitespace() {
            self.keep(&[byte]);
        }
        match byte {
            b'{' | b'[' if is_structure => self.depth += 1,
            b'}' | b']' if is_structure => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
    }

    fn keep(&mut self, bytes: &[u8]) {
        let room = if self.depth > 0 { Self::MAX_MEMBER_BYTES - self.member.len() } else { 0 };
        self.member.extend_from_slice(bytes.get(..room).unwrap_or(bytes));
    }

    fn end_member(&mut self) {
        let is_cut = self.member.len() == Self::MAX_MEMBER_BYTES;
        if let Some((key, value)) = String::from_utf8_lossy(&self.member).split_once(':') {
            // A key may be spelled with escapes.
            let key = serde_json::from_str::<String>(key).unwrap_or_default();
            self.has_method |= key == "method";
            let is_an_id =
                || serde_json::from_str(value).is_ok_and(|id: serde_json::Value| id.is_string() || id.is_number());
            if key == "id" && self.id.is_none() && !is_cut && is_an_id() {
                self.id = Some(value.to_owned());
            }
        }
        self.member.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_top_level_id_is_taken() {
        let envelope = Envelope::of(br#"{"params":{"id":1,"x":"\",\"id\":2,"},"method":"a","id" : "b,}"}"#);
        assert_eq!((envelope.id.as_deref(), envelope.has_method), (Some(r#""b,}""#), true));
        assert_eq!(Envelope::of(br#"{"id":0,"broken"#).id.as_deref(), Some("0"));
        assert_eq!(Envelope::of(br#"[{"id":0}]"#).id, None);
    }
}
