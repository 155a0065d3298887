//! `handrail login` and `logout`, and the team's part of `status`.

use std::io;
use std::io::{IsTerminal, Read, Write};
use std::process::Command;
use std::sync::mpsc;

use anyhow::Result;
use handrail_base::text;
use handrail_base::text::counted;
use handrail_home::Home;
use handrail_team::sign_in::{Fallback, Server};
use handrail_team::{Account, Error, KeyPlace, LinkState, LinkStatus, TeamStatus, Who, sign_in};

use super::{Exit, machine};
use crate::terminal;
use crate::terminal::{BOLD, DIM, Sign, paint};

const LONGEST_KEY: u64 = 4096;

#[derive(clap::Args)]
pub struct Login {
    /// Your team's address [default: $HANDRAIL_URL, that of the last sign-in, or this machine's preset]
    #[arg(long)]
    url: Option<String>,
    /// Only show the link and the code
    #[arg(long)]
    no_browser: bool,
    /// Read a key from standard input, in place of confirming a code
    #[arg(long)]
    paste: bool,
}

pub fn login(home: &Home, arguments: &Login) -> Result<Exit> {
    let server = Server::find(home, arguments.url.as_deref())?;
    let account = if arguments.paste {
        server.keep(home, &read_key("Paste a key from your team's Keys page: ")?, Fallback::File)?
    } else {
        let key = confirm_code(&server, !arguments.no_browser)?;
        server.keep(home, &key, Fallback::File).inspect_err(|_| server.give_back(&key))?
    };
    let mut out = terminal::out();
    writeln!(out, "{} Signed in to {}.", Sign::Good, describe(&account.who))?;
    let team = TeamStatus::read(home, LinkStatus::default());
    writeln!(out, "  {} active on this machine.", counted(team.maps, "team map"))?;
    show_sharing(&mut out, &team)?;
    if account.key_in == KeyPlace::File {
        let file = Account::key_file(home);
        terminal::warning(&format!(
            "there is no keychain here, so the key is in {}, which only you can read",
            file.display()
        ));
    }
    if !machine::is_hub_running(home) {
        writeln!(
            out,
            "{} Open the Handrail app, or run `handrail hub`, to get new rules and to reach their owners.",
            Sign::Idle
        )?;
    }
    warn_of_variable();
    Ok(Exit::Yes)
}

fn confirm_code(server: &Server, may_open_browser: bool) -> Result<String> {
    let code = server.ask_for_code()?;
    let mut out = terminal::out();
    writeln!(out, "Your code is {}", paint(BOLD, text::one_line(&code.user_code, 40)))?;
    writeln!(out, "Confirm it at {}", text::one_line(&code.verification_uri_complete, 400))?;
    if may_open_browser && let Err(error) = handrail_team::open_in_browser(&code.verification_uri_complete) {
        terminal::warning(&format!("{error}. Open the link yourself, on any device"));
    }
    writeln!(out, "{}", paint(DIM, "Waiting for you to confirm it…"))?;
    let (_never_cancelled, cancel) = mpsc::channel();
    Ok(server.await_key(&code, &cancel)?.ok_or(Error::NotSignedIn)?)
}

pub fn read_key(prompt: &str) -> Result<String> {
    let is_typed = io::stdin().is_terminal();
    let echo = |mode: &str| (is_typed && cfg!(unix)).then(|| Command::new("stty").arg(mode).status());
    echo("-echo");
    if is_typed {
        eprint!("{prompt}");
    }
    // Where that fails, as in a terminal that is no console, the key shows as it is typed.
    #[cfg(windows)]
    if is_typed
        && io::stderr().is_terminal()
        && let Ok(key) = console::Term::stderr().read_secure_line()
    {
        return Ok(key);
    }
    let mut bytes = Vec::new();
    let read = io::BufRead::read_until(&mut io::stdin().lock().take(LONGEST_KEY), b'\n', &mut bytes);
    if echo("echo").is_some() {
        eprintln!();
    }
    read?;
    // In UTF-16 the line's end is read only in part.
    Ok(handrail_base::encoding::decode(&bytes).text.trim_end_matches(char::REPLACEMENT_CHARACTER).to_owned())
}

pub fn logout(home: &Home) -> Result<Exit> {
    let warning = sign_in::sign_out(home)?;
    let revoked = if warning.is_none() { " The key is revoked." } else { "" };
    writeln!(terminal::out(), "Signed out. The team's rules no longer apply here.{revoked}")?;
    warning.iter().for_each(|warning| terminal::warning(warning));
    warn_of_variable();
    Ok(if warning.is_some() { Exit::Unreachable } else { Exit::Yes })
}

fn warn_of_variable() {
    if std::env::var_os("HANDRAIL_KEY").is_some_and(|key| !key.is_empty()) {
        terminal::warning("HANDRAIL_KEY is set, and is used in place of any saved key");
    }
}

fn describe(Who { workspace, name, role, .. }: &Who) -> String {
    text::one_line(&format!("{workspace} as {name} ({role})"), 300)
}

/// Signing in is optional, so being signed out is no fault.
pub fn exit_for(team: &TeamStatus) -> Exit {
    match team.link.state {
        LinkState::SignedOut | LinkState::Connecting | LinkState::Connected => Exit::Yes,
        LinkState::Misconfigured => Exit::BadUsage,
        LinkState::Offline | LinkState::KeychainLocked | LinkState::KeychainMissing | LinkState::KeyRejected => {
            Exit::Unreachable
        }
    }
}

pub fn show(out: &mut impl Write, team: &TeamStatus) -> io::Result<()> {
    let who = team.who.as_ref().map_or_else(|| "your team".to_owned(), describe);
    match &team.link.problem {
        None if team.link.state == LinkState::SignedOut => writeln!(out, "{} Not signed in to a team.", Sign::Idle)?,
        None => writeln!(out, "{} Signed in to {who}.", Sign::Good)?,
        Some(problem) => writeln!(out, "{} No link to {who}: {}.", Sign::Bad, text::visible(problem))?,
    }
    if let Some((server, key_in)) = team.server.as_ref().zip(team.key_in) {
        let prefix = team.who.as_ref().map(|who| format!(" {}…", text::one_line(&who.key_prefix, 40)));
        let place = match key_in {
            KeyPlace::Keychain => "in the keychain",
            KeyPlace::File => "in a file",
            KeyPlace::Variable => "from HANDRAIL_KEY",
        };
        writeln!(out, "  Server {server}, key{} {place}", prefix.unwrap_or_default())?;
    }
    if team.server.is_some() || team.maps > 0 {
        let stale = if team.link.state == LinkState::Connected { "" } else { ", as last fetched" };
        writeln!(out, "  {} active{stale}; {} to send", counted(team.maps, "map"), counted(team.queued, "record"))?;
    }
    if team.link.state == LinkState::KeyRejected && team.key_in != Some(KeyPlace::Variable) {
        writeln!(out, "  Sign in again with `handrail login`.")?;
    }
    show_sharing(out, team)
}

fn show_sharing(out: &mut impl Write, team: &TeamStatus) -> io::Result<()> {
    team.sharing.iter().try_for_each(|sentence| writeln!(out, "  {sentence}"))?;
    team.link.notices.iter().try_for_each(|notice| writeln!(out, "  {}", paint(BOLD, notice)))
}
