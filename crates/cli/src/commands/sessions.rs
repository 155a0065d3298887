//! `handrail sessions`

use std::io::Write;

use anyhow::Result;
use handrail_base::{agents, paths, text};
use handrail_home::{Home, Timestamp};
use handrail_rewind::sessions::{self, Session, SessionStep};
use handrail_rewind::{ChangeKind, difference_in_step};

use super::rewind::{show_difference, show_left_out};
use super::{Exit, log};
use crate::terminal;
use crate::terminal::{BOLD, DIM, GREEN, YELLOW, paint};

#[derive(clap::Args)]
pub struct Arguments {
    /// A session as the list names it, or the agent's own id for it
    session: Option<String>,
    /// Show how each step changed its files
    #[arg(long, requires = "session", conflicts_with = "json")]
    diff: bool,
    /// How many of the newest sessions to list; 0 for all
    #[arg(short = 'n', long, default_value_t = 20)]
    limit: usize,
    /// Print one JSON object a session
    #[arg(long)]
    json: bool,
}

pub fn run(home: &Home, arguments: &Arguments) -> Result<Exit> {
    let mut out = terminal::out();
    if let Some(id) = &arguments.session {
        let detail = sessions::detail(home, id)?;
        if arguments.json {
            terminal::json(&detail)?;
            return Ok(Exit::Yes);
        }
        let whole = text::one_line(&format!("Session {}, in {}", detail.session.id, detail.session.project), 400);
        writeln!(out, "{}\n{}\n", row(&detail.session), paint(DIM, whole))?;
        detail.steps.iter().try_for_each(|step| show_step(&mut out, home, step, arguments.diff))?;
        return Ok(Exit::Yes);
    }
    let mut all = sessions::list(home, Timestamp::MIN)?;
    all.truncate(if arguments.limit == 0 { usize::MAX } else { arguments.limit });
    if all.is_empty() && !arguments.json {
        writeln!(out, "No sessions to show yet.")?;
    }
    for session in all.iter().rev() {
        if arguments.json { terminal::json(session)? } else { writeln!(out, "{}", row(session))? }
    }
    Ok(Exit::Yes)
}

fn row(session: &Session) -> String {
    let branch = session.branch.as_ref().map(|name| format!(" on {name}")).unwrap_or_default();
    let origin = format!("{} in {}{branch}", agents::name_of(&session.agent), paths::base_name(&session.project));
    let counts = [(session.checks, "step"), (session.stops, "stop"), (session.asks, "ask"), (session.nudges, "nudge")];
    let counts: Vec<_> =
        counts.iter().filter(|(count, _)| *count > 0).map(|(count, it)| text::counted(*count, it)).collect();
    let lost = (session.losses > 0)
        .then(|| paint(YELLOW, format!("  lost work in {}", text::counted(session.losses, "step"))));
    format!(
        "{} {} {}  {}{}{}",
        paint(DIM, terminal::local_time(session.started)),
        paint(BOLD, &session.label),
        text::one_line(&origin, 160),
        paint(DIM, counts.join(", ")),
        lost.unwrap_or_default(),
        if session.is_running { paint(GREEN, "  running") } else { String::new() },
    )
}

fn show_step(out: &mut impl Write, home: &Home, step: &SessionStep, with_differences: bool) -> Result<()> {
    writeln!(out, "{}", log::row(&step.check))?;
    if let Some(words) = &step.check.circumstances.description {
        writeln!(out, "    {}", paint(DIM, format!("\"{}\"", text::one_line(words, 200))))?;
    }
    let paths: Vec<_> = step.files.iter().filter(|_| with_differences).map(|file| file.path.clone()).collect();
    let differences = if paths.is_empty() { Vec::new() } else { difference_in_step(home, &step.check.id, &paths)? };
    for (number, file) in step.files.iter().enumerate() {
        let verb = match file.change {
            ChangeKind::Created => "created",
            ChangeKind::Deleted => "deleted",
            ChangeKind::Changed => "changed",
            ChangeKind::Mode => "changed the mode of",
        };
        let lost = if file.is_loss { paint(YELLOW, "  uncommitted work") } else { String::new() };
        let unsaved = file.unsaved.map(|why| paint(DIM, format!("  not saved: {why}"))).unwrap_or_default();
        let name = text::one_line(&file.path, 400) + if file.is_folder { "/" } else { "" };
        writeln!(out, "    {verb} {name}{lost}{unsaved}")?;
        differences
            .get(number)
            .filter(|_| !file.is_folder)
            .map_or(Ok(()), |it| show_difference(out, it, usize::MAX))?;
    }
    if step.file_count > step.files.len() {
        writeln!(out, "    and {} more", step.file_count - step.files.len())?;
    }
    step.history.iter().try_for_each(|words| writeln!(out, "    {}", text::one_line(words, 400)))?;
    if step.has_checkpoint && !step.has_ended {
        writeln!(out, "    {}", paint(DIM, "saved first; its end was not reported"))?;
        show_left_out(out, &step.left_out)?;
    }
    Ok(())
}
