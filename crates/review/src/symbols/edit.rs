//! Replaces, adds and removes a symbol.

use std::ops::Range;

use crate::symbols::languages::listed;
use crate::symbols::layout::{Splice, indent_at, line_end, starts_line, trimmed};
use crate::symbols::{Error, Result, Source, Symbol, part};

/// The kinds of symbol that a file may have several of under one name.
const REPEATABLE: &str = "namespace impl extern interface variable";

/// Where a new symbol goes.
#[derive(Clone, Copy)]
pub enum Position<'a> {
    EndOfFile,
    /// As the last member of the symbol with this key.
    Inside(&'a str),
    After(&'a str),
}

impl Source {
    fn find_unchanged(&self, key: &str, hash: &str) -> Result<&Symbol> {
        let symbol = self.find(key)?;
        if symbol.hash.eq_ignore_ascii_case(hash.trim()) { Ok(symbol) } else { Err(Error::Stale(symbol.key.clone())) }
    }

    /// Also gives what now stands in the symbol's place.
    pub fn replace_symbol(&self, key: &str, hash: &str, content: &str) -> Result<(Self, Vec<Symbol>)> {
        let symbol = self.find_unchanged(key, hash)?;
        let (range, indent) = (symbol.range.clone(), indent_at(&self.text, symbol.range.start).to_owned());
        self.declare(&Splice { range, before: String::new(), content: trimmed(content), indent, after: String::new() })
    }

    pub fn remove_symbol(&self, key: &str, hash: &str) -> Result<Self> {
        self.replace_all(self.without(self.find_unchanged(key, hash)?.range.clone()))
    }

    pub fn add_symbol(&self, position: Position, content: &str) -> Result<(Self, Vec<Symbol>)> {
        let content = trimmed(content);
        let splice = match position {
            Position::EndOfFile => self.at_end(content),
            Position::Inside(key) => self.inside(self.find(key)?, content)?,
            Position::After(key) => self.after(self.find(key)?, content),
        };
        let (edited, added) = self.declare(&splice)?;
        let is_twin = |new: &&Symbol| {
            let plain_key = new.key.rsplit_once('#').filter(|(_, nth)| nth.parse::<u32>().is_ok()).map(|(key, _)| key);
            // An attribute such as `cfg` may make room for a second of the same name, and Go allows several `init`.
            let may_repeat =
                listed(REPEATABLE, new.kind) || new.preface.contains("#[cfg") || new.name == "init" && new.depth == 0;
            !may_repeat
                && self.symbols.iter().any(|old| old.key == plain_key.unwrap_or(&new.key) && old.kind == new.kind)
        };
        match added.iter().find(is_twin) {
            Some(twin) => Err(Error::Exists(twin.name.clone())),
            None => Ok((edited, added)),
        }
    }

    fn declare(&self, splice: &Splice) -> Result<(Self, Vec<Symbol>)> {
        let (edited, placed) = self.splice(splice)?;
        let own: Vec<_> = edited.symbols.iter().filter(|symbol| placed.contains(&symbol.head)).cloned().collect();
        let depth = own.first().ok_or(Error::NotADeclaration)?.depth;
        Ok((edited, own.into_iter().filter(|symbol| symbol.depth == depth).collect()))
    }

    fn gap(&self, depth: usize, content: &str, neighbour: &str) -> &'static str {
        match content.contains('\n') || neighbour.contains('\n') {
            true if self.language.is_indented && depth == 0 => "\n\n\n",
            true => "\n\n",
            false => "\n",
        }
    }

    fn at_end<'a>(&self, content: &'a str) -> Splice<'a> {
        let end = self.text.trim_end().len();
        let before = if end == 0 { "" } else { self.gap(0, content, "\n") }.to_owned();
        Splice { range: end..self.text.len(), before, content, indent: String::new(), after: "\n".to_owned() }
    }

    fn after<'a>(&self, symbol: &Symbol, content: &'a str) -> Splice<'a> {
        let (text, Range { start, end }) = (self.text.as_str(), symbol.range.clone());
        let indent = indent_at(text, start).to_owned();
        // A comment at the end of its line stays with it.
        let rest = part(text, end..line_end(text, end)).trim_start();
        let end = if rest.starts_with("//") || rest.starts_with('#') { line_end(text, end) } else { end };
        let before = [self.gap(symbol.depth, content, part(text, start..end)), &indent].concat();
        Splice { range: end..end, before, content, indent, after: String::new() }
    }

    fn inside<'a>(&self, parent: &Symbol, content: &'a str) -> Result<Splice<'a>> {
        let text = self.text.as_str();
        let body = parent.body.clone().ok_or_else(|| Error::NotAContainer(parent.key.clone()))?;
        let outer = indent_at(text, parent.range.start);
        let last = self.symbols.iter().rfind(|symbol| symbol.parent.as_ref() == Some(&parent.key));
        let indent = match last.filter(|last| starts_line(text, last.range.start)) {
            Some(last) => indent_at(text, last.range.start).to_owned(),
            None if self.language.is_indented && starts_line(text, body.start) => {
                indent_at(text, body.start).to_owned()
            }
            None if parent.signature.starts_with("namespace") && !part(text, body.start..).starts_with('{') => {
                outer.to_owned()
            }
            None => [outer, self.indent_step()].concat(),
        };
        let neighbour = last.map_or("\n", |last| part(text, last.range.clone()));
        let gap = self.gap(parent.depth + 1, content, neighbour);
        if !part(text, body.start..).starts_with('{') {
            let end = line_end(text, parent.range.end);
            return Ok(Splice {
                range: end..end,
                before: [gap, &indent].concat(),
                content,
                indent,
                after: String::new(),
            });
        }
        let brace = body.end - 1;
        let end = part(text, ..brace).trim_end().len();
        let gap = if end == body.start + 1 { "\n" } else { gap };
        Ok(Splice { range: end..brace, before: [gap, &indent].concat(), content, indent, after: format!("\n{outer}") })
    }
}
