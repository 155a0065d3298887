//! `find_file`

use std::collections::BTreeSet;
use std::path::Path;

use handrail_base::{glob, paths};
use handrail_home::places;
use handrail_journal::ReviewStep;
use handrail_mcp_tools::Tool;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::tools::{Caller, Desk, Error, attempt};

const MOST_FILES: usize = 200;

#[derive(Deserialize, JsonSchema)]
pub struct FindFile {
    /// Part of a name or path in any letter case, or a pattern such as `src/**/*.cs`. Leave it out for all files.
    #[serde(default, alias = "pattern", alias = "name")]
    query: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Found {
    files: Vec<String>,
    /// How many more fit. Narrow the query to see them.
    #[serde(skip_serializing_if = "Option::is_none")]
    more_files: Option<usize>,
}

/// All that ignore files leave of a folder. Links are listed and not followed.
pub fn walk(folder: &Path) -> ignore::WalkBuilder {
    let mut walk = ignore::WalkBuilder::new(folder);
    walk.hidden(false).require_git(false).filter_entry(|entry| entry.file_name() != ".git");
    walk
}

impl Tool<Desk> for FindFile {
    const NAME: &str = "find_file";
    const TITLE: &str = "Find files";
    const DESCRIPTION: &str = "Find files in the watched folder by name or pattern. What git ignores is left out.";
    type Output = Found;

    fn run(self, caller: &Caller) -> handrail_mcp_tools::Result<Found> {
        attempt(caller, Self::NAME, &self.query, |desk| {
            let query = self.query.trim().replace('\\', "/").to_lowercase();
            let query = query.trim_start_matches("./");
            let is_pattern = query.contains(['*', '?', '{']);
            if query.len() > 1024 || (is_pattern && glob::fault(query).is_some()) {
                return Err(Error::Arguments("the query is not a name or a pattern"));
            }
            let root = places::text(&desk.root.path);
            let entries = walk(&desk.root.path).build().flatten();
            let on_disk = entries.filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
            let on_disk =
                on_disk.filter_map(|entry| Some(paths::below(&places::text(entry.path()), &root)?.to_owned()));
            let records = crate::list(&desk.root.home)?.records.into_iter();
            let composed = records.filter_map(|record| desk.root.own_path(&record.root, &record.path));
            let rank = |path: String| {
                let lower = path.to_lowercase();
                let fits = lower.contains(query) || (is_pattern && glob::covers_path_at_any_depth(query, &lower));
                let name = paths::base_name(&lower);
                fits.then(|| (name != query, !name.contains(query), path))
            };
            let found: BTreeSet<_> = on_disk.chain(composed).filter_map(rank).collect();
            let step = ReviewStep::new(Self::NAME, &desk.root.path, caller.agent);
            desk.journal(ReviewStep { note: Some(self.query.clone()), ..step })?;
            let more_files = found.len().checked_sub(MOST_FILES).filter(|more| *more > 0);
            Ok(Found { files: found.into_iter().take(MOST_FILES).map(|(.., path)| path).collect(), more_files })
        })
    }
}
