//! Which files each client reads on this machine.

use std::path::{Path, PathBuf};

use handrail_base::agents::Role;
use handrail_base::digest;
use handrail_base::document::{Document, Fault, Syntax};
use handrail_user_files::user_file;

use crate::client::Hooks;
use crate::machine::within;
use crate::{Client, Machine};

#[derive(Clone)]
pub struct ConfigFile {
    pub client: &'static Client,
    /// As the client names it.
    pub path: PathBuf,
    /// Behind every link.
    pub real: PathBuf,
    /// Set for a project's own file.
    pub project: Option<PathBuf>,
}

impl ConfigFile {
    pub fn new(client: &'static Client, path: PathBuf, project: Option<&Path>) -> Self {
        Self { client, real: user_file::resolve(&path), path, project: project.map(Path::to_owned) }
    }

    /// A missing file reads as an empty one.
    pub fn read(&self) -> Result<Document, Fault> {
        user_file::read(&self.real, Syntax::of(&self.path))?.document
    }

    /// Names the server at `at`. It stays the same from one survey to the next.
    pub fn server_id(&self, at: &[String]) -> String {
        self.id(&format!("{} {at:?}", self.client.id))
    }

    /// Clients that share a hook file share this name.
    pub fn hook_id(&self, hooks: &Hooks) -> String {
        self.id(hooks.agent)
    }

    pub fn prompt_hook_id(&self, hooks: &Hooks) -> String {
        self.id(&format!("{} prompts", hooks.agent))
    }

    fn id(&self, entry: &str) -> String {
        digest::of_bytes(format!("{entry} {}", self.path.display()).as_bytes()).chars().take(16).collect()
    }
}

pub fn is_installed(machine: &Machine, client: &Client) -> bool {
    (client.is_installed)(machine, client) || client.server_files(machine).iter().any(|file| file.exists())
}

/// Those that exist, the user's own first.
pub fn server_files(machine: &Machine, client: &'static Client, projects: &[PathBuf]) -> Vec<ConfigFile> {
    let mut files = with_projects(client, client.server_files(machine), Role::Servers, projects);
    files.retain(|file| file.real.symlink_metadata().is_ok());
    files
}

/// Whether or not they exist, the user's own first.
pub fn hook_files(machine: &Machine, client: &'static Client, projects: &[PathBuf]) -> Vec<ConfigFile> {
    let Some(hooks) = client.hooks else { return Vec::new() };
    with_projects(client, vec![hooks.user_file(machine)], Role::Hooks, projects)
}

fn with_projects(client: &'static Client, own: Vec<PathBuf>, role: Role, projects: &[PathBuf]) -> Vec<ConfigFile> {
    let in_project = |project: &PathBuf| {
        let file = |name: String| ConfigFile::new(client, within(project, &name), Some(project));
        client.project_files(role).map(file).collect::<Vec<_>>()
    };
    let own = own.into_iter().map(|path| ConfigFile::new(client, path, None));
    let mut files = Vec::<ConfigFile>::new();
    // In the user's home, a project's file is the user's own.
    for file in own.chain(projects.iter().flat_map(in_project)) {
        if files.iter().all(|known| known.real != file.real) {
            files.push(file);
        }
    }
    files
}

/// Whether the file is Handrail's alone, by its name or its folder's, and has nothing left in it.
pub fn is_spent(path: &Path, document: &Document) -> bool {
    let is_our_folder = |folder: &Path| folder.ends_with("plugins/handrail") || folder.ends_with("extensions/handrail");
    let is_ours =
        path.file_stem().is_some_and(|stem| stem == "handrail") || path.ancestors().take(3).any(is_our_folder);
    is_ours && !path.is_symlink() && is_empty(document)
}

pub fn is_empty(document: &Document) -> bool {
    if document.syntax() == Syntax::Script {
        return document.text().is_empty();
    }
    let has_comment = document.is_loose || document.bytes().contains(&b'#');
    !has_comment && document.root().children.iter().all(|member| member.key == "version")
}
