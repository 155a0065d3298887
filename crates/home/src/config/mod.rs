//! `config.toml`. A missing file means the defaults; a broken one never does.

mod followed;
mod judge;
mod read;
pub mod spend;
mod switches;
#[cfg(test)]
mod tests;
mod unread;

use std::collections::BTreeMap;
use std::time::Duration;

pub use followed::Followed;
use handrail_analysis::{taint, tool};
use handrail_base::Ignore;
use handrail_engine::map::MapError;
use handrail_engine::{OnError, builtin, map};
pub use switches::Switches;
pub use unread::Unread;

use crate::{AtPath, Home, Result, files};

#[derive(Clone, Debug, PartialEq)]
pub struct Config {
    /// How long an action waits for an answer.
    pub ask_wait: Duration,
    /// The same, for the agents that have a wait of their own.
    pub agent_ask_wait: BTreeMap<String, Duration>,
    /// A write whose check cannot be made is refused, where it would be an ask.
    pub fail_closed: bool,
    /// Such a write runs. Never set together with `fail_closed`.
    pub fail_open: bool,
    /// Monitor mode for everything.
    pub monitor: bool,
    /// `[servers]`, by the name in lower case.
    pub servers: BTreeMap<String, Switches>,
    /// Journal files older than this are removed. 0 keeps them all.
    pub keep_days: u64,
    pub checkpoints: Checkpoints,
    /// `[judge]`, or what is wrong with it.
    pub judge: Option<std::result::Result<crate::judge::Settings, Box<MapError>>>,
    /// `[builtin]` and `[optional]`.
    pub builtin: builtin::Settings,
    /// `[tools]`. The team's half is not in this file.
    pub tools: tool::Settings,
    pub spend: spend::Settings,
    pub taint: taint::Settings,
    /// `[production]`: what the user calls production, besides the usual words.
    pub production: Vec<String>,
    /// `[routes]`: whose Bazaar `routes sync` and `routes search` read.
    pub facilitator: Option<String>,
    /// The command that shows a staged review, in place of the window.
    pub diff_tool: Option<String>,
    pub unread: Vec<Unread>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            ask_wait: Duration::from_secs(120),
            agent_ask_wait: BTreeMap::new(),
            fail_closed: false,
            fail_open: false,
            monitor: false,
            servers: BTreeMap::new(),
            keep_days: 90,
            checkpoints: Checkpoints::default(),
            judge: None,
            builtin: builtin::Settings::default(),
            tools: tool::Settings::default(),
            spend: spend::Settings::default(),
            taint: taint::Settings::default(),
            production: Vec::new(),
            facilitator: None,
            diff_tool: None,
            unread: Vec::new(),
        }
    }
}

/// `[checkpoints]`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Checkpoints {
    pub enabled: bool,
    pub max_mib: u64,
    pub keep_days: u64,
}

impl Default for Checkpoints {
    fn default() -> Self {
        Self { enabled: true, max_mib: 2048, keep_days: 7 }
    }
}

/// A problem in the settings that a check goes on despite.
#[derive(Clone, Debug, PartialEq)]
pub struct Warning {
    /// For the user: the problem, and what follows from it.
    pub text: String,
    /// `None` if it is about the whole file.
    pub about: Option<MapError>,
}

impl Config {
    pub fn ask_wait_for(&self, agent: &str) -> Duration {
        self.agent_ask_wait.get(agent).copied().unwrap_or(self.ask_wait)
    }

    pub fn on_error(&self) -> OnError {
        match self {
            Self { fail_closed: true, .. } => OnError::Block,
            Self { fail_open: true, .. } => OnError::Pass,
            _ => OnError::Ask,
        }
    }

    /// Whether the user has chosen that calls run when Handrail cannot check them.
    pub fn fails_open(home: &Home) -> bool {
        Self::load_for_check(home).is_ok_and(|(config, _)| config.fail_open)
    }

    /// For whoever must not act on a misread file: any fault is an error.
    pub fn load(home: &Home) -> Result<Self> {
        text(home)?.map_or_else(|| Ok(Self::default()), |text| Self::read(&home.config().to_string_lossy(), &text))
    }

    pub fn read(file: &str, text: &str) -> Result<Self> {
        let (config, faults) = read::read(file, text)?;
        faults.into_iter().next().map_or(Ok(config), |(fault, _)| Err(Box::new(fault).into()))
    }

    /// Every fault in the text of a `config.toml`.
    pub fn lint(file: &str, text: &str) -> Vec<MapError> {
        read::read(file, text)
            .map_or_else(|fault| vec![*fault], |(_, faults)| faults.into_iter().map(|it| it.0).collect())
    }

    /// For a check, which goes on with what it can: a bad setting is read with care or skipped, and a file that does
    /// not parse gives way to its last good copy.
    pub fn load_for_check(home: &Home) -> Result<(Self, Vec<Warning>)> {
        let (file, last_good) = (home.config(), home.state().join("last-good").join("config.toml"));
        let file = file.to_string_lossy();
        let read = text(home).and_then(|text| text.map(|text| Ok((read::read(&file, &text)?, text))).transpose());
        match read {
            Ok(None) => {
                // Otherwise a typo in a later file would bring back what this one had switched off.
                files::if_present(std::fs::remove_file(last_good)).ignore("the next check tries again");
                Ok((Self::default(), Vec::new()))
            }
            Ok(Some(((config, faults), text))) => {
                files::keep_copy(&last_good, &text);
                let warning = |(fault, effect)| Warning { text: format!("{fault} {effect}"), about: Some(fault) };
                Ok((config, faults.into_iter().map(warning).collect()))
            }
            Err(error) => {
                let text = files::read_typed(&last_good, map::MAX_BYTES).ok();
                match text.and_then(|text| read::read(&file, &text).ok()) {
                    Some((mut config, _)) => {
                        config.refuse_payments(home, &error);
                        let text = format!("{error} The last good copy of it is in use.");
                        Ok((config, vec![Warning { text, about: None }]))
                    }
                    None => Err(error),
                }
            }
        }
    }

    /// For settings that stand in for a file that does not parse, whose limits may be lower and whose wallets more.
    pub fn refuse_payments(&mut self, home: &Home, fault: &crate::Error) {
        self.spend.fault = Some(fault.to_string());
        self.spend.add_wallets_meant_by(&text(home).ok().flatten().unwrap_or_default());
    }
}

fn text(home: &Home) -> Result<Option<String>> {
    let path = home.config();
    files::unless_missing(files::read_typed(&path, map::MAX_BYTES), &path).at("read", &path)
}
