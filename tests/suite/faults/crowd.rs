//! Fifty hooks and a guard, all at once. Under the house rules, an action's name says what must happen to it.

use std::fs;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::dice::Dice;
use crate::support::mcp::call;
use crate::support::{Sandbox, eventually};

const HOOKS: usize = 50;
const GUARDED_CALLS: usize = 12;
/// Longer than any test takes to answer.
pub const LONG_WAIT: &str = "50";
/// It writes down each line that reaches it, and answers each call with an empty result.
const SERVER: &str = r#"tee -a "$0" | sed -u 's/"method".*/"result":{"content":[]}}/'"#;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Passed,
    Refused,
    /// It was killed first.
    Unheard,
}

/// One action, as its agent saw it.
#[derive(Clone, Debug)]
pub struct Attempt {
    pub name: String,
    pub verdict: Verdict,
    pub said: String,
}

/// Killed when dropped.
struct Process(Child);

impl Process {
    fn start(command: &mut Command, log: &Path) -> Self {
        let [out, errors] = ["out", "errors"].map(|ending| File::create(log.with_extension(ending)).unwrap());
        Self(command.stdin(Stdio::piped()).stdout(out).stderr(errors).spawn().unwrap())
    }

    fn has_ended(&mut self) -> bool {
        self.0.try_wait().unwrap().is_some()
    }

