//! The checkpoint of one action.

use std::path::Path;

use handrail_analysis::reach::{Reach, Way};
use handrail_home::config::Checkpoints;
use handrail_home::{Home, Timestamp, places};
use handrail_hub_wire::checkpoints as wire;
use serde::{Deserialize, Serialize};

use crate::listing::is_small;
use crate::losses::History;
use crate::named::Named;
use crate::saving::Allowance;
use crate::store::{Reader, Writer};
use crate::{Area, Ending, Entry, Id, Location, Project, Result, Snapshot, Why, named};

const MOST_PROJECTS: usize = 4;
/// The end of a call is not looked for after this, in microseconds.
const LONGEST_CALL: i64 = 3_600_000_000;

/// Who takes a step.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Party {
    pub agent: String,
    pub session: String,
    /// A guard does not know its agent's session, and has one of its own.
    pub is_guard: bool,
}

impl Party {
    pub fn is(&self, other: &Self) -> bool {
        self.agent == other.agent && (self.session == other.session || self.is_guard || other.is_guard)
    }
}

/// What a checkpoint is made for.
pub struct Start<'s> {
    pub check: &'s str,
    pub party: &'s Party,
    pub project: &'s str,
    /// What [`unfinished`] finds the step by.
    pub call: Option<&'s str>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    pub check: String,
    /// Microseconds since the Unix epoch.
    pub time: i64,
    pub party: Party,
    pub project: Location,
    pub(crate) named: Vec<Named>,
    pub(crate) named_area: Area,
    /// The projects that were saved whole, each with the id of its area.
    pub(crate) projects: Vec<(Location, Id)>,
}

/// Saves what an action could destroy. `None` if it reaches no file.
pub fn begin(home: &Home, settings: &Checkpoints, start: &Start, reach: &Reach) -> Result<Option<Step>> {
    let (project, mut named) = (Location::behind(Path::new(start.project)), named::find(&reach.targets));
    let mut roots = Vec::new();
    for folder in &reach.folders {
        let repository = places::repository(Path::new(folder)).map(|root| Location::behind(Path::new(&root)));
        let (folder, user) = (Location::behind(Path::new(folder)), Location::behind(home.user()));
        let is_project = |root: &Location| user.below(root).is_none() && root.path().is_dir();
        let in_project = folder.below(&project).is_some() && is_project(&project);
        match if in_project { Some(project.clone()) } else { repository.filter(is_project) } {
            Some(root) => roots.extend((!roots.contains(&root) && roots.len() < MOST_PROJECTS).then_some(root)),
            None if is_project(&folder) && is_small(&folder, false) => {
                named.push(Named { path: folder, is_deep: true, way: Way::Rearranged, is_disposable: false });
            }
            None => {}
        }
    }
    // The project's area has all that is worth saving of these.
    named.retain(|it| {
        it.way == Way::Deleted || !it.path.path().is_dir() || !roots.iter().any(|root| it.path.below(root).is_some())
    });
    if named.is_empty() && roots.is_empty() {
        return Ok(None);
    }
    save(home, settings, start, project, named, roots).map(Some)
}

/// For a rewind, which is about to replace exactly these paths. The history of `checkouts` is noted too.
pub fn begin_for_paths(
    home: &Home,
    settings: &Checkpoints,
    start: &Start,
    paths: &[Location],
    checkouts: Vec<Location>,
) -> Result<Step> {
    let named =
        |path: &Location| Named { path: path.clone(), is_deep: false, way: Way::Replaced, is_disposable: false };
    let project = Location::behind(Path::new(start.project));
    save(home, settings, start, project, paths.iter().map(named).collect(), checkouts)
}

fn save(
    home: &Home,
    settings: &Checkpoints,
    start: &Start,
    project: Location,
    named: Vec<Named>,
    roots: Vec<Location>,
) -> Result<Step> {
    let writer = Writer::open(home, settings)?;
    let mut named_area = named::list(home, &named);
    let destroys = named.iter().any(|named| named.way >= Way::Rewritten);
    named_area.save(&writer, if destroys { Allowance::full(&writer) } else { Allowance::usual(&writer) })?;
    let mut history = History::default();
    for (path, entry) in &mut named_area.entries {
        if let Entry::File(file) = entry
            && file.content == Err(Why::NoRoom)
            && history.gives_back(path)
        {
            file.content = Err(Why::Replaceable);
        }
    }
    let projects = roots.into_iter().map(|root| Ok((root.clone(), save_project(home, &writer, root)?)));
    let (check, time, party) = (start.check.to_owned(), writer.now.as_microsecond(), start.party.clone());
    let step = Step { check, time, party, project, named, named_area, projects: projects.collect::<Result<_>>()? };
    writer.note(Id::of_notes("step", &step.check), &step)?;
    if let Some(call) = start.call {
        writer.note(Id::of_notes("call", call), &step.check)?;
    }
    Ok(step)
}

/// The hub knows what has changed since the last time. Without one, the disk is looked at.
pub(crate) fn save_project(home: &Home, writer: &Writer, root: Location) -> Result<Id> {
    match wire::save_project(&home.run(), &root.path()) {
        Some(id) => Ok(Id(id)),
        None => Project::new(home, root).save(writer),
    }
}

/// The step of a call, if it has no ending yet.
pub fn unfinished(home: &Home, call: &str) -> Option<Step> {
    let (reader, since) = (Reader::open(home), Timestamp::now().as_microsecond() - LONGEST_CALL);
    let has_ended = |check: &String| reader.notes_since::<()>(Ending::key(check), since).next().is_some();
    // Where an agent has no id for a call, an earlier call that was just the same has the same name.
    let newest = reader.notes_since::<String>(Id::of_notes("call", call), since).next();
    newest.filter(|check| !has_ended(check)).and_then(|check| Step::find(&reader, &check))
}

impl Step {
    pub fn find(reader: &Reader, check: &str) -> Option<Self> {
        reader.notes(Id::of_notes("step", check)).next()
    }

    /// The files as they were just before the action.
    pub fn snapshot(&self, reader: &Reader) -> Result<Snapshot> {
        let projects = self.projects.iter().map(|(_, id)| Area::load(reader, *id));
        Ok(Snapshot::new([Ok(self.named_area.clone())].into_iter().chain(projects).collect::<Result<_>>()?))
    }

    /// What the action is known to destroy, and could not be saved.
    pub fn unsaved(&self) -> impl Iterator<Item = (&Location, Why)> {
        let destroys =
            |path: &Location| self.way_of(path).is_some_and(|it| it.way >= Way::Rewritten && !it.is_disposable);
        let unsaved = self.named_area.entries.iter().filter_map(|(path, entry)| Some((path, entry.why_unsaved()?)));
        unsaved.filter(move |(path, why)| !matches!(why, Why::Rebuilt | Why::Replaceable) && destroys(path))
    }

    /// Whether the action names this path, or a folder above it.
    pub fn names(&self, path: &Location) -> bool {
        self.way_of(path).is_some()
    }

    pub fn deletes(&self, path: &Location) -> bool {
        self.way_of(path).is_some_and(|named| named.way == Way::Deleted)
    }

    /// The innermost named path that reaches this one.
    pub(crate) fn way_of(&self, path: &Location) -> Option<&Named> {
        self.named.iter().filter(|named| path.below(&named.path).is_some()).max_by_key(|it| it.path.bytes().len())
    }
}
