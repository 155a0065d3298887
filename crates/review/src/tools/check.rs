//! Runs the user's check command on an overlay copy. Whatever goes wrong is a diagnostic, and blocks nothing.

use std::collections::BTreeMap;
use std::fs::{File, OpenOptions};
use std::io;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use handrail_base::{Ignore, redact, sync};
use handrail_home::{AtPath, Canonical, files, places, pruning, watched};
use handrail_journal as journal;
use handrail_os::programs::Tree;

use crate::tools::overlay::Overlay;
use crate::tools::{Desk, Result, status};
use crate::{CheckReport, launch};

/// Of its start and of its end: compilers put the first error first, and test runners their summary last.
const KEPT_BYTES: u64 = 8 << 10;
/// With what the checks have built in it. The next check starts cold.
const LARGEST_COPY_BYTES: u64 = 16 << 30;
const MOST_OUTPUT_BYTES: u64 = 256 << 20;

/// `None` if the user has set no command.
pub fn run(desk: &Desk) -> Option<CheckReport> {
    let line = desk.check.as_deref()?;
    let (passed, ending, output) =
        try_run(desk, line).unwrap_or_else(|error| (false, "could not be run".to_owned(), error.to_string()));
    Some(CheckReport {
        command: redact::text(line).into_owned(),
        passed,
        ending,
        output: redact::text(&output).into_owned(),
    })
}

fn try_run(desk: &Desk, line: &str) -> Result<(bool, String, String)> {
    let (home, root) = (&desk.root.home, &desk.root.path);
    // A build needs the manifests that lie above a watched `src`.
    let repository = places::repository(root).map(PathBuf::from).and_then(|path| path.canonical().ok());
    let contains_home = |path: &PathBuf| {
        [home.user(), home.root()].iter().any(|it| it.canonical().is_ok_and(|it| it.starts_with(path)))
    };
    let project = repository.filter(|path| !contains_home(path)).unwrap_or_else(|| root.clone());
    let inside = root.strip_prefix(&project).unwrap_or(Path::new(""));

    let dir = watched::check_copy(home, root);
    let (copy, log_path) = (dir.join(project.file_name().unwrap_or_default()), dir.with_extension("log"));
    let lock = files::open_private(&dir.with_extension("lock"), OpenOptions::new().write(true))?;
    lock.lock().at("lock", &dir)?;
    let mut snapshots = BTreeMap::new();
    for (file, staged) in status::waiting(desk)?.iter().filter_map(|review| review.open(home).ok()) {
        if let Ok(path) = file.target.real().strip_prefix(&project) {
            snapshots.insert(path.to_owned(), file.kept(&staged.staged_hash)?);
        }
    }
    let mut kept = sync::lock(&desk.kept_copy);
    kept.overlay.update(&project, &copy, &snapshots)?;

    let log = files::open_private(&log_path, OpenOptions::new().write(true).truncate(true))?;
    let started = Instant::now();
    let (passed, ending) = execute(line, &copy.join(inside), &log, desk.check_timeout).at("run the check in", &copy)?;
    let output = start_and_end(&log_path).at("read", &log_path)?;
    log.set_len(0).ignore("the next check empties the log");
    let real_copy = copy.canonical().unwrap_or(copy);
    if kept.is_too_large(&dir, started.elapsed()) {
        pruning::discard(home, &dir);
    }
    pruning::prune_check_copies(home, journal::retention_time(home), None);
    let mut output = output.replace(&places::text(&real_copy), &places::text(&project));
    if cfg!(windows) {
        let [copy, project] = [&real_copy, &project].map(|path| path.to_string_lossy());
        output = output.replace(&*copy, &project);
    }
    Ok((passed, ending, output))
}

/// What a server remembers about the copy between checks.
#[derive(Default)]
pub struct KeptCopy {
    overlay: Overlay,
    /// How much longer checks may run before the copy is measured again.
    until_measured: Duration,
}

impl KeptCopy {
    /// Measuring looks at every file. The copy only grows while a check runs, so measuring gets a tenth of that time.
    fn is_too_large(&mut self, folder: &Path, check_took: Duration) -> bool {
        self.until_measured = self.until_measured.saturating_sub(check_took);
        if !self.until_measured.is_zero() {
            return false;
        }
        let started = Instant::now();
        let entries = ignore::WalkBuilder::new(folder).standard_filters(false).build().flatten();
        let bytes: u64 = entries.filter_map(|entry| entry.metadata().ok()).map(|found| found.len()).sum();
        self.until_measured = started.elapsed() * 10;
        bytes > LARGEST_COPY_BYTES
    }
}

fn execute(line: &str, folder: &Path, log: &File, patience: Duration) -> io::Result<(bool, String)> {
    let mut command = launch::shell(line);
    // Without the ceiling, git would find a repository that contains Handrail's home.
    command.current_dir(folder).env("NO_COLOR", "1").env("GIT_CEILING_DIRECTORIES", folder.parent().unwrap_or(folder));
    command.stdout(log.try_clone()?).stderr(log.try_clone()?);
    let mut tree = Tree::spawn(command)?;
    let started = Instant::now();
    let ended = loop {
        match tree.try_wait()?.map(|status| status.code()) {
            Some(Some(0)) => break (true, "passed".to_owned()),
            Some(Some(code)) => break (false, format!("exited with {code}")),
            Some(None) => break (false, "was killed".to_owned()),
            None if started.elapsed() > patience => {
                break (false, format!("was stopped after {} s", patience.as_secs()));
            }
            None if log.metadata()?.len() > MOST_OUTPUT_BYTES => {
                break (false, "was stopped for printing too much".into());
            }
            None => {
                std::thread::sleep((started.elapsed() / 4).clamp(Duration::from_millis(1), Duration::from_millis(20)))
            }
        }
    };
    tree.kill();
    Ok(ended)
}

fn start_and_end(path: &Path) -> io::Result<String> {
    let mut file = File::open(path)?;
    let (length, mut bytes) = (file.metadata()?.len(), Vec::new());
    if let Some(left_out) = length.checked_sub(2 * KEPT_BYTES).filter(|left_out| *left_out > 0) {
        file.by_ref().take(KEPT_BYTES).read_to_end(&mut bytes)?;
        bytes.extend(format!("\n… [{left_out} more bytes]\n").bytes());
        file.seek(SeekFrom::Start(length - KEPT_BYTES))?;
    }
    file.take(2 * KEPT_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).replace("\r\n", "\n"))
}
