//! Installing, upgrading and removing.

mod package;
mod removal;
mod sidecar;

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Run, Sandbox, assert_mentions};

const VERSION: &str = env!("CARGO_PKG_VERSION");

fn later_version() -> String {
    format!("9{}", &VERSION[1..])
}

/// Makes a program say that it is the later version. Like a package manager, sed puts a new file in its place.
fn make_later(sandbox: &Sandbox, program: &Path) {
    let edit = format!("s/{}/{}/g", VERSION.replace('.', r"\."), later_version());
    sandbox.command("sed").args(["--in-place", &edit]).arg(program).run().succeeded();
}

fn copy_of(sandbox: &Sandbox) -> PathBuf {
    sandbox.home.join(".handrail/bin/handrail")
}

/// That of the sidecar that agents launch.
fn launched_version(sandbox: &Sandbox) -> String {
    sandbox.command(copy_of(sandbox)).arg("--version").run().succeeded().stdout.trim().replace("handrail ", "")
}

fn is_root(sandbox: &Sandbox) -> bool {
    sandbox.home.metadata().unwrap().uid() == 0
}

/// A shell to which the files of these tests look like root's, as a package's are.
fn shell_among_root_s_files(sandbox: &Sandbox) -> Command {
    let mut shell = sandbox.command(if is_root(sandbox) { "env" } else { "unshare" });
    shell.args((!is_root(sandbox)).then_some("--map-root-user")).arg("sh");
    shell
}

/// Launches the line in Claude Code's settings, as the agent does. The command is only data.
#[track_caller]
fn assert_hook_stops(sandbox: &Sandbox, mut shell: Command) {
    let settings: Value = sandbox.read(".claude/settings.json").parse().unwrap();
    let line = settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"].as_str().unwrap();
    let payload = sandbox.payload("Bash", json!({"command": "echo signed > contract.md"}));
    let answer = shell.args(["-c", line]).run_with(payload).succeeded().json();
    assert_eq!(answer["hookSpecificOutput"]["permissionDecision"], "deny");
    assert_mentions(&answer.to_string(), &["Contracts are never written"]);
}
