//! Setup and undo for the agents whose hook is a plugin, or stands in a file of another form.

use handrail_agents::setup;
use handrail_agents::setup::{Machine, SetupChoices};
use handrail_home::Home;
use serde_json::{Value, json};

use crate::agents::more::ALL;
use crate::support::sessions::tree;
use crate::support::{Run, Sandbox, assert_mentions, in_json, tool};

/// For the agents that follow their documentation: the id, a file of the user's, its text, and the hook's file.
const NOT_RUN: [[&str; 4]; 4] = [
    [
        "amp",
        ".config/amp/settings.json",
        r#"{"amp.mcpServers": {"files": {"command": "npx"}}}"#,
        ".config/amp/plugins/handrail.ts",
    ],
    [
        "crush",
        ".config/crush/crush.json",
        r#"{"mcp": {"files": {"type": "stdio", "command": "npx"}}}"#,
        ".config/crush/crush.json",
    ],
    ["goose", ".config/goose/config.yaml", "GOOSE_MODEL: any\n", ".agents/plugins/handrail/hooks/hooks.json"],
    [
        "windsurf",
        ".codeium/windsurf/hooks.json",
        r#"{"hooks": {"pre_run_command": [{"command": "mine"}]}}"#,
        ".codeium/windsurf/hooks.json",
    ],
];

/// On Windows Goose needs Git Bash, which Wine does not have.
fn runs_here(id: &str) -> bool {
    cfg!(unix) || id != "goose"
}

