//! Notifications over D-Bus, which can be changed and withdrawn while they are up.

use std::sync::mpsc::Sender;

use notify_rust::{Hint, NotificationHandle, NotificationResponse};
use tauri::async_runtime::{spawn, spawn_blocking};
use tokio::sync::watch;

use super::{Notice, pressed};
use crate::attention::Event;

pub struct Shown(watch::Sender<Notice>);

impl Shown {
    pub fn new(notice: Notice, events: Sender<Event>) -> Self {
        let (sender, notices) = watch::channel(notice);
        spawn(keep_up(notices, events));
        Self(sender)
    }

    pub fn update(&self, notice: Notice) {
        self.0.send_if_modified(|shown| {
            let reads_the_same = (&shown.title, &shown.body) == (&notice.title, &notice.body);
            *shown = notice;
            !reads_the_same
        });
    }
}

async fn keep_up(mut notices: watch::Receiver<Notice>, events: Sender<Event>) {
    let abilities = spawn_blocking(notify_rust::get_capabilities).await.ok().and_then(Result::ok).unwrap_or_default();
    let can = |ability: &str| abilities.iter().any(|has| has == ability);
    // Dunst draws no buttons. It offers them in a menu, but only on a notification that has no default action.
    let server = spawn_blocking(notify_rust::get_server_information).await.ok().and_then(Result::ok);
    let opens_on_click = server.is_none_or(|server| server.name != "dunst");
    let mut up: Option<NotificationHandle> = None;
    // This ends when the notice is withdrawn, or a button is pressed.
    while notices.has_changed().is_ok() {
        let notice = notices.borrow_and_update().clone();
        let replaces = up.as_ref().map(NotificationHandle::id);
        up = show(&notice, can("body-markup"), opens_on_click, replaces).await;
        if replaces.is_none() && (up.is_none() || !can("actions")) {
            pressed(&events, notice.instead);
        }
        let Some(handle) = &up else { return };
        let mut response = None;
        tokio::select! {
            () = handle.wait_for_action_async(|given| response = Some(given.clone())) => {}
            _ = notices.changed() => continue,
        }
        if let Some(press) = response.as_ref().and_then(|response| notices.borrow().press_for(response)) {
            pressed(&events, Some(press));
            break;
        }
        if matches!(response, Some(NotificationResponse::Closed(_))) {
            up = None;
        }
        // Once dismissed, it comes back only when it has something new to say.
        let _ = notices.changed().await;
    }
    // Also after a press, since some servers leave the notification up.
    if let Some(handle) = up {
        handle.close_async().await;
    }
}

async fn show(
    notice: &Notice,
    as_markup: bool,
    opens_on_click: bool,
    replaces: Option<u32>,
) -> Option<NotificationHandle> {
    // Left as it is, `cat <in >out` would be shown as `cat out`.
    let escaped = || notice.body.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let mut notification = notice.notification(&if as_markup { escaped() } else { notice.body.clone() });
    notification.icon("dialog-question").hint(Hint::DesktopEntry("Handrail".into()));
    if opens_on_click {
        // A server reports a click on the notification itself only as the action of this key.
        notification.action("default", "Open");
    }
    if let Some(id) = replaces {
        notification.id(id);
    }
    notification.show_async().await.inspect_err(|error| eprintln!("cannot show a notification: {error}")).ok()
}
