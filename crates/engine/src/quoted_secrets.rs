//! Takes an action's secrets out of the places where its decision quotes it.

use handrail_analysis::Operation;
use handrail_base::redact::Hidden;

use crate::{Decision, Evidence, Finding};

/// More of a text than a call's one-line description can quote.
const DESCRIBED_BYTES: usize = 4096;

impl Finding {
    /// `template` is the rule's own `fix`.
    pub(crate) fn hide_secrets(&mut self, hidden: &Hidden<Operation>, template: Option<&str>) {
        if let Some(fix) = self.fix.as_mut().filter(|fix| Some(fix.as_str()) != template) {
            hidden.remove_from(fix, template.unwrap_or_default());
        }
        self.cannot_tell.iter_mut().for_each(|why| hidden.remove_from(why, ""));
        for evidence in &mut self.evidence {
            if let Evidence::Command { text } | Evidence::Stakes { would: text, .. } = evidence {
                hidden.remove_from(text, "");
            }
        }
    }
}

impl Decision {
    /// For the parts of a decision that are not findings.
    pub(crate) fn hide_secrets(&mut self, hidden: &Hidden<Operation>, operation: &Operation) {
        for pending in &mut self.pending {
            pending.finding.hide_secrets(hidden, pending.rule.fix.as_deref());
            pending.doubt.iter_mut().for_each(|why| hidden.remove_from(why, ""));
        }
        // Every tool call has these, so a large one must not be read whole for them.
        let start = Hidden::of_start(operation, DESCRIBED_BYTES);
        let tool = if let Operation::Tool { tool, .. } = operation { tool.as_str() } else { "" };
        [&mut self.effect, &mut self.reason].into_iter().flatten().for_each(|it| start.remove_from(it, tool));
    }

    /// For a decision that is about to be stored. Until then its look-ups and evidence are needed as they are.
    pub fn redact_for_record(&mut self, operation: &Operation) {
        let hidden = Hidden::of(operation);
        let mut remove = |text: &mut String| hidden.remove_from(text, "");
        for lookup in &mut self.lookups {
            hidden.remove_from_json(&mut lookup.arguments);
            lookup.cause.iter_mut().for_each(&mut remove);
        }
        // A server's error may repeat the arguments.
        self.errors.iter_mut().chain(&mut self.warnings).for_each(&mut remove);
        let findings = [&mut self.findings, &mut self.learning, &mut self.paused, &mut self.monitored];
        for evidence in findings.into_iter().flatten().flat_map(|finding| &mut finding.evidence) {
            if let Evidence::Value { value, .. } = evidence {
                remove(value);
            }
        }
    }
}
