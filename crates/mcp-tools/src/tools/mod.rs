//! One file and one row for each tool.

mod check_action;
mod find_rules;
mod get_workflow;
mod list_workflows;
mod report_override;
mod rule;

use crate::tool::{Caller, Row, Tool, row};

pub const ALL: &[Row] = &[
    row::<list_workflows::ListWorkflows, _>(),
    row::<get_workflow::GetWorkflow, _>(),
    row::<find_rules::FindRules, _>(),
    row::<check_action::CheckAction, _>(),
    row::<report_override::ReportOverride, _>(),
];
