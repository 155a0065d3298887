//! The first step of a check: an action becomes the parts that rules are held against.

use std::borrow::Cow;

use crate::{Action, Analysis, FileEdit, HostTouch, Operation, PathTouch, Place, Use, paths, shell, tool, url};

#[derive(Debug)]
pub struct Parsed<'a> {
    pub action: &'a Action,
    pub place: &'a Place,
    /// A patch has one part for each file. A tool call is followed by the commands, files and URLs in its arguments.
    pub parts: Vec<Part<'a>>,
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

pub fn parse<'a>(action: &'a Action, place: &'a Place) -> Parsed<'a> {
    Parsed { action, place, parts: parts(Cow::Borrowed(&action.operation), place) }
}

fn parts<'a>(operation: Cow<'a, Operation>, place: &Place) -> Vec<Part<'a>> {
    let analysis = match &*operation {
        Operation::Shell { command } => shell::analyse(command, place),
        Operation::Edit(edit) => analyse_edit(edit, place),
        Operation::Patch { files } => {
            return files.iter().flat_map(|file| parts(Cow::Owned(Operation::Edit(file.clone())), place)).collect();
        }
        Operation::Read { path } => Analysis {
            read_only: true,
            paths: vec![PathTouch::file(paths::resolve(path, place), Use::Read)],
            ..Analysis::default()
        },
        Operation::Fetch { url } => Analysis {
            read_only: true,
            hosts: url::host(url).map(|host| HostTouch { host, url: Some(url.clone()) }).into_iter().collect(),
            ..Analysis::default()
        },
        Operation::Tool { tool, annotations, .. } => tool::analyse(tool, *annotations),
        Operation::Payment { host, .. } => Analysis {
            hosts: url::host(host).map(|host| HostTouch { host, url: None }).into_iter().collect(),
            ..Analysis::default()
        },
    };
    vec![Part { operation, analysis }]
}

fn analyse_edit(edit: &FileEdit, place: &Place) -> Analysis {
    let usage = if edit.delete { Use::Delete } else { Use::Write };
    Analysis { paths: vec![PathTouch::file(paths::resolve(&edit.path, place), usage)], ..Analysis::default() }
}
