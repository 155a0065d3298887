//! Follows what a program evaluates back to where it came from, over a few assignments.

use std::ops::Range;

use super::Hit;
use crate::pattern::Pattern;
use crate::role::Role;
use crate::source::Source;

/// A call that runs text. As a method, `exec` and `eval` mostly belong to a pattern or a model.
pub const EVALUATES: &str = r#"(?:^|[^.\w$>:])(?:eval|exec|Function)\(|\b(?:execSync|runIn(?:This|New)Context|os\.system|(?:window|global|globalThis)\.eval|child_process["']?\)?\.exec)\("#;
const HOPS: usize = 3;

/// The call at `at`, if what it runs comes from `origin`.
pub fn runs(source: &Source, at: Range<usize>, origin: &Pattern) -> Option<Hit> {
    static NAME: Pattern = Pattern::new(r"^\s*(?:(?:await|compile\(|String\(|str\()\s*)?[A-Za-z_$][\w$]*");
    static DEFINES: Pattern = Pattern::new(r"\b(?:def|function|fn|func|async)\s*$");
    let start = at.start + source.slice(at.clone()).find(|c: char| c.is_ascii_alphabetic())?;
    let argument = expression(source.after(at.end, 4000));
    let (mut value, mut earlier) = (argument, source.before(start, 600));
    if source.role == Role::Data || DEFINES.is_in(source.before(start, 12)) {
        return None;
    }
    for _ in 0..HOPS {
        // Words in a fixed text are not where the text came from.
        let is_fixed =
            value.trim_start().starts_with(['"', '\'', '`']) && !value.contains('+') && !value.contains("${");
        if !is_fixed && origin.is_in(value) {
            let end = source.text.len().min(at.end + argument.len() + 1);
            return Some(Hit::at(start..end).unless_remark(source));
        }
        let name = value.get(NAME.find(value)?)?.rsplit(|c: char| c.is_whitespace() || c == '(').next()?;
        (earlier, value) = assignment(earlier, name)?;
    }
    None
}

/// The text before the last assignment to `name`, and what is assigned.
fn assignment<'a>(text: &'a str, name: &str) -> Option<(&'a str, &'a str)> {
    text.rmatch_indices(name).find_map(|(at, _)| {
        let (before, rest) = text.split_at(at);
        let after = rest
            .strip_prefix(name)
            .filter(|_| !before.ends_with(|c: char| c.is_alphanumeric() || "_$.".contains(c)))?;
        // Python's `with … as name:`
        if let Some(opened) = before.strip_suffix(" as ") {
            return opened.rsplit_once("with ");
        }
        let value = after.trim_start().strip_prefix('=').filter(|value| !value.starts_with(['=', '>']))?;
        Some((before, expression(value)))
    })
}

/// Up to the bracket that closes around it, or the end of its statement.
fn expression(text: &str) -> &str {
    let mut depth = 0_usize;
    let ends = |letter: char| {
        match letter {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' if depth > 0 => depth -= 1,
            ')' | ']' | '}' | ';' | ',' | '\n' => return depth == 0,
            _ => {}
        }
        false
    };
    let lead = text.len() - text.trim_start().len();
    text.trim_start().find(ends).and_then(|end| text.get(..lead + end)).unwrap_or(text)
}
