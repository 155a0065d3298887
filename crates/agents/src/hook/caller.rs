//! Who sent a payload, and which of Handrail's entries answers it. Several agents also run Claude Code's entries.

use std::path::{Path, PathBuf};

use handrail_user_files::user_file;
use serde_json::Value;

use super::Likeness;
use crate::client::Installed;
use crate::setup::is_runnable;
use crate::{Client, Machine, agents};

/// `named` is the agent whose entry was launched. It wins a tie; among the others, the last in the list does.
pub fn caller(named: &'static Client, payload: &Value) -> &'static Client {
    if named.dialect.is_some_and(|dialect| !dialect.may_be_borrowed) {
        return named;
    }
    let likeness = |client: &Client| client.dialect.map_or(Likeness::None, |dialect| (dialect.likeness)(payload));
    let clients = agents::CLIENTS.iter().copied();
    clients.max_by_key(|client| (likeness(client), client.id == named.id)).unwrap_or(named)
}

/// Whether another entry of Handrail's checks this call, so that the one that was launched can step back.
///
/// The user's own entry never steps back for a project's, which a cloned repository could fake.
pub fn is_checked_elsewhere(
    machine: impl FnOnce() -> Machine,
    named: &Client,
    is_shared: bool,
    caller: &Client,
) -> bool {
    let Some((entry, own)) = named.hooks.zip(caller.hooks) else { return false };
    let is_own = entry.agent == own.agent;
    if is_own && !is_shared {
        return false;
    }
    let machine = machine();
    let mut borrowed = caller.dialect.iter().flat_map(|it| it.borrows_hooks).filter_map(|id| agents::find(id));
    let user_file = |client: &Client| client.hooks.map(|hooks| hooks.user_file(&machine));
    let works = |client: &Client, file: Option<PathBuf>| file.is_some_and(|file| runs(&machine, client, &file));
    works(caller, user_file(caller))
        || (is_shared && !is_own && works(caller, own.project_file(&machine)))
        || (is_shared && borrowed.any(|other| works(other, user_file(other))))
}

fn runs(machine: &Machine, client: &Client, path: &Path) -> bool {
    let Some((hooks, document)) = client.hooks.zip(user_file::peek(path)) else { return false };
    let Some(main) = hooks.main_entry(&document) else { return false };
    let entries = [main.at.clone()];
    is_runnable(&main.line.program.as_ref().map_or(machine.home.sidecar(), PathBuf::from))
        && hooks.essential_events().all(|event| !hooks.found_under(&document, event).is_empty())
        && main.narrowed_to(&document).is_none()
        && (client.reads_comments || !document.is_loose)
        && !(main.line.is_shared() && hooks.user_file(machine) == path)
        && hooks.why_off(machine, &Installed { path, document: &document, entries: &entries }).is_none()
}
