//! Tells servers apart by what the user's config says about them. Nothing that a server says of itself counts.

use std::fs;
use std::path::Path;

use handrail_base::agents::Role;
use handrail_base::{agents, digest, paths};
use serde_json::json;

/// With these words a launcher runs whatever the folder that it is started in contains.
const RUNS_THE_PROJECT: &[&str] = &["run", "start", "task", "exec", "compose", "make", "just", "-m", "-c"];

#[derive(Clone, Debug, PartialEq)]
pub struct Identity {
    /// A hash, since a command line or a URL may contain a secret.
    pub id: String,
    pub server: String,
    pub folder: Option<String>,
}

impl Identity {
    /// `launch` is the server's command line or its URL, and `folder` where its guard was started.
    ///
    /// A server that every project shares has one identity, so that a new project does not trust it afresh.
    pub fn new(server: &str, launch: &[String], folder: &Path) -> Self {
        let is_local = |word: &String| {
            let value = word.rsplit('=').next().unwrap_or(word);
            let is_relative = !value.is_empty() && !paths::is_absolute(value) && !value.contains("://");
            let is_here = |path: &str| folder.join(path).exists();
            RUNS_THE_PROJECT.contains(&value)
                || (is_relative && (is_here(value) || is_here(&format!("node_modules/{value}"))))
        };
        let names_it = |file: String| {
            let path = folder.join(file);
            path.is_file()
                && fs::read(path).is_ok_and(|bytes| memchr::memmem::find(&bytes, server.as_bytes()).is_some())
        };
        let mut project_configs = agents::ALL.iter().flat_map(|agent| agent.project_files(Role::Servers));
        let is_the_projects = launch.iter().any(is_local) || project_configs.any(names_it);
        let folder = is_the_projects.then(|| crate::places::text(folder));
        let id = digest::of_json(json!([server, launch, folder])).chars().take(32).collect();
        Self { id, server: server.to_owned(), folder }
    }
}
