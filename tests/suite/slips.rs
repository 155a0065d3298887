//! A slip in a map or a setting does not switch protection off.

use serde_json::{Value, json};

use crate::support::mcp::{Guard, call, text};
use crate::support::{Run, Sandbox, assert_mentions};

const MAP: &str = ".handrail/maps/mine.toml";
const CONFIG: &str = ".handrail/config.toml";

fn rule(id: &str, response: &str, programs: &str) -> String {
    format!("[[rule]]\nid = '{id}'\ntext = 'Not {id}.'\nresponse = '{response}'\nprograms = [{programs}]\n")
}

fn check(sandbox: &Sandbox, command: &str) -> Value {
    sandbox.check(json!({"kind": "shell", "command": command}))
}

/// What Claude Code is told to do, and why.
fn hook(sandbox: &Sandbox, flags: &[&str], payload: &str) -> (String, String) {
    let said = sandbox.handrail(&["hook", "claude-code"]).args(flags).run_with(payload).succeeded().json();
    let field = |name: &str| said["hookSpecificOutput"][name].as_str().unwrap_or_default().to_owned();
    (field("permissionDecision"), field("permissionDecisionReason"))
}

#[test]
fn one_faulty_rule_asks_the_others_hold_and_status_names_it() {
    let sandbox = Sandbox::new();
    sandbox.write(".claude/settings.json", "{}");
    sandbox.handrail(&["init", "--yes"]).run().succeeded();
    sandbox.handrail(&["status"]).run().succeeded();
    sandbox.write(MAP, rule("publish", "block", "'npm publish'") + &rule("yank", "stop", "'yank'"));
    let verdicts = ["npm publish", "yank", "npm install"].map(|command| check(&sandbox, command)["verdict"].clone());
    assert_eq!(verdicts, ["ask", "stop", "allow"]);
    let (decision, reason) = hook(&sandbox, &[], &sandbox.payload("Bash", json!({"command": "npm publish"})));
    assert_eq!(decision, "ask");
    assert_mentions(&reason, &["Not publish.", "mine.toml:4:1", "`block` is not a choice"]);

    let status = sandbox.handrail(&["status"]).run();
    assert_eq!(status.code, 1);
    assert_mentions(&status.stdout, &["mine.toml:4:1", "valid rules apply"]);
    assert_mentions(&sandbox.handrail(&["rules", "list"]).run().stdout, &["Not publish. (has an error", "Not yank."]);
}

#[test]
fn a_rule_that_breaks_goes_on_as_it_was_and_asks_where_it_was_widened() {
    let sandbox = Sandbox::new();
    sandbox.write(MAP, rule("a", "stop", "'ship'"));
    assert_eq!(check(&sandbox, "ship")["verdict"], "stop");
    sandbox.write(MAP, rule("a", "stpo", "'ship', 'sail'") + &rule("b", "stop", "'yank'"));
    let decisions = ["ship", "sail", "yank", "touch a"].map(|command| check(&sandbox, command));
    assert_eq!(decisions.each_ref().map(|it| &it["verdict"]), ["stop", "ask", "stop", "allow"]);
    assert_eq!(decisions[0]["findings"].as_array().unwrap().len(), 1);
}

#[test]
fn a_file_that_never_parsed_makes_writes_ask_and_names_its_line() {
    for file in [MAP, CONFIG, "project/.handrail/maps/theirs.toml"] {
        let sandbox = Sandbox::new();
        sandbox.write(file, "# Mine\nid = oops\n");
        let write = sandbox.payload("Bash", json!({"command": "touch a"}));
        let (decision, reason) = hook(&sandbox, &[], &write);
        assert_eq!(decision, "ask", "{file}");
        assert_mentions(&reason, &[&format!("{file}:2")]);
        assert_eq!(hook(&sandbox, &["--fail-closed"], &write).0, "deny");
        assert_eq!(hook(&sandbox, &["--fail-closed"], &sandbox.payload("Read", json!({"file_path": "a"}))).0, "");
        assert_eq!(
            ["touch a", "ls", "rm -rf ~"].map(|it| check(&sandbox, it)["verdict"].clone()),
            ["ask", "allow", "stop"]
        );
    }
}

#[test]
fn an_unchecked_write_runs_once_it_is_approved_or_where_a_person_chose_to_fail_open() {
    let sandbox = Sandbox::new();
    sandbox.write(MAP, "rule = 7");
    let (_hub, write) = (sandbox.start_hub(), sandbox.payload("Bash", json!({"command": "touch a"})));
    let held = sandbox.handrail(&["hook", "claude-code"]).start(write.clone());
    sandbox.typing(&format!("approve {}", sandbox.await_ask()), "y\n").succeeded();
    crate::support::assert_lacks(
        &held.finish().succeeded().stdout,
        "the check was incomplete",
        &["permissionDecision"],
    );

    sandbox.write(CONFIG, "fail_open = true");
    assert_eq!(hook(&sandbox, &[], &write).0, "");
    assert_eq!(hook(&sandbox, &["--fail-closed"], &write).0, "deny");
    assert_mentions(&sandbox.handrail(&["status"]).run().stdout, &["`fail_open` is on"]);
}

#[test]
fn a_payload_that_cannot_be_read_is_asked_about_if_it_names_a_tool_and_else_refused() {
    let sandbox = Sandbox::new();
    let changed = sandbox.payload("Bash", json!({"script_text": "touch a"}));
    let (decision, reason) = hook(&sandbox, &[], &changed);
    assert_eq!(decision, "ask");
    assert_mentions(&reason, &["has no command"]);
    assert_eq!(sandbox.log()[0]["action"]["arguments"], json!({"script_text": "touch a"}));
    let (decision, reason) = hook(&sandbox, &[], "not JSON");
    assert_eq!(decision, "deny");
    assert_mentions(&reason, &["not JSON", "fail_open = true"]);

    sandbox.write(CONFIG, "fail_open = true");
    for payload in [changed.as_str(), "not JSON"] {
        assert_eq!(hook(&sandbox, &[], payload).0, "");
        assert_eq!(hook(&sandbox, &["--fail-closed"], payload).0, "deny");
    }
}

#[test]
fn a_misspelt_switch_sends_no_write() {
    for (setting, refusal) in [("dry-run = true", "Dry run"), ("read_only = true", "config.toml:2")] {
        let sandbox = Sandbox::new();
        sandbox.write(CONFIG, format!("[servers.erp]\n{setting}\n"));
        let mut guard = Guard::named(&sandbox, "erp", &[], &["cat"]);
        assert_mentions(&text(&guard.client.request(call(1, "add_row", json!({})))), &["did not run", refusal]);
        assert_eq!(check(&sandbox, "touch a")["verdict"], "allow");
    }
}

#[cfg(unix)]
#[test]
fn a_link_that_leads_nowhere_is_not_taken_for_no_rules() {
    for link in [CONFIG, ".handrail/maps"] {
        let sandbox = Sandbox::new();
        std::fs::create_dir(sandbox.home.join(".handrail")).unwrap();
        std::os::unix::fs::symlink(sandbox.home.join("dotfiles/moved"), sandbox.home.join(link)).unwrap();
        let decision = check(&sandbox, "touch a");
        assert_eq!(decision["verdict"], "ask");
        assert_mentions(&decision["errors"].to_string(), &[link, "leads nowhere"]);
    }
}
