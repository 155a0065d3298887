//! `handrail doctor`, on installations that work and on broken ones.

use std::process::Command;

use serde_json::json;

use crate::app::install_claude_code;
use crate::support::desktop::Desktop;
use crate::support::server::Server;
use crate::support::window::Window;
use crate::support::{Run, Sandbox, assert_mentions, binary, eventually};

const SECRET: &str = concat!("ghp_", "u8Kq2LmZx0Vb7TnR4sYw9PcE3aJd6HfG1oXi");

fn set_up() -> Sandbox {
    let sandbox = Sandbox::with_house_rules();
    install_claude_code(&sandbox);
    sandbox.handrail(&["init", "--yes", "--servers", "all"]).run().succeeded();
    sandbox
}

/// A line for each result, as "LEVEL AREA: MESSAGE FIX".
#[track_caller]
fn doctor(mut handrail: Command, code: i32) -> String {
    let output = handrail.args(["doctor", "--json"]).run();
    assert_eq!((output.code, output.json()["ok"] == true), (code, code == 0), "{}", output.stdout);
    let line = |it: &serde_json::Value| {
        assert_eq!(it["fix"].is_null(), it["level"] == "ok", "{it}");
        let [level, area, message, fix] =
            ["level", "area", "message", "fix"].map(|key| it[key].as_str().unwrap_or_default());
        format!("{level} {area}: {message} {fix}\n")
    };
    output.json()["results"].as_array().unwrap().iter().map(line).collect()
}

/// Every file, other than the copies that any check refreshes.
fn files(sandbox: &Sandbox) -> String {
    let list =
        "find ~ -type f -not -path '*/.handrail/cache/*' -not -path '*/last-good/*' -printf '%p %s %T@\\n' | sort";
    sandbox.command("sh").args(["-c", list]).run().succeeded().stdout
}

#[test]
fn an_empty_machine_has_a_problem_and_gets_no_settings_or_journal() {
    let sandbox = Sandbox::new();
    let output = sandbox.handrail(&["doctor"]).run();
    assert_eq!(output.code, 1);
    assert_mentions(
        &output.stdout,
        &[
            "problem  Agents         No agent is set up",
            "Run `handrail init`",
            "~/.handrail/bin/handrail is not installed",
        ],
    );
    assert_mentions(
        &output.stdout,
        &["warning  Hub", "No notification service answers", "ok       Keychain       Nothing needs"],
    );
    assert!(!output.stdout.contains("Team"), "{}", output.stdout);
    assert_eq!(files(&sandbox), "");

    sandbox.handrail(&["man", "pages"]).run().succeeded();
    assert_mentions(&sandbox.read("project/pages/handrail-doctor.1"), &["report", "json"]);
}

#[test]
fn a_working_installation_is_ok_throughout_and_is_not_changed() {
    let sandbox = set_up();
    let desktop = Desktop::start(&sandbox);
    let _hub = sandbox.start_hub();
    let before = files(&sandbox);
    let found = doctor(desktop.command(binary("handrail")), 0);
    assert!(found.lines().all(|line| line.starts_with("ok ")), "{found}");
    assert_mentions(
        &found,
        &["Claude Code in ~/.claude/settings.json ran, and refused a test call", "channels: terminal"],
    );
    assert_mentions(
        &found,
        &[
            "bin/handrail runs",
            "bin/handrail-cli runs",
            "can show buttons",
            "is unlocked",
            "Every map loads",
            "journal can be written",
        ],
    );
    assert_eq!(files(&sandbox), before);
    assert!(desktop.notifications().is_empty());
}

#[test]
fn each_broken_part_is_named() {
    let sandbox = set_up();
    // It is in place and can be started, so only running it shows that it checks nothing.
    sandbox.write(".handrail/bin/handrail", "#!/bin/sh\necho handrail 0.0.1\n");
    sandbox.write(".handrail/maps/torn.toml", "id = ");
    sandbox.write(".handrail/config.toml", "monitor = true\nask_wiat = 5\n");
    std::fs::create_dir_all(sandbox.home.join(".handrail/journal/head")).unwrap();
    let hub = sandbox.start_hub();
    let found = doctor(sandbox.handrail(&[]), 1);
    assert_mentions(
        &found,
        &[
            "problem agents: The hook of Claude Code in ~/.claude/settings.json does not work: it did not refuse",
            "problem sidecar: ~/.handrail/bin/handrail is version 0.0.1",
            "problem hub: The journal cannot be written",
            "problem rules: ~/.handrail/maps/torn.toml:1",
            "problem settings: ~/.handrail/config.toml:2",
            "warning settings: Monitor mode is on",
            "problem journal:",
        ],
    );
    assert_eq!((found.matches("torn.toml").count(), found.matches("ask_wiat").count()), (1, 1), "{found}");
    assert!(
        ["ok rules", "ok settings", "ok journal", "refused a test"].iter().all(|it| !found.contains(it)),
        "{found}"
    );

    sandbox.write(".handrail/bin/handrail", "not a program");
    std::fs::remove_file(sandbox.home.join(".handrail/bin/handrail-cli")).unwrap();
    sandbox.write(".claude/settings.json", "{}");
    sandbox.command("kill").args(["-STOP", &hub.child.id().to_string()]).run().succeeded();
    let found = doctor(sandbox.handrail(&[]), 1);
    assert_mentions(
        &found,
        &[
            "Claude Code is not being checked",
            "handrail does not run",
            "handrail-cli is not installed",
            "problem hub: Handrail does not respond",
        ],
    );
}

