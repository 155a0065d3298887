//! What members have told their agents to do differently.

use handrail_analysis::Action;
use jiff::Timestamp;

handrail_base::wire! {
    /// `POST /v1/corrections` gives it back as it is kept: redacted again. Sending it again changes nothing.
    pub struct TeamCorrection {
        /// Chosen by the member's machine.
        pub id: String,
        #[cfg_attr(feature = "ts", ts(type = "string"))]
        #[cfg_attr(feature = "schema", schemars(with = "crate::Time"))]
        pub time: Timestamp,
        pub agent: String,
        pub words: String,
        /// The action that it corrects, with its file named from the project.
        pub action: Action,
        /// What a model saw in the image that it refers to. The image itself is never sent.
        #[serde(default)]
        pub properties: Vec<String>,
    }

    /// `GET /v1/corrections`: the caller's own, newest first. No role can list another member's.
    pub struct TeamCorrections {
        pub corrections: Vec<TeamCorrection>,
    }
}
