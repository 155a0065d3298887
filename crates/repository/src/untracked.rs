//! The files that git does not track, apart from those that a build or an install makes again.

use gix::bstr::ByteSlice;
use gix::index::File as Index;
use gix::index::entry::Mode;
use handrail_analysis::effects::is_build_output;
use handrail_analysis::stakes::Ignored;
use handrail_base::glob;
use handrail_base::text::listed;

use crate::changes::Selection;
use crate::{Error, Repository, Result};

const MOST_NAMES: usize = 1_000_000;
/// Once so many are found, nobody needs the rest to decide.
const MOST_FOUND: usize = 10_000;
/// Nobody keeps work under these names, whether or not git ignores them.
const NEVER_WORK: &str = "node_modules __pycache__ .pytest_cache .mypy_cache .ruff_cache .ds_store thumbs.db";
/// More names and endings of what is made again, if git ignores it.
const REBUILT: &str = "bin vendor pods .gradle .terraform .angular .expo .vite .yarn .pnpm-store .eggs .nox .hypothesis \
    .coverage .eslintcache .output .astro .docusaurus .nyc_output cmake-build-debug deriveddata deps tmp next-env.d.ts \
    test-results playwright-report";
const REBUILT_ENDINGS: &str = "o obj a so dylib dll exe class pyc pyo log map tsbuildinfo egg-info swp";

pub struct Sweep<'s> {
    pub selection: &'s Selection,
    pub takes_folders: bool,
    pub takes_repositories: bool,
    pub ignored: Ignored,
    /// Patterns for what is left alone.
    pub spared: &'s [String],
}

pub fn is_never_work(name: &str) -> bool {
    listed(NEVER_WORK, &name.to_ascii_lowercase())
}

/// Whether a build or an install makes a file or folder of this name again.
pub fn is_rebuilt(name: &str, is_ignored: bool) -> bool {
    let name = name.to_ascii_lowercase();
    let ending = name.rsplit_once('.').map_or("", |(_, ending)| ending);
    listed(NEVER_WORK, &name)
        || (is_ignored && (is_build_output(&name) || listed(REBUILT, &name) || listed(REBUILT_ENDINGS, ending)))
}

impl Repository {
    /// Relative to the repository. Another repository inside it is one path, with a `/` at its end.
    pub(crate) fn untracked(&self, index: &Index, sweep: &Sweep) -> Result<Vec<String>> {
        let (mut ignores, mut found, mut names) = (self.ignores(index)?, Vec::new(), 0);
        let mut waiting = vec![(String::new(), false)];
        while let Some((folder, is_in_ignored)) = waiting.pop().filter(|_| found.len() < MOST_FOUND) {
            let tracked =
                if folder.is_empty() { Some(index.entries()) } else { index.prefixed_entries(folder.as_str().into()) };
            let (tracked, mut path) = (tracked.unwrap_or_default(), folder.clone());
            let first_from =
                |path: &str| tracked.get(tracked.partition_point(|it| it.path(index).as_bytes() < path.as_bytes()));
            // git cannot remove what it cannot list either.
            for entry in self.root.join(&folder).read_dir().into_iter().flatten() {
                let entry = entry?;
                let (name, is_folder) = (entry.file_name(), entry.file_type()?.is_dir());
                let name = name.to_string_lossy();
                path.truncate(folder.len());
                path.push_str(&name);
                names += 1;
                if name == ".git" || first_from(&path).is_some_and(|it| it.path(index) == path.as_str()) {
                    continue;
                }
                let (is_selected, leads_on) =
                    (sweep.selection.has(&path), is_folder && sweep.selection.leads_into(&path));
                let inside = format!("{path}/");
                if is_folder && first_from(&inside).is_some_and(|it| it.path(index).starts_with_str(&inside)) {
                    waiting.extend((is_selected || leads_on).then_some((inside, false)));
                    continue;
                }
                let is_spared = |pattern: &String| glob::covers_path_at_any_depth(pattern.trim_matches('/'), &path);
                let is_swept = if is_folder { leads_on || (is_selected && sweep.takes_folders) } else { is_selected };
                if !is_swept || (sweep.ignored != Ignored::OnlyRemoved && sweep.spared.iter().any(is_spared)) {
                    continue;
                }
                let is_ignored = is_in_ignored || ignores.at_path(&path, is_folder.then_some(Mode::DIR))?.is_excluded();
                if is_rebuilt(&name, is_ignored) || (is_ignored && sweep.ignored == Ignored::Kept) {
                    continue;
                }
                if is_folder && entry.path().join(".git").exists() {
                    found.extend(sweep.takes_repositories.then_some(inside));
                } else if is_folder {
                    waiting.push((inside, is_ignored));
                } else if is_ignored || sweep.ignored != Ignored::OnlyRemoved {
                    found.push(path.clone());
                }
            }
            if names > MOST_NAMES {
                return Err(Error::Unknown("the repository has more than a million files"));
            }
        }
        Ok(found)
    }
}
