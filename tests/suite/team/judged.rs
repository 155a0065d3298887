//! A team's judged rule on a member's machine.

use super::*;
use crate::judged::{REASON, by_the_action, rule};
use crate::support::model::Scripted;

#[test]
fn a_late_verdict_reaches_the_team_s_activity_and_the_rule_s_owner() {
    let (team, model) = (Team::start(), Scripted::start(by_the_action));
    team.server.push_map(&format!("id = 'style'\n{}", rule("colours", "nudge", "owner = 'Release manager'")));
    let sandbox = team.machine_of(&team.member);
    model.set_up(&sandbox);
    let _hub = sandbox.start_hub();
    for command in ["touch plain", "touch crimson"] {
        shell(&sandbox, command, 1).finish().succeeded();
    }
    let found = || team.owner.key.get("/v1/checks?verdict=nudge&rule=style/colours").ok()["checks"].get(0).cloned();
    let check = eventually("the nudge on the server", found);
    assert_eq!(check["action"]["command"], "touch crimson");
    assert_eq!([&check["decision"]["verdict"], &check["decision"]["findings"][0]["judge_reason"]], ["nudge", REASON]);
    assert_eq!(team.owner.key.get("/v1/checks").ok()["checks"].as_array().unwrap().len(), 1);
    let report = json!({"rule": "style/colours", "reason": "It is a name."});
    team.member.key.post(&format!("/v1/checks/{}/override", check["id"].as_str().unwrap()), report).ok();
}
