//! What a notification says, and what its buttons do.

use handrail_hub::{Group, Rows};

use crate::press::Press;
use crate::window::Screen;

pub const OPEN_INBOX: Press = Press::Open(Some(Screen::Inbox));

#[derive(Clone, PartialEq)]
pub struct Notice {
    /// Changes when the buttons come to mean something else, so that a press counts only for what it was made on.
    pub key: String,
    pub title: String,
    pub body: String,
    /// The safe one first.
    pub buttons: Vec<(&'static str, Press)>,
    /// For a click on the notification itself.
    pub on_click: Press,
    /// For when it cannot be shown, or cannot have buttons.
    pub instead: Option<Press>,
    /// An agent waits for it, so it stays on screen.
    pub stays: bool,
    /// The ids or names of what it is about. Once closed, it comes back only for a new one.
    pub about: Vec<String>,
    /// For an ask. It gives the body and the last button, once the desktop's room is known.
    pub ask: Option<Group>,
}

impl Notice {
    /// One that only leads to a screen of the window.
    pub fn leading_to(screen: Screen, key: &str, title: String, body: String) -> Self {
        let open = Press::Open(Some(screen));
        let (key, buttons) = (key.to_owned(), vec![("Review", open.clone())]);
        Self { key, title, body, buttons, on_click: open, instead: None, stays: false, about: Vec::new(), ask: None }
    }

    pub fn fitted(&self, room: Rows) -> Self {
        let mut notice = self.clone();
        if let Some(group) = notice.ask.take() {
            let fitted = group.fit(room);
            notice.body = format!("{}\n{}", fitted.action.join("\n"), fitted.context);
            notice.buttons.push(match fitted.offers_approval {
                true => ("Approve", Press::Approve(group.oldest.question.id.clone(), room)),
                false => ("Review", OPEN_INBOX),
            });
        }
        notice
    }
}

/// Keeps a text from being read as markup. Left as it is, `cat <in >out` would be shown as `cat out`.
#[cfg(any(not(target_os = "macos"), test))]
pub fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
