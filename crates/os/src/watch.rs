//! Reports changes to files, through the system's own notices and never by polling.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::SyncSender;
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use handrail_base::Ignore;
use handrail_base::sync::lock;
use handrail_home::Canonical;
use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

/// Watching ends when this is dropped.
pub struct Watch {
    _armed: Arc<Mutex<Armed>>,
}

/// The system watches a folder and not its name, so the watch is renewed when a name leads to another folder.
struct Armed {
    _watcher: RecommendedWatcher,
    is_stale: Arc<AtomicBool>,
    wake: SyncSender<()>,
}

impl Watch {
    /// Calls `changed` at most once per `pause`, after any of `paths`, or anything directly in one, has changed.
    pub fn start(paths: Vec<PathBuf>, pause: Duration, changed: impl Fn() + Send + 'static) -> notify::Result<Self> {
        let (wake, changes) = mpsc::sync_channel(1);
        let armed = Arc::new(Mutex::new(Armed::new(&paths, wake)?));
        let while_wanted = Arc::downgrade(&armed);
        std::thread::spawn(move || {
            while changes.recv().is_ok() {
                std::thread::sleep(pause);
                changes.try_iter().take(1).for_each(drop);
                let Some(armed) = while_wanted.upgrade() else { return };
                // First, so that `changed` sees whatever the new watch came too late for.
                lock(&armed).renew(&paths);
                drop(armed);
                changed();
            }
        });
        Ok(Self { _armed: armed })
    }
}

impl Armed {
    fn new(named: &[PathBuf], wake: SyncSender<()>) -> notify::Result<Self> {
        let real = named.iter().filter_map(|path| path.canonical().ok());
        let paths: BTreeSet<_> = named.iter().cloned().chain(real).collect();
        let (folders, is_stale) = (folders_of(&paths), Arc::new(AtomicBool::new(false)));
        let (wanted, stale, sender) = (paths.clone(), Arc::clone(&is_stale), wake.clone());
        let notice = move |event: notify::Result<Event>| {
            let Ok(event) = event else { return };
            let is_on_the_way = |changed: &PathBuf| wanted.iter().any(|path| path.starts_with(changed));
            let is_inside = |changed: &PathBuf| changed.parent().is_some_and(|folder| wanted.contains(folder));
            let may_have_moved = event.need_rescan() || event.paths.iter().any(is_on_the_way);
            stale.fetch_or(may_have_moved, Ordering::SeqCst);
            if may_have_moved || event.paths.iter().any(is_inside) {
                sender.try_send(()).ignore("a wake-up is waiting already");
            }
        };
        let mut watcher = RecommendedWatcher::new(notice, Config::default().with_event_kinds(EventKindMask::CORE))?;
        // One folder that cannot be watched must not cost us the others.
        let each = folders.iter().map(|folder| watcher.watch(folder, RecursiveMode::NonRecursive));
        let (gone, others): (Vec<_>, Vec<_>) = each.partition(|watched| watched.as_ref().is_err_and(is_not_found));
        others.into_iter().reduce(Result::or).unwrap_or(Ok(()))?;
        // A folder that went just now sends no event, so nothing else would bring another try.
        if !gone.is_empty() || folders_of(&paths) != folders {
            is_stale.store(true, Ordering::SeqCst);
            wake.try_send(()).ignore("a wake-up is waiting already");
        }
        Ok(Self { _watcher: watcher, is_stale, wake })
    }

    fn renew(&mut self, paths: &[PathBuf]) {
        if self.is_stale.load(Ordering::SeqCst)
            && let Ok(renewed) = Self::new(paths, self.wake.clone())
        {
            *self = renewed;
        }
    }
}

fn is_not_found(error: &notify::Error) -> bool {
    match &error.kind {
        notify::ErrorKind::Io(cause) => cause.kind() == std::io::ErrorKind::NotFound,
        kind => matches!(kind, notify::ErrorKind::PathNotFound),
    }
}

/// A file is watched through its folder, because programs save by replacing it.
fn folders_of(paths: &BTreeSet<PathBuf>) -> BTreeSet<PathBuf> {
    paths.iter().filter_map(|path| path.ancestors().find(|folder| folder.is_dir()).map(Path::to_owned)).collect()
}
