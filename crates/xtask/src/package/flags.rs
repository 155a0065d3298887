//! What `cargo xtask package` is asked to make.

use std::env::consts::OS;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use crate::workspace::Workspace;

const USAGE: &str =
    "usage: cargo xtask package [--only LIST] [--from DIR] [--out DIR] [--uncompressed] [--bundles LIST] [--no-bare-root]
  --only LIST     make these, and not all that this system can:
                    installer  the app and the command line
                    server     the server's archive
                    archive    the command line as static programs, on Linux
                    npm        the command line as this platform's npm package, and the launcher
                    launcher   the npm package that people name, for each platform whose package is in --out
  --from DIR      take the programs that are already built there, and compile nothing. On Linux, archive and npm need
                  static programs, so they are then made only if --only names them
  --out DIR       where the packages go [default: target/package]
  --uncompressed  save time on the .deb, the archives and the npm packages
  --bundles LIST  have Tauri's bundler make these [default: dmg on macOS, nsis on Windows; Linux gets our own .deb]
  --no-bare-root  do not try archive and npm in an empty root, so that programs which are not static can be packed";

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Installer,
    Server,
    Archive,
    Npm,
    Launcher,
}

pub struct Flags {
    pub parts: Vec<Part>,
    pub from: Option<PathBuf>,
    pub out: PathBuf,
    pub bundles: Option<String>,
    pub compresses: bool,
    pub tries_bare_root: bool,
}

impl Flags {
    /// `None` if they only ask for help.
    pub fn read(workspace: &Workspace, arguments: &[String]) -> Result<Option<Self>> {
        let bundles = [("macos", "dmg"), ("windows", "nsis")].into_iter().find(|it| it.0 == OS).map(|it| it.1.into());
        let (out, is_linux) = (workspace.target.join("package"), OS == "linux");
        let mut flags =
            Self { parts: Vec::new(), from: None, out, bundles, compresses: true, tries_bare_root: is_linux };
        let mut words = arguments.iter();
        while let Some(flag) = words.next() {
            let mut value = || words.next().with_context(|| format!("{flag} needs a value\n{USAGE}"));
            match flag.as_str() {
                "--only" => flags.parts = value()?.split(',').map(part).collect::<Result<_>>()?,
                "--from" => flags.from = Some(std::path::absolute(value()?)?),
                "--out" => flags.out = std::path::absolute(value()?)?,
                "--bundles" => flags.bundles = Some(value()?.clone()),
                "--uncompressed" => flags.compresses = false,
                "--no-bare-root" => flags.tries_bare_root = false,
                "--help" | "-h" => {
                    println!("{USAGE}");
                    return Ok(None);
                }
                _ => bail!("there is no flag `{flag}`\n{USAGE}"),
            }
        }
        ensure!(is_linux || !flags.wants(Part::Archive), "the static archive can be made only on Linux");
        if flags.parts.is_empty() {
            let others: &[Part] = match (is_linux, &flags.from) {
                (true, None) => &[Part::Archive, Part::Npm],
                (true, Some(_)) => &[],
                (false, _) => &[Part::Npm],
            };
            flags.parts = [&[Part::Installer, Part::Server], others].concat();
        }
        Ok(Some(flags))
    }

    pub fn wants(&self, part: Part) -> bool {
        self.parts.contains(&part)
    }

    pub fn scratch(&self) -> PathBuf {
        self.out.join(".handrail-package")
    }
}

fn part(name: &str) -> Result<Part> {
    Ok(match name {
        "installer" => Part::Installer,
        "server" => Part::Server,
        "archive" => Part::Archive,
        "npm" => Part::Npm,
        "launcher" => Part::Launcher,
        _ => bail!("there is no package `{name}`\n{USAGE}"),
    })
}
