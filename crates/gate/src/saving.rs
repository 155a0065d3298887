//! Saves what a call could destroy just before it runs, and tells the person and the agent afterwards if it did.

use std::panic::{AssertUnwindSafe, catch_unwind};

use handrail_base::text;
use handrail_checkpoints::{Ending, Entry, Location, Party, Start, Step, Why};
use handrail_home::config::{Checkpoints, Config};
use handrail_home::{Home, command};
use handrail_hub_wire::checkpoints::{Loss, report_loss};

use crate::check::Context;
use crate::{Answered, Check};

const FILES_NAMED: usize = 3;

/// What became of saving. A call runs even if nothing could be saved: with a full disk, an agent could otherwise not
/// even make room.
#[derive(Default)]
pub struct Saved {
    pub checkpoint: Option<Checkpoint>,
    /// For the user.
    pub warning: Option<String>,
}

/// That of a call whose end is still to come.
pub struct Checkpoint {
    home: Home,
    settings: Checkpoints,
    step: Box<Step>,
}

impl Context {
    pub(crate) fn party(&self, agent: &str) -> Party {
        let circumstances = &self.options.circumstances;
        let session = circumstances.session.clone().unwrap_or_default();
        Party { agent: agent.to_owned(), session, is_guard: circumstances.is_of_guard() }
    }
}

impl Check {
    pub(crate) fn save(&self) -> Saved {
        let Context { home, options, .. } = &*self.context;
        if self.reach.is_empty() || !options.entrance.sends_calls() {
            return Saved::default();
        }
        let (party, call) = (self.context.party(&self.call.agent), options.call_name.as_deref());
        let start = Start { check: &self.id, party: &party, project: &self.whereabouts.project, call };
        let begin = || handrail_checkpoints::begin(home, &self.checkpoints, &start, &self.reach);
        let begun = catch_unwind(AssertUnwindSafe(|| begin().map_err(|error| error.to_string())));
        match begun.unwrap_or_else(|_| Err("saving crashed, which is a bug in Handrail".into())) {
            Ok(None) => Saved::default(),
            Ok(Some(step)) => Saved {
                warning: about_unsaved(&step),
                checkpoint: Some(Checkpoint { home: home.clone(), settings: self.checkpoints, step: Box::new(step) }),
            },
            Err(cause) => {
                tracing::warn!(parent: &self.span, cause, "no checkpoint");
                Saved { checkpoint: None, warning: Some(format!("this action cannot be rewound: {cause}")) }
            }
        }
    }
}

impl Answered {
    /// For a call that is left to the agent's own prompt, and may run with no further word.
    pub fn save_for_prompt(&self) -> Option<String> {
        self.save().warning
    }
}

fn about_unsaved(step: &Step) -> Option<String> {
    let (names, why) = names_and_cause(step, step.unsaved())?;
    Some(format!("the checkpoint leaves out {names}: {why}"))
}

/// The first few of some files that were not saved, and why the first was not.
fn names_and_cause<'p>(
    step: &Step,
    unsaved: impl Iterator<Item = (&'p Location, Why)>,
) -> Option<(String, &'static str)> {
    let all: Vec<_> = unsaved.collect();
    let (_, why) = all.first()?;
    let names: Vec<_> = all.iter().take(FILES_NAMED).map(|(path, _)| path.shown_in(&step.project)).collect();
    Some((text::some_of(&names, all.len()), why.in_words()))
}

impl Checkpoint {
    /// For a hook that runs after the call with this name.
    pub fn of_call(home: &Home, config: &Config, call_name: &str) -> Option<Self> {
        let settings = config.checkpoints;
        let step = settings.enabled.then(|| handrail_checkpoints::unfinished(home, call_name)).flatten()?;
        Some(Self { home: home.clone(), settings, step: Box::new(step) })
    }

    /// For when the call has run. Gives what the agent is told if it has destroyed somebody's work.
    pub fn finish(self) -> Option<String> {
        let Self { home, settings, step } = self;
        let ending = catch_unwind(AssertUnwindSafe(|| handrail_checkpoints::finish(&home, &settings, &step))).ok()?;
        // Without its ending, a step is compared with the files as they are when it is rewound.
        let ending = ending.inspect_err(|error| tracing::warn!(check = step.check, %error, "no ending")).ok()?;
        let loss = loss_of(&step, &ending);
        let saved = loss.as_ref().map(|loss| {
            format!(
                "Handrail: this call {} that your session did not make: {}. Handrail saved a copy first. Tell the user, \
                 who can put it back with `handrail rewind {}`. Do not rewrite it from memory.",
                loss.in_words(),
                text::some_of(&loss.files, loss.deleted + loss.overwritten),
                step.check
            )
        });
        let saved = saved.map(|message| command::with_path(&home, message));
        loss.into_iter().for_each(|loss| report_loss(&home.run(), loss));
        saved.into_iter().chain(about_lost_for_good(&step, &ending)).reduce(|one, other| format!("{one}\n{other}"))
    }
}

fn about_lost_for_good(step: &Step, ending: &Ending) -> Option<String> {
    let unsaved = ending.lost.iter().filter_map(|path| Some((path, ending.change_of(path)?.before.why_unsaved()?)));
    let (names, why) = names_and_cause(step, unsaved)?;
    Some(format!(
        "Handrail: this call destroyed {names}, of which Handrail has no copy, because {why}. Tell the user at once."
    ))
}

fn loss_of(step: &Step, ending: &Ending) -> Option<Loss> {
    let saved = ending.lost.iter().filter_map(|path| ending.change_of(path)).filter(|it| it.before.content().is_some());
    let deleted = saved.clone().filter(|change| !matches!(change.after, Entry::File(_))).count();
    let files: Vec<_> = saved.clone().take(FILES_NAMED).map(|change| change.path.shown_in(&step.project)).collect();
    let Party { agent, session, .. } = step.party.clone();
    let (check, project, overwritten) = (step.check.clone(), step.project.to_string(), saved.count() - deleted);
    (!files.is_empty()).then_some(Loss { check, agent, session, project, deleted, overwritten, files })
}
