//! Splits a stream into lines of bounded size.

use std::io::{BufRead, BufReader, ErrorKind, Read};

pub const MAX_MESSAGE_BYTES: usize = 64 << 20;
const PIPE_BYTES: usize = 64 << 10;
/// After a larger message, the buffer shrinks back to this.
const USUAL_BYTES: usize = 256 << 10;

pub enum Frame<'a> {
    /// With its line end, if it had one.
    Line(&'a [u8]),
    /// The message was dropped as it was read.
    TooLong(Envelope),
}

pub struct Lines<R> {
    reader: BufReader<R>,
    most_bytes: usize,
    line: Vec<u8>,
    /// Takes the place of `line` once that is too long.
    dropped: Option<Envelope>,
    /// `line` has been handed out.
    is_whole: bool,
    has_ended: bool,
}

impl<R: Read> Lines<R> {
    pub fn new(reader: R) -> Self {
        Self::up_to(MAX_MESSAGE_BYTES, BufReader::with_capacity(PIPE_BYTES, reader))
    }

    pub fn up_to(most_bytes: usize, reader: BufReader<R>) -> Self {
        Self { reader, most_bytes, line: Vec::new(), dropped: None, is_whole: false, has_ended: false }
    }

    pub fn source(&mut self) -> &mut R {
        self.reader.get_mut()
    }

    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// `None` at the end of the stream, or if reading would block. In that case the next call goes on with the same line.
    #[expect(clippy::should_implement_trait, reason = "a frame borrows from the reader")]
    pub fn next(&mut self) -> Option<Frame<'_>> {
        if std::mem::take(&mut self.is_whole) {
            self.line.clear();
            self.line.shrink_to(USUAL_BYTES);
        }
        while !self.has_ended {
            let chunk = match self.reader.fill_buf() {
                Ok(chunk) => chunk,
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Err(error) => {
                    self.has_ended = error.kind() != ErrorKind::WouldBlock;
                    break;
                }
            };
            let end = memchr::memchr(b'\n', chunk);
            let piece = end.and_then(|end| chunk.get(..=end)).unwrap_or(chunk);
            if self.dropped.is_none() && self.line.len() + end.unwrap_or(piece.len()) > self.most_bytes {
                self.dropped = Some(Envelope::of(&std::mem::take(&mut self.line)));
            }
            match &mut self.dropped {
                Some(envelope) => envelope.feed(piece),
                None => self.line.extend_from_slice(piece),
            }
            let length = piece.len();
            self.reader.consume(length);
            self.has_ended = length == 0;
            if end.is_some() || self.has_ended {
                self.is_whole = true;
                let line = (!self.line.is_empty()).then_some(Frame::Line(&self.line));
                return self.dropped.take().map(Frame::TooLong).or(line);
            }
        }
        None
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
    pub const MAX_MEMBER_BYTES: usize = 512;

    pub fn of(bytes: &[u8]) -> Self {
        let mut envelope = Self::default();
        envelope.feed(bytes);
        envelope
    }

    /// Without a method, the id is one that the other side chose.
    pub fn request_id(&self) -> Option<&str> {
        self.id.as_deref().filter(|_| self.has_method)
    }

    /// The id of the request that the message answers.
    pub fn answered_id(&self) -> Option<&str> {
        self.id.as_deref().filter(|_| !self.has_method)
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
