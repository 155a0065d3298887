//! One server's guard: its process, and the requests that it has not answered.

use std::collections::HashMap;
use std::io::Write;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Condvar, Mutex, mpsc};
use std::time::{Duration, Instant};

use handrail_base::Ignore;
use handrail_base::sync::lock;
use handrail_mcp_wire as wire;
use handrail_mcp_wire::{AnswerError, CAPABILITIES_KEY, Key, Object, OwnIds, Requests};
use handrail_os::ending;
use serde_json::json;

use crate::proxy::calls::{Event, NOBODY_WAITS};
use crate::proxy::{Changes, Upstream, greeting};

pub struct Link {
    pub name: String,
    guard: Mutex<Result<Command, String>>,
    process: Mutex<Option<Child>>,
    state: Mutex<State>,
    started: Condvar,
    changed: Arc<Changes>,
}

/// Each is a clause that follows the server's name.
#[derive(Debug, thiserror::Error)]
pub enum RequestError {
    #[error("has ended")]
    Ended,
    #[error("refused `{method}`: {said}")]
    Refused { method: &'static str, said: String },
    #[error("did not answer `{0}`")]
    Silent(&'static str),
}

struct State {
    phase: Phase,
    /// A thread does the writing, so that a guard that reads nothing delays nobody.
    to_guard: Option<Sender<String>>,
    is_closed: bool,
    launches: u32,
    requests: Requests<Pending>,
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
    /// For a server that speaks only the 2026 generation: what each request's `_meta` must contain.
    pub stateless_meta: Option<Object>,
}

impl Link {
    pub fn start(upstream: Upstream, changed: &Arc<Changes>) -> (Self, Option<ChildStdout>) {
        let state = State {
            phase: Phase::Starting,
            to_guard: None,
            is_closed: false,
            launches: 0,
            requests: Requests::new(OwnIds::default()),
            watched: HashMap::new(),
        };
        let (name, guard) = (upstream.name, upstream.guard.into());
        let link = Self {
            name,
            guard,
            process: Mutex::default(),
            state: state.into(),
            started: Condvar::new(),
            changed: Arc::clone(changed),
        };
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
        let changed = Arc::clone(&self.changed);
        ending::on_exit(&process, move || changed.announce()).ignore("the proxy's end then waits for its time limit");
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
            to_guard.send(line).ignore("the guard has ended, and its reader fails the open requests");
        }
    }

    /// Sends a request in the server's own generation. `None` if the guard is gone.
    pub fn send(&self, method: &str, params: &Object, events: Sender<Event>, takes_questions: bool) -> Option<u64> {
        let params = self.in_own_generation(params);
        let (id, line) = {
            let mut state = lock(&self.state);
            state.to_guard.as_ref()?;
            state.requests.open(method, &params, Pending { events, takes_questions })
        };
        self.write(line);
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

    /// A request of the proxy's own.
    pub fn ask(&self, method: &'static str, params: &Object, patience: Duration) -> Result<Object, RequestError> {
        let (events, inbox) = mpsc::channel();
        let id = self.send(method, params, events, false).ok_or(RequestError::Ended)?;
        let refused = |said| RequestError::Refused { method, said };
        match inbox.recv_timeout(patience) {
            Ok(Event::Answer(answer)) => match wire::result_of(&answer) {
                Ok(result) => Object::read(result.as_bytes()).ok_or_else(|| refused("its result is no object".into())),
                Err(AnswerError::Refused(said)) => Err(refused(said)),
                Err(error) => Err(refused(error.to_string())),
            },
            Ok(_) => Err(RequestError::Ended),
            Err(_) => {
                self.cancel(id);
                Err(RequestError::Silent(method))
            }
        }
    }

    /// For a request whose answer is of no use.
    pub fn tell(&self, method: &str, params: &Object) -> Option<u64> {
        self.send(method, params, mpsc::channel().0, false)
    }

    pub fn cancel(&self, id: u64) {
        let notice = lock(&self.state).requests.cancel(id);
        notice.into_iter().for_each(|notice| self.write(notice));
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
        let requests = &mut lock(&self.state).requests;
        let number = answer.raw("id").and_then(Key::of_raw).and_then(|id| requests.ids.number_in(&id));
        if let Some(pending) = number.and_then(|number| requests.close(number)) {
            pending.events.send(Event::Answer(answer)).ignore(NOBODY_WAITS);
        }
    }

    /// Nothing says which call a server's request belongs to, and any of them can carry it.
    pub fn newest_call(&self) -> Option<Sender<Event>> {
        lock(&self.state).requests.waiters().rfind(|it| it.takes_questions).map(|it| it.events.clone())
    }

    /// The guard's output has ended. True if nobody asked for that.
    pub fn mark_gone(&self, clause: &str) -> bool {
        let mut state = lock(&self.state);
        state.phase = Phase::Failed(clause.to_owned());
        state.requests.close_all().for_each(|pending| pending.events.send(Event::Gone).ignore(NOBODY_WAITS));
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
        if let Some(process) = lock(&self.process).as_mut() {
            ending::ask_to_end(process).ignore("it is killed if it does not end");
        }
    }

    pub fn kill(&self) {
        if let Some(process) = lock(&self.process).as_mut() {
            process.kill().and_then(|()| process.wait()).ignore("it has already ended");
        }
    }
}
