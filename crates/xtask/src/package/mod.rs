//! `cargo xtask package`: the installer for this system, and the server's archive.

mod deb;
mod tauri;

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use crate::workspace::{PROGRAMS, Run, Workspace, printed};
use crate::{system, third_party};

const USAGE: &str = "usage: cargo xtask package [--from DIR] [--out DIR] [--uncompressed] [--bundles LIST]
  --from DIR      take the programs that are already built there, and compile nothing
  --out DIR       where the packages go [default: target/package]
  --uncompressed  save time on the .deb and the server's archive
  --bundles LIST  have Tauri's bundler make these [default: dmg on macOS, nsis on Windows; Linux gets our own .deb]";

const NOTICES: &str = "THIRD-PARTY-NOTICES.txt";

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
    let (mut from, mut out, mut compresses) = (None, workspace.target.join("package"), true);
    let mut bundles = [("macos", "dmg"), ("windows", "nsis")].into_iter().find(|it| it.0 == OS).map(|it| it.1);
    let mut words = arguments.iter();
    while let Some(flag) = words.next() {
        let mut value = || words.next().with_context(|| format!("{flag} needs a value\n{USAGE}"));
        match flag.as_str() {
            "--from" => from = Some(std::path::absolute(value()?)?),
            "--out" => out = std::path::absolute(value()?)?,
            "--bundles" => bundles = Some(value()?),
            "--uncompressed" => compresses = false,
            "--help" | "-h" => {
                println!("{USAGE}");
                return Ok(());
            }
            _ => bail!("there is no flag `{flag}`\n{USAGE}"),
        }
    }
    system::provide(&[system::TO_BUILD, if bundles.is_none() { system::TO_PACKAGE } else { &[] }])?;
    if from.is_none() {
        workspace.build_release(&PROGRAMS)?;
    }
    let from = from.unwrap_or_else(|| workspace.target.join("release"));
    let (version, scratch) = (shared_version(&from)?, out.join(".handrail-package"));
    let job = Job { workspace, from, out, scratch, version, compresses };
    third_party::provide_ui_packages(workspace)?;
    if job.scratch.exists() {
        fs::remove_dir_all(&job.scratch)?;
    }
    let mut made = bundles.map_or_else(|| deb::build(&job).map(|deb| vec![deb]), |list| tauri::bundle(&job, list))?;
    made.push(job.server_archive()?);
    fs::remove_dir_all(&job.scratch)?;
    made.iter().for_each(|file| println!("{}", file.display()));
    Ok(())
}

fn program(dir: &Path, name: &str) -> PathBuf {
    dir.join(format!("{name}{EXE_SUFFIX}"))
}

fn shared_version(dir: &Path) -> Result<String> {
    let mut versions = Vec::new();
    for name in PROGRAMS {
        let said = printed(Command::new(program(dir, name)).arg("--version"))?;
        versions.push(said.split_whitespace().last().unwrap_or_default().to_owned());
    }
    versions.dedup();
    ensure!(versions.len() == 1, "the programs in {} have different versions: {}", dir.display(), versions.join(", "));
    Ok(versions.concat())
}

impl Job<'_> {
    fn source(&self, path: &str) -> PathBuf {
        self.workspace.root.join(path)
    }

    fn notices(&self, packages: &[&str]) -> Result<String> {
        let mut parts = third_party::of_programs(self.workspace, packages)?;
        parts.extend(third_party::of_ui(self.workspace)?);
        third_party::notices(&parts)
    }

    fn server_archive(&self) -> Result<PathBuf> {
        let name = format!("handrail-server-{}-{OS}-{ARCH}", self.version);
        let folder = self.scratch.join(&name);
        copy(&program(&self.from, "handrail-server"), &program(&folder, "handrail-server"))?;
        copy(&self.source("LICENSE"), &folder.join("LICENSE"))?;
        copy(&self.source("docs/reference/server.md"), &folder.join("server.md"))?;
        write(&folder.join(NOTICES), self.notices(&["handrail-server"])?)?;
        let (flags, ending) = if self.compresses { ("-czf", "tar.gz") } else { ("-cf", "tar") };
        let file = format!("{name}.{ending}");
        // GNU tar takes a Windows drive for a host, so the paths are relative.
        system::command("tar", &[flags, &format!("../{file}"), &name]).current_dir(&self.scratch).run()?;
        Ok(self.out.join(file))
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
