//! Where things are, and how commands are run.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};

/// What a desktop gets.
pub const DESKTOP_PROGRAMS: [&str; 3] = ["handrail", "handrail-cli", "handrail-app"];
pub const PROGRAMS: [&str; 4] = ["handrail", "handrail-cli", "handrail-app", "handrail-server"];

pub struct Workspace {
    pub root: PathBuf,
    pub target: PathBuf,
}

impl Workspace {
    pub fn find() -> Result<Self> {
        let manifest_dir = std::env::var_os("CARGO_MANIFEST_DIR").context("run this as `cargo xtask`")?;
        let two_up = |path: &Path| path.ancestors().nth(2).map(Path::to_owned).context("cannot find the workspace");
        // This program is `<target>/debug/xtask`, wherever the user has put the target folder.
        Ok(Self { root: two_up(Path::new(&manifest_dir))?, target: two_up(&std::env::current_exe()?)? })
    }

    pub fn cargo(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
        // Cargo set these for xtask itself. Build scripts that watch them would run again after a plain `cargo build`.
        let is_ours = |name: &str| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_");
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_ours)) {
            command.env_remove(name);
        }
        command.args(arguments).current_dir(&self.root);
        command
    }

    /// `cargo ARGUMENTS` for a release. Cargo picks each dependency's features from the packages that are selected, so every
    /// release build selects the same ones. They then share their work, and what ships is what was measured.
    pub fn cargo_release(&self, arguments: &[&str]) -> Command {
        let mut command = self.cargo(arguments);
        command.args(["--locked", "--profile", "release", "--workspace", "--exclude", "xtask"]);
        command
    }

    /// `cargo ARGUMENTS` for the packages whose tests run on Windows and macOS too.
    pub fn cargo_portable(&self, arguments: &[&str]) -> Command {
        let mut command = self.cargo(arguments);
        command.args(["--locked", "--workspace", "--exclude", "handrail-server", "--exclude", "xtask"]);
        command
    }

    pub fn build_release(&self, programs: &[&str]) -> Result<()> {
        self.cargo_release(&["build"]).args(programs.iter().flat_map(|name| ["--bin", name])).run()
    }

    pub fn release_binary(&self, name: &str) -> PathBuf {
        self.target.join("release").join(format!("{name}{}", std::env::consts::EXE_SUFFIX))
    }
}

pub trait Run {
    fn run(&mut self) -> Result<()>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        let program = Path::new(self.get_program()).file_name().unwrap_or_default();
        let words: Vec<_> =
            std::iter::once(program).chain(self.get_args()).map(|word| word.to_string_lossy()).collect();
        let line = words.join(" ");
        eprintln!("$ {line}");
        let status = self.status().with_context(|| format!("cannot run `{line}`"))?;
        if !status.success() {
            bail!("`{line}` failed ({status})");
        }
        Ok(())
    }
}

/// What `command` prints. Its errors go to the terminal.
pub fn printed(command: &mut Command) -> Result<String> {
    let program = command.get_program().to_string_lossy().into_owned();
    let output = command.stderr(Stdio::inherit()).output().with_context(|| format!("cannot run `{program}`"))?;
    if !output.status.success() {
        bail!("`{program}` failed ({})", output.status);
    }
    Ok(String::from_utf8(output.stdout)?)
}
