//! One run of the hook, from its payload to its answer, and what it answers when no check can be made.

use std::io::Read;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use handrail_agents::hook::{Dialect, Event, Reply};
use handrail_agents::{Client, hook, setup};
use handrail_base::{Ignore, json, text};
use handrail_engine::{OnError, message};
use handrail_gate::{Call, Circumstances, Entrance, Gate, Options, Prompted};
use handrail_home::Home;
use handrail_home::config::Config;
use serde_json::Value;

use crate::{Arguments, deliver, trail};

const MAX_PAYLOAD_BYTES: u64 = 64 << 20;

pub(crate) const PASS: Reply = Reply::Pass { nudge: None };

/// Why no check could be made.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Unchecked {
    #[error("cannot read the payload: {0}")]
    Unreadable(#[from] std::io::Error),
    #[error("the payload is not JSON: {0}")]
    NotJson(serde_json::Error),
    /// In the dialect's words.
    #[error("{0}")]
    NoAction(hook::PayloadError),
    #[error("cannot keep the agent's time limit: {0}")]
    NoTimer(std::io::Error),
    #[error("this agent has no hooks")]
    NoDialect,
    #[error(transparent)]
    Home(#[from] handrail_home::Error),
    #[error("the check crashed")]
    Crashed,
}

/// What is known so far. It outlives a panic, so that the answer is still in the right dialect.
pub(crate) struct Run {
    pub arguments: Arguments,
    /// The agent on the command line.
    pub named: &'static Client,
    /// The agent that sent the payload. Some agents also run the hooks of others.
    pub caller: &'static Client,
    pub payload: Value,
    pub started: Instant,
    /// The user sees these, and the check goes on.
    pub warnings: Vec<String>,
    /// Set when the agent's own prompt asks about a call that a guard will see next.
    pub prompted: Option<Prompted>,
    /// The checks that the judge may still send a nudge about.
    pub judged_later: Vec<String>,
    /// The payload is about a call that has already run, so there is nothing to block.
    pub has_run: bool,
}

pub(crate) fn run(named: &'static Client, mut arguments: Arguments) -> u8 {
    let mut run = Run {
        warnings: std::mem::take(&mut arguments.warnings),
        arguments,
        named,
        caller: named,
        payload: Value::Null,
        started: Instant::now(),
        prompted: None,
        judged_later: Vec::new(),
        has_run: false,
    };
    let reply = unless_crashed(|| run.reply()).unwrap_or_else(|cause| {
        run.warnings.push(format!("this action was not checked: {cause}"));
        unless_crashed(|| run.reply_despite(&cause)).unwrap_or_else(|_| refusal(&cause))
    });
    unless_crashed(|| Ok(trail::add_call(&run.arguments.home()?, run.caller, &run.payload, &reply)?))
        .ignore("only corrections need this note, and the answer must still be given");
    run.warnings.iter().for_each(|warning| crate::warn(warning));
    let warning = (!run.warnings.is_empty()).then(|| format!("Handrail: {}", run.warnings.join("\n")));
    let code = run.caller.dialect.and_then(|dialect| deliver::answer(dialect, &run.payload, reply, warning).ok());
    // If the answer cannot be written, the agent is gone and shows no prompt.
    if let Some(prompted) = run.prompted.filter(|_| code.is_some()) {
        prompted.tell_guard();
    }
    if let Ok(home) = run.arguments.home() {
        setup::follow_upgrade(&home).ignore("the next command that the user runs tries again, and shows the error");
    }
    code.unwrap_or_default()
}

fn unless_crashed<T>(work: impl FnOnce() -> Result<T, Unchecked>) -> Result<T, Unchecked> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or(Err(Unchecked::Crashed))
}

fn refusal(cause: &Unchecked) -> Reply {
    let way_out = "To let such actions run unchecked, they can set `fail_open = true` in Handrail's config.toml.";
    Reply::Deny(message::unchecked(&[cause.to_string(), way_out.to_owned()]))
}

