//! The ceilings of what piles up in the home folder, and that no other code clears away.
//!
//! Whoever starts a new journal file applies them, so they apply without the app, and cost one check a day.

use std::cmp::Reverse;
use std::fs;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use handrail_base::Ignore;
use jiff::Timestamp;
use serde::Deserialize;

use crate::{Home, files, guards, pins, watched};

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
const MIB: u64 = 1 << 20;
/// An agent waits for the check that does this. What is left goes the next time.
const TIME_IN_A_CHECK: Duration = Duration::from_millis(250);
const MOST_CHECK_COPIES: usize = 4;
const CHECK_COPY_DAYS: u32 = 14;
/// For what is kept about a folder that is gone. It may only be on a disk that is not plugged in.
const ORPHAN_DAYS: u32 = 90;

/// For the entries of `folder` whose names start with `prefix`. The newest stay.
struct Ceiling {
    folder: &'static str,
    prefix: &'static str,
    days: Option<u32>,
    entries: usize,
    bytes: u64,
}

const fn ceiling(folder: &'static str, days: Option<u32>, entries: usize, mebibytes: u64) -> Ceiling {
    Ceiling { folder, prefix: "", days, entries, bytes: mebibytes * MIB }
}

const fn for_days(folder: &'static str, days: u32) -> Ceiling {
    Ceiling { folder, prefix: "", days: Some(days), entries: usize::MAX, bytes: u64::MAX }
}

const OUTBOX: Ceiling = ceiling("outbox", None, 50_000, 256);
const CEILINGS: [Ceiling; 16] = [
    // An index that is still in use is made again, which also renews its maps' last good copies.
    Ceiling { prefix: "maps-", ..ceiling("cache", Some(30), 500, 128) },
    ceiling("state/last-good", Some(180), 5000, 128),
    ceiling("state/pins", None, 5000, 512),
    ceiling("state/snapshots", Some(90), 5000, 1024),
    ceiling("state/receipts", None, 10_000, 512),
    ceiling("state/offers", None, 2000, 64),
    ceiling("state/offers-decided", None, 10_000, 128),
    ceiling("state/team-by-key", Some(90), 50, 1024),
    for_days("state/plan", 7),
    for_days("state/missed", 7),
    for_days("state/retries", 1),
    for_days("run/notes-1", 1),
    for_days("run/trails-1", 1),
    for_days("run/late-1", 1),
    // What a writer that was killed has left.
    Ceiling { prefix: ".handrail-", ..for_days("cache", 1) },
    Ceiling { prefix: ".handrail-", ..for_days("state", 1) },
];

struct Entry {
    path: PathBuf,
    changed: SystemTime,
    bytes: u64,
}

fn inside(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}

impl Entry {
    /// A folder counts with what lies directly in it.
    fn of(path: PathBuf) -> Option<Self> {
        let own = path.symlink_metadata().ok()?;
        let children = own.is_dir().then(|| inside(&path)).into_iter().flatten();
        let (mut changed, mut bytes) = (own.modified().ok()?, own.len());
        for child in children.filter_map(|child| child.symlink_metadata().ok()) {
            (changed, bytes) = (changed.max(child.modified().ok()?), bytes + child.len());
        }
        Some(Self { path, changed, bytes })
    }

    fn is_older(&self, days: u32, now: Timestamp) -> bool {
        let age = Timestamp::try_from(self.changed).map(|changed| now.duration_since(changed));
        age.is_ok_and(|age| Duration::try_from(age).is_ok_and(|age| age > DAY * days))
    }
}

fn newest_first(paths: impl Iterator<Item = PathBuf>) -> Vec<Entry> {
    let mut entries: Vec<_> = paths.filter_map(Entry::of).collect();
    entries.sort_by_key(|entry| Reverse(entry.changed));
    entries
}

/// Best effort: what cannot be removed now is tried again the next time. `now` is the time that retention goes by.
pub fn apply(home: &Home, now: Timestamp) {
    let deadline = Some(Instant::now() + TIME_IN_A_CHECK);
    CEILINGS.iter().for_each(|ceiling| ceiling.apply(home.root(), now, deadline));
    inside(&home.state().join("team-by-key")).for_each(|key| OUTBOX.apply(&key, now, deadline));
    forget_orphans(home, now);
    // Listing the guards clears away those that were killed. Only an empty folder can be removed after that.
    guards::all(home).for_each(drop);
    let servers = newest_first(inside(&home.run().join("guards")));
    servers
        .iter()
        .filter(|server| server.is_older(30, now))
        .for_each(|server| fs::remove_dir(&server.path).ignore("a folder that is not empty stays"));
    prune_check_copies(home, now, deadline);
}

