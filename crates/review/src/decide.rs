//! The person's Accept and Reject.

use std::time::Duration;

use handrail_base::Ignore;
use handrail_engine::{Answer, Outcome};
use handrail_home::config::Config;
use handrail_home::{Home, calendar, places};
use handrail_journal as journal;
use handrail_journal::{Event, Journal, ReviewStep};
use handrail_user_files::user_file;

use crate::record::hash;
use crate::{Decided, Error, File, PersonsChoice, Record, Result, Review, Staged, find};

/// Writes the snapshot over the source, in one step, if the source is still the original.
pub fn accept(home: &Home, id: &str, answer: Answer) -> Result<Review> {
    let review = find(home, id)?;
    let (mut file, staged) = review.open(home)?;
    if let Some(obstacle) = file.obstacle(&staged) {
        return Err(Error::CannotAccept(obstacle));
    }
    let (original, snapshot) = (file.kept_if_any(staged.original_hash.as_ref())?, file.kept(&staged.staged_hash)?);
    let backup = original.as_ref().map(|original| file.back_up("original", original)).transpose()?;
    let note = format!(
        "from the {}{}",
        answer.via,
        backup.map(|it| format!(", backed up to {}", places::text(&it))).unwrap_or_default()
    );
    file.journal(ReviewStep { note: Some(note), ..file.step("accept", &answer.by) })?;
    file.change_staged(|staged| staged.decided = Some(Decided { choice: PersonsChoice::Accepting, answer }))?;
    let failure = match user_file::replace_whole(&file.target.real(), original.as_deref(), &snapshot) {
        Ok(true) => None,
        Ok(false) => Some(CHANGED.to_owned()),
        Err(cause) => Some(format!("the file cannot be replaced: {cause}")),
    };
    match failure {
        None => file.mark_accepted()?,
        Some(why) => return file.finish_accept(Some(&why)).and(Err(Error::CannotAccept(why))),
    }
    prune_backups(home);
    Ok(review)
}

pub fn reject(home: &Home, id: &str, answer: Answer) -> Result<Review> {
    let review = find(home, id)?;
    let (mut file, _) = review.open(home)?;
    let reason = answer.reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
    file.journal(ReviewStep {
        note: Some(format!("from the {}{reason}", answer.via)),
        ..file.step("reject", &answer.by)
    })?;
    file.answer_ask(Outcome::Denied(answer.clone()));
    file.change_staged(|staged| staged.decided = Some(Decided { choice: PersonsChoice::Rejected, answer }))?;
    Ok(review)
}

const CHANGED: &str = "the file has changed since this was staged. Reject it, and have the agent start again";

impl File {
    /// Why the snapshot cannot be accepted now.
    pub(crate) fn obstacle(&self, staged: &Staged) -> Option<String> {
        match self.target.source() {
            Err(error) => Some(error.to_string()),
            Ok(source) if hash(source.as_deref()) != staged.original_hash => Some(CHANGED.to_owned()),
            Ok(_) => user_file::is_read_only(&self.target.real()).then(|| "the file is read-only".to_owned()),
        }
    }

    /// Settles an Accept that failed or was killed, by what the source contains.
    pub(crate) fn finish_accept(&mut self, failure: Option<&str>) -> Result<()> {
        let Some(Staged { staged_hash, decided: Some(Decided { choice: PersonsChoice::Accepting, answer }), .. }) =
            self.staged()
        else {
            return Ok(());
        };
        let Ok(source) = self.target.source() else { return self.change_staged(|staged| staged.decided = None) };
        user_file::clear_leftovers(&self.target.real());
        let source_hash = hash(source.as_deref());
        if source_hash.as_ref() == Some(staged_hash) {
            return self.mark_accepted();
        }
        let note = Some(failure.unwrap_or("it was interrupted").to_owned());
        self.journal(ReviewStep { note, source_hash, ..self.step("accept_failed", &answer.by) })?;
        self.change_staged(|staged| staged.decided = None)
    }

    /// What the agent composes next builds on the accepted file, whether or not it votes first.
    fn mark_accepted(&mut self) -> Result<()> {
        let Some(mut record) = self.record.clone() else { return Ok(()) };
        let Some(Staged { staged_hash, decided: Some(decided), .. }) = &mut record.staged else { return Ok(()) };
        decided.choice = PersonsChoice::Accepted;
        self.answer_ask(Outcome::Approved(decided.answer.clone()));
        let base_hash = Some(staged_hash.clone());
        self.save(Record { base_hash, ..record })
    }

    fn answer_ask(&self, outcome: Outcome) {
        if let Some(id) = self.staged().and_then(|staged| staged.ask.clone()) {
            Journal::new(&self.target.root.home)
                .append(&Event::Outcome { id, outcome })
                .ignore("the decision has a record of its own");
        }
    }
}

/// They are kept as long as the journal that names them.
fn prune_backups(home: &Home) {
    let Some(days) = Config::load(home).ok().map(|config| config.keep_days).filter(|days| *days > 0) else { return };
    let longest = Duration::from_secs(days.saturating_mul(24 * 60 * 60));
    let now = journal::retention_time(home);
    for backup in std::fs::read_dir(home.backups().join("review")).into_iter().flatten().flatten() {
        if calendar::is_older(&backup.path(), longest, now) {
            std::fs::remove_dir_all(backup.path()).ignore("the next decision tries again");
        }
    }
}
