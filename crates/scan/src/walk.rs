//! Lists a tree in name order. No link is followed, and whatever is left out is named.

use std::ffi::OsStr;
use std::fs::{DirEntry, FileType};
use std::path::{Path, PathBuf};
use std::{fs, io};

use handrail_base::text::listed;
use handrail_home::{AtPath, Canonical};
use serde::{Deserialize, Serialize};

use crate::ignores::Rules;
use crate::{Reason, Result, Skipped, Watch};

const DEPENDENCIES: &str = "node_modules .venv venv site-packages __pycache__";

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ignores {
    Honoured,
    Disregarded,
    /// For an installed package: all its own files, and none of the packages below it.
    OnlyDependencies,
}

impl Ignores {
    pub fn honoured_unless(include_ignored: bool) -> Self {
        if include_ignored { Self::Disregarded } else { Self::Honoured }
    }
}

pub struct Entry {
    /// From the root, with `/`.
    pub path: String,
    pub real: PathBuf,
    pub kind: FileType,
    /// A folder above it contains a `SKILL.md`.
    pub in_skill: bool,
}

pub struct Tree {
    pub root: PathBuf,
    pub entries: Vec<Entry>,
    pub skipped: Vec<Skipped>,
}

#[derive(Clone, Default)]
struct Folder {
    real: PathBuf,
    /// Empty for the root, and otherwise ends in `/`.
    path: String,
    rules: Rules,
    in_skill: bool,
    /// The file that ignores it, if it is entered all the same.
    ignored_by: Option<&'static str>,
}

pub struct Walk<'a> {
    pub ignores: Ignores,
    /// Whether a path is listed even if it is ignored. A folder's ends in `/`.
    pub keeps: &'a dyn Fn(&str) -> bool,
    pub watch: Watch<'a>,
}

impl Walk<'_> {
    /// A single file is a tree too, below its own folder.
    pub fn list(&self, start: &Path) -> Result<Tree> {
        let real = start.canonical().at("read", start)?;
        let kind = fs::metadata(&real).at("read", start)?.file_type();
        if !kind.is_dir() {
            let root = real.parent().unwrap_or(&real).to_owned();
            let (path, in_skill) = (spelled(real.file_name().unwrap_or_default()), root.join("SKILL.md").exists());
            return Ok(Tree { root, entries: vec![Entry { path, real, kind, in_skill }], skipped: Vec::new() });
        }
        fs::read_dir(&real).at("read", start)?;
        let rules = if self.ignores == Ignores::Honoured { Rules::above(&real) } else { Rules::default() };
        let mut tree = Tree { root: real.clone(), entries: Vec::new(), skipped: Vec::new() };
        let mut waiting = vec![Folder { real, rules, ..Folder::default() }];
        while let Some(folder) = waiting.pop() {
            let path = if folder.path.is_empty() { "./".to_owned() } else { folder.path.clone() };
            if !(self.watch)(0, tree.entries.len()) {
                tree.skipped.push(Skipped { path, reason: Reason::Stopped, detail: None });
            } else if let Err(error) = self.enter(folder, &mut tree, &mut waiting) {
                tree.skipped.push(Skipped { path, reason: Reason::Unreadable, detail: Some(error.to_string()) });
            }
        }
        tree.entries.sort_by(|one, other| one.path.cmp(&other.path));
        tree.skipped.sort_by(|one, other| one.path.cmp(&other.path));
        Ok(tree)
    }

    fn enter(&self, mut folder: Folder, tree: &mut Tree, waiting: &mut Vec<Folder>) -> io::Result<()> {
        let children: Vec<DirEntry> = fs::read_dir(&folder.real)?.collect::<io::Result<_>>()?;
        folder.in_skill |= children.iter().any(|child| child.file_name().eq_ignore_ascii_case("skill.md"));
        if self.ignores == Ignores::Honoured {
            folder.rules = folder.rules.entering(&folder.real);
        }
        for child in children {
            let (real, kind, name) = (child.path(), child.file_type()?, spelled(&child.file_name()));
            let path = [folder.path.as_str(), &name, if kind.is_dir() { "/" } else { "" }].concat();
            if kind.is_dir() && self.is_git_data(&real) {
                tree.skipped.push(Skipped { path: path.clone(), reason: Reason::Git, detail: None });
                // git runs these, so they are code and not data.
                let hooks = real.join("hooks");
                if hooks.symlink_metadata().is_ok_and(|it| it.is_dir()) {
                    waiting.push(Folder { real: hooks, path: path + "hooks/", ..Folder::default() });
                }
                continue;
            }
            let ignored_by = match self.ignores {
                Ignores::OnlyDependencies => (kind.is_dir() && listed(DEPENDENCIES, &name)).then_some("a dependency"),
                _ => folder.ignored_by.or_else(|| folder.rules.ignoring(&real, kind.is_dir())),
            };
            if ignored_by.is_some() && !(self.keeps)(&path) {
                tree.skipped.push(Skipped { path, reason: Reason::Ignored, detail: ignored_by.map(str::to_owned) });
            } else if kind.is_dir() {
                waiting.push(Folder { real, path, ignored_by, ..folder.clone() });
            } else {
                tree.entries.push(Entry { path, real, kind, in_skill: folder.in_skill });
            }
        }
        Ok(())
    }

    /// A folder that only has the name is not.
    fn is_git_data(&self, folder: &Path) -> bool {
        let repository = match self.ignores {
            Ignores::Disregarded => folder.parent().filter(|_| folder.ends_with("objects")),
            _ => Some(folder),
        };
        repository.is_some_and(|git| git.ends_with(".git") && git.join("HEAD").is_file())
    }
}

/// A name as text. Two names never become one, even if they are not UTF-8.
pub fn spelled(name: &OsStr) -> String {
    let chunks = name.as_encoded_bytes().utf8_chunks();
    chunks.map(|chunk| chunk.valid().replace('\\', r"\\") + &chunk.invalid().escape_ascii().to_string()).collect()
}