    fn kill(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

fn new_log(sandbox: &Sandbox) -> PathBuf {
    tempfile::tempdir_in(&sandbox.home).unwrap().keep().join("log")
}

fn read(log: &Path, ending: &str) -> String {
    fs::read_to_string(log.with_extension(ending)).unwrap_or_default()
}

/// A hook for `touch NAME`. Nothing is run.
pub struct Hook {
    name: String,
    process: Process,
    payload: Value,
    log: PathBuf,
}

impl Hook {
    pub fn start(sandbox: &Sandbox, name: &str, wait: &str) -> Self {
        let mut hook = Self::ready(sandbox, name, wait);
        hook.release();
        hook
    }

    fn ready(sandbox: &Sandbox, name: &str, wait: &str) -> Self {
        let mut payload: Value =
            serde_json::from_str(&sandbox.payload("Bash", json!({"command": format!("touch {name}")}))).unwrap();
        // The agent has no prompt to fall back on.
        payload["permission_mode"] = "bypassPermissions".into();
        let log = new_log(sandbox);
        let process = Process::start(&mut sandbox.handrail(&["hook", "claude-code", "--ask-wait", wait]), &log);
        Self { name: name.to_owned(), process, payload, log }
    }

    fn release(&mut self) {
        self.process.0.stdin.take().unwrap().write_all(self.payload.to_string().as_bytes()).unwrap();
    }

    #[track_caller]
    pub fn finish(mut self) -> Attempt {
        let status = eventually(&format!("the hook for {}", self.name), || self.process.0.try_wait().unwrap());
        let said = read(&self.log, "out");
        let verdict = match std::os::unix::process::ExitStatusExt::signal(&status) {
            Some(9) => Verdict::Unheard,
            _ if !status.success() => panic!("a hook ended with {status}: {}", read(&self.log, "errors")),
            _ if said.contains(r#""permissionDecision":"deny""#) => Verdict::Refused,
            _ => Verdict::Passed,
        };
        Attempt { name: self.name, verdict, said }
    }
}

struct Guard {
    process: Process,
    /// A call's id is its place here.
    tools: Vec<String>,
    log: PathBuf,
    was_killed: bool,
}

impl Guard {
    fn start(sandbox: &Sandbox, tools: Vec<String>) -> Self {
        let log = new_log(sandbox);
        let mut command = sandbox.handrail(&["guard", "--server", "demo", "--ask-wait", LONG_WAIT, "--", "sh", "-c"]);
        let mut process = Process::start(command.arg(SERVER).arg(log.with_extension("reached")), &log);
        let calls: String = tools.iter().enumerate().map(|(id, it)| format!("{}\n", call(id, it, json!({})))).collect();
        process.0.stdin.as_mut().unwrap().write_all(calls.as_bytes()).unwrap();
        Self { process, tools, log, was_killed: false }
    }

    fn reply(&self, id: usize) -> Option<Value> {
        read(&self.log, "out")
            .lines()
            .filter_map(|line| serde_json::from_str::<Value>(line).ok())
            .find(|it| it["id"] == id)
    }

    fn is_done(&mut self) -> bool {
        assert!(self.was_killed || !self.process.has_ended(), "the guard ended: {}", read(&self.log, "errors"));
        self.was_killed || (0..self.tools.len()).all(|id| self.reply(id).is_some())
    }

    fn finish(mut self) -> Vec<Attempt> {
        eventually("the guard's replies", || self.is_done().then_some(()));
        // `tee` passes a line on before it writes it down.
        let is_refusal = |reply: &Value| reply["result"]["isError"] == true;
        let has_reached = |tool: &String| read(&self.log, "reached").contains(&format!("\"{tool}\""));
        let attempt = |(id, tool): (usize, &String)| {
            let reply = self.reply(id);
            if reply.as_ref().is_some_and(|reply| !is_refusal(reply)) && !self.was_killed {
                eventually("the server's note of a call that it answered", || has_reached(tool).then_some(()));
            }
            let verdict = match &reply {
                _ if has_reached(tool) => Verdict::Passed,
                Some(reply) if is_refusal(reply) => Verdict::Refused,
                Some(_) => Verdict::Passed,
                None => Verdict::Unheard,
            };
            let errors = read(&self.log, "errors");
            let logged = errors.lines().find(|line| line.contains(&format!(" {tool} "))).unwrap_or_default();
            Attempt { name: tool.clone(), verdict, said: format!("{}\n{logged}", reply.unwrap_or_default()) }
        };
        self.tools.iter().enumerate().map(attempt).collect()
    }
}

pub struct Crowd {
    hooks: Vec<Hook>,
    guard: Guard,
    head: PathBuf,
    records_before: usize,
}

impl Crowd {
    /// Several hooks have one and the same action, of which `retried` is one.
    pub fn start(sandbox: &Sandbox, journal: &Path, retried: &str, dice: &mut Dice) -> Self {
        let (tag, head) = (dice.below(1 << 30), journal.join("head"));
        let mut hook = |number| {
            let name = match dice.below(10) {
                _ if number % 12 == 0 => retried.to_owned(),
                0..3 => format!("release-{tag}-{}", dice.below(5)),
                3..5 => format!("contract-{tag}-{number}"),
                _ => format!("note-{tag}-{number}"),
            };
            Hook::ready(sandbox, &name, dice.pick(&["0", "1", LONG_WAIT, LONG_WAIT]))
        };
        let mut hooks: Vec<_> = (0..HOOKS).map(&mut hook).collect();
        let tools = (0..GUARDED_CALLS).map(|id| format!("{}_{tag}_{id}", dice.pick(&["publish", "wipe", "add"])));
        let (records_before, guard) = (records(&head), Guard::start(sandbox, tools.collect()));
        hooks.iter_mut().for_each(Hook::release);
        Self { hooks, guard, head, records_before }
    }

    /// Goes by the journal's progress, so that the moments cover the whole run on a machine of any speed.
    pub fn await_moment(&mut self, dice: &mut Dice) {
        let (wanted, started) = (self.records_before + dice.below(HOOKS + GUARDED_CALLS + 20), Instant::now());
        let is_stuck = || started.elapsed() > Duration::from_secs(5);
        while records(&self.head) < wanted && !is_stuck() && !self.hooks.iter_mut().all(|it| it.process.has_ended()) {
            std::thread::sleep(Duration::from_millis(1));
        }
        std::thread::sleep(Duration::from_micros(dice.below(2000) as u64));
    }

    pub fn kill_some_hooks(&mut self, dice: &mut Dice) {
        (0..8).for_each(|_| self.hooks[dice.below(HOOKS)].process.kill());
    }

    pub fn kill_guard(&mut self) {
        self.guard.was_killed = true;
        self.guard.process.kill();
    }

    pub fn finish(self) -> Vec<Attempt> {
        let mut attempts: Vec<_> = self.hooks.into_iter().map(Hook::finish).collect();
        attempts.extend(self.guard.finish());
        attempts
    }
}

fn records(head: &Path) -> usize {
    fs::read_to_string(head).ok().and_then(|head| head.split(' ').nth(3)?.parse().ok()).unwrap_or(0)
}
