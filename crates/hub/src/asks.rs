//! The loop that owns the asks. An open ask is a parked connection, and nothing else waits for it.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use handrail_base::Ignore;
use handrail_engine::{Answer, Outcome, Verdict};
use handrail_home::standing::Standing;
use handrail_home::{Home, Timestamp, retries};
use handrail_hub_wire::socket::Stream;
use handrail_hub_wire::{Ask, AskState, Choice, Question, Reply, socket};
use handrail_journal::{Event, Journal};

use crate::channel::Channels;
use crate::saved::{MISSED_KEPT_FOR, SavedAsks};
use crate::team::{Answered, Following, Team, TeamCommand};
use crate::warnings::{Warning, Warnings};
use crate::{AskView, Change, Error, Room, Snapshot, saved, span};

const LONGEST_WAIT: Duration = Duration::from_secs(24 * 60 * 60);
const MOST_MISSED: usize = 100;
const CALLER_GONE: &str = "the caller no longer waits for the reply";
const NOT_APPLIED_ANYWAY: &str = "checks skip what has expired, even if it is still in the file";

/// The way into the loop.
#[derive(Clone)]
pub struct Commands(pub Sender<Command>);

impl Commands {
    pub fn send(&self, command: Command) {
        self.0.send(command).ignore("once the loop has ended, every ask is refused when its wait runs out");
    }
}

pub enum Command {
    /// With a `refusal`, the ask cannot wait and is missed at once.
    Open {
        question: Box<Question>,
        wait: Duration,
        waiter: Arc<Stream>,
        refusal: Option<String>,
    },
    Cancel {
        waiter: Arc<Stream>,
    },
    Answer {
        id: String,
        choice: Choice,
        answer: Answer,
        room: Room,
        reply: Sender<Result<Answered, Error>>,
    },
    Change {
        change: Change,
        answer: Answer,
        room: Room,
        reply: Sender<Result<(), Error>>,
    },
    /// A command has changed the grants or the pause.
    ReadStanding,
    Snapshot(Sender<Snapshot>),
    Team(TeamCommand),
    Warn(Warning),
}

pub struct Entry {
    pub ask: Arc<AskView>,
    /// `None` once the ask is missed.
    pub waiter: Option<Arc<Stream>>,
    /// While the team is being waited for.
    pub following: Option<Following>,
    /// When the wait ends, or when a missed ask is forgotten.
    deadline: Instant,
}

impl Entry {
    fn is_of(&self, connection: &Arc<Stream>) -> bool {
        self.waiter.as_ref().is_some_and(|waiter| Arc::ptr_eq(waiter, connection))
    }
}

pub struct Asks {
    pub home: Home,
    pub journal: Journal,
    channels: Channels,
    pub entries: Vec<Entry>,
    saved: SavedAsks,
    warnings: Warnings,
    standing: Standing,
    pub team: Team,
    pub changed: bool,
}

impl Asks {
    pub fn new(home: &Home, channels: Channels, mut team: Team) -> Self {
        Standing::forget_expired(home, Timestamp::now()).ignore(NOT_APPLIED_ANYWAY);
        // A file that cannot be read grants nothing. Changing it then fails, with the cause.
        let standing = Standing::load(home, Timestamp::now()).unwrap_or_default();
        let (saved, missed) = SavedAsks::open(home);
        missed.iter().filter(|ask| ask.question.is_for_team()).for_each(|ask| team.take_over(&ask.question));
        let entry = |ask: Ask| {
            let deadline = Instant::now() + saved::time_left(&ask);
            Entry { ask: Arc::new(ask.into()), waiter: None, following: None, deadline }
        };
        Self {
            home: home.clone(),
            journal: Journal::new(home),
            channels,
            entries: missed.into_iter().map(entry).collect(),
            saved,
            warnings: Warnings::new(home),
            standing,
            team,
            changed: true,
        }
    }

