//! The difference between two texts, for a terminal or an agent.

use std::time::Duration;

use similar::{ChangeTag, TextDiff};

pub struct Unified {
    /// The hunks, without a header.
    pub text: String,
    pub added: usize,
    pub removed: usize,
}

pub fn unified(before: &str, after: &str) -> Unified {
    // Past the time, the diff is still whole, only longer than it need be.
    let diff = TextDiff::configure().timeout(Duration::from_secs(2)).diff_lines(before, after);
    let count = |tag| diff.iter_all_changes().filter(|change| change.tag() == tag).count();
    Unified {
        text: diff.unified_diff().to_string(),
        added: count(ChangeTag::Insert),
        removed: count(ChangeTag::Delete),
    }
}
