//! How an agent behaves, beyond the plain facts in its row of [`handrail_base::agents`]. Each file under `agents` fills
//! in one [`Client`].

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::time::Duration;

use handrail_base::agents::{Agent, Role, Scope};
use handrail_base::document::Document;
use serde_json::Value;

use crate::Machine;
use crate::hook::Dialect;
use crate::launch::{HookLine, Shell};

/// Codex distrusts a hook's entry when it changes. So its timeout is long, and the wait is a setting.
pub(crate) const HOOK_TIMEOUT_SECONDS: u64 = 3600;
/// A hook that times out lets the call run, so it has answered well before.
pub const LONGEST_ASK_WAIT: Duration = Duration::from_secs(HOOK_TIMEOUT_SECONDS - 60);
pub(crate) const STATUS_LINE: &str = "Handrail is checking this";

pub struct Client {
    pub agent: &'static Agent,
    /// Whether the real program was run against Handrail. The others follow their documentation.
    pub tried: bool,
    /// What makes it read its files again.
    pub restart: &'static str,
    /// It drops the text beside a result's `structuredContent`, so some of a guard's nudges need its hook.
    pub needs_hook_for_nudges: bool,
    /// The environment variables that affect its hooks, apart from those that move its folders.
    pub(crate) variables: &'static [&'static str],
    pub(crate) is_installed: fn(&Machine, &Agent) -> bool,
    /// Whether its reader takes comments and trailing commas.
    pub(crate) reads_comments: bool,
    pub(crate) servers: Servers,
    pub(crate) hooks: Option<&'static Hooks>,
    pub dialect: Option<&'static Dialect>,
}

impl Client {
    /// One with no hooks, which follows MCP's conventions and was never run against Handrail.
    pub(crate) const fn usual(agent: &'static Agent, restart: &'static str) -> Self {
        Self {
            agent,
            tried: false,
            restart,
            needs_hook_for_nudges: false,
            variables: &[],
            is_installed: |machine, agent| machine.has_folder_of(agent) || machine.has_program_of(agent),
            reads_comments: false,
            servers: Servers::USUAL,
            hooks: None,
            dialect: None,
        }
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

pub(crate) struct Servers {
    pub key: &'static str,
    /// Picks, from the user's files in the agent's row, those that it reads.
    pub in_use: fn(Vec<PathBuf>) -> Vec<PathBuf>,
    /// Adds to a new entry's `command` and `args` whatever else the agent needs.
    pub complete_entry: fn(&mut Vec<(&'static str, Value)>),
    /// The key under which the user's file keeps each project's servers.
    pub projects_key: Option<&'static str>,
    /// For how many seconds a call can wait, if the client sets a limit.
    pub call_timeout: Option<u64>,
    /// A server's own timeout, and how many of its units make a second.
    pub timeout_key: Option<(&'static str, u64)>,
    /// `$NAME` is expanded, and not only `${NAME}`.
    pub expands_bare_variables: bool,
    /// `command` may contain a whole command line.
    pub splits_command: bool,
    pub remote: RemoteForm,
}

/// How the client spells a remote server's entry.
pub(crate) struct RemoteForm {
    pub address_key: &'static str,
    /// A key that also says that the transport is Streamable HTTP.
    pub http_address_key: Option<&'static str>,
    pub headers_key: &'static str,
    pub needs_type: bool,
    /// What stands before the name in `${NAME}`.
    pub variable_prefix: &'static str,
    /// It expands nothing, and hands a server only the variables that the entry names.
    pub forwards_variables: bool,
}

impl RemoteForm {
    pub const USUAL: Self = Self {
        address_key: "url",
        http_address_key: None,
        headers_key: "headers",
        needs_type: true,
        variable_prefix: "",
        forwards_variables: false,
    };
}

impl Servers {
    pub const USUAL: Self = Self {
        key: "mcpServers",
        in_use: |files| files,
        complete_entry: |_| {},
        projects_key: None,
        // The default of the MCP libraries, for a client that documents none.
        call_timeout: Some(60),
        timeout_key: None,
        expands_bare_variables: false,
        splits_command: false,
        remote: RemoteForm::USUAL,
    };

    /// Whether the client would take a `$` in this word for the start of a variable.
    pub fn expands(&self, word: &str) -> bool {
        word.split('$').skip(1).any(|rest| {
            let starts_name = rest.starts_with(|letter: char| letter.is_ascii_alphanumeric() || letter == '_');
            rest.starts_with('{') || (self.expands_bare_variables && starts_name)
        })
    }
}

pub(crate) struct Hooks {
    /// The word after `handrail hook`.
    pub agent: &'static str,
    /// The agent whose row names the hook files.
    pub owner: &'static Agent,
    /// The events that can refuse a call, each with its matcher. The first is the one for a shell command.
    pub before: &'static [(&'static str, Option<&'static str>)],
    /// The events after a call. They hand over nudges, and show the output that taint remembers.
    pub after: &'static [&'static str],
    /// Entries stand in groups, and the group has the matcher.
    pub grouped: bool,
    /// The file needs `"version": 1`.
    pub versioned: bool,
    pub windows_shell: Shell,
    /// The agent blocks every call when the hook's program is missing.
    pub blocks_if_absent: bool,
    /// The key and value with which an entry blocks the call when its hook fails.
    pub fail_closed: Option<fn() -> (&'static str, Value)>,
    /// Makes an entry, from the line as the machine's shell takes it.
    pub entry: fn(String, &HookLine) -> Value,
    /// A reply that lets the call pass and tells the user this.
    pub notice: fn(&str) -> String,
    /// Why the agent will not run the hook, though its entries are there.
    pub switched_off: fn(&Machine, &Installed) -> Option<String>,
    /// Why calls may run unchecked although the agent seems to run the hook. It may read many files.
    pub at_risk: fn(&Machine) -> Option<String>,
    /// The files that can switch the hook off, whether or not they exist.
    pub settings: fn(&Machine) -> Vec<PathBuf>,
    /// The agent skips a hook until the user has trusted it, so only a real call proves that it runs.
    pub needs_trust: bool,
    /// What the agent sends before it runs this shell command.
    pub shell_payload: fn(&str) -> Value,
    /// Where a reply says `deny`, as a JSON pointer.
    pub denial: &'static str,
    pub prompt: PromptHook,
}

impl Hooks {
    pub fn user_file(&self, machine: &Machine) -> PathBuf {
        machine.file(self.owner, Scope::User, Role::Hooks)
    }

    pub fn project_file(&self, machine: &Machine) -> Option<PathBuf> {
        machine.files(self.owner, Scope::Project, Role::Hooks).pop()
    }
}

/// The hook that sees what the person types, for learning from corrections.
#[derive(Clone, Copy)]
pub(crate) struct PromptHook {
    pub event: &'static str,
    /// In the entry's own unit. Past it the agent goes on with the prompt, so it applies even if Handrail never starts.
    pub timeout: u64,
    /// For an agent that needs an answer: the one that lets the prompt go on as it is.
    pub go_on: Option<&'static str>,
}

impl PromptHook {
    pub const USUAL: Self = Self { event: "UserPromptSubmit", timeout: 1, go_on: None };
}

/// A file that has Handrail's hook in it.
pub(crate) struct Installed<'a> {
    pub path: &'a Path,
    pub document: &'a Document,
    /// Where each of Handrail's entries stands.
    pub entries: &'a [Vec<String>],
}

pub(crate) fn system_message(text: &str) -> String {
    serde_json::json!({ "systemMessage": text }).to_string()
}
