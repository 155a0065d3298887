//! Loads the maps of one folder. Parsing is cached, and what breaks in a map falls back to its last good copy.

mod fault;
mod index;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub use fault::{Fault, Harm};
use handrail_analysis::tool;
use handrail_base::digest;
use handrail_engine::map::{Map, MapError, Salvaged, Source};
use handrail_engine::{builtin, map};
pub(crate) use index::Stamp;
use serde::{Deserialize, Serialize};

use crate::{AtPath, Home, files, team};

/// A project's maps may be a stranger's, and reading them must not outlast the hook.
const MOST_PROJECT_FILES: usize = 256;
const MOST_PROJECT_BYTES: usize = 2 * map::MAX_BYTES;
/// Every check repeats them. `rules lint` shows them all.
const MOST_FAULTS_OF_A_MAP: usize = 3;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Loaded {
    pub maps: Vec<Map>,
    /// For maps with faulty rules: what their last good copies have of those rules. They are checked, but not listed.
    pub stand_ins: Vec<Map>,
    pub faults: Vec<Fault>,
    /// Only a team has these.
    pub kinds: Vec<tool::Setting>,
}

impl Loaded {
    /// The maps that a check goes through.
    pub fn in_force(&self) -> impl Iterator<Item = &Map> {
        self.maps.iter().chain(&self.stand_ins)
    }

    /// For a file that does not parse.
    fn fall_back(&mut self, error: MapError, last_good: Option<Map>) {
        let harm = if last_good.is_some() { Harm::LastGood } else { Harm::MissingRules };
        self.faults.push(Fault { error, harm });
        self.maps.extend(last_good);
    }

    /// Says whether all of the map's rules are sound. If not, `last_good` is asked for.
    fn add(&mut self, salvaged: Salvaged, last_good: impl FnOnce() -> Option<Map>) -> bool {
        let Salvaged { map, faults, hides_rules } = salvaged;
        let has_faulty_rules = !faults.is_empty() && map.rules.iter().any(|rule| rule.fault.is_some());
        let is_sound = !has_faulty_rules && hides_rules.is_none();
        if !is_sound && let Some(old) = last_good() {
            let sound: HashSet<_> = map.rules.iter().filter(|rule| rule.fault.is_none()).map(|rule| rule.id).collect();
            let rules = old.rules.iter().filter(|rule| !sound.contains(&rule.id)).collect();
            self.stand_ins.push(Map { rules, ..old });
        }
        let harm = if has_faulty_rules { Harm::FaultyRules } else { Harm::Nothing };
        let others = faults.into_iter().filter(|fault| Some(fault) != hides_rules.as_ref());
        self.faults.extend(others.take(MOST_FAULTS_OF_A_MAP).map(|error| Fault { error, harm }));
        self.faults.extend(hides_rules.map(Fault::missing_rules));
        self.maps.push(map);
        is_sound
    }
}

/// A folder of maps. A long-running process keeps it, and then pays only for a look at the files' times.
#[derive(Debug)]
pub struct Folder {
    dir: PathBuf,
    source: Source,
    builtin: builtin::Settings,
    stamp: Option<Stamp>,
    loaded: Loaded,
}

impl Folder {
    /// The user's own maps, after the built-in one.
    pub fn user(home: &Home) -> Self {
        Self::new(home.maps(), Source::User)
    }

    pub fn project(root: &Path) -> Self {
        Self::new(root.join(".handrail").join("maps"), Source::Project)
    }

    /// The team's maps, as they were last fetched into `dir`.
    pub fn team(dir: PathBuf) -> Self {
        Self::new(dir, Source::Team)
    }

    fn new(dir: PathBuf, source: Source) -> Self {
        Self { dir, source, builtin: builtin::Settings::default(), stamp: None, loaded: Loaded::default() }
    }

    /// What `config.toml` makes of the built-in maps, from the next refresh on.
    pub fn set_builtin(&mut self, settings: &builtin::Settings) {
        self.builtin.clone_from(settings);
    }

    pub fn source(&self) -> Source {
        self.source
    }

    pub fn dir(&self) -> &Path {
        &self.dir
    }

    pub fn loaded(&self) -> &Loaded {
        &self.loaded
    }

