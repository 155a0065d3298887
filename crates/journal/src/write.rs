//! Appends to the journal, from any number of processes at once.

use std::fs::{File, Metadata, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

use handrail_base::Ignore;
use handrail_home::calendar::{DaysInUse, day_of};
use handrail_home::config::Config;
use handrail_home::files::{Durability, lock};
use handrail_home::{AtPath, Home, Result, files, pruning};
use jiff::{SignedDuration, Timestamp};
use serde::Serialize;
use serde_json::Value;

use super::chain::{Head, Link};
use super::cursor::Cursor;
use super::record::{Event, FORMAT};
use super::witness::Witness;
use super::{chain, contents};

const DAY_SECONDS: u64 = 24 * 60 * 60;
/// Of the finished files together. It is some ten million checks.
const MAX_JOURNAL_BYTES: u64 = 4 << 30;
const MAX_FILE_BYTES: u64 = 8 << 20;

#[derive(Clone, Debug)]
pub struct Journal {
    home: Home,
    dir: PathBuf,
    pub(super) max_file_bytes: u64,
    pub(super) max_journal_bytes: u64,
}

#[derive(Serialize)]
struct Line<'a> {
    format: u32,
    seq: u64,
    time: Timestamp,
    #[serde(flatten)]
    event: &'a Value,
    prev: &'a str,
}

impl Journal {
    pub fn new(home: &Home) -> Self {
        Self {
            home: home.clone(),
            dir: home.journal(),
            max_file_bytes: MAX_FILE_BYTES,
            max_journal_bytes: MAX_JOURNAL_BYTES,
        }
    }

    /// Once this returns, the record survives a crash of this process. An approval survives a power cut too.
    pub fn append(&self, event: &Event) -> Result<()> {
        self.append_line(event).map(drop)
    }

    /// Like [`Self::append`], and gives the line as it is stored.
    pub fn append_line(&self, event: &Event) -> Result<Vec<u8>> {
        let stored = event.to_stored().map_err(io::Error::from).at("write", &self.dir)?;
        let durability = match event {
            Event::Check { decision, .. } if decision.payment.is_some() => Durability::Synced,
            Event::Check { .. } | Event::Judged { .. } => Durability::Unsynced,
            _ => Durability::Synced,
        };
        self.at_end(|file, head| self.write_record(file, head, &stored, durability))
    }

    /// Fails if the files that the next record needs cannot be opened for writing. It creates and changes nothing.
    pub fn check_access(&self) -> Result<()> {
        let newest = chain::file_numbers(&self.dir)?.pop().map(|number| chain::file_path(&self.dir, number));
        for path in [Head::path(&self.dir)].into_iter().chain(newest) {
            files::if_present(OpenOptions::new().append(true).open(&path)).at("open", &path)?;
        }
        Ok(())
    }

    /// Removes what is past retention now, by the clock as it stands, since a person asks for it. Otherwise that
    /// happens whenever a new file is started.
    pub fn apply_retention(&self) -> Result<()> {
        self.at_end(|file, head| self.prune(file, head, Timestamp::now()))
    }

    /// Runs `write` with the lock held and the newest file open.
    fn at_end<T>(&self, write: impl FnOnce(&File, &mut Head) -> Result<T>) -> Result<T> {
        let head_path = Head::path(&self.dir);
        let head_file = files::open_private(&head_path, OpenOptions::new().read(true).write(true))?;
        lock(&head_file).at("lock", &head_path)?;
        let (mut head, is_lost) = match Head::read(&head_file).at("read", &head_path)? {
            Some(head) => (head, false),
            None => (self.find_head()?, true),
        };
        let (mut file, last_written) = self.open_end(&mut head)?;
        if is_lost {
            // The very first writer of an earlier release may have died before it wrote the head.
            if head.seq > 1 || Witness::load(&self.home).map_or(true, |witness| witness.seq > 0) {
                self.write_own(&file, &mut head, &Event::HeadLost)?;
            }
            // First, or a disk that fills up could take records and have no room left for their head.
            head.write(&head_file).at("write", &head_path)?;
        }
        // A file contains one date, so that retention is exact to a day however little is written, and a clock that was
        // put back cannot make a file look older than its records.
        let now = Timestamp::now();
        let is_finished =
            head.length >= self.max_file_bytes || (head.length > 0 && day_of(last_written) != day_of(now));
        let days = (is_lost || is_finished || head.length == 0).then(|| self.days_in_use(last_written, now));
        if let Some(days) = days.as_ref().filter(|_| is_finished) {
            (head.file, head.length) = (head.file + 1, 0);
            // First, so that a crash cannot leave records in a file that the next writer does not look at.
            head.write(&head_file).at("write", &head_path)?;
            file = self.open_end(&mut head)?.0;
            self.prune(&file, &mut head, days.confirmed(now))?;
        }
        let written = write(&file, &mut head)?;
        head.write(&head_file).at("write", &head_path)?;
        if let Some(days) = days {
            let retention_time = days.confirmed(now);
            Witness { seq: head.seq, days }
                .save(&self.home)
                .ignore("the record stands without it, and the next file tries again");
            // No other writer has to wait for this.
            drop(head_file);
            if is_finished {
                pruning::apply(&self.home, retention_time);
            }
        }
        Ok(written)
    }

    fn days_in_use(&self, last_written: Timestamp, now: Timestamp) -> DaysInUse {
        let mut days = Witness::load(&self.home).unwrap_or_default().days;
        if days.0.is_empty() {
            days.note(last_written);
        }
        days.note(now);
        days
    }

