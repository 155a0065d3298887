//! Which model judges: that of `[judge]`, or else the team's. Nothing here touches the keychain or the network.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use handrail_base::text;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::config::Config;
use crate::{AtPath, Result, files};

const FORMAT: u32 = 1;
pub const USUAL_TIMEOUT: u32 = 5;
pub const USUAL_MAX_CHARS: u32 = 16_000;
pub const TIMEOUTS: RangeInclusive<u32> = 1..=600;
pub const MAX_CHARS: RangeInclusive<u32> = 200..=200_000;

/// `team` is the folder of the team's rules. A `[judge]` with a fault counts, so that its rules do not lapse in silence.
pub fn is_set_up(config: &Config, team: &Path) -> bool {
    config.judge.is_some() || Shared::path(team).exists()
}

/// Whether there is a judge for the rules that are not the team's. The team's judge gets them, and the actions that
/// they apply to, only if the member has said so.
pub fn takes_own_rules(config: &Config, team: &Path) -> bool {
    config.judge.is_some() || (Shared::path(team).exists() && Shared::has_own_rules(team))
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "JudgeApi"))]
#[serde(rename_all = "lowercase")]
pub enum Api {
    OpenAi,
    Anthropic,
    /// These two are the person's own agent, run with no tools.
    #[serde(rename = "claude-code")]
    ClaudeCode,
    Codex,
}

impl Api {
    pub const CHOICES: [(&str, Self); 4] = [
        ("openai", Self::OpenAi),
        ("anthropic", Self::Anthropic),
        ("claude-code", Self::ClaudeCode),
        ("codex", Self::Codex),
    ];

    pub fn name(self) -> &'static str {
        Self::CHOICES.into_iter().find(|(_, api)| *api == self).map_or("", |(name, _)| name)
    }

    /// What people call it, if it is an agent.
    pub fn agent(self) -> Option<&'static str> {
        match self {
            Self::OpenAi | Self::Anthropic => None,
            Self::ClaudeCode => Some("Claude Code"),
            Self::Codex => Some("Codex"),
        }
    }

    /// An agent has to start first.
    pub fn usual_timeout(self) -> u32 {
        if self.agent().is_some() { 30 } else { USUAL_TIMEOUT }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("the API is `openai` or `anthropic`, or the agent `claude-code` or `codex`")]
pub struct UnknownApi;

impl std::str::FromStr for Api {
    type Err = UnknownApi;

    fn from_str(word: &str) -> std::result::Result<Self, UnknownApi> {
        let chosen = Self::CHOICES.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(word.trim()));
        chosen.map(|(_, api)| api).ok_or(UnknownApi)
    }
}

/// `[judge]`
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "JudgeSettings"))]
pub struct Settings {
    pub api: Api,
    /// Empty for an agent.
    pub url: String,
    /// For an agent it may be empty, which leaves the choice to the agent.
    pub model: String,
    /// For questions with images. Left out, `model` gets them.
    pub vision_model: Option<String>,
    /// In seconds, for one whole exchange.
    pub timeout: u32,
    /// A longer action is "cannot tell".
    pub max_chars: u32,
}

/// A setting that cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{message}. {advice}")]
pub struct Unfit {
    pub key: &'static str,
    pub message: String,
    pub advice: String,
}

impl Settings {
    /// For an agent, as it is set up itself.
    pub fn of_agent(api: Api) -> Self {
        let (url, model, vision_model) = Default::default();
        Self { api, url, model, vision_model, timeout: api.usual_timeout(), max_chars: USUAL_MAX_CHARS }
    }

    /// The model's name, or the agent's, for people.
    pub fn name(&self) -> String {
        match self.api.agent() {
            Some(agent) if self.model.is_empty() => agent.to_owned(),
            Some(agent) => format!("{agent} with {}", self.model),
            None => self.model.clone(),
        }
    }

    /// Gives the base address, if every setting can be used. An agent has none.
    pub fn check(&self) -> std::result::Result<Option<Url>, Unfit> {
        let unfit = |key, fault: &str, advice: &str| Unfit {
            key,
            message: format!("the judge's `{key}` {fault}"),
            advice: advice.to_owned(),
        };
        // The address is not repeated, since it may contain a secret.
        let url = Url::parse(self.url.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let is_agent = self.api.agent().is_some();
        if is_agent && !self.url.trim().is_empty() {
            return Err(unfit("url", "is not for an agent, which has its own", "Take it out."));
        }
        if !is_agent && url.is_none() {
            return Err(unfit("url", "is not a web address", "Write it like http://127.0.0.1:11434/v1."));
        }
        if url.as_ref().is_some_and(|url| !url.username().is_empty() || url.password().is_some()) {
            return Err(unfit("url", "contains a name or a password", "Take it out, and give the key by itself."));
        }
        let model = (!is_agent || !self.model.is_empty()).then_some(&self.model);
        for (key, name) in [("model", model), ("vision_model", self.vision_model.as_ref())] {
            if name.is_some_and(|name| name.trim().is_empty() || text::one_line(name, 200) != *name) {
                return Err(unfit(key, "is not a model's name", "Give the name as the endpoint lists it."));
            }
        }
        let numbers =
            [("timeout", self.timeout, TIMEOUTS, "seconds"), ("max_chars", self.max_chars, MAX_CHARS, "characters")];
        match numbers.into_iter().find(|(_, number, range, _)| !range.contains(number)) {
            Some((key, _, range, unit)) => {
                Err(unfit(key, "is out of range", &format!("Give {} to {} {unit}.", range.start(), range.end())))
            }
            None => Ok(url),
        }
    }
}

/// The judge that the team's server provides. It has a file of its own, so that a check learns of it by one stat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shared {
    pub model: String,
    pub timeout: u32,
    pub max_chars: u32,
}

impl Shared {
    fn path(team: &Path) -> PathBuf {
        team.join("judge.json")
    }

    pub fn load(team: &Path) -> Result<Option<Self>> {
        files::load_json(&Self::path(team), FORMAT)
    }

    fn consent(team: &Path) -> PathBuf {
        team.join("judge-own-rules")
    }

    pub fn has_own_rules(team: &Path) -> bool {
        Self::consent(team).exists()
    }

    /// It lasts until the machine signs out.
    pub fn give_own_rules(team: &Path, is_given: bool) -> Result<()> {
        let path = Self::consent(team);
        match is_given {
            true => files::replace_private(&path, b"", files::Durability::Synced),
            false => files::if_present(std::fs::remove_file(&path)).map(drop).at("remove", &path),
        }
    }

    pub(crate) fn save(team: &Path, judge: Option<&Self>) -> Result<()> {
        let path = Self::path(team);
        match judge {
            Some(judge) => files::save_json(&path, FORMAT, judge),
            None => files::if_present(std::fs::remove_file(&path)).map(drop).at("remove", &path),
        }
    }
}
