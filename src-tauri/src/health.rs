//! Notices when an agent is no longer guarded, or a map no longer loads.

use std::path::PathBuf;
use std::sync::mpsc;
use std::sync::mpsc::Sender;
use std::time::Duration;

use handrail_agents::setup;
use handrail_agents::setup::{ClientSurvey, HookState, Machine, ServerState, Survey};
use handrail_base::Ignore;
use handrail_gate::Modes;
use handrail_home::config::Config;
use handrail_home::guards;
use handrail_os::watch::Watch;
use serde::Serialize;
use ts_rs::TS;

use crate::installed::Installed;
use crate::window::Screen;

const HAS_ENDED: &str = "the monitor has ended";

#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct Health {
    /// Some agent has Handrail's hook or guard.
    pub is_guarding: bool,
    pub trouble: Vec<Trouble>,
    pub modes: Modes,
}

impl Health {
    /// Until the first look, so that the tray does not start by saying that no agent is set up.
    pub fn assumed() -> Self {
        Self { is_guarding: true, ..Self::default() }
    }

    /// With the hub's warnings, which the Inbox shows.
    pub fn with(&self, warnings: &[String]) -> Self {
        let of_hub = warnings.iter().map(|warning| Trouble { message: warning.clone(), screen: Screen::Inbox });
        Self { trouble: of_hub.chain(self.trouble.clone()).collect(), ..self.clone() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Trouble {
    pub message: String,
    /// Where it can be fixed.
    pub screen: Screen,
}

pub struct Monitor {
    wake: Sender<()>,
}

impl Monitor {
    pub fn start(machine: Machine, installed: Installed, report: fn(Health)) -> Self {
        let (wake, wakes) = mpsc::channel();
        let monitor = Self { wake: wake.clone() };
        std::thread::spawn(move || {
            installed.take_over(&machine.home);
            let mut watched = Vec::new();
            let mut _watch = None;
            loop {
                let survey = setup::survey_files(&machine);
                let files = [files_to_watch(&machine, survey.as_ref().ok()), installed.programs()].concat();
                // A folder that came or went needs a new watch, and a new watch one more look for what it missed.
                let wanted: Vec<_> = files
                    .iter()
                    .map(|file| (file.clone(), file.parent().is_some_and(|dir| dir.exists()), file.is_dir()))
                    .collect();
                if wanted != watched {
                    let wake = wake.clone();
                    _watch = Watch::start(files, Duration::from_secs(1), move || wake.send(()).ignore(HAS_ENDED)).ok();
                    watched = wanted;
                    continue;
                }
                let is_guarding = survey.as_ref().is_ok_and(|survey| survey.clients.iter().any(is_guarded));
                let mut trouble =
                    survey.map_or_else(|error| vec![in_agents(error.to_string())], |survey| drift(&survey));
                trouble.extend(broken_files(&machine));
                let notice = installed.look_again(&machine.home);
                trouble.extend(notice.map(|message| Trouble { message, screen: Screen::Settings }));
                let modes = Modes::now(&machine.home);
                report(Health { is_guarding, trouble, modes });
                if wakes.recv().is_err() {
                    return;
                }
                wakes.try_iter().for_each(drop);
            }
        });
        monitor
    }

    /// After the app itself has changed which files matter.
    pub fn look_again(&self) {
        self.wake.send(()).ignore(HAS_ENDED);
    }
}

fn files_to_watch(machine: &Machine, survey: Option<&Survey>) -> Vec<PathBuf> {
    let home = &machine.home;
    let mut files = vec![home.config(), home.maps(), home.backups(), home.sidecar(), guards::switched(home)];
    files.extend(setup::hook_settings(machine));
    for client in survey.iter().flat_map(|survey| &survey.clients) {
        let hooks = client.hooks.iter();
        let servers =
            client.servers.iter().filter(|it| matches!(it.state, ServerState::Guarded | ServerState::Drifted { .. }));
        files.extend(hooks.map(|hook| hook.file.clone()).chain(servers.map(|server| server.file.clone())));
    }
    files
}

fn drift(survey: &Survey) -> Vec<Trouble> {
    let mut trouble = Vec::new();
    for client in &survey.clients {
        trouble.extend(client.hooks.iter().filter_map(|hook| match &hook.state {
            HookState::Drifted { why } | HookState::SwitchedOff { why } => {
                Some(in_agents(format!("{} is not being checked: {why}", client.name)))
            }
            HookState::Outdated { why } | HookState::AtRisk { why } => {
                Some(in_agents(format!("{} is being checked, but {why}", client.name)))
            }
            _ => None,
        }));
        trouble.extend(client.servers.iter().filter_map(|server| match &server.state {
            ServerState::Drifted { why } => {
                Some(in_agents(format!("The server {} in {} is not guarded: {why}", server.name, client.name)))
            }
            _ => None,
        }));
    }
    trouble
}

fn in_agents(message: String) -> Trouble {
    Trouble { message, screen: Screen::Agents }
}

fn is_guarded(client: &ClientSurvey) -> bool {
    client.hooks.iter().any(|hook| hook.state.runs())
        || client.servers.iter().any(|server| server.state == ServerState::Guarded)
}

fn broken_files(machine: &Machine) -> Vec<Trouble> {
    let mut rules = handrail_gate::Rules::new(machine.home.clone());
    let own_maps = rules.folders(None).into_iter().take(1).flat_map(|folder| &folder.loaded().faults);
    let maps = own_maps.map(|fault| Trouble { message: fault.to_string(), screen: Screen::Rules });
    let settings = Config::load(&machine.home).err();
    maps.chain(settings.map(|error| Trouble { message: error.to_string(), screen: Screen::Settings })).collect()
}
