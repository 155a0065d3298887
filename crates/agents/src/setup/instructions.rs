//! Where the person's agents keep their instructions.

use std::cmp::Reverse;
use std::path::PathBuf;

use super::inventory;
use crate::Machine;
use crate::agents::CLIENTS;

/// The files in the installed agents' own folders, such as `~/.claude/CLAUDE.md`. They apply in every project.
pub fn own_files(machine: &Machine) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for client in CLIENTS.iter().filter(|client| inventory::is_installed(machine, client)) {
        let entries = machine.folder(client).read_dir().into_iter().flatten().flatten();
        let named =
            entries.filter(|entry| client.instructions.iter().any(|name| entry.file_name().eq_ignore_ascii_case(name)));
        files.extend(named.map(|entry| entry.path()));
    }
    files.sort();
    files
}

/// The projects that the agents list in the user's own files, and that are still there. The last to change comes first.
pub fn listed_projects(machine: &Machine) -> Vec<PathBuf> {
    let mut projects = Vec::new();
    for file in CLIENTS.iter().flat_map(|client| inventory::server_files(machine, client, &[])) {
        let Ok(document) = file.read() else { continue };
        // Claude Code and Codex use the same key.
        for entry in document.get(&["projects"]).into_iter().flat_map(|all| &all.children) {
            let project = PathBuf::from(&entry.key);
            if project.is_absolute() && project.is_dir() && !projects.contains(&project) {
                projects.push(project);
            }
        }
    }
    projects.sort_by_cached_key(|project| Reverse(project.metadata().and_then(|folder| folder.modified()).ok()));
    projects
}
