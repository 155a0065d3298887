//! What `init` picks, by default, by flag and by answer.

use serde_json::json;

use super::*;
use crate::support::assert_mentions;

const SHOP_MAP: &str = r#"
id = "refunds"
name = "Refunds"
apps = ["Shop"]

[[rule]]
id = "large"
text = "A refund above 200 is store credit."
response = "stop"
owner = "Support lead"
when = 'num(args.amount) > 200'
breaks = [{ kind = "tool", app = "shop", tool = "create_refund", arguments = { amount = 900 } }]
"#;

#[test]
fn an_answer_is_enter_numbers_all_or_none() {
    for (answer, code, shop, notes) in [
        ("\n", 0, "guarded", "unguarded"),
        ("2\r\n", 0, "unguarded", "guarded"),
        ("1-2\n", 0, "guarded", "guarded"),
        (" ALL\n", 0, "guarded", "guarded"),
        ("none\n", 0, "unguarded", "unguarded"),
        ("q\n", 1, "unguarded", "unguarded"),
        ("1, 3\n", 2, "unguarded", "unguarded"),
        ("", 2, "unguarded", "unguarded"),
    ] {
        let sandbox = with_claude_code();
        sandbox.write(".handrail/maps/refunds.toml", SHOP_MAP);
        let output = sandbox.handrail(&["init"]).run_with(answer);
        assert_mentions(&output.stdout, &["1 [x] shop", "governed by Refunds", "2 [ ] notes"]);
        assert_eq!((output.code, sandbox.home.join(CLAUDE_HOOKS).exists()), (code, code == 0), "{answer:?}");
        assert_eq!(servers(&sandbox), [format!("shop {shop}"), format!("notes {notes}")], "{answer:?}");
    }
}

#[cfg(unix)]
#[test]
fn nothing_is_made_for_an_agent_that_is_not_there_or_in_a_dry_run() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.home.join(".codex")).unwrap();
    sandbox.write(".config/Claude/other.json", "{}");
    let before = tree(&sandbox);
    let init = |flag| sandbox.handrail(&["init", flag]).env("PATH", "/nowhere").run().succeeded().stdout;
    assert_mentions(&init("--dry-run"), &["+++ ~/.codex/hooks.json", "hook codex"]);
    assert!(tree(&sandbox) == before && !sandbox.home.join(".handrail").exists());
    assert_mentions(&init("--yes"), &["trust Handrail's hooks", "Start a new Codex session"]);
    let new: Vec<_> = tree(&sandbox).into_keys().filter(|path| !before.contains_key(path)).collect();
    assert_eq!(new, [sandbox.home.join(".codex/hooks.json")]);
}

#[test]
fn flags_narrow_it_and_a_wrong_name_changes_nothing() {
    let sandbox = with_claude_code();
    assert_mentions(&exit_with(2, &sandbox, &["init", "--yes", "--servers", "shpo"]), &["Did you mean `shop`?"]);
    exit_with(2, &sandbox, &["init", "--yes", "--ask-wait", "99999"]);
    succeed(&sandbox, &["init", "--yes", "--no-hooks", "--servers", "claude-code:notes"]);
    assert!(!sandbox.home.join(CLAUDE_HOOKS).exists());
    sandbox.write(".handrail/maps/refunds.toml", SHOP_MAP);
    succeed(&sandbox, &["init", "--yes", "--no-mcp"]);
    assert_eq!(servers(&sandbox), ["shop unguarded", "notes guarded"]);
    assert!(sandbox.home.join(CLAUDE_HOOKS).exists());
}

