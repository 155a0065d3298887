use std::io;
use std::io::{BufReader, ErrorKind};
use std::path::Path;
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use handrail_base::Ignore;
use handrail_base::sync::lock;
use handrail_engine::Outcome;

use crate::socket::Stream;
use crate::{Hello, PROTOCOL, Question, Reply, Request, socket};

/// How long a hub may take over something that needs no person.
const PATIENCE: Duration = Duration::from_secs(5);
/// A hub that has not even greeted by then has not taken the ask, however long the wait is.
const TIME_TO_GREET: Duration = Duration::from_secs(10);

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("Handrail is not running. Open the Handrail app, or run `handrail hub` in a terminal")]
    NotRunning,
    #[error("Handrail stopped before it answered")]
    Stopped,
    #[error("Handrail does not respond")]
    Silent,
    #[error("{0}")]
    Refused(String),
    #[error("Handrail gave an unexpected reply")]
    UnexpectedReply,
    #[error("cannot talk to Handrail: {0}")]
    Io(io::Error),
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::NotFound | ErrorKind::ConnectionRefused => Self::NotRunning,
            ErrorKind::UnexpectedEof | ErrorKind::ConnectionReset | ErrorKind::BrokenPipe => Self::Stopped,
            ErrorKind::WouldBlock | ErrorKind::TimedOut => Self::Silent,
            _ => Self::Io(error),
        }
    }
}

/// Sends one request to the hub whose socket is in `dir`.
pub fn request(dir: &Path, request: Request) -> Result<Reply, Error> {
    request_within(dir, request, PATIENCE)
}

pub(crate) fn request_within(dir: &Path, request: Request, patience: Duration) -> Result<Reply, Error> {
    Exchange::start(dir, request)?.finish(patience)
}

/// Tells the hub, if one runs, so that the tray can warn. It waits for no reply.
pub fn report_journal_fault(dir: &Path, cause: String) {
    let Ok(stream) = socket::connect(dir) else { return };
    let greeted = socket::send(&stream, &Hello { protocol: PROTOCOL });
    greeted.and_then(|()| socket::send(&stream, &Request::JournalFault { cause })).ignore("the agent is told too");
    socket::hang_up(stream);
}

/// An ask that the hub has been sent.
pub struct PendingAsk {
    exchange: Exchange,
    wait: Duration,
}

impl PendingAsk {
    pub fn open(dir: &Path, question: Question, wait: Duration) -> Result<Self, Error> {
        let wait_ms = u64::try_from(wait.as_millis()).unwrap_or(u64::MAX);
        Ok(Self { exchange: Exchange::start(dir, Request::Ask { question: Box::new(question), wait_ms })?, wait })
    }

    pub fn canceller(&self) -> Canceller {
        self.exchange.canceller.clone()
    }

    /// The hub keeps the time. Our own, later deadline is for a hub that hangs.
    pub fn wait(self) -> Result<Outcome, Error> {
        match self.exchange.finish(self.wait.saturating_add(PATIENCE))? {
            Reply::Ended(outcome) => Ok(outcome),
            _ => Err(Error::UnexpectedReply),
        }
    }
}

/// Withdraws an ask from another thread.
#[derive(Clone)]
pub struct Canceller {
    stream: Arc<Stream>,
    progress: Arc<Mutex<Progress>>,
}

#[derive(Default)]
struct Progress {
    greeted: bool,
    sent: bool,
    cancelled: bool,
}

impl Canceller {
    pub fn cancel(&self) {
        self.advance(|progress| progress.cancelled = true);
    }

    /// The cancellation must not land in the middle of a request that is still being written.
    fn advance(&self, step: impl FnOnce(&mut Progress)) {
        let mut progress = lock(&self.progress);
        step(&mut progress);
        if progress.sent && progress.cancelled {
            socket::send(&self.stream, &"cancel").ignore("a hub that is gone has no ask to withdraw");
        }
    }
}

/// The talking is done on a thread, because a named pipe has no timeouts.
struct Exchange {
    canceller: Canceller,
    reply: mpsc::Receiver<io::Result<Reply>>,
}

impl Exchange {
    fn start(dir: &Path, request: Request) -> Result<Self, Error> {
        let canceller = Canceller { stream: Arc::new(socket::connect(dir)?), progress: Arc::default() };
        let (sender, reply) = mpsc::channel();
        let line = canceller.clone();
        std::thread::Builder::new().spawn(move || sender.send(talk(&line, &request)))?;
        Ok(Self { canceller, reply })
    }

    fn finish(self, patience: Duration) -> Result<Reply, Error> {
        let first = patience.min(TIME_TO_GREET);
        let goes_on = |error| match lock(&self.canceller.progress).greeted {
            true => Ok(patience.saturating_sub(first)),
            false => Err(error),
        };
        match self.reply.recv_timeout(first).or_else(|error| self.reply.recv_timeout(goes_on(error)?)) {
            Ok(Ok(Reply::Refused(why))) => Err(Error::Refused(why)),
            Ok(reply) => Ok(reply?),
            Err(_) => {
                self.canceller.cancel();
                Err(Error::Silent)
            }
        }
    }
}

fn talk(line: &Canceller, request: &Request) -> io::Result<Reply> {
    let mut reader = BufReader::new(&*line.stream);
    socket::send(&line.stream, &Hello { protocol: PROTOCOL })?;
    socket::set_patience(&line.stream, Some(TIME_TO_GREET));
    let _: Hello = socket::receive(&mut reader)?;
    socket::set_patience(&line.stream, None);
    line.advance(|progress| progress.greeted = true);
    socket::send(&line.stream, request)?;
    line.advance(|progress| progress.sent = true);
    socket::receive(&mut reader)
}
