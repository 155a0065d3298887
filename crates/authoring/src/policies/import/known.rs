//! The rules that there are already, where an import would apply.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use handrail_base::text;
use handrail_engine::map::{Map, Rule};
use handrail_home::Home;

use super::DraftRule;
use super::ledger::{Entry, Ledger};
use crate::Result;
use crate::policies::Document;
use crate::policies::export::section;
use crate::policies::map_folder::MapFolder;
use crate::policies::reading::gist;

pub enum ImportStatus {
    New,
    Present,
    LeftOut,
}

pub struct Known {
    dir: PathBuf,
    maps: Vec<KnownMap>,
    by_gist: HashMap<String, Vec<Rule>>,
    /// Of every map that applies here, as an exported section names it.
    ids: BTreeSet<String>,
    ledger: Ledger,
}

struct KnownMap {
    path: PathBuf,
    id: String,
    rules: BTreeSet<String>,
}

impl Known {
    pub fn load(home: &Home, folder: &MapFolder) -> Result<Self> {
        let own = MapFolder::new(home, None);
        let (mut maps, mut by_gist) = (Vec::new(), HashMap::<_, Vec<_>>::new());
        let mut add =
            |map: &Map| map.rules.iter().for_each(|rule| by_gist.entry(gist(&rule.text)).or_default().push(rule));
        for folder in [folder].into_iter().chain(folder.project.is_some().then_some(&own)) {
            for (file, map) in folder.maps()? {
                add(&map);
                let rules = map.rules.iter().map(|rule| rule.id).collect();
                maps.push(KnownMap { path: folder.dir.join(file), id: map.id, rules });
            }
        }
        let ids = crate::policies::export::maps(home, folder.project.as_deref())
            .iter()
            .map(|map| section::token(&map.id))
            .collect();
        Ok(Self { dir: folder.dir.clone(), maps, by_gist, ids, ledger: Ledger::load(home)? })
    }

    fn on_the_shelf(&self, id: &str) -> Option<&KnownMap> {
        self.maps.iter().find(|map| map.id == id && map.path.parent() == Some(&self.dir))
    }

    pub fn file_of(&self, id: &str) -> Option<String> {
        Some(self.on_the_shelf(id)?.path.file_name()?.to_str()?.to_owned())
    }

    /// By a map that no import made. One that an import made stays the place to add to, even while it does not load.
    pub fn is_taken(&self, id: &str) -> bool {
        let path = self.on_the_shelf(id).map_or_else(|| self.dir.join(format!("{id}.toml")), |map| map.path.clone());
        path.symlink_metadata().is_ok() && self.ledger.of(&path).is_none()
    }

    pub fn has_map(&self, token: &str) -> bool {
        self.ids.contains(token)
    }

    pub fn status(&self, rule: &DraftRule) -> ImportStatus {
        let is_same = |it: &Rule| {
            let quotes_it = it.quote.as_ref().is_some_and(|quote| quote.file.as_ref() == Some(&rule.file));
            let paths = &it.selectors.paths;
            let applies_there = it.selectors.projects.is_empty() || it.selectors.projects == rule.selectors.projects;
            applies_there && (rule.scope.is_empty() || quotes_it || paths.is_empty() || *paths == rule.selectors.paths)
        };
        // What became of the same sentence in another project says nothing about this one.
        let earlier = (self.maps.iter())
            .filter_map(|map| Some((map, self.ledger.of(&map.path)?.sentences.get(&rule.key)?)))
            .filter(|(_, entry)| entry.projects.is_empty() || entry.projects == rule.selectors.projects);
        let is_kept: Vec<_> = earlier.map(|(map, entry)| map.kept(entry).is_some()).collect();
        if is_kept.contains(&true) || self.by_gist.get(&gist(&rule.text)).is_some_and(|rules| rules.iter().any(is_same))
        {
            ImportStatus::Present
        } else if is_kept.is_empty() {
            ImportStatus::New
        } else {
            ImportStatus::LeftOut
        }
    }

    /// A note for each map with rules from this document whose sentences it no longer has.
    pub fn no_longer_in(&self, document: &Document, keys: &BTreeSet<String>) -> Vec<String> {
        let origin = document.origin();
        let note = |map: &KnownMap| {
            let sentences = self.ledger.of(&map.path)?.sentences.iter();
            let gone = sentences.filter(|(key, entry)| {
                origin.is_some() && entry.origin == origin && !entry.is_kept_anyway && !keys.contains(*key)
            });
            let ids = gone.filter_map(|(_, entry)| map.kept(entry)).collect::<Vec<_>>().join(", ");
            let note = format!(
                "{} has changed where these rules came from, which stay in `{}`: {ids}. `handrail rules update` removes them.",
                document.name, map.id
            );
            (!ids.is_empty()).then(|| text::one_line(&note, 2000))
        };
        self.maps.iter().filter_map(note).collect()
    }
}

impl KnownMap {
    fn kept<'e>(&self, entry: &'e Entry) -> Option<&'e str> {
        entry.rule.as_deref().filter(|id| self.rules.contains(*id))
    }
}
