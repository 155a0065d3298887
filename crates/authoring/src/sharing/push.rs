//! Sends map files to the team, and finds those that conflict with the team's versions.

use std::collections::HashMap;
use std::io::Write;
use std::path::Path;
use std::process::Stdio;

use handrail_base::encoding::plain;
use handrail_home::maps;
use handrail_team::Error;
use handrail_team_wire::{MapVersion, SaveMap, VersionState};

use super::{Outcome, Row, Sharing, as_shared};
use crate::{Result, refuse};

pub struct PushOptions {
    /// Make the versions live at once.
    pub approve: bool,
    pub force: bool,
    pub note: Option<String>,
}

pub struct LocalMap<'a> {
    file: &'a Path,
    id: String,
    text: String,
}

impl<'a> LocalMap<'a> {
    /// Fails unless every file is a map with an id of its own.
    pub fn read_all(files: impl Iterator<Item = &'a Path>) -> Result<Vec<Self>> {
        let mut first_with_id = HashMap::new();
        let read = files.map(|file| {
            let Some((id, text)) = as_shared(file, &maps::read_text(file)?) else {
                return refuse(format!("{} is not a map; nothing was pushed", file.display()));
            };
            match first_with_id.insert(id.clone(), file) {
                Some(first) => refuse(format!(
                    "{} and {} both have the id `{id}`; nothing was pushed",
                    first.display(),
                    file.display()
                )),
                None => Ok(Self { file, id, text }),
            }
        });
        read.collect()
    }
}

impl Sharing {
    pub fn push(&mut self, LocalMap { file, id, text }: LocalMap, options: &PushOptions) -> Result<Row> {
        let row =
            |result, version, message: String| Row { map: id.clone(), file: file.to_owned(), result, version, message };
        let versions = self.versions(&id)?;
        let live = versions.iter().find(|version| version.state == VersionState::Live);
        if let Some(live) = live.filter(|live| plain(&live.text) == text) {
            self.mark_seen(file, live)?;
            return Ok(row(
                Outcome::Unchanged,
                Some(live.version),
                format!("unchanged: version {} is live", live.version),
            ));
        }
        let seen = self.seen.of(file, &id).clone();
        let is_known = |version: &MapVersion| seen.contains(&version.version) || was_in_git(file, &version.text);
        let retired = versions.iter().find(|it| it.state == VersionState::Retired && live.is_none());
        if let Some(newer) = live.filter(|live| !is_known(live)).or(retired).filter(|_| !options.force) {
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
                true => row(Outcome::Behind, Some(*version), format!("not changed here, and {what}. {advice}")),
                false => row(
                    Outcome::Conflict,
                    Some(*version),
                    format!("not pushed: {what}, which this file has not seen. {advice}"),
                ),
            });
        }
        let base = Some(live.map_or(0, |live| live.version));
        let PushOptions { note, approve, force } = options;
        let save = SaveMap { text, note: note.clone(), base, approve: *approve, force: *force, is_new: false };
        let saved: MapVersion = match self.connection.api.post(&["v1", "maps"], &save) {
            Err(Error::Refused { code, message, .. }) if code == "unknown_argument" => {
                return Ok(row(Outcome::Refused, None, format!("not pushed without --force: {message}")));
            }
            Err(Error::Refused { status, message, .. }) => {
                return Ok(row(
                    if status == 409 { Outcome::Conflict } else { Outcome::Refused },
                    None,
                    format!("not pushed: {message}"),
                ));
            }
            saved => saved?,
        };
        live.into_iter().chain([&saved]).try_for_each(|version| self.mark_seen(file, version))?;
        let (number, is_new) = (saved.version, versions.iter().all(|old| old.version != saved.version));
        Ok(match saved.state {
            VersionState::Live => row(Outcome::Live, Some(number), format!("version {number} is live")),
            _ if is_new => {
                row(Outcome::Drafted, Some(number), format!("version {number} is a draft, for an editor to approve"))
            }
            _ => row(Outcome::Unchanged, Some(number), format!("unchanged: draft {number} waits for approval")),
        })
    }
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
