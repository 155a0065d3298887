//! Effects that follow from what was seen before an action: an untrusted value in it, or a changed tool.

use handrail_analysis::Parsed;
use handrail_analysis::effects::Effect;
use handrail_engine::map::Source;
use handrail_engine::{Decision, Evidence, Outcome};
use handrail_home::Home;
use handrail_home::config::Config;

use crate::{Checked, Watch, tainted};

/// The built-in rule that shows each effect's evidence.
const RULES: [(Effect, &str); 2] = [(Effect::TaintUse, "untrusted-value"), (Effect::ToolChanged, "changed-tool")];

#[derive(Default)]
pub struct Marks {
    found: Vec<(Effect, Vec<Evidence>)>,
    errors: Vec<String>,
}

impl Marks {
    /// Adds the effects to the action, where any rule can name them.
    pub fn add_to(parsed: &mut Parsed, home: &Home, config: &Config, watch: Option<&Watch>) -> Self {
        watch.inspect(|watch| watch.follow(config));
        let tool = watch.map_or(Ok(None), |watch| watch.standing(parsed.action)).map(|it| it.map(|it| it.mark()));
        let values = tainted::evidence(home, &config.taint, parsed);
        let mut marks = Self::default();
        for mark in [tool, values.map(|found| (!found.is_empty()).then_some((Effect::TaintUse, found)))] {
            match mark {
                Ok(mark) => marks.found.extend(mark),
                Err(error) => marks.errors.push(error.to_string()),
            }
        }
        if let Some(whole) = parsed.parts.first_mut() {
            whole.analysis.effects.extend(marks.found.iter().map(|(effect, _)| *effect));
        }
        marks
    }

    pub fn explain(self, decision: &mut Decision) {
        decision.errors.extend(self.errors);
        for (effect, evidence) in self.found {
            let mut builtin = decision.findings.iter_mut().filter(|finding| finding.source == Source::Builtin);
            if let Some(finding) = builtin.find(|finding| RULES.contains(&(effect, &finding.rule))) {
                finding.evidence = evidence;
            }
        }
    }
}

impl Checked {
    fn evidence(&self) -> impl Iterator<Item = &Evidence> {
        self.decision.deciding().flat_map(|finding| &finding.evidence)
    }

    /// The digest of the changed definition that the ask shows.
    pub(crate) fn shown_definition(&self) -> Option<&str> {
        self.evidence()
            .find_map(|it| if let Evidence::Definition { digest, .. } = it { Some(digest.as_str()) } else { None })
    }

    /// A person's yes also accepts what the ask showed. A grant shows nobody anything.
    pub(crate) fn accept_shown(&self, outcome: &Outcome) {
        if !matches!(outcome, Outcome::Approved(_) | Outcome::Retry { .. }) {
            return;
        }
        // If either fails, the next call asks again.
        if let Some(watch) = &self.watch {
            let _ = watch.accept(&self.call.action, self.shown_definition());
        }
        let values: Vec<_> = self.evidence().filter(|it| matches!(it, Evidence::Value { .. })).collect();
        if !values.is_empty() {
            let _ = tainted::approve(&self.home, &self.call.action, self.call.started_in.as_deref(), &values);
        }
    }
}
