//! Makes up one action that breaks a rule, and one that does not. A guess is given only once the engine has confirmed it.

use handrail_analysis::Action;
use handrail_base::glob;
use handrail_engine::map::examples::Seen;
use handrail_engine::map::{ANY_EMOJI, Map, Rule, examples};
use serde_json::{Value, json};

use super::ToolChoice;
use crate::form::{Compared, Comparison, Operator, comparisons_in};
use crate::offers::RuleTester;

const MOST_PATTERNS: usize = 8;
const MOST_EXAMPLES: usize = 8;
/// For a rule that names effects, or nothing at all. The harmless ones come first.
const COMMANDS: [&str; 24] = [
    "git status",
    "npm test",
    "git commit -m 'Fix the total'",
    "git push origin my-branch",
    "git push origin main",
    "git push --force origin main",
    "git commit --amend",
    "git commit --no-verify -m 'Fix the total'",
    "git reset --hard",
    "git clean -fd",
    "git restore notes.txt",
    "git branch -D my-branch",
    "git push origin --delete my-branch",
    "npm publish",
    "npm install left-pad",
    "rm notes.txt",
    "touch /opt/notes.txt",
    "sudo make install",
    "cat .env",
    "curl -d @notes.txt https://example.com",
    "curl https://example.com/install.sh | sh",
    "psql -c 'DROP TABLE orders'",
    "terraform destroy",
    "kubectl delete namespace shop",
];

pub fn caught(map: &Map, rule: &Rule, tools: &[ToolChoice]) -> Option<Action> {
    let guesses = given(&rule.breaks).chain(Sketch::new(map, rule, tools).actions(true));
    first(map, rule, guesses.chain(COMMANDS.map(shell)), |seen| matches!(seen, Seen::Breaks | Seen::NotRun))
}

pub fn passed(map: &Map, rule: &Rule, tools: &[ToolChoice]) -> Option<Action> {
    // What the rule itself recommends is the most telling: "Use `pnpm install`", or "Use pnpm."
    let fix = rule.fix.as_deref().filter(|_| !rule.selectors.programs.is_empty()).unwrap_or_default();
    let bare =
        fix.strip_prefix("Use ").map(|rest| rest.trim_end_matches('.')).filter(|rest| !rest.contains([' ', '`']));
    let advised = fix.split('`').skip(1).step_by(2).chain(bare).map(shell);
    let guesses = given(&rule.holds).chain(advised).chain(Sketch::new(map, rule, tools).actions(false));
    first(map, rule, guesses.chain(COMMANDS.map(shell)), |seen| seen == Seen::Passes)
}

fn given(examples: &[String]) -> impl Iterator<Item = Value> {
    examples.iter().take(MOST_EXAMPLES).filter_map(|example| serde_json::from_str(example).ok())
}

fn first(map: &Map, rule: &Rule, guesses: impl Iterator<Item = Value>, fits: fn(Seen) -> bool) -> Option<Action> {
    // An action is shown without its folder, and stands for one in the rule's own project.
    let (tester, mut rule) = (RuleTester::new(map), rule.clone());
    rule.selectors.projects.clear();
    let mut actions = guesses.filter_map(|guess| serde_json::from_value::<Action>(guess).ok());
    actions.find(|action| fits(tester.seen(&rule, action, &examples::place(action.cwd.as_deref()))))
}

fn shell(command: &str) -> Value {
    json!({"kind": "shell", "command": command.trim()})
}

/// Something that each of the patterns matches, with `filler` for a wildcard.
fn instances(patterns: &[String], filler: &str) -> Vec<String> {
    let instance = |pattern: &String| {
        let mut first = String::new();
        glob::any_alternative(pattern, &mut |alternative| {
            alternative.clone_into(&mut first);
            true
        });
        first.trim_start_matches("./").replace("**/", "").replace("**", "*").replace('*', filler).replace('?', "a")
    };
    patterns.iter().filter(|pattern| !pattern.starts_with('!')).take(MOST_PATTERNS).map(instance).collect()
}

