//! The first step of a check: an action becomes the parts that rules are checked against.

use std::borrow::Cow;

use handrail_base::paths::Place;
use handrail_base::{paths, url};

use crate::{Action, Analysis, Facts, FileEdit, HostTouch, Operation, PathTouch, Risk, Use, search, shell, tool};

#[derive(Debug)]
pub struct Parsed<'a> {
    pub action: &'a Action,
    pub place: &'a Place,
    /// A patch has one part for each file. A tool call is followed by the commands, files and URLs in its arguments.
    pub parts: Vec<Part<'a>>,
    /// Set for a tool call.
    pub call: Option<tool::Summary>,
}

#[derive(Debug)]
pub struct Part<'a> {
    pub operation: Cow<'a, Operation>,
    pub analysis: Analysis,
}

impl Parsed<'_> {
    pub fn read_only(&self) -> bool {
        self.parts.iter().all(|part| part.analysis.read_only)
    }

    /// The paths that the caller should gather facts about.
    pub fn paths(&self) -> impl Iterator<Item = &PathTouch> {
        self.parts.iter().flat_map(|part| &part.analysis.paths)
    }
}

/// Parses without the user's or the team's tool settings.
pub fn parse<'a>(action: &'a Action, place: &'a Place) -> Parsed<'a> {
    parse_with(action, place, &tool::Settings::default())
}

pub fn parse_with<'a>(action: &'a Action, place: &'a Place, settings: &tool::Settings) -> Parsed<'a> {
    parse_knowing(action, place, settings, &Facts::default())
}

/// `facts` has the answers to what an earlier parse of this action needed.
pub fn parse_knowing<'a>(action: &'a Action, place: &'a Place, settings: &tool::Settings, facts: &Facts) -> Parsed<'a> {
    let whole = Cow::Borrowed(&action.operation);
    let (parts, call) = match &action.operation {
        Operation::Patch { files } if !files.is_empty() => {
            (files.iter().map(|file| single_part(Cow::Owned(Operation::Edit(file.clone())), place)).collect(), None)
        }
        Operation::Tool { app, tool, arguments, annotations, folders } => {
            let call =
                tool::ToolCall::new(app, tool, arguments, *annotations, folders, settings).classify(place, facts);
            let first = Part { operation: whole, analysis: call.analysis };
            (std::iter::once(first).chain(call.parts).collect(), Some(call.summary))
        }
        Operation::Shell { command } => {
            (vec![Part { operation: whole, analysis: shell::analyse_knowing(command, place, facts) }], None)
        }
        _ => (vec![single_part(whole, place)], None),
    };
    Parsed { action, place, parts, call }
}

pub(crate) fn single_part<'a>(operation: Cow<'a, Operation>, place: &Place) -> Part<'a> {
    let analysis = match &*operation {
        Operation::Shell { command } => shell::analyse(command, place),
        Operation::Edit(edit) => analyse_edit(edit, place),
        Operation::Read { path } => analyse_read(path, place),
        Operation::Fetch { url } => Analysis {
            read_only: true,
            hosts: HostTouch::of(url, true).into_iter().collect(),
            paths: Vec::from_iter(url::file(url).map(|path| PathTouch::file(paths::resolve(&path, place), Use::Read))),
            ..Analysis::default()
        },
        Operation::Patch { .. } | Operation::Tool { .. } => Analysis::default(),
        Operation::Payment { host, .. } => {
            Analysis { hosts: HostTouch::of(host, false).into_iter().collect(), ..Analysis::default() }
        }
    };
    Part { operation, analysis }
}

/// The path may be a search's pattern. It may as well be a file with such a name, so it is also judged as written.
fn analyse_read(path: &str, place: &Place) -> Analysis {
    let picked = if path.contains(['{', '*', '?', '[']) { search::files(path) } else { Some(Vec::new()) };
    let unreadable = picked.is_none().then(|| search::TOO_MANY.to_owned());
    let others = picked.iter().flatten().map(String::as_str).filter(|other| *other != path);
    let touch = |path| PathTouch::file(paths::resolve(path, place), Use::Read);
    let paths = std::iter::once(path).chain(others).map(touch).collect();
    Analysis { read_only: unreadable.is_none(), paths, unreadable, ..Analysis::default() }
}

fn analyse_edit(edit: &FileEdit, place: &Place) -> Analysis {
    let usage = if edit.delete { Use::Delete } else { Use::Write };
    Analysis { paths: vec![PathTouch::file(paths::resolve(&edit.path, place), usage)], ..Analysis::default() }
}

impl Parsed<'_> {
    /// Makes a tool call a payment too, for the rules that name that kind.
    pub fn add_payment(&mut self, host: String, amount: String, payee: Option<String>) {
        let mut part = single_part(Cow::Owned(Operation::Payment { host, amount }), self.place);
        part.analysis.payee = payee;
        self.parts.push(part);
        self.call.iter_mut().for_each(|call| call.risk = Risk::High);
    }
}
