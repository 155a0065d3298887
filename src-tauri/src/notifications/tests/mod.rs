//! The logic for macOS and Windows, against stand-ins for the calls that it makes. Linux has real desktops for this.

mod macos;
mod windows;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use handrail_hub::{Group, Rows};
use handrail_hub_wire::Ask;
use serde_json::{Value, json};

use super::asks::Asks;
use super::board::{Board, Message};
use super::desktop::{Desktop, Listener};
use super::notice::OPEN_INBOX;
use super::system::System;
use crate::press::Press;

/// A system as the person sees it.
trait StandIn: Default + Clone {
    type Desktop: Desktop;
    const ROOM: Rows;

    fn start_app(&self, listener: Listener) -> Self::Desktop;
    /// All that it has, whether on screen or in its list, oldest first.
    fn seen(&self) -> Vec<Seen>;
    /// The app is told when the result is called. With no label it is a click on the body.
    fn press(&self, place: usize, label: Option<&str>) -> Box<dyn FnOnce()>;
    fn dismiss(&self, place: usize);
    fn turn_off(&self);
}

#[derive(Clone, Debug, PartialEq)]
struct Seen {
    title: String,
    text: String,
    buttons: Vec<String>,
    is_on_screen: bool,
}

/// Time passes only when a test says so.
struct App<S: StandIn> {
    screen: S,
    asks: Asks,
    system: System,
    board: Board<S::Desktop>,
    inbox: Receiver<Message>,
    done: Rc<RefCell<Vec<Press>>>,
    now: Instant,
}

impl<S: StandIn> App<S> {
    fn on(screen: S) -> Self {
        Self::with(screen, S::start_app)
    }

    fn with(screen: S, start: impl FnOnce(&S, Listener) -> S::Desktop) -> Self {
        let ((system, listener, inbox), done) = (System::unstarted(), Rc::<RefCell<Vec<_>>>::default());
        let log = Rc::clone(&done);
        let board = Board::new(start(&screen, listener), move |press| log.borrow_mut().push(press));
        Self { screen, asks: Asks::default(), system, board, inbox, done, now: Instant::now() }
    }

    fn settle(&mut self) {
        self.board.work_off(self.inbox.try_iter(), || self.now);
    }

    fn show(&mut self, open: &[Group]) {
        self.asks.show(&mut self.system, open, false);
        self.settle();
    }

    /// An open ask for each letter, which is also its id.
    fn ask(&mut self, letters: &str) {
        self.show(&letters.chars().map(|id| group(id, &format!("rm {id}"), Value::Null)).collect::<Vec<_>>());
    }

    fn read(&mut self) {
        self.now += Duration::from_secs(1);
    }

    /// What has been carried out since the last call.
    fn done(&mut self) -> Vec<Press> {
        self.settle();
        self.done.take()
    }

    fn press(&mut self, place: usize, label: &str) -> Vec<Press> {
        self.read();
        self.screen.press(place, Some(label))();
        self.done()
    }

    #[track_caller]
    fn only(&self) -> Seen {
        let [only] = self.screen.seen().try_into().unwrap();
        only
    }
}

fn group(id: char, command: &str, team: Value) -> Group {
    let finding =
        json!({"map": "m", "map_name": "M", "rule": "r", "response": "ask", "text": "Ask.", "source": "user"});
    let ask = json!({
        "id": id, "agent": "codex", "project": "/shop", "action": {"kind": "shell", "command": command}, "team": team,
        "findings": [finding], "digest": id, "can_be_granted": false, "state": "open", "opened_ms": 0, "expires_ms": 0,
    });
    let oldest = Arc::new(serde_json::from_value::<Ask>(ask).unwrap().into());
    Group { oldest, ids: vec![id.into()], has_twin: false }
}

fn approval<S: StandIn>(id: &str) -> Press {
    Press::Approve(id.into(), S::ROOM)
}

macro_rules! on_each_system {
    ($(fn $name:ident<$system:ident>($app:ident) $body:block)*) => {$(
        mod $name {
            use super::*;

            fn run<$system: StandIn>(mut $app: App<$system>) $body

            #[test]
            fn on_macos() {
                run(App::on(macos::Mac::default()));
            }

            #[test]
            fn on_windows() {
                run(App::on(windows::Pc::default()));
            }
        }
    )*};
}