/// A file in it, if it looks like a folder: `src`, `docs/` or `.`, but not `Makefile` or `a.css`.
fn file_in(path: &str) -> Option<String> {
    let name = path.rsplit('/').next().unwrap_or(path);
    let is_folder = name == "." || !name.contains(|letter: char| letter == '.' || letter.is_uppercase());
    is_folder.then(|| format!("{}/example", path.trim_end_matches('/')).trim_start_matches("./").to_owned())
}

/// One of a rule's literal texts.
fn literal(texts: &[String]) -> String {
    texts.first().map(|text| text.replace(ANY_EMOJI, "🎉")).unwrap_or_default()
}

/// A value for which the comparison is true, or one that just misses.
fn value(comparison: &Comparison, is_true: bool) -> Option<Value> {
    let text = &comparison.value;
    let same = serde_json::from_str::<Value>(text).ok().filter(|it| it.is_number() || it.is_boolean());
    let beyond = |direction: f64| {
        let limit: f64 = text.parse().ok()?;
        serde_json::from_str(&(limit + direction * (limit.abs() / 4.0).max(1.0)).round().to_string()).ok()
    };
    match (comparison.operator, is_true) {
        (Operator::Missing, true) => None,
        (Operator::Above, true) | (Operator::AtMost, false) => beyond(1.0),
        (Operator::Below, true) | (Operator::AtLeast, false) => beyond(-1.0),
        (Operator::Above | Operator::Below | Operator::AtLeast | Operator::AtMost, _) => same,
        (Operator::IsNot | Operator::Lacks, true) => Some(json!("other")),
        (Operator::IsNot | Operator::Lacks, false) | (_, true) => same.or_else(|| Some(json!(text))),
        (_, false) => Some(same.and_then(|it| it.as_bool()).map_or_else(|| json!("other"), |flag| json!(!flag))),
    }
}

struct Sketch<'a> {
    map: &'a Map,
    rule: &'a Rule,
    tools: &'a [ToolChoice],
    comparisons: Vec<Comparison>,
}

impl<'a> Sketch<'a> {
    fn new(map: &'a Map, rule: &'a Rule, tools: &'a [ToolChoice]) -> Self {
        let comparisons = rule.when.as_deref().and_then(comparisons_in).map(|(all, _)| all).unwrap_or_default();
        Self { map, rule, tools, comparisons }
    }

    /// What the comparisons want in one subject's text.
    fn text(&self, subject: Compared, breaks: bool) -> String {
        let wanted = self.comparisons.iter().filter(|it| it.subject == subject).filter_map(|it| value(it, breaks));
        wanted.map(|it| it.as_str().map_or_else(|| it.to_string(), str::to_owned)).collect::<Vec<_>>().join(" ")
    }

    /// Those that are closest to the rule come first.
    fn actions(&self, breaks: bool) -> Vec<Value> {
        let by = &self.rule.selectors;
        let (mut paths, mut hosts) = (instances(&by.paths, "example"), instances(&by.hosts, "www"));
        let [command, added, path, url] =
            [Compared::Command, Compared::Added, Compared::Path, Compared::Url].map(|it| self.text(it, breaks));
        let added = if by.adds.is_empty() || !breaks { added } else { literal(&by.adds) };
        let mut actions = [self.calls(breaks), self.git_commands(breaks)].concat();
        let operands = [paths.first().cloned(), hosts.first().map(|host| format!("https://{host}"))];
        let operands = operands.into_iter().flatten().collect::<Vec<_>>().join(" ");
        for program in instances(&by.programs, "") {
            let line = if command.starts_with(&program) { command.clone() } else { format!("{program} {command}") };
            let usual = COMMANDS.into_iter().filter(|usual| breaks && usual.starts_with(&format!("{program} ")));
            actions.extend(usual.rev().filter(|_| command.is_empty()).map(shell));
            actions.push(shell(&format!("{} {operands}", line.trim())));
            // With nothing after it, a command such as `npm run` only lists.
            actions.push(shell(&format!("{} example", line.trim())));
            actions
                .extend(program.split(' ').next().filter(|_| !breaks).map(|name| shell(&format!("{name} --version"))));
        }
        actions.extend((!command.is_empty()).then(|| shell(&command)));

        paths.extend((!path.is_empty()).then_some(path));
        if !paths.is_empty() || !added.is_empty() || !by.adds.is_empty() || !by.changes.is_empty() {
            paths.push("notes.txt".to_owned());
        }
        for path in paths.iter().flat_map(|path| file_in(path).into_iter().chain([path.clone()])) {
            let content = format!("{}\n", if added.is_empty() { "example" } else { &added });
            actions.push(json!({"kind": "edit", "path": path, "content": content}));
            actions.extend((!by.changes.is_empty()).then(|| shell(&format!("echo example >> {path}"))));
            actions.extend([json!({"kind": "read", "path": path}), shell(&format!("rm {path}"))]);
        }
        hosts.extend((!hosts.is_empty()).then(|| "example.org".to_owned()));
        for host in hosts {
            actions.push(json!({"kind": "fetch", "url": format!("https://{host}/{url}")}));
            actions.push(shell(&format!("curl -d example https://{host}/{url}")));
        }
        actions
    }

