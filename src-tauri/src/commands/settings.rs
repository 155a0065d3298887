use std::path::PathBuf;

use handrail_agents::setup;
use handrail_agents::setup::{UndoReach, UndoReport};
use handrail_home::config::Config;
use handrail_journal::Journal;
use serde::Serialize;
use tauri::AppHandle;
use ts_rs::TS;

use super::{Reply, blocking};
use crate::notifications::Notifications;
use crate::window::Window;
use crate::{channels, login_item};

/// What never changes while the app runs.
#[derive(Serialize, TS)]
pub struct About {
    version: String,
    /// The name under which this person's answers are recorded.
    user: String,
    user_home: PathBuf,
    handrail_home: PathBuf,
}

/// The window calls this once its listeners are in place.
#[tauri::command]
pub async fn start(app: AppHandle) -> Reply<About> {
    blocking(app, |core| {
        channels().window.send(Window::tell_health);
        Ok(About {
            version: env!("CARGO_PKG_VERSION").into(),
            user: handrail_hub::local_answer("window", None).by,
            user_home: core.home.user().into(),
            handrail_home: core.home.root().into(),
        })
    })
    .await
}

#[derive(Serialize, TS)]
pub struct Preferences {
    starts_at_login: bool,
    keep_days: u64,
    ask_wait: u64,
    fail_closed: bool,
    fail_open: bool,
}

#[tauri::command]
pub async fn settings(app: AppHandle) -> Reply<Preferences> {
    blocking(app, |core| {
        // An error in the file reaches the window as trouble.
        let Config { keep_days, ask_wait, fail_closed, fail_open, .. } =
            Config::load_for_check(&core.home).unwrap_or_default().0;
        let starts_at_login = login_item::is_on(&core.installed.app, &core.home)?;
        Ok(Preferences { starts_at_login, keep_days, ask_wait: ask_wait.as_secs(), fail_closed, fail_open })
    })
    .await
}

#[tauri::command]
pub async fn settings_keep_days(app: AppHandle, days: u16) -> Reply<()> {
    blocking(app, move |core| {
        handrail_user_files::set_setting(&core.home, &["journal", "keep_days"], Some(days.into()))?;
        Ok(Journal::new(&core.home).apply_retention()?)
    })
    .await
}

#[tauri::command]
pub async fn settings_start_at_login(app: AppHandle, on: bool) -> Reply<()> {
    blocking(app, move |core| login_item::set(&core.installed.app, &core.home, on)).await
}

#[tauri::command]
pub async fn test_notification(app: AppHandle) -> Reply<()> {
    blocking(app, |_| {
        channels().notifications.send(Notifications::show_test);
        Ok(())
    })
    .await
}

#[derive(Serialize, TS)]
pub struct Removed {
    report: UndoReport,
    keys_left: Vec<String>,
}

/// The home folder stays: it contains the person's rules and journal.
#[tauri::command]
pub async fn remove_handrail(app: AppHandle) -> Reply<Removed> {
    blocking(app, |core| {
        let mut report = setup::undo(&core.machine(), UndoReach::All)?;
        core.health.look_again();
        let keys_left = handrail_installation::removal::forget_keys(&core.home);
        report.backup.take_if(|folder| !folder.exists());
        login_item::set(&core.installed.app, &core.home, false)?;
        Ok(Removed { report, keys_left })
    })
    .await
}
