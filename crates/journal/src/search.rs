//! Finds checks in a journal of any size, through the tables of contents.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Seek, SeekFrom};

use handrail_home::{AtPath, Home, Result, files};

use crate::contents::{Contents, Row};
use crate::{Check, Record, chain};

#[derive(Debug, thiserror::Error)]
pub enum FindError {
    #[error("no check has the id {0}; `handrail log` lists them")]
    NoSuchCheck(String),
    #[error("several checks start with {0}; give more of the id")]
    Ambiguous(String),
    #[error(transparent)]
    Home(#[from] handrail_home::Error),
}

/// The one check with this id, or whose id starts with it.
pub fn find(home: &Home, id: &str) -> std::result::Result<Check, FindError> {
    let start = id.trim().to_ascii_lowercase();
    let fits = |row: Row| !start.is_empty() && row.id().iter().zip(start.bytes()).all(|(one, other)| *one == other);
    let mut found: Vec<Check> = Vec::new();
    search(home, fits, false, |check| {
        if check.id.starts_with(&start) {
            found.push(check);
        }
        found.len() < 2 && found.first().is_none_or(|first| first.id != start)
    })?;
    match found.pop() {
        None => Err(FindError::NoSuchCheck(id.to_owned())),
        Some(check) if found.is_empty() => Ok(check),
        Some(_) => Err(FindError::Ambiguous(id.to_owned())),
    }
}

/// The newest checks that broke a rule, newest first.
pub fn broken_checks(home: &Home, most: usize) -> Result<Vec<Check>> {
    let mut found = Vec::new();
    search(
        home,
        |_| true,
        true,
        |check| {
            if check.broke_a_rule() {
                found.push(check);
            }
            found.len() < most
        },
    )?;
    Ok(found)
}

/// Where the records about a check are, of those that came after it.
#[derive(Default)]
struct Later {
    /// The file's number and the offset in it, newest first.
    places: Vec<(u64, u64)>,
    may_be_broken: bool,
}

/// Gives `take` each check whose id `fits`, newest first, until it returns false.
fn search(
    home: &Home,
    fits: impl Fn(Row) -> bool,
    only_broken: bool,
    mut take: impl FnMut(Check) -> bool,
) -> Result<()> {
    let mut later_by_id = HashMap::<_, Later>::new();
    for (age, number) in chain::file_numbers(&home.journal())?.into_iter().rev().enumerate() {
        for row in Contents::of(home, number, age == 0)?.newest_first().filter(|row| fits(*row)) {
            if !row.is_check() {
                let later = later_by_id.entry(row.id()).or_default();
                later.places.push((number, row.offset()));
                later.may_be_broken |= row.may_be_broken();
                continue;
            }
            // Most checks have no later record, and hashing each id would be most of the work.
            let later = if later_by_id.is_empty() { None } else { later_by_id.remove(&row.id()) }.unwrap_or_default();
            if only_broken && !row.may_be_broken() && !later.may_be_broken {
                continue;
            }
            let Some(record) = record_at(home, (number, row.offset()))? else { continue };
            let after = later.places.into_iter().rev().filter_map(|place| record_at(home, place).transpose());
            let mut after = after.collect::<Result<Vec<_>>>()?;
            after.retain(|other| other.event.check_id() == record.event.check_id());
            if Check::assemble(record, after).is_some_and(|check| !take(check)) {
                return Ok(());
            }
        }
    }
    Ok(())
}

/// `None` for a line that is not a record, and for a file that retention has just removed.
fn record_at(home: &Home, (number, offset): (u64, u64)) -> Result<Option<Record>> {
    let (path, mut line) = (chain::file_path(&home.journal(), number), Vec::new());
    let read = File::open(&path).and_then(|mut file| {
        file.seek(SeekFrom::Start(offset))?;
        BufReader::new(file).read_until(b'\n', &mut line)
    });
    files::if_present(read).at("read", &path)?;
    Ok(serde_json::from_slice(&line).ok())
}
