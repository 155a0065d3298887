//! Accepts connections without ever using up the process's file descriptors.
//!
//! Each open ask uses one. If asks took the last ones, nobody could connect to answer them, and no answer could be
//! journaled. So the last few are kept for short requests, which are then served one at a time.

use std::fs::File;
use std::sync::Arc;
use std::time::Duration;

use handrail_base::Ignore;
use handrail_hub_wire::socket;
use handrail_hub_wire::socket::{Listener, Stream};

use crate::asks::{Command, Commands};
use crate::warnings::Warning;

/// How long a connection may stay silent before it has made its request.
const TIME_TO_SPEAK: Duration = Duration::from_secs(10);
/// Less while the others wait for it.
const TIME_TO_SPEAK_WHEN_SHORT: Duration = Duration::from_millis(500);
const TIME_TO_RECOVER: Duration = Duration::from_millis(100);
/// For one connection, and the journal's two files.
const SPARES: usize = 3;

/// `serve` is also told if descriptors are short, and why. It must then refuse whatever would wait.
pub fn start(
    listener: Listener,
    commands: Commands,
    serve: impl Fn(Stream, Option<&str>) -> std::io::Result<()> + Send + Sync + 'static,
) {
    let serve = Arc::new(serve);
    let warn = move |cause: String| commands.send(Command::Warn(Warning::Connections(cause)));
    std::thread::spawn(move || {
        // Given up when something else in the process has taken all the others.
        let mut spares = spare_descriptors();
        loop {
            let stream = match socket::accept(&listener) {
                Ok(stream) => stream,
                Err(error) => {
                    warn(shortage().unwrap_or_else(|| format!("Handrail cannot accept connections: {error}")));
                    if std::mem::take(&mut spares).is_empty() {
                        std::thread::sleep(TIME_TO_RECOVER);
                    }
                    continue;
                }
            };
            if let Some(cause) = shortage() {
                warn(cause.clone());
                socket::set_patience(&stream, Some(TIME_TO_SPEAK_WHEN_SHORT));
                serve(stream, Some(&cause)).ignore("the client sees its connection fail");
                continue;
            }
            if spares.is_empty() {
                spares = spare_descriptors();
            }
            socket::set_patience(&stream, Some(TIME_TO_SPEAK));
            let serve = Arc::clone(&serve);
            if let Err(error) = std::thread::Builder::new().spawn(move || serve(stream, None)) {
                warn(format!("Handrail cannot start a thread, so it cannot receive asks: {error}"));
            }
        }
    });
}

fn spare_descriptors() -> Vec<File> {
    (0..SPARES).filter_map(|_| File::open("/dev/null").ok()).collect()
}

/// Desktops start programs with as few as 256.
#[cfg(unix)]
pub fn raise_limit() {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
    const WANTED: u64 = 4096;
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    if current.is_some_and(|current| current < WANTED) {
        setrlimit(Resource::Nofile, Rlimit { current: Some(WANTED.min(maximum.unwrap_or(WANTED))), maximum })
            .ignore("a shortage is reported when it comes");
    }
}

/// What to tell the person, if only the reserve is left.
#[cfg(unix)]
pub fn shortage() -> Option<String> {
    use std::os::fd::AsRawFd;

    use rustix::process::{Resource, getrlimit};
    const MOST_RESERVED: u64 = 32;
    let limit = getrlimit(Resource::Nofile).current?;
    let is_short = match File::open("/dev/null") {
        // A new descriptor gets the lowest number that is free.
        Ok(probe) => u64::from(probe.as_raw_fd().unsigned_abs()) >= limit - MOST_RESERVED.min(limit / 4),
        Err(error) => error.kind() != std::io::ErrorKind::NotFound,
    };
    is_short.then(|| {
        format!(
            "Handrail is out of file descriptors (its limit is {limit}), so it refuses new asks. Answer the open \
             ones, or start it with a higher `ulimit -n`"
        )
    })
}

#[cfg(not(unix))]
pub fn raise_limit() {}

/// Windows has no such limit.
#[cfg(not(unix))]
pub fn shortage() -> Option<String> {
    None
}
