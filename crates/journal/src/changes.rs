//! A person's changes to what is allowed. Each is journaled first, and is not made if that fails.

use std::collections::BTreeSet;
use std::path::Path;

use handrail_engine::{Answer, Outcome, Verdict};
use handrail_home::trust::Trust;
use handrail_home::{Home, Result, Timestamp, pruning, retries, watched};

use crate::{Event, Journal, ReviewStep, retention_time};

/// Replaces what is trusted in a project. With no fingerprints, nothing is.
pub fn set_trust(home: &Home, project: &Path, fingerprints: BTreeSet<String>, by: &str) -> Result<()> {
    let record = |change| Journal::new(home).append(&Event::Standing { by: by.to_owned(), change });
    Trust::set(home, project, fingerprints, record)
}

/// Puts a folder under staged review, or takes it out. Tells whether that was a change.
pub fn set_watched(home: &Home, root: &Path, is_watched: bool, by: &str) -> Result<bool> {
    let step = ReviewStep::new(if is_watched { "watch" } else { "unwatch" }, root, by);
    let has_changed = watched::set(home, root, is_watched, || Journal::new(home).append(&Event::Review(step)))?;
    if has_changed && !is_watched {
        pruning::prune_check_copies(home, retention_time(home), None);
    }
    Ok(has_changed)
}

/// Lets one retry of a stopped action through.
pub fn lift_stop(home: &Home, check: &str, digest: &str, answer: Answer) -> Result<()> {
    Journal::new(home).append(&Event::Outcome { id: check.to_owned(), outcome: Outcome::ApprovedLate(answer) })?;
    retries::grant(home, digest, Verdict::Stop, check, Timestamp::now())
}
