//! The folders that a server may take a relative path from. Which of them it picks is not known, so each is judged.

use std::collections::BTreeSet;

use handrail_base::paths;
use handrail_base::paths::Place;

use super::arguments::Argument;
use super::{MOST_PARTS, ToolCall, arguments, commands, files, searches, urls};
use crate::Part;

/// With more than this, a call is not analysed to its end.
pub const MOST: usize = 64;
/// Arguments that say where the paths beside them start.
const FOLDER_KEYS: &str = "cwd workdir workingdir workingdirectory directory dir dirpath directorypath folder \
    folderpath root rootdir rootpath basedir basepath repopath projectdir projectpath projectroot workspace \
    workspacepath workspaceroot vaultpath";

/// One folder that a relative path may start from.
pub struct Start<'p> {
    pub place: &'p Place,
    /// The server or the call was given this folder, which shows that its paths are files on this machine.
    pub is_given: bool,
}

pub fn is_rooted(path: &str) -> bool {
    paths::is_absolute(path) || path == "~" || path.starts_with("~/") || path.starts_with("~\\")
}

/// Whether it can matter where the server starts from.
pub fn matter_to(argument: &Argument) -> bool {
    let is_relative = |text: &str| !is_rooted(text) && !["file:///", "http"].iter().any(|it| is_address(text, it));
    let names_files = files::may_be_path(&argument.key) || urls::is_uri(&argument.key) || searches::is_filter(argument);
    commands::may_be_command(argument) || (names_files && argument.texts().any(is_relative))
}

fn is_address(text: &str, start: &str) -> bool {
    text.starts_with(start) && text.contains("://")
}

/// What `find` makes of an argument from each folder, the likeliest first and with no repeats.
pub fn from_each(
    call: &ToolCall,
    argument: &Argument,
    place: &Place,
    mut find: impl FnMut(&Start) -> Vec<Part<'static>>,
) -> Vec<Part<'static>> {
    let is_path = files::may_be_path(&argument.key);
    let may_have_own = is_path && !argument.key.is(FOLDER_KEYS);
    let own = if may_have_own { arguments::named(argument.beside, FOLDER_KEYS) } else { None };
    let own = own.and_then(|folder| folder.as_str()).filter(|folder| folder.len() <= 4096);
    // A move's source may be absolute while its target is not, so every path counts here.
    if own.is_none() && (call.folders.is_empty() || !(is_path || matter_to(argument))) {
        return find(&Start { place, is_given: false });
    }
    let moved = |cwd: &str| Place { cwd: cwd.to_owned(), ..place.clone() };
    let of_server = call.folders.iter().take(MOST).map(|folder| (paths::resolve(folder, place), true));
    let bases: Vec<_> = of_server.chain([(place.cwd.clone(), false)]).collect();
    // A server ignores an argument that it does not know, so the call's own folder adds to the others.
    let of_call = own.into_iter().flat_map(|own| {
        bases.iter().map(move |(base, is_given)| (paths::resolve(own, &moved(base)), *is_given || is_rooted(own)))
    });
    let (mut parts, mut seen) = (Vec::new(), BTreeSet::new());
    for (folder, is_given) in of_call.chain(bases.iter().cloned()) {
        if parts.len() > MOST_PARTS {
            break;
        }
        let found = find(&Start { place: &moved(&folder), is_given });
        for (index, mut part) in found.into_iter().enumerate() {
            if folder != place.cwd && !part.analysis.commands.is_empty() {
                part.analysis.folders.push(folder.clone());
            }
            let touched = part.analysis.paths.iter().map(|touch| &touch.path).chain(&part.analysis.folders);
            if seen.insert((index, touched.cloned().collect::<Vec<_>>())) {
                parts.push(part);
            }
        }
    }
    parts
}

/// Where a git server's tool may work. It changes files that the call does not name.
pub fn repositories(call: &ToolCall, place: &Place) -> Vec<String> {
    if !call.name.starts_with("git") {
        return Vec::new();
    }
    let named = call.arguments.iter().take(64).find(|it| it.key.is(FOLDER_KEYS) || it.key.is("path repo repository"));
    let folder = named.and_then(|argument| argument.texts().next()).filter(|it| it.len() <= 4096).unwrap_or(".");
    let bases = call.folders.iter().take(MOST).chain([&place.cwd]);
    let from = |base: &String| paths::resolve(folder, &Place { cwd: paths::resolve(base, place), ..place.clone() });
    bases.map(from).collect::<BTreeSet<_>>().into_iter().collect()
}
