//! The person's switch for learning from corrections.
//!
//! It is not in `config.toml`, which people sync and scripts write, and no project or team has a say in it. The file is
//! there only while learning is on, so that otherwise a hook pays only for one failed `open`.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{AtPath, Home, Result, files};

const FORMAT: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Learning {
    pub images: ImageUse,
    /// Corrections go to the team's server, while this machine is signed in to one.
    pub share: bool,
}

/// What to do with an image that a correction refers to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum ImageUse {
    /// It is never opened.
    Off,
    Describe,
    /// It is described, and a copy stays on this machine.
    Keep,
}

impl Default for Learning {
    fn default() -> Self {
        Self { images: ImageUse::Describe, share: true }
    }
}

impl Learning {
    pub fn file(home: &Home) -> PathBuf {
        home.state().join("learning.json")
    }

    /// `None` while learning is off.
    pub fn load(home: &Home) -> Result<Option<Self>> {
        files::load_json(&Self::file(home), FORMAT)
    }

    /// False if the file cannot be read.
    pub fn is_on(home: &Home) -> bool {
        matches!(Self::load(home), Ok(Some(_)))
    }

    pub fn save(&self, home: &Home) -> Result<()> {
        files::save_json(&Self::file(home), FORMAT, self)
    }

    pub fn remove(home: &Home) -> Result<()> {
        let file = Self::file(home);
        files::if_present(std::fs::remove_file(&file)).map(drop).at("remove", &file)
    }
}
