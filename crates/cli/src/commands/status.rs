//! `handrail status`

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use handrail_agents::setup::{ClientSurvey, HookState, ServerState, Survey};
use handrail_agents::{Machine, setup};
use handrail_base::text;
use handrail_gate::{Modes, Rules};
use handrail_home::config::Config;
use handrail_home::{Home, places};
use handrail_installation::health;
use handrail_installation::health::JudgedRules;
use handrail_judge::setup::{JudgeSource, JudgeStatus};
use handrail_team::TeamStatus;
use serde::Serialize;

use super::machine::{
    HOOK_LABEL, PROMPT_LABEL, TOOLS_LABEL, entry_line, heading, hook_state, is_hub_running, name_width, server_line,
    server_sign, show_problems,
};
use super::{Exit, judge, machine, team};
use crate::terminal;
use crate::terminal::{DIM, Sign, paint};

#[derive(clap::Args)]
pub struct Arguments {
    /// The project whose own config files count too [default: this folder]
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    /// The address of your team's API, in place of $HANDRAIL_URL or the saved one
    #[arg(long)]
    url: Option<String>,
    /// Print it as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Status<'a> {
    /// Something is guarded, and nothing needs attention.
    ok: bool,
    /// What is wrong with the maps and the settings.
    rule_faults: &'a [String],
    /// A write whose check cannot be made runs.
    fails_open: bool,
    hub_running: bool,
    modes: Modes,
    judged_rules: JudgedRules,
    /// The person has switched learning from corrections on.
    learns_corrections: bool,
    team: TeamStatus,
    judge: JudgeStatus,
    #[serde(flatten)]
    survey: &'a Survey,
}

pub fn run(home: Home, arguments: &Arguments) -> Result<Exit> {
    let machine = machine::find(home, arguments.project.as_ref())?;
    let survey = setup::survey(&machine)?;
    let hooks = || survey.clients.iter().flat_map(|client| &client.hooks);
    let servers = || survey.clients.iter().flat_map(|client| &client.servers);
    let has_problems = !survey.problems.is_empty() || !health::agent_file_errors(&survey).is_empty();
    let (is_guarding, has_faults) = (survey.clients.iter().any(health::is_guarded), !health::drift(&survey).is_empty());
    let extras_drifted = !health::drift_of_extras(&survey).is_empty();
    let team = TeamStatus::probe(&machine.home, arguments.url.as_deref());
    let of_team = team::exit_for(&team);
    let rules = Rules::new(machine.home.clone()).list(machine.project.as_deref().map(places::text).as_deref())?;
    let has_problems = has_problems || !rules.faults.is_empty();
    let status = Status {
        ok: is_guarding && !has_faults && !has_problems && !extras_drifted && of_team == Exit::Yes,
        rule_faults: &rules.faults,
        fails_open: Config::fails_open(&machine.home),
        hub_running: is_hub_running(&machine.home),
        modes: Modes::now(&machine.home),
        judged_rules: JudgedRules::among(&machine.home, &rules.maps),
        learns_corrections: handrail_authoring::corrections::Learning::is_on(&machine.home),
        team,
        judge: handrail_judge::setup::status(&machine.home),
        survey: &survey,
    };
    if arguments.json {
        terminal::json(&status)?;
        return Ok(Exit::yes_if(status.ok).max(of_team));
    }
    let mut out = terminal::out();
    for client in &survey.clients {
        show_client(&mut out, &machine, client, name_width(&survey))?;
    }
    for problem in &survey.problems {
        writeln!(out, "{} {}", Sign::Bad, text::visible(problem))?;
    }
    for fault in status.rule_faults.iter().filter(|fault| !survey.problems.iter().any(|it| fault.starts_with(it))) {
        writeln!(out, "{} {}", Sign::Bad, text::visible(fault))?;
    }
    let fails_open = status.fails_open.then(|| health::FAILS_OPEN.to_owned());
    for line in status.modes.sentences().chain(fails_open) {
        writeln!(out, "{} {}", paint(terminal::YELLOW, "!"), text::visible(&line))?;
    }
    if let Some((sign, line)) = super::corrections::status_line(&survey, status.learns_corrections) {
        writeln!(out, "{sign} {line}")?;
    }
    // A damaged record of imports is named by the commands that use it.
    for change in handrail_authoring::policies::document_changes(&machine.home).unwrap_or_default() {
        let document = text::one_line(&change.document.to_string_lossy(), 300);
        let line = format!("{document} has changed since it was imported. See how with `handrail rules changes`.");
        writeln!(out, "{} {line}", paint(terminal::YELLOW, "!"))?;
    }
    if status.hub_running {
        writeln!(out, "{} The hub is running, so asks reach you.", Sign::Good)?;
    } else {
        writeln!(out, "{} The hub is not running. Open the Handrail app, or run `handrail hub`.", Sign::Idle)?;
    }
    team::show(&mut out, &status.team)?;
    if status.judge.source != JudgeSource::None {
        judge::show(&mut out, &status.judge)?;
    }
    for judged in status.judged_rules.diagnoses() {
        match judged.fix {
            None => writeln!(out, "{} {}", Sign::Good, judged.message)?,
            Some(fix) => writeln!(out, "{} {} {fix}", paint(terminal::YELLOW, "!"), judged.message)?,
        }
    }
    let has_drift = extras_drifted
        || hooks().any(|hook| hook.state.needs_repair())
        || servers().any(|server| matches!(server.state, ServerState::Drifted { .. }));
    if has_drift {
        writeln!(out, "{} Run `handrail init` to repair this.", Sign::Bad)?;
    } else if survey.clients.is_empty() {
        writeln!(out, "{} No agent was found on this machine.", Sign::Idle)?;
    } else if !is_guarding && !has_faults {
        writeln!(out, "{} Nothing is guarded yet. Run `handrail init`.", Sign::Idle)?;
    }
    Ok(Exit::yes_if(status.ok).max(of_team))
}

fn show_client(out: &mut impl Write, machine: &Machine, client: &ClientSurvey, width: usize) -> Result<()> {
    let seen = client.last_seen.as_ref().and_then(|time| time.parse().ok()).map(terminal::local_time);
    let seen = seen.map_or("not seen lately".to_owned(), |time| format!("last seen {time}"));
    writeln!(out, "{}  {}", heading(client), paint(DIM, seen))?;
    let hooks = client.hooks.iter().filter(|hook| hook.project.is_none() || hook.state != HookState::Absent);
    let prompt_hook = client.prompt_hook.iter().filter(|hook| hook.state != HookState::Absent);
    let hooks = hooks.map(|hook| (HOOK_LABEL, hook)).chain(prompt_hook.map(|hook| (PROMPT_LABEL, hook)));
    for (label, entry) in hooks.chain(client.tools.iter().map(|it| (TOOLS_LABEL, it))) {
        let (sign, state) = hook_state(entry);
        writeln!(out, "  {sign} {}", entry_line(machine, label, entry, &state, width))?;
    }
    for server in &client.servers {
        writeln!(out, "  {} {}", server_sign(server), server_line(machine, server, width))?;
    }
    show_problems(out, machine, &client.problems)?;
    Ok(writeln!(out)?)
}
