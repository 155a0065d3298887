//! However a stream is cut up it has the same lines, and the guard takes each for what serde_json takes it.
//!
//! `cargo xtask fuzz message` searches for a stream that breaks this, and the test here keeps its finds.

use std::io::{BufReader, ErrorKind, Read};

use serde_json::{Value, json};

use crate::{Envelope, Frame, Key, Lines, Message, read_line};

/// Every other read would block.
struct Halting<'a>(&'a [u8], bool);

impl Read for Halting<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.1 = !self.1;
        if self.1 { Err(ErrorKind::WouldBlock.into()) } else { self.0.read(buffer) }
    }
}

pub fn check(stream: &[u8]) {
    // serde_json gives keys with this name a meaning of its own.
    if String::from_utf8_lossy(stream).contains("serde_json") {
        return;
    }
    for (chunk_size, most_bytes) in [(1, 16), (5, 16), (3, usize::MAX), (4096, 40)] {
        let mut frames = Lines::up_to(most_bytes, BufReader::with_capacity(chunk_size, Halting(stream, false)));
        let mut lines = stream.split_inclusive(|byte| *byte == b'\n');
        while !frames.has_ended() {
            let Some(frame) = frames.next() else { continue };
            let line = lines.next().expect("a line is made up");
            let is_too_long = line.strip_suffix(b"\n").unwrap_or(line).len() > most_bytes;
            match frame {
                Frame::Line(framed) => assert!(framed == line && !is_too_long),
                Frame::TooLong(Envelope { id, has_method, .. }) => {
                    let whole = Envelope::of(line);
                    assert!(is_too_long && id == whole.id && has_method == whole.has_method);
                }
            }
        }
        assert!(lines.next().is_none(), "a line is lost");
    }
    stream.split_inclusive(|byte| *byte == b'\n').for_each(check_line);
}

fn check_line(line: &[u8]) {
    let (Ok(ours), Ok(theirs)) = (read_line(line), serde_json::from_slice::<Value>(line)) else { return };
    let (envelope, id) = (Envelope::of(line), theirs.get("id").filter(|id| id.is_string() || id.is_number()));
    assert_eq!(envelope.has_method, theirs.get("method").is_some());
    let found = envelope.id.as_deref().map(|id| serde_json::from_str::<Value>(id).unwrap());
    // An id too long to keep is left out, and never cut short.
    let is_long = || line.len() > Envelope::MAX_MEMBER_BYTES && found.is_none();
    assert!(found.as_ref() == id || is_long(), "the id is {id:?}, not {found:?}");

    let Ok(mut message) = Message::read(ours) else { return };
    assert_eq!(message.method.as_deref(), theirs.get("method").and_then(Value::as_str));
    assert_eq!(message.key.is_some(), theirs.get("id").is_some());
    if let Some(raw_id) = &envelope.id {
        assert_eq!(message.key, Key::of_raw(raw_id), "the server's echo of the id would not be recognised");
    }
    if theirs["method"] == "tools/call" {
        assert!(message.is("tools/call"), "a call is not checked");
        let Ok((tool, arguments)) = message.take_tool_call() else { return };
        assert_eq!(json!(tool), theirs["params"]["name"]);
        let names =
            |arguments: &Value| Vec::from_iter(arguments.as_object().into_iter().flatten().map(|it| it.0.clone()));
        assert_eq!(names(&arguments), names(&theirs["params"]["arguments"]));
    }
}

#[test]
fn the_streams_that_were_found_pass() {
    check(b"{\"id\":1,\"method\":\"tools/call\",\"params\":{\"name\":\"a\",\"arguments\":{\"b\":1}}}\n\n[]");
    check(br#"{"\u0069d": 1, "\u006dethod": "ping"}"#);
    check(format!(r#"{{{0}"id":{0}1,{0}"method":"ping"}}"#, " ".repeat(600)).as_bytes());
    check(format!(r#"{{"id":1.{}e3}}"#, "0".repeat(600)).as_bytes());
}
