//! The editor's sentence line.

use super::ToolChoice;
use crate::form::RuleForm;
use crate::sentence::{SeenTool, understand};

handrail_base::wire! {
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
        let seen = |ToolChoice { app, tool, mut arguments }| {
            arguments.truncate(ToolChoice::MOST_ARGUMENTS);
            SeenTool { app, name: tool, arguments }
        };
        let tools: Vec<_> = self.tools.into_iter().take(ToolChoice::MOST).map(seen).collect();
        SentenceRead { forms: understand(&self.sentence, &tools) }
    }
}
