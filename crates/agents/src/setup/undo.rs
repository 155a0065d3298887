//! Takes a setup back.

use std::fs;
use std::path::{Path, PathBuf};

use handrail_base::document::{Batch, Document, Fault, Node, Syntax};
use handrail_base::{Ignore, digest};
use handrail_user_files::user_file;
use serde::{Deserialize, Serialize};

use super::apply::restarts;
use super::edit::put_setting;
use super::inventory::ConfigFile;
use super::plugin::Announcement;
use super::record::{Changed, Entry, Kind, Record};
use super::survey::known_projects;
use super::{Result, backups, inventory, own_tools, record, servers};
use crate::agents::CLIENTS;
use crate::{Machine, agents};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum UndoReach {
    /// The latest setup that changed anything.
    Last,
    /// Every setup, and any entry of Handrail's that is found besides.
    All,
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct UndoReport {
    /// Empty if there was nothing to undo.
    pub files: Vec<UndoneFile>,
    /// Where the files are kept as they were before this undo, if any changed.
    pub backup: Option<PathBuf>,
    /// What to restart, a sentence each.
    pub restart: Vec<String>,
    /// Whether a further undo has a setup to take back.
    pub can_undo: bool,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct UndoneFile {
    pub file: PathBuf,
    #[serde(flatten)]
    pub outcome: UndoOutcome,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum UndoOutcome {
    /// Untouched since the setup, so it is back byte for byte.
    Restored,
    /// The setup had created it, and it contained nothing else.
    Deleted,
    /// Changed since the setup, so only Handrail's entries were taken back.
    EntriesRemoved,
    /// The setup's entries were no longer in it.
    AlreadyClean,
    /// The next undo tries it again.
    LeftAlone { why: String },
}

impl std::fmt::Display for UndoOutcome {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Restored => out.write_str("restored byte for byte"),
            Self::Deleted => out.write_str("removed: it had only Handrail's entries"),
            Self::EntriesRemoved => out.write_str("only Handrail's entries were taken out; your other changes stay"),
            Self::AlreadyClean => out.write_str("nothing of that setup was left in it"),
            Self::LeftAlone { why } => write!(out, "left alone: {why}"),
        }
    }
}

/// The sidecar stays, because running agents still launch it.
pub fn undo(machine: &Machine, reach: UndoReach) -> Result<UndoReport> {
    undo_with(machine, reach, |undo, projects| undo.sweep(machine, projects))
}

/// For the machine of a managed install: every setup, and whatever else of Handrail's these files have.
pub(super) fn undo_policies(machine: &Machine, files: &[ConfigFile]) -> Result<UndoReport> {
    undo_with(machine, UndoReach::All, |undo, _| files.iter().for_each(|file| undo.sweep_file(file, &[])))
}

fn undo_with(machine: &Machine, reach: UndoReach, sweep: impl FnOnce(&mut Undo, Vec<PathBuf>)) -> Result<UndoReport> {
    let _lock = record::lock(&machine.home)?;
    let (mut setups, unreadable) = record::setups(&machine.home);
    // It may be the last one. Undoing all finds its entries without it.
    if let (UndoReach::Last, Some(error)) = (reach, unreadable.into_iter().next_back()) {
        return Err(error);
    }
    let projects = known_projects(machine, &setups);
    // A setup that was killed and the one that completed it count as one.
    let killed = setups.iter().rev().skip(1).take_while(|setup| !setup.finished).count();
    let count = if reach == UndoReach::All { setups.len() } else { killed + 1 };
    let backups = Record::begin(&machine.home, Kind::Undo, Vec::new());
    let mut undo = Undo { backups, files: Vec::new(), clients: Vec::new() };
    for setup in setups.iter_mut().rev().take(count) {
        let mut emptied = Vec::new();
        for changed in setup.files.iter_mut().filter(|changed| !changed.undone) {
            changed.undone = undo.take_back(&setup.folder, changed);
            emptied.extend(changed.made_folders.iter().cloned());
        }
        emptied
            .iter()
            .cycle()
            .take(2 * emptied.len())
            .for_each(|folder| fs::remove_dir(folder).ignore("a folder that is not empty stays"));
        setup.save()?;
    }
    if reach == UndoReach::All {
        sweep(&mut undo, projects);
    }
    let backup = undo.backups.finish()?;
    backups::prune(&machine.home)
        .ignore("the files are restored, and the next setup reports a backup that cannot be removed");
    Ok(UndoReport {
        restart: restarts(undo.clients.iter()),
        files: undo.files,
        backup,
        can_undo: !record::setups(&machine.home).0.is_empty(),
    })
}

struct Undo {
    backups: Record,
    files: Vec<UndoneFile>,
    clients: Vec<String>,
}

impl Undo {
    /// Whether the file is done with.
    fn take_back(&mut self, folder: &Path, changed: &Changed) -> bool {
        let syntax = Syntax::of(&changed.path);
        // With its copy lost, the entries can still be taken out.
        let original = changed.backup.as_ref().map(|name| fs::read(folder.join(name))).transpose().ok();
        let before = original.iter().flatten().find_map(|bytes| Document::parse(bytes, syntax).ok());
        let before = before.unwrap_or(Document::empty(syntax));
        // The user may have moved the file since, and left a link.
        let real = user_file::resolve(if changed.path.exists() { &changed.path } else { &changed.real });
        let may_delete = changed.backup.is_none() && real == changed.real;
        let mut outcome = UndoOutcome::AlreadyClean;
        let result = self.backups.rewrite(&changed.path, &real, |now| {
            let new = match (&now.bytes, &original) {
                (None, _) => None,
                (Some(bytes), Some(original)) if Some(digest::of_bytes(bytes)) == changed.written => {
                    outcome = UndoOutcome::Restored;
                    original.clone().or_else(|| (!may_delete).then(|| blank(syntax)))
                }
                (Some(_), _) => {
                    outcome = UndoOutcome::EntriesRemoved;
                    let mut batch = Batch::new(now.document.clone()?);
                    for entry in changed.entries.iter().rev() {
                        let server = if let Entry::Server { at, .. } = entry { Some(at.as_slice()) } else { None };
                        batch.edit(server, |document| revert(entry, document, &before))?;
                    }
                    let document = batch.finish()?;
                    (!(may_delete && inventory::is_empty(&document))).then(|| document.bytes())
                }
            };
            if new.is_none() {
                outcome = UndoOutcome::Deleted;
            }
            Ok((new, Vec::new()))
        });
        let is_done = result.is_ok();
        let outcome = match result {
            Ok(true) => outcome,
            Ok(false) => UndoOutcome::AlreadyClean,
            Err(fault) => {
                let copy =
                    changed.backup.as_ref().map(|name| format!("; its old text is in {}", folder.join(name).display()));
                UndoOutcome::LeftAlone { why: format!("{fault}{}", copy.unwrap_or_default()) }
            }
        };
        self.note(&changed.path, outcome, &changed.entries);
        is_done
    }

    /// Takes out what no record names: entries written by hand, copied, or from a home that is gone.
    fn sweep(&mut self, machine: &Machine, mut projects: Vec<PathBuf>) {
        for client in CLIENTS {
            let Some(key) = client.servers.projects_key else { continue };
            for document in inventory::server_files(machine, client, &[]).iter().filter_map(|file| file.read().ok()) {
                let listed = document.get(&[key]).into_iter().flat_map(|all| &all.children);
                projects.extend(listed.map(|project| PathBuf::from(&project.key)).filter(|dir| dir.is_absolute()));
            }
        }
        for client in CLIENTS {
            let announced: Vec<_> = client.hooks.iter().flat_map(|hooks| hooks.announcements(machine)).collect();
            let files = [
                announced.iter().map(|it| ConfigFile::new(client, it.file.clone(), None)).collect(),
                inventory::server_files(machine, client, &projects),
                inventory::hook_files(machine, client, &projects),
            ];
            files.concat().iter().for_each(|file| self.sweep_file(file, &announced));
        }
    }

    fn sweep_file(&mut self, file: &ConfigFile, announced: &[Announcement]) {
        let text = fs::metadata(&file.real).is_ok_and(|found| found.is_file()).then(|| fs::read(&file.real));
        if !text.and_then(|text| text.ok()).is_some_and(|text| text.windows(8).any(|word| word == b"handrail")) {
            return;
        }
        let (client, nothing) = (file.client, Document::empty(Syntax::of(&file.path)));
        let mut outcome = UndoOutcome::EntriesRemoved;
        let result = self.backups.rewrite(&file.path, &file.real, |now| {
            let document = now.document.clone()?;
            let (all, mut batch) = (servers::all(client, &document), Batch::new(document));
            for server in all.iter().filter(|server| server.guard.is_some()) {
                batch.edit(Some(&server.at), |document| server.set_guard(document, None))?;
            }
            let mut document = batch.finish()?;
            own_tools::revert(client, &mut document, &nothing)?;
            client.hooks.iter().try_for_each(|hooks| hooks.revert(&mut document, &nothing))?;
            let mut in_this_file = announced.iter().filter(|it| it.file == file.path);
            in_this_file.try_for_each(|it| put_setting(&mut document, &it.at, None, &nothing))?;
            let is_changed = now.bytes.as_ref().is_some_and(|bytes| *bytes != document.bytes());
            if is_changed && file.project.is_some() && user_file::is_tracked(&file.real) {
                return Err(Fault("git tracks it, and no setup of yours put Handrail in it".to_owned()));
            }
            let is_spent = inventory::is_spent(&file.path, &document);
            outcome = if is_spent { UndoOutcome::Deleted } else { UndoOutcome::EntriesRemoved };
            Ok((now.bytes.as_ref().filter(|_| !is_spent).map(|_| document.bytes()), Vec::new()))
        });
        match result {
            Ok(false) => {}
            Ok(true) => {
                self.note(&file.path, outcome, &[]);
                self.clients.push(client.id.to_owned());
            }
            Err(_) if self.files.iter().any(|known| known.file == file.path) => {}
            Err(fault) => self.note(&file.path, UndoOutcome::LeftAlone { why: fault.0 }, &[]),
        }
    }

    /// One line per file, however many setups changed it.
    fn note(&mut self, path: &Path, outcome: UndoOutcome, entries: &[Entry]) {
        if !matches!(outcome, UndoOutcome::AlreadyClean | UndoOutcome::LeftAlone { .. }) {
            self.clients.extend(entries.iter().filter_map(Entry::client).map(String::from));
        }
        match self.files.iter_mut().find(|known| known.file == path) {
            Some(_) if outcome == UndoOutcome::AlreadyClean => {}
            Some(known) => known.outcome = outcome,
            None => self.files.push(UndoneFile { file: path.to_owned(), outcome }),
        }
    }
}

fn revert(entry: &Entry, document: &mut Document, before: &Document) -> std::result::Result<(), Fault> {
    let client =
        |id: &str| agents::find(id).ok_or_else(|| Fault(format!("this version does not know the client {id}")));
    match entry {
        Entry::Server { client: id, at, .. } => servers::revert(client(id)?, document, at, before),
        Entry::Hook { client: id, .. } => client(id)?.hooks.iter().try_for_each(|hooks| hooks.revert(document, before)),
        Entry::Tools { client: id, .. } => own_tools::revert(client(id)?, document, before),
        Entry::Review { client: id, name, .. } => super::review_tools::revert(client(id)?, document, name, before),
        Entry::Setting { at } => put_setting(document, at, before.get(at).map(Node::value).as_ref(), before),
    }
}

fn blank(syntax: Syntax) -> Vec<u8> {
    if syntax.is_json() { b"{}\n".to_vec() } else { Vec::new() }
}
