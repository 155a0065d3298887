//! `handrail hook`, when the sidecar hands it over: this program can also learn from a prompt.

use std::error::Error;

use handrail_agents::Client;
use handrail_agents::hook::prompt;
use handrail_authoring::corrections::{Heard, Learning, Trail};
use handrail_home::Home;
pub use handrail_hook::Arguments;
use handrail_team::Account;
use serde_json::Value;

use super::Exit;

pub fn run(arguments: Arguments) -> Exit {
    Exit::Passed(handrail_hook::run(arguments, learn))
}

fn learn(home: &Home, caller: &Client, payload: &Value) -> Result<(), Box<dyn Error>> {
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
    Ok(handrail_authoring::corrections::learn(home, learning, heard, &steps)?)
}
