//! However a change is written down, the same files and lines are found in it.

use crate::{FileEdit, Replacement, lines, patch};

pub fn check(input: &[u8]) {
    let Ok(text) = str::from_utf8(input) else { return };
    no_header_is_missed(text);
    let text = text.replace(['\r', '\u{feff}'], "");
    let (old, new) = text.split_at(text.floor_char_boundary(text.len() / 2));
    let marked = |mark: char, text: &str| text.lines().map(|line| format!("{mark}{line}\n")).collect::<String>();
    let (kept, change) = (marked(' ', &text), marked('-', old) + &marked('+', new));

    let files = patch::files(&format!(
        "*** Begin Patch\n*** Update File: a\n@@\n{kept}{change}*** Add File: b\n{}*** End Patch",
        marked('+', new)
    ));
    let [updated, added] = <[FileEdit; 2]>::try_from(files.unwrap()).expect("text was taken for a header");
    assert_eq!((updated.path.as_str(), added.path.as_str()), ("a", "b"));
    assert!(added.content.unwrap().lines().eq(new.lines()));

    let diff = Some(format!("diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -1 +1 @@\n{change}{kept}"));
    let replace = vec![Replacement { old: old.into(), new: new.into() }];
    for edit in [
        updated,
        FileEdit { diff, ..FileEdit::default() },
        FileEdit { replace, ..FileEdit::default() },
        FileEdit { content: Some(new.into()), ..FileEdit::default() },
    ] {
        let changed = lines::changed(&edit, Some(old));
        let mut sides = [(old, changed.added), (new, changed.removed)].map(|(text, mut lines)| {
            lines.extend(text.lines());
            lines
        });
        sides.iter_mut().for_each(|lines| lines.sort_unstable());
        assert_eq!(sides[0], sides[1], "the lines do not add up in {edit:?}");
    }
}

fn no_header_is_missed(text: &str) {
    let files = patch::files(text).unwrap_or_default();
    let unified: Vec<_> = patch::unified_files(text).map(|(file, _)| file).collect();
    for line in text.lines() {
        for header in ["*** Add File: ", "*** Update File: ", "*** Delete File: "] {
            let Some(path) = line.strip_prefix(header).map(str::trim) else { continue };
            assert!(
                files.iter().any(|file| file.path == path && (file.delete || !header.contains("Delete"))),
                "{line}"
            );
        }
        if let Some(path) = line.strip_prefix("+++ b/").filter(|path| !path.contains(['\t', '/'])) {
            assert!(unified.contains(&path), "{line}");
        }
    }
}

#[test]
fn it_holds_for_what_was_found() {
    for text in ["*** Update File: a\n*** Move to: b\n-- x\n++ y\n*** Delete File: c", "diff x\n--- a/x\n+++ b/x\n@@\n"]
    {
        check(text.as_bytes());
    }
}
