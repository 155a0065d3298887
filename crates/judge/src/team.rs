//! The model that the team's server provides.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use handrail_base::Ignore;
use handrail_base::sync::lock;
use handrail_home::config::Config;
use handrail_home::judge::Shared;
use handrail_home::{Home, judge};
use handrail_llm::{Deadline, Pause, relay};
use handrail_team::{Account, Connection, Direct, Error};
use handrail_team_wire::{JudgeQuestion, JudgeReply};
use serde_json::Value;

use crate::{Fault, Question, Result};

const TIME_TO_REFRESH: Duration = Duration::from_secs(3);

#[derive(Clone, PartialEq)]
pub struct Membership {
    pub judge: Shared,
    /// Another sign-in has another key.
    sign_in: Option<String>,
}

impl Membership {
    pub fn find(home: &Home) -> Result<Option<Self>> {
        let sign_in = || Account::load(home).ok().flatten().map(|account| account.id);
        Ok(Shared::load(&dir(home))?.map(|judge| Self { judge, sign_in: sign_in() }))
    }
}

fn dir(home: &Home) -> PathBuf {
    Direct::from_variables(home).map_or_else(|| home.team(), |direct| direct.dir().to_owned())
}

/// Whether the rules that are not the team's have a judge.
pub fn takes_own_rules(home: &Home) -> bool {
    judge::takes_own_rules(&Config::load_for_check(home).unwrap_or_default().0, &dir(home))
}

/// Lets the team's judge decide those rules too, or no longer.
pub fn give_own_rules(home: &Home, is_given: bool) -> Result<()> {
    if is_given && Membership::find(home)?.is_none() {
        return Err(Fault::Settings.because("this machine is not signed in to a team that has a judge"));
    }
    Ok(Shared::give_own_rules(&dir(home), is_given)?)
}

/// Asks the team's server whether it has a judge now, for a command that may run with no hub.
pub fn refresh_team(home: &Home) {
    let connection = Connection::open(home, None, TIME_TO_REFRESH);
    connection
        .and_then(|connection| connection.within(TIME_TO_REFRESH).sync_rules())
        .ignore("what the server last said still applies");
}

pub struct Team {
    home: Home,
    connection: Mutex<Option<Connection>>,
    pause: Pause,
}

impl Team {
    pub fn new(home: &Home) -> Arc<Self> {
        Arc::new(Self { home: home.clone(), connection: Mutex::default(), pause: Pause::default() })
    }

    pub fn ask(self: &Arc<Self>, question: &Question, deadline: Deadline, reuse: bool) -> Result<Value> {
        self.pause.honour(deadline, || {
            let (team, sent) = (Arc::clone(self), relay::send_question(question, deadline, reuse)?);
            // After no answer, a request looks for a server that has moved, which takes longer than the deadline.
            let reply = deadline.bound(move || team.post(&sent, deadline.left()?).map_err(failure))?;
            relay::receive_reply(reply, question)
        })
    }

    fn post(&self, question: &JudgeQuestion, patience: Duration) -> handrail_team::Result<JudgeReply> {
        let known = lock(&self.connection).clone();
        let connection = known.map_or_else(|| Connection::open(&self.home, None, patience), Ok)?;
        *lock(&self.connection) = Some(connection.clone());
        connection.api.within(patience).post(&["v1", "judge", "ask"], question)
    }
}

fn failure(error: Error) -> crate::Error {
    match error {
        Error::Refused { status: 404, .. } => Fault::Settings.because("the team's server no longer has a judge"),
        Error::Refused { status: 413, .. } => Fault::TooLong.because("the question is too long for the team's server"),
        Error::Unreachable { .. } | Error::NotConnected(_) => Fault::Unreachable.because(error),
        Error::Rejected | Error::KeyGone | Error::Keychain(_) => Fault::Key.because(error),
        Error::NotSignedIn | Error::Usage(_) | Error::Store(_) => Fault::Settings.because(error),
        Error::Refused { .. } => Fault::Failed.because(error),
    }
}
