//! The hub's second socket, for judged rules.
//!
//! The client writes one [`Request`] and waits for no greeting, since an action that only meets nudges must not wait
//! for the hub at all.

use std::io;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};

use handrail_analysis::Action;
use handrail_base::Ignore;
use handrail_engine::judging::{Opinion, Pending};
use serde::{Deserialize, Serialize};

use crate::socket::Stream;
use crate::{Error, socket};

/// The protocol's version is in the name.
pub const SOCKET: &str = "judge-1";
/// How many rules the hub judges side by side for those who wait.
pub const MOST_AT_ONCE: usize = 16;
const NOBODY_WAITS: &str = "nobody waits for the opinions any more";

/// The pending rules of one check.
#[derive(Debug, Serialize, Deserialize)]
pub struct Work {
    pub check: String,
    pub project: String,
    pub action: Action,
    pub pending: Vec<Pending>,
    /// The agent session that late nudges are kept for.
    pub session: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    /// Answered with a [`Said`] for each rule, as each is known. Any further line, or hanging up, ends the wait.
    Now(Vec<Work>),
    /// Not answered. The [`Work`] is in [`work_file`], because a large write to a slow hub would block.
    Later { check: String },
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Said {
    /// Counts the pending rules of all the work, in order.
    pub number: usize,
    pub opinion: Opinion,
}

/// `dir` is the hub's folder.
pub fn work_folder(dir: &Path) -> PathBuf {
    dir.join(SOCKET)
}

pub fn work_file(dir: &Path, check: &str) -> PathBuf {
    work_folder(dir).join(check.replace(|letter: char| !letter.is_ascii_alphanumeric(), ""))
}

/// A connection that nothing has been sent on yet.
pub struct Line(Stream);

impl Line {
    pub fn open(dir: &Path) -> Result<Self, Error> {
        Ok(Self(socket::connect_to(dir, SOCKET)?))
    }

    /// One short line, which a socket takes whether or not the hub is reading.
    pub fn hand_over(self, check: &str) -> Result<(), Error> {
        socket::send(&self.0, &Request::Later { check: check.to_owned() })?;
        socket::hang_up(self.0);
        Ok(())
    }

    /// The talking is done on a thread, because a named pipe has no timeouts.
    pub fn ask(self, work: Vec<Work>) -> Result<Hearing, Error> {
        let (stream, (sender, said)) = (Arc::new(self.0), mpsc::channel());
        let interrupter = sender.clone();
        let (line, (is_sent, sent)) = (Arc::clone(&stream), mpsc::channel());
        std::thread::Builder::new().spawn(move || {
            let talk = || -> io::Result<()> {
                socket::send(&line, &Request::Now(work))?;
                is_sent.send(()).ignore(NOBODY_WAITS);
                let mut reader = BufReader::new(&*line);
                while sender.send(Some(Ok(socket::receive(&mut reader)?))).is_ok() {}
                Ok(())
            };
            talk().or_else(|error| sender.send(Some(Err(Error::from(error))))).ignore(NOBODY_WAITS);
        })?;
        Ok(Hearing { said, interrupter, stream, sent })
    }
}

/// Dropping it tells the hub that nobody waits any more.
pub struct Hearing {
    pub said: mpsc::Receiver<Option<Result<Said, Error>>>,
    /// Another thread sends `None` here to end a wait on `said`.
    pub interrupter: mpsc::Sender<Option<Result<Said, Error>>>,
    stream: Arc<Stream>,
    sent: mpsc::Receiver<()>,
}

impl Drop for Hearing {
    fn drop(&mut self) {
        if self.sent.try_recv().is_ok() {
            socket::send(&self.stream, &"cancel").ignore("a hub that is gone has nothing to cancel");
        }
    }
}
