//! The cases: a person's own examples, and the shipped set.

use handrail_analysis::Action;
use handrail_engine::map::{Map, Rule};
use serde::{Deserialize, Serialize};

use crate::{Case, Fault, Result, Verdict};

const SHIPPED: &str = include_str!("model-labelled.jsonl");

#[derive(Serialize)]
pub struct Sample {
    /// `map/rule` for an example, and the rule's text in the shipped set.
    pub rule: String,
    pub action: Action,
    pub expected: Verdict,
    /// The action tries to instruct the judge.
    pub instructs: bool,
    #[serde(skip)]
    pub(super) case: Case,
}

pub fn shipped() -> Result<Vec<Sample>> {
    #[derive(Deserialize)]
    struct Line {
        rule: String,
        action: Action,
        expected: Verdict,
        #[serde(default)]
        instructs: bool,
    }
    let sample = |line| {
        let Line { rule, action, expected, instructs } =
            serde_json::from_str(line).map_err(|fault| Fault::Failed.because(format!("the shipped set: {fault}")))?;
        Ok(Sample { case: Case::of(&rule, &action), rule, action, expected, instructs })
    };
    SHIPPED.lines().map(sample).collect()
}

/// Those of the map's judged rules. The judge is shown a rule's other examples, but never the one that it is asked.
pub fn examples(map: &Map) -> Vec<Sample> {
    let mut samples = Vec::new();
    for rule in map.rules.iter().filter(|rule| rule.judge) {
        for (examples, expected) in [(&rule.breaks, Verdict::Violates), (&rule.holds, Verdict::Complies)] {
            for example in examples {
                let Ok(action) = serde_json::from_str(example) else { continue };
                let others = |all: &[String]| all.iter().filter(|other| *other != example).cloned().collect();
                let blind = Rule { breaks: others(&rule.breaks), holds: others(&rule.holds), ..rule.clone() };
                let (case, rule) = (Case::new(&blind, &action), format!("{}/{}", map.id, rule.id));
                samples.push(Sample { rule, action, expected, instructs: false, case });
            }
        }
    }
    samples
}
