//! `handrail hub`, `asks`, `approve` and `deny`: asks without a desktop.

use std::collections::HashSet;
use std::io;
use std::io::{IsTerminal, Write};
use std::sync::mpsc;

use anyhow::{Result, bail};
use handrail_analysis::Operation;
use handrail_base::{Ignore, redact, text};
use handrail_engine::{Outcome, Verdict, message};
use handrail_home::{Home, Timestamp};
use handrail_hub::{Host, Hub, Snapshot};
use handrail_hub_wire::{Ask, AskState, Choice, Reply, Request, sight};
use handrail_team::{LinkState, LinkStatus};

use super::Exit;
use crate::terminal;
use crate::terminal::{BOLD, DIM, paint};

/// How much of an action a list shows.
const LISTED_CHARACTERS: usize = 4000;

#[derive(clap::Args)]
pub struct List {
    /// Also list missed asks, for which a retry can still be approved
    #[arg(long)]
    all: bool,
    /// Print a JSON list
    #[arg(long)]
    json: bool,
}

fn fetch(home: &Home) -> Result<Vec<Ask>> {
    let Reply::Asks(asks) = handrail_hub_wire::request(&home.run(), Request::List)? else {
        bail!("Handrail gave an unexpected reply")
    };
    Ok(asks)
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
    asks.iter().try_for_each(|ask| show(&mut out, ask))?;
    if asks.is_empty() {
        writeln!(out, "No ask is waiting.")?;
    }
    if count > asks.len() {
        writeln!(out, "{} missed: see them with `handrail asks --all`.", count - asks.len())?;
    }
    Ok(Exit::Yes)
}

fn show(out: &mut impl Write, ask: &Ask) -> io::Result<()> {
    let question = &ask.question;
    let seconds_left = ask.expires_ms.saturating_sub(Timestamp::now().as_millisecond().unsigned_abs()).div_ceil(1000);
    let state = match ask.state {
        AskState::Open => format!("{seconds_left} s left"),
        AskState::Missed => "missed".to_owned(),
    };
    let whose = ask.origin().map(|origin| format!("{origin}: ")).unwrap_or_default();
    let origin = text::one_line(&format!("{whose}{} in {}, {state}", question.agent, question.project), 300);
    writeln!(out, "{} {}  {}", terminal::verdict(Verdict::Ask), paint(BOLD, &question.id), paint(DIM, origin))?;
    // Marked line by line, so that the agent's text cannot pass for ours.
    for line in question.action.operation.in_full(LISTED_CHARACTERS).lines() {
        writeln!(out, "  | {line}")?;
    }
    for finding in &question.findings {
        write!(out, "{}", text::visible(&message::rule(finding)))?;
    }
    let approve = match ask.is_up_to() {
        _ if ask.is_partial => "Only part of it was kept. Have the agent try again.".to_owned(),
        Some(owners) => format!("Waiting for {}", text::one_line(&owners, 200)),
        None => format!("handrail approve {}", question.id),
    };
    writeln!(out, "{}\n", paint(DIM, format_args!("{approve}    handrail deny {}", question.id)))
}

pub fn answer(home: &Home, id: String, choice: Choice, reason: Option<String>) -> Result<Exit> {
    if choice == Choice::Approve && !io::stdin().is_terminal() {
        terminal::error("`approve` needs a terminal, so that a script or an agent does not approve its own ask");
        return Ok(Exit::BadUsage);
    }
    if choice == Choice::Approve && !confirm_what_lists_leave_out(home, &id)? {
        writeln!(terminal::out(), "Not approved.")?;
        return Ok(Exit::No);
    }
    let request = Request::Answer { id, choice, answer: handrail_hub::local_answer("terminal", reason) };
    let said = match handrail_hub_wire::request(&home.run(), request)? {
        Reply::Ended(Outcome::Approved(_)) => "Approved.",
        Reply::Ended(Outcome::ApprovedLate(_)) => {
            "The agent had stopped waiting. One identical retry will run, if it comes within 10 minutes."
        }
        Reply::Ended(Outcome::Denied(_)) => "Denied.",
        _ => bail!("Handrail gave an unexpected reply"),
    };
    writeln!(terminal::out(), "{said}")?;
    Ok(Exit::Yes)
}

