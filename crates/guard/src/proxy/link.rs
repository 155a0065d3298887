//! One server's guard: its process, and the requests that it has not answered.

use std::collections::{BTreeMap, HashMap};
use std::io::Write;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::mpsc::Sender;
use std::sync::{Condvar, Mutex, mpsc};
use std::time::{Duration, Instant};

use serde_json::json;

use crate::proxy::calls::Event;
use crate::proxy::greeting::CAPABILITIES_KEY;
use crate::proxy::{Upstream, greeting};
use crate::wire;
use crate::wire::{Object, lock};

pub struct Link {
    pub name: String,
    guard: Mutex<Result<Command, String>>,
    process: Mutex<Option<Child>>,
    state: Mutex<State>,
    started: Condvar,
}

struct State {
    phase: Phase,
    /// A thread does the writing, so that a guard that reads nothing holds nobody up.
    to_guard: Option<Sender<String>>,
    is_closed: bool,
    launches: u32,
    last_id: u64,
    pending: BTreeMap<u64, Pending>,
    /// The resources that the client follows. In the 2026 generation, each has a request that listens for it.
    watched: HashMap<String, Option<u64>>,
}

struct Pending {
    events: Sender<Event>,
    /// Its answer can carry a request of the server's to the client.
    takes_questions: bool,
}

#[derive(Clone)]
pub enum Phase {
    Starting,
    Ready(About),
    /// With a clause that follows the server's name.
    Failed(String),
}

#[derive(Clone)]
pub struct About {
    pub capabilities: Object,
    pub instructions: Option<String>,
    /// For a server that speaks only the 2026 generation: what each request's `_meta` must hold.
    pub stateless_meta: Option<Object>,
}

impl Link {
    pub fn start(upstream: Upstream) -> (Self, Option<ChildStdout>) {
        let state = State {
            phase: Phase::Starting,
            to_guard: None,
            is_closed: false,
            launches: 0,
            last_id: 0,
            pending: BTreeMap::new(),
            watched: HashMap::new(),
        };
        let (name, guard) = (upstream.name, upstream.guard.into());
        let link = Self { name, guard, process: Mutex::default(), state: state.into(), started: Condvar::new() };
        let output = link.launch();
        (link, output)
    }

    /// Starts the guard, in place of any that has ended.
    pub fn launch(&self) -> Option<ChildStdout> {
        self.kill();
        // Locked meanwhile, so that the proxy's end cannot miss a process.
        let mut state = lock(&self.state);
        if state.is_closed {
            return None;
        }
        let spawned = lock(&self.guard).as_mut().map_err(|why| why.clone()).and_then(|guard| {
            guard.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().map_err(|error| error.to_string())
        });
        let mut process = match spawned {
            Ok(process) => process,
            Err(why) => {
                wire::log(&self.name, &format!("cannot start the server: {why}"));
                state.phase = Phase::Failed(format!("could not be started: {why}"));
                return None;
            }
        };
        state.launches += 1;
        state.to_guard = process.stdin.take().map(|mut stdin| {
            let (sender, lines) = mpsc::channel::<String>();
            std::thread::spawn(move || {
                lines.into_iter().try_for_each(|line| stdin.write_all((line + "\n").as_bytes()))
            });
            sender
        });
        let output = process.stdout.take();
        *lock(&self.process) = Some(process);
        output
    }

    pub fn launches(&self) -> u32 {
        lock(&self.state).launches
    }

    pub fn is_running(&self) -> bool {
        lock(&self.state).to_guard.is_some()
    }

    pub fn phase(&self) -> Phase {
        lock(&self.state).phase.clone()
    }

    /// `None` unless it is ready by then.
    pub fn about_by(&self, deadline: Instant) -> Option<About> {
        let (state, patience) = (lock(&self.state), deadline.saturating_duration_since(Instant::now()));
        let waited = self.started.wait_timeout_while(state, patience, |state| matches!(state.phase, Phase::Starting));
        if let Phase::Ready(about) = &waited.ok()?.0.phase { Some(about.clone()) } else { None }
    }

    pub fn about(&self) -> Option<About> {
        self.about_by(Instant::now())
    }

    /// False once the guard is gone.
    pub fn set_phase(&self, phase: Phase) -> bool {
        let mut state = lock(&self.state);
        if state.to_guard.is_some() {
            state.phase = phase;
        }
        self.started.notify_all();
        state.to_guard.is_some()
    }

    pub fn write(&self, line: String) {
        if let Some(to_guard) = &lock(&self.state).to_guard {
            let _ = to_guard.send(line);
        }
    }

