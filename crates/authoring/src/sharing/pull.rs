//! Writes the team's live maps into a folder, and leaves alone the files that have changes of their own.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use handrail_base::encoding::plain;
use handrail_home::{Home, maps};
use handrail_team_wire::{MapVersion, TeamMaps, VersionState};
use handrail_user_files::{Backups, TextFile};

use super::{Outcome, Row, Sharing, as_shared};
use crate::Result;

impl Sharing {
    /// Each map is pulled when its row is taken.
    pub fn pull(mut self, folder: &Path, force: bool) -> Result<impl Iterator<Item = Result<Row>>> {
        let home = self.home.clone();
        let TeamMaps { maps: mut of_team } = self.connection.api.get(&["v1", "maps"])?;
        let with_id = |file: PathBuf| Some((as_shared(&file, &maps::read_text(&file).ok()?)?.0, file));
        let by_id: HashMap<_, _> = maps::files_in(folder)?.into_iter().rev().filter_map(with_id).collect();
        of_team.retain(|map| map.live.is_some() || by_id.contains_key(&map.id));
        Ok(of_team.into_iter().map(move |map| {
            let file = by_id.get(&map.id).cloned().unwrap_or_else(|| folder.join(file_name(&map.id)));
            let versions = self.versions(&map.id)?;
            let (result, message) = match versions.iter().find(|version| version.state == VersionState::Live) {
                Some(live) => write(&home, &mut self, &file, live, &versions, force)
                    .unwrap_or_else(|error| (Outcome::Refused, error.to_string())),
                None => (Outcome::Kept, format!("no version is live, so {} was left alone", file.display())),
            };
            Ok(Row { map: map.id, file, result, version: map.live, message })
        }))
    }
}

/// The server chooses the id, which must not lead out of the folder.
fn file_name(id: &str) -> String {
    let name = id.replace(|letter: char| !letter.is_alphanumeric() && !"-_.".contains(letter), "-");
    format!("{}.toml", name.trim_start_matches('.'))
}

fn write(
    home: &Home,
    shared: &mut Sharing,
    file: &Path,
    live: &MapVersion,
    versions: &[MapVersion],
    is_forced: bool,
) -> Result<(Outcome, String)> {
    let (old, name, number) = (TextFile::open_as_it_is(file)?, file.display(), live.version);
    if old.exists() {
        let local = as_shared(file, &old.text);
        if let Some((other, _)) = local.as_ref().filter(|(id, _)| *id != live.map) {
            return Ok((Outcome::Conflict, format!("{name} is the map `{other}`, so it was left alone. Rename it")));
        }
        let is_local = |version: &MapVersion| local.as_ref().is_some_and(|(_, text)| *text == plain(&version.text));
        if is_local(live) {
            shared.mark_seen(file, live)?;
            return Ok((Outcome::Unchanged, format!("unchanged: {name} is version {number}")));
        }
        let was_live = |version: &&MapVersion| matches!(version.state, VersionState::Replaced | VersionState::Retired);
        if !is_forced && shared.seen.of(file, &live.map).contains(&number) {
            return Ok((Outcome::Kept, format!("{name} has changes of its own, on top of version {number}")));
        }
        if !is_forced && !versions.iter().filter(was_live).any(is_local) {
            let why = format!("{name} has changes of its own, and version {number} by {} is live", live.author);
            return Ok((Outcome::Conflict, format!("{why}. It was left alone; --force replaces it, with a backup")));
        }
    }
    old.save(home, Backups::Maps, &live.text)?;
    shared.mark_seen(file, live)?;
    Ok((Outcome::Written, format!("wrote version {number} to {name}")))
}
