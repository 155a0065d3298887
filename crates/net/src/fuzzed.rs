//! However a stream is cut up, it gives the events that the HTML standard's steps give for the whole of it.
//!
//! `cargo xtask fuzz sse` searches for one that does not, and the test here keeps its finds.

use std::time::Duration;

use crate::sse::{Event, Reader};

#[derive(Debug, Default, PartialEq)]
struct Reading {
    events: Vec<Event>,
    last_id: Option<String>,
    retry: Option<Duration>,
}

pub fn check(stream: &[u8]) {
    let whole = read(stream, usize::MAX, usize::MAX);
    let bounded = read(stream, usize::MAX, 24);
    assert!(bounded.is_none() || bounded == whole, "a limit changes what is read");
    for size in [1, 2, 3, 7] {
        assert_eq!(read(stream, size, usize::MAX), whole, "in chunks of {size}");
        assert_eq!(read(stream, size, 24), bounded, "with a limit, in chunks of {size}");
    }
    if let Ok(text) = str::from_utf8(stream) {
        assert_eq!(whole, Some(by_the_standard(text)));
    }
}

fn read(stream: &[u8], chunk_size: usize, most_bytes: usize) -> Option<Reading> {
    let (mut reader, mut events) = (Reader::new(most_bytes), Vec::new());
    for chunk in stream.chunks(chunk_size) {
        events.extend(reader.read(chunk).ok()?);
    }
    assert!(events.iter().all(|event| event.data.len() <= most_bytes), "an event is over the limit");
    Some(Reading { events, last_id: reader.last_id, retry: reader.retry })
}

fn by_the_standard(text: &str) -> Reading {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text).replace("\r\n", "\n").replace('\r', "\n");
    let (mut reading, mut name, mut data, mut id) = (Reading::default(), "", Vec::new(), "");
    for line in text.split_inclusive('\n').filter_map(|line| line.strip_suffix('\n')) {
        let (field, value) = line.split_once(':').unwrap_or((line, ""));
        let value = value.strip_prefix(' ').unwrap_or(value);
        match field {
            _ if line.is_empty() => {
                reading.last_id = (!id.is_empty()).then(|| id.to_owned());
                reading
                    .events
                    .extend((!data.is_empty()).then(|| Event { name: name.into(), data: data.join("\n").into() }));
                (name, data) = ("", Vec::new());
            }
            "event" => name = value,
            "data" => data.push(value),
            "id" if !value.contains('\0') => id = value,
            "retry" if value.bytes().all(|byte| byte.is_ascii_digit()) => {
                reading.retry = value.parse().ok().map(Duration::from_millis).or(reading.retry);
            }
            _ => {}
        }
    }
    reading
}

#[test]
fn it_holds_for_what_was_found() {
    for stream in ["\u{feff}data\r\r\nid: 1\n\nid\n\n", "data:1234567890123456789012345\n\n", "retry: +5\n"] {
        check(stream.as_bytes());
    }
}
