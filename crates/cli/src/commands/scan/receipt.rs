//! `handrail receipt`

use std::io;
use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use handrail_base::text;
use handrail_base::text::counted;
use handrail_home::Home;
use handrail_scan::receipt;
use handrail_scan::receipt::{Receipt, Request, Verification};
use handrail_scan::snapshot::Sealed;

use super::snapshot::warn_of_unreadable;
use super::{Exit, Threshold, show, verdict, with_progress};
use crate::terminal;
use crate::terminal::{BOLD, Sign, paint};

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
pub struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// The folder [default: where the snapshot was taken]
    #[arg(value_name = "DIR")]
    path: Option<PathBuf>,
    /// The snapshot from before the work: its id or its file
    #[arg(long, value_name = "SNAPSHOT", required = true)]
    before: Option<PathBuf>,
    /// What the work was
    #[arg(long, value_name = "TEXT")]
    summary: Option<String>,
    /// Who did it
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// Also write it to this file. It is always kept in Handrail's home, under its id
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    threshold: Threshold,
    /// Print the receipt itself
    #[arg(long)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Check that a receipt is unaltered, and that the folder is still as it says
    Verify(Verify),
}

#[derive(clap::Args)]
struct Verify {
    /// Its id or its file
    receipt: PathBuf,
    /// The folder [default: where the receipt was made]
    #[arg(value_name = "DIR")]
    path: Option<PathBuf>,
    #[arg(long)]
    json: bool,
}

pub fn run(home: &Home, arguments: &Arguments) -> Result<Exit> {
    let Arguments { command, path, before, summary, agent, out, threshold, json } = arguments;
    if let Some(Command::Verify(arguments)) = command {
        return verify(home, arguments);
    }
    let made = with_progress("Comparing", |watch| {
        let before = &Sealed::open(home, &before.clone().unwrap_or_default())?;
        let (root, agent, summary, own) = (path.as_deref(), agent.as_deref(), summary.as_deref(), out.as_deref());
        let made = receipt::make(&Request { before, root, agent, summary, own }, watch)?;
        made.save(home, own).map(|()| made)
    });
    let Some(made) = made else { return Ok(Exit::BadUsage) };
    warn_of_unreadable(&made.body.after.unreadable());
    let shown = if *json { terminal::json(&made) } else { show_receipt(&mut terminal::out(), &made) };
    verdict(shown, !threshold.is_reached(&made.body.scan.findings))
}

fn show_receipt(out: &mut impl Write, made: &Sealed<Receipt>) -> io::Result<()> {
    let Receipt { agent, summary, before, changes, newly_ignored, scan, after, .. } = &made.body;
    let (name, since) = (paint(BOLD, format_args!("Receipt {}", made.id())), terminal::local_time(before.time));
    writeln!(
        out,
        "{name}: {} in {} since {since}",
        counted(changes.len(), "change"),
        text::one_line(&after.root, 400)
    )?;
    agent.iter().try_for_each(|agent| writeln!(out, "Agent: {}", text::one_line(agent, 200)))?;
    summary.iter().try_for_each(|summary| writeln!(out, "Summary: {}", text::one_line(summary, 2000)))?;
    show::changes(out, changes)?;
    if !newly_ignored.is_empty() {
        writeln!(out, "Newly ignored, and so not recorded: {}", show::some_of(newly_ignored))?;
    }
    writeln!(out)?;
    show::findings(out, &scan.findings)?;
    show::skipped(out, &scan.skipped)?;
    writeln!(out, "Scanned {}: {}.", counted(scan.scanned, "changed file"), scan.counts)?;
    writeln!(out, "To check it later: handrail receipt verify {}", made.id())
}

fn verify(home: &Home, arguments: &Verify) -> Result<Exit> {
    let checked = with_progress("Comparing", |watch| {
        receipt::verify(home, &Sealed::open(home, &arguments.receipt)?, arguments.path.as_deref(), watch)
    });
    let Some(checked) = checked else { return Ok(Exit::BadUsage) };
    let shown =
        if arguments.json { terminal::json(&checked) } else { show_verification(&mut terminal::out(), &checked) };
    verdict(shown, checked.verified)
}

fn show_verification(out: &mut impl Write, checked: &Verification) -> io::Result<()> {
    let Verification { verified, intact, made_here, root, differences, unreadable } = checked;
    if !intact {
        return writeln!(out, "{} The receipt was changed after it was made: its seal does not match.", Sign::Bad);
    }
    writeln!(out, "{} The receipt's seal matches.", Sign::Good)?;
    if *made_here {
        writeln!(out, "{} Handrail made it on this machine.", Sign::Good)?;
    } else {
        writeln!(
            out,
            "{} This machine has no record of it. A seal is not a signature: anyone can make one.",
            Sign::Idle
        )?;
    }
    let root = text::one_line(root, 400);
    if *verified {
        writeln!(out, "{} {root} is as the receipt says.", Sign::Good)?;
    } else if !differences.is_empty() {
        writeln!(out, "{} {root} has changed since:", Sign::Bad)?;
    }
    show::changes(out, differences)?;
    if !unreadable.is_empty() {
        writeln!(out, "{} Unreadable, and so not compared: {}", Sign::Bad, show::some_of(unreadable))?;
    }
    Ok(())
}
