//! `handrail hook`. Whatever happens, it prints at most one valid answer and exits 0.

use std::ffi::OsString;
use std::io::Read;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::time::Duration;

use handrail_clients::agents::claude_code;
use handrail_clients::hook::{Event, PendingCall, Reply};
use handrail_engine::{Outcome, json, message};
use handrail_gate::{Asking, Call, Checked, Gate, OnError, Ruling};
use handrail_store::Home;

use super::Exit;
use crate::terminal;

const MAX_PAYLOAD_BYTES: u64 = 64 << 20;

#[derive(clap::Args, Default)]
pub struct Arguments {
    /// The agent that calls it
    #[arg(value_parser = [claude_code::ID])]
    agent: String,
    /// Seconds that an action waits for an answer [default: ask_wait in config.toml, or 120]
    #[arg(long, value_name = "S")]
    ask_wait: Option<u64>,
    /// Block writes when a check cannot be made
    #[arg(long)]
    fail_closed: bool,
    #[arg(skip)]
    moved_home: Option<PathBuf>,
    /// Mistakes on the command line, and faults met on the way. The user sees them; the check goes on.
    #[arg(skip)]
    warnings: Vec<String>,
}

impl Arguments {
    /// `None` unless this is a run of the hook.
    pub fn from_command_line(mut words: impl Iterator<Item = OsString>) -> Option<Self> {
        let mut arguments = Self::default();
        let mut is_hook = false;
        while let Some(word) = words.next() {
            let word = word.to_string_lossy();
            let (flag, attached) = word.split_once('=').map_or((&*word, None), |(flag, value)| (flag, Some(value)));
            let mut value = || attached.map(OsString::from).or_else(|| words.next());
            match flag {
                "--home" => arguments.moved_home = value().map(PathBuf::from),
                "hook" if !is_hook => is_hook = true,
                "--help" | "-h" => return None,
                _ if !is_hook => return None,
                "--fail-closed" => arguments.fail_closed = true,
                "--ask-wait" => match value().and_then(|seconds| seconds.to_str()?.parse().ok()) {
                    Some(seconds) => arguments.ask_wait = Some(seconds),
                    None => arguments.warnings.push("--ask-wait takes a whole number of seconds".into()),
                },
                _ if arguments.agent.is_empty() && !flag.starts_with('-') => arguments.agent = word.into_owned(),
                _ => arguments.warnings.push(format!("the hook does not know `{word}`")),
            }
        }
        if arguments.agent != claude_code::ID {
            arguments.warnings.push(format!("the hook does not know the agent `{}`", arguments.agent));
        }
        is_hook.then_some(arguments)
    }
}

pub fn run(mut arguments: Arguments) -> Exit {
    let answered = catch_unwind(AssertUnwindSafe(|| answer(&mut arguments)));
    let reply = answered.unwrap_or_else(|_| Err("the check crashed".into())).unwrap_or_else(|fault| {
        arguments.warnings.push(format!("this action was not checked: {fault}"));
        if arguments.fail_closed { Reply::Deny(message::unchecked(&[fault])) } else { Reply::Pass { nudge: None } }
    });
    let warning = (!arguments.warnings.is_empty()).then(|| format!("Handrail: {}", arguments.warnings.join("\n")));
    if let Some(answer) = claude_code::write_reply(reply, warning) {
        // With the agent gone, there is nobody to tell.
        let _ = terminal::json(&answer);
    }
    Exit::Yes
}

/// An error says why no check could be made.
fn answer(arguments: &mut Arguments) -> Result<Reply, String> {
    let mut payload = Vec::with_capacity(4096);
    let mut input = std::io::stdin().lock().take(MAX_PAYLOAD_BYTES + 1);
    input.read_to_end(&mut payload).map_err(|error| format!("cannot read the payload: {error}"))?;
    // What is past a limit is refused, or being large would be a way round every rule.
    if input.limit() == 0 {
        return Ok(Reply::Deny("Handrail refused this call: it is over 64 MiB.".into()));
    }
    let payload = match json::read(&payload) {
        Ok(payload) => payload,
        Err(fault) if fault.is_data() => return Ok(Reply::Deny(format!("Handrail refused this call: {fault}."))),
        Err(fault) => return Err(format!("the payload is not JSON: {fault}")),
    };
    match claude_code::read_event(&payload)? {
        Event::Before(call) => check(*call, arguments),
        Event::Other => Ok(Reply::Pass { nudge: None }),
    }
}

fn check(call: PendingCall, arguments: &mut Arguments) -> Result<Reply, String> {
    let mut gate = Gate::new(Home::locate(arguments.moved_home.take()).map_err(|error| error.to_string())?);
    let checked = gate.check(Call {
        agent: claude_code::ID.into(),
        started_in: std::env::var("CLAUDE_PROJECT_DIR").ok().filter(|dir| !dir.is_empty()),
        action: call.action,
        options: call.options,
    });
    let errors = checked.decision.errors.iter().map(|fault| format!("the check was incomplete: {fault}"));
    arguments.warnings.extend(errors.chain(checked.decision.warnings.iter().cloned()));
    let wait = arguments.ask_wait.map_or(gate.rules().config().ask_wait, Duration::from_secs);
    let ruling = checked.ruling(if arguments.fail_closed { OnError::Block } else { OnError::Pass });
    // An ask, once raised, never fails open.
    let reply = catch_unwind(AssertUnwindSafe(|| carry_out(&checked, ruling, wait, call.can_prompt)));
    Ok(reply.unwrap_or_else(|_| Reply::Deny(message::unchecked(&["the ask crashed".into()]))))
}

fn carry_out(checked: &Checked, ruling: Ruling, wait: Duration, can_prompt: bool) -> Reply {
    let outcome = match ruling {
        Ruling::Pass { nudge } => return Reply::Pass { nudge },
        Ruling::Refuse(why) => return Reply::Deny(why),
        Ruling::Ask => match checked.ask(wait, can_prompt) {
            Asking::Ended(outcome) => outcome,
            Asking::Waiting(waiting) => waiting.outcome(checked),
        },
    };
    match outcome {
        Outcome::HandedToAgent => Reply::Prompt(message::question(&checked.decision)),
        outcome => carry_out(checked, checked.ruling_after(&outcome), wait, can_prompt),
    }
}
