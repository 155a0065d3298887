//! Which actions a correction is about: selectors drawn from the action that it corrects.

use std::collections::BTreeSet;

use handrail_analysis::{Action, Command, FileEdit, Kind, Operation, parse};
use handrail_base::paths;
use handrail_base::paths::Place;

use crate::corrections::Lesson;
use crate::corrections::likeness::terms;
use crate::corrections::words::is_listed;

/// What is right in one of a family is right in the others.
const FAMILIES: &[&str] = &["css|scss|sass|less", "js|jsx|mjs|cjs|ts|tsx", "c|h", "cc|cpp|hpp", "yml|yaml"];
/// They only set the scene for the rest of a line.
const INCIDENTAL: &str = "cd|echo|export|true|set|source|head|tail|tee";
/// A correction that contains one of these words may be about the place of an edit, and not its text.
const ABOUT_A_PLACE: &str = "edit|delete|folder";

#[derive(Clone, Debug, PartialEq)]
pub struct Scope {
    pub kind: Kind,
    /// The programs, path patterns, hosts or tools, as `kind` has them.
    pub names: BTreeSet<String>,
    pub apps: BTreeSet<String>,
    /// The action changed nothing, so a rule has to ask for reads.
    pub reads: bool,
    /// The words name the file or a folder above it, and `names` is that place.
    pub is_named_place: bool,
}

/// Where a kept action is taken to happen, its paths being relative.
pub fn nowhere() -> Place {
    let project = "/home/user/project".to_owned();
    Place { cwd: project.clone(), project, home: "/home/user".to_owned(), ..Place::default() }
}

impl Scope {
    pub fn of(Lesson { words, action, .. }: Lesson) -> Self {
        let place = nowhere();
        let parsed = parse(action, &place);
        let analyses = || parsed.parts.iter().map(|part| &part.analysis);
        let (kind, reads) = (action.operation.kind(), parsed.read_only());
        let mut scope = Self { kind, names: BTreeSet::new(), apps: BTreeSet::new(), reads, is_named_place: false };
        match &action.operation {
            Operation::Shell { .. } => {
                let commands = meant(words, analyses().flat_map(|analysis| &analysis.commands).collect());
                scope.reads |= commands.iter().any(|command| command.read_only);
                scope.names.extend(commands.iter().map(|command| literal(&command.program)));
            }
            Operation::Edit(FileEdit { path, .. }) | Operation::Read { path } => {
                let place = named_place(words, path, kind);
                scope.is_named_place = place.is_some();
                scope.names.insert(place.unwrap_or_else(|| kind_of_file(path)));
            }
            Operation::Patch { files } => scope.names.extend(files.iter().map(|file| kind_of_file(&file.path))),
            Operation::Tool { app, tool, .. } => {
                scope.names.insert(literal(tool));
                scope.apps.insert(app.clone());
            }
            Operation::Fetch { .. } | Operation::Payment { .. } => {
                scope.names.extend(analyses().flat_map(|analysis| &analysis.hosts).map(|to| literal(&to.host)));
            }
        }
        scope
    }

    /// The key of a rule under which `names` go.
    pub fn selector(&self) -> &'static str {
        match self.kind {
            Kind::Shell => "programs",
            Kind::Edit | Kind::Read => "paths",
            Kind::Tool => "tools",
            Kind::Fetch | Kind::Payment => "hosts",
        }
    }

    pub fn widened(mut self, other: Self) -> Self {
        if other.kind == self.kind {
            self.names.extend(other.names);
            self.apps.extend(other.apps);
            (self.reads, self.is_named_place) =
                (self.reads || other.reads, self.is_named_place && other.is_named_place);
        }
        self
    }

    /// Whether an action is of the same sort, read with the words of the correction that this is the scope of.
    pub fn meets(&self, words: &str, action: &Action) -> bool {
        let other = Self::of(Lesson { words, action, properties: &[] });
        self.kind == other.kind && self.apps == other.apps && !self.names.is_disjoint(&other.names)
    }
}

/// Of a line's commands: those that the words name, else those whose arguments they name, else those that write.
fn meant<'a>(words: &str, commands: Vec<&'a Command>) -> Vec<&'a Command> {
    let said = terms(words);
    let is_said = |text: &String| !terms(text).is_disjoint(&said);
    let tests: [&dyn Fn(&Command) -> bool; 4] = [
        &|command| is_said(&command.program),
        &|command| command.args.iter().any(is_said) && !is_listed(&command.program, INCIDENTAL),
        &|command| !command.read_only && !is_listed(&command.program, INCIDENTAL),
        &|command| !is_listed(&command.program, INCIDENTAL),
    ];
    let chosen = tests.iter().map(|test| commands.iter().copied().filter(|it| test(it)).collect::<Vec<_>>());
    chosen.into_iter().find(|chosen| !chosen.is_empty()).unwrap_or(commands)
}

/// As in "never edit the migrations".
fn named_place(words: &str, path: &str, kind: Kind) -> Option<String> {
    let said = terms(words);
    let is_about_a_place = kind == Kind::Read || said.iter().any(|term| is_listed(term, ABOUT_A_PLACE));
    let is_named = |segment: &&str| Some(terms(segment)).is_some_and(|own| !own.is_empty() && own.is_subset(&said));
    path.rsplit('/').find(is_named).filter(|_| is_about_a_place).map(literal)
}

fn kind_of_file(path: &str) -> String {
    let name = paths::base_name(path);
    let Some((_, ending)) = name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty()) else { return literal(name) };
    match FAMILIES.iter().find(|family| is_listed(ending, family)) {
        Some(family) => format!("*.{{{}}}", family.replace('|', ",")),
        None => format!("*.{}", literal(ending)),
    }
}

/// A pattern for a name that may contain a pattern's own marks.
fn literal(name: &str) -> String {
    name.replace(['*', '[', ']', '{', '}', '!', '\\'], "?")
}
