//! Reports changes to files, through the system's own notices and never by polling.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

/// Watching ends when this is dropped.
pub struct Watch {
    _watcher: RecommendedWatcher,
}

impl Watch {
    /// Calls `changed` at most once per `pause`, after any of `paths`, or anything directly in one, has changed.
    pub fn start(paths: Vec<PathBuf>, pause: Duration, changed: impl Fn() + Send + 'static) -> notify::Result<Self> {
        let real: Vec<_> = paths.iter().filter_map(|path| path.canonicalize().ok()).collect();
        let paths: BTreeSet<_> = paths.into_iter().chain(real).collect();
        // A file is watched through its folder, because programs save by replacing it.
        let nearest_folder = |path: &PathBuf| path.ancestors().find(|folder| folder.is_dir()).map(Path::to_owned);
        let folders: BTreeSet<_> = paths.iter().filter_map(nearest_folder).collect();

        let (sender, changes) = mpsc::sync_channel(1);
        let concerns_us = move |changed: &PathBuf| {
            paths.iter().any(|path| path.starts_with(changed) || changed.parent() == Some(path))
        };
        let notice = move |event: notify::Result<Event>| {
            if event.is_ok_and(|event| event.need_rescan() || event.paths.iter().any(&concerns_us)) {
                let _ = sender.try_send(());
            }
        };
        let mut watcher = RecommendedWatcher::new(notice, Config::default().with_event_kinds(EventKindMask::CORE))?;
        for folder in folders {
            // One folder that cannot be watched must not cost us the others.
            let _ = watcher.watch(&folder, RecursiveMode::NonRecursive);
        }
        std::thread::spawn(move || {
            while changes.recv().is_ok() {
                std::thread::sleep(pause);
                let _ = changes.try_recv();
                changed();
            }
        });
        Ok(Self { _watcher: watcher })
    }
}
