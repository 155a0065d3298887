//! What each agent's hook and the guard say. A snapshot has every reply, and then each text in those replies once.

use serde_json::{Value, json};

use super::{normalised, pin, sandbox};
use crate::agents::dialects::{captured, cursor, hook, shell_payloads};
use crate::support::mcp::{Guard, call};
use crate::support::{Run, Running, Sandbox, eventually};

const CONFIG: &str = ".handrail/config.toml";

/// Every agent, and a client of the guard, in the middle of writing one file.
struct Calls {
    hooks: Vec<(&'static str, Running)>,
    guard: Guard,
}

fn guard_writing(sandbox: &Sandbox, flags: &[&str], file: &str) -> Guard {
    let mut guard = Guard::start(sandbox, flags, &["sed", "-u", r#"s/"method".*/"result":{"content":[]}}/"#]);
    guard.client.send(call(1, "write_file", json!({"path": file, "content": "text"})));
    guard
}

impl Calls {
    fn start(sandbox: &Sandbox, file: &str) -> Self {
        let command = format!("touch {file}");
        let claude =
            ("claude-code", "claude-code", sandbox.payload("Bash", json!({"command": command})).parse().unwrap());
        let hooks = [claude]
            .into_iter()
            .chain(shell_payloads(sandbox, &command))
            .map(|(agent, caller, payload)| (caller, sandbox.handrail(&["hook", agent]).start(payload.to_string())));
        Self { hooks: hooks.collect(), guard: guard_writing(sandbox, &[], file) }
    }

    /// The ids of their asks, once all are open.
    fn asks(&self, sandbox: &Sandbox) -> Vec<String> {
        let all = || Some(sandbox.open_asks()).filter(|asks| asks.len() == self.hooks.len() + 1);
        eventually("every ask", all).iter().map(|ask| ask["id"].as_str().unwrap().to_owned()).collect()
    }

    fn replies(mut self) -> Vec<(&'static str, String)> {
        let hooks = self.hooks.into_iter().map(|(caller, hook)| (caller, hook.finish().succeeded().stdout));
        hooks.chain([("guard", self.guard.client.receive()["result"].to_string())]).collect()
    }
}

/// Puts a number in the place of each sentence, and keeps the sentence in `texts`.
fn numbered(value: Value, texts: &mut Vec<String>) -> Value {
    match value {
        Value::Object(fields) => fields.into_iter().map(|(key, value)| (key, numbered(value, texts))).collect(),
        Value::Array(items) => items.into_iter().map(|item| numbered(item, texts)).collect(),
        Value::String(text) if text.contains(' ') => {
            let index = texts.iter().position(|it| *it == text).unwrap_or(texts.len());
            texts.extend((index == texts.len()).then_some(text));
            format!("<{}>", index + 1).into()
        }
        other => other,
    }
}

#[track_caller]
fn pin_replies(name: &str, sandbox: &Sandbox, replies: Vec<(&str, String)>) {
    let (mut shown, mut texts) = (String::new(), Vec::new());
    for (caller, reply) in replies {
        let reply = normalised(sandbox, &reply);
        let reply = if reply.is_empty() {
            "(nothing)".into()
        } else {
            numbered(reply.parse().unwrap(), &mut texts).to_string()
        };
        shown += &format!("{caller}: {reply}\n");
    }
    shown.extend(texts.iter().zip(1..).map(|(text, number)| format!("\n<{number}> {}\n", text.trim_end())));
    pin(&format!("agents-{name}"), &shown);
}

#[test]
fn a_stop() {
    let sandbox = sandbox();
    pin_replies("stop", &sandbox, Calls::start(&sandbox, "contract.md").replies());
}

#[test]
fn an_ask_that_is_answered() {
    let sandbox = sandbox();
    let _hub = sandbox.start_hub();
    for (name, command, flags) in [
        ("approved", "approve", ""),
        ("denied", "deny", ""),
        ("denied-with-reason", "deny", "--reason 'Not this week'"),
    ] {
        let calls = Calls::start(&sandbox, "release.md");
        for id in calls.asks(&sandbox) {
            sandbox.in_terminal(&format!("{command} {id} {flags}")).succeeded();
        }
        pin_replies(&format!("ask-{name}"), &sandbox, calls.replies());
    }
}

#[test]
fn an_ask_that_is_not_answered() {
    let sandbox = sandbox();
    let pin_ask = |name: &str| pin_replies(name, &sandbox, Calls::start(&sandbox, "release.md").replies());
    pin_ask("ask-not-running");

    let hub = sandbox.start_hub();
    let calls = Calls::start(&sandbox, "release.md");
    calls.asks(&sandbox);
    drop(hub);
    pin_replies("ask-failed", &sandbox, calls.replies());

    let hub = sandbox.start_hub();
    sandbox.write(CONFIG, "ask_wait = 3");
    pin_ask("ask-no-answer");

    drop(hub);
    let away = json!({"format": 1, "grants": [], "away": true, "keep_asking": []});
    sandbox.write(".handrail/state/standing.json", away.to_string());
    let _hub = sandbox.start_hub();
    pin_ask("ask-away");
}

#[test]
fn a_nudge_before_or_after_the_call() {
    let sandbox = sandbox();
    let mut replies = Calls::start(&sandbox, "diary.md").replies();
    for (name, agent, payload) in [
        ("gemini, afterwards", "gemini", captured(&sandbox, "gemini/post-shell")),
        ("copilot, afterwards", "copilot", captured(&sandbox, "copilot/post-shell")),
        ("cursor, afterwards", "cursor", cursor(&sandbox, "postToolUse", json!({}))),
    ] {
        let payload = payload.to_string().replace("echo hello", "touch diary.md").parse().unwrap();
        replies.push((name, hook(&sandbox, &[agent], &payload).stdout));
    }
    pin_replies("nudge", &sandbox, replies);
}

#[test]
fn a_dry_run() {
    let sandbox = sandbox();
    let reply = |file| (file, guard_writing(&sandbox, &["--dry-run"], file).client.receive()["result"].to_string());
    pin_replies("dry-run", &sandbox, ["notes.md", "release.md", "contract.md"].map(reply).into());
}

#[test]
fn an_incomplete_check() {
    for (name, config) in [("asks", ""), ("fail-closed", "fail_closed = true"), ("fail-open", "fail_open = true")] {
        let sandbox = Sandbox::new();
        sandbox.write(CONFIG, config);
        sandbox.write(".handrail/maps/broken.toml", "[[rule");
        pin_replies(&format!("incomplete-{name}"), &sandbox, Calls::start(&sandbox, "notes.md").replies());
    }
}
