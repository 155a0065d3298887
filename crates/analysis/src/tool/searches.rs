//! The files that a search tool's filter picks.

use std::borrow::Cow;

use handrail_base::paths::Place;
use serde_json::Value;

use super::arguments::Argument;
use super::{MOST_PARTS, ToolCall};
use crate::part::single_part;
use crate::{Operation, Part, search};

const FILTER_KEYS: &str = "glob globs globpattern globpatterns iglob include includes includeglob includeglobs \
    includepattern includepatterns includefiles filepattern filepatterns filespattern fileglob filefilter filemask \
    filestoinclude pathsincludeglob pathglob pathpattern";
const QUERY_KEYS: &str = "pattern query regex regexp text searchtext searchterm substringpattern term keyword";
const FOLDER_KEYS: &str = "path paths dir dirpath directory folder root cwd relativepath searchpath";

pub fn is_filter(argument: &Argument) -> bool {
    argument.key.is(FILTER_KEYS)
}

pub fn find(call: &ToolCall, argument: &Argument, place: &Place) -> Vec<Part<'static>> {
    if !is_filter(argument) || !shows_text(call, argument) || call.is_hosted() {
        return Vec::new();
    }
    let folders = match argument.sibling(FOLDER_KEYS) {
        Some(Value::Array(folders)) => folders.iter().map(Value::as_str).collect(),
        folder => vec![folder.and_then(Value::as_str).filter(|folder| !folder.is_empty())],
    };
    let pairs = folders.into_iter().flat_map(|folder| argument.texts().map(move |filter| (folder, filter)));
    let patterns = pairs.take(MOST_PARTS + 1).filter_map(|(folder, filter)| search::pattern_in(folder, filter));
    patterns.map(|path| single_part(Cow::Owned(Operation::Read { path }), place)).collect()
}

/// A search by name alone shows nothing of what the files contain.
fn shows_text(call: &ToolCall, filter: &Argument) -> bool {
    let mode = filter.sibling("outputmode searchtype").and_then(Value::as_str);
    let has_query = call.name.has("search find") && filter.sibling(QUERY_KEYS).is_some();
    (has_query
        || call.name.has("grep rg ripgrep read cat")
        || (call.name.has("search") && call.name.has("code content text")))
        && !matches!(mode, Some("files" | "files_with_matches" | "count"))
}
