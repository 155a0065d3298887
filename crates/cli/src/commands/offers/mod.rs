//! `handrail offers`: the suggested changes on this machine, and those on the team's server that this member may decide.

mod print;

use std::io;
use std::io::{IsTerminal, Write};
use std::time::Duration;

use anyhow::{Result, bail};
use handrail_authoring::Error;
use handrail_authoring::offers::Inbox;
use handrail_base::text;
use handrail_home::Home;
use handrail_hub::local_answer;
use handrail_map_edit::offers::ListedOffer;
use handrail_team::{Connection, sign_in};

use super::Exit;
use crate::terminal;

const PATIENCE: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List the offers that wait for you
    List {
        /// Also list those that are decided
        #[arg(long)]
        all: bool,
    },
    /// Show an offer's cases, and the diff of each change that it suggests
    Show {
        /// The offer's id, or the start of it
        id: String,
    },
    /// Make a suggested change (needs a terminal)
    Accept {
        /// The offer's id, or the start of it
        id: String,
        /// Which of its changes, as `show` numbers them. The first is the narrowest
        #[arg(long, default_value_t = 1, value_name = "N")]
        change: usize,
    },
    /// Decline an offer permanently
    Decline {
        /// The offer's id, or the start of it
        id: String,
        #[arg(long)]
        reason: Option<String>,
    },
}

pub fn run(home: &Home, Arguments { command, json }: Arguments) -> Result<Exit> {
    match command.unwrap_or(Command::List { all: false }) {
        Command::List { all } => list(home, all, json),
        Command::Show { id } => with_offer(home, &id, |inbox, id| {
            let view = inbox.view(id)?;
            if json {
                terminal::json(&view)?
            } else {
                print::view(&mut terminal::out(), &view, None)?
            }
            Ok(Exit::Yes)
        }),
        Command::Accept { .. } if !io::stdin().is_terminal() => {
            terminal::error(
                "`offers accept` needs a terminal, so that a script or an agent does not change your rules",
            );
            Ok(Exit::BadUsage)
        }
        Command::Accept { id, change } => with_offer(home, &id, |inbox, id| accept(inbox, id, change, json)),
        Command::Decline { id, reason } => with_offer(home, &id, |inbox, id| {
            print::decided(&inbox.decline(id, &local_answer("terminal", reason))?, json)?;
            Ok(Exit::Yes)
        }),
    }
}

fn team(home: &Home) -> handrail_authoring::Result<Option<Connection>> {
    match Connection::open(home, None, sign_in::TIME_TO_UNLOCK) {
        Err(handrail_team::Error::NotSignedIn) => Ok(None),
        opened => Ok(Some(opened?.within(PATIENCE))),
    }
}

fn list(home: &Home, all: bool, json: bool) -> Result<Exit> {
    let mut offers = Inbox::Here(home).list(all)?;
    let of_team = team(home).and_then(|team| team.map(|team| Inbox::Team(home, &team.api).list(all)).transpose());
    let exit = match &of_team {
        Err(Error::Team(error)) => error.into(),
        _ => Exit::Yes,
    };
    match of_team {
        Ok(more) => offers.extend(more.into_iter().flatten()),
        Err(error) => terminal::warning(&format!("{error}. Only this machine's offers are listed")),
    }
    let mut out = terminal::out();
    if json {
        terminal::json(&offers)?;
    } else if offers.is_empty() {
        writeln!(out, "No offer is waiting.")?;
    } else {
        offers.iter().try_for_each(|listed| print::row(&mut out, listed))?;
    }
    Ok(exit)
}

/// The team is asked only for an offer that is not here.
fn with_offer(home: &Home, start: &str, work: impl FnOnce(Inbox, &str) -> Result<Exit>) -> Result<Exit> {
    let start = start.trim().to_ascii_lowercase();
    let find = |inbox: Inbox| -> Result<Option<String>> {
        let mut offers = inbox.list(true)?;
        offers.retain(|listed| !start.is_empty() && listed.offer.id.starts_with(&start));
        if offers.len() > 1 {
            bail!("several offers start with {start}; give more of the id");
        }
        Ok(offers.pop().map(|ListedOffer { offer, .. }| offer.id))
    };
    if let Some(id) = find(Inbox::Here(home))? {
        return work(Inbox::Here(home), &id);
    }
    if let Some(team) = team(home)?
        && let Some(id) = find(Inbox::Team(home, &team.api))?
    {
        return work(Inbox::Team(home, &team.api), &id);
    }
    bail!("no offer has the id {start}; `handrail offers list` lists them")
}

fn accept(inbox: Inbox, id: &str, number: usize, json: bool) -> Result<Exit> {
    let view = inbox.view(id)?;
    if let Some(why) = view.offer.closed() {
        bail!("{why}");
    }
    let Some(change) = number.checked_sub(1).and_then(|index| view.changes.get(index)) else {
        match view.changes.len() {
            0 => bail!(
                "it suggests no change. {} Edit {} yourself, or decline the offer",
                view.notes.join(" "),
                view.file
            ),
            count => bail!("its changes are numbered 1 to {count}; `handrail offers show {id}` shows them"),
        }
    };
    let mut out: Box<dyn Write> = if json { Box::new(anstream::stderr()) } else { Box::new(terminal::out()) };
    print::view(&mut out, &view, Some(number))?;
    if !terminal::confirm(&mut out, &format!("Make this change to {}?", text::one_line(&view.file, 400)))? {
        writeln!(out, "Nothing was changed.")?;
        return Ok(Exit::No);
    }
    print::decided(&inbox.accept(id, &change.id, &local_answer("terminal", None))?, json)?;
    Ok(Exit::Yes)
}
