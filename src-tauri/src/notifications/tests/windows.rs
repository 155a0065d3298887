//! A stand-in for `Windows.UI.Notifications`, after Microsoft's documentation of it.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use handrail_hub::Rows;

use super::{App, Listener, OPEN_INBOX, Seen, StandIn, approval};
use crate::notifications::notice::Notice;
use crate::notifications::windows::{Activated, Event, Toaster, Windows};
use crate::press::Press;
use crate::window::Screen;

#[derive(Clone, Default)]
pub struct Pc(Rc<RefCell<State>>);

#[derive(Default)]
struct State {
    activator: Option<Activated>,
    /// They outlast the app.
    toasts: Vec<Toast>,
    knows_the_app: bool,
    is_off: bool,
}

struct Toast {
    tag: String,
    seen: Seen,
    /// Of the body, and then of each button.
    arguments: Vec<String>,
    is_a_reminder: bool,
    tell: Arc<dyn Fn(Event) + Send + Sync>,
}

impl Toaster for Pc {
    fn register_activator(&mut self, activated: Activated) -> Result<()> {
        self.0.borrow_mut().activator = Some(activated);
        Ok(())
    }

    fn is_enabled(&mut self) -> Result<bool> {
        ensure!(self.0.borrow().knows_the_app, "Element not found");
        Ok(!self.0.borrow().is_off)
    }

    fn show(&mut self, tag: &str, xml: &str, tell: Arc<dyn Fn(Event) + Send + Sync>) -> Result<()> {
        ensure!(tag.len() <= 64, "the tag is too long");
        let document = roxmltree::Document::parse(xml)?;
        let all = |name: &'static str| document.descendants().filter(move |node| node.has_tag_name(name));
        let of_all = |name, attribute| all(name).map(move |node| node.attribute(attribute).unwrap().to_owned());
        let texts: Vec<_> = all("text").map(|node| looked_up(node.text().unwrap_or_default())).collect();
        let text = texts[1..].iter().flat_map(|text| text.lines()).take(4).collect::<Vec<_>>().join("\n");
        let buttons: Vec<_> = of_all("action", "content").collect();
        // A reminder with no button is an ordinary toast.
        let is_a_reminder = document.root_element().attribute("scenario") == Some("reminder") && !buttons.is_empty();
        let arguments = of_all("toast", "launch").chain(of_all("action", "arguments")).collect();
        let seen = Seen { title: texts[0].to_owned(), text, buttons, is_on_screen: true };

        let mut state = self.0.borrow_mut();
        state.knows_the_app = true;
        state.toasts.retain(|toast| toast.tag != tag);
        if state.is_off || xml.len() > 5 * 1024 {
            tell(Event::Failed);
        } else {
            state.toasts.push(Toast { tag: tag.into(), seen, arguments, is_a_reminder, tell });
        }
        Ok(())
    }

    fn remove(&mut self, tag: &str) -> Result<()> {
        let mut state = self.0.borrow_mut();
        state.toasts.extract_if(.., |toast| toast.tag == tag).for_each(|toast| (toast.tell)(Event::Dismissed));
        Ok(())
    }

    fn remove_group(&mut self) -> Result<()> {
        self.0.borrow_mut().toasts.clear();
        Ok(())
    }
}

/// The app has neither resources nor bound data.
fn looked_up(text: &str) -> &str {
    if text.starts_with("ms-resource:") || (text.starts_with('{') && text.ends_with('}')) { "" } else { text }
}

impl Pc {
    fn move_to_action_center(&self, is_due: fn(&Toast) -> bool, event: fn() -> Event) {
        for toast in self.0.borrow_mut().toasts.iter_mut().filter(|toast| toast.seen.is_on_screen && is_due(toast)) {
            toast.seen.is_on_screen = false;
            (toast.tell)(event());
        }
    }
}

impl StandIn for Pc {
    type Desktop = Windows<Self>;
    const ROOM: Rows = Rows::WINDOWS;

    fn start_app(&self, listener: Listener) -> Self::Desktop {
        Windows::new(Ok(self.clone()), listener)
    }

    fn seen(&self) -> Vec<Seen> {
        self.0.borrow().toasts.iter().map(|toast| toast.seen.clone()).collect()
    }

    /// On screen, the toast and the activator both report it. In the Action Center only the activator does.
    fn press(&self, place: usize, label: Option<&str>) -> Box<dyn FnOnce()> {
        let (pc, toast) = (self.clone(), self.0.borrow_mut().toasts.remove(place));
        let button = label.map_or(0, |label| 1 + toast.seen.buttons.iter().position(|it| it == label).unwrap());
        Box::new(move || {
            if toast.seen.is_on_screen {
                (toast.tell)(Event::Activated(toast.arguments[button].clone()));
            }
            pc.0.borrow().activator.iter().for_each(|activated| activated(&toast.arguments[button]));
        })
    }

    fn dismiss(&self, place: usize) {
        (self.0.borrow_mut().toasts.remove(place).tell)(Event::Dismissed);
    }

    fn turn_off(&self) {
        self.0.borrow_mut().is_off = true;
    }
}

#[test]
fn an_ask_stays_on_screen_and_a_press_counts_in_the_action_center_too() {
    let mut app = App::on(Pc::default());
    let _quiet = app.system.show(Notice::leading_to(Screen::Review, "reviews", "An edit waits".into(), "\u{1}".into()));
    app.ask("a");
    app.screen.move_to_action_center(|toast| !toast.is_a_reminder, || Event::TimedOut);
    assert_eq!(app.screen.seen().iter().map(|seen| seen.is_on_screen).collect::<Vec<_>>(), [false, true]);
    app.screen.move_to_action_center(|_| true, || Event::Dismissed);
    assert_eq!(app.done(), []);
    assert_eq!(app.press(1, "Approve"), [approval::<Pc>("a")]);
    assert_eq!(app.press(0, "Review"), [Press::Open(Some(Screen::Review))]);
}

#[test]
fn an_ask_that_leaves_the_screen_by_itself_opens_the_window_and_is_withdrawn_from_the_action_center() {
    let mut app = App::on(Pc::default());
    app.ask("a");
    app.screen.move_to_action_center(|_| true, || Event::TimedOut);
    assert_eq!(app.done(), [OPEN_INBOX]);
    app.ask("");
    assert_eq!(app.screen.seen(), []);
}

#[test]
fn with_no_winrt_the_window_opens() {
    let mut app = App::with(Pc::default(), |_, listener| Windows::new(Err(anyhow!("Class not registered")), listener));
    app.ask("a");
    assert_eq!(app.done(), [OPEN_INBOX]);
}
