//! From a sentence to precise rules, with no model. English only.
//!
//! Every word of what is forbidden has to be understood. A sentence with a condition, an exception or a noun that is not
//! known here gives no rule, because one that is guessed would stop harmless work.
//!
//! [`clauses`] cuts the sentence up, [`frames`] finds what a clause forbids and how firmly, [`objects`] reads what follows
//! the verb, and [`actions`] makes selectors of the two.

mod actions;
mod clauses;
mod commands;
mod files;
mod frames;
#[cfg(test)]
mod fuzzed;
mod git;
mod limits;
mod objects;
mod parts;
#[cfg(test)]
mod tests;
mod texts;
mod tokens;
mod words;

use handrail_engine::map::{Access, Response, Selectors};
pub use limits::SeenTool;

use crate::MapText;
use crate::edit::MapEdit;
use crate::form::RuleForm;

const LONGEST: usize = 1000;
const MOST_WORDS: usize = 80;

/// The rules that a sentence states: usually one, and none if it is not understood. "Never use sudo or `rm -rf`" is two,
/// because all of one rule's selectors must match.
pub fn understand(sentence: &str, tools: &[SeenTool]) -> Vec<RuleForm> {
    let tokens = if sentence.len() <= LONGEST { tokens::split(sentence) } else { Vec::new() };
    if tokens.len() > MOST_WORDS || tokens.iter().any(|token| token.word == "?") {
        return Vec::new();
    }
    let mut forms = Vec::<RuleForm>::new();
    for form in clauses::read(&tokens, tools).unwrap_or_default() {
        let form = RuleForm { text: sentence.trim().to_owned(), ..form };
        if !forms.iter_mut().any(|earlier| merge(earlier, &form)) {
            forms.push(form);
        }
    }
    let loads = |form: &RuleForm| {
        MapEdit::AddRule { form: Box::new(form.clone()) }.apply(MapText::empty("a.toml", "A")).is_ok()
    };
    if forms.iter().all(loads) { forms } else { Vec::new() }
}

/// For a sentence that is not understood because of some things in its list, as in "Never edit `dist/` or secrets":
/// the rules for the rest. Their text is the shorter sentence, so that they promise no more than they do.
pub fn understand_in_part(sentence: &str, tools: &[SeenTool]) -> Vec<RuleForm> {
    let tokens = if sentence.len() <= LONGEST { tokens::split(sentence) } else { Vec::new() };
    if tokens.len() > MOST_WORDS {
        return Vec::new();
    }
    let is_understood = |shorter: &str| !understand(shorter, tools).is_empty();
    let known = [parts::known_part(&tokens, is_understood), parts::known_clauses(&tokens, is_understood)];
    let mut each = known.iter().flatten().map(|shorter| understand(shorter, tools));
    each.find(|forms| !forms.is_empty()).unwrap_or_default()
}

fn stopping(selectors: Selectors) -> RuleForm {
    RuleForm { response: Response::Stop, ..RuleForm::selecting(selectors) }
}

fn doing(effects: &str) -> RuleForm {
    stopping(Selectors { effects: files::list(effects), ..Selectors::default() })
}

/// Makes one rule of two that differ in a single list, where that selects the same actions.
fn merge(into: &mut RuleForm, other: &RuleForm) -> bool {
    type List = fn(&mut RuleForm) -> &mut Vec<String>;
    let lists: [List; 5] =
        [|it| &mut it.programs, |it| &mut it.effects, |it| &mut it.paths, |it| &mut it.adds, |it| &mut it.tools];
    for list in lists {
        let mut same = other.clone();
        let theirs = std::mem::replace(list(&mut same), list(into).clone());
        let exclusions = |list: &[String]| list.iter().filter(|it| it.starts_with('!')).cloned().collect::<Vec<_>>();
        if same == *into && theirs.is_empty() == list(into).is_empty() && exclusions(&theirs) == exclusions(list(into))
        {
            let new: Vec<_> = theirs.into_iter().filter(|item| !list(&mut same).contains(item)).collect();
            list(into).extend(new);
            return true;
        }
    }
    // "Never read or edit…", and "Never edit or delete…"
    let same = RuleForm { access: into.access, changes: into.changes.clone(), ..other.clone() };
    let are_whole = into.changes.is_empty() && other.changes.is_empty();
    if same != *into || into.paths.is_empty() || (into.access != other.access && !are_whole) {
        return false;
    }
    into.access = if into.access == other.access { into.access } else { Access::Any };
    let new: Vec<_> = other.changes.iter().filter(|change| !into.changes.contains(change)).copied().collect();
    into.changes = if into.changes.is_empty() || other.changes.is_empty() {
        Vec::new()
    } else {
        [into.changes.clone(), new].concat()
    };
    true
}
