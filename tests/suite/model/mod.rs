//! The side that talks to the model: `handrail judge`, `rules eval`, and the team's judge.

mod eval;
mod keys;
mod llama;
mod settings;
mod team;
mod window;
mod wire;

use std::process::Command;

use serde_json::{Value, json};

use crate::support::model::{Reply, Request, Scripted};
use crate::support::{Output, Run, Sandbox};

const APIS: [&str; 2] = ["openai", "anthropic"];
const CONFIG: &str = ".handrail/config.toml";
const KEY: &str = "dummy-key-of-the-model";

/// It knows the connection test's rule.
fn knows_pnpm(request: &Request) -> Reply {
    if request.data().contains("\nnpm ") { Reply::violates("It uses npm.", "Use pnpm.") } else { Reply::complies() }
}

fn machine_with(model: &Scripted, api: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(CONFIG, model.config_for(api, 30));
    sandbox
}

/// `rules eval` for a rule that each of these commands breaks. Nothing is run.
fn eval_of(sandbox: &Sandbox, commands: &[&str]) -> Command {
    let rule = "[[rule]]\nid = 'pnpm'\ntext = 'Use pnpm.'\nresponse = 'stop'\njudge = true";
    sandbox.write(".handrail/maps/tools.toml", format!("{rule}\nbreaks = {}\n", json!(commands)));
    sandbox.handrail(&["rules", "eval", "--json", "--only", "examples"])
}

/// The grade and the reason of each case.
#[track_caller]
fn grades(output: &Output) -> Vec<(String, String)> {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let cases = output.json()["examples"]["cases"].as_array().unwrap().clone();
    cases.iter().map(|case| (text(&case["grade"]), text(&case["reason"]))).collect()
}

fn judge(sandbox: &Sandbox, arguments: &[&str]) -> Output {
    sandbox.handrail(&["judge"]).args(arguments).run()
}
