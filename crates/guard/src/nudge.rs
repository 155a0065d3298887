//! Gets a nudge to the model, once.

use handrail_base::Ignore;
use handrail_gate::{Check, Checkpoint};
use handrail_home::{Home, notes};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::late::Late;

pub struct Nudge {
    /// With none, the judge may still have one by the time that the result comes.
    text: Option<String>,
    check: String,
    /// The call's result ends it, and the model is told if work was lost.
    checkpoint: Option<Checkpoint>,
    /// Copilot CLI joins a result's texts with nothing between them.
    needs_gap: bool,
    /// The call's id, if it comes from a client that drops the text beside `structuredContent`.
    hook_call: Option<String>,
    /// Set for an agent in which the model's code may drop the result. Its hook then hands the text over.
    copy_for: Option<String>,
    home: Home,
}

impl Nudge {
    pub fn new(
        text: Option<String>,
        checkpoint: Option<Checkpoint>,
        hook_call: Option<String>,
        checked: &Check,
    ) -> Self {
        let needs_gap = checked.call.agent == "copilot";
        let agent = handrail_base::agents::find(&checked.call.agent).filter(|agent| agent.inner_call_mark.is_some());
        let copy_for = agent.map(|agent| notes::from_guards_of(agent.id));
        Self {
            text,
            check: checked.id.clone(),
            checkpoint,
            needs_gap,
            hook_call,
            copy_for,
            home: checked.home().clone(),
        }
    }

    /// The new bytes of `line`, unless the nudge is left for the agent's hook to hand over.
    pub fn deliver(self, late: &Late, line: &[u8], result: &RawValue) -> Option<Vec<u8>> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Shape<'a> {
            #[serde(borrow)]
            structured_content: Option<&'a RawValue>,
            is_error: Option<bool>,
        }
        let own: Vec<_> = self.text.into_iter().chain(self.checkpoint.and_then(Checkpoint::finish)).collect();
        let text = late.add_to((!own.is_empty()).then(|| own.join("\n\n")).as_deref(), Some(&self.check))?;
        let text = if self.needs_gap { format!("\n\n{text}") } else { text };
        if let Some(hook) = &self.copy_for {
            notes::leave(&self.home, hook, &text).ignore("the result has the text too");
        }
        // A hook may not follow a call that failed.
        let needs_hook = |shape: Shape| shape.structured_content.is_some() && shape.is_error != Some(true);
        let is_dropped = || serde_json::from_str(result.get()).is_ok_and(needs_hook);
        match &self.hook_call {
            Some(call) if is_dropped() && notes::leave(&self.home, call, &text).is_ok() => None,
            _ => handrail_mcp_wire::with_text(line, result, &text),
        }
    }
}
