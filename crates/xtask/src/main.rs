//! `cargo xtask`: sets up whatever is missing, then runs, tests or measures Handrail.

mod cross;
mod desktops;
mod fuzz;
mod hot_code;
mod licences;
mod llama;
mod more_agents;
mod package;
mod peers;
mod system;
mod third_party;
mod tools;
mod windows;
mod workspace;

use std::path::PathBuf;
use std::process::{Command, ExitCode};

use anyhow::{Result, bail};
use workspace::{DESKTOP_PROGRAMS, PROGRAMS, Run, Workspace};

const USAGE: &str = "usage: cargo xtask COMMAND
  run [ARG…]      build Handrail and open the app
  test [FILTER…]  run every test, or those that match
  test-agents     run each of the large real agents, or those named; `test` runs two in turn
  test-windows    build for Windows, and run the portable tests under Wine, or those that match
  test-desktops   press the notifications on GNOME, KDE Plasma, Xfce and dunst, or those named
  cross [SYSTEM]  type-check for windows and macos, or the one named
  test-model      try the judge's two APIs against a real llama-server
  lint [NAME…]    rustfmt, clippy, dprint, eslint, svelte-check and licences, or those named
  package         build the installer for this system, the archives and the npm packages (--help has its flags)
  fuzz [TARGET…]  fuzz the parsers, each for a minute or for --seconds N
  hot-code        list the functions that a check runs, for the linker
  bench [PART…]   measure release builds beside their peers (--record updates the manual)";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let task = match arguments.first().map(String::as_str) {
        Some("run") => run,
        Some("test") => test,
        Some("test-agents") => test_agents,
        Some("test-windows") => windows::test,
        Some("test-desktops") => desktops::test,
        Some("cross") => cross::check,
        Some("test-model") => llama::test,
        Some("lint") => lint,
        Some("package") => package::run,
        Some("fuzz") => fuzz::run,
        Some("bench") => bench,
        Some("hot-code") => hot_code::write,
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    match Workspace::find().and_then(|workspace| task(&workspace, arguments.get(1..).unwrap_or_default())) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(workspace: &Workspace, arguments: &[String]) -> Result<()> {
    system::provide(&[system::TO_BUILD])?;
    // The app installs this sidecar for the user's agents, so it has to be the fast one.
    workspace.build_release(&DESKTOP_PROGRAMS)?;
    let has = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if !cfg!(target_os = "linux") || has("DISPLAY") || has("WAYLAND_DISPLAY") {
        return Command::new(workspace.release_binary("handrail-app")).args(arguments).run();
    }
    let sidecar = workspace.release_binary("handrail");
    println!("\nThere is no display, so the window cannot open. Here is a stop in the terminal; nothing is run.\n");
    println!("$ handrail check -- 'rm -rf ~'");
    let mut check = Command::new(&sidecar);
    check.arg("--home").arg(workspace.target.join("demo-home")).args(["check", "--", "rm -rf ~"]);
    if check.status()?.code() != Some(1) {
        bail!("the check should have stopped that command");
    }
    println!("\nTo set up your agents without a window, run: {} init", sidecar.display());
    Ok(())
}

fn test(workspace: &Workspace, filters: &[String]) -> Result<()> {
    if !cfg!(target_os = "linux") {
        return test_portable(workspace, filters);
    }
    // Several of them are pinned as programs for x86-64.
    let agents =
        if filters.is_empty() && cfg!(target_arch = "x86_64") { more_agents::in_turn(workspace) } else { Vec::new() };
    let tools = prepare_tests(workspace, &agents)?;
    let mut tests = workspace.cargo(&["test", "--locked", "--workspace", "--no-fail-fast", "--"]);
    if !system::is_root() {
        eprintln!("warning: the tests of `init --managed` need root, and are left out");
        tests.args(["--skip", "agents::managed::"]);
    }
    tests.args(filters).env("HANDRAIL_TEST_TOOLS", &tools).run()?;
    if agents.is_empty() { Ok(()) } else { more_agents::tests(workspace, &agents)?.run() }
}

