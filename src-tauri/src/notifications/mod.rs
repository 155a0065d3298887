//! Which notifications are up. Each is withdrawn when it is dropped from here.

mod reviews;
mod sign_ins;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "elsewhere.rs")]
mod system;

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use handrail_base::text;
use handrail_hub_wire::Ask;
use system::{Shown, System};

use crate::attention::{Event, Press, TestResult};
use crate::health::Trouble;
use crate::preview;
use crate::preview::{Group, Preview};
use crate::room::Room;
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
    /// For an ask: it becomes the body, once the desktop's room is known.
    preview: Option<Preview>,
}

impl Notice {
    /// One that only leads to a screen of the window.
    fn leading_to(screen: Screen, key: &str, title: String, body: String) -> Self {
        let open = Press::Open(Some(screen));
        let (key, buttons) = (key.to_owned(), vec![("Review", open.clone())]);
        Self {
            key,
            title,
            body,
            buttons,
            on_click: open,
            instead: None,
            stays: false,
            about: Vec::new(),
            preview: None,
        }
    }

    /// Review takes the place of Approve, unless all that an approval covers is in sight.
    fn fitted(&self, room: Room) -> Self {
        let mut notice = self.clone();
        if let Some(fitted) = notice.preview.take().map(|preview| preview.fit(room)) {
            notice.body = format!("{}\n{}", fitted.action.join("\n"), fitted.context);
            if !fitted.offers_approval {
                notice.buttons.retain(|(_, press)| !matches!(press, Press::Approve(_)));
                notice.buttons.push(("Review", OPEN_INBOX));
            }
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

fn pressed(events: &Sender<Event>, press: Option<Press>) {
    if let Some(press) = press {
        let _ = events.send(Event::Pressed { press, via: "notification" });
    }
}

pub struct Notifications {
    system: System,
    /// By ask id. One that the person dismissed stays here, so that it is not shown again.
    asks: HashMap<String, Shown>,
    summary: Option<Shown>,
    trouble: Option<(Shown, Instant)>,
    warning: Option<Shown>,
    last_warned: Option<Instant>,
    reviews: Option<Shown>,
    sign_ins: Option<Shown>,
    test: Option<Shown>,
}

impl Notifications {
    pub fn new(events: Sender<Event>) -> Self {
        Self {
            system: System::new(events),
            asks: HashMap::new(),
            summary: None,
            trouble: None,
            warning: None,
            last_warned: None,
            reviews: None,
            sign_ins: None,
            test: None,
        }
    }

    pub fn show_asks(&mut self, asks: &[Arc<Ask>]) {
        let groups = preview::open_groups(asks);
        // A burst stays one summary until it is worked off, or its last asks would each pop up again.
        if groups.len() >= BURST || (self.summary.is_some() && !groups.is_empty()) {
            self.asks.clear();
            match &self.summary {
                Some(shown) => shown.update(summary_notice(&groups)),
                None => self.summary = Some(self.system.show(summary_notice(&groups))),
            }
            return;
        }
        self.summary = None;
        self.asks.retain(|id, _| groups.iter().any(|group| key(group) == *id));
        for group in &groups {
            match self.asks.get(&key(group)) {
                Some(shown) => shown.update(ask_notice(group)),
                None => _ = self.asks.insert(key(group), self.system.show(ask_notice(group))),
            }
        }
    }

    /// One notification for new drift, however much of it there is. A map that breaks is usually being edited.
    pub fn show_trouble(&mut self, before: &[Trouble], now: &[Trouble]) {
        let drift: Vec<_> = now.iter().filter(|trouble| trouble.screen == Screen::Agents).collect();
        // An agent may rewrite its files one after another.
        let has_just_told = self.trouble.as_ref().is_some_and(|(_, since)| since.elapsed() < Duration::from_secs(60));
        if drift.is_empty() {
            self.trouble = None;
        } else if !has_just_told && drift.iter().any(|trouble| !before.contains(trouble)) {
            let lines: Vec<_> = drift.iter().take(3).map(|trouble| text::one_line(&trouble.message, 160)).collect();
            let notice =
                Notice::leading_to(Screen::Agents, "trouble", "An agent is not guarded".into(), lines.join("\n"));
            self.trouble = Some((self.system.show(notice), Instant::now()));
        }
    }

    /// Stock GNOME has no tray to show these in. A fault that comes and goes is not announced each time.
    pub fn show_warnings(&mut self, before: &[String], now: &[String]) {
        let has_just_told = self.last_warned.is_some_and(|time| time.elapsed() < Duration::from_secs(600));
        if now.is_empty() {
            self.warning = None;
        } else if now.len() > before.len() && !has_just_told {
            let notice =
                Notice::leading_to(Screen::Inbox, "warning", "Handrail needs your attention".into(), now.join("\n"));
            (self.warning, self.last_warned) = (Some(self.system.show(notice)), Some(Instant::now()));
        }
    }

    pub fn show_test(&mut self) {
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
            preview: None,
        };
        self.test = Some(self.system.show(notice));
    }
}

/// One check may ask the person and then the team, and a press on the first must not answer the second.
fn key(group: &Group) -> String {
    format!("{}{}", group.oldest.id, if group.ask.team.is_some() { "-team" } else { "" })
}

fn ask_notice(group: &Group) -> Notice {
    let preview = Preview::of(group);
    Notice {
        key: key(group),
        title: preview.title.clone(),
        body: String::new(),
        buttons: vec![("Deny", Press::Deny(group.ids.clone())), ("Approve", Press::Approve(group.oldest.id.clone()))],
        on_click: OPEN_INBOX,
        instead: Some(OPEN_INBOX),
        stays: true,
        about: group.ids.clone(),
        preview: Some(preview),
    }
}

fn summary_notice(groups: &[Group]) -> Notice {
    let first_line = |group: &Group| Preview::of(group).start();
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
