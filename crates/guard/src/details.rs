//! With `--decision-meta`, each tool result says in its `_meta` how the call was decided.

use handrail_analysis::Operation;
use handrail_engine::Finding;
use handrail_gate::Check;
use handrail_mcp_wire::{Key, Object};
use serde_json::{Value, json};

use crate::forwarded::FollowUps;

const META_KEY: &str = "handrail/decision";

/// `None` unless they are wanted.
pub struct Details(Option<FollowUps<(Key, Value)>>);

impl Details {
    pub fn new(are_wanted: bool) -> Self {
        Self(are_wanted.then(FollowUps::default))
    }

    pub fn note(&mut self, call: Option<&Key>, checked: &Check) {
        let (Some(noted), Some(key)) = (&mut self.0, call) else { return };
        let Operation::Tool { app, tool, .. } = &checked.call.action.operation else { return };
        let finding = |Finding { map, rule, response, text, owner, .. }: &Finding| json!({"map": map, "rule": rule, "response": response, "text": text, "owner": owner});
        let decision = &checked.decision;
        let details = json!({
            "check": checked.id, "server": app, "tool": tool, "verdict": decision.verdict,
            "read_only": decision.read_only, "risk": decision.risk,
            "findings": decision.findings.iter().map(finding).collect::<Vec<_>>(),
        });
        noted.take(|(cancelled, _)| cancelled == key);
        noted.remember((key.clone(), details));
    }

    /// The new bytes of a line that is the result of a noted call.
    pub fn add_to(&mut self, line: &[u8]) -> Option<Vec<u8>> {
        let noted = self.0.as_mut()?;
        let mut answer = Object::read(line).filter(|message| message.raw("method").is_none())?;
        let key = Key::of_raw(answer.raw("id")?)?;
        let (_, details) = noted.take(|(call, _)| *call == key)?;
        let mut result: Object = answer.get("result")?;
        result.change("_meta", |meta| meta.set(META_KEY, &details));
        answer.set("result", &result);
        Some(format!("{answer}\n").into_bytes())
    }
}
