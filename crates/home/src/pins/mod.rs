//! Each guarded server's tool definitions, as they were first seen or last accepted.

mod definition;
mod identity;

use std::collections::BTreeMap;
use std::fs::OpenOptions;
use std::path::{Path, PathBuf};
use std::{fs, io};

pub use definition::Definition;
pub use identity::Identity;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::files::Durability;
use crate::{AtPath, Home, Result, files};

const FORMAT: u32 = 1;
const MOST_TOOLS: usize = 5000;
/// Two agents may run two versions of a server at once, and must not undo each other's approval.
const MOST_EARLIER: usize = 4;

/// One server's file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pins {
    format: u32,
    pub id: String,
    /// The name that maps know it by. Several servers may share one.
    pub server: String,
    /// Set for a server that belongs to one project.
    pub folder: Option<String>,
    /// The last page of a list has been seen, so a tool that appears from now on is new.
    is_listed_whole: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    gave_empty_cursor: bool,
    pub tools: BTreeMap<String, Pin>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pin {
    pub accepted: Definition,
    pub since: Timestamp,
    /// It appeared after the server's first list, and no person has accepted it yet.
    pub is_new: bool,
    /// The digests that were accepted before.
    earlier: Vec<String>,
    /// What the server listed last, if that is not accepted.
    pub changed: Option<Definition>,
}

impl Pin {
    pub fn accepts(&self, definition: &Definition) -> bool {
        self.accepted.digest == definition.digest || self.earlier.contains(&definition.digest)
    }
}

pub fn dir(home: &Home) -> PathBuf {
    home.state().join("pins")
}

/// Every server's pins, by name. A file that cannot be read is left out; [`each`] reports it.
pub fn all(home: &Home) -> Vec<Pins> {
    let mut all: Vec<_> = each(home).flatten().collect();
    all.sort_by_key(|pins| (pins.server.clone(), pins.folder.clone()));
    all
}

pub fn each(home: &Home) -> impl Iterator<Item = Result<Pins>> + use<> {
    let paths = dir(home).read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| path.extension().is_some_and(|end| end == "json")).filter_map(|path| read(&path).transpose())
}

fn read(path: &Path) -> Result<Option<Pins>> {
    let Some(bytes) = files::if_present(fs::read(path)).at("read", path)? else { return Ok(None) };
    let pins = serde_json::from_slice(&bytes).ok().filter(|pins: &Pins| pins.format == FORMAT);
    let fault = "it is damaged, or from a later version; delete it to trust the server's tools as they are now";
    pins.map(Some).ok_or_else(|| io::Error::other(fault)).at("read", path)
}

impl Identity {
    pub fn path(&self, home: &Home) -> PathBuf {
        dir(home).join(format!("{}.json", self.id))
    }
}

impl Pins {
    /// Empty for a server that was never listed.
    pub fn load(home: &Home, identity: &Identity) -> Result<Self> {
        Ok(read(&identity.path(home))?.unwrap_or_else(|| {
            let Identity { id, server, folder } = identity.clone();
            Self {
                format: FORMAT,
                id,
                server,
                folder,
                is_listed_whole: false,
                gave_empty_cursor: false,
                tools: BTreeMap::new(),
            }
        }))
    }

    /// Edits the file under a lock, and writes it only if it changed.
    pub fn change(home: &Home, identity: &Identity, edit: impl FnOnce(&mut Self)) -> Result<Self> {
        let (path, lock_path) = (identity.path(home), home.run().join("pins.lock"));
        let turn = files::open_private(&lock_path, OpenOptions::new().write(true))?;
        crate::files::lock(&turn).at("lock", &lock_path)?;
        let before = Self::load(home, identity)?;
        let mut pins = before.clone();
        edit(&mut pins);
        if pins != before {
            let bytes = serde_json::to_vec(&pins).map_err(io::Error::from).at("write", &path)?;
            files::replace_private(&path, &bytes, Durability::Synced)?;
        }
        Ok(pins)
    }

    pub fn identity(&self) -> Identity {
        Identity { id: self.id.clone(), server: self.server.clone(), folder: self.folder.clone() }
    }

    /// Each accepted tool, as the server listed it.
    pub fn definitions(&self) -> impl Iterator<Item = &Value> {
        self.tools.values().map(|pin| &pin.accepted.value)
    }

    /// Takes in one page of a list. A tool that has gone stays pinned, so that it cannot come back as another.
    pub fn see(&mut self, page: &BTreeMap<String, Definition>, next_cursor: Option<&str>, now: Timestamp) {
        // An empty cursor leads to a next page like any other. Some servers end their list with one all the same,
        // which shows when the list starts over.
        self.is_listed_whole |= self.gave_empty_cursor && page.keys().any(|name| self.tools.contains_key(name));
        self.gave_empty_cursor |= next_cursor == Some("");
        for (name, definition) in page {
            if let Some(pin) = self.tools.get_mut(name) {
                pin.changed = (!pin.accepts(definition)).then(|| definition.clone());
            } else if self.tools.len() < MOST_TOOLS {
                let (accepted, is_new) = (definition.clone(), self.is_listed_whole);
                self.tools
                    .insert(name.clone(), Pin { accepted, since: now, is_new, earlier: Vec::new(), changed: None });
            }
        }
        self.is_listed_whole |= next_cursor.is_none() && !self.tools.is_empty();
    }

    /// Accepts exactly this definition. Another that has been listed since still waits.
    pub fn accept(&mut self, tool: &str, definition: &Definition, now: Timestamp) {
        let Some(pin) = self.tools.get_mut(tool) else { return };
        if pin.accepted.digest != definition.digest {
            pin.earlier.insert(0, std::mem::replace(&mut pin.accepted, definition.clone()).digest);
            pin.earlier.truncate(MOST_EARLIER);
            pin.since = now;
        }
        pin.is_new = false;
        pin.changed.take_if(|changed| changed.digest == definition.digest);
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_empty_cursor_ends_a_list_only_if_the_list_then_starts_over() {
        let new_after = |pages: &[(&str, Option<&str>)]| {
            let dir = tempfile::tempdir().unwrap();
            let home = Home::new(dir.path().into(), dir.path().into());
            let mut pins = Pins::load(&home, &Identity::new("a", &[], dir.path())).unwrap();
            for (names, cursor) in pages {
                let page = names.split(' ').map(|name| (name.to_owned(), Definition::new(json!({"name": name}))));
                pins.see(&page.collect(), *cursor, Timestamp::now());
            }
            pins.tools.into_iter().filter(|(_, pin)| pin.is_new).map(|(name, _)| name).collect::<String>()
        };
        assert_eq!(new_after(&[("a", Some("")), ("b", None), ("a c", Some(""))]), "c");
        assert_eq!(new_after(&[("a", Some("")), ("a b", Some(""))]), "b");
    }
}
