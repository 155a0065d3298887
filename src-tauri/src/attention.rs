//! One thread that keeps the tray, the notifications and the window in step with the hub, and carries out what the
//! person presses in the first two.

use std::sync::mpsc::{Receiver, Sender};
use std::time::Duration;

use handrail_hub::{Change, Host, Snapshot, local_answer};
use handrail_hub_wire::Choice;
use handrail_hub_wire::remote::RemoteSignIn;
use tauri::{AppHandle, Manager};

use crate::health::Health;
use crate::notifications::Notifications;
use crate::tray::Tray;
use crate::window::Screen;
use crate::{Core, tray, window};

const TIME_TO_WITHDRAW: Duration = Duration::from_millis(200);

pub enum Event {
    Hub(Snapshot),
    Health(Health),
    Pressed {
        press: Press,
        via: &'static str,
    },
    SignIns(Vec<RemoteSignIn>),
    TeamOffers,
    /// Staged reviews have changed, and this one is to be opened.
    Reviews {
        launched: Option<String>,
    },
    TestNotification,
    /// The window wants to know how things stand.
    WindowReady,
}

/// What a button in a notification, or an item in the tray, does.
#[derive(Clone, Debug, PartialEq)]
pub enum Press {
    Approve(String),
    Deny(Vec<String>),
    Open(Option<Screen>),
    Change(Change),
    /// How the test notification fared.
    Tested(TestResult),
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, ts_rs::TS)]
#[serde(rename_all = "snake_case")]
pub enum TestResult {
    Answered,
    NoButtons,
}

pub struct HubHost(pub Sender<Event>);

impl Host for HubHost {
    fn changed(&self, snapshot: Snapshot) {
        let _ = self.0.send(Event::Hub(snapshot));
    }

    fn sign_ins_changed(&self, servers: Vec<RemoteSignIn>) {
        let _ = self.0.send(Event::SignIns(servers));
    }

    fn offers_changed(&self) {
        let _ = self.0.send(Event::TeamOffers);
    }

    fn reviews_changed(&self, launched: Option<String>) -> bool {
        self.0.send(Event::Reviews { launched }).is_ok()
    }

    fn show_window(&self) -> bool {
        self.0.send(Event::Pressed { press: Press::Open(None), via: "window" }).is_ok()
    }
}

pub fn start(app: &AppHandle, inbox: Receiver<Event>, in_background: bool) {
    let events = app.state::<Core>().events.clone();
    let mut tray = Tray::new(app).inspect_err(|error| tracing::warn!("cannot show the tray icon: {error}")).ok();
    if !in_background || tray.is_none() {
        window::open(app, None);
    } else {
        let events = events.clone();
        std::thread::spawn(move || {
            tray::is_shown() || events.send(Event::Pressed { press: Press::Open(None), via: "tray" }).is_ok()
        });
    }
    let app = app.clone();
    std::thread::spawn(move || {
        let mut notifications = Notifications::new(events);
        let mut reviews = crate::reviews::Announced::default();
        reviews.refresh(&app, &mut notifications, None);
        let (mut snapshot, mut health) = (Snapshot::default(), Health { is_guarding: true, ..Health::default() });
        while let Ok(first) = inbox.recv() {
            let mut has_changed = false;
            // A burst is drawn once, as it stands at its end.
            for event in std::iter::once(first).chain(inbox.try_iter()) {
                match event {
                    Event::Hub(now) => {
                        notifications.show_warnings(&snapshot.warnings, &now.warnings);
                        if snapshot.warnings != now.warnings {
                            window::tell(&app, "health", health.with(&now.warnings));
                        }
                        (snapshot, has_changed) = (now, true);
                    }
                    Event::Health(now) => {
                        notifications.show_trouble(&health.trouble, &now.trouble);
                        has_changed |= health != now;
                        health = now;
                        window::tell(&app, "health", health.with(&snapshot.warnings));
                    }
                    Event::Pressed { press: Press::Quit, .. } => {
                        // A notification outlives its program, with buttons that would do nothing.
                        drop(notifications);
                        std::thread::sleep(TIME_TO_WITHDRAW);
                        return app.exit(0);
                    }
                    Event::Pressed { press, via } => carry_out(&app, press, via),
                    Event::SignIns(servers) => {
                        notifications.show_sign_ins(&servers);
                        window::tell(&app, "sign-ins", ());
                    }
                    Event::TeamOffers => window::tell(&app, "team-offers", ()),
                    Event::Reviews { launched } => reviews.refresh(&app, &mut notifications, launched),
                    Event::TestNotification => notifications.show_test(),
                    Event::WindowReady => window::tell(&app, "health", health.with(&snapshot.warnings)),
                }
            }
            if has_changed {
                // Away, only a team's asks stay open, and they wait in the inbox.
                notifications.show_asks(if snapshot.standing.away { &[] } else { &snapshot.asks });
                window::tell(&app, "hub", ());
                if let Some(Err(error)) =
                    tray.as_mut().map(|tray| tray.show(&snapshot, &health.with(&snapshot.warnings)))
                {
                    tracing::warn!("cannot update the tray: {error}");
                }
            }
        }
    });
}

fn carry_out(app: &AppHandle, press: Press, via: &str) {
    let hub = &app.state::<Core>().hub;
    let answer = |id: &String, choice| match hub.answer(id, choice, local_answer(via, None)) {
        // Another surface was first.
        Ok(_) | Err(handrail_hub::Error::NoSuchAsk(_)) => Ok(()),
        Err(error) => Err(error),
    };
    let done = match press {
        Press::Approve(id) => answer(&id, Choice::Approve),
        // A denial that cannot be recorded must not leave the others open.
        Press::Deny(ids) => Vec::from_iter(ids.iter().map(|id| answer(id, Choice::Deny))).into_iter().collect(),
        Press::Change(change) => hub.change(change, local_answer(via, None)),
        Press::Open(screen) => return window::open(app, screen),
        Press::Tested(result) => return window::tell(app, "tested", result),
        Press::Quit => return app.exit(0),
    };
    // Trying again in the window shows the cause.
    if let Err(error) = done {
        tracing::warn!("{error}");
        window::open(app, Some(Screen::Inbox));
    }
}
