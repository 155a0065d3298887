//! Gives the one answer, in time.

use std::io::Write;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use handrail_agents::hook::{Dialect, Reply};
use handrail_base::Ignore;
use handrail_engine::message;
use serde_json::Value;

const REFUSAL_CODE: u8 = 2;

/// Set by whoever answers first. It is held while the answer is written.
static HAS_ANSWERED: Mutex<bool> = Mutex::new(false);

/// The exit code. An error means that the agent is gone.
pub(crate) fn answer(dialect: &Dialect, payload: &Value, reply: Reply, warning: Option<String>) -> std::io::Result<u8> {
    let mut has_answered = HAS_ANSWERED.lock().unwrap_or_else(PoisonError::into_inner);
    *has_answered = true;
    write(dialect, payload, reply, warning)
}

fn write(dialect: &Dialect, payload: &Value, reply: Reply, warning: Option<String>) -> std::io::Result<u8> {
    match reply {
        Reply::Deny(reason) | Reply::Prompt(reason) if dialect.refuses_by_exit_code => {
            writeln!(std::io::stderr(), "{reason}").ignore("the exit code refuses the call by itself");
            Ok(REFUSAL_CODE)
        }
        reply => (dialect.write)(payload, reply, warning).map_or(Ok(()), crate::print).map(|()| 0),
    }
}

/// Refuses the call and ends the process, unless it has been answered by then. The agent would run it soon after.
pub(crate) fn refuse_after(deadline: Duration, dialect: &'static Dialect) -> std::io::Result<()> {
    let watch = move || {
        std::thread::sleep(deadline);
        let has_answered = HAS_ANSWERED.lock().unwrap_or_else(PoisonError::into_inner);
        if !*has_answered {
            let code = write(dialect, &Value::Null, Reply::Deny(message::too_slow()), None);
            std::process::exit(code.unwrap_or(REFUSAL_CODE).into());
        }
    };
    std::thread::Builder::new().spawn(watch).map(drop)
}
