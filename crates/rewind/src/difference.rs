//! How two versions of a file differ, for a person to read. Secrets are redacted before they are compared.

use std::time::Duration;

use handrail_base::{redact, text};
use handrail_checkpoints::store::Reader;
use handrail_checkpoints::{Change, Ending, Entry, Id, Location, Step};
use handrail_home::Home;
use serde::Serialize;
use similar::TextDiff;

use crate::{Error, Result, wanted};

const LARGEST_COMPARED: u64 = 1 << 20;
const LONGEST_DIFF: usize = 100_000;
const TIME_TO_COMPARE: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "FileChangeKind"))]
#[serde(rename_all = "snake_case")]
pub enum ChangeKind {
    Created,
    Deleted,
    Changed,
    Mode,
}

impl ChangeKind {
    pub(crate) fn of(old: &Entry, new: &Entry) -> Self {
        match (old, new) {
            (Entry::Absent, _) => Self::Created,
            (_, Entry::Absent) => Self::Deleted,
            (Entry::Folder { .. }, Entry::Folder { .. }) => Self::Mode,
            _ if old.content().is_some() && old.content() == new.content() => Self::Mode,
            _ => Self::Changed,
        }
    }
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "StepFile"))]
pub struct FileChange {
    /// Relative to the project, if it is in that.
    pub path: String,
    pub change: ChangeKind,
    pub is_folder: bool,
    /// It had uncommitted work that the session had not made.
    pub is_loss: bool,
    /// Why its earlier version was not saved.
    pub unsaved: Option<&'static str>,
}

impl FileChange {
    pub(crate) fn of(Change { path, before, after }: &Change, ending: &Ending, project: &Location) -> Self {
        Self {
            path: path.shown_in(project),
            change: ChangeKind::of(before, after),
            is_folder: if *after == Entry::Absent { before } else { after }.is_folder(),
            is_loss: ending.lost.binary_search(path).is_ok(),
            unsaved: before.why_unsaved().map(|why| why.in_words()),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "FileDifference"))]
#[serde(rename_all = "snake_case")]
pub enum Difference {
    /// A unified diff, without its header.
    Lines(String),
    /// Where lines cannot show it.
    Words(String),
}

/// A version of a file, and where its content is found.
type Side<'s> = (&'s Entry, &'s dyn Fn(Id) -> Option<Vec<u8>>);

impl Difference {
    pub(crate) fn of(path: &str, old: Side, new: Side) -> Self {
        let words = |words: &str| Self::Words(words.to_owned());
        if let (ChangeKind::Mode, Some((old, new))) = (ChangeKind::of(old.0, new.0), mode_of(old.0).zip(mode_of(new.0)))
        {
            return Self::Words(format!("The mode goes from {old:o} to {new:o}."));
        }
        let (old, new) = match (text_of(old), text_of(new)) {
            (Ok(old), Ok(new)) if old == new => return words("There are no lines to show."),
            (Ok(old), Ok(new)) => (old, new),
            (Err(why), _) | (_, Err(why)) => return words(why),
        };
        let (old, new) = (redact::file_text(path, &old), redact::file_text(path, &new));
        if old == new {
            return words("Only secrets differ, and those are not shown.");
        }
        let diff = TextDiff::configure().timeout(TIME_TO_COMPARE).diff_lines(&*old, &*new);
        Self::Lines(text::clip(&diff.unified_diff().to_string(), LONGEST_DIFF))
    }
}

fn mode_of(entry: &Entry) -> Option<u32> {
    match entry {
        Entry::File(file) => Some(file.mode),
        Entry::Folder { mode } => Some(*mode),
        _ => None,
    }
}

fn text_of((entry, content): Side) -> std::result::Result<String, &'static str> {
    const TOO_LARGE: &str = "It is too large to compare.";
    let bytes = match entry {
        Entry::File(file) if file.size > LARGEST_COMPARED => return Err(TOO_LARGE),
        Entry::File(file) => file.content.ok().and_then(content).ok_or("One of its versions is not kept.")?,
        Entry::Link { target } => return Ok(format!("A link to {}\n", String::from_utf8_lossy(target))),
        Entry::Absent | Entry::Folder { .. } | Entry::LeftOut(_) => Vec::new(),
    };
    if bytes.len() as u64 > LARGEST_COMPARED {
        return Err(TOO_LARGE);
    }
    String::from_utf8(bytes).ok().filter(|text| !text.contains('\0')).ok_or("It is not text.")
}

/// What a step did to each of these files, named as [`FileChange`] names them.
pub fn difference_in_step(home: &Home, check: &str, paths: &[String]) -> Result<Vec<Difference>> {
    let reader = Reader::open(home);
    let step = Step::find(&reader, check).ok_or_else(|| wanted::no_checkpoint(check, None))?;
    let ((ending, _), snapshot) = (wanted::ending_of(home, &reader, &step)?, step.snapshot(&reader)?);
    let content = |id| snapshot.content(&reader, id);
    let of = |path: &String| {
        let change = ending.changes.iter().find(|change| change.path.shown_in(&step.project) == *path);
        let change = change.ok_or_else(|| Error::NotSaved { check: check.to_owned(), path: path.clone() })?;
        Ok(Difference::of(path, (&change.before, &content), (&change.after, &content)))
    };
    paths.iter().map(of).collect()
}
