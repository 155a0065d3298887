//! The files that a patch changes.

use crate::FileEdit;

/// Reads the format of Codex's `apply_patch`, which Copilot uses too. A move deletes one file and edits another.
/// `None` if it names no file.
pub fn files(patch: &str) -> Option<Vec<FileEdit>> {
    let mut files = Vec::<FileEdit>::new();
    for line in patch.lines() {
        // A header may be indented, except in an update, where such a line is context.
        let is_context = line.starts_with(' ') && files.last().is_some_and(|file| file.diff.is_some());
        let header = line.trim().strip_prefix("*** ").filter(|_| !is_context).and_then(|rest| rest.split_once(':'));
        let file = |path: &str| FileEdit { path: path.trim().to_owned(), ..FileEdit::default() };
        let update = |path| FileEdit { diff: Some("@@\n".to_owned()), ..file(path) };
        match (header, files.last_mut()) {
            (Some(("Add File", path)), _) => files.push(FileEdit { content: Some(String::new()), ..file(path) }),
            (Some(("Delete File", path)), _) => files.push(FileEdit { delete: true, ..file(path) }),
            (Some(("Update File", path)), _) => files.push(update(path)),
            (Some(("Move to", path)), Some(moved)) => {
                *moved = FileEdit { delete: true, ..file(&moved.path) };
                files.push(update(path));
            }
            (_, Some(FileEdit { content: Some(content), .. })) => {
                content.extend(line.strip_prefix('+').into_iter().flat_map(|added| [added, "\n"]));
            }
            (_, Some(FileEdit { diff: Some(diff), .. })) if !line.starts_with("***") => {
                let repeats_start = line == "@@" && diff == "@@\n";
                diff.extend([line, "\n"].into_iter().filter(|_| !repeats_start));
            }
            _ => {}
        }
    }
    (!files.is_empty()).then_some(files)
}

/// The files that a unified diff names, each with whether it is deleted.
pub fn unified_files(diff: &str) -> impl Iterator<Item = (&str, bool)> {
    fn name<'l>(line: &'l str, mark: &str, side: &str) -> Option<&'l str> {
        let name = line.strip_prefix(mark)?.split('\t').next()?;
        Some(name.strip_prefix(side).unwrap_or(name))
    }
    [""].into_iter().chain(diff.lines()).zip(diff.lines()).filter_map(|(above, line)| match name(line, "+++ ", "b/")? {
        "/dev/null" => Some((name(above, "--- ", "a/")?, true)),
        written => Some((written, false)),
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_header_is_told_from_text_that_looks_like_one() {
        let patch = "*** Begin Patch\r\n*** Add File: a b.md \r\n+*** Delete File: text\r\n  *** Update File: c\r\n\
                     @@ fn\r\n *** Delete File: context\r\n-x\r\n*** End of File\r\n*** End Patch";
        let expected = json!([
            {"path": "a b.md", "content": "*** Delete File: text\n"},
            {"path": "c", "diff": "@@\n@@ fn\n *** Delete File: context\n-x\n"},
        ]);
        assert_eq!(json!(files(patch).unwrap()), expected);
    }
}
