//! What is kept about the journal outside its folder, so that removing the whole folder shows.
//!
//! It is written when a file is started, and so costs the usual check nothing.

use std::path::PathBuf;

use handrail_home::calendar::DaysInUse;
use handrail_home::{Home, Result, files};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

const FORMAT: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
pub struct Witness {
    /// The journal has come at least this far.
    pub seq: u64,
    pub days: DaysInUse,
}

impl Witness {
    fn path(home: &Home) -> PathBuf {
        home.state().join("journal.json")
    }

    pub fn load(home: &Home) -> Result<Self> {
        files::load_json(&Self::path(home), FORMAT).map(Option::unwrap_or_default)
    }

    pub fn save(&self, home: &Home) -> Result<()> {
        files::save_json(&Self::path(home), FORMAT, self)
    }
}

/// The time to go by in removing what is old. See [`handrail_home::calendar`].
pub fn retention_time(home: &Home) -> Timestamp {
    Witness::load(home).unwrap_or_default().days.confirmed(Timestamp::now())
}
