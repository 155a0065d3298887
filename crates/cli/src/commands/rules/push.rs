//! `handrail rules push`

use std::collections::HashMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, Result, bail};
use handrail_engine::map::Source;
use handrail_home::{Home, maps};
use handrail_team::Error;
use handrail_team_wire::{MapVersion, SaveMap, VersionState};

use super::sharing::{Fate, Flags, Row, Shared, plain};
use super::{Exit, Files, lint, sharing};
use crate::terminal;

#[derive(clap::Args)]
pub struct Arguments {
    /// Map files, or folders of them
    #[arg(value_name = "FILE", required = true)]
    paths: Vec<PathBuf>,
    /// Make them live at once, which takes an editor or an admin [default: leave drafts]
    #[arg(long)]
    approve: bool,
    /// Replace a live version that these files have never held, or push a rule on an argument that its tools lack
    #[arg(long)]
    force: bool,
    /// What changed, for the map's history
    #[arg(long)]
    note: Option<String>,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(home: &Home, arguments: &Arguments) -> Result<Exit> {
    let files = Files { json: arguments.flags.json, paths: arguments.paths.clone() }.find(home)?;
    if files.is_empty() {
        terminal::error("there is no .toml file in that folder");
        return Ok(Exit::BadUsage);
    }
    let faults = lint::faults_in(&files);
    if !faults.is_empty() {
        lint::report(&files, &faults, arguments.flags.json)?;
        bail!("nothing was pushed");
    }
    let maps = read_all(&files)?;
    let mut shared = Shared::open(home, &arguments.flags)?;
    sharing::report(
        &arguments.flags,
        maps.into_iter().map(|(file, id, text)| push(&mut shared, arguments, file, id, text)),
    )
}

fn read_all(files: &[(PathBuf, Source)]) -> Result<Vec<(&Path, String, String)>> {
    let mut first_with_id = HashMap::new();
    let read = files.iter().map(|(file, _)| {
        let shared = sharing::as_shared(file, &maps::read_text(file)?);
        let (id, text) = shared.with_context(|| format!("{} is not a map; nothing was pushed", file.display()))?;
        if let Some(first) = first_with_id.insert(id.clone(), file) {
            bail!("{} and {} both have the id `{id}`; nothing was pushed", first.display(), file.display());
        }
        Ok((file.as_path(), id, text))
    });
    read.collect()
}

fn push(shared: &mut Shared, arguments: &Arguments, file: &Path, id: String, text: String) -> Result<Row> {
    let row =
        |result, version, message: String| Row { map: id.clone(), file: file.to_owned(), result, version, message };
    let versions = shared.versions(&id)?;
    let live = versions.iter().find(|version| version.state == VersionState::Live);
    if let Some(live) = live.filter(|live| plain(&live.text) == text) {
        shared.note(file, live)?;
        return Ok(row(Fate::Unchanged, Some(live.version), format!("unchanged: version {} is live", live.version)));
    }
    let seen = shared.seen.of(file, &id).clone();
    let is_known = |version: &MapVersion| seen.contains(&version.version) || was_in_git(file, &version.text);
    let retired = versions.iter().find(|it| it.state == VersionState::Retired && live.is_none());
    if let Some(newer) = live.filter(|live| !is_known(live)).or(retired).filter(|_| !arguments.force) {
        let MapVersion { version, author, .. } = newer;
        let (what, advice) = match retired {
            Some(_) => ("the team has retired this map".to_owned(), "--force brings it back"),
            None => (
                format!("version {version}, by {author}, is live"),
                "`handrail rules pull` gets it; --force replaces it",
            ),
        };
        let is_old = |old: &MapVersion| {
            old.state != VersionState::Draft && seen.last() == Some(&old.version) && plain(&old.text) == text
        };
        return Ok(match versions.iter().any(is_old) {
            true => row(Fate::Behind, Some(*version), format!("not changed here, and {what}. {advice}")),
            false => row(
                Fate::Conflict,
                Some(*version),
                format!("not pushed: {what}, which this file has not seen. {advice}"),
            ),
        });
    }
    let base = Some(live.map_or(0, |live| live.version));
    let Arguments { note, approve, force, .. } = arguments;
    let save = SaveMap { text, note: note.clone(), base, approve: *approve, force: *force, is_new: false };
    let saved: MapVersion = match shared.connection.api.post(&["v1", "maps"], &save) {
        Err(Error::Refused { code, message, .. }) if code == "unknown_argument" => {
            return Ok(row(Fate::Refused, None, format!("not pushed without --force: {message}")));
        }
        Err(Error::Refused { status, message, .. }) => {
            return Ok(row(
                if status == 409 { Fate::Conflict } else { Fate::Refused },
                None,
                format!("not pushed: {message}"),
            ));
        }
        saved => saved?,
    };
    live.into_iter().chain([&saved]).try_for_each(|version| shared.note(file, version))?;
    let (number, is_new) = (saved.version, versions.iter().all(|old| old.version != saved.version));
    Ok(match saved.state {
        VersionState::Live => row(Fate::Live, Some(number), format!("version {number} is live")),
        _ if is_new => {
            row(Fate::Drafted, Some(number), format!("version {number} is a draft, for an editor to approve"))
        }
        _ => row(Fate::Unchanged, Some(number), format!("unchanged: draft {number} waits for approval")),
    })
}

/// Whether the file had this text in an earlier commit, so that whoever changed it since has seen that version.
fn was_in_git(file: &Path, text: &str) -> bool {
    let git = |arguments: &[&str], input: &str| {
        let mut git = handrail_os::programs::command("git");
        git.current_dir(std::path::absolute(file).ok()?.parent()?).args(arguments);
        let mut git = git.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()?;
        git.stdin.take()?.write_all(input.as_bytes()).ok()?;
        let said = String::from_utf8(git.wait_with_output().ok()?.stdout).ok()?;
        Some(said.trim().to_owned()).filter(|said| !said.is_empty())
    };
    // The first line may be the id that a push added.
    let without_id = text.strip_prefix("id = ").and_then(|rest| Some(rest.split_once('\n')?.1));
    std::iter::once(text).chain(without_id).any(|text| {
        let blob = git(&["hash-object", "--stdin"], text);
        blob.and_then(|blob| {
            git(&["log", "-1", "--no-show-signature", "--format=%H", &format!("--find-object={blob}")], "")
        })
        .is_some()
    })
}
