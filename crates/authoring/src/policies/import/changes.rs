//! How an imported document now differs from the rules that were made from it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use handrail_home::Home;
use handrail_home::maps::Folder;
use handrail_map_edit::MapText;
use handrail_map_edit::edit::MapEdit;
use handrail_user_files::user_file::resolve;
use serde::{Deserialize, Serialize};

use super::ImportDraft;
use super::ledger::{Imports, Ledger};
use crate::Result;
use crate::policies::Document;
use crate::policies::map_folder::MapFolder;

/// Accepting it does what it says, whatever the document says by then.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct DocumentChange {
    pub document: PathBuf,
    /// The rules for its new sentences, and the map that they would join.
    pub added: ImportDraft,
    pub gone: Vec<GoneRule>,
}

/// A rule whose sentence is no longer in its document.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct GoneRule {
    pub id: String,
    pub text: String,
}

/// It reads each imported document again. One that is missing or cannot be read has no change: a branch without the file,
/// or a disk that is not there, must not take rules away.
pub fn document_changes(home: &Home) -> Result<Vec<DocumentChange>> {
    let mut changes = Vec::new();
    for (map, imports) in Ledger::load(home)?.all() {
        let origins: BTreeSet<_> = imports.sentences.values().filter_map(|entry| entry.origin.as_deref()).collect();
        changes.extend(origins.into_iter().filter_map(|origin| change_of(home, map, imports, origin)));
    }
    Ok(changes)
}

fn change_of(home: &Home, path: &Path, imports: &Imports, origin: &str) -> Option<DocumentChange> {
    // The ledger knows a map by where it really is, which for a linked file is not where it is looked for.
    let project = path.ancestors().find(|project| Some(Folder::project(project).dir()) == path.parent());
    let (folder, map) = [None, project].into_iter().find_map(|project| {
        let folder = MapFolder::new(home, project);
        let (_, map) = folder.maps().ok()?.into_iter().find(|(file, _)| resolve(&folder.dir.join(file)) == path)?;
        Some((folder, map))
    })?;
    let document = Document::read(home, Path::new(origin)).ok()?;
    let mut added = ImportDraft::new(home, &[document], folder.project.as_deref(), Some(&map.id)).ok()?;
    added.rules.retain(|rule| rule.is_chosen);
    added.notes.clear();
    let mut earlier = imports.sentences.values().filter(|entry| entry.origin.as_deref() == Some(origin));
    if earlier.all(|entry| entry.projects.is_empty()) {
        added.apply_everywhere();
    }
    let entries = imports
        .sentences
        .iter()
        .filter(|(key, it)| it.origin.as_deref() == Some(origin) && !it.is_kept_anyway && !added.keys.contains(*key));
    let ids: BTreeSet<_> = entries.filter_map(|(_, entry)| entry.rule.as_deref()).collect();
    let gone: Vec<_> = map
        .rules
        .iter()
        .filter(|rule| ids.contains(&*rule.id))
        .map(|it| GoneRule { id: it.id, text: it.text })
        .collect();
    (!added.rules.is_empty() || !gone.is_empty()).then(|| DocumentChange { document: origin.into(), added, gone })
}

impl DocumentChange {
    /// The new rules come first, so that a failure never leaves a reworded sentence with no rule.
    pub fn accept(&self, home: &Home, by: &str) -> Result<()> {
        self.added.save(home, Some(by))?;
        let folder = MapFolder::new(home, self.added.project.as_deref());
        Ledger::change(home, &folder.dir.join(&self.added.file), |imports| {
            let file = folder.open(&self.added.file)?;
            let mut text = MapText { file: self.added.file.clone(), text: file.text.clone(), version: None };
            for GoneRule { id, .. } in &self.gone {
                text = MapEdit::RemoveRule { id: id.clone() }.apply(text)?;
                imports.proposed.remove(id);
            }
            if !self.gone.is_empty() {
                folder.save(&file, &text.text, Some(by))?;
            }
            // If the sentence comes back, so does its rule. The id stays taken, since its counts are in the journal.
            let removed: Vec<_> = imports.sentences.extract_if(.., |_, it| self.is_gone(it.rule.as_deref())).collect();
            imports.sentences.extend(
                removed
                    .into_iter()
                    .map(|(key, entry)| (format!("{key} {}", entry.rule.as_deref().unwrap_or_default()), entry)),
            );
            Ok(())
        })
    }

    /// The map stays as it is, and this difference is not offered again.
    pub fn decline(mut self, home: &Home) -> Result<()> {
        self.added.rules.iter_mut().for_each(|rule| rule.is_chosen = false);
        let saved = self.added.save(home, None)?;
        Ledger::change(home, &saved.path, |imports| {
            let kept = imports.sentences.values_mut().filter(|entry| self.is_gone(entry.rule.as_deref()));
            kept.for_each(|entry| entry.is_kept_anyway = true);
            Ok(())
        })
    }

    fn is_gone(&self, id: Option<&str>) -> bool {
        self.gone.iter().any(|rule| Some(&*rule.id) == id)
    }
}
