//! What the journal contains.

use handrail_analysis::Action;
use handrail_base::{redact, text};
use handrail_engine::judging::Heard;
use handrail_engine::map::Source;
use handrail_engine::{Decision, Outcome, OverrideVerdict};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub const FORMAT: u32 = 1;
/// A longer text in an action is cut, and marked as cut.
const MAX_TEXT_CHARACTERS: usize = 4096;
const MAX_LIST_ITEMS: usize = 256;
/// A record nests a few levels deeper than its action, and must stay within what JSON readers accept.
const MAX_DEPTH: usize = 64;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub format: u32,
    pub seq: u64,
    pub time: Timestamp,
    #[serde(flatten)]
    pub event: Event,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    Check {
        id: String,
        agent: String,
        project: String,
        action: Box<Action>,
        /// Kept for a stop that a person may lift for one retry.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        digest: Option<String>,
        #[serde(flatten)]
        circumstances: Circumstances,
        #[serde(flatten)]
        decision: Box<Decision>,
    },
    /// How the ask of the check `id` ended.
    Outcome {
        id: String,
        #[serde(flatten)]
        outcome: Outcome,
    },
    /// What the judge made of rules that the check `id` did not wait for.
    Judged { id: String, heard: Vec<Heard> },
    /// Someone's report on how a rule judged the check `id`.
    Override {
        id: String,
        rule: String,
        reason: String,
        #[serde(default)]
        verdict: OverrideVerdict,
        /// Whose rule it is. The check does not say so for one that did not fire.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        source: Option<Source>,
    },
    /// A person accepted or declined a suggested change to `rule`. `words` says what changed, or why not.
    Offer { offer: String, rule: String, accepted: bool, by: String, via: String, words: Option<String> },
    /// A person changed what stands: a pause, a grant, being away.
    Standing { by: String, change: String },
    /// A step of staged review.
    Review(super::ReviewStep),
    /// Retention removed every record up to this one.
    Pruned { through: u64, through_hash: String },
    /// The file `head` was gone, so records before this one may have been removed.
    HeadLost,
    /// Written by a later version.
    #[serde(other)]
    Unknown,
}

/// What is known about a call besides its action. None of it goes to a team.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Circumstances {
    /// The agent's own id for its session. A guard is not told that, and makes one up.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub session: Option<String>,
    /// The project's git branch. It is not looked up for a read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    /// What the agent says that the call is for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
}

impl Circumstances {
    const GUARD: &str = "guard-";

    pub fn of_new_guard() -> Self {
        Self { session: Some(format!("{}{}", Self::GUARD, handrail_home::new_id())), ..Self::default() }
    }

    pub fn is_of_guard(&self) -> bool {
        self.session.as_ref().is_some_and(|session| session.starts_with(Self::GUARD))
    }
}

impl Event {
    /// The check that this is, or is about.
    pub fn check_id(&self) -> Option<&str> {
        match self {
            Self::Check { id, .. } | Self::Outcome { id, .. } | Self::Override { id, .. } => Some(id),
            Self::Judged { id, .. } => Some(id),
            Self::Review(_) => None,
            Self::Offer { .. } | Self::Standing { .. } | Self::Pruned { .. } | Self::HeadLost | Self::Unknown => None,
        }
    }

    /// The event as it is stored: secrets redacted, and long texts cut.
    pub fn to_stored(&self) -> serde_json::Result<Value> {
        let mut stored = serde_json::to_value(self)?;
        shorten(&mut stored, 0);
        redact::json(&mut stored);
        Ok(stored)
    }
}

fn shorten(value: &mut Value, depth: usize) {
    match value {
        Value::Array(_) | Value::Object(_) if depth == MAX_DEPTH => *value = "… [nested too deep to keep]".into(),
        Value::String(string) if string.len() > MAX_TEXT_CHARACTERS => {
            // Cutting inside a word could leave the start of a token that is no longer recognised as one.
            let limit = string.floor_char_boundary(MAX_TEXT_CHARACTERS);
            let kept = string.get(..limit).unwrap_or_default();
            let whole_words = kept.rfind(char::is_whitespace).filter(|end| limit - end < 256).unwrap_or(limit);
            *string = text::clip(string, kept.get(..whole_words).unwrap_or_default().chars().count());
        }
        Value::Array(items) => {
            // Only free-form arguments lie this deep. The lists above them have types, which a mark would break.
            if depth > 2 && items.len() > MAX_LIST_ITEMS && !items.iter().all(Value::is_u64) {
                let cut = items.len() - MAX_LIST_ITEMS;
                items.truncate(MAX_LIST_ITEMS);
                items.push(format!("… [{cut} more items]").into());
            }
            items.iter_mut().for_each(|item| shorten(item, depth + 1));
        }
        Value::Object(fields) => {
            // The end of a command may say that its start is secret, as in `echo … > .env`.
            let is_long = |field: &&mut Value| field.as_str().is_some_and(|text| text.len() > MAX_TEXT_CHARACTERS);
            fields.get_mut("command").filter(is_long).into_iter().for_each(redact::json);
            fields.values_mut().for_each(|field| shorten(field, depth + 1));
        }
        _ => {}
    }
}
