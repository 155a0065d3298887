//! What is known of an expression's value: the strings in it, and the variables that were given such.

use handrail_base::paths;
use handrail_base::paths::UNKNOWN;
use handrail_base::text::listed;

use super::tokens::Token;
use super::tokens::Token::{Command, Name, Sign, Text};
use super::{Language, Reader, arguments};
use crate::shell::expand::TEMPORARY;

/// Names that pass their argument's path on unchanged.
const TRANSPARENT: &str = "os path pathlib Path PurePath join resolve expanduser expandvars abspath realpath normpath \
    str require File expand_path process env environ ENV $ENV get getenv Dir f r b";

impl<'t> Reader<'_, '_, 't> {
    /// The elements of a list, or the one value of any other expression.
    pub(super) fn words(&mut self, expression: &[Token<'t>]) -> Vec<String> {
        let words = match expression {
            [Sign('['), rest @ ..] => arguments(rest, true).into_iter().map(|element| self.text(element)).collect(),
            [Name(name)] if self.choices.contains_key(name) => vec![self.variable(name)],
            [Name(name)] if self.variables.contains_key(name) => self.variables.get(name).cloned().unwrap_or_default(),
            [Text(line), Sign('.'), Name("split"), ..]
            | [Name("shlex"), Sign('.'), Name("split"), Sign('('), Text(line), ..] => vec![line.clone()],
            _ => vec![self.text(expression)],
        };
        self.walker.spend(words.iter().map(String::len).sum());
        words
    }

    /// Strings and known names, put together as `+`, `/` and `join` would.
    pub(super) fn text(&mut self, expression: &[Token<'t>]) -> String {
        let (mut text, mut previous) = (String::new(), None);
        let is_lookup =
            expression.iter().any(|token| matches!(token, Name("environ" | "getenv" | "env" | "ENV" | "$ENV")));
        for (at, token) in expression.iter().enumerate() {
            // In `os.path`, `path` is not the variable of that name.
            let is_member =
                self.language != Language::Backticks && expression.get(at.wrapping_sub(1)) == Some(&Sign('.'));
            let is_variable = !is_member && self.is_variable(token);
            let piece = match token {
                Name("home" | "homedir" | "HOME" | "USERPROFILE") if !is_variable => self.walker.variable("HOME").text,
                Text(name) if is_lookup && listed("HOME USERPROFILE", name) => self.walker.variable("HOME").text,
                Text(_) if is_lookup && text.is_empty() => UNKNOWN.to_owned(),
                Text(module) if previous == Some(&Name("require")) && !module.contains('/') => String::new(),
                Text(literal) => self.interpolated(literal),
                Name("cwd" | "getcwd" | "pwd") => self.walker.folder(),
                Name("__dirname" | "__dir__" | "__DIR__") => {
                    self.file.map_or_else(|| self.walker.folder(), |it| paths::parent(it).to_owned())
                }
                Name("__file__" | "__FILE__" | "__filename") => self.file.unwrap_or(UNKNOWN).to_owned(),
                Name("iterdir" | "glob" | "rglob") if !text.is_empty() => return format!("{text}/{UNKNOWN}"),
                Name("argv" | "ARGV") => return self.argument(expression),
                Name("tmpdir" | "gettempdir" | "mkdtemp" | "mkdtempSync" | "tempfile") => TEMPORARY.to_owned(),
                Name("parent") => "/..".to_owned(),
                Name(name) if is_variable => self.variable(name),
                Name(name) if listed(TRANSPARENT, name) => String::new(),
                Sign(',' | '/') if !text.is_empty() => "/".to_owned(),
                Name(_) | Command(_) | Sign('…') => UNKNOWN.to_owned(),
                Sign(_) => continue,
            };
            if !self.walker.spend(piece.len() + 1) {
                break;
            }
            text.push_str(&piece);
            previous = Some(token);
        }
        text
    }

    /// `sys.argv[1]`, `process.argv[2]` or `ARGV[0]`, by itself.
    fn argument(&self, expression: &[Token]) -> String {
        let (first, number) = match expression {
            [Name("sys"), _, _, Sign('['), Name(number), Sign(']')] => (1, number),
            [Name("process"), _, _, Sign('['), Name(number), Sign(']')] => (2, number),
            [Name("ARGV"), Sign('['), Name(number), Sign(']')] => (0, number),
            _ => return UNKNOWN.to_owned(),
        };
        let given = number.parse::<usize>().ok().and_then(|number| self.given.get(number.checked_sub(first)?));
        given.map_or(UNKNOWN, |value| &value.text).to_owned()
    }

    fn is_variable(&self, token: &Token) -> bool {
        matches!(token, Name(name) if self.variables.contains_key(name.trim_start_matches('$')) && !listed("os path fs", name))
            || matches!(token, Name("path") if self.language == Language::Python && self.variables.contains_key("path"))
    }

    fn variable(&self, name: &str) -> String {
        if let Some(choices) = self.choices.get(name.trim_start_matches('$')) {
            self.rounds.set(self.rounds.get().max(choices.len()));
            return choices.get(self.round % choices.len().max(1)).map_or(UNKNOWN, String::as_str).to_owned();
        }
        match self.variables.get(name.trim_start_matches('$')).map(Vec::as_slice) {
            Some([value]) if value.len() <= 4096 => value.clone(),
            _ => UNKNOWN.to_owned(),
        }
    }

    /// Fills in `{name}`, `${name}` and `#{name}`.
    pub(super) fn interpolated(&self, literal: &str) -> String {
        let mut parts = literal.splitn(16, '{');
        let mut text = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            match part.split_once('}').filter(|(inside, _)| !inside.is_empty() && !inside.contains(',')) {
                Some((inside, rest)) => {
                    text.truncate(text.trim_end_matches("$ENV").trim_end_matches(['$', '#']).len());
                    let is_home = inside.contains("HOME") || inside.contains("homedir()") || inside.contains(".home");
                    text.push_str(&if is_home { self.walker.variable("HOME").text } else { self.variable(inside) });
                    text.push_str(rest);
                }
                None => text.extend(["{", part]),
            }
        }
        text
    }
}
