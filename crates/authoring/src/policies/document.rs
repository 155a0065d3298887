//! A text to take rules from, and the ones that a project keeps for its agents.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use handrail_base::agents;
use handrail_home::{AtPath, Canonical, Home, files, places};
use serde::{Deserialize, Serialize};

use crate::{Result, refuse};

const OTHERS_FOLDERS: [&str; 6] = ["node_modules", "target", "vendor", "dist", "build", "venv"];
const MOST_FOLDERS: usize = 2000;
const MOST_FOUND: usize = 100;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "ts", ts(rename = "PolicyDocument"))]
pub struct Document {
    /// As a rule quotes it: its path in its project.
    pub name: String,
    pub text: String,
    /// `None` for one that was pasted or handed over.
    pub project: Option<PathBuf>,
}

impl Document {
    pub const MOST_BYTES: usize = 1 << 20;

    pub fn read(home: &Home, path: &Path) -> Result<Self> {
        let text = files::read_typed(path, Self::MOST_BYTES).at("read", path)?;
        let whole = std::path::absolute(path).at("find", path)?;
        let written = whole.parent().unwrap_or(&whole);
        // An agent's own folder is often a link into a repository of settings, which is not what the file is about.
        let is_own = written.parent() == Some(home.user()) && is_hidden_in_home(home, written);
        let folder = if is_own { written.to_owned() } else { written.canonical().at("find", path)? };
        let outside_tools = folder.ancestors().find(|dir| is_agent_folder(dir)).and_then(Path::parent);
        let start = places::text(outside_tools.unwrap_or(&folder));
        let project = places::place(home, Some(&start), None).project;
        let file = places::text(&folder.join(whole.file_name().unwrap_or_default()));
        let name = handrail_base::paths::below(&file, &project).unwrap_or(&file).to_owned();
        Ok(Self { name, text, project: Some(project.into()) })
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.text.len() > Self::MOST_BYTES {
            return refuse(format!("{} is over 1 MiB. Split it, or cut it down to its rules", self.name));
        }
        if self.text.contains('\0') || self.text.starts_with("%PDF") || self.text.starts_with("{\\rtf") {
            return refuse(format!("{} is not Markdown or plain text. Save it as one of those", self.name));
        }
        Ok(())
    }

    /// The same for the same file, wherever it was imported from.
    pub(crate) fn origin(&self) -> Option<String> {
        self.project.as_ref().map(|project| places::text(&project.join(&self.name)))
    }

    pub fn is_for_agents(&self) -> bool {
        let path = Path::new(&self.name);
        is_agent_file(path) || path.ancestors().any(is_agent_folder)
    }

    /// The project that its rules are about. `None` for a person's own instructions, and for a policy that lies in none.
    pub(crate) fn speaks_for(&self, home: &Home) -> Option<&Path> {
        let project = self.project.as_deref()?;
        let is_moved_folder =
            places::place(home, None, None).moved_folders.iter().any(|(_, it)| project == Path::new(it));
        let is_home = project == home.user() || home.user().canonical().is_ok_and(|real| real == project);
        let is_personal = is_home || is_moved_folder || is_hidden_in_home(home, project);
        (!is_personal && (self.is_for_agents() || project.join(".git").exists())).then_some(project)
    }

    /// The part of its project that it speaks for, if not all.
    pub(crate) fn folder(&self) -> Option<String> {
        let (above, _) = self.name.rsplit_once('/').filter(|_| self.is_for_agents())?;
        let steps: Vec<_> = above.split('/').take_while(|step| !is_agent_folder(Path::new(step))).collect();
        Some(steps.join("/")).filter(|folder| !folder.is_empty())
    }
}

/// As `~/.codex` and `~/.config/opencode` are.
fn is_hidden_in_home(home: &Home, folder: &Path) -> bool {
    folder
        .strip_prefix(home.user())
        .is_ok_and(|inside| inside.to_string_lossy().starts_with('.') && inside.iter().count() < 3)
}

/// Such a file applies to the folder that it lies in.
fn is_agent_file(path: &Path) -> bool {
    agents::instructions().any(|file| is_named(path, &[handrail_base::paths::base_name(file)]))
}

/// A folder such as `.cursor`, in which a project keeps instructions for an agent.
fn is_agent_folder(path: &Path) -> bool {
    agents::instructions().filter_map(|file| file.split_once('/')).any(|(folder, _)| is_named(path, &[folder]))
}

fn is_named(path: &Path, names: &[&str]) -> bool {
    path.file_name().is_some_and(|name| names.iter().any(|known| name.eq_ignore_ascii_case(known)))
}

/// The nearest first. One that cannot be read, or that links out of the project, is not offered.
pub fn find_documents(home: &Home, project: &Path) -> Vec<Document> {
    let Ok(root) = project.canonical() else { return Vec::new() };
    let (mut folders, mut seen, mut found) = (vec![root.clone()], HashSet::new(), Vec::new());
    for next in 0..MOST_FOLDERS {
        let Some(folder) = folders.get(next).cloned() else { break };
        let mut entries: Vec<_> = folder.read_dir().into_iter().flatten().flatten().collect();
        entries.sort_by_key(std::fs::DirEntry::file_name);
        let holds_rules =
            folder.ancestors().any(|dir| agents::instructions().any(|it| it.ends_with('/') && dir.ends_with(it)));
        for entry in entries {
            let path = entry.path();
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                let is_hidden = entry.file_name().to_string_lossy().starts_with('.') && !is_agent_folder(&path);
                let is_foreign = is_named(&path, &OTHERS_FOLDERS) || path.join(".git").exists();
                // Below a home folder lie many projects, and much else.
                folders.extend((!is_hidden && !is_foreign && root != home.user()).then_some(path));
                continue;
            }
            let is_wanted = is_agent_file(&path)
                || is_named(&path, &["design.md"])
                || (holds_rules && path.extension().is_some_and(|ending| ending == "mdc" || ending == "md"));
            let real = is_wanted.then(|| path.canonical().ok()).flatten().filter(|real| real.starts_with(&root));
            if found.len() < MOST_FOUND && real.is_some_and(|real| seen.insert(real)) {
                found.extend(Document::read(home, &path).ok().filter(|document| document.check().is_ok()));
            }
        }
    }
    found
}
