//! Reads a prompt that corrects an agent, with no model: whether it is a correction ([`classify`]), which action it is about
//! ([`corrected`]), whether it repeats an earlier one ([`closest`]), and what rule it calls for ([`draft_rule`]).

mod classify;
mod draft;
mod instant;
mod likeness;
mod phrases;
mod scope;
#[cfg(test)]
mod tests;
mod wording;
mod words;

pub use classify::{Reach, classify};
pub use draft::draft_rule;
use handrail_analysis::{Action, Kind, Operation, private};
pub use likeness::{closest, terms};
use scope::Scope;
use wording::Wording;

/// The most corrections that are stored for one person, on a machine or on the server.
pub const MOST_KEPT: usize = 300;
pub const MOST_PROPERTIES: usize = 8;
const LONGEST_PROPERTY: usize = 200;

/// What there is to learn from one correction, here or on the server.
#[derive(Clone, Copy)]
pub struct Lesson<'a> {
    pub words: &'a str,
    pub action: &'a Action,
    /// What a model saw in the image that it refers to.
    pub properties: &'a [String],
}

impl Lesson<'_> {
    /// Whether an action is of the same sort as the one that was corrected.
    pub fn bears_on(self, action: &Action) -> bool {
        self.action.operation.kind() == action.operation.kind() && Scope::of(self).meets(self.words, action)
    }
}

/// The step that contains what the words object to, else the one that shares most words with them, else the last change.
pub fn corrected<'a, T>(words: &str, steps: &'a [T], action: impl Fn(&T) -> &Action) -> Option<&'a T> {
    let said = terms(words);
    let avoided = Wording::of(words).avoided.iter().flat_map(|named| terms(&named.text)).collect();
    steps.iter().max_by_key(|step| {
        let operation = &action(step).operation;
        let mut done = terms(&(operation.headline() + " " + &new_text(operation)));
        if instant::has_raw_colour(&new_text(operation)) {
            done.extend(terms("raw colour"));
        }
        let is_change = !matches!(operation.kind(), Kind::Read | Kind::Fetch);
        (done.intersection(&avoided).count(), is_change, done.intersection(&said).count())
    })
}

/// What an edit puts in its file.
pub fn new_text(operation: &Operation) -> String {
    let Operation::Edit(edit) = operation else { return String::new() };
    let in_diff = edit.diff.iter().flat_map(|diff| diff.lines()).filter_map(|line| line.strip_prefix('+'));
    let replacements = edit.replace.iter().map(|replacement| replacement.new.as_str());
    edit.content.as_deref().into_iter().chain(replacements).chain(in_diff).collect::<Vec<_>>().join("\n")
}

/// What a model said of an image, redacted and cut to size.
pub fn image_properties<'a>(said: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let kept = said.into_iter().map(|it| private::clipped(one_line(it).trim_end_matches('.'), LONGEST_PROPERTY));
    kept.filter(|property| !property.is_empty()).take(MOST_PROPERTIES).collect()
}
