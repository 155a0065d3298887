//! Notices when an agent is no longer guarded, or a map no longer loads.

use std::path::PathBuf;
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use handrail_clients::setup::{self, HookState, Machine, ServerState, Survey};
use handrail_store::config::Config;
use handrail_store::maps::Folder;
use serde::Serialize;
use ts_rs::TS;

use crate::attention::Event;
use crate::watch::Watch;
use crate::window::Screen;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Trouble {
    pub message: String,
    /// Where it can be mended.
    pub screen: Screen,
}

pub struct Monitor {
    wake: Sender<()>,
}

impl Monitor {
    pub fn start(machine: Machine, events: Sender<Event>) -> Self {
        let (wake, wakes) = mpsc::channel();
        let monitor = Self { wake: wake.clone() };
        std::thread::spawn(move || {
            refresh_sidecar(&machine);
            let mut watched = Vec::new();
            let mut _watch = None;
            loop {
                let survey = setup::survey(&machine);
                let files = files_to_watch(&machine, survey.as_ref().ok());
                // A folder that came or went needs a new watch, and a new watch one more look for what it missed.
                let wanted: Vec<_> = files
                    .iter()
                    .map(|file| (file.clone(), file.parent().is_some_and(|dir| dir.exists()), file.is_dir()))
                    .collect();
                if wanted != watched {
                    let wake = wake.clone();
                    _watch = Watch::start(files, Duration::from_secs(1), move || _ = wake.send(())).ok();
                    watched = wanted;
                    continue;
                }
                let mut trouble =
                    survey.map_or_else(|error| vec![in_agents(error.to_string())], |survey| drift(&survey));
                trouble.extend(broken_rules(&machine));
                if events.send(Event::Trouble(trouble)).is_err() || wakes.recv().is_err() {
                    return;
                }
                wakes.try_iter().for_each(drop);
            }
        });
        monitor
    }

    /// After the app itself has changed which files matter.
    pub fn look_again(&self) {
        let _ = self.wake.send(());
    }
}

/// The sidecar that came with this app.
pub fn bundled_sidecar() -> anyhow::Result<PathBuf> {
    let path = std::env::current_exe()?.with_file_name(format!("handrail{}", std::env::consts::EXE_SUFFIX));
    anyhow::ensure!(path.exists(), "Handrail's sidecar is missing from {}. Install Handrail again.", path.display());
    Ok(path)
}

/// After an upgrade, agents should launch the new sidecar.
fn refresh_sidecar(machine: &Machine) {
    let refresh = || Ok::<_, anyhow::Error>(setup::install_sidecar(&machine.home, &bundled_sidecar()?)?);
    if let Some(Err(error)) = machine.home.sidecar().exists().then(refresh) {
        eprintln!("cannot refresh the sidecar: {error:#}");
    }
}

fn files_to_watch(machine: &Machine, survey: Option<&Survey>) -> Vec<PathBuf> {
    let home = &machine.home;
    let mut files = vec![home.config(), home.maps(), home.backups(), home.sidecar()];
    for client in survey.iter().flat_map(|survey| &survey.clients) {
        let hooks = client.hooks.iter().filter(|hook| hook.state != HookState::Absent);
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

fn broken_rules(machine: &Machine) -> impl Iterator<Item = Trouble> {
    let mut maps = Folder::user(&machine.home);
    let faults: Vec<_> = maps.refresh(&machine.home).faults.iter().map(|fault| fault.error.to_string()).collect();
    faults
        .into_iter()
        .chain(Config::load(&machine.home).err().map(|error| error.to_string()))
        .map(|message| Trouble { message, screen: Screen::Rules })
}
