//! Late approvals, and stops that a person has lifted. Each lets one identical retry through, for a short time.

use std::fs;
use std::path::PathBuf;

use handrail_engine::Verdict;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::files::Durability;
use crate::{AtPath, Home, Result, files};

pub const VALID_FOR: SignedDuration = SignedDuration::from_mins(10);
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Pass {
    format: u32,
    /// The check that was approved.
    check: String,
    granted: Timestamp,
}

impl Pass {
    /// A clock that was put back must not make a pass last longer.
    fn is_valid(&self, now: Timestamp) -> bool {
        self.format == FORMAT && (SignedDuration::ZERO..=VALID_FOR).contains(&now.duration_since(self.granted))
    }
}

fn dir(home: &Home) -> PathBuf {
    home.state().join("retries")
}

/// The verdict is part of the name, so that the answer to an ask never lifts a stop.
fn path(home: &Home, digest: &str, verdict: Verdict) -> PathBuf {
    // The digest comes over the hub's socket, so only its hex digits count.
    dir(home).join(format!("{}-{}.json", verdict.name(), digest.replace(|c: char| !c.is_ascii_hexdigit(), "")))
}

pub fn grant(home: &Home, digest: &str, verdict: Verdict, check: &str, now: Timestamp) -> Result<()> {
    let path = path(home, digest, verdict);
    let pass = Pass { format: FORMAT, check: check.to_owned(), granted: now };
    let bytes = serde_json::to_vec(&pass).map_err(std::io::Error::from).at("write", &path)?;
    files::replace_private(&path, &bytes, Durability::Synced)
}

/// Whether [`take`] may find a pass.
pub fn is_waiting(home: &Home, digest: &str, verdict: Verdict) -> bool {
    path(home, digest, verdict).exists()
}

/// Uses up the pass for this action, and gives the check that it was granted for.
pub fn take(home: &Home, digest: &str, verdict: Verdict, now: Timestamp) -> Option<String> {
    let claimed = dir(home).join(format!("{}.used", crate::new_id()));
    files::claim(&path(home, digest, verdict), &claimed).ok()?;
    let bytes = fs::read(&claimed);
    files::discard(&claimed);
    files::sync_dir(&dir(home)).ok()?;
    let pass: Pass = serde_json::from_slice(&bytes.ok()?).ok()?;
    pass.is_valid(now).then_some(pass.check)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pass_works_once_for_its_own_action_and_for_ten_minutes() {
        let dir = tempfile::tempdir().unwrap();
        let home = Home::new(dir.path().join("home"), dir.path().into());
        let now = Timestamp::now();
        for (seconds_later, works) in [(0, true), (600, true), (601, false), (-1, false)] {
            grant(&home, "abc", Verdict::Ask, "check", now).unwrap();
            let then = now + SignedDuration::from_secs(seconds_later);
            assert_eq!(take(&home, "abc", Verdict::Stop, then), None);
            assert_eq!(take(&home, "abd", Verdict::Ask, then), None);
            assert_eq!(take(&home, "abc", Verdict::Ask, then).is_some(), works, "after {seconds_later} s");
            assert_eq!(take(&home, "abc", Verdict::Ask, now), None);
        }
    }

    #[test]
    fn of_many_racing_retries_one_passes() {
        let dir = tempfile::tempdir().unwrap();
        let home = Home::new(dir.path().join("home"), dir.path().into());
        grant(&home, "abc", Verdict::Ask, "check", Timestamp::now()).unwrap();
        let passed = std::thread::scope(|scope| {
            let racers: Vec<_> =
                (0..16).map(|_| scope.spawn(|| take(&home, "abc", Verdict::Ask, Timestamp::now()))).collect();
            racers.into_iter().filter_map(|racer| racer.join().unwrap()).count()
        });
        assert_eq!(passed, 1);
    }
}
