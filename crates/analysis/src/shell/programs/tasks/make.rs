//! make: which recipes a goal leads to. [`super::make_text`] reads the variables in them.

use std::collections::BTreeSet;
use std::ops::Range;

use handrail_base::paths::UNKNOWN;

use super::make_text::Variables;
use super::{export, together};
use crate::shell::flow::Status;
use crate::shell::options::Options;
use crate::shell::scripts::File;
use crate::shell::value::Value;
use crate::shell::walk::Walker;

const VALUED: &str = "-C -f -I -o -W --directory --file --makefile --include-dir";

struct Rule {
    targets: Vec<String>,
    prerequisites: Vec<String>,
    recipe: Vec<Line>,
    file: File,
    is_sure: bool,
}

struct Line {
    text: String,
    place: Range<usize>,
    /// It is in no conditional that may be skipped.
    is_sure: bool,
}

/// An `ifeq` or its like that is still open.
struct Conditional {
    /// Whether the current branch is taken.
    taken: Status,
    /// Whether an earlier one was.
    earlier: Status,
}

#[derive(Default)]
struct Makefile {
    variables: Variables,
    rules: Vec<Rule>,
    made: BTreeSet<String>,
}

pub fn run(walker: &mut Walker, _: &str, args: &[Value]) -> Option<Value> {
    let options = Options::parse(args, VALUED);
    if options.has("-v --version -h --help") {
        return None;
    }
    options.values("-C --directory").for_each(|folder| walker.enter(folder));
    let mut makefile = Makefile::default();
    // The number in `-j 4` is no goal.
    let operands = options.operands.iter().filter(|operand| operand.text.parse::<u32>().is_err());
    let (settings, goals): (Vec<&&Value>, Vec<_>) = operands.partition(|operand| operand.text.contains('='));
    let mut goals: Vec<_> = goals.into_iter().map(|goal| goal.text.clone()).collect();
    for setting in settings {
        makefile.variables.give(&setting.text);
        walker.assign_exported(setting);
    }
    makefile.variables.give(&format!("MAKECMDGOALS={}", goals.join(" ")));
    let named: Vec<_> = options.values("-f --file --makefile").map(|file| walker.resolve(&file.text)).collect();
    let files: Vec<_> = match named.is_empty() {
        true => Vec::from_iter(walker.nearest_file("GNUmakefile makefile Makefile", false)),
        false => named.iter().filter_map(|path| walker.file(path)).collect(),
    };
    files.iter().for_each(|file| makefile.read(walker, file));
    if goals.is_empty() {
        goals.extend(makefile.default_goal(walker));
    }
    // Even then, reading the file has run its `$(shell …)`.
    if files.is_empty() || options.has("-n -q -t --dry-run --just-print --recon --question --touch") {
        return None;
    }
    together(goals.iter().map(|goal| makefile.make(walker, goal, true)))
}

/// Lines with their continuations joined, each with its place.
fn lines(text: &str) -> Vec<(String, Range<usize>)> {
    let (mut lines, mut start, mut end) = (Vec::new(), 0, 0);
    for piece in text.split_inclusive('\n') {
        end += piece.len();
        if !piece.ends_with("\\\n") || end == text.len() {
            let line = text.get(start..end).unwrap_or_default();
            lines.push((line.trim_end_matches('\n').replace("\\\n", " "), start..end));
            start = end;
        }
    }
    lines
}

/// The first `:` or `=` that is not inside a reference to a variable.
fn first_sign(line: &str) -> Option<usize> {
    let mut depth = 0_usize;
    line.bytes().position(|byte| {
        depth =
            (depth + usize::from(matches!(byte, b'(' | b'{'))).saturating_sub(usize::from(matches!(byte, b')' | b'}')));
        depth == 0 && matches!(byte, b':' | b'=')
    })
}

fn words(text: &str) -> Vec<String> {
    text.split_whitespace().filter(|word| *word != "|").map(|word| word.trim_start_matches("./").to_owned()).collect()
}

impl Makefile {
    fn read(&mut self, walker: &mut Walker, file: &File) {
        walker.inside(file, "being read", |walker| {
            self.read_lines(walker, file);
            Value::default()
        });
    }

