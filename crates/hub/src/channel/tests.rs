//! A real hub and its socket, with several channels at once.

use std::time::Duration;

use handrail_home::Home;
use handrail_hub_wire::{PendingAsk, Request};
use serde_json::json;

use super::*;
use crate::{GrantScope, Rows};

const PATIENCE: Duration = Duration::from_secs(60);

/// Runs a closure on each snapshot. A large one has a window's room, and a small one a banner's.
struct Scripted<const IS_LARGE: bool>(Box<dyn FnMut(&Snapshot) -> ChannelResult + Send>);

impl<const IS_LARGE: bool> Channel for Scripted<IS_LARGE> {
    const NAME: &'static str = if IS_LARGE { "large" } else { "small" };
    const ROOM: Room = if IS_LARGE { Room::Everything } else { Room::Rows(Rows::GNOME) };

    fn show(&mut self, snapshot: &Snapshot) -> ChannelResult {
        (self.0)(snapshot)
    }
}

struct Running {
    _dir: tempfile::TempDir,
    home: Home,
    hub: Hub,
}

impl Running {
    fn start() -> Self {
        let dir = tempfile::tempdir().unwrap();
        let home = Home::new(dir.path().join(".handrail"), dir.path().into());
        Self { hub: Hub::start(&home).unwrap(), home, _dir: dir }
    }

    /// Adds a channel that reports how many asks each snapshot has, and then does `after`.
    fn add(&self, mut after: impl FnMut() -> ChannelResult + Send + 'static) -> mpsc::Receiver<usize> {
        let (sender, counts) = mpsc::channel();
        self.hub.add(Scripted::<false>(Box::new(move |snapshot| {
            sender.send(snapshot.asks.len())?;
            after()
        })));
        counts
    }

    fn ask(&self, id: &str, command: &str) -> PendingAsk {
        self.ask_about(id, &json!({"kind": "shell", "command": command}))
    }

    fn ask_about(&self, id: &str, action: &serde_json::Value) -> PendingAsk {
        let finding =
            json!({"map": "m", "map_name": "M", "rule": "r", "response": "ask", "text": "It asks.", "source": "user"});
        let question = json!({
            "id": id, "agent": "codex", "project": "/work/shop", "action": action,
            "findings": [finding], "digest": id, "can_be_granted": true,
        });
        PendingAsk::open(&self.home.run(), serde_json::from_value(question).unwrap(), PATIENCE).unwrap()
    }
}

#[track_caller]
fn await_count(counts: &mpsc::Receiver<usize>, wanted: usize) {
    while counts.recv_timeout(PATIENCE).unwrap() != wanted {}
}

#[test]
fn a_channel_that_panics_fails_or_blocks_delays_nothing() {
    let running = Running::start();
    let (release, released) = mpsc::channel::<()>();
    let blocked = running.add(move || Ok(released.recv()?));
    await_count(&blocked, 0);
    let others =
        [running.add(|| panic!("on purpose")), running.add(|| Err("on purpose".into())), running.add(|| Ok(()))];
    for _ in 0..=LONGEST_QUEUE {
        running.hub.channels.tell(&Event::TeamOffers);
    }

    let first = running.ask("a", "make");
    others.iter().for_each(|counts| await_count(counts, 1));
    let _second = running.ask("b", "make");
    others.iter().for_each(|counts| await_count(counts, 2));
    let _third = running.ask("c", "make");
    others.iter().for_each(|counts| await_count(counts, 3));
    running.hub.responder::<Scripted<false>>().answer("a", Choice::Approve, None).unwrap();
    assert!(matches!(first.wait().unwrap(), Outcome::Approved(answer) if answer.via == "small"));
    others.iter().for_each(|counts| await_count(counts, 2));

    // Once it is free, it skips the snapshots that it missed. So does a channel that is added late.
    drop(release);
    assert_eq!(blocked.recv_timeout(PATIENCE).unwrap(), 2);
    assert_eq!(running.add(|| Ok(())).recv_timeout(PATIENCE).unwrap(), 2);
}

#[test]
fn only_a_channel_that_shows_the_whole_ask_can_approve_it() {
    let running = Running::start();
    let (small, large) = (running.hub.responder::<Scripted<false>>(), running.hub.responder::<Scripted<true>>());
    let counts = running.add(|| Ok(()));
    let long = running.ask("long", &"make\n".repeat(12));
    let huge = running.ask("huge", &"make; ".repeat(1000));
    let call = json!({"kind": "tool", "app": "db", "tool": "run", "arguments": {"password": "a; drop table a"}});
    let hidden = running.ask_about("hidden", &call);
    await_count(&counts, 3);

    for id in ["long", "huge", "hidden"] {
        assert!(matches!(small.answer(id, Choice::Approve, None), Err(Error::NotShownWhole)), "{id}");
        let grant = Change::Grant { ask: id.into(), scope: GrantScope::Rule, minutes: None };
        assert!(matches!(small.change(grant), Err(Error::NotShownWhole)), "{id}");
    }
    let over_socket = |id: &str, saw_all| {
        let answer = local_answer("terminal", None);
        let request = Request::Answer { id: id.into(), choice: Choice::Approve, answer, saw_all };
        handrail_hub_wire::request(&running.home.run(), request)
    };
    assert!(matches!(over_socket("huge", false), Err(handrail_hub_wire::Error::Refused(_))));
    assert_eq!(running.hub.snapshot().unwrap().asks.len(), 3);

    small.in_room(Room::Rows(Rows::DUNST)).answer("long", Choice::Approve, None).unwrap();
    over_socket("huge", true).unwrap();
    large.answer("hidden", Choice::Approve, None).unwrap();
    assert!([long, huge, hidden].into_iter().all(|ask| ask.wait().unwrap().lets_run()));
}

#[test]
fn any_channel_can_deny_and_of_several_that_answer_at_once_one_wins() {
    let running = Running::start();
    let (sender, results) = mpsc::channel();
    let all_have_seen_it = Arc::new(std::sync::Barrier::new(4));
    for _ in 0..4 {
        let (responder, sender) = (running.hub.responder::<Scripted<false>>(), sender.clone());
        let all_have_seen_it = Arc::clone(&all_have_seen_it);
        running.hub.add(Scripted::<false>(Box::new(move |snapshot| {
            let Some(group) = snapshot.open_groups().pop() else { return Ok(()) };
            all_have_seen_it.wait();
            Ok(sender.send(responder.answer(&group.oldest.question.id, Choice::Deny, None).is_ok())?)
        })));
    }
    assert!(matches!(running.ask("long", &"make\n".repeat(12)).wait().unwrap(), Outcome::Denied(_)));
    assert_eq!((0..4).filter(|_| results.recv_timeout(PATIENCE).unwrap()).count(), 1);
}
