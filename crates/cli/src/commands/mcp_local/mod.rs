//! The tools that read this machine, which the team's server does not have. One file and one row for each.
//!
//! The hook does not check calls to them, so one that opens a path of the agent's choice checks that read itself.

mod parse_receipt;
mod routes;
mod scan;
mod snapshot;
mod trees;

use handrail_home::Home;
use handrail_mcp_tools::{Row, row};

pub const TOOLS: &[Row<Here>] = &[
    row::<parse_receipt::ParseReceipt, _>(),
    row::<routes::Categories, _>(),
    row::<routes::Recommend, _>(),
    row::<routes::Route, _>(),
    row::<routes::Score, _>(),
    row::<scan::Scan, _>(),
    row::<snapshot::Snapshot, _>(),
];

pub struct Here {
    pub home: Home,
    /// Where the agent started this server.
    pub folder: Option<String>,
}
