//! All that setup knows about the machine it runs on, as a plain value.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use handrail_base::agents::{Agent, Folder, Role, Scope};
use handrail_base::{agents, glob};
use handrail_home::Home;
use handrail_home::files::entries;

use crate::agents::CLIENTS;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Os {
    Linux,
    Mac,
    Windows,
}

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
        // On Windows a hook does not start without `SystemRoot`.
        let others = CLIENTS.iter().flat_map(|client| client.variables).copied().chain(["SystemRoot"]);
        let names = agents::folder_variables()
            .into_iter()
            .chain(agents::off_variables())
            .chain(agents::ALL.iter().flat_map(|agent| agent.config_variables.split_whitespace()))
            .chain(others);
        let variables = names.filter_map(|name| Some((name.to_string(), std::env::var(name).ok()?)));
        let path =
            handrail_os::programs::search::path().and_then(|path| Some(("PATH".into(), path.into_string().ok()?)));
        Self { home, os, variables: variables.chain(path).collect(), project }
    }

    pub(crate) fn variable(&self, name: &str) -> Option<PathBuf> {
        // An empty variable counts as unset, and has no absolute form.
        std::path::absolute(self.variables.get(name)?).ok()
    }

    /// What the path of one of an agent's folders starts from. `None` if this machine has no such folder.
    pub fn base_of(&self, folder: &Folder) -> Option<PathBuf> {
        let base = match (self.os, folder.bases) {
            (Os::Linux, [base, _, _]) | (Os::Mac, [_, base, _]) | (Os::Windows, [_, _, base]) => base,
        };
        base.variable.and_then(|name| self.variable(name)).or_else(|| match folder.scope {
            Scope::User => Some(within(self.home.user(), base.usual?)),
            Scope::Project => self.project.clone(),
            Scope::System => Some(base.usual?.replace('/', std::path::MAIN_SEPARATOR_STR).into()),
        })
    }

    fn locate(&self, folder: &Folder) -> Vec<PathBuf> {
        self.base_of(folder).map(|base| matching(base, folder.path)).unwrap_or_default()
    }

    /// The folder in which the agent keeps the user's own files: the first of its row.
    pub(crate) fn folder(&self, agent: &Agent) -> PathBuf {
        agent.folders_in(Scope::User).flat_map(|folder| self.locate(folder)).next().unwrap_or_default()
    }

    /// In the order of the agent's row, whether or not they exist.
    pub(crate) fn files(&self, agent: &Agent, scope: Scope, role: Role) -> Vec<PathBuf> {
        let files = |(folder, file)| self.locate(folder).into_iter().flat_map(move |folder| matching(folder, file));
        agent.files(scope, role).flat_map(files).collect()
    }

    /// The first of them, for a role that the agent's row is known to have.
    pub(crate) fn file(&self, agent: &Agent, scope: Scope, role: Role) -> PathBuf {
        self.files(agent, scope, role).into_iter().next().unwrap_or_default()
    }

    pub(crate) fn has_folder_of(&self, agent: &Agent) -> bool {
        let mut folders = agent.folders_in(Scope::User).flat_map(|folder| self.locate(folder));
        folders.any(|folder| folder != self.home.user() && folder.is_dir())
    }

    pub(crate) fn has_sign_in_of(&self, agent: &Agent) -> bool {
        self.files(agent, Scope::User, Role::Credentials).iter().any(|file| file.exists())
    }

    /// The project's folder and those above it, up to its repository's root. Agents look for a project's settings there.
    pub(crate) fn project_folders(&self) -> Vec<&Path> {
        let above = self.project.iter().flat_map(|project| project.ancestors());
        let mut folders: Vec<_> = above.take_while(|dir| *dir != self.home.user()).collect();
        folders.truncate(folders.iter().position(|dir| dir.join(".git").exists()).map_or(1, |root| root + 1));
        folders
    }

    pub(crate) fn has_program_of(&self, agent: &Agent) -> bool {
        agent.programs.split_whitespace().any(|name| self.has_program(name))
    }

    fn has_program(&self, name: &str) -> bool {
        let endings: &[&str] = if self.os == Os::Windows { &[".exe", ".cmd"] } else { &[""] };
        let mut folders = self.variables.get("PATH").into_iter().flat_map(std::env::split_paths);
        folders.any(|dir| dir.is_absolute() && endings.iter().any(|end| dir.join([name, end].concat()).is_file()))
    }

    /// A path for people to read, with `~` for their home.
    pub fn short(&self, path: &Path) -> String {
        path.strip_prefix(self.home.user())
            .map_or(path.to_owned(), |rest| Path::new("~").join(rest))
            .display()
            .to_string()
    }
}

/// Joins a `/`-separated path with the system's own separator.
pub(crate) fn within(folder: &Path, path: &str) -> PathBuf {
    path.split_terminator('/').fold(folder.to_owned(), |path, step| path.join(step))
}

/// The same, where a step with a `*` stands for each name that is there and matches it.
fn matching(folder: PathBuf, path: &str) -> Vec<PathBuf> {
    path.split_terminator('/').fold(vec![folder], |folders, step| {
        if !step.contains('*') {
            return folders.iter().map(|folder| folder.join(step)).collect();
        }
        let fits =
            |path: &PathBuf| glob::matches_segment(step, &path.file_name().unwrap_or_default().to_string_lossy());
        folders.iter().flat_map(|folder| entries(folder)).filter(fits).collect()
    })
}
