//! How far the journal has been sent to the team. Retention spares what lies after it.

use std::fs::File;
use std::io;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use handrail_home::{AtPath, Home, Result, files};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::chain;

const FORMAT: u32 = 1;
const TAIL_BYTES: usize = 32;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cursor {
    pub(super) file: u64,
    offset: u64,
    /// The end of the line before `offset`, which is part of its hash. It shows that the journal is still the same.
    tail: String,
    started: Timestamp,
    /// The place was lost once, so only their times tell which records came after the start.
    goes_by_time: bool,
}

impl Cursor {
    pub fn path(dir: &Path) -> PathBuf {
        dir.join("cursor.json")
    }

    pub fn load(dir: &Path) -> Result<Option<Self>> {
        files::load_json(&Self::path(dir), FORMAT)
    }

    pub fn save(&self, dir: &Path) -> Result<()> {
        files::save_json(&Self::path(dir), FORMAT, self)
    }

    /// After all that is in the journal now.
    pub fn at_end(home: &Home) -> Result<Self> {
        let file = chain::file_numbers(&home.journal())?.last().copied().unwrap_or(0);
        let mut cursor = Self { file, offset: 0, tail: String::new(), started: Timestamp::now(), goes_by_time: false };
        cursor.advance(home, |_| true)?;
        Ok(cursor)
    }

    /// Before every record that was made since `started`.
    pub fn since(started: Timestamp) -> Self {
        Self { file: 0, offset: 0, tail: String::new(), started, goes_by_time: true }
    }

    /// Back where it started.
    pub fn rewound(&self) -> Self {
        Self::since(self.started)
    }

    /// Moves past each whole line for which `take` says yes, and stops before the first for which it says no.
    pub fn advance(&mut self, home: &Home, mut take: impl FnMut(&[u8]) -> bool) -> Result<()> {
        let dir = home.journal();
        // Listed first: a file that had a successor by then is complete.
        let numbers = chain::file_numbers(&dir)?;
        if self.file > 0 && !self.still_fits(&dir).unwrap_or(false) {
            (self.file, self.offset, self.tail, self.goes_by_time) = (0, 0, String::new(), true);
        }
        for number in numbers {
            if number > self.file {
                (self.file, self.offset, self.tail) = (number, 0, String::new());
            }
            let path = chain::file_path(&dir, number);
            if number == self.file && !self.read_on(&path, &mut take).at("read", &path)? {
                break;
            }
        }
        Ok(())
    }

    fn still_fits(&self, dir: &Path) -> io::Result<bool> {
        let mut file = File::open(chain::file_path(dir, self.file))?;
        let mut found = vec![0; self.tail.len()];
        file.seek(SeekFrom::Start(self.offset.saturating_sub(found.len() as u64)))?;
        file.read_exact(&mut found).map(|()| found == self.tail.as_bytes())
    }

    /// False if `take` had enough.
    fn read_on(&mut self, path: &Path, take: &mut impl FnMut(&[u8]) -> bool) -> io::Result<bool> {
        let Some(mut file) = files::if_present(File::open(path))? else { return Ok(true) };
        file.seek(SeekFrom::Start(self.offset))?;
        let (mut reader, mut line) = (BufReader::new(file), Vec::new());
        while reader.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
            if !(self.is_before_start(&line) || take(&line)) {
                return Ok(false);
            }
            self.offset += line.len() as u64;
            let tail = line.get(line.len().saturating_sub(TAIL_BYTES)..).unwrap_or_default();
            self.tail = str::from_utf8(tail).unwrap_or_default().to_owned();
            line.clear();
        }
        Ok(true)
    }

    fn is_before_start(&self, line: &[u8]) -> bool {
        #[derive(Deserialize)]
        struct Timed {
            time: Timestamp,
        }
        self.goes_by_time && serde_json::from_slice(line).is_ok_and(|Timed { time }| time < self.started)
    }
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, SystemTime};

    use super::*;
    use crate::{Event, Journal, numbered_files};

    fn write(home: &Home, names: &str) {
        let mut journal = Journal::new(home);
        journal.max_file_bytes = 400;
        for name in names.chars() {
            journal.append(&Event::Standing { by: name.into(), change: String::new() }).unwrap();
        }
    }

    fn read(cursor: &mut Cursor, home: &Home, most: usize) -> String {
        let mut names = String::new();
        let take = |line: &[u8]| {
            let record: serde_json::Value = serde_json::from_slice(line).unwrap();
            (names.len() < most).then(|| names.push_str(record["by"].as_str().unwrap_or(""))).is_some()
        };
        cursor.advance(home, take).unwrap();
        names
    }

    #[test]
    fn each_later_record_comes_once_across_rotation_retention_and_a_new_journal() {
        let dir = tempfile::tempdir().unwrap();
        let home = Home::new(dir.path().join("home"), dir.path().into());
        write(&home, "old");
        let mut cursor = Cursor::at_end(&home).unwrap();
        cursor.save(&home.team()).unwrap();
        write(&home, "abcdefg");
        for (_, path) in numbered_files(&home).unwrap() {
            File::open(path).unwrap().set_modified(SystemTime::now() - Duration::from_secs(400 * 86_400)).unwrap();
        }
        write(&home, "h");
        assert!(numbered_files(&home).unwrap()[0].0 > 1, "what came before the cursor is past retention");
        assert_eq!([3, 9, 9].map(|most| read(&mut cursor, &home, most)), ["abc", "defgh", ""]);

        std::fs::remove_dir_all(home.journal()).unwrap();
        write(&home, "ijklmnopqrstuvwxyz");
        assert_eq!(read(&mut cursor, &home, 99), "ijklmnopqrstuvwxyz");
    }
}
