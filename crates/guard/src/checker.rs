//! Decides about tool calls, for the client's thread and for those that work beside it.

use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

use handrail_analysis::{Action, Operation};
use handrail_gate::{Call, Check, Decided, Gate, Recorded};
use handrail_home::Home;
use serde_json::Value;

use crate::lookups;
use crate::lookups::References;
use crate::queue::Queue;
use crate::relay::{Relay, lock};

pub struct Checker {
    pub relay: Arc<Relay>,
    pub home: Home,
    pub gate: Mutex<Gate>,
    pub queue: Queue,
    pub references: References,
    /// What the client calls itself, for when no `--agent` was given.
    pub client_name: OnceLock<String>,
    pub cwd: Option<String>,
}

impl Checker {
    pub fn new(relay: Arc<Relay>, gate: Gate) -> Self {
        Self {
            relay,
            home: gate.home().clone(),
            gate: Mutex::new(gate),
            queue: Queue::default(),
            references: References::default(),
            client_name: OnceLock::new(),
            cwd: std::env::current_dir().ok().as_deref().map(handrail_home::facts::text),
        }
    }

    pub fn call(&self, tool: String, arguments: Value) -> Call {
        let options = &self.relay.options;
        let annotations = lock(&self.relay.calls).annotations.get(&tool).copied();
        let app = options.server.clone();
        let mut operation = Operation::Tool { app, tool, arguments, annotations, folders: Vec::new() };
        self.relay.folders.add_to(&mut operation, &self.home);
        Call {
            agent: options.agent.as_ref().or(self.client_name.get()).map_or("mcp", String::as_str).to_owned(),
            started_in: None,
            action: Action { operation, cwd: self.cwd.clone() },
            options: Value::Null,
        }
    }

    /// With no look-up made, and nothing journaled.
    pub fn decide(&self, call: Call) -> Decided {
        lock(&self.gate).decide(call)
    }

    /// Decides again and again, until every look-up that a rule lacked has been made or has failed.
    pub fn decide_fully(self: &Arc<Self>, call: Call, is_wanted: impl Fn() -> bool) -> Decided {
        let deadline = Instant::now() + self.relay.options.timeout;
        let mut decided = self.decide(call);
        while !decided.lookups_needed().is_empty() && is_wanted() {
            let answers = lookups::fetch(self, decided.lookups_needed().into_iter(), deadline, &is_wanted);
            decided = lock(&self.gate).resume(decided, answers);
        }
        self.references.forget_failed(&decided.decision.lookups);
        decided
    }

    /// Any wait for the judge is over by now.
    pub fn record(&self, decided: Decided) -> Recorded {
        let recorded = decided.record_without_judge();
        self.relay.log(&decision_line(&recorded));
        recorded
    }

    /// Whether a relative path in the call may now lead somewhere that its check did not consider.
    pub fn has_new_folder(&self, checked: &Check) -> bool {
        self.relay.folders.have_grown_since(&checked.call.action.operation, &self.home)
    }

    /// Why an approval no longer covers its call, if what it was decided by has changed while the ask waited.
    pub fn outdated(self: &Arc<Self>, approved: &Check) -> Option<String> {
        if self.has_new_folder(approved) {
            return Some(
                "the server was given another folder while the ask waited, so the call has to be made again".into(),
            );
        }
        if approved.decision.lookups.is_empty() {
            return None;
        }
        let now = self.decide_fully(approved.call.clone(), || true);
        let has_failed = |checked: &Check| checked.decision.lookups.iter().find_map(|lookup| lookup.cause.clone());
        if let Some(cause) = has_failed(&now).filter(|_| has_failed(approved).is_none()) {
            return Some(format!("what was looked up could not be read again after the approval ({cause})"));
        }
        let was_named = |key| approved.decision.findings.iter().any(|finding| finding.key() == key);
        let asks_more = now.decision.verdict.blocks() && !now.decision.deciding().all(|it| was_named(it.key()));
        (now.digest() != approved.digest() || now.decision.verdict > approved.decision.verdict || asks_more)
            .then(|| "the record changed while the ask waited, so the call has to be made and checked again".to_owned())
    }
}

/// The arguments stay out of it, because clients keep a server's stderr in logs of their own.
fn decision_line(Check { id, call, decision, .. }: &Check) -> String {
    let tool = match &call.action.operation {
        Operation::Tool { tool, .. } => tool.as_str(),
        _ => "",
    };
    let rules = decision.findings.iter().map(|finding| format!(" {}", finding.key()));
    let monitored =
        decision.monitored.iter().map(|it| format!(" (monitor: would {} {})", it.response.name(), it.key()));
    let faults = decision.errors.iter().chain(&decision.warnings).map(|fault| format!(" ({fault})"));
    let notes: String = rules.chain(monitored).chain(faults).collect();
    let dry_run = if decision.dry_run { " (dry run)" } else { "" };
    format!("{} {tool} {id}{dry_run}{}", decision.verdict.name(), handrail_base::redact::text(&notes))
}