#[test]
fn rules_that_block_nothing_are_warnings() {
    let sandbox = set_up();
    let rule =
        |id, how| format!("[[rule]]\nid = '{id}'\ntext = 'No.'\nresponse = 'stop'\nprograms = ['x']\n{how} = true\n");
    sandbox.write(
        ".handrail/maps/idle.toml",
        format!("id = 'idle'\nname = 'Idle'\n{}{}", rule("a", "judge"), rule("b", "learning")),
    );
    let now: i64 = sandbox.command("date").arg("+%s").run().stdout.trim().parse().unwrap();
    let [from, until] =
        [now - 60, now + 600].map(|time| handrail_home::Timestamp::from_second(time).unwrap().to_string());
    let standing =
        json!({"format": 1, "grants": [], "away": true, "keep_asking": [], "pause": {"from": from, "until": until}});
    sandbox.write(".handrail/state/standing.json", standing.to_string());
    assert_mentions(
        &doctor(sandbox.handrail(&[]), 0),
        &[
            "warning rules: 1 judged rule: inactive",
            "warning rules: 1 rule on trial",
            "warning settings: Handrail is paused",
            "warning settings: Away is on",
        ],
    );
}

#[test]
fn a_team_is_checked_unless_its_key_is_locked_away_and_nothing_prompts() {
    let (mut server, sandbox) = (Server::start(), set_up());
    let desktop = Desktop::start(&sandbox);
    let handrail = || desktop.command(binary("handrail"));
    let key = server.admin.session.post("/v1/keys", json!({"name": "laptop", "kind": "personal"})).ok();
    handrail().args(["login", "--paste", "--url", &server.url]).run_with(key["secret"].as_str().unwrap()).succeeded();
    let before = files(&sandbox);
    assert_mentions(&doctor(handrail(), 0), &["ok team:", "ok keychain:"]);
    assert_eq!(files(&sandbox), before);
    server.stop();
    assert_mentions(&doctor(handrail(), 1), &["problem team: No link to your team"]);
    assert_mentions(&doctor(sandbox.handrail(&[]), 1), &["problem keychain:", "there is no keychain here"]);

    desktop.bus("call org.freedesktop.secrets /org/freedesktop/secrets org.freedesktop.Secret.Service Lock ao 1 /org/freedesktop/secrets/collection/login");
    assert_mentions(
        &doctor(handrail(), 1),
        &[
            "problem keychain: Handrail cannot read your team's key: the keychain is locked",
            "warning team: Not checked",
        ],
    );
    assert_ne!(desktop.command("xdotool").args(["search", "--class", "gcr-prompter"]).run().code, 0);
}

#[test]
fn the_report_has_no_secret_action_or_home_folder() {
    let sandbox = set_up();
    let home = sandbox.home.to_str().unwrap();
    sandbox.write(".handrail/config.toml", format!("# Was {SECRET}\nask_wait = 120\n"));
    sandbox.write(
        ".handrail/logs/app.log",
        format!(
            "{}cannot read {home}/notes {SECRET}\nurl=\"https://a.example/v1/k/sesame\" failed\n",
            "an early line\n".repeat(500)
        ),
    );
    let _hub = sandbox.start_hub();
    let _hook =
        sandbox.handrail(&["hook", "claude-code"]).start(sandbox.payload("Bash", json!({"command": "git push -f"})));
    sandbox.await_ask();
    assert_mentions(&sandbox.handrail(&["doctor", "--report", "report.txt"]).run().succeeded().stdout, &["report.txt"]);
    let report = sandbox.read("project/report.txt");
    assert_mentions(
        &report,
        &[env!("CARGO_PKG_VERSION"), "System: linux", "ok (Hub)", "ask_wait = 120", "cannot read ~/notes [redacted]"],
    );
    assert!([SECRET, home, "git push", "sesame"].iter().all(|it| !report.contains(it)), "{report}");
    assert_eq!(report.matches("an early line").count(), 198);
    assert_mentions(&report, &["url=\"https://a.example/…\" failed"]);
}

#[test]
fn settings_runs_the_checks_and_saves_a_report() {
    let sandbox = set_up();
    sandbox.write(".handrail/maps/torn.toml", "id = ");
    sandbox.write(".handrail/config.toml", "monitor = true\n");
    let desktop = Desktop::start(&sandbox);
    let window = Window::open(&desktop);
    window.go("Settings");
    // The sections above it move the button as they load.
    window.see(&["Monitor mode is on", "Choose a model", "Wait for an answer", "Learn from my corrections"]);
    window.click("Run checks");
    window.see(&["Found 1 problem and 1 warning", "refused a test call", "torn.toml:1", "window, notification, tray"]);
    window.script("document.querySelector('[aria-label=Diagnostics]').scrollIntoView()");
    window.inspect("settings-doctor");

    window.click("Save a report");
    let report = eventually("the report", || {
        let is_it = |file: &std::fs::DirEntry| file.file_name().to_string_lossy().starts_with("handrail-report-");
        Some(sandbox.read(sandbox.home.read_dir().unwrap().flatten().find(is_it)?.path())).filter(|it| !it.is_empty())
    });
    assert_mentions(&report, &["problem (Rules)", "handrail_app: started"]);
}

#[test]
fn a_damaged_ledger_an_empty_sidecar_and_no_wait_are_named() {
    let sandbox = set_up();
    sandbox.write(".handrail/state/spend/ledger.sqlite", "garbage".repeat(100));
    sandbox.write(".handrail/config.toml", "ask_wait = 0\n");
    std::fs::write(sandbox.home.join(".handrail/bin/handrail"), "").unwrap();
    let found = doctor(sandbox.handrail(&[]), 1);
    assert_mentions(&found, &["problem payments: Every payment is stopped", "warning settings: `ask_wait` is 0"]);
    assert_mentions(&found, &["Claude Code is not being checked: the program"]);
}
