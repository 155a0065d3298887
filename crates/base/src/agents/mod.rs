//! The plain facts about each agent: its names, its files and its own tools.
//!
//! Setup takes the paths that it writes from [`ALL`], and self-protection guards the same paths. How an agent's hook
//! speaks is in its file in the `agents` crate.

pub mod switches;
mod table;

pub use table::*;

use crate::text::listed;

/// What people call the agent with this id. A client that Handrail does not know has only its id.
pub fn name_of(id: &str) -> &str {
    ALL.iter().find(|agent| agent.id == id).map_or(id, |agent| agent.name)
}

/// Lists of names are separated by spaces.
pub struct Agent {
    /// As commands, settings and records name it.
    pub id: &'static str,
    pub name: &'static str,
    /// Its command-line programs.
    pub programs: &'static str,
    /// Where files of one role override each other, the strongest comes first.
    pub folders: &'static [Folder],
    /// The variable in which it tells a hook the project's folder.
    pub project_variable: Option<&'static str>,
    /// Settings that switch its hooks off: in lower case, without quotes or spaces.
    pub off_switches: &'static [&'static str],
    /// Environment variables with which it runs none of the user's hooks.
    pub off_variables: &'static str,
    /// Environment variables with which it may read settings that Handrail has not seen.
    pub config_variables: &'static str,
    /// Flags with which it runs none of the user's hooks, and that mean something else to other agents.
    pub off_flags: &'static str,
    /// A project's instructions for it, in lower case. One that ends in `/` is a folder of them.
    pub instructions: &'static [&'static str],
    /// Its own tools that no MCP server is likely to offer, so that a rule can name them. A name in lower case matches
    /// in any case.
    pub tools: &'static [(&'static str, Tool)],
    /// Its own tools that do nothing by themselves, and that people try to write rules about.
    pub unchecked_tools: &'static str,
    /// Set if the model can write code that calls its tools: what stands in the id of such a call.
    pub inner_call_mark: Option<&'static str>,
}

/// What one of an agent's own tools does.
#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    Shell,
    Edit,
    Read,
    Fetch,
    /// It only reads, and is checked as a tool call.
    Search,
}

/// A folder with some of an agent's files. A `*` in a path stands for any part of one name.
pub struct Folder {
    pub scope: Scope,
    /// What `path` starts from on Linux, macOS and Windows.
    pub bases: [Base; 3],
    pub path: &'static str,
    pub files: &'static [(Role, &'static str)],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scope {
    /// Paths start from the user's home folder.
    User,
    /// Paths start from a project's folder.
    Project,
    /// An administrator's. Paths are absolute.
    System,
}

/// With neither a variable that is set nor a usual place, the folder does not exist on that system.
#[derive(Clone, Copy, PartialEq)]
pub struct Base {
    /// The environment variable that moves it.
    pub variable: Option<&'static str>,
    pub usual: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// Setup adds Handrail's hook to it.
    Hooks,
    /// It lists MCP servers, which setup puts a guard in front of.
    Servers,
    /// It tells the agent about Handrail's plugin.
    Manifest,
    /// It can switch hooks off.
    Settings,
    /// The same, but the user's own settings override it.
    Defaults,
    /// It lists the folders in which the agent runs hooks.
    Trust,
    /// It has the agent's sign-in.
    Credentials,
    /// The agent notes what it does there.
    WorkLog,
}

impl Agent {
    pub fn folders_in(&self, scope: Scope) -> impl Iterator<Item = &'static Folder> + use<> {
        self.folders.iter().filter(move |folder| folder.scope == scope)
    }

    /// Each file with its folder.
    pub fn files(&self, scope: Scope, role: Role) -> impl Iterator<Item = (&'static Folder, &'static str)> + use<> {
        self.folders_in(scope).flat_map(move |folder| folder.files_for(role).map(move |file| (folder, file)))
    }

    /// Whether `variable` moves a file that can hold Handrail's entries, or switch them off.
    pub fn is_moved_by(&self, variable: &str) -> bool {
        let mut folders = self.folders.iter().filter(|folder| folder.configs().next().is_some());
        folders.any(|folder| folder.bases.iter().any(|base| base.variable == Some(variable)))
    }

    /// Relative to a project's folder.
    pub fn project_files(&self, role: Role) -> impl Iterator<Item = String> + use<> {
        self.files(Scope::Project, role).map(|(folder, file)| joined(&[folder.path, file]))
    }
}

