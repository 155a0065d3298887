//! The entries that tell of each checked call's end, which the judge's nudges need.
//!
//! Earlier versions followed fewer calls. Their entries stay as they are until a judge is set up, because Codex asks
//! its user to trust any change.

use handrail_store::config::Config;
use handrail_store::judge;
use serde_json::Value;

use super::hooks::Found;
use crate::Machine;
use crate::agents::claude_code::{self, CHECKED_TOOLS};
use crate::client::Hooks;
use crate::document::{Document, Fault, below};

const FORMER_MATCHER: &str = "^(mcp__.*|Bash|PowerShell|WebFetch|WebSearch)$";
const END_EVENTS: [&str; 3] = ["PostToolUse", "postToolUse", "AfterTool"];

impl Hooks {
    fn end_entry(&self, document: &Document) -> Option<Found> {
        let (event, _) = self.events.iter().find(|(event, _)| END_EVENTS.contains(event))?;
        self.found_under(document, event).into_iter().next()
    }

    /// Claude Code has an event of its own for a command that ran and failed.
    fn failure_event(&self) -> Option<&'static str> {
        (self.agent == claude_code::ID).then_some("PostToolUseFailure")
    }

    pub fn follow_every_call(&self, document: &Document) -> bool {
        let is_wide = |entry: Found| entry.narrowed_to(document).is_none_or(|matcher| matcher == CHECKED_TOOLS);
        self.end_entry(document).is_some_and(is_wide)
            && self.failure_event().is_none_or(|event| !self.found_under(document, event).is_empty())
    }

    /// `is_new` says that the file had no entry of Handrail's.
    pub(super) fn follow_ends(
        &self,
        machine: &Machine,
        document: &mut Document,
        entry: &Value,
        is_new: bool,
    ) -> Result<(), Fault> {
        let home = &machine.home;
        let has_judge =
            || Config::load_for_check(home).is_ok_and(|(config, _)| judge::is_set_up(&config, &home.team()));
        let former = self.end_entry(document).filter(|entry| entry.narrowed_to(document) == Some(FORMER_MATCHER));
        if let Some(group) = former.as_ref().and_then(|entry| entry.at.get(..3)).filter(|_| has_judge())
            && document.get(&below(group, "hooks")).is_some_and(|entries| entries.children.len() == 1)
        {
            document.set(&below(group, "matcher"), &CHECKED_TOOLS.into())?;
        }
        match self.failure_event() {
            Some(event) if is_new || !self.found_under(document, event).is_empty() || has_judge() => {
                self.put(document, event, Some(CHECKED_TOOLS), entry)
            }
            _ => Ok(()),
        }
    }
}
