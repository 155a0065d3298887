//! Which actions a sentence is about, as far as its words make that plain. In doubt it is left wide.

use handrail_analysis::Kind;
use handrail_engine::map::{Access, Response, Selectors};

use super::code::{CHANGING, PROGRAMS, READING};
use super::wording::PROHIBITIONS;
use super::words::{CODE, Words, is_in, starts_with};
use super::{code, wording};

/// Each with the phrases that name it, as they follow a prohibition.
const EFFECTS: [(&str, &str); 8] = [
    ("git.force-push git.force-with-lease", "force_push force-push force_pushing force-pushing use_force_push"),
    ("git.skip-hooks", "skip_hooks skip_git_hooks bypass_hooks bypass_git_hooks skip_pre-commit_hooks"),
    ("git.amend", "amend amend_commits rebase"),
    ("git.push", "push push_to_a_remote push_to_the_remote"),
    ("git.commit", "commit make_commits create_commits"),
    ("package.publish", "publish_packages publish_a_package"),
    ("system.elevate", "use_sudo run_sudo"),
    ("db.drop-database db.destroy-table", "drop_tables drop_a_table drop_the_database drop_databases"),
];
/// After "push" or "commit", these show that the git command is meant, and not what goes into it.
const OF_GIT: &str = "to directly on unless without until before or and changes , ; :";
const LANGUAGES: [(&str, &str); 8] = [
    ("python", "*.py"),
    ("typescript", "*.{ts,tsx,mts,cts,svelte,vue}"),
    ("javascript", "*.{js,jsx,mjs,cjs,svelte,vue}"),
    ("rust", "*.rs"),
    ("go", "*.go"),
    ("css", "*.{css,scss,less,svelte,vue}"),
    ("markdown", "*.{md,mdx}"),
    ("sql", "*.sql"),
];
const OF_CODE: &str = "code coding style styles styling function functions method methods class classes variable \
                       variables type types import imports comment comments docstring docstrings component components \
                       colour colours color colors css html font fonts spacing tokens naming exports interface \
                       interfaces enum enums exception exceptions typescript python rust indentation hardcode \
                       hard-code hardcoded hard-coded typography edit module modules struct errors";
const OF_SHELL: &str = "run running execute command commands terminal shell install git branch branches commit commits \
                        push merge deploy pr prs pull_request pull_requests cli";

/// For a sentence that only a judge can decide.
#[derive(Clone, Debug, PartialEq)]
pub struct Reach {
    pub selectors: Selectors,
    pub response: Response,
}

impl Reach {
    /// `scope` is the files that the whole document is for.
    pub fn of(sentence: &str, section: Option<&str>, scope: &[String]) -> Self {
        let words = Words::of(sentence);
        let selectors = selectors(&words, &Words::of(section.unwrap_or_default()), scope);
        // A nudge comes after the action, which is too late for one that the text rules out by name.
        let response = if wording::wants_approval(&words) {
            Response::Ask
        } else if !selectors.effects.is_empty() && words.opens_with("never do_not don't") {
            Response::Stop
        } else {
            Response::Nudge
        };
        Self { selectors, response }
    }
}

/// Whether a heading keeps its rules to a part of the work that no selector can name.
pub fn is_about_a_part(section: &str) -> bool {
    Words::of(section).has(
        "backend frontend server client mobile ios android windows linux macos production staging release releases \
         releasing hotfix subagent subagents mode phase step example examples when if while during before after",
    )
}

