//! Which notifications are up. Each is withdrawn when it is dropped from here.

mod losses;
mod reviews;
mod sign_ins;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "elsewhere.rs")]
mod system;

use std::collections::HashMap;
use std::time::{Duration, Instant};

use handrail_base::text;
use handrail_home::Home;
use handrail_hub::{Channel, ChannelResult, Event, Group, Responder, Room, Rows, Snapshot};
use system::{Shown, System};

use crate::health::{Health, Trouble};
use crate::press::{Press, TestResult};
use crate::window::Screen;

/// This many different asks at once are a burst.
const BURST: usize = 3;
const OPEN_INBOX: Press = Press::Open(Some(Screen::Inbox));

#[derive(Clone, PartialEq)]
pub struct Notice {
    /// Unique among all that were ever shown. A notification server that restarts gives out its ids again, and a press
    /// on a new notification must not count for an old one.
    key: String,
    title: String,
    body: String,
    /// The safe one first: macOS reports a click on its "Options" menu as the first button.
    buttons: Vec<(&'static str, Press)>,
    /// For a click on the notification itself.
    on_click: Press,
    /// For when it cannot be shown, or cannot have buttons.
    instead: Option<Press>,
    /// An agent waits for it, so it stays on screen.
    stays: bool,
    /// The ids or names of what it is about. Once closed, it comes back only for a new one.
    about: Vec<String>,
    /// For an ask. It gives the body and the last button, once the desktop's room is known.
    ask: Option<Group>,
}

impl Notice {
    /// One that only leads to a screen of the window.
    fn leading_to(screen: Screen, key: &str, title: String, body: String) -> Self {
        let open = Press::Open(Some(screen));
        let (key, buttons) = (key.to_owned(), vec![("Review", open.clone())]);
        Self { key, title, body, buttons, on_click: open, instead: None, stays: false, about: Vec::new(), ask: None }
    }

    fn fitted(&self, room: Rows) -> Self {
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

    fn action_key(&self, label: &str) -> String {
        format!("{}-{}", label.to_lowercase(), self.key)
    }

    fn press_for(&self, key: &str) -> Option<Press> {
        self.buttons.iter().find(|(label, _)| self.action_key(label) == key).map(|(_, press)| press.clone())
    }
}

fn pressed(responder: &Responder, press: Option<Press>) {
    if let Some(press) = press {
        press.carry_out(responder);
    }
}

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
    /// By ask id. One that the person dismissed stays here, so that it is not shown again.
    asks: HashMap<String, Shown>,
    summary: Option<Shown>,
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
        self.show_asks(&if snapshot.standing.away || self.has_quit { Vec::new() } else { snapshot.open_groups() });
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
        Self {
            home,
            system: System::new(responder),
            up,
            has_quit,
            last_warned,
            warnings,
            trouble,
            launched_reviews,
            losses,
        }
    }

    pub fn withdraw_all(&mut self) {
        (self.up, self.has_quit) = (Up::default(), true);
    }

    fn show_asks(&mut self, groups: &[Group]) {
        // A burst stays one summary until it is worked off, or its last asks would each pop up again.
        if groups.len() >= BURST || (self.up.summary.is_some() && !groups.is_empty()) {
            self.up.asks.clear();
            match &self.up.summary {
                Some(shown) => shown.update(summary_notice(groups)),
                None => self.up.summary = Some(self.system.show(summary_notice(groups))),
            }
            return;
        }
        self.up.summary = None;
        self.up.asks.retain(|id, _| groups.iter().any(|group| key(group) == *id));
        for group in groups {
            match self.up.asks.get(&key(group)) {
                Some(shown) => shown.update(ask_notice(group)),
                None => _ = self.up.asks.insert(key(group), self.system.show(ask_notice(group))),
            }
        }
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

/// One check may ask the person and then the team, and a press on the first must not answer the second.
fn key(group: &Group) -> String {
    format!("{}{}", group.oldest.question.id, if group.oldest.team.is_some() { "-team" } else { "" })
}

fn ask_notice(group: &Group) -> Notice {
    Notice {
        key: key(group),
        title: group.title(),
        body: String::new(),
        buttons: vec![("Deny", Press::Deny(group.ids.clone()))],
        on_click: OPEN_INBOX,
        instead: Some(OPEN_INBOX),
        stays: true,
        about: group.ids.clone(),
        ask: Some(group.clone()),
    }
}

fn summary_notice(groups: &[Group]) -> Notice {
    let first_line = |group: &Group| group.oldest.start();
    let more = (groups.len() > BURST).then(|| format!("and {} more", groups.len() - BURST));
    let title = match groups.len() {
        1 => "1 action is waiting for you".into(),
        count => format!("{count} actions are waiting for you"),
    };
    let body = groups.iter().take(BURST).map(first_line).chain(more).collect::<Vec<_>>().join("\n");
    Notice {
        instead: Some(OPEN_INBOX),
        stays: true,
        about: groups.iter().flat_map(|group| group.ids.clone()).collect(),
        ..Notice::leading_to(Screen::Inbox, "summary", title, body)
    }
}
