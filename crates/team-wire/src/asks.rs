//! Asks on a team's rules.

use handrail_analysis::Action;
use handrail_engine::{Answer, Finding};
use jiff::Timestamp;

handrail_base::wire! {
    /// `POST /v1/asks` gives [`TeamAsk`]. Sending it again changes nothing; another digest under its id is a 409.
    pub struct OpenAsk {
        /// The id of the check that raised it.
        pub id: String,
        pub agent: String,
        pub project: String,
        pub machine: String,
        /// Redacted, and whole.
        pub action: Action,
        /// The team's rules that ask. The server takes their words and owners from its own maps, not from here.
        pub findings: Vec<Finding>,
        /// Of the unredacted action. An answer is bound to it.
        pub digest: String,
        pub wait_seconds: u32,
    }

    #[derive(Copy, Eq)]
    pub enum TeamAskState {
        Open,
        /// The wait ended, or was withdrawn through `POST /v1/asks/{id}/cancel`. It can still be answered,
        /// unless it is `closed`. To all but its opener, an ask is also missed while the opener has stopped polling.
        Missed,
        Approved,
        /// Approved after it was missed. That call never runs, but one identical retry may.
        ApprovedLate,
        Denied,
    }

    /// `GET /v1/asks/{id}`. With `?wait=SECONDS` (at most 25) the reply waits while the ask is open.
    pub struct TeamAsk {
        pub id: String,
        pub state: TeamAskState,
        /// The name of the member, or of the agent key, that opened it.
        pub from: String,
        pub machine: String,
        pub agent: String,
        pub project: String,
        pub action: Action,
        /// The action in one line, for a list.
        #[serde(default)]
        pub headline: String,
        pub findings: Vec<Finding>,
        pub digest: String,
        #[cfg_attr(feature = "ts", ts(type = "string"))]
        #[cfg_attr(feature = "schema", schemars(with = "crate::Time"))]
        pub opened: Timestamp,
        #[cfg_attr(feature = "ts", ts(type = "string"))]
        #[cfg_attr(feature = "schema", schemars(with = "crate::Time"))]
        pub expires: Timestamp,
        /// Each rule needs the approval of one of its owners, or of an admin. One denial ends the ask. The last is final.
        pub answers: Vec<Answer>,
        /// The names of those whose answer is still wanted: the owners, or the admins for a rule that has none.
        pub waiting_for: Vec<String>,
        /// The caller is one of them, and should be notified.
        pub is_for_me: bool,
        /// So may an admin who is not.
        pub may_answer: bool,
        /// For a missed ask: why an answer would have no effect any more.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub closed: Option<String>,
    }

    /// `GET /v1/asks`: those that the caller opened or may answer, newest first. They are the open and missed ones of the
    /// last week, and those answered in the last hour.
    pub struct TeamAsks {
        pub asks: Vec<TeamAsk>,
    }

    /// `POST /v1/asks/{id}/decision` gives [`TeamAsk`]. It is a 409 if the digest differs, or the ask is settled.
    pub struct AskDecision {
        pub approve: bool,
        pub digest: String,
        #[serde(default)]
        pub reason: Option<String>,
        /// Such as `notification` or `web`.
        #[serde(default)]
        pub via: Option<String>,
    }
}
