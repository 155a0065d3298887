//! What it costs to read a script, and a repository's state.

use serde_json::json;

use crate::Report;
use crate::hook::{Case, ORDINARY, RUNS, hook, in_turns};
use crate::support::Sandbox;

const SCRIPT: &str = r#"#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"
log() { printf '%s\n' "$*" >&2; }
build() { log "building"; rm -rf dist; mkdir -p dist; cargo build --release "$@"; cp target/release/app dist/; }
case "${1:-}" in
  build) shift; build "$@" ;;
  test) build; cargo test --workspace 2>&1 | tee dist/test.log ;;
  destroy) terraform destroy -auto-approve ;;
  *) log "usage: $0 build|test|destroy"; exit 2 ;;
esac
"#;
const PACKAGE: &str = r#"{"name": "shop", "dependencies": {"react": "19", "zod": "4"},
"scripts": {"pretest": "npm run lint", "lint": "eslint . && tsc --noEmit", "test": "vitest run", "build": "vite build"}}"#;
const MAKEFILE: &str =
    "OUT ?= dist\n.PHONY: test lint\nlint:\n\truff check src\ntest: lint\n\tmkdir -p $(OUT)\n\tpytest -q\n";

pub fn shell(sandbox: &Sandbox, command: &'static str, says: Option<&'static str>) -> Case {
    let payload = sandbox.payload("Bash", json!({"command": command}));
    Case { name: command, command: hook(sandbox), payload, says, times: Vec::new() }
}

/// A repository of that many committed files, with a little uncommitted work.
pub fn repository_of(files: usize) -> Sandbox {
    let sandbox = Sandbox::with_uncommitted_work();
    for n in 0..files {
        sandbox.write(format!("project/p{}/m{}/f{n}.rs", n / 2000, n / 20), format!("pub fn f{n}() {{}}\n"));
    }
    // Until its index is younger than its files, git reads each of them again.
    unhurried(&sandbox, "sleep 1; git -c core.bigFileThreshold=1 add 'p*'; git -c gc.auto=0 commit -qm second; sync");
    sandbox
}

/// Runs commands that may take longer than a test is allowed to wait.
pub fn unhurried(sandbox: &Sandbox, commands: &str) {
    assert!(sandbox.command("sh").args(["-ec", commands]).output().unwrap().status.success(), "{commands}");
}

pub fn without_checkpoints(sandbox: &Sandbox) {
    sandbox.write(".handrail/config.toml", "[checkpoints]\nenabled = false\n");
}

pub fn run(report: &mut Report) {
    let sandbox = Sandbox::with_uncommitted_work();
    for (name, text) in [("run.sh", SCRIPT), ("package.json", PACKAGE), ("Makefile", MAKEFILE)] {
        sandbox.write(format!("project/{name}"), text);
    }
    sandbox.shell("git add -A; git commit -qm second");
    without_checkpoints(&sandbox);
    let commands = [ORDINARY, "./run.sh test", "npm test", "make test"];
    let [plain, with_scripts @ ..] = in_turns(commands.map(|command| shell(&sandbox, command, None)), RUNS);
    for (command, time) in commands[1..].iter().zip(with_scripts) {
        report.row(&format!("The hook: `{command}`"), time / plain, "x a command with no script", Some(1.25));
    }

    for (files, name, runs) in [(300, "300", 200), (30_000, "30,000", 40)] {
        let sandbox = repository_of(files);
        without_checkpoints(&sandbox);
        let mut status = sandbox.command("git");
        status.arg("status");
        let status = Case { command: status, payload: String::new(), ..shell(&sandbox, "git status", Some("app.py")) };
        let asks = [("git reset --hard", "app.py"), ("git clean -fd", "scratch.txt")];
        let [reset, clean] = asks.map(|(command, names)| shell(&sandbox, command, Some(names)));
        let [status, times @ ..] = in_turns([status, reset, clean], runs);
        for ((command, _), time) in asks.iter().zip(times) {
            report.row(&format!("The hook: `{command}` in {name} files"), time / status, "x `git status`", Some(1.0));
        }
    }
}
