//! Calls to Handrail's own MCP tools, which the hook leaves alone.

use std::path::PathBuf;

use handrail_agents::hook::{McpCall, PendingCall, Wants};
use handrail_agents::{Client, Machine, hook};
use handrail_analysis::{Operation, effects};
use handrail_base::text::listed;
use handrail_home::Home;

/// What `handrail mcp` serves. A test compares the two, since the hook cannot link that server.
const TOOLS: &str = "list_workflows get_workflow find_rules check_action report_override parse_receipt categories \
                     recommend route score scan snapshot";

/// These tools only talk about an action, or check their own reads, so the hook has nothing to check.
pub(crate) fn is_own_call(machine: &Machine, caller: &'static Client, call: &Operation) -> bool {
    let Operation::Tool { app, tool, .. } = call else { return false };
    (listed(TOOLS, tool) || effects::is_review_tool(tool)) && hook::is_own_server(machine, caller, app)
}

/// What a call does, whether or not its server is guarded. Nothing for one of Handrail's own tools.
pub(crate) fn operations_of_others(home: &Home, caller: &'static Client, call: PendingCall) -> Vec<Operation> {
    match call.wants {
        Wants::Operations(operations) => operations,
        Wants::Mcp { name, arguments } => {
            let machine = Machine::current(home.clone(), call.started_in.or(call.cwd).map(PathBuf::from));
            let (McpCall::Guarded(call) | McpCall::Unguarded(call)) = hook::mcp_call(&machine, caller, name, arguments);
            if is_own_call(&machine, caller, &call) { Vec::new() } else { vec![call] }
        }
    }
}
