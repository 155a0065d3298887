//! A hub's standing link to the team. Signed out, it has no thread and does nothing.
//!
//! Signed in, one thread listens to the server's events and fetches what they name; another reports.

use std::io::Read;
use std::sync::{Arc, Condvar, Mutex, PoisonError, mpsc};
use std::time::{Duration, Instant};

use handrail_base::Ignore;
use handrail_base::sync::lock;
use handrail_home::team::Rules;
use handrail_home::{Home, Timestamp, files, pins};
use handrail_net::sse;
use handrail_os::watch::Watch;
use handrail_team_wire::{TeamAsk, TeamAskState};

use crate::connection::Target;
use crate::{Connection, Error, LinkState, LinkStatus, Result, status};

const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(15);
/// A rejection is rarely taken back, as by a database that is restored.
const PAUSE_WHEN_REJECTED: Duration = Duration::from_secs(600);
/// A keychain that takes longer than this is showing its dialog.
const TIME_TO_READ_KEY: Duration = Duration::from_secs(2);
const GATHER_FOR: Duration = Duration::from_millis(300);

pub enum News {
    /// Also sent when the team's rules, or what it says of this member, have changed.
    Status(LinkStatus),
    /// All the asks that this member opened or may answer, oldest first.
    Asks(Vec<TeamAsk>),
    /// The suggested changes that this member may decide, or their diffs, may have changed.
    Offers,
}

type Listener = Arc<dyn Fn(News) + Send + Sync>;

#[derive(Clone)]
pub struct Link {
    home: Home,
    listener: Listener,
    session: Arc<Mutex<Option<Arc<Session>>>>,
}

/// The link under one sign-in.
struct Session {
    home: Home,
    listener: Listener,
    state: Mutex<State>,
    changed: Condvar,
    wake_reporter: mpsc::SyncSender<()>,
}

#[derive(Default)]
struct State {
    status: LinkStatus,
    connection: Option<Connection>,
    has_ended: bool,
    /// The link or the rules have changed, so the server may have been restored, or may name other tools.
    has_news: bool,
}

impl Link {
    /// `listener` is called on the link's threads, and must not wait.
    pub fn start(home: &Home, listener: impl Fn(News) + Send + Sync + 'static) -> Self {
        let link = Self { home: home.clone(), listener: Arc::new(listener), session: Arc::default() };
        link.restart();
        link
    }

    /// Starts afresh from the saved sign-in.
    pub fn restart(&self) {
        let mut current = lock(&self.session);
        if let Some(old) = current.take() {
            old.change(|state| state.has_ended = true);
            (self.listener)(News::Asks(Vec::new()));
            (self.listener)(News::Offers);
        }
        let (wake_reporter, wakes) = mpsc::sync_channel(1);
        let (home, listener) = (self.home.clone(), Arc::clone(&self.listener));
        let session =
            Arc::new(Session { home, listener, state: Mutex::default(), changed: Condvar::new(), wake_reporter });
        *current = Some(Arc::clone(&session));
        match Target::find(&self.home, None) {
            Ok(target) => {
                session.set(LinkStatus::of(LinkState::Connecting));
                std::thread::spawn(move || session.run(&target, wakes));
            }
            Err(error) => session.set((&error).into()),
        }
    }

    /// Waits a moment for a key that is just being read.
    pub fn connection(&self) -> Result<Connection> {
        let session = lock(&self.session).clone().ok_or(Error::NotSignedIn)?;
        let is_starting = |state: &mut State| state.connection.is_none() && state.status.state == LinkState::Connecting;
        let waited = session.changed.wait_timeout_while(lock(&session.state), 2 * TIME_TO_READ_KEY, is_starting);
        let state = waited.unwrap_or_else(PoisonError::into_inner).0;
        state
            .connection
            .clone()
            .ok_or_else(|| state.status.problem.clone().map_or(Error::NotSignedIn, Error::NotConnected))
    }
}

impl Session {
    fn change(&self, change: impl FnOnce(&mut State)) {
        change(&mut lock(&self.state));
        self.changed.notify_all();
        self.wake_reporter.try_send(()).ignore("the reporter is already awake, or has ended");
    }

    /// Under the lock, so that nothing is heard from a session after it has ended.
    fn tell(&self, news: News) {
        let state = lock(&self.state);
        if !state.has_ended {
            (self.listener)(news);
        }
    }

    fn set(&self, status: LinkStatus) {
        self.change(|state| state.status = status.clone());
        self.tell(News::Status(status));
    }

    fn fail(&self, error: &Error) {
        let status = LinkStatus::from(error);
        if lock(&self.state).status != status {
            self.set(status);
        }
    }

    /// False if the session has ended.
    fn pause(&self, time: Duration) -> bool {
        let waited = self.changed.wait_timeout_while(lock(&self.state), time, |state| !state.has_ended);
        !waited.unwrap_or_else(PoisonError::into_inner).0.has_ended
    }

    fn run(self: Arc<Self>, target: &Target, wakes: mpsc::Receiver<()>) {
        let Some(connection) = self.connect(target) else { return };
        self.change(|state| state.connection = Some(connection.clone()));
        let (reporter, reporting) = (Arc::clone(&self), connection.clone());
        std::thread::spawn(move || reporter.report(&reporting, &wakes));
        let mut backoff = Backoff::default();
        loop {
            let started = Instant::now();
            let listened = self.listen(&connection);
            if started.elapsed() > LONGEST_PAUSE {
                backoff = Backoff::default();
            }
            if let Err(error) = &listened {
                self.fail(error);
            }
            if !self.pause(if matches!(listened, Err(Error::Rejected)) { PAUSE_WHEN_REJECTED } else { backoff.next() })
            {
                return;
            }
        }
    }

