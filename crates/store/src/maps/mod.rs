//! Loads the maps of one folder. Parsing is cached, and a map that breaks falls back to its last good copy.

mod index;

use std::path::{Path, PathBuf};

use handrail_engine::map::{self, Map, MapError, Source};
use handrail_engine::{builtin, digest};
use serde::{Deserialize, Serialize};

use crate::Home;
use crate::files::{self, Durability};
use index::Stamp;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Loaded {
    pub maps: Vec<Map>,
    pub faults: Vec<Fault>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fault {
    pub error: MapError,
    /// The map's last good copy is among the loaded maps.
    pub has_last_good: bool,
}

/// A folder of maps. A long-running process keeps it, and then pays only for a look at the files' times.
#[derive(Debug)]
pub struct Folder {
    dir: PathBuf,
    source: Source,
    stamp: Option<Stamp>,
    loaded: Loaded,
}

impl Folder {
    /// The user's own maps, after the built-in one.
    pub fn user(home: &Home) -> Self {
        Self { dir: home.maps(), source: Source::User, stamp: None, loaded: Loaded::default() }
    }

    pub fn project(root: &Path) -> Self {
        let dir = root.join(".handrail").join("maps");
        Self { dir, source: Source::Project, stamp: None, loaded: Loaded::default() }
    }

    pub fn dir(&self) -> &Path {
        &self.dir
    }

    pub fn loaded(&self) -> &Loaded {
        &self.loaded
    }

    /// Brings the maps up to date with the files.
    pub fn refresh(&mut self, home: &Home) -> &Loaded {
        match Stamp::of(&self.dir) {
            Ok(stamp) if self.stamp.as_ref() == Some(&stamp) => {}
            Ok(stamp) if stamp.is_empty() && self.source == Source::Project => {
                (self.loaded, self.stamp) = (Loaded::default(), Some(stamp));
            }
            Ok(stamp) => {
                let index = home.cache().join(format!("maps-{}", path_key(&self.dir)));
                let cached = index::read(&index, &stamp);
                let is_settled = cached.is_some() || stamp.is_settled();
                self.loaded = cached.unwrap_or_else(|| {
                    let loaded = self.read_files(home, stamp.names());
                    if is_settled {
                        index::write(&index, &stamp, &loaded);
                    }
                    loaded
                });
                self.stamp = is_settled.then_some(stamp);
            }
            Err(cause) => {
                (self.loaded, self.stamp) = (self.read_files(home, std::iter::empty()), None);
                self.loaded.faults.push(Fault { error: unreadable(&self.dir, &cause), has_last_good: false });
            }
        }
        &self.loaded
    }

    fn read_files<'a>(&self, home: &Home, names: impl Iterator<Item = &'a str>) -> Loaded {
        let mut loaded = Loaded::default();
        if self.source == Source::User {
            match map::read("the built-in map", builtin::TEXT, Source::Builtin) {
                Ok(map) => loaded.maps.push(map),
                Err(error) => loaded.faults.push(Fault { error: *error, has_last_good: false }),
            }
        }
        for name in names {
            let path = self.dir.join(name);
            let last_good = home.state().join("last-good").join(format!("{}.toml", path_key(&path)));
            match read_file(&path, self.source) {
                Ok((map, text)) => {
                    keep(&last_good, &text);
                    loaded.maps.push(map);
                }
                Err(error) => {
                    let text = files::read_typed(&last_good, map::MAX_BYTES).ok();
                    let fallback = text.and_then(|text| map::read(name, &text, self.source).ok());
                    loaded.faults.push(Fault { error: *error, has_last_good: fallback.is_some() });
                    loaded.maps.extend(fallback);
                }
            }
        }
        loaded
    }
}

/// One map file and its text, with no cache and no fallback.
pub fn read_file(path: &Path, source: Source) -> Result<(Map, String), Box<MapError>> {
    let text = files::read_typed(path, map::MAX_BYTES).map_err(|cause| unreadable(path, &cause))?;
    Ok((map::read(&path.to_string_lossy(), &text, source)?, text))
}

fn unreadable(path: &Path, cause: &std::io::Error) -> MapError {
    let (message, advice) = (format!("it cannot be read: {cause}"), "Mend or remove it.".to_owned());
    MapError::at(&path.to_string_lossy(), "", None, message, advice)
}

/// Best effort: with a read-only home the map still applies, only without a fallback.
fn keep(last_good: &Path, text: &str) {
    if std::fs::read(last_good).ok().as_deref() != Some(text.as_bytes()) {
        let _ = files::replace_private(last_good, text.as_bytes(), Durability::Unsynced);
    }
}

fn path_key(path: &Path) -> String {
    let mut key = digest::of_bytes(path.as_os_str().as_encoded_bytes());
    key.truncate(24);
    key
}
