//! Takes the guard's lines, runs each as a task of its own, and sees that every request gets one answer.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, PipeReader, PipeWriter, Write};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::join_all;
use handrail_base::Ignore;
use handrail_base::sync::lock;
use handrail_guard::Upstream;
use handrail_mcp_wire as wire;
use handrail_mcp_wire::{Key, Object, OwnIds};
use serde_json::value::RawValue;
use tokio::sync::{mpsc, oneshot};
use tokio::task::{AbortHandle, JoinSet};
use tokio::time::timeout;

use crate::failure::Failure;
use crate::http::Http;
use crate::message::Outgoing;
use crate::mirror::Marks;
use crate::session::{INITIALIZED, Sessions};
use crate::subscriptions::{LISTEN, Subscriptions};
use crate::{Error, Target, stand_in};

const PIPE_BUFFER_BYTES: usize = 64 << 10;
/// Once the guard is ending: for last notices to go out, and then for the session to be closed.
const TIME_TO_FINISH: Duration = Duration::from_millis(200);
const TIME_TO_LEAVE: Duration = Duration::from_secs(2);

pub struct Bridge {
    pub http: Http,
    pub sessions: Sessions,
    pub subscriptions: Subscriptions,
    pub marks: Mutex<Marks>,
    pub awaited: Mutex<HashMap<Key, oneshot::Sender<Vec<u8>>>>,
    pub awaits_sign_in: AtomicBool,
    own_ids: Mutex<OwnIds>,
    output: Mutex<Option<PipeWriter>>,
}

/// A request that has not been answered.
struct Running {
    task: AbortHandle,
    is_stateless: bool,
    is_endless: bool,
}

/// Nothing is sent until the first message comes.
pub fn start(target: Target) -> Result<Upstream, Error> {
    let failed = |error: std::io::Error| Error::Start(error.to_string());
    let ((from_guard, input), (output, to_guard)) =
        (std::io::pipe().map_err(failed)?, std::io::pipe().map_err(failed)?);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(failed)?;
    let bridge = Arc::new(Bridge {
        http: Http::new(target)?,
        sessions: Sessions::default(),
        subscriptions: Subscriptions::default(),
        marks: Mutex::default(),
        awaited: Mutex::default(),
        awaits_sign_in: AtomicBool::new(false),
        own_ids: Mutex::new(OwnIds::starting_with("handrail-bridge-".into())),
        output: Mutex::new(Some(to_guard)),
    });
    let (lines, (end, ending)) = (read_lines(from_guard), oneshot::channel());
    std::thread::spawn(move || {
        runtime.block_on(bridge.run(lines, ending));
        lock(&bridge.output).take();
    });
    Ok(Upstream::Pipes { input, output, end: Box::new(move || drop(end)) })
}

fn read_lines(pipe: PipeReader) -> mpsc::UnboundedReceiver<Vec<u8>> {
    let (sender, lines) = mpsc::unbounded_channel();
    std::thread::spawn(move || {
        let lines = BufReader::with_capacity(PIPE_BUFFER_BYTES, pipe).split(b'\n').map_while(Result::ok);
        lines.map(|line| line.trim_ascii().to_vec()).try_for_each(|line| sender.send(line))
    });
    lines
}

