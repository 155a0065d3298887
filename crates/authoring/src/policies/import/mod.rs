//! From documents to a draft, and from the draft to a map.

mod changes;
mod known;
pub(crate) mod ledger;
mod rule;
mod save;
mod setting;

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

pub use changes::{DocumentChange, GoneRule, document_changes};
use handrail_base::encoding::plain;
use handrail_base::{glob, text};
use handrail_engine::builtin;
use handrail_home::Home;
use handrail_map_edit::new_id;
use known::{ImportStatus, Known};
pub use rule::{DraftRule, ProposedCheck};
pub use save::Imported;
use serde::{Deserialize, Serialize};
use setting::Setting;

use crate::policies::export::section;
use crate::policies::map_folder::MapFolder;
use crate::policies::reading::{FrontMatter, Passage};
use crate::policies::{Document, reading};
use crate::{Result, refuse};

const MOST_RULES: usize = 2000;

/// What an import would add. Nothing is written until it is saved.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct ImportDraft {
    /// The project whose maps it joins. `None` for the person's own.
    pub project: Option<PathBuf>,
    pub map: String,
    pub name: String,
    pub file: String,
    pub rules: Vec<DraftRule>,
    /// How many of the documents' rules are in a map already, or were exported from one.
    pub known: usize,
    pub notes: Vec<String>,
    /// The sentences that did not read as rules, for a model to look through.
    #[serde(skip)]
    pub(crate) others: Vec<DraftRule>,
    /// Of all the documents' sentences.
    #[serde(skip)]
    keys: BTreeSet<String>,
}

impl ImportDraft {
    /// `map` is the id of the map to add to or start. Without it, one is named after the first document.
    pub fn new(home: &Home, documents: &[Document], project: Option<&Path>, map: Option<&str>) -> Result<Self> {
        let Some(first) = documents.first() else { return refuse("there is no document to import") };
        let folder = MapFolder::new(home, project);
        let known = Known::load(home, &folder)?;
        let name = map.map_or_else(|| name_after(first), str::to_owned);
        let id = map.map_or_else(|| new_id(&name, "policy", |id| is_ours(id) || known.is_taken(id)), str::to_owned);
        if is_ours(&id) {
            return refuse(format!("`{id}` is the id of a built-in map. Choose another"));
        }
        let file = known.file_of(&id).unwrap_or_else(|| format!("{id}.toml"));
        let (rules, notes, others, keys) = Default::default();
        let mut draft =
            Self { project: folder.project.clone(), map: id, name, file, rules, known: 0, notes, others, keys };
        let (mut met, mut met_in_project) = (HashSet::new(), HashSet::new());
        for document in documents {
            document.check()?;
            let found = draft.read(home, document, &known);
            let keys: BTreeSet<_> = found.iter().map(|(rule, _)| rule.key.clone()).collect();
            draft.notes.extend(known.no_longer_in(document, &keys));
            draft.keys.extend(keys);
            for (rule, is_rule) in found {
                let is_first = met.insert(rule.key.clone());
                let is_first_in_project = met_in_project.insert((rule.key.clone(), rule.selectors.projects.clone()));
                match known.status(&rule) {
                    ImportStatus::Present => draft.known += usize::from(is_first),
                    ImportStatus::LeftOut if is_first => {
                        draft.rules.push(DraftRule { is_chosen: false, was_left_out: true, ..rule })
                    }
                    ImportStatus::LeftOut => {}
                    ImportStatus::New if !is_first_in_project => {}
                    ImportStatus::New if is_rule => draft.rules.push(rule),
                    ImportStatus::New => draft.others.push(rule),
                }
            }
        }
        if draft.rules.len() > MOST_RULES {
            return refuse(format!("these documents contain over {MOST_RULES} rules. Import fewer at a time"));
        }
        Ok(draft)
    }

    /// No longer keeps a project's rules to that project.
    pub fn apply_everywhere(&mut self) {
        for rule in self.rules.iter_mut().chain(&mut self.others) {
            rule.selectors.projects.clear();
            rule.describe();
        }
    }

    /// Each sentence, and whether it reads as a rule.
    fn read(&mut self, home: &Home, document: &Document, known: &Known) -> Vec<(DraftRule, bool)> {
        // Text that comes from a word processor has these.
        let text = plain(&document.text).replace(['\r', '\u{2028}'], "\n").replace('\u{a0}', " ");
        let name = text::one_line(&document.name, 200);
        let FrontMatter { mut globs, faults, body } = FrontMatter::read(&text);
        self.notes.extend(faults.iter().map(|fault| format!("{name}: {}", text::one_line(fault, 400))));
        if let Some(folder) = document.folder().filter(|_| globs.is_empty()) {
            globs.extend(Some(format!("./{folder}")).filter(|folder| glob::fault(folder).is_none()));
        }
        let (own_words, exported) = section::apart(body);
        let mut passages = reading::passages(&own_words);
        for section in exported {
            if known.has_map(&section.map) {
                self.known += section.rules.len();
            } else {
                let passage = |text| Passage { text, section: section.heading.clone(), is_rule: true, fix: None };
                passages.extend(section.rules.iter().cloned().map(passage));
            }
        }
        let setting = Setting::new(home, document, &globs, self.project.is_none());
        let of_passage = |passage: &Passage| {
            let is_rule = passage.is_rule;
            DraftRule::all_of(passage, &setting).into_iter().map(move |rule| (is_rule || !rule.judge, rule))
        };
        let found: Vec<_> = passages.iter().flat_map(of_passage).map(|(is_rule, rule)| (rule, is_rule)).collect();
        if !found.iter().any(|(_, is_rule)| *is_rule) && own_words.len() == body.len() {
            self.notes.push(format!("{name}: no sentence in it is worded as a rule."));
        }
        found
    }
}

fn is_ours(id: &str) -> bool {
    id.eq_ignore_ascii_case(builtin::ID) || builtin::is_optional(id)
}

/// Every project has an AGENTS.md, so such a file's map is named after its project.
fn name_after(document: &Document) -> String {
    let project = document.project.as_deref().and_then(Path::file_name).filter(|_| document.is_for_agents());
    let name = match project {
        Some(project) => format!("{} instructions", project.display()),
        None => Path::new(&document.name).file_stem().unwrap_or_default().to_string_lossy().replace(['-', '_'], " "),
    };
    let mut letters = name.trim_start_matches('.').trim().chars();
    let name: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
    text::one_line(&name, 100)
}
