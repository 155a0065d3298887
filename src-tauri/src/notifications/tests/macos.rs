//! A stand-in for `UNUserNotificationCenter`, after Apple's documentation of it.

use std::cell::RefCell;
use std::rc::Rc;

use anyhow::Result;
use handrail_hub::Rows;
use serde_json::Value;

use super::{App, Listener, OPEN_INBOX, Seen, StandIn, approval, group};
use crate::notifications::macos::{Category, Centre, MacOs, Request, Respond, Response, Settings};

#[derive(Clone, Default)]
pub struct Mac(Rc<RefCell<State>>);

struct State {
    settings: Settings,
    delegate: Option<Respond>,
    /// While the system's own question is on screen.
    when_granted: Option<Box<dyn Fn() + Send + Sync>>,
    categories: Vec<Category>,
    /// They outlast the app.
    delivered: Vec<(String, String, Seen)>,
    refuses_requests: bool,
}

impl Default for State {
    fn default() -> Self {
        let settings = Settings { is_authorized: true, shows_alerts: true, shows_previews: true };
        let (delegate, when_granted, categories, delivered, refuses_requests) = Default::default();
        Self { settings, delegate, when_granted, categories, delivered, refuses_requests }
    }
}

impl Centre for Mac {
    fn set_delegate(&mut self, respond: Respond) {
        self.0.borrow_mut().delegate = Some(respond);
    }

    fn request_authorization(&mut self, when_granted: Box<dyn Fn() + Send + Sync>) {
        let mut state = self.0.borrow_mut();
        if state.settings.is_authorized { when_granted() } else { state.when_granted = Some(when_granted) }
    }

    fn settings(&mut self) -> Result<Settings> {
        Ok(self.0.borrow().settings)
    }

    fn set_categories(&mut self, categories: &[Category]) -> Result<()> {
        self.0.borrow_mut().categories = categories.to_vec();
        Ok(())
    }

    fn add(&mut self, request: &Request) -> Result<()> {
        self.remove(&request.identifier);
        let mut state = self.0.borrow_mut();
        anyhow::ensure!(!state.refuses_requests, "UNErrorDomain error 1");
        let Settings { is_authorized, shows_alerts, shows_previews } = state.settings;
        let whole = format!("{}\n{}", request.subtitle, without_formats(&request.body));
        let text = if shows_previews { whole } else { "Notification".into() };
        let seen = Seen { title: request.title.clone(), text, buttons: Vec::new(), is_on_screen: shows_alerts };
        state.delivered.extend(is_authorized.then(|| (request.identifier.clone(), request.category.clone(), seen)));
        Ok(())
    }

    fn remove(&mut self, identifier: &str) {
        self.0.borrow_mut().delivered.retain(|(own, ..)| own != identifier);
    }

    fn remove_all(&mut self) {
        self.0.borrow_mut().delivered.clear();
    }
}

/// `%%` becomes `%`, and any other format is stripped.
fn without_formats(body: &str) -> String {
    let (mut letters, mut kept) = (body.chars(), String::new());
    while let Some(letter) = letters.next() {
        kept.extend(if letter == '%' { letters.next().filter(|next| *next == '%') } else { Some(letter) });
    }
    kept
}

impl Mac {
    /// Any response takes the notification away.
    fn respond(&self, place: usize, response: Response) -> Box<dyn FnOnce()> {
        let (mac, (identifier, ..)) = (self.clone(), self.0.borrow_mut().delivered.remove(place));
        Box::new(move || mac.0.borrow().delegate.as_ref().unwrap()(&identifier, response))
    }
}

impl StandIn for Mac {
    type Desktop = MacOs<Self>;
    const ROOM: Rows = Rows::MACOS;

    fn start_app(&self, listener: Listener) -> Self::Desktop {
        MacOs::new(Some(self.clone()), listener)
    }

    /// A notification has the buttons that its category has now.
    fn seen(&self) -> Vec<Seen> {
        let state = self.0.borrow();
        let with_buttons = |(_, name, seen): &(String, String, Seen)| {
            let categories = state.categories.iter().filter(|category| category.identifier == *name);
            Seen { buttons: categories.flat_map(|it| it.buttons.clone()).map(String::from).collect(), ..seen.clone() }
        };
        state.delivered.iter().map(with_buttons).collect()
    }

    fn press(&self, place: usize, label: Option<&str>) -> Box<dyn FnOnce()> {
        assert!(label.is_none_or(|label| self.seen()[place].buttons.iter().any(|it| it == label)), "no {label:?}");
        self.respond(place, label.map_or(Response::Clicked, |label| Response::Button(label.into())))
    }

    fn dismiss(&self, place: usize) {
        self.respond(place, Response::Dismissed)();
    }

    fn turn_off(&self) {
        self.0.borrow_mut().settings.is_authorized = false;
    }
}

#[test]
fn an_ask_opens_the_window_until_permission_is_given_and_is_then_shown() {
    let mac = Mac::default();
    mac.turn_off();
    let mut app = App::on(mac.clone());
    app.ask("a");
    assert_eq!(app.done(), [OPEN_INBOX]);

    mac.0.borrow_mut().settings.is_authorized = true;
    mac.0.borrow_mut().when_granted.take().unwrap()();
    app.settle();
    assert_eq!(app.press(0, "Approve"), [approval::<Mac>("a")]);
}

#[test]
fn the_window_opens_outside_a_bundle_with_no_alerts_and_for_a_refused_request() {
    let changed = |change: fn(&mut State)| {
        let mac = Mac::default();
        change(&mut mac.0.borrow_mut());
        App::on(mac)
    };
    for mut app in [
        App::with(Mac::default(), |_, listener| MacOs::new(None, listener)),
        changed(|state| state.settings.shows_alerts = false),
        changed(|state| state.refuses_requests = true),
    ] {
        app.ask("a");
        assert_eq!(app.done(), [OPEN_INBOX]);
    }
}

#[test]
fn a_notification_whose_text_is_hidden_offers_no_approval() {
    let mut app = App::on(Mac::default());
    app.screen.0.borrow_mut().settings.shows_previews = false;
    app.ask("a");
    assert_eq!(app.only().buttons, ["Deny", "Review"]);
}

#[test]
fn a_new_set_of_buttons_leaves_the_others_in_place() {
    let mut app = App::on(Mac::default());
    app.show(&[group('a', "ls", Value::Null), group('b', &"ls\n".repeat(9), Value::Null)]);
    let buttons: Vec<_> = app.screen.seen().into_iter().map(|seen| seen.buttons).collect();
    assert_eq!(buttons, [["Deny", "Approve"], ["Deny", "Review"]]);
}