    pub fn run(mut self, inbox: &Receiver<Command>) {
        self.expire();
        let mut warnings_shown = Vec::new();
        loop {
            if std::mem::take(&mut self.changed) || warnings_shown != self.warnings.messages() {
                let new = self.warnings.messages().into_iter().filter(|warning| !warnings_shown.contains(warning));
                new.for_each(|warning| tracing::warn!("{warning}"));
                warnings_shown = self.warnings.messages();
                self.channels.show(self.snapshot());
                self.saved.keep_only(listed(&self.entries).map(|view| &view.ask));
            }
            let command = match self.time_to_next_deadline() {
                Some(wait) => inbox.recv_timeout(wait),
                None => inbox.recv().map_err(RecvTimeoutError::from),
            };
            // Before the command, so that an answer that comes too late is taken as late.
            self.expire();
            match command {
                Ok(command) => self.handle(command),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            self.expire();
        }
    }

    fn time_to_next_deadline(&self) -> Option<Duration> {
        let deadlines = self.entries.iter().map(|entry| entry.deadline).chain(self.warnings.next_look());
        let asks = deadlines.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        // Timers stand still while the machine sleeps, so the wall clock is looked at again now and then.
        let left = |until: Timestamp| Duration::try_from(until.duration_since(Timestamp::now())).unwrap_or_default();
        asks.chain(self.standing.next_change().map(|until| left(until).min(Duration::from_secs(30)))).min()
    }

    fn handle(&mut self, command: Command) {
        match command {
            Command::Open { question, wait, waiter, refusal } => {
                self.open(*question, wait.min(LONGEST_WAIT), Arc::clone(&waiter));
                if let Some(cause) = refusal {
                    self.miss(|entry| entry.is_of(&waiter), &Outcome::Failed { cause });
                }
            }
            // By its connection: a check that needs two answers raises two asks under one id.
            Command::Cancel { waiter } => self.miss(|entry| entry.is_of(&waiter), &Outcome::Cancelled),
            Command::Answer { id, choice, answer, room, reply } => {
                reply.send(self.answer_any(&id, choice, answer, room)).ignore(CALLER_GONE);
            }
            Command::Team(command) => self.hear_team(command),
            Command::Change { change, answer, room, reply } => {
                reply.send(self.change(change, answer, room)).ignore(CALLER_GONE);
            }
            Command::ReadStanding => {
                self.standing = Standing::load(&self.home, Timestamp::now()).unwrap_or_default();
                self.changed = true;
                self.apply_standing();
            }
            Command::Warn(warning) => self.warnings.add(warning),
            Command::Snapshot(reply) => reply.send(self.snapshot()).ignore(CALLER_GONE),
        }
    }

    fn snapshot(&self) -> Snapshot {
        let mut asks: Vec<_> = listed(&self.entries).chain(self.team.incoming()).cloned().collect();
        asks.sort_by_key(|ask| ask.opened_ms);
        Snapshot {
            asks,
            standing: self.standing.clone(),
            link: self.team.status.clone(),
            warnings: self.warnings.messages(),
        }
    }

    fn change(&mut self, change: Change, answer: Answer, room: Room) -> Result<(), Error> {
        if let Change::Grant { ask, .. } = &change {
            check_approval(&self.find(ask)?.1.ask, room)?;
        }
        let question =
            if let Change::Grant { ask, .. } = &change { Some(self.find(ask)?.1.ask.question.clone()) } else { None };
        let find_ask = |id: &str| question.clone().ok_or_else(|| Error::NoSuchAsk(id.to_owned()));
        let standing = change.make(&self.home, &answer.by, find_ask, |event| {
            let recorded = self.journal.append(event);
            self.warnings.watch_journal(&recorded);
            recorded
        })?;
        (self.standing, self.changed) = (standing, true);
        if let Change::Grant { ask, .. } = &change
            && !self.find(ask)?.1.ask.question.is_for_team()
        {
            self.answer(ask, Choice::Approve, answer)?;
        }
        self.apply_standing();
        Ok(())
    }

    /// Ends the waits that need no answer any more, or will get none.
    fn apply_standing(&mut self) {
        let Self { entries, standing, journal, team, saved, .. } = self;
        entries.retain(|Entry { ask, waiter, .. }| {
            let question = &ask.question;
            let grants = standing
                .grants_for(question.asking(), &question.project, &question.digest)
                .filter(|_| question.can_be_granted);
            let Some(outcome) = grants.map(|grants| Outcome::Granted { grants }) else { return true };
            team.forget(question);
            saved.remove(question);
            let Some(waiter) = waiter else { return false };
            record(journal, ask, &outcome).map(|()| end_wait(waiter, ask, outcome)).is_err()
        });
        self.refuse_if_away();
    }

    /// A team's ask does not need the person here, and goes on.
    fn refuse_if_away(&mut self) {
        if self.standing.away {
            self.miss(|entry| !entry.ask.question.is_for_team(), &Outcome::Away);
        }
    }

    fn open(&mut self, question: Question, wait: Duration, waiter: Arc<Stream>) {
        tracing::info!(parent: &span(&question.id), seconds = wait.as_secs(), "opened an ask");
        // The retry takes the place of the ask that was missed, so that one action is not approved twice.
        let is_replaced = |it: &mut Entry| it.waiter.is_none() && it.ask.question.retry_key() == question.retry_key();
        self.entries.extract_if(.., is_replaced).for_each(|missed| self.team.forget(&missed.ask.question));
        let following = question.is_for_team().then(|| self.team.follow(&question, wait));
        let opened_ms = Timestamp::now().as_millisecond().unsigned_abs();
        let ask = Ask {
            question,
            state: AskState::Open,
            opened_ms,
            expires_ms: opened_ms + wait.as_millis() as u64,
            team: None,
            is_partial: false,
        };
        self.entries.push(Entry {
            ask: Arc::new(ask.into()),
            waiter: Some(waiter),
            following,
            deadline: Instant::now() + wait,
        });
        self.changed = true;
        self.refuse_if_away();
    }

    fn expire(&mut self) {
        self.warnings.drop_ended();
        let time = Timestamp::now();
        if self.standing.drop_expired(time) {
            // Checks go by the file, which must not contain what the tray no longer shows.
            Standing::forget_expired(&self.home, time).ignore(NOT_APPLIED_ANYWAY);
            self.changed = true;
        }
        let now = Instant::now();
        self.miss(|entry| entry.deadline <= now, &Outcome::NoAnswer);
        let before = self.entries.len();
        let mut surplus =
            self.entries.iter().filter(|entry| entry.waiter.is_none()).count().saturating_sub(MOST_MISSED);
        self.entries.retain(|entry| {
            let is_forgotten = entry.waiter.is_none() && (entry.deadline <= now || surplus > 0);
            surplus = surplus.saturating_sub(usize::from(is_forgotten));
            !is_forgotten
        });
        self.changed |= self.entries.len() != before;
    }

    /// Ends the wait of the chosen asks. They stay in the list, where a person can still approve a retry.
    pub fn miss(&mut self, chosen: impl Fn(&Entry) -> bool, outcome: &Outcome) {
        for entry in self.entries.iter_mut().filter(|entry| chosen(entry)) {
            let Some(waiter) = entry.waiter.take() else { continue };
            // The action is refused whether or not that can be recorded.
            self.warnings.watch_journal(&record(&self.journal, &entry.ask, outcome));
            end_wait(&waiter, &entry.ask, outcome.clone());
            entry.following = None;
            Arc::make_mut(&mut entry.ask).ask.state = AskState::Missed;
            entry.deadline = Instant::now() + MISSED_KEPT_FOR;
            self.changed = true;
        }
    }

    /// For an ask of this machine's.
    pub fn answer(&mut self, id: &str, choice: Choice, answer: Answer) -> Result<Outcome, Error> {
        let (index, entry) = self.find(id)?;
        let (ask, waiter) = (&Arc::clone(&entry.ask), &entry.waiter.clone());
        let via = answer.via.clone();
        let outcome = match (choice, waiter) {
            (Choice::Deny, _) => Outcome::Denied(answer),
            (Choice::Approve, Some(_)) => Outcome::Approved(answer),
            (Choice::Approve, None) => Outcome::ApprovedLate(answer),
        };
        let recorded = record(&self.journal, ask, &outcome);
        self.warnings.watch_journal(&recorded);
        // An approval that is not on disk does not count, and the ask stays open.
        let recorded = match recorded {
            Err(error) if choice == Choice::Approve => return Err(error.into()),
            recorded => recorded.map_err(Error::DenialUnrecorded),
        };
        tracing::info!(parent: &span(&ask.question.id), ?choice, via, "answered");
        self.saved.remove(&ask.question);
        match waiter {
            Some(waiter) => end_wait(waiter, ask, outcome.clone()),
            None if choice == Choice::Deny => {}
            None => {
                retries::grant(&self.home, &ask.question.retry_key(), Verdict::Ask, &ask.question.id, Timestamp::now())?
            }
        }
        self.entries.remove(index);
        self.changed = true;
        recorded.map(|()| outcome)
    }

    fn find(&self, id: &str) -> Result<(usize, &Entry), Error> {
        only(self.entries.iter().enumerate(), |(_, entry)| &entry.ask, id)
    }
}

/// A team's ask is shown once the server has said who can answer it.
fn listed(entries: &[Entry]) -> impl Iterator<Item = &Arc<AskView>> {
    entries.iter().map(|entry| &entry.ask).filter(|ask| ask.team.is_some() || !ask.question.is_for_team())
}

/// The one whose id starts with `id`.
pub fn only<T>(all: impl Iterator<Item = T>, ask: impl Fn(&T) -> &AskView, id: &str) -> Result<T, Error> {
    let starts = |whole: &str| whole.get(..id.len()).is_some_and(|start| start.eq_ignore_ascii_case(id));
    let mut found = all.filter(|it| !id.is_empty() && starts(&ask(it).question.id));
    match (found.next(), found.next()) {
        (Some(only), None) => Ok(only),
        (None, _) => Err(Error::NoSuchAsk(id.to_owned())),
        (Some(_), Some(_)) => Err(Error::AmbiguousId(id.to_owned())),
    }
}

pub fn record(journal: &Journal, ask: &Ask, outcome: &Outcome) -> handrail_home::Result<()> {
    journal.append(&Event::Outcome { id: ask.question.id.clone(), outcome: outcome.clone() })
}

/// An approval covers only what the person was shown. Whether it is theirs to give is checked with the team.
pub fn check_approval(ask: &AskView, room: Room) -> Result<(), Error> {
    if ask.is_partial {
        return Err(Error::PartlySaved);
    }
    if ask.can_be_approved() && !ask.is_whole_in(room) {
        tracing::warn!(parent: &span(&ask.question.id), "refused an approval of an ask that was not shown whole");
        return Err(Error::NotShownWhole);
    }
    Ok(())
}

pub fn end_wait(waiter: &Stream, ask: &Ask, outcome: Outcome) {
    let _check = span(&ask.question.id).entered();
    tracing::info!(runs = outcome.lets_run(), "the wait has ended");
    socket::send(waiter, &Reply::Ended(outcome)).ignore("an agent that gets no reply does not run the action");
}
