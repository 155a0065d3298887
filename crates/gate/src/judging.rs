//! Has the hub judge what is pending: at once where a verdict could hold the action, and else afterwards.

use std::fs::OpenOptions;
use std::io::Write;
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use handrail_analysis::Action;
use handrail_engine::judging::{JudgedState, Opinion, Pending};
use handrail_engine::{Decision, Verdict};
use handrail_home::{Home, files, retries};
use handrail_hub_wire::judging::{Line, Said, Work};
use handrail_hub_wire::{Error, judging};

use crate::Checked;

const CANCELLATION_SEEN_WITHIN: Duration = Duration::from_millis(20);

/// What a decision with pending rules needs to have them judged.
#[derive(Clone)]
pub struct Brief {
    /// The action as the judge reads it.
    pub(crate) shown: Action,
    pub(crate) project: String,
    pub(crate) patience: Duration,
}

impl Brief {
    fn work(&self, check: &str, pending: Vec<Pending>, session: Option<String>) -> Work {
        Work { check: check.to_owned(), project: self.project.clone(), action: self.shown.clone(), pending, session }
    }

    /// Waits for the rules that are `wanted`. For whoever only asks what would be decided, and has no later to hear in.
    pub fn judge(&self, home: &Home, decision: &mut Decision, wanted: fn(&Pending) -> bool) {
        let asked: Vec<_> = decision.pending.extract_if(.., |pending| wanted(pending)).collect();
        // The hub has only so many in hand at once.
        let rounds = u32::try_from(asked.len().div_ceil(judging::MOST_AT_ONCE).min(6)).unwrap_or(1);
        let work = vec![self.work("", asked, None)];
        consult(home, work, self.patience * rounds, |heard| {
            heard.into_iter().for_each(|(_, pending, opinion)| decision.hear(pending, opinion));
            true
        });
    }
}

/// Tells `go_on` each opinion as it comes, with the place of its work, and nothing now and then. Gives the rules that
/// were still open when it said no.
fn consult(
    home: &Home,
    work: Vec<Work>,
    patience: Duration,
    mut go_on: impl FnMut(Option<(usize, Pending, Opinion)>) -> bool,
) -> Vec<(usize, Pending)> {
    let places = work.iter().enumerate();
    let mut open: Vec<_> =
        places.flat_map(|(place, work)| work.pending.iter().map(move |it| Some((place, it.clone())))).collect();
    if open.is_empty() {
        return Vec::new();
    }
    let deadline = Instant::now() + patience;
    let listen = || -> Result<(), String> {
        let hearing = Line::open(&home.run()).and_then(|line| line.ask(work)).map_err(|error| error.to_string())?;
        while open.iter().any(Option::is_some) {
            let left = deadline.checked_duration_since(Instant::now());
            let left = left.ok_or_else(|| format!("no answer came within {} ms", patience.as_millis()))?;
            let heard = match hearing.said.recv_timeout(left.min(CANCELLATION_SEEN_WITHIN)) {
                Ok(said) => {
                    let Said { number, opinion } = said.map_err(|error| error.to_string())?;
                    open.get_mut(number).and_then(Option::take).map(|(place, pending)| (place, pending, opinion))
                }
                Err(RecvTimeoutError::Timeout) => None,
                Err(RecvTimeoutError::Disconnected) => return Err(Error::Stopped.to_string()),
            };
            if !go_on(heard) {
                break;
            }
        }
        Ok(())
    };
    if let Err(cause) = listen() {
        for (place, pending) in open.drain(..).flatten() {
            go_on(Some((place, pending, Opinion::Failed { cause: cause.clone() })));
        }
    }
    open.into_iter().flatten().collect()
}

