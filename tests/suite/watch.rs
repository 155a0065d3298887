//! Watching files, on which drift notices and a team's reports rest.

use std::fs;
use std::sync::mpsc;
use std::time::Duration;

use handrail_os::watch::Watch;

use crate::support::{PATIENCE, Sandbox};

#[test]
fn a_file_is_still_watched_after_its_folders_are_replaced() {
    let (sandbox, name) = (Sandbox::new(), "agent/hooks/settings.json");
    let (file, (sender, seen)) = (sandbox.write(name, ""), mpsc::channel());
    let read = file.clone();
    let tell = move || drop(sender.send(fs::read_to_string(&read).ok()));
    let watch = Watch::start(vec![file], Duration::from_millis(10), tell).unwrap();
    let await_sight = |wanted: Option<&str>| while seen.recv_timeout(PATIENCE).unwrap().as_deref() != wanted {};
    for round in 0..3 {
        fs::remove_dir_all(sandbox.home.join("agent")).unwrap();
        if round == 1 {
            await_sight(None);
        }
        for text in [format!("made {round}"), format!("edited {round}")] {
            sandbox.write(name, &text);
            await_sight(Some(&text));
        }
    }
    drop(watch);
    while seen.recv_timeout(PATIENCE).inspect_err(|end| assert_eq!(*end, mpsc::RecvTimeoutError::Disconnected)).is_ok()
    {
    }
}
