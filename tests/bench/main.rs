//! `cargo xtask bench [--record] [PART…]`: measures release builds, and checks each verdict on the way.

mod activity;
mod app;
mod checkpoints;
mod guard;
mod hook;
mod journal;
mod judge;
mod report;
mod review;
mod scaling;
mod server;
mod stakes;
#[allow(dead_code, unused_imports, reason = "the benchmark needs only part of what the tests share")]
#[path = "../suite/support/mod.rs"]
mod support;
mod team;
mod tool_server;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

pub use report::Report;
use support::{Run, Sandbox};

pub fn median_ms(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1000.0
}

/// A figure in MiB from `/proc/PID/smaps_rollup`.
pub fn memory(pid: u32, key: &str) -> f64 {
    let rollup = std::fs::read_to_string(format!("/proc/{pid}/smaps_rollup")).unwrap();
    let line = rollup.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(':')).unwrap();
    line.trim().trim_end_matches(" kB").parse::<f64>().unwrap() / 1024.0
}

/// The copy of the sidecar that setup gives the agents.
pub fn installed(sandbox: &Sandbox) -> PathBuf {
    sandbox.write(".claude.json", "{}");
    sandbox.handrail(&["init", "--yes"]).run().succeeded();
    sandbox.home.join(".handrail/bin/handrail")
}

/// So that the program is read from the disk again, as after a restart.
pub fn drop_from_cache(sandbox: &Sandbox, program: &Path) {
    sandbox.command("sync").arg(program).run().succeeded();
    let input = format!("if={}", program.display());
    sandbox.command("dd").args([&input, "iflag=nocache", "count=0"]).run().succeeded();
}

fn main() -> ExitCode {
    let has = |flag| std::env::args().any(|word| word == flag);
    if has(tool_server::FLAG) {
        tool_server::run();
        return ExitCode::SUCCESS;
    }
    let names: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let parts = [
        ("hook", hook::run as fn(&mut Report)),
        ("stakes", stakes::run),
        ("checkpoints", checkpoints::run),
        ("judge", judge::run),
        ("guard", guard::round_trips),
        ("memory", guard::many_calls),
        ("scaling", scaling::run),
        ("journal", journal::run),
        ("review", review::run),
        ("activity", activity::run),
        ("app", app::run),
        ("server", server::run),
        ("team", team::run),
    ];
    if let Some(unknown) = names.iter().find(|name| parts.iter().all(|(part, _)| part != name)) {
        eprintln!("there is no benchmark `{unknown}`; choose from {:?}", parts.map(|(name, _)| name));
        return ExitCode::from(2);
    }
    let mut missed = Vec::new();
    for (name, run) in parts.iter().filter(|(name, _)| names.is_empty() || names.iter().any(|wanted| wanted == name)) {
        println!("\n{name}\n\n{}", report::HEADING);
        let mut report = Report::default();
        run(&mut report);
        if has("--record") {
            report.record(name);
        }
        missed.extend(report.missed.iter().map(|what| format!("{name}: {what}")));
    }
    missed.iter().for_each(|what| eprintln!("missed its target: {what}"));
    ExitCode::from(u8::from(!missed.is_empty()))
}
