//! The time that retention goes by.
//!
//! A clock that leaps ahead looks just like a long break, and what is removed cannot be brought back. So the days that
//! were skipped count only once three more days of use have followed.

use std::path::Path;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

const DAY_SECONDS: i64 = 24 * 60 * 60;
const DAYS_TO_CONFIRM: usize = 3;

/// In UTC, since the Unix epoch.
pub fn day_of(time: Timestamp) -> i64 {
    time.as_second().div_euclid(DAY_SECONDS)
}

/// Whether `path` was last changed more than `age` before `time`.
pub fn is_older(path: &Path, age: Duration, time: Timestamp) -> bool {
    let changed = path.symlink_metadata().and_then(|it| it.modified()).ok().and_then(|it| it.try_into().ok());
    changed.and_then(|changed| Duration::try_from(time.duration_since(changed)).ok()).is_some_and(|found| found > age)
}

/// The latest days of use, oldest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct DaysInUse(pub Vec<i64>);

impl DaysInUse {
    /// Later days are forgotten: the clock has taken them back.
    pub fn note(&mut self, now: Timestamp) {
        self.0.retain(|day| *day < day_of(now));
        self.0.drain(..self.0.len().saturating_sub(DAYS_TO_CONFIRM));
        self.0.push(day_of(now));
    }

    /// `now`, less the skipped days that do not count yet.
    pub fn confirmed(&self, now: Timestamp) -> Timestamp {
        let earlier = self.0.iter().rev().filter(|day| **day < day_of(now)).take(DAYS_TO_CONFIRM);
        let skipped = earlier.zip(1..).last().map_or(0, |(oldest, used)| day_of(now).saturating_sub(*oldest) - used);
        now.checked_sub(SignedDuration::from_secs(skipped.saturating_mul(DAY_SECONDS))).unwrap_or(Timestamp::MIN)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn confirmed_on_each(days: &[i64]) -> Vec<i64> {
        let mut in_use = DaysInUse::default();
        let times = days.iter().map(|day| Timestamp::from_second(day * DAY_SECONDS + 7).unwrap());
        let confirm = |now| {
            in_use.note(now);
            day_of(in_use.confirmed(now))
        };
        times.map(confirm).collect()
    }

    #[test]
    fn a_leap_counts_after_three_more_days_and_never_if_it_is_taken_back() {
        assert_eq!(confirmed_on_each(&[10, 10, 11, 12, 13, 14]), [10, 10, 11, 12, 13, 14]);
        assert_eq!(confirmed_on_each(&[10, 500, 500, 501, 502, 503]), [10, 11, 11, 12, 13, 503]);
        assert_eq!(confirmed_on_each(&[10, 500, 900, 11, 500]), [10, 11, 12, 11, 12]);
        assert_eq!(confirmed_on_each(&[500, 0, 500]), [500, 0, 1]);
        assert_eq!(confirmed_on_each(&[0, 7, 14, 21, 28, 35]), [0, 1, 2, 3, 10, 17], "rare use still moves it on");
    }
}
