//! The way to the board, which has a thread of its own because a desktop may be slow to reply.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Instant;

use handrail_base::Ignore;

use super::board::{Board, Message};
use super::desktop::{Desktop, Listener};
use super::notice::Notice;
use crate::press::Press;

const IS_QUITTING: &str = "the app is quitting";

pub struct System {
    board: Sender<Message>,
    count: u64,
}

impl System {
    pub fn start<D: Desktop + 'static>(desktop: fn(Listener) -> D, carry_out: impl Fn(Press) + Send + 'static) -> Self {
        let (system, listener, inbox) = Self::unstarted();
        std::thread::spawn(move || {
            let mut board = Board::new(desktop(listener), carry_out);
            while let Ok(first) = inbox.recv() {
                board.work_off([first].into_iter().chain(inbox.try_iter()), Instant::now);
            }
        });
        system
    }

    pub(super) fn unstarted() -> (Self, Listener, Receiver<Message>) {
        let (board, inbox) = channel();
        let system = Self { board: board.clone(), count: 0 };
        (system, Arc::new(move |heard| board.send(Message::Heard(heard)).ignore(IS_QUITTING)), inbox)
    }

    pub fn show(&mut self, notice: Notice) -> Shown {
        self.count += 1;
        let shown = Shown { number: self.count, board: self.board.clone() };
        shown.update(notice);
        shown
    }

    /// On the notifications that were about any of these, and have been withdrawn.
    pub fn refuse_late_presses(&self, subjects: Vec<String>) {
        self.board.send(Message::RefuseLatePresses(subjects)).ignore(IS_QUITTING);
    }
}

/// Withdraws its notification when it is dropped.
pub struct Shown {
    number: u64,
    board: Sender<Message>,
}

impl Shown {
    pub fn update(&self, notice: Notice) {
        self.board.send(Message::Show(self.number, Box::new(notice))).ignore(IS_QUITTING);
    }
}

impl Drop for Shown {
    fn drop(&mut self) {
        self.board.send(Message::Withdraw(self.number)).ignore(IS_QUITTING);
    }
}
