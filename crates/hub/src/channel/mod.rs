//! The ways in which asks reach a person. To add one, implement [`Channel`] and pass it to [`Hub::add`].
//!
//! Each channel runs on a thread of its own. One that blocks, fails or panics delays neither the hub nor the others.

#[cfg(test)]
mod tests;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, mpsc};

use handrail_base::Ignore;
use handrail_base::sync::lock;
use handrail_engine::Outcome;
use handrail_hub_wire::Choice;
use handrail_hub_wire::checkpoints::Loss;
use handrail_hub_wire::remote::RemoteSignIn;

use crate::{Change, Error, Hub, Room, Snapshot, local_answer};

/// A channel that is this far behind misses what comes next, except for the newest snapshot.
const LONGEST_QUEUE: usize = 256;

/// An error is logged, and the channel is given the next change as usual.
pub type ChannelResult = Result<(), Box<dyn std::error::Error>>;

pub trait Channel: Send + 'static {
    /// Journaled with each answer that is given here.
    const NAME: &'static str;
    const ROOM: Room;
    /// Whether it acts on [`Event::OpenWindow`] and [`Event::Reviews`].
    const IS_WINDOW: bool = false;

    /// Called at the start and after changes. A channel that was busy gets only the newest snapshot.
    fn show(&mut self, snapshot: &Snapshot) -> ChannelResult;

    fn hear(&mut self, _event: &Event) -> ChannelResult {
        Ok(())
    }
}

/// What the hub passes on, other than asks.
#[derive(Clone, Debug)]
pub enum Event {
    /// The app was started a second time.
    OpenWindow,
    /// A staged review was launched or decided. `launched` is the id of the one to open.
    Reviews { launched: Option<String> },
    /// The sign-ins to remote servers have changed.
    SignIns(Vec<RemoteSignIn>),
    /// The team's suggested changes should be fetched again.
    TeamOffers,
    /// An action has destroyed uncommitted work, which its checkpoint can bring back.
    Lost(Loss),
}

/// Gives the hub a channel's answers, together with the channel's name and room.
#[derive(Clone)]
pub struct Responder {
    hub: Hub,
    via: &'static str,
    room: Room,
}

impl Responder {
    /// For a channel that learns its room only as it shows an ask, as a notification does from the desktop.
    pub fn in_room(&self, room: Room) -> Self {
        Self { room, ..self.clone() }
    }

    /// `id` may be the start of one. A team's ask waits for the network.
    pub fn answer(&self, id: &str, choice: Choice, reason: Option<String>) -> Result<Outcome, Error> {
        self.hub.answer(id, choice, local_answer(self.via, reason), self.room)
    }

    pub fn change(&self, change: Change) -> Result<(), Error> {
        self.hub.change(change, local_answer(self.via, None), self.room)
    }
}

type Job<C> = Box<dyn FnOnce(&mut C) -> ChannelResult + Send>;

/// Reaches a channel that the hub has taken over.
pub struct Handle<C> {
    jobs: mpsc::SyncSender<Job<C>>,
    unshown: Arc<Mutex<Option<Arc<Snapshot>>>>,
}

impl<C: Channel> Handle<C> {
    /// Runs `job` on the channel's thread, and does not wait for it.
    pub fn send(&self, job: impl FnOnce(&mut C) -> ChannelResult + Send + 'static) {
        self.jobs.try_send(Box::new(job)).ignore("a channel that is stuck must not delay anything else");
    }
}

/// A [`Handle`] to a channel of any type.
trait Outlet: Send {
    fn name(&self) -> &'static str;
    fn is_window(&self) -> bool;
    fn show(&self, snapshot: Arc<Snapshot>);
    fn tell(&self, event: Event);
}

impl<C: Channel> Outlet for Handle<C> {
    fn name(&self) -> &'static str {
        C::NAME
    }

    fn is_window(&self) -> bool {
        C::IS_WINDOW
    }

    fn show(&self, snapshot: Arc<Snapshot>) {
        if lock(&self.unshown).replace(snapshot).is_none() {
            // The thread looks for a snapshot after every job.
            self.send(|_| Ok(()));
        }
    }

    fn tell(&self, event: Event) {
        self.send(move |channel| channel.hear(&event));
    }
}

#[derive(Clone, Default)]
pub(crate) struct Channels(Arc<Mutex<List>>);

#[derive(Default)]
struct List {
    outlets: Vec<Box<dyn Outlet>>,
    /// For a channel that is added later.
    newest: Option<Arc<Snapshot>>,
}

impl Channels {
    pub fn show(&self, snapshot: Snapshot) {
        let (mut list, snapshot) = (lock(&self.0), Arc::new(snapshot));
        list.outlets.iter().for_each(|outlet| outlet.show(Arc::clone(&snapshot)));
        list.newest = Some(snapshot);
    }

    pub fn tell(&self, event: &Event) {
        lock(&self.0).outlets.iter().for_each(|outlet| outlet.tell(event.clone()));
    }

    pub fn has_window(&self) -> bool {
        lock(&self.0).outlets.iter().any(|outlet| outlet.is_window())
    }

    pub fn names(&self) -> Vec<String> {
        lock(&self.0).outlets.iter().map(|outlet| outlet.name().to_owned()).collect()
    }
}

impl Hub {
    pub fn add<C: Channel>(&self, mut channel: C) -> Handle<C> {
        let (jobs, queue) = mpsc::sync_channel::<Job<C>>(LONGEST_QUEUE);
        let handle = Handle { jobs, unshown: Arc::default() };
        let unshown = Arc::clone(&handle.unshown);
        std::thread::spawn(move || {
            for job in queue {
                contain(&mut channel, job);
                let snapshot = lock(&unshown).take();
                if let Some(snapshot) = snapshot {
                    contain(&mut channel, |channel| channel.show(&snapshot));
                }
            }
        });
        let mut list = lock(&self.channels.0);
        list.newest.iter().for_each(|snapshot| handle.show(Arc::clone(snapshot)));
        list.outlets.push(Box::new(Handle { jobs: handle.jobs.clone(), unshown: Arc::clone(&handle.unshown) }));
        handle
    }

    pub fn responder<C: Channel>(&self) -> Responder {
        Responder { hub: self.clone(), via: C::NAME, room: C::ROOM }
    }
}

fn contain<C: Channel>(channel: &mut C, job: impl FnOnce(&mut C) -> ChannelResult) {
    match catch_unwind(AssertUnwindSafe(|| job(channel))) {
        Ok(Ok(())) => {}
        Ok(Err(error)) => tracing::warn!(channel = C::NAME, %error, "a channel failed"),
        Err(_) => tracing::error!(channel = C::NAME, "a channel crashed"),
    }
}
