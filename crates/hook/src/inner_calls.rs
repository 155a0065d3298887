//! Calls that the model's own code makes. The model reads only what that code returns, so whatever Handrail says about
//! such a call waits for the next result that the model does read.

use handrail_agents::hook;
use handrail_agents::hook::Reply;
use handrail_base::Ignore;
use handrail_home::{Home, notes};
use serde_json::json;

use crate::late_nudges::joined;
use crate::run::{PASS, Run};

impl Run {
    pub(crate) fn is_inner(&self) -> bool {
        let id = || (self.caller.dialect?.call_key)(&self.payload);
        self.caller.inner_call_mark.is_some_and(|mark| id().is_some_and(|id| id.contains(mark)))
    }

    /// `reply` is the answer to this payload, before or after the call.
    pub(crate) fn for_the_model(&self, home: &Home, reply: Reply) -> Reply {
        if self.caller.inner_call_mark.is_none() {
            return reply;
        }
        let session = hook::session(self.caller, &self.payload);
        let keep = |text: &str| notes::leave(home, &session, text).ignore("the journal has it, and a refusal stands");
        match reply {
            Reply::Deny(reason) if self.is_inner() && self.caller.hides_inner_refusals => {
                keep(&reason);
                Reply::Deny(reason)
            }
            Reply::Pass { nudge } if self.has_run => {
                let from_guard = notes::take(home, &notes::from_guards_of(self.caller.id));
                if self.is_inner() {
                    [nudge, from_guard].iter().flatten().for_each(|text| keep(text));
                    return PASS;
                }
                let is_in_result =
                    |text: &String| self.payload.to_string().contains(json!(text).to_string().trim_matches('"'));
                let earlier = joined(notes::take(home, &session), from_guard.filter(|text| !is_in_result(text)));
                Reply::Pass { nudge: joined(earlier, nudge) }
            }
            Reply::Pass { nudge: Some(nudge) } if self.is_inner() => {
                keep(&nudge);
                PASS
            }
            other => other,
        }
    }
}
