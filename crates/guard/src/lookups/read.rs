//! One look-up on the guard's own server, whichever guard wants it.

use std::collections::HashSet;
use std::time::Instant;

use handrail_analysis::{Annotations, Operation};
use handrail_engine::Decision;
use handrail_engine::judging::Pending;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::answer;
use crate::checker::Checker;
use crate::own_requests::{Request, wait_until};
use crate::relay::{Relay, lock};

#[derive(Serialize, Deserialize)]
pub struct Read {
    pub tool: String,
    pub arguments: Value,
    pub is_record: bool,
}

/// The data in the tool's answer. `None` if the time ran out.
pub fn read(checker: &Checker, wanted: Read, deadline: Instant) -> Result<Option<Value>, String> {
    let (relay, arguments) = (&checker.relay, wanted.arguments.to_string());
    let decision = judge(checker, &wanted, deadline);
    if !decision.read_only {
        return Err(
            "it was refused, because it is not a read. If it is one, say so under [tools] in config.toml".into()
        );
    }
    if let Some(finding) = decision.findings.first().filter(|_| decision.verdict.blocks()) {
        return Err(format!("it was refused, because it breaks the rule {}", finding.key()));
    }
    // The record has to be read as those writes leave it.
    if wanted.is_record && wait_until(relay, deadline, |calls| (!calls.has_open_write()).then_some(())).is_none() {
        return Err("an earlier write to the server had not finished in time".into());
    }
    let sent = Request::tool_call(relay, &wanted.tool, &arguments, deadline)?.send(relay);
    sent.answer(relay, deadline).map(|result| answer::data_in(result?)).transpose()
}

/// As if the agent had made the call, except that no pause or mode sets a rule aside.
fn judge(checker: &Checker, wanted: &Read, deadline: Instant) -> Decision {
    let mut action = checker.call(wanted.tool.clone(), wanted.arguments.clone()).action;
    let decided = lock(&checker.gate).rules().decide(&action, None);
    let (mut decision, whereabouts) = match &mut action.operation {
        // A client need not have listed the tools, and only the list says that `open_nodes` reads.
        Operation::Tool { annotations: hints @ None, .. } if !decided.0.read_only => {
            *hints = listed_annotations(&checker.relay, &wanted.tool, deadline);
            lock(&checker.gate).rules().decide(&action, None)
        }
        _ => decided,
    };
    let brief = lock(&checker.gate).rules().brief(&action, None, &decision, &whereabouts);
    if let Some(brief) = brief.filter(|_| decision.read_only && !decision.verdict.blocks()) {
        brief.judge(&checker.home, &mut decision, Pending::can_block);
    }
    decision
}

fn listed_annotations(relay: &Relay, tool: &str, deadline: Instant) -> Option<Annotations> {
    let (mut params, mut asked) = (String::new(), HashSet::new());
    // The server chooses the size of a page, so only the time limits their number.
    while Instant::now() < deadline && asked.insert(params.clone()) {
        let page =
            Request::new(relay, "tools/list", &params, deadline).ok()?.send(relay).answer(relay, deadline)?.ok()?;
        if let Some(found) = page.get("tools")?.as_array()?.iter().find(|it| it.get("name") == Some(&json!(tool))) {
            return serde_json::from_value(found.get("annotations")?.clone()).ok();
        }
        params = format!(r#""cursor":{}"#, page.get("nextCursor").filter(|cursor| cursor.is_string())?);
    }
    None
}
