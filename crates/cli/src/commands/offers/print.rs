//! How an offer looks on a terminal.

use std::io;
use std::io::Write;

use handrail_base::text;
use handrail_engine::map::Source;
use handrail_map_edit::offers::{ListedOffer, Offer, OfferDecided, OfferState, OfferView};

use crate::terminal;
use crate::terminal::{BOLD, DIM, GREEN, RED, paint};

pub fn row(out: &mut impl Write, ListedOffer { offer, is_for_me }: &ListedOffer) -> io::Result<()> {
    let whose = match offer.source {
        Source::Builtin => "built in",
        Source::User => "yours",
        Source::Project => "the project's",
        Source::Team if *is_for_me => "the team's",
        Source::Team => "the team's, with another owner",
    };
    let count = if offer.count > 1 { format!(", {} cases", offer.count) } else { String::new() };
    let about = paint(DIM, format_args!("({whose}{count})"));
    writeln!(out, "{}  {} {about}", paint(BOLD, &offer.id), text::one_line(&offer.why, 200))?;
    for case in offer.cases.last().iter() {
        writeln!(out, "  | {}", text::one_line(&case.action.operation.headline(), 100))?;
    }
    outcome(offer).iter().try_for_each(|outcome| writeln!(out, "  {outcome}"))
}

/// With `only`, just the change of that number.
pub fn view(out: &mut impl Write, view: &OfferView, only: Option<usize>) -> io::Result<()> {
    let OfferView { offer, file, rule_text, changes, notes } = view;
    writeln!(out, "{}  {}", paint(BOLD, &offer.id), text::one_line(&offer.why, 1000))?;
    rule_text.iter().try_for_each(|words| writeln!(out, "Rule: {}", text::one_line(words, 1000)))?;
    for case in &offer.cases {
        writeln!(out, "\n{}: {}", text::one_line(&case.by, 200), text::one_line(&format!("\"{}\"", case.words), 2100))?;
        // Marked line by line, so that the agent's text cannot pass for ours.
        case.action.operation.in_full(4000).lines().try_for_each(|line| writeln!(out, "  | {line}"))?;
        let check = case.check.as_ref().map(|id| format!(", check {id}")).unwrap_or_default();
        let origin = format!("{} in {}, at {}{check}", case.agent, case.project, terminal::local_time(case.time));
        writeln!(out, "{}", paint(DIM, text::one_line(&origin, 400)))?;
    }
    for (change, number) in changes.iter().zip(1..).filter(|(_, number)| only.is_none_or(|only| only == *number)) {
        writeln!(out, "\n{} {}", paint(BOLD, format_args!("Change {number}.")), text::one_line(&change.summary, 1100))?;
        for line in text::visible(&change.diff).lines() {
            match line.chars().next() {
                Some('+') => writeln!(out, "  {}", paint(GREEN, line))?,
                Some('-') => writeln!(out, "  {}", paint(RED, line))?,
                _ => writeln!(out, "  {}", paint(DIM, line))?,
            }
        }
    }
    notes.iter().try_for_each(|note| writeln!(out, "\n{}", text::one_line(note, 1100)))?;
    let (id, file) = (&offer.id, text::one_line(file, 400));
    let next = match outcome(offer) {
        Some(outcome) => outcome,
        None if only.is_some() => return Ok(()),
        None if changes.is_empty() => format!("Edit {file} yourself, or: handrail offers decline {id}"),
        None => format!("In {file}\nhandrail offers accept {id} [--change N]    handrail offers decline {id}"),
    };
    writeln!(out, "\n{next}")
}

pub fn decided(offer: &Offer, as_json: bool) -> io::Result<()> {
    if as_json { terminal::json(offer) } else { writeln!(terminal::out(), "{}", outcome(offer).unwrap_or_default()) }
}

fn outcome(offer: &Offer) -> Option<String> {
    let OfferDecided { by, words, version, is_draft, .. } = offer.decided.as_ref()?;
    let verb = if offer.state == OfferState::Accepted { "Accepted" } else { "Declined" };
    let version = version.map(|number| match is_draft {
        true => format!(", as draft {number} for an editor to approve"),
        false => format!(", as version {number}"),
    });
    let words = words.as_ref().map_or(".".to_owned(), |words| format!(": {words}"));
    Some(text::one_line(&format!("{verb} by {by}{}{words}", version.unwrap_or_default()), 1400))
}
