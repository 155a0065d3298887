//! Problems that do not stop the hub, and that the person is shown for as long as they last.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use handrail_base::text;
use handrail_home::Home;
use handrail_journal::Journal;

use crate::listening;

const LOOK_AGAIN_AFTER: Duration = Duration::from_secs(2);

/// Each has its cause.
pub enum Warning {
    Journal(String),
    Connections(String),
}

pub struct Warnings {
    /// This file changes with each record.
    journal_head: PathBuf,
    /// With the head's content at the time.
    journal: Option<(String, Option<Vec<u8>>)>,
    connections: Option<String>,
    next_look: Instant,
}

impl Warnings {
    /// Checks the journal first, since hooks could report nothing while no hub was running.
    pub fn new(home: &Home) -> Self {
        let head = home.journal().join("head");
        let opened = Journal::new(home).check_access();
        let mut warnings = Self { journal_head: head, journal: None, connections: None, next_look: Instant::now() };
        warnings.watch_journal(&opened);
        warnings
    }

    /// Warns if this write to the journal failed.
    pub fn watch_journal<T>(&mut self, written: &handrail_home::Result<T>) {
        if let Err(error) = written {
            self.add(Warning::Journal(error.to_string()));
        }
    }

    pub fn add(&mut self, warning: Warning) {
        match warning {
            Warning::Journal(cause) => {
                let cause = text::one_line(&cause, 300);
                let message = format!("The journal cannot be written, so actions go unrecorded: {cause}");
                self.journal = Some((message, fs::read(&self.journal_head).ok()));
            }
            Warning::Connections(cause) => self.connections = Some(cause),
        }
        self.next_look = Instant::now() + LOOK_AGAIN_AFTER;
    }

    pub fn next_look(&self) -> Option<Instant> {
        (self.journal.is_some() || self.connections.is_some()).then_some(self.next_look)
    }

    /// The journal's warning is over once a record has been written.
    pub fn drop_ended(&mut self) {
        if self.next_look().is_none_or(|due| due > Instant::now()) {
            return;
        }
        let head = &self.journal_head;
        self.journal.take_if(|(_, then)| fs::read(head).is_ok_and(|now| !now.is_empty() && Some(now) != *then));
        self.connections.take_if(|_| listening::shortage().is_none());
        self.next_look = Instant::now() + LOOK_AGAIN_AFTER;
    }

    pub fn messages(&self) -> Vec<String> {
        self.journal.iter().map(|(message, _)| message).chain(&self.connections).cloned().collect()
    }
}
