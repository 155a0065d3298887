//! What a button in a notification, or an item in the tray, does.

use std::sync::mpsc;
use std::time::Duration;

use handrail_base::Ignore;
use handrail_hub::{Change, Error, Responder, Room, Rows, local_answer};
use handrail_hub_wire::Choice;
use handrail_rewind::{Plan, Scope};
use tauri::Manager;

use crate::window::Screen;
use crate::{Core, app, channels, window};

/// For the notifications' thread to take the order, and then for the desktop to carry it out.
const TIME_TO_REPLY: Duration = Duration::from_secs(2);
const TIME_TO_WITHDRAW: Duration = Duration::from_millis(200);

#[derive(Clone, Debug, PartialEq)]
pub enum Press {
    /// With the room in which the ask was shown.
    Approve(String, Rows),
    Deny(Vec<String>),
    Open(Option<Screen>),
    Change(Change),
    /// What these checks have destroyed. The oldest comes first.
    Restore(Vec<String>),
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

impl Press {
    /// On a thread of its own, since an answer to a team's ask waits for the network.
    pub fn carry_out(self, responder: &Responder) {
        let responder = responder.clone();
        tauri::async_runtime::spawn_blocking(move || {
            if let Err(error) = self.run(&responder) {
                tracing::warn!(%error, "a button could not do its work");
                // Trying again in the window shows the cause.
                window::open(app(), Some(Screen::Inbox));
            }
        });
    }

    fn run(self, responder: &Responder) -> Result<(), Error> {
        let answer = |responder: &Responder, id: &str, choice| match responder.answer(id, choice, None) {
            // Another channel was first.
            Ok(_) | Err(Error::NoSuchAsk(_)) => Ok(()),
            Err(error) => Err(error),
        };
        match self {
            Self::Approve(id, rows) => answer(&responder.in_room(Room::Rows(rows)), &id, Choice::Approve)?,
            // A denial that cannot be recorded must not leave the others open.
            Self::Deny(ids) => {
                let results: Vec<_> = ids.iter().map(|id| answer(responder, id, Choice::Deny)).collect();
                results.into_iter().collect::<Result<(), _>>()?;
            }
            Self::Change(change) => responder.change(change)?,
            Self::Restore(checks) => match restore(&checks) {
                Some(files) => channels().notifications.send(move |notifications| notifications.show_restored(files)),
                None => window::open(app(), Some(Screen::Sessions)),
            },
            Self::Open(screen) => window::open(app(), screen),
            Self::Tested(result) => window::tell(app(), "tested", result),
            Self::Quit => quit(),
        }
        Ok(())
    }
}

/// Gives the number of files. `None` if the person has to look: a file has changed since, or cannot be put back.
fn restore(checks: &[String]) -> Option<usize> {
    let (home, by) = (&app().state::<Core>().inner().home, local_answer("notification", None).by);
    let restore_one = |check: &String| {
        let plan = Plan::new(home, check, &Scope::Lost).ok()?;
        let preview = Some(plan.preview()).filter(|preview| preview.is_plain)?;
        let done = plan.apply(Some(&preview.seal), &by).ok()?;
        let is_whole = done.failed.is_empty() && preview.left_out.is_empty();
        is_whole.then(|| preview.files.iter().filter(|file| !file.is_folder).count())
    };
    checks.iter().rev().map(restore_one).sum()
}

/// A notification would outlive the app, with buttons that do nothing.
fn quit() {
    let (sender, withdrawn) = mpsc::channel();
    channels().notifications.send(move |notifications| {
        notifications.withdraw_all();
        Ok(sender.send(())?)
    });
    withdrawn.recv_timeout(TIME_TO_REPLY).ignore("a stuck notification must not keep the app from quitting");
    std::thread::sleep(TIME_TO_WITHDRAW);
    app().exit(0);
}
