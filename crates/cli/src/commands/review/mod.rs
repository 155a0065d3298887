//! `handrail review`

mod show;

use std::io;
use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use handrail_base::{Ignore, text};
use handrail_home::{Home, places, watched};
use handrail_hub::local_answer;
use handrail_journal::changes;
use handrail_mcp_tools::Service;
use handrail_review::tools::{Desk, INSTRUCTIONS, NAME, TOOLS};
use handrail_review::{Root, launch};
use handrail_user_files::user_file;

use super::{Exit, mcp};
use crate::terminal;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Watch a folder, and serve the MCP tools with which an agent proposes edits to it
    Mcp(Serve),
    /// List the reviews that wait, and the watched folders
    List {
        /// Print it as JSON
        #[arg(long)]
        json: bool,
    },
    /// Show a review's diff
    Show {
        /// The review's id, or its file
        review: String,
        /// Open it in the diff tool of config.toml
        #[arg(long, conflicts_with = "json")]
        diff_tool: bool,
        /// Print it as JSON
        #[arg(long)]
        json: bool,
    },
    /// Write a review's snapshot to its file (needs a terminal)
    Accept {
        /// The review's id. Given its file instead, this shows the diff and asks
        review: String,
    },
    /// Reject a review
    Reject {
        /// The review's id, or its file
        review: String,
        /// What the agent is told
        #[arg(long)]
        reason: Option<String>,
    },
    /// Show the journal's steps of staged review
    Log {
        /// How many of the newest to show; 0 for all
        #[arg(short = 'n', long, default_value_t = 50)]
        limit: usize,
        /// Print one JSON object a line
        #[arg(long)]
        json: bool,
    },
    /// Stop agents' direct writes to a folder, and show how to give them the tools
    Watch {
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
    /// Let agents write to a folder directly again (needs a terminal)
    Unwatch {
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
}

#[derive(clap::Args)]
pub struct Serve {
    /// The folder to watch. It stays watched until `handrail review unwatch`
    #[arg(long, value_name = "DIR")]
    root: PathBuf,
    /// A shell command to run on a copy of the project with the staged files in it, such as "cargo check"
    #[arg(long, value_name = "COMMAND")]
    check: Option<String>,
    /// Seconds after which that command is stopped
    #[arg(long, value_name = "S", default_value_t = 50)]
    check_timeout: u64,
    /// The agent's name in the journal [default: what the client calls itself]
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
}

impl Command {
    pub fn run(self, home: Home) -> Result<Exit> {
        match self {
            Self::Mcp(arguments) => return serve(home, arguments),
            Self::Accept { review } => return accept(&home, &review),
            Self::Unwatch { folder } => return unwatch(&home, &folder),
            Self::List { json } => return show::list(&home, json),
            Self::Log { limit, json } => show::log(&home, limit, json)?,
            Self::Show { review, diff_tool: false, json } => show::review(&home, &review, json)?,
            Self::Show { review, .. } => {
                let tool = launch::diff_tool(&home)
                    .context("no diff tool is set: add diff_tool to [review] in config.toml")?;
                launch::open_in_tool(&home, &handrail_review::find(&home, &review)?, &tool)?;
            }
            Self::Reject { review, reason } => {
                let review = handrail_review::reject(&home, &review, local_answer("terminal", reason))?;
                launch::tell_app(&home, None).ignore("the app reads the reviews when it starts");
                writeln!(terminal::out(), "Rejected. {} is unchanged.", text::visible(&review.path))?;
            }
            Self::Watch { folder } => {
                let root = Root::open(&home, &folder)?;
                changes::set_watched(&home, &root.path, true, &local_answer("terminal", None).by)?;
                let (name, line) = (text::visible(&places::text(&root.path)), text::visible(&root.server_line()));
                writeln!(
                    terminal::out(),
                    "{name} is watched. Add this to your agent as the MCP server {NAME}:\n  {line}"
                )?;
            }
        }
        Ok(Exit::Yes)
    }
}

fn serve(home: Home, arguments: Serve) -> Result<Exit> {
    let root = Root::open(&home, &arguments.root)?;
    let _running = watched::announce_server(&home)?;
    changes::set_watched(&home, &root.path, true, arguments.agent.as_deref().unwrap_or("review mcp"))?;
    let rules = mcp::Local::new(home, Some(places::text(&root.path)));
    let check = arguments.check.filter(|command| !command.trim().is_empty());
    let desk = Desk::new(root, check, Duration::from_secs(arguments.check_timeout));
    handrail_mcp_tools::serve_stdio(Service::bare(NAME, INSTRUCTIONS, rules, arguments.agent).with(TOOLS, desk))?;
    Ok(Exit::Yes)
}

fn accept(home: &Home, wanted: &str) -> Result<Exit> {
    if !io::stdin().is_terminal() {
        terminal::error("`review accept` needs a terminal, so that a script or an agent does not accept its own edit");
        return Ok(Exit::BadUsage);
    }
    let (review, mut out) = (handrail_review::find(home, wanted)?, terminal::out());
    let id = review.staged.id.clone();
    // An id names one snapshot. A file's may have been replaced since the person last looked.
    if !review.has_id(wanted) {
        show::write_review(&mut out, &review.view(home)?)?;
        if !terminal::confirm(&mut out, "Write this to the file?")? {
            writeln!(out, "Nothing was changed.")?;
            return Ok(Exit::No);
        }
    }
    let review = handrail_review::accept(home, &id, local_answer("terminal", None))?;
    launch::tell_app(home, None).ignore("the app reads the reviews when it starts");
    writeln!(out, "Accepted. {} is written.", text::visible(&review.path))?;
    Ok(Exit::Yes)
}

fn unwatch(home: &Home, folder: &Path) -> Result<Exit> {
    if !io::stdin().is_terminal() {
        terminal::error("`review unwatch` needs a terminal, so that a script or an agent does not do it for you");
        return Ok(Exit::BadUsage);
    }
    // The folder may be gone.
    let root = user_file::resolve(&std::path::absolute(folder)?);
    let name = text::visible(&places::text(&root));
    anyhow::ensure!(
        changes::set_watched(home, &root, false, &local_answer("terminal", None).by)?,
        "{name} is not watched; `handrail review list` shows the folders that are"
    );
    writeln!(
        terminal::out(),
        "{name} is no longer watched. Remove its review server from your agents, or it will be again."
    )?;
    Ok(Exit::Yes)
}
