//! Tells a tool call that reads from one that writes, and finds the commands, files and URLs in its arguments.
//!
//! Any sign of a write wins, and a call that shows nothing is a write.

mod arguments;
pub(crate) mod commands;
mod describe;
mod files;
mod folders;
#[cfg(test)]
mod folders_tests;
mod name;
mod query;
mod searches;
mod settings;
mod urls;
pub(crate) mod words;

use arguments::{Argument, Signs};
pub use folders::MOST as MOST_FOLDERS;
use folders::from_each;
use handrail_base::paths::Place;
use name::Says;
use serde_json::Value;
pub use settings::{Setting, Settings, ToolKind};
use words::Words;

use crate::effects::Effect;
use crate::stakes::{AtStake, Stake};
use crate::{Analysis, Annotations, Facts, Part, Risk, effects, production};

/// Each part is looked up on disk and checked against every rule, so there is a limit.
pub const MOST_PARTS: usize = 2000;

/// MCP's other requests that make a server read a file or fetch a page. Each is checked as a call to a tool of that name.
pub const PROTOCOL_READS: &str = "resources/read resources/subscribe subscriptions/listen prompts/get";

/// Words in the name of a tool that changes a running system.
const REMOTE_CHANGES: &str = "deploy deployment redeploy migrate migration promote rollback rollout release apply scale \
    restart upgrade provision sql query env variable variables secret flag";

/// What a call does, for people.
#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    pub risk: Risk,
    pub effect: String,
    /// How the arguments gave a write away, where the name did not.
    pub reason: Option<String>,
}

pub(crate) struct Classified {
    pub analysis: Analysis,
    pub summary: Summary,
    /// The commands, files and URLs in the arguments.
    pub parts: Vec<Part<'static>>,
}

pub(crate) struct ToolCall<'a> {
    app: Words,
    name: Words,
    says: Says,
    arguments: Vec<Argument<'a>>,
    annotations: Annotations,
    setting: Option<ToolKind>,
    /// The server's own, which a relative path may start from.
    folders: &'a [String],
    is_protocol_read: bool,
}

impl<'a> ToolCall<'a> {
    pub fn new(
        app: &str,
        tool: &str,
        arguments: &'a Value,
        annotations: Option<Annotations>,
        folders: &'a [String],
        settings: &Settings,
    ) -> Self {
        let (name, setting) = (Words::of(tool), settings.kind(app, tool));
        let (app, arguments) = (Words::of(app), arguments::all(arguments));
        let says = if tool.len() > 512 { Says::Write } else { name::read(&name) };
        let says =
            if says == Says::ProbablyRead && name::may_start_with_verb(&name, &app) { Says::Unknown } else { says };
        // Exporting the result of a query only returns it, unless an argument names a file.
        let says = if name.is("exportquery") { Says::Runs } else { says };
        let (annotations, is_protocol_read) = (annotations.unwrap_or_default(), words::is_in(PROTOCOL_READS, tool));
        let says = if is_protocol_read { Says::Read } else { says };
        Self { app, name, says, arguments, annotations, setting, folders, is_protocol_read }
    }

    pub fn classify(&self, place: &Place, facts: &Facts) -> Classified {
        let (mut signs, mut parts) = (Signs::default(), Vec::new());
        // A prompt's arguments are filled into its text, so a command or a verb among them is not carried out.
        if !self.is_protocol_read {
            signs = arguments::signs(self);
            self.gather(&mut parts, place, |argument, start| {
                commands::find(self, argument, start.place, facts, &mut signs)
            });
        }
        self.gather(&mut parts, place, |argument, start| files::find(self, argument, start, &mut signs));
        self.gather(&mut parts, place, |argument, start| searches::find(self, argument, start.place));
        let reads = self.seems_to_read(&signs);
        self.gather(&mut parts, place, |argument, start| urls::find(self, argument, start, reads));

        let mut effects = self.database_effects(&signs);
        let production = if reads { None } else { self.production_target(facts) };
        effects.extend(production.as_ref().map(|_| Effect::Production));
        let stakes = Vec::from_iter(production.map(|target| Stake { at: None, what: AtStake::Production(target) }));
        let unreadable = if parts.len() > MOST_PARTS || self.arguments.len() > arguments::MOST {
            Some("it has too many arguments to analyse".to_owned())
        } else {
            (self.folders.len() > MOST_FOLDERS).then(|| format!("its server has more than {MOST_FOLDERS} folders"))
        };
        parts.truncate(MOST_PARTS);
        if self.setting == Some(ToolKind::Read) {
            // A person's word outranks the guess, but not a danger that is spelled out in the call.
            parts.iter_mut().for_each(|part| part.analysis.read_only |= is_harmless(part, place));
        }
        let read_only = reads && effects.is_empty() && unreadable.is_none();
        let all_read = read_only && parts.iter().all(|part| part.analysis.read_only);
        let is_destructive = self.annotations.destructive_hint == Some(true) || !effects.is_empty();
        let summary = Summary {
            risk: describe::risk(self, &signs, all_read, is_destructive),
            effect: describe::effect(self, &signs, all_read),
            reason: signs.write.filter(|_| !all_read && self.says != Says::Write),
        };
        let folders = if read_only { Vec::new() } else { folders::repositories(self, place) };
        Classified {
            analysis: Analysis { read_only, effects, stakes, folders, unreadable, ..Analysis::default() },
            summary,
            parts,
        }
    }

