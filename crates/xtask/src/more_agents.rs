//! `cargo xtask test-agents`: the real agents that are too large to install on every run. Each has a folder of its own.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::workspace::{Run, Workspace, printed};
use crate::{system, tools};

/// Each with whether it needs the newer Node or Python of [`RUNTIME`].
const AGENTS: &[(&str, bool)] = &[
    ("qwen", true),
    ("opencode", false),
    ("pi", true),
    ("cline", false),
    ("openclaw", true),
    ("opencode2", false),
    ("vibe", true),
    ("kilo", false),
    ("kimi", true),
    ("droid", false),
    ("sdks", false),
];
const RUNTIME: [&str; 3] = ["nodejs=24", "python=3.12", "pip"];
/// How many `cargo xtask test` runs.
const IN_TURN: usize = 2;

/// Those that are named, or all.
pub fn chosen(names: &[String]) -> Result<Vec<&'static str>> {
    let all: Vec<_> = AGENTS.iter().map(|(name, _)| *name).collect();
    let known = |name: &String| {
        let found = all.iter().copied().find(|known| known == name);
        found.with_context(|| format!("there is no agent `{name}`; the names are: {}", all.join(" ")))
    };
    if names.is_empty() { Ok(all.clone()) } else { names.iter().map(known).collect() }
}

/// The commit decides, so that a failure can be repeated. Without micromamba, only those that need no runtime take turns.
pub fn in_turn(workspace: &Workspace) -> Vec<&'static str> {
    let commit = printed(system::command("git", &["rev-parse", "--short=7", "HEAD"]).current_dir(&workspace.root));
    let turn = commit.ok().and_then(|commit| usize::from_str_radix(commit.trim(), 16).ok()).unwrap_or_default();
    let has_runtime = system::find("micromamba").is_some();
    let possible = AGENTS.iter().filter(|(_, needs_runtime)| has_runtime || !needs_runtime).map(|(name, _)| *name);
    possible.clone().cycle().skip(turn % possible.count().max(1)).take(IN_TURN).collect()
}

pub fn provide(workspace: &Workspace, names: &[&str]) -> Result<()> {
    let more = tools::folder(workspace)?.join("more");
    for (name, needs_runtime) in AGENTS.iter().filter(|(name, _)| names.contains(name)) {
        let (lists, folder) = (workspace.root.join("tests/agents").join(name), more.join(name));
        let runtime = needs_runtime.then(|| runtime(&more)).transpose()?;
        if lists.join("package.json").exists() {
            tools::install_once(&lists, &["package.json", "package-lock.json"], &folder, |dir| {
                system::npm(dir, &["ci", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]).run()
            })?;
        } else {
            let python = runtime.map_or("python3".into(), |runtime| runtime.join("bin/python3"));
            tools::install_once(&lists, &["requirements.txt"], &folder, |dir| {
                tools::python_with(&python, dir, "requirements.txt")
            })?;
        }
    }
    Ok(())
}

fn runtime(more: &Path) -> Result<PathBuf> {
    let folder = more.join("runtime");
    if !["node", "pip"].iter().all(|program| folder.join("bin").join(program).exists()) {
        ensure!(
            system::find("micromamba").is_some(),
            "some agents need Node 24 or Python 3.12: put micromamba on PATH"
        );
        let mut create = system::command("micromamba", &["create", "--yes", "--quiet", "--channel", "conda-forge"]);
        create.args(RUNTIME).arg("--prefix").arg(&folder).run()?;
    }
    Ok(folder)
}

/// Their tests are ignored unless they are asked for.
pub fn tests(workspace: &Workspace, names: &[&str]) -> Result<Command> {
    let mut tests =
        workspace.cargo(&["test", "--locked", "--workspace", "--test", "suite", "--", "--ignored", "--exact"]);
    tests.args(names.iter().map(|name| format!("agents::more::{name}")));
    tests.env("HANDRAIL_TEST_TOOLS", tools::folder(workspace)?);
    Ok(tests)
}
