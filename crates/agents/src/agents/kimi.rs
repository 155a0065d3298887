//! Kimi Code.

use handrail_base::agents::{KIMI, switches};
use serde_json::{Value, json};

use super::claude_code;
use crate::client::{Hooks, Installed, Layout, Patience, Servers, WorkLog};
use crate::hook::{Dialect, Event, Input, PayloadError, Reply};
use crate::{Client, Machine};

pub static CLIENT: Client = Client {
    tried: true,
    servers: Servers { remote: None, ..Servers::USUAL },
    dialect: Some(&Dialect::usual(|payload| claude_code::read_with(payload, tool), write)),
    hooks: Some(&Hooks {
        after: &["PostToolUse", "PostToolUseFailure"],
        layout: Layout::Tables { event_key: "event", has_names: false },
        patience: Patience::TEN_MINUTES,
        entry: |command, _| json!({"command": command, "timeout": switches::LONGEST_KIMI_TIMEOUT}),
        switched_off,
        ..Hooks::usual(&KIMI)
    }),
    work_log: Some(WorkLog { marks: &[&[r#""type":"tool.call""#, r#""name":"Bash""#]], time_after: r#""time":"# }),
    ..Client::usual(&KIMI, "Start a new Kimi Code session.")
};

fn switched_off(_: &Machine, installed: &Installed) -> Option<String> {
    let key = switches::key_that_kimi_refuses(installed.document)?;
    Some(format!("Kimi Code does not take the `{key}` of one of the file's hooks, and so runs none of them"))
}

const BOOKKEEPING: &str = "AgentSwarm CreateGoal GetGoal UpdateGoal SetGoalBudget TodoList WaitFor";

fn tool(mut input: Input) -> Result<Event, PayloadError> {
    if let Some(both) = input.tool.strip_prefix("mcp__") {
        return Ok(input.before_joined(both, "__"));
    }
    let operations = match input.tool {
        "Bash" => {
            input.move_to("cwd");
            input.shell("command")
        }
        "Write" if input.is("mode", "append") => input.insert("path", "content"),
        "Write" => input.write("path", "content"),
        "Edit" => input.replace("path", "old_string", "new_string"),
        "Read" | "ReadMediaFile" => input.read("path"),
        "Grep" => input.searches("path", "glob"),
        "FetchURL" => input.fetch("url"),
        _ => {
            return Ok(input
                .before_other(&KIMI, &[BOOKKEEPING, claude_code::BOOKKEEPING, claude_code::CLIENT.unchecked_tools]));
        }
    }?;
    Ok(input.before(operations))
}

fn write(payload: &Value, reply: Reply, warning: Option<String>) -> Option<Value> {
    match reply {
        Reply::Pass { nudge: Some(nudge) } => Some(json!({"hookSpecificOutput": {"appendToolOutput": nudge}})),
        other => claude_code::write(payload, other, warning),
    }
}
