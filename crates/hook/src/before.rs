//! The hook before a call: checks it, unless another hook or a guard will.

use std::path::PathBuf;

use handrail_agents::agents::claude_code;
use handrail_agents::hook::{Dialect, McpCall, PendingCall, Reply, Wants};
use handrail_agents::{Machine, hook, setup};
use handrail_analysis::Action;
use handrail_engine::message;
use handrail_gate::{Call, Gate, Options, Prompted};
use handrail_home::config::Config;
use handrail_home::managed::Claim;
use handrail_home::{Home, notes};
use serde_json::{Value, json};

use crate::late_nudges::LateNudges;
use crate::own_tools::is_own_call;
use crate::run::{PASS, Run};

impl Run {
    pub(crate) fn before(&mut self, home: Home, call: PendingCall, dialect: &Dialect) -> Reply {
        let reply = self.check(home.clone(), call, dialect);
        if self.is_proof() {
            return reply;
        }
        let late = LateNudges { home: &home, caller: self.caller, dialect, payload: &self.payload };
        // In this order, so that the judge's nudge about this call is not given before the call has run.
        let reply = late.add_to(reply);
        if let Err(error) = late.expect(&self.judged_later, &reply) {
            self.warnings.push(format!("the judge's nudges will not reach the model: {error}"));
        }
        reply
    }

    /// Whether setup made this call up, to test the hook.
    fn is_proof(&self) -> bool {
        self.payload.get(setup::PROOF_KEY).is_some()
    }

    /// Whether another of Handrail's entries checks this call. The managed one always checks.
    fn steps_back(&self, home: &Home, machine: impl Fn() -> Machine) -> bool {
        // Gemini CLI gives a call no id, but the same time in each of its hooks.
        let claim = || Claim::to(home, &json!([self.call_name(), self.payload.get("timestamp")]).to_string());
        if self.arguments.managed {
            claim().make();
            return false;
        }
        let shares_home = !home.is_moved() || Home::locate(None).is_ok_and(|usual| usual.root() == home.root());
        hook::is_checked_elsewhere(&machine, self.named, self.arguments.shared, self.caller)
            || (shares_home && setup::managed::has_hook(machine, self.caller) && claim().is_made_soon())
    }

    fn check(&mut self, home: Home, call: PendingCall, dialect: &Dialect) -> Reply {
        let PendingCall { wants, cwd, started_in, options } = call;
        let started_in = started_in.or_else(|| hook::project_folder(self.caller));
        let machine = || Machine::current(home.clone(), started_in.as_ref().or(cwd.as_ref()).map(PathBuf::from));
        let is_proof = self.is_proof();
        if !is_proof && self.steps_back(&home, machine) {
            return PASS;
        }
        let operations = match wants {
            Wants::Operations(operations) => operations,
            Wants::Mcp { name, arguments } => match hook::mcp_call(&machine(), self.caller, name, arguments) {
                McpCall::Unguarded(call) if is_own_call(&machine(), self.caller, &call) => return PASS,
                McpCall::Unguarded(mut operation) => {
                    hook::folders::add_for_hook(&machine(), self.caller, &self.payload, &mut operation);
                    vec![operation]
                }
                McpCall::Guarded(operation) => {
                    // The guard runs in the folder that the agent was started in.
                    let action = Action { operation, cwd: started_in.or(cwd) };
                    self.prompted = self.prompt_before_guard(home, action, dialect);
                    return self.prompted.as_ref().map_or(PASS, |it| Reply::Prompt(it.question.clone()));
                }
            },
        };
        let mut actions = operations.into_iter().map(|operation| Action { operation, cwd: cwd.clone() });
        if is_proof {
            let decision = actions.next().map(|action| setup::decide_by_test_rule(&home, &action));
            return Reply::Deny(message::stop("test", &decision.unwrap_or_default()));
        }
        let mut gate = self.gate(home.clone());
        let checks = gate.check_all(actions.map(|action| {
            let (agent, started_in, options) = (self.caller.id.to_owned(), started_in.clone(), options.clone());
            Call { agent, started_in, action, options }
        }));
        self.judged_later = checks.iter().filter(|it| it.may_be_nudged_later()).map(|it| it.id.clone()).collect();
        let reply = self.answer(checks, gate.config(), dialect);
        let Reply::Pass { nudge: Some(nudge) } = &reply else { return reply };
        let Some(call) = (dialect.call_key)(&self.payload).filter(|_| dialect.nudges_afterwards && !self.is_inner())
        else {
            return reply;
        };
        if let Err(error) = notes::leave(&home, &call, nudge) {
            self.warnings.push(format!("{nudge}\nThe model was not told this: {error}"));
        }
        PASS
    }

    /// Only Claude Code both has a prompt and gives its hook and its servers the same id for a call.
    fn prompt_before_guard(&self, home: Home, mut action: Action, dialect: &Dialect) -> Option<Prompted> {
        let agent = self.caller.id;
        let call_id = (dialect.call_key)(&self.payload).filter(|_| agent == claude_code::ID)?;
        Config::load_for_check(&home).ok().filter(|(config, _)| config.ask_wait_for(agent).is_zero())?;
        let machine = Machine::current(home.clone(), action.cwd.as_ref().map(PathBuf::from));
        hook::folders::add_for_hook(&machine, self.caller, &self.payload, &mut action.operation);
        let call = Call { agent: agent.to_owned(), started_in: None, action, options: Value::Null };
        Gate::new(home, Options::default()).prompt_before_guard(call, &call_id, (dialect.has_prompt)(&self.payload))
    }
}