    fn write_record(&self, mut file: &File, head: &mut Head, event: &Value, durability: Durability) -> Result<Vec<u8>> {
        let path = chain::file_path(&self.dir, head.file);
        let line = Line { format: FORMAT, seq: head.seq + 1, time: Timestamp::now(), event, prev: &head.hash };
        let mut bytes = serde_json::to_vec(&line).map_err(io::Error::from).at("write", &path)?;
        bytes.pop();
        let hash = chain::seal(&mut bytes);
        let written = file.write_all(&bytes).at("write", &path).and_then(|()| match durability {
            Durability::Synced => file.sync_data().at("sync", &path),
            Durability::Unsynced => Ok(()),
        });
        // Or the next writer could take up a record, such as an approval, that was reported as not written.
        written.inspect_err(|_| drop(cut(&path, head.length)))?;
        *head = Head { file: head.file, length: head.length + bytes.len() as u64, seq: head.seq + 1, hash };
        Ok(bytes)
    }

    /// For a record about the journal itself.
    fn write_own(&self, file: &File, head: &mut Head, event: &Event) -> Result<()> {
        let stored = event.to_stored().map_err(io::Error::from).at("write", &self.dir)?;
        self.write_record(file, head, &stored, Durability::Synced).map(drop)
    }

    /// With no head, the chain goes on from the newest record there is.
    fn find_head(&self) -> Result<Head> {
        let numbers = chain::file_numbers(&self.dir)?;
        let mut head = Head::start(numbers.last().copied().unwrap_or(1));
        for number in numbers.iter().rev() {
            if let Some(link) = last_link(&chain::file_path(&self.dir, *number))? {
                (head.seq, head.hash) = (link.seq, link.hash);
                break;
            }
        }
        Ok(head)
    }

    /// The newest file and when it was last written, after catching up with a writer that died half-way.
    fn open_end(&self, head: &mut Head) -> Result<(File, Timestamp)> {
        let path = chain::file_path(&self.dir, head.file);
        let mut file = files::open_private(&path, OpenOptions::new().append(true))?;
        let found = file.metadata().at("read", &path)?;
        let last_written = written_at(&found).at("read", &path)?;
        if found.len() == head.length {
            return Ok((file, last_written));
        }
        let bytes = fs::read(&path).at("read", &path)?;
        let whole_lines = memchr::memrchr(b'\n', &bytes).map_or(0, |end| end + 1);
        match bytes.get(whole_lines..).unwrap_or_default() {
            [] => {}
            unended if Link::of(unended).is_some() => file.write_all(b"\n").at("write", &path)?,
            // A torn line was never acknowledged, so no verdict rests on it.
            _ => cut(&path, whole_lines as u64).at("repair", &path)?,
        }
        // If records are missing, the head stays ahead of them, so that `verify` still finds the gap.
        if let Some(link) = last_link(&path)?.filter(|link| link.seq > head.seq) {
            (head.seq, head.hash) = (link.seq, link.hash);
        }
        head.length = file.metadata().at("read", &path)?.len();
        Ok((file, last_written))
    }

    /// Removes the files that are past retention by `time`, after recording where the chain will then start.
    fn prune(&self, file: &File, head: &mut Head, time: Timestamp) -> Result<()> {
        // With settings that cannot be read, nothing is removed.
        let keep_days = Config::load(&self.home).map_or(0, |config| config.keep_days);
        let keep = SignedDuration::from_secs(keep_days.saturating_mul(DAY_SECONDS).try_into().unwrap_or(i64::MAX));
        // What the team has not been sent yet stays, however old it is. So does all, if that cannot be told. Only the
        // ceiling on the size removes it.
        let unsent = Cursor::load(&self.home.team()).map_or(0, |cursor| cursor.map_or(u64::MAX, |cursor| cursor.file));
        let mut numbers = chain::file_numbers(&self.dir)?;
        numbers.retain(|number| keep_days > 0 && *number < head.file);
        let sent = numbers.partition_point(|number| *number < unsent);
        let finished: Vec<_> = numbers.iter().map(|number| chain::file_path(&self.dir, *number)).collect();
        let mut count = 0;
        for (path, position) in finished.iter().zip(1..).take(sent) {
            match fs::metadata(path).and_then(|file| written_at(&file)) {
                // The clock was ahead. It goes with the next file, or it would delay all later ones.
                Ok(written) if written > Timestamp::now() => {}
                Ok(written) if time.duration_since(written) > keep => count = position,
                _ => break,
            }
        }
        let mut bytes = 0;
        let is_over = |path: &PathBuf| {
            bytes += fs::metadata(path).map_or(0, |file| file.len());
            bytes > self.max_journal_bytes
        };
        let count = count.max(finished.iter().rposition(is_over).map_or(0, |newest| newest + 1));
        let expired = finished.get(..count).unwrap_or_default();
        let Some(last) = expired.last().map(|path| last_link(path)).transpose()?.flatten() else { return Ok(()) };
        self.write_own(file, head, &Event::Pruned { through: last.seq, through_hash: last.hash })?;
        contents::forget_before(&self.home, numbers.get(count).copied().unwrap_or(head.file));
        expired.iter().try_for_each(|path| fs::remove_file(path).at("remove", path))
    }
}

fn written_at(file: &Metadata) -> io::Result<Timestamp> {
    file.modified().map(|time| time.try_into().unwrap_or_default())
}

/// Opens the file anew, since Windows cannot shorten one that is open for appending.
fn cut(path: &Path, length: u64) -> io::Result<()> {
    OpenOptions::new().write(true).open(path)?.set_len(length)
}

fn last_link(path: &Path) -> Result<Option<Link>> {
    Ok(chain::lines(&fs::read(path).at("read", path)?).rev().find_map(Link::of))
}
