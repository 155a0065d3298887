//! A redacted copy of each unanswered ask on disk, so that the next hub can list it as missed.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use handrail_analysis::{Action, FileEdit, Operation};
use handrail_base::{Ignore, digest, text};
use handrail_engine::{Decision, Finding};
use handrail_home::files::Durability;
use handrail_home::{Home, Timestamp, files};
use handrail_hub_wire::{Ask, AskState, Question, redaction};
use handrail_journal::Event;
use serde_json::{Value, json};

pub const MISSED_KEPT_FOR: Duration = Duration::from_secs(7 * 24 * 60 * 60);
const FORMAT: u32 = 1;
const MOST_BYTES: usize = 128 << 10;
/// How many files and rules are named of an ask that is too large to save.
const MOST_NAMED: usize = 8;

pub struct SavedAsks {
    dir: PathBuf,
    /// The state in which each ask was last written.
    written: HashMap<PathBuf, AskState>,
}

impl SavedAsks {
    /// Also gives what earlier hubs left, oldest first. Nobody waits for those any more.
    pub fn open(home: &Home) -> (Self, Vec<Ask>) {
        let mut saved = Self { dir: home.state().join("missed"), written: HashMap::new() };
        let mut asks = Vec::new();
        for path in fs::read_dir(&saved.dir).into_iter().flatten().flatten().map(|file| file.path()) {
            match files::load_json::<Ask>(&path, FORMAT) {
                Ok(Some(ask)) if path == saved.path(&ask.question) => {
                    saved.written.insert(path, AskState::Missed);
                    asks.push(Ask { state: AskState::Missed, ..ask });
                }
                // Pruning removes it in time, and a later version may have written it.
                _ => {}
            }
        }
        asks.sort_by_key(|ask| ask.opened_ms);
        (saved, asks)
    }

    /// Saves these asks, and deletes all others.
    pub fn keep_only<'a>(&mut self, asks: impl Iterator<Item = &'a Ask>) {
        let wanted: HashMap<_, _> = asks.map(|ask| (self.path(&ask.question), ask)).collect();
        self.written.retain(|path, _| wanted.contains_key(path) || files::if_present(fs::remove_file(path)).is_err());
        for (path, ask) in wanted {
            if self.written.insert(path.clone(), ask.state) != Some(ask.state)
                && let Some(bytes) = stored(ask)
            {
                // Most open asks are answered within seconds.
                let durability = if ask.state == AskState::Open { Durability::Unsynced } else { Durability::Synced };
                files::replace_private(&path, &bytes, durability).ignore("the ask is still in memory");
            }
        }
    }

    /// Call this before the answer takes effect, or a crash would bring the ask back as one that never ran.
    pub fn remove(&self, question: &Question) {
        files::if_present(fs::remove_file(self.path(question))).ignore("`keep_only` tries again");
    }

    /// The id comes over the socket, so it is not safe as a file name. One check may ask both the person and the team.
    fn path(&self, question: &Question) -> PathBuf {
        self.dir.join(digest::of_json(json!([question.id, question.is_for_team()])) + ".json")
    }
}

/// How much longer an ask from an earlier hub is listed.
pub fn time_left(ask: &Ask) -> Duration {
    let age = Timestamp::now().as_millisecond().unsigned_abs().saturating_sub(ask.opened_ms);
    MISSED_KEPT_FOR.saturating_sub(Duration::from_millis(age))
}

fn stored(ask: &Ask) -> Option<Vec<u8>> {
    let within_limit = |ask: &Ask| {
        let mut stored = serde_json::to_value(ask).ok()?;
        stored.as_object_mut()?.insert("format".into(), FORMAT.into());
        serde_json::to_vec(&stored).ok().filter(|bytes| bytes.len() <= MOST_BYTES)
    };
    let copy = redacted(ask)?;
    within_limit(&copy).or_else(|| within_limit(&outline(copy)))
}

/// It contains no more than the journal does.
fn redacted(ask: &Ask) -> Option<Ask> {
    let Question { id, agent, project, action, findings, digest, can_be_granted, session } = ask.question.clone();
    let mut decision = Box::new(Decision { findings, ..Decision::default() });
    decision.redact_for_record(&action.operation);
    let check = Event::Check {
        id: id.clone(),
        agent,
        project: project.clone(),
        action: Box::new(action),
        digest: None,
        circumstances: Default::default(),
        decision,
    };
    let Event::Check { agent, action, decision, .. } = serde_json::from_value(check.to_stored().ok()?).ok()? else {
        return None;
    };
    let mut question =
        Question { id, agent, project, action: *action, findings: decision.findings, digest, can_be_granted, session };
    let is_partial = !redaction::lacks_only_secrets(&what_is_approved(&ask.question), &what_is_approved(&question));
    question.can_be_granted &= !is_partial;
    Some(Ask { question, is_partial, team: ask.team.clone(), ..*ask })
}

fn what_is_approved(question: &Question) -> Value {
    json!([question.action, question.findings.iter().map(|finding| &finding.evidence).collect::<Vec<_>>()])
}

/// Which tool, files and rules it was about, without its text.
fn outline(mut ask: Ask) -> Ask {
    let Question { action: Action { operation, .. }, findings, can_be_granted, .. } = &mut ask.question;
    let without_text =
        |edit: &FileEdit| FileEdit { path: edit.path.clone(), delete: edit.delete, ..FileEdit::default() };
    match operation {
        Operation::Tool { arguments, .. } => *arguments = Value::Null,
        Operation::Edit(edit) => *edit = without_text(edit),
        Operation::Patch { files } => *files = files.iter().take(MOST_NAMED).map(without_text).collect(),
        _ => {}
    }
    findings.truncate(MOST_NAMED);
    for Finding { text, evidence, quote, fix, rows, .. } in findings {
        (*text, *evidence, *quote, *fix, *rows) = (text::clip(text, 300), Vec::new(), None, None, Vec::new());
    }
    *can_be_granted = false;
    Ask { is_partial: true, ..ask }
}
