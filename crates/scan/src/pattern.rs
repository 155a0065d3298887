//! Regular expressions over bytes, with ASCII classes, which are quick to build.
//!
//! A space stands for any white space, escaped line ends included; `\x20` is one space. `{tokens}` and `{credentials}`
//! stand for the engine's lists of token prefixes and of credential files. `{word}` is the start of a word, which may
//! follow an escaped line end.

use std::ops::Range;
use std::sync::OnceLock;

use handrail_base::{redact, secret_files};
use regex_automata::Input;
use regex_automata::meta::Regex;
use regex_automata::nfa::thompson::WhichCaptures;
use regex_automata::util::syntax;

pub fn syntax() -> syntax::Config {
    syntax::Config::new().unicode(false).utf8(false)
}

pub fn expand(pattern: &str) -> String {
    let any = |words: Vec<&str>| format!("(?:{})", words.join("|").replace('.', r"\."));
    (pattern.replace(' ', r"(?:\s|\\[nt])+"))
        .replace("{word}", r"(?:\b|\\n)")
        .replace("{tokens}", &any(redact::token_prefixes().collect()))
        .replace("{credentials}", &any(secret_files::credential_files().collect()))
}

/// Built when it is first used.
pub struct Pattern {
    text: &'static str,
    built: OnceLock<Option<Regex>>,
}

impl Pattern {
    pub const fn new(text: &'static str) -> Self {
        Self { text, built: OnceLock::new() }
    }

    fn regex(&self) -> Option<&Regex> {
        let build = || {
            let config =
                Regex::config().utf8_empty(false).auto_prefilter(false).which_captures(WhichCaptures::Implicit);
            let built = Regex::builder().configure(config).syntax(syntax()).build(&expand(self.text));
            debug_assert!(built.is_ok(), "{}: {built:?}", self.text);
            built.ok()
        };
        self.built.get_or_init(build).as_ref()
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.regex().is_some_and(|regex| regex.is_match(text))
    }

    pub fn find(&self, text: &str) -> Option<Range<usize>> {
        Some(self.regex()?.find(text)?.range())
    }

    pub fn all(&self, text: &str) -> Vec<Range<usize>> {
        self.all_within(text, 0..text.len())
    }

    pub fn all_within(&self, text: &str, part: Range<usize>) -> Vec<Range<usize>> {
        let found = self.regex().map(|regex| regex.find_iter(Input::new(text).range(part)).map(|it| it.range()));
        found.into_iter().flatten().collect()
    }
}
