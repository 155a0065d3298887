//! What ties a hook's runs together: the agent's session, and the call before and after it runs.

use handrail_base::agents::CLAUDE_CODE;
use handrail_user_files::user_file;
use serde_json::{Value, json};

use super::{Dialect, field};
use crate::{Client, Machine};

/// A subagent has a conversation of its own, and so counts as a session. With no id, the folder has to do.
pub fn session(caller: &Client, payload: &Value) -> String {
    let id = ["conversation_id", "session_id", "sessionId", "cwd"].into_iter().find_map(|name| field(payload, name));
    json!([caller.id, id, field(payload, "agent_id")]).to_string()
}

/// The folder that the agent was started in, if its environment says. Several agents set Claude Code's variable.
pub fn project_folder(caller: &Client) -> Option<String> {
    let mut variables = [caller.project_variable, CLAUDE_CODE.project_variable].into_iter().flatten();
    variables.find_map(|name| std::env::var(name).ok().filter(|folder| !folder.is_empty()))
}

/// The same before and after a call, also in an agent that has no key for it.
pub fn call_name(dialect: &Dialect, payload: &Value) -> String {
    let given = || {
        let [tool, input] = [["tool_name", "toolName"], ["tool_input", "toolArgs"]]
            .map(|names| names.into_iter().find_map(|name| payload.get(name)));
        json!([tool, input]).to_string()
    };
    (dialect.call_key)(payload).or_else(|| field(payload, "tool_use_id").map(String::from)).unwrap_or_else(given)
}

/// Whether the agent is set up to call the hook after every checked call that runs.
pub fn tells_of_every_end(machine: &Machine, caller: &Client) -> bool {
    let Some(hooks) = caller.hooks else { return false };
    let mut files = std::iter::once(hooks.user_file(machine)).chain(hooks.project_file(machine));
    files.any(|file| user_file::peek(&file).is_some_and(|document| hooks.follow_every_call(&document)))
}

/// What the agent says that a call is for.
pub fn description(payload: &Value) -> Option<&str> {
    let input = ["tool_input", "toolArgs"].into_iter().find_map(|name| payload.get(name))?;
    // For any other tool, an argument of that name is what it works on.
    input.get("command")?;
    ["description", "explanation", "goal"].into_iter().find_map(|name| field(input, name))
}