impl Ceiling {
    fn apply(&self, root: &Path, now: Timestamp, deadline: Option<Instant>) {
        // The last good settings are the one copy that nothing renews.
        let is_mine = |name: &str| name.starts_with(self.prefix) && name != "config.toml";
        let paths = inside(&root.join(self.folder));
        let mut bytes = 0;
        let entries =
            newest_first(paths.filter(|path| path.file_name().is_some_and(|it| is_mine(&it.to_string_lossy()))));
        for (newer, entry) in entries.iter().enumerate() {
            bytes += entry.bytes;
            let is_over = newer >= self.entries || (newer > 0 && bytes > self.bytes);
            if is_over || self.days.is_some_and(|days| entry.is_older(days, now)) {
                remove(&entry.path, deadline);
            }
        }
    }
}

/// The pins of a project that is gone, and the candidates of a folder that is gone or no longer watched.
fn forget_orphans(home: &Home, now: Timestamp) {
    #[derive(Deserialize)]
    struct About {
        #[serde(alias = "root")]
        folder: PathBuf,
    }
    let folder_of = |entry: &Entry| Some(serde_json::from_slice::<About>(&fs::read(&entry.path).ok()?).ok()?.folder);
    let old_in = |folder: PathBuf| inside(&folder).filter_map(Entry::of).filter(|it| it.is_older(ORPHAN_DAYS, now));
    let is_gone = |folder: &Path| matches!(folder.try_exists(), Ok(false));
    for pins in old_in(pins::dir(home)).filter(|pins| folder_of(pins).is_some_and(|folder| is_gone(&folder))) {
        remove(&pins.path, None);
    }
    let Ok(roots) = watched::roots(home) else { return };
    // One watched folder may lie inside another.
    let is_left =
        |root: PathBuf| is_gone(&root) || !roots.iter().any(|it| it.starts_with(&root) || root.starts_with(it));
    for record in old_in(watched::dir(home).join("files")).filter(|record| folder_of(record).is_some_and(is_left)) {
        remove(&record.path, None);
        record.path.file_stem().into_iter().for_each(|key| remove(&watched::dir(home).join("copies").join(key), None));
    }
}

/// Removes the copies that check commands ran in, apart from the latest few of folders that are still watched.
pub fn prune_check_copies(home: &Home, now: Timestamp, deadline: Option<Instant>) {
    let Ok(roots) = watched::roots(home) else { return };
    let wanted: Vec<_> =
        roots.iter().filter(|root| root.exists()).map(|root| watched::check_copy(home, root)).collect();
    // Each check writes its log anew.
    let logs = newest_first(wanted.iter().map(|copy| copy.with_extension("log")));
    let kept: Vec<_> = logs.iter().take(MOST_CHECK_COPIES).filter(|log| !log.is_older(CHECK_COPY_DAYS, now)).collect();
    for lock in inside(&home.cache().join("review")).filter(|path| path.extension().is_some_and(|it| it == "lock")) {
        if !kept.iter().any(|log| log.path == lock.with_extension("log"))
            && let Ok(held) = File::open(&lock)
            && held.try_lock().is_ok()
            && discard(home, &lock.with_extension(""))
        {
            files::discard(&lock.with_extension("log"));
            files::discard(&lock);
        }
    }
    inside(&discarded(home)).for_each(|folder| remove(&folder, deadline));
}

fn discarded(home: &Home) -> PathBuf {
    home.cache().join("discarded")
}

/// Moves a folder out of use at once, so that a build never meets half of it. False if it is still there.
pub fn discard(home: &Home, folder: &Path) -> bool {
    files::create_private_dir(&discarded(home)).ignore("the move below fails too, and reports it");
    files::if_present(files::rename(folder, &discarded(home).join(crate::new_id()))).is_ok()
}

