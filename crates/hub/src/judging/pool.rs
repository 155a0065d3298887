//! Bounds how much is asked of the model at once, and how much may wait. Its threads live only while there is work.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

use handrail_base::digest;
use handrail_base::sync::lock;
use handrail_engine::judging::{Opinion, Pending};
use handrail_home::Home;
use handrail_hub_wire::judging::{MOST_AT_ONCE, Work};
use serde_json::json;

const LONGEST_QUEUE: usize = 512;
const TOO_BUSY: &str = "it is too busy";

/// Each has workers of its own, so that an agent never waits behind what nobody waits for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Lane {
    Awaited,
    Nudges,
    Counting,
}

impl Lane {
    fn most_workers(self) -> usize {
        match self {
            Self::Awaited => MOST_AT_ONCE,
            Self::Nudges => 4,
            Self::Counting => 2,
        }
    }
}

pub struct Job {
    pub work: Arc<Work>,
    pub pending: Pending,
    /// Asked when its turn comes.
    pub is_wanted: Box<dyn Fn() -> bool + Send>,
    /// The same for the same question.
    key: String,
}

/// One for each pending rule.
pub fn jobs(mut work: Work) -> impl Iterator<Item = Job> {
    let (pending, about) = (std::mem::take(&mut work.pending), digest::of_json(json!([work.action, work.project])));
    let work = Arc::new(work);
    pending.into_iter().map(move |pending| {
        let key = digest::of_json(json!([about, pending.rule, pending.parts]));
        Job { work: Arc::clone(&work), pending, is_wanted: Box::new(|| true), key }
    })
}

type Reply = Box<dyn FnOnce(Opinion) + Send>;
type Ask = fn(&Home, &Work, &Pending) -> Opinion;

#[derive(Default)]
struct Queue {
    jobs: VecDeque<(Job, Reply)>,
    workers: usize,
}

#[derive(Default)]
struct State {
    lanes: HashMap<Lane, Queue>,
    /// The questions that the model has now, with whoever else has asked the same since.
    asked: HashMap<String, Vec<Reply>>,
}

#[derive(Clone)]
pub struct Pool {
    home: Home,
    ask: Ask,
    state: Arc<Mutex<State>>,
}

impl Pool {
    pub fn new(home: Home, ask: Ask) -> Self {
        Self { home, ask, state: Arc::default() }
    }

    /// `reply` is called once, whatever happens.
    pub fn submit(&self, lane: Lane, job: Job, reply: impl FnOnce(Opinion) + Send + 'static) {
        let mut state = lock(&self.state);
        let queue = state.lanes.entry(lane).or_default();
        if queue.workers < lane.most_workers() {
            let pool = self.clone();
            queue.workers += usize::from(std::thread::Builder::new().spawn(move || pool.work(lane)).is_ok());
        }
        if queue.workers > 0 && queue.jobs.len() < LONGEST_QUEUE {
            return queue.jobs.push_back((job, Box::new(reply)));
        }
        drop(state);
        reply(Opinion::Failed { cause: TOO_BUSY.into() });
    }

    fn work(&self, lane: Lane) {
        while let Some((job, reply)) = self.next(lane) {
            if !(job.is_wanted)() {
                reply(Opinion::Failed { cause: TOO_BUSY.into() });
                continue;
            }
            match lock(&self.state).asked.entry(job.key.clone()) {
                Entry::Occupied(mut others) => {
                    others.get_mut().push(reply);
                    continue;
                }
                Entry::Vacant(free) => free.insert(vec![reply]),
            };
            let opinion = catch_unwind(AssertUnwindSafe(|| (self.ask)(&self.home, &job.work, &job.pending)));
            let opinion = opinion.unwrap_or_else(|_| Opinion::Failed { cause: "asking it crashed".into() });
            let replies = lock(&self.state).asked.remove(&job.key);
            replies.into_iter().flatten().for_each(|reply| reply(opinion.clone()));
        }
    }

    /// With nothing left, the worker ends.
    fn next(&self, lane: Lane) -> Option<(Job, Reply)> {
        let mut state = lock(&self.state);
        let queue = state.lanes.get_mut(&lane)?;
        let next = queue.jobs.pop_front();
        queue.workers -= usize::from(next.is_none());
        next
    }
}
