//! `init`, `status`, `test` and `undo`.

mod backups;
mod choices;
mod configs;
mod files;
mod more_agents;
mod own_tools;
mod prompt_hook;
mod remote;
mod repair;
mod self_protection;
#[cfg(unix)]
mod upgrade;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::{Output, Run, Sandbox};

const CLAUDE_SERVERS: &str = ".claude.json";
const CLAUDE_HOOKS: &str = ".claude/settings.json";
const SERVERS: &str = r#"{
  "mcpServers": {
    "shop": { "command": "shop-mcp", "args": ["--live"] },
    "notes": { "command": "cat" }
  }
}
"#;
const ALL: &[&str] = &["init", "--yes", "--servers", "all"];

fn with_claude_code() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(CLAUDE_SERVERS, SERVERS);
    sandbox
}

#[track_caller]
fn succeed(sandbox: &Sandbox, arguments: &[&str]) -> String {
    sandbox.handrail(arguments).run().succeeded().stdout
}

#[track_caller]
fn exit_with(code: i32, sandbox: &Sandbox, arguments: &[&str]) -> String {
    let Output { code: found, stdout, stderr } = sandbox.handrail(arguments).run();
    assert_eq!(found, code, "{stdout}\n{stderr}");
    stdout + &stderr
}

/// Every file and folder of the user's, with its bytes. Handrail's own home is left out.
fn tree(sandbox: &Sandbox) -> BTreeMap<PathBuf, Option<String>> {
    fn walk(dir: &Path, found: &mut BTreeMap<PathBuf, Option<String>>) {
        for path in dir.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() && !path.ends_with(".handrail") && !path.ends_with(".git") {
                walk(&path, found);
                found.insert(path, None);
            } else if !path.is_dir() {
                found.insert(path.clone(), fs::read(path).ok().map(|bytes| bytes.escape_ascii().to_string()));
            }
        }
    }
    let mut found = BTreeMap::new();
    walk(&sandbox.home, &mut found);
    found
}

fn status(sandbox: &Sandbox) -> Value {
    sandbox.handrail(&["status", "--json"]).run().json()
}

/// The name and state of each server, in the order listed.
fn servers(sandbox: &Sandbox) -> Vec<String> {
    let status = status(sandbox);
    let servers = status["clients"].as_array().unwrap().iter().flat_map(|client| client["servers"].as_array().unwrap());
    servers
        .map(|server| format!("{} {}", server["name"].as_str().unwrap(), server["state"].as_str().unwrap()))
        .collect()
}

fn parsed(sandbox: &Sandbox, path: &str) -> Value {
    sandbox.read(path).parse().unwrap()
}
