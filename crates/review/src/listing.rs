//! The files that are under review, and what a person is shown of one.

use std::fs;
use std::path::{Path, PathBuf};

use handrail_home::{AtPath, Home, files};
use handrail_user_files::user_file;
use serde::Serialize;

use crate::record::{FORMAT, records_dir};
use crate::{Error, File, PersonsChoice, Record, Result, Root, Staged, Target};

/// Fewer digits could fit a snapshot that has taken the place of the one that was shown.
const SHORTEST_ID: usize = 8;

#[derive(Default)]
pub struct Listing {
    pub records: Vec<Record>,
    /// Records that cannot be read.
    pub faults: Vec<String>,
}

/// A snapshot that waits for the person.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Review {
    pub root: PathBuf,
    pub path: String,
    #[serde(flatten)]
    pub staged: Staged,
}

#[derive(Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct ReviewView {
    #[serde(flatten)]
    pub review: Review,
    pub before: String,
    pub after: String,
    /// Why it cannot be accepted.
    pub obstacle: Option<String>,
}

pub fn list(home: &Home) -> Result<Listing> {
    let (dir, mut listing) = (records_dir(home), Listing::default());
    let entries = files::if_present(fs::read_dir(&dir)).at("read", &dir)?.into_iter().flatten().flatten();
    for path in entries.map(|entry| entry.path()).filter(|path| path.extension().is_some_and(|it| it == "json")) {
        match files::load_json(&path, FORMAT).map_err(Error::from).and_then(|record| settled(home, record)) {
            Ok(record) => listing.records.extend(record),
            Err(error) => listing.faults.push(error.to_string()),
        }
    }
    listing.records.sort_by(|one, other| (&one.root, &one.path).cmp(&(&other.root, &other.path)));
    Ok(listing)
}

/// Opening a file settles an Accept that was cut short.
fn settled(home: &Home, record: Option<Record>) -> Result<Option<Record>> {
    match record {
        Some(record) if record.staged.as_ref().and_then(Staged::choice) == Some(PersonsChoice::Accepting) => {
            Ok(File::open(target(home, &record.root, &record.path))?.record)
        }
        other => Ok(other),
    }
}

fn target(home: &Home, root: &Path, path: &str) -> Target {
    Target { root: Root { home: home.clone(), path: root.to_owned() }, path: path.to_owned() }
}

impl Listing {
    pub fn folder(home: &Home) -> PathBuf {
        records_dir(home)
    }

    /// Oldest first.
    pub fn waiting(&self) -> Vec<Review> {
        let review = |record: &Record| {
            let staged = record.staged.clone().filter(|staged| staged.decided.is_none())?;
            Some(Review { root: record.root.clone(), path: record.path.clone(), staged })
        };
        let mut reviews: Vec<_> = self.records.iter().filter_map(review).collect();
        reviews.sort_by_key(|review| review.staged.time);
        reviews
    }
}

/// By its id, or by its file: from the current folder, or from its root.
pub fn find(home: &Home, wanted: &str) -> Result<Review> {
    let waiting = list(home)?.waiting();
    let from_here = std::path::absolute(wanted).map(|path| user_file::resolve(&path)).unwrap_or_default();
    let ways: [&dyn Fn(&&Review) -> bool; 3] =
        [&|it| it.has_id(wanted), &|it| it.root.join(&it.path) == from_here, &|it| it.path == wanted];
    match ways
        .iter()
        .map(|fits| waiting.iter().filter(fits).collect::<Vec<_>>())
        .find(|found| !found.is_empty())
        .as_deref()
    {
        Some([only]) => Ok((*only).clone()),
        Some(_) => Err(Error::Ambiguous(wanted.to_owned())),
        None => Err(Error::NoSuchReview(wanted.to_owned())),
    }
}

impl Review {
    pub fn has_id(&self, start: &str) -> bool {
        start.len() >= SHORTEST_ID && self.staged.id.starts_with(&start.to_ascii_lowercase())
    }

    /// Fails if it has been decided or replaced since it was listed.
    pub fn open(&self, home: &Home) -> Result<(File, Staged)> {
        let file = File::open(target(home, &self.root, &self.path))?;
        let staged = file.staged().filter(|it| it.id == self.staged.id && it.decided.is_none()).cloned();
        Ok((file, staged.ok_or_else(|| Error::NoSuchReview(self.staged.id.clone()))?))
    }

    pub fn view(self, home: &Home) -> Result<ReviewView> {
        let (file, staged) = self.open(home)?;
        let text = |hash| file.kept_if_any(hash).and_then(|bytes| file.decode(bytes.as_deref()));
        let (before, after) = (text(staged.original_hash.as_ref())?, text(Some(&staged.staged_hash))?);
        Ok(ReviewView { before, after, obstacle: file.obstacle(&staged), review: Self { staged, ..self } })
    }
}
