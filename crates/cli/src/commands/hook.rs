//! `handrail hook`. Whatever happens, it prints at most one valid answer and exits 0.

use std::ffi::OsString;
use std::io::Read;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use handrail_agents::agents::claude_code;
use handrail_agents::hook::{Dialect, Event, McpCall, PendingCall, Reply, Wants};
use handrail_agents::{Client, LONGEST_ASK_WAIT, Machine, PROMPT_FLAG, SHARED_FLAG, agents, hook, setup};
use handrail_analysis::Action;
use handrail_base::{json, text};
use handrail_engine::{OnError, Outcome, message};
use handrail_gate::{Call, Charge, Entrance, Gate, Options, Prompted, Recorded, Ruling};
use handrail_home::config::Config;
use handrail_home::{Home, notes};
use serde_json::Value;

use super::hook_late::Late;
use super::{Exit, hook_prompt, hook_taint, mcp};
use crate::terminal;

const MAX_PAYLOAD_BYTES: u64 = 64 << 20;

#[derive(clap::Args, Default)]
pub struct Arguments {
    /// The agent that calls it
    #[arg(value_parser = ["claude-code", "codex", "cursor", "gemini", "copilot", "vscode"])]
    agent: String,
    /// Seconds that an action waits for an answer [default: ask_wait in config.toml, or 120]
    #[arg(long, value_name = "S")]
    ask_wait: Option<u64>,
    /// Refuse a write whose check cannot be made, where it would be an ask [default: fail_closed in config.toml]
    #[arg(long)]
    fail_closed: bool,
    /// For a project's file: step back where the user's own hook checks the call
    #[arg(long)]
    shared: bool,
    /// For the entry that sees prompts: keep a correction, if learning is on, and let every prompt go on
    #[arg(long)]
    prompt: bool,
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
                SHARED_FLAG => arguments.shared = true,
                PROMPT_FLAG => arguments.prompt = true,
                "--ask-wait" => match value().and_then(|seconds| seconds.to_str()?.parse().ok()) {
                    Some(seconds) => arguments.ask_wait = Some(seconds),
                    None => arguments.warnings.push("--ask-wait takes a whole number of seconds".into()),
                },
                _ if arguments.agent.is_empty() && !flag.starts_with('-') => arguments.agent = word.into_owned(),
                _ => arguments.warnings.push(format!("the hook does not know `{word}`")),
            }
        }
        is_hook.then_some(arguments)
    }
}

/// One run of the hook. What it has learnt so far outlives a panic, so that the answer is in the right dialect.
struct Run {
    arguments: Arguments,
    caller: &'static Client,
    payload: Value,
    started: Instant,
    prompted: Option<Prompted>,
    /// The checks that the judge may yet have a nudge about.
    judged_later: Vec<String>,
    /// The payload is about a call that is over, so there is nothing to hold.
    has_run: bool,
}

const PASS: Reply = Reply::Pass { nudge: None };

pub fn run(mut arguments: Arguments) -> Exit {
    let named = agents::find(&arguments.agent).filter(|client| client.dialect.is_some()).unwrap_or_else(|| {
        arguments.warnings.push(format!("the hook does not know the agent `{}`", arguments.agent));
        &claude_code::CLIENT
    });
    if arguments.prompt {
        return hook_prompt::run(named, arguments.moved_home);
    }
    let mut run = Run {
        arguments,
        caller: named,
        payload: Value::Null,
        started: Instant::now(),
        prompted: None,
        judged_later: Vec::new(),
        has_run: false,
    };

    let reply = unless_crashed(|| run.answer()).unwrap_or_else(|fault| {
        run.arguments.warnings.push(format!("this action was not checked: {fault}"));
        unless_crashed(|| run.answer_despite(&fault)).unwrap_or_else(|_| refusal(&fault))
    });
    // Only corrections need this note, and the answer must be given whatever becomes of it.
    let _ = unless_crashed(|| run.home().map(|home| hook_prompt::note_call(&home, run.caller, &run.payload, &reply)));
    let warnings = &run.arguments.warnings;
    let warning = (!warnings.is_empty()).then(|| format!("Handrail: {}", warnings.join("\n")));
    // Not every agent shows a warning from the answer, but each keeps a log of this.
    warnings.iter().for_each(|warning| terminal::warning(warning));
    if let Some(answer) = run.caller.dialect.and_then(|dialect| (dialect.write)(&run.payload, reply, warning)) {
        // With the agent gone, there is nobody to tell.
        if let (Ok(()), Some(prompted)) = (terminal::json(&answer), run.prompted.take()) {
            prompted.tell_guard();
        }
    }
    // The next command that a person runs tries again, and names the cause.
    let _ = run.home().map(|home| setup::follow_upgrade(&home));
    Exit::Yes
}

fn unless_crashed<T>(work: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err("the check crashed".into()))
}

fn refusal(fault: &str) -> Reply {
    let way_out = "To let such actions run unchecked, they can set `fail_open = true` in Handrail's config.toml.";
    Reply::Deny(message::unchecked(&[fault.to_owned(), way_out.to_owned()]))
}

