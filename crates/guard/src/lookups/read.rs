//! The single look-ups that are under way, whichever guard wants them.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use handrail_analysis::{Annotations, Operation};
use handrail_engine::Decision;
use handrail_engine::judging::Pending;
use handrail_mcp_wire::Pages;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{LookupError, References, answer};
use crate::events::Event;
use crate::guard::Guard;
use crate::own_requests::{Purpose, RequestError, tool_call};
use crate::peers;
use crate::waiting::Ticket;

/// Past the deadline, so that another guard can say what it was still waiting for.
const TIME_TO_EXPLAIN: Duration = Duration::from_millis(20);

pub type ReadId = u64;

#[derive(Clone, Serialize, Deserialize)]
pub struct Read {
    pub tool: String,
    pub arguments: Value,
    pub is_record: bool,
}

pub enum Asker {
    /// `key` is the look-up's.
    Call {
        ticket: Ticket,
        key: String,
        since: Instant,
    },
    Peer(Sender<peers::Reply>),
}

pub enum ReadNews {
    Judged(Box<Decision>),
    FromPeer(Result<Value, LookupError>),
}

#[derive(Default)]
pub struct Reads {
    table: BTreeMap<ReadId, Reading>,
    last_id: ReadId,
    pub(super) references: References,
}

struct Reading {
    wanted: Read,
    asker: Asker,
    deadline: Instant,
    state: ReadState,
}

enum ReadState {
    /// The rules have not been asked about it yet.
    New,
    /// Only the list of tools can say whether its tool reads. The next page is yet to be asked for.
    ToList(Pages),
    /// That page has been asked for, with this request.
    Listing(Pages, u64),
    /// Another thread waits for the judge, or for another guard.
    Aside,
    /// The rules allow it. It waits for the client's session and, if it reads a record, for the earlier writes.
    Allowed,
    Sent(u64),
}

impl Reads {
    pub fn is_empty(&self) -> bool {
        self.table.is_empty()
    }

    pub fn deadlines(&self) -> impl Iterator<Item = Instant> {
        self.table.values().map(|reading| reading.deadline)
    }

    /// For a call that was cancelled. What the server is already reading is left to finish.
    pub fn drop_unsent_of(&mut self, call: Ticket) {
        let is_its = |reading: &Reading| matches!(reading.asker, Asker::Call { ticket, .. } if ticket == call);
        self.table.retain(|_, reading| !is_its(reading) || matches!(reading.state, ReadState::Sent(_)));
    }
}

impl Guard {
    /// The asker gets an answer or an error by the deadline, whatever the server does.
    pub fn start_read(&mut self, server: &str, wanted: Read, asker: Asker, deadline: Instant) {
        self.reads.last_id += 1;
        let (id, mut reading) = (self.reads.last_id, Reading { wanted, asker, deadline, state: ReadState::New });
        if !server.eq_ignore_ascii_case(&self.options.server) {
            let (home, server, wanted) = (self.gate.home().clone(), server.to_owned(), reading.wanted.clone());
            self.events
                .after(move || Event::Read(id, ReadNews::FromPeer(peers::read(&home, &server, wanted, deadline))));
            (reading.state, reading.deadline) = (ReadState::Aside, deadline + TIME_TO_EXPLAIN);
        }
        self.reads.table.insert(id, reading);
    }

    /// True if any look-up has moved.
    pub fn advance_reads(&mut self) -> bool {
        let now = Instant::now();
        let can_move = |reading: &Reading| match reading.state {
            _ if now >= reading.deadline => true,
            ReadState::New => true,
            ReadState::ToList(_) => self.own.has_session(),
            ReadState::Allowed => self.own.has_session() && !self.waits_for_writes(reading),
            ReadState::Listing(..) | ReadState::Aside | ReadState::Sent(_) => false,
        };
        let movable: Vec<_> = self.reads.table.iter().filter(|(_, it)| can_move(it)).map(|(id, _)| *id).collect();
        for &id in &movable {
            self.move_read(id, |guard, reading, state| match state {
                _ if now >= reading.deadline => Err(guard.time_out(reading, &state)),
                ReadState::New => guard.check_read(id, &reading.wanted, None),
                ReadState::ToList(pages) => {
                    let request = guard.send_own("tools/list", pages.params.clone(), Purpose::Lookup(id));
                    Ok(ReadState::Listing(pages, request))
                }
                ReadState::Allowed => {
                    let params = tool_call(&reading.wanted.tool, &reading.wanted.arguments.to_string());
                    Ok(ReadState::Sent(guard.send_own("tools/call", params, Purpose::Lookup(id))))
                }
                state => Ok(state),
            });
        }
        !movable.is_empty()
    }

    pub fn take_read_news(&mut self, id: ReadId, news: ReadNews) {
        match news {
            ReadNews::Judged(decision) => self.move_read(id, |_, _, _| allowed_by(&decision)),
            ReadNews::FromPeer(found) => self.finish_read(id, found),
        }
    }

