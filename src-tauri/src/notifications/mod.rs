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

use handrail_engine::text;
use handrail_hub_wire::Ask;
use system::Shown;

use crate::attention::{Event, Press, TestResult};
use crate::health::Trouble;
use crate::preview::{self, Group, Preview};
use crate::window::Screen;

/// This many different asks at once are a burst.
const BURST: usize = 3;
const OPEN_INBOX: Press = Press::Open(Some(Screen::Inbox));

#[derive(Clone)]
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
}

impl Notice {
    fn action_key(&self, label: &str) -> String {
        format!("{}-{}", label.to_lowercase(), self.key)
    }

    fn press_for(&self, response: &notify_rust::NotificationResponse) -> Option<Press> {
        use notify_rust::NotificationResponse::{Action, Default};
        match response {
            Action(key) => {
                self.buttons.iter().find(|(label, _)| self.action_key(label) == *key).map(|(_, press)| press.clone())
            }
            Default => Some(self.on_click.clone()),
            _ => None,
        }
    }

    fn notification(&self, body: &str) -> notify_rust::Notification {
        let mut notification = notify_rust::Notification::new();
        notification.appname("Handrail").summary(&self.title).body(body).timeout(notify_rust::Timeout::Never);
        for (label, _) in &self.buttons {
            notification.action(&self.action_key(label), label);
        }
        notification
    }
}

fn pressed(events: &Sender<Event>, press: Option<Press>) {
    if let Some(press) = press {
        let _ = events.send(Event::Pressed { press, via: "notification" });
    }
}

pub struct Notifications {
    events: Sender<Event>,
    /// By ask id. One that the person dismissed stays here, so that it is not shown again.
    asks: HashMap<String, Shown>,
    summary: Option<Shown>,
    trouble: Option<(Shown, Instant)>,
    reviews: Option<Shown>,
    sign_ins: Option<Shown>,
    test: Option<Shown>,
}

impl Notifications {
    pub fn new(events: Sender<Event>) -> Self {
        Self { events, asks: HashMap::new(), summary: None, trouble: None, reviews: None, sign_ins: None, test: None }
    }

    pub fn show_asks(&mut self, asks: &[Arc<Ask>]) {
        let groups = preview::open_groups(asks);
        // A burst stays one summary until it is worked off, or its last asks would each pop up again.
        if groups.len() >= BURST || (self.summary.is_some() && !groups.is_empty()) {
            self.asks.clear();
            match &self.summary {
                Some(shown) => shown.update(summary_notice(&groups)),
                None => self.summary = Some(Shown::new(summary_notice(&groups), self.events.clone())),
            }
            return;
        }
        self.summary = None;
        self.asks.retain(|id, _| groups.iter().any(|group| key(group) == *id));
        for group in &groups {
            match self.asks.get(&key(group)) {
                Some(shown) => shown.update(ask_notice(group)),
                None => _ = self.asks.insert(key(group), Shown::new(ask_notice(group), self.events.clone())),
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
            let open = Press::Open(Some(Screen::Agents));
            let (title, buttons) = ("An agent is not guarded".into(), vec![("Review", open.clone())]);
            let notice =
                Notice { key: "trouble".into(), title, body: lines.join("\n"), buttons, on_click: open, instead: None };
            self.trouble = Some((Shown::new(notice, self.events.clone()), Instant::now()));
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
        };
        self.test = Some(Shown::new(notice, self.events.clone()));
    }
}

/// One check may ask the person and then the team, and a press on the first must not answer the second.
fn key(group: &Group) -> String {
    format!("{}{}", group.oldest.id, if group.ask.team.is_some() { "-team" } else { "" })
}

fn ask_notice(group: &Group) -> Notice {
    let Preview { title, project, lines, is_whole, rule, people, may_approve } = Preview::of(group.ask);
    let people = people.map(|people| format!("{people}. ")).unwrap_or_default();
    let times = if group.ids.len() > 1 { format!(", asked {} times", group.ids.len()) } else { String::new() };
    // Nobody should approve what they have seen only part of.
    let second = if is_whole && may_approve {
        ("Approve", Press::Approve(group.oldest.id.clone()))
    } else {
        ("Review", OPEN_INBOX)
    };
    Notice {
        key: key(group),
        title,
        body: format!("{}\n{people}In {project}{times}. Rule: {rule}", lines.join("\n")),
        buttons: vec![("Deny", Press::Deny(group.ids.clone())), second],
        on_click: OPEN_INBOX,
        instead: Some(OPEN_INBOX),
    }
}

fn summary_notice(groups: &[Group]) -> Notice {
    let first_line = |group: &Group| text::clip(Preview::of(group.ask).lines.first().map_or("", String::as_str), 60);
    let more = (groups.len() > BURST).then(|| format!("and {} more", groups.len() - BURST));
    Notice {
        key: "summary".into(),
        title: match groups.len() {
            1 => "1 action is waiting for you".into(),
            count => format!("{count} actions are waiting for you"),
        },
        body: groups.iter().take(BURST).map(first_line).chain(more).collect::<Vec<_>>().join("\n"),
        buttons: vec![("Review", OPEN_INBOX)],
        on_click: OPEN_INBOX,
        instead: Some(OPEN_INBOX),
    }
}
