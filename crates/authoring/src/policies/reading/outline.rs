//! A document's headings, paragraphs, lists and tables. Code and comments are left out.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::inline;
use super::inline::Events;

const DEEPEST: usize = 16;

#[derive(Debug)]
pub enum Block {
    Heading(String),
    Paragraph(String),
    List {
        is_numbered: bool,
        items: Vec<Vec<Block>>,
    },
    /// The first row is the header.
    Table(Vec<Vec<String>>),
    Code,
}

pub fn read(text: &str) -> Vec<Block> {
    let text: String = text.lines().map(|line| as_markdown(line) + "\n").collect();
    parse(&text, 0)
}

/// Plain text has bullets of its own, and prompts wrap their parts in tags, which would hide what follows them.
fn as_markdown(line: &str) -> String {
    let words = line.trim_start_matches([' ', '\t']);
    let indent = line.strip_suffix(words).unwrap_or_default();
    let tag = words.trim_end().strip_prefix('<').and_then(|rest| rest.strip_suffix('>'));
    if tag.is_some_and(|tag| !tag.contains(['<', '>']) && !tag.starts_with('!') && !tag.ends_with("--")) {
        return String::new();
    }
    let is_counter = |mark: &str| {
        let letters = mark.trim_start_matches('(').strip_suffix(')').unwrap_or_default();
        letters.len() == 1 && letters.bytes().all(|letter| letter.is_ascii_alphanumeric())
            || ["ii", "iii", "iv", "vi"].contains(&letters)
    };
    match words.split_once([' ', '\t']) {
        Some((mark, rest)) if is_counter(mark) || (mark.chars().count() == 1 && "•◦▪▫‣·●○■–—".contains(mark)) =>
        {
            format!("{indent}- {}", rest.trim_start())
        }
        _ => line.to_owned(),
    }
}

fn parse(text: &str, depth: usize) -> Vec<Block> {
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    blocks(&mut Parser::new_ext(text, options).into_offset_iter().peekable(), text, depth)
}

/// Reads to the end of the container that is open.
fn blocks(events: &mut Events, source: &str, depth: usize) -> Vec<Block> {
    let mut found = Vec::new();
    while let Some((next, _)) = events.peek() {
        if inline::is_inline(next) {
            found.push(Block::Paragraph(inline::read(events, source)));
            continue;
        }
        let tag = match events.next() {
            Some((Event::Start(tag), _)) => tag,
            Some((Event::End(_), _)) | None => break,
            Some(_) => continue,
        };
        match tag {
            _ if depth > DEEPEST => inline::skip(events, tag.to_end()),
            Tag::Heading { .. } => found.extend(heading(leaf(events, source))),
            Tag::Paragraph => found.push(Block::Paragraph(leaf(events, source))),
            Tag::BlockQuote(_) => found.extend(blocks(events, source, depth + 1)),
            Tag::List(first) => {
                let mut items = Vec::new();
                while let Some((Event::Start(Tag::Item), _)) = events.next() {
                    items.push(blocks(events, source, depth + 1));
                }
                found.push(Block::List { is_numbered: first.is_some(), items });
            }
            Tag::Table(_) => found.push(Block::Table(rows(events, source))),
            // Where code is not fenced, what is indented may well be prose.
            Tag::CodeBlock(CodeBlockKind::Indented) if !source.contains("```") => {
                found.extend(parse(&leaf(events, source), depth + 1));
            }
            other => {
                found.extend(matches!(other, Tag::CodeBlock(_)).then_some(Block::Code));
                inline::skip(events, other.to_end());
            }
        }
    }
    found
}

/// A line of dashes below a sentence makes a heading of it, which its writer did not mean.
fn heading(text: String) -> Option<Block> {
    let is_prose = text.contains('\n') || (text.ends_with('.') && text.split(' ').count() > 3);
    (!text.is_empty()).then_some(if is_prose { Block::Paragraph(text) } else { Block::Heading(text) })
}

fn leaf(events: &mut Events, source: &str) -> String {
    let text = inline::read(events, source);
    events.next();
    text
}

fn rows(events: &mut Events, source: &str) -> Vec<Vec<String>> {
    let (mut rows, mut row) = (Vec::new(), Vec::new());
    while let Some((event, _)) = events.next() {
        match event {
            Event::Start(Tag::TableCell) => row.push(leaf(events, source).replace('\n', " ")),
            Event::End(TagEnd::TableHead | TagEnd::TableRow) => rows.push(std::mem::take(&mut row)),
            Event::End(TagEnd::Table) => break,
            _ => {}
        }
    }
    rows
}
