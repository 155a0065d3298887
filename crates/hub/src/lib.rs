//! The hub owns whatever waits. There is one for each home, hosted by the app or by `handrail hub`.
//!
//! One thread owns the asks. The socket, the notification, the tray and the window all send it commands, so the first
//! answer wins and nothing else can.

mod asks;
mod connection;
mod corrections;
mod judging;
mod kept;
mod listening;
mod standing;
mod team;
mod warnings;

use std::fs::{OpenOptions, TryLockError};
use std::sync::{Arc, mpsc};

use asks::{Asks, Command};
use handrail_engine::{Answer, Outcome};
use handrail_home::standing::Standing;
use handrail_home::{AtPath, Home, files};
use handrail_hub_wire::{Ask, Choice, socket};
use handrail_team::{Connection, Link, LinkStatus, News};
pub use standing::{Change, GrantScope};
use team::{Answered, Team, TeamCommand};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("Handrail is already running for this home folder")]
    AlreadyRunning,
    #[error("no ask has the id {0}; it may have been answered already")]
    NoSuchAsk(String),
    #[error("several asks start with {0}; give more of the id")]
    AmbiguousId(String),
    #[error("{0}")]
    NotAllowed(&'static str),
    #[error("only {0} can approve this: it breaks a rule of the team's")]
    NotYours(String),
    #[error("{0}")]
    Team(String),
    #[error("it is denied, but the journal cannot be written: {0}")]
    DenialUnrecorded(handrail_home::Error),
    #[error("the hub has stopped")]
    Stopped,
    #[error(transparent)]
    Store(#[from] handrail_home::Error),
}

/// The program that the hub runs in. Its methods are called on the hub's threads, and must not wait for the hub.
pub trait Host: Send + Sync + 'static {
    fn changed(&self, snapshot: Snapshot);

    /// False if this host has no window.
    fn show_window(&self) -> bool;

    /// A staged review has been launched or decided. False if this host cannot show one.
    fn reviews_changed(&self, _launched: Option<String>) -> bool {
        false
    }

    /// The sign-ins to remote servers have changed.
    fn sign_ins_changed(&self, _servers: Vec<handrail_hub_wire::remote::RemoteSignIn>) {}

    /// The team's suggested changes are worth fetching again.
    fn offers_changed(&self) {}
}

/// All that the hub holds, at one moment.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    /// Oldest first.
    pub asks: Vec<Arc<Ask>>,
    pub standing: Standing,
    pub link: LinkStatus,
    /// What is wrong now, such as a journal that cannot be written.
    pub warnings: Vec<String>,
}

#[derive(Clone)]
pub struct Hub {
    pub sign_ins: handrail_remote::sign_in::SignIns,
    commands: mpsc::Sender<Command>,
    link: Link,
}

impl Hub {
    /// Runs on its own threads until the process ends.
    pub fn start(home: &Home, host: impl Host) -> Result<Self, Error> {
        let dir = home.run();
        let lock_path = dir.join("hub.lock");
        let lock = files::open_private(&lock_path, OpenOptions::new().write(true))?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => return Err(Error::AlreadyRunning),
            locked => locked.map_err(std::io::Error::from).at("lock", &lock_path)?,
        }
        listening::raise_limit();
        let (commands, inbox) = mpsc::channel();
        // First, so that a hub that answers is never taken for one that cannot judge.
        judging::start(home, commands.clone())?;
        let listener = socket::listen(&dir).at("listen in", &dir)?;
        let host: Arc<dyn Host> = Arc::new(host);
        let (listener_of_link, host_of_link) = (commands.clone(), Arc::clone(&host));
        let link = Link::start(home, move |news| match news {
            News::Offers => host_of_link.offers_changed(),
            news => drop(listener_of_link.send(Command::Team(TeamCommand::News(news)))),
        });
        let asks = Asks::new(home, Arc::clone(&host), Team::new(home, link.clone(), commands.clone()));
        std::thread::spawn(move || asks.run(&inbox));

        corrections::start(home, link.clone());

        let told = Arc::clone(&host);
        let sign_ins = handrail_remote::sign_in::SignIns::new(home, move |servers| told.sign_ins_changed(servers));
        let hub = Self { sign_ins, commands, link };
        let served = hub.clone();
        listening::start(listener, hub.commands.clone(), move |stream, shortage| {
            let _held_while_listening = &lock;
            connection::serve(stream, &served, &*host, shortage)
        });
        Ok(hub)
    }

    pub fn snapshot(&self) -> Result<Snapshot, Error> {
        self.call(Command::Snapshot)
    }

    pub fn change(&self, change: Change, answer: Answer) -> Result<(), Error> {
        self.call(|reply| Command::Change { change, answer, reply })?
    }

    pub fn answer(&self, id: &str, choice: Choice, answer: Answer) -> Result<Outcome, Error> {
        let sent = answer.clone();
        match self.call(|reply| Command::Answer { id: id.to_owned(), choice, answer: sent, reply })?? {
            Answered::Here(outcome) => Ok(outcome),
            // On the caller's thread, so that no other ask waits for the network.
            Answered::ByServer(ask) => team::decide(&self.link, &self.commands, &ask.question, choice, answer),
        }
    }

    pub fn team(&self) -> handrail_team::Result<Connection> {
        self.link.connection()
    }

    /// Reads the sign-in and its key again, and connects at once.
    pub fn reconnect(&self) {
        self.link.restart();
    }

    fn call<T>(&self, command: impl FnOnce(mpsc::Sender<T>) -> Command) -> Result<T, Error> {
        let (reply, result) = mpsc::channel();
        self.commands.send(command(reply)).map_err(|_| Error::Stopped)?;
        result.recv().map_err(|_| Error::Stopped)
    }
}

/// An answer by the person who is logged in here.
pub fn local_answer(via: &str, reason: Option<String>) -> Answer {
    let name = ["USER", "USERNAME", "LOGNAME"].into_iter().find_map(|name| std::env::var(name).ok());
    Answer {
        by: name.filter(|name| !name.is_empty()).unwrap_or_else(|| "the user".into()),
        via: via.to_owned(),
        reason: reason.map(|reason| reason.trim().to_owned()).filter(|reason| !reason.is_empty()),
    }
}

/// The same span as the gate's, so that one id finds a check in every program's log.
fn span(check: &str) -> tracing::Span {
    tracing::info_span!("check", id = %check)
}
