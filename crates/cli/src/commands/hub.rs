//! `handrail hub`: the hub in a terminal, with a prompt to answer at.

use std::collections::{BTreeMap, HashSet};
use std::io;
use std::io::{IsTerminal, Write};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result};
use handrail_base::sync::lock;
use handrail_base::{Ignore, text};
use handrail_home::Home;
use handrail_hub::{Channel, ChannelResult, Event, Hub, Room, Snapshot};
use handrail_hub_wire::{Ask, AskState, Choice};
use handrail_team::{LinkState, LinkStatus};

use super::{Exit, asks, standing};
use crate::terminal;

const HELP: &str = "\
y 1           Approve ask 1
n 1 [REASON]  Deny it, and tell the agent why
g 1           Approve it, and the same action in its project for 15 minutes
pause         For 15 minutes, rules only record what they would have done
resume        End the pause
Ctrl-C        Stop the hub
";

/// The id of each ask that is shown, by its number. A number is never given twice, so an answer cannot
/// land on an ask that arrived while it was being typed.
type Numbered = Arc<Mutex<Numbers>>;

#[derive(Default)]
struct Numbers {
    given: usize,
    ids: BTreeMap<usize, String>,
}

/// Prints what is new. The answers come through the hub's socket, also those from its own prompt.
struct Terminal {
    before: Option<Snapshot>,
    /// `None` if there is no prompt.
    numbered: Option<Numbered>,
}

impl Channel for Terminal {
    const NAME: &'static str = "terminal";
    const ROOM: Room = Room::List;

    fn show(&mut self, now: &Snapshot) -> ChannelResult {
        let mut out = terminal::out();
        let (is_first, mut before) =
            self.before.replace(now.clone()).map_or((true, Snapshot::default()), |it| (false, it));
        now.warnings.iter().filter(|it| !before.warnings.contains(it)).for_each(|warning| terminal::warning(warning));
        before.asks.extend(now.asks.iter().filter(|ask| is_first && ask.state == AskState::Missed).cloned());
        if is_first && !before.asks.is_empty() {
            writeln!(out, "{} missed earlier: see them with `handrail asks --all`.\n", before.asks.len())?;
        }
        if now.link != before.link {
            show_link(&mut out, &now.link)?;
        }
        let key = |ask: &Ask| (ask.question.id.clone(), ask.team.is_some());
        let shown: HashSet<_> = before.asks.iter().map(|ask| key(ask)).collect();
        for ask in now.asks.iter().filter(|ask| !shown.contains(&key(ask))) {
            let number = self.numbered.as_ref().map(|numbered| {
                let Numbers { given, ids } = &mut *lock(numbered);
                ids.retain(|_, id| now.asks.iter().any(|ask| ask.question.id == *id));
                *given += 1;
                ids.insert(*given, ask.question.id.clone());
                *given
            });
            asks::show(&mut out, ask, number)?;
        }
        Ok(())
    }

    fn hear(&mut self, event: &Event) -> ChannelResult {
        let Event::SignIns(servers) = event else { return Ok(()) };
        let mut wanted = servers.iter().filter(|server| server.state.is_wanted() && !server.waiting);
        Ok(wanted.try_for_each(|server| super::remote::show(&mut terminal::out(), server))?)
    }
}

pub fn run(home: &Home) -> Result<Exit> {
    let hub = Hub::start(home)?;
    let numbered = (io::stdin().is_terminal() && io::stdout().is_terminal()).then(Numbered::default);
    let how = if numbered.is_some() {
        "Answer them here; ? lists what you can type."
    } else {
        "Answer them from another terminal."
    };
    writeln!(terminal::out(), "Handrail is receiving asks for {}. {how}\n", home.root().display())
        .ignore("the hub works even if nobody reads its output");
    hub.add(Terminal { before: None, numbered: numbered.clone() });
    if let Some(numbered) = numbered {
        prompt(home, &numbered);
    }
    loop {
        std::thread::park();
    }
}

/// Returns when the input ends.
fn prompt(home: &Home, numbered: &Numbered) {
    handrail_os::terminal::keep_running_in_background();
    loop {
        let mut line = String::new();
        match io::stdin().read_line(&mut line) {
            Ok(0) => return,
            Ok(_) => obey(home, line.trim(), numbered).unwrap_or_else(|error| terminal::error(&error.to_string())),
            // It is in the background, and may be brought back.
            Err(_) => std::thread::sleep(Duration::from_secs(1)),
        }
    }
}

fn obey(home: &Home, line: &str, numbered: &Numbered) -> Result<()> {
    let (verb, rest) = line.split_once(' ').map_or((line, ""), |(verb, rest)| (verb, rest.trim()));
    let (number, words) = rest.split_once(' ').unwrap_or((rest, ""));
    let id = || {
        let number: usize =
            number.parse().ok().with_context(|| format!("give the ask's number too, as in `{verb} 1`"))?;
        lock(numbered).ids.get(&number).cloned().with_context(|| format!("no ask with the number {number} is waiting"))
    };
    match verb.to_ascii_lowercase().as_str() {
        "" => Exit::Yes,
        "y" | "yes" if words.is_empty() => asks::answer(home, id()?, Choice::Approve, None)?,
        "n" | "no" => asks::answer(home, id()?, Choice::Deny, Some(words.to_owned()))?,
        "g" | "grant" if words.is_empty() => standing::grant(home, &standing::GrantArguments::usual(id()?))?,
        "pause" if rest.is_empty() => standing::pause(home, &standing::Pause::default())?,
        "resume" => standing::resume(home)?,
        _ => writeln!(terminal::out(), "{HELP}").map(|()| Exit::Yes)?,
    };
    Ok(())
}

fn show_link(out: &mut impl Write, link: &LinkStatus) -> io::Result<()> {
    match (link.state, &link.problem) {
        (_, Some(problem)) => {
            writeln!(out, "No link to the team: {}. Its last rules stay active.\n", text::visible(problem))
        }
        (LinkState::Connected, None) => writeln!(out, "Connected to the team.\n"),
        (LinkState::SignedOut, None) => writeln!(out, "Signed out of the team.\n"),
        (_, None) => Ok(()),
    }
}
