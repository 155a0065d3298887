//! Carries news between replicas, through PostgreSQL's LISTEN and NOTIFY.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use handrail_team_wire::Topic;
use tokio::time::{sleep, timeout};
use tokio_postgres::AsyncMessage;

use super::postgres::Pool;
use super::{Bus, TOPICS, word};

pub const NOTIFY: &str = "SELECT pg_notify('handrail', $1)";
const BETWEEN_TRIES: Duration = Duration::from_secs(1);
const BETWEEN_PINGS: Duration = Duration::from_secs(2);
const PATIENCE: Duration = Duration::from_secs(5);

pub fn payload(bus: &Bus, workspace: &str, topic: Topic) -> String {
    format!("{} {workspace} {}", bus.replica, word(topic))
}

pub async fn for_ever(pool: Arc<Pool>, bus: Arc<Bus>) {
    let mut is_reported = false;
    loop {
        let Err(error) = listen(&pool, &bus, &mut is_reported).await;
        if !std::mem::replace(&mut is_reported, true) {
            tracing::warn!("no news from other replicas, so polling until it is back: {error:#}");
        }
        bus.publish_everything();
        sleep(BETWEEN_TRIES).await;
    }
}

async fn listen(pool: &Pool, bus: &Bus, is_reported: &mut bool) -> Result<std::convert::Infallible> {
    let (client, mut connection) = timeout(PATIENCE, pool.config.connect(pool.tls.clone())).await??;
    let hear = async {
        while let Some(message) = std::future::poll_fn(|context| connection.poll_message(context)).await {
            if let AsyncMessage::Notification(notice) = message? {
                pass_on(bus, notice.payload());
            }
        }
        Err(anyhow!("the connection was closed"))
    };
    let keep_alive = async {
        timeout(PATIENCE, client.batch_execute("LISTEN handrail")).await??;
        *is_reported = false;
        bus.publish_everything();
        // A connection that a firewall has dropped is silent, just like a quiet one.
        loop {
            sleep(BETWEEN_PINGS).await;
            timeout(PATIENCE, client.batch_execute("LISTEN handrail")).await.context("the connection is silent")??;
        }
    };
    tokio::select! {
        ended = hear => ended,
        ended = keep_alive => ended,
    }
}

fn pass_on(bus: &Bus, payload: &str) {
    if let [replica, workspace, topic, ..] = *payload.split(' ').collect::<Vec<_>>()
        && replica.parse() != Ok(bus.replica)
        && let Some(topic) = TOPICS.into_iter().find(|known| word(known) == topic)
    {
        bus.publish(workspace, topic);
    }
}
