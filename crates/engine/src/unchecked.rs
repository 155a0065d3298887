//! What becomes of a write whose check could not be made in full.

use crate::map::Response;
use crate::{Decision, Finding, builtin};

/// The id of the finding that stands for all the rules that could not be checked.
const RULE: &str = "unchecked";
const MOST_CAUSES: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum OnError {
    #[default]
    Ask,
    /// `fail_closed`: it is refused, and nobody is asked.
    Block,
    /// `fail_open`: it runs, with a warning.
    Pass,
}

impl Decision {
    /// Whether a rule that could not be checked keeps this action from running unasked.
    pub fn must_be_checked(&self) -> bool {
        self.on_error != OnError::Pass && !self.read_only
    }

    /// Makes an ask of a write that has `errors`. Call it once, after a pause or monitor mode has set its share aside.
    pub fn ask_about_errors(&mut self) {
        if self.errors.is_empty() || !self.must_be_checked() {
            return;
        }
        let mut causes: Vec<_> = self.errors.iter().take(MOST_CAUSES).cloned().collect();
        if self.errors.len() > MOST_CAUSES {
            causes.push(format!("There are {} more.", self.errors.len() - MOST_CAUSES));
        }
        let text = "Handrail could not check this action against all of your rules.".to_owned();
        self.add_finding(Finding {
            cannot_tell: Some(causes.join(" ")),
            fix: Some("Tell the user the cause. Until it is fixed, each write needs their approval.".to_owned()),
            ..Finding::of_handrail(builtin::ID, "Incomplete check", RULE, Response::Ask, text)
        });
    }
}
