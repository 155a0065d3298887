//! What a model adds to a draft. It never writes a rule's text or response, and all that it proposes is tried first.

mod questions;
#[cfg(test)]
mod tests;
mod tool;
mod vet;

use handrail_base::text;
use handrail_judge::{Fault, Model, Question};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
pub use tool::{ToolProposal, propose_for_tool};

use crate::policies::{DraftRule, ImportDraft};

/// Small enough for a local model's context, with its answer.
const RULES_AT_ONCE: usize = 6;
const SENTENCES_AT_ONCE: usize = 40;
const CHARACTERS_AT_ONCE: usize = 4000;
/// After so many failures in a row, the rest is not asked.
const MOST_FAILURES: usize = 2;

pub trait Ask {
    fn answer(&self, question: &Question) -> handrail_judge::Result<Value>;
}

impl Ask for Model {
    fn answer(&self, question: &Question) -> handrail_judge::Result<Value> {
        self.ask(question)
    }
}

struct Asking<'a> {
    model: &'a dyn Ask,
    failures_in_a_row: usize,
    cause: Option<String>,
}

impl Asking<'_> {
    fn ask<T: DeserializeOwned>(&mut self, question: &Question) -> Option<T> {
        if self.failures_in_a_row == MOST_FAILURES {
            return None;
        }
        let read = |answer| {
            serde_json::from_value(answer)
                .map_err(|error| Fault::Malformed.because(format!("its answer does not fit: {error}")))
        };
        let answer = self.model.answer(question).and_then(read);
        self.failures_in_a_row = if answer.is_ok() { 0 } else { self.failures_in_a_row + 1 };
        answer.map_err(|cause| self.cause = Some(cause.to_string())).ok()
    }
}

#[derive(Deserialize)]
struct Picked {
    numbers: Vec<usize>,
}

#[derive(Deserialize)]
struct Proposals {
    rules: Vec<vet::Proposal>,
}

/// `progress` hears how many of how many sentences are done. A failure leaves a note, and the draft as it was.
pub fn propose(draft: &mut ImportDraft, model: &dyn Ask, progress: &dyn Fn(usize, usize)) {
    let mut asking = Asking { model, failures_in_a_row: 0, cause: None };
    let is_open = |rule: &&mut DraftRule| rule.judge && rule.is_chosen;
    let mut others = std::mem::take(&mut draft.others);
    let (mut done, mut missed) = (0, 0);
    let total = others.len() + draft.rules.iter_mut().filter(is_open).count();
    progress(done, total);
    let mut added = Vec::new();
    for batch in batches(others.iter_mut(), SENTENCES_AT_ONCE) {
        let picked: Option<Picked> = asking.ask(&questions::which_are_rules(&batch));
        done += batch.len();
        missed += if picked.is_none() { batch.len() } else { 0 };
        let is_picked = |number: &usize| picked.as_ref().is_some_and(|picked| picked.numbers.contains(number));
        for (_, rule) in (1..).zip(batch).filter(|(number, _)| is_picked(number)) {
            rule.notes.push("The model picked this sentence as a rule.".to_owned());
            added.push(rule.clone());
        }
        progress(done, total);
    }
    let total = total + added.len();
    draft.rules.extend(added);
    for batch in batches(draft.rules.iter_mut().filter(is_open), RULES_AT_ONCE) {
        let proposals: Option<Proposals> = asking.ask(&questions::details(&batch));
        done += batch.len();
        missed += if proposals.is_none() { batch.len() } else { 0 };
        let proposals = proposals.map(|proposals| proposals.rules).unwrap_or_default();
        for (number, rule) in (1..).zip(batch) {
            proposals.iter().find(|proposal| proposal.number == number).inspect(|proposal| proposal.add_to(rule));
        }
        progress(done, total);
    }
    if let Some(cause) = asking.cause {
        let cause = text::one_line(cause.trim_end_matches('.'), 400);
        draft.notes.push(format!(
            "The model gave no answer for {missed} of {total} sentences, so they were imported without its help: \
             {cause}."
        ));
    }
}

fn batches<'r>(rules: impl Iterator<Item = &'r mut DraftRule>, most: usize) -> Vec<Vec<&'r mut DraftRule>> {
    let (mut batches, mut length) = (Vec::<Vec<_>>::new(), 0);
    for rule in rules {
        length += rule.text.len();
        match batches.last_mut().filter(|batch| batch.len() < most && length <= CHARACTERS_AT_ONCE) {
            Some(batch) => batch.push(rule),
            None => {
                length = rule.text.len();
                batches.push(vec![rule]);
            }
        }
    }
    batches
}
