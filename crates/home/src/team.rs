//! The team's maps and tool kinds, as they were last fetched. They are one file, so that a check never meets half of
//! a change.

use std::path::{Path, PathBuf};

use handrail_analysis::tool;
use handrail_engine::map;
use handrail_engine::map::{Map, MapError, Source};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{Result, files, judge};

const FORMAT: u32 = 1;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Rules {
    pub revision: String,
    pub maps: Vec<StoredMap>,
    pub kinds: Vec<tool::Setting>,
    #[serde(default)]
    pub judge: Option<judge::Shared>,
    /// False if a version that knew of no judge fetched them. Then `revision` does not vouch for `judge`.
    #[serde(default)]
    pub knows_judges: bool,
    /// Its id.
    #[serde(default)]
    pub workspace: Option<String>,
    #[serde(default)]
    pub detailed_projects: Vec<DetailedProject>,
    /// When the server's database was last restored from a backup.
    #[serde(default)]
    pub restored: Option<Timestamp>,
    /// What the server has lost that way, and this machine still enforces, in words.
    #[serde(default)]
    pub lost: Vec<String>,
}

/// A project in which the team's admin has asked for every action with its contents.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DetailedProject {
    pub name: String,
    /// When this machine learned of it. Nobody here could have known before, so earlier actions are not covered.
    pub since: Timestamp,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct StoredMap {
    pub id: String,
    pub version: u32,
    pub text: String,
    /// The last text that loaded here, while this one does not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_good: Option<String>,
    /// For a version that the server has lost: the ids of its rules that the live version has too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub also_live: Vec<String>,
}

impl StoredMap {
    pub fn read(&self, text: &str) -> std::result::Result<Map, Box<MapError>> {
        let mut map = map::read(&format!("team/{}.toml", self.id), text, Source::Team)?;
        if !self.also_live.is_empty() {
            map.rules = map.rules.iter().filter(|rule| !self.also_live.contains(&rule.id)).collect();
        }
        Ok(map)
    }
}

impl Rules {
    pub fn path(dir: &Path) -> PathBuf {
        dir.join("rules.json")
    }

    pub fn load(dir: &Path) -> Result<Option<Self>> {
        files::load_json(&Self::path(dir), FORMAT)
    }

    /// A map in a format of a later version goes on as what `before` had of it.
    pub fn save(mut self, dir: &Path, before: Option<&Self>) -> Result<()> {
        for map in self.maps.iter_mut().filter(|map| map.read(&map.text).is_err()) {
            let old = before.iter().flat_map(|before| &before.maps).find(|old| old.id == map.id);
            map.last_good = old.map(|old| old.last_good.as_ref().unwrap_or(&old.text).clone()).or(map.last_good.take());
        }
        judge::Shared::save(dir, self.judge.as_ref())?;
        files::save_json(&Self::path(dir), FORMAT, &self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Home;
    use crate::maps::{Folder, Harm};

    #[test]
    fn a_map_of_a_later_format_goes_on_as_its_last_good_text() {
        let dir = tempfile::tempdir().unwrap();
        let home = Home::new(dir.path().join("home"), dir.path().into());
        for text in ["name = 'Good'", "format = 2", "format = 3"] {
            let maps = vec![StoredMap { id: "a".into(), version: 1, text: text.into(), ..StoredMap::default() }];
            let before = Rules::load(&home.team()).unwrap();
            Rules { maps, ..Rules::default() }.save(&home.team(), before.as_ref()).unwrap();
        }
        let loaded = Folder::team(home.team()).refresh(&home).clone();
        assert_eq!((loaded.maps[0].name.as_str(), loaded.maps[0].source), ("Good", Source::Team));
        assert_eq!(loaded.faults[0].harm, Harm::LastGood);

        std::fs::write(Rules::path(&home.team()), "").unwrap();
        let harm = Folder::team(home.team()).refresh(&home).faults[0].harm;
        assert_eq!(harm, Harm::MissingRules, "damage never reads as no rules");
    }
}
