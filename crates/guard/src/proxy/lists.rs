//! Gathers a list from every server, and finds the server that a name belongs to.

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use handrail_base::sync::lock;
use handrail_mcp_wire as wire;
use handrail_mcp_wire::{Object, Pages};

use crate::proxy::Proxy;
use crate::proxy::catalog::{Kind, PROMPTS, RESOURCES, TEMPLATES, TOOLS};
use crate::proxy::link::{Link, RequestError};

const TIME_FOR_A_PAGE: Duration = Duration::from_secs(60);

impl Proxy {
    /// All on one page. For a server that is slow, its last list stands in, and the client is told if that was wrong.
    pub fn list(self: &Arc<Self>, kind: Kind) -> Vec<Object> {
        let deadline = Instant::now() + self.patience;
        lock(&self.catalog).merged(kind, |_| false);
        let (done, finished) = mpsc::sync_channel(0);
        for server in 0..self.links.len() {
            let done = done.clone();
            self.spawn(move |proxy| {
                let has_changed = proxy.fetch(kind, server);
                if done.send(()).is_err() && has_changed {
                    proxy.announce_list(kind);
                }
            });
        }
        drop(done);
        while finished.recv_timeout(deadline.saturating_duration_since(Instant::now())).is_ok() {}
        drop(finished);
        lock(&self.catalog).merged(kind, |server| self.links.get(server).and_then(Link::about).is_some())
    }

    /// True if the server's list is not what it was.
    fn fetch(&self, kind: Kind, server: usize) -> bool {
        let Some(link) = self.links.get(server) else { return false };
        if link.about_by(self.start_deadline(2)).is_none_or(|about| about.capabilities.raw(kind.capability).is_none()) {
            return false;
        }
        let (mut items, mut pages) = (Vec::new(), Pages::default());
        loop {
            let page = match link.ask(kind.method, &pages.params, TIME_FOR_A_PAGE) {
                Ok(page) => page,
                // An empty cursor is followed like any other, but some servers mean the end by it.
                Err(RequestError::Refused { .. }) if pages.params.raw("cursor") == Some("\"\"") => break,
                Err(why) => {
                    wire::log(&link.name, &format!("the server {why}"));
                    return false;
                }
            };
            items.extend(page.get::<Vec<Object>>(kind.key).unwrap_or_default());
            if !pages.turn(page.get("nextCursor")) {
                break;
            }
        }
        lock(&self.catalog).put(kind, server, items)
    }

    /// A client need not have listed first.
    pub fn find(self: &Arc<Self>, kind: Kind, name: &str) -> Option<(usize, String)> {
        let route = || lock(&self.catalog).route(kind, name);
        route().or_else(|| {
            self.list(kind);
            route()
        })
    }

    /// Where no server has listed it, as with a link in a tool's result, any may have it.
    pub fn owners_of(self: &Arc<Self>, uri: &str) -> Vec<usize> {
        for kind in [RESOURCES, TEMPLATES] {
            if !lock(&self.catalog).is_known(kind) {
                self.list(kind);
            }
        }
        let has_resources =
            |link: &Link| link.about().is_some_and(|about| about.capabilities.raw("resources").is_some());
        let all = || self.links.iter().enumerate().filter(|(_, link)| has_resources(link)).map(|(at, _)| at).collect();
        let owner = lock(&self.catalog).owner_of(uri);
        owner.map_or_else(all, |server| vec![server])
    }

    pub fn announce_list(&self, kind: Kind) {
        if lock(&self.catalog).is_known(kind) {
            self.announce(&format!("notifications/{}/list_changed", kind.capability), Object::default());
        }
    }

    /// For a server that has joined late, or ended.
    pub fn announce_lists_of(&self, server: usize) {
        let about = self.links.get(server).and_then(Link::about);
        let offers = |kind: &Kind| about.as_ref().is_none_or(|about| about.capabilities.raw(kind.capability).is_some());
        [TOOLS, PROMPTS, RESOURCES].into_iter().filter(offers).for_each(|kind| self.announce_list(kind));
    }
}
