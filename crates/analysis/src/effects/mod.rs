//! The effects that follow from the paths that an action touches. Nothing here depends on how they were parsed.

mod configs;
mod places;
mod secrets;
mod tampering;
mod target;
mod watched;

pub(crate) use configs::configs_touched;
use handrail_base::paths::Place;
use handrail_base::text::listed;
pub(crate) use places::is_build_output;
pub(crate) use secrets::secret_picked_by;
pub use tampering::overrules_hooks;
pub(crate) use tampering::{REDIRECTS, turns_hooks_off};
use target::{Landmarks, Target};
pub use watched::is_review_tool;

pub use crate::effect::{ALL, Effect};
use crate::{Facts, Manner, Part, Use};

/// Every effect of a part, including those that depend on where its paths lead.
pub fn of(part: &Part, place: &Place, facts: &Facts) -> Vec<Effect> {
    let analysis = &part.analysis;
    let mut effects = analysis.effects.clone();
    effects.extend(analysis.unreadable.as_ref().map(|_| Effect::Unreadable));
    effects.extend(watched::rewritten(part, place, facts));
    if !analysis.paths.is_empty() {
        let landmarks = Landmarks::new(place, facts);
        let mut tampering = tampering::Tampering::new(&part.operation, place, facts);
        for touch in &analysis.paths {
            for (index, path) in facts.reached_by(touch).into_iter().enumerate() {
                let target = Target::new(touch, path, &landmarks);
                effects.extend(secrets::effect(&target, place, index == 0));
                places::effects(&target, facts, &mut effects);
                effects.extend(watched::written(&target, place, facts));
            }
            if touch.manner == Manner::Restored {
                let is_folder = touch.recursive || facts.paths.get(&touch.path).is_some_and(|known| known.is_folder);
                effects.push(if is_folder { Effect::DiscardChanges } else { Effect::RestoreFile });
            }
            if touch.usage != Use::Read && tampering.is_done_by(touch) {
                effects.push(Effect::SelfEditClient);
            }
        }
    }
    effects.sort();
    effects.dedup();
    effects
}

/// Whether other people are likely to build on the branch.
pub(crate) fn is_shared_branch(name: &str) -> bool {
    let name = name.trim_start_matches("refs/heads/");
    listed("main master trunk develop development dev production prod staging stable release", name)
        || name.starts_with("release/")
        || name.contains('*')
}
