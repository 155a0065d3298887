//! Joins the client to the server, one thread for each direction, and ends both in good order.

use std::io::{BufReader, Write};
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::{Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use handrail_gate::Gate;
use handrail_home::Home;

use crate::calls::{Calls, Forwarded};
use crate::details::Details;
use crate::folders::Folders;
use crate::framing::{Frame, Lines};
use crate::from_client::FromClient;
use crate::late::Late;
use crate::message::{INTERNAL_ERROR, Key};
use crate::payments::Payments;
use crate::pipes::ClientInput;
use crate::server::{Input, Server, SpawnError, Upstream};
use crate::watch::Watcher;
use crate::{from_server, pipes, replies};

const PIPE_BUFFER_BYTES: usize = 64 << 10;
/// After the client hangs up, how long the server gets to answer what it was sent, and then to exit.
const TIME_TO_ANSWER: Duration = Duration::from_secs(10);
const TIME_TO_EXIT: Duration = Duration::from_secs(1);

pub struct Options {
    /// The name that maps know this server by.
    pub server: String,
    /// Where a remote server is.
    pub host: Option<String>,
    pub agent: Option<String>,
    /// `None` takes the wait from the settings.
    pub ask_wait: Option<Duration>,
    /// How long the look-ups of one call may take together.
    pub timeout: Duration,
    /// The guard's id among those that are running.
    pub registered_as: Option<String>,
    /// Add how each call was decided to its result.
    pub decision_meta: bool,
}

pub struct Relay {
    pub options: Options,
    pub calls: Mutex<Calls>,
    pub folders: Folders,
    pub watcher: Watcher,
    pub details: Details,
    pub late: Late,
    pub payments: Payments,
    /// Held while a client's message is handled, and while a held call is let go.
    pub turn: Mutex<()>,
    /// While a call is held: all that was read from the client has been handled.
    pub awaits_client: AtomicBool,
    pub client_has_ended: AtomicBool,
    to_server: Mutex<Option<Input>>,
    events: Sender<Event>,
}

#[derive(PartialEq)]
enum Event {
    ClientClosed,
    /// The client hung up some time ago, and the server has still not taken what it sent.
    ClientGone,
    ServerClosed,
    /// A child of ours has changed state, and may have exited.
    ChildChanged,
    Interrupted,
}

/// Relays until either side ends, and gives the exit code.
pub fn run(
    home: Home,
    of_gate: handrail_gate::Options,
    options: Options,
    upstream: Upstream,
) -> Result<u8, SpawnError> {
    let (sender, events) = mpsc::channel();
    watch_signals(sender.clone());
    watch_client(sender.clone());
    let folders = Folders::of(&upstream);
    let (mut server, stdin, stdout) = Server::start(upstream)?;
    let to_server = Mutex::new(Some(stdin));
    let relay = Arc::new(Relay {
        details: Details::new(options.decision_meta),
        late: Late::new(&home),
        payments: Payments::new(&home, &options),
        options,
        calls: Mutex::default(),
        folders,
        watcher: Watcher::new(of_gate.entrance.server().cloned()),
        turn: Mutex::default(),
        awaits_client: AtomicBool::new(false),
        client_has_ended: AtomicBool::new(false),
        to_server,
        events: sender,
    });

    let gate = Gate::new(home, handrail_gate::Options { session: Some(relay.late.session.clone()), ..of_gate });
    let mut from_client = FromClient::new(Arc::clone(&relay), gate);
    pump(&relay, ClientInput(Arc::clone(&relay)), Event::ClientClosed, move |relay, frame| {
        let _turn = lock(&relay.turn);
        from_client.handle(frame);
    });
    let server_output = pump(&relay, stdout, Event::ServerClosed, from_server::handle);

    let ending = events.iter().find(|event| *event != Event::ChildChanged || server.exit_status().is_some());
    let server_ended_first = matches!(ending, Some(Event::ServerClosed | Event::ChildChanged));
    let mut unanswered = relay.drop_held_calls();
    // A write that is stuck holds this lock, and ends when the server does.
    drop(relay.to_server.try_lock().map(|mut stdin| stdin.take()));
    if ending == Some(Event::ClientClosed) {
        wait_for_answers(&relay, &mut server, &events);
    }
    let status = server.wait_for_exit(TIME_TO_EXIT);
    server.end();
    let mut is_interrupted = ending == Some(Event::Interrupted);
    is_interrupted |= wait_for(&server_output, if is_interrupted { TIME_TO_EXIT } else { TIME_TO_ANSWER }, &events);

    relay.payments.end();
    unanswered.extend(lock(&relay.calls).forwarded.drain().map(|(_, request)| request.raw_id));
    if !is_interrupted {
        let how = status.map_or_else(|| "it was stopped".to_owned(), |status| status.to_string());
        let why = format!("The server `{}` ended before it answered ({how}).", relay.options.server);
        // On a thread, because a client that reads no more would keep the guard for ever.
        let reply = move |raw_id: String| relay.reply(replies::error(&raw_id, INTERNAL_ERROR, &why));
        wait_for(&std::thread::spawn(|| unanswered.into_iter().for_each(reply)), TIME_TO_ANSWER, &events);
    }
    let code = status.and_then(|status| u8::try_from(status.code()?).ok());
    Ok(code.unwrap_or(u8::from(server_ended_first)))
}

fn pump(
    relay: &Arc<Relay>,
    input: impl std::io::Read + Send + 'static,
    closed: Event,
    mut handle: impl FnMut(&Relay, Frame) + Send + 'static,
) -> JoinHandle<()> {
    let relay = Arc::clone(relay);
    std::thread::spawn(move || {
        let input = BufReader::with_capacity(PIPE_BUFFER_BYTES, input);
        // After a panic the guard ends, so that the client is not left waiting on a relay with one direction.
        let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            let mut lines = Lines::new(input);
            while let Some(frame) = lines.next() {
                handle(&relay, frame);
            }
        }));
        let _ = relay.events.send(closed);
    })
}

