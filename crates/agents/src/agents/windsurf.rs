//! Windsurf, now Devin Desktop. Only its MCP servers are guarded.

use crate::client::{Files, RemoteForm, Servers};
use crate::{Client, Machine, Os};

pub static CLIENT: Client = Client {
    id: "windsurf",
    name: "Windsurf",
    tried: false,
    restart: "Restart Windsurf (Devin Desktop).",
    files,
    reads_comments: false,
    servers: Servers {
        remote: RemoteForm {
            address_key: "serverUrl",
            needs_type: false,
            variable_prefix: "env:",
            ..RemoteForm::USUAL
        },
        ..Servers::USUAL
    },
    hooks: None,
    dialect: None,
};

fn files(machine: &Machine) -> Files {
    let settings =
        if machine.os == Os::Windows { machine.app_settings() } else { machine.folder("XDG_CONFIG_HOME", ".config") };
    let folders = [settings.join("devin"), machine.in_home(".codeium/windsurf")];
    Files {
        installed: folders.iter().any(|folder| folder.is_dir()),
        servers: folders.map(|folder| folder.join("mcp_config.json")).to_vec(),
    }
}
