//! Asks on a team's rules: this machine's, which wait for an owner, and other people's, which this member may answer.
//!
//! Only the server settles them. Another person's ask is shown and answered here, and never journaled.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use handrail_base::Ignore;
use handrail_engine::{Answer, Outcome, Verdict};
use handrail_home::{Home, Timestamp, retries};
use handrail_hub_wire::{Ask, AskState, Choice, Question, TeamSide};
use handrail_journal::Event;
use handrail_team::asks::{Unanswered, Withdrawal};
use handrail_team::{Link, LinkState, LinkStatus, News, asks};
use handrail_team_wire::{TeamAsk, TeamAskState};

use crate::asks::{Asks, Command, Commands, check_approval, end_wait, only, record};
use crate::{AskView, Error, Room};

pub enum TeamCommand {
    News(News),
    Seen(Box<TeamAsk>),
    Failed { id: String, cause: String },
}

pub enum Answered {
    Here(Outcome),
    /// The answer still has to be sent.
    ByServer(Arc<AskView>),
}

pub struct Team {
    dir: PathBuf,
    link: Link,
    commands: Commands,
    pub status: LinkStatus,
    incoming: Vec<Arc<AskView>>,
    /// Asks that this hub opened or has seen answered. An older list from the server must not bring them back.
    not_incoming: HashSet<String>,
}

/// An ask that a thread is waiting on. Dropping this ends the wait, and tells the owners so.
pub struct Following {
    link: Link,
    id: String,
    is_over: Arc<AtomicBool>,
    is_settled: bool,
}

impl Drop for Following {
    fn drop(&mut self) {
        self.is_over.store(true, Ordering::Relaxed);
        if !self.is_settled {
            withdraw(&self.link, &self.id, Withdrawal::Wait);
        }
    }
}

fn withdraw(link: &Link, id: &str, how: Withdrawal) {
    let (link, id) = (link.clone(), id.to_owned());
    let withdrawing = std::thread::Builder::new().spawn(move || link.connection().map(|it| it.withdraw(&id, how)));
    withdrawing.ignore("the ask expires on the server by itself");
}

impl Team {
    pub fn new(home: &Home, link: Link, commands: Commands) -> Self {
        let (status, incoming, not_incoming) = Default::default();
        Self { dir: home.team(), link, commands, status, incoming, not_incoming }
    }

    pub fn incoming(&self) -> impl Iterator<Item = &Arc<AskView>> {
        self.incoming.iter().filter(|ask| !self.not_incoming.contains(&ask.question.id))
    }

    /// For an ask that an earlier hub opened, so that it is not listed twice.
    pub fn take_over(&mut self, question: &Question) {
        self.not_incoming.insert(question.id.clone());
    }

    /// A late approval of it lets nothing through any more, so the owners are no longer offered one.
    pub fn forget(&self, question: &Question) {
        Unanswered::forget(&self.dir, &question.id);
        if question.is_for_team() {
            withdraw(&self.link, &question.id, Withdrawal::ForGood);
        }
    }

    pub fn follow(&mut self, question: &Question, wait: Duration) -> Following {
        self.not_incoming.insert(question.id.clone());
        let following =
            Following { link: self.link.clone(), id: question.id.clone(), is_over: Arc::default(), is_settled: false };
        let (link, question, is_over) = (self.link.clone(), question.clone(), Arc::clone(&following.is_over));
        let (dir, commands) = (self.dir.clone(), self.commands.clone());
        let waiting = std::thread::Builder::new().spawn(move || {
            let tell = |command| commands.send(Command::Team(command));
            if let Err(cause) =
                ask_and_wait(&link, &dir, &question, wait, &is_over, |ask| tell(TeamCommand::Seen(ask.into())))
            {
                tell(TeamCommand::Failed { id: question.id, cause: cause.to_string() });
            }
        });
        waiting.ignore("with no thread, the wait runs out unanswered");
        following
    }
}

