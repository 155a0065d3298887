//! Starting at login.

use std::fs;
use std::path::Path;

use anyhow::Result;
use auto_launch::{AutoLaunch, AutoLaunchBuilder, WindowsEnableMode};
use handrail_agents::setup::version_of;
use handrail_home::Home;

pub fn is_on(app: &Path, home: &Home) -> Result<bool> {
    Ok(item(app, home)?.is_enabled()?)
}

pub fn set(app: &Path, home: &Home, on: bool) -> Result<()> {
    let item = item(app, home)?;
    match on {
        true => item.enable()?,
        false if item.is_enabled()? => item.disable()?,
        false => {}
    }
    Ok(())
}

/// Points a Linux desktop's entry at `app`, if the one that it starts is gone or older, as after a move from a checkout to
/// the package. The rest of the entry may be the person's own, and stays.
pub fn repair(app: &Path, home: &Home) -> Result<()> {
    let file = home.user().join(".config/autostart/Handrail.desktop");
    let Ok(entry) = fs::read_to_string(&file) else { return Ok(()) };
    let started = entry.lines().find_map(|line| Some(line.strip_prefix("Exec=\"")?.split_once('"')?.0));
    let is_plain_path = |word: &&str| word.ends_with("/handrail-app") && !word.contains(['\\', '%']);
    let Some(started) = started.filter(is_plain_path).filter(|started| Path::new(started) != app) else {
        return Ok(());
    };
    if version_of(Path::new(started)) < env!("CARGO_PKG_VERSION").parse().ok() {
        let line = |program: &str| format!("Exec={}", quoted(program));
        fs::write(file, entry.replacen(&line(started), &line(&app.to_string_lossy()), 1))?;
    }
    Ok(())
}

fn item(app: &Path, home: &Home) -> Result<AutoLaunch> {
    let mut arguments = vec!["--background".to_owned()];
    if home.is_moved() {
        arguments.extend(["--home".into(), quoted(&home.root().to_string_lossy())]);
    }
    let program = quoted(&app.to_string_lossy());
    let mut item = AutoLaunchBuilder::new();
    // By default an administrator's item would start the app for every user of the machine.
    item.set_windows_enable_mode(WindowsEnableMode::CurrentUser);
    Ok(item.set_app_name("Handrail").set_app_path(&program).set_args(&arguments).build()?)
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
