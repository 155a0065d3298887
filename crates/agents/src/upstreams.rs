//! The servers in a file of the kind that clients have, for `handrail proxy` to start.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use handrail_base::document::{Document, Fault, Node, Syntax, steps};
use handrail_base::text::listed;
use handrail_home::files;

use crate::agents;
use crate::launch::{GuardLine, is_handrail};
use crate::setup::servers::Server;
use crate::setup::{Unguardable, servers};

const SERVER_KEYS: [&str; 3] = ["mcpServers", "servers", "mcp_servers"];
const MOST_BYTES: usize = 64 << 20;
/// Variables that say what the machine is like. One entry's use of them does not make them its own.
const SHARED_VARIABLES: &str = "PATH PATHEXT HOME PWD USER USERNAME LOGNAME SHELL TERM LANG TZ TMPDIR TEMP TMP DISPLAY \
    WAYLAND_DISPLAY DBUS_SESSION_BUS_ADDRESS USERPROFILE HOMEDRIVE HOMEPATH APPDATA LOCALAPPDATA PROGRAMFILES PROGRAMDATA \
    SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY SSL_CERT_FILE SSL_CERT_DIR \
    NODE_EXTRA_CA_CERTS";

pub struct Upstream {
    pub name: String,
    pub launch: Result<Launch, LaunchError>,
}

/// Why a server cannot be started.
#[derive(Debug, thiserror::Error)]
pub enum LaunchError {
    #[error(transparent)]
    Entry(#[from] Unguardable),
    #[error("its `guard` is not a list of flags")]
    BadGuardFlags,
    #[error("its entry uses `${{{0}}}`, which is not set")]
    UnsetVariable(String),
}

pub struct Launch {
    /// What follows `handrail guard --server NAME`.
    pub arguments: Vec<String>,
    pub env: Vec<(String, String)>,
    /// The variables that only other entries name, which this server must not inherit.
    pub withheld: Vec<String>,
    pub cwd: Option<PathBuf>,
}

/// Leaves out those that are disabled, and Handrail's own: the proxy itself, and its tools.
pub fn read(file: &Path) -> Result<Vec<Upstream>, Fault> {
    let text = files::read_typed(file, MOST_BYTES).map_err(|error| Fault(error.to_string()))?;
    let document = Document::parse(text.as_bytes(), Syntax::of(file))?;
    let table = SERVER_KEYS.iter().find_map(|key| document.get(&[key]).filter(|table| table.is_object()));
    let table = table.ok_or_else(|| Fault("it has no `mcpServers`".to_owned()))?;
    // A server that is disabled, or cannot be started, has tokens too.
    let named = named_variables(table);
    let upstream = |entry: &Node| {
        // Cursor takes the most ways to write an entry.
        let server = servers::find(&agents::cursor::CLIENT, &document, &steps(&[&table.key, &entry.key]))?;
        let is_own = server.guard.is_none() && entry.get("command").and_then(Node::text).is_some_and(is_handrail);
        (!server.disabled && !is_own)
            .then(|| Upstream { name: entry.key.clone(), launch: launch(&server, entry, &named) })
    };
    Ok(table.children.iter().filter_map(upstream).collect())
}

/// The variables that are set and that `node` names in any way: as `${NAME}`, after `--bearer-env` or Docker's `-e`,
/// in a shell's line, in Codex's `env_vars`.
fn named_variables(node: &Node) -> BTreeSet<String> {
    let words = node.text().unwrap_or_default().split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
    let is_shared = |name: &str| {
        // Each guard needs Handrail's own, and passes no key on.
        let is_own =
            name.starts_with("HANDRAIL_") && !name.starts_with("HANDRAIL_HEADER_") && name != "HANDRAIL_REMOTE";
        is_own || name.starts_with("XDG_") || listed(SHARED_VARIABLES, &name.to_ascii_uppercase())
    };
    let own = words.filter(|word| !word.is_empty() && std::env::var_os(word).is_some() && !is_shared(word));
    own.map(String::from).chain(node.children.iter().flat_map(named_variables)).collect()
}

fn launch(server: &Server, entry: &Node, named_by_any: &BTreeSet<String>) -> Result<Launch, LaunchError> {
    let own_command = server.command.clone()?;
    // An entry that `init` has guarded keeps its one guard.
    let present = server.guard.as_ref().and_then(GuardLine::flags).map(<[String]>::to_vec);
    let (mut arguments, mut env) = match (present, &server.remote) {
        (Some(flags), _) => (flags, Vec::new()),
        (None, Some(remote)) => {
            (remote.flags(), remote.variables(&GuardLine { program: String::new(), arguments: remote.flags() }))
        }
        (None, None) => (Vec::new(), Vec::new()),
    };
    if let Some(flags) = entry.get("guard") {
        let flags = flags.children.iter().map(text).collect::<Option<Vec<_>>>().filter(|_| flags.is_list());
        arguments.extend(flags.ok_or(LaunchError::BadGuardFlags)?);
    }
    if server.remote.is_none() {
        arguments.extend(["--".to_owned()].into_iter().chain(own_command));
    }
    let own_env = entry.get("env").into_iter().flat_map(|env| &env.children);
    env.extend(own_env.filter_map(|variable| Some((variable.key.clone(), text(variable)?))));
    let expanded = |text: &str| expand(text, &variable);
    Ok(Launch {
        arguments: arguments.iter().map(|word| expanded(word)).collect::<Result<_, _>>()?,
        env: env.into_iter().map(|(name, value)| Ok((name, expanded(&value)?))).collect::<Result<_, LaunchError>>()?,
        withheld: named_by_any.difference(&named_variables(entry)).cloned().collect(),
        cwd: entry.get("cwd").and_then(Node::text).map(expanded).transpose()?.map(PathBuf::from),
    })
}

fn text(node: &Node) -> Option<String> {
    let value = node.scalar().filter(|value| !value.is_null())?;
    Some(value.as_str().map_or_else(|| value.to_string(), String::from))
}

pub(crate) fn variable(name: &str) -> Option<String> {
    let folder = || std::env::current_dir().ok();
    let path = match name {
        "userHome" => std::env::home_dir(),
        "workspaceFolder" => folder(),
        "workspaceFolderBasename" => folder()?.file_name().map(PathBuf::from),
        "pathSeparator" | "/" => Some(std::path::MAIN_SEPARATOR_STR.into()),
        _ => return std::env::var(name.strip_prefix("env:").unwrap_or(name)).ok(),
    };
    path?.into_os_string().into_string().ok()
}

/// `${NAME}`, `${env:NAME}` and `${NAME:-otherwise}`.
pub(crate) fn expand(mut rest: &str, variable: &dyn Fn(&str) -> Option<String>) -> Result<String, LaunchError> {
    let mut done = String::new();
    while let Some((before, (inside, after))) = rest.split_once("${").and_then(|(a, b)| Some((a, b.split_once('}')?))) {
        let value = match inside.split_once(":-") {
            Some((name, otherwise)) => variable(name).filter(|it| !it.is_empty()).unwrap_or(otherwise.to_owned()),
            None => variable(inside).ok_or_else(|| LaunchError::UnsetVariable(inside.to_owned()))?,
        };
        done.extend([before, &value]);
        rest = after;
    }
    Ok(done + rest)
}
