//! The checks of agents, programs, rules and files.

use std::io::Write;
use std::path::Path;

use handrail_agents::setup::{HookProof, HookState, ServerState};
use handrail_agents::{Machine, setup};
use handrail_base::text::counted;
use handrail_gate::{Modes, Rules};
use handrail_home::config::Config;
use handrail_home::standing::Standing;
use handrail_home::{AtPath, Timestamp, places};
use handrail_hub_wire::{Error, Reply, Request};
use handrail_journal::Journal;
use handrail_os::programs::own;
use handrail_spend::ledger::Ledger;

use crate::health::{FIX_FILE, JudgedRules, REPAIR};
use crate::{Area, Diagnosis, health};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const SET_UP: &str = "Run `handrail init`, or set it up in Agents.";
const RESTART: &str = "Quit Handrail, and start it again.";

pub fn agents(machine: &Machine) -> Vec<Diagnosis> {
    let survey = match setup::survey_files(machine) {
        Ok(survey) => survey,
        Err(error) => return vec![Area::Agents.problem(error, FIX_FILE)],
    };
    let mut found =
        [health::drift(&survey), health::drift_of_extras(&survey), health::agent_file_errors(&survey)].concat();
    let in_settings = Config::load(&machine.home).err().map(|error| error.to_string());
    let others = survey.problems.iter().filter(|problem| Some(*problem) != in_settings.as_ref());
    found.extend(others.map(|problem| Area::Agents.problem(problem, FIX_FILE)));
    if found.is_empty() && !survey.clients.iter().any(health::is_guarded) {
        return vec![Area::Agents.problem("No agent is set up, so nothing is checked.", SET_UP)];
    }
    let proofs = setup::prove(machine);
    for client in &survey.clients {
        let name = &client.name;
        for HookProof { file, failure, step_left, .. } in proofs.iter().filter(|proof| proof.client == client.id) {
            let is_on = client.hooks.iter().any(|hook| hook.file == *file && hook.state == HookState::On);
            let hook = format!("The hook of {name} in {}", file.display());
            found.extend(match (failure, step_left) {
                (Some(why), _) => Some(Area::Agents.problem(format!("{hook} does not work: {why}"), REPAIR)),
                // It is listed as drift.
                (None, _) if !is_on => None,
                (None, Some(step)) => {
                    Some(Area::Agents.warning(format!("{hook} works, but {step}."), "Then check again."))
                }
                (None, None) => Some(Area::Agents.ok(format!("{hook} ran, and refused a test call."))),
            });
        }
        match client.hooks.first().map(|hook| &hook.state) {
            Some(HookState::CannotAdd { why }) => {
                found.push(
                    Area::Agents.warning(
                        format!("{name} cannot be given a hook: {why}"),
                        "Change that, and run `handrail init`.",
                    ),
                );
            }
            Some(HookState::Absent) => {
                found.push(Area::Agents.warning(format!("{name} has no hook in your own settings."), SET_UP))
            }
            _ => {}
        }
        let count = |state| client.servers.iter().filter(|server| server.state == state).count();
        let (guarded, unguarded) = (count(ServerState::Guarded), count(ServerState::Unguarded));
        if guarded > 0 {
            found.push(
                Area::Agents.ok(format!("{name} has the guard in its entries for {}.", counted(guarded, "MCP server"))),
            );
        }
        // A hook sees the calls to every server.
        if unguarded > 0 && client.hooks.is_empty() {
            found.push(
                Area::Agents.warning(format!("{name} has {} with no guard.", counted(unguarded, "MCP server")), SET_UP),
            );
        }
    }
    found
}

pub fn sidecar(machine: &Machine) -> Vec<Diagnosis> {
    let sidecar = machine.home.sidecar();
    let check = |program: &Path| {
        let name = program.display();
        match setup::version_of(program).map(|version| version.to_string()) {
            Some(version) if version == VERSION => Area::Sidecar.ok(format!("{name} runs, and is version {VERSION}.")),
            Some(version) if setup::later_sidecar(&machine.home).is_some() => Area::Sidecar.warning(
                format!("{name} is version {version}, and this program is only {VERSION}."),
                "Upgrade this program.",
            ),
            Some(version) => Area::Sidecar.problem(format!("{name} is version {version}, and not {VERSION}."), REPAIR),
            None if program.exists() => Area::Sidecar.problem(format!("{name} does not run."), REPAIR),
            None => Area::Sidecar.problem(format!("{name} is not installed."), SET_UP),
        }
    };
    let cli = sidecar.exists().then(|| own::beside(&sidecar, own::CLI));
    [sidecar].into_iter().chain(cli).map(|program| check(&program)).collect()
}

