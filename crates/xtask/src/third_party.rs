//! Other people's code that ends up in our programs, and the notices that must go with it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;

use crate::system;
use crate::workspace::{Run, Workspace, printed};

/// Build tools that also put a little of their own code in the bundle. What they depend on stays out, unless it is here.
const IN_THE_BUNDLE_TOO: [&str; 3] = ["svelte", "esm-env", "vite"];
const NOTICE_NAMES: [&str; 6] = ["licen", "unlicen", "copying", "copyright", "notice", "ofl"];

pub struct Part {
    /// With its version.
    pub name: String,
    /// An SPDX expression.
    pub licence: String,
    authors: String,
    folder: PathBuf,
}

impl Part {
    fn new(name: &str, about: &Value, folder: PathBuf) -> Self {
        let authors = list(about, "authors").filter_map(Value::as_str).collect::<Vec<_>>().join(", ");
        let licence = Some(text(about, "license")).filter(|it| !it.is_empty()).unwrap_or("unstated").to_owned();
        Self { name: format!("{name} {}", text(about, "version")), licence, authors, folder }
    }
}

fn text<'a>(value: &'a Value, key: &str) -> &'a str {
    value.get(key).and_then(Value::as_str).unwrap_or_default()
}

fn list<'a>(value: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> {
    value.get(key).and_then(Value::as_array).into_iter().flatten()
}

pub fn provide_ui_packages(workspace: &Workspace) -> Result<()> {
    let ui = workspace.root.join("ui");
    if !ui.join("node_modules").exists() {
        system::npm(&ui, &["ci", "--include=dev", "--no-audit", "--no-fund"]).run()?;
    }
    Ok(())
}

pub fn of_ui(workspace: &Workspace) -> Result<Vec<Part>> {
    let ui = workspace.root.join("ui");
    let lock: Value = serde_json::from_slice(&fs::read(ui.join("package-lock.json"))?)?;
    let packages = lock.get("packages").and_then(Value::as_object).context("the UI's lock file lists no packages")?;
    let bundled = packages.iter().filter_map(|(path, about)| {
        let name = path.rsplit_once("node_modules/")?.1;
        let is_bundled = about.get("dev").is_none() || IN_THE_BUNDLE_TOO.contains(&name);
        is_bundled.then(|| Part::new(name, about, ui.join(path)))
    });
    Ok(bundled.collect())
}

pub fn host(workspace: &Workspace) -> Result<String> {
    let about = printed(&mut workspace.cargo(&["--version", "--verbose"]))?;
    Ok(about.lines().find_map(|line| line.strip_prefix("host: ")).context("cargo names no host")?.to_owned())
}

/// The crates that are linked into any of `packages`, when they are built for `target`.
pub fn of_programs(workspace: &Workspace, packages: &[&str], target: &str) -> Result<Vec<Part>> {
    let mut tree =
        workspace.cargo(&["tree", "--locked", "--edges=normal,no-proc-macro", "--prefix=none", "--color=never"]);
    let tree = printed(tree.args(["--target", target]).args(packages.iter().flat_map(|name| ["-p", name])))?;
    let linked: BTreeSet<_> = tree.lines().map(|line| line.trim_end_matches(" (*)").replacen(" v", " ", 1)).collect();
    let mut metadata = workspace.cargo(&["metadata", "--locked", "--format-version=1", "--filter-platform"]);
    let metadata: Value = serde_json::from_str(&printed(metadata.arg(target))?)?;
    let theirs = list(&metadata, "packages").filter(|about| !text(about, "source").is_empty());
    let folder = |about| Path::new(text(about, "manifest_path")).with_file_name("");
    let parts = theirs.map(|about| Part::new(text(about, "name"), about, folder(about)));
    Ok(parts.filter(|part| linked.contains(&part.name)).collect())
}

/// A list of the parts, then each different licence text once.
pub fn notices(parts: &[Part]) -> Result<String> {
    let mut page =
        "Handrail contains the Rust standard library (MIT OR Apache-2.0) and the packages below, unchanged.\n\
        The source of each is at https://crates.io or https://www.npmjs.com, under its name and version.\n\
        Every licence file of a package is given, also for parts of it that are not built in.\n\n"
            .to_owned();
    let mut texts = BTreeMap::<String, BTreeSet<&str>>::new();
    for part in parts {
        let files =
            notice_files(&part.folder, false).with_context(|| format!("cannot read {}", part.folder.display()))?;
        // Some packages contain no licence file, so this is all the credit that they get.
        let credit =
            if files.is_empty() && !part.authors.is_empty() { format!(", by {}", part.authors) } else { String::new() };
        writeln!(page, "{}: {}{credit}", part.name, part.licence)?;
        for file in files {
            let text = String::from_utf8_lossy(&fs::read(file)?).replace("\r\n", "\n");
            texts.entry(text.trim_matches('\n').to_owned()).or_default().insert(&part.name);
        }
    }
    for (text, names) in texts {
        write!(page, "\n{}\n{}\n\n{text}\n", "=".repeat(80), Vec::from_iter(names).join("\n"))?;
    }
    Ok(page)
}

/// Also those of the C code that a crate has taken in.
fn notice_files(folder: &Path, holds_only_notices: bool) -> std::io::Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        let is_notice = holds_only_notices || NOTICE_NAMES.iter().any(|start| name.starts_with(start));
        if !entry.file_type()?.is_dir() {
            let is_code = [".rs", ".js", ".ts", ".py"].iter().any(|ending| name.ends_with(ending));
            found.extend((is_notice && !is_code).then(|| entry.path()));
        } else if !["tests", "examples", "benches", "node_modules"].contains(&name.as_str()) {
            found.extend(notice_files(&entry.path(), is_notice)?);
        }
    }
    Ok(found)
}
