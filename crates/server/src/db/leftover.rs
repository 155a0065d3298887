//! A server that is killed leaves SQLite's `-wal` file behind. If a backup is then copied over the database, SQLite
//! applies that log to it, and so damages it or undoes the restore.
//!
//! Nothing in a log says which file it belongs to. But a database's schema version only ever rises, and is lower in a
//! copy from an earlier run or from SQLite's `.backup`. So each start raises it, and notes it in a file of its own.

use std::fs;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use handrail_base::Ignore;
use handrail_home::files;
use handrail_home::files::Durability;
use rusqlite::Connection;

use super::FILE;

/// What `handrail-server backup` writes. Such a file has no log of its own.
const ROLLBACK_MODE: [u8; 2] = [1, 1];

fn note(database: &Path) -> PathBuf {
    database.with_extension("db-mark")
}

/// Call it before connecting: closing a file gives up the locks that SQLite holds on it.
pub fn refuse(database: &Path) -> Result<()> {
    if !database.with_extension("db-wal").metadata().is_ok_and(|log| log.len() > 0) {
        // It may be that of a database which has since been replaced.
        fs::remove_file(note(database)).ignore("there may be no note");
        return Ok(());
    }
    let mut header = [0; 44];
    if File::open(database).and_then(|mut file| file.read_exact(&mut header)).is_err() {
        return Ok(());
    }
    let version = header.last_chunk().copied().map(u32::from_be_bytes);
    let noted = fs::read_to_string(note(database)).ok().and_then(|text| text.parse().ok());
    ensure!(
        header.get(18..20) != Some(&ROLLBACK_MODE) && version >= noted,
        "{FILE} has been replaced, and {FILE}-wal is left over from the old one, so using both would damage it. \
         Use `handrail-server restore`, or move {FILE}-wal and {FILE}-shm away"
    );
    Ok(())
}

pub fn mark(writer: &Connection, database: &Path) -> Result<()> {
    writer.execute_batch("CREATE VIEW IF NOT EXISTS starting AS SELECT 1; DROP VIEW starting")?;
    let version: u32 = writer.query_row("PRAGMA schema_version", [], |row| row.get(0))?;
    let is_busy: bool = writer.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))?;
    ensure!(!is_busy, "the version has not reached the database's own file");
    Ok(files::replace_private(&note(database), version.to_string().as_bytes(), Durability::Synced)?)
}