/// For the actions of one call, which runs whole or not at all. It returns as soon as one of them is stopped.
pub(crate) fn wait(checks: &mut [Checked], is_wanted: impl Fn() -> bool) {
    let is_open = |checks: &[Checked]| is_wanted() && !checks.iter().any(Checked::is_stopped);
    let first = checks.iter().find(|checked| checked.waits_for_judge()).filter(|_| is_open(checks));
    let due = first.and_then(|checked| Some((checked.home.clone(), checked.brief.as_ref()?.patience)));
    let (mut work, mut owners) = (Vec::new(), Vec::new());
    for (owner, checked) in checks.iter_mut().enumerate() {
        if let Some(brief) = checked.brief.as_ref().filter(|_| due.is_some() && checked.waits_for_judge()) {
            let holding = checked.decision.pending.extract_if(.., |pending| pending.can_hold()).collect();
            work.push(brief.work(&checked.id, holding, None));
            owners.push(owner);
        }
        checked.has_waited = true;
    }
    let Some((home, patience)) = due else { return };
    let owner = |place: usize| owners.get(place).copied().unwrap_or_default();
    let left = consult(&home, work, patience, |heard| {
        if let Some((place, pending, opinion)) = heard
            && let Some(checked) = checks.get_mut(owner(place))
        {
            checked.decision.hear(pending, opinion);
        }
        is_open(checks)
    });
    for (place, pending) in left {
        if let Some(checked) = checks.get_mut(owner(place)) {
            checked.decision.pending.push(pending);
        }
    }
}

impl Checked {
    /// Whether [`Self::await_judge`] has anything to wait for.
    pub fn waits_for_judge(&self) -> bool {
        !self.has_waited && self.decision.awaits_judge() && !self.decision.dry_run && !self.is_stopped()
    }

    /// Blocks until no verdict is missing that could hold the call, or it is no longer wanted.
    pub fn await_judge(&mut self, is_wanted: impl Fn() -> bool) {
        wait(std::slice::from_mut(self), is_wanted);
    }

    /// Waits for every verdict, where the call is only asked about.
    pub fn judge_fully(&mut self) {
        self.brief.iter().for_each(|brief| brief.judge(&self.home, &mut self.decision, |_| true));
    }

    /// Whether the judge may yet have a nudge about it.
    pub fn may_be_nudged_later(&self) -> bool {
        self.is_handed_over && self.decision.pending.iter().any(Pending::can_nudge)
    }

    /// A stop that a person has lifted for one retry is none: the retry must still meet every other rule.
    fn is_stopped(&self) -> bool {
        let is_lifted = || retries::is_waiting(&self.home, &self.digest(), Verdict::Stop);
        self.decision.verdict == Verdict::Stop && !(self.decision.is_own_stop() && is_lifted())
    }

    /// All of the hand-over that can fail, so that the check's own record can say so.
    pub(crate) fn prepare_hand_over(&mut self, session: Option<&String>) -> Option<Line> {
        let pending = self.decision.pending.clone();
        let work = self.brief.as_ref().filter(|_| !pending.is_empty())?.work(&self.id, pending, session.cloned());
        let dir = self.home.run();
        let prepared: Result<_, String> = Line::open(&dir).map_err(|error| error.to_string()).and_then(|line| {
            let bytes = serde_json::to_vec(&work).map_err(|error| error.to_string())?;
            // In place, since the hub reads it only once it is told to.
            let file = files::open_private(&judging::work_file(&dir, &self.id), OpenOptions::new().write(true));
            file.map_err(|error| error.to_string())?.write_all(&bytes).map_err(|error| error.to_string())?;
            Ok(line)
        });
        for pending in work.pending {
            match &prepared {
                Ok(_) => self.decision.mark(&pending.finding.key(), JudgedState::Later),
                Err(cause) => self.decision.add_heard(pending.hear(Opinion::Failed { cause: cause.clone() })),
            }
        }
        prepared.map_err(|cause| self.warn_of_judge(&cause)).ok()
    }

    /// Only once the check is journaled, so that its verdicts follow it there.
    pub(crate) fn hand_over(&mut self, line: Line) {
        match line.hand_over(&self.id) {
            Ok(()) => self.is_handed_over = true,
            Err(error) => {
                let _ = std::fs::remove_file(judging::work_file(&self.home.run(), &self.id));
                self.warn_of_judge(&error.to_string());
            }
        }
    }

    fn warn_of_judge(&mut self, cause: &str) {
        let fault = handrail_engine::judging::fault(cause);
        if !self.decision.errors.contains(&fault) {
            self.decision.warnings.push(fault);
        }
    }
}
