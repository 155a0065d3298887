//! Nudges that the judge gives after a call was answered. The hook notes which calls ran, and delivers the nudges.

use std::path::PathBuf;

use handrail_agents::hook::{Dialect, Reply};
use handrail_agents::{Client, Machine, hook};
use handrail_home::late::{Mailbox, Progress};
use handrail_home::{Home, Result};
use serde_json::Value;

pub(crate) struct LateNudges<'a> {
    pub home: &'a Home,
    pub caller: &'static Client,
    pub dialect: &'a Dialect,
    pub payload: &'a Value,
}

impl LateNudges<'_> {
    fn mailbox(&self) -> Mailbox {
        Mailbox::of(self.home, &hook::session(self.caller, self.payload))
    }

    fn call(&self) -> String {
        hook::call_name(self.dialect, self.payload)
    }

    fn take(&self, has_finished: bool) -> Option<String> {
        let started_in = hook::project_folder(self.caller).map(PathBuf::from);
        let project = || started_in.clone().or_else(|| Some(self.payload.get("cwd")?.as_str()?.into()));
        let tells_of_ends = || hook::tells_of_every_end(&Machine::current(self.home.clone(), project()), self.caller);
        self.mailbox().take(has_finished.then_some(|| self.call()), || !tells_of_ends())
    }

    /// `nudge` is what the hook has to say anyway.
    pub fn after(&self, nudge: Option<String>) -> Reply {
        Reply::Pass { nudge: joined(nudge, self.take(true)) }
    }

    /// Adds the nudges about earlier calls, where the model will read them.
    pub fn add_to(&self, reply: Reply) -> Reply {
        match reply {
            Reply::Pass { nudge } if !self.dialect.nudges_afterwards => {
                Reply::Pass { nudge: joined(nudge, self.take(false)) }
            }
            Reply::Deny(why) => Reply::Deny(joined(Some(why), self.take(false)).unwrap_or_default()),
            reply => reply,
        }
    }

    /// For the `checks` of this call that the judge may still send a nudge about.
    pub fn expect(&self, checks: &[String], reply: &Reply) -> Result<()> {
        let progress = match reply {
            Reply::Pass { .. } => Progress::Passed,
            Reply::Prompt(_) => Progress::Prompted,
            Reply::Deny(_) => return Ok(()),
        };
        checks.iter().try_for_each(|check| self.mailbox().expect(check, &self.call(), progress))
    }
}

pub(crate) fn joined(first: Option<String>, second: Option<String>) -> Option<String> {
    first.into_iter().chain(second).reduce(|first, second| format!("{first}\n\n{second}"))
}