impl Folder {
    fn files_for(&self, role: Role) -> impl Iterator<Item = &'static str> + use<> {
        self.files.iter().filter(move |(own, _)| *own == role).map(|(_, file)| *file)
    }

    /// The files that can contain Handrail's entries, or switch them off.
    pub fn configs(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.files.iter().filter(|(role, _)| !matches!(role, Role::Credentials | Role::WorkLog)).map(|(_, file)| *file)
    }

    /// Its last name, where no variable moves it. Empty for a home or project folder itself.
    pub fn name(&self) -> &'static str {
        let [linux, ..] = self.bases;
        crate::paths::base_name(if self.path.is_empty() { linux.usual.unwrap_or_default() } else { self.path })
    }
}

pub fn find(id: &str) -> Option<&'static Agent> {
    ALL.iter().copied().find(|agent| agent.id == id)
}

pub fn of_program(name: &str) -> Option<&'static Agent> {
    ALL.iter().copied().find(|agent| listed(agent.programs, name))
}

pub fn folders() -> impl Iterator<Item = &'static Folder> {
    ALL.iter().flat_map(|agent| agent.folders)
}

/// The environment variables that move an agent's folder, each once.
pub fn folder_variables() -> Vec<&'static str> {
    let mut names: Vec<_> = folders().flat_map(|folder| folder.bases).filter_map(|base| base.variable).collect();
    names.sort_unstable();
    names.dedup();
    names
}

pub fn off_variables() -> impl Iterator<Item = &'static str> {
    ALL.iter().flat_map(|agent| agent.off_variables.split_whitespace())
}

/// The folder, relative to the home folder, that `variable` stands for when it is not set.
pub fn usual_folder(variable: &str) -> Option<&'static str> {
    folders().flat_map(|folder| folder.bases).find(|base| base.variable == Some(variable))?.usual
}

/// Relative to the home folder.
pub fn credential_files() -> impl Iterator<Item = String> {
    let files = ALL.iter().flat_map(|agent| agent.files(Scope::User, Role::Credentials));
    files.filter_map(|(Folder { bases: [linux, ..], path, .. }, file)| Some(joined(&[linux.usual?, path, file])))
}

/// Whether `name` is that of an agent's config wherever the file lies, as `.mcp.json` is and `settings.json` is not.
pub fn is_config_by_name(name: &str) -> bool {
    const COMMON_STEMS: &str = "config settings hooks requirements policy system-defaults handrail";
    folders().flat_map(Folder::configs).any(|file| file == name)
        && !name.split('.').next().is_some_and(|stem| listed(COMMON_STEMS, stem))
}

/// Whether `name` is that of a hidden folder with an agent's files, such as `.claude`.
pub fn is_hidden_folder(name: &str) -> bool {
    name.starts_with('.') && folders().any(|folder| folder.name() == name)
}

/// The instruction files, and folders of them, that any agent reads in a project.
pub fn instructions() -> impl Iterator<Item = &'static str> {
    ALL.iter().flat_map(|agent| agent.instructions).copied()
}

pub fn own_tool(name: &str) -> Option<Tool> {
    let is_named =
        |known: &str| known == name || (known.eq_ignore_ascii_case(name) && !known.contains(char::is_uppercase));
    ALL.iter().flat_map(|agent| agent.tools).find(|(known, _)| is_named(known)).map(|(_, tool)| *tool)
}

fn joined(parts: &[&str]) -> String {
    parts.iter().copied().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("/")
}