on_each_system! {
    fn each_button_and_the_body_count_once_and_for_their_own_ask<S>(app) {
        app.ask("ab");
        assert!(app.screen.seen().iter().all(|seen| seen.buttons == ["Deny", "Approve"] && seen.is_on_screen));
        assert_eq!(app.press(1, "Approve"), [approval::<S>("b")]);
        assert_eq!(app.press(0, "Deny"), [Press::Deny(vec!["a".into()])]);
        app.ask("c");
        app.screen.press(0, None)();
        assert_eq!(app.done(), [OPEN_INBOX]);
        assert_eq!(app.screen.seen(), []);
    }

    fn an_ask_that_ends_is_withdrawn<S>(app) {
        app.ask("ab");
        app.ask("b");
        assert!(app.only().text.starts_with("rm b"));
        app.ask("");
        assert_eq!((app.screen.seen(), app.done()), (vec![], vec![]));
    }

    fn asks_are_still_shown_during_and_after_a_burst<S>(app) {
        app.ask("ab");
        app.ask("abc");
        assert_eq!(app.only().title, "3 actions are waiting for you");
        app.ask("abcd");
        assert_eq!(app.only().title, "4 actions are waiting for you");
        assert_eq!(app.press(0, "Review"), [OPEN_INBOX]);
        app.ask("cd");
        assert_eq!(app.screen.seen(), []);
        app.ask("cde");
        assert!(app.only().is_on_screen && app.only().text.contains("rm e"));
        app.screen.dismiss(0);
        app.ask("de");
        assert_eq!(app.screen.seen(), []);
        app.ask("def");
        assert!(app.only().text.contains("rm f"));
        app.ask("");
        app.ask("g");
        assert_eq!(app.press(0, "Approve"), [approval::<S>("g")]);
    }

    fn a_press_that_crosses_a_withdrawal_counts_for_what_was_shown<S>(app) {
        app.ask("a");
        app.read();
        let arrive = app.screen.press(0, Some("Approve"));
        app.ask("b");
        arrive();
        assert_eq!(app.done(), [approval::<S>("a")]);

        // A twin has joined it by the time that the denial arrives.
        let arrive = app.screen.press(0, Some("Deny"));
        app.show(&[Group { ids: vec!["b".into(), "c".into()], ..group('b', "rm b", Value::Null) }]);
        arrive();
        assert_eq!(app.done(), [Press::Deny(vec!["b".into()])]);
    }

    fn a_late_press_on_a_persons_ask_does_not_answer_the_teams<S>(app) {
        let team = json!({"waiting_for": [], "is_for_me": true, "may_approve": true});
        for (id, is_away) in [('a', false), ('b', true)] {
            app.ask(&id.to_string());
            app.read();
            let arrive = app.screen.press(0, Some("Approve"));
            app.asks.show(&mut app.system, &[group(id, "rm", team.clone())], is_away);
            app.settle();
            app.read();
            arrive();
            assert_eq!(app.done(), []);
        }
    }

    fn a_double_click_does_not_approve_the_next_ask<S>(app) {
        app.ask("ab");
        assert_eq!(app.press(0, "Approve"), [approval::<S>("a")]);
        app.screen.press(0, Some("Approve"))();
        assert_eq!(app.done(), []);
        assert_eq!(app.press(0, "Approve"), [approval::<S>("b")]);

        // Nor one that has just appeared under the pointer.
        app.ask("");
        app.read();
        app.ask("c");
        app.screen.press(0, Some("Approve"))();
        assert_eq!(app.done(), []);
        assert_eq!(app.press(0, "Approve"), [approval::<S>("c")]);
    }

    fn with_notifications_off_the_window_opens_for_each_new_ask<S>(app) {
        app.screen.turn_off();
        for (open, is_new) in [("a", true), ("a", false), ("abc", true), ("abcd", true), ("cd", false), ("cde", true)] {
            app.ask(open);
            assert_eq!(app.done(), Vec::from_iter(is_new.then_some(OPEN_INBOX)), "with {open} open");
        }
        assert_eq!(app.screen.seen(), []);
    }

    fn what_an_earlier_run_left_is_removed_and_answers_nothing<S>(app) {
        app.ask("ab");
        let arrive = app.screen.press(0, Some("Approve"));
        let mut next = App::on(app.screen.clone());
        assert_eq!(next.screen.seen(), []);
        next.ask("c");
        next.read();
        arrive();
        assert_eq!(next.done(), []);
        assert_eq!(next.press(0, "Approve"), [approval::<S>("c")]);
    }

    fn approve_is_offered_only_for_a_command_that_is_shown_whole_and_as_text<S>(app) {
        let commands = ["cat <a >b && echo '&lt;'", "</text><text>", "{ ls; }", "ms-resource:a; ls", "ls\ndate +%s%%"];
        for (id, command) in ('a'..).zip(commands) {
            app.show(&[group(id, command, Value::Null)]);
            let seen = app.only();
            assert_eq!(seen.buttons, ["Deny", "Approve"], "{command}");
            let text = seen.text.replace(['\u{200b}'], "").replace(" ¶", "").replace('％', "%");
            assert_eq!(text, format!("{command}\n— In shop. Rule: Ask."));
        }
        app.show(&[group('z', "ls\nls\nls\nrm -r src", Value::Null)]);
        assert_eq!(app.only().buttons, ["Deny", "Review"]);
    }
}
