//! Edits that follow the file's own layout. Removing what was added gives the old text back.

use std::ops::Range;

use serde_json::{Value, json};

use super::{Document, Fault, Node, Shape, Syntax, below};

type Splices = Vec<(Range<usize>, String)>;

impl Document {
    /// Replaces or adds a value, and any object above it that is missing.
    pub fn set(&mut self, path: &[String], value: &Value) -> Result<(), Fault> {
        if self.get(path).is_some_and(|node| node.value() == *value) {
            return Ok(());
        }
        let (key, above) = path.split_last().ok_or_else(|| unexpected(path))?;
        match (self.get(above), self.syntax) {
            (None, Syntax::Json | Syntax::Json5) => return self.set(above, &json!({ key: value })),
            (None, Syntax::Toml) => self.add_header(&format!("[{}]", dotted(above)))?,
            _ => {}
        }
        let inline = self.get(above).is_some_and(|parent| !self.takes_lines(parent));
        self.set_spelled(path, &self.spell(value, inline))?;
        if self.get(path).is_some_and(|node| node.value() == *value) { Ok(()) } else { Err(unexpected(path)) }
    }

    /// Like [`Self::set`], for a value that is spelled out already and whose parent exists.
    pub fn set_spelled(&mut self, path: &[String], spelled: &str) -> Result<(), Fault> {
        if self.syntax.is_json() && self.root.span.is_empty() {
            let (end, newline) = (self.text.len(), self.newline());
            let lead = if self.text.is_empty() || self.text.ends_with('\n') { "" } else { newline };
            self.apply(vec![(end..end, format!("{lead}{{}}{newline}"))])?;
        }
        let (key, above) = path.split_last().ok_or_else(|| unexpected(path))?;
        let parent = self.get(above).ok_or_else(|| unexpected(above))?;
        let splices = match (parent.get(key), &parent.shape, self.syntax) {
            (Some(node), ..) if node.is_lines() || node.span.is_empty() => return Err(unexpected(path)),
            (Some(node), ..) => vec![(node.span.clone(), self.indented(spelled, self.indent_at(node.start)))],
            (None, Shape::Object, _) if !parent.is_bracketed() => return Err(unexpected(above)),
            (None, Shape::Object, Syntax::Toml) => self.append(parent, &format!("{} = {spelled}", toml_key(key))),
            (None, Shape::Object, _) => self.append(parent, &format!("{}: {spelled}", json!(key))),
            (None, Shape::Table, _) => self.add_line(parent, &format!("{} = {spelled}", toml_key(key))),
            (None, ..) => return Err(unexpected(above)),
        };
        self.apply(splices)?;
        self.get(path).map(drop).ok_or_else(|| unexpected(path))
    }

    /// Adds to the end of a list, which need not exist yet.
    pub fn push(&mut self, path: &[String], value: &Value) -> Result<(), Fault> {
        let list = self.get(path);
        let is_tables = list.map_or(self.syntax == Syntax::Toml, |list| list.shape == Shape::Tables);
        if let Some(fields) = value.as_object().filter(|_| is_tables) {
            let table = below(path, list.map_or(0, |list| list.children.len()));
            self.add_header(&format!("[[{}]]", dotted(path)))?;
            return fields.iter().try_for_each(|(key, field)| self.set(&below(&table, key), field));
        }
        match list {
            None => self.set(path, &json!([value])),
            Some(list) if list.is_list() => self.apply(self.append(list, &self.spell(value, !self.takes_lines(list)))),
            Some(_) => Err(unexpected(path)),
        }
    }

    /// Like [`Self::push`], for a spelled item. A single value, which a map takes for a list of one, becomes that list.
    pub fn push_spelled(&mut self, path: &[String], item: &str) -> Result<(), Fault> {
        match self.get(path) {
            None => self.set_spelled(path, &format!("[{item}]")),
            Some(list) if list.is_list() => self.apply(self.append(list, item)),
            Some(single) => self.set_spelled(path, &format!("[{}, {item}]", self.spelling(single))),
        }
    }

    /// Puts spelled items at the start of a list, which need not exist yet.
    pub fn prepend(&mut self, path: &[String], items: &[String]) -> Result<(), Fault> {
        let items = items.join(", ");
        let list = match self.get(path) {
            Some(list) if list.is_list() => list,
            _ => return self.set_spelled(path, &format!("[{items}]")),
        };
        let (at, text) = match list.children.first() {
            None => (list.span.start + 1, items),
            Some(first) if self.takes_lines(list) => {
                (first.start, format!("{items},{}{}", self.newline(), self.indent_at(first.start)))
            }
            Some(first) => (first.start, format!("{items}, ")),
        };
        self.apply(vec![(at..at, text)])
    }

