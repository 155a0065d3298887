//! Keeps the desktop in step with the notices that should be up, and works out what each press means.

use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};

use super::desktop::{Abilities, BODY, Buttons, Desktop, Heard, Id};
use super::notice::Notice;
use crate::press::Press;

/// When a notification comes or goes, another takes its place under the pointer.
const TIME_TO_READ: Duration = Duration::from_millis(500);
const MOST_WITHDRAWN: usize = 32;

pub enum Message {
    Show(u64, Box<Notice>),
    Withdraw(u64),
    RefuseLatePresses(Vec<String>),
    Heard(Heard),
}

pub struct Board<D> {
    desktop: D,
    carry_out: Box<dyn Fn(Press)>,
    up: BTreeMap<u64, Entry>,
    /// Newest first. A press may be on its way as its notification is withdrawn or replaced.
    withdrawn: VecDeque<Sent>,
    /// What has just left the screen, and when.
    removals: Vec<(Id, Instant)>,
    has_closed_one: bool,
    now: Instant,
}

struct Entry {
    notice: Notice,
    sent: Option<Sent>,
    /// The person has pressed or dismissed it.
    is_closed: bool,
    /// What the notice does in its place has been done, and there has been nothing new since.
    has_fallen_back: bool,
}

struct Sent {
    id: Id,
    /// As it was shown.
    notice: Notice,
    abilities: Abilities,
    at: Instant,
    has_left_screen: bool,
}

impl<D: Desktop> Board<D> {
    pub fn new(desktop: D, carry_out: impl Fn(Press) + 'static) -> Self {
        let (up, withdrawn, removals, has_closed_one) = Default::default();
        Self { desktop, carry_out: Box::new(carry_out), up, withdrawn, removals, has_closed_one, now: Instant::now() }
    }

    pub fn work_off(&mut self, messages: impl Iterator<Item = Message>, clock: impl Fn() -> Instant) {
        for message in messages {
            self.now = clock();
            self.removals.retain(|(_, at)| self.now - *at < TIME_TO_READ);
            self.take(message);
        }
        if std::mem::take(&mut self.has_closed_one) {
            self.bring_up_next();
        }
    }

    fn take(&mut self, message: Message) {
        match message {
            Message::Show(number, notice) => self.show(number, *notice),
            Message::Withdraw(number) => {
                if let Some(sent) = self.up.remove(&number).and_then(|entry| entry.sent) {
                    self.withdraw(sent);
                    self.has_closed_one = true;
                }
            }
            Message::RefuseLatePresses(subjects) => {
                self.withdrawn.retain(|sent| !sent.notice.about.iter().any(|subject| subjects.contains(subject)));
            }
            Message::Heard(Heard::Pressed(id, action)) => self.press(&id, &action),
            Message::Heard(Heard::Closed(id)) => {
                if let Some((_, entry)) = self.entry_of(&id) {
                    entry.sent.iter_mut().for_each(|sent| sent.has_left_screen = true);
                    (entry.is_closed, self.has_closed_one) = (true, true);
                }
                self.removals.push((id, self.now));
            }
            Message::Heard(Heard::Undelivered(id)) => {
                if let Some((number, _)) = self.entry_of(&id) {
                    self.fall_back(number);
                }
            }
            Message::Heard(Heard::Source(source)) => self.move_to(source),
        }
    }

    fn entry_of(&mut self, id: &Id) -> Option<(u64, &mut Entry)> {
        let found = self.up.iter_mut().find(|(_, entry)| entry.sent.as_ref().is_some_and(|sent| sent.id == *id));
        found.map(|(number, entry)| (*number, entry))
    }

    fn show(&mut self, number: u64, notice: Notice) {
        let Some(entry) = self.up.get_mut(&number) else {
            self.up.insert(number, Entry { notice, sent: None, is_closed: false, has_fallen_back: false });
            return self.send(number);
        };
        // Once closed, it comes back only when there is more to answer. So does the window that stands in for it.
        if notice.about.iter().any(|subject| !entry.notice.about.contains(subject)) {
            (entry.is_closed, entry.has_fallen_back) = (false, false);
        }
        let is_due = !entry.is_closed && entry.notice != notice;
        entry.notice = notice;
        if is_due {
            self.send(number);
        }
    }

