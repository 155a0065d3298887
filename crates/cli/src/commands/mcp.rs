//! `handrail mcp`: Handrail's own tools, over this machine's rules and journal.

use std::sync::Mutex;

use handrail_agents::hook;
use handrail_analysis::Action;
use handrail_base::sync::lock;
use handrail_engine::Decision;
use handrail_gate::{Call, Gate};
use handrail_home::{Home, places};
use handrail_mcp_tools::{Backend, Maps, Report, Result, Service};
use serde_json::Value;

use super::{Exit, overrides};

#[derive(clap::Args)]
pub struct Arguments {
    /// The agent's name in the journal [default: what the client calls itself]
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
}

pub fn run(home: Home, arguments: Arguments) -> anyhow::Result<Exit> {
    let folder = std::env::current_dir().ok().as_deref().map(places::text);
    let service = Service::new(Local::new(home.clone(), folder.clone()), arguments.agent)
        .with(handrail_spend::tools::TOOLS, home.clone())
        .with(handrail_scan::tools::TOOLS, handrail_scan::tools::Here { home, folder });
    handrail_mcp_tools::serve_stdio(service)?;
    Ok(Exit::Yes)
}

pub struct Local {
    home: Home,
    gate: Mutex<Gate>,
    /// Where the agent started this server.
    folder: Option<String>,
}

impl Local {
    pub fn new(home: Home, folder: Option<String>) -> Self {
        Self { gate: Mutex::new(Gate::new(home.clone(), Default::default())), home, folder }
    }
}

impl Backend for Local {
    fn maps(&self) -> Result<Maps> {
        let mut gate = lock(&self.gate);
        let (team, stale) = gate.rules().team();
        let team = team.clone();
        let folders = gate.rules().folders(self.folder.as_deref());
        let loaded = || folders.iter().map(|folder| folder.loaded()).chain([&team]);
        Ok(Maps {
            maps: loaded().flat_map(|loaded| loaded.maps.clone()).collect(),
            faults: loaded().flat_map(|loaded| &loaded.faults).map(ToString::to_string).chain(stale).collect(),
        })
    }

    fn check(&self, mut action: Action, agent: &str) -> Result<(String, Decision)> {
        action.cwd = action.cwd.or(self.folder.clone());
        hook::folders::add_from_any_agent(&self.home, action.cwd.as_deref(), &mut action.operation);
        let call = Call { agent: agent.to_owned(), started_in: self.folder.clone(), action, options: Value::Null };
        let mut decided = lock(&self.gate).decide(call);
        decided.judge_now(|_| true);
        let recorded = decided.record();
        Ok((recorded.id.clone(), recorded.decision.clone()))
    }

    fn report(&self, check: &str, report: Report) -> Result<(String, String)> {
        let by = format!("{}, for {}", report.agent, handrail_hub::local_answer("mcp", None).by);
        overrides::report(&self.home, check, report.rule, report.verdict, &by, report.reason)
            .map(|receipt| (receipt.rule, receipt.message))
            .map_err(|error| format!("{error:#}").into())
    }
}
