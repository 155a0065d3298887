//! With `HANDRAIL_KEY` set, as in CI, each process talks to the server itself, and no hub is needed.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock, mpsc};
use std::time::{Duration, Instant};

use handrail_base::Ignore;
use handrail_engine::Outcome;
use handrail_gate::services::{Fetch, OpenAsk, Team};
use handrail_home::team::Rules;
use handrail_home::{Home, SignedDuration, Timestamp, files, team_variables};
use handrail_hub_wire::Question;
use handrail_team_wire::{TeamAsk, TeamAskState};
use serde::{Deserialize, Serialize};

use crate::asks::{Unanswered, Withdrawal};
use crate::connection::Target;
use crate::{Connection, Error, Result, asks, outbox};

const FORMAT: u32 = 1;
const DEADLINE: Duration = Duration::from_secs(2);
const FRESH_FOR: SignedDuration = SignedDuration::from_secs(2);
/// A server that has let the deadline pass is left alone for this long, or each action would wait for it.
const BACK_OFF_FOR: SignedDuration = SignedDuration::from_secs(30);
const GATHER_FOR: Duration = Duration::from_millis(200);

/// The one that has journaled something in this process, and the way to wake its sender.
static REPORTING: OnceLock<(Arc<Direct>, mpsc::SyncSender<()>)> = OnceLock::new();

pub struct Direct {
    home: Home,
    /// The error says what is wrong with the variables.
    target: Result<Target>,
    dir: PathBuf,
    connection: OnceLock<Connection>,
}

/// The last request for the rules.
#[derive(Serialize, Deserialize)]
struct Attempt {
    time: Timestamp,
    fault: Option<String>,
    was_slow: bool,
}

impl Attempt {
    fn still_counts(&self) -> bool {
        let lasts = if self.fault.is_some() && self.was_slow { BACK_OFF_FOR } else { FRESH_FOR };
        (SignedDuration::ZERO..lasts).contains(&Timestamp::now().duration_since(self.time))
    }
}

impl Direct {
    /// `None`, at no cost, unless a variable is set.
    pub fn from_variables(home: &Home) -> Option<Arc<Self>> {
        if !team_variables::are_in_use(home) {
            return None;
        }
        let target = match Target::find(home, None) {
            Ok(Target::Saved { .. }) => return None,
            found => found,
        };
        // Variables that make no sense do not remove the rules of a team that the machine is signed in to.
        let dir = target.as_ref().map_or_else(|_| home.team(), |target| target.dir(home));
        Some(Arc::new(Self { home: home.clone(), target, dir, connection: OnceLock::new() }))
    }

    /// Where its rules are.
    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// On a thread of its own, because the caller's may belong to an async runtime.
    fn talk<T: Send>(&self, work: impl FnOnce(&Connection) -> Result<T> + Send) -> Result<T> {
        let connect_and_work = || match self.connection.get() {
            Some(connection) => work(connection),
            None => {
                let target = self.target.as_ref().map_err(|error| Error::Usage(error.to_string()))?;
                let connection = target.clone().connect(&self.home, DEADLINE)?;
                work(self.connection.get_or_init(|| connection.within(DEADLINE)))
            }
        };
        let done = std::thread::scope(|scope| scope.spawn(connect_and_work).join());
        done.unwrap_or_else(|_| Err(Error::Usage("the request to the team's server crashed".into())))
    }

    fn recent_attempt(&self) -> Option<Attempt> {
        files::load_json(&self.dir.join("attempt.json"), FORMAT).ok().flatten().filter(Attempt::still_counts)
    }

    fn refresh_rules(&self) -> Fetch {
        if let Err(cause) = &self.target {
            return Fetch::Missing { cause: cause.to_string() };
        }
        let has_rules = || Rules::path(&self.dir).exists();
        let attempt = self.recent_attempt().filter(|_| has_rules()).unwrap_or_else(|| {
            let started = Instant::now();
            let fault = self.talk(Connection::sync_rules).err().map(|error| error.to_string());
            let attempt = Attempt { time: Timestamp::now(), fault, was_slow: started.elapsed() >= DEADLINE };
            files::save_json(&self.dir.join("attempt.json"), FORMAT, &attempt)
                .ignore("the next action asks the server again");
            attempt
        });
        match attempt.fault {
            None => Fetch::Fresh,
            Some(cause) if has_rules() => Fetch::Stale { cause },
            Some(cause) => Fetch::Missing { cause },
        }
    }

    /// Queues a line of the journal. Only this process's own lines are: others may not be meant for this key's team.
    pub fn queue(self: &Arc<Self>, line: &[u8]) {
        if self.target.is_err() || outbox::add(&self.dir, line).is_err() {
            return;
        }
        let (_, wake) = REPORTING.get_or_init(|| {
            let ((wake, wakes), direct) = (mpsc::sync_channel(1), Arc::clone(self));
            std::thread::Builder::new()
                .spawn(move || {
                    for () in wakes {
                        std::thread::sleep(GATHER_FOR);
                        direct.send();
                    }
                })
                .ignore("the records stay queued for `flush`");
            (Arc::clone(self), wake)
        });
        wake.try_send(()).ignore("the sender is already awake");
    }

