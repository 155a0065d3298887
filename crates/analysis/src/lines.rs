//! The lines that an edit adds and removes.

use std::collections::HashMap;

use handrail_base::encoding;

use crate::FileEdit;

#[derive(Debug, Default, PartialEq)]
pub struct Changed<'a> {
    pub added: Vec<&'a str>,
    pub removed: Vec<&'a str>,
}

/// `present` is the file's text now, if known.
pub fn changed<'a>(edit: &'a FileEdit, present: Option<&'a str>) -> Changed<'a> {
    let mut changed = Changed::default();
    if edit.delete || edit.content.is_some() {
        changed.compare(present.unwrap_or_default(), edit.content.as_deref().unwrap_or_default());
    }
    for replacement in &edit.replace {
        changed.compare(&replacement.old, &replacement.new);
    }
    changed.read_diff(edit.diff.as_deref().unwrap_or_default());
    changed
}

impl<'a> Changed<'a> {
    /// A line that only moved is neither added nor removed, which keeps this linear in the size of the file.
    fn compare(&mut self, old: &'a str, new: &'a str) {
        let (old, new) = (encoding::without_bom(old), encoding::without_bom(new));
        self.added.extend(missing_from(old, new));
        self.removed.extend(missing_from(new, old));
    }

    fn read_diff(&mut self, diff: &'a str) {
        let mut in_hunk = false;
        for line in diff.lines() {
            in_hunk = line.starts_with("@@") || (in_hunk && !line.starts_with("diff "));
            if !in_hunk && (line.starts_with("+++ ") || line.starts_with("--- ")) {
                continue;
            }
            self.added.extend(line.strip_prefix('+'));
            self.removed.extend(line.strip_prefix('-'));
        }
    }
}

fn missing_from<'a>(other: &str, text: &'a str) -> Vec<&'a str> {
    let mut available = HashMap::<&str, usize>::new();
    for line in other.lines() {
        *available.entry(line).or_default() += 1;
    }
    let mut take = |line: &str| available.get_mut(line).filter(|count| **count > 0).map(|count| *count -= 1).is_some();
    text.lines().filter(|line| !take(line)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_whole_file_write_is_compared_with_the_present_text() {
        let edit = FileEdit { content: Some("a\r\nb\r\nb\r\n".into()), ..FileEdit::default() };
        assert_eq!(changed(&edit, Some("a\nb\nc\n")), Changed { added: vec!["b"], removed: vec!["c"] });
    }

    #[test]
    fn only_the_header_of_a_diff_is_skipped() {
        let diff = "--- a/x\n+++ b/x\n@@ -1 +1 @@\n--- a comment\n+++ b\n same\n";
        let edit = FileEdit { diff: Some(diff.into()), ..FileEdit::default() };
        assert_eq!(changed(&edit, None), Changed { added: vec!["++ b"], removed: vec!["-- a comment"] });
    }
}