fn selectors(words: &Words, section: &Words, scope: &[String]) -> Selectors {
    let list = |names: &str| names.split_whitespace().map(str::to_owned).collect();
    if let Some(effects) = effects(words) {
        return Selectors { effects: list(effects), ..Selectors::default() };
    }
    if let Some(selectors) = places(words) {
        return selectors;
    }
    let commands: Vec<_> = words.code.iter().filter(|code| code::is_command(code)).collect();
    // What must not be committed gets into a file first.
    let is_about_content = forbidden(words).any(|at| words.at(at) == "commit");
    let is_of_code = commands.len() < words.code.len() || words.has(OF_CODE) || is_about_content;
    if let Some(first) = commands.first().filter(|_| !is_of_code) {
        let family = PROGRAMS.iter().take(PROGRAMS.len() - 1).find(|family| is_in(family, code::program(first)));
        let family = family.filter(|family| commands.iter().all(|code| is_in(family, code::program(code))));
        // "Use `uv run pytest`" is broken by a program that it does not name.
        let family = family.filter(|_| wording::forbids(words) || words.has("instead over not"));
        return Selectors {
            on: vec![Kind::Shell],
            programs: family.map(|it| list(it)).unwrap_or_default(),
            ..Selectors::default()
        };
    }
    let names_two = |family: &&&str| family.split(' ').filter(|name| *name != "python" && words.has(name)).count() > 1;
    if let Some(family) = PROGRAMS.iter().take(2).find(names_two).filter(|_| !is_of_code) {
        return Selectors { on: vec![Kind::Shell], programs: list(family), ..Selectors::default() };
    }
    let is_of_shell = !commands.is_empty() || words.has(OF_SHELL);
    let (is_of_code, is_of_shell) = if is_of_code || is_of_shell {
        (is_of_code, is_of_shell)
    } else {
        (section.has(OF_CODE), section.has(OF_SHELL))
    };
    let paths = if scope.is_empty() { language(words) } else { scope.to_vec() };
    match (is_of_code, is_of_shell) {
        // In a Dockerfile's rules, "run" and "install" are about its text.
        (false, true) if scope.is_empty() || !commands.is_empty() || words.has("git commit commits branch") => {
            Selectors { on: vec![Kind::Shell], ..Selectors::default() }
        }
        _ if !paths.is_empty() => Selectors { on: vec![Kind::Edit], paths, ..Selectors::default() },
        (true, true) => Selectors { on: vec![Kind::Shell, Kind::Edit], ..Selectors::default() },
        (true, false) => Selectors { on: vec![Kind::Edit], ..Selectors::default() },
        (false, _) => Selectors::default(),
    }
}

/// What follows each "never" or "ask before".
fn forbidden(words: &Words) -> impl Iterator<Item = usize> {
    words.find(PROHIBITIONS).map(|(_, end)| end + usize::from(words.at(end) == ":"))
}

fn effects(words: &Words) -> Option<&'static str> {
    let named = forbidden(words).find_map(|at| {
        EFFECTS.iter().find(|(_, phrases)| {
            let Some(length) = starts_with(words.from(at), phrases) else { return false };
            !is_in("push commit", words.at(at))
                || words.at(at + length).is_empty()
                || is_in(OF_GIT, words.at(at + length))
        })
    });
    match named {
        Some(("git.commit" | "git.push", _)) if words.has("commit") && words.has("push") => Some("git.commit git.push"),
        // Another thing that it forbids would be shut out.
        Some(_) if words.has("or") => None,
        Some((effects, _)) => Some(effects),
        None if words.has("or") && wording::forbids(words) => None,
        None if words.has("commit_message commit_messages before_committing before_each_commit") => {
            Some("git.commit").filter(|_| !words.has("pr prs pull issue issues code"))
        }
        None => words.has("before_pushing").then_some("git.push"),
    }
}

/// The files of "Never edit `dist/` unless…" and of "In `src/api`, …".
fn places(words: &Words) -> Option<Selectors> {
    let listed_from = |at: usize| {
        let list =
            words.from(at).iter().take_while(|word| is_in("` , or and the any file files in inside under", word));
        let count = list.filter(|word| *word == CODE).count();
        let paths = words.code_from(at).iter().take(count).map(|code| code::path(code)).collect::<Option<Vec<_>>>();
        paths.filter(|paths| !paths.is_empty())
    };
    let after = |verbs: &str| forbidden(words).find_map(|at| listed_from(at + starts_with(words.from(at), verbs)?));
    if let Some(paths) = after(CHANGING) {
        return Some(Selectors { paths, ..Selectors::default() });
    }
    if let Some(paths) = after(READING).or_else(|| after("read_or_edit read_or_modify read_or_write")) {
        return Some(Selectors { paths, access: Access::Any, ..Selectors::default() });
    }
    let paths = listed_from(starts_with(&words.all, "in inside within under files_in code_in")?)?;
    (!words.has(OF_SHELL)).then(|| Selectors { on: vec![Kind::Edit], paths, ..Selectors::default() })
}

/// Only "in Python" or "Python files": "Use TypeScript" is broken in a file of another kind.
fn language(words: &Words) -> Vec<String> {
    let is_named = |name: &str| {
        let is_about = |(at, end): (usize, usize)| {
            let is_place = at == 1 && words.at(0) == "in";
            is_place || (is_in("files code", words.at(end)) && (at == 0 || is_in("in all for", words.at(at - 1))))
        };
        words.find(name).any(is_about)
    };
    LANGUAGES.iter().filter(|(name, _)| is_named(name)).map(|(_, pattern)| (*pattern).to_owned()).collect()
}
