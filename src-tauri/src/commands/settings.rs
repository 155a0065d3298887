use std::path::PathBuf;

use auto_launch::{AutoLaunch, AutoLaunchBuilder};
use handrail_clients::setup::{self, UndoReach, UndoReport};
use handrail_store::Home;
use handrail_store::config::Config;
use handrail_store::journal::Journal;
use serde::Serialize;
use tauri::AppHandle;
use ts_rs::TS;

use super::{Reply, blocking};
use crate::attention::Event;

/// What never changes while the app runs.
#[derive(Serialize, TS)]
pub struct About {
    version: String,
    user_home: PathBuf,
    handrail_home: PathBuf,
}

/// The window calls this once its listeners are in place.
#[tauri::command]
pub async fn start(app: AppHandle) -> Reply<About> {
    blocking(app, |core| {
        let _ = core.events.send(Event::WindowReady);
        Ok(About {
            version: env!("CARGO_PKG_VERSION").into(),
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
}

#[tauri::command]
pub async fn settings(app: AppHandle) -> Reply<Preferences> {
    blocking(app, |core| {
        // A fault in the file reaches the window as trouble.
        let Config { keep_days, ask_wait, fail_closed, .. } = Config::load_for_check(&core.home).unwrap_or_default().0;
        let starts_at_login = login_item(&core.home)?.is_enabled()?;
        Ok(Preferences { starts_at_login, keep_days, ask_wait: ask_wait.as_secs(), fail_closed })
    })
    .await
}

#[tauri::command]
pub async fn settings_keep_days(app: AppHandle, days: u16) -> Reply<()> {
    blocking(app, move |core| {
        handrail_clients::set_setting(&core.home, &["journal", "keep_days"], Some(days.into()))?;
        Ok(Journal::new(&core.home).apply_retention()?)
    })
    .await
}

#[tauri::command]
pub async fn settings_start_at_login(app: AppHandle, on: bool) -> Reply<()> {
    blocking(app, move |core| set_start_at_login(&core.home, on)).await
}

#[tauri::command]
pub async fn test_notification(app: AppHandle) -> Reply<()> {
    blocking(app, |core| Ok(core.events.send(Event::TestNotification)?)).await
}

/// The home folder stays: it holds the person's rules, journal and backups.
#[tauri::command]
pub async fn remove_handrail(app: AppHandle) -> Reply<UndoReport> {
    blocking(app, |core| {
        let report = setup::undo(&core.machine(), UndoReach::All)?;
        core.health.look_again();
        set_start_at_login(&core.home, false)?;
        Ok(report)
    })
    .await
}

fn set_start_at_login(home: &Home, on: bool) -> anyhow::Result<()> {
    let item = login_item(home)?;
    match on {
        true => item.enable()?,
        false if item.is_enabled()? => item.disable()?,
        false => {}
    }
    Ok(())
}

fn login_item(home: &Home) -> anyhow::Result<AutoLaunch> {
    let mut arguments = vec!["--background".to_owned()];
    if home.is_moved() {
        arguments.extend(["--home".into(), quoted(&home.root().to_string_lossy())]);
    }
    let program = quoted(&std::env::current_exe()?.to_string_lossy());
    Ok(AutoLaunchBuilder::new().set_app_name("Handrail").set_app_path(&program).set_args(&arguments).build()?)
}

/// The library joins the words with spaces, except on macOS.
fn quoted(word: &str) -> String {
    match std::env::consts::OS {
        "macos" => word.to_owned(),
        "windows" => format!("\"{word}\""),
        // A desktop entry is unescaped twice: as a value, then as a command line.
        _ => {
            let escape = |word: String, letter| word.replace(letter, &format!("\\{letter}"));
            let word = ['\\', '"', '`', '$'].into_iter().fold(word.to_owned(), escape);
            format!("\"{}\"", word.replace('\\', "\\\\").replace('%', "%%"))
        }
    }
}
