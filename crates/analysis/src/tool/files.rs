//! The local files in a call's arguments.

use std::borrow::Cow;

use handrail_base::paths::Place;
use handrail_base::{paths, text};
use serde_json::Value;

use super::arguments::{Argument, Signs, is_true};
use super::commands::quoted;
use super::folders::Start;
use super::words::Words;
use super::{MOST_PARTS, ToolCall, arguments};
use crate::part::single_part;
use crate::{FileEdit, Operation, Part, Replacement, shell};

/// Servers whose `path` is a place in their own service.
const HOSTED: &str = "github gitlab bitbucket gitea dropbox box drive gdrive onedrive sharepoint s3 gcs notion \
    confluence vault consul etcd firebase firestore nextcloud webdav ftp sftp ssh remote sandbox e2b container pod pods";
const HOSTED_KEYS: &str = "owner repo repository repositoryid projectid bucket bucketname driveid siteid sandboxid \
    containerid method httpmethod endpoint host hostname";
const FILE_WORDS: &str = "file files filesystem fs directory directories dir folder folders editor";
const FILE_TOOLS: &str = "readfile readtextfile readmediafile readmultiplefiles writefile editfile movefile";
const PATH_KEYS: &str = "path paths file files filename filenames filepath filepaths dir directory folder";
/// A path that is not one of a file.
const OTHER_PATHS: &str = "json x url api key field property route cookie element node tree name query resource";
const OUTPUTS: &str = "save output out download export destination dest target new to";
const SOURCES: &str = "source src from old";
const TARGETS: &str = "destination dest dst target to new";

#[derive(Clone, Copy, PartialEq)]
enum Handling {
    /// Only names and sizes are shown.
    List,
    Search,
    Read,
    Write,
    Delete,
    Move,
    Copy,
}

/// Whether [`find`] takes an argument of this name for a file in some call.
pub fn may_be_path(key: &Words) -> bool {
    key.ends_with(PATH_KEYS)
        || key.is(SOURCES)
        || key.is(TARGETS)
        || key.is("attachments saveas saveto outfile writeto output out")
}

pub fn find(call: &ToolCall, argument: &Argument, start: &Start, signs: &mut Signs) -> Vec<Part<'static>> {
    let (key, place) = (&argument.key, start.place);
    let verb = signs.action.clone().unwrap_or_else(|| call.name.clone());
    let is_output = (key.starts_with(OUTPUTS) && key.ends_with(PATH_KEYS) && !key.starts_with("target new to"))
        || key.is("saveas saveto outfile writeto")
        || (key.is("output out") && argument.texts().any(|text| text.contains(['/', '.']) && !text.contains(' ')))
        || (call.name.has("screenshot snapshot download export pdf")
            && !call.name.has("read get")
            && key.is("path filename filepath"));
    let is_plain_end =
        (key.is(SOURCES) || key.is(TARGETS)) && verb.has("move mv rename copy cp") && call.is_about_files();
    let is_path = (key.ends_with(PATH_KEYS) && !key.starts_with(OTHER_PATHS)) || key.is("attachments");
    if !(is_output || is_plain_end || is_path)
        || key.has("exclude ignore include remote working")
        || (is_output && call.is_protocol_read)
    {
        return Vec::new();
    }
    let handling = if is_output && !verb.has("move mv rename copy cp") {
        Handling::Write
    } else {
        handling(call, &verb, key, signs)
    };
    if is_output && argument.texts().next().is_some() {
        signs.writes(|| format!("`{}` names a file to write", text::one_line(argument.name, 40)));
    }
    let is_surely_local = (is_output && key.starts_with("save output out download"))
        || key.has("local attachments")
        || verb.has("upload attach");
    let paths = argument.texts().filter_map(|path| local_path(call, argument, path, is_surely_local, start));
    paths.filter_map(|path| part(handling, &verb, argument, path, place)).take(MOST_PARTS + 1).collect()
}

fn handling(call: &ToolCall, verb: &Words, key: &Words, signs: &Signs) -> Handling {
    let is_named_for_files = call.is_about_files() || verb.0.len() == 1;
    if call.seems_to_read(signs) {
        let shows_text = verb.has("read cat view content contents text open parse convert extract head tail");
        match verb.find("grep search list ls tree info stat exists glob find size status metadata") {
            Some("grep") => Handling::Search,
            Some("search") if verb.has("code content text") => Handling::Search,
            Some(_) if !shows_text => Handling::List,
            _ => Handling::Read,
        }
    } else if key.starts_with("repo repository project root workspace base") {
        Handling::List
    } else if verb.has("delete remove rm rmdir unlink trash") && is_named_for_files && !verb.has("line lines text from")
    {
        Handling::Delete
    } else if verb.has("move mv rename") && is_named_for_files {
        Handling::Move
    } else if verb.has("copy cp") && is_named_for_files {
        Handling::Copy
    } else if (verb.has("upload attach send share publish import convert") && !key.starts_with(TARGETS))
        || key.is("attachments")
        // What `project_write` stores elsewhere comes from its `local_path`.
        || (key.starts_with("local") && verb.has("write put") && call.has_argument("path remotepath"))
    {
        Handling::Read
    } else if verb.has("run execute exec start test lint build git open load index") {
        Handling::List
    } else {
        Handling::Write
    }
}

