//! Setup where there is PowerShell, and perhaps no Git Bash.

use std::fs;

use serde_json::{Value, json};

use super::files::hold_open;
use crate::support::mcp::Guard;
use crate::support::{Run, Sandbox, assert_mentions, is_private};

const HOOKS: &str = ".claude/settings.json";

fn with_claude_code(mut sandbox: Sandbox, user: &str) -> Sandbox {
    sandbox.home.set_file_name(user);
    sandbox.project = sandbox.write("project/README.md", "").with_file_name("");
    sandbox.write(".claude.json", "{}");
    sandbox.write(HOOKS, "{}\r\n");
    sandbox
}

#[test]
fn claude_code_s_hook_runs_in_powershell_whatever_the_user_is_called() {
    for user in ["ann", "Ann Lee", "O'Neil & Co (2)", "Zoë’s $HOME`s"] {
        let sandbox = with_claude_code(Sandbox::new(), user);
        let report = sandbox.handrail(&["init", "--yes", "--json"]).run().succeeded().json();
        assert_eq!(report["proofs"][0]["failure"], Value::Null);
        let hooks: Value = sandbox.read(HOOKS).parse().unwrap();
        let entry = &hooks["hooks"]["PreToolUse"][0]["hooks"][0];
        assert_eq!(entry["onFailure"], "block");
        let hook = |command: &str| {
            let mut shell = sandbox.in_hidden_console("pwsh");
            shell.args(["-NoProfile", "-NonInteractive", "-Command", entry["command"].as_str().unwrap()]);
            shell.run_with(sandbox.payload("PowerShell", json!({"command": command})))
        };
        let stopped = hook("Remove-Item -Recurse -Force $env:USERPROFILE").succeeded().stdout;
        assert!(stopped.contains(r#""deny""#), "{user}: {stopped}");
        fs::remove_file(sandbox.home.join(".handrail/bin/handrail.exe")).unwrap();
        assert_ne!(hook("Get-ChildItem").code, 0, "{user}");
    }
}

#[test]
fn a_home_folder_that_was_open_to_others_is_closed() {
    let sandbox = with_claude_code(Sandbox::new(), "ann");
    let open = tempfile::tempdir_in(std::env::var_os("PUBLIC").unwrap()).unwrap();
    assert!(!is_private(open.path()));
    sandbox.handrail(&["init", "--yes"]).env("HANDRAIL_HOME", open.path()).run().succeeded();
    assert!(is_private(open.path()) && is_private(&open.path().join("backups")));
}

#[test]
fn a_config_that_another_program_holds_is_named_and_left_whole() {
    let sandbox = with_claude_code(Sandbox::new(), "ann");
    let held = hold_open(&sandbox.home.join(HOOKS));
    let refused = sandbox.handrail(&["init", "--yes"]).run();
    assert_ne!(refused.code, 0);
    assert_mentions(&(refused.stdout + &refused.stderr), &["settings.json", "cannot be written"]);
    assert_eq!((sandbox.read(HOOKS).as_str(), sandbox.home.join(".claude").read_dir().unwrap().count()), ("{}\r\n", 1));
    drop(held);
    sandbox.handrail(&["init", "--yes"]).run().succeeded();
    sandbox.handrail(&["undo"]).run().succeeded();
    assert_eq!(sandbox.read(HOOKS), "{}\r\n");
}

#[test]
fn the_sidecar_is_replaced_while_a_guard_runs_from_it() {
    let sandbox = with_claude_code(Sandbox::new(), "ann");
    sandbox.handrail(&["init", "--yes"]).run().succeeded();
    let copy = sandbox.home.join(".handrail/bin/handrail.exe");
    let original = fs::read(&copy).unwrap();
    fs::write(&copy, [&original[..], b"an earlier build"].concat()).unwrap();
    let mut guard =
        Guard::spawn(&sandbox, "demo", sandbox.command(&copy).args(["guard", "--server", "demo", "--", "cat"]));
    let mut echo = || {
        guard.client.send(json!({"method": "ping"}));
        assert_eq!(guard.client.receive()["method"], "ping");
    };
    echo();
    sandbox.handrail(&["init", "--yes"]).run().succeeded();
    assert!(fs::read(&copy).unwrap() == original);
    echo();
}
