//! Analyses an operation that has no parts of its own.

use std::borrow::Cow;

use handrail_base::paths::Place;
use handrail_base::{paths, url};

use crate::{Analysis, FileEdit, HostTouch, Operation, Part, PathTouch, Use, lines, search, shell};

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
    let path = paths::resolve(&edit.path, place);
    let effects = shell::planted_in_edit(&path, || lines::changed(edit, None).added.join("\n"), place);
    Analysis { paths: vec![PathTouch::file(path, usage)], effects, ..Analysis::default() }
}
