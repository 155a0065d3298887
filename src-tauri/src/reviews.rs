//! Brings staged reviews to the person's attention.

use handrail_review::{Review, launch};
use tauri::{AppHandle, Manager};

use crate::Core;
use crate::attention::{Event, Press};
use crate::notifications::Notifications;
use crate::window::Screen;

/// The ids that the notification stands for.
#[derive(Default)]
pub struct Announced(Vec<String>);

impl Announced {
    pub fn refresh(&mut self, app: &AppHandle, notifications: &mut Notifications, launched: Option<String>) {
        let home = &app.state::<Core>().home;
        let waiting = handrail_review::list(home).map(|listing| listing.waiting()).unwrap_or_default();
        let ids: Vec<_> = waiting.iter().filter(|it| it.staged.launched).map(|it| it.staged.id.clone()).collect();
        if ids != self.0 {
            notifications.show_reviews(&waiting);
            self.0 = ids;
        }
        if let Some(review) = waiting.into_iter().find(|review| Some(&review.staged.id) == launched.as_ref()) {
            open(app, review);
        }
    }
}

/// A diff tool that fails gives way to the window, where trying it again shows the cause.
fn open(app: &AppHandle, review: Review) {
    let (app, home) = (app.clone(), app.state::<Core>().home.clone());
    std::thread::spawn(move || {
        if launch::diff_tool(&home).is_none_or(|tool| launch::open_in_tool(&home, &review, &tool).is_err()) {
            let press = Press::Open(Some(Screen::Review));
            let _ = app.state::<Core>().events.send(Event::Pressed { press, via: "review" });
        }
    });
}
