//! `handrail tools propose`

use std::io;
use std::io::{IsTerminal, Write};

use anyhow::Result;
use handrail_analysis::tool::ToolKind;
use handrail_authoring::rulebook;
use handrail_authoring::rulebook::RuleSetting;
use handrail_base::text;
use handrail_home::Home;
use handrail_map_edit::edit::MapEdit;

use super::Exit;
use crate::terminal;
use crate::terminal::{BOLD, paint};

#[derive(clap::Args)]
pub struct Arguments {
    server: String,
    tool: String,
    /// Only print the proposal, as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(home: &Home, Arguments { server, tool, json }: &Arguments) -> Result<Exit> {
    let model = super::judge::model(home)?;
    let proposal = handrail_authoring::policies::propose_for_tool(home, &model, server, tool)?;
    if *json {
        terminal::json(&proposal)?;
        return Ok(Exit::Yes);
    }
    let mut out = terminal::out();
    // Each part is confirmed by itself: one may be right and another wrong.
    let confirm =
        |out: &mut _, question| Ok::<_, io::Error>(io::stdin().is_terminal() && terminal::confirm(out, question)?);
    let (verb, question) = match proposal.kind {
        ToolKind::Read => ("only reads", "Treat it as a read, which skips the rules about writes?"),
        ToolKind::Write => ("writes", "Treat it as a write?"),
    };
    proposal.notes.iter().for_each(|note| terminal::warning(note));
    writeln!(out, "The model says that {} {verb}: {}", paint(BOLD, text::one_line(tool, 200)), proposal.reason)?;
    if confirm(&mut out, question)? {
        rulebook::change(
            home,
            &RuleSetting::Tool { app: server.clone(), tool: tool.clone(), kind: Some(proposal.kind) },
        )?;
        writeln!(out, "Saved.")?;
    }
    for mapping in proposal.maps {
        writeln!(out, "\nFields of {}:", paint(BOLD, text::visible(&mapping.name)))?;
        mapping
            .fields
            .iter()
            .try_for_each(|it| writeln!(out, "  {} = {}", it.field, text::one_line(&it.from, usize::MAX)))?;
        if confirm(&mut out, "Save this mapping?")? {
            let edit = MapEdit::MapFields { app: server.clone(), tool: tool.clone(), fields: mapping.fields };
            rulebook::save(home, &rulebook::draft(home, &mapping.file, &edit)?)?;
            writeln!(out, "Saved.")?;
        }
    }
    if !io::stdin().is_terminal() {
        writeln!(out, "\nNothing was saved. To confirm any of it, run this in a terminal.")?;
    }
    Ok(Exit::Yes)
}
