//! `handrail log`, `log verify` and `why`: the journal.

use std::collections::HashMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use handrail_analysis::lookup::{Lookup, LookupState};
use handrail_base::{agents, paths, text};
use handrail_engine::judging::Judged;
use handrail_home::{Canonical, Home, places};
use handrail_journal as journal;
use handrail_journal::Check;

use super::Exit;
use crate::terminal;
use crate::terminal::{BOLD, DIM, GREEN, RED, paint};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    verify: Option<Verify>,
    /// How many of the newest checks to show; 0 for all
    #[arg(short = 'n', long, default_value_t = 50)]
    limit: usize,
    /// Only checks that broke a rule
    #[arg(long)]
    broken: bool,
    /// Only this agent's checks, such as claude-code
    #[arg(long)]
    agent: Option<String>,
    /// Only those in this project, by its folder or the name of that
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    /// Only those of this session, as `handrail sessions` names it
    #[arg(long)]
    session: Option<String>,
    /// Print one JSON object a line
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Verify {
    /// Find records that were edited or removed
    Verify,
}

#[derive(clap::Args)]
pub struct Why {
    /// The check's id, or the start of it
    check: String,
    /// Print it as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(home: &Home, arguments: &Arguments) -> Result<Exit> {
    if arguments.verify.is_some() {
        return verify(home, arguments.json);
    }
    let most = if arguments.limit == 0 { usize::MAX } else { arguments.limit };
    let project = arguments.project.as_deref().map(project_named);
    let is_narrowed = arguments.agent.is_some() || arguments.project.is_some();
    let all: Box<dyn Iterator<Item = handrail_home::Result<Check>>> = match &arguments.session {
        Some(id) => Box::new(handrail_rewind::sessions::checks(home, id)?.into_iter().rev().map(Ok)),
        None if arguments.broken => {
            Box::new(journal::broken_checks(home, if is_narrowed { usize::MAX } else { most })?.into_iter().map(Ok))
        }
        None => Box::new(journal::checks_newest_first(home)?),
    };
    // The disk is asked once about each project, however many checks it has.
    let mut fitting = HashMap::new();
    let mut is_wanted = |check: &Check| {
        let is_agent = |name: &String| {
            [&check.agent, agents::name_of(&check.agent)].iter().any(|it| it.eq_ignore_ascii_case(name))
        };
        (!arguments.broken || check.broke_a_rule())
            && arguments.agent.as_ref().is_none_or(is_agent)
            && project.as_ref().is_none_or(|wanted| {
                *fitting.entry(check.project.clone()).or_insert_with_key(|it| is_project(wanted, it))
            })
    };
    let checks: Vec<_> =
        all.filter(|check| check.as_ref().map_or(true, &mut is_wanted)).take(most).collect::<Result<_, _>>()?;
    let mut out = terminal::out();
    if checks.is_empty() && !arguments.json {
        writeln!(out, "{}", if is_narrowed { "No check fits." } else { "No checks to show yet." })?;
    }
    for check in checks.iter().rev() {
        if arguments.json { terminal::json(check)? } else { writeln!(out, "{}", row(check))? }
    }
    Ok(Exit::Yes)
}

/// The root of the project that a folder is in. What is no folder here is taken for a project's name.
fn project_named(given: &Path) -> String {
    match given.canonical() {
        Ok(folder) => places::repository(&folder).unwrap_or_else(|| places::text(&folder)),
        Err(_) => given.to_string_lossy().into_owned(),
    }
}

/// An agent may have reached the project through a link.
fn is_project(wanted: &str, project: &str) -> bool {
    wanted == project
        || wanted == paths::base_name(project)
        || Path::new(project).canonical().is_ok_and(|real| places::text(&real) == wanted)
}

