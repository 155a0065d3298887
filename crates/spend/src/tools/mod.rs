//! The tools of `handrail mcp` that are about payments.

mod parse_receipt;
mod routes;
mod shown;

use handrail_home::Home;
use handrail_mcp_tools::{Row, row};

pub const TOOLS: &[Row<Home>] = &[
    row::<parse_receipt::ParseReceipt, _>(),
    row::<routes::Categories, _>(),
    row::<routes::Recommend, _>(),
    row::<routes::Route, _>(),
    row::<routes::Score, _>(),
];