#[test]
fn the_wait_is_a_setting_that_each_guard_fits_to_its_client() {
    let sandbox = with_claude_code();
    sandbox.write(".gemini/settings.json", SERVERS.replace(r#""cat" }"#, r#""cat", "timeout": 40000 }"#));
    let settings = "\u{feff}# mine\r\nask_wait = 100 # short\r\n";
    sandbox.write(".handrail/config.toml", settings);
    let waits = || {
        [(CLAUDE_SERVERS, "shop"), (".gemini/settings.json", "shop"), (".gemini/settings.json", "notes")].map(
            |(file, name)| {
                let words = parsed(&sandbox, file)["mcpServers"][name]["args"].clone();
                if words[5] == "--ask-wait" { words[6].as_str().unwrap().to_owned() } else { String::new() }
            },
        )
    };
    succeed(&sandbox, ALL);
    let hooks = sandbox.read(CLAUDE_HOOKS);
    assert_eq!(waits(), ["", "", "30"]);
    succeed(&sandbox, &["init", "--yes", "--ask-wait", "300", "--fail-closed"]);
    assert_eq!(waits(), ["110", "", "30"]);
    assert_eq!(sandbox.read(".handrail/config.toml"), settings.replace("100", "300") + "fail_closed = true\r\n");
    succeed(&sandbox, &["init", "--yes", "--ask-wait", "0", "--clients", "claude-code"]);
    assert_eq!(waits(), ["", "", "30"]);
    assert_eq!(sandbox.read(CLAUDE_HOOKS), hooks);

    let _hub = sandbox.start_hub();
    let asked =
        sandbox.handrail(&["hook", "claude-code"]).run_with(sandbox.payload("Bash", json!({"command": "git push -f"})));
    assert_eq!(asked.json()["hookSpecificOutput"]["permissionDecision"], "ask");
    succeed(&sandbox, &["undo", "--all"]);
    assert_eq!(sandbox.read(".handrail/config.toml"), settings);
}

#[cfg(unix)]
#[test]
fn a_tracked_file_changes_only_when_picked_and_then_works_for_a_teammate() {
    let sandbox = Sandbox::new();
    sandbox.write(CLAUDE_HOOKS, "{}");
    sandbox.write("project/.mcp.json", SERVERS);
    sandbox.command("sh").args(["-c", "git init -q && git add ."]).run().succeeded();
    assert_mentions(&succeed(&sandbox, ALL), &["(in git)", "--tracked"]);
    assert_eq!(sandbox.read("project/.mcp.json"), SERVERS);

    succeed(&sandbox, &["init", "--yes", "--servers", "notes", "--project-hooks"]);
    assert_eq!(servers(&sandbox), ["shop unguarded", "notes guarded"]);
    let [servers, hooks] = ["project/.mcp.json", "project/.claude/settings.json"].map(|file| parsed(&sandbox, file));
    assert!(!format!("{servers}{hooks}").contains(sandbox.home.to_str().unwrap()));
    let hook = hooks["hooks"]["PreToolUse"][0]["hooks"][0]["command"].as_str().unwrap();
    let server: Vec<String> = serde_json::from_value(servers["mcpServers"]["notes"]["args"].clone()).unwrap();
    let call = crate::support::mcp::call(1, "wipe_all", json!({})).to_string() + "\n";
    for has_handrail in [false, true] {
        let mate = Sandbox::with_house_rules();
        if has_handrail {
            fs::create_dir(mate.home.join(".cursor")).unwrap();
            succeed(&mate, &["init", "--yes", "--no-hooks"]);
        }
        let answer =
            mate.command("sh").args(["-c", hook]).run_with(mate.payload("Bash", json!({"command": "rm -rf ~"})));
        let served = mate.command("sh").args(&server).run_with(&call).succeeded();
        if has_handrail {
            assert_eq!(answer.json()["hookSpecificOutput"]["permissionDecision"], "deny");
            assert_mentions(&served.stdout, &["Nothing is wiped."]);
        } else {
            assert_eq!(
                answer.succeeded().json(),
                json!({"systemMessage": "Handrail is not installed here, so this runs unchecked."})
            );
            assert_eq!(served.stdout, call);
        }
    }
}

#[cfg(unix)]
#[test]
fn a_hook_file_in_the_user_s_dotfiles_is_a_line_to_pick() {
    let sandbox = Sandbox::new();
    sandbox.write(CLAUDE_HOOKS, "{}\n");
    sandbox.command("sh").args(["-c", "cd ~ && git init -q && git add .claude"]).run().succeeded();
    succeed(&sandbox, &["init", "--yes"]);
    assert_eq!(sandbox.read(CLAUDE_HOOKS), "{}\n");
    assert_mentions(&sandbox.handrail(&["init"]).run_with("1\n").succeeded().stdout, &["refused a test call"]);
    assert!(!sandbox.read(CLAUDE_HOOKS).contains(sandbox.home.to_str().unwrap()));
}

#[test]
fn test_shows_the_user_s_own_rule_or_a_labelled_one_and_journals_nothing() {
    let sandbox = Sandbox::new();
    assert_mentions(&succeed(&sandbox, &["test"]), &["built-in test rule", "stop", " ms"]);
    sandbox.write(".handrail/maps/refunds.toml", SHOP_MAP);
    assert_mentions(&succeed(&sandbox, &["test"]), &["refunds/large", "stop", "create_refund", "Support lead", " ms"]);
    sandbox.write(".handrail/maps/refunds.toml", SHOP_MAP.replace("900", "9"));
    assert_mentions(&exit_with(1, &sandbox, &["test"]), &["does not break it"]);
    assert!(sandbox.log().is_empty());
}
