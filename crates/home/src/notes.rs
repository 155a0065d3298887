//! Nudges that wait for the hook after their call, in agents where nothing else would reach the model.
//!
//! The hook leaves a note for the guard in the same way.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use handrail_base::digest;

use crate::files::Durability;
use crate::{Home, Result, files};

/// A note whose call never ran is cleared away after this.
const KEPT_FOR: Duration = Duration::from_secs(2 * 3600);

fn dir(home: &Home) -> PathBuf {
    home.run().join("notes-1")
}

fn path(home: &Home, call: &str) -> PathBuf {
    dir(home).join(digest::of_bytes(call.as_bytes()))
}

/// Adds to what waits for `call`, unless the same words are there.
pub fn leave(home: &Home, call: &str, text: &str) -> Result<()> {
    for entry in dir(home).read_dir().into_iter().flatten().flatten() {
        let age = entry.metadata().ok().and_then(|metadata| metadata.modified().ok()?.elapsed().ok());
        if age.is_some_and(|age| age > KEPT_FOR) {
            files::discard(&entry.path());
        }
    }
    let note = match take(home, call) {
        Some(waiting) if waiting.contains(text) => waiting,
        Some(waiting) => format!("{waiting}\n\n{text}"),
        None => text.to_owned(),
    };
    files::replace_private(&path(home, call), note.as_bytes(), Durability::Unsynced)
}

/// Of any number of hooks, one gets the note.
pub fn take(home: &Home, call: &str) -> Option<String> {
    let claimed = dir(home).join(crate::new_id());
    files::claim(&path(home, call), &claimed).ok()?;
    let text = fs::read_to_string(&claimed).ok();
    files::discard(&claimed);
    text
}

/// In place of a call, for a guard that cannot know which of the agent's calls it has seen.
pub fn from_guards_of(agent: &str) -> String {
    format!("guards of {agent}")
}
