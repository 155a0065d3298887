//! Starting a program that the same command has downloaded.

use handrail_base::paths;
use handrail_base::paths::UNKNOWN;
use handrail_base::text::listed;

use super::PROGRAM_FOLDERS;
use crate::effects::Effect;
use crate::shell::expand::TEMPORARY;
use crate::shell::syntax::Dialect;
use crate::shell::value::{Origin, Value};
use crate::shell::walk::Walker;

pub fn start(walker: &mut Walker, program: &str, args: &[Value]) {
    // Two names that cannot be known need not be the same file.
    let is_unnamed = paths::base_name(program).contains(UNKNOWN) && !program.starts_with(TEMPORARY);
    // An install usually ends by showing that it worked.
    let only_reports = args.first().is_some_and(|first| listed("--version version --help", &first.text));
    if walker.files.is_empty() || is_unnamed || only_reports {
        return;
    }
    let written = |path: String| walker.files.get(&walker.through_links(path, true));
    if places(walker, program).into_iter().filter_map(written).any(|it| it.hidden_origin() == Some(Origin::Download)) {
        walker.effect(Effect::RunDownload);
    }
}

/// Where a shell would look for it.
fn places(walker: &Walker, program: &str) -> Vec<String> {
    if walker.dialect == Dialect::Windows {
        return vec![walker.resolve(program), walker.resolve(&format!("{program}.exe"))];
    }
    if program.contains('/') {
        return vec![walker.resolve(program)];
    }
    let own = [".local/bin", "bin"].map(|folder| format!("{}/{folder}", walker.place.home));
    let folders = PROGRAM_FOLDERS.split(' ').chain(own.iter().map(String::as_str));
    folders.map(|folder| format!("{folder}/{program}")).collect()
}
