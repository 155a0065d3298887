//! Windsurf, now Devin Desktop. Only its MCP servers are guarded.

use handrail_base::agents::WINDSURF;

use crate::Client;
use crate::client::{RemoteForm, Servers};

pub static CLIENT: Client = Client {
    servers: Servers {
        remote: RemoteForm {
            address_key: "serverUrl",
            needs_type: false,
            variable_prefix: "env:",
            ..RemoteForm::USUAL
        },
        ..Servers::USUAL
    },
    ..Client::usual(&WINDSURF, "Restart Windsurf (Devin Desktop).")
};
