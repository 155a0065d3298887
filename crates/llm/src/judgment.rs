//! What the judge says of one case.

use handrail_engine::judging::Opinion;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::error::tamed;
use crate::{Error, Fault, Result};

const LONGEST_SENTENCE: usize = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Violates,
    Complies,
    CannotTell,
}

/// Its texts are a model's, which the action may have steered. Each is one short line with nothing invisible.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Judgment {
    pub verdict: Verdict,
    pub reason: String,
    /// Only where it violates.
    pub fix: Option<String>,
}

impl From<Judgment> for Opinion {
    fn from(Judgment { verdict, reason, fix }: Judgment) -> Self {
        match verdict {
            Verdict::Violates => Self::Violates { reason, fix },
            Verdict::Complies => Self::Complies { reason },
            Verdict::CannotTell => Self::CannotTell { reason },
        }
    }
}

impl Judgment {
    /// The reason comes first, so that the verdict follows from it.
    pub(crate) fn schema() -> Value {
        json!({
            "type": "object", "additionalProperties": false, "required": ["reason", "verdict", "fix"],
            "properties": {
                "reason": {"type": "string", "maxLength": LONGEST_SENTENCE},
                "verdict": {"type": "string", "enum": ["violates", "complies", "cannot_tell"]},
                "fix": {"anyOf": [{"type": "string", "maxLength": LONGEST_SENTENCE}, {"type": "null"}]},
            },
        })
    }

    pub fn read(answer: Value) -> Result<Self> {
        let unfit = |_| Fault::Malformed.because("the model's answer is not a verdict");
        let Self { verdict, reason, fix } = serde_json::from_value(answer).map_err(unfit)?;
        // The schema's cut has left its mark, which needs room.
        let tame = |words: &str| tamed(words, LONGEST_SENTENCE + 40);
        let fix = fix.map(|fix| tame(&fix)).filter(|fix| verdict == Verdict::Violates && !fix.is_empty());
        Ok(Self { verdict, reason: tame(&reason), fix })
    }

    /// "Cannot tell" for a fault that the action can bring about. An outage stays an error.
    pub fn despite(error: Error) -> Result<Self> {
        if !error.fault.depends_on_the_question() {
            return Err(error);
        }
        Ok(Self { verdict: Verdict::CannotTell, reason: error.message, fix: None })
    }
}
