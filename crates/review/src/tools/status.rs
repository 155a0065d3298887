//! `get_monitor_status` and `get_tool_manifest`

use std::time::{Duration, Instant};

use handrail_home::{places, watched};
use handrail_mcp_tools::Tool;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::symbols::LANGUAGES;
use crate::tools::{Caller, Desk, Result, TOOLS, attempt};
use crate::{MAX_FILE_BYTES, PersonsChoice, Record, Review, Staged};

const LONGEST_WAIT: Duration = Duration::from_secs(600);
const PAUSE: Duration = Duration::from_millis(150);
pub const WAIT: &str = "Wait for the user's decision with get_monitor_status, and only then call record_diff_decision.";

/// Until `is_over` says so of this root's waiting reviews, or the time is up.
pub fn wait(desk: &Desk, seconds: u64, is_over: impl Fn(&[Review]) -> bool) -> Result<()> {
    let (started, patience) = (Instant::now(), Duration::from_secs(seconds).min(LONGEST_WAIT));
    while started.elapsed() < patience && !is_over(&waiting(desk)?) {
        std::thread::sleep(PAUSE);
    }
    Ok(())
}

pub fn waiting(desk: &Desk) -> Result<Vec<Review>> {
    let all = crate::list(&desk.root.home)?.waiting();
    Ok(all.into_iter().filter(|review| desk.root.own_path(&review.root, &review.path).is_some()).collect())
}

#[derive(Serialize, JsonSchema)]
pub struct PersonsDecision {
    /// `accepted` or `rejected`.
    choice: &'static str,
    by: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
}

impl PersonsDecision {
    pub fn of(staged: &Staged) -> Option<Self> {
        let decided = staged.decided.clone()?;
        let choice = if decided.choice == PersonsChoice::Rejected { "rejected" } else { "accepted" };
        Some(Self { choice, by: decided.answer.by, reason: decided.answer.reason })
    }

    pub fn next(&self) -> String {
        format!("Call record_diff_decision with `{}`.", self.choice)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct GetMonitorStatus {
    /// How long to wait while a staged file awaits the user, up to 600. Your client may give up on a tool after 60.
    #[serde(default)]
    wait_seconds: u64,
}

#[derive(Serialize, JsonSchema)]
pub struct Status {
    root: String,
    /// Whether direct writes to it are stopped.
    watched: bool,
    has_check_command: bool,
    /// Those that have a candidate.
    files: Vec<FileStatus>,
    #[serde(skip_serializing_if = "Vec::is_empty", default)]
    faults: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct FileStatus {
    path: String,
    /// `composing`, `staged`, `waiting`, `decided` or `dirty-unexpected`.
    state: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    review: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    decision: Option<PersonsDecision>,
    next: String,
}

impl From<Record> for FileStatus {
    fn from(Record { path, staged, block, .. }: Record) -> Self {
        let decision = staged.as_ref().and_then(PersonsDecision::of);
        let (state, next) = match (block, &decision, &staged) {
            (Some(why), ..) => ("dirty-unexpected", format!("Tell the user that {why}. Then call refresh_file.")),
            (_, Some(decision), _) => ("decided", decision.next()),
            (.., Some(staged)) if staged.launched => ("waiting", WAIT.to_owned()),
            (.., Some(_)) => ("staged", "Call launch_staged_diff.".to_owned()),
            (.., None) => ("composing", "Call stage_candidate_for_review once all its edits are made.".to_owned()),
        };
        Self { path, state, review: staged.map(|staged| staged.id), decision, next }
    }
}

impl Tool<Desk> for GetMonitorStatus {
    const NAME: &str = "get_monitor_status";
    const TITLE: &str = "See how things stand";
    const DESCRIPTION: &str = "Get the watched folder, and each file that has a candidate: its state, the user's decision, and what to do next.";
    type Output = Status;

    fn run(self, caller: &Caller) -> handrail_mcp_tools::Result<Status> {
        attempt(caller, Self::NAME, ".", |desk| {
            wait(desk, self.wait_seconds, |waiting| waiting.iter().all(|review| !review.staged.launched))?;
            let (root, listing) = (&desk.root, crate::list(&desk.root.home)?);
            let own = |record: Record| Some(Record { path: root.own_path(&record.root, &record.path)?, ..record });
            Ok(Status {
                root: places::text(&root.path),
                watched: watched::roots(&root.home)?.contains(&root.path),
                has_check_command: desk.check.is_some(),
                files: listing.records.into_iter().filter_map(own).map(FileStatus::from).collect(),
                faults: listing.faults,
            })
        })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct GetToolManifest {}

#[derive(Serialize, JsonSchema)]
pub struct Manifest {
    workflow: &'static str,
    tools: Vec<Described>,
    /// Those that have symbols and are validated. Any other text file is replaced whole, and is not validated.
    languages: Vec<Described>,
    max_file_bytes: usize,
}

#[derive(Serialize, JsonSchema)]
struct Described {
    name: &'static str,
    description: String,
}

impl Tool<Desk> for GetToolManifest {
    const NAME: &str = "get_tool_manifest";
    const TITLE: &str = "List the tools";
    const DESCRIPTION: &str =
        "Get the order of the steps, each tool's job, the languages that have symbols, and the size limit.";
    type Output = Manifest;

    fn run(self, _: &Caller) -> handrail_mcp_tools::Result<Manifest> {
        let endings = |list: &str| format!("Files that end in .{}", list.replace(' ', ", ."));
        Ok(Manifest {
            workflow: crate::tools::INSTRUCTIONS,
            tools: TOOLS.iter().map(|row| Described { name: row.name, description: row.description.into() }).collect(),
            languages: LANGUAGES
                .iter()
                .map(|it| Described { name: it.name, description: endings(it.endings) })
                .collect(),
            max_file_bytes: MAX_FILE_BYTES,
        })
    }
}
