//! `handrail plan`

use std::io;
use std::io::{IsTerminal, Write};
use std::path::PathBuf;

use anstyle::AnsiColor;
use anyhow::{Result, anyhow, bail};
use handrail_agents::hook;
use handrail_analysis::{Action, Operation};
use handrail_base::{redact, text};
use handrail_engine::{Decision, Verdict};
use handrail_gate::{Call, Gate};
use handrail_guard::plan;
use handrail_guard::plan::{Diffs, FileDiff, PlannedCall};
use handrail_home::{Home, files};
use serde::Serialize;
use serde_json::{Value, json};

use super::Exit;
use crate::terminal;
use crate::terminal::{BOLD, DIM, paint};

const MAX_BYTES: usize = 64 << 20;
const MOST_DIFF_LINES: usize = 400;

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  echo '{\"name\":\"write_file\",\"arguments\":{\"path\":\"a.txt\",\"content\":\"hi\"}}' \
                        | handrail plan --server files"
)]
pub struct Arguments {
    /// A JSON array, or lines, of {name, arguments} [default: standard input]
    file: Option<PathBuf>,
    /// The name that maps know the server by
    #[arg(long, value_name = "NAME")]
    server: Option<String>,
    /// Print the plan as JSON
    #[arg(long)]
    json: bool,
    /// Do not ask the judge. Only the instant checks of judged rules then apply
    #[arg(long)]
    no_judge: bool,
}

#[derive(Serialize)]
struct Step {
    #[serde(skip_serializing_if = "Option::is_none")]
    server: Option<String>,
    name: String,
    /// Nothing blocks it.
    runs: bool,
    #[serde(flatten)]
    decision: Decision,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    diffs: Vec<FileDiff>,
}

#[derive(Serialize)]
struct Summary {
    calls: usize,
    reads: usize,
    writes: usize,
    runs: usize,
    asks: usize,
    stops: usize,
}

pub fn run(home: Home, arguments: &Arguments) -> Result<Exit> {
    let calls = match read(arguments) {
        Ok(calls) => calls,
        Err(fault) => {
            terminal::error(&fault.to_string());
            return Ok(Exit::BadUsage);
        }
    };
    let (mut diffs, mut gate) = (Diffs::new(&home), Gate::new(home, Default::default()));
    let steps: Vec<_> = calls.into_iter().map(|call| step(call, arguments, &mut gate, &mut diffs)).collect();
    let warnings =
        Vec::from_iter(steps.iter().any(|step| step.server.is_none()).then(|| left_out(&mut gate)).flatten());
    let count = |is_one: fn(&Step) -> bool| steps.iter().filter(|step| is_one(step)).count();
    let (calls, reads, runs) = (steps.len(), count(|step| step.decision.read_only), count(|step| step.runs));
    let asks = count(|step| step.decision.verdict == Verdict::Ask && !is_blocked(&step.decision));
    let summary = Summary { calls, reads, writes: calls - reads, runs, asks, stops: calls - runs - asks };
    if arguments.json {
        terminal::json(&json!({"calls": steps, "summary": summary, "warnings": warnings}))?;
    } else {
        let mut out = terminal::out();
        steps.iter().zip(1..).try_for_each(|(step, number)| show(&mut out, step, number))?;
        let Summary { writes, stops, .. } = summary;
        writeln!(out, "Calls: {calls}. Reads: {reads}. Writes: {writes}.")?;
        writeln!(out, "{runs} would run, {asks} would wait for approval, {stops} would be stopped. Nothing was run.")?;
        warnings.iter().for_each(|warning| terminal::warning(warning));
    }
    Ok(Exit::yes_if(runs == calls))
}

fn read(arguments: &Arguments) -> Result<Vec<PlannedCall>> {
    let file = arguments.file.as_ref().filter(|file| file.as_os_str() != "-");
    let text = match file {
        // Not only a plain file, so that `<(…)` works.
        Some(file) => std::fs::File::open(file).and_then(|file| files::decode_typed(file, MAX_BYTES)),
        None if io::stdin().is_terminal() => bail!("give a file of calls, or pipe them in"),
        None => files::decode_typed(io::stdin(), MAX_BYTES),
    };
    let name = file.map_or("standard input".into(), |file| file.to_string_lossy());
    match text {
        Ok(text) if text.len() > MAX_BYTES => bail!("{name}: it is over 64 MiB"),
        Ok(text) => plan::read_calls(&text).map_err(|error| anyhow!("{name}: {error}")),
        Err(error) => bail!("{name}: {error}"),
    }
}