impl Run {
    /// For a payload that gave no action. If it names a tool, that call is asked about as it came.
    fn answer_despite(&mut self, fault: &str) -> Result<Reply, String> {
        if self.has_run {
            return Ok(PASS);
        }
        let home = self.home()?;
        let fails_open = || Config::load_for_check(&home).is_ok_and(|(config, _)| config.fail_open);
        let Some((action, dialect)) = hook::raw_call(self.caller, &self.payload).zip(self.caller.dialect) else {
            return Ok(if !self.arguments.fail_closed && fails_open() { PASS } else { refusal(fault) });
        };
        let call = Call { agent: self.caller.id.to_owned(), started_in: None, action, options: Value::Null };
        let mut gate = self.gate(home);
        let recorded = gate.decide_in_part(call, fault.to_owned()).record();
        // The check repeats the fault.
        self.arguments.warnings.pop();
        Ok(self.settle(vec![recorded], gate.config(), dialect))
    }

    fn gate(&self, home: Home) -> Gate {
        let session = Some(hook::session(self.caller, &self.payload));
        let on_error = self.arguments.fail_closed.then_some(OnError::Block);
        Gate::new(home, Options { entrance: Entrance::Hook, session, on_error, ..Options::default() })
    }

    fn home(&self) -> Result<Home, String> {
        Home::locate(self.arguments.moved_home.clone()).map_err(|error| error.to_string())
    }

    /// An error says why no check could be made.
    fn answer(&mut self) -> Result<Reply, String> {
        let mut payload = Vec::with_capacity(4096);
        let mut input = std::io::stdin().lock().take(MAX_PAYLOAD_BYTES + 1);
        input.read_to_end(&mut payload).map_err(|error| format!("cannot read the payload: {error}"))?;
        // What is past a limit is refused, or being large would be a way round every rule.
        if input.limit() == 0 {
            return Ok(Reply::Deny("Handrail refused this call: it is over 64 MiB.".into()));
        }
        self.payload = match json::read(&payload) {
            Ok(payload) => payload,
            Err(fault) if fault.is_data() => return Ok(Reply::Deny(format!("Handrail refused this call: {fault}."))),
            Err(fault) => return Err(format!("the payload is not JSON: {fault}")),
        };
        let named = self.caller;
        self.caller = hook::caller(named, &self.payload);
        if let Some(fault) = hook::refusal(&self.payload) {
            return Ok(Reply::Deny(format!("Handrail refused this call: {fault}.")));
        }
        let dialect = self.caller.dialect.ok_or("this agent has no hooks")?;
        match (dialect.read)(&self.payload)? {
            Event::Before(call) if self.payload.get(setup::PROOF_KEY).is_some() => self.before(*call, named, dialect),
            Event::Before(call) => {
                let reply = self.before(*call, named, dialect)?;
                let late = Late { home: self.home()?, caller: self.caller, dialect, payload: &self.payload };
                // In this order, so that a quick verdict is not given before its action has run.
                let reply = late.add_to(reply);
                if let Err(error) = late.expect(&self.judged_later, &reply) {
                    self.arguments.warnings.push(format!("the judge's nudges will not reach the model: {error}"));
                }
                Ok(reply)
            }
            Event::After => {
                self.has_run = true;
                if let Ok(Err(fault)) =
                    self.home().map(|home| hook_taint::remember(&home, self.caller, dialect, &self.payload))
                {
                    self.arguments.warnings.push(format!("the values in this output are not remembered: {fault}"));
                }
                let Ok(home) = self.home() else { return Ok(PASS) };
                let note = (dialect.call_key)(&self.payload).and_then(|call| notes::take(&home, &call));
                Ok(Late { home, caller: self.caller, dialect, payload: &self.payload }.after(note))
            }
            Event::Other => Ok(PASS),
            Event::Unknown(event) => {
                let warning = format!("the hook does not know the event `{}`", text::one_line(&event, 60));
                self.arguments.warnings.push(warning);
                Ok(PASS)
            }
        }
    }

