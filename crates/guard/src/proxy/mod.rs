//! Several MCP servers behind one entry. Nothing is decided here: each server stands behind a guard of its own.
//!
//! Each of the client's requests has a thread, so a server that hangs delays only those who wait for it.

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
use std::sync::{Arc, Condvar, Mutex, OnceLock};
use std::time::Duration;

use handrail_base::Ignore;
use handrail_base::sync::lock;
use handrail_mcp_wire::{Key, Object};
use handrail_os::ending;

use crate::proxy::calls::{Active, Event};
use crate::proxy::catalog::Catalog;
use crate::proxy::from_servers::Question;
use crate::proxy::greeting::Greeting;
use crate::proxy::link::Link;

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
    /// Wakes whoever waits for a change in `active`, or for the proxy's end.
    changed: Arc<Changes>,
}

/// Lets threads wait for a condition that other threads bring about.
#[derive(Default)]
struct Changes {
    lock: Mutex<()>,
    happened: Condvar,
    client_has_ended: AtomicBool,
    is_interrupted: AtomicBool,
}

impl Changes {
    /// ClientRequest it after the change, without the lock on `active` or on a guard's process.
    fn announce(&self) {
        let _lock = lock(&self.lock);
        self.happened.notify_all();
    }

    fn interrupt(&self) {
        self.is_interrupted.store(true, Ordering::SeqCst);
        self.announce();
    }

    fn wait_until(&self, patience: Duration, is_done: impl Fn() -> bool) {
        let waited = self.happened.wait_timeout_while(lock(&self.lock), patience, |()| !is_done());
        waited.ignore("the lock guards no data");
    }
}

/// Relays until the client hangs up, and ends every guard.
pub fn run(upstreams: Vec<Upstream>, patience: Duration) {
    let changed = Arc::new(Changes::default());
    let signalled = Arc::clone(&changed);
    ending::on_interrupt(move || signalled.interrupt())
        .ignore("a signal then kills the proxy, and each guard ends when its input does");
    let (links, outputs): (Vec<_>, Vec<_>) = upstreams.into_iter().map(|it| Link::start(it, &changed)).unzip();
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
        changed: Arc::clone(&changed),
    });
    for (server, output) in outputs.into_iter().enumerate().filter_map(|(server, output)| Some((server, output?))) {
        proxy.spawn(move |proxy| proxy.keep_running(server, output));
    }
    proxy.spawn(|proxy| {
        proxy.read_client();
        proxy.changed.client_has_ended.store(true, Ordering::SeqCst);
        proxy.changed.announce();
    });

    // False if a signal cuts the wait short.
    let wait_until = |patience, is_done: &dyn Fn() -> bool| {
        changed.wait_until(patience, || is_done() || changed.is_interrupted.load(Ordering::SeqCst));
        !changed.is_interrupted.swap(false, Ordering::SeqCst)
    };
    let have_ended = || proxy.links.iter().all(Link::has_ended);
    let is_orderly = wait_until(Duration::MAX, &|| changed.client_has_ended.load(Ordering::SeqCst))
        && wait_until(TIME_TO_SEND, &|| lock(&proxy.active).values().all(|request| request.is_sent));
    // A guard then drops the calls that wait for approval, and gives its server time to answer the rest.
    proxy.links.iter().for_each(Link::close);
    if !is_orderly || !wait_until(TIME_TO_END, &|| have_ended() && lock(&proxy.active).is_empty()) {
        proxy.links.iter().for_each(Link::interrupt);
        wait_until(TIME_TO_END, &have_ended);
    }
    proxy.links.iter().for_each(Link::kill);
}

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
            self.changed.interrupt();
        }
    }
}
