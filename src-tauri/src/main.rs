//! Handrail's tray app. It hosts the hub and gives it three channels: notifications, the tray and the window.
#![cfg_attr(windows, windows_subsystem = "windows")]

#[cfg(test)]
mod bindings;
mod commands;
mod health;
mod installed;
mod login_item;
mod notifications;
mod press;
mod tray;
mod window;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::OnceLock;

use anyhow::{Context, Result, bail};
use handrail_agents::setup::Machine;
use handrail_gate::services::Services;
use handrail_home::Home;
use handrail_hub::{Handle, Hub};
use handrail_hub_wire::Request;
use notifications::Notifications;
use tauri::{AppHandle, Manager, RunEvent};
use tray::Tray;
use window::Window;

const USAGE: &str = "usage: handrail-app [--background] [--home DIR]";

/// What every part of the app shares.
pub struct Core {
    pub home: Home,
    pub hub: Hub,
    pub health: health::Monitor,
    pub installed: installed::Installed,
}

impl Core {
    pub fn machine(&self) -> Machine {
        Machine::current(self.home.clone(), None)
    }
}

pub struct Channels {
    pub window: Handle<Window>,
    pub notifications: Handle<Notifications>,
    /// `None` where the system cannot show one.
    pub tray: Option<Handle<Tray>>,
}

static APP: OnceLock<AppHandle> = OnceLock::new();

/// Waits until Tauri has started. The hub starts first, so a channel's thread may be early.
pub fn app() -> &'static AppHandle {
    APP.wait()
}

pub fn channels() -> &'static Channels {
    app().state::<Channels>().inner()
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
        bail!("there is no display. Without a desktop, run `handrail hub` to receive asks in a terminal");
    }
    let home = Home::locate(moved_home)?;
    handrail_os::logging::start_for_app(&home);
    // The hub's lock is what keeps the app to one instance.
    let hub = match Hub::start(&home) {
        Err(handrail_hub::Error::AlreadyRunning) if in_background => return Ok(()),
        Err(handrail_hub::Error::AlreadyRunning) => {
            return Ok(handrail_hub_wire::request(&home.run(), Request::ShowWindow).map(drop)?);
        }
        started => started?,
    };
    let window = hub.add(Window::default());
    let notifications = hub.add(Notifications::new(home.clone(), hub.responder::<Notifications>()));
    tracing::info!(version = env!("CARGO_PKG_VERSION"), "started");
    let installed = installed::Installed::find()?;
    let health = health::Monitor::start(Machine::current(home.clone(), None), installed.clone(), show_health);
    let app = commands::register(tauri::Builder::default())
        .manage(Core { home, hub: hub.clone(), health, installed })
        .setup(move |app| {
            // Tauri would put it in the Dock, whatever the bundle's Info.plist says.
            #[cfg(target_os = "macos")]
            app.set_activation_policy(tauri::ActivationPolicy::Accessory);
            app.manage(window::Watches::default());
            let tray = Tray::new(app.handle(), hub.responder::<Tray>());
            let tray = tray.inspect_err(|error| tracing::warn!(%error, "cannot show the tray icon")).ok();
            if !in_background || tray.is_none() {
                window::open(app.handle(), None);
            } else {
                std::thread::spawn(|| {
                    if !tray::is_shown() {
                        window::open(crate::app(), None);
                    }
                });
            }
            notifications.send(Notifications::show_reviews);
            app.manage(Channels { window, notifications, tray: tray.map(|tray| hub.add(tray)) });
            APP.get_or_init(|| app.handle().clone());
            Ok(())
        })
        .build(tauri::generate_context!())?;
    app.run(|_, event| match event {
        // The last window closed. Only Quit gives a code.
        RunEvent::ExitRequested { code: None, api, .. } => api.prevent_exit(),
        #[cfg(target_os = "macos")]
        // Not on this thread, which another that is opening the window may be waiting for.
        RunEvent::Reopen { .. } => drop(std::thread::spawn(|| window::open(crate::app(), None))),
        _ => {}
    });
    Ok(())
}

fn show_health(health: health::Health) {
    let (for_window, for_notifications) = (health.clone(), health.clone());
    channels().window.send(move |window| window.set_health(for_window));
    channels().notifications.send(move |notifications| notifications.set_health(for_notifications));
    if let Some(tray) = &channels().tray {
        tray.send(move |tray| tray.set_health(health));
    }
}

fn say(line: &str) -> Result<()> {
    Ok(std::io::Write::write_all(&mut std::io::stdout(), format!("{line}\n").as_bytes())?)
}
