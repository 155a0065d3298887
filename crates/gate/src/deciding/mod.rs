//! Applies the rules to an action. Modes, grants and the journal come afterwards, in the gate.

mod needs;
#[cfg(test)]
#[cfg(unix)]
mod tests;

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use handrail_analysis::lookup::Answers;
use handrail_analysis::reach::Reach;
use handrail_analysis::{Action, Kind, Operation, tool};
use handrail_base::paths;
use handrail_engine::Decision;
use handrail_engine::map::{Map, Source};
use handrail_home::config::Warning;
use handrail_home::maps::Harm;
use handrail_home::{judge, places};
use needs::{Found, Round};
use serde_json::Value;

use crate::basis::Basis;
use crate::paying::Paying;
use crate::services::Fetch;
use crate::{Brief, Rules};

/// The hub times the judge, and knows best what went wrong. Our own, later deadline is for a hub that hangs.
const TIME_FOR_HUB: Duration = Duration::from_millis(250);

pub struct Whereabouts {
    /// The project that the agent was started in.
    pub project: String,
    /// The action runs in that project, and touches no other.
    pub stays_inside: bool,
}

/// An unsaved map, which stands in for one of the user's.
pub struct Draft {
    pub map: Map,
    pub file: String,
    /// The id of the map that is saved in that file.
    pub replaces: String,
}

/// What is being decided.
pub(crate) struct Case<'c> {
    pub action: &'c Action,
    /// `None` if nobody is about to take the action.
    pub agent: Option<&'c str>,
    pub started_in: Option<&'c str>,
    pub options: &'c Value,
    pub draft: Option<&'c Draft>,
    pub answers: &'c Answers,
}

/// What the rules say. Nothing is asked about the errors yet.
pub(crate) struct Ruled {
    pub decision: Decision,
    pub whereabouts: Whereabouts,
    /// Why some of the team's rules are missing. Unlike the decision's own errors, no mode sets these aside.
    pub team_errors: Vec<String>,
    pub paying: Option<Paying>,
    pub basis: Basis,
    pub reach: Reach,
}

impl Rules {
    /// What the rules alone say of an action. No mode or grant applies, and nothing is journaled.
    pub fn decide(&mut self, action: &Action, started_in: Option<&str>) -> (Decision, Whereabouts) {
        self.decide_with(action, started_in, None)
    }

    pub fn decide_with(
        &mut self,
        action: &Action,
        started_in: Option<&str>,
        draft: Option<&Draft>,
    ) -> (Decision, Whereabouts) {
        let case = Case { action, agent: None, started_in, options: &Value::Null, draft, answers: &Answers::new() };
        let Ruled { mut decision, whereabouts, team_errors, .. } = self.apply(&case);
        decision.errors.extend(team_errors);
        decision.ask_about_errors();
        (decision, whereabouts)
    }

    /// Also waits for the judge's verdict on every rule. Like [`Self::decide`], it journals nothing.
    pub fn decide_and_judge(&mut self, action: &Action, draft: Option<&Draft>) -> Decision {
        let (mut decision, whereabouts) = self.decide_with(action, None, draft);
        if let Some(brief) = self.brief(action, None, &decision, &whereabouts) {
            brief.judge(&self.context.home, &mut decision, |_| true);
        }
        decision
    }

    /// `None` for a decision with no rule for the judge.
    pub fn brief(
        &mut self,
        action: &Action,
        started_in: Option<&str>,
        decision: &Decision,
        whereabouts: &Whereabouts,
    ) -> Option<Brief> {
        (!decision.pending.is_empty()).then(|| Brief {
            shown: self.as_shown(action, started_in),
            project: whereabouts.project.clone(),
            timeout: self.context.options.judge_timeout.unwrap_or_else(|| self.judge_timeout() + TIME_FOR_HUB),
        })
    }

    fn judge_timeout(&self) -> Duration {
        let seconds = match &self.config().judge {
            Some(own) => own.as_ref().ok().map(|settings| settings.timeout),
            None => judge::Shared::load(self.team.dir()).ok().flatten().map(|shared| shared.timeout),
        };
        Duration::from_secs(seconds.unwrap_or(judge::USUAL_TIMEOUT).into())
    }

    pub(crate) fn apply(&mut self, case: &Case) -> Ruled {
        let mut ruled = unless_crashed(case.action, || self.apply_maps(case));
        ruled.decision.on_error = self.context.options.on_error.unwrap_or(self.config().on_error());
        ruled
    }

