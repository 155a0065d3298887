//! How an agent's files spell a hook, and how it treats one.

use std::path::{Path, PathBuf};
use std::time::Duration;

use handrail_base::agents::switches::is_on;
use handrail_base::agents::{Agent, Role, Scope};
use handrail_base::document::Document;
use serde_json::Value;

use crate::Machine;
use crate::agents::claude_code;
use crate::hook::neutral;
use crate::launch::{HookLine, Shell};

/// Codex distrusts a hook's entry when it changes. So its timeout is long, and the wait is a setting.
pub(crate) const HOOK_TIMEOUT_SECONDS: u64 = 3600;
/// A hook that times out lets the call run, so it has answered well before.
pub const LONGEST_ASK_WAIT: Duration = Duration::from_secs(HOOK_TIMEOUT_SECONDS - 60);
pub(crate) const STATUS_LINE: &str = "Handrail is checking this";

pub(crate) struct Hooks {
    /// The word after `handrail hook`.
    pub agent: &'static str,
    /// The agent whose row names the hook files.
    pub owner: &'static Agent,
    /// The events that can refuse a call, each with its matcher. The first is the one for a shell command.
    pub before: &'static [(&'static str, Option<&'static str>)],
    /// The events after a call. They hand over nudges, and show the output that taint remembers.
    pub after: &'static [&'static str],
    /// Where in the file the hooks stand.
    pub key: &'static [&'static str],
    pub layout: Layout,
    /// What the agent needs in other files before it loads this one.
    pub announcements: fn() -> Vec<Setting>,
    /// Why adding the hook would harm the user's own setup.
    pub obstacle: fn(&Machine) -> Option<String>,
    /// The file needs `"version": 1`.
    pub versioned: bool,
    pub patience: Patience,
    pub windows_shell: Shell,
    /// A POSIX line runs on Windows only if Git Bash is installed.
    pub needs_git_bash: bool,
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
    /// Where a reply refuses, as a JSON pointer, and with which word. `None` if only the exit code does.
    pub denial: Option<(&'static str, &'static str)>,
    pub prompt: Option<PromptHook>,
    pub policy: Option<&'static Policy>,
}

/// The system-wide file in which an administrator's hook stands.
pub(crate) struct Policy {
    pub file: fn(&Machine) -> PathBuf,
    pub entry: fn(String, &HookLine) -> Value,
    /// The switch there that keeps hooks on whatever the user's settings say, if the agent needs one.
    pub pin: Option<fn(&Document) -> Key>,
    /// Why the agent will not run that hook for this user.
    pub switched_off: fn(&Machine, &Installed) -> Option<String>,
}

/// Where Handrail's entries stand in the hook file.
#[derive(Clone, Copy)]
pub(crate) enum Layout {
    /// Each event lists groups, each with a matcher and a list of entries.
    Groups,
    /// Each event lists its entries.
    Lists,
    /// One list has all entries, and each names its event. With `has_names`, each needs a `name` of its own too.
    Tables { event_key: &'static str, has_names: bool },
    /// The file is the JavaScript bridge, and the agent loads its adapter of this name.
    Plugin(&'static str),
}

/// A file's role, a key in it, and the value.
pub(crate) type Setting = (Role, Key, Value);
pub(crate) type Key = &'static [&'static str];

/// How long the agent lets a hook take, less a margin.
#[derive(Clone, Copy)]
pub(crate) struct Patience {
    /// The longest wait for an answer. After it the call is refused, and a later approval covers its retry.
    pub ask: Duration,
    /// Set where the agent's limit is so near that a slow check could pass it. The call is then refused.
    pub deadline: Option<Duration>,
}

impl Patience {
    /// For an agent that allows a hook ten minutes.
    pub const TEN_MINUTES: Self = Self { ask: Duration::from_secs(570), deadline: Some(Duration::from_secs(590)) };
}

impl Hooks {
    /// Entries and payloads in the form that most agents took over from Claude Code.
    pub const fn usual(agent: &'static Agent) -> Self {
        Self {
            agent: agent.id,
            owner: agent,
            before: &[("PreToolUse", None)],
            after: &["PostToolUse"],
            key: &["hooks"],
            layout: Layout::Groups,
            announcements: Vec::new,
            obstacle: |_| None,
            versioned: false,
            patience: Patience { ask: LONGEST_ASK_WAIT, deadline: None },
            windows_shell: Shell::PowerShell,
            needs_git_bash: true,
            blocks_if_absent: false,
            fail_closed: None,
            entry: claude_code::entry,
            notice: system_message,
            switched_off: |_, _| None,
            at_risk: |_| None,
            settings: |_| Vec::new(),
            needs_trust: false,
            shell_payload: claude_code::shell_payload,
            denial: Some(("/hookSpecificOutput/permissionDecision", "deny")),
            prompt: None,
            policy: None,
        }
    }

    pub const fn plugin_of(agent: &'static Agent, adapter: &'static str) -> Self {
        Self {
            before: &[("before", None)],
            after: &["after"],
            layout: Layout::Plugin(adapter),
            shell_payload: |command| neutral::shell_payload("bash", command),
            denial: Some(neutral::DENIAL),
            ..Self::usual(agent)
        }
    }

    /// Why calls may run unchecked although the agent seems to run the hook.
    pub fn why_at_risk(&self, machine: &Machine) -> Option<String> {
        (self.at_risk)(machine).or_else(|| {
            let name = self.owner.config_variables.split_whitespace().find(|name| machine.variable(name).is_some())?;
            Some(format!("the environment sets `{name}`, so it may read settings that Handrail has not seen"))
        })
    }

    /// Why the agent will not run the hook, though its entries are there.
    pub fn why_off(&self, machine: &Machine, installed: &Installed) -> Option<String> {
        (self.switched_off)(machine, installed).or_else(|| {
            let mut names = self.owner.off_variables.split_whitespace();
            let name = names.find(|name| machine.variables.get(*name).is_some_and(|value| is_on(value)))?;
            Some(format!("the environment sets `{name}`"))
        })
    }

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

impl Installed<'_> {
    /// That of the entry for a shell command.
    pub fn name(&self) -> Option<&str> {
        self.document.get(self.entries.first()?)?.get("name")?.text()
    }

    pub fn has_entry_with(&self, key: &str, value: bool) -> bool {
        self.entries.iter().any(|at| self.document.get(at).and_then(|entry| entry.get(key)?.flag()) == Some(value))
    }
}

pub(crate) fn system_message(text: &str) -> String {
    serde_json::json!({ "systemMessage": text }).to_string()
}
