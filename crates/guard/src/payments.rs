//! Follows x402 through the guard: a quote, the payment that answers it, and that payment's receipt.

use std::collections::VecDeque;

use handrail_base::json;
use handrail_gate::{Call, Charge};
use handrail_home::Home;
use handrail_mcp_wire::{Key, Message};
use handrail_x402::{Payment, Receipt, Terms};
use memchr::memmem;
use serde_json::Value;

use crate::forwarded::{Awaits, Forwarded, Forwards};
use crate::guard::Options;

/// Of the options quoted, and of the payments that have had no answer. The oldest are forgotten.
const MOST_KEPT: usize = 1024;

pub struct Payments {
    home: Home,
    /// A local server's name stands for its host.
    host: String,
    /// Each with the item that it was quoted for.
    quotes: VecDeque<(String, Terms)>,
    open: VecDeque<Open>,
}

struct Open {
    awaited: Awaited,
    item: String,
    charge: Charge,
}

#[derive(PartialEq)]
enum Awaited {
    Reply(Key),
    Task(String),
    /// The client's next round trip, which repeats this state of the server's.
    Input(Option<Value>),
    /// That round trip is being checked.
    Nothing,
}

impl Payments {
    pub fn new(home: &Home, options: &Options) -> Self {
        let host = options.host.clone().unwrap_or_else(|| options.server.clone());
        Self { home: home.clone(), host, quotes: VecDeque::new(), open: VecDeque::new() }
    }

    /// What the gate has to know about the payment in a request, if there is one.
    pub fn options_of(&mut self, message: &Message) -> Value {
        let carried = Payment::carried_by(&message.params);
        if carried.is_empty() {
            return self.continued_by(message).unwrap_or_default();
        }
        let (item, quotes) = (message.item(), &self.quotes);
        let quoted: Vec<_> = quotes.iter().filter(|(of, _)| *of == item).map(|(_, terms)| terms.clone()).collect();
        Call::options_paying(&Payment::signed(&carried, &quoted, &self.host))
    }

    /// A wallet's call has no nonce, so its next round trip is known by the server's state, once.
    fn continued_by(&mut self, message: &Message) -> Option<Value> {
        let (awaited, item) = (Awaited::Input(message.continues()?), message.item());
        let first = self.open.iter_mut().find(|open| open.awaited == awaited && open.item == item)?;
        first.awaited = Awaited::Nothing;
        Some(Call::options_continuing(first.charge.key()))
    }

    /// For a payment that has been sent, in the request `id` for `item`.
    pub fn sent(&mut self, charge: Charge, id: Option<&Key>, item: &str) {
        let is_earlier_round = |open: &Open| matches!(open.awaited, Awaited::Input(_) | Awaited::Nothing);
        let earlier = self.open.iter().position(|open| open.charge.key() == charge.key() && is_earlier_round(open));
        let earlier = earlier.and_then(|index| self.open.remove(index));
        let charge = earlier.iter().fold(charge, |charge, it| charge.following(&it.charge));
        self.expect(Open { awaited: id.cloned().map_or(Awaited::Nothing, Awaited::Reply), item: item.into(), charge });
    }

    fn expect(&mut self, open: Open) {
        let all = &mut self.open;
        all.push_back(open);
        (all.len() > MOST_KEPT).then(|| all.pop_front()).flatten().into_iter().for_each(|old| old.charge.unanswered());
    }

    /// The newest, as a client may use the id of a cancelled call again.
    fn take(&mut self, awaited: &Awaited) -> Option<Open> {
        let all = &mut self.open;
        all.iter().rposition(|open| open.awaited == *awaited).and_then(|index| all.remove(index))
    }

    /// A line on its way to the client, while the request that it answers is still known.
    pub fn received(&mut self, forwarded: &Forwards, line: &[u8]) -> std::io::Result<()> {
        if self.open.is_empty() && memmem::find(line, b"x402").is_none() {
            return Ok(());
        }
        let Ok(message) = serde_json::from_slice::<Value>(line).or_else(|_| json::read(line)) else { return Ok(()) };
        match (message.get("method"), message.get("id")) {
            (None, Some(id)) => self.follow_reply(forwarded, Key::of(id), &message),
            (Some(method), _) if method == "notifications/tasks" => {
                let params = message.get("params");
                params.and_then(task_id).map_or(Ok(()), |task| self.follow_task(task, params))
            }
            _ => Ok(()),
        }
    }

    fn follow_reply(&mut self, forwarded: &Forwards, key: Key, reply: &Value) -> std::io::Result<()> {
        let (item, task) = match forwarded.open.get(&key) {
            Some(Forwarded { awaits: Awaits::TaskResult { task }, .. }) => (None, Some(task.clone())),
            request => (request.map(|request| request.item.clone()), None),
        };
        item.into_iter().for_each(|item| self.remember_quote(&item, Terms::in_reply(reply)));
        let result = reply.get("result");
        match (self.take(&Awaited::Reply(key)), task) {
            (Some(open), _) => match result.and_then(next_step) {
                Some(awaited) => self.expect(Open { awaited, ..open }),
                None => open.charge.answered(result)?,
            },
            (None, Some(task)) if result.is_some() => self.follow_task(task, result)?,
            (None, _) => self.keep_receipt_in(result)?,
        }
        Ok(())
    }

    /// `news` is the task's status, with its result once it has one, or that result alone.
    fn follow_task(&mut self, task: String, news: Option<&Value>) -> std::io::Result<()> {
        let result = match news.and_then(|news| news.get("status")?.as_str()) {
            None => news,
            Some(status) => match news.and_then(|news| news.get("result")) {
                None if status != "failed" => return Ok(()),
                result => result,
            },
        };
        self.take(&Awaited::Task(task))
            .map_or_else(|| self.keep_receipt_in(result), |open| open.charge.answered(result))
    }

    /// A server that has the wallet may pass its receipt on.
    fn keep_receipt_in(&self, result: Option<&Value>) -> std::io::Result<()> {
        let Some(receipt) = result.and_then(Receipt::in_result) else { return Ok(()) };
        handrail_gate::keep_receipt(&self.home, receipt)
    }

    fn remember_quote(&mut self, item: &str, options: Vec<Terms>) {
        let quotes = &mut self.quotes;
        quotes.retain(|(of, terms)| of != item || !options.contains(terms));
        quotes.extend(options.into_iter().map(|terms| (item.to_owned(), terms)));
        let surplus = quotes.len().saturating_sub(MOST_KEPT);
        quotes.drain(..surplus);
    }

    /// The guard ends. What is still open stays reserved.
    pub fn end(&mut self) {
        self.open.drain(..).for_each(|open| open.charge.unanswered());
    }
}

/// `None` for a final result.
fn next_step(result: &Value) -> Option<Awaited> {
    match result.get("resultType").and_then(Value::as_str) {
        Some("input_required") => Some(Awaited::Input(result.get("requestState").cloned())),
        Some("task") => task_id(result).or_else(|| task_id(result.get("task")?)).map(Awaited::Task),
        _ => task_id(result.get("task")?).map(Awaited::Task),
    }
}

fn task_id(task: &Value) -> Option<String> {
    Some(task.get("taskId")?.as_str()?.to_owned())
}
