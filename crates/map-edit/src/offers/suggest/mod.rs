//! Derives the changes that an offer asks for, from a map's text. Nothing here reads a file or asks a model.
//!
//! Each candidate is tried on the case, written into the text, read back, and tested against the rule's examples.

pub mod builtin;
mod clauses;
mod kind;
mod new_rule;
mod report;
mod steps;
mod tester;
#[cfg(test)]
mod tests;
mod touched;
mod write;

use handrail_base::{digest, text};
use handrail_engine::map;
use handrail_engine::map::{Map, Source};
use similar::TextDiff;
pub(crate) use tester::RuleTester;

use crate::offers::{Offer, OfferChange, OfferState, OfferSubject, OfferView};
use crate::{Result, refuse, refused};

#[derive(Debug, Default)]
pub struct Suggestion {
    /// With no BOM, and with lines that end in LF, as the drafts are.
    before: String,
    rule_text: Option<String>,
    drafts: Vec<Draft>,
    pub notes: Vec<String>,
}

/// A file's whole text, with one change.
#[derive(Debug)]
pub struct Draft {
    pub summary: String,
    /// It fixes every case of this kind, and not only this one or the whole rule.
    pub is_for_kind: bool,
    /// With no BOM, and with lines that end in LF.
    pub text: String,
}

/// `text` is that of the offer's map, if there is one.
pub fn suggest(offer: &Offer, text: Option<&str>) -> Suggestion {
    Suggestion::of(offer, text.unwrap_or_default(), |suggestion| match (&offer.subject, text) {
        (OfferSubject::NewRule { map_name, rule }, _) => new_rule::suggest(offer, map_name, rule, suggestion),
        (OfferSubject::Report { verdict, breaks, .. }, Some(_)) => {
            report::suggest(offer, *verdict, *breaks, suggestion)
        }
        (_, None) => refuse(format!("The map {} is no longer there, or does not load.", offer.map)),
    })
}

fn read(text: &str) -> Result<Map> {
    map::read("map.toml", text, Source::User)
        .map_err(|fault| refused(format!("The map does not load. Line {}: {}.", fault.line, fault.message)))
}

impl Suggestion {
    pub fn none(why: &str) -> Self {
        Self { notes: vec![why.to_owned()], ..Self::default() }
    }

    fn of(offer: &Offer, text: &str, derive: impl FnOnce(&mut Self) -> Result<()>) -> Self {
        let mut suggestion = Self { before: handrail_base::encoding::plain(text), ..Self::default() };
        if offer.state == OfferState::Open
            && let Err(obstacle) = derive(&mut suggestion)
        {
            suggestion.notes.insert(0, obstacle.to_string());
        }
        suggestion
    }

    pub fn view(&self, offer: Offer, file: &str) -> OfferView {
        let changes = self.drafts.iter().map(|draft| self.change(draft)).collect();
        let notes = self.notes.iter().map(|note| text::one_line(note, 1000)).collect();
        OfferView { offer, file: file.to_owned(), rule_text: self.rule_text.clone(), changes, notes }
    }

    /// The draft with the very lines that the owner was shown, whatever else has changed in the map.
    pub fn chosen(&self, change: &str) -> Option<&Draft> {
        self.drafts.iter().find(|draft| self.change(draft).id == change)
    }

    fn change(&self, draft: &Draft) -> OfferChange {
        let diff = TextDiff::from_lines(&self.before, &draft.text);
        let with_context = |lines| diff.unified_diff().context_radius(lines).missing_newline_hint(false).to_string();
        let changed: String = with_context(0).split_inclusive('\n').filter(|line| !line.starts_with("@@")).collect();
        OfferChange {
            id: crate::offers::short(digest::of_bytes(changed.as_bytes())),
            summary: text::one_line(&draft.summary, 1000),
            is_for_kind: draft.is_for_kind,
            diff: text::visible(&with_context(3)),
        }
    }
}
