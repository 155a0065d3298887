//! The part of a document that an export owns, between two comments.

use std::ops::Range;

use pulldown_cmark::{Event, Parser};

use crate::{Result, refuse};

pub struct Exported {
    /// As [`token`] gives it.
    pub map: String,
    pub heading: Option<String>,
    pub rules: Vec<String>,
}

/// A map's id as it can stand in a comment.
pub fn token(id: &str) -> String {
    id.replace(|letter: char| !letter.is_alphanumeric() && !"-_.".contains(letter), "_").replace("--", "-_")
}

pub fn marked(id: &str, text: &str) -> String {
    format!("<!-- handrail:begin {0} -->\n\n{text}\n<!-- handrail:end {0} -->\n", token(id))
}

struct Mark<'t> {
    begins: bool,
    map: &'t str,
    line: Range<usize>,
}

/// One that is only shown, in a piece of code, is no mark.
fn marks(text: &str) -> Vec<Mark<'_>> {
    let comments = Parser::new(text).into_offset_iter().filter(|(event, _)| matches!(event, Event::Html(_)));
    let mark = |at: usize| {
        let start = text.get(..at)?.rfind('\n').map_or(0, |end| end + 1);
        let line = text.get(start..)?.split_inclusive('\n').next()?;
        let words = line.trim().strip_prefix("<!--")?.strip_suffix("-->")?.trim().strip_prefix("handrail:")?;
        let (kind, map) = words.split_once(' ').filter(|(kind, _)| ["begin", "end"].contains(kind))?;
        Some(Mark { begins: kind == "begin", map: map.trim(), line: start..start + line.len() })
    };
    let mut marks: Vec<_> = comments.filter_map(|(_, range)| mark(range.start)).collect();
    marks.dedup_by_key(|mark| mark.line.start);
    marks
}

fn sections(text: &str) -> Vec<(&str, Range<usize>)> {
    let marks = marks(text);
    let pairs = marks.iter().zip(marks.iter().skip(1));
    let whole = pairs.filter(|(begin, end)| begin.begins && !end.begins && begin.map == end.map);
    whole.map(|(begin, end)| (begin.map, begin.line.start..end.line.end)).collect()
}

pub fn is_in(text: &str, id: &str) -> bool {
    sections(text).iter().any(|(map, _)| *map == token(id))
}

/// A document's own words, and the sections that were exported into it.
pub fn apart(text: &str) -> (String, Vec<Exported>) {
    let (mut own, mut exported, mut from) = (String::new(), Vec::new(), 0);
    for (map, range) in sections(text) {
        own.extend([text.get(from..range.start).unwrap_or_default(), "\n"]);
        from = range.end;
        let lines = text.get(range).unwrap_or_default().lines();
        let heading = lines.clone().find_map(|line| line.strip_prefix("## ")).map(str::to_owned);
        let rules = lines.filter_map(|line| line.strip_prefix("- ").or_else(|| line.strip_prefix("* ")));
        exported.push(Exported { map: map.to_owned(), heading, rules: rules.map(str::to_owned).collect() });
    }
    (own + text.get(from..).unwrap_or_default(), exported)
}

/// The document with this section in place of the map's earlier one, or else at its end.
pub fn put(text: &str, id: &str, section: &str) -> Result<String> {
    let token = token(id);
    let count = marks(text).iter().filter(|mark| mark.map == token).count();
    let new = match sections(text).into_iter().find(|(map, _)| *map == token) {
        Some((_, range)) if count == 2 => {
            [text.get(..range.start), Some(section), text.get(range.end..)].into_iter().flatten().collect()
        }
        None if count == 0 => {
            let ends = text.bytes().rev().take(2).take_while(|byte| *byte == b'\n').count();
            [text, &"\n".repeat(if text.is_empty() { 0 } else { 2 - ends }), section].concat()
        }
        _ => {
            return refuse(format!(
                "it must have one `handrail:begin {token}` and then one `handrail:end {token}`, or neither"
            ));
        }
    };
    if is_in(&new, id) { Ok(new) } else { refuse("it ends inside a block of code that is never closed") }
}