    /// Removes a member or an item, if it is there.
    pub fn remove(&mut self, path: &[String]) -> Result<(), Fault> {
        let Some((node, (_, above))) = self.get(path).zip(path.split_last()) else { return Ok(()) };
        let parent = self.get(above).ok_or_else(|| unexpected(above))?;
        if !parent.is_lines() {
            let position = parent.children.iter().take_while(|child| !std::ptr::eq(*child, node)).count();
            return self.remove_items(above, position..position + 1);
        }
        // A table's members are lines of their own, which need not stand together.
        let mut lines = Vec::new();
        self.collect_lines(node, &mut lines);
        lines.sort_by_key(|line| line.start);
        let mut cuts = Vec::<Range<usize>>::new();
        for line in lines {
            match cuts.last_mut() {
                Some(last) if line.start <= last.end => last.end = line.end,
                _ => cuts.push(line),
            }
        }
        // A last line without a line end goes with the one before it.
        if let Some(last) = cuts.last_mut().filter(|last| !self.slice(0..last.end).ends_with('\n')) {
            last.start = self.line_end(self.line_start(last.start.saturating_sub(1))).min(last.start);
        }
        self.apply(cuts.into_iter().map(|cut| (cut, String::new())).collect())
    }

    /// The lines of a TOML value or table, with their line ends.
    fn collect_lines(&self, node: &Node, lines: &mut Vec<Range<usize>>) {
        if node.is_lines() {
            node.children.iter().for_each(|child| self.collect_lines(child, lines));
        }
        if node.span.is_empty() {
            return;
        }
        let start = self.line_start(if node.is_lines() { node.span.start } else { node.start });
        let (end, newline) = (self.line_end(node.span.end), self.newline());
        // A header goes with the empty line above it.
        let has_gap = node.is_lines() && self.slice(0..start).ends_with(&newline.repeat(2));
        lines.push(start - if has_gap { newline.len() } else { 0 }..end + self.newline_at(end).len());
    }

    /// Removes neighbours from between brackets or braces. The comments around them stay.
    pub fn remove_items(&mut self, path: &[String], positions: Range<usize>) -> Result<(), Fault> {
        let parent = self.get(path).filter(|node| node.is_bracketed()).ok_or_else(|| unexpected(path))?;
        let removed = parent.children.get(positions.clone()).unwrap_or_default();
        let (first, last) = removed.first().zip(removed.last()).ok_or_else(|| unexpected(path))?;
        let comma = self.comma_after(last.span.end);
        let end = comma.map_or(last.span.end, |comma| comma + 1);
        let space_after = self.text.len() - end - self.slice(end..self.text.len()).trim_start().len();
        let mut start = self.slice(0..first.start).trim_end().len();
        let inside = parent.span.start + 1..parent.span.end - 1;
        let has_comment_before = |comma: &usize| !self.slice(last.span.end..*comma).trim().is_empty();
        let cuts = if let Some(comma) = comma.filter(has_comment_before) {
            [Some(first.start..last.span.end), Some(comma..comma + 1)]
        } else if positions.end < parent.children.len() {
            [Some(first.start..end + space_after), None]
        } else if (start..end + space_after) == inside {
            [Some(inside), None]
        } else {
            // The line above may end in a comment, which must not swallow what follows.
            if self.slice(start..first.start).contains('\n') && self.newline_at(end).is_empty() {
                start = first.start;
            }
            let previous = positions.start.checked_sub(1).and_then(|position| parent.children.get(position));
            let spare = previous.filter(|_| comma.is_none()).and_then(|previous| self.comma_after(previous.span.end));
            [Some(start..end), spare.map(|comma| comma..comma + 1)]
        };
        self.apply(cuts.into_iter().flatten().map(|cut| (cut, String::new())).collect())
    }

    /// A text as a literal of this syntax.
    pub fn quote(&self, text: &str) -> String {
        match self.syntax {
            Syntax::Toml => toml_edit::Value::from(text).to_string(),
            _ => json!(text).to_string(),
        }
    }

    pub(super) fn apply(&mut self, splices: Splices) -> Result<(), Fault> {
        let edited = Self::parse(self.spliced(splices).as_bytes(), self.syntax)
            .map_err(|_| Fault("it is laid out in a way that Handrail cannot edit safely".to_owned()))?;
        *self = Self { has_bom: self.has_bom, outer: self.outer.take(), ..edited };
        Ok(())
    }

