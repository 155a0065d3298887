//! What the calls of a plan would do to files. Each sees the files as the calls before it would leave them.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use handrail_analysis::{Action, FileEdit, Operation, Part, Replacement};
use handrail_base::paths;
use handrail_gate::Rules;
use handrail_home::{Home, files, places};
use serde::Serialize;
use similar::TextDiff;

const MAX_COMPARED_BYTES: usize = 8 << 20;

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct FileDiff {
    pub path: String,
    /// Unified, and empty if nothing changes.
    pub diff: String,
    /// Why the diff is not the whole truth.
    pub note: Option<String>,
}

/// `None` for a file that does not exist.
type Contents = Result<Option<String>, Unknown>;

/// Why a file's text is not known.
#[derive(Clone, Debug, thiserror::Error)]
enum Unknown {
    #[error("a rule blocks reading this file")]
    Blocked,
    #[error("the file is over 8 MiB")]
    TooLarge,
    #[error("the file is not text")]
    NotText,
    #[error("{0}")]
    Unreadable(Arc<std::io::Error>),
    #[error("it is a patch")]
    Patch,
    #[error("the server decides where it goes")]
    NoPlace,
    #[error("the text to replace is not in the file")]
    NoMatch,
}

pub struct Diffs {
    home: Home,
    rules: Rules,
    written: HashMap<String, Contents>,
}

impl Diffs {
    pub fn new(home: &Home) -> Self {
        Self { home: home.clone(), rules: Rules::new(home.clone()), written: HashMap::new() }
    }

    /// Later calls build on this one only if it `runs`.
    pub fn of(&mut self, action: &Action, runs: bool) -> Vec<FileDiff> {
        let place = places::place(&self.home, action.cwd.as_deref(), None);
        let mut diffs = Vec::new();
        let parts = handrail_analysis::parse(action, &place).parts;
        for (index, part) in parts.iter().enumerate() {
            let Operation::Edit(edit) = &*part.operation else { continue };
            // A relative path has one part for each folder that it may start from, the likeliest first.
            let is_same = |other: &&Part| other.operation == part.operation;
            let has_no_change =
                edit.content.is_none() && edit.diff.is_none() && edit.replace.is_empty() && !edit.delete;
            if has_no_change || parts.iter().take(index).any(|other| is_same(&other)) {
                continue;
            }
            let mut places =
                parts.iter().filter(is_same).filter_map(|it| Some(it.analysis.paths.first()?.path.clone()));
            let path = places.next().unwrap_or_else(|| paths::resolve(&edit.path, &place));
            let others: Vec<_> = places.filter(|other| *other != path).collect();
            let before = self.written.get(&path).cloned().unwrap_or_else(|| self.read(&path, action));
            let after = apply(edit, &before);
            let name = paths::below(&path, &place.cwd).unwrap_or(&path);
            let (diff, note) = match (&before, &after) {
                (Ok(before), Ok(after)) => (unified(name, before.as_deref(), after.as_deref()), None),
                (Err(why), _) | (_, Err(why)) => {
                    (own_words(name, edit), Some(format!("Only the call's own text is shown: {why}.")))
                }
            };
            let doubt = (!others.is_empty()).then(|| format!("The server may instead mean {}.", others.join(" or ")));
            let note = note.into_iter().chain(doubt).reduce(|first, second| format!("{first} {second}"));
            diffs.push(FileDiff { path: path.clone(), diff, note });
            if runs {
                self.written.insert(path, after);
            }
        }
        diffs
    }

    fn read(&mut self, path: &str, action: &Action) -> Contents {
        // An agent may run `handrail plan`, which must not show it a file that it may not read.
        let reading = Action { operation: Operation::Read { path: path.to_owned() }, cwd: action.cwd.clone() };
        if Path::new(path).exists() && self.rules.decide(&reading, None).0.verdict.blocks() {
            return Err(Unknown::Blocked);
        }
        match files::if_present(files::read_typed(Path::new(path), MAX_COMPARED_BYTES)) {
            Ok(Some(text)) if text.len() > MAX_COMPARED_BYTES => Err(Unknown::TooLarge),
            Err(error) if error.kind() == std::io::ErrorKind::InvalidData => Err(Unknown::NotText),
            read => read.map_err(|error| Unknown::Unreadable(error.into())),
        }
    }
}

fn apply(edit: &FileEdit, before: &Contents) -> Contents {
    if edit.delete || edit.content.is_some() {
        return Ok(edit.content.clone());
    }
    if edit.diff.is_some() {
        return Err(Unknown::Patch);
    }
    let mut text = before.clone()?.unwrap_or_default();
    for Replacement { old, new } in &edit.replace {
        let with_crlf = |piece: &str| piece.replace("\r\n", "\n").replace('\n', "\r\n");
        text = match old {
            _ if old.is_empty() => return Err(Unknown::NoPlace),
            _ if text.contains(old) => text.replacen(old, new, 1),
            _ if text.contains(&with_crlf(old)) => text.replacen(&with_crlf(old), &with_crlf(new), 1),
            _ => return Err(Unknown::NoMatch),
        };
    }
    Ok(Some(text))
}

fn own_words(name: &str, edit: &FileEdit) -> String {
    let lines = |pick: fn(&Replacement) -> &str| -> String {
        edit.replace.iter().flat_map(|it| pick(it).lines()).map(|line| format!("{line}\n")).collect()
    };
    let after = edit.content.clone().unwrap_or_else(|| lines(|it| &it.new));
    edit.diff.clone().unwrap_or_else(|| unified(name, Some(&lines(|it| &it.old)), Some(&after)))
}

fn unified(name: &str, before: Option<&str>, after: Option<&str>) -> String {
    let [old, new] = [before, after].map(|text| if text.is_some() { name } else { "/dev/null" });
    let (before, after) = (before.unwrap_or_default(), after.unwrap_or_default());
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(before, after);
    diff.unified_diff().header(old, new).to_string()
}
