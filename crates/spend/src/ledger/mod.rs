//! The ledger: each payment that was let through, and each receipt. Unlike a cache, it is never started afresh.

mod budget;
mod history;
mod receipts;
#[cfg(test)]
mod tests;

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub use budget::{Budget, Usage};
use handrail_home::{AtPath, Home, Timestamp, files};
pub use history::{Entry, PayeeTotal, Summary};
use rusqlite::{Connection, OpenFlags, Transaction, TransactionBehavior};

use crate::Amount;

const VERSION: u32 = 1;
/// For the transactions of other guards, which take a few milliseconds each.
const PATIENCE: Duration = Duration::from_secs(20);

/// Amounts are millionths of a USDC, times are milliseconds, and days are days since the Unix epoch.
const SCHEMA: &str = "
    CREATE TABLE clock (seen INTEGER NOT NULL, day INTEGER NOT NULL) STRICT;
    INSERT INTO clock VALUES (0, 0);
    CREATE TABLE payments (id TEXT PRIMARY KEY, time INTEGER NOT NULL, day INTEGER NOT NULL, amount INTEGER,
                           other_amount TEXT, is_trial INTEGER NOT NULL, sends INTEGER NOT NULL, payee TEXT, host TEXT,
                           network TEXT, agent TEXT, server TEXT, tool TEXT, check_id TEXT) STRICT;
    CREATE INDEX payments_by_day ON payments (day, is_trial, amount);
    CREATE TABLE receipts (id TEXT NOT NULL, payment TEXT UNIQUE, time INTEGER NOT NULL, state INTEGER NOT NULL,
                           hash TEXT, network TEXT, payer TEXT, amount INTEGER, payee TEXT, host TEXT, error TEXT) STRICT;
    CREATE INDEX receipts_by_id ON receipts (id);
";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the spend ledger (state/spend/ledger.sqlite in Handrail's home) cannot be used: {0}")]
    Database(String),
    #[error(transparent)]
    Store(#[from] handrail_home::Error),
}

impl From<rusqlite::Error> for Error {
    fn from(fault: rusqlite::Error) -> Self {
        Self::Database(fault.to_string())
    }
}

pub type Result<T> = std::result::Result<T, Error>;

pub struct Ledger {
    db: Connection,
    clock: Box<dyn Fn() -> Timestamp>,
}

pub fn dir(home: &Home) -> PathBuf {
    home.state().join("spend")
}

fn path(home: &Home) -> PathBuf {
    dir(home).join("ledger.sqlite")
}

impl Ledger {
    /// `None` if nothing has ever been paid or ingested.
    pub fn existing(home: &Home) -> Result<Option<Self>> {
        let path = path(home);
        files::if_present(path.symlink_metadata()).at("read", &path)?.map(|_| Self::connect(&path)).transpose()
    }

    pub fn open(home: &Home) -> Result<Self> {
        Self::existing(home)?.map_or_else(|| create(home).and_then(|()| Self::connect(&path(home))), Ok)
    }

    fn connect(path: &Path) -> Result<Self> {
        let db = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        db.busy_timeout(PATIENCE)?;
        // EXTRA also syncs the removal of the rollback journal, which is the commit.
        db.execute_batch("PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON;")?;
        match db.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))? {
            VERSION => Ok(Self { db, clock: Box::new(Timestamp::now) }),
            0 => Err(Error::Database("it has been emptied, or is not a ledger".into())),
            _ => Err(Error::Database("a later version of Handrail wrote it".into())),
        }
    }

    /// The time is read once the lock is held, so that it never runs backwards from one writer to the next.
    fn write(&mut self) -> Result<(Transaction<'_>, Timestamp)> {
        Ok((self.db.transaction_with_behavior(TransactionBehavior::Immediate)?, (self.clock)()))
    }
}

/// It appears whole or not at all, so that an empty file is always damage. Of several that race, the first wins.
fn create(home: &Home) -> Result<()> {
    let (dir, path) = (dir(home), path(home));
    files::create_private_dir(&dir)?;
    let sibling =
        tempfile::Builder::new().prefix(".handrail-").tempfile_in(&dir).at("write in", &dir)?.into_temp_path();
    Connection::open(&sibling)?.execute_batch(&format!("BEGIN; {SCHEMA} PRAGMA user_version = {VERSION}; COMMIT;"))?;
    match sibling.persist_noclobber(&path) {
        Err(failure) if failure.error.kind() != io::ErrorKind::AlreadyExists => {
            Err(failure.error).at("create", &path)?
        }
        _ => Ok(files::sync_dir(&dir)?),
    }
}

fn stored(amount: Option<Amount>) -> Option<i64> {
    amount.map(|amount| amount.micros().cast_signed())
}

/// A negative amount can only be damage, and must not make room in the budget.
fn amount(micros: i64) -> Amount {
    Amount::from_micros(micros.cast_unsigned())
}
