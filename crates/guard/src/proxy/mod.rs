//! Several MCP servers behind one entry. Nothing is decided here: each server stands behind a guard of its own.
//!
//! Each of the client's requests has a thread, so a server that hangs holds up only those who wait for it.

mod calls;
mod capabilities;
mod catalog;
mod from_client;
mod from_servers;
mod greeting;
mod link;
mod lists;
mod restart;

use std::collections::HashMap;
use std::io::Write;
use std::process::Command;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, OnceLock, mpsc};
use std::time::{Duration, Instant};

use crate::proxy::calls::{Active, Event};
use crate::proxy::catalog::Catalog;
use crate::proxy::from_servers::Question;
use crate::proxy::greeting::Greeting;
use crate::proxy::link::Link;
use crate::wire::{Key, Object, lock};

/// After the client hangs up, how long its last requests get to reach their guards, and those to end.
const TIME_TO_SEND: Duration = Duration::from_secs(10);
const TIME_TO_END: Duration = Duration::from_secs(15);

pub struct Upstream {
    pub name: String,
    /// The command that starts its guard, or why there is none.
    pub guard: Result<Command, String>,
}

struct Proxy {
    links: Vec<Link>,
    /// How long a list waits for one server.
    patience: Duration,
    greeting: OnceLock<Greeting>,
    /// The client has been answered `initialize`, and so takes requests and notices at any time.
    has_session: AtomicBool,
    catalog: Mutex<Catalog>,
    /// The client's requests that have not been answered or cancelled.
    active: Mutex<HashMap<Key, Active>>,
    /// Calls that wait for the client to come back with input, by the state that it was given.
    parked: Mutex<HashMap<String, Sender<Event>>>,
    /// Requests to the client, by their id.
    questions: Mutex<HashMap<u64, Question>>,
    /// The id and the filter of each open `subscriptions/listen`.
    listeners: Mutex<HashMap<Key, (String, Object)>>,
    /// The client's last `logging/setLevel`, for a server that joins after it.
    log_level: Mutex<Option<Object>>,
    numbers: AtomicU64,
    endings: Sender<Ending>,
}

#[derive(PartialEq)]
enum Ending {
    ClientClosed,
    Interrupted,
}

/// Relays until the client hangs up, and ends every guard.
pub fn run(upstreams: Vec<Upstream>, patience: Duration) {
    let (endings, ending) = mpsc::channel();
    watch_signals(endings.clone());
    let (links, outputs): (Vec<_>, Vec<_>) = upstreams.into_iter().map(Link::start).unzip();
    let proxy = Arc::new(Proxy {
        catalog: Mutex::new(Catalog::new(links.iter().map(|link| link.name.as_str()))),
        links,
        patience,
        greeting: OnceLock::new(),
        has_session: AtomicBool::new(false),
        active: Mutex::default(),
        parked: Mutex::default(),
        questions: Mutex::default(),
        listeners: Mutex::default(),
        log_level: Mutex::default(),
        numbers: AtomicU64::new(0),
        endings,
    });
    for (server, output) in outputs.into_iter().enumerate().filter_map(|(server, output)| Some((server, output?))) {
        proxy.spawn(move |proxy| proxy.keep_running(server, output));
    }
    proxy.spawn(|proxy| {
        proxy.read_client();
        let _ = proxy.endings.send(Ending::ClientClosed);
    });

    // False if a signal cuts the wait short.
    let wait_until = |patience: Duration, is_done: &dyn Fn() -> bool| {
        let started = Instant::now();
        while !is_done() && started.elapsed() < patience {
            if ending.recv_timeout(Duration::from_millis(5)) == Ok(Ending::Interrupted) {
                return false;
            }
        }
        true
    };
    let have_ended = || proxy.links.iter().all(Link::has_ended);
    let is_orderly = ending.recv() == Ok(Ending::ClientClosed)
        && wait_until(TIME_TO_SEND, &|| lock(&proxy.active).values().all(|request| request.is_sent));
    // A guard then drops what it holds, and gives its server time to answer the rest.
    proxy.links.iter().for_each(Link::close);
    if !is_orderly || !wait_until(TIME_TO_END, &|| have_ended() && lock(&proxy.active).is_empty()) {
        proxy.links.iter().for_each(Link::interrupt);
        wait_until(TIME_TO_END, &have_ended);
    }
    proxy.links.iter().for_each(Link::kill);
}

#[cfg(unix)]
fn watch_signals(endings: Sender<Ending>) {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    // Without handlers a signal simply kills the proxy, and each guard ends when its input does.
    let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGTERM]) else { return };
    std::thread::spawn(move || signals.forever().try_for_each(|_| endings.send(Ending::Interrupted)));
}

#[cfg(not(unix))]
fn watch_signals(_endings: Sender<Ending>) {}

impl Proxy {
    fn spawn(self: &Arc<Self>, work: impl FnOnce(&Arc<Self>) + Send + 'static) {
        let proxy = Arc::clone(self);
        std::thread::spawn(move || work(&proxy));
    }

    fn number(&self) -> u64 {
        self.numbers.fetch_add(1, Ordering::Relaxed)
    }

    fn tell_client(&self, message: &str) {
        let mut client = std::io::stdout().lock();
        if writeln!(client, "{message}").and_then(|()| client.flush()).is_err() {
            let _ = self.endings.send(Ending::Interrupted);
        }
    }
}
