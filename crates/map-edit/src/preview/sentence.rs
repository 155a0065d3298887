//! The editor's sentence line.

use super::ToolChoice;
use crate::form::RuleForm;

shared! {
    pub struct Sentence {
        pub sentence: String,
        /// Those that it may be about.
        #[serde(default)]
        pub tools: Vec<ToolChoice>,
    }

    pub struct SentenceRead {
        /// The rules that it states. There are none if it is of no kind that Handrail knows.
        pub forms: Vec<RuleForm>,
    }
}

impl Sentence {
    pub fn read(self) -> SentenceRead {
        SentenceRead { forms: Vec::new() }
    }
}
