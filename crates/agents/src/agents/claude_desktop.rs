//! Claude Desktop. It has no hooks.

use handrail_base::agents::CLAUDE_DESKTOP;

use crate::Client;
use crate::client::Servers;

const RESTART: &str =
    "Quit Claude Desktop fully, from its tray or menu bar icon: while it runs it can write its old settings back.";

pub static CLIENT: Client = Client {
    // The packaged app on Windows has a folder of its own, and then ignores the usual one.
    servers: Servers { in_use: |files| Vec::from_iter(files.into_iter().find(|file| file.exists())), ..Servers::USUAL },
    ..Client::usual(&CLAUDE_DESKTOP, RESTART)
};
