//! The check that needs no model, for a correction that plainly names what not to use.
//!
//! A check is only kept if it catches the very action that was corrected.

use handrail_analysis::{Action, Facts, FileEdit, Kind, Operation, parse};
use handrail_engine::map::Source;
use handrail_engine::{decide, map};
use serde_json::Value;

use crate::corrections::Lesson;
use crate::corrections::likeness::terms;
use crate::corrections::scope::{Scope, nowhere};
use crate::corrections::wording::{Named, Wording};
use crate::corrections::words::is_listed;

const RAW_COLOUR: &str = r"([:=][^;{}\n]*#([0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})\b|\b(rgb|hsl)a?\(\s*\d)";
const FORCE_PUSH: &str = r#""push" in c.args && c.args.exists(a, a == "-f" || a.startsWith("--force"))"#;
/// What people call things that are not written so in code.
const DESCRIBED: &[(&str, &str)] = &[
    ("raw colours", RAW_COLOUR),
    ("inline styles", r#"\bstyle=["'{]"#),
    ("default exports", r"\bexport default\b"),
    ("tabs", r"(^|\n)\t"),
    ("spaces", r"(^|\n)  "),
    ("px", r"\dpx\b"),
    ("pixels", r"\dpx\b"),
];
/// To name one of these is to turn the others down.
const RIVALS: &[&str] = &[
    "npm|pnpm|yarn|bun",
    "npx|pnpx|bunx",
    "pip|pip3|uv|poetry|pipenv|conda",
    "grep|rg|ag",
    "find|fd",
    "docker|podman",
];
/// As in "print statements".
const SORTS: &str = "statement|statements|call|calls|keyword|type|types|flag|option|command|function|method|tool|value|values|codes|units";
const JOINTS: &str = "to|on|into|onto|the|a|with|from|straight|directly|branch";

/// CEL that is true for an action that breaks the correction.
pub fn violations(lesson: Lesson, scope: &Scope) -> Vec<String> {
    let Wording { mut avoided, preferred, is_conditional } = Wording::of(lesson.words);
    if is_conditional {
        return Vec::new();
    }
    if avoided.is_empty() && scope.kind == Kind::Shell {
        let rivals = RIVALS.iter().filter(|rivals| preferred.iter().any(|name| is_listed(name, rivals)));
        let others = rivals.flat_map(|rivals| rivals.split('|')).filter(|name| !preferred.iter().any(|it| it == name));
        avoided.extend(others.map(|name| Named { text: name.to_owned(), is_thing: true }));
    }
    let checks = avoided.iter().flat_map(|named| {
        let words: Vec<_> = named.text.split(' ').filter(|word| !is_listed(word, SORTS)).collect();
        let candidates = match &lesson.action.operation {
            _ if words.is_empty() => Vec::new(),
            Operation::Shell { .. } => in_commands(&words),
            Operation::Edit(_) | Operation::Read { .. } if scope.is_named_place => in_place(named, scope),
            Operation::Edit(_) => Vec::from_iter(in_text(named, &words)),
            Operation::Tool { .. } => vec![format!("tool == {}", quoted(&words.join("_")))],
            Operation::Fetch { .. } => vec![format!("host == {}", quoted(&words.join(" ").to_lowercase()))],
            _ => Vec::new(),
        };
        candidates.into_iter().find(|check| catches(check, lesson.action))
    });
    checks.collect()
}

pub fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

/// With the first word as the program, and as one more argument.
fn in_commands(words: &[&str]) -> Vec<String> {
    let words: Vec<_> = words.iter().filter(|word| !is_listed(word, JOINTS)).map(|word| quoted(word)).collect();
    let Some((first, rest)) = words.split_first() else { return Vec::new() };
    let rest: String = rest.iter().map(|word| format!(" && {word} in c.args")).collect();
    let mut checks = [format!("c.program == {first}"), format!("{first} in c.args")].map(|it| it + &rest).to_vec();
    checks.extend((terms(&words.join(" ")) == terms("force push")).then(|| FORCE_PUSH.to_owned()));
    checks = checks.into_iter().map(|check| format!("commands.exists(c, {check})")).collect();
    // A wrapper is taken off the commands that it runs.
    checks.extend((first == "\"sudo\"" && rest.is_empty()).then(|| matches("command", r"(^|[;&|]\s*)sudo\s")));
    checks
}

/// Only if the words say no more than to leave the place alone.
fn in_place(named: &Named, scope: &Scope) -> Vec<String> {
    let place = terms(&format!("edit read open folder {}", Vec::from_iter(scope.names.clone()).join(" ")));
    let said = terms(&named.text);
    Vec::from_iter((said.len() > 1 && said.is_subset(&place)).then(|| "true".to_owned()))
}

fn in_text(named: &Named, words: &[&str]) -> Option<String> {
    let said = terms(&words.join(" "));
    let is_hex = words == ["hex"] || words.iter().all(|word| word.starts_with('#'));
    if let Some((_, pattern)) =
        DESCRIBED.iter().find(|(name, _)| terms(name) == said).or(DESCRIBED.first().filter(|_| is_hex))
    {
        return Some(matches("added", pattern));
    }
    let text = words.join(" ");
    let is_code = text.contains(|letter: char| !letter.is_alphabetic() && !" -".contains(letter));
    let edge = |letter: Option<char>| if letter.is_some_and(|it| it.is_ascii_alphanumeric()) { r"\b" } else { "" };
    let escaped: String =
        text.chars().flat_map(|it| r"\.+*?()|[]{}^$".contains(it).then_some('\\').into_iter().chain([it])).collect();
    let pattern = format!("{}{escaped}{}", edge(text.chars().next()), edge(text.chars().next_back()));
    (named.is_thing || is_code).then(|| matches("added", &pattern))
}

fn matches(variable: &str, pattern: &str) -> String {
    let is_plain = !pattern.contains(['"', '\n']) && !pattern.ends_with('\\');
    format!("{variable}.matches({})", if is_plain { format!("r\"{pattern}\"") } else { quoted(pattern) })
}

pub fn catches(check: &str, action: &Action) -> bool {
    let text = format!("[[rule]]\nid = 'r'\ntext = 'R'\nresponse = 'nudge'\naccess = 'any'\nwhen = {}", quoted(check));
    let (map, place) = (map::read("draft.toml", &text, Source::User).ok(), nowhere());
    !decide(&parse(action, &place), &map, &Facts::default()).findings.is_empty()
}

pub fn has_raw_colour(text: &str) -> bool {
    let edit = || FileEdit { path: "a".to_owned(), content: Some(text.to_owned()), ..FileEdit::default() };
    ["#", "rgb", "hsl"].iter().any(|mark| text.contains(mark))
        && catches(&matches("added", RAW_COLOUR), &Action { operation: Operation::Edit(edit()), cwd: None })
}
