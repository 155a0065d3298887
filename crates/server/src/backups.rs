//! `handrail-server backup` and `restore`, for SQLite. Copying the file by hand misses or mixes in its `-wal` file.

use std::fs;
use std::fs::OpenOptions;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use handrail_base::Ignore;
use handrail_home::files;
use rusqlite::{Connection, OpenFlags};

use crate::db::{Db, FILE, Sql, params};
use crate::{restores, serve, time};

#[derive(clap::Args)]
pub struct Arguments {
    /// The backup
    file: PathBuf,
    /// The folder of the SQLite database
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
}

/// Writes one whole file, with all that was committed to `from`. It never replaces a file.
fn copy(from: &Path, to: &Path) -> Result<()> {
    let source = Connection::open_with_flags(from, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    let soundness: String = source.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
    ensure!(soundness == "ok", "it is damaged: {soundness}");
    source.prepare("SELECT version FROM migrations").context("it is not a database of handrail-server")?;
    ensure!(to.symlink_metadata().is_err(), "{} exists already", to.display());
    let name = to.to_str().context("the path is not UTF-8")?;
    let file = files::open_private(to, OpenOptions::new().write(true))?;
    source
        .execute("VACUUM INTO ?", [name])
        .inspect_err(|_| fs::remove_file(to).ignore("the first error is reported"))?;
    Ok(file.sync_all()?)
}

pub fn back_up(Arguments { file, data }: &Arguments) -> Result<()> {
    let database = data.join(FILE);
    copy(&database, &std::path::absolute(file)?).with_context(|| format!("cannot back up {}", database.display()))?;
    Ok(writeln!(std::io::stdout(), "Backed up to {}.", file.display())?)
}

pub async fn restore(Arguments { file, data }: &Arguments) -> Result<()> {
    let _only_user = serve::claim(data).context("stop the server first")?;
    // Made ready on the side, so that a backup which cannot be used changes nothing.
    let staging = std::path::absolute(data)?.join("restoring");
    files::if_present(fs::remove_dir_all(&staging))?;
    let prepared = prepare(file, &staging)
        .await
        .inspect_err(|_| fs::remove_dir_all(&staging).ignore("the first error is reported"));
    let ready = prepared.with_context(|| format!("cannot restore {}", file.display()))?;

    let mut out = std::io::stdout();
    let old = ["", "-wal", "-shm"].map(|ending| format!("{FILE}{ending}"));
    if old.iter().any(|name| data.join(name).exists()) {
        let aside = data.join(format!("replaced-{}", time::stamp(time::now()).strftime("%Y%m%dT%H%M%S%.6f")));
        files::create_private_dir(&aside)?;
        for name in &old {
            files::if_present(fs::rename(data.join(name), aside.join(name)))?;
        }
        writeln!(out, "The database that was there is now in {}.", aside.display())?;
    }
    fs::rename(ready, data.join(FILE))?;
    files::sync_dir(data)?;
    fs::remove_dir_all(&staging).ignore("the restore is complete");
    Ok(writeln!(
        out,
        "Restored {}. Start the server, and open its pages as an admin: members who were removed since the backup, and \
         keys that were revoked, work again.",
        file.display()
    )?)
}

/// Gives a file that is migrated, and that tells each workspace of the restore.
async fn prepare(backup: &Path, staging: &Path) -> Result<PathBuf> {
    copy(backup, &staging.join(FILE))?;
    let db = Db::open(&staging.into()).await?;
    let mut tx = db.begin("restore").await?;
    for row in tx.rows("SELECT id FROM workspaces", params![]).await? {
        restores::note(&mut tx, &row.text("id")?, "The server's operator has restored it.").await?;
    }
    tx.commit().await?;
    let ready = staging.join("ready.db");
    copy(&staging.join(FILE), &ready).map(|()| ready)
}
