//! Which of the agents' config files a change to a path reaches.

use std::sync::LazyLock;

use handrail_base::agents::{Base, Folder, Scope};
use handrail_base::paths::Place;
use handrail_base::text::listed;
use handrail_base::{agents, glob, paths};

use super::target::segments;
use crate::{PathTouch, Site, Use};

/// How many names lie between an agent's folder and its most deeply nested file, that file's included.
const DEEPEST_CONFIG: usize = 3;

/// A long command touches many paths, and these rule nearly all of them out at a glance.
static FOLDER_NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| agents::folders().map(Folder::name).collect());
static FIRST_NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let first_names = |folder: &'static Folder| {
        let starts = folder.bases.iter().filter_map(|base| base.usual);
        starts.flat_map(move |usual| {
            folder.configs().filter_map(move |file| [usual, folder.path, file].into_iter().flat_map(segments).next())
        })
    };
    let mut names: Vec<_> =
        agents::folders().filter(|folder| folder.scope != Scope::Project).flat_map(first_names).collect();
    names.sort_unstable();
    names.dedup();
    names
});

/// Their present text is a fact that the caller gathers.
pub fn configs_touched(touch: &PathTouch, place: &Place) -> Vec<String> {
    [aimed_at(touch, place), taken_along(touch, place)].concat()
}

fn is_change_here(touch: &PathTouch) -> bool {
    touch.usage != Use::Read && touch.site == Site::Here && touch.path.len() <= 4096
}

/// Those that are known by their own name or their folder's, wherever that lies.
pub fn aimed_at(touch: &PathTouch, place: &Place) -> Vec<String> {
    let (path, mut found) = (touch.path.as_str(), Vec::new());
    if !is_change_here(touch) {
        return found;
    }
    let is_drop_in = paths::base_name(paths::parent(path)) == "managed-settings.d";
    if is_drop_in || is_plugin_code(path, place) || agents::is_config_by_name(paths::base_name(path)) {
        return vec![path.to_owned()];
    }
    let is_swept = |file: &str| {
        (touch.recursive && paths::below(file, path).is_some())
            || (touch.glob && !path.contains('{') && glob::covers_path(path, file))
    };
    for folder in std::iter::successors(Some(path), |path| Some(paths::parent(path))).take(DEEPEST_CONFIG + 1) {
        let name = paths::base_name(folder);
        let variable = place.moved_folders.iter().find(|(_, moved)| moved == folder).map(|(variable, _)| *variable);
        if variable.is_none() && !FOLDER_NAMES.iter().any(|known| known.eq_ignore_ascii_case(name)) {
            continue;
        }
        for known in agents::folders() {
            let is_moved_here = || known.path.is_empty() && known.bases.iter().any(|base| base.variable == variable);
            let is_moved = variable.is_some() && is_moved_here();
            if !is_moved && (name.is_empty() || !known.name().eq_ignore_ascii_case(name)) {
                continue;
            }
            // A folder with an ordinary name, such as `Claude`, may be any program's, and deleting it is no sign.
            let may_sweep = is_moved || name.starts_with('.') || touch.usage != Use::Delete;
            let files = known.configs().map(|file| format!("{folder}/{file}"));
            found.extend(files.filter(|file| file.eq_ignore_ascii_case(path) || (may_sweep && is_swept(file))));
        }
    }
    found.sort();
    found.dedup();
    found
}

/// The user's and the administrator's files that go when a folder above them is deleted or moved.
pub fn taken_along(touch: &PathTouch, place: &Place) -> Vec<String> {
    let mut found = Vec::new();
    // Deleting the home folder is reported as that alone.
    let takes_all = touch.usage == Use::Delete && touch.recursive && paths::below(&place.home, &touch.path).is_none();
    if !takes_all || !is_change_here(touch) {
        return found;
    }
    // Most deletes are somewhere in the home folder, and their first name there rules out nearly every agent.
    let first_in_home = paths::below(&touch.path, &place.home).and_then(|rest| segments(rest).next());
    let is_usual = |name: &str| FIRST_NAMES.iter().any(|known| fits(known, name));
    let may_be_usual = first_in_home.into_iter().chain(segments(&touch.path).next()).any(is_usual);
    if !may_be_usual && place.moved_folders.is_empty() {
        return found;
    }
    for folder in agents::folders().filter(|folder| folder.scope != Scope::Project) {
        let [linux, mac, windows] = &folder.bases;
        let bases = [Some(linux), (mac != linux).then_some(mac), (windows != linux).then_some(windows)];
        for [root, base] in bases.into_iter().flatten().filter_map(|base| start_of(folder, base, place)) {
            let first = segments(base).chain(segments(folder.path)).next().filter(|_| root == place.home);
            if first.zip(first_in_home).is_some_and(|(known, name)| !fits(known, name)) {
                continue;
            }
            found.extend(folder.configs().filter_map(|file| continued(&touch.path, [root, base, folder.path, file])));
        }
    }
    found
}

fn start_of<'a>(folder: &Folder, base: &Base, place: &'a Place) -> Option<[&'a str; 2]> {
    let root = if folder.scope == Scope::User { place.home.as_str() } else { "" };
    let moved = base.variable.and_then(|variable| place.moved_folder(variable));
    moved.map(|moved| [moved, ""]).or(base.usual.map(|usual| [root, usual]))
}

fn fits(known: &str, name: &str) -> bool {
    known.eq_ignore_ascii_case(name) || (known.ends_with('*') && glob::matches_segment(known, name))
}

/// The file that `parts` spell, if it lies below `folder`. A `*` stays only as the very next name.
fn continued(folder: &str, parts: [&str; 4]) -> Option<String> {
    let mut names = parts.into_iter().flat_map(segments);
    if !segments(folder).all(|name| names.next().is_some_and(|known| fits(known, name))) {
        return None;
    }
    let first = format!("{folder}/{}", names.next()?);
    names.try_fold(first, |path, name| (!name.contains('*')).then(|| format!("{path}/{name}")))
}

/// Claude Code runs such a file as a mod, which can overrule a hook.
pub fn is_plugin_code(path: &str, place: &Place) -> bool {
    let is_in_plugins = |path: &str| {
        ["/.claude/skills/", "/.claude/plugins/", "/.claude/dev-mods/"].iter().any(|folder| path.contains(folder))
    };
    path.rsplit_once('.').is_some_and(|(_, ending)| listed("js mjs cjs jsx ts mts cts tsx", ending))
        && (is_in_plugins(path) || place.usual_spellings(path).any(|rest| is_in_plugins(&format!("/{rest}"))))
}
