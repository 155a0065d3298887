//! How an agent behaves, beyond the plain facts in its row of [`handrail_base::agents`]. Each file under `agents` fills
//! in one [`Client`].

mod hooks;
mod servers;

use std::ops::Deref;
use std::path::PathBuf;
use std::time::Duration;

use handrail_base::agents::{Agent, Role, Scope};
pub use hooks::LONGEST_ASK_WAIT;
pub(crate) use hooks::*;
pub(crate) use servers::*;

use crate::Machine;
use crate::hook::Dialect;

pub struct Client {
    pub agent: &'static Agent,
    /// Whether the real program was run against Handrail. The others follow their documentation.
    pub tried: bool,
    /// What makes it read its files again.
    pub restart: &'static str,
    /// It drops the text beside a result's `structuredContent`, so some of a guard's nudges need its hook.
    pub needs_hook_for_nudges: bool,
    /// When it refuses a call that the model's code makes, it does not pass the reason on.
    pub hides_inner_refusals: bool,
    /// The environment variables that affect its hooks, apart from those that move its folders.
    pub(crate) variables: &'static [&'static str],
    pub(crate) is_installed: fn(&Machine, &Agent) -> bool,
    /// Whether its reader takes comments and trailing commas.
    pub(crate) reads_comments: bool,
    pub(crate) servers: Servers,
    pub(crate) hooks: Option<&'static Hooks>,
    pub dialect: Option<&'static Dialect>,
    pub(crate) work_log: Option<WorkLog>,
}

/// How to tell a shell command in the agent's own records, which have a line for each event.
pub(crate) struct WorkLog {
    /// The line has all the texts of one of these lists.
    pub marks: &'static [&'static [&'static str]],
    /// What stands before its time, which is in RFC 3339 or in milliseconds.
    pub time_after: &'static str,
}

impl WorkLog {
    pub const fn of(marks: &'static [&'static [&'static str]]) -> Option<Self> {
        Some(Self { marks, time_after: r#""timestamp":""# })
    }
}

impl Client {
    /// One with no hooks, which follows MCP's conventions and was never run against Handrail.
    pub(crate) const fn usual(agent: &'static Agent, restart: &'static str) -> Self {
        Self {
            agent,
            tried: false,
            restart,
            needs_hook_for_nudges: false,
            hides_inner_refusals: false,
            variables: &[],
            is_installed: |machine, agent| machine.has_folder_of(agent) || machine.has_program_of(agent),
            reads_comments: false,
            servers: Servers::USUAL,
            hooks: None,
            dialect: None,
            work_log: None,
        }
    }

    /// For how long its hook can hold a call for an answer.
    pub fn longest_ask_wait(&self) -> Duration {
        self.hooks.map_or(LONGEST_ASK_WAIT, |hooks| hooks.patience.ask)
    }

    /// When the hook has to give up and refuse the call. A plugin keeps that time itself.
    pub fn hook_deadline(&self) -> Option<Duration> {
        self.hooks.filter(|hooks| !matches!(hooks.layout, Layout::Plugin(_)))?.patience.deadline
    }

    /// The user's own files of MCP servers, whether or not they exist.
    pub(crate) fn server_files(&self, machine: &Machine) -> Vec<PathBuf> {
        (self.servers.in_use)(machine.files(self, Scope::User, Role::Servers))
    }
}

impl Deref for Client {
    type Target = Agent;

    fn deref(&self) -> &Agent {
        self.agent
    }
}
