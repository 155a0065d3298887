//! `handrail hook AGENT --prompt`. Whatever happens, the prompt goes on unchanged, and soon.

use std::io;
use std::io::{Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use handrail_agents::hook::{Event, McpCall, PendingCall, Reply, Wants, prompt};
use handrail_agents::{Client, Machine, hook};
use handrail_analysis::Operation;
use handrail_authoring::corrections::{Heard, Learning, Step, Trail};
use handrail_base::json;
use handrail_home::{Home, facts};
use handrail_team::Account;
use serde_json::Value;

use super::Exit;
use crate::terminal;

/// Just under the entry's own timeout, about which an agent would warn.
const DEADLINE: Duration = Duration::from_millis(900);
/// No correction comes near this.
const MAX_PAYLOAD_BYTES: u64 = 1 << 20;

pub fn run(named: &'static Client, moved_home: Option<PathBuf>) -> Exit {
    let deadline = Instant::now() + DEADLINE;
    // A panic's message could quote the prompt, and the agent logs what a hook prints.
    std::panic::set_hook(Box::new(|_| {}));
    let (tell_caller, callers) = mpsc::channel();
    // The process ends with this function, wherever that thread may hang.
    let _ = std::thread::Builder::new().spawn(move || {
        let Some(payload) = read_payload() else { return };
        let caller = hook::caller(named, &payload);
        let _ = tell_caller.send(caller);
        if let Err(error) = Home::locate(moved_home).map_err(Into::into).and_then(|it| learn(&it, caller, &payload)) {
            terminal::warning(&format!("Handrail could not learn from this prompt: {error}"));
        }
    });
    let until_done =
        std::iter::from_fn(|| callers.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok());
    if let Some(answer) = prompt::go_on(until_done.last().unwrap_or(named)) {
        let _ = writeln!(io::stdout(), "{answer}");
    }
    Exit::Yes
}

fn read_payload() -> Option<Value> {
    let (mut input, mut payload) = (io::stdin().lock(), Vec::new());
    input.by_ref().take(MAX_PAYLOAD_BYTES).read_to_end(&mut payload).ok()?;
    // An agent that cannot write all of it reports a failed hook.
    let excess = io::copy(&mut input, &mut io::sink()).ok()?;
    json::read(&payload).ok().filter(|_| excess == 0)
}

fn learn(home: &Home, caller: &Client, payload: &Value) -> handrail_authoring::corrections::Result<()> {
    let Some((learning, prompt)) = Learning::load(home)?.zip(prompt::read(caller, payload)) else { return Ok(()) };
    let steps = Trail::of(home, prompt.session).recent()?;
    let Some(last) = steps.last() else { return Ok(()) };
    let heard = Heard {
        agent: caller.id,
        text: prompt.text,
        cwd: prompt.cwd,
        transcript: prompt.transcript,
        follows_rejection: last.refused || last.call.as_ref().is_some_and(|id| prompt.follows_rejection_of(id)),
        team: Account::load(home).ok().flatten().map(|account| account.who.workspace_id),
    };
    handrail_authoring::corrections::learn(home, learning, heard, &steps)
}

/// For the hook before a call: with learning on, notes what the next prompt may correct.
pub fn note_call(home: &Home, caller: &'static Client, payload: &Value, reply: &Reply) {
    let note = || {
        let session = prompt::session(payload).filter(|_| Learning::is_on(home))?;
        let Ok(Event::Before(call)) = (caller.dialect?.read)(payload) else { return None };
        let place = facts::place(home, call.cwd.as_deref(), call.started_in.as_deref());
        let step = |operation| Step {
            call: prompt::call_id(payload).map(String::from),
            refused: matches!(reply, Reply::Deny(_)),
            ..Step::new(operation, &place)
        };
        Trail::of(home, session).add(operations(home, caller, *call).into_iter().map(step)).ok()
    };
    // The call's answer is settled, and nothing here may cost it.
    let _ = catch_unwind(AssertUnwindSafe(note));
}

fn operations(home: &Home, caller: &'static Client, call: PendingCall) -> Vec<Operation> {
    let one_for_each_file = |operation| match operation {
        Operation::Patch { files } => files.into_iter().map(Operation::Edit).collect(),
        other => vec![other],
    };
    match call.wants {
        Wants::Operations(operations) => operations.into_iter().flat_map(one_for_each_file).collect(),
        Wants::Mcp { name, arguments } => {
            let machine = Machine::current(home.clone(), call.started_in.or(call.cwd).map(PathBuf::from));
            let (McpCall::Guarded(call) | McpCall::Unguarded(call)) = hook::mcp_call(&machine, caller, name, arguments);
            Vec::from_iter(Some(call).filter(|call| !super::mcp::is_own_call(&machine, caller, call)))
        }
    }
}