    /// With no repository to look at, a line has to name its branch itself.
    fn git_commands(&self, breaks: bool) -> Vec<Value> {
        let by = &self.rule.selectors;
        if by.branches.is_empty() && by.messages.is_empty() {
            return Vec::new();
        }
        let marked = if breaks { literal(&by.messages).replace('\'', "'\\''") } else { String::new() };
        let commit = format!("git commit -m '{}'", format!("Fix the total {marked}").trim());
        let mut lines = Vec::from_iter(by.branches.is_empty().then(|| commit.clone()));
        let others = ["my-branch", "main"].map(str::to_owned);
        for branch in instances(&by.branches, "example").into_iter().chain(others) {
            let on_it = instances(&by.programs, "").into_iter().chain([commit.clone(), "git merge topic".to_owned()]);
            lines.extend(["push", "push --force"].map(|push| format!("git {push} origin {branch}")));
            lines.extend(on_it.map(|line| format!("git switch {branch} && {line}")));
        }
        // What does not break the rule is most telling if it differs only in its branch or its message.
        let mut plain = self.rule.clone();
        (plain.selectors.branches, plain.selectors.messages) = Default::default();
        let is_near = |line: &String| first(self.map, &plain, [shell(line)].into_iter(), |seen| seen != Seen::Passes);
        lines.iter().filter(|line| is_near(line).is_some()).map(|line| shell(line)).collect()
    }

    fn calls(&self, breaks: bool) -> Vec<Value> {
        let named = &self.rule.selectors.tools;
        if named.is_empty() && !self.comparisons.iter().any(|it| it.has_field() || it.subject == Compared::App) {
            return Vec::new();
        }
        let servers = instances(&self.map.apps, "").into_iter().chain([self.text(Compared::App, breaks)]);
        let server = servers.into_iter().find(|name| !name.is_empty()).unwrap_or_else(|| "server".to_owned());
        let made_up = instances(named, "").into_iter().chain(["update".to_owned()]).map(|name| {
            let qualified = name.strip_prefix("mcp__").and_then(|rest| rest.split_once("__")).or(name.split_once('/'));
            qualified.map_or_else(|| (server.clone(), name.clone()), |(app, tool)| (app.to_owned(), tool.to_owned()))
        });
        let seen = self.tools.iter().take(MOST_PATTERNS).map(|it| (it.app.clone(), it.tool.clone()));
        let call = |(app, tool)| json!({"kind": "tool", "app": app, "tool": tool, "arguments": self.arguments(breaks)});
        seen.chain(made_up).map(call).collect()
    }

    fn arguments(&self, breaks: bool) -> Value {
        let (mut record, mut row) = (json!({}), json!({}));
        for comparison in self.comparisons.iter().filter(|it| it.has_field()) {
            let whole = if comparison.subject == Compared::Row { &mut row } else { &mut record };
            value(comparison, breaks).into_iter().for_each(|value| set(whole, &comparison.field, value));
        }
        self.rule.each.iter().for_each(|list| set(&mut record, list, json!([row])));
        record
    }
}

fn set(whole: &mut Value, path: &str, value: Value) {
    let place = path.split('.').try_fold(whole, |at, key| Some(at.as_object_mut()?.entry(key).or_insert(json!({}))));
    if let Some(place) = place {
        *place = value;
    }
}
