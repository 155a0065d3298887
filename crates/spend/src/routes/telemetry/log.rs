//! Events on disk, as JSON Lines of a bounded size. Writers hold the lock, and readers need none.

use std::collections::HashMap;
use std::fs::OpenOptions;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::{fs, io};

use handrail_home::files::Durability;
use handrail_home::{AtPath, Home, SignedDuration, Timestamp, files};
use serde::{Deserialize, Serialize};

use super::Event;
use crate::routes::{Result, catalogue};

const FORMAT: u32 = 1;
pub const KEPT_FOR: SignedDuration = SignedDuration::from_hours(90 * 24);
/// A file that passes this is cut to half of it.
pub const MOST_BYTES: u64 = 1 << 20;

#[derive(Serialize, Deserialize)]
struct Line {
    format: u32,
    #[serde(flatten)]
    event: Event,
}

#[derive(Deserialize)]
struct Version {
    format: u32,
}

pub struct Log(&'static str);

impl Log {
    /// Kept apart, so that no flood of events that cost nothing can push a service's failures out.
    pub const SCORED: Self = Self("calls.jsonl");
    pub const OTHER: Self = Self("events.jsonl");
    pub const ALL: [Self; 2] = [Self::SCORED, Self::OTHER];

    pub fn path(&self, home: &Home) -> PathBuf {
        catalogue::dir(home).join(self.0)
    }

    pub fn read(&self, home: &Home, now: Timestamp) -> Result<Vec<Event>> {
        let path = self.path(home);
        let bytes = files::if_present(fs::read(&path)).at("read", &path)?.unwrap_or_default();
        let mut events = Vec::new();
        // A last line with no end is being written, or its writer died.
        for (index, line) in
            bytes.split_inclusive(|byte| *byte == b'\n').filter(|line| line.ends_with(b"\n")).enumerate()
        {
            let event = parse(line).map_err(|why| io::Error::other(format!("line {}: {why}", index + 1)));
            events.extend(Some(event.at("read", &path)?).filter(|event| now.duration_since(event.time) <= KEPT_FOR));
        }
        Ok(events)
    }

    pub fn append(&self, home: &Home, event: Event) -> Result<()> {
        let (path, now) = (self.path(home), event.time);
        let mut file = files::open_private(&path, OpenOptions::new().read(true).append(true))?;
        let mut last = [b'\n'];
        let size = file.metadata().at("read", &path)?.len();
        if size > 0 {
            file.seek(SeekFrom::End(-1)).and_then(|_| file.read_exact(&mut last)).at("read", &path)?;
        }
        let added = line(event).at("write", &path)?;
        if last == [b'\n'] && size + added.len() as u64 <= MOST_BYTES {
            return Ok(file.write_all(&added).at("write", &path)?);
        }
        drop(file);
        let mut kept = thinned(self.read(home, now)?).at("write", &path)?;
        kept.extend(added);
        Ok(files::replace_private(&path, &kept, Durability::Synced)?)
    }

    pub fn delete(&self, home: &Home) -> Result<()> {
        let path = self.path(home);
        files::if_present(fs::remove_file(&path)).at("delete", &path)?;
        Ok(())
    }
}

fn parse(line: &[u8]) -> std::result::Result<Event, &'static str> {
    match serde_json::from_slice::<Line>(line) {
        Ok(Line { format: FORMAT, event }) => Ok(event),
        _ if serde_json::from_slice::<Version>(line).is_ok_and(|version| version.format > FORMAT) => {
            Err("a later version of Handrail wrote it")
        }
        _ => Err("it is damaged. `handrail telemetry disable --forget` deletes the telemetry"),
    }
}

fn line(event: Event) -> io::Result<Vec<u8>> {
    let mut line = serde_json::to_vec(&Line { format: FORMAT, event })?;
    line.push(b'\n');
    Ok(line)
}

/// Keeps each service's newest events first, so that a busy service does not wipe out the record of a quiet one.
fn thinned(events: Vec<Event>) -> io::Result<Vec<u8>> {
    let (mut counts, mut ranked) = (HashMap::<_, usize>::new(), Vec::new());
    for (age, event) in events.into_iter().rev().enumerate() {
        let newer = counts.entry(event.service.clone()).or_default();
        *newer += 1;
        ranked.push((*newer, age, line(event)?));
    }
    ranked.sort_by_key(|(newer, age, _)| (*newer, *age));
    let mut size = 0;
    ranked.retain(|(_, _, line)| {
        size += line.len() as u64;
        size <= MOST_BYTES / 2
    });
    ranked.sort_by_key(|(_, age, _)| *age);
    Ok(ranked.into_iter().rev().flat_map(|(_, _, line)| line).collect())
}
