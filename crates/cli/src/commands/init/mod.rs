//! `handrail init`

mod managed;
mod pick;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use handrail_agents::setup::{FileChange, HookProof, HookState, ServerState, SetupPlan, SetupReport, Survey};
use handrail_agents::{LONGEST_ASK_WAIT, Machine, agents, setup};
use handrail_base::text;
use handrail_home::{Home, command};
use serde_json::json;

use super::machine::show_problems;
use super::{Exit, machine, scan};
use crate::terminal;
use crate::terminal::{BOLD, DIM, GREEN, RED, Sign, paint};

#[derive(clap::Args)]
pub struct Arguments {
    /// Do not prompt: add the hooks and Handrail's own tools, and guard the servers that a map governs
    #[arg(long, short)]
    yes: bool,
    /// The MCP servers to guard: names (or client:name), `all` or `none`
    #[arg(long, value_name = "a,b|all|none", value_delimiter = ',')]
    servers: Option<Vec<String>>,
    /// Set up only these clients
    #[arg(long, value_name = "a,b", value_delimiter = ',', value_parser = client_ids())]
    clients: Vec<String>,
    /// The project whose own config files count too [default: this folder]
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    /// Also add hooks to the project's files, for teammates who have Handrail
    #[arg(long, conflicts_with = "no_hooks")]
    project_hooks: bool,
    /// Let `all` and the defaults change files that git tracks
    #[arg(long)]
    tracked: bool,
    /// Leave hooks as they are
    #[arg(long)]
    no_hooks: bool,
    /// Do not add Handrail's own MCP tools, and guard no server that --servers does not name
    #[arg(long)]
    no_mcp: bool,
    /// Seconds that an action waits for an answer; 0 uses the agent's own prompt. With --clients, for those alone
    #[arg(long, value_name = "S", value_parser = clap::value_parser!(u32).range(..=LONGEST_ASK_WAIT.as_secs() as i64))]
    ask_wait: Option<u32>,
    /// Refuse a write that cannot be checked, instead of asking
    #[arg(long)]
    fail_closed: bool,
    /// Add the prompt hook, to learn rules from your corrections. It does nothing until `handrail corrections on`
    #[arg(long, conflicts_with = "no_hooks")]
    learn_corrections: bool,
    /// As root: hook Claude Code, Codex and Gemini CLI for every user, in their system-wide policy files
    #[arg(long, conflicts_with_all = [
        "servers", "project", "project_hooks", "tracked", "no_hooks", "ask_wait", "fail_closed", "learn_corrections",
    ])]
    managed: bool,
    /// With --managed: the address at which this machine's users sign in to your team
    #[arg(long, value_name = "URL", requires = "managed")]
    team: Option<String>,
    /// Show what would change as a diff, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Print the result as JSON. Needs --yes or --dry-run
    #[arg(long)]
    json: bool,
}

fn client_ids() -> Vec<&'static str> {
    agents::CLIENTS.iter().filter(|client| !client.folders.is_empty()).map(|client| client.id).collect()
}

