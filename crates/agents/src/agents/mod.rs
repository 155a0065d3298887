//! One file per client: where its config files are, and how its hook speaks.

pub mod claude_code;
mod claude_desktop;
mod claude_mods;
pub(crate) mod codex;
pub(crate) mod copilot;
pub(crate) mod cursor;
pub(crate) mod gemini;
pub(crate) mod vscode;
mod windsurf;

use crate::Client;

pub static CLIENTS: &[&Client] = &[
    &claude_code::CLIENT,
    &codex::CLIENT,
    &gemini::CLIENT,
    &copilot::CLIENT,
    &cursor::CLIENT,
    &vscode::CLIENT,
    &claude_desktop::CLIENT,
    &windsurf::CLIENT,
];

pub fn find(id: &str) -> Option<&'static Client> {
    CLIENTS.iter().copied().find(|client| client.id == id)
}
