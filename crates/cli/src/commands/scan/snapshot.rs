//! `handrail snapshot`

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use handrail_base::text;
use handrail_base::text::counted;
use handrail_home::Home;
use handrail_scan::snapshot::Snapshot;
use handrail_scan::{Ignores, snapshot};

use super::{Exit, show, with_progress};
use crate::terminal;
use crate::terminal::{BOLD, paint};

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(default_value = ".", value_name = "DIR")]
    path: PathBuf,
    /// Also write it to this file. It is always kept in Handrail's home, under its id
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Also hash what ignore files leave out
    #[arg(long)]
    no_ignore: bool,
    /// Print the snapshot itself
    #[arg(long)]
    json: bool,
}

pub fn run(home: &Home, arguments: &Arguments) -> Result<Exit> {
    let taken = with_progress("Hashing", |watch| {
        let taken = snapshot::take(
            &arguments.path,
            Ignores::honoured_unless(arguments.no_ignore),
            arguments.out.as_deref(),
            watch,
        )?;
        taken.save(home, arguments.out.as_deref()).map(|()| taken)
    });
    let Some(taken) = taken else { return Ok(Exit::BadUsage) };
    snapshot::forget_old(home);
    warn_of_unreadable(&taken.body.unreadable());
    if arguments.json {
        terminal::json(&taken)?;
        return Ok(Exit::Yes);
    }
    let (mut out, Snapshot { files, root, tree, ignored, .. }) = (terminal::out(), &taken.body);
    let name = paint(BOLD, format_args!("Snapshot {}", taken.id()));
    writeln!(out, "{name}: {} in {}\nTree: {tree}", counted(files.len(), "file"), text::one_line(root, 400))?;
    if !ignored.is_empty() {
        writeln!(out, "Ignored, and so left out: {}", show::some_of(ignored))?;
    }
    writeln!(out, "After the work: handrail receipt --before {}", taken.id())?;
    Ok(Exit::Yes)
}

pub fn warn_of_unreadable(paths: &[String]) {
    if !paths.is_empty() {
        terminal::warning(&format!("a change to what cannot be read goes unnoticed: {}", show::some_of(paths)));
    }
}
