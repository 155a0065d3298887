//! SQLite: one connection that writes and several that read, each used off the async threads.

use std::fs::OpenOptions;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use handrail_base::Ignore;
use handrail_base::sync::lock;
use handrail_home::files;
use rusqlite::Connection;
use rusqlite::types::{Null, ValueRef};
use tokio::sync::{Mutex, OwnedMutexGuard, Semaphore};
use tokio::task::spawn_blocking;

use super::leftover;
use super::value::{Cell, Param, Row};
use crate::error::{Error, Result};

pub const FILE: &str = "handrail.db";
const MOST_READERS: usize = 8;

pub struct Pool {
    path: PathBuf,
    writer: Arc<Mutex<Connection>>,
    idle_readers: std::sync::Mutex<Vec<Connection>>,
    reading: Arc<Semaphore>,
}

impl Pool {
    pub fn open(folder: &Path) -> anyhow::Result<Self> {
        let path = folder.join(FILE);
        // SQLite would take it for a new one, and discard the log beside it.
        let is_emptied = path.metadata().is_ok_and(|file| file.len() == 0);
        anyhow::ensure!(!is_emptied, "{FILE} is empty. Restore it from a backup, or remove it to start with no data");
        leftover::refuse(&path)?;
        // SQLite gives its other files the mode of this one.
        drop(files::open_private(&path, OpenOptions::new().append(true))?);
        let writer = connect(&path)?;
        writer.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON")?;
        // A full disk or a busy database must not keep the server from starting.
        leftover::mark(&writer, &path).ignore("the mark only helps to notice a replaced database");
        Ok(Self {
            path,
            writer: Arc::new(Mutex::new(writer)),
            idle_readers: std::sync::Mutex::default(),
            reading: Arc::new(Semaphore::new(MOST_READERS)),
        })
    }

    pub async fn run(self: &Arc<Self>, sql: &str, params: Vec<Param>) -> Result<Vec<Row>> {
        let sql = numbered(sql);
        let done = if sql.starts_with("SELECT") {
            let (pool, turn) = (self.clone(), self.reading.clone().acquire_owned().await);
            spawn_blocking(move || (pool.read(&sql, &params), turn).0)
        } else {
            let writer = self.writer.clone().lock_owned().await;
            spawn_blocking(move || query(&writer, &sql, &params))
        };
        done.await?.map_err(Error::database)
    }

    fn read(&self, sql: &str, params: &[Param]) -> rusqlite::Result<Vec<Row>> {
        let idle = lock(&self.idle_readers).pop();
        let reader = idle.map_or_else(|| connect(&self.path), Ok)?;
        let rows = query(&reader, sql, params);
        lock(&self.idle_readers).push(reader);
        rows
    }

    pub async fn begin(&self) -> Result<Tx> {
        let writer = Writer(self.writer.clone().lock_owned().await);
        let tx = Tx(Arc::new(std::sync::Mutex::new(writer)));
        tx.script("BEGIN IMMEDIATE").await?;
        Ok(tx)
    }
}

/// Shared with the statement that is running, so that the rollback comes after it even if its caller has gone.
pub struct Tx(Arc<std::sync::Mutex<Writer>>);

struct Writer(OwnedMutexGuard<Connection>);

impl Drop for Writer {
    fn drop(&mut self) {
        if !self.0.is_autocommit() {
            self.0.execute_batch("ROLLBACK").ignore("SQLite may have rolled back already");
        }
    }
}

impl Tx {
    pub async fn run(&self, sql: &str, params: Vec<Param>) -> Result<Vec<Row>> {
        let (writer, sql) = (self.0.clone(), numbered(sql));
        spawn_blocking(move || query(&lock(&writer).0, &sql, &params)).await?.map_err(Error::database)
    }

    pub async fn script(&self, statements: &'static str) -> Result<()> {
        let writer = self.0.clone();
        spawn_blocking(move || lock(&writer).0.execute_batch(statements)).await?.map_err(Error::database)
    }
}

fn connect(path: &Path) -> rusqlite::Result<Connection> {
    let connection = Connection::open(path)?;
    connection.busy_timeout(Duration::from_secs(10))?;
    connection.set_prepared_statement_cache_capacity(256);
    Ok(connection)
}

/// To SQLite `$2` is a name, which takes its position from where it first appears.
fn numbered(sql: &str) -> String {
    sql.replace('$', "?")
}

fn query(connection: &Connection, sql: &str, params: &[Param]) -> rusqlite::Result<Vec<Row>> {
    let mut statement = connection.prepare_cached(sql)?;
    for (param, position) in params.iter().zip(1_usize..) {
        match param {
            Param::Number(Some(number)) => statement.raw_bind_parameter(position, number),
            Param::Text(Some(text)) => statement.raw_bind_parameter(position, text),
            Param::Number(None) | Param::Text(None) => statement.raw_bind_parameter(position, Null),
        }?;
    }
    let columns: Arc<[String]> = statement.column_names().map(str::to_owned).collect();
    let read = |row: &rusqlite::Row| {
        let cells = (0..columns.len()).map(|column| match row.get_ref(column)? {
            ValueRef::Null => Ok(Cell::Null),
            ValueRef::Integer(number) => Ok(Cell::Number(number)),
            _ => row.get(column).map(Cell::Text),
        });
        Ok(Row { columns: columns.clone(), cells: cells.collect::<rusqlite::Result<_>>()? })
    };
    statement.raw_query().mapped(read).collect()
}
