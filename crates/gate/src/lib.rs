//! The one path that every action takes, whichever entrance it came by: decide, journal, and ask if need be.

mod checked;
pub mod listing;
mod prompted;
mod rules;

pub use checked::{Asking, Call, Checked, OnError, Ruling, Waiting};
pub use handrail_hub_wire::Canceller;
use handrail_store::journal::{self, Event, Journal};
use handrail_store::standing::Standing;
use handrail_store::{Home, Timestamp};
pub use prompted::Prompted;
pub use rules::{Draft, Rules, Whereabouts};

pub struct Gate {
    home: Home,
    journal: Journal,
    rules: Rules,
}

impl Gate {
    pub fn new(home: Home) -> Self {
        Self { journal: Journal::new(&home), rules: Rules::new(home.clone()), home }
    }

    pub fn rules(&mut self) -> &mut Rules {
        &mut self.rules
    }

    /// Decides, and writes the record before anyone learns the verdict.
    pub fn check(&mut self, call: Call) -> Checked {
        let mut checked = self.decide(call);
        self.write_down(&mut checked);
        checked
    }

    fn decide(&mut self, call: Call) -> Checked {
        let (mut decision, whereabouts) = self.rules.decide(&call.action, call.started_in.as_deref());
        let mut standing = Standing::default();
        if !decision.findings.is_empty() {
            match Standing::load(&self.home, Timestamp::now()) {
                Ok(loaded) => standing = loaded,
                Err(error) => decision.warnings.push(format!("{error}. No grant or pause applies.")),
            }
        }
        if standing.pause.is_some() {
            decision.pause();
        }
        Checked { id: journal::new_check_id(), call, whereabouts, decision, standing, home: self.home.clone() }
    }

    fn write_down(&mut self, checked: &mut Checked) {
        let event = Event::Check {
            id: checked.id.clone(),
            agent: checked.call.agent.clone(),
            project: checked.whereabouts.project.clone(),
            action: Box::new(checked.call.action.clone()),
            digest: checked.decision.is_own_stop().then(|| checked.digest()),
            decision: Box::new(checked.decision.clone()),
        };
        if let Err(error) = self.journal.append(&event) {
            checked.decision.errors.push(format!("the journal cannot be written: {error}"));
        }
    }
}