    fn append(&self, parent: &Node, item: &str) -> Splices {
        let close = parent.span.end - 1;
        let content_end = self.slice(0..close).trim_end().len();
        let newline = self.newline();
        let on_line = |indent: &str| format!("{newline}{indent}{}", self.indented(item, indent));
        let Some(last) = parent.children.last() else {
            if !self.takes_lines(parent) {
                return vec![(close..close, item.to_owned())];
            }
            let outer = self.indent_at(parent.span.start);
            return vec![(content_end..close, format!("{}{newline}{outer}", on_line(&[outer, self.unit()].concat())))];
        };
        let after_last = last.span.end..last.span.end;
        let line = on_line(self.indent_at(last.start));
        match (self.takes_lines(parent), self.comma_after(last.span.end)) {
            (true, Some(_)) => vec![(content_end..content_end, line + ",")],
            (true, None) => vec![(after_last, ",".to_owned()), (content_end..content_end, line)],
            (false, Some(comma)) => vec![(comma + 1..comma + 1, format!(" {item},"))],
            (false, None) => vec![(after_last, format!(", {item}"))],
        }
    }

    /// A TOML line goes below its table's last value, with the same indentation and dotted prefix.
    fn add_line(&self, table: &Node, line: &str) -> Splices {
        let newline = self.newline();
        let sibling = table.children.iter().rfind(|child| !child.is_lines());
        let (at, lead) = match sibling {
            Some(sibling) => (sibling.span.end, self.slice(self.line_start(sibling.start)..sibling.start)),
            None if std::ptr::eq(table, &self.root) => return vec![(0..0, format!("{line}{newline}"))],
            None => (table.span.start, ""),
        };
        let at = self.line_end(at);
        vec![(at..at, format!("{newline}{lead}{line}"))]
    }

    fn add_header(&mut self, header: &str) -> Result<(), Fault> {
        let (end, newline) = (self.text.len(), self.newline());
        let gap = newline.repeat(if self.text.is_empty() { 0 } else { 2 - usize::from(self.text.ends_with('\n')) });
        let ending = if self.text.is_empty() || self.text.ends_with('\n') { newline } else { "" };
        self.apply(vec![(end..end, format!("{gap}{header}{ending}"))])
    }

    /// Over several lines unless `inline`. The lines end in a bare LF and are not indented yet.
    fn spell(&self, value: &Value, inline: bool) -> String {
        match value {
            Value::String(text) => self.quote(text),
            Value::Object(fields) if self.syntax == Syntax::Toml && !fields.is_empty() => {
                let field = |(key, field): (&String, _)| format!("{} = {}", toml_key(key), self.spell(field, true));
                format!("{{ {} }}", fields.iter().map(field).collect::<Vec<_>>().join(", "))
            }
            Value::Array(items) if self.syntax == Syntax::Toml && items.iter().any(Value::is_object) => {
                format!("[{}]", items.iter().map(|item| self.spell(item, true)).collect::<Vec<_>>().join(", "))
            }
            _ if inline || self.syntax == Syntax::Toml => value.to_string(),
            _ => {
                let reindent = |line: &str| {
                    let rest = line.trim_start_matches(' ');
                    self.unit().repeat((line.len() - rest.len()) / 2) + rest
                };
                format!("{value:#}").lines().map(reindent).collect::<Vec<_>>().join("\n")
            }
        }
    }

    fn indented(&self, item: &str, indent: &str) -> String {
        match self.syntax {
            // A line end there is inside a string.
            Syntax::Toml => item.to_owned(),
            _ => item.replace('\n', &[self.newline(), indent].concat()),
        }
    }

    fn comma_after(&self, mut at: usize) -> Option<usize> {
        loop {
            let rest = self.text.get(at..)?.trim_start();
            at = self.text.len() - rest.len();
            at = match rest.as_bytes() {
                [b',', ..] => return Some(at),
                [b'#', ..] | [b'/', b'/', ..] => self.line_end(at),
                [b'/', b'*', ..] => at + rest.get(2..)?.find("*/")? + 4,
                _ => return None,
            };
        }
    }
}

impl Node {
    /// Whether it is made of TOML lines.
    fn is_lines(&self) -> bool {
        matches!(self.shape, Shape::Table | Shape::Tables)
    }

    /// Whether its children stand between its brackets or braces, each in one piece.
    fn is_bracketed(&self) -> bool {
        matches!(self.shape, Shape::List | Shape::Object)
            && std::iter::once(self).chain(&self.children).all(|node| !node.span.is_empty())
    }
}

fn toml_key(key: &str) -> String {
    toml_edit::Key::new(key).to_string()
}

pub(super) fn dotted(path: &[String]) -> String {
    path.iter().map(|key| toml_key(key)).collect::<Vec<_>>().join(".")
}

fn unexpected(path: &[String]) -> Fault {
    Fault(format!("`{}` in it does not have the form that Handrail expects", path.join(".")))
}
