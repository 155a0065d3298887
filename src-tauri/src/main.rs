//! Handrail's tray app. It hosts the hub and shows what the hub holds. Nothing is decided here.
#![cfg_attr(windows, windows_subsystem = "windows")]

mod attention;
#[cfg(test)]
mod bindings;
mod commands;
mod health;
mod installed;
mod login_item;
mod notifications;
mod preview;
mod reviews;
mod room;
mod tray;
mod window;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::mpsc;

use anyhow::{Context, Result, bail};
use attention::Event;
use handrail_agents::setup::Machine;
use handrail_gate::services::Services;
use handrail_home::Home;
use handrail_hub::Hub;
use handrail_hub_wire::Request;
use tauri::{Manager, RunEvent};

const USAGE: &str = "usage: handrail-app [--background] [--home DIR]";

/// What every part of the app shares.
pub struct Core {
    pub home: Home,
    pub hub: Hub,
    pub events: mpsc::Sender<Event>,
    pub health: health::Monitor,
    pub installed: installed::Installed,
}

impl Core {
    pub fn machine(&self) -> Machine {
        Machine::current(self.home.clone(), None)
    }
}

fn main() -> ExitCode {
    Services { ledger: handrail_spend::answer, team: Some(handrail_team::for_gate) }.provide();
    run().map(|()| ExitCode::SUCCESS).unwrap_or_else(|error| {
        tracing::error!("{error:#}");
        // A mistake in the command line comes before there is a log.
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn run() -> Result<()> {
    let (mut in_background, mut moved_home) = (false, None);
    let mut arguments = std::env::args_os().skip(1);
    while let Some(argument) = arguments.next() {
        match argument.to_string_lossy().as_ref() {
            "--background" => in_background = true,
            "--home" => moved_home = Some(PathBuf::from(arguments.next().context(USAGE)?)),
            "--version" | "-V" => return say(concat!("handrail-app ", env!("CARGO_PKG_VERSION"))),
            "--help" | "-h" => return say(USAGE),
            other => bail!("unknown argument `{other}`\n{USAGE}"),
        }
    }
    if cfg!(target_os = "linux") && ["DISPLAY", "WAYLAND_DISPLAY"].iter().all(|name| std::env::var_os(name).is_none()) {
        bail!("there is no display. Without a desktop, run `handrail hub` to take asks in a terminal");
    }
    let home = Home::locate(moved_home)?;
    handrail_os::logging::start_for_app(&home);
    let (events, inbox) = mpsc::channel();
    // The hub's lock is what keeps the app to one instance.
    let hub = match Hub::start(&home, attention::HubHost(events.clone())) {
        Err(handrail_hub::Error::AlreadyRunning) if in_background => return Ok(()),
        Err(handrail_hub::Error::AlreadyRunning) => {
            return Ok(handrail_hub_wire::request(&home.run(), Request::ShowWindow).map(drop)?);
        }
        started => started?,
    };
    tracing::info!(version = env!("CARGO_PKG_VERSION"), "started");
    let installed = installed::Installed::find()?;
    let health = health::Monitor::start(Machine::current(home.clone(), None), installed.clone(), events.clone());
    let app = commands::register(tauri::Builder::default())
        .manage(Core { home, hub, events, health, installed })
        .setup(move |app| {
            // Tauri would put it in the Dock, whatever the bundle's Info.plist says.
            #[cfg(target_os = "macos")]
            app.set_activation_policy(tauri::ActivationPolicy::Accessory);
            app.manage(window::Window::default());
            attention::start(app.handle(), inbox, in_background);
            Ok(())
        })
        .build(tauri::generate_context!())?;
    app.run(|_app, event| match event {
        // The last window closed. Only Quit gives a code.
        RunEvent::ExitRequested { code: None, api, .. } => api.prevent_exit(),
        #[cfg(target_os = "macos")]
        RunEvent::Reopen { .. } => window::open(_app, None),
        _ => {}
    });
    Ok(())
}

fn say(line: &str) -> Result<()> {
    Ok(std::io::Write::write_all(&mut std::io::stdout(), format!("{line}\n").as_bytes())?)
}
