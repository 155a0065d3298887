//! The guard's part in late nudges. One guard serves one agent session, so it is the session.

use handrail_home::Home;
use handrail_home::late::{Mailbox, Progress};

pub struct Late {
    pub session: String,
    mailbox: Mailbox,
    /// Until a call may be nudged later, no result costs a look at the disk.
    is_in_use: bool,
}

impl Late {
    pub fn new(home: &Home) -> Self {
        let session = format!("guard {}", handrail_home::new_id());
        Self { mailbox: Mailbox::of(home, &session), session, is_in_use: false }
    }

    pub fn is_in_use(&self) -> bool {
        self.is_in_use
    }

    /// For a call that is being sent. Its nudges are due once its result has come.
    pub fn expect(&mut self, check: &str) -> handrail_home::Result<()> {
        self.is_in_use = true;
        self.mailbox.expect(check, check, Progress::Passed)
    }

    /// `text`, and then the nudges that are due. `finished` is the check whose result this goes with.
    pub fn add_to(&self, text: Option<&str>, finished: Option<&str>) -> Option<String> {
        let finished = finished.map(|check| move || check.to_owned());
        let late = self.is_in_use().then(|| self.mailbox.take(finished, || false)).flatten();
        text.map(String::from).into_iter().chain(late).reduce(|text, late| format!("{text}\n\n{late}"))
    }
}
