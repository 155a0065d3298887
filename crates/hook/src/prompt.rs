//! `handrail hook AGENT --prompt`. Whatever happens, the prompt goes on unchanged, and soon.

use std::error::Error;
use std::io;
use std::io::Read;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use handrail_agents::hook::prompt;
use handrail_agents::{Client, hook};
use handrail_base::{Ignore, json};
use handrail_home::Home;
use serde_json::Value;

use crate::Arguments;

/// Just under the entry's own timeout, about which an agent would warn.
const DEADLINE: Duration = Duration::from_millis(900);
/// No correction is nearly this long.
const MAX_PAYLOAD_BYTES: u64 = 1 << 20;

/// Keeps the prompt in a payload, if learning is on and it is a correction. That needs crates which the hook cannot link.
pub type Learn = fn(&Home, &Client, &Value) -> Result<(), Box<dyn Error>>;

pub(crate) fn run(named: &'static Client, arguments: Arguments, learn: Learn) {
    let deadline = Instant::now() + DEADLINE;
    // A panic's message could quote the prompt, and the agent logs what a hook prints.
    std::panic::set_hook(Box::new(|_| {}));
    let (tell_caller, callers) = mpsc::channel();
    // The process ends with this function, even if that thread hangs.
    let learning = std::thread::Builder::new().spawn(move || {
        let Some(payload) = read_payload() else { return };
        let caller = hook::caller(named, &payload);
        tell_caller.send(caller).ignore("the deadline has passed");
        if let Err(error) = arguments.home().map_err(Into::into).and_then(|home| learn(&home, caller, &payload)) {
            crate::warn(&format!("Handrail could not learn from this prompt: {error}"));
        }
    });
    learning.ignore("the prompt goes on, and nothing is learned from it");
    let until_done =
        std::iter::from_fn(|| callers.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok());
    if let Some(answer) = prompt::go_on(until_done.last().unwrap_or(named)) {
        crate::print(answer).ignore("the agent is gone");
    }
}

fn read_payload() -> Option<Value> {
    let (mut input, mut payload) = (io::stdin().lock(), Vec::new());
    input.by_ref().take(MAX_PAYLOAD_BYTES).read_to_end(&mut payload).ok()?;
    // An agent that cannot write all of it reports a failed hook.
    let excess = io::copy(&mut input, &mut io::sink()).ok()?;
    json::read(&payload).ok().filter(|_| excess == 0)
}
