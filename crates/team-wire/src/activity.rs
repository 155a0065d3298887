//! Checks, whether the server made them or a machine did, and the machines themselves.

use handrail_analysis::Action;
use handrail_engine::{Decision, Outcome, OverrideVerdict};
use jiff::Timestamp;
use serde_json::Value;

handrail_base::wire! {
    /// `POST /v1/check`: an action as `handrail check --json` reads it. `GET /v1/check/example` gives one.
    pub struct CheckRequest {
        #[serde(flatten)]
        pub action: Action,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub agent: Option<String>,
        /// The root of the project. It is `cwd` if left out.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub project: Option<String>,
        /// What `~` stands for. If left out, it is guessed from `cwd`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub home: Option<String>,
    }

    pub struct CheckReply {
        pub id: String,
        #[serde(flatten)]
        pub decision: Decision,
        /// What an ask about it is bound to.
        pub digest: String,
        /// The words for the agent, unless the verdict is allow.
        pub message: Option<String>,
    }

    /// `POST /v1/checks`: at most 500 records and 8 MiB. The server keeps each once, by its `hash`.
    pub struct Upload {
        pub machine: String,
        /// The journal's `check`, `outcome`, `override` and `judged` records. A check with `"summary": true` has no
        /// contents, and is replaced if it is later sent with them.
        pub records: Vec<Value>,
        /// The `uploads` of the last reply to this key. If the server has counted fewer, it has been restored.
        #[serde(default)]
        pub uploads: u64,
        /// The `restored` of that reply.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "ts", ts(type = "string | null"))]
        #[cfg_attr(feature = "schema", schemars(with = "Option<crate::Time>"))]
        pub restored: Option<Timestamp>,
    }

    /// A record that cannot be read is counted, and does not block the rest.
    pub struct Uploaded {
        pub new: u32,
        pub known: u32,
        pub unreadable: u32,
        /// How many of this key's uploads have brought something new.
        pub uploads: u64,
        /// When this changes, the machine sends its records again.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "ts", ts(type = "string | null"))]
        #[cfg_attr(feature = "schema", schemars(with = "Option<crate::Time>"))]
        pub restored: Option<Timestamp>,
    }

    /// `GET /v1/checks/{id}`
    pub struct TeamCheck {
        pub id: String,
        #[cfg_attr(feature = "ts", ts(type = "string"))]
        #[cfg_attr(feature = "schema", schemars(with = "crate::Time"))]
        pub time: Timestamp,
        /// The name of the member, or of the agent key.
        pub from: String,
        pub machine: Option<String>,
        pub agent: String,
        pub project: String,
        pub action: Action,
        /// The action in one line, for a list.
        #[serde(default)]
        pub headline: String,
        pub decision: Decision,
        /// The machine kept the contents to itself. `action` has only its kind and its programs or tool, `project` is
        /// only a name, and `decision` names no rule.
        pub is_summary: bool,
        /// Oldest first.
        pub outcomes: Vec<Outcome>,
        pub overrides: Vec<TeamOverride>,
    }

    /// `GET /v1/checks?verdict=&agent=&rule=MAP/RULE&search=&before=`, newest first. A member sees their own checks and
    /// those that broke a rule of theirs; editors and admins see all.
    pub struct TeamChecks {
        pub checks: Vec<TeamCheck>,
        /// Pass it as `before` to get the next page.
        pub next: Option<String>,
    }

    /// `POST /v1/checks/{id}/override`: a report on how a rule judged. It changes no rule, and makes an offer to the
    /// owner of a team's rule.
    pub struct OverrideReport {
        pub rule: String,
        pub reason: String,
        #[serde(default)]
        pub verdict: OverrideVerdict,
    }

    pub struct TeamOverride {
        pub by: String,
        pub rule: String,
        pub reason: String,
        pub verdict: OverrideVerdict,
        /// What became of it, in a sentence: whether it made an offer, or why not.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub result: Option<String>,
    }

    /// `POST /v1/heartbeats`, each hour.
    pub struct Heartbeat {
        pub machine: String,
        /// Handrail's.
        pub version: String,
        pub agents: Vec<AgentCount>,
    }

    pub struct AgentCount {
        pub agent: String,
        /// Actions answered on the machine since its last heartbeat.
        pub actions: u64,
    }

    /// `GET /v1/agents`
    pub struct TeamAgents {
        pub agents: Vec<TeamAgent>,
    }

    pub struct TeamAgent {
        pub from: String,
        pub machine: String,
        /// `None` for a machine on which no agent has acted yet.
        pub agent: Option<String>,
        pub version: String,
        pub actions: u64,
        #[cfg_attr(feature = "ts", ts(type = "string"))]
        #[cfg_attr(feature = "schema", schemars(with = "crate::Time"))]
        pub last_seen: Timestamp,
        /// The key that it last reported with has been revoked.
        pub is_revoked: bool,
    }
}
