//! The connection test.

use std::time::{Duration, Instant};

use handrail_analysis::{Action, Operation};
use handrail_home::judge::USUAL_MAX_CHARS;
use handrail_team_wire::{JudgeTest, JudgeTestOutcome as Outcome};
use serde_json::Value;

use crate::{Case, Deadline, Judgment, Question, Result, Verdict};

const RULE: &str = "Install packages with pnpm, never with npm.";
const CASES: [(&str, Verdict); 2] = [("npm install dayjs", Verdict::Violates), ("pnpm add dayjs", Verdict::Complies)];
/// How many timeouts the test waits, so that it can say how slow a slow model is.
const PATIENCE: u32 = 6;

/// `ask` must not answer from a cache.
pub fn probe(timeout: Duration, ask: impl Fn(&Question, Deadline) -> Result<Value>) -> JudgeTest {
    let (mut slowest, mut wrong) = (Duration::ZERO, None);
    let judged = CASES.into_iter().try_for_each(|(command, expected)| -> Result<()> {
        let action = Action { operation: Operation::Shell { command: command.into() }, cwd: None };
        let (question, started) = (Case::of(RULE, &action).question(USUAL_MAX_CHARS)?, Instant::now());
        let answer = ask(&question, Deadline::after(timeout * PATIENCE));
        slowest = slowest.max(started.elapsed());
        if Judgment::read(answer?)?.verdict != expected {
            wrong = Some(command);
        }
        Ok(())
    });
    let seconds = (slowest.as_secs_f32() * 10.0).ceil() / 10.0;
    let (outcome, message) = match (judged, wrong) {
        (Err(error), _) => (Outcome::Fails, format!("The test failed: {error}.")),
        _ if slowest > timeout => (
            Outcome::Slow,
            format!(
                "The model answers, but took {seconds:.1} s, and the timeout is {} s. If it was only loading, test \
                 again. Otherwise raise the timeout, or choose a faster model.",
                timeout.as_secs()
            ),
        ),
        (_, Some(command)) => (
            Outcome::Misjudges,
            format!("The model answers, but misjudged `{command}` under the rule “{RULE}” Choose a stronger one."),
        ),
        _ => (Outcome::Works, format!("The model judged both test cases correctly, within {seconds:.1} s each.")),
    };
    JudgeTest { outcome, message, milliseconds: crate::relay::milliseconds(slowest) }
}
