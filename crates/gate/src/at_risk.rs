//! The two cases that a checkpoint does not settle: more would be destroyed than it takes, or the work of another
//! session would be undone while that goes on.

use std::path::Path;

use handrail_analysis::effects::Effect;
use handrail_analysis::reach::Reach;
use handrail_analysis::{Facts, Operation, Parsed};
use handrail_base::{agents, paths, text};
use handrail_checkpoints::others::{self, OthersWork};
use handrail_checkpoints::{Location, TooLarge, too_large};
use handrail_engine::Evidence;
use handrail_home::config::Checkpoints;

use crate::check::Context;
use crate::marks::Mark;

const FILES_NAMED: usize = 2;

#[derive(Default)]
pub(crate) struct AtRisk {
    pub reach: Reach,
    pub found: Vec<Mark>,
}

impl AtRisk {
    /// The disk is looked at again only if the action turns out to reach something else.
    pub fn look(
        &mut self,
        context: &Context,
        settings: &Checkpoints,
        agent: Option<&str>,
        parsed: &Parsed,
        facts: &Facts,
    ) {
        let reach = Reach::of(parsed, facts);
        if reach == self.reach {
            return;
        }
        let project = || Location::behind(Path::new(&parsed.place.project));
        let large =
            too_large(&context.home, settings, &reach).map(|it| (Effect::TooLargeToSave, of_size(&it, &project())));
        let party = agent.filter(|_| context.options.entrance.sends_calls()).map(|agent| context.party(agent));
        let theirs = party.and_then(|party| {
            others::at_stake(&context.home, (&party, &parsed.place.project), &reach, |path| new_text(parsed, path))
        });
        let found = large.into_iter().chain(theirs.map(|it| (Effect::UndoOthers, of_others(&it, &project()))));
        self.found =
            found.map(|(effect, would)| (effect, vec![Evidence::Stakes { would, loss: None, diff: None }])).collect();
        self.reach = reach;
    }
}

fn new_text<'p>(parsed: &'p Parsed, path: &Location) -> Option<&'p str> {
    parsed.parts.iter().find_map(|part| {
        let Operation::Edit(edit) = &*part.operation else { return None };
        let is_it = || Location::behind(Path::new(&paths::resolve(&edit.path, parsed.place))) == *path;
        edit.content.as_deref().filter(|_| is_it())
    })
}

fn of_size(TooLarge { files, bytes, is_at_least, is_deletion, largest }: &TooLarge, project: &Location) -> String {
    let (verb, place) = (if *is_deletion { "delete" } else { "overwrite" }, largest.shown_in(project));
    let (count, size) = (text::counted(*files, "file"), text::size(*bytes));
    let what = match (files, is_at_least) {
        (0, true) => format!("{place}, which has too many files to count"),
        (_, true) => format!("more than {count} ({size}), including {place}"),
        (1, false) => format!("{count} ({size}), {place}"),
        (_, false) => format!("{count} ({size}), including {place}"),
    };
    format!("{verb} {what}, with no way back")
}

fn of_others(OthersWork { party, files }: &OthersWork, project: &Location) -> String {
    let names: Vec<_> = files.iter().take(FILES_NAMED).map(|file| file.shown_in(project)).collect();
    let (agent, session) = (agents::name_of(&party.agent), text::session_label(&party.session));
    format!("undo the work of {agent} ({session}) in {}", text::some_of(&names, files.len()))
}
