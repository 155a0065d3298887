//! All that one guard knows. Only the event loop's thread touches it.

use std::time::{Duration, Instant};

use handrail_analysis::{Action, Operation};
use handrail_gate::{Call, Check, Decided, Gate, Recorded};
use handrail_home::Home;
use handrail_mcp_wire as wire;
use serde_json::Value;

use crate::details::Details;
use crate::events::Events;
use crate::folders::Folders;
use crate::forwarded::Forwards;
use crate::late::Late;
use crate::lookups::Reads;
use crate::own_requests::OwnRequests;
use crate::payments::Payments;
use crate::pipes::{Outbox, Output};
use crate::waiting::WaitingCalls;
use crate::watch::Watcher;

/// A client that leaves this much of the guard's own replies unread is not read from either.
const MOST_UNREAD_REPLY_BYTES: usize = 64 << 10;

pub struct Options {
    /// The name that maps know this server by.
    pub server: String,
    /// Where a remote server is.
    pub host: Option<String>,
    pub agent: Option<String>,
    /// `None` takes the wait from the settings.
    pub ask_wait: Option<Duration>,
    /// How long the look-ups of one call may take together.
    pub timeout: Duration,
    /// The guard's id among those that are running.
    pub registered_as: Option<String>,
    /// Add how each call was decided to its result.
    pub decision_meta: bool,
}

pub struct Guard {
    pub options: Options,
    pub gate: Gate,
    pub cwd: Option<String>,
    /// What the client calls itself, for when no `--agent` was given.
    pub client_name: Option<String>,
    pub events: Events,
    pub to_client: Outbox,
    pub to_server: Outbox,
    unread_reply_bytes: usize,
    /// The guard is shutting down, so no call may start to wait.
    pub is_ending: bool,
    /// How many cancelled calls another thread still has to send back, so that their ends can be journaled.
    pub cancelled_elsewhere: usize,
    pub waiting: WaitingCalls,
    pub forwarded: Forwards,
    pub reads: Reads,
    pub own: OwnRequests,
    pub folders: Folders,
    pub watcher: Watcher,
    pub details: Details,
    pub late: Late,
    pub payments: Payments,
}

impl Guard {
    pub fn new(
        home: Home,
        of_gate: handrail_gate::Options,
        options: Options,
        folders: Folders,
        events: Events,
        [to_client, to_server]: [Output; 2],
    ) -> Self {
        let late = Late::new(&home);
        let (session, circumstances) = (Some(late.session.clone()), handrail_gate::Circumstances::of_new_guard());
        Self {
            details: Details::new(options.decision_meta),
            payments: Payments::new(&home, &options),
            watcher: Watcher::new(of_gate.entrance.server().cloned()),
            gate: Gate::new(home, handrail_gate::Options { session, circumstances, ..of_gate }),
            cwd: std::env::current_dir().ok().as_deref().map(handrail_home::places::text),
            client_name: None,
            to_client: Outbox::new(to_client),
            to_server: Outbox::new(to_server),
            unread_reply_bytes: 0,
            is_ending: false,
            cancelled_elsewhere: 0,
            waiting: WaitingCalls::default(),
            forwarded: Forwards::default(),
            reads: Reads::default(),
            own: OwnRequests::new(),
            options,
            events,
            folders,
            late,
        }
    }

    pub fn is_idle(&self) -> bool {
        self.waiting.is_empty() && self.reads.is_empty()
    }

    pub fn next_deadline(&self) -> Option<Instant> {
        self.waiting.deadlines().chain(self.reads.deadlines()).min()
    }

    /// Takes every call and look-up as far as it can go. `has_caught_up` says that all that the client has sent is
    /// handled, so that no cancellation can still be on its way.
    pub fn advance(&mut self, has_caught_up: bool) {
        while self.advance_reads() | self.advance_calls(has_caught_up) {}
    }

    /// The first step of shutting down. It drops the calls that wait, and closes the server's input.
    pub fn stop_sending(&mut self) {
        self.is_ending = true;
        self.drop_unsent();
        self.to_server.close();
    }

    pub fn call(&self, tool: String, arguments: Value) -> Call {
        let annotations = self.forwarded.annotations.get(&tool).copied();
        let app = self.options.server.clone();
        let mut operation = Operation::Tool { app, tool, arguments, annotations, folders: Vec::new() };
        self.folders.add_to(&mut operation, self.gate.home());
        Call {
            agent: self.options.agent.as_ref().or(self.client_name.as_ref()).map_or("mcp", String::as_str).to_owned(),
            started_in: None,
            action: Action { operation, cwd: self.cwd.clone() },
            options: Value::Null,
        }
    }

    /// It never waits for the judge: that is over by now, or the call is refused.
    pub fn record(&self, decided: Decided) -> Recorded {
        let recorded = decided.record_without_judge();
        self.log(&decision_line(&recorded));
        recorded
    }

    /// For any line but a checked call's.
    pub fn forward(&mut self, line: &[u8]) {
        self.watcher.sent(line);
        self.to_server.send(line);
    }

    /// Sends the client a message of the guard's own.
    pub fn reply(&mut self, message: String) {
        self.unread_reply_bytes += message.len();
        self.write_to_client((message + "\n").as_bytes());
    }

    pub fn write_to_client(&mut self, line: &[u8]) {
        let detailed = self.details.add_to(line);
        let line = detailed.as_deref().unwrap_or(line);
        self.to_client.send(line);
        // A server's last line may lack its end, and one of ours may follow it.
        if !line.ends_with(b"\n") {
            self.to_client.send(b"\n");
        }
    }

    pub fn flush(&mut self) {
        self.to_server.flush();
        self.to_client.flush();
        if !self.to_client.is_backed_up() {
            self.unread_reply_bytes = 0;
        }
    }

    /// The server's unread answers do not count, because a client may write all its requests before it reads any.
    pub fn has_room_for_requests(&self) -> bool {
        let is_flooded = self.to_client.is_backed_up() && self.unread_reply_bytes > MOST_UNREAD_REPLY_BYTES;
        !is_flooded && !self.to_server.is_backed_up()
    }

    pub fn log(&self, line: &str) {
        wire::log(&self.options.server, line);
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
    let problems = decision.errors.iter().chain(&decision.warnings).map(|problem| format!(" ({problem})"));
    let notes: String = rules.chain(monitored).chain(problems).collect();
    let dry_run = if decision.dry_run { " (dry run)" } else { "" };
    format!("{} {tool} {id}{dry_run}{}", decision.verdict.name(), handrail_base::redact::text(&notes))
}
