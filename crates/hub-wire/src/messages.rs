use handrail_analysis::Action;
use handrail_base::digest;
use handrail_engine::map::{Response, Source};
use handrail_engine::{Answer, Finding, Outcome};
use serde::{Deserialize, Serialize};

pub const PROTOCOL: u32 = 1;

#[derive(Debug, Serialize, Deserialize)]
pub struct Hello {
    pub protocol: u32,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    /// Answered when the ask ends. Any further line, or hanging up, cancels it.
    Ask {
        question: Box<Question>,
        wait_ms: u64,
    },
    List,
    Status,
    /// `id` may be the start of one.
    Answer {
        id: String,
        choice: Choice,
        answer: Answer,
        /// The person was shown the whole action, and not only what a list shows of it.
        #[serde(default)]
        saw_all: bool,
    },
    /// From a second copy of the app, which then exits.
    ShowWindow,
    /// A staged review has been launched or decided. The app reads which ones wait from the home folder.
    ReviewsChanged {
        /// The id of the one to show.
        launched: Option<String>,
    },
    /// Someone has signed in or out. The hub reads the home folder again.
    SignInChanged,
    /// A command has changed the grants or the pause. The hub reads them again.
    StandingChanged,
    Remote(Box<crate::remote::RemoteRequest>),
    /// A hook or a guard could not write its record. It does not wait for the reply.
    JournalFault {
        cause: String,
    },
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    Ended(Outcome),
    Asks(Vec<Ask>),
    Status(HubStatus),
    Remote(crate::remote::RemoteReply),
    Done,
    Refused(String),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct HubStatus {
    pub version: String,
    /// The names of the ways in which asks reach the person.
    pub channels: Vec<String>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Choice {
    Approve,
    Deny,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Question {
    /// The id of the check that raised it.
    pub id: String,
    pub agent: String,
    pub project: String,
    pub action: Action,
    pub findings: Vec<Finding>,
    /// What an approval is bound to.
    pub digest: String,
    /// A standing grant for its rules, in its project, would cover it.
    pub can_be_granted: bool,
    /// The agent's session, which tells the same ask of two agents apart.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub session: Option<String>,
}

impl Question {
    /// The findings that ask, without the nudges that came along.
    pub fn asking(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.response == Response::Ask)
    }

    pub fn is_for_team(&self) -> bool {
        self.asking().any(|finding| finding.source == Source::Team)
    }

    /// What a late approval is kept under. One's own answer is never taken for the team's, nor one owner's for another's.
    pub fn retry_key(&self) -> String {
        if !self.is_for_team() {
            return self.digest.clone();
        }
        let mut rules: Vec<_> = self.asking().map(Finding::key).collect();
        rules.sort();
        digest::of_json(serde_json::json!([self.digest, rules]))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Ask {
    #[serde(flatten)]
    pub question: Question,
    pub state: AskState,
    /// Milliseconds since the Unix epoch.
    pub opened_ms: u64,
    pub expires_ms: u64,
    /// For an ask on a team's rules.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub team: Option<TeamSide>,
    /// An earlier hub could keep only part of it, so it cannot be approved.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_partial: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct TeamSide {
    /// Who asks, unless the agent waits on this machine.
    pub from: Option<String>,
    pub machine: Option<String>,
    /// The names of those whose answer is wanted.
    pub waiting_for: Vec<String>,
    /// The person here is one of them.
    pub is_for_me: bool,
    /// So may an admin who is not.
    pub may_approve: bool,
}

impl Ask {
    /// Such as "Dana on build-7", for an ask from elsewhere.
    pub fn origin(&self) -> Option<String> {
        let team = self.team.as_ref()?;
        Some(format!("{} on {}", team.from.as_ref()?, team.machine.as_ref()?))
    }

    /// Those who have to answer, if the person here cannot approve it.
    pub fn waiting_for_others(&self) -> Option<String> {
        let team = self.team.as_ref().filter(|team| !team.may_approve)?;
        Some(if team.waiting_for.is_empty() { "the rule's owner".into() } else { team.waiting_for.join(", ") })
    }

    /// False for an ask that an admin could answer, but that is meant for someone else.
    pub fn wants_attention(&self) -> bool {
        self.team.as_ref().is_none_or(|team| team.from.is_none() || team.is_for_me)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum AskState {
    /// The agent is waiting.
    Open,
    /// The wait is over. An approval now lets one identical retry through.
    Missed,
}
