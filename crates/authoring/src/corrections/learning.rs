//! Switching learning from corrections on and off.

use handrail_home::Home;
use handrail_journal::{Event, Journal};
use serde::Serialize;

use crate::Result;
use crate::corrections::{Learning, Trail, kept};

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
                 corrections that are relevant to what it judges. If your team's server provides the judge, both \
                 pass through it.",
    };
}

/// Only for a person: the window, or a command on a terminal. It is journaled.
pub fn set_learning(home: &Home, learning: Option<Learning>, by: &str) -> Result<()> {
    let change = match learning {
        Some(Learning { images, share }) => format!("learning from corrections: on, images {images:?}, share {share}"),
        None => "learning from corrections: off".to_owned(),
    };
    let record = || Journal::new(home).append(&Event::Standing { by: by.to_owned(), change: change.to_lowercase() });
    match learning {
        Some(learning) => record().and_then(|()| learning.save(home))?,
        None => {
            // Switching off waits for nothing that could fail.
            Learning::remove(home)?;
            Trail::clear_all(home)?;
            record()?;
        }
    }
    kept::prune(home, learning)
}