impl Run {
    fn reply(&mut self) -> Result<Reply, Unchecked> {
        let refused = |why: &dyn std::fmt::Display| Ok(Reply::Deny(format!("Handrail refused this call: {why}.")));
        let mut payload = Vec::with_capacity(4096);
        let mut input = std::io::stdin().lock().take(MAX_PAYLOAD_BYTES + 1);
        input.read_to_end(&mut payload)?;
        // A call that is past a limit is refused. Otherwise being large would be a way round every rule.
        if input.limit() == 0 {
            return refused(&"it is over 64 MiB");
        }
        self.payload = match json::read(&payload) {
            Ok(payload) => payload,
            Err(error) if error.is_data() => return refused(&error),
            Err(error) => return Err(Unchecked::NotJson(error)),
        };
        self.caller = hook::caller(self.named, &self.payload);
        if let Some(why) = hook::refusal(&self.payload) {
            return refused(&why);
        }
        let dialect = self.caller.dialect.ok_or(Unchecked::NoDialect)?;
        self.payload = (dialect.with_usual_keys)(self.payload.take());
        match (dialect.read)(&self.payload).map_err(Unchecked::NoAction)? {
            Event::Before(call) => {
                self.keep_time(dialect)?;
                let home = self.arguments.home()?;
                let reply = self.before(home.clone(), *call, dialect);
                Ok(self.for_the_model(&home, reply))
            }
            Event::After => {
                self.has_run = true;
                let Ok(home) = self.arguments.home() else { return Ok(PASS) };
                let reply = self.after(&home, dialect);
                Ok(self.for_the_model(&home, reply))
            }
            Event::Other => Ok(PASS),
            Event::Unknown(event) => {
                self.warnings.push(format!("the hook does not know the event `{}`", text::one_line(&event, 60)));
                Ok(PASS)
            }
        }
    }

    fn keep_time(&self, dialect: &'static Dialect) -> Result<(), Unchecked> {
        let left = self.caller.hook_deadline().map(|deadline| deadline.saturating_sub(self.started.elapsed()));
        left.map_or(Ok(()), |left| deliver::refuse_after(left, dialect).map_err(Unchecked::NoTimer))
    }

    /// For a payload that gave no action. If it names a tool, the user is asked about that call as it came.
    fn reply_despite(&mut self, cause: &Unchecked) -> Result<Reply, Unchecked> {
        if self.has_run {
            return Ok(PASS);
        }
        let home = self.arguments.home()?;
        let Some((action, dialect)) = hook::raw_call(self.caller, &self.payload).zip(self.caller.dialect) else {
            return Ok(if !self.arguments.fail_closed && Config::fails_open(&home) { PASS } else { refusal(cause) });
        };
        let call = Call { agent: self.caller.id.to_owned(), started_in: None, action, options: Value::Null };
        let mut gate = self.gate(home);
        let recorded = gate.decide_in_part(call, cause.to_string()).record();
        // The check reports the same cause.
        self.warnings.pop();
        Ok(self.answer(vec![recorded], gate.config(), dialect))
    }

    pub(crate) fn gate(&self, home: Home) -> Gate {
        let session = Some(hook::session(self.caller, &self.payload));
        let on_error = self.arguments.fail_closed.then_some(OnError::Block);
        let circumstances = Circumstances {
            session: hook::prompt::session(&self.payload).map(String::from),
            description: hook::description(&self.payload).map(String::from),
            branch: None,
        };
        let (entrance, call_name) = (Entrance::Hook, self.call_name());
        Gate::new(home, Options { entrance, session, circumstances, call_name, on_error, ..Options::default() })
    }

    /// The same in the hooks before and after a call, and in no other session.
    pub(crate) fn call_name(&self) -> Option<String> {
        let session = hook::prompt::session(&self.payload).unwrap_or_default();
        Some(format!("{} {session} {}", self.caller.id, hook::call_name(self.caller.dialect?, &self.payload)))
    }
}
