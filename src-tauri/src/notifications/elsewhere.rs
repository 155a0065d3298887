//! Notifications on macOS and Windows. There the library can neither change nor withdraw one, so a notification may
//! outlast its ask. A press on it then counts as a late answer, or as nothing.

use std::sync::{Arc, Mutex};

use handrail_base::sync::lock;
use handrail_hub::{Responder, Rows};
use notify_rust::NotificationResponse;

use super::{Notice, pressed};

const IDENTIFIER: &str = "app.handrail.desktop";
const ROOM: Rows = if cfg!(windows) { Rows::WINDOWS } else { Rows::MACOS };

pub struct System(Responder);

impl System {
    pub fn new(responder: Responder) -> Self {
        Self(responder)
    }

    pub fn show(&mut self, notice: Notice) -> Shown {
        let (responder, notice) = (self.0.clone(), notice.fitted(ROOM));
        let latest = Arc::new(Mutex::new(notice.clone()));
        let shown = Shown(Arc::clone(&latest));
        // On macOS nothing is sent until the wait starts, and the wait needs the main thread to be free.
        std::thread::spawn(move || {
            let respond = |response: &NotificationResponse| {
                let latest = lock(&latest);
                let press = match response {
                    NotificationResponse::Action(key) => latest.press_for(key).or_else(|| notice.press_for(key)),
                    NotificationResponse::Default => Some(latest.on_click.clone()),
                    _ => None,
                };
                pressed(&responder, press);
            };
            if let Err(error) = prepare(&notice).show().and_then(|handle| handle.wait_for_response(respond)) {
                tracing::warn!("cannot show a notification: {error}");
                pressed(&responder, notice.instead);
            }
        });
        shown
    }
}

pub struct Shown(Arc<Mutex<Notice>>);

impl Shown {
    /// The text stays, but the buttons follow.
    pub fn update(&self, notice: Notice) {
        *lock(&self.0) = notice.fitted(ROOM);
    }
}

fn notification(notice: &Notice) -> notify_rust::Notification {
    let mut notification = notify_rust::Notification::new();
    notification.appname("Handrail").summary(&notice.title).body(&notice.body).timeout(notify_rust::Timeout::Never);
    for (label, _) in &notice.buttons {
        notification.action(&notice.action_key(label), label);
    }
    notification
}

#[cfg(target_os = "macos")]
fn prepare(notice: &Notice) -> notify_rust::Notification {
    use handrail_base::Ignore;
    notify_rust::set_application(IDENTIFIER).ignore("it fails after the first call, and outside an app bundle");
    // The subtitle is a row more, but it does not wrap.
    let subtitle = ROOM.wrap(notice.body.lines().next().unwrap_or_default()).into_iter().next().unwrap_or_default();
    let rest = notice.body.strip_prefix(&subtitle).unwrap_or_default();
    let mut notification = notification(notice);
    notification.subtitle(&subtitle).body(rest.strip_prefix('\n').unwrap_or(rest));
    notification
}

#[cfg(windows)]
fn prepare(notice: &Notice) -> notify_rust::Notification {
    let mut notification = notification(notice);
    // Only an installed app has its id registered. With an unknown id, Windows shows nothing at all.
    let is_in_build_folder = |app: std::path::PathBuf| app.with_file_name(".cargo-lock").exists();
    if !std::env::current_exe().is_ok_and(is_in_build_folder) {
        notification.app_id(IDENTIFIER);
    }
    // Any other toast slides away after a few seconds.
    notification.urgency(notify_rust::Urgency::Critical);
    notification
}