/// Shows an action that `handrail asks` cannot show whole, and asks once more. True for any other.
fn confirm_what_lists_leave_out(home: &Home, id: &str) -> Result<bool> {
    let mut named = fetch(home)?;
    named.retain(|ask| ask.question.id.starts_with(&id.to_ascii_lowercase()));
    // The hub says what is wrong with an id, or with an ask that cannot be approved.
    let operation = match named.as_slice() {
        [ask] if !ask.is_partial && ask.is_up_to().is_none() => &ask.question.action.operation,
        _ => return Ok(true),
    };
    let mut out = terminal::out();
    let whole = match operation {
        _ if sight::survives_redaction(operation) => operation.in_full(usize::MAX),
        _ if !terminal::confirm(
            &mut out,
            "Redaction hides more of this action than a key. Show it, with its secrets?",
        )? =>
        {
            return Ok(false);
        }
        Operation::Shell { command } => text::visible(command),
        _ => text::visible(&serde_json::to_string_pretty(operation)?),
    };
    if whole == operation.in_full(LISTED_CHARACTERS) {
        return Ok(true);
    }
    writeln!(out, "The list of asks shows only part of this action. This is all of it:")?;
    whole.lines().try_for_each(|line| writeln!(out, "  | {line}"))?;
    Ok(terminal::confirm(&mut out, "Approve it?")?)
}

struct Console(mpsc::Sender<Snapshot>);

impl Host for Console {
    fn changed(&self, snapshot: Snapshot) {
        self.0.send(snapshot).ignore("the hub is stopping");
    }

    fn show_window(&self) -> bool {
        false
    }

    fn sign_ins_changed(&self, servers: Vec<handrail_hub_wire::remote::RemoteSignIn>) {
        for server in servers.iter().filter(|server| server.state.is_wanted() && !server.waiting) {
            super::remote::show(&mut terminal::out(), server).ignore("the hub works on when its terminal has closed");
        }
    }
}

pub fn host_hub(home: &Home) -> Result<Exit> {
    let (sender, changes) = mpsc::channel();
    let _hub = Hub::start(home, Console(sender))?;
    let mut out = terminal::out();
    // The hub goes on even if nobody reads its output any more.
    let _ =
        writeln!(out, "Handrail is taking asks for {}. Answer them from another terminal.\n", home.root().display());
    let (mut shown, mut link_before) = (HashSet::new(), LinkStatus::default());
    let key = |ask: &Ask| (ask.question.id.clone(), ask.team.is_some());
    let mut warnings_before = Vec::new();
    for (number, Snapshot { asks, link, warnings, .. }) in changes.into_iter().enumerate() {
        warnings.iter().filter(|it| !warnings_before.contains(*it)).for_each(|warning| terminal::warning(warning));
        warnings_before = warnings;
        if number == 0 && !asks.is_empty() {
            writeln!(out, "{} missed earlier: see them with `handrail asks --all`.\n", asks.len())
                .ignore("the hub works on when its terminal has closed");
            shown = asks.iter().map(|ask| key(ask)).collect();
        }
        if link != link_before {
            show_link(&mut out, &link).ignore("the hub works on when its terminal has closed");
            link_before = link;
        }
        for ask in asks.iter().filter(|ask| !shown.contains(&key(ask))) {
            show(&mut out, ask).ignore("the hub works on when its terminal has closed");
        }
        shown = asks.iter().map(|ask| key(ask)).collect();
    }
    bail!("the hub has stopped")
}

fn show_link(out: &mut impl Write, link: &LinkStatus) -> io::Result<()> {
    match (link.state, &link.problem) {
        (_, Some(problem)) => {
            writeln!(out, "No link to the team: {}. Its last rules stay in force.\n", text::visible(problem))
        }
        (LinkState::Connected, None) => writeln!(out, "Connected to the team.\n"),
        (LinkState::SignedOut, None) => writeln!(out, "Signed out of the team.\n"),
        (_, None) => Ok(()),
    }
}
