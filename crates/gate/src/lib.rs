//! The one path that every action takes, whichever entrance it came by: decide, journal, and ask if need be.

mod checked;
mod rules;

pub use checked::{Asking, Call, Checked, OnError, Ruling, Waiting};
pub use handrail_hub_wire::Canceller;
use handrail_store::Home;
use handrail_store::journal::{self, Event, Journal};
pub use rules::Rules;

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
        let (mut decision, project) = self.rules.decide(&call.action, call.started_in.as_deref());
        let id = journal::new_check_id();
        let event = Event::Check {
            id: id.clone(),
            agent: call.agent.clone(),
            project: project.clone(),
            action: Box::new(call.action.clone()),
            decision: Box::new(decision.clone()),
        };
        if let Err(error) = self.journal.append(&event) {
            decision.errors.push(format!("the journal cannot be written: {error}"));
        }
        Checked { id, call, project, decision, home: self.home.clone() }
    }
}
