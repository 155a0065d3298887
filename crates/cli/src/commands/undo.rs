//! `handrail undo`

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use handrail_agents::setup;
use handrail_agents::setup::{UndoOutcome, UndoReach, UndoneFile};
use handrail_base::text;
use handrail_checkpoints::store;
use handrail_home::Home;

use super::{Exit, machine};
use crate::terminal;
use crate::terminal::{DIM, Sign, paint};

#[derive(clap::Args)]
pub struct Arguments {
    /// Undo every init, and remove any other entry of Handrail's that is found
    #[arg(long)]
    all: bool,
    /// As root: undo `init --managed`, and nothing else
    #[arg(long, conflicts_with_all = ["all", "project"])]
    managed: bool,
    /// Also sign out of your team and of remote servers, delete every key of Handrail's from the keychain, and delete
    /// the backups of your agents' files, which may contain keys
    #[arg(long, requires = "all")]
    forget_keys: bool,
    /// Also delete the checkpoints, which contain earlier versions of your files
    #[arg(long, requires = "all")]
    delete_checkpoints: bool,
    /// A project that --all looks in too [default: this folder]
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    /// Has no effect, since undo never prompts. Scripts can pass it to both init and undo
    #[arg(long, short, hide = true)]
    yes: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(serde::Serialize)]
struct Undone<'a> {
    #[serde(flatten)]
    report: &'a setup::UndoReport,
    #[serde(skip_serializing_if = "Option::is_none")]
    keys_left: Option<Vec<String>>,
    /// What the checkpoints still take after `--all`.
    #[serde(skip_serializing_if = "Option::is_none")]
    checkpoint_bytes: Option<u64>,
}

pub fn run(home: Home, arguments: &Arguments) -> Result<Exit> {
    let machine = machine::find(home, arguments.project.as_ref())?;
    let mut report = match (arguments.managed, arguments.all) {
        (true, _) => setup::managed::undo(&machine)?,
        (false, true) => setup::undo(&machine, UndoReach::All)?,
        (false, false) => setup::undo(&machine, UndoReach::Last)?,
    };
    let is_left = |file: &UndoneFile| matches!(file.outcome, UndoOutcome::LeftAlone { .. });
    let is_stuck = report.files.iter().any(is_left);
    let keys_left = arguments.forget_keys.then(|| handrail_installation::removal::forget_keys(&machine.home));
    report.backup.take_if(|folder| !folder.exists());
    if arguments.delete_checkpoints {
        store::delete(&machine.home)?;
    }
    let checkpoint_bytes = arguments.all.then(|| store::size(&machine.home)).filter(|bytes| *bytes > 0);
    let has_keys = keys_left.as_ref().is_some_and(|left| !left.is_empty());
    // That nothing of Handrail's is left is all that --all asks for.
    let exit = Exit::yes_if(!is_stuck && !has_keys && (arguments.all || arguments.managed || !report.files.is_empty()));
    if arguments.json {
        terminal::json(&Undone { report: &report, keys_left, checkpoint_bytes })?;
        return Ok(exit);
    }
    let mut out = terminal::out();
    if report.files.is_empty() {
        let hint = if arguments.all { "" } else { " `handrail undo --all` also looks for entries that no init wrote." };
        writeln!(out, "There is nothing to undo.{hint}")?;
    }
    for file in &report.files {
        let line = format!("{}: {}", machine.short(&file.file), file.outcome);
        writeln!(out, "{} {}", if is_left(file) { Sign::Bad } else { Sign::Good }, text::visible(&line))?;
    }
    if let Some(folder) = &report.backup {
        writeln!(
            out,
            "  {}",
            paint(DIM, format!("The files as they were until now are in {}.", machine.short(folder)))
        )?;
    }
    for sentence in keys_left.iter().flatten() {
        writeln!(out, "{} {}", Sign::Bad, text::visible(sentence))?;
    }
    if arguments.forget_keys && !has_keys {
        writeln!(out, "{} Handrail is signed out of everything, and keeps no key of its own.", Sign::Good)?;
        writeln!(out, "{} The backups of your agents' files are deleted, with any keys in them.", Sign::Good)?;
        let backups = machine.home.backups();
        if backups.read_dir().is_ok_and(|mut left| left.next().is_some()) {
            let note = format!(
                "Earlier texts of your rules, settings or reviewed files are still in {}.",
                machine.short(&backups)
            );
            writeln!(out, "  {}", paint(DIM, note))?;
        }
    }
    if let Some(size) = checkpoint_bytes.map(text::size) {
        let offer = "To delete them, run `handrail undo --all --delete-checkpoints`.";
        writeln!(out, "{} The checkpoints are kept: {size} of earlier versions of your files. {offer}", Sign::Idle)?;
    } else if arguments.delete_checkpoints {
        writeln!(out, "{} The checkpoints are deleted.", Sign::Good)?;
    }
    let earlier = (report.can_undo && !is_stuck)
        .then_some("An earlier init is still in place; run `handrail undo` again to undo it.");
    let steps: Vec<_> = report.restart.iter().map(String::as_str).chain(earlier).collect();
    if !steps.is_empty() {
        writeln!(out, "\n{}", steps.join("\n"))?;
    }
    Ok(exit)
}