pub fn hub(machine: &Machine) -> Vec<Diagnosis> {
    let status = match handrail_hub_wire::request(&machine.home.run(), Request::Status) {
        Ok(Reply::Status(status)) => status,
        Err(Error::NotRunning) => {
            let message = "The hub is not running, so an ask goes to the agent's own prompt or is refused.";
            return vec![Area::Hub.warning(message, "Open the Handrail app, or run `handrail hub`.")];
        }
        Ok(_) => return vec![Area::Hub.problem(Error::UnexpectedReply, RESTART)],
        Err(error) => return vec![Area::Hub.problem(error, RESTART)],
    };
    let running = match status.version.as_str() {
        VERSION => Area::Hub.ok(format!("The hub answers. Its channels: {}.", status.channels.join(", "))),
        other => Area::Hub.warning(format!("The hub is version {other}, and this program is {VERSION}."), RESTART),
    };
    let warnings =
        status.warnings.iter().map(|warning| Area::Hub.problem(warning, "This ends once the cause is fixed."));
    [running].into_iter().chain(warnings).collect()
}

pub fn rules(machine: &Machine) -> Vec<Diagnosis> {
    let mut found = health::own_file_errors(&machine.home);
    let listing = match Rules::new(machine.home.clone()).list(machine.project.as_deref().map(places::text).as_deref()) {
        Ok(listing) => listing,
        Err(error) => return [found, vec![Area::Rules.problem(error, FIX_FILE)]].concat(),
    };
    for error in &listing.faults {
        if !found.iter().any(|known| error.starts_with(&known.message)) {
            found.push(Area::Rules.problem(error, FIX_FILE));
        }
    }
    let rules =
        || listing.maps.iter().filter(|map| map.on).flat_map(|map| &map.rules).filter(|it| it.response.is_some());
    if !found.iter().any(|it| it.area == Area::Rules) {
        found.push(Area::Rules.ok(format!("Every map loads, with {} in all.", counted(rules().count(), "rule"))));
    }
    if !found.iter().any(|it| it.area == Area::Settings) {
        found.push(Area::Settings.ok("The settings load."));
    }
    let on_trial = rules().filter(|rule| rule.learning).count();
    if on_trial > 0 {
        let message = format!("{} on trial: such rules record matches and block nothing.", counted(on_trial, "rule"));
        found.push(Area::Rules.warning(message, "`handrail rules promote` makes one active."));
    }
    found.extend(JudgedRules::among(&machine.home, &listing.maps).diagnoses());
    let judge = handrail_judge::setup::status(&machine.home).problem;
    found.extend(
        judge.map(|why| Area::Rules.problem(format!("The judge cannot be used: {why}"), "Run `handrail judge set`.")),
    );
    found
}

/// Whatever is switched on that changes what the rules do.
pub fn switches(machine: &Machine) -> Vec<Diagnosis> {
    let home = &machine.home;
    let switch_off = "If you did not mean that, switch it off in the window or in config.toml.";
    let fails_open = Config::fails_open(home);
    let modes = Modes::now(home);
    let sentences = modes.sentences().chain(fails_open.then(|| health::FAILS_OPEN.to_owned()));
    let mut found: Vec<_> = sentences.map(|sentence| Area::Settings.warning(sentence, switch_off)).collect();
    if Config::load(home).is_ok_and(|config| config.ask_wait.is_zero()) {
        let message = "`ask_wait` is 0: an ask goes to the agent's own prompt, or is refused at once.";
        found.push(Area::Settings.warning(message, "If you did not mean that, raise it, and run `handrail init`."));
    }
    match Standing::load(home, Timestamp::now()) {
        Ok(Standing { pause, away, .. }) => {
            let paused = "Handrail is paused: rules only record what they would have done.";
            found.extend(pause.map(|_| Area::Settings.warning(paused, "Choose Resume in the tray or in Settings.")));
            let refused = "Away is on: each ask is refused at once.";
            found.extend(away.then(|| Area::Settings.warning(refused, "Switch it off in the tray or the Inbox.")));
        }
        Err(error) => {
            found.push(Area::Settings.problem(error, "Delete that file. It has your grants, pause and Away."))
        }
    }
    found
}

pub fn journal(machine: &Machine) -> Vec<Diagnosis> {
    let dir = machine.home.journal();
    // A file with no name shows that the folder takes new files and the disk has room, and leaves nothing behind.
    let nearest = dir.ancestors().find(|path| path.exists()).unwrap_or(&dir);
    let has_room =
        || tempfile::tempfile_in(nearest).and_then(|mut file| file.write_all(&[0; 4096])).at("write in", nearest);
    vec![match Journal::new(&machine.home).check_access().and_then(|()| has_room()) {
        Ok(()) => Area::Journal.ok("The journal can be written."),
        Err(error) => Area::Journal.problem(
            format!("Actions go unrecorded, and no approval counts: {error}"),
            "Free some disk space, or fix that file's owner and permissions.",
        ),
    }]
}

/// Says nothing on a machine that has never paid.
pub fn ledger(machine: &Machine) -> Vec<Diagnosis> {
    let read = Ledger::existing(&machine.home).and_then(|found| found.map(|ledger| ledger.history(1)).transpose());
    Vec::from_iter(match read {
        Ok(entries) => entries.map(|_| Area::Payments.ok("The spend ledger can be read.")),
        Err(error) => Some(Area::Payments.problem(
            format!("Every payment is stopped: {error}"),
            "Restore that file from a backup, or move it away to start again at zero.",
        )),
    })
}
