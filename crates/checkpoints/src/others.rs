//! Tells when an action would undo the work of another session that is running in the same project.

use std::collections::BTreeMap;
use std::path::Path;

use handrail_analysis::reach::{Reach, Way};
use handrail_home::{Home, Timestamp, places, processes};
use serde::{Deserialize, Serialize};

use crate::ending::Mention;
use crate::losses::{History, loses_work};
use crate::named::Named;
use crate::store::{Reader, Writer};
use crate::{Ending, Entry, Id, Location, Party, Result, Step, look_at, named};

const MINUTE: i64 = 60_000_000;
/// A session that has taken no step for this long is no longer running. In microseconds.
pub const SILENCE: i64 = 30 * MINUTE;
const NOTED_EVERY: i64 = 3 * MINUTE;
const MOST_STEPS: usize = 2000;

#[derive(Serialize, Deserialize)]
struct Presence {
    party: Party,
    time: i64,
    /// The agent's, where the system says.
    process: Option<u32>,
}

fn present(reader: &Reader, project: &Location, since: i64) -> impl Iterator<Item = Presence> {
    reader
        .notes_since(Id::of_notes("present", project.bytes()), since)
        .take_while(move |it: &Presence| it.time >= since)
}

pub(crate) fn note_presence(writer: &Writer, reader: &Reader, step: &Step) -> Result<()> {
    let time = writer.now.as_microsecond();
    if present(reader, &step.project, time - NOTED_EVERY).any(|known| known.party == step.party) {
        return Ok(());
    }
    let presence = Presence { party: step.party.clone(), time, process: processes::launcher() };
    writer.note(Id::of_notes("present", step.project.bytes()), &presence)
}

/// The sessions that have lately taken a step in a project, and whose agent has not exited.
fn running(reader: &Reader, project: &Location, counts: impl Fn(&Party) -> bool) -> Vec<Party> {
    let (mut seen, mut running) = (Vec::new(), Vec::new());
    for Presence { party, process, .. } in present(reader, project, Timestamp::now().as_microsecond() - SILENCE) {
        if counts(&party) && !seen.contains(&party) {
            running.extend((!process.is_some_and(processes::has_ended)).then(|| party.clone()));
            seen.push(party);
        }
    }
    running
}

/// False if that is not known.
pub fn has_exited(reader: &Reader, project: &Location, session: &str) -> bool {
    let mut lately = present(reader, project, Timestamp::now().as_microsecond() - SILENCE);
    lately.find(|it| it.party.session == session).is_some_and(|it| it.process.is_some_and(processes::has_ended))
}

#[derive(Clone, Debug, PartialEq)]
pub struct OthersWork {
    /// Whose the first file is.
    pub party: Party,
    pub files: Vec<Location>,
}

/// `new_text` gives what the action writes to a path, where it says so.
pub fn at_stake<'t>(
    home: &Home,
    (party, project): (&Party, &str),
    reach: &Reach,
    new_text: impl Fn(&Location) -> Option<&'t str>,
) -> Option<OthersWork> {
    let targets: Vec<_> = reach.targets.iter().filter(|target| target.way >= Way::Rewritten).cloned().collect();
    if targets.is_empty() && reach.stashed.is_empty() {
        return None;
    }
    let (reader, project) = (Reader::open(home), Location::behind(Path::new(project)));
    let others = running(&reader, &project, |other| !other.is(party));
    if others.is_empty() {
        return None;
    }
    let named = named::find(&targets);
    let stashed = reach.stashed.iter().filter_map(|folder| places::repository(Path::new(folder)));
    let stashed: Vec<_> = stashed.map(|root| Location::behind(Path::new(&root))).collect();
    let is_named = |path: &Location| {
        let takes_all = |named: &&Named| matches!(named.way, Way::Restored | Way::Deleted) && named.is_deep;
        named.iter().any(|it| *path == it.path)
            || named.iter().filter(takes_all).any(|it| path.below(&it.path).is_some())
    };

    // For each file, what it was before another session first changed it.
    let mut theirs = BTreeMap::<Location, (Party, Entry)>::new();
    for mention in Mention::since(&reader, &project, i64::MIN).take(MOST_STEPS).filter(|it| others.contains(&it.party))
    {
        for change in Ending::find(&reader, &mention.check).into_iter().flat_map(|ending| ending.changes) {
            let is_reached = is_named(&change.path) || stashed.iter().any(|root| change.path.below(root).is_some());
            if is_reached && change.after.content().is_some() {
                theirs.insert(change.path, (mention.party.clone(), change.before));
            }
        }
    }
    let mut history = History::default();
    theirs.retain(|path, (_, first)| {
        let Some(now) = look_at(path).and_then(|entry| entry.content()) else { return false };
        let committed = history.committed_bytes(path);
        // `git stash` leaves the files that git does not track.
        let is_taken = is_named(path) || !committed.is_empty() || reach.stashes_untracked;
        if !is_taken || first.content() == Some(now) || history.is_committed(path, now) || history.is_rebuilt(path) {
            return false;
        }
        let Some((new, old)) = new_text(path).zip(reader.content(now)) else { return true };
        let base = first.content().map(|id| reader.content(id).unwrap_or(committed)).unwrap_or_default();
        loses_work(&base, &old, new.as_bytes(), false)
    });
    let party = theirs.values().next()?.0.clone();
    Some(OthersWork { party, files: theirs.into_keys().collect() })
}
