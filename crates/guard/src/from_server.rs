//! Handles what the server sends. It is forwarded as it came, apart from a nudge added to a result.

use handrail_base::redact;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::calls::{Approval, Awaits, Continuation};
use crate::framing::{Envelope, Frame};
use crate::message::{INTERNAL_ERROR, Key};
use crate::nudge::Nudge;
use crate::relay::{Relay, lock};
use crate::{own_requests, replies};

#[derive(Deserialize)]
struct Reply<'a> {
    #[serde(borrow)]
    id: Option<&'a RawValue>,
    method: Option<String>,
    #[serde(borrow)]
    result: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Progress<'a> {
    result_type: Option<String>,
    request_state: Option<Value>,
    task_id: Option<String>,
    /// Where the 2025 generation puts the task.
    task: Option<Value>,
    status: Option<String>,
    /// The tool's own result, inside a finished task.
    #[serde(borrow)]
    result: Option<&'a RawValue>,
}

pub fn handle(relay: &Relay, frame: Frame) {
    if let Frame::Line(line) = &frame {
        relay.watcher.received(line).iter().for_each(|note| relay.log(note));
        relay.payments.received(relay, line);
    }
    if own_requests::take_answer(relay, &frame) {
        return;
    }
    let line = match frame {
        Frame::Line(line) => line,
        Frame::TooLong(envelope) => return refuse_long(relay, &envelope),
    };
    let first = line.trim_ascii_start().first();
    if first == Some(&b'{') {
        let changed = match serde_json::from_slice::<Reply>(line) {
            Ok(reply) => follow(relay, line, &reply),
            Err(_) => {
                settle(relay, &Envelope::of(line));
                None
            }
        };
        relay.write_to_client(changed.as_deref().unwrap_or(line));
    } else if let Ok(batch) = serde_json::from_slice::<Vec<&RawValue>>(line) {
        batch.iter().for_each(|reply| drop(settle(relay, &Envelope::of(reply.get().as_bytes()))));
        relay.write_to_client(line);
    } else if first.is_some() {
        // A banner or a log line would break some clients.
        relay.log(&format!("the server printed: {}", redact::text(&String::from_utf8_lossy(line.trim_ascii()))));
    }
}

fn refuse_long(relay: &Relay, envelope: &Envelope) {
    let why = "Handrail did not forward the server's message: it is over 64 MiB.";
    relay.log(why);
    if let Some(raw_id) = settle(relay, envelope) {
        relay.reply(replies::error(&raw_id, INTERNAL_ERROR, why));
    }
}

/// Forgets the request that a message answers, and gives its id.
fn settle(relay: &Relay, envelope: &Envelope) -> Option<String> {
    let key = Key::of_raw(envelope.id.as_deref().filter(|_| !envelope.has_method)?)?;
    lock(&relay.calls).forwarded.remove(&key).map(|request| request.raw_id)
}

/// Takes note of a message, and gives its new bytes if it has to change.
fn follow(relay: &Relay, line: &[u8], reply: &Reply) -> Option<Vec<u8>> {
    // A message with a method is never a reply, whatever its id.
    if let Some(method) = &reply.method {
        if method == "notifications/tools/list_changed" {
            // Until the new list is seen, a hint that a tool only reads is no longer trusted.
            lock(&relay.calls).annotations.retain(|_, hints| hints.read_only_hint != Some(true));
        }
        return None;
    }
    let request = lock(&relay.calls).forwarded.remove(&Key::of_raw(reply.id?.get())?)?;
    let result = reply.result?;
    match request.awaits {
        Awaits::Nothing | Awaits::ToolResult { nudge: None, approval: None } => None,
        Awaits::ToolList => {
            remember_annotations(relay, result);
            None
        }
        Awaits::ToolResult { nudge, approval } => follow_tool_result(relay, line, result, nudge, approval),
        Awaits::TaskResult { task } => {
            let progress: Progress = serde_json::from_str(result.get()).ok()?;
            let finished = if progress.status.is_some() { progress.result? } else { result };
            let (_, nudge) = lock(&relay.calls).task_nudges.take(|(id, _)| *id == task)?;
            nudge.deliver(&relay.late, line, finished)
        }
    }
}

/// A nudge belongs on the final result, which this may not be.
fn follow_tool_result(
    relay: &Relay,
    line: &[u8],
    result: &RawValue,
    nudge: Option<Nudge>,
    approval: Option<Approval>,
) -> Option<Vec<u8>> {
    let progress: Progress = serde_json::from_str(result.get()).unwrap_or_default();
    if progress.result_type.as_deref() == Some("input_required") {
        let continuation = Continuation { approval: approval?, request_state: progress.request_state };
        lock(&relay.calls).continuations.remember(continuation);
        return None;
    }
    let nested_task = progress.task.as_ref().and_then(|task| Some(task.get("taskId")?.as_str()?.to_owned()));
    match nested_task.or(progress.task_id.filter(|_| progress.result_type.as_deref() == Some("task"))) {
        Some(task) => {
            lock(&relay.calls).task_nudges.remember((task, nudge?));
            None
        }
        None => nudge?.deliver(&relay.late, line, result),
    }
}

fn remember_annotations(relay: &Relay, result: &RawValue) {
    #[derive(Deserialize)]
    struct List {
        tools: Vec<Tool>,
    }
    #[derive(Deserialize)]
    struct Tool {
        name: String,
        #[serde(default)]
        annotations: Value,
    }
    let Ok(list) = serde_json::from_str::<List>(result.get()) else { return };
    let mut calls = lock(&relay.calls);
    for tool in list.tools {
        match serde_json::from_value(tool.annotations) {
            Ok(hints) => calls.annotations.insert(tool.name, hints),
            Err(_) => calls.annotations.remove(&tool.name),
        };
    }
}
