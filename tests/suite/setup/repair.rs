//! Drift, what switches a hook off, and undo over several setups.

use super::*;
use crate::support::assert_mentions;

#[test]
fn what_has_gone_missing_is_reported_and_repaired() {
    let sandbox = with_claude_code();
    assert_mentions(&exit_with(1, &sandbox, &["status"]), &["Nothing is guarded yet", "hub is not running"]);
    succeed(&sandbox, &["init", "--yes", "--servers", "shop"]);
    let set_up = tree(&sandbox);
    let _hub = sandbox.start_hub();
    let short_timeout = sandbox.read(CLAUDE_HOOKS).replace("3600", "5");
    let damages: [(&dyn Fn(), &str); 4] = [
        (&|| drop(sandbox.write(CLAUDE_SERVERS, SERVERS)), "the guard has been removed"),
        (&|| fs::remove_file(sandbox.home.join(CLAUDE_HOOKS)).unwrap(), "its entry has been removed"),
        (&|| drop(sandbox.write(CLAUDE_HOOKS, &short_timeout)), "not as Handrail writes them"),
        (
            &|| fs::remove_file(sandbox.sidecar()).unwrap(),
            &format!("bin/handrail{} is missing", std::env::consts::EXE_SUFFIX),
        ),
    ];
    for (damage, why) in damages {
        assert_mentions(&succeed(&sandbox, &["status"]), &["hub is running"]);
        damage();
        assert_mentions(&exit_with(1, &sandbox, &["status"]), &[why, "`handrail init` to repair"]);
        succeed(&sandbox, &["init", "--yes"]);
        assert_eq!(tree(&sandbox), set_up, "{why}");
    }
}

