//! `override` and `offers`, on one machine.

mod others;
mod own;

use serde_json::{Value, json};

use crate::support::{Output, Run, Sandbox};

/// The id of the hook's check of a shell command. Nothing is run.
pub fn checked(sandbox: &Sandbox, command: &str) -> String {
    let payload = sandbox.payload("Bash", json!({"command": command}));
    sandbox.handrail(&["hook", "claude-code"]).run_with(payload).succeeded();
    sandbox.log().last().unwrap()["id"].as_str().unwrap().to_owned()
}

fn overriding(sandbox: &Sandbox, check: &str, rule: &str, verdict: &str) -> Output {
    sandbox.handrail(&["override", check, "--rule", rule, "--reason", "A sample", "--verdict", verdict, "--json"]).run()
}

/// Checks the command, reports it, and gives what became of that.
#[track_caller]
pub fn report(sandbox: &Sandbox, command: &str, rule: &str, verdict: &str) -> Value {
    overriding(sandbox, &checked(sandbox, command), rule, verdict).succeeded().json()
}

#[track_caller]
fn offered(sandbox: &Sandbox, command: &str, rule: &str, verdict: &str) -> String {
    let receipt = report(sandbox, command, rule, verdict);
    receipt["offer"].as_str().unwrap_or_else(|| panic!("no offer: {receipt}")).to_owned()
}

pub fn accept(sandbox: &Sandbox, arguments: &str) -> Output {
    sandbox.typing(&format!("offers accept {arguments}"), "y\n")
}

pub fn listed(sandbox: &Sandbox) -> Vec<Value> {
    sandbox.handrail(&["offers", "list", "--json"]).run().succeeded().json().as_array().unwrap().clone()
}

pub fn verdict(sandbox: &Sandbox, command: &str) -> Value {
    sandbox.check(json!({"kind": "shell", "command": command}))["verdict"].clone()
}

/// The journal's records of decisions, oldest first.
pub fn decisions(sandbox: &Sandbox) -> Vec<Value> {
    let found =
        sandbox.command("grep").args(["-rh", "\"event\":\"offer\""]).arg(sandbox.home.join(".handrail/journal")).run();
    found.json_lines()
}