    fn gather(
        &self,
        parts: &mut Vec<Part<'static>>,
        place: &Place,
        mut find: impl FnMut(&Argument, &folders::Start) -> Vec<Part<'static>>,
    ) {
        for argument in &self.arguments {
            if parts.len() <= MOST_PARTS {
                parts.extend(from_each(self, argument, place, |start| find(argument, start)));
            }
        }
    }

    fn seems_to_read(&self, signs: &Signs) -> bool {
        if self.is_protocol_read {
            return true;
        }
        if let Some(kind) = self.setting {
            return kind == ToolKind::Read;
        }
        let Annotations { read_only_hint, destructive_hint } = self.annotations;
        let shows_write = signs.write.is_some() || read_only_hint == Some(false) || destructive_hint == Some(true);
        let carries_code = || self.has_argument("code script function expression javascript");
        !shows_write
            && match self.says {
                Says::Read | Says::ProbablyRead => true,
                Says::Unknown | Says::Runs => (signs.read || read_only_hint == Some(true)) && !carries_code(),
                Says::ProbablyWrite => read_only_hint == Some(true) && !carries_code(),
                Says::Write => false,
            }
    }

    fn database_effects(&self, signs: &Signs) -> Vec<Effect> {
        let verb = signs.action.as_ref().unwrap_or(&self.name);
        let drops = |what| verb.has("drop truncate") && self.name.ends_with(what);
        let mut found = signs.sql;
        found.drops_database |= drops("database db keyspace");
        found.destroys_table |= drops("table tables collection schema");
        found.effects().collect()
    }

    /// The server or the argument that says that a call goes to production.
    fn production_target(&self, facts: &Facts) -> Option<String> {
        let is_production = |text: &&str| !text.contains(' ') && production::is_named_in(text, facts);
        let of_argument = |argument: &Argument| match argument.value {
            Value::Bool(true) => Some(argument.name).filter(is_production).map(str::to_owned),
            _ if argument.key.has(production::TARGET_NAMES) => argument.texts().find(is_production).map(str::to_owned),
            _ => None,
        };
        // A file, a page or a ticket may be about production, without being it.
        let is_remote_change = self.name.has(REMOTE_CHANGES) || self.is_only_a_verb();
        let named = self.arguments.iter().take(64).filter(|_| is_remote_change).find_map(of_argument);
        let of_server = || Some(self.app.0.join("-")).filter(|app| is_production(&app.as_str()));
        named.or_else(|| of_server().map(|app| format!("the server {app}")))
    }

    fn has_argument(&self, keys: &str) -> bool {
        self.arguments.iter().take(64).any(|argument| argument.key.is(keys))
    }

    /// A name such as `execute`, which leaves everything to the arguments.
    fn is_only_a_verb(&self) -> bool {
        self.name.iter().all(|word| words::is_in(words::RUNS, word) || self.app.has(word))
    }

    fn is_a_shell(&self) -> bool {
        self.name.has("bash sh zsh shell terminal cmd command commands cli exec ssh process powershell tmux")
            || self
                .name
                .iter()
                .all(|word| words::is_in("run execute call", word) || words::is_in(commands::PROGRAMS, word))
    }

    fn runs_commands(&self) -> bool {
        self.is_a_shell()
            || (self.name.has("run execute call")
                && self.has_argument("command commands cmd clicommand code script args argv"))
    }

    /// It takes a command to talk about it, not to run it.
    fn only_looks_at_text(&self) -> bool {
        self.says <= Says::ProbablyRead && self.name.has("search explain validate lint history help docs suggest man")
    }
}

/// Whether the call may mean something else in another folder.
pub(crate) fn depends_on_folder(tool: &str, arguments: &Value) -> bool {
    tool.starts_with("git_") || arguments::all(arguments).iter().any(folders::matter_to)
}

pub(crate) fn is_named_as_write(tool: &str) -> bool {
    name::read(&Words::of(tool)) == Says::Write
}

fn is_harmless(part: &Part, place: &Place) -> bool {
    effects::of(part, place, &Facts::default()).iter().all(|effect| effect.only_reads())
}

impl crate::Operation {
    /// Gives a tool call its server's folders. `find` gets the server's name, and runs only if they can matter.
    pub fn add_server_folders(&mut self, find: impl FnOnce(&str) -> Vec<String>) {
        if let Self::Tool { app, tool, arguments, folders, .. } = self
            && depends_on_folder(tool, arguments)
        {
            for folder in find(app) {
                if !folders.contains(&folder) {
                    folders.push(folder);
                }
            }
        }
    }
}
