//! `cargo xtask fuzz`: runs the targets in `fuzz/` under libFuzzer, one after another.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};

use crate::workspace::{Run, Workspace};
use crate::{system, tools};

const CARGO_FUZZ_VERSION: &str = "0.13.2";
const USUAL_SECONDS: u32 = 60;

/// Each target, with the files and folders that its first inputs come from.
const TARGETS: &[(&str, &[&str])] = &[
    ("shell", &["tests/cases/shell.jsonl", "tests/cases/shell-kinds.jsonl", "tests/cases/shell-mixed.jsonl"]),
    ("scripts", &["fuzz/seeds/scripts"]),
    ("message", &["tests/cases/payloads/claude/mcp-call.json", "tests/cases/payloads/claude/mcp-initialize.json"]),
    ("json", &["tests/cases/payloads"]),
    ("sse", &[]),
    ("patch", &[]),
    ("pack", &["tests/cases/checkpoints-1.pack"]),
    ("config", &["tests/cases/configs", "fuzz/seeds/config"]),
    ("redact", &["tests/cases/shell-everyday.jsonl"]),
    ("map", &["examples/maps", "tests/cases/house-rules.toml", "tests/cases/team-shop.toml"]),
    ("sentence", &["tests/cases/sentences.jsonl"]),
];

pub fn run(workspace: &Workspace, arguments: &[String]) -> Result<()> {
    let (names, seconds) = read_arguments(arguments)?;
    system::provide(&[system::TO_BUILD])?;
    let program = install(workspace)?;
    // The fuzzed code gets the same versions of its libraries as the product.
    fs::copy(workspace.root.join("Cargo.lock"), workspace.root.join("fuzz/Cargo.lock"))?;
    let folder = workspace.target.join("fuzz");
    let cargo_fuzz = |verb: &str, target: &str| {
        let mut command = Command::new(&program);
        // A sanitizer needs a nightly compiler, and has nothing to find in safe Rust.
        command.args([verb, target, "--sanitizer", "none", "--target-dir"]).arg(&folder).current_dir(&workspace.root);
        command
    };
    for (target, sources) in TARGETS.iter().filter(|(target, _)| names.is_empty() || names.contains(target)) {
        if seconds == 0 {
            cargo_fuzz("build", target).run()?;
            continue;
        }
        let corpus = folder.join("corpus").join(target);
        fs::create_dir_all(&corpus)?;
        sources.iter().try_for_each(|source| seed(&corpus, &workspace.root.join(source)))?;
        let limits = ["-timeout=5", "-max_len=2048", "-rss_limit_mb=1024", "-print_final_stats=1"];
        let mut fuzzer = cargo_fuzz("run", target);
        fuzzer.arg(&corpus).arg("--").args(limits).arg(format!("-max_total_time={seconds}"));
        fuzzer.arg("-dict=fuzz/words.dict").run()?;
    }
    Ok(())
}

fn read_arguments(arguments: &[String]) -> Result<(Vec<&str>, u32)> {
    let (mut names, mut seconds, mut words) = (Vec::new(), USUAL_SECONDS, arguments.iter());
    let known: Vec<_> = TARGETS.iter().map(|(name, _)| *name).collect();
    while let Some(word) = words.next() {
        match word.as_str() {
            "--seconds" => seconds = words.next().and_then(|it| it.parse().ok()).context("--seconds takes a number")?,
            name if known.contains(&name) => names.push(name),
            other => bail!("there is no fuzz target `{other}`; choose from {}", known.join(", ")),
        }
    }
    Ok((names, seconds))
}

fn install(workspace: &Workspace) -> Result<PathBuf> {
    let root = tools::folder(workspace)?.join(format!("cargo-fuzz-{CARGO_FUZZ_VERSION}"));
    let program = root.join("bin").join(format!("cargo-fuzz{}", std::env::consts::EXE_SUFFIX));
    if !program.exists() {
        let install = ["install", "cargo-fuzz", "--locked", "--debug", "--version", CARGO_FUZZ_VERSION, "--root"];
        workspace.cargo(&install).arg(&root).run()?;
    }
    Ok(program)
}

/// A file is one input, but a file of cases gives one for each sentence or command.
fn seed(corpus: &Path, source: &Path) -> Result<()> {
    if source.is_dir() {
        return fs::read_dir(source)?.try_for_each(|entry| seed(corpus, &entry?.path()));
    }
    if source.extension().is_some_and(|ending| ending == "pack") {
        return Ok(fs::copy(source, corpus.join("whole")).map(drop)?);
    }
    let text = fs::read_to_string(source).with_context(|| format!("cannot read {}", source.display()))?;
    let inputs = match source.extension() {
        Some(ending) if ending == "jsonl" => text.lines().filter_map(command_of).collect(),
        // The guard reads a message from one line.
        _ if corpus.ends_with("message") => vec![text.lines().map(str::trim).collect()],
        _ => vec![text],
    };
    let name = source.iter().rev().take(2).map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("-");
    Ok(inputs
        .iter()
        .zip(1..)
        .try_for_each(|(input, number)| fs::write(corpus.join(format!("{name}-{number}")), input))?)
}

/// Near enough for a seed, and spares every build of xtask a JSON library.
fn command_of(case: &str) -> Option<String> {
    let mut letters = case.split_once("\"sentence\": \"").or(case.split_once("\"command\": \""))?.1.chars();
    let next = || match letters.next()? {
        '"' => None,
        '\\' => letters.next().map(|escaped| if escaped == 'n' { '\n' } else { escaped }),
        letter => Some(letter),
    };
    Some(std::iter::from_fn(next).collect())
}
