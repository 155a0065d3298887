//! What each system has to provide. All else is the [board](super::board)'s, and the same on every system.

use std::sync::Arc;

use anyhow::Result;
use handrail_hub::Rows;

use super::notice::Notice;

/// The action that stands for a click on the notification itself.
pub const BODY: &str = "default";

pub trait Desktop {
    /// Asked before each notification, since settings and servers change. An error means that none would be seen.
    fn abilities(&mut self) -> Result<Abilities>;

    /// `replaces` is given only to a desktop that can replace.
    fn show(&mut self, notice: &Notice, replaces: Option<&Id>) -> Result<Id>;

    /// From the screen, and from any list of earlier notifications. It may be gone already.
    fn withdraw(&mut self, id: &Id);

    /// How [`Heard::Pressed`] names a button.
    fn action(_notice: &Notice, label: &str) -> String {
        label.to_owned()
    }
}

#[derive(Clone, Copy)]
pub struct Abilities {
    pub room: Rows,
    pub buttons: Buttons,
    /// If not, a notification that changes is withdrawn and shown anew.
    pub can_replace: bool,
    /// A queued banner stays hidden when the one before it is withdrawn, until another is sent.
    pub stalls: bool,
}

#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "the other systems always draw them"))]
pub enum Buttons {
    Drawn,
    InAMenu,
    Missing,
}

/// Numbers start again with each server and each run of the app, so a number counts only with its source.
#[derive(Clone, Debug, PartialEq)]
pub struct Id {
    pub source: String,
    pub number: u32,
}

#[cfg(any(not(target_os = "linux"), test))]
impl Id {
    /// For a system on which the app names its notifications. What it has kept from an earlier run matches none.
    pub fn of_this_run() -> Self {
        Self { source: handrail_home::new_id(), number: 0 }
    }

    pub fn advance(&mut self) -> Self {
        self.number = self.number.wrapping_add(1);
        self.clone()
    }

    pub fn name(&self) -> String {
        format!("{}.{}", self.source, self.number)
    }

    pub fn named(name: &str) -> Option<Self> {
        let (source, number) = name.rsplit_once('.')?;
        Some(Self { source: source.to_owned(), number: number.parse().ok()? })
    }
}

pub enum Heard {
    /// With [`BODY`], or a button's action. It may come twice, and after the notification was closed or withdrawn.
    Pressed(Id, String),
    /// It has left the screen, and may still be pressed in a list.
    Closed(Id),
    /// It was accepted, but is not on screen, and not by the person's choice.
    #[cfg_attr(not(any(windows, test)), expect(dead_code, reason = "the other systems say so at once"))]
    Undelivered(Id),
    /// Notifications can now be shown from this source, or from none. Those from any other are gone.
    #[cfg_attr(all(windows, not(test)), expect(dead_code, reason = "Windows does not say when its settings change"))]
    Source(Option<String>),
}

/// May be called on any thread, and does not wait.
pub type Listener = Arc<dyn Fn(Heard) + Send + Sync>;
