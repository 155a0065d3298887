//! The hub owns whatever waits. There is one for each home folder, inside the app or `handrail hub`.
//!
//! One thread owns the asks. The socket and every [`Channel`] send it commands, so only the first answer counts.

mod asks;
mod channel;
mod checkpoints;
mod connection;
mod corrections;
mod judging;
mod listening;
mod saved;
mod standing;
mod team;
pub mod view;
mod warnings;

use std::fs::{OpenOptions, TryLockError};
use std::sync::{Arc, mpsc};

use asks::{Asks, Command, Commands};
use channel::Channels;
pub use channel::{Channel, ChannelResult, Event, Handle, Responder};
use handrail_engine::{Answer, Outcome};
use handrail_home::standing::Standing;
use handrail_home::{AtPath, Home, files};
use handrail_hub_wire::{AskState, Choice, socket};
use handrail_remote::sign_in::SignIns;
use handrail_team::{Connection, Link, LinkStatus, News};
pub use standing::{Change, GrantScope};
use team::{Answered, Team, TeamCommand};
pub use view::{AskView, Group, Room, Rows};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("Handrail is already running for this home folder")]
    AlreadyRunning,
    #[error("no ask has the id {0}; it may have been answered already")]
    NoSuchAsk(String),
    #[error("several asks start with {0}; give more of the id")]
    AmbiguousId(String),
    #[error(
        "not all of this ask was shown, so it is not approved. Review it in the window, or with `handrail approve`"
    )]
    NotShownWhole,
    #[error(
        "only part of this action was kept when Handrail restarted, so it cannot be approved. Have the agent try again"
    )]
    PartlySaved,
    #[error("this ask can only be approved once")]
    CannotBeGranted,
    #[error("there are too many grants; revoke some first")]
    TooManyGrants,
    #[error("only {0} can approve this: it breaks a rule of the team's")]
    NotYours(String),
    #[error(transparent)]
    Team(#[from] handrail_team::Error),
    #[error("it is denied, but the journal cannot be written: {0}")]
    DenialUnrecorded(handrail_home::Error),
    #[error("the hub has stopped")]
    Stopped,
    #[error(transparent)]
    Store(#[from] handrail_home::Error),
}

/// The hub's state at one moment.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    /// Open and missed, oldest first.
    pub asks: Vec<Arc<AskView>>,
    pub standing: Standing,
    pub link: LinkStatus,
    /// What is wrong now, such as a journal that cannot be written.
    pub warnings: Vec<String>,
}

impl Snapshot {
    /// The open asks that the person here should be told about, with identical ones grouped.
    pub fn open_groups(&self) -> Vec<Group> {
        let mut groups: Vec<Group> = Vec::new();
        for ask in self.asks.iter().filter(|ask| ask.state == AskState::Open && ask.wants_attention()) {
            match groups.iter_mut().find(|group| group.has_action_of(ask) && group.is_from_session_of(ask)) {
                Some(group) => group.ids.push(ask.question.id.clone()),
                None => {
                    let twins = groups.iter_mut().filter(|group| group.has_action_of(ask));
                    let has_twin = twins.map(|twin| twin.has_twin = true).count() > 0;
                    groups.push(Group { oldest: Arc::clone(ask), ids: vec![ask.question.id.clone()], has_twin });
                }
            }
        }
        groups
    }

    /// What tells an ask from the same one of another session. `None` if there is no such other.
    pub fn session_label(&self, ask: &AskView) -> Option<String> {
        let own = &ask.question;
        let mut others = self.asks.iter().map(|other| &other.question);
        let has_twin = others.any(|other| other.digest == own.digest && other.session != own.session);
        own.session.as_deref().filter(|_| has_twin).map(handrail_base::text::session_label)
    }
}

#[derive(Clone)]
pub struct Hub {
    pub sign_ins: SignIns,
    commands: Commands,
    channels: Channels,
    link: Link,
}

impl Hub {
    /// Runs on its own threads until the process ends. Give it channels with [`Self::add`].
    pub fn start(home: &Home) -> Result<Self, Error> {
        let dir = home.run();
        let lock_path = dir.join("hub.lock");
        let lock = files::open_private(&lock_path, OpenOptions::new().write(true))?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => return Err(Error::AlreadyRunning),
            locked => locked.map_err(std::io::Error::from).at("lock", &lock_path)?,
        }
        listening::raise_limit();
        let (commands, inbox) = mpsc::channel();
        let (commands, channels) = (Commands(commands), Channels::default());
        // First, so that a hub that takes asks can always judge too.
        judging::start(home, commands.clone())?;
        checkpoints::start(home, commands.clone(), channels.clone())?;
        let listener = socket::listen(&dir).at("listen in", &dir)?;
        let (to_asks, to_channels) = (commands.clone(), channels.clone());
        let link = Link::start(home, move |news| match news {
            News::Offers => to_channels.tell(&Event::TeamOffers),
            news => to_asks.send(Command::Team(TeamCommand::News(news))),
        });
        let asks = Asks::new(home, channels.clone(), Team::new(home, link.clone(), commands.clone()));
        std::thread::spawn(move || asks.run(&inbox));

        corrections::start(home, link.clone());

        let to_channels = channels.clone();
        let sign_ins = SignIns::new(home, move |servers| to_channels.tell(&Event::SignIns(servers)));
        let hub = Self { sign_ins, commands, channels, link };
        let served = hub.clone();
        listening::start(listener, hub.commands.clone(), move |stream, shortage| {
            let _locked_while_listening = &lock;
            connection::serve(stream, &served, shortage)
        });
        Ok(hub)
    }

    pub fn snapshot(&self) -> Result<Snapshot, Error> {
        self.call(Command::Snapshot)
    }

    pub fn tell(&self, event: &Event) {
        self.channels.tell(event);
    }

    fn change(&self, change: Change, answer: Answer, room: Room) -> Result<(), Error> {
        self.call(|reply| Command::Change { change, answer, room, reply })?
    }

    fn answer(&self, id: &str, choice: Choice, answer: Answer, room: Room) -> Result<Outcome, Error> {
        let sent = answer.clone();
        match self.call(|reply| Command::Answer { id: id.to_owned(), choice, answer: sent, room, reply })?? {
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
        self.commands.send(command(reply));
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
