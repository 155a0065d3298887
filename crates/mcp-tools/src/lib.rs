//! Handrail's own MCP tools, for agents that want the rules up front. `handrail mcp` and the team server both serve them.
//!
//! Tools that read a machine are not in this crate: their program adds them with [`Service::with`].

mod schema;
mod serve;
mod tool;
mod tools;

use handrail_analysis::Action;
use handrail_engine::map::Map;
use handrail_engine::{Decision, OverrideVerdict};
pub use serve::{Service, serve_stdio};
pub use tool::{Caller, Row, Tool, row};

/// An error is a sentence for the agent.
pub type Result<T> = std::result::Result<T, String>;

/// Where the rules and the journal are. Each method may block.
pub trait Backend: Send + Sync + 'static {
    /// The maps that are in force, as they are enforced.
    fn maps(&self) -> Result<Maps>;

    /// Decides and journals, and gives the check's id. It opens no ask, and uses up no approval.
    fn check(&self, action: Action, agent: &str) -> Result<(String, Decision)>;

    /// Gives the rule as `map/rule`, and what became of the report.
    fn report(&self, check: &str, report: Report) -> Result<(String, String)>;

    /// Reports a wrong stop, and gives the rule as `map/rule`.
    fn report_override(&self, check: &str, rule: &str, reason: &str) -> Result<String> {
        let report = Report { rule, reason, verdict: OverrideVerdict::WrongStop, agent: "an agent" };
        self.report(check, report).map(|(rule, _)| rule)
    }
}

pub struct Report<'a> {
    pub rule: &'a str,
    pub reason: &'a str,
    pub verdict: OverrideVerdict,
    pub agent: &'a str,
}

pub struct Maps {
    pub maps: Vec<Map>,
    /// Why some maps are missing or out of date.
    pub faults: Vec<String>,
}
