//! Wakes whoever waits for a change in a workspace.

use std::collections::HashMap;
use std::sync::Mutex;

use handrail_base::sync::lock;
use handrail_team_wire::Topic;
use tokio::sync::watch;

pub const TOPICS: [Topic; 6] = [Topic::Rules, Topic::Asks, Topic::Tools, Topic::Activity, Topic::People, Topic::Offers];

/// How often each topic has changed. A slow reader sees one change for many, and there is no queue to overflow.
type Counts = [u64; TOPICS.len()];

pub struct Bus {
    /// Tells this replica's news from that of the others.
    pub(super) replica: u64,
    workspaces: Mutex<HashMap<String, watch::Sender<Counts>>>,
}

impl Default for Bus {
    fn default() -> Self {
        let replica = getrandom::u64().unwrap_or_else(|_| crate::time::now().unsigned_abs());
        Self { replica, workspaces: Mutex::default() }
    }
}

impl Bus {
    pub fn watch(&self, workspace: &str) -> Changes {
        let mut counts = lock(&self.workspaces).entry(workspace.to_owned()).or_default().subscribe();
        let seen = *counts.borrow_and_update();
        Changes { counts, seen }
    }

    pub(super) fn publish(&self, workspace: &str, topic: Topic) {
        if let Some(sender) = lock(&self.workspaces).get(workspace) {
            sender.send_modify(|counts| {
                counts.iter_mut().zip(TOPICS).for_each(|(count, it)| *count += u64::from(it == topic));
            });
        }
    }

    /// For when news may have been missed.
    pub(super) fn publish_everything(&self) {
        for sender in lock(&self.workspaces).values() {
            sender.send_modify(|counts| counts.iter_mut().for_each(|count| *count += 1));
        }
    }
}

pub struct Changes {
    counts: watch::Receiver<Counts>,
    seen: Counts,
}

impl Changes {
    /// Waits, and gives the topics that have changed since the last call. Cancelling it loses nothing.
    pub async fn next(&mut self) -> Vec<Topic> {
        if self.counts.changed().await.is_err() {
            return std::future::pending().await;
        }
        let before = std::mem::replace(&mut self.seen, *self.counts.borrow_and_update());
        let pairs = before.into_iter().zip(self.seen);
        TOPICS.into_iter().zip(pairs).filter(|(_, (before, now))| before != now).map(|(topic, _)| topic).collect()
    }
}
