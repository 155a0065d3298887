//! Builds the UI first, so that a plain `cargo build` gives a working app.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};

const UI: &str = "../ui";
const SOURCES: &[&str] = &["src", "index.html", "package-lock.json", "vite.config.js"];

fn main() -> Result<()> {
    let ui = Path::new(UI);
    for path in SOURCES.iter().chain(&["dist"]) {
        println!("cargo::rerun-if-changed={UI}/{path}");
    }
    if newest(&ui.join("node_modules/.package-lock.json")) < newest(&ui.join("package-lock.json")) {
        npm(&["ci", "--include=dev", "--no-audit", "--no-fund"])?;
    }
    if newest(&ui.join("dist/index.html")) < SOURCES.iter().filter_map(|source| newest(&ui.join(source))).max() {
        npm(&["run", "build"])?;
    }
    tauri_build::try_build(tauri_build::Attributes::new())
}

/// When the file, or anything in the folder, last changed.
fn newest(path: &Path) -> Option<SystemTime> {
    let inside = fs::read_dir(path).into_iter().flatten().flatten().filter_map(|entry| newest(&entry.path()));
    inside.chain(fs::metadata(path).and_then(|file| file.modified()).ok()).max()
}

fn npm(arguments: &[&str]) -> Result<()> {
    let mut npm = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
    let status = npm.args(arguments).current_dir(UI).stdout(std::io::stderr()).status();
    let status = status.context("the window needs Node.js and npm to build; `cargo xtask run` installs them")?;
    ensure!(status.success(), "`npm {}` failed", arguments.join(" "));
    Ok(())
}
