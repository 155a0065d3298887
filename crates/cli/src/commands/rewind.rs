//! `handrail rewind`

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::Result;
use handrail_base::{agents, paths, text};
use handrail_home::Home;
use handrail_rewind::{Difference, Does, Done, LeftOut, Plan, Preview, RecentLoss, Scope};
use serde_json::json;

use super::Exit;
use crate::terminal;
use crate::terminal::{BOLD, DIM, GREEN, RED, Sign, YELLOW, paint};

const LOSSES_LISTED: usize = 20;
const FILES_LISTED: usize = 200;
const DIFFERENCES_SHOWN: usize = 20;
const LINES_A_DIFFERENCE: usize = 40;

#[derive(clap::Args)]
pub struct Arguments {
    /// The check's id, or the start of it. With none, the recent losses are listed
    check: Option<String>,
    /// Only these files and folders
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Also undo all that the same session did afterwards
    #[arg(long, requires = "check", conflicts_with = "paths")]
    onward: bool,
    /// Show the difference, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Do not ask first
    #[arg(long, short)]
    yes: bool,
    /// Print the result as JSON. Without --yes, it changes nothing
    #[arg(long)]
    json: bool,
}

pub fn run(home: &Home, arguments: &Arguments) -> Result<Exit> {
    let Some(check) = &arguments.check else { return list(home, arguments.json) };
    let scope = match arguments.paths.as_slice() {
        [] if arguments.onward => Scope::Onward,
        [] => Scope::Step,
        paths => Scope::Paths(paths.to_vec()),
    };
    let plan = Plan::new(home, check, &scope)?;
    let (preview, mut out) = (plan.preview(), terminal::out());
    if !arguments.json {
        show(&mut out, &plan, &preview)?;
    }
    let is_wanted = !arguments.dry_run && !preview.has_nothing_to_do();
    let can_ask = !arguments.json && io::stdin().is_terminal();
    let goes_on = is_wanted && (arguments.yes || (can_ask && terminal::confirm(&mut out, "Rewind?")?));
    let done = goes_on.then(|| plan.apply(None, &handrail_hub::local_answer("terminal", None).by)).transpose()?;
    if arguments.json {
        let mut whole = serde_json::to_value(&preview)?;
        whole.as_object_mut().into_iter().for_each(|fields| _ = fields.insert("done".into(), json!(done)));
        terminal::json(&whole)?;
    } else if let Some(done) = &done {
        report(&mut out, done)?;
    }
    if is_wanted && !goes_on && !can_ask {
        terminal::error("nothing was changed: there is no terminal to ask at. Add --yes to rewind");
        return Ok(Exit::BadUsage);
    }
    Ok(Exit::yes_if(done.map_or(!is_wanted, |done| done.failed.is_empty())))
}

fn show(out: &mut impl Write, plan: &Plan, preview: &Preview) -> io::Result<()> {
    let action = preview.action.as_deref().unwrap_or("an earlier rewind");
    writeln!(out, "Back to just before {}", paint(BOLD, text::one_line(action, 200)))?;
    writeln!(
        out,
        "{}\n",
        paint(DIM, text::one_line(&format!("Check {}, in {}", preview.check, preview.project), 400))
    )?;
    let mut room = DIFFERENCES_SHOWN;
    for file in preview.files.iter().take(FILES_LISTED) {
        let verb = match file.does {
            Does::BringBack => paint(GREEN, "bring back"),
            Does::Revert => paint(YELLOW, "revert    "),
            Does::Remove => paint(RED, "remove    "),
            Does::ResetMode => paint(YELLOW, "reset mode"),
        };
        writeln!(out, "  {verb}  {}{}", text::one_line(&file.path, 400), if file.is_folder { "/" } else { "" })?;
        if room > 0 && (!file.is_folder || file.does == Does::ResetMode) {
            room -= 1;
            plan.difference(&file.path).iter().try_for_each(|it| show_difference(out, it, LINES_A_DIFFERENCE))?;
        }
    }
    if preview.files.len() > FILES_LISTED {
        writeln!(out, "  and {} more, which --json lists", preview.files.len() - FILES_LISTED)?;
    }
    preview.history.iter().try_for_each(|words| writeln!(out, "  {}", text::one_line(words, 400)))?;
    if preview.has_nothing_to_do() {
        writeln!(out, "There is nothing to put back.")?;
    }
    let changed: Vec<_> = preview.files.iter().filter(|file| file.changed_since).collect();
    if !changed.is_empty() {
        writeln!(
            out,
            "\n{} A rewind replaces these too, and keeps a copy:",
            paint(YELLOW, "Changed since that action.")
        )?;
        changed.iter().try_for_each(|file| writeln!(out, "  {}", text::one_line(&file.path, 400)))?;
    }
    if !preview.left_out.is_empty() {
        writeln!(out, "\n{}", paint(YELLOW, "Left as they are:"))?;
        show_left_out(out, &preview.left_out)?;
    }
    if preview.has_unreported_end && !preview.has_nothing_to_do() {
        let note = "The agent did not say when this action ended, so the list may include changes that came later.";
        writeln!(out, "\n{}", paint(DIM, note))?;
    }
    Ok(())
}

