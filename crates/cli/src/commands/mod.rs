//! One module for each command, or family of commands.

mod asks;
mod check;
mod corrections;
mod doctor;
mod export;
mod guard;
pub mod hook;
mod hub;
mod init;
mod judge;
mod log;
mod machine;
mod manual;
mod mcp;
mod offers;
mod overrides;
mod plan;
mod proxy;
mod remote;
mod review;
mod rewind;
mod routes;
mod rules;
mod scan;
mod sessions;
mod spend;
mod standing;
mod status;
mod team;
mod test;
mod tools;
mod tools_propose;
mod trust;
mod undo;

use std::process::ExitCode;

use anyhow::Result;
use handrail_home::Home;
use handrail_hub_wire::Choice;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Set Handrail up in the agents on this machine
    Init(init::Arguments),
    /// Show what is guarded, and what needs repair
    Status(status::Arguments),
    /// Check that every part of Handrail works, and say what to do if one does not
    Doctor(doctor::Arguments),
    /// Show one of your rules stopping an example
    Test(test::Arguments),
    /// Undo the last init
    Undo(undo::Arguments),
    /// Check an action against the rules, without running or recording it
    Check(check::Arguments),
    /// Show what a list of tool calls would do, without running or recording them
    Plan(plan::Arguments),
    /// Let a project's look-ups and judged rules run (needs a terminal)
    Trust(trust::Arguments),
    /// List, lint, test, start, import and share Work Maps
    #[command(subcommand)]
    Rules(rules::Command),
    /// Choose and test the model that decides rules in plain words
    Judge(judge::Arguments),
    /// Find, score and choose paid services
    Routes(routes::Arguments),
    /// Keep a local record of payments, which feeds the scores of services
    Telemetry(routes::telemetry::Arguments),
    /// Write a map as an AGENTS.md section, a DESIGN.md or a SKILL.md
    Export(export::Arguments),
    /// Show how the tools of guarded servers have changed, and accept that
    Tools(tools::Arguments),
    /// Show and forget what was learned from your corrections, and switch learning on or off
    Corrections(corrections::Arguments),
    /// List the asks that wait for an answer
    Asks(asks::List),
    /// Approve an ask (needs a terminal)
    Approve {
        /// The ask's id, or the start of it
        id: String,
    },
    /// Deny an ask
    Deny {
        /// The ask's id, or the start of it
        id: String,
        /// What the agent is told
        #[arg(long)]
        reason: Option<String>,
    },
    /// Approve an ask and its like from now on (needs a terminal)
    Grant(standing::GrantArguments),
    /// List the grants
    Grants(standing::List),
    /// Take a grant back
    Revoke {
        /// The grant's id, or the start of it
        id: String,
    },
    /// For a while, let rules only record what they would have done (needs a terminal)
    Pause(standing::Pause),
    /// End a pause
    Resume,
    /// Receive and answer asks in a terminal, where there is no desktop app
    Hub,
    /// Sign in to your team
    Login(team::Login),
    /// Sign out of your team, and revoke this machine's key
    Logout,
    /// Put files back as they were just before an action, or list what was lately lost
    Rewind(rewind::Arguments),
    /// List the agents' sessions, or show one step by step
    Sessions(sessions::Arguments),
    /// Show the journal, or verify it
    Log(log::Arguments),
    /// Explain one check
    Why(log::Why),
    /// Report how a rule judged a check, so that its owner is offered a change
    Override(overrides::Arguments),
    /// List, accept and decline suggested changes to rules
    Offers(offers::Arguments),
    /// Show what agents have paid, and keep receipts
    #[command(subcommand)]
    Spend(spend::Command),
    /// Look for secrets, hidden code and planted instructions in a repository, skill or MCP server
    Scan(scan::Arguments),
    /// Hash a folder's files, before an agent works on them
    Snapshot(scan::snapshot::Arguments),
    /// Record what has changed since a snapshot, or verify such a record
    Receipt(scan::receipt::Arguments),
    /// Run an MCP server, and check each call to it
    Guard(Box<guard::Arguments>),
    /// Run several MCP servers as one, and check each call to them
    Proxy(proxy::Arguments),
    /// Sign in to remote MCP servers, and out
    #[command(subcommand)]
    Remote(remote::Command),
    /// Serve Handrail's own MCP tools, which let an agent read the rules before it acts
    Mcp(mcp::Arguments),
    /// Have an agent propose edits that only a person can accept
    #[command(subcommand)]
    Review(review::Command),
    /// Print the script that completes these commands in a shell
    Completions {
        /// The shell that will read it
        shell: clap_complete::Shell,
    },
    /// Write a man page for each command
    Man {
        /// The folder to write them in
        dir: std::path::PathBuf,
    },
    /// Check the tool call that an agent sends on standard input
    Hook(hook::Arguments),
}