    /// What cannot be sent now goes with the next action.
    fn send(&self) {
        if self.recent_attempt().is_none_or(|attempt| attempt.fault.is_none() || !attempt.was_slow) {
            let started = Instant::now();
            let sent = self.talk(|connection| {
                outbox::send(connection, DEADLINE)
                    .and_then(|()| connection.beat(false))
                    .and_then(|_| connection.register_tools())
            });
            sent.err()
                .filter(|_| started.elapsed() >= DEADLINE)
                .iter()
                .for_each(|error| self.back_off(error.to_string()));
        }
    }

    fn back_off(&self, fault: String) {
        let attempt = Attempt { time: Timestamp::now(), fault: Some(fault), was_slow: true };
        files::save_json(&self.dir.join("attempt.json"), FORMAT, &attempt)
            .ignore("the next action tries the server again");
    }
}

/// Sends what this process has queued. Call it before the process ends.
pub fn flush() {
    let Some((direct, _)) = REPORTING.get() else { return };
    // On a thread, since it may wait its turn behind other processes, and the agent is waiting for this one.
    let (unfinished, finished) = mpsc::channel::<()>();
    std::thread::Builder::new()
        .spawn(move || {
            direct.send();
            drop(unfinished);
        })
        .ignore("the records go with the next action");
    if finished.recv_timeout(2 * DEADLINE) == Err(mpsc::RecvTimeoutError::Timeout) {
        direct.back_off("the team's server gave no answer in time".into());
    }
}

/// An ask that this process takes to the server by itself. Nothing is sent until it is waited for.
struct DirectAsk {
    direct: Arc<Direct>,
    question: Question,
    wait: Duration,
    sender: mpsc::Sender<Option<Result<TeamAsk>>>,
    /// `None` is a cancellation.
    news: mpsc::Receiver<Option<Result<TeamAsk>>>,
}

impl OpenAsk for DirectAsk {
    fn withdrawal(&self) -> Box<dyn Fn() + Send> {
        let sender = self.sender.clone();
        Box::new(move || sender.send(None).ignore("the ask has already ended"))
    }

    fn wait(self: Box<Self>) -> Outcome {
        let direct = Arc::clone(&self.direct);
        let asked =
            direct.talk(move |connection| self.late_approval(connection).map_or_else(|| self.ask(connection), Ok));
        asked.unwrap_or_else(|error| Outcome::Failed { cause: error.to_string() })
    }
}

impl DirectAsk {
    /// With no hub to hear of a late approval, the retry itself looks for one.
    fn late_approval(&self, connection: &Connection) -> Option<Outcome> {
        let key = self.question.retry_key();
        Unanswered::all(&connection.dir).find(|(_, earlier)| earlier.retry_key == key)?;
        // An approval that was not late was for a call that was waiting, and allows no retry.
        connection.asks().ok()?.into_iter().filter(|ask| ask.state != TeamAskState::Approved).find_map(|ask| {
            let (_, outcome) = Unanswered::claim(&connection.dir, &ask, |earlier| earlier.retry_key == key)?;
            outcome.lets_run().then_some(Outcome::Retry { of: ask.id })
        })
    }

    fn ask(&self, connection: &Connection) -> Result<Outcome> {
        let (id, started) = (&self.question.id, Instant::now());
        let ending = |ask: &TeamAsk| asks::ending(&connection.dir, &self.question, ask);
        if let Some(outcome) = ending(&connection.open_ask(&connection.dir, &self.question, self.wait)?) {
            return Ok(outcome);
        }
        let is_over = Arc::new(AtomicBool::new(false));
        let (follower, followed, over, sender) =
            (connection.clone(), id.clone(), Arc::clone(&is_over), self.sender.clone());
        std::thread::spawn(move || {
            sender.send(follower.await_answer(&followed, &over)).ignore("nobody waits any more")
        });
        let news = self.news.recv_timeout(self.wait.saturating_sub(started.elapsed()));
        is_over.store(true, Ordering::Relaxed);
        if let Ok(Some(answered)) = news {
            return Ok(ending(&answered?).unwrap_or(Outcome::NoAnswer));
        }
        connection.withdraw(id, Withdrawal::Unused);
        Ok(if news.is_ok() { Outcome::Cancelled } else { Outcome::NoAnswer })
    }
}

/// For [`handrail_gate::services::Services::team`].
pub fn for_gate(home: &Home) -> Option<Arc<dyn Team>> {
    Direct::from_variables(home).map(|direct| direct as _)
}

impl Team for Direct {
    fn dir(&self) -> &Path {
        &self.dir
    }

    fn refresh(&self) -> Fetch {
        self.refresh_rules()
    }

    fn report(self: Arc<Self>, line: &[u8]) {
        self.queue(line);
    }

    fn ask(self: Arc<Self>, question: Question, wait: Duration) -> Box<dyn OpenAsk> {
        let (sender, news) = mpsc::channel();
        Box::new(DirectAsk { direct: self, question, wait, sender, news })
    }
}
