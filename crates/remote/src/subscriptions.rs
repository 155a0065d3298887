//! Keeps each `subscriptions/listen` of the 2026 generation open. Gateways cut long streams, which a stdio client does
//! not expect: for it, a subscription lasts as long as the process.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use handrail_base::sync::lock;
use handrail_mcp_wire as wire;
use handrail_mcp_wire::{Key, Object, SUBSCRIPTION_KEY};

use crate::bridge::Bridge;
use crate::failure::Failure;
use crate::message::Outgoing;
use crate::streams;
use crate::streams::{LONGEST_PAUSE, USUAL_PAUSE};

pub const LISTEN: &str = "subscriptions/listen";
pub const ACKNOWLEDGED: &str = "notifications/subscriptions/acknowledged";
const STEADY_AFTER: Duration = Duration::from_secs(10);

/// Those that the client has seen acknowledged.
#[derive(Default)]
pub struct Subscriptions(Mutex<HashSet<Key>>);

impl Subscriptions {
    /// What the client is sent for an acknowledgement. A second one stands for whatever was missed in between.
    pub fn acknowledge(&self, line: Vec<u8>) -> Vec<Vec<u8>> {
        let params = Object::read(&line).and_then(|notice| notice.get::<Object>("params")).unwrap_or_default();
        let meta: Object = params.get("_meta").unwrap_or_default();
        if meta.raw(SUBSCRIPTION_KEY).and_then(Key::of_raw).is_none_or(|key| lock(&self.0).insert(key)) {
            return vec![line];
        }
        let agreed: Object = params.get("notifications").unwrap_or_default();
        let notice = |method: &str, uri: Option<&String>| {
            let mut params = Object::default();
            params.set("_meta", &meta);
            uri.into_iter().for_each(|uri| params.set("uri", uri));
            wire::notice(&format!("notifications/{method}"), &params).into_bytes()
        };
        let is_followed = |list: &&str| agreed.get(&format!("{list}ListChanged")) == Some(true);
        let lists = ["tools", "prompts", "resources"].into_iter().filter(is_followed);
        let uris: Vec<String> = agreed.get("resourceSubscriptions").unwrap_or_default();
        let updates = uris.iter().map(|uri| notice("resources/updated", Some(uri)));
        lists.map(|list| notice(&format!("{list}/list_changed"), None)).chain(updates).collect()
    }
}

impl Bridge {
    /// Until the server answers it or refuses it.
    pub async fn keep_subscribed(self: &Arc<Self>, request: &Outgoing, key: Key) -> Result<Vec<u8>, Failure> {
        lock(&self.subscriptions.0).remove(&key);
        let mut pause = USUAL_PAUSE;
        loop {
            let started = Instant::now();
            match self.exchange_stateless(request).await {
                Err(failure) if !streams::is_final(&failure) && lock(&self.subscriptions.0).contains(&key) => {}
                outcome => return outcome,
            }
            pause = if started.elapsed() >= STEADY_AFTER { USUAL_PAUSE } else { LONGEST_PAUSE.min(2 * pause) };
            tokio::time::sleep(pause).await;
        }
    }
}
