//! `config.toml`. A missing file means the defaults; a broken one is an error.

use std::collections::BTreeMap;
use std::time::Duration;

use handrail_engine::map::{self, Table};

use crate::{AtPath, Home, Result, files};

const FORMAT: u64 = 1;
const KEYS: &[&str] = &["format", "ask_wait", "fail_closed", "agents", "journal"];
/// The clients that can have a table under `agents`.
pub const AGENTS: &[&str] =
    &["claude-code", "codex", "gemini", "copilot", "cursor", "vscode", "claude-desktop", "windsurf"];

#[derive(Clone, Debug, PartialEq)]
pub struct Config {
    /// How long an action waits for an answer.
    pub ask_wait: Duration,
    /// The same, for the agents that have a wait of their own.
    pub agent_ask_wait: BTreeMap<String, Duration>,
    /// The hook blocks writes when a check cannot be made.
    pub fail_closed: bool,
    /// Journal files older than this are removed. 0 keeps them all.
    pub keep_days: u64,
}

impl Default for Config {
    fn default() -> Self {
        Self { ask_wait: Duration::from_secs(120), agent_ask_wait: BTreeMap::new(), fail_closed: false, keep_days: 90 }
    }
}

impl Config {
    pub fn ask_wait_for(&self, agent: &str) -> Duration {
        self.agent_ask_wait.get(agent).copied().unwrap_or(self.ask_wait)
    }

    pub fn load(home: &Home) -> Result<Self> {
        let path = home.config();
        match files::if_present(files::read_typed(&path, map::MAX_BYTES)).at("read", &path)? {
            Some(text) => Self::read(&path.to_string_lossy(), &text),
            None => Ok(Self::default()),
        }
    }

    pub fn read(file: &str, text: &str) -> Result<Self> {
        let document = map::document(file, text)?;
        let root = Table::root(file, &document);
        if let Some(format) = root.whole_number("format")?.filter(|format| *format != FORMAT) {
            let message = format!("this version of Handrail reads format {FORMAT}, not {format}");
            return Err(root.error("format", message, "Update Handrail.").into());
        }
        root.allow_only(KEYS)?;
        let mut config = Self::default();
        if let Some(seconds) = root.whole_number("ask_wait")? {
            config.ask_wait = Duration::from_secs(seconds);
        }
        config.fail_closed = root.flag("fail_closed")?.unwrap_or_default();
        if let Some(agents) = root.table("agents")? {
            agents.allow_only(AGENTS)?;
            for id in AGENTS {
                let Some(agent) = agents.table(id)? else { continue };
                agent.allow_only(&["ask_wait"])?;
                let wait = agent.whole_number("ask_wait")?.map(Duration::from_secs);
                config.agent_ask_wait.extend(wait.map(|wait| (id.to_string(), wait)));
            }
        }
        if let Some(journal) = root.table("journal")? {
            journal.allow_only(&["keep_days"])?;
            config.keep_days = journal.whole_number("keep_days")?.unwrap_or(config.keep_days);
        }
        Ok(config)
    }
}
