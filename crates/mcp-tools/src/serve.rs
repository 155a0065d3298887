//! The tools as an MCP server, of either generation.

use std::io;
use std::sync::Arc;

use handrail_base::text;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};

use crate::tool::{Row, Served, served};
use crate::{Backend, tools};

/// The engine recurses over nested commands and arguments, and is sized for a main thread.
const STACK_BYTES: usize = 8 << 20;
const INSTRUCTIONS: &str = "Handrail has the user's rules for what an agent may do, and checks actions against them.
- Before a task that changes something (code, records, money, messages), call find_rules with a few words about it. \
list_workflows and get_workflow give all the rules for one kind of work.
- Before a command, file change, tool call or payment that may break a rule or is hard to undo, call check_action. It \
runs nothing, asks nobody and approves nothing. Routine reads and edits need no such call.
- On `stop`, do not do it, nor reach the same result another way: follow the fix, or tell the user. On `ask`, a person \
has to approve it first. On `nudge`, go ahead and act on the note.
- If the user says that a rule judged wrongly, call report_override. That tells the rule's owner. It does not \
unblock the action.";

#[derive(Clone)]
pub struct Service {
    name: &'static str,
    instructions: &'static str,
    backend: Arc<dyn Backend>,
    /// The agent's name in the journal. `None` takes what the client calls itself.
    agent: Option<String>,
    tools: Vec<Served>,
}

impl Service {
    pub fn new(backend: impl Backend, agent: Option<String>) -> Self {
        Self::bare("handrail", INSTRUCTIONS, backend, agent).with(tools::ALL, ())
    }

    /// A server for another job, with none of the shared tools.
    pub fn bare(name: &'static str, instructions: &'static str, backend: impl Backend, agent: Option<String>) -> Self {
        Self { name, instructions, backend: Arc::new(backend), agent, tools: Vec::new() }
    }

    /// Serves these tools too.
    pub fn with<Here: Send + Sync + 'static>(mut self, rows: &[Row<Here>], here: Here) -> Self {
        self.tools.extend(served(rows, here));
        self
    }

    fn instructions(&self) -> String {
        let lines = self.tools.iter().map(|tool| tool.when).filter(|line| !line.is_empty());
        std::iter::once(self.instructions).chain(lines).collect::<Vec<_>>().join("\n- ")
    }
}

impl ServerHandler for Service {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new(self.name, env!("CARGO_PKG_VERSION")))
            .with_instructions(self.instructions())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.tools.iter().map(|row| (row.describe)()).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let row = self.tools.iter().find(|row| row.name == request.name).cloned();
        let row = row.ok_or_else(|| ErrorData::invalid_params(format!("no tool is named {}", request.name), None))?;
        let named = || context.client_info().map(|client| text::one_line(&client.name, 40));
        let agent = self.agent.clone().or_else(named).unwrap_or_else(|| "mcp".to_owned());
        let (backend, arguments) = (Arc::clone(&self.backend), request.arguments.unwrap_or_default());
        let run = move || (row.run)(&*backend, &agent, arguments.into());
        let result = tokio::task::spawn_blocking(run).await.unwrap_or_else(|_| Err("The tool crashed.".into()));
        Ok(result
            .map_or_else(|why| CallToolResult::error(vec![ContentBlock::text(why.0)]), CallToolResult::structured)
            .into())
    }
}

/// Serves until the client hangs up.
pub fn serve_stdio(service: Service) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().thread_stack_size(STACK_BYTES).enable_time().build()?;
    let served = runtime.block_on(async {
        match service.serve(rmcp::transport::stdio()).await {
            Ok(running) => running.waiting().await.map(drop).map_err(io::Error::other),
            // Some clients start a second copy only to see which generation it speaks.
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(io::Error::other(error)),
        }
    });
    // A read of standard input cannot be cancelled.
    runtime.shutdown_background();
    served
}
