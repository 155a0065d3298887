//! `handrail rules push` and `handrail rules pull`

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail};
use handrail_authoring::sharing::{LocalMap, Outcome, PushOptions, Row, Sharing};
use handrail_base::text;
use handrail_home::Home;

use super::{Exit, Files, lint};
use crate::terminal;
use crate::terminal::{BOLD, Sign, paint};

#[derive(clap::Args)]
struct Flags {
    /// The API's address, in place of $HANDRAIL_URL or the saved one
    #[arg(long)]
    url: Option<String>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub struct Push {
    /// Map files, or folders of them
    #[arg(value_name = "FILE", required = true)]
    paths: Vec<PathBuf>,
    /// Make them live at once, which takes an editor or an admin [default: leave drafts]
    #[arg(long)]
    approve: bool,
    /// Replace a live version that these files have never had, or push a rule on an argument that its tools lack
    #[arg(long)]
    force: bool,
    /// What changed, for the map's history
    #[arg(long)]
    note: Option<String>,
    #[command(flatten)]
    flags: Flags,
}

#[derive(clap::Args)]
pub struct Pull {
    /// The folder that contains the team's maps
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
    /// Replace files that have changes of their own too. Each is backed up first
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    flags: Flags,
}

pub fn push(home: &Home, Push { paths, approve, force, note, flags }: Push) -> Result<Exit> {
    let files = Files { json: flags.json, paths }.find(home)?;
    if files.is_empty() {
        terminal::error("there is no .toml file in that folder");
        return Ok(Exit::BadUsage);
    }
    let faults = lint::faults_in(&files);
    if !faults.is_empty() {
        lint::report(&files, &faults, flags.json)?;
        bail!("nothing was pushed");
    }
    let maps = LocalMap::read_all(files.iter().map(|(file, _)| file.as_path()))?;
    let (mut sharing, options) = (Sharing::open(home, flags.url.as_deref())?, PushOptions { approve, force, note });
    report(&flags, maps.into_iter().map(|map| sharing.push(map, &options)))
}

pub fn pull(home: &Home, Pull { folder, force, flags }: Pull) -> Result<Exit> {
    report(&flags, Sharing::open(home, flags.url.as_deref())?.pull(&folder, force)?)
}

/// Also prints the rows that came before an error.
fn report(flags: &Flags, rows: impl Iterator<Item = handrail_authoring::Result<Row>>) -> Result<Exit> {
    let mut done = Vec::new();
    let ended = rows.into_iter().try_for_each(|row| row.map(|row| done.push(row)));
    let sign = |row: &Row| match row.result {
        Outcome::Drafted | Outcome::Live | Outcome::Written => Sign::Good,
        Outcome::Unchanged | Outcome::Kept | Outcome::Behind => Sign::Idle,
        Outcome::Conflict | Outcome::Refused => Sign::Bad,
    };
    let mut out = terminal::out();
    if flags.json {
        terminal::json(&serde_json::json!({"maps": done}))?;
    } else if done.is_empty() && ended.is_ok() {
        writeln!(out, "The team has no live map yet.")?;
    } else {
        for row in &done {
            writeln!(
                out,
                "{} {}  {}",
                sign(row),
                paint(BOLD, text::one_line(&row.map, 200)),
                text::visible(&row.message)
            )?;
        }
    }
    ended?;
    Ok(Exit::yes_if(done.iter().all(|row| sign(row) != Sign::Bad)))
}
