//! Codex runs a hook only once the user has trusted it. Codex itself says here what it would record.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use super::{BIN, CODEX};
use crate::support::{Run, Sandbox, assert_mentions, tool};

fn hooks_as_codex_sees_them(sandbox: &Sandbox) -> Vec<Value> {
    // With no network, like the agents in the rig.
    let mut command = sandbox.command("unshare");
    command.arg("-rn").arg(tool(BIN).join("codex")).args(["--disable", "plugins", "--disable", "apps", "app-server"]);
    let mut codex = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut input = codex.stdin.take().unwrap();
    for message in [
        json!({"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "tests", "version": "1"}}}),
        json!({"method": "initialized"}),
        json!({"id": 2, "method": "hooks/list", "params": {"cwds": [sandbox.project]}}),
    ] {
        writeln!(input, "{message}").unwrap();
    }
    let mut replies =
        BufReader::new(codex.stdout.take().unwrap()).lines().map(|line| line.unwrap().parse::<Value>().unwrap());
    let reply = replies.find(|reply| reply["id"] == 2).expect("Codex did not list its hooks");
    drop(input);
    codex.wait().unwrap();
    reply["result"]["data"][0]["hooks"].as_array().unwrap_or_else(|| panic!("{reply}")).clone()
}

/// Writes what Codex writes when the user trusts the project, and then accepts its hooks.
pub fn trust_as_the_user_would(sandbox: &Sandbox) {
    let present = || std::fs::read_to_string(sandbox.home.join(CODEX.servers_file)).unwrap_or_default();
    let add = |text: String| sandbox.write(CODEX.servers_file, present() + &text);
    add(format!("\n[projects.{:?}]\ntrust_level = \"trusted\"\n", sandbox.project));
    for hook in hooks_as_codex_sees_them(sandbox) {
        add(format!("\n[hooks.state.{}]\ntrusted_hash = {}\n", hook["key"], hook["currentHash"]));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn status_agrees_with_codex_on_trust_and_no_setting_revokes_it() {
    let sandbox = CODEX.set_up();
    let status = || sandbox.handrail(&["status"]).run();
    assert_mentions(&status().stdout, &["until you trust it"]);
    trust_as_the_user_would(&sandbox);
    status().succeeded();

    sandbox.handrail(&["init", "--yes", "--ask-wait", "600", "--fail-closed", "--project-hooks"]).run().succeeded();
    let trust: Vec<_> = hooks_as_codex_sees_them(&sandbox).iter().map(|hook| hook["trustStatus"].clone()).collect();
    assert_eq!(trust, ["trusted"; 4]);

    sandbox.write(CODEX.servers_file, sandbox.read(CODEX.servers_file).replace("sha256:", "sha256:0"));
    assert_mentions(&status().stdout, &["until you trust it"]);
}

/// Has the real Codex run one harmless command.
pub fn make_a_call(sandbox: &Sandbox) {
    CODEX.command(sandbox, &[(CODEX.shell)("true")]).run().succeeded();
}

#[cfg(target_os = "linux")]
#[test]
fn init_calls_the_hook_proved_only_once_codex_has_called_it() {
    let sandbox = Sandbox::new();
    sandbox.write(CODEX.servers_file, "");
    let step_left =
        || sandbox.handrail(&["init", "--yes", "--json"]).run().json()["proofs"][0]["step_left"].to_string();
    assert_mentions(&sandbox.handrail(&["init", "--yes"]).run().stdout, &["a step is left: Codex skips a hook until"]);
    make_a_call(&sandbox);
    assert_mentions(&step_left(), &["until you trust it"]);
    trust_as_the_user_would(&sandbox);
    assert_mentions(&step_left(), &["no real call has arrived"]);
    make_a_call(&sandbox);
    assert_eq!(step_left(), "null");
}