fn ask_and_wait(
    link: &Link,
    dir: &Path,
    question: &Question,
    wait: Duration,
    is_over: &AtomicBool,
    seen: impl Fn(TeamAsk),
) -> Result<(), Error> {
    let connection = link.connection()?;
    seen(connection.open_ask(dir, question, wait)?);
    if is_over.load(Ordering::Relaxed) {
        // The first withdrawal may have overtaken the ask.
        connection.withdraw(&question.id, Withdrawal::Wait);
    }
    connection.await_answer(&question.id, is_over).transpose()?.into_iter().for_each(seen);
    Ok(())
}

pub fn decide(
    link: &Link,
    commands: &Commands,
    question: &Question,
    choice: Choice,
    answer: Answer,
) -> Result<Outcome, Error> {
    let connection = link.connection()?;
    let ask = match connection.decide(&question.id, &question.digest, choice == Choice::Approve, &answer) {
        Err(error) if error.has_status(409) => return Err(Error::NoSuchAsk(question.id.clone())),
        decided => decided?,
    };
    let outcome = match (choice, ask.state) {
        (Choice::Deny, _) => Outcome::Denied(answer),
        (Choice::Approve, TeamAskState::ApprovedLate | TeamAskState::Missed) => Outcome::ApprovedLate(answer),
        (Choice::Approve, _) => Outcome::Approved(answer),
    };
    commands.send(Command::Team(TeamCommand::Seen(ask.into())));
    Ok(outcome)
}

fn side(ask: &TeamAsk) -> TeamSide {
    TeamSide {
        waiting_for: ask.waiting_for.clone(),
        is_for_me: ask.is_for_me,
        may_approve: ask.may_answer,
        ..TeamSide::default()
    }
}

/// `None` unless this member can still answer it.
fn incoming(ask: TeamAsk) -> Option<Arc<AskView>> {
    let state = match ask.state {
        TeamAskState::Open if ask.may_answer => AskState::Open,
        TeamAskState::Missed if ask.may_answer => AskState::Missed,
        _ => return None,
    };
    let team = Some(TeamSide { from: Some(ask.from.clone()), machine: Some(ask.machine.clone()), ..side(&ask) });
    let TeamAsk { id, agent, project, action, findings, digest, opened, expires, .. } = ask;
    let question = Question { id, agent, project, action, findings, digest, can_be_granted: false, session: None };
    let [opened_ms, expires_ms] = [opened, expires].map(|time| time.as_millisecond().unsigned_abs());
    Some(Arc::new(Ask { question, state, opened_ms, expires_ms, team, is_partial: false }.into()))
}

impl Asks {
    pub fn hear_team(&mut self, command: TeamCommand) {
        match command {
            TeamCommand::News(News::Status(status)) => {
                if status.state == LinkState::SignedOut {
                    self.fail(|_| true, "this machine is not signed in to the team");
                }
                if matches!(status.state, LinkState::SignedOut | LinkState::KeyRejected) {
                    self.team.incoming.clear();
                }
                (self.team.status, self.changed) = (status, true);
            }
            TeamCommand::News(News::Asks(asks)) => {
                asks.iter().for_each(|ask| self.settle(ask));
                let is_own = |id: &String| self.entries.iter().any(|entry| entry.ask.question.id == *id);
                self.team.not_incoming.retain(|id| is_own(id) || asks.iter().any(|ask| ask.id == *id));
                let now: Vec<_> = asks.into_iter().filter_map(incoming).collect();
                if now != self.team.incoming {
                    (self.team.incoming, self.changed) = (now, true);
                }
            }
            TeamCommand::News(News::Offers) => {}
            TeamCommand::Seen(ask) => {
                self.settle(&ask);
                let id = ask.id.clone();
                if incoming(*ask).is_none() {
                    self.changed |= self.team.not_incoming.insert(id);
                }
            }
            TeamCommand::Failed { id, cause } => self.fail(|question| question.id == id, &cause),
        }
    }

    /// Refuses the chosen asks for the team. They are not kept as missed, since no owner has them.
    fn fail(&mut self, chosen: impl Fn(&Question) -> bool, cause: &str) {
        let is_chosen = |question: &Question| question.is_for_team() && chosen(question);
        self.miss(|entry| is_chosen(&entry.ask.question), &Outcome::Failed { cause: cause.to_owned() });
        self.changed |= self.entries.extract_if(.., |entry| is_chosen(&entry.ask.question)).count() > 0;
    }

