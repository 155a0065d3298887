//! The person's switch for learning from corrections.
//!
//! It is not in `config.toml`, which people sync and scripts write, and no project or team has a say in it. The file is
//! there only while learning is on, so that a hook pays one failed look for it otherwise.

use std::path::PathBuf;

use handrail_home::{AtPath, Home, files};
use handrail_journal::{Event, Journal};
use serde::{Deserialize, Serialize};

use crate::corrections::{Result, Trail, kept};

const FORMAT: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Learning {
    pub images: ImageUse,
    /// Corrections go to the team's server, while this machine is signed in to one.
    pub share: bool,
}

/// What becomes of an image that a correction refers to.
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

/// What the person is told beside the switch, in the window and in the terminal alike.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Disclosure {
    pub kept: &'static str,
    pub shared: &'static str,
    pub judged: &'static str,
}

impl Disclosure {
    pub const TEXT: Self = Self {
        kept: "A prompt that reads like a correction is kept, with the action that it corrects, and without mail \
               addresses, phone numbers and keys. Every other prompt is dropped.",
        shared: "While you are signed in to a team, each new correction goes to its server under your name: your words, \
                 the command or edit, and an image's description. If a teammate makes the same one, editors are offered \
                 a rule that quotes you both. Otherwise only you and whoever runs the server can read it.",
        judged: "An image that you refer to is sent to the judge's model to be described. That model is also told of \
                 corrections that bear on what it judges. If your team's server holds the judge, both pass through it.",
    };
}

impl Default for Learning {
    fn default() -> Self {
        Self { images: ImageUse::Describe, share: true }
    }
}

fn path(home: &Home) -> PathBuf {
    home.state().join("learning.json")
}

impl Learning {
    /// `None` while learning is off.
    pub fn load(home: &Home) -> Result<Option<Self>> {
        Ok(files::load_json(&path(home), FORMAT)?)
    }

    /// A file that cannot be read is not a yes.
    pub fn is_on(home: &Home) -> bool {
        matches!(Self::load(home), Ok(Some(_)))
    }

    /// Only for a person: the window, or a command on a terminal. It is journaled.
    pub fn set(home: &Home, learning: Option<Self>, by: &str) -> Result<()> {
        let change = match learning {
            Some(Self { images, share }) => format!("learning from corrections: on, images {images:?}, share {share}"),
            None => "learning from corrections: off".to_owned(),
        };
        let record =
            || Journal::new(home).append(&Event::Standing { by: by.to_owned(), change: change.to_lowercase() });
        let path = path(home);
        match learning {
            Some(learning) => record().and_then(|()| files::save_json(&path, FORMAT, &learning))?,
            None => {
                // Switching off waits for nothing that could fail.
                files::if_present(std::fs::remove_file(&path)).at("remove", &path)?;
                Trail::clear_all(home)?;
                record()?;
            }
        }
        kept::hold_to(home, learning)
    }
}
