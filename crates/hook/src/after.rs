//! The hook after a call: notes what it changed, remembers what an untrusted source showed the agent, and delivers nudges.

use handrail_agents::hook::{Dialect, PendingCall, Reply};
use handrail_agents::{Client, hook};
use handrail_analysis::taint::{Origin, Settings};
use handrail_gate::Checkpoint;
use handrail_home::config::Config;
use handrail_home::{Home, Result, notes, places};

use crate::late_nudges::{LateNudges, joined};
use crate::own_tools::operations_of_others;
use crate::run::Run;

impl Run {
    pub(crate) fn after(&mut self, home: &Home, dialect: &Dialect) -> Reply {
        // The hook before the call has reported any error in the settings.
        let config = Config::load(home).or_else(|_| Config::load_for_check(home).map(|(config, _)| config)).ok();
        let checkpoint =
            config.as_ref().zip(self.call_name()).and_then(|(it, call)| Checkpoint::of_call(home, it, &call));
        let loss = checkpoint.and_then(Checkpoint::finish);
        let taint = config.map(|config| config.taint).filter(|taint| taint.enabled);
        if let Some(Err(error)) = taint.map(|taint| self.remember_output(home, dialect, &taint)) {
            self.warnings.push(format!("the values in this output are not remembered: {error}"));
        }
        let nudge = (dialect.call_key)(&self.payload).and_then(|call| notes::take(home, &call));
        LateNudges { home, caller: self.caller, dialect, payload: &self.payload }.after(joined(nudge, loss))
    }

    fn remember_output(&self, home: &Home, dialect: &Dialect, taint: &Settings) -> Result<()> {
        let Some(finished) = hook::finished(dialect, &self.payload) else { return Ok(()) };
        let origin = match finished.call {
            Some(call) => origin(home, self.caller, call, taint),
            None => Some(Origin::web_search()),
        };
        origin.map_or(Ok(()), |origin| handrail_gate::remember(home, taint, &origin, finished.sent, finished.output))
    }
}

/// A guarded server's output counts too. A value that its guard has already remembered keeps that source.
fn origin(home: &Home, caller: &'static Client, call: PendingCall, settings: &Settings) -> Option<Origin> {
    let place = places::place(home, call.cwd.as_deref(), call.started_in.as_deref());
    operations_of_others(home, caller, call).iter().find_map(|operation| Origin::of(operation, &place, settings))
}
