//! One ask as it is stored, and who may do what with it.

use handrail_analysis::Action;
use handrail_base::text;
use handrail_engine::{Answer, Finding};
use handrail_team_wire::{Member, Role, TeamAsk, TeamAskState};
use serde::{Deserialize, Serialize};

use crate::db::Row;
use crate::error::Result;
use crate::people::{Caller, members};
use crate::time;
use crate::time::DAY;

/// Every column but the question, which may be large.
pub const COLUMNS: &str =
    "id, actor, sender, digest, state, opened, expires, consents, answers, key_id, awaited, closed,
    (SELECT k.id FROM api_keys k WHERE k.id = asks.key_id) AS working_key";
const KEY_REVOKED: &str = "The key that asked has been revoked, so an answer would reach nobody.";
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
    key_id: Option<String>,
    /// Until when its opener counts as waiting.
    pub awaited: Option<i64>,
    /// Why an answer would have no effect any more.
    pub closed: Option<String>,
}

impl Ask {
    pub fn read(row: &Row) -> Result<Self> {
        let (state, expires) = (row.word("state")?, row.number("expires")?);
        let key_id = row.maybe_text("key_id")?;
        let is_revoked = key_id != row.maybe_text("working_key")?;
        let is_unanswered = matches!(state, TeamAskState::Open | TeamAskState::Missed);
        let closed = row.maybe_text("closed")?.or(is_revoked.then(|| KEY_REVOKED.into())).filter(|_| is_unanswered);
        let has_ended = state == TeamAskState::Open && (expires <= time::now() || closed.is_some());
        Ok(Self {
            id: row.text("id")?,
            actor: row.text("actor")?,
            sender: row.text("sender")?,
            digest: row.text("digest")?,
            state: if has_ended { TeamAskState::Missed } else { state },
            opened: row.number("opened")?,
            expires,
            consents: row.json("consents")?,
            answers: row.json("answers")?,
            key_id,
            awaited: row.maybe_number("awaited")?,
            closed,
        })
    }

    pub fn is_opened_by(&self, caller: &Caller) -> bool {
        self.actor == caller.actor && (self.key_id.is_none() || self.key_id == caller.key_id())
    }

    /// Missed while nobody polls for it. The opener may only have lost its connection, so this is never stored.
    pub fn state_for_owners(&self) -> TeamAskState {
        let is_deserted = self.state == TeamAskState::Open && self.awaited.is_some_and(|until| until <= time::now());
        if is_deserted { TeamAskState::Missed } else { self.state }
    }

    pub fn can_be_answered(&self) -> bool {
        matches!(self.state, TeamAskState::Open | TeamAskState::Missed)
            && self.closed.is_none()
            && self.opened > time::now() - SHELF_LIFE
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
            headline: text::one_line(&action.operation.headline(), 200),
            is_for_me: waiting_for.iter().any(|member| member.id == caller.actor),
            waiting_for: waiting_for.iter().map(|member| member.name.clone()).collect(),
            may_answer,
            state: if self.is_opened_by(caller) { self.state } else { self.state_for_owners() },
            id: self.id,
            closed: self.closed,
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
