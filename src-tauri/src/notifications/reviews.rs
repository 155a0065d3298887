//! One notification for the staged reviews that wait. It has no Accept, since it cannot show the diff.

use handrail_base::{paths, text};
use handrail_home::places;
use handrail_hub::ChannelResult;
use handrail_review::Review;

use super::{BURST, Notice, Notifications};
use crate::window::Screen;

impl Notifications {
    pub fn show_reviews(&mut self) -> ChannelResult {
        let waiting = handrail_review::list(&self.home)?.waiting();
        let launched: Vec<_> = waiting.iter().filter(|review| review.staged.launched).collect();
        let ids: Vec<_> = launched.iter().map(|review| review.staged.id.clone()).collect();
        if ids != self.launched_reviews {
            // A new notification, since one that has been pressed cannot be changed.
            self.up.reviews = notice(&launched).map(|notice| self.system.show(notice));
            self.launched_reviews = ids;
        }
        Ok(())
    }
}

fn notice(launched: &[&Review]) -> Option<Notice> {
    let title = match launched {
        [] => return None,
        [only] => format!("An edit of {} is waiting for your review", text::one_line(paths::base_name(&only.path), 60)),
        several => format!("{} edits are waiting for your review", several.len()),
    };
    let line = |review: &&Review| {
        let (root, agent) = (places::text(&review.root), text::one_line(&review.staged.agent, 40));
        text::one_line(&format!("{} in {}, from {agent}", review.path, paths::base_name(&root)), 160)
    };
    let more = (launched.len() > BURST).then(|| format!("and {} more", launched.len() - BURST));
    let body = launched.iter().take(BURST).map(line).chain(more).collect::<Vec<_>>().join("\n");
    Some(Notice::leading_to(Screen::Review, "reviews", title, body))
}
