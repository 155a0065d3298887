//! A home folder as an earlier release wrote it opens whole.

use serde_json::{Value, json};

use crate::support::{Output, Run, Sandbox, assert_mentions, binary, fixture};

/// It was written with `/srv` as the user's home, and names that path, so each command sees it mounted there.
struct OldHome(Sandbox);

impl OldHome {
    fn of(release: &str) -> Self {
        let sandbox = Sandbox::new();
        let archive = fixture(&format!("cases/home-{release}.tar.gz"));
        sandbox
            .command("tar")
            .args(["--no-same-owner", "-xzf"])
            .arg(archive)
            .arg("-C")
            .arg(&sandbox.home)
            .run()
            .succeeded();
        Self(sandbox)
    }

    fn run(&self, arguments: &[&str], input: &str) -> Output {
        let inside =
            r#"exec 3<"$0" && mount --bind "$HOME" /srv && cd /srv/project && HOME=/srv exec /proc/self/fd/3 "$@""#;
        self.0
            .command("unshare")
            .args(["-rm", "sh", "-c", inside])
            .arg(binary("handrail"))
            .args(arguments)
            .run_with(input)
    }

    fn json(&self, arguments: &[&str]) -> Value {
        self.run(&[arguments, &["--json"]].concat(), "").json()
    }
}

#[test]
fn the_home_of_0_1_0() {
    let home = OldHome::of("0.1.0");
    assert_eq!(home.json(&["log", "verify"]), json!({"ok": true, "records": 10, "faults": []}));
    let checks = home.run(&["log", "--json"], "").succeeded().json_lines();
    let verdicts: Vec<_> =
        checks.iter().map(|check| json!([check["verdict"], check["outcomes"][0]["outcome"]])).collect();
    let asks = [json!(["ask", "approved"]), json!(["ask", "denied"])];
    assert_eq!(
        verdicts,
        [
            &[json!(["allow", null]), json!(["stop", null]), json!(["nudge", null])],
            &asks[..],
            &[json!(["allow", null])]
        ]
        .concat()
    );
    assert_eq!(checks[1]["overrides"][0]["reason"], "It is a sample.");
    assert_eq!(home.json(&["trust"])["trusted"], true);
    assert_eq!(home.json(&["tools"])[0]["definition"]["description"], "Saves.");

    for (command, rule) in [
        ("git reset --hard", "reset-hard"),
        ("touch contract.md", "contracts"),
        ("git config user.email planted@example.net", "untrusted-value"),
    ] {
        let decision = home.run(&["check", "--json"], &json!({"kind": "shell", "command": command}).to_string()).json();
        assert_eq!(
            json!([decision["findings"][0]["rule"], decision["errors"], decision["warnings"]]),
            json!([rule, null, null])
        );
    }
    let payload = json!({"hook_event_name": "PreToolUse", "cwd": "/srv/project", "tool_name": "Bash", "tool_input": {"command": "git reset --hard"}});
    assert_mentions(&home.run(&["hook", "claude-code"], &payload.to_string()).stdout, &["Handrail stopped"]);
    assert_eq!(home.json(&["log", "verify"])["ok"], true);

    home.run(&["undo", "--all"], "").succeeded();
    assert_eq!(home.0.read(".claude/settings.json"), "{\n  \"env\": { \"EDITOR\": \"vi\" }\n}\n");
    assert!(!home.0.read(".claude.json").contains("handrail"));
}
