//! With `--decision-meta`, each tool result says in its `_meta` how the call was decided.

use std::sync::Mutex;

use handrail_analysis::Operation;
use handrail_engine::Finding;
use handrail_gate::Check;
use serde_json::{Value, json};

use crate::calls::FollowUps;
use crate::message::Key;
use crate::object::Object;
use crate::relay::lock;

const META_KEY: &str = "handrail/decision";

/// `None` unless they are wanted.
pub struct Details(Option<Mutex<FollowUps<(Key, Value)>>>);

impl Details {
    pub fn new(are_wanted: bool) -> Self {
        Self(are_wanted.then(Mutex::default))
    }

    pub fn note(&self, call: Option<&(Key, String)>, checked: &Check) {
        let (Some(noted), Some((key, _))) = (&self.0, call) else { return };
        let Operation::Tool { app, tool, .. } = &checked.call.action.operation else { return };
        let finding = |Finding { map, rule, response, text, owner, .. }: &Finding| json!({"map": map, "rule": rule, "response": response, "text": text, "owner": owner});
        let decision = &checked.decision;
        let details = json!({
            "check": checked.id, "server": app, "tool": tool, "verdict": decision.verdict,
            "read_only": decision.read_only, "risk": decision.risk,
            "findings": decision.findings.iter().map(finding).collect::<Vec<_>>(),
        });
        let mut noted = lock(noted);
        noted.take(|(cancelled, _)| cancelled == key);
        noted.remember((key.clone(), details));
    }

    /// The new bytes of a line that is the result of a noted call.
    pub fn add_to(&self, line: &[u8]) -> Option<Vec<u8>> {
        let noted = self.0.as_ref()?;
        let mut answer = Object::read(line).filter(|message| message.raw("method").is_none())?;
        let key = Key::of_raw(answer.raw("id")?)?;
        let (_, details) = lock(noted).take(|(call, _)| *call == key)?;
        let mut result: Object = answer.get("result")?;
        result.change("_meta", |meta| meta.set(META_KEY, &details));
        answer.set("result", &result);
        Some(answer.to_string().into_bytes())
    }
}
