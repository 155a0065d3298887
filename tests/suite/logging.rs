//! `HANDRAIL_LOG`, the app's log file and the server's log of requests.

use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::support::desktop::Desktop;
use crate::support::server::Server;
use crate::support::{Output, Run, Sandbox, assert_mentions, eventually};

const SECRET: &str = concat!("ghp_", "u8Kq2LmZx0Vb7TnR4sYw9PcE3aJd6HfG1oXi");
const APP_LOG: &str = ".handrail/logs/app.log";

fn hook(sandbox: &Sandbox, levels: Option<&str>, command: &str) -> Output {
    let mut hook = sandbox.handrail(&["hook", "claude-code"]);
    hook.envs(levels.map(|levels| ("HANDRAIL_LOG", levels)));
    hook.run_with(sandbox.payload("Bash", json!({"command": command})))
}

#[test]
fn a_hook_logs_only_when_asked_to_and_names_its_check() {
    let sandbox = Sandbox::new();
    let command = format!("TOKEN={SECRET} rm -rf /");
    let quiet = hook(&sandbox, None, &command);
    assert_mentions(&quiet.stdout, &["\"deny\""]);
    assert_eq!(quiet.stderr, "");

    let logged = hook(&sandbox, Some("trace"), &command);
    let check = format!("check{{id={}}}", sandbox.log()[1]["id"].as_str().unwrap());
    assert_mentions(&logged.stderr, &[&format!("DEBUG {check}"), "decided", "refused verdict=\"stop\""]);
    assert!(!logged.stderr.contains(SECRET) && !logged.stderr.contains("rm -rf"), "{}", logged.stderr);
    assert_eq!(logged.json()["hookSpecificOutput"]["permissionDecision"], "deny");

    let of_gate = hook(&sandbox, Some("off, gate=info"), &command).stderr;
    assert!(of_gate.contains("refused") && !of_gate.contains("decided"), "{of_gate}");
    assert_eq!(hook(&sandbox, Some("hub=trace"), &command).stderr, "");
}

#[test]
fn a_bad_level_is_named_once_and_changes_nothing_else() {
    let sandbox = Sandbox::new();
    for bad in ["verbose", "gate=loud", "info,", "=info"] {
        let of_command = sandbox.handrail(&["log"]).env("HANDRAIL_LOG", bad).run().succeeded();
        let of_hook = hook(&sandbox, Some(bad), "ls").succeeded();
        assert_eq!(of_hook.stdout, "");
        for stderr in [of_hook.stderr, of_command.stderr] {
            assert_eq!(stderr.lines().count(), 1, "{stderr}");
            assert_mentions(&stderr, &[&format!("HANDRAIL_LOG={bad} is ignored"), "debug"]);
        }
    }
}

#[test]
fn a_line_is_redacted_and_stays_one_line() {
    let sandbox = Sandbox::new();
    // The error names the journal's path.
    let home = format!("{SECRET}\nERROR forged\u{1b}[2K");
    sandbox.write(format!("{home}/journal"), "not a folder");
    let mut hook = sandbox.handrail(&["hook", "claude-code"]);
    hook.env("HANDRAIL_HOME", sandbox.home.join(home)).env("HANDRAIL_LOG", "warn");
    let stderr = hook.run_with(sandbox.payload("Bash", json!({"command": "ls"}))).stderr;
    let line = stderr.lines().find(|line| line.contains(" WARN check{id=")).expect(&stderr);
    assert_mentions(line, &["the journal cannot be written", "[redacted] ⏎ ERROR forged"]);
    assert!(!line.contains(SECRET) && !line.contains('\u{1b}'), "{line}");
}

#[test]
fn the_app_keeps_a_private_log_with_a_ceiling() {
    let sandbox = Sandbox::new();
    let full = "x".repeat((512 << 10) - 10);
    sandbox.write(APP_LOG, &full);
    sandbox.write(format!("{APP_LOG}.1"), "the oldest lines");
    let desktop = Desktop::start(&sandbox);
    let _app = desktop.start_app_in_background();
    let command = json!({"command": format!("TOKEN={SECRET} git push -f")});
    let _hook = sandbox.handrail(&["hook", "claude-code"]).start(sandbox.payload("Bash", command));
    let id = sandbox.await_ask();
    sandbox.handrail(&["deny", &id]).run().succeeded();

    let log = eventually("the answer", || Some(sandbox.read(APP_LOG)).filter(|log| log.contains("answered")));
    assert_mentions(&log, &["started", &format!("check{{id={id}}}"), "opened an ask", "via=\"terminal\""]);
    assert!(!log.contains(SECRET) && !log.contains("git push"), "{log}");
    assert!(sandbox.read(format!("{APP_LOG}.1")) == full);
    assert_eq!(std::fs::read_dir(sandbox.home.join(".handrail/logs")).unwrap().count(), 2);
    assert_eq!(sandbox.home.join(APP_LOG).metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn the_server_logs_each_request_by_its_route_alone() {
    let server = Server::start();
    let key = server.agent_key();
    key.get("/v1/asks/made-up-id?wait=0&note=made-up-query");
    server.anonymous().get("/made-up-page");
    let log = eventually("the last request", || Some(server.log()).filter(|log| log.contains("route=other")));
    assert_mentions(&log, &["method=GET route=/v1/asks/{id} status=4", "method=POST route=/v1/keys status=20", " ms="]);
    assert!(!log.contains("made-up") && !log.contains("[redacted]"), "{log}");
}
