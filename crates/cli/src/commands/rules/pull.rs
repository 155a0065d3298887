//! `handrail rules pull`

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use handrail_home::{AtPath, Home, files, maps};
use handrail_team_wire::{MapVersion, TeamMaps, VersionState};
use handrail_user_files::{user_file, user_text};

use super::sharing::{Fate, Flags, Row, Shared, plain};
use super::{Exit, sharing};

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder that holds the team's maps
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
    /// Replace files that have changes of their own too. Each is backed up first
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(home: &Home, arguments: &Arguments) -> Result<Exit> {
    let mut shared = Shared::open(home, &arguments.flags)?;
    let TeamMaps { maps: of_team } = shared.connection.api.get(&["v1", "maps"])?;
    let with_id = |file: PathBuf| Some((sharing::as_shared(&file, &maps::read_text(&file).ok()?)?.0, file));
    let by_id: HashMap<_, _> = maps::files_in(&arguments.folder)?.into_iter().rev().filter_map(with_id).collect();
    let wanted = of_team.into_iter().filter(|map| map.live.is_some() || by_id.contains_key(&map.id));
    let rows = wanted.map(|map| {
        let file = by_id.get(&map.id).cloned().unwrap_or_else(|| arguments.folder.join(file_name(&map.id)));
        let versions = shared.versions(&map.id)?;
        let (result, message) = match versions.iter().find(|version| version.state == VersionState::Live) {
            Some(live) => pull(home, &mut shared, &file, live, &versions, arguments.force)
                .unwrap_or_else(|error| (Fate::Refused, format!("{error:#}"))),
            None => (Fate::Kept, format!("no version is live, so {} was left alone", file.display())),
        };
        Ok(Row { map: map.id, file, result, version: map.live, message })
    });
    sharing::report(&arguments.flags, rows)
}

/// The server chooses the id, which must not lead out of the folder.
fn file_name(id: &str) -> String {
    let name = id.replace(|letter: char| !letter.is_alphanumeric() && !"-_.".contains(letter), "-");
    format!("{}.toml", name.trim_start_matches('.'))
}

fn pull(
    home: &Home,
    shared: &mut Shared,
    file: &Path,
    live: &MapVersion,
    versions: &[MapVersion],
    is_forced: bool,
) -> Result<(Fate, String)> {
    let (real, name, number) = (user_file::resolve(file), file.display(), live.version);
    let old = files::if_present(std::fs::read(&real)).at("read", file)?;
    if let Some(old) = &old {
        let local = sharing::as_shared(file, &user_text::decode(old));
        if let Some((other, _)) = local.as_ref().filter(|(id, _)| *id != live.map) {
            return Ok((Fate::Conflict, format!("{name} is the map `{other}`, so it was left alone. Rename it")));
        }
        let is_local = |version: &MapVersion| local.as_ref().is_some_and(|(_, text)| *text == plain(&version.text));
        if is_local(live) {
            shared.note(file, live)?;
            return Ok((Fate::Unchanged, format!("unchanged: {name} is version {number}")));
        }
        let was_live = |version: &&MapVersion| matches!(version.state, VersionState::Replaced | VersionState::Retired);
        if !is_forced && shared.seen.of(file, &live.map).contains(&number) {
            return Ok((Fate::Kept, format!("{name} has changes of its own, on top of version {number}")));
        }
        if !is_forced && !versions.iter().filter(was_live).any(is_local) {
            let why = format!("{name} has changes of its own, and version {number} by {} is live", live.author);
            return Ok((Fate::Conflict, format!("{why}. It was left alone; --force replaces it, with a backup")));
        }
        anyhow::ensure!(!user_file::is_read_only(&real), "{name} is read-only");
        user_text::back_up_map(home, &file.file_name().unwrap_or_default().to_string_lossy(), old)?;
    } else if let Some(folder) = real.parent() {
        std::fs::create_dir_all(folder).at("create", folder)?;
    }
    let new = user_text::encode(old.as_deref().unwrap_or_default(), &live.text);
    let is_replaced = user_file::replace(&real, old.as_deref(), Some(&new)).at("write", file)?;
    anyhow::ensure!(is_replaced, "{name} changed just now, so it was left alone");
    shared.note(file, live)?;
    Ok((Fate::Written, format!("wrote version {number} to {name}")))
}
