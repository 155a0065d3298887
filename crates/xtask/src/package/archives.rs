//! The tar files.

use std::env::consts::{ARCH, OS};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{Job, command_line, copy, files_in};
use crate::system;
use crate::workspace::printed;

pub fn of_server(job: &Job) -> Result<PathBuf> {
    let name = format!("handrail-server-{}-{OS}-{ARCH}", job.version);
    let folder = job.scratch.join(&name);
    job.add_programs(&["handrail-server"], &folder)?;
    job.add_licences(&job.notices(&["handrail-server"])?, &folder)?;
    copy(&job.source("docs/reference/server.md"), &folder.join("server.md"))?;
    pack(job, &folder, &name, "tar.gz")
}

pub fn of_command_line(job: &Job, notices: &str) -> Result<PathBuf> {
    let name = format!("handrail-{}-{OS}-{ARCH}", job.version);
    let folder = job.scratch.join(&name);
    job.add_programs(&command_line::PROGRAMS, &folder)?;
    job.add_licences(notices, &folder)?;
    job.add_manual(&folder)?;
    copy(&job.source("packaging/linux/README.txt"), &folder.join("README.txt"))?;
    pack(job, &folder, &name, "tar.gz")
}

/// Packs `folder`, which lies in the scratch folder, under its own name. As in npm's own packages, only files get an entry.
pub fn pack(job: &Job, folder: &Path, name: &str, compressed_ending: &str) -> Result<PathBuf> {
    let (flags, ending) = if job.compresses { ("-czf", compressed_ending) } else { ("-cf", "tar") };
    let (file, above) = (format!("{name}.{ending}"), folder.parent().context("there is no folder to pack")?);
    // GNU tar takes a Windows drive for a host, so the paths are relative.
    let up = "../".repeat(above.strip_prefix(&job.out)?.components().count());
    let mut tar = system::command("tar", &[flags, &format!("{up}{file}")]);
    if OS == "linux" {
        // Root's tar keeps owners and modes, so those of whoever packed it must not be there.
        tar.args(["--owner=0", "--group=0", "--numeric-owner", "--mode=u=rwX,go=rX"]);
    }
    for path in files_in(folder)? {
        tar.arg(path.strip_prefix(above)?.to_string_lossy().replace('\\', "/"));
    }
    // macOS would add a second entry for each file's attributes.
    printed(tar.env("COPYFILE_DISABLE", "1").current_dir(above))?;
    Ok(job.out.join(file))
}
