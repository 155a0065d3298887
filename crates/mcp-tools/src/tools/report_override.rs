use handrail_engine::OverrideVerdict;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Caller, Tool};
use crate::{Report, Result};

#[derive(Deserialize, JsonSchema)]
pub struct ReportOverride {
    /// The check's id, from check_action or from the message that stopped the action.
    check: String,
    /// The rule that judged wrongly, as `rule` or `map/rule`.
    rule: String,
    /// Why it is wrong here, in the user's words if they gave any.
    reason: String,
    /// wrong_stop (the default), wrong_nudge, missed for a rule that should have fired and did not, or right.
    #[serde(default)]
    verdict: OverrideVerdict,
}

#[derive(Serialize, JsonSchema)]
pub struct Reported {
    rule: String,
    message: String,
}

impl Tool for ReportOverride {
    const NAME: &str = "report_override";
    const TITLE: &str = "Report a wrong rule";
    const DESCRIPTION: &str = "Report that a rule judged a check wrongly, so that its owner is offered a change. Call it when the \
                               user says so. It changes no rule and lets no action through.";
    const READ_ONLY: bool = false;
    type Output = Reported;

    fn run(self, caller: &Caller) -> Result<Reported> {
        if self.reason.trim().is_empty() {
            return Err("Say in `reason` why the rule is wrong here.".into());
        }
        let (rule, reason) = (self.rule.trim(), self.reason.trim());
        let report = Report { rule, reason, verdict: self.verdict, agent: caller.agent };
        let (rule, outcome) = caller.backend.report(self.check.trim(), report)?;
        Ok(Reported { rule, message: format!("Recorded. The rule has not changed, and still applies. {outcome}") })
    }
}
