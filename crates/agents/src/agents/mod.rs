//! One file per agent: how its entries are spelled, and how its hook speaks. Its paths and names are in its row of
//! [`handrail_base::agents`].

mod amp;
pub mod claude_code;
mod claude_desktop;
mod claude_mods;
mod cline;
mod codex;
mod copilot;
mod crush;
pub(crate) mod cursor;
mod custom;
mod droid;
mod gemini;
mod goose;
mod kilo;
mod kimi;
mod openclaw;
mod opencode;
mod pi;
mod qwen;
mod vibe;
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
    &qwen::CLIENT,
    &opencode::CLIENT,
    &pi::CLIENT,
    &openclaw::CLIENT,
    &cline::CLIENT,
    &vibe::CLIENT,
    &kimi::CLIENT,
    &kilo::CLIENT,
    &droid::CLIENT,
    &amp::CLIENT,
    &crush::CLIENT,
    &goose::CLIENT,
    &custom::CLIENT,
];

pub fn find(id: &str) -> Option<&'static Client> {
    CLIENTS.iter().copied().find(|client| client.id == id)
}

pub fn ids_with_hooks() -> Vec<&'static str> {
    CLIENTS.iter().filter(|client| client.dialect.is_some()).map(|client| client.id).collect()
}