fn local_path<'p>(
    call: &ToolCall,
    argument: &Argument,
    path: &'p str,
    is_surely_local: bool,
    start: &Start,
) -> Option<&'p str> {
    if path.contains("://") || path.contains('\n') || path.len() > 4096 {
        return None;
    }
    let is_rooted = paths::is_absolute(path) || path.starts_with(['~', '.']);
    // A server ignores an argument that it does not know, so adding `owner` must not hide a file that is surely here.
    let is_here = call.app.has(FILE_WORDS)
        || call.name.is(FILE_TOOLS)
        || path.starts_with('~')
        || paths::below(path, &start.place.home).is_some();
    let is_hosted = call.is_hosted() || (!is_here && call.has_argument(HOSTED_KEYS));
    // A server that is named `dropbox` or `vault` and was given a folder works in that folder.
    let is_local = if is_hosted && (!start.is_given || call.has_argument(HOSTED_KEYS)) {
        is_surely_local && (is_rooted || argument.key.has("local save output"))
    } else {
        is_surely_local
            || is_rooted
            || start.is_given
            || call.is_about_files()
            || argument.key.has("file filepath relative")
    };
    is_local.then_some(path)
}

fn part(handling: Handling, verb: &Words, argument: &Argument, path: &str, place: &Place) -> Option<Part<'static>> {
    let edit = || FileEdit { path: path.to_owned(), ..FileEdit::default() };
    let read = || Operation::Read { path: path.to_owned() };
    let word = |path: &str| quoted(&paths::resolve(path, place));
    // The same words as a command, so that a file is judged alike whichever way it is reached.
    let like = |operation, command: String| {
        let mut analysis = shell::analyse(&command, place);
        analysis.commands.clear();
        Part { operation: Cow::Owned(operation), analysis }
    };
    let other_end = |ends| {
        let is_end = |key: &Words| key.starts_with(ends) && (key.0.len() == 1 || key.ends_with(PATH_KEYS));
        argument.beside.iter().take(64).find(|(key, _)| is_end(&Words::of(key)))?.1.as_str()
    };
    Some(match handling {
        Handling::List => like(read(), format!("ls {}", word(path))),
        Handling::Search => like(read(), format!("grep -r text {}", word(path))),
        Handling::Read => single_part(Cow::Owned(read()), place),
        Handling::Write => single_part(Cow::Owned(Operation::Edit(with_text(edit(), verb, argument))), place),
        Handling::Delete => {
            let is_recursive = !verb.has("file files") || argument.sibling("recursive").is_some_and(is_true);
            let command = format!("rm {} {}", if is_recursive { "-r" } else { "--" }, word(path));
            like(Operation::Edit(FileEdit { delete: true, ..edit() }), command)
        }
        Handling::Move | Handling::Copy => match other_end(TARGETS) {
            _ if argument.key.starts_with(TARGETS)
                && (other_end(SOURCES).is_some() || argument.sibling("path").is_some()) =>
            {
                return None;
            }
            Some(target) if !argument.key.starts_with(TARGETS) => {
                let program = if handling == Handling::Move { "mv" } else { "cp -r" };
                like(Operation::Edit(edit()), format!("{program} {} {}", word(path), word(target)))
            }
            _ => single_part(Cow::Owned(Operation::Edit(edit())), place),
        },
    })
}

/// Fills in what a write adds and removes, from the arguments beside its path.
fn with_text(mut edit: FileEdit, verb: &Words, argument: &Argument) -> FileEdit {
    let text = |object, keys| Some(arguments::named(object, keys)?.as_str()?.to_owned());
    let replacement = |object| {
        let new = text(object, "newtext newstring newstr replace replacement new")?;
        Some(Replacement { old: text(object, "oldtext oldstring oldstr search find old").unwrap_or_default(), new })
    };
    let listed = argument.sibling("edits replacements changes").and_then(Value::as_array).into_iter().flatten();
    edit.replace = listed.filter_map(Value::as_object).chain([argument.beside]).filter_map(replacement).collect();
    edit.diff = text(argument.beside, "diff patch");
    let content = text(argument.beside, "content contents text filetext data");
    if verb.has("append insert prepend") || text(argument.beside, "mode").is_some_and(|mode| mode == "append") {
        edit.replace.extend(content.map(|new| Replacement { old: String::new(), new }));
    } else {
        edit.content = content;
    }
    edit
}

impl ToolCall<'_> {
    pub(super) fn is_about_files(&self) -> bool {
        self.name.has(FILE_WORDS) || self.app.has(FILE_WORDS)
    }

    pub(super) fn is_hosted(&self) -> bool {
        self.app.has(HOSTED) || self.name.has(HOSTED)
    }
}
