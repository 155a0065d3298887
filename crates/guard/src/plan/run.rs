//! Collects a previewed call, and runs it when a person says so in the window. No command of Handrail's leads here.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use handrail_analysis::Operation;
use handrail_base::{redact, text};
use handrail_engine::{Answer, Decision, Finding, Outcome, Verdict};
use handrail_gate::{Answered, Ask, Call, Canceller, Charge, Check, Passed, Recorded, Ruling};
use handrail_home::guards::RunningGuard;
use handrail_home::{Home, Timestamp, guards};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::saved;
use super::saved::{FORMAT, Previewed, RunResult, Saved};
use crate::checker::Checker;
use crate::own_requests::{Request, Sent};
use crate::relay::lock;
use crate::{lookups, peers};

const TIME_TO_RUN: Duration = Duration::from_secs(600);
const LONGEST_RESULT: usize = 4000;
const CRASHED: &str = "the check crashed";

pub fn collect(checker: &Checker, checked: &Check, line: &[u8]) -> Result<(), String> {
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
    let Operation::Tool { app, tool, annotations, folders, .. } = &checked.call.action.operation else { return Ok(()) };
    if checked.carries_payment() {
        return Err("its payment is signed, and would expire there".into());
    }
    let shape: Shape = serde_json::from_slice(line).map_err(|fault| fault.to_string())?;
    let options = &checker.relay.options;
    let call = Previewed {
        format: FORMAT,
        id: checked.id.clone(),
        time: Timestamp::now(),
        server: app.clone(),
        agent: checked.call.agent.clone(),
        guard: options.registered_as.clone(),
        agent_flag: options.agent.clone(),
        folder: checker.cwd.clone().unwrap_or_default(),
        tool: tool.clone(),
        arguments: shape.params.arguments.map_or("{}", RawValue::get).to_owned(),
        annotations: *annotations,
        server_folders: folders.clone(),
        digest: checked.digest(),
        decision: checked.decision.clone(),
    };
    call.save(&checker.home).map_err(|error| error.to_string())
}

/// The guard that previewed the call, or the one that the same agent has since started in the same folder.
pub fn guard_for(home: &Home, call: &Previewed) -> Option<RunningGuard> {
    let folder = Path::new(&call.folder).canonicalize().ok();
    guards::running(home, &call.server)
        .filter(|guard| guard.agent == call.agent_flag && Some(&guard.folder) == folder.as_ref())
        .max_by_key(|guard| Some(&guard.id) == call.guard.as_ref())
}

/// An error is a sentence that says why the call was not sent.
pub fn run(home: &Home, id: &str, seal: &str, answer: Answer) -> Result<RunResult, String> {
    let call = not_yet_run(home, id, seal)?;
    let guard = guard_for(home, &call).ok_or_else(|| {
        format!("the guard of {} is no longer running. Start the agent again in {}", call.server, call.folder)
    })?;
    let replied =
        peers::request(home, &guard, peers::Request::Run { id: id.to_owned(), seal: seal.to_owned(), answer });
    // The mark on disk is the truth, also where the guard died after it had sent the call.
    saved::load(home, id).and_then(|saved| saved.result).map_or(replied.map(|_| RunResult::Sent), Ok)
}

fn not_yet_run(home: &Home, id: &str, seal: &str) -> Result<Previewed, String> {
    match saved::load(home, id) {
        None => Err("it is no longer in the plan".into()),
        Some(Saved { result: Some(_), .. }) => Err("it has already been run".into()),
        Some(saved) if saved.seal != seal => Err("it is no longer the call that was shown".into()),
        Some(saved) => Ok(saved.call),
    }
}

/// The guard's side of [`run`].
pub fn run_here(checker: &Arc<Checker>, id: &str, seal: &str, answer: Answer) -> Result<(), String> {
    let (relay, call) = (&checker.relay, Arc::new(not_yet_run(&checker.home, id, seal)?));
    if call.server != relay.options.server {
        return Err("it is another server's call".into());
    }
    let (shared, previewed) = (Arc::clone(checker), Arc::clone(&call));
    let recorded = checker.queue.run(move || check_again(&shared, &previewed)).ok_or(CRASHED)?;
    let cleared = match recorded.rule() {
        Ruling::Pass(passed) => Cleared::Passed(passed),
        Ruling::Refuse(refused) => return Err(refusal(&refused.decision)),
        Ruling::Ask(ask) => Cleared::Approved(get_approval(checker, ask, &call, answer)?),
    };
    let shared = Arc::clone(checker);
    let sent = checker.queue.run(move || send(&shared, cleared, &call)).ok_or(CRASHED)??;
    let Some(answered) = sent.answer(relay, Instant::now() + TIME_TO_RUN) else { return Ok(()) };
    saved::finish(&checker.home, id, &result(answered)).map_err(|error| error.to_string())
}

enum Cleared {
    Passed(Passed),
    Approved(Answered),
}

fn check_again(checker: &Arc<Checker>, previewed: &Previewed) -> Recorded {
    let mut action = previewed.action();
    checker.relay.folders.add_to(&mut action.operation, &checker.home);
    let call = Call { agent: previewed.agent.clone(), started_in: None, action, options: Value::Null };
    let mut decided = checker.decide_fully(call, || true).despite_dry_run();
    decided.await_judge(&Canceller::default());
    checker.record(decided)
}

/// Running a call answers the asks that its preview showed. Any other, and a team's, is raised as usual.
fn get_approval(checker: &Checker, ask: Ask, previewed: &Previewed, answer: Answer) -> Result<Answered, String> {
    let was_shown = |finding: &Finding| previewed.decision.findings.contains(finding);
    let is_as_shown = ask.digest() == previewed.digest && ask.decision.deciding().all(was_shown);
    let usual_wait = lock(&checker.gate).config().ask_wait;
    let answered = match is_as_shown && ask.anyone_may_answer() {
        true => ask.answer(Outcome::Approved(answer)),
        false => ask.raise(usual_wait, false).wait(),
    };
    match answered.outcome() {
        outcome if outcome.lets_run() => Ok(answered),
        outcome => Err(format!("it needs approval, and the ask ended: {outcome}")),
    }
}

fn send(checker: &Arc<Checker>, cleared: Cleared, call: &Previewed) -> Result<Sent, String> {
    let relay = &checker.relay;
    let passed = match cleared {
        Cleared::Passed(passed) => passed,
        Cleared::Approved(answered) => answered.settle().map_err(|refused| refused.message().to_owned())?,
    };
    let prepare = || -> Result<_, String> {
        checker.outdated(&passed).map_or(Ok(()), Err)?;
        let request = Request::tool_call(relay, &call.tool, &call.arguments, Instant::now() + relay.options.timeout)?;
        saved::claim(&checker.home, &call.id).map_err(|error| format!("it cannot be marked as run: {error}"))?;
        Ok(request.writing())
    };
    match prepare() {
        Ok(request) => {
            passed.charge().into_iter().for_each(Charge::unanswered);
            Ok(request.send(relay))
        }
        Err(cause) => {
            passed.not_sent(cause.clone());
            Err(cause)
        }
    }
}

fn refusal(decision: &Decision) -> String {
    match decision.findings.first().filter(|_| decision.verdict == Verdict::Stop) {
        Some(finding) => format!("a rule stops it: {}", finding.text),
        None => format!("it could not be checked. {}", decision.errors.join(" ")),
    }
}

fn result(answered: Result<Value, String>) -> RunResult {
    let shown = |text: &str| text::clip(&redact::text(text), LONGEST_RESULT);
    match answered {
        Err(cause) => RunResult::Failed { text: shown(&cause) },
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