    /// Brings the maps up to date with the files.
    pub fn refresh(&mut self, home: &Home) -> &Loaded {
        let stamp = match self.source {
            Source::Team => Stamp::of_file(&team::Rules::path(&self.dir)),
            _ => Stamp::of(&self.dir, &self.builtin),
        };
        match stamp {
            Ok(stamp) if self.stamp.as_ref() == Some(&stamp) => {}
            Ok(stamp) if stamp.is_empty() && self.source != Source::User => {
                (self.loaded, self.stamp) = (Loaded::default(), Some(stamp));
            }
            Ok(stamp) => {
                let index = index::file(home, &path_key(&self.dir));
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
                self.loaded.faults.push(Fault::missing_rules(unreadable(&self.dir, &cause)));
            }
        }
        &self.loaded
    }

    fn read_files<'a>(&self, home: &Home, names: impl Iterator<Item = &'a str>) -> Loaded {
        if self.source == Source::Team {
            return self.read_team();
        }
        let mut loaded = Loaded::default();
        if self.source == Source::User {
            match self.builtin.maps() {
                Ok(maps) => loaded.maps = maps,
                Err(error) => loaded.faults.push(Fault::missing_rules(*error)),
            }
        }
        let mut bytes = 0;
        for (count, name) in names.enumerate() {
            let path = self.dir.join(name);
            if self.source == Source::Project && (count >= MOST_PROJECT_FILES || bytes >= MOST_PROJECT_BYTES) {
                let message = "it and the maps after it are not loaded: a project may have 256 maps, of 8 MiB in all";
                let error = MapError::at(&path.to_string_lossy(), "", None, message.into(), "Remove some.".into());
                loaded.faults.push(Fault::missing_rules(error));
                break;
            }
            let last_good = home.state().join("last-good").join(format!("{}.toml", path_key(&path)));
            let mut read = |from: &Path| {
                let text = read_text(from)?;
                bytes += text.len();
                map::salvage(&path.to_string_lossy(), &text, self.source).map(|salvaged| (salvaged, text))
            };
            let present = read(&path);
            let mut old = || read(&last_good).ok().map(|(salvaged, _)| salvaged.map);
            match present {
                Ok((salvaged, text)) => {
                    if loaded.add(salvaged, old) {
                        files::keep_copy(&last_good, &text);
                    }
                }
                Err(error) => loaded.fall_back(*error, old()),
            }
        }
        loaded
    }

    fn read_team(&self) -> Loaded {
        let mut loaded = Loaded::default();
        let rules = team::Rules::load(&self.dir).unwrap_or_else(|cause| {
            let advice = "Start Handrail, which fetches them again.".to_owned();
            let error = MapError::at("the team's rules", "", None, cause.to_string(), advice);
            loaded.faults.push(Fault::missing_rules(error));
            None
        });
        let Some(team::Rules { maps, kinds, .. }) = rules else { return loaded };
        loaded.kinds = kinds;
        for map in maps {
            match map.read(&map.text) {
                Ok(map) => loaded.maps.push(map),
                Err(error) => loaded.fall_back(*error, map.last_good.as_ref().and_then(|text| map.read(text).ok())),
            }
        }
        loaded
    }
}

/// The map files of a folder, in the order in which they are loaded.
pub fn files_in(dir: &Path) -> crate::Result<Vec<PathBuf>> {
    let stamp = Stamp::of(dir, &builtin::Settings::default()).at("read", dir)?;
    Ok(stamp.names().map(|name| dir.join(name)).collect())
}

/// The text of one map file, with no cache and no fallback.
pub fn read_text(path: &Path) -> Result<String, Box<MapError>> {
    // A project can link to a file of the kernel's, which has no length and may never end.
    if std::fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() == 0) {
        return Ok(String::new());
    }
    files::read_typed(path, map::MAX_BYTES).map_err(|cause| Box::new(unreadable(path, &cause)))
}

fn unreadable(path: &Path, cause: &std::io::Error) -> MapError {
    let (message, advice) = (format!("it cannot be read: {cause}"), "Fix or remove it.".to_owned());
    MapError::at(&path.to_string_lossy(), "", None, message, advice)
}

fn path_key(path: &Path) -> String {
    let mut key = digest::of_bytes(path.as_os_str().as_encoded_bytes());
    key.truncate(24);
    key
}
