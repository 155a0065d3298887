//! The checks that a careful script makes before it does its work. They do not make that work any less sure.

use handrail_base::text::listed;

use super::flow::Status;
use super::syntax::{Joint, Node, Script, Stage};
use super::value::Value;
use super::walk::Walker;
use super::{conditions, syntax};
use crate::{Presence, Setting, Site};

/// The usual names of a script's own function that reports an error and exits.
const GIVING_UP: &str = "die fail fatal abort bail usage";
/// A line with one of these may set or check the variable that it names.
const CHECKS: [&str; 8] = [":?", ":=", "[ ", "test ", "case ", "read ", "for ", "ifndef "];

/// Whether a branch ends the script with an error.
pub fn refuses(body: &Script) -> bool {
    let Some(last) = body.last().filter(|last| last.follows == Joint::Sequence) else { return false };
    let [Stage { node: Node::Simple(words), .. }] = last.stages.as_slice() else { return false };
    let word = |index: usize| words.get(index).and_then(syntax::plain).unwrap_or_default();
    listed(GIVING_UP, word(0)) || (word(0) == "exit" && word(1).parse::<u8>().is_ok_and(|code| code > 0))
}

/// The variables that a line expands, as `$NAME`, `${NAME}` or make's `$(NAME)`.
fn variables_in(line: &str) -> impl Iterator<Item = &str> {
    let ends_name = |letter: char| !letter.is_ascii_alphanumeric() && letter != '_';
    let names =
        line.split('$').skip(1).filter_map(move |rest| rest.trim_start_matches(['{', '(']).split(ends_name).next());
    names.filter(|name| name.starts_with(char::is_alphabetic)).take(8)
}

/// `set -u` and its other spellings.
fn stops_at_unset_variables(line: &str) -> bool {
    let has_flag = |word: &str| word.starts_with('-') && !word.starts_with("--") && word.contains('u');
    let sets_options = line.contains("set -") || line.starts_with("#!") || line.contains("SHELLFLAGS");
    line.contains("nounset") || (sets_options && line.split_whitespace().any(has_flag))
}

impl Walker<'_> {
    /// `test`, `[ … ]`, or with `takes_patterns` `[[ … ]]`.
    pub fn test(&mut self, words: &[Value], takes_patterns: bool) {
        let mut on_disk = |flag: &str, file: &Value| {
            let found = self.source.is_established.then(|| self.presence(file)).flatten();
            match (flag, found) {
                (_, None) => Status::Unknown,
                ("-d", Some(found)) => Status::of(found == Presence::Folder),
                ("-f", Some(found)) => Status::of(found == Presence::File),
                (_, Some(found)) => Status::of(found != Presence::Missing),
            }
        };
        let status = conditions::test(words, takes_patterns, &mut on_disk);
        self.tested(status);
        self.flow.checked_needs = words.iter().any(|word| listed("-e -f -d", &word.text));
    }

    /// `command -v` and its like. A project's own script is run where its tools are installed.
    pub fn looked_for_program(&mut self) {
        self.tested(if self.source.is_established { Status::Success } else { Status::Unknown });
        self.flow.checked_needs = true;
    }

    /// Whether the script's current line uses a variable that nothing sets or checks: not the script, the typed line or
    /// the agent's environment.
    pub fn uses_forgotten_variable(&mut self) -> bool {
        let Some((_, here)) = self.spot.as_ref().and_then(|step| step.script.clone()) else { return false };
        let is_safe =
            |line: &str| stops_at_unset_variables(line) || line.trim_start_matches('-').starts_with("include ");
        if self.site != Site::Here || !self.spend(here.whole.len()) || here.whole.lines().any(is_safe) {
            return false;
        }
        variables_in(here.text()).any(|name| {
            let looks_after = |line: &str| {
                line.contains(name) && (line.contains(&format!("{name}=")) || CHECKS.iter().any(|it| line.contains(it)))
            };
            // A package manager sets these for its scripts.
            let is_given = name.starts_with("npm_") || name == "INIT_CWD";
            !is_given
                && self.variable(name).marks.unset
                && !here.whole.lines().any(looks_after)
                && self.machine_setting(Setting::Variable(name.to_owned())).is_none()
        })
    }
}
