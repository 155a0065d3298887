//! What the main commands print.

use serde_json::json;

use super::{normalised, pin, sandbox};
use crate::support::{Run, Running, Sandbox};

/// The commands as a terminal would show them, each with its exit code.
fn session(sandbox: &Sandbox, lines: &[&str]) -> String {
    let shown = lines.iter().map(|line| {
        let output = sandbox.handrail(&line.split(' ').collect::<Vec<_>>()).run();
        format!("$ handrail {line}\n{}{}[exit {}]\n\n", output.stdout, output.stderr, output.code)
    });
    without_times(normalised(sandbox, &shown.collect::<String>()))
}

/// In a shape, `0` stands for any digits.
fn without_times(text: String) -> String {
    fn after<'t>(shape: &str, text: &'t str) -> Option<&'t str> {
        shape.chars().try_fold(text, |rest, wanted| match wanted {
            '0' => Some(rest.trim_start_matches(|it: char| it.is_ascii_digit())).filter(|it| it.len() < rest.len()),
            _ => rest.strip_prefix(wanted),
        })
    }
    let (mut shown, mut rest) = (String::new(), text.as_str());
    while let Some(first) = rest.chars().next() {
        let shapes = ["0-0-0 0:0:0", "0T0Z", "0 s left", "0 ms"];
        let time = shapes.iter().find_map(|shape| after(shape, rest));
        if time.is_some() {
            shown += "TIME"
        } else {
            shown.push(first)
        }
        rest = time.unwrap_or(rest.split_at(first.len_utf8()).1);
    }
    shown
}

fn shell(sandbox: &Sandbox, command: &str) -> Running {
    sandbox.handrail(&["hook", "claude-code"]).start(sandbox.payload("Bash", json!({"command": command})))
}

#[test]
fn help() {
    pin("help", &session(&Sandbox::new(), &["--help", "check --help", "init --help", "rules --help", "guard --help"]));
}

#[test]
fn check() {
    let lines = ["check -- ls", "check -- touch diary.md", "check -- git push -f", "check -- touch contract.md"];
    pin("check", &session(&sandbox(), &lines));
}

#[test]
fn rules_list() {
    pin("rules-list", &session(&sandbox(), &["rules list"]));
}

#[test]
fn a_lint_error() {
    let sandbox = sandbox();
    sandbox.write(".handrail/maps/mine.toml", "[[rule]]\nid = \"a\"\ntext = \"Ask first.\"\nrespons = \"ask\"\n");
    pin("lint-error", &session(&sandbox, &["rules lint", "check -- touch a"]));
}

#[test]
fn init_status_and_undo() {
    let sandbox = sandbox();
    sandbox.write(".claude.json", json!({"mcpServers": {"notes": {"command": "cat"}}}).to_string());
    sandbox.write(".claude/settings.json", "{}\n");
    pin("setup", &session(&sandbox, &["status", "init --yes --servers notes", "status", "undo", "undo"]));
}

#[test]
fn asks_log_and_why() {
    let sandbox = sandbox();
    let mut shown = session(&sandbox, &["log", "asks"]);
    let _hub = sandbox.start_hub();
    for command in ["ls", "touch diary.md", "touch contract.md"] {
        shell(&sandbox, command).finish();
    }
    let asking = shell(&sandbox, "git push -f");
    let id = sandbox.await_ask();
    shown += &session(&sandbox, &["asks", &format!("approve {id}"), &format!("deny {id} --reason Later")]);
    asking.finish();
    pin("asks-log-why", &(shown + &session(&sandbox, &["asks", "log", &format!("why {id}"), "log verify"])));
}
