//! Handles what the server sends. It is forwarded as it came, apart from a nudge added to a result.

use handrail_base::redact;
use handrail_mcp_wire as wire;
use handrail_mcp_wire::{Envelope, Frame, INTERNAL_ERROR, Key};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::forwarded::{Approval, Awaits, Continuation};
use crate::guard::Guard;
use crate::nudge::Nudge;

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

impl Guard {
    pub fn take_from_server(&mut self, frame: Frame) {
        if let Frame::Line(line) = &frame {
            self.watcher.received(line).iter().for_each(|note| self.log(note));
            if let Err(error) = self.payments.received(&self.forwarded, line) {
                self.log(&format!("a receipt is not kept: {error}"));
            }
        }
        if self.take_own_answer(&frame) {
            return;
        }
        let line = match frame {
            Frame::Line(line) => line,
            Frame::TooLong(envelope) => return self.refuse_long(&envelope),
        };
        let first = line.trim_ascii_start().first();
        if first == Some(&b'{') {
            let changed = match serde_json::from_slice::<Reply>(line) {
                Ok(reply) => self.follow(line, &reply),
                Err(_) => {
                    self.close_request(&Envelope::of(line));
                    None
                }
            };
            self.write_to_client(changed.as_deref().unwrap_or(line));
        } else if let Ok(batch) = serde_json::from_slice::<Vec<&RawValue>>(line) {
            batch.iter().for_each(|reply| drop(self.close_request(&Envelope::of(reply.get().as_bytes()))));
            self.write_to_client(line);
        } else if first.is_some() {
            // A banner or a log line would break some clients.
            self.log(&format!("the server printed: {}", redact::text(&String::from_utf8_lossy(line.trim_ascii()))));
        }
    }

    fn refuse_long(&mut self, envelope: &Envelope) {
        let why = "Handrail did not forward the server's message: it is over 64 MiB.";
        self.log(why);
        if let Some(raw_id) = self.close_request(envelope) {
            self.reply(wire::error(&raw_id, INTERNAL_ERROR, why));
        }
    }

    /// Forgets the request that a message answers, and gives its id.
    fn close_request(&mut self, envelope: &Envelope) -> Option<String> {
        let key = Key::of_raw(envelope.answered_id()?)?;
        self.forwarded.open.remove(&key).map(|request| request.raw_id)
    }

    /// Takes note of a message, and gives its new bytes if it has to change.
    fn follow(&mut self, line: &[u8], reply: &Reply) -> Option<Vec<u8>> {
        // A message with a method is never a reply, whatever its id.
        if let Some(method) = &reply.method {
            if method == "notifications/tools/list_changed" {
                // Until the new list is seen, a hint that a tool only reads is no longer trusted.
                self.forwarded.annotations.retain(|_, hints| hints.read_only_hint != Some(true));
            }
            return None;
        }
        let request = self.forwarded.open.remove(&Key::of_raw(reply.id?.get())?)?;
        let result = reply.result?;
        match request.awaits {
            Awaits::Nothing | Awaits::ToolResult { nudge: None, approval: None } => None,
            Awaits::ToolList => {
                self.remember_annotations(result);
                None
            }
            Awaits::ToolResult { nudge, approval } => {
                self.follow_tool_result(line, result, nudge.map(|it| *it), approval)
            }
            Awaits::TaskResult { task } => {
                let progress: Progress = serde_json::from_str(result.get()).ok()?;
                let finished = if progress.status.is_some() { progress.result? } else { result };
                let (_, nudge) = self.forwarded.task_nudges.take(|(id, _)| *id == task)?;
                nudge.deliver(&self.late, line, finished)
            }
        }
    }

    /// A nudge belongs on the final result, which this may not be.
    fn follow_tool_result(
        &mut self,
        line: &[u8],
        result: &RawValue,
        nudge: Option<Nudge>,
        approval: Option<Approval>,
    ) -> Option<Vec<u8>> {
        let progress: Progress = serde_json::from_str(result.get()).unwrap_or_default();
        if progress.result_type.as_deref() == Some("input_required") {
            let continuation = Continuation { approval: approval?, request_state: progress.request_state };
            self.forwarded.continuations.remember(continuation);
            return None;
        }
        let nested_task = progress.task.as_ref().and_then(|task| Some(task.get("taskId")?.as_str()?.to_owned()));
        match nested_task.or(progress.task_id.filter(|_| progress.result_type.as_deref() == Some("task"))) {
            Some(task) => {
                self.forwarded.task_nudges.remember((task, nudge?));
                None
            }
            None => nudge?.deliver(&self.late, line, result),
        }
    }

    fn remember_annotations(&mut self, result: &RawValue) {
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
        for tool in list.tools {
            match serde_json::from_value(tool.annotations) {
                Ok(hints) => self.forwarded.annotations.insert(tool.name, hints),
                Err(_) => self.forwarded.annotations.remove(&tool.name),
            };
        }
    }
}