    fn read_lines(&mut self, walker: &mut Walker, file: &File) {
        let (mut open, mut rule) = (Vec::<Conditional>::new(), None::<usize>);
        let mut lines = lines(&file.text).into_iter();
        while let Some((line, place)) = lines.next().filter(|(line, _)| walker.spend(line.len() + open.len())) {
            let taken = open.iter().fold(Status::Success, |all, it| all.and(it.taken));
            let is_sure = taken == Status::Success;
            if let (Some(text), Some(rule)) = (line.strip_prefix('\t'), rule.and_then(|at| self.rules.get_mut(at))) {
                rule.recipe.extend((taken != Status::Failure).then(|| Line { text: text.to_owned(), place, is_sure }));
                continue;
            }
            let whole = line.trim();
            let line = whole.split(" #").next().filter(|_| !whole.starts_with('#')).unwrap_or_default().trim();
            let (word, rest) = line.split_once([' ', '\t']).map_or((line, ""), |(word, rest)| (word, rest.trim()));
            if line.is_empty() {
                continue;
            }
            walker.move_to(place.clone());
            let outer = walker.flow.in_branch;
            walker.flow.in_branch |= !is_sure;
            match word {
                "ifeq" | "ifneq" | "ifdef" | "ifndef" => {
                    let taken = if taken == Status::Failure { taken } else { self.variables.test(walker, word, rest) };
                    open.push(Conditional { taken, earlier: taken });
                }
                "else" => {
                    let own = rest
                        .split_once([' ', '\t'])
                        .map_or(Status::Success, |(word, rest)| self.variables.test(walker, word, rest));
                    let next = open
                        .pop()
                        .map(|it| Conditional { taken: it.earlier.negated().and(own), earlier: it.earlier.or(own) });
                    open.extend(next);
                }
                "endif" => drop(open.pop()),
                "define" => {
                    let body: Vec<_> =
                        lines.by_ref().map(|(line, _)| line).take_while(|line| line.trim() != "endef").collect();
                    if taken != Status::Failure {
                        self.variables.assign(walker, rest.trim_end_matches([' ', ':', '=']), "=", &body.join("\n"));
                    }
                }
                _ if taken == Status::Failure => {}
                "include" | "-include" | "sinclude" => self.include(walker, rest),
                _ => rule = self.statement(walker, line, file, Line { text: whole.to_owned(), place, is_sure }),
            }
            walker.flow.in_branch = outer;
        }
    }

    fn include(&mut self, walker: &mut Walker, names: &str) {
        for name in words(&self.variables.expand(walker, names)).iter().take(64) {
            let path = walker.resolve(name);
            let paths = if path.contains('*') { walker.matches(&path).to_vec() } else { vec![path] };
            for file in paths.iter().filter_map(|path| walker.file(path)).collect::<Vec<_>>() {
                self.read(walker, &file);
            }
        }
    }

    /// Takes an assignment or a rule, and gives the rule's place among the others.
    fn statement(&mut self, walker: &mut Walker, line: &str, file: &File, whole: Line) -> Option<usize> {
        let Some((before, after)) = first_sign(line).and_then(|at| line.split_at_checked(at)) else {
            self.variables.expand(walker, line);
            return None;
        };
        if let Some(text) = after.trim_start_matches(':').strip_prefix('=') {
            let operator = if after.starts_with(':') {
                ":"
            } else {
                before.get(before.trim_end_matches(['?', '+', '!']).len()..)?
            };
            let name = before.trim_end_matches(['?', '+', '!']).split_whitespace().next_back()?;
            self.variables.assign(walker, name, operator, text.trim());
            if before.starts_with("export ") {
                let value = self.variables.expand(walker, &format!("$({name})"));
                export(walker, name, &value);
            }
            return None;
        }
        let targets = words(&self.variables.expand(walker, before));
        let needs = after.trim_start_matches(':').split(';').next().unwrap_or_default();
        // `deploy: ENV = production` sets a variable for that target.
        let prerequisites = if needs.contains('=') && !needs.contains("$(") {
            vec![needs.trim().to_owned()]
        } else {
            words(&self.variables.expand(walker, needs))
        };
        let inline = whole.text.split_once(';').filter(|_| after.contains(';')).map(|(_, text)| text.to_owned());
        let is_sure = whole.is_sure;
        let recipe = Vec::from_iter(inline.map(|text| Line { text, ..whole }));
        self.rules.push(Rule { targets, prerequisites, recipe, file: file.clone(), is_sure });
        Some(self.rules.len() - 1)
    }

