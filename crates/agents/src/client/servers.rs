//! How an agent's config spells its MCP servers.

use std::path::PathBuf;

use handrail_base::document::{below, item_named, steps};
use serde_json::Value;

pub(crate) struct Servers {
    /// Where the entries stand.
    pub key: &'static [&'static str],
    /// A second place that it reads, where setup adds nothing.
    pub other_key: Option<&'static [&'static str]>,
    /// The entries are a list, and each has a `name`.
    pub is_list: bool,
    pub command: CommandForm,
    /// Picks, from the user's files in the agent's row, those that it reads.
    pub in_use: fn(Vec<PathBuf>) -> Vec<PathBuf>,
    /// Adds to a new entry's `command` and `args` whatever else the agent needs.
    pub complete_entry: fn(&mut Vec<(&'static str, Value)>),
    /// The key under which the user's file keeps each project's servers.
    pub projects_key: Option<&'static str>,
    /// How many processes of its own it puts between itself and a server.
    pub relays: usize,
    /// For how many seconds a call can wait, if the client sets a limit.
    pub call_timeout: Option<u64>,
    /// A server's own timeout, and how many of its units make a second.
    pub timeout_key: Option<(&'static str, u64)>,
    /// `$NAME` is expanded, and not only `${NAME}`.
    pub expands_bare_variables: bool,
    /// `None` where setup leaves remote servers to the hook.
    pub remote: Option<RemoteForm>,
}

/// What an entry's `command` contains.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum CommandForm {
    /// The program, with its arguments in `args`.
    Program,
    /// The same, or a whole command line.
    ProgramOrLine,
    /// A list of the program and its arguments.
    List,
    /// The same, or a command line. `args` may add to either.
    ListOrLine,
}

impl CommandForm {
    pub fn takes_list(self) -> bool {
        matches!(self, Self::List | Self::ListOrLine)
    }
}

/// How the client spells a remote server's entry.
pub(crate) struct RemoteForm {
    pub address_key: &'static str,
    /// A key that also says that the transport is Streamable HTTP.
    pub http_address_key: Option<&'static str>,
    pub headers_key: &'static str,
    pub needs_type: bool,
    /// What stands before the name in `${NAME}`.
    pub variable_prefix: &'static str,
    /// It expands nothing, and hands a server only the variables that the entry names.
    pub forwards_variables: bool,
}

impl RemoteForm {
    pub const USUAL: Self = Self {
        address_key: "url",
        http_address_key: None,
        headers_key: "headers",
        needs_type: true,
        variable_prefix: "",
        forwards_variables: false,
    };
}

impl Servers {
    pub const USUAL: Self = Self {
        key: &["mcpServers"],
        other_key: None,
        is_list: false,
        command: CommandForm::Program,
        in_use: |files| files,
        complete_entry: |_| {},
        projects_key: None,
        relays: 0,
        // The default of the MCP libraries, for a client that documents none.
        call_timeout: Some(60),
        timeout_key: None,
        expands_bare_variables: false,
        remote: Some(RemoteForm::USUAL),
    };

    /// Where the entry of this name stands, or would.
    pub fn place(&self, name: &str) -> Vec<String> {
        below(&steps(self.key), if self.is_list { item_named(name) } else { name.to_owned() })
    }

    /// Whether the client would take a `$` in this word for the start of a variable.
    pub fn expands(&self, word: &str) -> bool {
        word.split('$').skip(1).any(|rest| {
            let starts_name = rest.starts_with(|letter: char| letter.is_ascii_alphanumeric() || letter == '_');
            rest.starts_with('{') || (self.expands_bare_variables && starts_name)
        })
    }
}
