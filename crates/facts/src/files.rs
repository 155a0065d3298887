//! What a path leads to, what a pattern matches, and what a file says now.

use std::path::Path;

use handrail_analysis::{Facts, PathFacts, Presence};
use handrail_base::{glob, paths};
use handrail_home::places::{git_pointer, has_no_link, real_path, repository, text};
use handrail_home::{Canonical, files};

/// A larger file is not read for comparing, and a write to it counts as all new.
const MAX_COMPARED_BYTES: usize = 8 << 20;
/// How many names in a folder one pattern is matched against.
const MAX_ENTRIES: usize = 256;

pub fn known<'f>(facts: &'f mut Facts, path: &str) -> &'f mut PathFacts {
    facts.paths.entry(path.to_owned()).or_insert_with(|| look_at(path))
}

/// `None` if it is where it seems to be.
pub fn real_place(facts: &Facts, path: &str) -> Option<String> {
    let leads_through =
        |(written, known): (&String, &PathFacts)| known.real.is_none() && paths::below(written, path).is_some();
    if facts.paths.iter().any(leads_through) || has_no_link(Path::new(path)) {
        return None;
    }
    Some(text(&Path::new(path).canonical().ok()?)).filter(|real| real != path)
}

fn look_at(written: &str) -> PathFacts {
    let path = Path::new(written);
    let real = real_path(path);
    let kind = path.symlink_metadata().ok().map(|found| found.file_type());
    let link = path.parent().zip(path.file_name()).filter(|_| kind.is_some_and(|kind| kind.is_symlink()));
    PathFacts {
        repository: repository(&real),
        real: Some(text(&real)).filter(|real| real != written),
        link: link.map(|(folder, name)| text(&real_path(folder).join(name))),
        is_folder: kind.is_some_and(|kind| kind.is_dir()),
        is_missing: kind.is_none(),
        ..PathFacts::default()
    }
}

pub fn presence(path: &str) -> Presence {
    match Path::new(path).metadata() {
        Ok(found) if found.is_dir() => Presence::Folder,
        Ok(found) if found.is_file() => Presence::File,
        Ok(_) => Presence::Other,
        Err(_) => Presence::Missing,
    }
}

/// What a pattern in the last segment matches. One higher up is judged by its text alone.
pub fn matches(pattern: &str) -> Vec<String> {
    let (folder, wanted) = (paths::parent(pattern), paths::base_name(pattern));
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten().take(MAX_ENTRIES);
    let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
    let is_match =
        |name: &String| (wanted.starts_with('.') || !name.starts_with('.')) && glob::matches_segment(wanted, name);
    names.filter(is_match).map(|name| paths::join(folder, &name)).collect()
}

pub fn branch(folder: &str) -> Option<String> {
    let root = repository(Path::new(folder))?;
    let git = git_pointer(Path::new(&root)).unwrap_or_else(|| ".git".into());
    let head = present_text(&format!("{}/HEAD", paths::join(&root, &git)))?;
    Some(head.trim().strip_prefix("ref: refs/heads/")?.to_owned())
}

/// Only a plain file is opened: reading a pipe could wait for ever.
pub fn present_text(path: &str) -> Option<String> {
    let path = Some(Path::new(path)).filter(|path| path.is_file())?;
    files::read_typed(path, MAX_COMPARED_BYTES).ok().filter(|text| text.len() <= MAX_COMPARED_BYTES)
}
