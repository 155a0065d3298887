//! Has the hub judge what is pending: at once where a verdict could block the action, and otherwise afterwards.

use std::fs::OpenOptions;
use std::io::Write;
use std::path::Path;
use std::time::{Duration, Instant};

use handrail_analysis::Action;
use handrail_base::Ignore;
use handrail_engine::judging::{JudgedState, Opinion, Pending};
use handrail_engine::{Decision, Verdict};
use handrail_home::{Home, files, retries};
use handrail_hub_wire::judging::{Line, Said, Work};
use handrail_hub_wire::{Error, judging};

use crate::{Canceller, Check, Decided};

/// How far a check's judged rules have come.
pub(crate) struct Judging {
    /// Set if it has rules for the judge.
    brief: Option<Brief>,
    has_waited: bool,
    is_handed_over: bool,
}

impl Judging {
    pub(crate) fn new(brief: Option<Brief>) -> Self {
        Self { brief, has_waited: false, is_handed_over: false }
    }
}

/// What a decision with pending rules needs to have them judged.
#[derive(Clone)]
pub struct Brief {
    /// The action as the judge reads it.
    pub(crate) shown: Action,
    pub(crate) project: String,
    pub(crate) timeout: Duration,
}

impl Brief {
    fn work(&self, check: &str, pending: Vec<Pending>, session: Option<String>) -> Work {
        Work { check: check.to_owned(), project: self.project.clone(), action: self.shown.clone(), pending, session }
    }

    /// Waits for the rules that are `wanted`. It is for callers that have no way to pass a verdict on later.
    pub fn judge(&self, home: &Home, decision: &mut Decision, wanted: fn(&Pending) -> bool) {
        let asked: Vec<_> = decision.pending.extract_if(.., |pending| wanted(pending)).collect();
        // The hub judges only so many at once.
        let rounds = u32::try_from(asked.len().div_ceil(judging::MOST_AT_ONCE).min(6)).unwrap_or(1);
        let work = vec![self.work("", asked, None)];
        consult(home, work, self.timeout * rounds, &Canceller::default(), |_, pending, opinion| {
            decision.hear(pending, opinion);
            true
        });
    }
}

/// Gives `hear` each opinion as it comes, with the index of its work, until `hear` returns false or the wait is
/// cancelled. Returns the rules that were still open then.
fn consult(
    home: &Home,
    work: Vec<Work>,
    timeout: Duration,
    canceller: &Canceller,
    mut hear: impl FnMut(usize, Pending, Opinion) -> bool,
) -> Vec<(usize, Pending)> {
    let indexed = work.iter().enumerate();
    let mut open: Vec<_> =
        indexed.flat_map(|(index, work)| work.pending.iter().map(move |it| Some((index, it.clone())))).collect();
    if open.is_empty() {
        return Vec::new();
    }
    let deadline = Instant::now() + timeout;
    let listen = || -> Result<(), Error> {
        let hearing = Line::open(&home.run())?.ask(work)?;
        let interrupter = hearing.interrupter.clone();
        canceller.on_cancel(Box::new(move || interrupter.send(None).ignore("the wait is already over")));
        while open.iter().any(Option::is_some) {
            let said = hearing.said.recv_timeout(deadline.saturating_duration_since(Instant::now()));
            let too_late = |_| Error::Refused(format!("no answer came within {} ms", timeout.as_millis()));
            let Some(Said { number, opinion }) = said.map_err(too_late)?.transpose()? else { break };
            if let Some((index, pending)) = open.get_mut(number).and_then(Option::take)
                && !hear(index, pending, opinion)
            {
                break;
            }
        }
        Ok(())
    };
    if let Err(error) = listen() {
        for (index, pending) in open.drain(..).flatten() {
            hear(index, pending, Opinion::Failed { cause: error.to_string() });
        }
    }
    open.into_iter().flatten().collect()
}