    fn connect(&self, target: &Target) -> Option<Connection> {
        let mut backoff = Backoff::default();
        loop {
            let ((sender, result), target, home) = (mpsc::channel(), target.clone(), self.home.clone());
            // The keychain's dialog is waited for as long as it stays open.
            std::thread::spawn(move || {
                sender.send(target.connect(&home, Duration::MAX)).ignore("the session has ended")
            });
            let connected = result.recv_timeout(TIME_TO_READ_KEY).or_else(|_| {
                self.fail(&handrail_keychain::Error::Locked.into());
                result.recv()
            });
            let error = match connected.ok()? {
                Ok(connection) => return Some(connection),
                Err(error) => error,
            };
            self.fail(&error);
            // At login the keychain may start after us. A dialog that was dismissed is not raised again unasked.
            if LinkStatus::from(&error).state != LinkState::KeychainMissing || !self.pause(4 * backoff.next()) {
                return None;
            }
        }
    }

    /// Until the stream ends. Everything is fetched first, so nothing that happened meanwhile is lost.
    fn listen(&self, connection: &Connection) -> Result<()> {
        let connected = || {
            let notices = status::notices(&Rules::load(&connection.dir).ok().flatten().unwrap_or_default());
            self.set(LinkStatus { notices, ..LinkStatus::of(LinkState::Connected) });
        };
        connection.who()?;
        self.sync_rules(connection)?;
        let mut next_expiry = self.sync_asks(connection)?;
        connected();
        let mut stream = connection.api.stream(&["v1", "events"])?;
        let (mut reader, mut chunk) = (sse::Reader::new(1 << 16), [0; 4096]);
        while !lock(&self.state).has_ended {
            // A stream that breaks says little about the server. The next request will.
            let Some(read) = stream.read(&mut chunk).ok().filter(|read| *read > 0) else { break };
            let Ok(events) = reader.read(chunk.get(..read).unwrap_or_default()) else { break };
            let names = |topic: &str| events.iter().any(|event| event.name == topic);
            if names("rules") && self.sync_rules(connection)? {
                connected();
            }
            if names("asks") || names("people") || next_expiry.is_some_and(|time| time < Timestamp::now()) {
                next_expiry = self.sync_asks(connection)?;
            }
            if names("offers") || names("people") {
                self.tell(News::Offers);
            }
            if names("people") {
                connection.who()?;
                connected();
            }
        }
        Ok(())
    }

    fn sync_rules(&self, connection: &Connection) -> Result<bool> {
        let has_changed = connection.sync_rules()?;
        self.change(|state| state.has_news = true);
        // Some agents strip the environment, so a hub that has the variables keeps the rules for hooks that do not.
        if connection.dir != self.home.team()
            && let Some(rules) = Rules::load(&connection.dir)?
        {
            Rules { revision: String::new(), ..rules }.save(&self.home.team(), None)?;
        }
        Ok(has_changed)
    }

    /// Gives the time at which the first open ask runs out, of which no event need tell.
    fn sync_asks(&self, connection: &Connection) -> Result<Option<Timestamp>> {
        let asks = connection.asks()?;
        let next_expiry = asks.iter().filter(|ask| ask.state == TeamAskState::Open).map(|ask| ask.expires).min();
        self.tell(News::Asks(asks));
        Ok(next_expiry)
    }

    fn report(&self, connection: &Connection, wakes: &mpsc::Receiver<()>) {
        let folders = vec![self.home.journal(), pins::dir(&self.home)];
        folders
            .iter()
            .for_each(|folder| files::create_private_dir(folder).ignore("a folder that cannot be watched is polled"));
        let wake = self.wake_reporter.clone();
        let watch =
            Watch::start(folders, GATHER_FOR, move || wake.try_send(()).ignore("the reporter is already awake"));
        // A system may run out of watches.
        let longest_rest = if watch.is_ok() { Duration::MAX } else { LONGEST_PAUSE };
        connection.cursor().ignore("each report tries again");
        let (mut backoff, mut is_starting, mut tools_seen) = (Backoff::default(), true, None);
        while !lock(&self.state).has_ended {
            let mut send = || {
                if std::mem::take(&mut lock(&self.state).has_news) {
                    tools_seen = None;
                    connection.compare_uploads().inspect_err(|_| lock(&self.state).has_news = true)?;
                }
                connection.send_journal()?;
                let changed = pins::dir(&self.home).metadata().and_then(|folder| folder.modified()).ok();
                if changed != tools_seen {
                    connection.register_tools()?;
                    tools_seen = changed;
                }
                connection.beat(is_starting).inspect(|_| is_starting = false)
            };
            let is_connected = lock(&self.state).status.state == LinkState::Connected;
            let rest = match is_connected.then(&mut send) {
                None => Duration::MAX,
                Some(Ok(until_heartbeat)) => {
                    backoff = Backoff::default();
                    until_heartbeat
                }
                Some(Err(_)) => backoff.next(),
            };
            wakes.recv_timeout(rest.min(longest_rest)).ignore("a timeout is the other way to wake");
        }
    }
}

#[derive(Default)]
struct Backoff(Duration);

impl Backoff {
    /// Twice the last, less up to a quarter, so that a team's machines do not all come back at once.
    fn next(&mut self) -> Duration {
        self.0 = (self.0 * 2).clamp(FIRST_PAUSE, LONGEST_PAUSE);
        self.0 - self.0 / 4000 * Timestamp::now().subsec_microsecond().unsigned_abs().rem_euclid(1000)
    }
}
