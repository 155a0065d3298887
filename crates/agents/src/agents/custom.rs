//! An agent of the user's own making. It has no files, and calls the hook itself.

use handrail_base::agents::CUSTOM;
use serde_json::Value;

use crate::Client;
use crate::hook::{Dialect, Event, McpName, PayloadError, field, neutral};

pub static CLIENT: Client = Client {
    // The process that makes the call need not outlive it, so the nudge comes with the answer.
    dialect: Some(&Dialect { nudges_afterwards: false, ..neutral::dialect(read) }),
    ..Client::usual(&CUSTOM, "")
};

fn read(payload: &Value) -> Result<Event, PayloadError> {
    neutral::read_with(payload, |mut input| {
        if let Some(server) = field(payload, "server") {
            let name = McpName::Exact { server: server.to_owned(), tool: input.tool.to_owned() };
            return Ok(input.before_mcp(name));
        }
        let operations = match input.tool {
            "shell" => input.shell("command"),
            "write" => input.write("path", "content"),
            "edit" => input.replace("path", "old", "new"),
            "delete" => input.delete("path"),
            "read" => input.read("path"),
            "fetch" => input.fetch("url"),
            _ => return Ok(input.before_other(&CUSTOM, &[])),
        }?;
        Ok(input.before(operations))
    })
}
