//! Handrail's own MCP tools, for agents that want the rules up front. `handrail mcp` and the team server both serve them.
//!
//! Tools that read a machine are not in this crate: scan, spend and review define their own, which the program adds with
//! [`Service::with`].

mod schema;
mod serve;
mod tool;
mod tools;

use handrail_analysis::Action;
use handrail_engine::map::Map;
use handrail_engine::{Decision, OverrideVerdict};
pub use serve::{Service, serve_stdio};
pub use tool::{Caller, Row, Tool, row};

pub type Result<T> = std::result::Result<T, ToolError>;

/// What the agent is told when a tool fails. Any error or sentence converts into one.
#[derive(Debug)]
pub struct ToolError(String);

impl<E: std::fmt::Display> From<E> for ToolError {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

/// Where the rules and the journal are. Each method may block.
pub trait Backend: Send + Sync + 'static {
    /// The maps that are active, as they are enforced.
    fn maps(&self) -> Result<Maps>;

    /// Decides and journals, and gives the check's id. It opens no ask, and uses up no approval.
    fn check(&self, action: Action, agent: &str) -> Result<(String, Decision)>;

    /// Gives the rule as `map/rule`, and what became of the report.
    fn report(&self, check: &str, report: Report) -> Result<(String, String)>;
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
