//! A file that is written whole, as a diff. The judge then does not blame the agent for what the file already contained,
//! and a person sees what would go.

use std::collections::HashSet;
use std::path::Path;
use std::time::Duration;

use handrail_analysis::{Action, FileEdit, Operation};
use handrail_base::{encoding, paths, redact, text};
use handrail_engine::map::Source;
use handrail_engine::{Decision, Evidence};
use handrail_home::{files, places};
use similar::TextDiff;

use crate::Rules;

const MOST_COMPARED_BYTES: usize = 1 << 20;
const LONGEST_DIFF: usize = 64 << 10;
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
            let path =
                paths::resolve(&edit.path, &places::place(&self.context.home, action.cwd.as_deref(), started_in));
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

    /// Adds the first file that a tool call would overwrite to the finding that asks.
    pub(crate) fn show_overwrite(&mut self, action: &Action, started_in: Option<&str>, decision: &mut Decision) {
        let place = places::place(&self.context.home, action.cwd.as_deref(), started_in);
        let parts = handrail_analysis::parse_with(action, &place, &self.config().tools).parts;
        let is_whole_file =
            |operation: &Operation| matches!(operation, Operation::Edit(FileEdit { content: Some(_), .. }));
        let writes = parts.into_iter().map(|part| part.operation.into_owned()).filter(is_whole_file).take(4);
        let mut compared =
            writes.map(|operation| self.as_shown(&Action { operation, cwd: action.cwd.clone() }, started_in));
        let Some((path, diff)) = compared.find_map(|shown| match shown.operation {
            Operation::Edit(FileEdit { path, diff, .. }) => Some((path, diff?)),
            _ => None,
        }) else {
            return;
        };
        let Some(finding) = decision.findings.first_mut() else { return };
        let removed = text::counted(diff.lines().filter(|line| line.starts_with('-')).count(), "line");
        let path = paths::resolve(&path, &place);
        let would =
            format!("overwrite {}, and replace {removed} of it", paths::below(&path, &place.project).unwrap_or(&path));
        // What the file says now is not part of the call, and so does not go to a team's server.
        let diff = (finding.source != Source::Team).then(|| text::clip(&redact::file_text(&path, &diff), LONGEST_DIFF));
        finding.evidence.insert(0, Evidence::Stakes { would, loss: None, diff });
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
