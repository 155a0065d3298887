//! All that setup knows about the machine it runs on, as a plain value.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use handrail_home::Home;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Os {
    Linux,
    Mac,
    Windows,
}

/// The variables that move a client's files or switch its hooks off, or that a hook needs to start.
const VARIABLES: &[&str] = &[
    "CLAUDE_CONFIG_DIR",
    "CLAUDE_CODE_PLUGIN_CACHE_DIR",
    "CLAUDE_CODE_PLUGIN_DIRS",
    "CLAUDE_CODE_RESTRICTED",
    "CLAUDE_CODE_SAFE_MODE",
    "CLAUDE_CODE_SIMPLE",
    "CODEX_HOME",
    "GEMINI_CLI_HOME",
    "GEMINI_CLI_SYSTEM_DEFAULTS_PATH",
    "GEMINI_CLI_SYSTEM_SETTINGS_PATH",
    "GEMINI_CLI_TRUSTED_FOLDERS_PATH",
    "GEMINI_CLI_TRUST_WORKSPACE",
    "GEMINI_RESTRICTED_MODE",
    "COPILOT_HOME",
    "VSCODE_PORTABLE",
    "XDG_CONFIG_HOME",
    "APPDATA",
    "LOCALAPPDATA",
    "SystemRoot",
];

#[derive(Clone, Debug)]
pub struct Machine {
    pub home: Home,
    pub os: Os,
    pub variables: BTreeMap<String, String>,
    /// A project whose own config files count too.
    pub project: Option<PathBuf>,
}

impl Machine {
    pub fn current(home: Home, project: Option<PathBuf>) -> Self {
        let os = match std::env::consts::OS {
            "macos" => Os::Mac,
            "windows" => Os::Windows,
            _ => Os::Linux,
        };
        let variables = VARIABLES.iter().filter_map(|name| Some((name.to_string(), std::env::var(name).ok()?)));
        let path =
            handrail_os::programs::search::path().and_then(|path| Some(("PATH".into(), path.into_string().ok()?)));
        Self { home, os, variables: variables.chain(path).collect(), project }
    }

    pub(crate) fn in_home(&self, path: &str) -> PathBuf {
        within(self.home.user(), path)
    }

    pub(crate) fn variable(&self, name: &str) -> Option<PathBuf> {
        // An empty variable counts as unset, and has no absolute form.
        std::path::absolute(self.variables.get(name)?).ok()
    }

    /// The folder that `variable` names, else `default` in the user's home.
    pub(crate) fn folder(&self, variable: &str, default: &str) -> PathBuf {
        self.variable(variable).unwrap_or_else(|| self.in_home(default))
    }

    /// Where desktop apps keep their settings.
    pub(crate) fn app_settings(&self) -> PathBuf {
        match self.os {
            Os::Linux => self.folder("XDG_CONFIG_HOME", ".config"),
            Os::Mac => self.in_home("Library/Application Support"),
            Os::Windows => self.folder("APPDATA", "AppData/Roaming"),
        }
    }

    /// Of an administrator's paths on Linux, macOS and Windows, the one for this system.
    pub(crate) fn system_path(&self, [linux, mac, windows]: [&str; 3]) -> PathBuf {
        PathBuf::from(match self.os {
            Os::Linux => linux,
            Os::Mac => mac,
            Os::Windows => windows,
        })
    }

    /// The project's folder and those above it, up to its repository's root. Agents look for a project's settings there.
    pub(crate) fn project_folders(&self) -> Vec<&Path> {
        let above = self.project.iter().flat_map(|project| project.ancestors());
        let mut folders: Vec<_> = above.take_while(|dir| *dir != self.home.user()).collect();
        folders.truncate(folders.iter().position(|dir| dir.join(".git").exists()).map_or(1, |root| root + 1));
        folders
    }

    pub(crate) fn has_program(&self, name: &str) -> bool {
        let endings: &[&str] = if self.os == Os::Windows { &[".exe", ".cmd"] } else { &[""] };
        let mut folders = self.variables.get("PATH").into_iter().flat_map(std::env::split_paths);
        folders.any(|dir| dir.is_absolute() && endings.iter().any(|end| dir.join([name, end].concat()).is_file()))
    }

    /// A path for people to read, with `~` for their home.
    pub fn short(&self, path: &Path) -> String {
        let path = dunce::simplified(path);
        path.strip_prefix(self.home.user())
            .map_or(path.to_owned(), |rest| Path::new("~").join(rest))
            .display()
            .to_string()
    }
}

/// Joins a `/`-separated path with the system's own separator.
pub(crate) fn within(folder: &Path, path: &str) -> PathBuf {
    path.split('/').fold(folder.to_owned(), |path, step| path.join(step))
}