    /// Sends a request in the server's own generation. `None` if the guard is gone.
    pub fn send(&self, method: &str, params: &Object, events: Sender<Event>, takes_questions: bool) -> Option<u64> {
        let line = |id: u64| wire::request(&id.to_string(), method, &self.in_own_generation(params));
        let id = {
            let mut state = lock(&self.state);
            state.to_guard.as_ref()?;
            state.last_id += 1;
            let id = state.last_id;
            state.pending.insert(id, Pending { events, takes_questions });
            id
        };
        self.write(line(id));
        Some(id)
    }

    fn in_own_generation(&self, params: &Object) -> Object {
        let mut params = params.clone();
        match self.about().map(|about| about.stateless_meta) {
            Some(Some(needed)) => params.change("_meta", |meta| {
                meta.add_missing(&needed);
                meta.change(CAPABILITIES_KEY, greeting::drop_tasks);
            }),
            Some(None) if greeting::is_stateless(&params) => {
                params.change("_meta", |meta| meta.retain(|key| !key.starts_with(greeting::OWN_PREFIX)));
            }
            _ => {}
        }
        params
    }

    /// A request of the proxy's own. The error is a clause that follows the server's name.
    pub fn ask(&self, method: &str, params: &Object, patience: Duration) -> Result<Object, String> {
        let (events, inbox) = mpsc::channel();
        let id = self.send(method, params, events, false).ok_or("has ended")?;
        match inbox.recv_timeout(patience) {
            Ok(Event::Answer(answer)) => answer.get("result").ok_or_else(|| {
                let said = answer.get::<Object>("error").and_then(|error| error.get::<String>("message"));
                format!("refused `{method}`: {}", said.unwrap_or_default())
            }),
            Ok(_) => Err("has ended".to_owned()),
            Err(_) => {
                self.cancel(id);
                Err(format!("did not answer `{method}`"))
            }
        }
    }

    /// For a request whose answer is of no use.
    pub fn tell(&self, method: &str, params: &Object) -> Option<u64> {
        self.send(method, params, mpsc::channel().0, false)
    }

    pub fn cancel(&self, id: u64) {
        if lock(&self.state).pending.remove(&id).is_some() {
            self.write(wire::notice("notifications/cancelled", &Object::of(&json!({"requestId": id}))));
        }
    }

    /// A server that is not ready is told by [`Self::watch_again`].
    pub fn watch(&self, uri: &str, is_wanted: bool) {
        let earlier = lock(&self.state).watched.remove(uri);
        earlier.flatten().into_iter().for_each(|id| self.cancel(id));
        let listening = match self.about().map(|about| about.stateless_meta) {
            Some(None) => {
                let method = if is_wanted { "resources/subscribe" } else { "resources/unsubscribe" };
                self.tell(method, &Object::of(&json!({"uri": uri})));
                None
            }
            Some(Some(_)) if is_wanted => {
                let filter = json!({"notifications": {"resourceSubscriptions": [uri]}});
                self.tell("subscriptions/listen", &Object::of(&filter))
            }
            _ => None,
        };
        lock(&self.state).watched.extend(is_wanted.then(|| (uri.to_owned(), listening)));
    }

    pub fn watch_again(&self) {
        let uris: Vec<_> = lock(&self.state).watched.keys().cloned().collect();
        uris.iter().for_each(|uri| self.watch(uri, true));
    }

    pub fn answered(&self, answer: Object) {
        if let Some(pending) = answer.get("id").and_then(|id| lock(&self.state).pending.remove(&id)) {
            let _ = pending.events.send(Event::Answer(answer));
        }
    }

    /// Nothing says which call a server's request belongs to, and any of them can carry it.
    pub fn newest_call(&self) -> Option<Sender<Event>> {
        lock(&self.state).pending.values().rfind(|it| it.takes_questions).map(|it| it.events.clone())
    }

    /// The guard's output has ended. True if nobody asked for that.
    pub fn mark_gone(&self, clause: &str) -> bool {
        let mut state = lock(&self.state);
        state.phase = Phase::Failed(clause.to_owned());
        std::mem::take(&mut state.pending).into_values().for_each(|pending| drop(pending.events.send(Event::Gone)));
        self.started.notify_all();
        state.to_guard.take().is_some()
    }

    pub fn close(&self) {
        let mut state = lock(&self.state);
        (state.to_guard, state.is_closed) = (None, true);
    }

    pub fn has_ended(&self) -> bool {
        lock(&self.process).as_mut().is_none_or(|process| !matches!(process.try_wait(), Ok(None)))
    }

    pub fn interrupt(&self) {
        #[cfg(unix)]
        if let Some(process) = lock(&self.process).as_mut()
            && matches!(process.try_wait(), Ok(None))
        {
            let _ =
                rustix::process::kill_process(rustix::process::Pid::from_child(process), rustix::process::Signal::TERM);
        }
    }

    pub fn kill(&self) {
        if let Some(process) = lock(&self.process).as_mut() {
            let _ = (process.kill(), process.wait());
        }
    }
}
