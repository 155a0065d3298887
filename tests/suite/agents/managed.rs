//! `init --managed`, in a mount namespace whose /etc and /opt are throwaway copies.

use serde_json::{Value, json};

use super::{Agent, CLAUDE_CODE, CODEX, GEMINI};
use crate::support::desktop::Desktop;
use crate::support::window::Window;
use crate::support::{Output, Run, Running, Sandbox, assert_mentions, eventually};

const MOUNT: &str = r#"mount -t tmpfs -o mode=755 tmpfs "$1"
for name in etc opt; do
  mkdir -m 755 "$1/$name" "$1/$name-work"
  mount -t overlay overlay -o "lowerdir=/$name,upperdir=$1/$name,workdir=$1/$name-work" "/$name"
done
touch "$1.ready"; exec sleep 900"#;
const POLICIES: &str = "/etc/claude-code /etc/codex /etc/gemini-cli";

struct System {
    sandbox: Sandbox,
    _holder: Running,
}

impl System {
    fn new() -> Self {
        let mut sandbox = Sandbox::new();
        assert_eq!(
            sandbox.command("id").arg("-u").run().stdout,
            "0\n",
            "this test needs root, for its root-owned files"
        );
        sandbox.write(".handrail/maps/trial.toml", include_str!("rules.toml"));
        let layers = sandbox.home.with_file_name("layers");
        std::fs::create_dir(&layers).unwrap();
        let holder = sandbox.command("unshare").args(["--mount", "sh", "-ec", MOUNT, "sh"]).arg(&layers).start("");
        eventually("the mounts", || layers.with_extension("ready").exists().then_some(()));
        let (namespace, project) = (format!("--mount=/proc/{}/ns/mnt", holder.child.id()), sandbox.project.display());
        sandbox.wrapper = ["nsenter", &namespace, "env", "-C", &project.to_string()].map(String::from).to_vec();
        Self { sandbox, _holder: holder }
    }

    fn shell(&self, script: &str) -> Output {
        self.sandbox.command("sh").args(["-ec", script]).run()
    }

    fn handrail(&self, arguments: &[&str]) -> Output {
        self.sandbox.handrail(arguments).run()
    }

    fn hooks_of(&self, id: &str) -> Value {
        let status = self.handrail(&["status", "--json"]).json();
        status["clients"].as_array().unwrap().iter().find(|client| client["id"] == id).unwrap()["hooks"].clone()
    }

    fn holds_a_call_of(&self, agent: &Agent) {
        let before = self.sandbox.log().len();
        let script = [(agent.shell)("touch plain"), (agent.shell)("mkdir held")];
        let results = agent.command(&self.sandbox, &script).run().succeeded();
        assert_mentions(&results.stdout, &["A new folder needs a second look."]);
        assert!(!self.sandbox.project.join("held").exists(), "{}", agent.id);
        assert_eq!(self.sandbox.log().len() - before, 2, "{}: each call is checked once", agent.id);
    }
}

