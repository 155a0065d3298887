//! The files of maps. One of the user's own goes by its name, and a project's by its whole path.

use std::path::{Path, PathBuf};

use handrail_engine::map::Map;
use handrail_engine::{builtin, starters};
use handrail_home::{Home, maps};
use handrail_map_edit::edit::MapEdit;
use handrail_map_edit::{Error, MapText, edit, new_id};
use handrail_user_files::{Backups, TextFile, user_file};

use crate::policies::map_folder::MapFolder;
use crate::{Result, refuse};

/// The project in whose folder of maps this file lies.
pub(crate) fn project_of<'f>(home: &Home, file: &'f str) -> Option<&'f Path> {
    let path = Path::new(file);
    let project = path.ancestors().nth(3).filter(|_| path.is_absolute())?;
    let folder = MapFolder::new(home, Some(project));
    (folder.project.is_some() && path.parent() == Some(&folder.dir)).then_some(project)
}

pub(crate) fn path(home: &Home, file: &str) -> Result<PathBuf> {
    if let Some(project) = project_of(home, file) {
        let path = MapFolder::new(home, Some(project)).open(&name(Path::new(file)))?.path;
        // A cloned repository must not choose which file is changed.
        if !user_file::resolve(&path).starts_with(user_file::resolve(project)) {
            return refuse("The project's map is a link to a file outside it, which is left alone.");
        }
        return Ok(path);
    }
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

/// A map that is not there yet opens empty.
pub fn open_or_start(home: &Home, file: &str) -> Result<MapText> {
    if path(home, file)?.exists() { open(home, file) } else { Ok(MapText::empty(file, "My rules")) }
}

/// The saved map with one edit. Nothing is written.
pub fn draft(home: &Home, file: &str, edit: &MapEdit) -> Result<MapText> {
    let is_new = matches!(edit, MapEdit::AddRule { .. });
    Ok(edit.apply(if is_new { open_or_start(home, file)? } else { open(home, file)? })?)
}

/// The user's maps that load, each with its file's name.
pub(crate) fn own_maps(home: &Home) -> Result<Vec<(String, Map)>> {
    let read = |path: PathBuf| Some((name(&path), open(home, &name(&path)).ok()?.read().ok()?));
    Ok(maps::files_in(&home.maps())?.into_iter().filter_map(read).collect())
}

pub fn save(home: &Home, draft: &MapText) -> Result<()> {
    save_by(home, draft, None)
}

/// A project's map that was trusted stays so, if the change is a person's: the one named `by`.
pub fn save_by(home: &Home, draft: &MapText, by: Option<&str>) -> Result<()> {
    let (id, path) = (draft.read()?.id, path(home, &draft.file)?);
    let in_project = project_of(home, &draft.file).map(|project| MapFolder::new(home, Some(project)));
    let neighbours = in_project.as_ref().map_or_else(|| own_maps(home), MapFolder::maps)?;
    let owners: Vec<_> = neighbours.into_iter().filter(|(_, map)| map.id == id).map(|(file, _)| file).collect();
    if let Some(other) = owners.first().filter(|_| !owners.contains(&name(&path))) {
        return refuse(format!("{other} already has the id “{id}”. Give this map another."));
    }
    let file = TextFile::open_as_it_is(&path)?;
    if file.version() != draft.version {
        return Err(Error::Changed(draft.file.clone()).into());
    }
    match in_project {
        Some(folder) => folder.save(&file, &draft.text, by).map(drop),
        None => Ok(file.save(home, Backups::Maps, &draft.text).map(drop)?),
    }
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
