//! Gets a nudge to the model, once.

use handrail_store::{Home, notes};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::replies;

pub struct Nudge {
    pub text: String,
    /// The call's id, if it comes from a client that drops the text beside `structuredContent`.
    pub hook_call: Option<String>,
    pub home: Home,
}

impl Nudge {
    /// The new bytes of `line`, unless the nudge is left for the agent's hook to hand over.
    pub fn deliver(&self, line: &[u8], result: &RawValue) -> Option<Vec<u8>> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Shape<'a> {
            #[serde(borrow)]
            structured_content: Option<&'a RawValue>,
        }
        let is_structured =
            || serde_json::from_str::<Shape>(result.get()).is_ok_and(|r| r.structured_content.is_some());
        match &self.hook_call {
            Some(call) if is_structured() && notes::leave(&self.home, call, &self.text).is_ok() => None,
            _ => replies::with_text(line, result, &self.text),
        }
    }
}