/// Follows no link, and stops at the deadline.
fn remove(path: &Path, deadline: Option<Instant>) {
    let is_in_time = || deadline.is_none_or(|deadline| Instant::now() < deadline);
    if !is_in_time() || fs::remove_file(path).is_ok() {
        return;
    }
    if path.symlink_metadata().is_ok_and(|found| found.is_dir()) {
        // Go, for one, makes the folders that it downloads read-only.
        #[cfg(unix)]
        fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o700))
            .ignore("what cannot be removed is tried again by the next pruning");
        inside(path).take_while(|_| is_in_time()).for_each(|child| remove(&child, deadline));
    }
    fs::remove_dir(path).ignore("the next pruning tries again");
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn home() -> (tempfile::TempDir, Home) {
        let dir = tempfile::tempdir().unwrap();
        let home = Home::new(dir.path().join("home"), dir.path().into());
        (dir, home)
    }

    fn put(path: &Path, text: &str, days_ago: u32) {
        files::replace_private(path, text.as_bytes(), files::Durability::Unsynced).unwrap();
        File::options().write(true).open(path).unwrap().set_modified(SystemTime::now() - DAY * days_ago).unwrap();
    }

    #[test]
    fn what_is_old_or_orphaned_goes_and_the_rest_stays() {
        let (dir, home) = home();
        watched::set(&home, dir.path(), true, || Ok(())).unwrap();
        let [here, gone] = [dir.path().to_owned(), dir.path().join("gone")];
        let cases = [
            ("cache/maps-old", json!({}), 31, false),
            ("cache/maps-new", json!({}), 29, true),
            ("cache/activity.sqlite", json!({}), 400, true),
            ("state/last-good/old.toml", json!({}), 181, false),
            ("state/last-good/config.toml", json!({}), 400, true),
            ("state/retries/ask-1.json", json!({}), 2, false),
            ("state/.handrail-half", json!({}), 2, false),
            ("state/trust.json", json!({}), 400, true),
            ("state/pins/shared.json", json!({"folder": null}), 400, true),
            ("state/pins/here.json", json!({"folder": here}), 400, true),
            ("state/pins/unplugged.json", json!({"folder": gone}), 10, true),
            ("state/pins/gone.json", json!({"folder": gone}), 91, false),
            ("state/review/files/here.json", json!({"root": here}), 400, true),
            ("state/review/copies/here/working/a", json!({}), 400, true),
            ("state/review/files/gone.json", json!({"root": gone}), 91, false),
            ("state/review/copies/gone/working/a", json!({}), 91, false),
        ];
        cases.iter().for_each(|(path, text, days, _)| put(&home.root().join(path), &text.to_string(), *days));
        // A busy machine may not get through it in the time of one check.
        (0..5).for_each(|_| apply(&home, Timestamp::now()));
        cases.iter().for_each(|(path, .., stays)| assert_eq!(home.root().join(path).exists(), *stays, "{path}"));
    }

    #[test]
    fn the_newest_stay_within_a_count_and_a_size() {
        for (entries, bytes, left) in [(3, 1000, 3), (9, 25, 2), (9, 1, 1)] {
            let (_dir, home) = home();
            (0..5).for_each(|days| put(&home.state().join(days.to_string()), "ten bytes.", days));
            Ceiling { entries, bytes, ..for_days("state", 99) }.apply(home.root(), Timestamp::now(), None);
            let stays: Vec<_> = (0..5).filter(|days| home.state().join(days.to_string()).exists()).collect();
            assert_eq!(stays, Vec::from_iter(0..left));
        }
    }

    #[cfg(unix)]
    #[test]
    fn a_check_copy_goes_unless_it_is_recent_or_in_use_and_no_link_is_followed() {
        let (dir, home) = home();
        let copy_of = |name: &str, days| {
            let root = dir.path().join(name);
            put(&root.join("source"), "", 0);
            watched::set(&home, &root, true, || Ok(())).unwrap();
            let copy = watched::check_copy(&home, &root);
            [copy.join("a"), copy.with_extension("log"), copy.with_extension("lock")]
                .iter()
                .for_each(|it| put(it, "", days));
            std::os::unix::fs::symlink(&root, copy.join("link")).unwrap();
            copy
        };
        let copies = [("recent", 1), ("old", 15), ("busy", 15), ("deleted", 1)].map(|(name, days)| copy_of(name, days));
        fs::remove_dir_all(dir.path().join("deleted")).unwrap();
        let busy = File::open(copies[2].with_extension("lock")).unwrap();
        busy.lock().unwrap();
        prune_check_copies(&home, Timestamp::now(), None);
        assert_eq!(copies.map(|copy| copy.exists()), [true, false, true, false]);
        assert!(dir.path().join("old/source").exists() && inside(&discarded(&home)).next().is_none());
    }
}