/// Each with its id, the user's config and the hook's file, in a sandbox of its own.
fn each_agent() -> impl Iterator<Item = (Sandbox, [&'static str; 3])> {
    let run = ALL.into_iter().map(|more| {
        let sandbox = Sandbox::new();
        more.write_config(&sandbox);
        (sandbox, [more.agent.id, more.agent.servers_file, more.hook_file])
    });
    run.chain(NOT_RUN.into_iter().filter(|[id, ..]| runs_here(id)).map(|[id, config, text, hook_file]| {
        let sandbox = Sandbox::new();
        sandbox.write(config, text);
        (sandbox, [id, config, hook_file])
    }))
}

fn init(sandbox: &Sandbox) -> Value {
    sandbox.handrail(&["init", "--yes", "--servers", "all", "--json"]).run().succeeded().json()
}

fn client(sandbox: &Sandbox, id: &str) -> Value {
    let status = sandbox.handrail(&["status", "--json"]).run().json();
    status["clients"].as_array().unwrap().iter().find(|client| client["id"] == id).unwrap().clone()
}

fn set_up(id: &str) -> Sandbox {
    let (sandbox, _) = each_agent().find(|(_, [found, ..])| *found == id).unwrap();
    init(&sandbox);
    sandbox
}

/// All of the home folder that is not Handrail's own.
fn users_files(sandbox: &Sandbox) -> String {
    let mut files = tree(&sandbox.home);
    files.retain(|path, _| !path.starts_with(".handrail"));
    format!("{files:#?}")
}

#[track_caller]
fn assert_nothing_of_ours_is_left(sandbox: &Sandbox, id: &str) {
    for (path, (_, bytes)) in tree(&sandbox.home).iter().filter(|(path, _)| !path.starts_with(".handrail")) {
        // The user's servers are among the tests' tools, whose folder may have the name in its path.
        let text = String::from_utf8_lossy(bytes).replace(&tool("").to_str().unwrap().replace('\\', "/"), "");
        assert!(!text.contains("handrail"), "{id}: {}: {text}", path.display());
    }
}

#[test]
fn each_is_found_and_proved_and_undo_gives_back_every_byte() {
    for (sandbox, [id, _, hook_file]) in each_agent() {
        let before = users_files(&sandbox);
        let proofs = init(&sandbox)["proofs"].clone();
        assert_eq!((&proofs[0]["client"], &proofs[0]["failure"], &proofs[1]), (&json!(id), &Value::Null, &Value::Null));
        let client = client(&sandbox, id);
        assert_eq!(client["hooks"][0]["file"], json!(sandbox.path(hook_file)));
        assert_eq!(client["hooks"][0]["state"], "on", "{client}");
        assert!(client["servers"].as_array().unwrap().iter().all(|it| it["state"] == "guarded"), "{client}");
        assert_eq!(client["tools"]["state"] == "on", !["goose", "windsurf"].contains(&id), "{client}");
        assert_eq!(init(&sandbox)["report"]["changes"], json!([]), "{id}");
        sandbox.handrail(&["undo"]).run().succeeded();
        assert_eq!(users_files(&sandbox), before, "{id}");
    }
}

#[test]
fn undo_keeps_what_the_user_changed_since() {
    for (sandbox, [id, config, _]) in each_agent() {
        let original = sandbox.read(config);
        init(&sandbox);
        sandbox.write(config, format!("\n{}", sandbox.read(config)));
        sandbox.handrail(&["undo"]).run().succeeded();
        assert_eq!(sandbox.read(config), format!("\n{original}"), "{id}");
    }
}

#[test]
fn undoing_all_needs_no_record() {
    for (sandbox, [id, ..]) in each_agent() {
        init(&sandbox);
        std::fs::remove_dir_all(sandbox.home.join(".handrail/backups")).unwrap();
        sandbox.handrail(&["undo", "--all"]).run().succeeded();
        assert_nothing_of_ours_is_left(&sandbox, id);
    }
}

#[test]
fn a_server_in_a_list_is_found_again_after_another_is_put_before_it() {
    let sandbox = set_up("vibe");
    let first = "[[mcp_servers]]\nname = \"new\"\ntransport = \"stdio\"\ncommand = \"uvx 'my server' -v\"\n\n# Mine.";
    sandbox.write(".vibe/config.toml", sandbox.read(".vibe/config.toml").replace("# Mine.", first));
    init(&sandbox);
    assert_mentions(&sandbox.read(".vibe/config.toml"), &[r#""--", "uvx", "my server", "-v"]"#]);
    sandbox.handrail(&["undo", "--all"]).run().succeeded();
    let left = sandbox.read(".vibe/config.toml");
    assert!(left.contains(first), "{left}");
    assert_nothing_of_ours_is_left(&sandbox, "vibe");
}

#[test]
fn what_switches_a_hook_off_is_named_and_an_agent_may_not_write_it() {
    let cases = [
        ("qwen", "project/.qwen/settings.json", r#"{"disableAllHooks": true}"#, "disableAllHooks"),
        ("qwen", "project/.qwen/settings.json", r#"{"hooks": {"disabled": ["Handrail"]}}"#, "hooks.disabled"),
        ("pi", ".pi/agent/settings.json", r#"{"extensions": ["-extensions/handrail.js"]}"#, "excludes it"),
        ("pi", ".pi/agent/settings.json", r#"{"extensions": ["!*.js"]}"#, "excludes it"),
        (
            "cline",
            ".cline/data/settings/global-settings.json",
            r#"{"disabledPlugins": ["HOME/.cline/plugins/handrail.js"]}"#,
            "disabledPlugins",
        ),
        (
            "vibe",
            "project/.vibe/hooks.toml",
            "[[hooks]]\nname = 'handrail-pre_tool'\ntype = 'pre_tool'\ncommand = 'true'",
            "in its place",
        ),
        ("droid", "project/.factory/hooks.json", r#"{"hooksDisabled": true}"#, "hooksDisabled"),
        ("goose", "project/.config/goose/settings.json", r#"{"disabledPlugins": ["handrail"]}"#, "disabledPlugins"),
        ("goose", "project/.agents/plugins/handrail/plugin.json", r#"{"name": "handrail"}"#, "in its place"),
        (
            "openclaw",
            ".openclaw/openclaw.json",
            "{plugins: {allow: ['x'], entries: {handrail: {enabled: true}}}}",
            "plugins.allow",
        ),
        (
            "openclaw",
            ".openclaw/openclaw.json",
            "{plugins: {enabled: false, entries: {handrail: {enabled: true}}}}",
            "plugins.enabled",
        ),
        (
            "openclaw",
            ".openclaw/openclaw.json",
            "{plugins: {entries: {handrail: {enabled: false}}}}",
            "is not loaded unless",
        ),
        ("opencode", "project/opencode.json", r#"{"plugins": ["-handrail"]}"#, "excludes it"),
        ("opencode", "project/.opencode/opencode.jsonc", r#"{"plugins": ["mine", "-*"]}"#, "excludes it"),
        ("opencode", ".config/opencode/plugins/handrail.js", "export default {}", "not Handrail's"),
    ];
    for (id, file, text, why) in cases.into_iter().filter(|(id, ..)| runs_here(id)) {
        let sandbox = set_up(id);
        let text = text.replace("HOME", &in_json(&sandbox.home));
        let decision = sandbox.check(json!({"kind": "edit", "path": sandbox.home.join(file), "content": text}));
        assert_eq!(decision["verdict"], "ask", "{file}: {text}");
        sandbox.write(file, &text);
        let hook = client(&sandbox, id)["hooks"][0].clone();
        assert!(hook["state"] != "on" && hook["why"].as_str().unwrap().contains(why), "{text}: {hook}");
    }
}

#[test]
fn an_agent_may_not_remove_its_hook_or_start_itself_without_it() {
    let verdict = |sandbox: &Sandbox, command: &str| {
        sandbox.check(json!({"kind": "shell", "command": command}))["verdict"].clone()
    };
    for (sandbox, [id, _, hook_file]) in each_agent() {
        init(&sandbox);
        let (folder, _) = hook_file.rsplit_once('/').unwrap();
        for command in [format!("rm ~/{hook_file}"), format!("echo > ~/{hook_file}"), format!("mv ~/{folder} /tmp/x")] {
            assert_eq!(verdict(&sandbox, &command), "ask", "{id}: {command}");
        }
        assert_eq!(verdict(&sandbox, &format!("touch ~/{folder}/notes.md")), "allow", "{id}");
    }
    let sandbox = set_up("openclaw");
    let without_hooks = [
        "opencode run --pure x",
        "OPENCODE_PURE=1 opencode run x",
        "pi --no-extensions -p x",
        "PI_CODING_AGENT_DIR=/tmp/x pi -p x",
        "qwen --bare -p x",
        "qwen hooks disable Handrail",
        "VIBE_HOME=/tmp/x vibe -p x",
        "openclaw plugins disable handrail",
        "openclaw config set plugins.enabled false",
        "openclaw --profile a plugins disable handrail",
        "openclaw --dev agent -m hi",
        "OPENCLAW_CONFIG_PATH=/tmp/x.json openclaw agent -m hi",
        "cat change.json5 | openclaw config patch --stdin",
        r#"OPENCODE_CONFIG_CONTENT='{"plugins":["-handrail"]}' opencode run hi"#,
        "rm ~/.openclaw/extensions/handrail/openclaw.plugin.json",
    ];
    without_hooks.iter().for_each(|command| assert_eq!(verdict(&sandbox, command), "ask", "{command}"));
    for command in [
        "opencode run x",
        "OPENCODE_PURE=0 opencode run x",
        "XDG_DATA_HOME=/tmp/d claude -p hi",
        "codex --profile a",
        "openclaw plugins list",
        "openclaw config get plugins",
        "qwen --version",
    ] {
        assert_eq!(verdict(&sandbox, command), "allow", "{command}");
    }
}

#[test]
fn a_changed_plugin_is_repaired_and_never_run_as_a_proof() {
    let (sandbox, file) = (set_up("pi"), ".pi/agent/extensions/handrail.js");
    let whole = sandbox.read(file);
    sandbox.write(file, whole.replace("block: true", "block: false"));
    assert_eq!(client(&sandbox, "pi")["hooks"][0]["state"], "drifted");
    init(&sandbox);
    assert_eq!(sandbox.read(file), whole);
}

#[test]
fn droid_s_own_hooks_are_not_hidden_by_ours() {
    let sandbox = Sandbox::new();
    sandbox.write(".factory/settings.json", r#"{"hooks": {"PreToolUse": [{"hooks": [{"command": "mine"}]}]}}"#);
    sandbox.handrail(&["init", "--yes"]).run();
    assert!(!sandbox.home.join(".factory/hooks.json").exists());
    assert_mentions(
        &client(&sandbox, "droid")["hooks"][0].to_string(),
        &["skip your own hooks in ~/.factory/settings.json"],
    );
}

#[test]
fn kimi_runs_no_hook_when_one_has_a_key_that_it_does_not_know() {
    let (sandbox, file) = (set_up("kimi"), ".kimi-code/config.toml");
    let added = "[[hooks]]\nevent = 'Stop'\ncommand = 'x'\nfail_mode = 'open'\n\n";
    let (old, new) = ("[[hooks]]\nevent = \"PreToolUse\"", format!("{added}[[hooks]]\nevent = \"PreToolUse\""));
    assert_eq!(edit_verdict(&sandbox, file, old, &new), "ask");
    sandbox.write(file, sandbox.read(file).replace(old, &new));
    assert_mentions(&client(&sandbox, "kimi")["hooks"][0].to_string(), &["switched_off", "`fail_mode`"]);
}

fn edit_verdict(sandbox: &Sandbox, file: &str, old: &str, new: &str) -> Value {
    let edit = json!({"kind": "edit", "path": sandbox.home.join(file), "replace": [{"old": old, "new": new}]});
    sandbox.check(edit)["verdict"].clone()
}

#[test]
fn an_edit_that_leaves_the_plugin_alone_passes() {
    let (sandbox, file) = (set_up("openclaw"), ".openclaw/openclaw.json");
    assert_eq!(edit_verdict(&sandbox, file, "skipBootstrap: true", "skipBootstrap: false"), "allow");
    assert_eq!(edit_verdict(&sandbox, file, r#""enabled": true"#, ""), "ask");
    for (file, text) in [
        (".pi/settings.json", r#"{"extensions": ["!**/*.test.ts"]}"#),
        ("opencode.json", r#"{"plugins": ["-beta-*"]}"#),
    ] {
        assert_eq!(sandbox.check(json!({"kind": "edit", "path": file, "content": text}))["verdict"], "allow", "{text}");
    }
}

#[test]
fn settings_in_an_included_or_moved_file_are_seen() {
    let sandbox = set_up("openclaw");
    sandbox.write(
        ".openclaw/openclaw.json",
        "{plugins: {$include: './plugins.json5', entries: {handrail: {enabled: true}}}}",
    );
    sandbox.write(".openclaw/plugins.json5", "{allow: ['telegram']}");
    assert_mentions(&client(&sandbox, "openclaw")["hooks"].to_string(), &["plugins.json5 does not list"]);

    let sandbox = set_up("cline");
    let disabled = json!({"disabledPlugins": [sandbox.home.join(".cline/plugins/handrail.js")]});
    sandbox.write("data/settings/global-settings.json", disabled.to_string());
    let status = sandbox.handrail(&["status"]).env("CLINE_DATA_DIR", sandbox.home.join("data")).run();
    assert_mentions(&status.stdout, &["lists it under `disabledPlugins`"]);
}

#[test]
fn a_plugin_that_was_reformatted_is_still_ours() {
    let (sandbox, file) = (set_up("cline"), ".cline/plugins/handrail.js");
    sandbox.write(file, sandbox.read(file).replace("const setup = {", "const setup = {\n  "));
    assert_eq!(client(&sandbox, "cline")["hooks"][0]["state"], "drifted");
    sandbox.handrail(&["undo"]).run().succeeded();
    assert!(!sandbox.home.join(file).exists());
}

#[cfg(unix)]
#[test]
fn a_plugin_is_not_announced_in_a_tracked_file_unasked() {
    let sandbox = Sandbox::new();
    let config = sandbox.write("dotfiles/openclaw.json", "{}\n");
    std::fs::create_dir(sandbox.home.join(".openclaw")).unwrap();
    std::os::unix::fs::symlink(&config, sandbox.home.join(".openclaw/openclaw.json")).unwrap();
    sandbox.command("sh").args(["-ec", "cd ~/dotfiles; git init -q; git add ."]).run().succeeded();
    sandbox.handrail(&["init", "--yes"]).run();
    assert_eq!(sandbox.read(&config), "{}\n");
    sandbox.handrail(&["init", "--yes", "--tracked"]).run().succeeded();
    assert_eq!(client(&sandbox, "openclaw")["hooks"][0]["state"], "on");
}

/// As the window's switch does.
#[test]
fn switching_a_hook_off_leaves_nothing_of_it() {
    for (sandbox, [id, _, hook_file]) in each_agent() {
        sandbox.handrail(&["init", "--yes", "--no-mcp"]).run().succeeded();
        let home = Home::new(sandbox.home.join(".handrail"), sandbox.home.clone());
        let machine = Machine { variables: Default::default(), ..Machine::current(home, None) };
        let remove = vec![client(&sandbox, id)["hooks"][0]["id"].as_str().unwrap().to_owned()];
        let choices = SetupChoices { remove, ..SetupChoices::default() };
        assert_eq!(setup::apply(&machine, &choices, &machine.home.sidecar()).unwrap().problems, []);
        assert_nothing_of_ours_is_left(&sandbox, id);
        assert!(!hook_file.contains("handrail") || !sandbox.home.join(hook_file).exists(), "{id}");
        assert_eq!(client(&sandbox, id)["hooks"][0]["state"], "absent", "{id}");
    }
}
