//! Which notifications are up. Each is withdrawn when it is dropped from here.

mod asks;
mod board;
mod desktop;
#[cfg(target_os = "linux")]
mod linux;
mod losses;
#[cfg(any(target_os = "macos", test))]
mod macos;
mod notice;
mod reviews;
mod sign_ins;
mod system;
#[cfg(test)]
mod tests;
#[cfg(any(windows, test))]
mod windows;

use std::time::{Duration, Instant};

use handrail_base::text;
use handrail_home::Home;
use handrail_hub::{Channel, ChannelResult, Event, Responder, Room, Rows, Snapshot};
use notice::Notice;
use system::{Shown, System};

#[cfg(target_os = "linux")]
use self::linux::start;
#[cfg(target_os = "macos")]
use self::macos::native::start;
#[cfg(windows)]
use self::windows::native::start;
use crate::health::{Health, Trouble};
use crate::press::{Press, TestResult};
use crate::window::Screen;

/// This many different asks at once are a burst.
const BURST: usize = 3;

pub struct Notifications {
    home: Home,
    system: System,
    up: Up,
    has_quit: bool,
    last_warned: Option<Instant>,
    /// These three are as they were last seen, to tell what is new.
    warnings: Vec<String>,
    trouble: Vec<Trouble>,
    launched_reviews: Vec<String>,
    losses: losses::Losses,
}

#[derive(Default)]
struct Up {
    asks: asks::Asks,
    trouble: Option<(Shown, Instant)>,
    warning: Option<Shown>,
    reviews: Option<Shown>,
    losses: Option<Shown>,
    sign_ins: Option<Shown>,
    test: Option<Shown>,
}

impl Channel for Notifications {
    const NAME: &'static str = "notification";
    /// Each Approve button has the room of the desktop that showed it.
    const ROOM: Room = Room::Rows(Rows::NONE);

    fn show(&mut self, snapshot: &Snapshot) -> ChannelResult {
        self.show_warnings(&snapshot.warnings);
        // While the person is away only a team's asks stay open, and they wait in the Inbox.
        self.up.asks.show(&mut self.system, &snapshot.open_groups(), snapshot.standing.away || self.has_quit);
        Ok(())
    }

    fn hear(&mut self, event: &Event) -> ChannelResult {
        match event {
            Event::SignIns(servers) => self.show_sign_ins(servers),
            Event::Reviews { .. } => self.show_reviews()?,
            Event::Lost(loss) => self.show_loss(loss.clone()),
            Event::OpenWindow | Event::TeamOffers => {}
        }
        Ok(())
    }
}

impl Notifications {
    pub fn new(home: Home, responder: Responder) -> Self {
        let (up, has_quit, last_warned, warnings, trouble, launched_reviews, losses) = Default::default();
        let system = System::start(start, move |press| press.carry_out(&responder));
        Self { home, system, up, has_quit, last_warned, warnings, trouble, launched_reviews, losses }
    }

    pub fn withdraw_all(&mut self) {
        (self.up, self.has_quit) = (Up::default(), true);
    }

    /// One notification for new drift, however much of it there is. A map that breaks is usually being edited.
    pub fn set_health(&mut self, health: Health) -> ChannelResult {
        let before = std::mem::replace(&mut self.trouble, health.trouble);
        let drift: Vec<_> = self.trouble.iter().filter(|trouble| trouble.screen == Screen::Agents).collect();
        // An agent may rewrite its files one after another.
        let has_just_told =
            self.up.trouble.as_ref().is_some_and(|(_, since)| since.elapsed() < Duration::from_secs(60));
        if drift.is_empty() {
            self.up.trouble = None;
        } else if !has_just_told && drift.iter().any(|trouble| !before.contains(trouble)) {
            let lines: Vec<_> = drift.iter().take(3).map(|trouble| text::one_line(&trouble.message, 160)).collect();
            let notice =
                Notice::leading_to(Screen::Agents, "trouble", "An agent is not guarded".into(), lines.join("\n"));
            self.up.trouble = Some((self.system.show(notice), Instant::now()));
        }
        Ok(())
    }

    /// Stock GNOME has no tray to show these in. A problem that comes and goes is not announced each time.
    fn show_warnings(&mut self, now: &[String]) {
        let before = std::mem::replace(&mut self.warnings, now.to_vec());
        let has_just_told = self.last_warned.is_some_and(|time| time.elapsed() < Duration::from_secs(600));
        if now.is_empty() {
            self.up.warning = None;
        } else if now.len() > before.len() && !has_just_told {
            let notice =
                Notice::leading_to(Screen::Inbox, "warning", "Handrail needs your attention".into(), now.join("\n"));
            (self.up.warning, self.last_warned) = (Some(self.system.show(notice)), Some(Instant::now()));
        }
    }

    pub fn show_test(&mut self) -> ChannelResult {
        let answered = Press::Tested(TestResult::Answered);
        let notice = Notice {
            key: "test".into(),
            title: "This is how Handrail asks".into(),
            body: "It is only a test, and nothing will run. Choose Deny or Approve.".into(),
            buttons: vec![("Deny", answered.clone()), ("Approve", answered)],
            on_click: Press::Open(None),
            instead: Some(Press::Tested(TestResult::NoButtons)),
            stays: true,
            about: Vec::new(),
            ask: None,
        };
        self.up.test = Some(self.system.show(notice));
        Ok(())
    }
}
