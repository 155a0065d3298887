//! The opening of each side: the client's with the proxy, and the proxy's with each server.

use std::sync::Arc;
use std::time::{Duration, Instant};

use handrail_base::sync::lock;
use handrail_mcp_wire as wire;
use handrail_mcp_wire::{CAPABILITIES_KEY, CLIENT_KEY, Object, VERSION_KEY, own_info};
use serde_json::{Value, json};

use crate::proxy::link::{About, Link, Phase, RequestError};
use crate::proxy::{Proxy, capabilities};

pub const OWN_PREFIX: &str = "io.modelcontextprotocol/";
pub const STATELESS_VERSION: &str = "2026-07-28";
/// The newest first.
const SESSION_VERSIONS: [&str; 4] = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];
const TASKS_EXTENSION: &str = "io.modelcontextprotocol/tasks";
/// A server's first start may have to download it.
const TIME_TO_START: Duration = Duration::from_secs(600);
const FIRST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

/// Who the client is. Each server is told the same.
pub struct Greeting {
    pub at: Instant,
    version: &'static str,
    capabilities: Object,
    client: Value,
}

pub fn is_stateless(params: &Object) -> bool {
    params.get::<Object>("_meta").is_some_and(|meta| meta.raw(VERSION_KEY).is_some())
}

/// Tasks differ between the generations, and are not passed on. A server that made one would strand its result.
pub fn drop_tasks(capabilities: &mut Object) {
    capabilities.retain(|name| name != "tasks");
    if capabilities.raw("extensions").is_some() {
        capabilities.change("extensions", |extensions| extensions.retain(|name| name != TASKS_EXTENSION));
    }
}

fn session_version(params: &Object) -> &'static str {
    let (asked, [newest, ..]) = (params.get::<String>("protocolVersion"), SESSION_VERSIONS);
    SESSION_VERSIONS.into_iter().find(|version| asked.as_deref() == Some(version)).unwrap_or(newest)
}

impl Greeting {
    fn of(params: &Object) -> Self {
        let meta: Object = params.get("_meta").unwrap_or_default();
        let mut capabilities: Object = params.get("capabilities").or(meta.get(CAPABILITIES_KEY)).unwrap_or_default();
        drop_tasks(&mut capabilities);
        let client = params.get("clientInfo").or(meta.get(CLIENT_KEY)).unwrap_or_else(own_info);
        Self { at: Instant::now(), version: session_version(params), capabilities, client }
    }

    /// `initialize` comes first, because some older servers hang or end on a method that they do not know.
    fn greet(&self, link: &Link) -> Result<About, RequestError> {
        let about = |result: Object, stateless_meta| About {
            capabilities: result.get("capabilities").unwrap_or_default(),
            instructions: result.get("instructions"),
            stateless_meta,
        };
        let hello =
            json!({"protocolVersion": self.version, "capabilities": self.capabilities, "clientInfo": self.client});
        let refusal = match link.ask("initialize", &Object::of(&hello), TIME_TO_START) {
            Ok(result) => {
                link.write(wire::notice("notifications/initialized", &Object::default()));
                return Ok(about(result, None));
            }
            Err(refusal) => refusal,
        };
        let meta =
            json!({VERSION_KEY: STATELESS_VERSION, CAPABILITIES_KEY: self.capabilities, CLIENT_KEY: self.client});
        let found =
            link.ask("server/discover", &Object::of(&json!({"_meta": meta})), TIME_TO_START).map_err(|_| refusal)?;
        let changes = json!({"toolsListChanged": true, "promptsListChanged": true, "resourcesListChanged": true});
        link.tell("subscriptions/listen", &Object::of(&json!({"notifications": changes, "_meta": meta})));
        Ok(about(found, Some(Object::of(&meta))))
    }
}

impl Proxy {
    /// The client's first request, whichever it is, opens the servers.
    pub fn greet_servers(self: &Arc<Self>, params: &Object) {
        if self.greeting.get().is_none() && self.greeting.set(Greeting::of(params)).is_ok() {
            (0..self.links.len()).for_each(|server| self.spawn(move |proxy| proxy.open(server)));
        }
    }

    /// Tries again for as long as the guard runs, since a remote server may only be out of reach for now.
    pub fn open(&self, server: usize) {
        let Some((link, greeting)) = self.links.get(server).zip(self.greeting.get()) else { return };
        let (mut pause, launch) = (FIRST_PAUSE, link.launches());
        while link.launches() == launch {
            match greeting.greet(link) {
                Ok(about) => {
                    // No list has gone out without a server that is on time.
                    let is_late = launch > 1 || pause > FIRST_PAUSE || Instant::now() >= self.start_deadline(1);
                    let has_session = about.stateless_meta.is_none();
                    link.set_phase(Phase::Ready(about));
                    link.watch_again();
                    if let Some(level) = lock(&self.log_level).as_ref().filter(|_| has_session) {
                        link.tell("logging/setLevel", level);
                    }
                    if is_late {
                        self.announce_lists_of(server);
                    }
                    return;
                }
                Err(why) if link.set_phase(Phase::Failed(why.to_string())) => {
                    wire::log(&link.name, &format!("the server {why}"))
                }
                Err(_) => return,
            }
            std::thread::sleep(pause);
            pause = LONGEST_PAUSE.min(pause * 2);
        }
    }

    /// When the wait for servers that are still starting ends: once for the opening, and once more for the lists.
    pub fn start_deadline(&self, waits: u32) -> Instant {
        self.greeting.get().map_or_else(Instant::now, |greeting| greeting.at + self.patience * waits)
    }

    /// The result of `initialize` or `server/discover`.
    pub fn introduce(&self, params: &Object) -> Object {
        let describe = |link: &Link| {
            let instructions = link.about_by(self.start_deadline(1))?.instructions?;
            Some(format!("About the server `{}`:\n{instructions}", link.name))
        };
        let instructions: Vec<_> = self.links.iter().filter_map(describe).collect();
        let abouts: Vec<_> = self.links.iter().map(Link::about).collect();
        let may_join = self.links.iter().zip(&abouts).any(|(link, about)| about.is_none() && link.is_running());
        let mut offer = capabilities::merged(abouts.into_iter().flatten().map(|about| about.capabilities), may_join);
        // Log messages need a session.
        offer.retain(|name| name != "logging" || !is_stateless(params));
        let mut result = Object::default();
        result.set("capabilities", &offer);
        if !instructions.is_empty() {
            result.set("instructions", &instructions.join("\n\n"));
        }
        if is_stateless(params) {
            result.set("supportedVersions", &[STATELESS_VERSION]);
            result.set("_meta", &json!({"io.modelcontextprotocol/serverInfo": own_info()}));
        } else {
            result.set("protocolVersion", session_version(params));
            result.set("serverInfo", &own_info());
        }
        result
    }
}
