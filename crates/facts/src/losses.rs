//! What a git command would take away.

use std::path::Path;

use handrail_analysis::stakes::{Loss, LossAnswer, LossQuery, Removal};
use handrail_base::paths;
use handrail_home::{Home, places};
use handrail_repository::Repository;

pub fn answer(home: &Home, query: &LossQuery) -> LossAnswer {
    let real = |path: &str| places::text(&places::real_path(Path::new(path)));
    let folder = real(&query.folder);
    let is_throwaway = |path: &str| {
        query.is_temporary
            && paths::is_temporary(path)
            && paths::below(path, &real(&places::text(home.user()))).is_none()
    };
    // Otherwise the repository above a folder that is missing, or that is no worktree, would answer for it.
    let is_meant =
        |root: &String| Path::new(&folder).is_dir() && (query.removal != Removal::Worktree || *root == folder);
    let Some(root) = places::repository(Path::new(&folder)).filter(is_meant) else {
        // A repository that the line is about to make has no branch yet.
        let has_nothing = is_throwaway(&folder) || matches!(query.removal, Removal::Move { .. });
        return if has_nothing { Ok(Loss::default()) } else { Err(String::new()) };
    };
    let repository = Repository::open(Path::new(&root)).map_err(|_| String::new())?;
    if is_throwaway(&real(&places::text(repository.common_folder()))) {
        return Ok(Loss::default());
    }
    let relative = |path: &str| paths::below(&real(path), &root).map(str::to_owned);
    repository.loss(&query.removal, relative).map_err(|error| error.to_string())
}