/// For the actions of one call, which runs whole or not at all. It returns as soon as one of them is stopped.
pub(crate) fn wait(checks: &mut [Decided], canceller: &Canceller) {
    let is_open = |checks: &[Decided]| !canceller.is_cancelled() && !checks.iter().any(|it| it.is_stopped());
    let first = checks.iter().find(|decided| decided.waits_for_judge()).filter(|_| is_open(checks));
    let due = first.and_then(|decided| Some((decided.home().clone(), decided.judging.brief.as_ref()?.timeout)));
    let (mut work, mut owners) = (Vec::new(), Vec::new());
    for (owner, decided) in checks.iter_mut().enumerate() {
        let waits = due.is_some() && decided.waits_for_judge();
        let Check { id, decision, judging, .. } = &mut *decided.check;
        if waits && let Some(brief) = &judging.brief {
            work.push(brief.work(id, decision.pending.extract_if(.., |pending| pending.can_block()).collect(), None));
            owners.push(owner);
        }
        judging.has_waited = true;
    }
    let Some((home, timeout)) = due else { return };
    let owner = |index: usize| owners.get(index).copied().unwrap_or_default();
    let left = consult(&home, work, timeout, canceller, |index, pending, opinion| {
        if let Some(decided) = checks.get_mut(owner(index)) {
            decided.check.decision.hear(pending, opinion);
        }
        is_open(checks)
    });
    for (index, pending) in left {
        if let Some(decided) = checks.get_mut(owner(index)) {
            decided.check.decision.pending.push(pending);
        }
    }
}

impl Decided {
    /// Whether [`Self::await_judge`] has anything to wait for.
    pub fn waits_for_judge(&self) -> bool {
        !self.judging.has_waited && self.decision.awaits_judge() && !self.decision.dry_run && !self.is_stopped()
    }

    /// Blocks until every verdict that could block the call has come, or the wait is cancelled.
    pub fn await_judge(&mut self, canceller: &Canceller) {
        wait(std::slice::from_mut(self), canceller);
    }

    /// Blocks for the verdicts on the `wanted` rules too, which would otherwise be judged afterwards.
    pub fn judge_now(&mut self, wanted: fn(&Pending) -> bool) {
        let Check { judging, context, decision, .. } = &mut *self.check;
        if let Some(brief) = &judging.brief {
            brief.judge(&context.home, decision, wanted);
        }
    }
}

impl Check {
    /// Whether the judge may yet have a nudge about it.
    pub fn may_be_nudged_later(&self) -> bool {
        self.judging.is_handed_over && self.decision.pending.iter().any(Pending::can_nudge)
    }

    /// Ignores a stop that the user has lifted for one retry, because that retry must still pass every other rule.
    fn is_stopped(&self) -> bool {
        let is_lifted = || retries::is_waiting(self.home(), &self.digest(), Verdict::Stop);
        self.decision.verdict == Verdict::Stop && !(self.decision.is_own_stop() && is_lifted())
    }

    /// Does every part of the hand-over that can fail, so that the check's own record can report a failure.
    pub(crate) fn prepare_hand_over(&mut self) -> Option<Line> {
        if self.decision.pending.is_empty() {
            return None;
        }
        let (pending, session) = (self.decision.pending.clone(), self.context.options.session.clone());
        let work = self.judging.brief.as_ref()?.work(&self.id, pending, session);
        let prepared = leave_for_hub(&self.home().run(), &work).map_err(|error| error.to_string());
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
            Ok(()) => self.judging.is_handed_over = true,
            Err(error) => {
                std::fs::remove_file(judging::work_file(&self.home().run(), &self.id))
                    .ignore("the hub sweeps old work");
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

/// Writes the work where the hub reads it, and gives the line on which to tell the hub so.
fn leave_for_hub(dir: &Path, work: &Work) -> Result<Line, Box<dyn std::error::Error>> {
    let line = Line::open(dir)?;
    // In place, since the hub reads it only once it is told to.
    let mut file = files::open_private(&judging::work_file(dir, &work.check), OpenOptions::new().write(true))?;
    file.write_all(&serde_json::to_vec(work)?)?;
    Ok(line)
}
