//! What each setup and each undo changed: a numbered folder under `backups`, with a copy of every file as it was.
//!
//! A file's copy and its line in `record.json` are on disk before the file is touched, so a kill loses nothing.

use std::collections::HashMap;
use std::fs::{File, OpenOptions};
use std::path::{Path, PathBuf};
use std::{fs, io};

use handrail_base::digest;
use handrail_base::document::{Fault, Syntax};
use handrail_home::files::{Durability, entries};
use handrail_home::{AtPath, Home, Timestamp, files};
use handrail_user_files::user_file;
use handrail_user_files::user_file::Snapshot;
use serde::{Deserialize, Serialize};

use super::{Error, Result};

const FORMAT: u32 = 1;
const RECORD_FILE: &str = "record.json";
const REWRITE_TRIES: usize = 40;
pub const READ_ONLY: &str = "it is read-only";

#[derive(Serialize, Deserialize)]
pub struct Record {
    format: u32,
    pub kind: Kind,
    pub time: Timestamp,
    /// Stays false when the run is killed.
    pub finished: bool,
    pub projects: Vec<PathBuf>,
    pub files: Vec<Changed>,
    #[serde(skip)]
    pub folder: PathBuf,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Init,
    Undo,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Changed {
    /// As the client names it.
    pub path: PathBuf,
    /// Behind every link.
    pub real: PathBuf,
    /// The name of its copy. `None` if there was no file.
    pub backup: Option<String>,
    /// The SHA-256 of what was written. `None` if the file was removed.
    pub written: Option<String>,
    /// The folders that were made for it, deepest first.
    pub made_folders: Vec<PathBuf>,
    pub entries: Vec<Entry>,
    pub undone: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "entry", rename_all = "lowercase")]
pub enum Entry {
    Server { id: String, client: String, at: Vec<String>, wanted: bool },
    Hook { id: String, client: String, wanted: bool },
    Tools { id: String, client: String },
    Review { id: String, client: String, name: String },
    Setting { at: Vec<String> },
}

impl Entry {
    pub fn id(&self) -> Option<&str> {
        if let Self::Server { id, .. } | Self::Hook { id, .. } | Self::Tools { id, .. } | Self::Review { id, .. } = self
        {
            Some(id)
        } else {
            None
        }
    }

    /// Whether both are about the same server, hook or setting.
    pub fn is_about(&self, other: &Self) -> bool {
        self == other || (self.id().is_some() && self.id() == other.id())
    }

    pub fn client(&self) -> Option<&str> {
        if let Self::Server { client, .. }
        | Self::Hook { client, .. }
        | Self::Tools { client, .. }
        | Self::Review { client, .. } = self
        {
            Some(client)
        } else {
            None
        }
    }
}

/// What a file should contain, where `None` is no file, and which entries make the difference.
pub type Rewritten = (Option<Vec<u8>>, Vec<Entry>);

/// Held while a setup or an undo runs.
pub fn lock(home: &Home) -> Result<File> {
    files::create_home_dir(home.root())?;
    let (file, path) = lock_file(home)?;
    file.lock().at("lock", &path)?;
    Ok(file)
}

/// For a hook, which must not wait. `None` while another process has it.
pub fn try_lock(home: &Home) -> Result<Option<File>> {
    let (file, _) = lock_file(home)?;
    Ok(file.try_lock().is_ok().then_some(file))
}

fn lock_file(home: &Home) -> Result<(File, PathBuf)> {
    let path = home.run().join("setup.lock");
    Ok((files::open_private(&path, OpenOptions::new().write(true))?, path))
}

pub fn numbered_folders(home: &Home) -> Vec<(u64, PathBuf)> {
    let number = |folder: PathBuf| Some((folder.file_name()?.to_str()?.split('-').next()?.parse().ok()?, folder));
    let mut folders: Vec<_> = entries(&home.backups()).into_iter().filter_map(number).collect();
    folders.sort();
    folders
}

/// The setups that are not wholly undone, oldest first, and the records that cannot be read.
pub fn setups(home: &Home) -> (Vec<Record>, Vec<Error>) {
    let (mut records, mut errors) = (Vec::new(), Vec::new());
    for (_, folder) in numbered_folders(home) {
        match load(&folder) {
            Ok(record) => records.extend(record.filter(Record::can_be_undone)),
            Err(error) => errors.push(error),
        }
    }
    (records, errors)
}

/// `None` for a folder of a run that was killed before it had changed anything.
pub fn load(folder: &Path) -> Result<Option<Record>> {
    let path = folder.join(RECORD_FILE);
    let record = read(&path).map_err(|cause| Error::Record { path, cause })?;
    Ok(record.map(|record| Record { folder: folder.to_owned(), ..record }))
}

