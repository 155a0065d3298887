//! `handrail asks`, `approve` and `deny`: asks without a desktop.

use std::io;
use std::io::{IsTerminal, Write};

use anyhow::Result;
use handrail_analysis::Operation;
use handrail_base::{redact, text};
use handrail_engine::{Outcome, Verdict, message, stakes_of};
use handrail_home::{Home, Timestamp};
use handrail_hub::{AskView, Room, view};
use handrail_hub_wire::{Ask, AskState, Choice, Error, Reply, Request};

use super::Exit;
use crate::terminal;
use crate::terminal::{BOLD, DIM, paint};

#[derive(clap::Args)]
pub struct List {
    /// Also list missed asks, for which a retry can still be approved
    #[arg(long)]
    all: bool,
    /// Print a JSON list
    #[arg(long)]
    json: bool,
}

pub fn fetch(home: &Home) -> Result<Vec<Ask>> {
    match handrail_hub_wire::request(&home.run(), Request::List)? {
        Reply::Asks(asks) => Ok(asks),
        _ => Err(Error::UnexpectedReply.into()),
    }
}

pub fn list(home: &Home, arguments: &List) -> Result<Exit> {
    let mut asks = fetch(home)?;
    let count = asks.len();
    asks.retain(|ask| arguments.all || ask.state == AskState::Open);
    if arguments.json {
        let mut asks = serde_json::to_value(asks)?;
        redact::json(&mut asks);
        terminal::json(&asks)?;
        return Ok(Exit::Yes);
    }
    let mut out = terminal::out();
    let asks: Vec<_> = asks.into_iter().map(AskView::from).collect();
    asks.iter().try_for_each(|ask| show(&mut out, ask, None))?;
    if asks.is_empty() {
        writeln!(out, "No ask is waiting.")?;
    }
    if count > asks.len() {
        writeln!(out, "{} missed: see them with `handrail asks --all`.", count - asks.len())?;
    }
    Ok(Exit::Yes)
}

/// `number` is what the ask goes by at the hub's own prompt.
pub fn show(out: &mut impl Write, ask: &AskView, number: Option<usize>) -> io::Result<()> {
    let question = &ask.question;
    let seconds_left = ask.expires_ms.saturating_sub(Timestamp::now().as_millisecond().unsigned_abs()).div_ceil(1000);
    let state = match ask.state {
        AskState::Open => format!("{seconds_left} s left"),
        AskState::Missed => "missed".to_owned(),
    };
    let whose = ask.origin().map(|origin| format!("{origin}: ")).unwrap_or_default();
    let session = question.session.as_deref().map(|id| format!(" ({})", text::session_label(id))).unwrap_or_default();
    let origin = text::one_line(&format!("{whose}{}{session} in {}, {state}", question.agent, question.project), 300);
    writeln!(out, "{} {}  {}", terminal::verdict(Verdict::Ask), paint(BOLD, &question.id), paint(DIM, origin))?;
    if stakes_of(question.asking()).is_some() {
        writeln!(out, "  {}", paint(BOLD, ask.title()))?;
    }
    // Marked line by line, so that the agent's text cannot pass for ours.
    for line in ask.action().lines() {
        writeln!(out, "  | {line}")?;
    }
    for finding in &question.findings {
        write!(out, "{}", text::visible(&message::rule(finding)))?;
    }
    let (approve, deny) = match number {
        Some(number) => (format!("y {number} approves it"), format!("n {number} denies it")),
        None => (format!("handrail approve {}", question.id), format!("handrail deny {}", question.id)),
    };
    let approve = match ask.waiting_for_others() {
        _ if ask.is_partial => "Only part of it was kept. Have the agent try again.".to_owned(),
        Some(owners) => format!("Waiting for {}", text::one_line(&owners, 200)),
        None => approve,
    };
    writeln!(out, "{}\n", paint(DIM, format_args!("{approve}    {deny}")))
}

pub fn answer(home: &Home, id: String, choice: Choice, reason: Option<String>) -> Result<Exit> {
    if choice == Choice::Approve && !io::stdin().is_terminal() {
        terminal::error("`approve` needs a terminal, so that a script or an agent does not approve its own ask");
        return Ok(Exit::BadUsage);
    }
    let mut named = if choice == Choice::Approve { fetch(home)? } else { Vec::new() };
    named.retain(|ask| ask.question.id.starts_with(&id.to_ascii_lowercase()));
    // The hub says what is wrong with an id, or with an ask that cannot be approved.
    let only = <[Ask; 1]>::try_from(named).ok().map(|[ask]| AskView::from(ask));
    let too_long = only.filter(|ask| ask.can_be_approved() && !ask.is_whole_in(Room::List));
    if let Some(ask) = &too_long
        && !confirm_whole(&ask.question.action.operation)?
    {
        writeln!(terminal::out(), "Not approved.")?;
        return Ok(Exit::No);
    }
    let (saw_all, id) = too_long.map_or((false, id), |ask| (true, ask.question.id.clone()));
    let request = Request::Answer { id, choice, answer: handrail_hub::local_answer("terminal", reason), saw_all };
    let said = match handrail_hub_wire::request(&home.run(), request)? {
        Reply::Ended(Outcome::Approved(_)) => "Approved.",
        Reply::Ended(Outcome::ApprovedLate(_)) => {
            "The agent had stopped waiting. One identical retry will run, if it comes within 10 minutes."
        }
        Reply::Ended(Outcome::Denied(_)) => "Denied.",
        _ => return Err(Error::UnexpectedReply.into()),
    };
    writeln!(terminal::out(), "{said}")?;
    Ok(Exit::Yes)
}

/// Shows an action that `handrail asks` cannot show whole, and asks once more.
pub fn confirm_whole(operation: &Operation) -> Result<bool> {
    let mut out = terminal::out();
    let whole = match operation {
        _ if view::is_written_out(operation) => operation.in_full(usize::MAX),
        _ if !terminal::confirm(
            &mut out,
            "The list hides more of this action than a key. Show it, with its secrets?",
        )? =>
        {
            return Ok(false);
        }
        Operation::Shell { command } => text::visible(command),
        _ => text::visible(&serde_json::to_string_pretty(operation)?),
    };
    writeln!(out, "The list of asks shows only part of this action. This is all of it:")?;
    whole.lines().try_for_each(|line| writeln!(out, "  | {line}"))?;
    Ok(terminal::confirm(&mut out, "Approve it?")?)
}
