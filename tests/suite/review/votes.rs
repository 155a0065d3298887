//! Each outcome is reached twice: with one server, and with the server killed and started again at every step.

use serde_json::json;

use super::{Agent, LIB, accept, files_in, project, steps, waiting};
use crate::support::{Run, Sandbox, assert_mentions};

const FILE: &str = "project/src/lib.rs";
const NEW: &str = "pub fn double(n: u8) -> u8 {\n    n * 2\n}\n";

struct Story {
    sandbox: Sandbox,
    agent: Agent,
    restarts: bool,
    id: String,
}

impl Story {
    fn each() -> impl Iterator<Item = Self> {
        [false, true].into_iter().map(|restarts| {
            let sandbox = project();
            let mut story = Self { agent: Agent::start(&sandbox), sandbox, restarts, id: String::new() };
            story.agent().call("submit_file", json!({"path": "lib.rs", "content": NEW}));
            story.id = story.agent().on("stage_candidate_for_review", "lib.rs")["review"].as_str().unwrap().to_owned();
            story
        })
    }

    fn agent(&mut self) -> &mut Agent {
        if self.restarts {
            self.agent = Agent::start(&self.sandbox);
        }
        &mut self.agent
    }

    #[track_caller]
    fn assert_blocked(&mut self) {
        assert_eq!(self.agent().files()[0]["state"], "dirty-unexpected");
        for (tool, decision) in [
            ("stage_candidate_for_review", ""),
            ("record_diff_decision", "accepted"),
            ("record_diff_decision", "rejected"),
        ] {
            let why = self.agent().refusal(tool, json!({"path": "lib.rs", "decision": decision}));
            assert_mentions(&why, &["dirty-unexpected", "refresh_file"]);
        }
    }

    fn lose_working_copy(&self) {
        let working = files_in(&self.sandbox, ".handrail").into_iter().find(|file| file.ends_with("working/lib.rs"));
        std::fs::remove_file(self.sandbox.home.join(".handrail").join(working.unwrap())).unwrap();
    }
}

#[test]
fn accepted() {
    for mut story in Story::each() {
        let launched = story.agent().on("launch_staged_diff", "lib.rs");
        assert_eq!(launched["shown"], false);
        assert_mentions(launched["next"].as_str().unwrap(), &[&format!("handrail review show {}", story.id)]);
        assert_eq!(story.agent().files()[0]["state"], "waiting");
        accept(&story.sandbox, &story.id);
        assert_eq!(story.agent().files()[0]["decision"], json!({"choice": "accepted", "by": "tester"}));
        assert_eq!(story.agent().vote("lib.rs", "accepted"), "accepted");
        assert_eq!(story.sandbox.read(FILE), NEW);
        assert_eq!(files_in(&story.sandbox, ".handrail/state/review"), ["watched.json"]);

        let steps = steps(&story.sandbox);
        let names = [
            "watch",
            "submit_file",
            "stage_candidate_for_review",
            "launch_staged_diff",
            "accept",
            "record_diff_decision",
        ];
        assert!(steps.iter().map(|step| &step["step"]).eq(&names), "{steps:?}");
        let hash = story.sandbox.command("sha256sum").arg("src/lib.rs").run().stdout[..64].to_owned();
        assert_eq!(
            json!([steps[2]["candidate_hash"], steps[5]["source_hash"], steps[4]["by"]]),
            json!([hash, hash, "tester"])
        );
        story.sandbox.handrail(&["log", "verify"]).run().succeeded();
    }
}

#[test]
fn accepted_normalized() {
    for mut story in Story::each() {
        accept(&story.sandbox, &story.id);
        let resaved = format!("\u{feff}{}", NEW.replace('\n', "\r\n"));
        story.sandbox.write(FILE, &resaved);
        assert_eq!(story.agent().vote("lib.rs", "accepted"), "accepted-normalized");
        assert_eq!((story.agent().files(), story.sandbox.read(FILE)), (json!([]), resaved));
    }
}

