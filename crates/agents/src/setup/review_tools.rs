//! The entries that give a client the tools of staged review: one for each watched folder, in the user's file.

use handrail_base::document::{Document, Fault, Node};
use serde::{Deserialize, Serialize};

use super::hooks::prune;
use super::{own_tools, servers};
use crate::{Client, Machine};

const NAME: &str = "handrail-review";

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct ReviewTools {
    /// The watched folder.
    pub root: String,
    /// The ids of the clients that get its tools, or lose them.
    pub clients: Vec<String>,
    pub wanted: bool,
}

/// Whether an agent could know one of these entries by this name, in which `-` has become `_`.
pub fn is_name(flattened: &str) -> bool {
    let is_number = |number: &str| number.parse::<u8>().is_ok();
    flattened
        .strip_prefix("handrail_review")
        .is_some_and(|rest| rest.is_empty() || rest.strip_prefix('_').is_some_and(is_number))
}

/// The name of the entry that serves this folder, or else the first that is free.
pub(super) fn name_for(client: &Client, document: &Document, root: &str) -> Result<String, Fault> {
    let entries = || document.get(client.servers.key).into_iter().flat_map(|all| &all.children);
    let serving = entries()
        .find(|entry| own_tools::starts(entry, &command(root)))
        .and_then(|entry| servers::name_of(client, entry))
        .map(String::from);
    let mut names = std::iter::once(NAME.to_owned()).chain((2..=u8::MAX).map(|number| format!("{NAME}-{number}")));
    let name = serving.or_else(|| names.find(|name| document.get(&client.servers.place(name)).is_none()));
    name.ok_or_else(|| Fault("it has too many review servers".to_owned()))
}

fn command(root: &str) -> [&str; 4] {
    ["review", "mcp", "--root", root]
}

/// An entry that is there already stays as it is, since it may have a `--check` of the user's.
pub(super) fn install(
    machine: &Machine,
    client: &Client,
    document: &mut Document,
    name: &str,
    root: &str,
) -> Result<(), Fault> {
    if client.servers.expands(root) {
        return Err(Fault("the client would read the `$` in the folder's path as a variable".to_owned()));
    }
    if document.get(&client.servers.place(name)).is_some() {
        return Ok(());
    }
    own_tools::write(machine, client, document, name, &command(root))
}

/// Makes the entry what it was in `before`, unless another server has taken its name.
pub(super) fn revert(client: &Client, document: &mut Document, name: &str, before: &Document) -> Result<(), Fault> {
    let at = client.servers.place(name);
    let is_ours = |entry: &&Node| own_tools::starts(entry, &["review", "mcp"]);
    match (document.get(&at).map(|entry| is_ours(&entry)), before.get(&at).filter(is_ours)) {
        (None, Some(old)) => document.set(&at, &old.value()),
        (Some(true), None) => document.remove(&at).and_then(|()| prune(document, &at, before)),
        _ => Ok(()),
    }
}
