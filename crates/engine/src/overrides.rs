//! What a person says of the way in which a rule judged an action.

use serde::{Deserialize, Serialize};

// The variants have no comments of their own, which would keep its JSON Schema from being a plain list of words.
/// `missed` is for a rule that should have fired and did not. `right` says that it judged well, either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum OverrideVerdict {
    #[default]
    WrongStop,
    WrongNudge,
    Missed,
    Right,
}

impl OverrideVerdict {
    pub const ALL: [Self; 4] = [Self::WrongStop, Self::WrongNudge, Self::Missed, Self::Right];

    pub fn name(self) -> &'static str {
        match self {
            Self::WrongStop => "wrong_stop",
            Self::WrongNudge => "wrong_nudge",
            Self::Missed => "missed",
            Self::Right => "right",
        }
    }

    /// To follow a rule's name.
    pub fn reported(self) -> &'static str {
        match self {
            Self::WrongStop | Self::WrongNudge => "reported as wrong",
            Self::Missed => "reported as missed",
            Self::Right => "reported as right",
        }
    }
}