#[test]
fn rejected() {
    for mut story in Story::each() {
        story.sandbox.handrail(&["review", "reject", "src/lib.rs", "--reason", "It can overflow."]).run().succeeded();
        assert_eq!(story.agent().files()[0]["decision"]["reason"], "It can overflow.");
        assert_eq!(story.sandbox.in_terminal(&format!("review accept {}", story.id)).code, 1);
        assert_eq!(story.agent().vote("lib.rs", "rejected"), "rejected");
        assert_eq!(story.agent().call("get_source_map", json!({"path": "lib.rs", "mode": "full"}))["content"], LIB);
        let again = story.agent().refusal("record_diff_decision", json!({"path": "lib.rs", "decision": "accepted"}));
        assert_mentions(&again, &["nothing staged"]);
    }
}

#[test]
fn a_vote_that_the_hashes_do_not_bear_out_is_dirty() {
    let crlf_original = LIB.replace('\n', "\r\n");
    for (source, vote) in [
        (Some(LIB), "accepted"),
        (Some(NEW), "rejected"),
        (Some("pub fn half_merged() {}\n"), "accepted"),
        (Some(crlf_original.as_str()), "rejected"),
        (Some(NEW.trim_end()), "accepted"),
        (None, "rejected"),
    ] {
        let mut story = Story::each().next().unwrap();
        match source {
            Some(text) => drop(story.sandbox.write(FILE, text)),
            None => std::fs::remove_file(story.sandbox.home.join(FILE)).unwrap(),
        }
        assert_eq!(story.agent().vote("lib.rs", vote), "dirty-unexpected", "{source:?}");
        story.assert_blocked();
        assert_eq!(std::fs::read_to_string(story.sandbox.home.join(FILE)).ok().as_deref(), source, "a vote wrote");
    }
}

#[test]
fn only_a_refresh_lifts_the_block() {
    for mut story in Story::each() {
        story.sandbox.write(FILE, "pub fn by_hand() {}\n");
        assert_eq!(story.agent().vote("lib.rs", "accepted"), "dirty-unexpected");
        assert_mentions(&story.sandbox.handrail(&["review", "list"]).run().stdout, &["lib.rs is dirty-unexpected"]);
        story.agent().propose("other.rs", "fn other() {}\n");

        story.lose_working_copy();
        let compared = story.agent().on("compare_file", "lib.rs");
        assert_eq!(json!([compared["rebuilt"], compared["blocked"], compared["diff"]]), json!([true, true, ""]));
        story.agent().call("submit_file", json!({"path": "lib.rs", "content": NEW}));
        story.sandbox.write(FILE, LIB);
        story.assert_blocked();

        let kept = story.agent().on("refresh_file", "lib.rs")["candidate_kept_at"].as_str().unwrap().to_owned();
        assert_eq!(story.sandbox.read(kept), NEW);
        assert_eq!(waiting(&story.sandbox).len(), 1);
        let id = story.agent().propose("lib.rs", NEW);
        accept(&story.sandbox, &id);
        assert_eq!(story.agent().vote("lib.rs", "accepted"), "accepted");
    }
}

#[test]
fn a_lost_working_copy_is_noticed_and_rebuilt_from_the_snapshot() {
    let mut story = Story::each().next().unwrap();
    story.lose_working_copy();
    assert_mentions(&story.agent().refusal("add_import", json!({"path": "lib.rs", "import": "a"})), &["compare_file"]);
    let compared = story.agent().on("compare_file", "lib.rs");
    assert_eq!(json!([compared["rebuilt"], compared["blocked"]]), json!([true, false]));
    assert_mentions(compared["diff"].as_str().unwrap(), &["-    n + n", "+    n * 2"]);
}

#[test]
fn an_agent_can_wait_for_the_decision() {
    let mut story = Story::each().next().unwrap();
    let launch = json!({"path": "lib.rs", "wait_seconds": 60});
    story.agent.0.client.send(crate::support::mcp::call(7, "launch_staged_diff", launch));
    // Other calls go on meanwhile.
    crate::support::eventually("the launch", || (story.agent.files()[0]["state"] == "waiting").then_some(()));
    accept(&story.sandbox, &story.id);
    assert_eq!(story.agent.0.client.receive()["result"]["structuredContent"]["decision"]["choice"], "accepted");
}
