//! One change to one file.

use handrail_base::document::{Document, Fault, Syntax};
use serde_json::Value;

use super::hooks::{HookPlace, prune};
use super::inventory::ConfigFile;
use super::managed::pin_hooks_on;
use super::record::Entry;
use super::{own_tools, review_tools, servers};
use crate::Machine;
use crate::client::{Hooks, Key};

pub(super) enum Edit {
    /// With no wait, the guard is taken away.
    Server {
        file: ConfigFile,
        at: Vec<String>,
        ask_wait: Option<u64>,
    },
    Hook {
        file: ConfigFile,
        hooks: &'static Hooks,
        wanted: bool,
    },
    ManagedHook {
        file: ConfigFile,
        hooks: &'static Hooks,
    },
    /// What keeps a user from switching the managed hook off.
    Pin {
        key: fn(&Document) -> Key,
    },
    PromptHook {
        file: ConfigFile,
        hooks: &'static Hooks,
        wanted: bool,
    },
    Tools {
        file: ConfigFile,
        wanted: bool,
    },
    Review {
        file: ConfigFile,
        root: String,
        wanted: bool,
    },
    Setting {
        at: Vec<String>,
        value: Option<Value>,
    },
    Announcement {
        at: Vec<String>,
        value: Option<Value>,
    },
}

impl Edit {
    pub fn make(&self, machine: &Machine, document: &mut Document, tracked: bool) -> Result<(Entry, String), Fault> {
        match self {
            Self::Server { file, at, ask_wait } => {
                let server = servers::find(file.client, document, at);
                let server = server.ok_or_else(|| Fault("a chosen server has just been removed from it".to_owned()))?;
                let name = &server.name;
                let guard = ask_wait.map(|wait| server.wanted_guard(machine, file, tracked, wait)).transpose();
                let guard = guard.map_err(|why| Fault(format!("{name} cannot be guarded: {why}")))?;
                server.set_guard(document, guard.as_ref())?;
                let verb = match (&server.guard, &guard) {
                    (_, None) => "stop guarding",
                    (None, _) => "guard",
                    _ => "update the guard of",
                };
                let (id, client) = (file.server_id(at), file.client.id.to_owned());
                Ok((Entry::Server { id, client, at: at.clone(), wanted: guard.is_some() }, format!("{verb} {name}")))
            }
            Self::Hook { file, hooks, wanted } => {
                let phrase = match (wanted, hooks.main_entry(document)) {
                    (false, _) => "remove the hook",
                    (true, None) => "add the hook",
                    (true, Some(_)) => "repair the hook",
                };
                if *wanted {
                    hooks.install(machine, document, HookPlace::of(file.project.is_some(), tracked))?;
                } else {
                    hooks.revert(document, &Document::empty(Syntax::Json))?;
                }
                let (id, client) = (file.hook_id(hooks), file.client.id.to_owned());
                Ok((Entry::Hook { id, client, wanted: *wanted }, phrase.to_owned()))
            }
            Self::ManagedHook { file, hooks } => {
                let verb = if hooks.main_entry(document).is_some() { "repair" } else { "add" };
                hooks.install(machine, document, HookPlace::Policy)?;
                let (id, client) = (file.hook_id(hooks), file.client.id.to_owned());
                Ok((Entry::Hook { id, client, wanted: true }, format!("{verb} the hook")))
            }
            Self::Pin { key } => {
                Ok((Entry::Setting { at: pin_hooks_on(key(document), document)? }, "keep hooks on".to_owned()))
            }
            Self::PromptHook { file, hooks, wanted } => {
                let verb = match (wanted, hooks.prompt_entry(document)) {
                    (false, _) => "remove",
                    (true, None) => "add",
                    (true, Some(_)) => "repair",
                };
                if *wanted {
                    hooks.install_prompt(machine, document, tracked)?;
                } else {
                    hooks.remove_prompt(document)?;
                }
                let (id, client) = (file.prompt_hook_id(hooks), file.client.id.to_owned());
                Ok((Entry::Hook { id, client, wanted: *wanted }, format!("{verb} the prompt hook")))
            }
            Self::Tools { file, wanted } => {
                if *wanted {
                    own_tools::install(machine, file.client, document)?;
                } else {
                    own_tools::revert(file.client, document, &Document::empty(Syntax::Json))?;
                }
                let phrase = format!("{} Handrail's tools", if *wanted { "add" } else { "remove" });
                Ok((Entry::Tools { id: own_tools::id(file), client: file.client.id.to_owned() }, phrase))
            }
            Self::Review { file, root, wanted } => {
                let name = review_tools::name_for(file.client, document, root)?;
                if *wanted {
                    review_tools::install(machine, file.client, document, &name, root)?;
                } else {
                    review_tools::revert(file.client, document, &name, &Document::empty(Syntax::Json))?;
                }
                let phrase = format!("{} {name}", if *wanted { "add" } else { "remove" });
                let id = file.server_id(&file.client.servers.place(&name));
                Ok((Entry::Review { id, client: file.client.id.to_owned(), name }, phrase))
            }
            Self::Announcement { at, value } => {
                put_setting(document, at, value.as_ref(), &Document::empty(Syntax::Json))?;
                let verb = if value.is_some() { "announce" } else { "withdraw" };
                Ok((Entry::Setting { at: at.clone() }, format!("{verb} the plugin")))
            }
            Self::Setting { at, value } => {
                put_setting(document, at, value.as_ref(), &Document::empty(Syntax::Toml))?;
                let key = at.join(".");
                let phrase = value.as_ref().map_or(format!("remove {key}"), |value| format!("set {key} = {value}"));
                Ok((Entry::Setting { at: at.clone() }, phrase))
            }
        }
    }
}

pub(super) fn put_setting(
    document: &mut Document,
    at: &[String],
    value: Option<&Value>,
    before: &Document,
) -> Result<(), Fault> {
    match value {
        Some(value) => document.set(at, value),
        None => document.remove(at).and_then(|()| prune(document, at, before)),
    }
}
