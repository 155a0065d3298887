//! An action as the judge reads it. A file that is written whole becomes a diff, so that what it already contained is not
//! blamed on the agent.

use std::collections::HashSet;
use std::path::Path;
use std::time::Duration;

use handrail_analysis::{Action, FileEdit, Operation};
use handrail_base::{encoding, paths, redact};
use handrail_home::{facts, files};
use similar::TextDiff;

use crate::Rules;

const MOST_COMPARED_BYTES: usize = 1 << 20;
/// Past this the diff is still true, only longer.
const TIME_TO_COMPARE: Duration = Duration::from_millis(20);

impl Rules {
    pub(crate) fn as_shown(&mut self, action: &Action, started_in: Option<&str>) -> Action {
        let mut shown = action.clone();
        let edits = match &mut shown.operation {
            Operation::Edit(edit) => std::slice::from_mut(edit),
            Operation::Patch { files } => files.as_mut_slice(),
            _ => &mut [],
        };
        for edit in edits.iter_mut().filter(|edit| edit.content.is_some()) {
            let path = paths::resolve(&edit.path, &facts::place(&self.context.home, action.cwd.as_deref(), started_in));
            let present = files::read_typed(Path::new(&path), MOST_COMPARED_BYTES).ok();
            let Some(present) = present.filter(|text| (1..=MOST_COMPARED_BYTES).contains(&text.len())) else {
                continue;
            };
            // A file that the agent may not read is not for a model either.
            let reading = Action { operation: Operation::Read { path }, cwd: action.cwd.clone() };
            if !self.decide(&reading, started_in).0.verdict.blocks() {
                compare(edit, &present);
            }
        }
        shown
    }
}

fn compare(edit: &mut FileEdit, present: &str) {
    let Some(content) = edit.content.take_if(|content| content.len() <= MOST_COMPARED_BYTES && content != present)
    else {
        return;
    };
    let [old, new] = [present, &content].map(encoding::plain);
    let diff = TextDiff::configure().timeout(TIME_TO_COMPARE).diff_lines(&old, &new);
    let diff = diff.unified_diff().to_string();
    let has_key = [&old, &new].iter().any(|text| text.contains("PRIVATE KEY"));
    edit.diff = Some(if has_key { without_keys(&diff, [&old, &new]) } else { diff });
}

/// A private key is known by its first line, which a hunk may lack. So each word goes that the whole texts lose.
fn without_keys(diff: &str, texts: [&str; 2]) -> String {
    let is_gap = |letter: char| !letter.is_ascii_alphanumeric();
    let redacted = texts.map(redact::text);
    let kept: HashSet<_> = redacted.iter().flat_map(|text| text.split(is_gap)).chain([""]).collect();
    let mut shown = String::new();
    for line in redact::text(diff).split_inclusive('\n') {
        let is_of_file = line.starts_with([' ', '+', '-']);
        for piece in line.split_inclusive(is_gap) {
            let word = piece.trim_end_matches(is_gap);
            shown.push_str(if is_of_file && !kept.contains(word) { "[redacted]" } else { word });
            shown.push_str(piece.trim_start_matches(|letter| !is_gap(letter)));
        }
    }
    shown
}
