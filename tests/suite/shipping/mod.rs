//! Installing, upgrading and removing.

mod archive;
mod npm;
mod package;
mod removal;
mod sidecar;
mod two_programs;

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use crate::app::install_claude_code;
use crate::support::mcp::{Guard, call, text};
use crate::support::{Output, Run, Sandbox, assert_lacks, assert_mentions, binary, fixture};

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// Where in a sandbox's home the packages go.
const PACKAGES: &str = "packages";
const NOT_ON_PATH: &str = "`handrail` is not on your PATH. Run it as ~/.handrail/bin/handrail";

/// `cargo xtask package`, with the programs of this build.
fn package(sandbox: &Sandbox, flags: &[&str]) -> Output {
    let xtask = binary("xtask");
    // It asks cargo for the crates' licences, so it keeps our environment.
    let mut package = Command::new(&xtask);
    package.env("CARGO_MANIFEST_DIR", fixture("../crates/xtask").canonicalize().unwrap());
    package.args(["package", "--uncompressed", "--from"]).arg(xtask.parent().unwrap());
    let made = package.arg("--out").arg(sandbox.home.join(PACKAGES)).args(flags).output().unwrap();
    let [stdout, stderr] = [made.stdout, made.stderr].map(|said| String::from_utf8(said).unwrap());
    Output { code: made.status.code().unwrap(), stdout, stderr }
}

/// For a package of the command line alone, which has nothing of the window.
#[track_caller]
fn assert_has_licences(folder: &Path) {
    let [own, notices] =
        ["LICENSE", "THIRD-PARTY-NOTICES.txt"].map(|name| std::fs::read_to_string(folder.join(name)).unwrap());
    assert_mentions(&own, &["MIT License"]);
    assert_mentions(
        &notices,
        &["\nring 0.", "Rich Felker", "The GNU C Library (glibc 2.", "GNU LESSER GENERAL PUBLIC"],
    );
    assert_lacks(&notices, "\ntree-sitter 0.", &["\ntauri 2.", "\nsvelte 5."]);
}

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

/// Launches the line in Claude Code's settings, as the agent does. The command is only data. Gives the answer.
#[track_caller]
fn assert_hook_stops(sandbox: &Sandbox, mut shell: Command) -> String {
    let settings: Value = sandbox.read(".claude/settings.json").parse().unwrap();
    let line = settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"].as_str().unwrap();
    let payload = sandbox.payload("Bash", json!({"command": "echo signed > contract.md"}));
    let answer = shell.args(["-c", line]).run_with(payload).succeeded().json();
    assert_eq!(answer["hookSpecificOutput"]["permissionDecision"], "deny");
    assert_mentions(&answer.to_string(), &["Contracts are never written"]);
    answer.to_string()
}

/// Launches the entry in Claude Code's config, as the agent does.
fn guard_of(sandbox: &Sandbox) -> Guard {
    let entry = &sandbox.read(".claude.json").parse::<Value>().unwrap()["mcpServers"]["files"];
    let mut command = sandbox.command(entry["command"].as_str().unwrap());
    command.args(entry["args"].as_array().unwrap().iter().map(|word| word.as_str().unwrap()));
    let mut guard = Guard::spawn(sandbox, "files", &mut command);
    guard.client.initialize();
    guard
}
