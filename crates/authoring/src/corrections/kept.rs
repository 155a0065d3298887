//! The corrections on this machine, one file each, so that adding one waits for no lock.

use std::fs;
use std::fs::{File, OpenOptions};
use std::path::{Path, PathBuf};

use handrail_home::{AtPath, Home, SignedDuration, files};
use handrail_journal as journal;
use handrail_map_edit::corrections::MOST_KEPT;
use serde::{Deserialize, Serialize};

use crate::corrections::{Correction, ImageUse, Learning, offering};
use crate::{Error, Result};

const FORMAT: u32 = 1;
pub const KEPT_FOR: SignedDuration = SignedDuration::from_hours(180 * 24);
const MOST_IMAGES: usize = 20;

/// A correction that is forgotten here, and that a team's server may still have.
#[derive(Serialize, Deserialize)]
pub struct Forgotten {
    pub id: String,
    pub team: String,
}

pub fn dir(home: &Home) -> PathBuf {
    home.state().join("corrections")
}

pub(crate) fn path(home: &Home, id: &str, ending: &str) -> PathBuf {
    dir(home).join(format!("{id}.{ending}"))
}

fn files_ending(home: &Home, ending: &str) -> Result<Vec<PathBuf>> {
    let entries = files::if_present(dir(home).read_dir()).at("read", &dir(home))?;
    let paths = entries.into_iter().flatten().flatten().map(|entry| entry.path());
    Ok(paths.filter(|path| path.extension().is_some_and(|found| found == ending)).collect())
}

fn delete(path: &Path) -> Result<()> {
    Ok(files::if_present(fs::remove_file(path)).map(drop).at("remove", path)?)
}

/// Oldest first, and why any others cannot be read.
pub fn all(home: &Home) -> Result<(Vec<Correction>, Vec<String>)> {
    let (mut corrections, mut faults) = (Vec::<Correction>::new(), Vec::new());
    for path in files_ending(home, "json")? {
        match files::load_json(&path, FORMAT) {
            Ok(found) => corrections.extend(found),
            Err(error) => faults.push(error.to_string()),
        }
    }
    corrections.sort_by_key(|correction| correction.time);
    Ok((corrections, faults))
}

/// By its id, or the start of it.
pub fn find(home: &Home, id: &str) -> Result<Correction> {
    let start = id.trim().to_lowercase();
    let mut found = all(home)?.0.into_iter().filter(|it| !start.is_empty() && it.id.starts_with(&start));
    match (found.next(), found.next()) {
        (Some(only), None) => Ok(only),
        (None, _) => Err(Error::NoSuchCorrection(id.to_owned())),
        _ => Err(Error::AmbiguousCorrection(id.to_owned())),
    }
}

pub(crate) fn save(home: &Home, correction: &Correction) -> Result<()> {
    Ok(files::save_json(&path(home, &correction.id, "json"), FORMAT, correction)?)
}

/// Held for a change or a removal, so that a change cannot bring back what was forgotten meanwhile.
pub(crate) fn lock(home: &Home) -> Result<File> {
    let path = home.run().join("corrections.lock");
    let file = files::open_private(&path, OpenOptions::new().write(true))?;
    file.lock().at("lock", &path)?;
    Ok(file)
}

/// Does nothing if it is no longer there.
pub fn change(home: &Home, id: &str, change: impl FnOnce(&mut Correction) -> Result<()>) -> Result<()> {
    let _held = lock(home)?;
    let Some(mut correction) = files::load_json(&path(home, id, "json"), FORMAT)? else { return Ok(()) };
    change(&mut correction).and_then(|()| save(home, &correction))
}

/// With its image. The hub then has the team's server forget it too.
pub(crate) fn remove(home: &Home, id: &str) -> Result<()> {
    let _held = lock(home)?;
    let file = path(home, id, "json");
    let Some(Correction { team, image, .. }) = files::load_json(&file, FORMAT)? else { return Ok(()) };
    if let Some(team) = team {
        files::save_json(&path(home, id, "forgotten"), FORMAT, &Forgotten { id: id.to_owned(), team })?;
    }
    image.and_then(|image| image.copy).iter().try_for_each(|copy| delete(copy))?;
    delete(&file)
}

/// Whatever else is in the folder: files that cannot be read, and what a hook that was cut short has left.
pub(crate) fn remove_remains(home: &Home) -> Result<()> {
    let entries = dir(home).read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    entries.filter(|path| path.extension().is_none_or(|it| it != "forgotten")).try_for_each(|path| delete(&path))
}

pub fn forgotten(home: &Home) -> Result<Vec<Forgotten>> {
    let load = |path: &PathBuf| files::load_json(path, FORMAT).ok().flatten();
    Ok(files_ending(home, "forgotten")?.iter().filter_map(load).collect())
}

impl Forgotten {
    /// The server no longer has it.
    pub fn settle(&self, home: &Home) -> Result<()> {
        delete(&path(home, &self.id, "forgotten"))
    }
}

/// Removes what is too old or too much, and what the setting no longer allows. `None` is learning that is off.
pub fn prune(home: &Home, learning: Option<Learning>) -> Result<()> {
    let (images, mut copies) = (learning.map(|learning| learning.images), 0);
    let all = all(home)?.0;
    let now = journal::retention_time(home);
    let too_old = all.partition_point(|correction| now.duration_since(correction.time) > KEPT_FOR);
    let (past, rest) = all.split_at(too_old.max(all.len().saturating_sub(MOST_KEPT)));
    if !past.is_empty() {
        offering::discard(home, past)?;
        learning.map_or(Ok(()), |_| offering::offer_due(home))?;
    }
    for correction in rest.iter().rev() {
        let copy = correction.image.as_ref().and_then(|image| image.copy.as_ref());
        copies += usize::from(copy.is_some());
        let drops_copy = copy.is_some() && (copies > MOST_IMAGES || images.is_some_and(|it| it != ImageUse::Keep));
        let drops_source = correction.awaits_image() && images.is_none_or(|images| images == ImageUse::Off);
        if !drops_copy && !drops_source {
            continue;
        }
        change(home, &correction.id, |correction| {
            let Some(image) = &mut correction.image else { return Ok(()) };
            if image.source.take_if(|_| drops_source).is_some() {
                image.problem = Some("describing was switched off first".to_owned());
            }
            image.copy.take_if(|_| drops_copy).iter().try_for_each(|copy| delete(copy))
        })?;
    }
    Ok(())
}