    fn default_goal(&mut self, walker: &mut Walker) -> Option<String> {
        let is_goal = |target: &&String| !target.starts_with('.') && !target.contains('%');
        let first = self.rules.iter().flat_map(|rule| &rule.targets).find(is_goal).cloned();
        if self.variables.has(".DEFAULT_GOAL") {
            Some(self.variables.expand(walker, "$(.DEFAULT_GOAL)"))
        } else {
            first
        }
    }

    fn is_listed_under(&self, special: &str, target: &str) -> bool {
        self.rules.iter().any(|rule| {
            rule.targets == [special] && (special == ".ONESHELL" || rule.prerequisites.iter().any(|it| it == target))
        })
    }

    /// The rules for a target, each with the stem if it is a pattern. A pattern counts only if no other has a recipe.
    fn rules_for(&self, target: &str) -> Vec<(usize, String)> {
        let named = self.rules.iter().enumerate().filter(|(_, rule)| rule.targets.iter().any(|it| it == target));
        let mut found: Vec<_> = named.map(|(at, _)| (at, String::new())).collect();
        let has_recipe = |at: usize| self.rules.get(at).is_some_and(|rule| !rule.recipe.is_empty());
        let stem = |pattern: &String| {
            let (start, end) = pattern.split_once('%')?;
            Some(target.strip_prefix(start)?.strip_suffix(end)?.to_owned())
        };
        if !found.iter().any(|(at, _)| has_recipe(*at)) {
            let patterns = self.rules.iter().enumerate().filter(|(at, _)| has_recipe(*at));
            let fitting = patterns.filter_map(|(at, rule)| Some((at, rule.targets.iter().find_map(stem)?)));
            found.extend(fitting.min_by_key(|(_, stem)| stem.len()));
        }
        found
    }

    /// `is_goal` is true for a target that the command names.
    fn make(&mut self, walker: &mut Walker, target: &str, is_goal: bool) -> Option<Value> {
        if target.len() > 256
            || target.contains(UNKNOWN)
            || !walker.spend(4 * self.rules.len())
            || !self.made.insert(target.to_owned())
        {
            return None;
        }
        // A file that is up to date is not made again.
        let is_file = target.contains(['.', '/']) && !is_goal && !self.is_listed_under(".PHONY", target);
        let rules = self.rules_for(target);
        let mut output = rules.first().map(|_| Value::default());
        for (at, stem) in rules {
            let rule = self.rules.get(at)?;
            let prerequisites: Vec<_> = rule.prerequisites.iter().map(|it| it.replace('%', &stem)).collect();
            let file = rule.file.clone();
            let is_sure = rule.is_sure && !is_file;
            let printed = walker.inside(&file, target, |walker| {
                let outer = walker.flow.in_branch;
                walker.flow.in_branch |= !is_sure;
                let mut output = Value::default();
                for needed in &prerequisites {
                    match needed.split_once('=') {
                        Some((name, text)) => {
                            let name =
                                name.trim_end_matches([':', '?', '+', ' ']).rsplit(' ').next().unwrap_or_default();
                            self.variables.assign(walker, name, "=", text.trim());
                        }
                        None => output.append(&self.make(walker, needed, false).unwrap_or_default()),
                    }
                }
                self.variables.set_automatic(target, &prerequisites, &stem);
                output.append(&self.recipe(walker, at));
                walker.flow.in_branch = outer;
                output
            });
            output = together([output, Some(printed)]);
        }
        output
    }

    fn recipe(&mut self, walker: &mut Walker, at: usize) -> Value {
        let shares_shell = self.is_listed_under(".ONESHELL", "");
        let mut lines = Vec::new();
        for Line { text, place, is_sure } in self.rules.get(at).map_or([].as_slice(), |rule| &rule.recipe) {
            let outer = walker.flow.in_branch;
            walker.flow.in_branch |= !is_sure;
            walker.move_to(place.clone());
            let expanded = self.variables.expand(walker, text);
            walker.flow.in_branch = outer;
            let commands: Vec<_> =
                expanded.lines().map(|line| line.trim_start_matches(['@', '-', '+', ' ', '\t'])).collect();
            match lines.last_mut().filter(|_| shares_shell) {
                Some((code, Range { end, .. }, _)) => {
                    (*code, *end) = (format!("{code}\n{}", commands.join("\n")), place.end)
                }
                None => lines.push((commands.join("\n"), place.clone(), *is_sure)),
            }
        }
        let mut output = Value::default();
        for (code, place, is_sure) in lines {
            let run = |walker: &mut Walker| walker.task_line(place, &code);
            output.append(&if is_sure { run(walker) } else { walker.perhaps(run) });
        }
        output
    }
}
