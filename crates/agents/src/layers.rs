//! An agent's settings, which come from several files: an administrator's, a project's and the user's own.

use std::path::PathBuf;

use handrail_base::document::{Document, Node};
use handrail_user_files::user_file;

use crate::Machine;

/// The files that exist and parse, the strongest first, each with its name for people.
pub struct Layers(Vec<(String, Document)>);

impl Layers {
    pub fn read(machine: &Machine, strongest_first: impl IntoIterator<Item = PathBuf>) -> Self {
        let read = |path: PathBuf| Some((machine.short(&path), user_file::peek(&path)?));
        Self(strongest_first.into_iter().filter_map(read).collect())
    }

    /// Each value that a key is given, with the name of its file.
    pub fn values<'a>(&'a self, key: &[&str]) -> impl Iterator<Item = (&'a str, &'a Node)> {
        self.0.iter().filter_map(move |(file, document)| Some((file.as_str(), document.get(key)?)))
    }

    /// The file that decides a key, if it sets it to `value`.
    pub fn file_setting(&self, key: &[&str], value: bool) -> Option<&str> {
        let (file, found) = self.values(key).find_map(|(file, node)| Some((file, node.flag()?)))?;
        (found == value).then_some(file)
    }

    /// The first file whose list at `key` has such an item.
    pub fn file_listing(&self, key: &[&str], is_sought: impl Fn(&str) -> bool) -> Option<&str> {
        let mut lists = self.values(key);
        lists.find(|(_, list)| list.children.iter().filter_map(Node::text).any(&is_sought)).map(|(file, _)| file)
    }

    pub fn disable_all_hooks(&self) -> Option<String> {
        self.file_setting(&["disableAllHooks"], true).map(|file| format!("{file} sets `disableAllHooks`"))
    }

    /// The two managed settings with which Claude Code and Copilot skip a user's hooks. A value of the wrong type counts
    /// as switched on, and the lists of several files add up.
    pub fn lock_out_user_hooks(&self) -> Option<String> {
        ["allowManagedHooksOnly", "strictPluginOnlyCustomization"].into_iter().find_map(|key| {
            let is_silent = |node: &Node| node.value().is_null() || (node.is_list() && !node.lists("hooks"));
            let (file, node) = self.values(&[key]).find(|(_, node)| !is_silent(node))?;
            (node.flag() != Some(false))
                .then(|| format!("{file} sets `{key}`, so only an administrator can add Handrail's hook"))
        })
    }
}
