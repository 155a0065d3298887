//! `handrail rules changes` and `update`

use std::io;
use std::io::Write;

use anyhow::Result;
use handrail_authoring::policies::{DocumentChange, document_changes};
use handrail_base::text;
use handrail_home::Home;

use super::{Exit, Report};
use crate::terminal;
use crate::terminal::{BOLD, DIM, GREEN, RED, paint};

const NONE: &str = "No imported document has changed.";

#[derive(clap::Args)]
pub struct Update {
    /// Keep the rules as they are, and do not offer these changes again
    #[arg(long)]
    decline: bool,
}

pub fn list(home: &Home, report: &Report) -> Result<Exit> {
    let (changes, mut out) = (document_changes(home)?, terminal::out());
    if report.json {
        terminal::json(&changes)?;
    } else {
        changes.iter().try_for_each(|change| show(&mut out, change))?;
        writeln!(out, "{}", if changes.is_empty() { NONE } else { "\n`handrail rules update` makes these changes." })?;
    }
    Ok(Exit::yes_if(changes.is_empty()))
}

pub fn update(home: &Home, arguments: &Update) -> Result<Exit> {
    let Some(by) = terminal::person("rules update") else { return Ok(Exit::BadUsage) };
    let (changes, mut out, mut is_left) = (document_changes(home)?, terminal::out(), false);
    if changes.is_empty() {
        writeln!(out, "{NONE}")?;
    }
    for change in changes {
        show(&mut out, &change)?;
        if arguments.decline {
            change.decline(home)?;
            writeln!(out, "Declined.")?;
        } else if terminal::confirm(&mut out, "Change the rules?")? {
            change.accept(home, &by)?;
            writeln!(out, "Changed.")?;
        } else {
            is_left = true;
        }
    }
    Ok(Exit::yes_if(!is_left))
}

fn show(out: &mut impl Write, change: &DocumentChange) -> io::Result<()> {
    let heading = format!("{}, for the map {}", change.document.display(), change.added.map);
    writeln!(out, "{}", paint(BOLD, text::one_line(&heading, 400)))?;
    for rule in &change.gone {
        writeln!(out, "  {} {}", paint(RED, "-"), text::one_line(&rule.text, 1500))?;
    }
    for rule in &change.added.rules {
        writeln!(out, "  {} {}", paint(GREEN, "+"), rule.text)?;
        writeln!(
            out,
            "    {}",
            paint(DIM, text::one_line(&format!("{}: {}", rule.response.name(), super::import::about(rule)), 1000))
        )?;
    }
    Ok(())
}
