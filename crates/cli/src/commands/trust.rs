//! `handrail trust`

use std::io;
use std::io::{IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use handrail_base::text;
use handrail_home::maps::Folder;
use handrail_home::trust::Trust;
use handrail_home::{Canonical, Home, places};
use handrail_journal::changes;

use super::Exit;
use crate::terminal;
use crate::terminal::{BOLD, DIM, paint};

#[derive(clap::Args)]
pub struct Arguments {
    /// The project [default: the one that this folder is in]
    #[arg(value_name = "DIR")]
    project: Option<PathBuf>,
    /// Stop trusting the project
    #[arg(long)]
    revoke: bool,
    /// Only report, as JSON, what the project's maps want and whether they are trusted
    #[arg(long, conflicts_with = "revoke")]
    json: bool,
}

pub fn run(home: &Home, arguments: &Arguments) -> Result<Exit> {
    let folder = arguments.project.clone().unwrap_or_else(|| ".".into());
    let folder = folder.canonical().with_context(|| format!("cannot find {}", folder.display()))?;
    let has_maps = Folder::project(&folder).dir().is_dir();
    let project =
        if has_maps { folder } else { places::place(home, Some(&places::text(&folder)), None).project.into() };
    let (name, by) = (text::visible(&places::text(&project)), handrail_hub::local_answer("terminal", None).by);
    let mut out = terminal::out();
    if arguments.revoke {
        changes::set_trust(home, &project, Default::default(), &by)?;
        writeln!(out, "{name} is not trusted.")?;
        return Ok(Exit::Yes);
    }
    let mut maps = Folder::project(&project);
    // The user's own maps need no trust, even where the home folder is taken for a project.
    let loaded = if maps.dir() == home.maps() { Default::default() } else { maps.refresh(home).clone() };
    loaded.faults.iter().for_each(|fault| terminal::warning(&fault.to_string()));
    let requests = Trust::load(home)?.requests(&project, &loaded.maps);
    let is_trusted = requests.iter().all(|request| request.trusted);
    if arguments.json {
        terminal::json(&serde_json::json!({"project": project, "trusted": is_trusted, "maps": requests}))?;
        return Ok(Exit::yes_if(is_trusted));
    }
    for request in &requests {
        let state = if request.trusted { "(trusted)" } else { "(waits for trust)" };
        writeln!(out, "{} {}", paint(BOLD, &request.map), paint(DIM, state))?;
        request.powers.iter().try_for_each(|power| writeln!(out, "  | {power}"))?;
    }
    if is_trusted {
        writeln!(out, "Nothing in {name} waits for trust.")?;
        return Ok(Exit::Yes);
    }
    if !io::stdin().is_terminal() {
        terminal::error("`trust` needs a terminal, so that a script or an agent does not trust a project for you");
        return Ok(Exit::BadUsage);
    }
    let question = format!("A map can show the agent what it has read. Let these maps of {name} do this?");
    if !terminal::confirm(&mut out, &question)? {
        writeln!(out, "Nothing was changed.")?;
        return Ok(Exit::No);
    }
    changes::set_trust(home, &project, requests.into_iter().map(|request| request.fingerprint).collect(), &by)?;
    writeln!(out, "Trusted. If a map changes, you have to trust it again.")?;
    Ok(Exit::Yes)
}