pub fn row(check: &Check) -> String {
    let rules = check.decision.findings.iter().map(|finding| format!("{}/{}", finding.map, finding.rule));
    let monitored = check.decision.monitored.iter();
    let monitored =
        monitored.map(|finding| format!("monitor mode: would {} {}", finding.response.name(), finding.key()));
    let dry_run = check.decision.dry_run.then(|| "dry run: did not run".to_owned());
    let outcome = check.outcomes.last().map(|last| last.outcome.to_string());
    let learning = check.decision.learning.iter();
    let learning = learning.map(|finding| format!("learning: would {} {}", finding.response.name(), finding.key()));
    let unjudged = check.decision.judged.iter().any(Judged::lacks_verdict).then(|| "not all judged".to_owned());
    let notes: Vec<_> =
        dry_run.into_iter().chain(rules).chain(monitored).chain(learning).chain(unjudged).chain(outcome).collect();
    let notes =
        if notes.is_empty() { String::new() } else { text::one_line(&format!("  ({})", notes.join(", ")), 200) };
    format!(
        "{} {} {}  {}{}",
        paint(DIM, format_args!("{} {}", terminal::local_time(check.time), check.id)),
        terminal::verdict(check.decision.verdict),
        text::one_line(&check.agent, 40),
        text::one_line(&check.action.operation.headline(), 100),
        paint(DIM, notes),
    )
}

fn verify(home: &Home, as_json: bool) -> Result<Exit> {
    let report = journal::verify(home)?;
    let is_whole = report.faults.is_empty();
    let mut out = terminal::out();
    if as_json {
        terminal::json(&serde_json::json!({"ok": is_whole, "records": report.records, "faults": report.faults}))?;
    } else if is_whole {
        writeln!(out, "{} Records checked: {}.", paint(GREEN, "The journal is intact."), report.records)?;
    } else {
        writeln!(out, "{}", paint(RED, "The journal has been changed."))?;
        report.faults.iter().try_for_each(|fault| writeln!(out, "  {fault}"))?;
    }
    Ok(Exit::yes_if(is_whole))
}

pub fn why(home: &Home, arguments: &Why) -> Result<Exit> {
    let check = journal::find(home, &arguments.check)?;
    if arguments.json {
        terminal::json(&check)?;
        return Ok(Exit::Yes);
    }
    let mut out = terminal::out();
    writeln!(out, "{} {}", terminal::verdict(check.decision.verdict), paint(BOLD, &check.id))?;
    for line in text::visible(&check.action.operation.headline()).lines() {
        writeln!(out, "  | {line}")?;
    }
    let origin = format!("{} in {}, at {}", check.agent, check.project, terminal::local_time(check.time));
    writeln!(out, "{}", paint(DIM, text::one_line(&origin, 400)))?;
    let journal::Circumstances { session, branch, description } = &check.circumstances;
    for (name, value) in [("Session", session), ("Branch", branch), ("The agent says", description)] {
        value.iter().try_for_each(|value| writeln!(out, "{name}: {}", text::one_line(value, 400)))?;
    }
    if !check.decision.effects.is_empty() {
        writeln!(out, "Effects: {}", check.decision.effects.join(", "))?;
    }
    for Lookup { app, tool, arguments, state, .. } in &check.decision.lookups {
        let verb = if *state == LookupState::Found { "Looked up" } else { "Could not look up" };
        writeln!(out, "{verb}: {}", text::one_line(&format!("{app}: {tool} {arguments}"), 300))?;
    }
    if check.decision.dry_run {
        writeln!(out, "It was a dry run: the call was only previewed.")?;
    }
    if !check.broke_a_rule() {
        writeln!(out, "It broke no rule{}.", if check.decision.read_only { ", and only reads" } else { "" })?;
    }
    terminal::explain(&mut out, &check.decision)?;
    let outcomes = check.outcomes.iter().map(|step| (step.time, step.outcome.to_string()));
    let overrides =
        check.overrides.iter().map(|it| (it.time, format!("{} {}: {}", it.rule, it.verdict.reported(), it.reason)));
    for (time, what) in outcomes.chain(overrides) {
        writeln!(out, "{} {}", paint(DIM, terminal::local_time(time)), text::one_line(&what, 1000))?;
    }
    Ok(Exit::Yes)
}
