//! Keeps the setups' backups within bounds, and deletes them when Handrail is removed.

use std::fs;
use std::path::Path;

use handrail_base::digest;
use handrail_home::{AtPath, Home, files};

use super::record::{Changed, Record};
use super::{Result, record};

/// This many of the latest setups can be undone one by one. Older ones are merged.
const SEPARATE_SETUPS: usize = 10;
/// This many folders that no undo needs any more are kept, for a person who wants an old text back.
const SPENT_FOLDERS: usize = 10;

/// The caller holds the setup's lock.
pub(super) fn prune(home: &Home) -> Result<()> {
    let (mut setups, unreadable) = record::setups(home);
    // A record that cannot be read may lie between two that would be merged.
    if unreadable.is_empty() {
        for position in 1..setups.len().saturating_sub(SEPARATE_SETUPS) {
            if let Some((earlier, [setup, ..])) = setups.split_at_mut_checked(position) {
                merge(setup, earlier)?;
            }
        }
    }
    let folders = record::numbered_folders(home).into_iter().rev().map(|(_, folder)| folder);
    let spent = folders.filter(|folder| record::load(folder).is_ok_and(|it| !it.is_some_and(|it| it.can_be_undone())));
    spent.skip(SPENT_FOLDERS).try_for_each(|folder| remove(&folder))
}

/// Hands each file of `setup` to the setup that changed it last before, where its own copy adds nothing to an undo.
fn merge(setup: &mut Record, earlier: &mut [Record]) -> Result<()> {
    let mut is_changed = false;
    for changed in setup.files.iter_mut().filter(|changed| !changed.undone) {
        let is_same_file = |other: &Changed| !other.undone && other.real == changed.real && other.path == changed.path;
        let known = || earlier.iter().flat_map(|it| &it.files).filter(|it| is_same_file(it)).flat_map(|it| &it.entries);
        let has_new_entry = changed.entries.iter().any(|entry| !known().any(|known| known.is_about(entry)));
        let Some(heir) = earlier.iter_mut().rfind(|record| record.files.iter().any(is_same_file)) else { continue };
        let Some(last) = heir.files.iter_mut().rfind(|other| is_same_file(other)) else { continue };
        let copy = changed.backup.as_ref().and_then(|name| fs::read(setup.folder.join(name)).ok());
        if copy.is_some_and(|copy| Some(digest::of_bytes(&copy)) == last.written) {
            // Nobody touched the file between the two, so the earlier copy restores it byte for byte.
            last.written.clone_from(&changed.written);
        } else if has_new_entry {
            // Only this copy shows what that entry was like before.
            continue;
        }
        for entry in &changed.entries {
            last.entries.retain(|known| !known.is_about(entry));
            last.entries.push(entry.clone());
        }
        let new_projects: Vec<_> = setup.projects.iter().filter(|it| !heir.projects.contains(it)).cloned().collect();
        heir.projects.extend(new_projects);
        // The heir is saved first. After a kill here, both take the file back, which does no harm.
        heir.save()?;
        (changed.undone, is_changed) = (true, true);
    }
    if is_changed { setup.save() } else { Ok(()) }
}

/// Deletes the copies of agents' files, which contain whatever keys those files had. Gives a sentence for each folder
/// that is left.
pub fn forget_backups(home: &Home) -> Vec<String> {
    let forget = |folder: &Path| -> Result<Option<String>> {
        let _lock = record::lock(home)?;
        let Some(setup) = record::load(folder)?.filter(Record::can_be_undone) else {
            return remove(folder).map(|()| None);
        };
        let (done, needed): (Vec<_>, Vec<_>) = setup.files.iter().partition(|file| file.undone);
        for copy in done.iter().filter_map(|file| Some(folder.join(file.backup.as_ref()?))) {
            files::if_present(fs::remove_file(&copy)).at("remove", &copy)?;
        }
        let needed = needed.into_iter().find(|file| file.backup.is_some());
        Ok(needed.map(|file| format!("it is needed to restore {}", file.path.display())))
    };
    let left = record::numbered_folders(home).into_iter().filter_map(|(_, folder)| {
        let why = forget(&folder).unwrap_or_else(|error| Some(error.to_string()))?;
        Some(format!("The backup in {} may contain keys, and was not deleted: {why}.", folder.display()))
    });
    left.collect()
}

fn remove(folder: &Path) -> Result<()> {
    Ok(files::if_present(fs::remove_dir_all(folder)).at("remove", folder).map(drop)?)
}