fn read(path: &Path) -> io::Result<Option<Record>> {
    let Some(bytes) = files::if_present(fs::read(path))? else { return Ok(None) };
    let value: serde_json::Value = serde_json::from_slice(&bytes)?;
    if value.get("format") != Some(&FORMAT.into()) {
        return Err(io::Error::other(format!("this version of Handrail reads format {FORMAT} only; update Handrail")));
    }
    Ok(serde_json::from_value(value)?)
}

/// For each server and hook that a setup has touched, whether Handrail should be there now.
pub fn wanted(setups: &[Record]) -> HashMap<String, bool> {
    let files = setups.iter().flat_map(|record| &record.files).filter(|file| !file.undone);
    let wish = |entry: &Entry| match entry {
        Entry::Server { id, wanted, .. } | Entry::Hook { id, wanted, .. } => Some((id.clone(), *wanted)),
        Entry::Tools { .. } | Entry::Review { .. } | Entry::Setting { .. } => None,
    };
    files.flat_map(|file| &file.entries).filter_map(wish).collect()
}

impl Record {
    /// Nothing is written until a file changes, so a run that changes nothing leaves no record.
    pub fn begin(home: &Home, kind: Kind, projects: Vec<PathBuf>) -> Self {
        let (time, number) = (Timestamp::now(), numbered_folders(home).last().map_or(1, |(last, _)| last + 1));
        let word = if kind == Kind::Init { "init" } else { "undo" };
        let folder = home.backups().join(format!("{number:04}-{word}-{}", time.strftime("%Y%m%dT%H%M%SZ")));
        Self { format: FORMAT, kind, time, finished: false, projects, files: Vec::new(), folder }
    }

    pub fn can_be_undone(&self) -> bool {
        self.kind == Kind::Init && self.files.iter().any(|file| !file.undone)
    }

    pub fn save(&self) -> Result<()> {
        let path = self.folder.join(RECORD_FILE);
        let text = serde_json::to_vec_pretty(self);
        let text = text.map_err(|cause| Error::Record { path: path.clone(), cause: cause.into() })?;
        Ok(files::replace_private(&path, &text, Durability::Synced)?)
    }

    /// The folder with the copies, if anything changed.
    pub fn finish(mut self) -> Result<Option<PathBuf>> {
        if self.files.is_empty() {
            files::if_present(fs::remove_dir_all(&self.folder)).at("remove", &self.folder)?;
            return Ok(None);
        }
        self.finished = true;
        self.save().map(|()| Some(self.folder))
    }

    /// Backs a file up and replaces it, starting over whenever its client writes it meanwhile. `false` if `change`
    /// found nothing to do.
    pub fn rewrite(
        &mut self,
        path: &Path,
        real: &Path,
        mut change: impl FnMut(&Snapshot) -> std::result::Result<Rewritten, Fault>,
    ) -> std::result::Result<bool, Fault> {
        user_file::clear_leftovers(real);
        for _ in 0..REWRITE_TRIES {
            let old = user_file::read(real, Syntax::of(path))?;
            let (new, entries) = change(&old)?;
            if new == old.bytes {
                return Ok(false);
            }
            if user_file::is_read_only(real) {
                return Err(Fault(READ_ONLY.to_owned()));
            }
            let name = format!("{}-{}", self.files.len() + 1, path.file_name().unwrap_or_default().display());
            let copy = |bytes: &Vec<u8>| files::replace_private(&self.folder.join(&name), bytes, Durability::Synced);
            let no_backup = |cause: Error| Fault(format!("no backup could be made: {cause}"));
            old.bytes.iter().try_for_each(copy).map_err(|cause| no_backup(cause.into()))?;
            self.files.push(Changed {
                path: path.to_owned(),
                real: real.to_owned(),
                backup: old.bytes.is_some().then_some(name),
                written: new.as_deref().map(digest::of_bytes),
                made_folders: real.ancestors().skip(1).take_while(|dir| !dir.exists()).map(Path::to_owned).collect(),
                entries,
                undone: false,
            });
            let replace = |()| {
                let replaced = user_file::replace(real, old.bytes.as_deref(), new.as_deref());
                replaced.map_err(|cause| Fault(format!("it cannot be written: {cause}")))
            };
            match self.save().map_err(no_backup).and_then(replace) {
                Ok(true) => return Ok(true),
                other => {
                    self.files.pop();
                    other?;
                }
            }
        }
        Err(Fault("another program keeps rewriting it; quit that and try again".to_owned()))
    }
}