fn wait_for_answers(relay: &Relay, server: &mut Server, events: &Receiver<Event>) {
    let started = Instant::now();
    while !lock(&relay.calls).forwarded.is_empty()
        && server.exit_status().is_none()
        && started.elapsed() < TIME_TO_ANSWER
    {
        if matches!(events.recv_timeout(Duration::from_millis(10)), Ok(Event::Interrupted | Event::ServerClosed)) {
            return;
        }
    }
}

/// True if a signal cut the wait short.
fn wait_for(thread: &JoinHandle<()>, patience: Duration, events: &Receiver<Event>) -> bool {
    let started = Instant::now();
    while !thread.is_finished() && started.elapsed() < patience {
        if events.recv_timeout(Duration::from_millis(2)) == Ok(Event::Interrupted) {
            return true;
        }
    }
    false
}

/// The thread that reads the client cannot see it go while a write to the server is stuck.
fn watch_client(events: Sender<Event>) {
    std::thread::spawn(move || {
        if pipes::wait_for_hang_up() {
            std::thread::sleep(TIME_TO_ANSWER);
            let _ = events.send(Event::ClientGone);
        }
    });
}

#[cfg(unix)]
fn watch_signals(events: Sender<Event>) {
    use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM};
    // Without handlers a signal simply kills the guard, and the group's watcher ends the server.
    let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGCHLD, SIGHUP, SIGINT, SIGTERM]) else { return };
    std::thread::spawn(move || {
        for signal in &mut signals {
            let _ = events.send(if signal == SIGCHLD { Event::ChildChanged } else { Event::Interrupted });
        }
    });
}

/// No signal tells of a server that has died while a child of its own keeps the pipe open.
#[cfg(not(unix))]
fn watch_signals(events: Sender<Event>) {
    std::thread::spawn(move || {
        while events.send(Event::ChildChanged).is_ok() {
            std::thread::sleep(TIME_TO_EXIT);
        }
    });
}

impl Relay {
    /// Sends a line to the server, and notes the requests in it. False if the server is gone.
    pub fn forward(&self, line: &[u8], requests: impl IntoIterator<Item = (Key, Forwarded)>) -> bool {
        self.watcher.sent(line);
        self.forward_watched(line, requests)
    }

    /// The same for a line that the watcher has been told of.
    pub fn forward_watched(&self, line: &[u8], requests: impl IntoIterator<Item = (Key, Forwarded)>) -> bool {
        lock(&self.calls).forwarded.extend(requests);
        // If the server is gone, its requests are answered when the guard ends.
        lock(&self.to_server).as_mut().is_some_and(|server| server.write_all(line).is_ok())
    }

    pub fn reply(&self, message: String) {
        self.write_to_client((message + "\n").as_bytes());
    }

    pub fn write_to_client(&self, line: &[u8]) {
        let detailed = self.details.add_to(line);
        let line = detailed.as_deref().unwrap_or(line);
        let mut client = std::io::stdout().lock();
        // A server's last line may lack its end, and one of ours may follow it.
        let end: &[u8] = if line.ends_with(b"\n") { b"" } else { b"\n" };
        if client.write_all(line).and_then(|()| client.write_all(end)).and_then(|()| client.flush()).is_err() {
            let _ = self.events.send(Event::Interrupted);
        }
    }

    pub fn log(&self, line: &str) {
        crate::wire::log(&self.options.server, line);
    }

    /// Gives the ids of the calls that were waiting.
    fn drop_held_calls(&self) -> Vec<String> {
        let held = std::mem::take(&mut lock(&self.calls).held);
        let queued =
            std::mem::take(&mut lock(&self.calls).queued).into_iter().filter_map(|queued| Some(queued.id.clone()?.1));
        held.into_values().inspect(|held| held.canceller.cancel()).map(|held| held.raw_id).chain(queued).collect()
    }
}

/// No lock here guards anything that a panic could leave half-changed.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