pub fn run(home: Home, arguments: &Arguments) -> Result<Exit> {
    if arguments.managed {
        return managed::run(home, arguments);
    }
    let machine = machine::find(home, arguments.project.as_ref())?;
    let survey = arguments.survey(&machine)?;
    let scans = if arguments.takes_servers() { scan::servers::scan(&machine, &survey) } else { Vec::new() };
    let picked = match pick::choose(&machine, &survey, &scans, arguments)? {
        Ok(picked) => picked,
        Err(exit) => return Ok(exit),
    };
    let found_problems = survey.clients.iter().flat_map(|client| client.problems.clone());
    let mut own_hooks = survey.clients.iter().flat_map(|client| &client.hooks).filter(|hook| hook.project.is_none());
    let lacks_hook = !arguments.no_hooks && own_hooks.any(|hook| matches!(hook.state, HookState::CannotAdd { .. }));
    let is_whole = picked.is_complete && !lacks_hook && found_problems.clone().next().is_none();
    let mut out = terminal::out();
    if arguments.dry_run {
        let mut plan = setup::plan(&machine, &picked.choices)?;
        let exit = Exit::yes_if(is_whole && plan.problems.is_empty());
        if arguments.json {
            plan.problems.extend(found_problems);
            let mut shown = json!(plan);
            shown.as_object_mut().map(|fields| fields.insert("scans".to_owned(), json!(scans)));
            terminal::json(&shown)?;
            return Ok(exit);
        }
        show_plan(&mut out, &machine, &plan)?;
        return Ok(exit);
    }

    let program = handrail_os::programs::own::sidecar().context("cannot find this program's own file")?;
    let mut report = setup::apply(&machine, &picked.choices, &program)?;
    let mut proofs = if arguments.no_hooks { Vec::new() } else { setup::prove(&machine) };
    proofs.retain(|proof| arguments.covers(&proof.client));
    let mut to_do = to_do(&machine, &arguments.survey(&machine)?, &report.restart);
    to_do.extend(sign_in_advice(&survey, &picked.choices.servers));
    if let Some(later) = setup::later_sidecar(&machine.home) {
        let copy = machine.short(&machine.home.sidecar());
        to_do.push(format!(
            "Agents keep the later Handrail {later}. To go back to this one, delete {copy} and run init again."
        ));
    }
    if arguments.learn_corrections && !handrail_authoring::corrections::Learning::is_on(&machine.home) {
        to_do.push("Nothing is learned until you run `handrail corrections on`, or switch it on in Settings.".into());
    }
    if !command::is_on_path() && machine.home.sidecar().exists() {
        let copy = machine.short(&machine.home.sidecar());
        to_do.push(format!("`handrail` is not on your PATH. Run it as {copy}, or add that folder to PATH."));
    }
    let is_proved = proofs.iter().all(|proof| proof.failure.is_none());
    let exit = Exit::yes_if(is_whole && is_proved && report.problems.is_empty());
    if arguments.json {
        report.problems.extend(found_problems);
        terminal::json(&json!({"report": report, "proofs": proofs, "to_do": to_do, "scans": scans}))?;
        return Ok(exit);
    }
    show_report(&mut out, &machine, &report, "handrail undo")?;
    show_proofs(&mut out, &machine, &proofs)?;
    if !to_do.is_empty() {
        writeln!(out, "\n{}", paint(BOLD, "Next"))?;
    }
    to_do.iter().try_for_each(|step| writeln!(out, "  - {}", text::visible(step)))?;
    Ok(exit)
}

impl Arguments {
    fn takes_servers(&self) -> bool {
        !self.no_mcp || self.servers.is_some()
    }

    fn covers(&self, client: &str) -> bool {
        self.clients.is_empty() || self.clients.iter().any(|id| id == client)
    }

    fn survey(&self, machine: &Machine) -> Result<Survey> {
        let mut survey = setup::survey(machine)?;
        survey.clients.retain(|client| self.covers(&client.id));
        Ok(survey)
    }
}

/// What only the user can do, from the files as they are after the setup.
fn to_do(machine: &Machine, survey: &Survey, restart: &[String]) -> Vec<String> {
    let mut steps = Vec::new();
    for client in &survey.clients {
        for hook in &client.hooks {
            let file = machine.short(&hook.file);
            match &hook.state {
                HookState::SwitchedOff { why } => steps.push(format!("The hook in {file} is off: {why}.")),
                HookState::AtRisk { why } => steps.push(format!("The hook in {file} is on, but {why}.")),
                HookState::Outdated { .. } => {
                    let flag = if hook.tracked { " --tracked" } else { "" };
                    steps.push(format!("The hook in {file} is out of date. `handrail init{flag}` updates it."));
                }
                _ => {}
            }
        }
        let is_hook_on = client.hooks.first().is_some_and(|hook| hook.state.runs());
        if let Some(hook) = client.prompt_hook.as_ref().filter(|_| is_hook_on)
            && let HookState::SwitchedOff { why } = &hook.state
        {
            steps.push(format!("The prompt hook in {} is off: {why}.", machine.short(&hook.file)));
        }
        let has_hook =
            client.hooks.iter().any(|hook| hook.state.runs() || matches!(hook.state, HookState::SwitchedOff { .. }));
        let has_guard = client.servers.iter().any(|server| server.state == ServerState::Guarded);
        if has_guard && !has_hook && agents::find(&client.id).is_some_and(|it| it.needs_hook_for_nudges) {
            steps.push(format!(
                "Add {}'s hook: without it, some of the guard's nudges do not reach the model.",
                client.name
            ));
        }
    }
    steps.extend_from_slice(restart);
    if !restart.is_empty() && !machine::is_hub_running(&machine.home) {
        steps.push("To answer asks, open the Handrail app, or run `handrail hub`.".to_owned());
    }
    steps
}

