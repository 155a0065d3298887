//! Derives the changes that an offer asks for, from a map's text. Nothing here reads a file or asks a model.
//!
//! Each candidate is tried on the case, written into the text, read back, and held against the rule's examples.

pub(crate) mod builtin;
mod clauses;
mod new_rule;
mod report;
mod steps;
#[cfg(test)]
mod tests;
mod touched;
mod trial;
mod write;

use handrail_base::{digest, text};
use handrail_engine::map;
use handrail_engine::map::{Map, Source};
use similar::TextDiff;

use crate::offers::{Error, Offer, OfferChange, OfferState, OfferSubject, OfferView, Result};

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
    text: String,
}

impl Draft {
    /// In the manner of the old file, whose other bytes stay.
    pub fn bytes(&self, old: &[u8]) -> Vec<u8> {
        handrail_user_files::user_text::encode(old, &self.text)
    }
}

/// `text` is that of the offer's map, if there is one.
pub fn suggest(offer: &Offer, text: Option<&str>) -> Suggestion {
    Suggestion::of(offer, text.unwrap_or_default(), |suggestion| match (&offer.subject, text) {
        (OfferSubject::NewRule { map_name, rule }, _) => new_rule::suggest(offer, map_name, rule, suggestion),
        (OfferSubject::Report { verdict, breaks, .. }, Some(_)) => {
            report::suggest(offer, *verdict, *breaks, suggestion)
        }
        (_, None) => Err(format!("The map {} is no longer there, or does not load.", offer.map)),
    })
}

/// The error is a sentence for the owner.
type Derived<T> = std::result::Result<T, String>;

fn read(text: &str) -> Derived<Map> {
    map::read("map.toml", text, Source::User)
        .map_err(|fault| format!("The map does not load. Line {}: {}.", fault.line, fault.message))
}

impl Suggestion {
    pub(crate) fn none(why: &str) -> Self {
        Self { notes: vec![why.to_owned()], ..Self::default() }
    }

    fn of(offer: &Offer, text: &str, derive: impl FnOnce(&mut Self) -> Derived<()>) -> Self {
        let mut suggestion =
            Self { before: text.trim_start_matches('\u{feff}').replace("\r\n", "\n"), ..Self::default() };
        if offer.state == OfferState::Open
            && let Err(obstacle) = derive(&mut suggestion)
        {
            suggestion.notes.insert(0, obstacle);
        }
        suggestion
    }

    pub fn view(&self, offer: Offer, file: &str) -> OfferView {
        let changes = self.drafts.iter().map(|draft| self.change(draft)).collect();
        let notes = self.notes.iter().map(|note| text::one_line(note, 1000)).collect();
        OfferView { offer, file: file.to_owned(), rule_text: self.rule_text.clone(), changes, notes }
    }

    /// The draft with the very lines that the owner was shown, whatever else has changed in the map.
    pub fn chosen(&self, change: &str) -> Result<&Draft> {
        self.drafts.iter().find(|draft| self.change(draft).id == change).ok_or(Error::Stale)
    }

    fn change(&self, draft: &Draft) -> OfferChange {
        let diff = TextDiff::from_lines(&self.before, &draft.text);
        let with_context = |lines| diff.unified_diff().context_radius(lines).missing_newline_hint(false).to_string();
        let changed: String = with_context(0).split_inclusive('\n').filter(|line| !line.starts_with("@@")).collect();
        OfferChange {
            id: crate::offers::short(digest::of_bytes(changed.as_bytes())),
            summary: text::one_line(&draft.summary, 1000),
            diff: text::visible(&with_context(3)),
        }
    }
}
