//! Notices when an agent is no longer guarded, or a map no longer loads.

use std::path::PathBuf;
use std::sync::mpsc;
use std::sync::mpsc::{RecvTimeoutError, Sender};
use std::time::Duration;

use handrail_agents::setup;
use handrail_agents::setup::{Machine, ServerState, Survey};
use handrail_base::Ignore;
use handrail_gate::Modes;
use handrail_home::guards;
use handrail_installation::{Area, Diagnosis, health};
use handrail_os::watch::Watch;
use serde::Serialize;
use ts_rs::TS;

use crate::installed::Installed;
use crate::window::Screen;

const HAS_ENDED: &str = "the monitor has ended";
/// An agent that does not call its hook changes no file that is watched.
const LOOKS_FOR_SILENCE: Duration = Duration::from_secs(300);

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

impl From<Diagnosis> for Trouble {
    fn from(Diagnosis { area, message, .. }: Diagnosis) -> Self {
        let screen = match area {
            Area::Agents => Screen::Agents,
            Area::Rules => Screen::Rules,
            _ => Screen::Settings,
        };
        Self { message, screen }
    }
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
                let is_guarding = survey.as_ref().is_ok_and(|survey| survey.clients.iter().any(health::is_guarded));
                let mut trouble = match survey {
                    Ok(survey) => health::drift(&survey).into_iter().map(Trouble::from).collect(),
                    Err(error) => vec![Trouble { message: error.to_string(), screen: Screen::Agents }],
                };
                trouble.extend(health::own_file_errors(&machine.home).into_iter().map(Trouble::from));
                let notice = installed.look_again(&machine.home);
                trouble.extend(notice.map(|message| Trouble { message, screen: Screen::Settings }));
                let modes = Modes::now(&machine.home);
                report(Health { is_guarding, trouble, modes });
                let waited = wakes.recv_timeout(LOOKS_FOR_SILENCE);
                if waited == Err(RecvTimeoutError::Disconnected) {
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
