//! What parsing found out about an action, before any fact about the machine is known.

use std::borrow::Cow;
use std::ops::Range;

use handrail_base::url;
use serde::{Deserialize, Serialize};

use crate::effect::Effect;
use crate::stakes::Stake;
use crate::{Need, Operation, Spot};

/// One thing that an action does, which rules are checked against.
#[derive(Debug)]
pub struct Part<'a> {
    pub operation: Cow<'a, Operation>,
    pub analysis: Analysis,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Analysis {
    /// The address that a payment goes to.
    pub payee: Option<String>,
    /// True only when it is certain that nothing changes.
    pub read_only: bool,
    /// Every command that would run, with its wrappers taken off.
    pub commands: Vec<Command>,
    pub paths: Vec<PathTouch>,
    pub hosts: Vec<HostTouch>,
    /// The folders that commands are moved to, as by `cd` or `git -C`.
    pub folders: Vec<String>,
    /// Effects that follow from the text alone. Those that depend on where a path leads come from [`crate::effects`].
    pub effects: Vec<Effect>,
    /// Where in a command each of those happens, as often as it does.
    pub effect_spots: Vec<(Effect, Spot)>,
    pub stakes: Vec<Stake>,
    /// Where each git command that writes would run.
    pub checkouts: Vec<Checkout>,
    /// The folders that `git worktree remove` is given.
    pub removed_worktrees: Vec<String>,
    /// The scripts that were judged like typed commands, because it is not known yet who wrote them.
    pub scripts_in_doubt: Vec<String>,
    /// The facts that the parser lacked. With them it may find more.
    pub needs: Vec<Need>,
    /// Why the action could not be analysed, when it is past a limit.
    pub unreadable: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Command {
    /// The base name: `rm` for `/bin/rm`.
    pub program: String,
    /// Where the program is, if the command gave more than its name.
    pub path: Option<String>,
    pub args: Vec<String>,
    /// This command changes nothing, whatever the rest of the line does. Its redirections count, as does what it runs.
    pub read_only: bool,
    /// Its share of [`Analysis::paths`], with those of the commands that are piped into it.
    pub paths: Range<usize>,
    /// Its share of [`Analysis::hosts`], likewise.
    pub hosts: Range<usize>,
    /// Those of [`Analysis::commands`] that it runs, as `uv run pytest` runs pytest.
    pub runs: Range<usize>,
    pub at: Spot,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Checkout {
    pub at: Spot,
    pub folder: String,
    /// The branch that the line itself has checked out by then.
    pub switched_to: Option<String>,
    /// The branches that it names as those to change, as a push does. `HEAD` is the one that is checked out, and `*` all.
    pub targets: Vec<String>,
    pub message: Option<CommitMessage>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct CommitMessage {
    pub text: String,
    /// A file that has more of it.
    pub file: Option<String>,
}

impl Analysis {
    /// Makes each command answer for the whole line, when it is not certain which of them does what.
    pub(crate) fn share_blame(&mut self) {
        for command in &mut self.commands {
            command.read_only = self.read_only;
            (command.paths, command.hosts) = (0..self.paths.len(), 0..self.hosts.len());
        }
        self.hosts.iter_mut().for_each(|host| host.only_read = false);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    Read,
    Write,
    Delete,
}

/// What is done with a path, more closely than [`Use`] says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Manner {
    Plain,
    /// Only its name, size or a checksum is shown.
    Listed,
    /// Lines of it that match a pattern are shown.
    Searched,
    /// Only what stands before each `=` is shown.
    Masked,
    /// A program takes it in without showing it, as `source` does.
    Loaded,
    /// It is copied under a name of the same kind.
    Copied,
    /// It leaves the machine.
    Sent,
    /// All its text is overwritten.
    Replaced,
    /// Files that the command does not name may be written anywhere below it, as when an archive is unpacked there.
    Filled,
    /// It is gone from here, but exists elsewhere.
    Moved,
    /// git puts back an earlier version.
    Restored,
    /// Its mode or owner changes.
    Permissions,
}

/// The machine that a path is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Site {
    Here,
    Host,
    Container,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PathTouch {
    /// Absolute and normalised, with links not yet followed. What cannot be known is [`handrail_base::paths::UNKNOWN`].
    pub path: String,
    pub usage: Use,
    /// Everything below the path is touched too.
    pub recursive: bool,
    pub manner: Manner,
    /// The path is a pattern.
    pub glob: bool,
    /// False where a link itself is touched, as by `rm link`.
    pub follows_link: bool,
    pub site: Site,
    pub at: Spot,
}

impl PathTouch {
    pub fn file(path: String, usage: Use) -> Self {
        let follows_link = usage != Use::Delete;
        let (manner, site) = (Manner::Plain, Site::Here);
        Self { path, usage, recursive: false, manner, glob: false, follows_link, site, at: None }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct HostTouch {
    /// In lower case, without port or user.
    pub host: String,
    pub url: Option<String>,
    /// The command that reaches it changes nothing, whatever the rest of the line does.
    pub only_read: bool,
    pub at: Spot,
}

impl HostTouch {
    pub fn of(address: &str, is_url: bool) -> Option<Self> {
        Some(Self { host: url::host(address)?, url: is_url.then(|| address.to_owned()), only_read: false, at: None })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Risk {
    /// Only reads.
    Low,
    /// Changes something, or is not known.
    Medium,
    /// Destroys something, moves money, or runs code.
    High,
}
