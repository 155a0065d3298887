//! Cursor.

use serde_json::json;

use crate::Client;
use crate::client::{Files, HOOK_TIMEOUT_SECONDS, Hooks, Servers};
use crate::launch::Shell;

pub static CLIENT: Client = Client {
    id: "cursor",
    name: "Cursor",
    tried: false,
    restart: "Restart Cursor.",
    files: |machine| Files {
        installed: machine.in_home(".cursor").is_dir() || machine.has_program("cursor-agent"),
        servers: vec![machine.in_home(".cursor/mcp.json")],
    },
    reads_comments: true,
    servers: Servers { project_file: Some(".cursor/mcp.json"), splits_command: true, ..Servers::USUAL },
    hooks: Some(&Hooks {
        agent: "cursor",
        user_file: |machine| machine.in_home(".cursor/hooks.json"),
        project_file: ".cursor/hooks.json",
        // Only the first two can hold a call for Cursor's own prompt, so the third leaves their tools to them.
        events: &[
            ("beforeShellExecution", None),
            ("beforeMCPExecution", None),
            ("preToolUse", Some("^(Read|Write|StrReplace|Edit|Delete|Grep|WebFetch)$")),
            ("postToolUse", None),
        ],
        grouped: false,
        versioned: true,
        windows_shell: Shell::PowerShell,
        blocks_if_absent: false,
        entry: |command, _| json!({"command": command, "timeout": HOOK_TIMEOUT_SECONDS}),
        notice: |text| json!({"permission": "allow", "user_message": text}).to_string(),
        switched_off: |_, _| None,
        shell_payload: |command| json!({"hook_event_name": "beforeShellExecution", "cursor_version": "", "command": command}),
        denial: "/permission",
    }),
};
