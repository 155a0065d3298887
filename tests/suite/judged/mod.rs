//! Judged rules on their way through the hook, the guard and the other entrances. Only the model is scripted.

mod blocking;
mod entrances;
mod guard;
mod late;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use serde_json::{Value, json};

use crate::support::model::{Reply, Request, Scripted};
use crate::support::{Run, Running, Sandbox, eventually};

pub const REASON: &str = "It writes a raw colour.";
pub const FIX: &str = "Use var(--danger) here.";

/// The rule's text is its id, which tells the scripted model how to behave.
pub fn rule(id: &str, response: &str, keys: &str) -> String {
    format!("[[rule]]\nid = '{id}'\ntext = 'Rule <{id}>.'\nresponse = '{response}'\njudge = true\n{keys}\n")
}

/// Any action that holds the word `crimson` breaks the rule.
pub fn by_the_action(request: &Request) -> Reply {
    if request.data().contains("crimson") { Reply::violates(REASON, FIX) } else { Reply::complies() }
}

pub struct Judged {
    pub sandbox: Sandbox,
    pub model: Scripted,
    /// Until it is set, a rule whose id starts with `slow` gets no answer.
    is_released: Arc<AtomicBool>,
    hub: OnceLock<Running>,
}

impl Judged {
    pub fn without_hub(rules: &[String]) -> Self {
        let (sandbox, is_released) = (Sandbox::new(), Arc::<AtomicBool>::default());
        let release = Arc::clone(&is_released);
        let model = Scripted::start(move |request| {
            let is = |start: &str| request.instructions().contains(&format!("Rule <{start}"));
            if is("slow") {
                eventually("the test to let the judge answer", || release.load(Ordering::SeqCst).then_some(()));
            }
            match () {
                _ if is("hangs") => Reply::Hang,
                _ if is("garbles") => Reply::Text("complies".into()),
                _ if is("refuses") => Reply::Refusal,
                _ if is("fails") => Reply::status(500, "out of memory"),
                _ => by_the_action(request),
            }
        });
        sandbox.write(".handrail/maps/style.toml", rules.concat());
        model.set_up(&sandbox);
        Self { sandbox, model, is_released, hub: OnceLock::new() }
    }

    pub fn new(rules: &[String]) -> Self {
        let judged = Self::without_hub(rules);
        judged.start_hub();
        judged
    }

    pub fn start_hub(&self) {
        self.hub.get_or_init(|| self.sandbox.start_hub());
    }

    pub fn release(&self) {
        self.is_released.store(true, Ordering::SeqCst);
    }

    /// Claude Code's payload for a write of `a.css`, which is the call `call` of the session `one`.
    pub fn write(&self, call: &str, content: &str) -> Value {
        let payload = self.sandbox.payload("Write", json!({"file_path": "a.css", "content": content}));
        with(&serde_json::from_str(&payload).unwrap(), json!({"session_id": "one", "tool_use_id": call}))
    }

    /// All that the hook prints for its agent.
    pub fn hook(&self, flags: &[&str], payload: &Value) -> String {
        self.sandbox.handrail(&["hook", "claude-code"]).args(flags).run_with(payload.to_string()).succeeded().stdout
    }

    /// The journal, once no verdict is still to come.
    pub fn settled_log(&self) -> Vec<Value> {
        eventually("the judge's verdicts", || {
            Some(self.sandbox.log()).filter(|log| !json!(log).to_string().contains("\"later\""))
        })
    }
}

pub fn with(payload: &Value, fields: Value) -> Value {
    let mut payload = payload.clone();
    payload.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    payload
}
