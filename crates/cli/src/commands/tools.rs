//! `handrail tools`: the pinned definitions of guarded servers' tools.

use std::io;
use std::io::{IsTerminal, Write};

use anyhow::{Result, bail};
use handrail_base::text;
use handrail_base::text::counted;
use handrail_engine::Evidence;
use handrail_home::pins::{Pin, Pins};
use handrail_home::{Home, Timestamp, pins};
use handrail_journal::{Event, Journal};
use serde_json::json;

use super::Exit;
use crate::terminal;
use crate::terminal::{BOLD, DIM, GREEN, RED, Sign, paint};

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// Print every pinned tool, as a JSON list
    #[arg(long)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Show a server's changed and new tools, and accept them (needs a terminal)
    Accept {
        server: String,
        /// Only these tools
        tools: Vec<String>,
    },
    /// Have the judge's model propose a tool's kind and field mapping, to confirm in a terminal
    Propose(super::tools_propose::Arguments),
}

pub fn run(home: &Home, arguments: &Arguments) -> Result<Exit> {
    let faults: Vec<_> = pins::each(home).filter_map(Result::err).collect();
    faults.iter().for_each(|fault| terminal::error(&fault.to_string()));
    let all = pins::all(home);
    match &arguments.command {
        Some(Command::Accept { server, tools }) => return accept(home, all, server, tools),
        Some(Command::Propose(arguments)) => return super::tools_propose::run(home, arguments),
        None if arguments.json => print_json(&all)?,
        None => list(&mut terminal::out(), &all)?,
    }
    Ok(Exit::yes_if(faults.is_empty() && !all.iter().any(has_changes)))
}

fn has_changes(pins: &Pins) -> bool {
    pins.tools.values().any(|pin| pin.changed.is_some())
}

fn difference(pin: &Pin) -> Option<Evidence> {
    pin.changed.as_ref().map(|changed| pin.accepted.difference(changed))
}

fn state(pin: &Pin) -> &'static str {
    match pin {
        Pin { changed: Some(_), .. } => "changed",
        Pin { is_new: true, .. } => "new",
        _ => "accepted",
    }
}

fn print_json(all: &[Pins]) -> io::Result<()> {
    let tools = all.iter().flat_map(|pins| pins.tools.iter().map(move |(name, pin)| (pins, name, pin)));
    let rows = tools.map(|(pins, name, pin)| {
        json!({
            "server": pins.server, "folder": pins.folder, "tool": name, "state": state(pin), "since": pin.since,
            "definition": pin.accepted.value, "changed_to": pin.changed.as_ref().map(|changed| &changed.value),
            "diff": difference(pin).as_ref().and_then(Evidence::diff),
        })
    });
    terminal::json(&rows.collect::<Vec<_>>())
}

fn list(out: &mut impl Write, all: &[Pins]) -> io::Result<()> {
    if all.is_empty() {
        writeln!(out, "No tool is pinned yet. A guard pins its server's tools when an agent first lists them.")?;
    }
    for pins in all {
        heading(out, pins)?;
        pins.tools.iter().try_for_each(|(name, pin)| show(out, name, pin))?;
    }
    if all.iter().any(has_changes) {
        writeln!(
            out,
            "\nA changed tool asks before its next call. To accept it now: handrail tools accept SERVER [TOOL…]"
        )?;
    }
    Ok(())
}

fn heading(out: &mut impl Write, pins: &Pins) -> io::Result<()> {
    let sign = if has_changes(pins) { Sign::Bad } else { Sign::Good };
    let place = pins.folder.as_ref().map(|folder| format!(", in {}", text::one_line(folder, 200))).unwrap_or_default();
    let facts = format!("{}{place}", counted(pins.tools.len(), "tool"));
    writeln!(out, "{sign} {}  {}", paint(BOLD, text::one_line(&pins.server, 80)), paint(DIM, facts))
}

fn show(out: &mut impl Write, name: &str, pin: &Pin) -> io::Result<()> {
    let name = paint(BOLD, text::one_line(name, 200));
    let Some(difference) = difference(pin) else {
        if pin.is_new {
            writeln!(out, "  {name} is new since {}", terminal::local_time(pin.since))?;
            let description = pin.accepted.value.get("description").and_then(|text| text.as_str()).unwrap_or_default();
            text::visible(&text::clip(description, 4000)).lines().try_for_each(|line| writeln!(out, "    | {line}"))?;
        }
        return Ok(());
    };
    writeln!(out, "  {name} has changed")?;
    text::visible(difference.diff().unwrap_or_default()).lines().try_for_each(|line| {
        let style = if line.starts_with('+') {
            GREEN
        } else if line.starts_with('-') {
            RED
        } else {
            DIM
        };
        writeln!(out, "    | {}", paint(style, line))
    })
}

fn accept(home: &Home, mut all: Vec<Pins>, server: &str, tools: &[String]) -> Result<Exit> {
    if !io::stdin().is_terminal() {
        terminal::error(
            "`tools accept` needs a terminal, so that a script or an agent does not accept a change unseen",
        );
        return Ok(Exit::BadUsage);
    }
    all.retain(|pins| pins.server.eq_ignore_ascii_case(server));
    if all.is_empty() {
        bail!("no server named {server} is pinned; `handrail tools` lists them");
    }
    if let Some(unknown) = tools.iter().find(|tool| all.iter().all(|pins| !pins.tools.contains_key(*tool))) {
        bail!("{server} has no tool named {unknown}");
    }
    let waits = |(name, pin): &(&String, &Pin)| state(pin) != "accepted" && (tools.is_empty() || tools.contains(name));
    all.retain(|pins| pins.tools.iter().any(|tool| waits(&tool)));
    let mut out = terminal::out();
    if all.is_empty() {
        writeln!(out, "There is nothing to accept.")?;
        return Ok(Exit::Yes);
    }
    for pins in &all {
        heading(&mut out, pins)?;
        pins.tools.iter().filter(waits).try_for_each(|(name, pin)| show(&mut out, name, pin))?;
    }
    if !terminal::confirm(&mut out, "Accept what is shown?")? {
        writeln!(out, "Nothing was accepted.")?;
        return Ok(Exit::No);
    }
    // From what was shown, and not from the file: the server may have changed again meanwhile.
    for shown in &all {
        let chosen: Vec<_> = shown.tools.iter().filter(waits).collect();
        let names = chosen.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(", ");
        let by = handrail_hub::local_answer("terminal", None).by;
        Journal::new(home)
            .append(&Event::Standing { by, change: format!("accepted {}'s tools: {names}", shown.server) })?;
        Pins::change(home, &shown.identity(), |pins| {
            for (name, pin) in chosen {
                pins.accept(name, pin.changed.as_ref().unwrap_or(&pin.accepted), Timestamp::now());
            }
        })?;
    }
    writeln!(out, "Accepted.")?;
    Ok(Exit::Yes)
}
