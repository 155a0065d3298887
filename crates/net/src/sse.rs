//! Reads server-sent events from chunks that may be split at any byte.

use std::time::Duration;

use handrail_base::encoding;

#[derive(Debug, Default, PartialEq)]
pub struct Event {
    /// Empty for the default, `message`.
    pub name: String,
    /// Its `data` lines, joined by LF.
    pub data: Vec<u8>,
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("an event is over {0} bytes")]
pub struct TooLong(pub usize);

#[derive(Debug, Default)]
pub struct Reader {
    /// The id of the last whole event, to send as `Last-Event-ID`.
    pub last_id: Option<String>,
    /// How long the server wants us to wait before we connect again.
    pub retry: Option<Duration>,
    most_bytes: usize,
    line: Vec<u8>,
    event: Event,
    id: Option<String>,
    is_after_cr: bool,
    is_past_first_line: bool,
}

impl Reader {
    pub fn new(most_bytes: usize) -> Self {
        Self { most_bytes, ..Self::default() }
    }

    /// The events that this chunk completes. After an error the stream is of no further use.
    pub fn read(&mut self, chunk: &[u8]) -> Result<Vec<Event>, TooLong> {
        let mut events = Vec::new();
        for piece in chunk.split_inclusive(|byte| matches!(byte, b'\r' | b'\n')) {
            if std::mem::replace(&mut self.is_after_cr, piece.ends_with(b"\r")) && piece == b"\n" {
                continue;
            }
            let ended = piece.strip_suffix(b"\r").or_else(|| piece.strip_suffix(b"\n"));
            self.line.extend_from_slice(ended.unwrap_or(piece));
            if self.line.len() + self.event.data.len() > self.most_bytes.saturating_add("data: ".len()) {
                return Err(TooLong(self.most_bytes));
            }
            if ended.is_some() {
                events.extend(self.end_line());
            }
            // The last line end is not part of the data.
            if self.event.data.len() > self.most_bytes.saturating_add(1) {
                return Err(TooLong(self.most_bytes));
            }
        }
        Ok(events)
    }

    fn end_line(&mut self) -> Option<Event> {
        let line = std::mem::take(&mut self.line);
        let is_first = !std::mem::replace(&mut self.is_past_first_line, true);
        let line = if is_first { encoding::bytes_without_bom(&line) } else { &line };
        if line.is_empty() {
            self.last_id = self.id.take().or(self.last_id.take()).filter(|id| !id.is_empty());
            let mut event = std::mem::take(&mut self.event);
            return event.data.pop().map(|_last_line_end| event);
        }
        let mut halves = line.splitn(2, |byte| *byte == b':');
        let (field, value) = (halves.next()?, halves.next().unwrap_or_default());
        let value = value.strip_prefix(b" ").unwrap_or(value);
        let text = || String::from_utf8_lossy(value).into_owned();
        match field {
            b"data" => self.event.data.extend(value.iter().chain(b"\n")),
            b"event" => self.event.name = text(),
            b"id" if !value.contains(&0) => self.id = Some(text()),
            b"retry" if value.iter().all(u8::is_ascii_digit) => {
                self.retry = text().parse().map(Duration::from_millis).ok().or(self.retry);
            }
            _ => {}
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_line_end_and_any_split_give_the_same_events() {
        let stream =
            "\u{feff}event: a\n: hi\ndata: 1\ndata:2\nid: 7\n\nretry: 50\n\ndata: é\n\nid: 8\ndata: unfinished\n";
        let wanted =
            [Event { name: "a".into(), data: b"1\n2".into() }, Event { name: String::new(), data: "é".into() }];
        for end in ["\n", "\r", "\r\n"] {
            let stream = stream.replace('\n', end);
            for size in 1..=stream.len() {
                let mut reader = Reader::new(100);
                let events: Vec<_> = stream.as_bytes().chunks(size).flat_map(|it| reader.read(it).unwrap()).collect();
                assert_eq!(events, wanted, "{end:?} in chunks of {size}");
                assert_eq!((reader.last_id.as_deref(), reader.retry), (Some("7"), Some(Duration::from_millis(50))));
            }
        }
    }

    #[test]
    fn an_endless_event_is_refused() {
        assert_eq!(Reader::new(4).read(b"data: 1234\n\n").unwrap().len(), 1);
        assert_eq!(Reader::new(4).read(b"data: 12345"), Err(TooLong(4)));
        assert_eq!(Reader::new(4).read(&b"data: 1\n".repeat(9)), Err(TooLong(4)));
    }
}
