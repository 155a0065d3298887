//! Compares an action with the values that untrusted content has shown, and remembers new ones.

use std::io;
use std::path::Path;

use handrail_analysis::taint::{Origin, Settings, Used, ValueKind};
use handrail_analysis::{Action, FileEdit, Operation, Parsed, Use, taint};
use handrail_base::text;
use handrail_engine::Evidence;
use handrail_home::config::Config;
use handrail_home::taint::{Memory, Sighting};
use handrail_home::{AtPath, Home, Result, Timestamp, files, places};
use serde_json::Value;

const MOST_SHOWN: usize = 8;
/// A value that these already contain is the project's own, whatever page repeats it.
const PROJECT_FILES: &[&str] =
    &["README.md", "package.json", "Cargo.toml", "pyproject.toml", "go.mod", ".env.example", "AGENTS.md", "CLAUDE.md"];
const MOST_OWN_FILES: usize = 16;
const MOST_OWN_BYTES: usize = 1 << 20;
/// An action with more remembered values than this is asked about without comparing them to the project's files.
const MOST_COMPARED: usize = 256;

/// Remembers the values in `output`, apart from those that the agent `sent`.
pub fn remember(home: &Home, settings: &Settings, origin: &Origin, sent: &Value, output: &Value) -> Result<()> {
    let keys = taint::keys_in(output, sent, &places::text(home.user()));
    if keys.is_empty() {
        return Ok(());
    }
    handrail_home::taint::remember(home, origin, &keys, settings.keep, Timestamp::now())
}

/// Where each remembered value in the action came from.
pub(crate) fn evidence(home: &Home, settings: &Settings, parsed: &Parsed) -> Result<Vec<Evidence>> {
    if parsed.read_only() && parsed.parts.iter().all(|part| part.analysis.hosts.is_empty()) {
        return Ok(Vec::new());
    }
    let found = find(home, settings, parsed)?;
    let shown = found.iter().take(MOST_SHOWN).map(|(used, origin)| Evidence::Value {
        what: used.kind(),
        value: shown(used),
        source: origin.as_ref().map_or("an untrusted source", |origin| &origin.label).to_owned(),
        seen: used.sighting.time.to_string(),
        seconds_before: Timestamp::now().duration_since(used.sighting.time).as_secs().try_into().unwrap_or(0),
    });
    let more = u32::try_from(found.len().saturating_sub(MOST_SHOWN)).ok().filter(|count| *count > 0);
    Ok(shown.chain(more.map(|count| Evidence::MoreValues { count })).collect())
}

/// Stops asking about the values that a person was shown and has approved.
pub(crate) fn approve(home: &Home, action: &Action, started_in: Option<&str>, evidence: &[&Evidence]) -> Result<()> {
    let (config, _) = Config::load_for_check(home)?;
    let place = places::place(home, action.cwd.as_deref(), started_in);
    let found = find(home, &config.taint, &handrail_analysis::parse_with(action, &place, &config.tools))?;
    let was_shown = |used: &Used<Sighting>| {
        evidence.iter().any(|it| matches!(it, Evidence::Value { value, .. } if *value == shown(used)))
    };
    let keys: Vec<_> = found.into_iter().map(|(used, _)| used).filter(was_shown).map(|used| used.key).collect();
    if keys.is_empty() {
        return Ok(());
    }
    handrail_home::taint::approve(home, &keys, config.taint.keep, Timestamp::now())
}

/// A token may be a secret, and evidence is journaled.
fn shown(used: &Used<Sighting>) -> String {
    match used.key.kind {
        ValueKind::Token => format!("{}…", used.written.chars().take(10).collect::<String>()),
        _ => text::clip(&used.written, 300),
    }
}

fn find(home: &Home, settings: &Settings, parsed: &Parsed) -> Result<Vec<(Used<Sighting>, Option<Origin>)>> {
    let Some(memory) = handrail_home::taint::open(home, settings.keep, Timestamp::now())? else {
        return Ok(Vec::new());
    };
    let mut used = uses(&memory, settings, parsed).at("read the taint table in", &home.state())?;
    if (1..=MOST_COMPARED).contains(&used.len()) {
        drop_own(home, parsed, &mut used);
    }
    let server = if let Operation::Tool { app, .. } = &parsed.action.operation { Some(app) } else { None };
    let with_origin = used.into_iter().map(|used| {
        let origin = memory.origin(&used.sighting);
        (used, origin)
    });
    // A record's id, given back to the server that named it, is how any record is acted on.
    Ok(with_origin
        .filter(|(used, origin)| !(used.is_id && origin.as_ref().is_some_and(|from| Some(&from.server) == server)))
        .collect())
}

fn uses(memory: &Memory, settings: &Settings, parsed: &Parsed) -> io::Result<Vec<Used<Sighting>>> {
    let mut fault = None;
    let used = taint::uses(parsed, settings, |key| memory.recall(key).map_err(|error| fault = Some(error)).ok()?);
    fault.map_or(Ok(used), Err)
}

/// Drops what the project, or the file that is being changed, already contains.
fn drop_own(home: &Home, parsed: &Parsed, used: &mut Vec<Used<Sighting>>) {
    let read = |path: &Path| files::read_typed(path, MOST_OWN_BYTES).unwrap_or_default().to_lowercase();
    let project = Path::new(&parsed.place.project);
    let git_config = read(&project.join(".git/config"));
    used.retain(|used| !used.is_in_repository(&git_config));
    let is_edit = |operation: &Operation| matches!(operation, Operation::Edit(FileEdit { delete: false, .. }));
    // Only for what stays in the file: a command or a call that names the file may send the value anywhere.
    let only_edits =
        parsed.parts.iter().all(|part| part.analysis.commands.is_empty() && part.analysis.hosts.is_empty());
    let edited =
        parsed.parts.iter().filter(|part| only_edits && is_edit(&part.operation)).flat_map(|part| &part.analysis.paths);
    let edited =
        edited.filter(|touch| touch.usage == Use::Write).take(MOST_OWN_FILES).map(|touch| touch.path.clone().into());
    let own = PROJECT_FILES.iter().map(|name| project.join(name)).chain([home.user().join(".gitconfig")]).chain(edited);
    for text in own.map(|path| read(&path)).chain([git_config]) {
        used.retain(|used| !used.is_in(&text));
    }
}
