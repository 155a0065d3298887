//! The secret files from which a search through a folder would print a line.

use std::collections::VecDeque;
use std::path::Path;

use handrail_analysis::Search;
use handrail_analysis::effects::is_build_output;
use handrail_base::secret_files::{credential_files, is_env_file, is_key_name};
use handrail_base::{glob, paths};
use handrail_home::{Home, files, places};
use handrail_repository::Repository;
use regex_automata::nfa::thompson;
use regex_automata::nfa::thompson::pikevm::PikeVM;

/// The nearest folders are looked at first, which is where secrets are kept.
const MOST_FOLDERS: usize = 256;
const MOST_NAMES: usize = 10_000;
const MOST_FILES: usize = 32;
const MOST_BYTES: usize = 64 << 10;
/// Any file in these may be a key, whatever its name.
const KEY_FOLDERS: [&str; 2] = ["/.ssh", "/.aws"];

pub fn secrets(home: &Home, search: &Search) -> Vec<String> {
    let user = places::text(home.user());
    let of_tools = credential_files()
        .filter(|_| paths::below(&user, &search.folder).is_some() || search.folder.starts_with(&format!("{user}/.")));
    let mut found: Vec<_> =
        of_tools.map(|file| paths::join(&user, file)).filter(|it| Path::new(it).is_file()).collect();
    found.extend(named_like_secrets(search));
    found.retain(|path| paths::below(path, &search.folder).is_some_and(|inside| is_searched(inside, search)));
    found.truncate(MOST_FILES);
    if found.is_empty() {
        return found;
    }
    // What cannot be told may match.
    let config = thompson::Config::new().utf8(false).nfa_size_limit(Some(256 << 10));
    let syntax = regex_automata::util::syntax::Config::new().utf8(false);
    let machine = search.lines.as_ref().and_then(|it| PikeVM::builder().syntax(syntax).thompson(config).build(it).ok());
    let mut cache = machine.as_ref().map(PikeVM::create_cache);
    let mut is_printed = |line: &str| {
        let is_remark = line.trim().is_empty() || (line.trim_start().starts_with('#') && !line.contains('='));
        (search.has_context || !is_remark)
            && machine.as_ref().zip(cache.as_mut()).is_none_or(|(it, cache)| it.is_match(cache, line))
    };
    found.retain(|path| {
        files::read_typed(Path::new(path), MOST_BYTES).is_ok_and(|text| text.lines().any(&mut is_printed))
    });
    found.retain(|path| !search.skips_ignored || is_ignored(path) != Some(true));
    found
}

/// `inside` is relative to the searched folder.
fn is_searched(inside: &str, search: &Search) -> bool {
    let fits = |pattern: &String| {
        glob::covers_path_at_any_depth(pattern.trim_start_matches("./").trim_end_matches('/'), inside)
    };
    let is_included = search.included.iter().any(fits);
    (is_included
        || (search.included.is_empty() && !(search.skips_hidden && inside.split('/').any(|it| it.starts_with('.')))))
        && !search.excluded.iter().any(fits)
}

fn named_like_secrets(search: &Search) -> Vec<String> {
    let (mut found, mut waiting, mut names) = (Vec::new(), VecDeque::from([search.folder.clone()]), 0);
    for _ in 0..MOST_FOLDERS {
        let Some(folder) = waiting.pop_front() else { break };
        let has_keys = KEY_FOLDERS.iter().any(|ending| folder.ends_with(ending));
        for entry in std::fs::read_dir(&folder).into_iter().flatten().flatten().take(MOST_NAMES.saturating_sub(names)) {
            names += 1;
            let (Ok(name), Ok(kind)) = (entry.file_name().into_string(), entry.file_type()) else { continue };
            let lower = name.to_ascii_lowercase();
            if kind.is_dir() {
                let is_skipped =
                    name == ".git" || is_build_output(&lower) || (search.skips_hidden && name.starts_with('.'));
                waiting.extend((!is_skipped).then(|| paths::join(&folder, &name)));
            } else if kind.is_file() && (has_keys || is_env_file(&lower) || is_key_name(&lower)) {
                found.push(paths::join(&folder, &name));
            }
        }
    }
    found
}

fn is_ignored(path: &str) -> Option<bool> {
    let root = places::repository(Path::new(path))?;
    Repository::open(Path::new(&root)).ok()?.is_ignored(paths::below(path, &root)?).ok()
}