impl Command {
    pub fn run(self, home: Home) -> Result<Exit> {
        if !matches!(
            self,
            Self::Init(_) | Self::Doctor(_) | Self::Undo(_) | Self::Completions { .. } | Self::Man { .. }
        ) {
            handrail_sidecar::refresh_copy(&home);
        }
        match self {
            Self::Init(arguments) => init::run(home, &arguments),
            Self::Status(arguments) => status::run(home, &arguments),
            Self::Doctor(arguments) => doctor::run(home, &arguments),
            Self::Test(arguments) => test::run(home, &arguments),
            Self::Undo(arguments) => undo::run(home, &arguments),
            Self::Check(arguments) => check::run(home, &arguments),
            Self::Plan(arguments) => plan::run(home, &arguments),
            Self::Trust(arguments) => trust::run(&home, &arguments),
            Self::Rules(command) => command.run(home),
            Self::Judge(arguments) => judge::run(&home, arguments),
            Self::Routes(arguments) => routes::run(&home, arguments),
            Self::Telemetry(arguments) => routes::telemetry::run(&home, arguments),
            Self::Export(arguments) => export::run(&home, &arguments),
            Self::Tools(arguments) => tools::run(&home, &arguments),
            Self::Corrections(arguments) => corrections::run(home, arguments),
            Self::Asks(arguments) => asks::list(&home, &arguments),
            Self::Approve { id } => asks::answer(&home, id, Choice::Approve, None),
            Self::Deny { id, reason } => asks::answer(&home, id, Choice::Deny, reason),
            Self::Grant(arguments) => standing::grant(&home, &arguments),
            Self::Grants(arguments) => standing::list(&home, &arguments),
            Self::Revoke { id } => standing::revoke(&home, &id),
            Self::Pause(arguments) => standing::pause(&home, &arguments),
            Self::Resume => standing::resume(&home),
            Self::Hub => hub::run(&home),
            Self::Login(arguments) => team::login(&home, &arguments),
            Self::Logout => team::logout(&home),
            Self::Rewind(arguments) => rewind::run(&home, &arguments),
            Self::Sessions(arguments) => sessions::run(&home, &arguments),
            Self::Log(arguments) => log::run(&home, &arguments),
            Self::Why(arguments) => log::why(&home, &arguments),
            Self::Override(arguments) => overrides::run(&home, &arguments),
            Self::Offers(arguments) => offers::run(&home, arguments),
            Self::Spend(command) => command.run(&home),
            Self::Scan(arguments) => scan::run(&arguments),
            Self::Snapshot(arguments) => scan::snapshot::run(&home, &arguments),
            Self::Receipt(arguments) => scan::receipt::run(&home, &arguments),
            Self::Guard(arguments) => guard::run(home, *arguments),
            Self::Proxy(arguments) => proxy::run(home, &arguments),
            Self::Remote(command) => command.run(&home),
            Self::Mcp(arguments) => mcp::run(home, arguments),
            Self::Review(command) => command.run(home),
            Self::Completions { shell } => manual::completions(shell),
            Self::Man { dir } => manual::pages(&dir),
            Self::Hook(arguments) => Ok(hook::run(arguments)),
        }
    }
}

#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
pub enum Exit {
    Yes,
    /// Blocked, not found, or findings.
    No,
    BadUsage,
    Unreachable,
    /// A guarded server's own code, or the hook's.
    Passed(u8),
}

impl Exit {
    pub fn yes_if(condition: bool) -> Self {
        if condition { Self::Yes } else { Self::No }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(match exit {
            Exit::Yes => 0,
            Exit::No => 1,
            Exit::BadUsage => 2,
            Exit::Unreachable => 3,
            Exit::Passed(code) => code,
        })
    }
}

impl From<&handrail_team::Error> for Exit {
    fn from(error: &handrail_team::Error) -> Self {
        use handrail_team::Error;
        match error {
            Error::NotSignedIn | Error::Usage(_) | Error::KeyGone => Self::BadUsage,
            Error::Unreachable { .. } | Error::NotConnected(_) | Error::Rejected | Error::Keychain(_) => {
                Self::Unreachable
            }
            Error::Refused { .. } | Error::Store(_) => Self::No,
        }
    }
}
