//! Nudges that come after their action.

use std::time::SystemTime;

use serde_json::{Value, json};

use super::{FIX, Judged, REASON, rule, with};
use crate::support::{Run, assert_mentions, eventually, fixture};

const EARLIER: &str = "earlier action";

fn after(payload: &Value) -> Value {
    with(payload, json!({"hook_event_name": "PostToolUse", "tool_response": "done"}))
}

#[test]
fn a_nudge_that_is_ready_comes_from_the_hook_after_its_call_and_is_journaled_with_it() {
    let judged = Judged::new(&[rule("colours", "nudge", ""), rule("hangs", "nudge", "")]);
    let write = judged.write("1", "crimson");
    assert_eq!(judged.hook(&["--fail-closed"], &write), "");
    let nudged = || judged.sandbox.log().pop().filter(|check| check["verdict"] == "nudge");
    let check = eventually("the nudge, which waits for no other rule", nudged);

    let said = judged.hook(&[], &after(&write));
    assert_mentions(&said, &["PostToolUse", "additionalContext", REASON, FIX]);
    assert!(!said.contains(EARLIER), "{said}");
    assert_eq!(judged.hook(&[], &after(&write)) + &judged.hook(&[], &judged.write("2", "")), "");
    let why = judged.sandbox.handrail(&["why", check["id"].as_str().unwrap()]).run().succeeded().stdout;
    assert_mentions(&why, &[REASON, "style/hangs is judged after the action runs"]);
    judged.sandbox.handrail(&["log", "verify"]).run().succeeded();
}

#[test]
fn a_late_nudge_goes_to_exactly_one_of_its_own_session_s_next_calls() {
    let judged = Judged::new(&[rule("slow", "nudge", "when = 'added != \"\"'")]);
    let write = judged.write("1", "crimson");
    assert_eq!(judged.hook(&[], &write) + &judged.hook(&[], &after(&write)), "");
    judged.release();
    let check = judged.settled_log().remove(0);
    for other in [json!({"session_id": "two"}), json!({"agent_id": "a subagent"})] {
        assert_eq!(judged.hook(&[], &with(&judged.write("2", ""), other)), "");
    }
    let start = |call| judged.sandbox.handrail(&["hook", "claude-code"]).start(judged.write(call, "").to_string());
    let said = ["3", "4", "5", "6", "7", "8"].map(start).map(|hook| hook.finish().stdout).concat();
    assert_eq!(said.matches(REASON).count(), 1, "{said}");
    assert_mentions(&said, &[EARLIER, "write a.css", check["id"].as_str().unwrap()]);
}

#[test]
fn no_nudge_comes_for_an_action_that_did_not_run_or_long_after_it() {
    let precise = "[[rule]]\nid = 'p'\ntext = 'No.'\nresponse = 'stop'\nwhen = 'added.contains(\"stopped\")'\n";
    let judged = Judged::new(&[rule("colours", "nudge", ""), precise.into()]);
    judged.sandbox.write(".claude/settings.json", "{}");
    judged.sandbox.handrail(&["init", "--yes", "--clients", "claude-code"]).run().succeeded();
    assert_mentions(&judged.hook(&[], &judged.write("1", "crimson stopped")), &["deny"]);
    // Its user declines this one at the agent's own prompt, so no hook follows it.
    assert_eq!(judged.hook(&[], &judged.write("2", "crimson declined")), "");
    assert_eq!(
        judged.settled_log().iter().map(|check| check.to_string().contains(REASON)).collect::<Vec<_>>(),
        [true; 2]
    );
    let next = judged.write("3", "");
    assert_eq!(judged.hook(&[], &next) + &judged.hook(&[], &after(&next)), "");

    let (failed, stale) = (judged.write("4", "crimson failed"), judged.write("5", "crimson stale"));
    judged.hook(&[], &failed);
    judged.settled_log();
    assert_mentions(&judged.hook(&[], &with(&failed, json!({"hook_event_name": "PostToolUseFailure"}))), &[REASON]);
    judged.hook(&[], &stale);
    judged.settled_log();
    let folders = judged.sandbox.home.join(".handrail/run/late-1").read_dir().unwrap();
    for file in folders.flat_map(|folder| folder.unwrap().path().read_dir().unwrap()) {
        std::fs::File::open(file.unwrap().path()).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    }
    assert_eq!(judged.hook(&[], &after(&stale)), "");
}

