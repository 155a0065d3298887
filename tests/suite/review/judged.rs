//! Judged rules on a staged edit.

use serde_json::json;

use super::{Agent, waiting};
use crate::judged::{FIX, Judged, REASON, rule};
use crate::support::assert_mentions;

#[test]
fn a_judged_nudge_is_in_the_snapshot_and_a_learning_rule_is_not_waited_for() {
    let judged = Judged::new(&[rule("colours", "nudge", ""), rule("slow", "stop", "learning = true")]);
    judged.sandbox.write("project/src/a.css", "a {}\n");
    let mut agent = Agent::start(&judged.sandbox);
    agent.call("submit_file", json!({"path": "a.css", "content": "a { color: crimson }\n"}));
    assert_mentions(agent.on("stage_candidate_for_review", "a.css")["note"].as_str().unwrap(), &[REASON, FIX]);
    assert_eq!(waiting(&judged.sandbox)[0]["findings"][0]["judge_reason"], REASON);

    judged.release();
    let decision = judged.settled_log().pop().unwrap().to_string();
    assert_eq!(decision.matches(r#""state":"violates""#).count(), 2, "{decision}");
}
