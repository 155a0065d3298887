//! "This was wrong", said by the person whose rule it is. They need no inbox to agree with themselves.

use handrail_engine::map::{Response, Source};
use handrail_engine::{Answer, OverrideVerdict};
use handrail_home::{Home, Timestamp};
use handrail_journal::{Check, Event, Journal};
use handrail_map_edit::offers::{Offer, OfferView};

use super::report::{case_of, reported};
use super::store::LockedStore;
use super::target_file::TargetFile;
use crate::{Result, refuse};

const REASON: &str = "This was wrong.";

fn offer(home: &Home, check: &Check, rule: &str, by: &str) -> Result<(Offer, OverrideVerdict)> {
    let is_nudge = check.decision.findings.iter().any(|it| it.key() == rule && it.response == Response::Nudge);
    let verdict = if is_nudge { OverrideVerdict::WrongNudge } else { OverrideVerdict::WrongStop };
    let about = reported(home, check, rule, verdict)?;
    match about.source {
        Source::Builtin | Source::Team => refuse("Only your own rules and a project's can be changed this way."),
        Source::Project if about.project.is_none() => refuse("The project's map is no longer there."),
        _ => Ok((Offer::of_report(about, verdict, case_of(home, check, by, REASON), Timestamp::now()), verdict)),
    }
}

/// The changes that would have let the check pass. Nothing is written.
pub fn fixes(home: &Home, check: &Check, rule: &str) -> Result<OfferView> {
    let (offer, _) = offer(home, check, rule, "")?;
    let file = TargetFile::of(home, &offer)?;
    Ok(file.suggestion(&offer).view(offer, &file.name()))
}

/// Makes one of those changes, and records it as a report that was accepted.
pub fn fix(home: &Home, check: &Check, rule: &str, change: &str, answer: &Answer) -> Result<()> {
    let (store, (offer, verdict)) = (LockedStore::lock(home)?, offer(home, check, rule, &answer.by)?);
    let offer = super::apply(home, offer, change, answer)?;
    store.save(&offer)?;
    let (id, source) = (check.id.clone(), Some(offer.source));
    Journal::new(home).append(&Event::Override { id, rule: offer.key(), reason: REASON.into(), verdict, source })?;
    super::journal(home, &offer, answer)
}
