//! One file per agent: how its entries are spelled, and how its hook speaks. Its paths and names are in its row of
//! [`handrail_base::agents`].

pub mod claude_code;
mod claude_desktop;
mod claude_mods;
mod codex;
mod copilot;
pub(crate) mod cursor;
mod gemini;
mod vscode;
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

pub fn ids_with_hooks() -> Vec<&'static str> {
    CLIENTS.iter().filter(|client| client.dialect.is_some()).map(|client| client.id).collect()
}
