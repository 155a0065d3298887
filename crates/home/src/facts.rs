//! The middle step of a check: looks up what the engine cannot know.

use std::path::{Ancestors, Path, PathBuf};

use handrail_analysis::{Facts, Manner, Operation, Parsed, PathFacts, PathTouch, Site, Use, effects};
use handrail_base::paths::Place;
use handrail_base::{glob, paths};

use crate::{Home, files};

/// A larger file is not read for comparing, and a write to it counts as all new.
const MAX_COMPARED_BYTES: usize = 8 << 20;
/// No system opens a longer path.
const MAX_PATH_BYTES: usize = 4096;
/// How many patterns of one action are matched against the disk, and against how many names each.
const MAX_PATTERNS: usize = 8;
const MAX_ENTRIES: usize = 256;
const CLIENT_FOLDER_VARIABLES: [&str; 3] = ["CLAUDE_CONFIG_DIR", "CODEX_HOME", "COPILOT_HOME"];

/// `cwd` defaults to this process's folder, and `started_in` to `cwd`.
pub fn place(home: &Home, cwd: Option<&str>, started_in: Option<&str>) -> Place {
    let absolute = |path: Option<&str>| match path {
        Some(path) if paths::is_absolute(path) && !cfg!(windows) => paths::join("/", path),
        _ => paths::join(&text(&std::env::current_dir().unwrap_or_default()), path.unwrap_or(".")),
    };
    let mut start = absolute(started_in.or(cwd));
    let mut here = absolute(cwd);
    if cfg!(windows) {
        start = started_in.or(cwd).and_then(paths::on_share).unwrap_or(start);
        // The call chooses its own folder, so that may lie on no share but the one where the agent started.
        here = cwd.filter(|cwd| cwd.starts_with(['/', '\\'])).map_or(here, |cwd| paths::join(&start, cwd));
    }
    let user = text(home.user());
    Place {
        cwd: here,
        // Some people keep their whole home in git, which does not make it the project.
        project: repository(Path::new(&start)).filter(|root| *root != user).unwrap_or(start),
        home: user,
        handrail_home: text(home.root()),
        client_folders: (CLIENT_FOLDER_VARIABLES.iter())
            .filter_map(|name| std::env::var(name).ok().filter(|folder| !folder.is_empty()))
            .map(|folder| absolute(Some(&folder)))
            .collect(),
    }
}

pub fn gather(parsed: &Parsed) -> Facts {
    let mut facts = Facts::default();
    let place = parsed.place;
    let mut patterns_left = MAX_PATTERNS;
    let mut needs_real_places = false;
    for touch in parsed.paths().filter(|touch| is_worth_a_look(touch)) {
        let known = facts.paths.entry(touch.path.clone()).or_insert_with(|| {
            let mut known = look_at(&touch.path);
            if touch.glob && patterns_left > 0 && paths::base_name(&touch.path).len() < 256 {
                patterns_left -= 1;
                known.matches = matches(&touch.path);
            }
            known
        });
        needs_real_places |= touch.usage != Use::Read || known.real.is_some();
        let reached = facts.reached_by(touch).into_iter().map(|path| PathTouch { path: path.into(), ..touch.clone() });
        for config in reached.flat_map(|touch| effects::configs_touched(&touch, place)).collect::<Vec<_>>() {
            let known = facts.paths.entry(config.clone()).or_insert_with(|| look_at(&config));
            known.text = known.text.take().or_else(|| present_text(&config));
        }
    }
    for folder in parsed.parts.iter().flat_map(|part| &part.analysis.folders) {
        facts.paths.entry(folder.clone()).or_insert_with(|| look_at(folder));
    }
    for path in [&place.home, &place.project, &place.handrail_home].into_iter().filter(|_| needs_real_places) {
        let leads_through =
            |(written, known): (&String, &PathFacts)| known.real.is_none() && paths::below(written, path).is_some();
        if facts.paths.iter().any(leads_through) || has_no_link(Path::new(path)) {
            continue;
        }
        let real = Path::new(path).canonicalize().map(|real| text(&real));
        facts.real_places.extend(real.ok().filter(|real| real != path).map(|real| (path.clone(), real)));
    }
    let pushed_from = parsed.parts.iter().find_map(|part| part.analysis.leased_push_from.as_deref());
    facts.branch = pushed_from.filter(|folder| folder.len() <= MAX_PATH_BYTES).and_then(branch);
    facts
}