impl Bridge {
    async fn run(self: &Arc<Self>, mut lines: mpsc::UnboundedReceiver<Vec<u8>>, ending: oneshot::Receiver<()>) {
        let (mut tasks, mut running) = (JoinSet::new(), HashMap::<Key, Running>::new());
        // Resolves when the steps of the handshake so far are done.
        let mut handshake = oneshot::channel::<()>().1.shared();
        while let Some(line) = lines.recv().await {
            while tasks.try_join_next().is_some() {}
            running.retain(|_, request| !request.task.is_finished());
            let (bridge, earlier) = (Arc::clone(self), handshake.clone());
            if line.starts_with(b"[") {
                tasks.spawn(earlier.then(|_| bridge.answer_batch(line)));
                continue;
            }
            let message = Outgoing::read(line);
            let cancelled = message.params.raw("requestId").filter(|_| message.method == "notifications/cancelled");
            if let Some(request) = cancelled.and_then(Key::of_raw).and_then(|key| running.remove(&key)) {
                request.task.abort();
                // There, to close the request's stream is the cancellation.
                if request.is_stateless {
                    continue;
                }
            }
            let (key, is_stateless) = (message.key(), message.version.is_some());
            let is_endless = message.method == LISTEN;
            let (done, next) = oneshot::channel();
            if matches!(message.method.as_str(), "initialize" | INITIALIZED) {
                handshake = next.shared();
            }
            let task = tasks.spawn(async move {
                // The server may be waiting for a reply before it goes on with the handshake.
                if !message.method.is_empty() {
                    earlier.await.ignore("a step of the handshake ends by dropping its sender");
                }
                bridge.answer(&message).await.into_iter().for_each(|answer| bridge.emit(answer));
                drop(done);
            });
            running.extend(key.map(|key| (key, Running { task, is_stateless, is_endless })));
        }
        running.values().filter(|request| request.is_endless).for_each(|request| request.task.abort());
        tokio::select! {
            () = async { while tasks.join_next().await.is_some() {} } => {}
            () = ending.then(|_| tokio::time::sleep(TIME_TO_FINISH)) => {}
        }
        timeout(TIME_TO_LEAVE, self.end_session()).await.ignore("the server lets the session expire");
    }

    /// Servers have taken no batch since 2025, so its messages go one by one.
    async fn answer_batch(self: Arc<Self>, line: Vec<u8>) {
        let batch: Vec<&RawValue> = serde_json::from_slice(&line).unwrap_or_default();
        let messages: Vec<_> = batch.into_iter().map(|message| Outgoing::read(message.get().into())).collect();
        let answers: Vec<_> = join_all(messages.iter().map(|message| self.answer(message))).await;
        let answers: Vec<_> = answers.into_iter().flatten().collect();
        if !answers.is_empty() {
            self.emit([&b"["[..], &answers.join(&b","[..]), b"]"].concat());
        }
    }

    /// `None` for a message that is no request.
    async fn answer(self: &Arc<Self>, message: &Outgoing) -> Option<Vec<u8>> {
        let is_ours = stand_in::is_status_call(message);
        let failure = match if is_ours { self.sign_in_status(message).await } else { self.pass_on(message).await } {
            Ok(answer) => return message.id.is_some().then_some(answer),
            Err(failure) => failure,
        };
        self.log(&failure);
        let (server, id) = (&self.http.target.name, message.id.as_deref()?);
        if let Failure::SignIn(_) = failure {
            self.await_sign_in();
            if let Some(answer) = stand_in::answer(message, id, &failure.sentence(server)) {
                return Some(answer);
            }
        }
        Some(failure.answer(server, message, id))
    }

    pub async fn pass_on(self: &Arc<Self>, message: &Outgoing) -> Result<Vec<u8>, Failure> {
        match (&message.version, message.key().filter(|_| message.method == LISTEN)) {
            (Some(_), Some(key)) => self.keep_subscribed(message, key).await,
            (Some(_), None) => self.exchange_stateless(message).await,
            (None, _) => self.exchange_in_session(message).await,
        }
    }

    pub fn own_request(&self, method: &str, params: &Object) -> Outgoing {
        Outgoing::read(lock(&self.own_ids).request(method, params).into_bytes())
    }

    /// Waits while the client reads nothing, which in turn slows the server down.
    pub fn emit(&self, mut line: Vec<u8>) {
        line.push(b'\n');
        if let Some(output) = lock(&self.output).as_mut() {
            output.write_all(&line).ignore("the guard has ended");
        }
    }

    pub fn log(&self, failure: &Failure) {
        wire::log(&self.http.target.name, &failure.to_string());
    }
}
