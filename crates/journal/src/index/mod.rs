//! A searchable index of the journal, in SQLite. The journal is the record; this can be deleted and is made again.

mod export;
mod query;
mod sync;

use std::fs::OpenOptions;
use std::path::PathBuf;

pub use export::ExportFormat;
use handrail_home::{AtPath, Home, files};
pub use query::{ActivityFilter, ActivityPage, ActivityRow, Bar, Facets, RuleCount};
use rusqlite::{Connection, ErrorCode};

/// An index of any other version is thrown away.
const VERSION: u32 = 1;

/// Checks that share an agent, a project, a verdict and their rules form a kind. Kinds are few, so counts and charts
/// are sums over them. Filters are words in the text index, which intersects long lists quickly.
const SCHEMA: &str = "
    CREATE TABLE position (file INTEGER, offset INTEGER, tail BLOB);
    CREATE TABLE kinds (kind INTEGER PRIMARY KEY, agent TEXT, project TEXT, verdict TEXT, rules TEXT, total INTEGER,
                        UNIQUE (agent, project, verdict, rules));
    CREATE TABLE checks (number INTEGER PRIMARY KEY, id TEXT, hour INTEGER, kind INTEGER,
                         file INTEGER, offset INTEGER, length INTEGER);
    CREATE INDEX checks_by_id ON checks (id);
    CREATE TABLE sequels (id TEXT, file INTEGER, offset INTEGER, length INTEGER);
    CREATE INDEX sequels_by_id ON sequels (id);
    CREATE TABLE hours (hour INTEGER, kind INTEGER, count INTEGER, PRIMARY KEY (hour, kind)) WITHOUT ROWID;
    CREATE TABLE streaks (rule TEXT PRIMARY KEY, approvals INTEGER);
    CREATE VIRTUAL TABLE words USING fts5 (text, content = '', contentless_delete = 1, detail = none, prefix = '1 2 3');
";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the activity index failed: {0}")]
    Index(#[from] rusqlite::Error),
    #[error(transparent)]
    Store(#[from] handrail_home::Error),
    #[error("cannot write the export: {0}")]
    Export(#[from] std::io::Error),
}

pub type Result<T> = std::result::Result<T, Error>;

pub struct Activity {
    home: Home,
    db: Connection,
}

impl Activity {
    pub fn open(home: &Home) -> Result<Self> {
        match Self::open_as_it_is(home) {
            Ok(Some(activity)) => Ok(activity),
            Ok(None) | Err(Error::Index(_)) => Self::create(home),
            Err(error) => Err(error),
        }
    }

    /// Runs `work`. If the index turns out to be damaged, it is made again from the journal, and `work` is rerun.
    pub fn repairing<T>(&mut self, work: impl Fn(&mut Self) -> Result<T>) -> Result<T> {
        match work(self) {
            Err(Error::Index(error)) if is_damage(&error) => {
                self.start_afresh()?;
                while self.sync_step()? {}
                work(self)
            }
            result => result,
        }
    }

    fn start_afresh(&mut self) -> Result<()> {
        // Closed first: closing removes files by name, and Windows cannot remove an open one.
        self.db = Connection::open_in_memory()?;
        *self = Self::create(&self.home)?;
        Ok(())
    }

    fn open_as_it_is(home: &Home) -> Result<Option<Self>> {
        let db = connect(home)?;
        let version: u32 = db.pragma_query_value(None, "user_version", |row| row.get(0))?;
        Ok((version == VERSION).then(|| Self { home: home.clone(), db }))
    }

    fn create(home: &Home) -> Result<Self> {
        for ending in ["", "-wal", "-shm"] {
            let path = path(home, ending);
            files::if_present(std::fs::remove_file(&path)).at("remove", &path)?;
        }
        let db = connect(home)?;
        db.execute_batch(&format!("BEGIN; {SCHEMA} PRAGMA user_version = {VERSION}; COMMIT;"))?;
        Ok(Self { home: home.clone(), db })
    }
}

fn path(home: &Home, ending: &str) -> PathBuf {
    home.cache().join(format!("activity.sqlite{ending}"))
}

fn connect(home: &Home) -> Result<Connection> {
    let path = path(home, "");
    if !path.exists() {
        // SQLite gives its side files the mode of this one.
        files::open_private(&path, OpenOptions::new().write(true))?;
    }
    let db = Connection::open(path)?;
    db.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = FAST;")?;
    db.execute_batch("PRAGMA temp_store = MEMORY; CREATE VIRTUAL TABLE temp.tokens USING fts3tokenize (unicode61);")?;
    Ok(db)
}

/// Damage also shows as a table that is missing or a value of the wrong type, so it is whatever the machine did not cause.
fn is_damage(error: &rusqlite::Error) -> bool {
    use ErrorCode::{CannotOpen, DatabaseBusy, DatabaseLocked, DiskFull, OutOfMemory, ReadOnly, SystemIoFailure};
    !matches!(
        error.sqlite_error_code(),
        Some(CannotOpen | DatabaseBusy | DatabaseLocked | DiskFull | OutOfMemory | ReadOnly | SystemIoFailure)
    )
}

/// The word in the text index that stands for one value of a filter.
fn filter_word(facet: &str, value: &str) -> String {
    let mut digest = handrail_base::digest::of_bytes(format!("{facet}\n{value}").as_bytes());
    digest.truncate(16);
    // A private-use letter, so that no search finds it by its first characters.
    format!("\u{e000}{digest}")
}

#[cfg(test)]
mod tests;
