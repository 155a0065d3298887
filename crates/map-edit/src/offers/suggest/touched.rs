//! What an action touches, as patterns that match each thing alone.

use handrail_analysis::{Action, Facts, Operation, PathTouch, parse};
use handrail_base::paths;
use handrail_base::paths::Place;
use handrail_engine::decide;

use super::steps::List;
use crate::quote;

const MOST_OF_A_KIND: usize = 16;

pub fn patterns(list: List, action: &Action, place: &Place) -> Vec<String> {
    let parsed = parse(action, place);
    let analyses = parsed.parts.iter().map(|part| &part.analysis);
    let names: Vec<String> = match (list, &action.operation) {
        (List::Tools, Operation::Tool { tool, .. }) => vec![tool.clone()],
        (List::Tools, _) => Vec::new(),
        (List::Programs, _) => analyses.flat_map(|it| &it.commands).map(|command| command.program.clone()).collect(),
        (List::Paths, _) => parsed.paths().filter_map(|touch| anchored(touch, place)).collect(),
        (List::Hosts, _) => analyses.flat_map(|it| &it.hosts).map(|touch| touch.host.clone()).collect(),
        (List::Effects, _) => decide(&parsed, [], &Facts::default()).effects,
    };
    let mut patterns = Vec::new();
    for pattern in names.iter().filter_map(|name| quote::pattern(name)) {
        if patterns.len() < MOST_OF_A_KIND && !patterns.contains(&pattern) {
            patterns.push(pattern);
        }
    }
    patterns
}

/// A pattern also covers all that lies below it, so none is made for the project or a folder above it.
fn anchored(touch: &PathTouch, place: &Place) -> Option<String> {
    let path = &touch.path;
    if touch.glob || [&place.project, &place.home].iter().any(|root| paths::below(root, path).is_some()) {
        return None;
    }
    let from = |root: &str, start: &str| paths::below(path, root).map(|rest| format!("{start}/{rest}"));
    from(&place.project, ".").or_else(|| from(&place.home, "~")).or_else(|| Some(path.clone()))
}
