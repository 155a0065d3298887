//! Keeps writes in order while one of them waits for a look-up. Its thread lives only as long as there is work.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, mpsc};

use crate::relay::lock;

type Job = Box<dyn FnOnce() + Send>;

/// `None` while no job runs.
#[derive(Default)]
pub struct Queue(Arc<Mutex<Option<VecDeque<Job>>>>);

impl Queue {
    pub fn is_busy(&self) -> bool {
        lock(&self.0).is_some()
    }

    pub fn push(&self, job: impl FnOnce() + Send + 'static) {
        let mut waiting = lock(&self.0);
        if waiting.is_none() {
            let jobs = Arc::clone(&self.0);
            std::thread::spawn(move || {
                while let Some(job) = next(&jobs) {
                    // The calls behind one that crashes must still get their turn.
                    let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(job));
                }
            });
        }
        waiting.get_or_insert_default().push_back(Box::new(job));
    }

    /// Waits for the job's turn, and for its result.
    pub fn run<T: Send + 'static>(&self, job: impl FnOnce() -> T + Send + 'static) -> Option<T> {
        let (sender, result) = mpsc::channel();
        self.push(move || drop(sender.send(job())));
        result.recv().ok()
    }
}

fn next(jobs: &Mutex<Option<VecDeque<Job>>>) -> Option<Job> {
    let mut jobs = lock(jobs);
    let job = jobs.as_mut()?.pop_front();
    jobs.take_if(|_| job.is_none());
    job
}
