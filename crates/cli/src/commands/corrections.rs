//! `handrail corrections`

use std::io;
use std::io::{IsTerminal, Write};

use anyhow::Result;
use handrail_agents::setup;
use handrail_agents::setup::{HookState, Survey};
use handrail_authoring::corrections::{Correction, Disclosure, ImageUse, Learning, kept};
use handrail_base::text;
use handrail_home::Home;
use serde_json::json;

use super::{Exit, machine};
use crate::terminal;
use crate::terminal::{BOLD, DIM, Sign, paint};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// Print it as JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List what is kept, oldest first
    List,
    /// Show one correction, with all that is kept of its action
    Show { id: String },
    /// Forget a correction, here and on your team's server
    Forget {
        /// Its id, or the start of it
        #[arg(required_unless_present = "all")]
        id: Option<String>,
        /// Forget them all
        #[arg(long, conflicts_with = "id")]
        all: bool,
    },
    /// Switch learning on, or change how it works (needs a terminal)
    On {
        /// What to do with an image that a correction refers to [default: as it is, or describe]
        #[arg(long, value_parser = ["off", "describe", "keep"], ignore_case = true)]
        images: Option<String>,
        /// Send corrections to your team's server [default: as it is, or this]
        #[arg(long)]
        share: bool,
        /// Send none
        #[arg(long, conflicts_with = "share")]
        no_share: bool,
    },
    /// Switch learning off. What is kept stays until you forget it
    Off,
}

pub fn run(home: Home, arguments: Arguments) -> Result<Exit> {
    let (by, mut out) = (handrail_hub::local_answer("terminal", None).by, terminal::out());
    match arguments.command.unwrap_or(Command::List) {
        Command::List => return list(home, arguments.json),
        Command::Show { id } if arguments.json => terminal::json(&kept::find(&home, &id)?)?,
        Command::Show { id } => show(&mut out, &kept::find(&home, &id)?, true)?,
        Command::Forget { id, .. } => match handrail_authoring::corrections::forget(&home, id.as_deref())? {
            count if arguments.json => terminal::json(&json!({"forgotten": count}))?,
            count => {
                writeln!(out, "Forgot {count}. A rule that you accepted stays in its map.")?;
                if !kept::forgotten(&home)?.is_empty() && !machine::is_hub_running(&home) {
                    writeln!(out, "Your team's server is told once the Handrail app or `handrail hub` runs.")?;
                }
            }
        },
        Command::On { images, share, no_share } => {
            let now = Learning::load(&home)?.unwrap_or_default();
            let images = images.map(|word| serde_json::from_value(word.to_lowercase().into())).transpose()?;
            let learning = Learning { images: images.unwrap_or(now.images), share: (now.share || share) && !no_share };
            return switch_on(home, learning, &by);
        }
        Command::Off => {
            handrail_authoring::corrections::set_learning(&home, None, &by)?;
            writeln!(out, "Learning is off. `handrail corrections forget --all` removes what was kept.")?;
        }
    }
    Ok(Exit::Yes)
}

fn switch_on(home: Home, learning: Learning, by: &str) -> Result<Exit> {
    if !io::stdin().is_terminal() {
        terminal::error(
            "`corrections on` needs a terminal, so that a script or an agent does not switch it on for you",
        );
        return Ok(Exit::BadUsage);
    }
    let (mut out, Disclosure { kept, shared, judged }) = (terminal::out(), Disclosure::TEXT);
    let shared = if learning.share {
        format!("{shared} --no-share keeps them here.")
    } else {
        "No correction is stored on a team's server.".into()
    };
    let images = match learning.images {
        ImageUse::Off => "Images are off, so none is opened.",
        ImageUse::Describe => "No copy of an image is kept.",
        ImageUse::Keep => "A copy of each image is kept on this machine.",
    };
    writeln!(out, "{kept}\n\n{shared}\n\n{judged} {images}")?;
    if !terminal::confirm(&mut out, "Learn from your corrections?")? {
        writeln!(out, "Nothing was changed.")?;
        return Ok(Exit::No);
    }
    handrail_authoring::corrections::set_learning(&home, Some(learning), by)?;
    if let Some((sign, line)) = status_line(&setup::survey_files(&machine::find(home, None)?)?, true) {
        writeln!(out, "{sign} {line}")?;
    }
    Ok(Exit::Yes)
}

/// A line on whether both halves are on. `None` if neither is.
pub fn status_line(survey: &Survey, is_on: bool) -> Option<(Sign, String)> {
    let hooked = survey.clients.iter().filter(|it| it.prompt_hook.as_ref().is_some_and(|it| it.state == HookState::On));
    let agents = hooked.map(|client| client.name.as_str()).collect::<Vec<_>>().join(", ");
    Some(match (is_on, agents.is_empty()) {
        (true, false) => (Sign::Good, format!("Learning from your corrections to {agents}.")),
        (true, true) => (
            Sign::Idle,
            "Learning is on, but no agent runs the prompt hook. Run `handrail init --learn-corrections`.".into(),
        ),
        (false, false) => (Sign::Idle, "The prompt hook keeps nothing until you run `handrail corrections on`.".into()),
        (false, true) => return None,
    })
}

fn list(home: Home, as_json: bool) -> Result<Exit> {
    let learning = Learning::load(&home)?;
    kept::prune(&home, learning)?;
    let (corrections, faults) = kept::all(&home)?;
    faults.iter().for_each(|fault| terminal::error(fault));
    if as_json {
        terminal::json(&json!({"learning": learning, "corrections": corrections}))?;
        return Ok(Exit::yes_if(faults.is_empty()));
    }
    let mut out = terminal::out();
    corrections.iter().try_for_each(|correction| show(&mut out, correction, false))?;
    if corrections.is_empty() {
        writeln!(out, "No corrections are stored.")?;
    }
    let off = || {
        (
            Sign::Idle,
            "Learning is off. To switch it on, run `handrail init --learn-corrections` and `handrail corrections on`."
                .into(),
        )
    };
    let (sign, line) =
        status_line(&setup::survey_files(&machine::find(home, None)?)?, learning.is_some()).unwrap_or_else(off);
    writeln!(out, "{sign} {line}")?;
    Ok(Exit::yes_if(faults.is_empty()))
}

fn show(out: &mut impl Write, correction: &Correction, in_full: bool) -> io::Result<()> {
    let Correction { id, time, agent, project, words, action, .. } = correction;
    let fate = correction.offer.as_ref().map_or("precedent".to_owned(), |offer| format!("offer {offer}"));
    let shared = if correction.shared { ", on the team's server" } else { "" };
    let origin = format!("{}, {agent} in {project}, {fate}{shared}", terminal::local_time(*time));
    writeln!(
        out,
        "{}  {}\n  {}",
        paint(BOLD, id),
        paint(DIM, text::one_line(&origin, 300)),
        text::one_line(words, 1000)
    )?;
    let action =
        if in_full { action.operation.in_full(20_000) } else { text::one_line(&action.operation.headline(), 200) };
    action.lines().try_for_each(|line| writeln!(out, "  | {line}"))?;
    if let Some(image) = &correction.image {
        let seen = match &image.problem {
            _ if correction.awaits_image() => "waits for the Handrail app or `handrail hub`".to_owned(),
            Some(problem) => format!("not described: {problem}"),
            None => image.properties.join("; "),
        };
        let copy = image.copy.as_ref().map(|copy| format!(" (kept as {})", copy.display())).unwrap_or_default();
        writeln!(out, "  Image: {}", text::one_line(&(seen + &copy), 2000))?;
    }
    writeln!(out)
}
