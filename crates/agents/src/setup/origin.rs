//! `state/sidecar.json`: the programs that the copy was made from, and how to tell that they have changed.

use std::fs;
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{SystemTime, UNIX_EPOCH};

use handrail_home::{Home, files};
use handrail_os::programs::own;
use semver::Version;
use serde::{Deserialize, Serialize};

const FORMAT: u32 = 1;

#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Origin {
    /// The sidecar.
    pub path: PathBuf,
    pub stamp: Stamp,
    /// That of the `handrail-cli` beside it. Releases up to 0.2 were one file, so they copy and record the sidecar alone.
    pub cli: Option<Stamp>,
    /// When a copy was begun that has not been finished, in seconds since the Unix epoch.
    pub tried: Option<u64>,
}

/// Changes whenever a program is replaced. Packages set the time of change, so the time of creation counts too.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    pub(super) bytes: u64,
    modified: u64,
    created: u64,
}

impl Stamp {
    pub fn of(program: &Path) -> Option<Self> {
        fs::metadata(program).ok().as_ref().map(Self::from)
    }
}

impl From<&Metadata> for Stamp {
    fn from(file: &Metadata) -> Self {
        let nanoseconds = |time: std::io::Result<SystemTime>| {
            let since = time.ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
            since.and_then(|since| since.as_nanos().try_into().ok()).unwrap_or_default()
        };
        Self { bytes: file.len(), modified: nanoseconds(file.modified()), created: nanoseconds(file.created()) }
    }
}

impl Origin {
    pub fn cli_path(&self) -> PathBuf {
        own::beside(&self.path, own::CLI)
    }

    /// Whether the original is still the one that was copied.
    pub fn is_unchanged(&self) -> bool {
        Stamp::of(&self.path) == Some(self.stamp) && self.cli.is_none_or(|cli| Stamp::of(&self.cli_path()) == Some(cli))
    }

    /// One that cannot be read is written anew by the next copy.
    pub fn load(home: &Home) -> Option<Self> {
        files::load_json(&file(home), FORMAT).ok().flatten()
    }

    pub fn save(&self, home: &Home) -> handrail_home::Result<()> {
        files::save_json(&file(home), FORMAT, self)
    }
}

fn file(home: &Home) -> PathBuf {
    home.state().join("sidecar.json")
}

/// What one of Handrail's programs says to `--version`. `None` if it does not run, or is something else.
pub fn version_of(program: &Path) -> Option<Version> {
    let mut command = handrail_os::programs::command(program);
    let said = command.arg("--version").stdin(Stdio::null()).output().ok().filter(|said| said.status.success())?;
    let (name, version) = std::str::from_utf8(&said.stdout).ok()?.trim().split_once(' ')?;
    name.starts_with("handrail").then(|| version.parse().ok())?
}

/// A program in cargo's target folder is work in progress. It must not replace the copy just because it was built or run.
pub fn is_in_build_folder(program: &Path) -> bool {
    program.with_file_name(".cargo-lock").exists()
}
