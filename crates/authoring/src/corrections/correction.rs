//! A correction as it is kept.

use handrail_analysis::Action;
use handrail_home::Timestamp;
use handrail_map_edit::corrections::Lesson;
use serde::{Deserialize, Serialize};

use crate::corrections::image::CorrectionImage;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Correction {
    pub id: String,
    #[cfg_attr(feature = "ts", ts(type = "string"))]
    pub time: Timestamp,
    pub agent: String,
    /// It never leaves this machine.
    pub project: String,
    /// What the person typed, redacted.
    pub words: String,
    /// What the agent had done or tried, redacted.
    pub action: Action,
    /// Names that action, so that saying a thing twice about it is no recurrence.
    pub step: String,
    /// Its wording is meant for every later action too.
    pub is_general: bool,
    /// The same for corrections that say the same.
    pub topic: String,
    pub image: Option<CorrectionImage>,
    /// The id of the offer that it is part of. With none, it is only a precedent.
    pub offer: Option<String>,
    /// The id of the workspace that it is for: the one that this machine was signed in to, if sharing was on.
    pub team: Option<String>,
    /// That team's server has it.
    pub shared: bool,
}

impl Correction {
    pub fn lesson(&self) -> Lesson<'_> {
        let properties = self.image.as_ref().map_or(&[][..], |image| &image.properties);
        Lesson { words: &self.words, action: &self.action, properties }
    }

    /// Until the hub has seen to its image, it is neither offered nor shared.
    pub fn awaits_image(&self) -> bool {
        self.image.as_ref().is_some_and(|image| image.source.is_some())
    }
}
