//! Installing, upgrading and removing.

mod package;
mod removal;
mod sidecar;
mod two_programs;

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use crate::app::install_claude_code;
use crate::support::{Run, Sandbox, assert_mentions, binary};

const VERSION: &str = env!("CARGO_PKG_VERSION");

fn later_version() -> String {
    format!("9{}", &VERSION[1..])
}

fn cli_beside(sidecar: &Path) -> PathBuf {
    sidecar.with_file_name("handrail-cli")
}

/// Makes both programs say that they are the later version.
fn make_later(sandbox: &Sandbox, sidecar: &Path) {
    [sidecar, &cli_beside(sidecar)].iter().for_each(|program| make_file_later(sandbox, program));
}

/// Like a package manager, sed puts a new file in its place.
fn make_file_later(sandbox: &Sandbox, program: &Path) {
    let edit = format!("s/{}/{}/g", VERSION.replace('.', r"\."), later_version());
    sandbox.command("sed").args(["--in-place", &edit]).arg(program).run().succeeded();
}

/// As `cargo install` leaves a program: in a folder of the user's.
fn install(sandbox: &Sandbox, name: &str, folder: &str) -> PathBuf {
    let program = sandbox.home.join(folder).join(name);
    sandbox.command("install").arg("-D").args([&binary(name), &program]).run().succeeded();
    if name == "handrail" {
        install(sandbox, "handrail-cli", folder);
    }
    program
}

fn set_up() -> (Sandbox, PathBuf) {
    let sandbox = Sandbox::with_house_rules();
    install_claude_code(&sandbox);
    let program = install(&sandbox, "handrail", ".cargo/bin");
    sandbox.command(&program).args(["init", "--yes", "--no-mcp"]).run().succeeded();
    (sandbox, program)
}

fn copy_of(sandbox: &Sandbox) -> PathBuf {
    sandbox.home.join(".handrail/bin/handrail")
}

/// That of the sidecar that agents launch, and of the program beside it.
#[track_caller]
fn launched_version(sandbox: &Sandbox) -> String {
    let [sidecar, cli] = [copy_of(sandbox), cli_beside(&copy_of(sandbox))]
        .map(|program| sandbox.command(program).arg("--version").run().succeeded().stdout);
    // The sidecar is replaced last, so for a moment it may be the older one.
    assert!(sidecar <= cli, "{sidecar} lies beside the older {cli}");
    sidecar.trim().replace("handrail ", "")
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
