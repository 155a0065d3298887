use handrail_engine::map::Response;
use handrail_engine::{Action, Answer, Finding, Outcome};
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
    /// `id` may be the start of one.
    Answer {
        id: String,
        choice: Choice,
        answer: Answer,
    },
    /// From a second copy of the app, which then exits.
    ShowWindow,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    Ended(Outcome),
    Asks(Vec<Ask>),
    Done,
    Refused(String),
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
    #[serde(default)]
    pub can_be_granted: bool,
}

impl Question {
    /// The findings that ask, without the nudges that came along.
    pub fn asking(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.response == Response::Ask)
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
