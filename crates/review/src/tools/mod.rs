//! The MCP tools of `handrail review mcp`, through which an agent reads a watched folder and composes edits.

mod check;
mod composing;
mod finding;
mod overlay;
mod reading;
mod reviewing;
mod rules;
mod status;

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use handrail_base::Ignore;
use handrail_journal::{Event, Journal, ReviewStep};
use handrail_mcp_tools::{Row, row};

use crate::symbols::{Language, Source};
use crate::{File, Root};

pub const NAME: &str = "handrail-review";
pub const INSTRUCTIONS: &str = "This server watches a folder in which the user reviews every change. Direct writes \
to it are stopped. You compose a candidate here, and only the user's Accept writes the file. Paths start from the watched folder.
- Read with find_file, get_source_map and get_symbol. They show your candidate once there is one.
- Compose with submit_symbol, add_symbol, remove_symbol, add_import and remove_import, or with submit_file for a new file \
or one that has no symbols. Make all the edits to a file before you stage it: the user takes all of it or nothing.
- Call stage_candidate_for_review, fix what its check reports, and call launch_staged_diff.
- Once the user has decided (get_monitor_status tells, and can wait), call record_diff_decision. Never vote before that.
- After `dirty-unexpected`, look with compare_file, tell the user, and start again with refresh_file.
- get_tool_manifest lists the tools, the languages and the limits.";

pub const TOOLS: &[Row<Desk>] = &[
    row::<status::GetMonitorStatus, _>(),
    row::<status::GetToolManifest, _>(),
    row::<finding::FindFile, _>(),
    row::<reading::GetSourceMap, _>(),
    row::<reading::GetSymbol, _>(),
    row::<composing::SubmitFile, _>(),
    row::<composing::SubmitSymbol, _>(),
    row::<composing::AddSymbol, _>(),
    row::<composing::RemoveSymbol, _>(),
    row::<composing::AddImport, _>(),
    row::<composing::RemoveImport, _>(),
    row::<reviewing::StageCandidateForReview, _>(),
    row::<reviewing::LaunchStagedDiff, _>(),
    row::<reviewing::RecordDiffDecision, _>(),
    row::<reviewing::RefreshFile, _>(),
    row::<reading::CompareFile, _>(),
];

/// What one server works with.
pub struct Desk {
    root: Root,
    /// The user's command for an overlay copy.
    check: Option<String>,
    check_timeout: Duration,
    kept_copy: Mutex<check::KeptCopy>,
    /// The hash of each source as this agent last read it, until it composes.
    last_read: Mutex<HashMap<String, String>>,
}

type Caller<'a> = handrail_mcp_tools::Caller<'a, Desk>;
type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
enum Error {
    #[error(transparent)]
    Review(#[from] crate::Error),
    #[error(transparent)]
    Symbols(#[from] crate::symbols::Error),
    #[error(transparent)]
    Store(#[from] handrail_home::Error),
    #[error(
        "`{0}` is in no language that has symbols here. Read it with get_source_map in `full` mode, and replace it with submit_file"
    )]
    WholeFileOnly(String),
    #[error("`{0}` has changed since you read it, and your text would undo that. Read it again")]
    ReadEarlier(String),
    #[error("{0}")]
    Arguments(&'static str),
    /// By a rule, whose check is journaled. The text is whole as it is.
    #[error("{0}")]
    Blocked(String),
}

impl Desk {
    pub fn new(root: Root, check: Option<String>, check_timeout: Duration) -> Self {
        Self { root, check, check_timeout, kept_copy: Mutex::default(), last_read: Mutex::default() }
    }

    fn last_read(&self) -> MutexGuard<'_, HashMap<String, String>> {
        self.last_read.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn open(&self, path: &str) -> Result<File> {
        Ok(File::open(self.root.locate(path)?)?)
    }

    fn journal(&self, step: ReviewStep) -> Result<()> {
        Ok(Journal::new(&self.root.home).append(&Event::Review(step))?)
    }
}

/// Runs a tool on a path. A refusal is a step too, and is journaled without what was refused.
fn attempt<T>(
    caller: &Caller,
    tool: &str,
    path: &str,
    work: impl FnOnce(&Desk) -> Result<T>,
) -> handrail_mcp_tools::Result<T> {
    let desk = caller.here;
    work(desk).map_err(|error| {
        let (why, message) = match &error {
            Error::Blocked(message) => ("a rule blocked it".to_owned(), message.clone()),
            Error::Symbols(crate::symbols::Error::Syntax(_)) => {
                ("it adds a syntax error".to_owned(), format!("Refused, and nothing was changed: {error}."))
            }
            _ => (error.to_string(), format!("Refused: {error}.")),
        };
        let step = ReviewStep::new(tool, &desk.root.path, caller.agent);
        desk.journal(ReviewStep { path: Some(path.to_owned()), note: Some(format!("refused: {why}")), ..step })
            .ignore("the call is refused either way");
        message.into()
    })
}

/// `None` for a file that is only ever replaced whole.
fn parse(file: &File, text: &str) -> Result<Option<Source>> {
    Ok(Language::of(&file.target.path).map(|language| Source::parse(language, text.to_owned())).transpose()?)
}

/// The file as the agent has it, which must exist and have symbols.
fn parse_current(file: &File) -> Result<(Vec<u8>, Source)> {
    let path = || file.target.path.clone();
    let bytes = file.current()?.ok_or_else(|| crate::Error::NoSuchFile(path()))?;
    let source = parse(file, &file.decode(Some(&bytes))?)?.ok_or_else(|| Error::WholeFileOnly(path()))?;
    Ok((bytes, source))
}

/// What the agent should know of a file before it does more with it.
fn warning(file: &File) -> Option<String> {
    let path = file.target.path.clone();
    match file.block() {
        Some(why) => Some(crate::Error::Blocked { path, why: why.to_owned() }),
        None => file.has_source_changed().unwrap_or(true).then_some(crate::Error::SourceChanged(path)),
    }
    .map(|error| format!("{error}."))
}