pub fn show_left_out(out: &mut impl Write, all: &[LeftOut]) -> io::Result<()> {
    for LeftOut { path, why } in all.iter().take(FILES_LISTED) {
        writeln!(out, "  {} {}", Sign::Bad, text::one_line(&format!("{path}: {why}"), 600))?;
    }
    all.get(FILES_LISTED).map_or(Ok(()), |_| writeln!(out, "  and {} more", all.len() - FILES_LISTED))
}

/// Marked line by line, so that a file's text cannot pass for ours.
pub fn show_difference(out: &mut impl Write, difference: &Difference, most_lines: usize) -> io::Result<()> {
    let lines = match difference {
        Difference::Words(words) => return writeln!(out, "      {}", paint(DIM, words)),
        Difference::Lines(lines) => text::visible(&lines.replace("\r\n", "\n")),
    };
    for line in lines.lines().take(most_lines) {
        let style = match line.chars().next() {
            Some('+') => GREEN.effects(anstyle::Effects::new()),
            Some('-') => RED.effects(anstyle::Effects::new()),
            _ => DIM,
        };
        writeln!(out, "      | {}", paint(style, text::clip(line, 400)))?;
    }
    let more = lines.lines().count().checked_sub(most_lines).filter(|more| *more > 0);
    more.map_or(Ok(()), |more| {
        writeln!(out, "      {}", paint(DIM, format!("and {}", text::counted(more, "more line"))))
    })
}

fn report(out: &mut impl Write, done: &Done) -> io::Result<()> {
    writeln!(out, "\n{} Put back {}.", Sign::Good, text::counted(done.restored + done.history.len(), "change"))?;
    if !done.failed.is_empty() {
        writeln!(out, "{}", paint(RED, "Not put back:"))?;
        show_left_out(out, &done.failed)?;
    }
    done.undo.iter().try_for_each(|id| writeln!(out, "To undo this, run `handrail rewind {id}`."))
}

fn list(home: &Home, as_json: bool) -> Result<Exit> {
    let (losses, mut out) = (handrail_rewind::recent_losses(home, LOSSES_LISTED)?, terminal::out());
    if as_json {
        losses.iter().rev().try_for_each(terminal::json)?;
    } else if losses.is_empty() {
        writeln!(out, "No agent has destroyed uncommitted work lately. `handrail sessions` shows every step.")?;
    } else {
        losses.iter().rev().try_for_each(|loss| show_loss(&mut out, loss))?;
        writeln!(out, "\n`handrail rewind CHECK` shows the difference, and asks before it changes anything.")?;
    }
    Ok(Exit::Yes)
}

fn show_loss(out: &mut impl Write, loss: &RecentLoss) -> io::Result<()> {
    let origin = format!("{} in {}", agents::name_of(&loss.agent), paths::base_name(&loss.project));
    let (time, action) = (paint(DIM, terminal::local_time(loss.time)), text::one_line(&loss.action, 100));
    writeln!(out, "{time} {} {}: {action}", paint(BOLD, &loss.check), text::one_line(&origin, 100))?;
    let files =
        (loss.file_count > 0).then(|| text::some_of(loss.files.get(..3).unwrap_or(&loss.files), loss.file_count));
    let what: Vec<_> = files.into_iter().chain(loss.history.iter().cloned()).collect();
    let state = if loss.is_restored { paint(GREEN, "  (put back)") } else { String::new() };
    writeln!(out, "    {}{state}", text::one_line(&what.join("; "), 400))
}
