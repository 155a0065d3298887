//! Effects that follow from what was seen before an action: an untrusted value in it, a changed tool, or files at risk.

use std::sync::Arc;

use handrail_analysis::Parsed;
use handrail_analysis::effects::Effect;
use handrail_base::Ignore;
use handrail_engine::map::Source;
use handrail_engine::{Decision, Evidence, Outcome};
use handrail_home::Home;
use handrail_home::config::Config;

use crate::{Check, GuardedServer, tainted};

/// The built-in rule that shows each effect's evidence.
const RULES: [(Effect, &str); 4] = [
    (Effect::TaintUse, "untrusted-value"),
    (Effect::ToolChanged, "changed-tool"),
    (Effect::TooLargeToSave, "too-large-to-save"),
    (Effect::UndoOthers, "other-sessions-work"),
];

pub type Mark = (Effect, Vec<Evidence>);

#[derive(Default)]
pub struct Marks {
    found: Vec<Mark>,
    errors: Vec<String>,
}

impl Marks {
    /// Adds the effects to the action, where any rule can name them.
    pub fn add_to(parsed: &mut Parsed, home: &Home, config: &Config, server: Option<&Arc<GuardedServer>>) -> Self {
        server.inspect(|server| server.follow(config));
        let tool = server.map_or(Ok(None), |server| server.change(parsed.action)).map(|it| it.map(|it| it.mark()));
        let values = tainted::evidence(home, &config.taint, parsed);
        let mut marks = Self::default();
        for mark in [tool, values.map(|found| (!found.is_empty()).then_some((Effect::TaintUse, found)))] {
            match mark {
                Ok(mark) => marks.add(parsed, mark),
                Err(error) => marks.errors.push(error.to_string()),
            }
        }
        marks
    }

    pub fn add(&mut self, parsed: &mut Parsed, marks: impl IntoIterator<Item = Mark>) {
        for mark in marks {
            parsed.parts.first_mut().into_iter().for_each(|whole| whole.analysis.effects.extend([mark.0]));
            self.found.push(mark);
        }
    }

    pub fn explain(self, decision: &mut Decision) {
        decision.errors.extend(self.errors);
        for (effect, evidence) in self.found {
            let mut builtin = decision.findings.iter_mut().filter(|finding| finding.source == Source::Builtin);
            if let Some(finding) = builtin.find(|finding| RULES.contains(&(effect, &finding.rule))) {
                finding.evidence.splice(0..0, evidence);
            }
        }
    }
}

impl Check {
    /// An approval also accepts what the ask showed. A grant shows nobody anything.
    pub(crate) fn accept_shown(&self, outcome: &Outcome) {
        if !matches!(outcome, Outcome::Approved(_) | Outcome::Retry { .. }) {
            return;
        }
        let asks_again = "the next call asks again";
        if let Some(server) = self.context.options.entrance.server() {
            server.accept(&self.call.action, self.decision.shown_definition()).ignore(asks_again);
        }
        let values: Vec<_> = self.decision.shown_evidence().filter(|it| matches!(it, Evidence::Value { .. })).collect();
        if !values.is_empty() {
            tainted::approve(self.home(), &self.call.action, self.call.started_in.as_deref(), &values)
                .ignore(asks_again);
        }
    }
}
