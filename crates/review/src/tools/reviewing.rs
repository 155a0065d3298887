//! The tools that take a candidate to the person and back: stage, launch, vote and refresh.

use handrail_base::digest;
use handrail_home::places;
use handrail_journal::ReviewStep;
use handrail_mcp_tools::Tool;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::tools::status::PersonsDecision;
use crate::tools::{Caller, Desk, attempt, check, parse, rules, status};
use crate::{Counted, File, Review, Vote, diff, launch};

type Reply<T> = handrail_mcp_tools::Result<T>;

#[derive(Deserialize, JsonSchema)]
pub struct StageCandidateForReview {
    /// The file.
    path: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Frozen {
    path: String,
    review: String,
    /// Left out for a new file.
    #[serde(skip_serializing_if = "Option::is_none")]
    original_hash: Option<String>,
    staged_hash: String,
    lines_added: usize,
    lines_removed: usize,
    /// Whether the syntax was checked.
    validated: bool,
    /// What the user's check command said. It blocks nothing, and the user sees it too.
    #[serde(skip_serializing_if = "Option::is_none")]
    check: Option<Diagnostics>,
    /// A rule's note to act on.
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Diagnostics {
    passed: bool,
    ending: String,
    output: String,
}

impl Tool<Desk> for StageCandidateForReview {
    const NAME: &str = "stage_candidate_for_review";
    const TITLE: &str = "Stage for review";
    const DESCRIPTION: &str = "Freeze the working candidate as the snapshot that the user will see, in place of any earlier one, and run the user's check command on it.";
    const READ_ONLY: bool = false;
    type Output = Frozen;

    fn run(self, caller: &Caller) -> Reply<Frozen> {
        attempt(caller, Self::NAME, &self.path, |desk| {
            let mut file = desk.open(&self.path)?;
            let (mut staging, target) = match file.prepare_staging() {
                // The agent has taken its edits back, so their snapshot is not left to be accepted.
                Err(error @ crate::Error::NoChanges(_)) if file.is_snapshot_behind()? => {
                    file.refresh(caller.agent)?;
                    drop(file);
                    launch::refresh_app(&desk.root.home);
                    return Err(error.into());
                }
                prepared => (prepared?, file.target.clone()),
            };
            let original = staging.original.clone().unwrap_or_default();
            let parsed = parse(&file, &original)?.map(|source| source.replace_all(staging.candidate.clone()));
            staging.validated = parsed.transpose()?.is_some();
            // Neither an ask nor the check command may keep the person from other reviews.
            drop(file);
            let note = rules::check_edit(caller, &target, &mut staging)?;
            let changes = diff::unified(&original, &staging.candidate);
            let staged = File::open(target.clone())?.stage(staging, caller.agent)?;
            launch::refresh_app(&desk.root.home);
            let report = check::run(desk);
            if let Some(report) = &report {
                let mut file = File::open(target.clone())?;
                file.journal(ReviewStep { note: Some(report.ending.clone()), ..file.step("check", caller.agent) })?;
                if file.staged().is_some_and(|now| now.id == staged.id) {
                    file.change_staged(|staged| staged.check = Some(report.clone()))?;
                }
            }
            Ok(Frozen {
                path: target.path,
                review: staged.id,
                original_hash: staged.original_hash,
                staged_hash: staged.staged_hash,
                lines_added: changes.added,
                lines_removed: changes.removed,
                validated: staged.validated,
                check: report.map(|it| Diagnostics { passed: it.passed, ending: it.ending, output: it.output }),
                note,
            })
        })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct LaunchStagedDiff {
    /// The file.
    path: String,
    /// How long to wait for the user's decision, up to 600. Your client may give up on a tool after 60.
    #[serde(default)]
    wait_seconds: u64,
}

#[derive(Serialize, JsonSchema)]
pub struct Launched {
    path: String,
    review: String,
    /// False if nothing could be opened, so that you must tell the user.
    shown: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    decision: Option<PersonsDecision>,
    next: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<String>,
}

impl Tool<Desk> for LaunchStagedDiff {
    const NAME: &str = "launch_staged_diff";
    const TITLE: &str = "Show the diff";
    const DESCRIPTION: &str =
        "Notify the user and open the staged snapshot beside the original, for them to accept or reject.";
    const READ_ONLY: bool = false;
    type Output = Launched;

    fn run(self, caller: &Caller) -> Reply<Launched> {
        attempt(caller, Self::NAME, &self.path, |desk| {
            let mut file = desk.open(&self.path)?;
            let target = file.target.clone();
            let staged = file.staged().cloned().ok_or_else(|| crate::Error::NotStaged(target.path.clone()))?;
            let warning = match file.is_snapshot_behind()? {
                true => {
                    Some("Your edits since staging are not in this snapshot. Stage again to include them.".to_owned())
                }
                false => crate::tools::warning(&file).filter(|_| staged.decided.is_none()),
            };
            file.journal(file.step(Self::NAME, caller.agent))?;
            file.change_staged(|staged| staged.launched = true)?;
            drop(file);
            let review = Review { root: desk.root.path.clone(), path: target.path.clone(), staged };
            let shown = if review.staged.decided.is_none() { show(desk, &review) } else { Ok(()) };
            let id = review.staged.id;
            status::wait(desk, self.wait_seconds, |waiting| waiting.iter().all(|it| it.staged.id != id))?;
            let decision = File::open(target.clone())?.staged().filter(|it| it.id == id).and_then(PersonsDecision::of);
            let next = match (&decision, &shown) {
                (Some(decision), _) => decision.next(),
                (None, Ok(())) => status::WAIT.to_owned(),
                (None, Err(why)) => format!(
                    "Nothing could be opened: {why}. Ask the user to run `handrail review show {id}` in a terminal, \
                     and then to accept or reject it there. {}",
                    status::WAIT
                ),
            };
            Ok(Launched { path: target.path, review: id, shown: shown.is_ok(), decision, next, warning })
        })
    }
}

/// The app goes first, since a client may have taken the desktop's variables from this process.
fn show(desk: &Desk, review: &Review) -> Result<(), String> {
    let home = &desk.root.home;
    launch::tell_app(home, Some(&review.staged.id)).or_else(|no_app| match launch::diff_tool(home) {
        Some(tool) => launch::open_in_tool(home, review, &tool).map_err(|error| error.to_string()),
        None if matches!(no_app, handrail_hub_wire::Error::NotRunning) => Err("the Handrail app is not running".into()),
        None => Err(no_app.to_string()),
    })
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Said {
    #[serde(alias = "accept")]
    Accepted,
    #[serde(alias = "reject")]
    Rejected,
}

#[derive(Deserialize, JsonSchema)]
pub struct RecordDiffDecision {
    /// The file.
    path: String,
    /// What the user decided.
    decision: Said,
}

#[derive(Serialize, JsonSchema)]
pub struct Recorded {
    path: String,
    /// `accepted`, `accepted-normalized` (but for BOM and line ends), `rejected` or `dirty-unexpected`.
    outcome: &'static str,
    /// What the user did in Handrail, if anything.
    #[serde(skip_serializing_if = "Option::is_none")]
    decision: Option<PersonsDecision>,
    #[serde(skip_serializing_if = "Option::is_none")]
    original_hash: Option<String>,
    staged_hash: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    source_hash: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<String>,
}

impl Tool<Desk> for RecordDiffDecision {
    const NAME: &str = "record_diff_decision";
    const TITLE: &str = "Record the decision";
    const DESCRIPTION: &str = "Close a review once the user has decided. It writes nothing: your vote is compared with the source's hash, and a vote that does not match blocks the file.";
    const READ_ONLY: bool = false;
    type Output = Recorded;

    fn run(self, caller: &Caller) -> Reply<Recorded> {
        attempt(caller, Self::NAME, &self.path, |desk| {
            let mut file = desk.open(&self.path)?;
            let vote = match self.decision {
                Said::Accepted => Vote::Accepted,
                Said::Rejected => Vote::Rejected,
            };
            let Counted { outcome, staged, source_hash } = file.vote(vote, caller.agent)?;
            let (path, warning) = (file.target.path.clone(), crate::tools::warning(&file));
            drop(file);
            launch::refresh_app(&desk.root.home);
            Ok(Recorded {
                path,
                outcome: outcome.name(),
                decision: PersonsDecision::of(&staged),
                original_hash: staged.original_hash,
                staged_hash: staged.staged_hash,
                source_hash,
                warning,
            })
        })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct RefreshFile {
    /// The file.
    path: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Refreshed {
    path: String,
    /// Left out if there is no such file.
    #[serde(skip_serializing_if = "Option::is_none")]
    source_hash: Option<String>,
    /// Where the dropped candidate is kept, if it differed from the source.
    #[serde(skip_serializing_if = "Option::is_none")]
    candidate_kept_at: Option<String>,
}

impl Tool<Desk> for RefreshFile {
    const NAME: &str = "refresh_file";
    const TITLE: &str = "Start afresh";
    const DESCRIPTION: &str = "Start again from the source as it is now. It drops your candidate and snapshot, and lifts a dirty-unexpected block.";
    const READ_ONLY: bool = false;
    type Output = Refreshed;

    fn run(self, caller: &Caller) -> Reply<Refreshed> {
        attempt(caller, Self::NAME, &self.path, |desk| {
            let mut file = desk.open(&self.path)?;
            let candidate_kept_at = file.refresh(caller.agent)?.map(|kept| places::text(&kept));
            let source_hash = file.target.source().ok().flatten().map(|source| digest::of_bytes(&source));
            let path = file.target.path.clone();
            drop(file);
            launch::refresh_app(&desk.root.home);
            Ok(Refreshed { path, source_hash, candidate_kept_at })
        })
    }
}
