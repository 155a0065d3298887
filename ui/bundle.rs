//! For the build scripts of the app and the server: builds a bundle of the UI when it is stale.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};

const SHARED_SOURCES: &[&str] = &["src", "package-lock.json", "vite.config.js"];

/// Runs the npm `script` if the folder `output` is older than any source. Paths start from `ui`.
pub fn build(ui: &Path, script: &str, output: &str, own_sources: &[&str]) -> Result<()> {
    let sources = || SHARED_SOURCES.iter().chain(own_sources).map(|source| ui.join(source));
    for path in sources().chain([ui.join(output)]) {
        println!("cargo::rerun-if-changed={}", path.display());
    }
    // Cargo runs both scripts at once, and `npm ci` starts by deleting what the other may be using.
    let lock = File::create(ui.join(".bundle.lock")).context("cannot write to the UI's folder")?;
    lock.lock()?;
    if newest(&ui.join("node_modules/.package-lock.json")) < newest(&ui.join("package-lock.json")) {
        npm(ui, &["ci", "--include=dev", "--no-audit", "--no-fund"])?;
    }
    if newest(&ui.join(output).join("index.html")) < sources().filter_map(|source| newest(&source)).max() {
        npm(ui, &["run", script])?;
    }
    Ok(())
}

/// When the file, or anything in the folder, last changed.
fn newest(path: &Path) -> Option<SystemTime> {
    let inside = fs::read_dir(path).into_iter().flatten().flatten().filter_map(|entry| newest(&entry.path()));
    inside.chain(fs::metadata(path).and_then(|file| file.modified()).ok()).max()
}

fn npm(ui: &Path, arguments: &[&str]) -> Result<()> {
    let mut npm = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
    let status = npm.args(arguments).current_dir(ui).stdout(std::io::stderr()).status();
    let status = status.context("the UI needs Node.js and npm to build; `cargo xtask run` installs them")?;
    ensure!(status.success(), "`npm {}` failed", arguments.join(" "));
    Ok(())
}
