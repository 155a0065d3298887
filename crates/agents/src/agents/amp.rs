//! Amp.

use handrail_base::agents::AMP;

use crate::client::{Hooks, RemoteForm, Servers};
use crate::hook::{Event, Input, PayloadError, neutral};
use crate::{Client, Machine};

pub static CLIENT: Client = Client {
    // A text editor is called `amp` too, and has the same folder.
    is_installed: Machine::has_sign_in_of,
    reads_comments: true,
    servers: Servers {
        key: &["amp.mcpServers"],
        remote: Some(RemoteForm { needs_type: false, ..RemoteForm::USUAL }),
        ..Servers::USUAL
    },
    dialect: Some(&neutral::dialect(|payload| neutral::read_with(payload, tool))),
    hooks: Some(&Hooks {
        shell_payload: |command| neutral::shell_payload("shell_command", command),
        ..Hooks::plugin_of(&AMP, "amp")
    }),
    ..Client::usual(&AMP, "Restart Amp.")
};

const BOOKKEEPING: &str = "Task finder oracle librarian skill todo_read todo_write shell_command_status";

fn tool(mut input: Input) -> Result<Event, PayloadError> {
    if let Some(both) = input.tool.strip_prefix("mcp__") {
        return Ok(input.before_joined(both, "__"));
    }
    let operations = match input.tool {
        "Bash" | "shell_command" => {
            input.move_to(input.first_of(&["cwd", "workdir"]));
            input.shell(input.first_of(&["cmd", "command"]))
        }
        "create_file" => input.write("path", "content"),
        "edit_file" => input.replace("path", "old_str", "new_str"),
        "delete_file" => input.delete("path"),
        "apply_patch" => input.patch("patchText"),
        "Read" => input.read("path"),
        "Grep" => input.searches("path", "glob"),
        "read_web_page" => input.fetch("url"),
        _ => return Ok(input.before_other(&AMP, &[BOOKKEEPING])),
    }?;
    Ok(input.before(operations))
}
