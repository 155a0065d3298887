//! One ask as it is stored, and who may do what with it.

use handrail_engine::{Action, Answer, Finding};
use handrail_team_wire::{Member, Role, TeamAsk, TeamAskState};
use serde::{Deserialize, Serialize};

use crate::db::Row;
use crate::error::Result;
use crate::people::{Caller, members};
use crate::time::{self, DAY};

/// Every column but the question, which may be large.
pub const COLUMNS: &str = "id, actor, sender, digest, state, opened, expires, consents, answers";
/// How long an ask is listed, and can be answered.
pub const SHELF_LIFE: i64 = 7 * DAY;

/// What never changes.
#[derive(Serialize, Deserialize)]
pub struct Question {
    pub machine: String,
    pub agent: String,
    pub project: String,
    pub action: Action,
    pub findings: Vec<Finding>,
}

/// The yes that one rule needs.
#[derive(Serialize, Deserialize)]
pub struct Consent {
    pub owner: Option<String>,
    pub is_given: bool,
}

impl Consent {
    fn is_owned_by(&self, member: &Member) -> bool {
        self.owner.as_ref().is_some_and(|owner| members::owns(member, owner))
    }

    pub fn may_be_given_by(&self, caller: &Caller) -> bool {
        caller.is(Role::Admin) || caller.member.as_ref().is_some_and(|member| self.is_owned_by(member))
    }
}

pub struct Ask {
    pub id: String,
    pub actor: String,
    sender: String,
    pub digest: String,
    pub state: TeamAskState,
    pub opened: i64,
    pub expires: i64,
    pub consents: Vec<Consent>,
    pub answers: Vec<Answer>,
}

impl Ask {
    pub fn read(row: &Row) -> Result<Self> {
        let (state, expires) = (row.word("state")?, row.number("expires")?);
        Ok(Self {
            id: row.text("id")?,
            actor: row.text("actor")?,
            sender: row.text("sender")?,
            digest: row.text("digest")?,
            state: if state == TeamAskState::Open && expires <= time::now() { TeamAskState::Missed } else { state },
            opened: row.number("opened")?,
            expires,
            consents: row.json("consents")?,
            answers: row.json("answers")?,
        })
    }

    pub fn can_be_answered(&self) -> bool {
        matches!(self.state, TeamAskState::Open | TeamAskState::Missed) && self.opened > time::now() - SHELF_LIFE
    }

    pub fn gives_a_say_to(&self, caller: &Caller) -> bool {
        self.consents.iter().any(|consent| consent.may_be_given_by(caller))
    }

    pub fn is_visible_to(&self, caller: &Caller) -> bool {
        self.actor == caller.actor || self.gives_a_say_to(caller)
    }

    fn wanted(&self) -> impl Iterator<Item = &Consent> {
        self.consents.iter().filter(|consent| !consent.is_given && self.can_be_answered())
    }

    /// By today's titles, so that an owner who is named while the ask is open can answer it.
    pub fn waiting_for<'m>(&self, members: &'m [Member]) -> Vec<&'m Member> {
        let owns_one = |member: &Member| self.wanted().any(|consent| consent.is_owned_by(member));
        let has_unowned = self.wanted().any(|consent| !members.iter().any(|member| consent.is_owned_by(member)));
        members.iter().filter(|member| owns_one(member) || (has_unowned && member.role == Role::Admin)).collect()
    }

    pub fn shown(self, question: Question, caller: &Caller, members: &[Member]) -> TeamAsk {
        let (Question { machine, agent, project, action, findings }, waiting_for) =
            (question, self.waiting_for(members));
        let may_answer = self.wanted().any(|consent| consent.may_be_given_by(caller));
        TeamAsk {
            is_for_me: waiting_for.iter().any(|member| member.id == caller.actor),
            waiting_for: waiting_for.iter().map(|member| member.name.clone()).collect(),
            may_answer,
            id: self.id,
            state: self.state,
            from: self.sender,
            machine,
            agent,
            project,
            action,
            findings,
            digest: self.digest,
            opened: time::stamp(self.opened),
            expires: time::stamp(self.expires),
            answers: self.answers,
        }
    }
}
