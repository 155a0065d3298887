//! Stores checks in batches: those that arrive during one commit share the next.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use handrail_base::Ignore;
use handrail_base::sync::lock;
use handrail_team_wire::Topic;
use tokio::sync::{Notify, mpsc, oneshot};

use super::rows::CHECKS;
use crate::db::{Db, MOST_ROWS_AT_ONCE, Param, Sql};
use crate::error::{Error, Result};

const LONGEST_QUEUE: usize = 1024;
/// Every stream of a workspace hears of its activity, so a busy one is announced only this often.
const BETWEEN_NEWS: Duration = Duration::from_millis(500);

type Job = (Vec<Param>, oneshot::Sender<Result<()>>);

pub struct Recorder {
    queue: mpsc::Sender<Job>,
    news: Arc<News>,
}

#[derive(Default)]
struct News {
    workspaces: Mutex<HashSet<String>>,
    is_waiting: Notify,
}

impl Recorder {
    pub fn start(db: Db) -> Self {
        let ((queue, jobs), news) = (mpsc::channel(LONGEST_QUEUE), Arc::<News>::default());
        tokio::spawn(write(db.clone(), jobs));
        tokio::spawn(announce(db, news.clone()));
        Self { queue, news }
    }

    /// Returns once the row is committed.
    pub async fn store(&self, workspace: &str, row: Vec<Param>) -> Result<()> {
        let (reply, stored) = oneshot::channel();
        self.queue.send((row, reply)).await.map_err(Error::internal)?;
        stored.await.map_err(Error::internal)??;
        self.announce_soon(workspace);
        Ok(())
    }

    pub fn announce_soon(&self, workspace: &str) {
        if lock(&self.news.workspaces).insert(workspace.to_owned()) {
            self.news.is_waiting.notify_one();
        }
    }
}

async fn write(db: Db, mut jobs: mpsc::Receiver<Job>) {
    let mut batch = Vec::new();
    while jobs.recv_many(&mut batch, MOST_ROWS_AT_ONCE).await > 0 {
        let (rows, replies): (Vec<_>, Vec<_>) = batch.drain(..).unzip();
        let stored = db.add_new(CHECKS, rows).await.map(drop);
        replies
            .into_iter()
            .for_each(|reply| reply.send(stored.clone()).map_err(|_| "it hung up").ignore("the request was cancelled"));
    }
}

async fn announce(db: Db, news: Arc<News>) {
    loop {
        news.is_waiting.notified().await;
        let workspaces = std::mem::take(&mut *lock(&news.workspaces));
        for workspace in workspaces {
            // If the database is away, the other replicas are polling.
            db.announce(&workspace, Topic::Activity).await.ignore("pages catch up with the next event");
        }
        tokio::time::sleep(BETWEEN_NEWS).await;
    }
}