    fn before(&mut self, call: PendingCall, named: &Client, dialect: &Dialect) -> Result<Reply, String> {
        let PendingCall { wants, cwd, started_in, options } = call;
        let home = self.home()?;
        let started_in = started_in.or_else(|| std::env::var("CLAUDE_PROJECT_DIR").ok().filter(|dir| !dir.is_empty()));
        let machine = || Machine::current(home.clone(), started_in.as_ref().or(cwd.as_ref()).map(PathBuf::from));
        let is_proof = self.payload.get(setup::PROOF_KEY).is_some();
        if !is_proof && hook::is_checked_elsewhere(machine, named, self.arguments.shared, self.caller) {
            return Ok(PASS);
        }
        let operations = match wants {
            Wants::Operations(operations) => operations,
            Wants::Mcp { name, arguments } => match hook::mcp_call(&machine(), self.caller, name, arguments) {
                McpCall::Unguarded(call) if mcp::is_own_call(&machine(), self.caller, &call) => return Ok(PASS),
                McpCall::Unguarded(mut operation) => {
                    hook::folders::add_for_hook(&machine(), self.caller, &self.payload, &mut operation);
                    vec![operation]
                }
                McpCall::Guarded(operation) => {
                    // The guard runs in the folder that the agent was started in.
                    let action = Action { operation, cwd: started_in.or(cwd) };
                    self.prompted = self.prompt_before_guard(home, action, dialect);
                    return Ok(self.prompted.as_ref().map_or(PASS, |it| Reply::Prompt(it.question.clone())));
                }
            },
        };
        let mut actions = operations.into_iter().map(|operation| Action { operation, cwd: cwd.clone() });
        if is_proof {
            let decision = actions.next().map(|action| setup::decide_by_test_rule(&home, &action));
            return Ok(Reply::Deny(message::stop("test", &decision.unwrap_or_default())));
        }
        let mut gate = self.gate(home.clone());
        let checks = gate.check_all(actions.map(|action| {
            let (agent, started_in, options) = (self.caller.id.to_owned(), started_in.clone(), options.clone());
            Call { agent, started_in, action, options }
        }));
        self.judged_later = checks.iter().filter(|it| it.may_be_nudged_later()).map(|it| it.id.clone()).collect();
        let reply = self.settle(checks, gate.config(), dialect);
        let Reply::Pass { nudge: Some(nudge) } = &reply else { return Ok(reply) };
        let Some(call) = (dialect.call_key)(&self.payload).filter(|_| dialect.nudges_afterwards) else {
            return Ok(reply);
        };
        if let Err(error) = notes::leave(&home, &call, nudge) {
            self.arguments.warnings.push(format!("{nudge}\nThe model was not told this: {error}"));
        }
        Ok(PASS)
    }

    /// Only Claude Code both has a prompt and gives its hook and its servers the same id for a call.
    fn prompt_before_guard(&self, home: Home, mut action: Action, dialect: &Dialect) -> Option<Prompted> {
        let agent = self.caller.id;
        let call_id = (dialect.call_key)(&self.payload).filter(|_| agent == claude_code::ID)?;
        Config::load_for_check(&home).ok().filter(|(config, _)| config.ask_wait_for(agent).is_zero())?;
        let machine = Machine::current(home.clone(), action.cwd.as_ref().map(PathBuf::from));
        hook::folders::add_for_hook(&machine, self.caller, &self.payload, &mut action.operation);
        let call = Call { agent: agent.to_owned(), started_in: None, action, options: Value::Null };
        Gate::new(home, Options::default()).prompt_before_guard(call, &call_id, (dialect.has_prompt)(&self.payload))
    }

    /// One reply for all that a call does.
    fn settle(&mut self, mut checks: Vec<Recorded>, config: &Config, dialect: &Dialect) -> Reply {
        let wait = self.arguments.ask_wait.map_or(config.ask_wait_for(self.caller.id), Duration::from_secs);
        // The waits of one call's judge and asks must fit the hook's timeout together.
        let asks = checks.iter().filter(|checked| checked.decision.verdict.blocks()).count();
        let wait = wait.min(
            LONGEST_ASK_WAIT.saturating_sub(self.started.elapsed()) / u32::try_from(asks.max(1)).unwrap_or(u32::MAX),
        );
        // Nobody is asked about a call that is stopped anyway.
        checks.sort_by_key(|checked| std::cmp::Reverse(checked.decision.verdict));
        let (mut nudges, mut questions) = (Vec::new(), Vec::new());
        for checked in checks {
            let errors = checked.decision.errors.iter().map(|fault| format!("the check was incomplete: {fault}"));
            self.arguments.warnings.extend(errors.chain(checked.decision.warnings.iter().cloned()));
            let (ruling, has_prompt) = (checked.rule(), || (dialect.has_prompt)(&self.payload));
            // An ask, once raised, never fails open.
            let reply = catch_unwind(AssertUnwindSafe(|| carry_out(ruling, wait, has_prompt)));
            match reply.unwrap_or_else(|_| Reply::Deny(message::unchecked(&["the ask crashed".into()]))) {
                Reply::Pass { nudge } => nudges.extend(nudge),
                Reply::Prompt(question) => questions.push(question),
                denial => return denial,
            }
        }
        nudges.dedup();
        match questions.is_empty() {
            true => Reply::Pass { nudge: (!nudges.is_empty()).then(|| nudges.join("\n\n")) },
            false => Reply::Prompt(questions.join("\n\n")),
        }
    }
}

fn carry_out(ruling: Ruling, wait: Duration, has_prompt: impl Fn() -> bool) -> Reply {
    let settled = match ruling {
        Ruling::Pass(passed) => Ok(passed),
        Ruling::Refuse(refused) => Err(refused),
        Ruling::Ask(ask) => {
            let answered = ask.raise(wait, has_prompt()).wait();
            if *answered.outcome() == Outcome::HandedToAgent {
                return Reply::Prompt(message::question(&answered.decision));
            }
            answered.settle()
        }
    };
    match settled {
        Ok(passed) => {
            passed.charge().into_iter().for_each(Charge::unanswered);
            Reply::Pass { nudge: passed.nudge() }
        }
        Err(refused) => Reply::Deny(refused.message().to_owned()),
    }
}
