//! Collects a previewed call, and runs it when a person says so in the window. No command of Handrail's leads here.

use std::path::Path;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use handrail_analysis::Operation;
use handrail_base::{redact, text};
use handrail_engine::{Answer, Finding, Outcome, Verdict};
use handrail_gate::{Ask, Asking, Call, Charge, Check, Checkpoint, Passed, Refused};
use handrail_home::guards::RunningGuard;
use handrail_home::{Canonical, Home, Timestamp, guards};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::saved;
use super::saved::{FORMAT, Previewed, RunResult, Saved};
use crate::guard::Guard;
use crate::own_requests::{Purpose, RequestError, tool_call};
use crate::peers::{PeerError, Reply};
use crate::waiting::{Caller, State, Ticket};
use crate::{lookups, peers};

const TIME_TO_RUN: Duration = Duration::from_secs(600);
const LONGEST_RESULT: usize = 4000;

/// Why a call was not added to the plan, or not run.
#[derive(Debug, thiserror::Error)]
pub enum PlanError {
    #[error("its payment is signed, and would expire there")]
    SignedPayment,
    #[error("it is no longer in the plan")]
    Gone,
    #[error("it has already been run")]
    AlreadyRun,
    #[error("it is no longer the call that was shown")]
    Changed,
    #[error("it is another server's call")]
    OtherServer,
    #[error("the guard of {server} is no longer running. Start the agent again in {folder}")]
    NoGuard { server: String, folder: String },
    #[error("a rule stops it: {0}")]
    Stopped(String),
    #[error("it could not be checked. {0}")]
    Unchecked(String),
    #[error("it needs approval, and the ask ended: {0}")]
    NotApproved(Box<Outcome>),
    /// In the gate's words.
    #[error("{0}")]
    Refused(String),
    #[error("it cannot be marked as run: {0}")]
    Unmarked(handrail_home::Error),
    #[error(transparent)]
    Unreadable(#[from] serde_json::Error),
    #[error(transparent)]
    Storage(#[from] handrail_home::Error),
    #[error(transparent)]
    Request(#[from] RequestError),
    #[error(transparent)]
    Peer(#[from] PeerError),
}

/// The guard that previewed the call, or the one that the same agent has since started in the same folder.
pub fn guard_for(home: &Home, call: &Previewed) -> Option<RunningGuard> {
    let folder = Path::new(&call.folder).canonical().ok();
    guards::running(home, &call.server)
        .filter(|guard| guard.agent == call.agent_flag && Some(&guard.folder) == folder.as_ref())
        .max_by_key(|guard| Some(&guard.id) == call.guard.as_ref())
}

/// Has the call's guard run it. An error says why the call was not sent.
pub fn run(home: &Home, id: &str, seal: &str, answer: Answer) -> Result<RunResult, PlanError> {
    let call = not_yet_run(home, id, seal)?;
    let guard = guard_for(home, &call).ok_or(PlanError::NoGuard { server: call.server, folder: call.folder })?;
    let replied =
        peers::request(home, &guard, peers::Request::Run { id: id.to_owned(), seal: seal.to_owned(), answer });
    // The mark on disk is the truth, also where the guard died after it had sent the call.
    Ok(saved::load(home, id).and_then(|saved| saved.result).map_or(replied.map(|_| RunResult::Sent), Ok)?)
}

fn not_yet_run(home: &Home, id: &str, seal: &str) -> Result<Previewed, PlanError> {
    match saved::load(home, id) {
        None => Err(PlanError::Gone),
        Some(Saved { result: Some(_), .. }) => Err(PlanError::AlreadyRun),
        Some(saved) if saved.seal != seal => Err(PlanError::Changed),
        Some(saved) => Ok(saved.call),
    }
}

/// The guard's side of [`run`].
pub struct PlannedRun {
    call: Previewed,
    answer: Answer,
    window: Sender<Reply>,
    checkpoint: Option<Checkpoint>,
}

impl PlannedRun {
    /// Running a call answers the asks that its preview showed. Any other, and a team's, is raised as usual.
    pub fn ask(&self, ask: Ask, wait: Duration) -> Asking {
        let was_shown = |finding: &Finding| self.call.decision.findings.contains(finding);
        if ask.digest() == self.call.digest && ask.decision.deciding().all(was_shown) && ask.anyone_may_answer() {
            return Asking::Answered(ask.answer(Outcome::Approved(self.answer.clone())));
        }
        ask.raise(wait, false)
    }

    /// `outcome` is that of the call's ask, if it had one.
    pub fn refuse(self, refused: &Refused, outcome: Option<Outcome>) {
        let decision = &refused.decision;
        self.end(Err(match (outcome, decision.findings.first()) {
            (Some(outcome), _) if outcome.lets_run() => PlanError::Refused(refused.message().to_owned()),
            (Some(outcome), _) => PlanError::NotApproved(Box::new(outcome)),
            (None, Some(finding)) if decision.verdict == Verdict::Stop => PlanError::Stopped(finding.text.clone()),
            (None, _) => PlanError::Unchecked(decision.errors.join(" ")),
        }));
    }

    pub fn end(self, ended: Result<(), PlanError>) {
        ended.map_or_else(|error| Reply::Failed(error.to_string()), |()| Reply::Ran).send_to(&self.window);
    }
}

impl Guard {
    pub(crate) fn add_to_plan(&self, checked: &Check, line: &[u8]) -> Result<(), PlanError> {
        #[derive(Deserialize)]
        struct Shape<'a> {
            #[serde(borrow)]
            params: Params<'a>,
        }
        #[derive(Deserialize)]
        struct Params<'a> {
            #[serde(borrow)]
            arguments: Option<&'a RawValue>,
        }
        let Operation::Tool { app, tool, annotations, folders, .. } = &checked.call.action.operation else {
            return Ok(());
        };
        if checked.carries_payment() {
            return Err(PlanError::SignedPayment);
        }
        let shape: Shape = serde_json::from_slice(line)?;
        let options = &self.options;
        let call = Previewed {
            format: FORMAT,
            id: checked.id.clone(),
            time: Timestamp::now(),
            server: app.clone(),
            agent: checked.call.agent.clone(),
            guard: options.registered_as.clone(),
            agent_flag: options.agent.clone(),
            folder: self.cwd.clone().unwrap_or_default(),
            tool: tool.clone(),
            arguments: shape.params.arguments.map_or("{}", RawValue::get).to_owned(),
            annotations: *annotations,
            server_folders: folders.clone(),
            digest: checked.digest(),
            decision: checked.decision.clone(),
        };
        Ok(call.save(self.gate.home())?)
    }

    pub(crate) fn start_previewed(&mut self, id: &str, seal: &str, answer: Answer, window: Sender<Reply>) {
        let run = match not_yet_run(self.gate.home(), id, seal) {
            Ok(call) => PlannedRun { call, answer, window, checkpoint: None },
            Err(error) => return Reply::Failed(error.to_string()).send_to(&window),
        };
        if run.call.server != self.options.server {
            return run.end(Err(PlanError::OtherServer));
        }
        let (agent, mut action) = (run.call.agent.clone(), run.call.action());
        self.folders.add_to(&mut action.operation, self.gate.home());
        let decided = self.gate.decide(Call { agent, started_in: None, action, options: Value::Null });
        let call = self.waiting.new_call(Caller::Plan(Box::new(run)));
        self.park(call, State::AwaitingSession(decided, Instant::now() + self.options.timeout));
    }

    /// Gives the state in which the call waits for its result.
    pub(crate) fn send_previewed(
        &mut self,
        ticket: Ticket,
        run: &mut PlannedRun,
        mut passed: Passed,
    ) -> Result<State, PlanError> {
        let claimed = match self.own.has_session() {
            true => saved::claim(self.gate.home(), &run.call.id).map_err(PlanError::Unmarked),
            false => Err(RequestError::NoSession.into()),
        };
        if let Err(error) = claimed {
            passed.not_sent(error.to_string());
            return Err(error);
        }
        run.checkpoint = self.take_checkpoint(&mut passed);
        passed.charge().into_iter().for_each(Charge::unanswered);
        let request = self.send_own("tools/call", tool_call(&run.call.tool, &run.call.arguments), Purpose::Run(ticket));
        Ok(State::Running(request, Instant::now() + TIME_TO_RUN))
    }

    pub(crate) fn finish_previewed(&mut self, ticket: Ticket, answered: Result<Value, RequestError>) {
        if let Some(Caller::Plan(mut run)) = self.waiting.take(ticket).map(|(call, _)| call.caller) {
            // No model reads this result. The person is notified of a loss.
            run.checkpoint.take().and_then(Checkpoint::finish);
            let saved = saved::finish(self.gate.home(), &run.call.id, &result(answered));
            run.end(saved.map_err(PlanError::from));
        }
    }
}

fn result(answered: Result<Value, RequestError>) -> RunResult {
    let shown = |text: &str| text::clip(&redact::text(text), LONGEST_RESULT);
    match answered {
        Err(cause) => RunResult::Failed { text: shown(&cause.to_string()) },
        Ok(result) if result.get("resultType").is_some_and(|kind| kind == "input_required") => {
            RunResult::Failed { text: "The server wants more input, which only the agent can give.".into() }
        }
        Ok(result) if result.get("resultType").is_some_and(|kind| kind != "complete") => RunResult::Sent,
        Ok(result) => {
            let words = Some(lookups::text_of(&result)).filter(|words| !words.is_empty());
            let text =
                shown(&words.or_else(|| result.get("structuredContent").map(Value::to_string)).unwrap_or_default());
            if result.get("isError") == Some(&Value::Bool(true)) {
                RunResult::Failed { text }
            } else {
                RunResult::Done { text }
            }
        }
    }
}
