//! A team's judged rule on a member's machine.

use super::*;
use crate::judged::{REASON, by_the_action, rule};
use crate::support::assert_mentions;
use crate::support::browser::Browser;
use crate::support::model::{Reply, Scripted};
use crate::support::server::{COOKIE, Database, Replica, Storage};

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

#[test]
fn the_server_s_judge_decides_its_own_checks_and_those_of_a_hub_that_was_running_before_the_sign_in() {
    let model = Scripted::start(|request| match request.data().contains("outage") {
        true => Reply::status(500, "out of memory"),
        false => by_the_action(request),
    });
    let flags = ["--judge-url", &model.url, "--judge-model", "shared", "--judge-timeout", "30"];
    let server = Server::set_up(Replica::start(&Storage::new(Database::Sqlite), &flags));
    let map = format!("id = 'style'\n{}", rule("colours", "stop", ""));
    server.push_map(&map);
    let check = |server: &Server, command| {
        server.admin.key.post("/v1/check", json!({"kind": "shell", "command": command})).ok()
    };
    assert_mentions(check(&server, "touch crimson")["message"].as_str().unwrap(), &["stopped", REASON]);
    assert_eq!(check(&server, "touch plain")["judged"][0]["state"], "complies");
    assert_mentions(check(&server, "touch outage")["message"].as_str().unwrap(), &["needs approval", "out of memory"]);
    let action = json!({"kind": "shell", "command": "touch crimson"});
    assert_eq!(server.admin.key.post("/v1/maps/try", json!({"action": action})).ok()["verdict"], "stop");

    let sandbox = Sandbox::new();
    let _hub = sandbox.start_hub();
    sign_in(&sandbox, &server.url, &new_key(&server.admin).1).succeeded();
    assert_mentions(&shell(&sandbox, "touch crimson", 1).finish().stdout, &["deny", REASON]);

    // A member's own rule, and what it applies to, reach the team's model only by the member's choice.
    sandbox.write(".handrail/maps/mine.toml", rule("my-own-words", "stop", ""));
    let has_left = || model.requests().iter().any(|request| request.body.to_string().contains("my-own-words"));
    shell(&sandbox, "touch plain one", 1).finish().succeeded();
    assert!(!has_left());
    assert_mentions(&sandbox.handrail(&["status"]).run().stdout, &["Yours are inactive", "handrail judge use-team"]);
    sandbox.handrail(&["judge", "use-team"]).run().succeeded();
    shell(&sandbox, "touch plain two", 1).finish().succeeded();
    assert!(has_left());

    let without = Server::start();
    without.push_map(&map);
    let unjudged = check(&without, "touch crimson");
    assert_eq!([&unjudged["verdict"], &unjudged["judged"][0]["state"]], ["allow", "no_judge"]);

    let browser = Browser::open();
    for (server, tag) in [(&server, "Judged"), (&without, "Inactive on machines with no judge")] {
        browser.devtools(
            "Network.setCookie",
            json!({"url": server.url, "name": COOKIE, "value": server.admin.session.secret}),
        );
        browser.visit(&format!("{}/rules", server.url));
        browser.see(&["Rule <colours>.", tag]);
    }
    browser.inspect("web-judged-rules");
}
