//! The hook's command line.

use std::ffi::OsString;
use std::path::PathBuf;

use handrail_agents::{MANAGED_FLAG, PROMPT_FLAG, SHARED_FLAG};
use handrail_home::Home;

#[derive(clap::Args, Default)]
pub struct Arguments {
    /// The agent that calls it
    #[arg(value_parser = handrail_agents::agents::ids_with_hooks())]
    pub(crate) agent: String,
    /// Seconds that an action waits for an answer [default: ask_wait in config.toml, or 120]
    #[arg(long, value_name = "S")]
    pub(crate) ask_wait: Option<u64>,
    /// Refuse a write that cannot be checked, instead of asking [default: fail_closed in config.toml]
    #[arg(long)]
    pub(crate) fail_closed: bool,
    /// For a project's file: do nothing if the user's own hook checks the call
    #[arg(long)]
    pub(crate) shared: bool,
    /// For a system-wide file: check the call, and let the user's own hook step back
    #[arg(long)]
    pub(crate) managed: bool,
    /// For the entry that sees prompts: keep a correction, if learning is on, and let every prompt go on
    #[arg(long)]
    pub prompt: bool,
    #[arg(skip)]
    moved_home: Option<PathBuf>,
    /// Mistakes on the command line. The user sees them, and the check goes on.
    #[arg(skip)]
    pub(crate) warnings: Vec<String>,
}

impl Arguments {
    /// `None` unless this is a run of the hook. It does not use clap, which is slower and exits with 2 on a mistake.
    pub fn from_command_line(mut words: impl Iterator<Item = OsString>) -> Option<Self> {
        let mut arguments = Self::default();
        let mut is_hook = false;
        while let Some(word) = words.next() {
            let word = word.to_string_lossy();
            let (flag, attached) = word.split_once('=').map_or((&*word, None), |(flag, value)| (flag, Some(value)));
            let mut value = || attached.map(OsString::from).or_else(|| words.next());
            match flag {
                "--home" => arguments.moved_home = value().map(PathBuf::from),
                "hook" if !is_hook => is_hook = true,
                "--help" | "-h" => return None,
                _ if !is_hook => return None,
                "--fail-closed" => arguments.fail_closed = true,
                SHARED_FLAG => arguments.shared = true,
                MANAGED_FLAG => arguments.managed = true,
                PROMPT_FLAG => arguments.prompt = true,
                "--ask-wait" => match value().and_then(|seconds| seconds.to_str()?.parse().ok()) {
                    Some(seconds) => arguments.ask_wait = Some(seconds),
                    None => arguments.warnings.push("--ask-wait takes a whole number of seconds".into()),
                },
                _ if arguments.agent.is_empty() && !flag.starts_with('-') => arguments.agent = word.into_owned(),
                _ => arguments.warnings.push(format!("the hook does not know `{word}`")),
            }
        }
        is_hook.then_some(arguments)
    }

    pub fn home(&self) -> handrail_home::Result<Home> {
        Home::locate(self.moved_home.clone())
    }
}
