//! `cargo xtask bench [hook|judge|guard|scaling|activity|app|server|team]…`: measures release builds, and checks each verdict on the way.

mod activity;
mod app;
mod guard;
mod hook;
mod judge;
mod scaling;
mod server;
#[allow(dead_code, unused_imports, reason = "the benchmark needs only part of what the tests share")]
#[path = "../suite/support/mod.rs"]
mod support;
mod team;

use std::process::ExitCode;
use std::time::Duration;

#[derive(Default)]
pub struct Report {
    missed: Vec<String>,
}

impl Report {
    /// One figure, and the most that it may be.
    pub fn row(&mut self, what: &str, value: f64, unit: &str, target: Option<f64>) {
        let target_text = target.map(|most| format!("{most} {unit}")).unwrap_or_default();
        println!("| {what} | {value:.2} {unit} | {target_text} |");
        if target.is_some_and(|most| value > most) {
            self.missed.push(what.to_owned());
        }
    }

    /// A rate, and the least that it may be.
    pub fn rate(&mut self, what: &str, a_second: f64, least: f64) {
        println!("| {what} | {a_second:.0} a second | at least {least} |");
        if a_second < least {
            self.missed.push(what.to_owned());
        }
    }
}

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

fn main() -> ExitCode {
    let names: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let parts = [
        ("hook", hook::run as fn(&mut Report)),
        ("judge", judge::run),
        ("guard", guard::run),
        ("scaling", scaling::run),
        ("activity", activity::run),
        ("app", app::run),
        ("server", server::run),
        ("team", team::run),
    ];
    if let Some(unknown) = names.iter().find(|name| parts.iter().all(|(part, _)| part != name)) {
        eprintln!("there is no benchmark `{unknown}`; choose from {:?}", parts.map(|(name, _)| name));
        return ExitCode::from(2);
    }
    let mut report = Report::default();
    println!("| What | Measured | Target |\n|---|---|---|");
    for (_, run) in parts.iter().filter(|(name, _)| names.is_empty() || names.iter().any(|wanted| wanted == name)) {
        run(&mut report);
    }
    report.missed.iter().for_each(|what| eprintln!("missed its target: {what}"));
    ExitCode::from(u8::from(!report.missed.is_empty()))
}
