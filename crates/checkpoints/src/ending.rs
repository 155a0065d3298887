//! What a step changed, found by looking again once its action has run.

use std::collections::HashSet;

use handrail_home::Home;
use handrail_home::config::Checkpoints;
use serde::{Deserialize, Serialize};

use crate::saving::Allowance;
use crate::step::save_project;
use crate::store::{Reader, Writer};
use crate::{Area, Entry, HistoryChange, Id, Location, Party, Result, Snapshot, Step, history, losses, named, others};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub path: Location,
    pub before: Entry,
    pub after: Entry,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Ending {
    /// In the order of their paths.
    pub changes: Vec<Change>,
    pub history: Vec<HistoryChange>,
    /// The files with uncommitted work that is now gone, and that the step's own session had not made.
    pub lost: Vec<Location>,
}

/// Lists a step that changed something, under its project.
#[derive(Serialize, Deserialize)]
pub(crate) struct Mention {
    pub check: String,
    /// When it ended, in microseconds.
    pub time: i64,
    pub party: Party,
    /// It named its files, so the changes are surely its own.
    pub is_exact: bool,
}

impl Mention {
    /// Newest first.
    pub fn since(reader: &Reader, project: &Location, time: i64) -> impl Iterator<Item = Self> {
        reader.notes_since(Id::of_notes("changes", project.bytes()), time).take_while(move |it: &Self| it.time >= time)
    }
}

impl Ending {
    pub(crate) fn key(check: &str) -> Id {
        Id::of_notes("ending", check)
    }

    pub fn find(reader: &Reader, check: &str) -> Option<Self> {
        reader.notes(Self::key(check)).next()
    }

    /// The checks that lost work, and the rewinds, newest first.
    pub fn notable(reader: &Reader) -> impl Iterator<Item = String> {
        reader.notes(Id::of_notes("notable", ""))
    }

    pub fn change_of(&self, path: &Location) -> Option<&Change> {
        self.changes.get(self.changes.binary_search_by(|change| change.path.cmp(path)).ok()?)
    }

    fn is_empty(&self) -> bool {
        self.changes.is_empty() && self.history.is_empty()
    }
}

impl Step {
    /// The agent that a rewind's own step names.
    pub const REWIND: &str = "rewind";

    /// How the files differ now from its checkpoint, for a step whose end was never reported.
    pub fn changes_until_now(&self, home: &Home, settings: &Checkpoints) -> Result<Ending> {
        let (named, projects) = self.look_again(home, &Writer::open(home, settings)?)?;
        let reader = Reader::open(home);
        let (before, after) = self.snapshots(&reader, named, &projects)?;
        let changes = before.changes_to(&after);
        let history = history::changes(&before, &after, None, !changes.is_empty());
        Ok(Ending { lost: losses::find(&reader, self, &changes, &before, &after), changes, history })
    }

    fn look_again(&self, home: &Home, writer: &Writer) -> Result<(Area, Vec<Id>)> {
        let mut named = named::list(home, &self.named);
        named.reuse(&self.named_area);
        named.save(writer, Allowance::usual(writer))?;
        let projects = self.projects.iter().map(|(root, _)| save_project(home, writer, root.clone()));
        Ok((named, projects.collect::<Result<_>>()?))
    }

    /// Without the projects that are just as they were.
    fn snapshots(&self, reader: &Reader, named: Area, projects: &[Id]) -> Result<(Snapshot, Snapshot)> {
        let (mut before, mut after) = (vec![self.named_area.clone()], vec![named]);
        for ((_, then), now) in self.projects.iter().zip(projects).filter(|((_, then), now)| then != *now) {
            before.push(Area::load(reader, *then)?);
            after.push(Area::load(reader, *now)?);
        }
        Ok((Snapshot::new(before), Snapshot::new(after)))
    }
}

/// For when the step's action has run.
pub fn finish(home: &Home, settings: &Checkpoints, step: &Step) -> Result<Ending> {
    let writer = Writer::open(home, settings)?;
    let (named, projects) = step.look_again(home, &writer)?;
    let reader = Reader::open(home);
    let (before, after) = step.snapshots(&reader, named, &projects)?;
    let (mut changes, is_exact) = (before.changes_to(&after), step.projects.is_empty());
    if !is_exact && !changes.is_empty() {
        leave_to_others(&reader, step, &mut changes);
    }
    let history = history::changes(&before, &after, Some(&writer), !changes.is_empty());
    let is_rewind = step.party.agent == Step::REWIND;
    let lost = if is_rewind { Vec::new() } else { losses::find(&reader, step, &changes, &before, &after) };
    let ending = Ending { changes, history, lost };

    writer.note(Ending::key(&step.check), &ending)?;
    if !ending.is_empty() {
        let (check, party) = (step.check.clone(), step.party.clone());
        let mention = Mention { check, time: writer.now.as_microsecond(), party, is_exact };
        writer.note(Id::of_notes("changes", step.project.bytes()), &mention)?;
    }
    if is_rewind || !ending.lost.is_empty() || ending.history.iter().any(|change| change.is_loss) {
        writer.note(Id::of_notes("notable", ""), &step.check)?;
    }
    if !is_rewind {
        others::note_presence(&writer, &reader, step)?;
    }
    Ok(ending)
}

/// While a long command runs, another step may write a file that it named. That change is not the command's.
fn leave_to_others(reader: &Reader, step: &Step, changes: &mut Vec<Change>) {
    let meanwhile = Mention::since(reader, &step.project, step.time).filter(|mention| mention.is_exact);
    let endings: Vec<_> = meanwhile.filter_map(|mention| Ending::find(reader, &mention.check)).collect();
    let theirs: HashSet<_> = (changes.iter())
        .filter(|own| endings.iter().filter_map(|it| it.change_of(&own.path)).any(|it| it.after.is_same(&own.after)))
        .map(|own| own.path.clone())
        .collect();
    changes.retain(|change| !theirs.contains(&change.path));
}
