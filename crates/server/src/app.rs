//! What every request shares. Nothing in it is needed by another replica.

use std::sync::Arc;

use handrail_base::Ignore;
use tokio::sync::{Semaphore, watch};

use crate::activity::Recorder;
use crate::db::Db;
use crate::error::{Error, Result};
use crate::http::Front;
use crate::judge::Judge;
use crate::metrics::Metrics;
use crate::rules::LiveRules;

pub type App = Arc<Shared>;

/// More than this much input is heavy work.
pub const LIGHT_BYTES: usize = 64 << 10;

pub struct Shared {
    pub db: Db,
    pub front: Front,
    pub judge: Option<Arc<Judge>>,
    pub rules: LiveRules,
    pub recorder: Recorder,
    pub metrics: Metrics,
    pub stopping: watch::Sender<bool>,
    /// Each kind of work queues by itself, so that neither sign-ins nor huge actions delay ordinary checks.
    pub light: Lane,
    pub heavy: Lane,
    pub hashing: Lane,
}

impl Shared {
    pub fn start(db: Db, front: Front, judge: Option<Judge>) -> App {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Arc::new(Self {
            recorder: Recorder::start(db.clone()),
            db,
            front,
            judge: judge.map(Arc::new),
            rules: LiveRules::default(),
            metrics: Metrics::default(),
            stopping: watch::Sender::new(false),
            light: Lane::new(4 * cores),
            heavy: Lane::new(cores),
            hashing: Lane::new(cores),
        })
    }

    pub fn lane_for(&self, bytes: usize) -> &Lane {
        if bytes > LIGHT_BYTES { &self.heavy } else { &self.light }
    }

    pub async fn stopped(&self) {
        self.stopping
            .subscribe()
            .wait_for(|is_stopping| *is_stopping)
            .await
            .ignore("the sender lives as long as the app");
    }
}

/// Runs work off the async threads, a few pieces at a time.
pub struct Lane(Arc<Semaphore>);

impl Lane {
    pub fn new(width: usize) -> Self {
        Self(Arc::new(Semaphore::new(width)))
    }

    pub async fn run<T: Send + 'static>(&self, work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
        let place = self.0.clone().acquire_owned().await.map_err(Error::internal)?;
        // The work keeps its place even if its caller hangs up.
        tokio::task::spawn_blocking(move || (work(), place).0).await?
    }
}
