//! The middle step of a check: looks up what the engine cannot know.

use std::path::{Path, PathBuf};

use handrail_engine::{Facts, Operation, Parsed, PathFacts, Place, paths};

use crate::{Home, files};

/// A larger file is not read for comparing, and a write to it counts as all new.
const MAX_COMPARED_BYTES: usize = 8 << 20;

/// `cwd` defaults to this process's folder, and `started_in` to `cwd`.
pub fn place(home: &Home, cwd: Option<&str>, started_in: Option<&str>) -> Place {
    let absolute = |path: Option<&str>| match path {
        Some(path) if paths::is_absolute(path) => paths::join("/", path),
        _ => paths::join(&text(&std::env::current_dir().unwrap_or_default()), path.unwrap_or(".")),
    };
    let start = absolute(started_in.or(cwd));
    let user = text(home.user());
    Place {
        cwd: absolute(cwd),
        // Some people keep their whole home in git, which does not make it the project.
        project: repository(Path::new(&start)).filter(|root| *root != user).unwrap_or(start),
        home: user,
        handrail_home: text(home.root()),
    }
}

pub fn gather(parsed: &Parsed) -> Facts {
    let mut facts = Facts::default();
    for touch in parsed.paths() {
        facts.paths.entry(touch.path.clone()).or_insert_with(|| {
            let real = real_path(Path::new(&touch.path));
            let repository = repository(&real);
            PathFacts { real: Some(text(&real)).filter(|real| *real != touch.path), repository, text: None }
        });
    }
    facts
}

/// Adds the present text of each file that is replaced or deleted whole, for `added` and `removed`.
pub fn add_present_text(parsed: &Parsed, facts: &mut Facts) {
    for part in &parsed.parts {
        if let Operation::Edit(edit) = &*part.operation
            && (edit.content.is_some() || edit.delete)
            && let Some(touch) = part.analysis.paths.first()
            && let Some(known) = facts.paths.get_mut(&touch.path)
        {
            let present = files::read_typed(Path::new(&touch.path), MAX_COMPARED_BYTES).ok();
            known.text = present.filter(|text| text.len() <= MAX_COMPARED_BYTES);
        }
    }
}

/// Follows links as far as the path exists. A link whose target is missing counts too: a write creates the target.
fn real_path(path: &Path) -> PathBuf {
    const MAX_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Some(existing) = path.ancestors().find(|ancestor| ancestor.symlink_metadata().is_ok()) else { break };
        let missing = path.strip_prefix(existing).unwrap_or(Path::new(""));
        if let Ok(real) = existing.canonicalize() {
            return real.join(missing);
        }
        let (Ok(target), Some(folder)) = (existing.read_link(), existing.parent()) else { break };
        path = folder.join(target).join(missing);
    }
    path
}

pub fn repository(path: &Path) -> Option<String> {
    path.ancestors().find(|dir| dir.join(".git").symlink_metadata().is_ok()).map(text)
}

/// A path in the engine's form.
pub fn text(path: &Path) -> String {
    let path = path.to_string_lossy();
    paths::join("/", path.strip_prefix(r"\\?\").unwrap_or(&path))
}