/// On Windows and macOS.
fn test_portable(workspace: &Workspace, filters: &[String]) -> Result<()> {
    if !system::is_ci() {
        bail!("here the tests write to and clear the user's own keychain. Run them on a throwaway machine, with CI=1");
    }
    system::provide(&[system::TO_BUILD])?;
    let tools = tools::provide_for_node(workspace)?;
    workspace.cargo_portable(&["build", "--bins", "--tests", "--examples"]).run()?;
    workspace
        .cargo_portable(&["test", "--no-fail-fast"])
        .arg("--")
        .args(filters)
        .env("HANDRAIL_TEST_TOOLS", tools)
        .run()
}

fn test_agents(workspace: &Workspace, names: &[String]) -> Result<()> {
    let agents = more_agents::chosen(names)?;
    prepare_tests(workspace, &agents)?;
    more_agents::tests(workspace, &agents)?.run()
}

/// Returns the folder of the tests' tools.
fn prepare_tests(workspace: &Workspace, agents: &[&str]) -> Result<PathBuf> {
    if !cfg!(target_os = "linux") {
        bail!("the tests drive a throwaway Linux desktop, so they need Linux");
    }
    system::provide(&[system::TO_BUILD, system::TO_TEST, system::TO_PACKAGE])?;
    std::thread::scope(|scope| {
        let installing =
            scope.spawn(|| more_agents::provide(workspace, agents).and_then(|()| tools::provide(workspace)));
        // The same packages as the tests, so that cargo builds each dependency once.
        workspace.cargo(&["build", "--locked", "--workspace", "--bins", "--tests", "--bench", "bench"]).run()?;
        installing.join().unwrap_or_else(|_| bail!("installing the tests' tools crashed"))
    })
}

fn lint(workspace: &Workspace, names: &[String]) -> Result<()> {
    let ui = workspace.root.join("ui");
    let mut linters = vec![
        ("rustfmt", workspace.cargo(&["fmt", "--all", "--check"])),
        ("rustfmt", workspace.cargo(&["fmt", "--manifest-path", "fuzz/Cargo.toml", "--check"])),
        ("clippy", workspace.cargo(&["clippy", "--locked", "--workspace", "--all-targets", "--", "-D", "warnings"])),
        ("dprint", system::npm(&ui, &["run", "format:check"])),
        ("eslint", system::npm(&ui, &["run", "lint"])),
        ("svelte-check", system::npm(&ui, &["run", "check"])),
    ];
    if let Some(unknown) =
        names.iter().find(|name| *name != "licences" && linters.iter().all(|(linter, _)| linter != name))
    {
        bail!("there is no linter `{unknown}`\n{USAGE}");
    }
    linters.retain(|(linter, _)| names.is_empty() || names.iter().any(|name| name == linter));
    system::provide(&[system::TO_BUILD])?;
    third_party::provide_ui_packages(workspace)?;
    linters.iter_mut().try_for_each(|(_, linter)| linter.run())?;
    if names.is_empty() || names.iter().any(|name| name == "licences") { licences::check(workspace) } else { Ok(()) }
}

fn bench(workspace: &Workspace, names: &[String]) -> Result<()> {
    system::provide(&[system::TO_BUILD, system::TO_TEST])?;
    let needs_all = |name: &String| ["app", "server", "team"].contains(&name.as_str());
    let needs_all = names.iter().any(needs_all) || names.iter().all(|name| name.starts_with('-'));
    workspace.build_release(if needs_all { &PROGRAMS } else { &["handrail", "handrail-cli"] })?;
    let tools = peers::provide(workspace)?;
    workspace
        .cargo_release(&["bench", "--bench", "bench"])
        .arg("--")
        .args(names)
        .env("HANDRAIL_TEST_TOOLS", tools)
        .run()
}