    /// Takes the server's answer to the look-up itself, or a page of its tools.
    pub fn take_read_answer(&mut self, id: ReadId, result: Result<Value, RequestError>) {
        if self.reads.table.get(&id).is_some_and(|reading| matches!(reading.state, ReadState::Sent(_))) {
            return self.finish_read(id, result.map_err(LookupError::from).and_then(answer::data_in));
        }
        self.move_read(id, |guard, reading, state| {
            let (ReadState::Listing(mut pages, _), Ok(page)) = (state, result) else {
                return Err(LookupError::NotARead);
            };
            let mut tools = page.get("tools").and_then(Value::as_array).into_iter().flatten();
            if let Some(tool) = tools.find(|it| it.get("name").is_some_and(|name| *name == reading.wanted.tool)) {
                let hints = tool.get("annotations").and_then(|hints| Annotations::deserialize(hints).ok());
                return guard.check_read(id, &reading.wanted, Some(hints.ok_or(LookupError::NotARead)?));
            }
            let cursor = page.get("nextCursor").and_then(Value::as_str).map(String::from);
            if pages.turn(cursor) { Ok(ReadState::ToList(pages)) } else { Err(LookupError::NotARead) }
        });
    }

    /// Gives the look-up the state that `step` returns, or ends it with the error.
    fn move_read(
        &mut self,
        id: ReadId,
        step: impl FnOnce(&mut Self, &Reading, ReadState) -> Result<ReadState, LookupError>,
    ) {
        let Some(mut reading) = self.reads.table.remove(&id) else { return };
        let state = std::mem::replace(&mut reading.state, ReadState::New);
        match step(self, &reading, state) {
            Ok(state) => drop(self.reads.table.insert(id, Reading { state, ..reading })),
            Err(error) => self.tell_asker(reading, Err(error)),
        }
    }

    /// As if the agent had made the call, except that no pause or mode sets a rule aside.
    fn check_read(&mut self, id: ReadId, wanted: &Read, listed: Option<Annotations>) -> Result<ReadState, LookupError> {
        let mut action = self.call(wanted.tool.clone(), wanted.arguments.clone()).action;
        let Operation::Tool { annotations: hints, .. } = &mut action.operation else {
            return Err(LookupError::NotARead);
        };
        *hints = listed.or(*hints);
        let has_hints = hints.is_some();
        let (mut decision, whereabouts) = self.gate.rules().decide(&action, None);
        // A client need not have listed the tools, and only the list says that `open_nodes` reads.
        if !has_hints && !decision.read_only {
            return Ok(ReadState::ToList(Pages::default()));
        }
        let allowed = allowed_by(&decision)?;
        let Some(brief) = self.gate.rules().brief(&action, None, &decision, &whereabouts) else { return Ok(allowed) };
        let home = self.gate.home().clone();
        self.events.after(move || {
            brief.judge(&home, &mut decision, Pending::can_block);
            Event::Read(id, ReadNews::Judged(Box::new(decision)))
        });
        Ok(ReadState::Aside)
    }

    /// A record has to be read as the earlier writes leave it.
    fn waits_for_writes(&self, reading: &Reading) -> bool {
        reading.wanted.is_record && self.has_open_write()
    }

    fn time_out(&mut self, reading: &Reading, state: &ReadState) -> LookupError {
        match state {
            ReadState::Allowed if self.waits_for_writes(reading) => LookupError::EarlierWrite,
            ReadState::Allowed | ReadState::ToList(_) if !self.own.has_session() => RequestError::NoSession.into(),
            ReadState::Listing(_, request) | ReadState::Sent(request) => {
                self.cancel_own(*request);
                LookupError::TooSlow
            }
            _ => LookupError::TooSlow,
        }
    }

    fn finish_read(&mut self, id: ReadId, found: Result<Value, LookupError>) {
        if let Some(reading) = self.reads.table.remove(&id) {
            self.tell_asker(reading, found);
        }
    }

    fn tell_asker(&mut self, reading: Reading, found: Result<Value, LookupError>) {
        match reading.asker {
            Asker::Peer(peer) => peers::Reply::of_read(found).send_to(&peer),
            Asker::Call { ticket, key, since } => {
                let found = found.map(Arc::new);
                if let (Ok(data), false) = (&found, reading.wanted.is_record) {
                    self.reads.references.keep(key.clone(), data, since);
                }
                self.add_answer(ticket, key, found);
            }
        }
    }
}

fn allowed_by(decision: &Decision) -> Result<ReadState, LookupError> {
    match decision.findings.first() {
        _ if !decision.read_only => Err(LookupError::NotARead),
        Some(finding) if decision.verdict.blocks() => Err(LookupError::BreaksRule(finding.key())),
        _ => Ok(ReadState::Allowed),
    }
}
