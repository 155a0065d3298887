//! Builds the pages, and lists their files for `include_bytes!`, so that the server is one binary.

#[path = "../../ui/bundle.rs"]
mod bundle;

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};

fn main() -> Result<()> {
    let ui = Path::new("../../ui");
    bundle::build(ui, "build:web", "dist-web", &["web", "vite.web.config.js", "../examples/maps"])?;
    let mut rows = Vec::new();
    list(&ui.join("dist-web"), "", &mut rows)?;
    rows.sort();
    let out = PathBuf::from(env::var_os("OUT_DIR").context("cargo sets OUT_DIR")?);
    Ok(fs::write(out.join("pages.rs"), format!("&[\n{}]", rows.concat()))?)
}

fn list(folder: &Path, route: &str, rows: &mut Vec<String>) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let route = format!("{route}/{}", entry.file_name().to_string_lossy());
        if entry.file_type()?.is_dir() {
            list(&entry.path(), &route, rows)?;
        } else {
            let file = format!("/{}", entry.path().display());
            rows.push(format!("({route:?}, include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {file:?}))),\n"));
        }
    }
    Ok(())
}
