//! Notifications on macOS and Windows. There the library can neither change nor withdraw one, so a notification may
//! outlast its ask. A press on it then counts as a late answer, or as nothing.

use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, PoisonError};

use notify_rust::NotificationResponse;

use super::{Notice, pressed};
use crate::attention::Event;

const IDENTIFIER: &str = "app.handrail.desktop";

pub struct Shown(Arc<Mutex<Notice>>);

impl Shown {
    pub fn new(notice: Notice, events: Sender<Event>) -> Self {
        let latest = Arc::new(Mutex::new(notice.clone()));
        let shown = Self(Arc::clone(&latest));
        // On macOS nothing is sent until the wait starts, and the wait needs the main thread to be free.
        std::thread::spawn(move || {
            let respond = |response: &NotificationResponse| {
                pressed(&events, latest.lock().unwrap_or_else(PoisonError::into_inner).press_for(response));
            };
            if let Err(error) = prepare(&notice).show().and_then(|handle| handle.wait_for_response(respond)) {
                eprintln!("cannot show a notification: {error}");
                pressed(&events, notice.instead);
            }
        });
        shown
    }

    /// The text stays, but the buttons follow.
    pub fn update(&self, notice: Notice) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = notice;
    }
}

#[cfg(target_os = "macos")]
fn prepare(notice: &Notice) -> notify_rust::Notification {
    // It fails on every call after the first, and outside an app bundle.
    let _ = notify_rust::set_application(IDENTIFIER);
    notice.notification(&notice.body)
}

#[cfg(windows)]
fn prepare(notice: &Notice) -> notify_rust::Notification {
    let mut notification = notice.notification(&notice.body);
    // Only an installed app has its id registered. With an unknown id, Windows shows nothing at all.
    let is_in_build_folder = |app: std::path::PathBuf| app.with_file_name(".cargo-lock").exists();
    if !std::env::current_exe().is_ok_and(is_in_build_folder) {
        notification.app_id(IDENTIFIER);
    }
    // Any other toast slides away after a few seconds.
    notification.urgency(notify_rust::Urgency::Critical);
    notification
}
