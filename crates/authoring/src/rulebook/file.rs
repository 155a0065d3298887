//! The files of the user's own maps.

use std::path::{Path, PathBuf};

use handrail_engine::map::Map;
use handrail_engine::{builtin, starters};
use handrail_home::{Home, maps};
use handrail_map_edit::edit::MapEdit;
use handrail_map_edit::{Error, MapText, edit, new_id};
use handrail_user_files::{Backups, TextFile};

use crate::{Result, refuse};

pub(crate) fn path(home: &Home, file: &str) -> Result<PathBuf> {
    let is_bare = Path::new(file).file_name().is_some_and(|name| name == file) && !file.starts_with('.');
    if !is_bare || !file.to_ascii_lowercase().ends_with(".toml") {
        return refuse(format!("“{file}” is not the name of a map's file."));
    }
    Ok(home.maps().join(file))
}

pub(crate) fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn open(home: &Home, file: &str) -> Result<MapText> {
    let opened = TextFile::open_as_it_is(&path(home, file)?)?;
    if !opened.exists() {
        return refuse(format!("{file} is no longer there."));
    }
    Ok(MapText { file: file.to_owned(), version: opened.version(), text: opened.text })
}

/// The saved map with one edit. Nothing is written.
pub fn draft(home: &Home, file: &str, edit: &MapEdit) -> Result<MapText> {
    let is_new = matches!(edit, MapEdit::AddRule { .. }) && !path(home, file)?.exists();
    Ok(edit.apply(if is_new { MapText::empty(file, "My rules") } else { open(home, file)? })?)
}

/// The user's maps that load, each with its file's name.
pub(crate) fn own_maps(home: &Home) -> Result<Vec<(String, Map)>> {
    let read = |path: PathBuf| Some((name(&path), open(home, &name(&path)).ok()?.read().ok()?));
    Ok(maps::files_in(&home.maps())?.into_iter().filter_map(read).collect())
}

pub fn save(home: &Home, draft: &MapText) -> Result<()> {
    let id = draft.read()?.id;
    let owners: Vec<_> = own_maps(home)?.into_iter().filter(|(_, map)| map.id == id).map(|(file, _)| file).collect();
    if let Some(other) = owners.first().filter(|_| !owners.contains(&draft.file)) {
        return refuse(format!("{other} already has the id “{id}”. Give this map another."));
    }
    let file = TextFile::open_as_it_is(&path(home, &draft.file)?)?;
    if file.version() != draft.version {
        return Err(Error::Changed(draft.file.clone()).into());
    }
    Ok(file.save(home, Backups::Maps, &draft.text).map(drop)?)
}

pub fn delete(home: &Home, file: &str) -> Result<()> {
    Ok(TextFile::open_as_it_is(&path(home, file)?)?.delete(home, Backups::Maps)?)
}

/// Saves a new map, and returns the name of its file.
pub fn create(home: &Home, name: &str, starter: Option<&str>) -> Result<String> {
    let name = name.trim();
    if name.is_empty() {
        return refuse("Give the map a name.");
    }
    let ids: Vec<_> = own_maps(home)?.into_iter().map(|(_, map)| map.id).collect();
    let id = new_id(name, "map", |id| {
        let has_file = home.maps().join(format!("{id}.toml")).symlink_metadata().is_ok();
        has_file || id == builtin::ID || builtin::is_optional(id) || ids.iter().any(|taken| taken == id)
    });
    let mut draft = MapText::empty(&format!("{id}.toml"), name);
    if let Some(wanted) = starter {
        let Some(starter) = starters::ALL.iter().find(|starter| starter.id == wanted) else {
            return refuse(format!("There is no starter “{wanted}”."));
        };
        draft.text = edit::renamed(&starter.with_id(&id), name)?;
    }
    save(home, &draft).map(|()| draft.file)
}
