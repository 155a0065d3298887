//! The records that processes with `HANDRAIL_KEY` have yet to send. The journal may have others that are not meant for
//! that key's team, so each is queued as a file of its own.

use std::collections::HashSet;
use std::fs;
use std::fs::OpenOptions;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use handrail_base::Ignore;
use handrail_home::files::Durability;
use handrail_home::{AtPath, Timestamp, files};
use handrail_journal::Cursor;

use crate::disclosure::Disclosure;
use crate::report::{Batch, check_of};
use crate::{Connection, Result};

/// Of the list of checks that were sent, which is about 20,000 ids. Past it, the older half is forgotten.
const MOST_SENT_BYTES: u64 = 256 << 10;

pub fn add(dir: &Path, line: &[u8]) -> Result<()> {
    put(dir, &format!("{:020}-{}", Timestamp::now().as_nanosecond(), std::process::id()), line)
}

fn put(dir: &Path, name: &str, line: &[u8]) -> Result<()> {
    Ok(files::replace_private(&dir.join("outbox").join(format!("{name}.json")), line, Durability::Unsynced)?)
}

/// Oldest first.
pub fn queued(dir: &Path) -> Vec<PathBuf> {
    let paths = dir.join("outbox").read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let mut paths: Vec<_> = paths.filter(|path| path.extension().is_some_and(|ending| ending == "json")).collect();
    paths.sort();
    paths
}

/// Starts no new request once `patience` is used up.
pub fn send(connection: &Connection, patience: Duration) -> Result<()> {
    let (_held, started) = (connection.turn_to_report()?, Instant::now());
    let mut disclosure = Disclosure::new(&connection.home, &connection.dir);
    let mut waiting = queued(&connection.dir);
    while !waiting.is_empty() && started.elapsed() < patience {
        let mut batch = Batch::default();
        let taken = waiting.iter().take_while(|path| batch.take(&fs::read(path).unwrap_or_default())).count();
        connection.send_batch(&batch, &mut disclosure)?;
        note_sent(&connection.dir, &batch).ignore("the list is only needed after a restore");
        waiting
            .drain(..taken)
            .for_each(|path| fs::remove_file(path).ignore("the server stores a record once, however often it is sent"));
        connection.requeue_if_restored(|| requeue(connection).map(|()| waiting = queued(&connection.dir)))?;
    }
    Ok(())
}

fn note_sent(dir: &Path, batch: &Batch) -> Result<()> {
    let path = dir.join("sent");
    let ids: String = batch.lines.iter().filter_map(|line| Some(check_of(line)? + "\n")).collect();
    let mut file = files::open_private(&path, OpenOptions::new().append(true))?;
    file.write_all(ids.as_bytes()).at("write", &path)?;
    if file.metadata().at("read", &path)?.len() > MOST_SENT_BYTES {
        let all = fs::read_to_string(&path).at("read", &path)?;
        let newer: String = all.split_inclusive('\n').skip(all.lines().count() / 2).collect();
        files::replace_private(&path, newer.as_bytes(), Durability::Unsynced)?;
    }
    Ok(())
}

/// Queues what was sent before, from the journal, ahead of all that is new.
fn requeue(connection: &Connection) -> Result<()> {
    let sent = fs::read_to_string(connection.dir.join("sent")).unwrap_or_default();
    let (sent, mut number, mut written) = (sent.lines().collect::<HashSet<_>>(), 0_u64, Ok(()));
    Cursor::since(Timestamp::MIN).advance(&connection.home, |line| {
        if check_of(line).is_some_and(|id| sent.contains(id.as_str())) {
            number += 1;
            written = put(&connection.dir, &format!("{number:020}-again"), line);
        }
        written.is_ok()
    })?;
    written
}
