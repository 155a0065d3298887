//! `handrail init --managed`

use std::io::Write;

use anyhow::{Context, Result};
use handrail_agents::Machine;
use handrail_agents::setup::managed;
use handrail_base::text;
use handrail_home::Home;
use serde_json::json;

use super::{Arguments, show_plan, show_proofs, show_report};
use crate::commands::Exit;
use crate::terminal;

const GEMINI_LIMIT: &str =
    "Gemini CLI lets a user switch off any hook by its name. `handrail status` and the tray then say so.";

pub fn run(home: Home, arguments: &Arguments) -> Result<Exit> {
    let machine = Machine::current(home, None);
    let team = arguments.team.as_deref().map(handrail_team::address).transpose()?;
    let mut out = terminal::out();
    if arguments.dry_run {
        let plan = managed::plan(&machine, &arguments.clients)?;
        if arguments.json {
            terminal::json(&plan)?
        } else {
            show_plan(&mut out, &machine, &plan)?
        }
        return Ok(Exit::yes_if(plan.problems.is_empty()));
    }
    let program = handrail_os::programs::own::sidecar().context("cannot find this program's own file")?;
    let report = managed::apply(&machine, &arguments.clients, &program, team.as_deref())?;
    let proofs = managed::prove(&machine, |client| arguments.covers(client.id));
    let exit = Exit::yes_if(
        report.problems.is_empty() && proofs.iter().all(|proof| proof.failure.is_none() && proof.step_left.is_none()),
    );
    if arguments.json {
        terminal::json(&json!({"report": report, "proofs": proofs}))?;
        return Ok(exit);
    }
    show_report(&mut out, &machine, &report, "handrail undo --managed")?;
    show_proofs(&mut out, &machine, &proofs)?;
    if exit != Exit::Yes {
        return Ok(exit);
    }
    writeln!(out, "\nEach user's new agent sessions are checked, by the built-in rules and that user's own.")?;
    if let Some(team) = handrail_home::managed::team_address() {
        writeln!(
            out,
            "Your team's rules apply once they have run `handrail login`, which goes to {}.",
            text::visible(&team)
        )?;
    }
    if arguments.covers(handrail_base::agents::GEMINI.id) {
        writeln!(out, "{GEMINI_LIMIT}")?;
    }
    Ok(exit)
}
