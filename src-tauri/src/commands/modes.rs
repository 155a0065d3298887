use handrail_gate::Modes;
use handrail_hub::local_answer;
use handrail_journal::{Event, Journal};
use serde::Deserialize;
use tauri::AppHandle;
use ts_rs::TS;

use super::{Reply, blocking};
use crate::Core;

#[derive(Clone, Copy, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    DryRun,
    Approve,
    Monitor,
}

/// With no server, it is for everything.
#[tauri::command]
pub async fn modes_set(app: AppHandle, server: Option<String>, mode: Mode, on: bool) -> Reply<Modes> {
    blocking(app, move |core| set(core, server.as_deref(), mode, on).map(|()| Modes::now(&core.home))).await
}

fn set(core: &Core, server: Option<&str>, mode: Mode, on: bool) -> anyhow::Result<()> {
    let (key, name) = match mode {
        Mode::DryRun => ("dry_run", "dry run"),
        Mode::Approve => ("approve", "approve"),
        Mode::Monitor => ("monitor", "monitor mode"),
    };
    let at = server.map_or_else(|| vec![key], |server| vec!["servers", server, key]);
    handrail_user_files::set_setting(&core.home, &at, on.then_some(true.into()))?;
    core.health.look_again();
    let change = format!("turned {name} {} for {}", if on { "on" } else { "off" }, server.unwrap_or("everything"));
    Journal::new(&core.home).append(&Event::Standing { by: local_answer("window", None).by, change })?;
    Ok(())
}