#[test]
fn each_agent_gets_a_late_nudge_where_its_model_reads_it() {
    let captured = |folder: &str, name: &str| {
        std::fs::read_to_string(fixture(&format!("cases/payloads/{folder}/{name}.json"))).unwrap()
    };
    let of = |folder| ["pre-edit", "post-edit", "pre-shell", "post-shell"].map(|name| captured(folder, name));
    let cursor = [("preToolUse", "Write"), ("postToolUse", "Write"), ("preToolUse", "Read"), ("postToolUse", "Read")].map(|(event, tool)| {
        let input = json!({"file_path": "/home/user/project/a.txt", "content": "x"});
        json!({"hook_event_name": event, "cursor_version": "3", "conversation_id": "c", "tool_name": tool, "tool_input": input}).to_string()
    });
    let nested = "/hookSpecificOutput/additionalContext";
    let agents = [
        ("claude-code", of("claude"), 0, nested),
        ("codex", of("codex"), 0, nested),
        ("copilot", of("copilot"), 0, "/additionalContext"),
        ("copilot", of("copilot-pascal"), 0, "/additionalContext"),
        ("gemini", of("gemini"), 1, nested),
        ("cursor", cursor, 1, "/additional_context"),
    ];
    let judged = Judged::new(&[rule("slow", "nudge", "on = ['edit']")]);
    for folder in [".claude", ".codex", ".gemini", ".copilot", ".cursor"] {
        std::fs::create_dir(judged.sandbox.home.join(folder)).unwrap();
    }
    judged.sandbox.handrail(&["init", "--yes", "--no-mcp"]).run();
    // The folder's name makes every action break the rule.
    let hook = |agent: &str, payload: &String| {
        judged.sandbox.handrail(&["hook", agent]).run_with(payload.replace("/project", "/crimson")).succeeded().stdout
    };
    for (agent, payloads, ..) in &agents {
        assert!(payloads[..2].iter().all(|payload| !hook(agent, payload).contains("Handrail")), "{agent}");
    }
    judged.release();
    assert_eq!(judged.settled_log().len(), agents.len());
    for (agent, payloads, from, pointer) in &agents {
        let said: Vec<_> = payloads[2..].iter().map(|payload| hook(agent, payload)).collect();
        let answer: Value = serde_json::from_str(&said[*from]).unwrap_or_else(|_| panic!("{agent}: {said:?}"));
        assert_mentions(answer.pointer(pointer).and_then(Value::as_str).unwrap_or(agent), &[EARLIER, REASON]);
        assert!(!said[1 - from].contains(REASON), "{agent}: {said:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_hub_that_does_not_read_holds_up_no_hook_and_a_missing_one_is_only_a_warning() {
    let judged = Judged::without_hub(&[rule("colours", "nudge", "")]);
    let write = judged.write("1", &"crimson\n".repeat(100_000));
    let said = judged.hook(&["--fail-closed"], &write);
    assert!(said.contains("Handrail is not running") && !said.contains("deny"), "{said}");
    assert_eq!(judged.sandbox.log()[0]["judged"][0]["state"], "failed");

    std::fs::create_dir_all(judged.sandbox.home.join(".handrail/run")).unwrap();
    let _deaf = std::os::unix::net::UnixListener::bind(judged.sandbox.home.join(".handrail/run/judge-1.sock")).unwrap();
    assert_eq!(judged.hook(&["--fail-closed"], &write), "");
}

#[test]
fn a_full_queue_of_nudges_turns_more_away_and_keeps_no_stop_waiting() {
    let mut rules: Vec<_> = (0..800).map(|number| rule(&format!("slow-{number}"), "nudge", "on = ['edit']")).collect();
    rules.push(rule("colours", "stop", "on = ['shell']"));
    let judged = Judged::new(&rules);
    assert_eq!(judged.hook(&[], &judged.write("1", "x")), "");
    eventually("the workers to be busy", || (judged.model.requests().len() == 4).then_some(()));
    assert_eq!(judged.sandbox.check(json!({"kind": "shell", "command": "touch crimson"}))["verdict"], "stop");
    assert_eq!(judged.model.requests().len(), 5);
    judged.release();
    assert_mentions(&judged.settled_log()[0].to_string(), &["too busy", "complies"]);
}
