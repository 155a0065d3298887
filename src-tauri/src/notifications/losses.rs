//! One quiet notification for the uncommitted work that agents have destroyed. Later losses join it.

use std::time::{Duration, Instant};

use handrail_base::{agents, paths, text};
use handrail_hub::ChannelResult;
use handrail_hub_wire::checkpoints::Loss;

use super::{BURST, Notice, Notifications};
use crate::press::Press;
use crate::window::Screen;

/// A notification that has been dismissed does not come back within this time. Sessions lists every loss.
const QUIET_FOR: Duration = Duration::from_secs(600);
const MOST_MERGED: usize = 100;

#[derive(Default)]
pub struct Losses {
    /// Oldest first.
    merged: Vec<Loss>,
    since: Option<Instant>,
}

impl Notifications {
    pub(super) fn show_loss(&mut self, loss: Loss) {
        let Losses { merged, since } = &mut self.losses;
        if since.is_none_or(|since| since.elapsed() > QUIET_FOR) {
            (*merged, *since, self.up.losses) = (Vec::new(), Some(Instant::now()), None);
        }
        merged.extend((merged.len() < MOST_MERGED).then_some(loss));
        let Some(notice) = notice(merged).filter(|_| !self.has_quit) else { return };
        match &self.up.losses {
            Some(shown) => shown.update(notice),
            None => self.up.losses = Some(self.system.show(notice)),
        }
    }

    /// The next loss is news again.
    pub fn show_restored(&mut self, files: usize) -> ChannelResult {
        let title = format!("Restored {}", text::counted(files, "file"));
        let notice =
            Notice::leading_to(Screen::Sessions, "restored", title, "You can undo this under Sessions.".into());
        (self.losses, self.up.losses) = (Losses::default(), Some(self.system.show(notice)));
        Ok(())
    }
}

fn notice(losses: &[Loss]) -> Option<Notice> {
    let first = losses.first()?;
    let sum = |count: fn(&Loss) -> usize| losses.iter().map(count).sum();
    let total = Loss { deleted: sum(|loss| loss.deleted), overwritten: sum(|loss| loss.overwritten), ..first.clone() };
    let who =
        if losses.iter().all(|loss| loss.agent == first.agent) { agents::name_of(&first.agent) } else { "Agents" };
    let names: Vec<_> = losses.iter().flat_map(|loss| loss.files.clone()).take(BURST).collect();
    let is_one_project = losses.iter().all(|loss| loss.project == first.project);
    let place = if is_one_project { paths::base_name(&first.project) } else { "several projects" };
    let body = format!(
        "{}, in {}. Handrail saved a copy first.",
        text::some_of(&names, total.deleted + total.overwritten),
        text::one_line(place, 60)
    );
    let title = format!("{} {}", text::one_line(who, 40), total.in_words());
    // A press counts for the losses that were shown.
    let mut notice =
        Notice::leading_to(Screen::Sessions, &format!("lost-{}-{}", first.check, losses.len()), title, body);
    notice.buttons.push(("Restore", Press::Restore(losses.iter().map(|loss| loss.check.clone()).collect())));
    Some(notice)
}