    fn bring_up_next(&mut self) {
        let may_be_queued = |entry: &Entry| {
            entry.notice.stays && !entry.is_closed && entry.sent.as_ref().is_some_and(|sent| sent.abilities.stalls)
        };
        if let Some((&number, _)) = self.up.iter().rev().find(|(_, entry)| may_be_queued(entry)) {
            self.send(number);
        }
    }

    fn send(&mut self, number: u64) {
        let buttons =
            self.try_to_send(number).inspect_err(|error| tracing::warn!("cannot show a notification: {error:#}"));
        if buttons.unwrap_or(Buttons::Missing) == Buttons::Missing {
            self.fall_back(number);
        }
    }

    fn try_to_send(&mut self, number: u64) -> anyhow::Result<Buttons> {
        let abilities = self.desktop.abilities()?;
        // A desktop may change one that has left the screen without bringing it back.
        let must_go = |sent: &mut Sent| !abilities.can_replace || sent.has_left_screen;
        if let Some(sent) = self.up.get_mut(&number).and_then(|entry| entry.sent.take_if(must_go)) {
            self.withdraw(sent);
        }
        if let Some(entry) = self.up.get_mut(&number) {
            let notice = entry.notice.fitted(abilities.room);
            let id = self.desktop.show(&notice, entry.sent.as_ref().map(|sent| &sent.id))?;
            entry.sent = Some(Sent { id, notice, abilities, at: self.now, has_left_screen: false });
        }
        Ok(abilities.buttons)
    }

    fn fall_back(&mut self, number: u64) {
        let Some(entry) = self.up.get_mut(&number).filter(|entry| !entry.has_fallen_back) else { return };
        entry.has_fallen_back = true;
        entry.notice.instead.clone().into_iter().for_each(&self.carry_out);
    }

    fn withdraw(&mut self, sent: Sent) {
        self.remove(&sent);
        self.withdrawn.push_front(sent);
        self.withdrawn.truncate(MOST_WITHDRAWN);
    }

    fn remove(&mut self, sent: &Sent) {
        self.desktop.withdraw(&sent.id);
        self.removals.push((sent.id.clone(), self.now));
    }

    /// A notification is forgotten once it is pressed, so a press that is reported twice counts once.
    fn press(&mut self, id: &Id, action: &str) {
        let Some((number, sent)) = self.entry_of(id).and_then(|(number, entry)| Some((number, entry.sent.take()?)))
        else {
            let place = self.withdrawn.iter().position(|sent| sent.id == *id);
            let late = place.and_then(|place| self.withdrawn.remove(place));
            return late.and_then(|sent| self.meaning(&sent, action)).into_iter().for_each(&self.carry_out);
        };
        let press = self.meaning(&sent, action);
        let is_taken = press.is_some();
        press.into_iter().for_each(&self.carry_out);
        // Some desktops leave it up.
        self.remove(&sent);
        self.has_closed_one = true;
        self.up.entry(number).and_modify(|entry| entry.is_closed = is_taken);
        if !is_taken {
            self.send(number);
        }
    }

    /// Of a press on the notification as it was shown, whatever its notice has become since.
    fn meaning(&self, sent: &Sent, action: &str) -> Option<Press> {
        if action == BODY {
            return Some(sent.notice.on_click.clone());
        }
        let (_, press) = sent.notice.buttons.iter().find(|(label, _)| D::action(&sent.notice, label) == action)?;
        let has_just_moved = self.now - sent.at < TIME_TO_READ || self.removals.iter().any(|(id, _)| *id != sent.id);
        // The second half of a double click must not approve the next ask.
        let is_a_slip =
            has_just_moved && sent.abilities.buttons == Buttons::Drawn && matches!(press, Press::Approve(..));
        (!is_a_slip).then(|| press.clone())
    }

    fn move_to(&mut self, source: Option<String>) {
        let mut lost = Vec::new();
        for (number, entry) in &mut self.up {
            entry.sent.take_if(|sent| Some(&sent.id.source) != source.as_ref());
            if source.is_some() && entry.sent.is_none() && !entry.is_closed {
                lost.push(*number);
            }
        }
        lost.into_iter().for_each(|number| self.send(number));
    }
}
