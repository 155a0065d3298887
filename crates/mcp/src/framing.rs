//! Splits a stream into lines of bounded size.

use std::io::{self, BufRead};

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
}

impl<R: BufRead> Lines<R> {
    pub fn new(reader: R) -> Self {
        Self { reader, line: Vec::new() }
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
            if dropped.is_none() && self.line.len() + end.unwrap_or(piece.len()) > MAX_MESSAGE_BYTES {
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
    const MAX_MEMBER_BYTES: usize = 512;

    pub fn of(bytes: &[u8]) -> Self {
        let mut envelope = Self::default();
        envelope.feed(bytes);
        envelope
    }

    fn feed(&mut self, bytes: &[u8]) {
        for byte in bytes.iter().copied() {
            let is_structure = !self.in_string;
            match byte {
                _ if std::mem::take(&mut self.escaped) => {}
                b'\\' if self.in_string => self.escaped = true,
                b'"' => self.in_string = !self.in_string,
                _ => {}
            }
            if is_structure && self.depth == 1 && matches!(byte, b',' | b'}') {
                self.end_member();
            } else if self.depth > 0 && self.member.len() < Self::MAX_MEMBER_BYTES {
                self.member.push(byte);
            }
            match byte {
                b'{' | b'[' if is_structure => self.depth += 1,
                b'}' | b']' if is_structure => self.depth = self.depth.saturating_sub(1),
                _ => {}
            }
        }
    }

    fn end_member(&mut self) {
        let member = std::mem::take(&mut self.member);
        let member = String::from_utf8_lossy(&member);
        let Some((key, value)) = member.split_once(':').map(|(key, value)| (key.trim(), value.trim())) else { return };
        self.has_method |= key == "\"method\"";
        let is_an_id =
            || serde_json::from_str(value).is_ok_and(|id: serde_json::Value| id.is_string() || id.is_number());
        if key == "\"id\"" && self.id.is_none() && is_an_id() {
            self.id = Some(value.to_owned());
        }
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
