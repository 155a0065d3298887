//! What the gate needs from crates above it: the spend ledger, which is a database, and a team's server, which takes TLS.
//!
//! The sidecar links neither, so each program says at its start how it reaches them. One that does not is still safe:
//! its payments are stopped, and a team whose rules it cannot fetch is an error of the check.

use std::io;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use handrail_engine::Outcome;
use handrail_home::Home;
use handrail_hub_wire::Question;
use handrail_x402::requests::{Assessed, Request};

static SERVICES: OnceLock<Services> = OnceLock::new();

pub struct Services {
    pub ledger: fn(&Home, Request) -> io::Result<Option<Assessed>>,
    /// `None` in a program that cannot talk to a team's server.
    pub team: Option<FindTeam>,
}

/// Gives `None` unless this process is to talk to a team's server itself, with no hub.
pub type FindTeam = fn(&Home) -> Option<Arc<dyn Team>>;

impl Services {
    /// Call it once, before the first check.
    pub fn provide(self) {
        SERVICES.get_or_init(|| self);
    }
}

/// A team's server that this process talks to itself.
pub trait Team: Send + Sync {
    /// The folder that its rules are fetched into.
    fn dir(&self) -> &Path;
    /// Fetches the rules, unless that was done a moment ago.
    fn refresh(&self) -> Fetch;
    /// Queues a line of the journal for the server.
    fn report(self: Arc<Self>, line: &[u8]);
    fn ask(self: Arc<Self>, question: Question, wait: Duration) -> Box<dyn OpenAsk>;
}

/// How fetching a team's rules went.
pub enum Fetch {
    Fresh,
    /// It failed, and the rules from an earlier fetch are still there.
    Stale {
        cause: String,
    },
    /// It failed, and there are no rules.
    Missing {
        cause: String,
    },
}

impl Fetch {
    /// For the user.
    pub(crate) fn problem(&self) -> Option<String> {
        match self {
            Self::Fresh => None,
            Self::Stale { cause } => Some(format!("{cause}. The team's rules as last fetched are in use.")),
            Self::Missing { cause } => Some(format!("the team's rules cannot be fetched: {cause}")),
        }
    }
}

/// An ask that is open at a team's server.
pub trait OpenAsk: Send {
    /// Gives a function that withdraws the ask, from any thread.
    fn withdrawal(&self) -> Box<dyn Fn() + Send>;
    /// Blocks until the ask ends.
    fn wait(self: Box<Self>) -> Outcome;
}

pub(crate) fn ledger(home: &Home, request: Request) -> io::Result<Option<Assessed>> {
    let services = SERVICES.get().ok_or_else(|| io::Error::other("this program cannot reach the spend ledger"))?;
    (services.ledger)(home, request)
}

pub(crate) fn team(home: &Home) -> Option<Arc<dyn Team>> {
    SERVICES.get()?.team?(home)
}

pub(crate) fn can_reach_team() -> bool {
    SERVICES.get().is_some_and(|services| services.team.is_some())
}
