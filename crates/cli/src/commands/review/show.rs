//! Reviews and their steps in a terminal.

use std::io;
use std::io::Write;

use anyhow::Result;
use handrail_base::text;
use handrail_engine::message;
use handrail_home::{Home, places, watched};
use handrail_journal as journal;
use handrail_journal::Event;
use handrail_review::{Review, ReviewView, diff};
use serde_json::json;

use crate::commands::Exit;
use crate::terminal;
use crate::terminal::{BOLD, DIM, GREEN, RED, Sign, paint};

pub fn list(home: &Home, as_json: bool) -> Result<Exit> {
    let (listing, roots) = (handrail_review::list(home)?, watched::roots(home)?);
    listing.faults.iter().for_each(|fault| terminal::error(fault));
    let waiting = listing.waiting();
    let blocked = listing.records.iter().filter_map(|it| Some((it.root.join(&it.path), it.block.as_ref()?)));
    let mut out = terminal::out();
    if as_json {
        let blocked: Vec<_> = blocked.map(|(file, why)| json!({"file": file, "why": why})).collect();
        terminal::json(&json!({"reviews": waiting, "blocked": blocked, "watched": roots}))?;
        return Ok(Exit::yes_if(listing.faults.is_empty()));
    }
    waiting.iter().try_for_each(|review| writeln!(out, "{}", headline(review)))?;
    if waiting.is_empty() {
        writeln!(out, "No review is waiting.")?;
    }
    for (file, why) in blocked {
        writeln!(out, "{} {} is dirty-unexpected: {why}.", Sign::Bad, text::visible(&places::text(&file)))?;
    }
    let roots: Vec<_> = roots.iter().map(|root| text::visible(&places::text(root))).collect();
    let watching =
        if roots.is_empty() { "no folder. Start with `handrail review watch DIR`".into() } else { roots.join(", ") };
    writeln!(out, "{}", paint(DIM, format_args!("Watching {watching}")))?;
    Ok(Exit::yes_if(listing.faults.is_empty()))
}

fn headline(Review { root, path, staged }: &Review) -> String {
    let is_new = if staged.original_hash.is_none() { " (new)" } else { "" };
    let origin = format!("{}, {}", text::one_line(&staged.agent, 40), terminal::local_time(staged.time));
    let file = text::visible(&places::text(&root.join(path)));
    format!("{} {file}{is_new}  {}", paint(BOLD, &staged.id), paint(DIM, origin))
}

pub fn review(home: &Home, wanted: &str, as_json: bool) -> Result<()> {
    let view = handrail_review::find(home, wanted)?.view(home)?;
    if as_json {
        return Ok(terminal::json(&view)?);
    }
    let (mut out, id) = (terminal::out(), &view.review.staged.id);
    write_review(&mut out, &view)?;
    let accept = if view.obstacle.is_none() { format!("handrail review accept {id}    ") } else { String::new() };
    Ok(writeln!(out, "\n{}", paint(DIM, format_args!("{accept}handrail review reject {id}")))?)
}

pub fn write_review(out: &mut impl Write, view: &ReviewView) -> io::Result<()> {
    writeln!(out, "{}\n", headline(&view.review))?;
    for line in diff::unified(&view.before, &view.after).text.split_terminator('\n').map(text::visible) {
        match line.chars().next() {
            Some('+') => writeln!(out, "{}", paint(GREEN, line)),
            Some('-') => writeln!(out, "{}", paint(RED, line)),
            Some('@') => writeln!(out, "{}", paint(DIM, line)),
            _ => writeln!(out, "{line}"),
        }?;
    }
    let staged = &view.review.staged;
    match staged.validated {
        true => writeln!(out, "\n{} It adds no syntax error.", Sign::Good)?,
        false => writeln!(out, "\n{} Not validated: Handrail has no grammar for this file.", Sign::Idle)?,
    }
    if let Some(check) = &staged.check {
        let sign = if check.passed { Sign::Good } else { Sign::Bad };
        writeln!(out, "{sign} `{}` {}.", text::one_line(&check.command, 200), check.ending)?;
        check.output.lines().try_for_each(|line| writeln!(out, "  | {}", text::visible(line)))?;
    }
    for finding in &staged.findings {
        write!(out, "{} {}", terminal::verdict(finding.response.into()), text::visible(&message::rule(finding)))?;
    }
    view.obstacle
        .iter()
        .try_for_each(|why| writeln!(out, "{} It cannot be accepted: {}.", Sign::Bad, text::visible(why)))
}

pub fn log(home: &Home, limit: usize, as_json: bool) -> Result<()> {
    let records = journal::records_newest_first(home)?;
    let records = records.filter(|record| record.as_ref().map_or(true, |it| matches!(it.event, Event::Review(_))));
    let records = records.take(if limit == 0 { usize::MAX } else { limit }).collect::<Result<Vec<_>, _>>()?;
    let mut out = terminal::out();
    if records.is_empty() && !as_json {
        writeln!(out, "No steps to show yet.")?;
    }
    for record in records.iter().rev() {
        match &record.event {
            Event::Review(step) if !as_json => {
                let what = format!("{} {} {}", step.by, step.step, step.path.as_ref().unwrap_or(&step.root));
                let notes = step.review.iter().chain(&step.note).cloned().collect::<Vec<_>>().join("  ");
                let time = paint(DIM, terminal::local_time(record.time));
                writeln!(out, "{time} {}  {}", text::one_line(&what, 200), paint(DIM, text::one_line(&notes, 300)))?;
            }
            _ => terminal::json(record)?,
        }
    }
    Ok(())
}
