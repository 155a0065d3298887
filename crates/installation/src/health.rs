//! The checks that read only files. `handrail status`, the doctor and the app's tray share them.

use handrail_agents::setup::{ClientSurvey, HookState, ServerState, Survey};
use handrail_base::text::counted;
use handrail_gate::listing::ListedMap;
use handrail_gate::{Readiness, Rules};
use handrail_home::Home;
use handrail_home::config::Config;
use handrail_hub_wire::judging::Line;
use serde::Serialize;

use crate::{Area, Diagnosis};

pub const FAILS_OPEN: &str = "`fail_open` is on: a write that cannot be checked runs.";
pub(crate) const REPAIR: &str = "Run `handrail init`, or choose Repair in Agents.";
pub(crate) const FIX_FILE: &str = "Fix the file that is named.";

/// Whether the agent runs Handrail's hook, or has a guarded server.
pub fn is_guarded(client: &ClientSurvey) -> bool {
    client.hooks.iter().any(|hook| hook.state.runs())
        || client.servers.iter().any(|server| server.state == ServerState::Guarded)
}

/// The hooks and guards that were set up, and no longer check every call.
pub fn drift(survey: &Survey) -> Vec<Diagnosis> {
    let mut found = Vec::new();
    for ClientSurvey { name, hooks, servers, .. } in &survey.clients {
        for hook in hooks {
            let message = match &hook.state {
                HookState::Drifted { why } | HookState::SwitchedOff { why } => {
                    format!("{name} is not being checked: {why}")
                }
                HookState::Outdated { why } | HookState::AtRisk { why } => {
                    format!("{name} is being checked, but {why}")
                }
                HookState::On | HookState::Absent | HookState::CannotAdd { .. } => continue,
            };
            let fix = if hook.state.needs_repair() { REPAIR } else { "Change that in the agent, and restart it." };
            found.push(Area::Agents.problem(message, fix));
        }
        for server in servers {
            if let ServerState::Drifted { why } = &server.state {
                found.push(
                    Area::Agents.problem(
                        format!("The server {} in {name} needs its entry repaired: {why}", server.name),
                        REPAIR,
                    ),
                );
            }
        }
    }
    found
}

/// The entries for Handrail's own tools, and the prompt hooks, that have drifted. Calls are checked without them.
pub fn drift_of_extras(survey: &Survey) -> Vec<Diagnosis> {
    let mut found = Vec::new();
    for client in &survey.clients {
        for (what, entry) in [("entry for Handrail's tools", &client.tools), ("prompt hook", &client.prompt_hook)] {
            if let Some(HookState::Drifted { why }) = entry.as_ref().map(|entry| &entry.state) {
                found.push(Area::Agents.problem(format!("The {what} in {} has drifted: {why}", client.name), REPAIR));
            }
        }
    }
    found
}

/// The agents' files that cannot be read or changed.
pub fn agent_file_errors(survey: &Survey) -> Vec<Diagnosis> {
    let problems = survey.clients.iter().flat_map(|client| &client.problems);
    problems.map(|it| Area::Agents.problem(format!("{}: {}", it.file.display(), it.message), FIX_FILE)).collect()
}

/// The errors in the user's own maps and settings.
pub fn own_file_errors(home: &Home) -> Vec<Diagnosis> {
    let mut rules = Rules::new(home.clone());
    let in_maps = rules.folders(None).into_iter().take(1).flat_map(|folder| &folder.loaded().faults);
    let in_settings = Config::load(home).err().map(|error| Area::Settings.problem(error, FIX_FILE));
    in_maps.map(|error| Area::Rules.problem(error, FIX_FILE)).chain(in_settings).collect()
}

/// How many judged rules can fire.
#[derive(Serialize)]
pub struct JudgedRules {
    active: usize,
    instant_only: usize,
    inactive: usize,
    untrusted: usize,
    /// Why the active ones cannot be judged now.
    out_of_reach: Option<String>,
}

impl JudgedRules {
    pub fn among(home: &Home, maps: &[ListedMap]) -> Self {
        let count = |wanted| maps.iter().flat_map(|map| &map.rules).filter(|it| it.readiness == Some(wanted)).count();
        let active = count(Readiness::Active);
        Self {
            active,
            instant_only: count(Readiness::InstantOnly),
            inactive: count(Readiness::Inactive),
            untrusted: count(Readiness::Untrusted),
            out_of_reach: (active > 0).then(|| Line::open(&home.run()).err()).flatten().map(|why| why.to_string()),
        }
    }

    pub fn diagnoses(&self) -> Vec<Diagnosis> {
        const ADD_JUDGE: Option<&str> = Some("`handrail judge set` adds one.");
        let unreachable = self.out_of_reach.as_ref().map(|why| format!("cannot be judged. {why}"));
        let lines = [
            match &unreachable {
                Some(state) => {
                    (self.active, state.as_str(), Some("Until then, they count as rules that cannot be checked."))
                }
                None => (self.active, "active", None),
            },
            (self.instant_only, "instant check only, since no judge is set up", ADD_JUDGE),
            (self.inactive, "inactive, since no judge is set up", ADD_JUDGE),
            (self.untrusted, "inactive in this project", Some("Run `handrail trust` to let them run.")),
        ];
        let diagnosis = |(count, state, fix): (usize, &str, Option<&str>)| {
            let message = format!("{}: {state}.", counted(count, "judged rule"));
            fix.map_or_else(|| Area::Rules.ok(&message), |fix| Area::Rules.warning(&message, fix))
        };
        lines.into_iter().filter(|(count, ..)| *count > 0).map(diagnosis).collect()
    }
}