fn sign_in_advice(before: &Survey, chosen: &[String]) -> Option<String> {
    let servers = before.clients.iter().flat_map(|client| &client.servers);
    let new = servers.filter(|it| it.may_need_sign_in && it.state == ServerState::Unguarded && chosen.contains(&it.id));
    let names: std::collections::BTreeSet<_> = new.map(|server| server.name.as_str()).collect();
    (!names.is_empty()).then(|| {
        let names = Vec::from_iter(names).join(", ");
        format!("An agent's own sign-in does not carry over to the guard ({names}). Where one is needed, Handrail asks when the agent starts: use the Agents screen, or `handrail remote login NAME`.")
    })
}

fn show_plan(out: &mut impl Write, machine: &Machine, plan: &SetupPlan) -> Result<()> {
    plan.changes.iter().try_for_each(|change| show_diff(out, change))?;
    show_problems(out, machine, &plan.problems)?;
    let ending = if plan.changes.is_empty() { "Nothing would change." } else { "This was a dry run: nothing changed." };
    writeln!(out, "\n{ending}")?;
    Ok(())
}

fn show_report(out: &mut impl Write, machine: &Machine, report: &SetupReport, undo: &str) -> Result<()> {
    writeln!(out)?;
    for change in &report.changes {
        let (file, summary) = (machine.short(&change.file), change.summary.join(", "));
        writeln!(out, "{} {}", Sign::Good, text::visible(&format!("{file}: {summary}")))?;
    }
    show_problems(out, machine, &report.problems)?;
    match &report.backup {
        Some(folder) => {
            let note = format!("The old files are in {}. `{undo}` restores them.", machine.short(folder));
            writeln!(out, "  {}", paint(DIM, note))?;
        }
        None => writeln!(out, "No file was changed.")?,
    }
    Ok(())
}

fn show_diff(out: &mut impl Write, change: &FileChange) -> Result<()> {
    writeln!(out)?;
    for (number, line) in change.diff.lines().enumerate() {
        let style = match line.as_bytes().first() {
            _ if number < 2 => BOLD,
            Some(b'+') => GREEN.effects(anstyle::Effects::new()),
            Some(b'-') => RED.effects(anstyle::Effects::new()),
            _ => DIM,
        };
        writeln!(out, "{}", paint(style, line))?;
    }
    Ok(())
}

fn show_proofs(out: &mut impl Write, machine: &Machine, proofs: &[HookProof]) -> Result<()> {
    if !proofs.is_empty() {
        writeln!(out)?;
    }
    for HookProof { name, file, milliseconds, failure, step_left, .. } in proofs {
        let file = machine.short(file);
        match (failure, step_left) {
            (None, Some(step)) => {
                let line = format!("{name}'s hook in {file} refused a test call, but a step is left: {step}.");
                writeln!(out, "{} {}", paint(terminal::YELLOW, "!"), text::visible(&line))?;
            }
            (None, None) => {
                let detail = paint(DIM, format!("({file}, {milliseconds:.0} ms)"));
                writeln!(out, "{} {name}'s hook refused a test call {detail}", Sign::Good)?;
            }
            (Some(why), _) => writeln!(out, "{} {name}'s hook in {file} failed its test: {why}", Sign::Bad)?,
        }
    }
    Ok(())
}
