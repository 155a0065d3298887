//! The ignore files that apply in a folder.

use std::path::Path;
use std::rc::Rc;

use handrail_base::Ignore;
use handrail_home::files;
use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

/// A later one wins.
const FILES: [&str; 4] = [".git/info/exclude", ".gitignore", ".ignore", ".handrailignore"];
const MAX_BYTES: usize = 1 << 20;

/// From the outermost folder in.
#[derive(Clone, Default)]
pub struct Rules(Vec<Rc<(Gitignore, &'static str)>>);

impl Rules {
    /// Those of the repository around `root`. Where they ignore `root` itself, they are not about what is in it.
    pub fn above(root: &Path) -> Self {
        let mut folders: Vec<_> = root.ancestors().collect();
        let Some(top) = folders.iter().position(|folder| folder.join(".git").exists()) else { return Self::default() };
        folders.truncate(top + 1);
        let mut rules = Self::default();
        for (outer, inner) in folders.iter().skip(1).zip(&folders).rev() {
            rules = rules.entering(outer);
            if rules.ignoring(inner, true).is_some() {
                return Self::default();
            }
        }
        rules
    }

    /// A file or a line that cannot be read ignores nothing.
    pub fn entering(&self, folder: &Path) -> Self {
        let read = |name| {
            let text = files::read_typed(&folder.join(name), MAX_BYTES).ok()?;
            let mut builder = GitignoreBuilder::new(folder);
            for line in text.split(['\r', '\n']) {
                builder.add_line(None, line).ignore("a line that cannot be read ignores nothing, so more is scanned");
            }
            Some(Rc::new((builder.build().ok()?, name)))
        };
        Self(self.0.iter().cloned().chain(FILES.into_iter().filter_map(read)).collect())
    }

    /// The name of the file that ignores `path`.
    pub fn ignoring(&self, path: &Path, is_folder: bool) -> Option<&'static str> {
        let verdict = self.0.iter().rev().find_map(|rules| match rules.0.matched(path, is_folder) {
            Match::None => None,
            found => Some(found.is_ignore().then_some(rules.1)),
        });
        verdict.flatten()
    }
}
