//! Diagnostics for Handrail's programs. Each program makes one call at its start, and then uses `tracing`.
//!
//! Every event becomes one redacted line. Events of other libraries are dropped, since they can contain whole requests.

use std::fs::OpenOptions;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{fs, io};

use handrail_base::sync::lock;
use handrail_base::{Ignore, redact, text};
use handrail_home::{Home, files};
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::{Targets, filter_fn};
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::{Layer, Registry, fmt};

const VARIABLE: &str = "HANDRAIL_LOG";
/// How the names of all our crates start.
const OURS: &str = "handrail";
const LONGEST_LINE: usize = 2000;
/// The app keeps two files of at most this size.
const MOST_FILE_BYTES: u64 = 512 << 10;

/// For the sidecar and the command line: logs to stderr under `HANDRAIL_LOG`, and otherwise does nothing.
pub fn start() {
    if let Some(chosen) = chosen_levels() {
        install(vec![(chosen, Sink::Stderr)]);
    }
}

/// Logs to stderr at `info`, unless `HANDRAIL_LOG` says otherwise.
pub fn start_for_server() {
    install(vec![(chosen_levels().unwrap_or_else(usual_levels), Sink::Stderr)]);
}

/// As [`start`], and always logs at `info` to the app's file, panics included.
pub fn start_for_app(home: &Home) {
    let on_stderr = chosen_levels().map(|chosen| (chosen, Sink::Stderr));
    install(on_stderr.into_iter().chain([(usual_levels(), Sink::File(app_log(home)))]).collect());
    let usual_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        tracing::error!("{panic}");
        usual_hook(panic);
    }));
}

/// The last lines of the app's log, oldest first. A file that cannot be read has none.
pub fn app_log_tail(home: &Home, count: usize) -> Vec<String> {
    let texts = [older(&app_log(home)), app_log(home)].map(|file| fs::read(file).unwrap_or_default());
    let mut lines: Vec<_> = String::from_utf8_lossy(&texts.concat()).lines().map(String::from).collect();
    lines.split_off(lines.len().saturating_sub(count))
}

fn app_log(home: &Home) -> PathBuf {
    home.root().join("logs").join("app.log")
}

fn older(log: &Path) -> PathBuf {
    log.with_extension("log.1")
}

fn usual_levels() -> Targets {
    Targets::new().with_target(OURS, LevelFilter::INFO)
}

/// `None` if the variable is unset or bad. A bad one is named on stderr.
fn chosen_levels() -> Option<Targets> {
    let value = std::env::var_os(VARIABLE).filter(|value| !value.is_empty())?;
    let value = value.to_string_lossy();
    let levels = parse_levels(&value);
    if levels.is_none() {
        let levels = "off, error, warn, info, debug or trace";
        Sink::Stderr
            .put(&format!("warning: {VARIABLE}={value} is ignored. Give {levels}, or a list such as warn,hub=debug"));
    }
    levels
}

fn parse_levels(value: &str) -> Option<Targets> {
    value.split(',').try_fold(Targets::new(), |levels, entry| {
        let (target, level) = entry.split_once('=').unwrap_or((OURS, entry));
        let (target, level) = (target.trim().replace('-', "_"), level.trim());
        if target.is_empty() || level.is_empty() {
            return None;
        }
        let target = if target.starts_with(OURS) { target } else { format!("{OURS}_{target}") };
        Some(levels.with_target(target, level.parse::<LevelFilter>().ok()?))
    })
}

fn install(outputs: Vec<(Targets, Sink)>) {
    let layer = |(levels, sink): (Targets, Sink)| {
        // Spans are kept at every level, so that a warning still names its check.
        let is_wanted = filter_fn(move |it| {
            if it.is_span() { it.target().starts_with(OURS) } else { levels.would_enable(it.target(), it.level()) }
        });
        fmt::layer().with_writer(move || sink.clone()).with_filter(is_wanted)
    };
    let subscriber = Registry::default().with(outputs.into_iter().map(layer).collect::<Vec<_>>());
    tracing::subscriber::set_global_default(subscriber).ignore("logging has been started already");
}

#[derive(Clone)]
enum Sink {
    Stderr,
    File(PathBuf),
}

impl Sink {
    fn put(&self, event: &str) {
        let line = text::one_line(&redact::text(event.trim_end()), LONGEST_LINE) + "\n";
        // A log that cannot be written has nowhere to say so, and `ignore` would log again.
        let _ = match self {
            Self::Stderr => io::stderr().write_all(line.as_bytes()),
            Self::File(path) => append(path, &line),
        };
    }
}

/// The formatter hands over each event in one write.
impl Write for Sink {
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        self.put(&String::from_utf8_lossy(event));
        Ok(event.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Opens the file for each line, so that it can be deleted at any time. If no room can be made, the line is dropped.
fn append(path: &Path, line: &str) -> io::Result<()> {
    static WRITING: Mutex<()> = Mutex::new(());
    let _writing = lock(&WRITING);
    let size = files::if_present(fs::metadata(path))?.map_or(0, |file| file.len());
    if size > MOST_FILE_BYTES {
        fs::remove_file(path)?;
    } else if size + line.len() as u64 > MOST_FILE_BYTES {
        fs::rename(path, older(path))?;
    }
    files::open_private(path, OpenOptions::new().append(true)).map_err(io::Error::other)?.write_all(line.as_bytes())
}
