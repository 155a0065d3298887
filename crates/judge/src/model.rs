//! The model of one home folder.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use handrail_base::sync::lock;
use handrail_home::Home;
use handrail_home::config::Config;
use handrail_home::judge::{Api, Settings};
use handrail_llm::{Cache, Deadline};
use handrail_team_wire::JudgeTest;
use serde_json::Value;

use crate::agent::Agent;
use crate::key::KeySource;
use crate::own::Own;
use crate::team::{Membership, Team};
use crate::{Case, Fault, Judgment, Question, Result, agent};

const REMEMBERED: usize = 2048;

/// Kept until the settings change, and with it the cache, the key and any pause that the model has asked for.
static LATEST: Mutex<Option<(Home, Choice, Model)>> = Mutex::new(None);

/// Its clones share everything.
#[derive(Clone)]
pub struct Model(Arc<Inner>);

struct Inner {
    source: Source,
    name: String,
    timeout: Duration,
    max_chars: u32,
    cache: Cache<Judgment>,
}

enum Source {
    Own(Box<Own>),
    Agent(Agent),
    Team(Arc<Team>),
}

/// All that decides which model answers.
#[derive(Clone, PartialEq)]
pub(crate) enum Choice {
    Own(Settings, KeySource),
    Team(Membership),
}

impl Choice {
    pub fn find(home: &Home) -> Result<Option<Self>> {
        match Config::load_for_check(home)?.0.judge {
            Some(Ok(settings)) => Ok(Some(Self::Own(settings, KeySource::find(home)?))),
            Some(Err(fault)) => Err(Fault::Settings.because(fault.to_string().trim_end_matches('.'))),
            None => Ok(Membership::find(home)?.map(Self::Team)),
        }
    }
}

impl Model {
    /// `None` if no judge is set up. It reads a few small files and no keychain, so call it for each use.
    pub fn for_home(home: &Home) -> Result<Option<Self>> {
        let Some(choice) = Choice::find(home)? else { return Ok(None) };
        let mut latest = lock(&LATEST);
        if let Some((.., model)) = latest.as_ref().filter(|(of, chosen, _)| of == home && *chosen == choice) {
            return Ok(Some(model.clone()));
        }
        let model = Self::new(home, choice.clone())?;
        *latest = Some((home.clone(), choice, model.clone()));
        Ok(Some(model))
    }

    /// The person's own agent, whichever judge is set up. Ask them first: it uses their account.
    pub fn of_agent(home: &Home, api: Api) -> Result<Self> {
        agent::find(api)?;
        Self::new(home, Choice::Own(Settings::of_agent(api), KeySource::None))
    }

    fn new(home: &Home, choice: Choice) -> Result<Self> {
        let (name, seconds, max_chars) = match &choice {
            Choice::Own(own, _) => (own.name(), own.timeout, own.max_chars),
            Choice::Team(Membership { judge, .. }) => (judge.model.clone(), judge.timeout, judge.max_chars),
        };
        let source = match choice {
            Choice::Own(settings, _) if settings.api.agent().is_some() => Source::Agent(Agent::new(home, settings)),
            Choice::Own(settings, key) => Source::Own(Box::new(Own::new(home, settings, key)?)),
            Choice::Team(_) => Source::Team(Team::new(home)),
        };
        let (name, timeout) = (handrail_base::text::one_line(&name, 200), Duration::from_secs(seconds.into()));
        Ok(Self(Arc::new(Inner { source, name, timeout, max_chars, cache: Cache::new(REMEMBERED) })))
    }

    pub fn name(&self) -> &str {
        &self.0.name
    }

    pub fn timeout(&self) -> Duration {
        self.0.timeout
    }

    /// The question is redacted, and the answer fits its schema. Nothing is cached.
    pub fn ask(&self, question: &Question) -> Result<Value> {
        self.answer(question, Deadline::after(question.timeout.unwrap_or(self.timeout())), false)
    }

    /// An action that is too long, a refusal and a malformed answer are "cannot tell". An error is an outage.
    pub fn judge(&self, case: &Case) -> Result<Judgment> {
        self.judge_within(case, self.timeout())
    }

    pub fn judge_within(&self, case: &Case, timeout: Duration) -> Result<Judgment> {
        let deadline = Deadline::after(timeout);
        let judged = case.question(self.0.max_chars).and_then(|question| {
            let ask = || Judgment::read(self.answer(&question, deadline, true)?);
            self.0.cache.get_or_ask(&question.digest(), deadline, ask)
        });
        judged.or_else(Judgment::despite)
    }

    /// Past every cache, and with each fault as an error.
    pub(crate) fn judge_afresh(&self, case: &Case) -> Result<Judgment> {
        Judgment::read(self.answer(&case.question(self.0.max_chars)?, Deadline::after(self.timeout()), false)?)
    }

    pub fn test(&self) -> JudgeTest {
        handrail_llm::probe(self.timeout(), |question, deadline| self.answer(question, deadline, false))
    }

    fn answer(&self, question: &Question, deadline: Deadline, reuse: bool) -> Result<Value> {
        match &self.0.source {
            Source::Own(own) => own.ask(question, deadline),
            Source::Agent(agent) => agent.ask(question, deadline),
            Source::Team(team) => team.ask(question, deadline, reuse),
        }
    }
}