    fn apply_maps(&mut self, case: &Case) -> Ruled {
        let (settings_read, team_fetch) = (self.reload_config(), self.refresh_team());
        let place = places::place(&self.context.home, case.action.cwd.as_deref(), case.started_in);
        // A hook's options are the agent's own words. Only a guard has seen a payment.
        let options = self.context.options.entrance.server().map(|_| case.options);
        let mut paying = Paying::find(&self.context.home, &self.config().spend, case.action, options);

        let round = Round { case, place: &place, paying: paying.as_ref(), tools: None, takes: |_| true };
        let Found { mut decision, roots, folders, basis, reach } = match self.tool_settings_of_team(case.action) {
            None => self.gather_and_decide(&round),
            Some(tools) => {
                let of_team = Round { tools: Some(&tools), takes: |map| map.source == Source::Team, ..round };
                let of_team = self.gather_and_decide(&of_team).decision;
                let mut found = self.gather_and_decide(&Round { takes: |map| map.source != Source::Team, ..round });
                found.decision.join(of_team);
                found
            }
        };
        if !decision.pending.is_empty() {
            decision.sort_out_pending_by_source(|source| self.has_judge_for(source));
        }
        if let Some(paying) = &mut paying {
            paying.assess(&mut decision);
        }

        let mut team_errors = Vec::new();
        let is_missing = matches!(team_fetch, Fetch::Missing { .. });
        (if is_missing { &mut team_errors } else { &mut decision.warnings }).extend(team_fetch.problem());
        self.report_maps(&roots, case.draft, &mut decision, &mut team_errors);
        self.report_settings(settings_read, case.action, &mut decision);
        let is_inside = |folder: &String| paths::below(folder, &place.project).is_some();
        let stays_inside = std::iter::once(&place.cwd).chain(&folders).chain(&roots).all(is_inside);
        let whereabouts = Whereabouts { project: place.project, stays_inside };
        Ruled { decision, whereabouts, team_errors, paying, basis, reach }
    }

    /// `None` unless the member's own settings change this tool's kind. Calling a write a read must not take it past the
    /// team's rules, so those are then applied with these settings.
    fn tool_settings_of_team(&self, action: &Action) -> Option<tool::Settings> {
        let Operation::Tool { app, tool, .. } = &action.operation else { return None };
        if self.team.loaded().maps.is_empty() {
            return None;
        }
        let own = &self.config().tools;
        let of_team = tool::Settings { user: Vec::new(), ..own.clone() };
        (of_team.kind(app, tool) != own.kind(app, tool)).then_some(of_team)
    }

    /// A map that leaves rules unchecked is an error. One whose last good copy is in use is a warning.
    fn report_maps(
        &self,
        roots: &BTreeSet<String>,
        draft: Option<&Draft>,
        decision: &mut Decision,
        team_errors: &mut Vec<String>,
    ) {
        for loaded in self.loaded(roots) {
            let is_team = std::ptr::eq(loaded, self.team.loaded());
            for fault in loaded.faults.iter().filter(|fault| draft.is_none_or(|draft| draft.file != fault.error.file)) {
                let list = match fault.harm {
                    Harm::MissingRules if is_team => &mut *team_errors,
                    Harm::MissingRules => &mut decision.errors,
                    _ => &mut decision.warnings,
                };
                list.push(fault.to_string());
            }
        }
    }

    /// A mistake in the settings is an error if it may hide a protection for this action, and otherwise a warning.
    fn report_settings(&self, read: handrail_home::Result<Vec<Warning>>, action: &Action, decision: &mut Decision) {
        let server = if let Operation::Tool { app, .. } = &action.operation { Some(app.as_str()) } else { None };
        let unread: Vec<_> = self.config().unread_for(server).collect();
        match read {
            Ok(warnings) => {
                let is_error = |warning: &Warning| warning.about.as_ref().is_some_and(|it| unread.contains(&it));
                decision.warnings.extend(warnings.into_iter().filter(|it| !is_error(it)).map(|it| it.text));
            }
            Err(error) => decision.errors.push(error.to_string()),
        }
        decision.errors.extend(unread.iter().map(ToString::to_string));
    }
}

/// A crash leaves an action unchecked, as a map that cannot be read does.
fn unless_crashed(action: &Action, decide: impl FnOnce() -> Ruled) -> Ruled {
    catch_unwind(AssertUnwindSafe(decide)).unwrap_or_else(|_| {
        let read_only = matches!(action.operation.kind(), Kind::Read | Kind::Fetch);
        let errors = vec!["The check crashed, which is a bug in Handrail.".to_owned()];
        Ruled {
            decision: Decision { read_only, errors, ..Decision::default() },
            whereabouts: Whereabouts { project: action.cwd.clone().unwrap_or_default(), stays_inside: false },
            team_errors: Vec::new(),
            paying: None,
            basis: Basis::default(),
            reach: Reach::default(),
        }
    })
}