    /// Takes in what the server says of an ask, if it is one of this machine's.
    fn settle(&mut self, ask: &TeamAsk) {
        let is_it = |question: &Question| question.id == ask.id && question.is_for_team();
        let Some(entry) = self.entries.iter_mut().find(|entry| is_it(&entry.ask.question)) else {
            self.settle_late(ask);
            return;
        };
        if entry.ask.team != Some(side(ask)) {
            (Arc::make_mut(&mut entry.ask).ask.team, self.changed) = (Some(side(ask)), true);
        }
        let has_ended =
            match entry.waiter.clone().map(|it| (it, asks::ending(&self.team.dir, &entry.ask.question, ask))) {
                None => self.settle_late(ask),
                Some((_, None)) => false,
                Some((_, Some(Outcome::NoAnswer))) => {
                    return self.miss(|it| is_it(&it.ask.question), &Outcome::NoAnswer);
                }
                Some((waiter, Some(outcome))) => {
                    entry.following.iter_mut().for_each(|following| following.is_settled = true);
                    // An approval that is not on disk does not count.
                    let unrecorded = record(&self.journal, &entry.ask, &outcome).err().filter(|_| outcome.lets_run());
                    let outcome = unrecorded.map_or(outcome, |error| Outcome::Failed { cause: error.to_string() });
                    end_wait(&waiter, &entry.ask, outcome);
                    true
                }
            };
        if has_ended {
            self.entries.retain(|entry| !is_it(&entry.ask.question));
            self.changed = true;
        }
    }

    /// For an ask that nobody waits for any more, perhaps since before this hub started. True if that was its answer.
    fn settle_late(&self, ask: &TeamAsk) -> bool {
        // The owner was told, or would be, that a waiting call goes ahead. That does not approve a retry.
        if matches!(ask.state, TeamAskState::Open | TeamAskState::Approved) {
            if Unanswered::exists(&self.team.dir, &ask.id) {
                withdraw(&self.team.link, &ask.id, Withdrawal::Unused);
            }
            return false;
        }
        let Some((unanswered, outcome)) = Unanswered::claim(&self.team.dir, ask, |_| true) else { return false };
        let (outcome, allows_retry) = match outcome {
            Outcome::Approved(answer) => (Outcome::ApprovedLate(answer), true),
            denial => (denial, false),
        };
        if self.journal.append(&Event::Outcome { id: ask.id.clone(), outcome }).is_ok() && allows_retry {
            retries::grant(&self.home, &unanswered.retry_key, Verdict::Ask, &ask.id, Timestamp::now())
                .ignore("the retry asks again");
        }
        true
    }

    pub fn answer_any(&mut self, id: &str, choice: Choice, answer: Answer, room: Room) -> Result<Answered, Error> {
        let all = self.entries.iter().map(|entry| &entry.ask).chain(self.team.incoming());
        let ask = Arc::clone(only(all, |ask| ask, id)?);
        if choice == Choice::Approve {
            check_approval(&ask, room)?;
        }
        let may_approve = ask.team.as_ref().is_some_and(|team| team.may_approve);
        match choice {
            _ if ask.origin().is_some() => return Ok(Answered::ByServer(ask)),
            _ if !ask.question.is_for_team() => {}
            Choice::Approve if may_approve => return Ok(Answered::ByServer(ask)),
            Choice::Approve => {
                return Err(Error::NotYours(ask.waiting_for_others().unwrap_or_else(|| "the rule's owner".into())));
            }
            // Anyone may refuse their own agent, with or without the server.
            Choice::Deny if !may_approve => self.team.forget(&ask.question),
            Choice::Deny => {
                Unanswered::forget(&self.team.dir, &ask.question.id);
                let (link, commands) = (self.team.link.clone(), self.team.commands.clone());
                let (ask, answer) = (Arc::clone(&ask), answer.clone());
                std::thread::Builder::new()
                    .spawn(move || decide(&link, &commands, &ask.question, choice, answer))
                    .ignore("the action is denied here, and the ask expires on the server");
            }
        }
        self.answer(&ask.question.id, choice, answer).map(Answered::Here)
    }
}