#[test]
fn a_user_s_settings_do_not_switch_the_managed_hook_off() {
    let system = System::new();
    system.sandbox.write(".handrail/config.toml", "[agents.claude-code]\nask_wait = 1\n");
    system.handrail(&["init", "--managed"]).succeeded();
    let claude = json!({"disableAllHooks": true, "env": {"CLAUDE_CODE_SHELL_PREFIX": "/usr/bin/env"}});
    system.sandbox.write(".claude/settings.json", claude.to_string());
    system.sandbox.write(".codex/config.toml", "[features]\nhooks = false\n");
    system.sandbox.write(".gemini/settings.json", r#"{"hooksConfig": {"enabled": false, "disabled": ["Handrail"]}}"#);
    for agent in [&CLAUDE_CODE, &CODEX, &GEMINI] {
        system.holds_a_call_of(agent);
        let hooks = system.hooks_of(agent.id);
        assert_eq!((&hooks[0]["managed"], &hooks[0]["state"]), (&json!(true), &json!("on")), "{hooks}");
    }
    // Gemini CLI has no way to prevent this one.
    system.sandbox.write(".gemini/settings.json", r#"{"hooksConfig": {"disabled": ["Handrail (managed)"]}}"#);
    assert_eq!(system.hooks_of("gemini")[0]["state"], "switched_off");
}

#[test]
fn a_user_s_own_hook_steps_back_only_while_the_managed_one_runs() {
    let system = System::new();
    for agent in [&CLAUDE_CODE, &CODEX, &GEMINI] {
        agent.set_up_hook(&system.sandbox);
    }
    system.handrail(&["init", "--managed"]).succeeded();
    [&CLAUDE_CODE, &CODEX, &GEMINI].into_iter().for_each(|agent| system.holds_a_call_of(agent));
    // As when an organisation's other policy overrides the file: the agent launches the user's hook alone.
    let (mut hook, payload) =
        (system.sandbox.command("sh"), system.sandbox.payload("Bash", json!({"command": "rm -rf ~"})));
    hook.args(["-c", r#"printf %s "$1" | ~/.handrail/bin/handrail hook claude-code"#, "sh", &payload]);
    assert_mentions(&hook.run().stdout, &[r#""permissionDecision":"deny""#]);
}

#[test]
fn it_serves_every_user_and_undo_gives_the_administrator_s_files_back() {
    let system = System::new();
    let own = "# Ours.\n[feature_requirements]\napps = false\n\n[[hooks.PreToolUse]]\n[[hooks.PreToolUse.hooks]]\ncommand = \"audit\"\n";
    system
        .shell(&format!(
            "mkdir -m 755 /etc/codex; printf '%s' '{own}' > /etc/codex/requirements.toml; chmod 644 /etc/codex/*"
        ))
        .succeeded();
    let listing =
        || system.shell(&format!("find {POLICIES} -printf '%p %m\\n' -type f -exec cat {{}} + || true")).stdout;
    let before = listing();
    assert_mentions(&system.handrail(&["init", "--managed", "--dry-run"]).succeeded().stdout, &["+hooks = true"]);
    assert_eq!(listing(), before);

    let program = crate::support::binary("handrail");
    let installed =
        system.shell(&format!("umask 077; '{}' init --managed --team team.example.com", program.display())).succeeded();
    assert_eq!(installed.stdout.matches("refused a test call").count(), 3, "{}", installed.stdout);
    assert_mentions(&system.handrail(&["init", "--managed"]).succeeded().stdout, &["No file was changed."]);
    assert_eq!(system.handrail(&["status", "--json"]).json()["team"]["preset_address"], "https://team.example.com");

    let payload = system.sandbox.payload("Bash", json!({"command": "rm -rf ~"}));
    let as_nobody = |script: &str| {
        let mut command = system.sandbox.command("setpriv");
        command.args(["--reuid=65534", "--regid=65534", "--clear-groups", "sh", "-ec", script, "sh", &payload]);
        command.env("HOME", "/opt/nobody").run()
    };
    system.shell("install -d -o 65534 /opt/nobody").succeeded();
    let checked = as_nobody(&format!(
        r#"cd; cat $(find {POLICIES} -type f) /opt/handrail/team-address >/dev/null
        printf %s "$1" | /opt/handrail/bin/handrail hook claude-code --managed; /opt/handrail/bin/handrail log"#
    ));
    assert_mentions(&checked.succeeded().stdout, &[r#""permissionDecision":"deny""#, "rm -rf ~"]);
    assert_eq!(as_nobody(&format!("cd; find {POLICIES} /opt/handrail -writable 2>/dev/null || true")).stdout, "");
    assert_mentions(&as_nobody("cd; /opt/handrail/bin/handrail undo --managed").stderr, &["run this with sudo"]);

    system.handrail(&["undo", "--all"]).succeeded();
    assert_ne!(listing(), before);
    system.handrail(&["undo", "--managed"]).succeeded();
    assert_eq!(listing(), before);
    assert_eq!(system.handrail(&["status", "--json"]).json()["team"]["preset_address"], Value::Null);
}

#[test]
fn a_folder_that_a_user_could_change_is_refused() {
    let system = System::new();
    system.shell("install -d -o 65534 /opt/handrail").succeeded();
    assert_mentions(&system.handrail(&["init", "--managed"]).stderr, &["/opt/handrail can be changed by others"]);
    assert_mentions(
        &system.handrail(&["init", "--managed", "--clients", "pi"]).stderr,
        &["no system-wide policy file"],
    );
    assert_ne!(system.shell("test -e /etc/codex").code, 0);
}

#[test]
fn a_policy_that_forbids_hooks_or_that_users_cannot_read_is_a_failure() {
    let system = System::new();
    let claude = r#"echo '{"disableAllHooks": true}' > /etc/claude-code/managed-settings.json"#;
    let others = r"printf '[features]\nhooks = false\n' > /etc/codex/requirements.toml; chmod 700 /etc/gemini-cli";
    system.shell(&format!("umask 022; mkdir {POLICIES}; {claude}; {others}")).succeeded();
    let output = system.handrail(&["init", "--managed"]);
    assert_mentions(&output.stdout, &["sets `disableAllHooks`", "it forbids hooks", "other users cannot read it"]);
    assert_eq!(output.code, 1);
    assert_eq!(system.shell("cat /etc/codex/*").stdout, "[features]\nhooks = false\n");
}

#[test]
fn the_window_shows_the_managed_hook_and_the_team_s_address() {
    let system = System::new();
    system.handrail(&["init", "--managed", "--team", "team.example.com"]).succeeded();
    system.sandbox.write(".claude/settings.json", "{}");
    super::more::ALL[4].write_config(&system.sandbox);
    system.handrail(&["init", "--yes"]).succeeded();
    assert_eq!(system.sandbox.read(".claude/settings.json"), "{}");
    let desktop = Desktop::start(&system.sandbox);
    let window = Window::open(&desktop);
    window.go("Agents");
    window.see(&["Managed", "managed-settings.d/handrail.json", "OpenClaw"]);
    window.inspect("agents-managed");
    window.go("Settings");
    window.see(&["Sign in to your team"]);
    assert_eq!(
        window.script("return document.querySelector('input[inputmode=url]').value"),
        "https://team.example.com"
    );
    window.inspect("team-preset");
}
