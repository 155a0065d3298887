use handrail_mcp_tools::{Caller, Result, Tool};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Here;
use crate::{Error, Ignores, snapshot};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Snapshot {
    /// A folder. By default, the project.
    path: Option<String>,
    /// Also hash what ignore files leave out.
    #[serde(default)]
    include_ignored: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Taken {
    id: String,
    /// One SHA-256 for the whole tree. It stays the same until a file changes.
    tree: String,
    files: usize,
    ignored: usize,
    unreadable: usize,
    next: String,
}

impl Tool<Here> for Snapshot {
    const NAME: &str = "snapshot";
    const TITLE: &str = "Take a snapshot";
    const DESCRIPTION: &str = "Hash every file of a folder, so that a receipt can later list exactly what changed. The \
                               hashes are kept in Handrail's home. None of the user's files is written.";
    const WHEN: &str = "If the user wants a record of what you change, call snapshot before you start.";
    type Output = Taken;

    fn run(self, caller: &Caller<Here>) -> Result<Taken> {
        let (path, home) = (super::readable(caller, self.path.as_deref())?, &caller.here.home);
        let taken = snapshot::take(&path, Ignores::honoured_unless(self.include_ignored), None, &super::in_time());
        let taken = taken.and_then(|taken| taken.save(home, None).map(|()| taken)).map_err(|error| match error {
            Error::Stopped => "The folder is too large for one call. Run `handrail snapshot` instead.".to_owned(),
            error => error.to_string(),
        })?;
        snapshot::forget_old(home);
        Ok(Taken {
            id: taken.id().to_owned(),
            tree: taken.body.tree.clone(),
            files: taken.body.files.len(),
            ignored: taken.body.ignored.len(),
            unreadable: taken.body.unreadable().len(),
            next: format!("After the work, run: handrail receipt --before {} --agent NAME --summary TEXT", taken.id()),
        })
    }
}
