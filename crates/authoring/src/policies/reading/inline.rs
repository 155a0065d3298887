//! The text of one Markdown paragraph, heading or cell. Code keeps its backticks, and other markup goes.

use std::iter::Peekable;

use pulldown_cmark::{Event, OffsetIter, Tag, TagEnd};

pub type Events<'t> = Peekable<OffsetIter<'t>>;

/// Reads up to the next start or end of a block. Line breaks are kept.
pub fn read(events: &mut Events, source: &str) -> String {
    let mut text = String::new();
    while let Some((event, range)) = events.next_if(|(event, _)| is_inline(event)) {
        let written = source.get(range).unwrap_or_default();
        match event {
            Event::Text(words) => text.push_str(&words),
            Event::Code(code) => text.push_str(&format!("`{}`", code.replace('`', "'"))),
            Event::SoftBreak | Event::HardBreak => text.push('\n'),
            Event::InlineHtml(tag) if tag.starts_with("<br") => text.push('\n'),
            Event::InlineHtml(tag) if !tag.starts_with("<!--") => text.push_str(&tag),
            Event::Start(tag @ (Tag::Strikethrough | Tag::Image { .. })) => skip(events, tag.to_end()),
            Event::Start(tag @ (Tag::Emphasis | Tag::Strong)) if is_part_of_a_name(written) => {
                text.push_str(written);
                skip(events, tag.to_end());
            }
            _ => {}
        }
    }
    text.trim().to_owned()
}

/// As in `src/**/*.ts` or `__init__`, written with no backticks.
fn is_part_of_a_name(written: &str) -> bool {
    let inner = written.trim_matches(['*', '_']);
    let is_dunder = written.starts_with("__") && inner.chars().all(|letter| letter.is_ascii_lowercase());
    is_dunder || inner.starts_with(['/', '.']) || inner.ends_with('/')
}

pub fn skip(events: &mut Events, end: TagEnd) {
    let mut depth = 1;
    for (event, _) in events {
        match event {
            Event::Start(tag) if tag.to_end() == end => depth += 1,
            Event::End(tag) if tag == end => depth -= 1,
            _ => {}
        }
        if depth == 0 {
            return;
        }
    }
}

pub fn is_inline(event: &Event) -> bool {
    let is_span = |tag: TagEnd| {
        matches!(tag, TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link | TagEnd::Image)
    };
    match event {
        Event::Start(tag) => is_span(tag.to_end()),
        Event::End(tag) => is_span(*tag),
        Event::Rule | Event::Html(_) => false,
        _ => true,
    }
}
