//! A fault in a map's file, and what it means for a check.

use std::fmt;

use handrail_engine::map::MapError;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fault {
    pub error: MapError,
    pub harm: Harm,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Harm {
    /// Every rule of the map is sound.
    Nothing,
    /// The sound rules are loaded, and the others cannot be told.
    FaultyRules,
    /// The file does not parse, and its last good copy is loaded.
    LastGood,
    /// Some or all of the map's rules are not loaded.
    MissingRules,
}

impl Fault {
    pub(super) fn missing_rules(error: MapError) -> Self {
        Self { error, harm: Harm::MissingRules }
    }
}

impl Harm {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Nothing => "The map's rules still apply.",
            Self::FaultyRules => {
                "The map's valid rules apply, and a stop or ask rule with an error asks wherever it might apply."
            }
            Self::LastGood => "The last good copy of this map is in use.",
            Self::MissingRules => "Rules of this map cannot be read, so no write can be checked in full.",
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {}", self.error, self.harm.in_words())
    }
}