fn is_worth_a_look(touch: &PathTouch) -> bool {
    touch.site == Site::Here && touch.manner != Manner::Listed && touch.path.len() <= MAX_PATH_BYTES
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
        ..PathFacts::default()
    }
}

/// What a pattern in the last segment matches. One higher up is judged by its text alone.
fn matches(pattern: &str) -> Vec<String> {
    let (folder, wanted) = (paths::parent(pattern), paths::base_name(pattern));
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten().take(MAX_ENTRIES);
    let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
    let is_match =
        |name: &String| (wanted.starts_with('.') || !name.starts_with('.')) && glob::matches_segment(wanted, name);
    names.filter(is_match).map(|name| paths::join(folder, &name)).collect()
}

fn branch(folder: &str) -> Option<String> {
    let root = repository(Path::new(folder))?;
    // In a worktree or a submodule, `.git` is a file that names the real folder.
    let pointer = present_text(&format!("{root}/.git"));
    let git = pointer.as_deref().and_then(|text| text.strip_prefix("gitdir:")).map_or(".git", str::trim);
    let head = present_text(&format!("{}/HEAD", paths::join(&root, git)))?;
    Some(head.trim().strip_prefix("ref: refs/heads/")?.to_owned())
}

/// Only a plain file is opened: reading a pipe could wait for ever.
fn present_text(path: &str) -> Option<String> {
    let path = Some(Path::new(path)).filter(|path| path.is_file())?;
    files::read_typed(path, MAX_COMPARED_BYTES).ok().filter(|text| text.len() <= MAX_COMPARED_BYTES)
}

/// Adds the present text of each file that is replaced or deleted whole, for `added` and `removed`.
pub fn add_present_text(parsed: &Parsed, facts: &mut Facts) {
    for part in &parsed.parts {
        if let Operation::Edit(edit) = &*part.operation
            && (edit.content.is_some() || edit.delete)
            && let Some(touch) = part.analysis.paths.first()
            && let Some(known) = facts.paths.get_mut(&touch.path)
        {
            known.text = present_text(&touch.path);
        }
    }
}

/// Follows links as far as the path exists. A link whose target is missing counts too: a write creates the target.
fn real_path(path: &Path) -> PathBuf {
    const MAX_LINKS: usize = 40;
    let mut path = path.to_owned();
    if has_no_link(&path) {
        return path;
    }
    for _ in 0..MAX_LINKS {
        let Some(existing) = likely_ancestors(&path).find(|ancestor| ancestor.symlink_metadata().is_ok()) else {
            break;
        };
        let missing = path.strip_prefix(existing).unwrap_or(Path::new(""));
        if let Ok(real) = existing.canonicalize() {
            return real.join(missing);
        }
        let (Ok(target), Some(folder)) = (existing.read_link(), existing.parent()) else { break };
        path = folder.join(target).join(missing);
    }
    path
}

/// Whether no link lies on the way, as far as the path exists. Linux tells in one call, and otherwise it takes one a name.
#[cfg(target_os = "linux")]
fn has_no_link(path: &Path) -> bool {
    use rustix::fs::{CWD, Mode, OFlags, ResolveFlags, openat2};
    let opened = || openat2(CWD, path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty(), ResolveFlags::NO_SYMLINKS);
    path.is_absolute() && matches!(opened(), Ok(_) | Err(rustix::io::Errno::NOENT))
}

#[cfg(not(target_os = "linux"))]
fn has_no_link(_: &Path) -> bool {
    false
}

/// A long path is first cut back to what exists. Trying each of a made-up path's thousand ancestors would be slow.
fn likely_ancestors(path: &Path) -> Ancestors<'_> {
    let Some(text) = path.to_str().filter(|text| text.len() > 256) else { return path.ancestors() };
    let mut folders =
        text.match_indices(std::path::is_separator).filter_map(|(at, _)| text.get(..at.max(1))).map(Path::new);
    folders.find(|folder| folder.symlink_metadata().is_err()).unwrap_or(path).ancestors()
}

pub fn repository(path: &Path) -> Option<String> {
    likely_ancestors(path).find(|dir| dir.join(".git").symlink_metadata().is_ok()).map(text)
}

/// A path in the engine's form.
pub fn text(path: &Path) -> String {
    let path = path.to_string_lossy();
    match std::env::consts::OS {
        "windows" => paths::on_share(&path).unwrap_or_else(|| paths::join("C:/", &path)),
        "macos" => paths::join("/", paths::without_data_volume(&path)),
        _ => paths::join("/", &path),
    }
}

#[cfg(test)]
#[cfg(unix)]
mod tests;
