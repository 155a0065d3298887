//! Adds a draft's rules to their map. What the map has already is not touched.

use std::collections::HashSet;
use std::path::PathBuf;

use handrail_home::Home;
use handrail_map_edit::edit::with_rules;
use handrail_map_edit::new_id;
use handrail_user_files::TextFile;
use serde::Serialize;

use super::ImportDraft;
use super::known::{ImportStatus, Known};
use super::ledger::{Entry, Imports, Ledger};
use crate::policies::map_folder::MapFolder;
use crate::{Result, refuse};

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Imported {
    pub path: PathBuf,
    /// One for each of the draft's rules. `None` for one that was not added.
    pub ids: Vec<Option<String>>,
    /// The map's whole text.
    pub text: String,
    /// It is a project's map, whose judged rules do not run yet.
    pub waits_for_trust: bool,
}

impl ImportDraft {
    /// What [`Self::save`] would write.
    pub fn preview(&self, home: &Home) -> Result<Imported> {
        let folder = MapFolder::new(home, self.project.as_deref());
        self.added_to(home, &folder, &folder.open(&self.file)?, Ledger::load(home)?.of(&folder.dir.join(&self.file)))
    }

    /// `by` is the person who has reviewed it, if one has.
    pub fn save(&self, home: &Home, by: Option<&str>) -> Result<Imported> {
        let folder = MapFolder::new(home, self.project.as_deref());
        Ledger::change(home, &folder.dir.join(&self.file), |imports| {
            let file = folder.open(&self.file)?;
            if !file.exists() {
                *imports = Imports::default();
            }
            let mut imported = self.added_to(home, &folder, &file, Some(imports))?;
            if imported.ids.iter().any(Option::is_some) {
                imported.waits_for_trust = folder.waits_for_trust(&folder.save(&file, &imported.text, by)?);
            } else if !file.exists() {
                return Ok(imported);
            }
            for (rule, id) in self.rules.iter().zip(&imported.ids).filter(|(rule, id)| id.is_some() || !rule.is_chosen)
            {
                let entry = Entry {
                    rule: id.clone(),
                    origin: rule.origin.clone(),
                    projects: rule.selectors.projects.clone(),
                    is_kept_anyway: false,
                };
                if id.is_some() || !imports.sentences.contains_key(&rule.key) {
                    imports.sentences.insert(rule.key.clone(), entry);
                }
                imports.proposed.extend(id.clone().zip(rule.instant.clone().filter(|_| !rule.accepts_instant)));
            }
            Ok(imported)
        })
    }

    fn added_to(
        &self,
        home: &Home,
        folder: &MapFolder,
        file: &TextFile,
        earlier: Option<&Imports>,
    ) -> Result<Imported> {
        let quoted = |text: &str| toml_edit::Value::from(text).to_string();
        let start = format!("format = 1\nid = {}\nname = {}\n", quoted(&self.map), quoted(&self.name));
        let text = if file.exists() { &file.text } else { &start };
        let map = folder.read(file, text)?;
        if map.id != self.map {
            return refuse(format!("{} contains the map `{}`. Choose another id", file.path.display(), map.id));
        }
        // A deleted rule's id is not given again: its past counts would be taken for the new rule's.
        let used = earlier.into_iter().filter(|_| file.exists()).flat_map(|imports| imports.sentences.values());
        let mut taken: HashSet<_> =
            map.rules.iter().map(|rule| rule.id).chain(used.filter_map(|it| it.rule.clone())).collect();
        // The draft may have waited, and another import may have come first.
        let known = Known::load(home, folder)?;
        let (mut ids, mut tables) = (Vec::new(), Vec::new());
        for rule in &self.rules {
            let is_wanted = rule.is_chosen && !matches!(known.status(rule), ImportStatus::Present);
            let id = is_wanted.then(|| new_id(&rule.text.replace(['\'', '’'], ""), "rule", |id| taken.contains(id)));
            tables.extend(id.as_deref().map(|id| rule.lines(id)));
            taken.extend(id.clone());
            ids.push(id);
        }
        let text = if tables.is_empty() { text.clone() } else { with_rules(text, &tables)? };
        folder.read(file, &text)?;
        Ok(Imported { path: file.path.clone(), ids, text, waits_for_trust: false })
    }
}
