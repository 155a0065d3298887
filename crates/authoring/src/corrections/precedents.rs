//! The corrections that the judge should know of when it looks at an action.

use handrail_analysis::Action;
use handrail_base::{paths, text};
use handrail_home::Home;
use handrail_map_edit::corrections::{new_text, terms};

use crate::corrections::{Correction, Learning, kept};

const MOST: usize = 3;
const LONGEST_ACTION: usize = 160;

/// The closest first, each as a sentence. There are none while learning is off.
pub fn precedents(home: &Home, action: &Action) -> Vec<String> {
    let Some((all, _)) = Learning::is_on(home).then(|| kept::all(home).ok()).flatten() else { return Vec::new() };
    let about = terms(&summary(action, 4000));
    let mut bearing: Vec<_> = all.iter().filter(|it| it.lesson().bears_on(action)).collect();
    bearing.sort_by_cached_key(|correction| {
        let is_here = action.cwd.as_ref().is_some_and(|cwd| paths::below(cwd, &correction.project).is_some());
        let shared = |text: &str| terms(text).intersection(&about).count();
        let closeness = 2 * shared(&correction.words) + shared(&summary(&correction.action, LONGEST_ACTION));
        std::cmp::Reverse((is_here, closeness, correction.time))
    });
    let mut topics = std::collections::HashSet::new();
    bearing.into_iter().filter(|correction| topics.insert(&correction.topic)).take(MOST).map(sentence).collect()
}

fn summary(action: &Action, limit: usize) -> String {
    text::one_line(format!("{} {}", action.operation.headline(), new_text(&action.operation)).trim(), limit)
}

/// The person's words come first, so that they outlast any cut.
fn sentence(correction: &Correction) -> String {
    let shown = match correction.lesson().properties {
        [] => String::new(),
        properties => format!(" (the image shows: {})", properties.join("; ")),
    };
    let (words, action) = (text::one_line(&correction.words, 700), summary(&correction.action, LONGEST_ACTION));
    format!("The person said \"{words}\"{shown} after the agent's action: {action}")
}
