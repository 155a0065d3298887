//! The effects that follow from the paths that an action touches. Nothing here depends on how they were parsed.

mod configs;
mod manifests;
mod places;
mod secrets;
mod tampering;
mod target;
mod watched;

pub(crate) use configs::configs_touched;
use handrail_base::paths::Place;
use handrail_base::text::listed;
pub use places::is_build_output;
pub(crate) use places::is_disk_name;
pub(crate) use secrets::secret_picked_by;
pub use tampering::overrules_hooks;
pub(crate) use tampering::{REDIRECTS, is_shell_profile, turns_hooks_off};
use target::{Landmarks, Target};
pub use watched::is_review_tool;

pub use crate::effect::{ALL, Effect};
use crate::{Facts, Manner, Part, PathTouch, Spot, Use};

/// One time that an effect happens.
pub struct Occurrence<'a> {
    pub effect: Effect,
    pub at: &'a Spot,
    /// The path that it follows from.
    pub touch: Option<&'a PathTouch>,
}

/// Every effect of a part, including those that depend on where its paths lead.
pub fn of(part: &Part, place: &Place, facts: &Facts) -> Vec<Effect> {
    let mut effects: Vec<_> = occurrences(part, place, facts).into_iter().map(|it| it.effect).collect();
    effects.sort();
    effects.dedup();
    effects
}

pub fn occurrences<'a>(part: &'a Part, place: &Place, facts: &Facts) -> Vec<Occurrence<'a>> {
    let analysis = &part.analysis;
    let spotted = analysis.effect_spots.iter().map(|(effect, at)| Occurrence { effect: *effect, at, touch: None });
    let mut found: Vec<_> = spotted.collect();
    let has_no_spot = |effect: &Effect| analysis.effect_spots.iter().all(|(spotted, _)| spotted != effect);
    let of_whole = (analysis.effects.iter().copied().filter(has_no_spot))
        .chain(analysis.unreadable.as_ref().map(|_| Effect::Unreadable))
        .chain(manifests::gains_a_dependency(part, facts).then_some(Effect::AddDependency))
        .chain(watched::rewritten(part, place, facts));
    found.extend(of_whole.map(|effect| Occurrence { effect, at: &None, touch: None }));
    if analysis.paths.is_empty() {
        return found;
    }
    let landmarks = Landmarks::new(place, facts);
    let mut tampering = tampering::Tampering::new(&part.operation, place, facts);
    let mut effects = Vec::new();
    for touch in &analysis.paths {
        for (index, path) in facts.reached_by(touch).into_iter().enumerate() {
            let target = Target::new(touch, path, &landmarks);
            effects.extend(secrets::effect(&target, place, index == 0));
            places::effects(&target, facts, &mut effects);
            effects.extend(watched::written(&target, place, facts));
        }
        if touch.manner == Manner::Restored {
            let is_pattern = touch.glob && touch.path.contains(['*', '?']);
            let is_folder = touch.recursive || facts.paths.get(&touch.path).is_some_and(|known| known.is_folder);
            effects.push(if is_folder || is_pattern { Effect::DiscardChanges } else { Effect::RestoreFile });
        }
        if touch.usage != Use::Read && tampering.is_done_by(touch) {
            effects.push(Effect::SelfEditClient);
        }
        found.extend(effects.drain(..).map(|effect| Occurrence { effect, at: &touch.at, touch: Some(touch) }));
    }
    found
}

/// Whether a path lies outside the project, where a tool makes it again by itself.
pub(crate) fn is_disposable(touch: &PathTouch, place: &Place, facts: &Facts) -> bool {
    if handrail_base::paths::below(&touch.path, &place.project).is_some() && place.project != place.home {
        return false;
    }
    places::is_disposable(&Target::new(touch, &touch.path, &Landmarks::new(place, facts)))
}

/// Whether other people are likely to build on the branch.
pub fn is_shared_branch(name: &str) -> bool {
    let name = name.trim_start_matches("refs/heads/");
    listed("main master trunk develop development dev production prod staging stable release", name)
        || name.starts_with("release/")
        || name.contains('*')
}
