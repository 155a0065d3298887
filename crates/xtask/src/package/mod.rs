//! `cargo xtask package`: the installer for this system, the archives and the npm packages.

mod archives;
mod bare_root;
mod command_line;
mod deb;
mod flags;
mod npm;
mod system_notices;
mod tauri;

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use flags::{Flags, Part};

use crate::workspace::{PROGRAMS, Workspace, printed};
use crate::{system, third_party};

const NOTICES: &str = "THIRD-PARTY-NOTICES.txt";

/// Packs the programs of one folder.
struct Job<'a> {
    workspace: &'a Workspace,
    from: PathBuf,
    out: PathBuf,
    /// Emptied before and after.
    scratch: PathBuf,
    version: String,
    compresses: bool,
}

pub fn run(workspace: &Workspace, arguments: &[String]) -> Result<()> {
    let Some(flags) = Flags::read(workspace, arguments)? else { return Ok(()) };
    if flags.parts != [Part::Launcher] {
        system::provide(&[system::TO_BUILD, if flags.bundles.is_none() { system::TO_PACKAGE } else { &[] }])?;
    }
    if flags.scratch().exists() {
        fs::remove_dir_all(flags.scratch())?;
    }
    let mut made = Vec::new();
    if flags.wants(Part::Installer) || flags.wants(Part::Server) {
        made.extend(with_window(workspace, &flags)?);
    }
    if flags.wants(Part::Archive) || flags.wants(Part::Npm) {
        made.extend(without_window(workspace, &flags)?);
    }
    if flags.wants(Part::Launcher) && !flags.wants(Part::Npm) {
        made.push(npm::launcher(&Job::new(workspace, &flags, PathBuf::new(), &[])?)?);
    }
    fs::remove_dir_all(flags.scratch())?;
    made.iter().for_each(|file| println!("{}", file.display()));
    Ok(())
}

fn with_window(workspace: &Workspace, flags: &Flags) -> Result<Vec<PathBuf>> {
    if flags.from.is_none() {
        workspace.build_release(&PROGRAMS)?;
    }
    let from = flags.from.clone().unwrap_or_else(|| workspace.target.join("release"));
    let (job, mut made) = (Job::new(workspace, flags, from, &PROGRAMS)?, Vec::new());
    third_party::provide_ui_packages(workspace)?;
    if flags.wants(Part::Installer) {
        match &flags.bundles {
            Some(list) => made.extend(tauri::bundle(&job, list)?),
            None => made.push(deb::build(&job)?),
        }
    }
    if flags.wants(Part::Server) {
        made.push(archives::of_server(&job)?);
    }
    Ok(made)
}

fn without_window(workspace: &Workspace, flags: &Flags) -> Result<Vec<PathBuf>> {
    let from = flags.from.clone().map_or_else(|| command_line::build(workspace), Ok)?;
    let (job, mut made) = (Job::new(workspace, flags, from, &command_line::PROGRAMS)?, Vec::new());
    let notices = command_line::notices(workspace)?;
    if flags.wants(Part::Archive) {
        made.push(archives::of_command_line(&job, &notices)?);
    }
    if flags.wants(Part::Npm) {
        made.push(npm::for_this_platform(&job, &notices)?);
    }
    if flags.tries_bare_root
        && let Err(error) = made.iter().try_for_each(|packed| bare_root::prove(&job, packed))
    {
        made.iter().try_for_each(fs::remove_file)?;
        return Err(error);
    }
    if flags.wants(Part::Npm) {
        made.push(npm::launcher(&job)?);
    }
    Ok(made)
}

fn program(dir: &Path, name: &str) -> PathBuf {
    dir.join(format!("{name}{EXE_SUFFIX}"))
}

/// With no programs, it is the workspace's.
fn shared_version(dir: &Path, programs: &[&str]) -> Result<String> {
    let mut versions = Vec::new();
    for name in programs {
        let said = printed(Command::new(program(dir, name)).arg("--version"))?;
        versions.push(said.split_whitespace().last().unwrap_or_default().to_owned());
    }
    versions.dedup();
    ensure!(versions.len() <= 1, "the programs in {} have different versions: {}", dir.display(), versions.join(", "));
    Ok(versions.pop().unwrap_or_else(|| env!("CARGO_PKG_VERSION").to_owned()))
}

impl<'a> Job<'a> {
    fn new(workspace: &'a Workspace, flags: &Flags, from: PathBuf, programs: &[&str]) -> Result<Self> {
        let (version, out) = (shared_version(&from, programs)?, flags.out.clone());
        Ok(Self { workspace, from, out, scratch: flags.scratch(), version, compresses: flags.compresses })
    }

    fn source(&self, path: &str) -> PathBuf {
        self.workspace.root.join(path)
    }

    /// For programs of this system that contain the UI.
    fn notices(&self, packages: &[&str]) -> Result<String> {
        let mut parts = third_party::of_programs(self.workspace, packages, &third_party::host(self.workspace)?)?;
        parts.extend(third_party::of_ui(self.workspace)?);
        third_party::notices(&parts)
    }

    fn add_programs(&self, names: &[&str], folder: &Path) -> Result<()> {
        names.iter().try_for_each(|name| copy(&program(&self.from, name), &program(folder, name)))
    }

    fn add_licences(&self, notices: &str, folder: &Path) -> Result<()> {
        copy(&self.source("LICENSE"), &folder.join("LICENSE"))?;
        write(&folder.join(NOTICES), notices.to_owned())
    }

    fn add_manual(&self, folder: &Path) -> Result<()> {
        let docs = self.source("docs");
        files_in(&docs)?.iter().try_for_each(|page| copy(page, &folder.join("manual").join(page.strip_prefix(&docs)?)))
    }
}

fn make_room(file: &Path) -> Result<()> {
    let folder = file.parent().unwrap_or(file);
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    make_room(to)?;
    fs::copy(from, to).map(drop).with_context(|| format!("cannot copy {} to {}", from.display(), to.display()))
}

fn write(file: &Path, text: String) -> Result<()> {
    make_room(file)?;
    fs::write(file, text).with_context(|| format!("cannot write {}", file.display()))
}

/// Every file below `folder`, in name order.
fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))? {
        let entry = entry?;
        files.extend(if entry.file_type()?.is_dir() { files_in(&entry.path())? } else { vec![entry.path()] });
    }
    files.sort();
    Ok(files)
}
