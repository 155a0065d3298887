//! Time: the deadline of one exchange, and the pause that a busy model has asked for.

use std::sync::{Mutex, mpsc};
use std::time::{Duration, Instant};

use handrail_base::Ignore;
use handrail_base::sync::lock;

use crate::{Error, Fault, Result};

const LONGEST_TIMEOUT: Duration = Duration::from_secs(3600);
/// A mistaken header must not switch the judge off for a day.
const LONGEST_PAUSE: Duration = Duration::from_secs(600);
const MOST_ATTEMPTS: usize = 3;

#[derive(Clone, Copy, Debug)]
pub struct Deadline {
    pub(crate) at: Instant,
    timeout: Duration,
}

impl Deadline {
    pub fn after(timeout: Duration) -> Self {
        let timeout = timeout.min(LONGEST_TIMEOUT);
        Self { at: Instant::now() + timeout, timeout }
    }

    pub fn left(self) -> Result<Duration> {
        self.at.checked_duration_since(Instant::now()).filter(|left| !left.is_zero()).ok_or_else(|| self.missed())
    }

    pub fn missed(self) -> Error {
        let seconds = (self.timeout.as_secs_f32() * 10.0).round() / 10.0;
        Fault::TooSlow.because(format!("the model gave no answer within {seconds} s"))
    }

    /// For work that has no deadline of its own. It is left behind when this one passes.
    pub fn bound<T: Send + 'static>(self, work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
        let (sender, result) = mpsc::channel();
        let thread = std::thread::Builder::new().spawn(move || sender.send(work()).ignore("the deadline has passed"));
        thread.map_err(|error| Fault::Failed.because(format!("cannot start a thread: {error}")))?;
        result.recv_timeout(self.left()?).unwrap_or_else(|_| Err(self.missed()))
    }
}

/// Shared by all calls to one model, so that none is sent while it has asked for a pause.
#[derive(Default)]
pub struct Pause(Mutex<Option<Instant>>);

impl Pause {
    /// Waits out a pause that ends before the deadline, and fails at once on a longer one.
    pub fn honour<T>(&self, deadline: Deadline, mut attempt: impl FnMut() -> Result<T>) -> Result<T> {
        for _ in 0..MOST_ATTEMPTS {
            while let Some(wait) = self.left() {
                if wait >= deadline.left()? {
                    return Err(Error::busy(wait));
                }
                std::thread::sleep(wait);
            }
            match attempt() {
                Err(Error { retry_after: Some(wait), .. }) => {
                    let mut until = lock(&self.0);
                    *until = (*until).max(Some(Instant::now() + wait.min(LONGEST_PAUSE)));
                }
                other => return other,
            }
        }
        Err(Error::busy(self.left().unwrap_or_default()))
    }

    fn left(&self) -> Option<Duration> {
        lock(&self.0).and_then(|until| until.checked_duration_since(Instant::now()))
    }
}
