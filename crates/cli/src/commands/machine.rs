//! This machine's agents, hooks and servers, as several commands find and show them.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use handrail_agents::Machine;
use handrail_agents::setup::{ClientSurvey, HookState, HookSurvey, ServerState, ServerSurvey, SetupProblem, Survey};
use handrail_base::text;
use handrail_home::{Canonical, Home};
use handrail_hub_wire::Request;

use crate::terminal::{BOLD, DIM, Sign, paint};

pub const HOOK_LABEL: &str = "(hook)";
pub const PROMPT_LABEL: &str = "(prompt)";
pub const TOOLS_LABEL: &str = "(tools)";
const WIDEST_NAME: usize = 24;

/// This machine, with the project that `--project` names, or else the folder that we are in.
pub fn find(home: Home, project: Option<&PathBuf>) -> Result<Machine> {
    let folder = match project {
        // The long form of a Windows path is not what a client calls it.
        Some(dir) if cfg!(windows) => Some(std::path::absolute(dir)?),
        Some(dir) => Some(dir.canonical().with_context(|| format!("cannot find the project {}", dir.display()))?),
        None => std::env::current_dir().ok(),
    };
    ensure!(folder.as_ref().is_none_or(|dir| dir.is_dir()), "--project takes a folder");
    Ok(Machine::current(home, folder))
}

pub fn is_hub_running(home: &Home) -> bool {
    handrail_hub_wire::request(&home.run(), Request::List).is_ok()
}

pub fn show_problems(out: &mut impl Write, machine: &Machine, problems: &[SetupProblem]) -> Result<()> {
    for SetupProblem { file, message } in problems {
        writeln!(out, "  {} {}", Sign::Bad, text::visible(&format!("{}: {message}", machine.short(file))))?;
    }
    Ok(())
}

pub fn entry_line(machine: &Machine, label: &str, entry: &HookSurvey, state: &str, width: usize) -> String {
    format!("{label:width$}  {}  {}", text::visible(state), paint(DIM, place(machine, &entry.file, entry.tracked)))
}

pub fn heading(client: &ClientSurvey) -> String {
    let label = if client.tried {
        String::new()
    } else {
        paint(DIM, " (set up from its documentation, not tested with the real agent)")
    };
    paint(BOLD, &client.name) + &label
}

pub fn name_width(survey: &Survey) -> usize {
    let names = survey.clients.iter().flat_map(|client| &client.servers).map(|server| server.name.chars().count());
    names.max().unwrap_or_default().clamp(PROMPT_LABEL.len(), WIDEST_NAME)
}

pub fn hook_state(hook: &HookSurvey) -> (Sign, String) {
    match &hook.state {
        HookState::On if hook.managed => (Sign::Good, "on, for every user".to_owned()),
        HookState::On => (Sign::Good, "on".to_owned()),
        HookState::Absent => (Sign::Idle, "not set up".to_owned()),
        HookState::Drifted { why } => (Sign::Bad, format!("drifted: {why}")),
        HookState::Outdated { why } | HookState::AtRisk { why } => (Sign::Bad, format!("on, but {why}")),
        HookState::SwitchedOff { why } => (Sign::Bad, format!("off: {why}")),
        HookState::CannotAdd { why } => (Sign::Idle, format!("cannot be added: {why}")),
    }
}

pub fn server_sign(server: &ServerSurvey) -> Sign {
    match server.state {
        ServerState::Guarded => Sign::Good,
        ServerState::Drifted { .. } => Sign::Bad,
        ServerState::Unguarded | ServerState::CannotGuard { .. } => Sign::Idle,
    }
}

pub fn server_line(machine: &Machine, server: &ServerSurvey, width: usize) -> String {
    let state = match &server.state {
        ServerState::Guarded => "guarded".to_owned(),
        ServerState::Unguarded => "not guarded".to_owned(),
        ServerState::Drifted { why } => format!("drifted: {why}"),
        ServerState::CannotGuard { why } => format!("cannot be guarded: {why}"),
    };
    let governed = (!server.maps.is_empty()).then(|| format!("governed by {}", server.maps.join(", ")));
    let warns = server.may_need_sign_in && server.state == ServerState::Unguarded;
    let sign_in = warns.then(|| "if it needs a sign-in, you must sign in again once it is guarded".to_owned());
    let notes = [Some(state), server.disabled.then(|| "disabled in the client".to_owned()), governed, sign_in];
    let notes = notes.into_iter().flatten().collect::<Vec<_>>().join("; ");
    let elsewhere =
        server.project.as_ref().filter(|project| !server.file.starts_with(project) || *project == machine.home.user());
    let scope = elsewhere.map(|project| format!(", for {}", text::visible(&machine.short(project))));
    let place = place(machine, &server.file, server.tracked) + &scope.unwrap_or_default();
    format!("{:width$}  {}  {}", text::one_line(&server.name, 80), text::one_line(&notes, 400), paint(DIM, place))
}

fn place(machine: &Machine, file: &Path, tracked: bool) -> String {
    text::visible(&machine.short(file)) + if tracked { " (in git)" } else { "" }
}