#[test]
fn status_names_what_switches_a_hook_off() {
    for (file, text, why) in [
        (
            "project/.claude/settings.json",
            r#"{"disableAllHooks": true}"#,
            "~/project/.claude/settings.json sets `disableAllHooks`",
        ),
        (".copilot/config.json", r#"{"disableAllHooks": true}"#, "config.json sets `disableAllHooks`"),
        (".gemini/settings.json", r#"{"hooksConfig": {"enabled": false}}"#, "hooksConfig.enabled"),
        (".codex/config.toml", "features.hooks = false", "features.hooks"),
        (CLAUDE_HOOKS, "// mine\n{}", "has a comment"),
    ] {
        let sandbox = with_claude_code();
        sandbox.write(file, text);
        assert_mentions(&sandbox.handrail(&["init", "--yes"]).run().stdout, &["is off", why]);
        assert_mentions(&exit_with(1, &sandbox, &["status"]), &["off: ", why]);
    }
}

#[test]
fn a_hook_that_cannot_run_fails_its_proof_and_a_foreign_one_is_not_run() {
    let sandbox = with_claude_code();
    let bait = sandbox.write("project/handrail", "#!/bin/sh\ntouch \"$0.ran\"\n");
    sandbox.command("chmod").arg("+x").arg(&bait).run().succeeded();
    let hooks =
        |command: &str| serde_json::json!({"hooks": {"PreToolUse": [{"hooks": [{"command": command}]}]}}).to_string();
    sandbox.write("project/.claude/settings.json", hooks(&format!("{} hook claude-code", bait.display())));
    sandbox.command("sh").args(["-c", "git init -q && git add ."]).run().succeeded();
    assert_mentions(&exit_with(1, &sandbox, &["init", "--yes"]), &["failed its test", "it was not run"]);
    assert!(!bait.with_extension("ran").exists());

    let sandbox = with_claude_code();
    sandbox.write(CLAUDE_HOOKS, hooks("handrail hook claude-code --help"));
    assert_mentions(&exit_with(1, &sandbox, &["init", "--yes"]), &["did not refuse the test call"]);
}

#[test]
fn undo_takes_back_one_init_at_a_time() {
    let sandbox = with_claude_code();
    let untouched = tree(&sandbox);
    succeed(&sandbox, &["init", "--yes", "--servers", "shop"]);
    let first = tree(&sandbox);
    succeed(&sandbox, &["init", "--yes", "--servers", "notes"]);
    succeed(&sandbox, &["init", "--yes"]);
    assert_mentions(&succeed(&sandbox, &["undo"]), &["restored byte for byte", "An earlier init"]);
    assert_eq!(tree(&sandbox), first);
    succeed(&sandbox, &["status"]);
    succeed(&sandbox, &["undo"]);
    assert_eq!(tree(&sandbox), untouched);
    assert_mentions(&exit_with(1, &sandbox, &["undo"]), &["nothing to undo"]);
}

#[test]
fn undo_all_finds_what_no_record_names() {
    let sandbox = with_claude_code();
    sandbox.write(CLAUDE_HOOKS, "{\n  \"model\": \"mine\"\n}\n");
    sandbox.write(".copilot/mcp-config.json", "{}");
    succeed(&sandbox, &["init", "--yes", "--servers", "shop"]);
    fs::remove_dir_all(sandbox.home.join(".handrail")).unwrap();
    let by_hand =
        r#"{"mcpServers": {"a": {"command": "handrail", "args": ["guard", "--server", "a", "--", "run", "x"]}}}"#;
    sandbox.write("project/.cursor/mcp.json", by_hand);
    succeed(&sandbox, &["undo", "--all"]);
    assert_eq!(sandbox.read(CLAUDE_SERVERS), SERVERS);
    assert_eq!(sandbox.read(CLAUDE_HOOKS), "{\n  \"model\": \"mine\"\n}\n");
    assert_eq!(sandbox.read("project/.cursor/mcp.json"), r#"{"mcpServers": {"a": {"command": "run", "args": ["x"]}}}"#);
    assert!(!sandbox.home.join(".copilot/hooks/handrail.json").exists());
}

#[test]
fn a_hook_that_the_user_added_beside_ours_outlives_undo() {
    let sandbox = with_claude_code();
    succeed(&sandbox, &["init", "--yes"]);
    let (mut settings, theirs) =
        (parsed(&sandbox, CLAUDE_HOOKS), serde_json::json!({"command": "log && handrail hook claude-code"}));
    settings["hooks"]["PreToolUse"][0]["hooks"].as_array_mut().unwrap().push(theirs.clone());
    sandbox.write(CLAUDE_HOOKS, settings.to_string());
    succeed(&sandbox, &["undo", "--all"]);
    assert_eq!(parsed(&sandbox, CLAUDE_HOOKS), serde_json::json!({"hooks": {"PreToolUse": [{"hooks": [theirs]}]}}));
}

#[cfg(unix)]
#[test]
fn a_guard_of_another_home_or_in_a_file_since_committed_has_drifted() {
    let sandbox = Sandbox::new();
    sandbox.write("project/.mcp.json", SERVERS);
    succeed(&sandbox, &[ALL, &["--home", "../elsewhere"]].concat());
    assert_mentions(&exit_with(1, &sandbox, &["status"]), &["another Handrail home"]);
    succeed(&sandbox, &["init", "--yes"]);
    assert_eq!(servers(&sandbox), ["shop guarded", "notes guarded"]);

    sandbox.command("sh").args(["-c", "git init -q && git add ."]).run().succeeded();
    assert_mentions(&exit_with(1, &sandbox, &["status"]), &["names a path on this machine"]);
    succeed(&sandbox, &["init", "--yes", "--tracked"]);
    assert!(!sandbox.read("project/.mcp.json").contains(sandbox.home.to_str().unwrap()));
}

#[cfg(unix)]
#[test]
fn status_finds_the_agent_whose_empty_folder_init_found() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.home.join(".copilot")).unwrap();
    for arguments in [&["init", "--yes"][..], &["status"]] {
        let said = sandbox.handrail(arguments).env("PATH", "/nowhere").run().succeeded().stdout;
        assert_mentions(&said, &["Copilot CLI"]);
    }
}

#[cfg(unix)]
#[test]
fn a_shared_hook_file_names_only_the_clients_that_are_there() {
    let sandbox = Sandbox::new();
    sandbox.write(".config/Code/User/settings.json", "{}");
    let run = |arguments| sandbox.handrail(arguments).env("PATH", "/nowhere").run().succeeded().stdout;
    for said in [run(&["init", "--yes"]), run(&["status"]), run(&["undo"])] {
        assert!(said.contains("VS Code") && !said.contains("Copilot CLI"), "{said}");
    }
}
