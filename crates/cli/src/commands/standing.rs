//! `handrail pause`, `resume`, `grant`, `grants` and `revoke`

use std::io::Write;

use anyhow::{Result, bail};
use handrail_base::text;
use handrail_home::standing::Standing;
use handrail_home::{Home, Timestamp};
use handrail_hub::{AskView, Change, GrantScope, Room};
use handrail_hub_wire::{Error, Request};

use super::{Exit, asks};
use crate::terminal;
use crate::terminal::{BOLD, paint};

const USUAL_MINUTES: u16 = 15;

#[derive(clap::Args, Default)]
pub struct Pause {
    /// For how long, up to 60 [default: 15]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=60))]
    minutes: Option<u16>,
}

#[derive(clap::Args)]
pub struct GrantArguments {
    /// The ask's id, or the start of it
    id: String,
    /// Cover every action in the project that breaks the same rules, and not only this one
    #[arg(long)]
    rule: bool,
    /// Until it is revoked, and not only for 15 minutes
    #[arg(long)]
    always: bool,
}

impl GrantArguments {
    pub fn usual(id: String) -> Self {
        Self { id, rule: false, always: false }
    }
}

#[derive(clap::Args)]
pub struct List {
    /// Print a JSON list
    #[arg(long)]
    json: bool,
}

/// Checks read the file themselves. A hub is told, so that it ends the waits that a grant answers.
fn make(home: &Home, change: &Change, by: &str, shown: Option<(&AskView, Room)>) -> Result<Standing> {
    let standing = change.make_outside(home, by, shown)?;
    match handrail_hub_wire::request(&home.run(), Request::StandingChanged) {
        Ok(_) | Err(Error::NotRunning) => {}
        Err(error) => {
            terminal::warning(&format!("it applies from the next action, but the hub does not show it yet: {error}"))
        }
    }
    Ok(standing)
}

/// Turning a guard back on needs no terminal.
fn anyone() -> String {
    handrail_hub::local_answer("terminal", None).by
}

pub fn pause(home: &Home, arguments: &Pause) -> Result<Exit> {
    let Some(by) = terminal::person("pause") else { return Ok(Exit::BadUsage) };
    let standing = make(home, &Change::Pause { minutes: arguments.minutes.unwrap_or(USUAL_MINUTES) }, &by, None)?;
    let until = standing.pause.and_then(|pause| pause.until).map(terminal::local_time).unwrap_or_default();
    writeln!(
        terminal::out(),
        "Paused until {until}. Self-protection, spending limits and a team's rules still apply."
    )?;
    Ok(Exit::Yes)
}

pub fn resume(home: &Home) -> Result<Exit> {
    if Standing::load(home, Timestamp::now())?.pause.is_some() {
        make(home, &Change::Resume, &anyone(), None)?;
    }
    writeln!(terminal::out(), "The rules are active.")?;
    Ok(Exit::Yes)
}

pub fn grant(home: &Home, arguments: &GrantArguments) -> Result<Exit> {
    let Some(by) = terminal::person("grant") else { return Ok(Exit::BadUsage) };
    let named =
        asks::fetch(home)?.into_iter().filter(|ask| ask.question.id.starts_with(&arguments.id.to_ascii_lowercase()));
    let ask = AskView::from(the_one(named.collect(), "ask", &arguments.id)?);
    let (question, mut out) = (&ask.question, terminal::out());
    if !question.can_be_granted {
        return Err(handrail_hub::Error::CannotBeGranted.into());
    }
    asks::show(&mut out, &ask, None)?;
    let is_whole = ask.is_whole_in(Room::List);
    let what = if arguments.rule { "every action that breaks these rules" } else { "this exact action" };
    let how_long =
        if arguments.always { "until you revoke it".to_owned() } else { format!("for {USUAL_MINUTES} minutes") };
    let offer = format!("Let {what} run without an ask in {}, {how_long}?", text::one_line(&question.project, 300));
    if !((is_whole || asks::confirm_whole(&question.action.operation)?) && terminal::confirm(&mut out, &offer)?) {
        writeln!(out, "Nothing was granted.")?;
        return Ok(Exit::No);
    }
    let scope = if arguments.rule { GrantScope::Rule } else { GrantScope::Action };
    let change =
        Change::Grant { ask: question.id.clone(), scope, minutes: (!arguments.always).then_some(USUAL_MINUTES) };
    make(home, &change, &by, Some((&ask, if is_whole { Room::List } else { Room::Everything })))?;
    writeln!(out, "Granted. `handrail grants` lists it.")?;
    Ok(Exit::Yes)
}

pub fn list(home: &Home, arguments: &List) -> Result<Exit> {
    let (grants, mut out) = (Standing::load(home, Timestamp::now())?.grants, terminal::out());
    if arguments.json {
        terminal::json(&grants)?;
    } else if grants.is_empty() {
        writeln!(out, "There is no grant.")?;
    } else {
        for grant in &grants {
            writeln!(
                out,
                "{}  {}\n  {}",
                paint(BOLD, &grant.id),
                text::one_line(&grant.text, 300),
                terminal::grant(grant)
            )?;
        }
    }
    Ok(Exit::Yes)
}

pub fn revoke(home: &Home, id: &str) -> Result<Exit> {
    let named = Standing::load(home, Timestamp::now())?
        .grants
        .into_iter()
        .filter(|grant| grant.id.starts_with(&id.to_ascii_lowercase()));
    make(home, &Change::Revoke { grant: the_one(named.collect(), "grant", id)?.id }, &anyone(), None)?;
    writeln!(terminal::out(), "Revoked.")?;
    Ok(Exit::Yes)
}

fn the_one<T>(named: Vec<T>, what: &str, id: &str) -> Result<T> {
    let id = text::one_line(id, 60);
    match <[T; 1]>::try_from(named) {
        Ok([only]) => Ok(only),
        Err(named) if named.is_empty() => bail!("no {what} has the id {id}"),
        Err(_) => bail!("several {what}s start with {id}; give more of the id"),
    }
}