/// A guard blocks a write whose check could not be made.
fn is_blocked(decision: &Decision) -> bool {
    !decision.errors.is_empty() && decision.must_be_checked()
}

fn step(call: PlannedCall, flags: &Arguments, gate: &mut Gate, diffs: &mut Diffs) -> Step {
    let PlannedCall { server, name, arguments, annotations } = call;
    let server = server.or_else(|| flags.server.clone());
    let app = server.clone().unwrap_or_default();
    let mut operation = Operation::Tool { app, tool: name.clone(), arguments, annotations, folders: Vec::new() };
    hook::folders::add_from_any_agent(gate.home(), None, &mut operation);
    let action = Action { operation, cwd: None };
    let call = Call { agent: "plan".into(), started_in: None, action: action.clone(), options: Value::Null };
    let mut decided = gate.decide(call).despite_dry_run();
    if !flags.no_judge {
        decided.judge_now(|_| true);
    }
    let decision = decided.into_decision();
    let mut diffs = diffs.of(&action, decision.verdict != Verdict::Stop);
    diffs.iter_mut().for_each(|file| file.diff = redact::file_text(&file.path, &file.diff).to_string());
    Step { server, name, runs: !decision.verdict.blocks() && !is_blocked(&decision), decision, diffs }
}

fn left_out(gate: &mut Gate) -> Option<String> {
    let folders = gate.rules().folders(None);
    let maps = folders.iter().flat_map(|folder| &folder.loaded().maps).filter(|map| !map.apps.is_empty());
    let ids = maps.map(|map| map.id.as_str()).collect::<Vec<_>>().join(", ");
    (!ids.is_empty()).then(|| format!("Without --server NAME, the maps for certain servers were left out: {ids}."))
}

fn show(out: &mut impl Write, Step { server, name, decision, diffs, .. }: &Step, number: usize) -> Result<()> {
    let name = text::one_line(&server.as_ref().map_or_else(|| name.clone(), |server| format!("{server}: {name}")), 120);
    let risk = serde_json::to_value(decision.risk)?;
    let kind =
        if decision.read_only { "read".into() } else { format!("write, {} risk", risk.as_str().unwrap_or("unknown")) };
    writeln!(
        out,
        "{} {}  {}",
        terminal::verdict(decision.verdict),
        paint(BOLD, format_args!("{number}. {name}")),
        paint(DIM, kind)
    )?;
    for (label, words) in [("Effect", &decision.effect), ("Why it is a write", &decision.reason)] {
        if let Some(words) = words.as_ref().filter(|_| !decision.read_only) {
            writeln!(out, "  {label}: {}", text::one_line(words, 400))?;
        }
    }
    diffs.iter().try_for_each(|file| show_diff(out, file))?;
    let mut rules = Vec::new();
    terminal::explain(&mut rules, decision)?;
    // Indented, so that a rule does not look like the next call.
    for line in String::from_utf8_lossy(&rules).lines().filter(|line| !line.is_empty()) {
        writeln!(out, "  {line}")?;
    }
    Ok(writeln!(out)?)
}

fn show_diff(out: &mut impl Write, FileDiff { path, diff, note }: &FileDiff) -> io::Result<()> {
    let unchanged = diff.is_empty().then(|| format!("No line of {path} changes."));
    if let Some(note) = note.as_ref().or(unchanged.as_ref()) {
        writeln!(out, "  {}", text::one_line(note, 400))?;
    }
    for line in diff.lines().take(MOST_DIFF_LINES) {
        let style = match line.chars().next() {
            Some('+') => AnsiColor::Green.on_default(),
            Some('-') => AnsiColor::Red.on_default(),
            _ => DIM,
        };
        // Marked line by line, so that the call's text cannot pass for ours.
        writeln!(out, "  | {}", paint(style, text::visible(&text::clip(line, 2000))))?;
    }
    match diff.lines().count().saturating_sub(MOST_DIFF_LINES) {
        0 => Ok(()),
        more => writeln!(out, "  … [{more} more lines; --json has them all]"),
    }
}
