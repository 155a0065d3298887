//! Times as they are stored: microseconds since 1970.

use jiff::Timestamp;

pub const SECOND: i64 = 1_000_000;
pub const MINUTE: i64 = 60 * SECOND;
pub const HOUR: i64 = 60 * MINUTE;
pub const DAY: i64 = 24 * HOUR;

pub fn now() -> i64 {
    Timestamp::now().as_microsecond()
}

pub fn stamp(stored: i64) -> Timestamp {
    Timestamp::from_microsecond(stored).unwrap_or_default()
}
