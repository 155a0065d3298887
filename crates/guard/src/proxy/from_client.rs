//! Reads the client, and answers each request or finds the server that can.

use std::sync::atomic::Ordering;
use std::sync::mpsc::Receiver;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use handrail_base::sync::lock;
use handrail_base::{Ignore, text};
use handrail_mcp_wire as wire;
use handrail_mcp_wire::{
    Envelope, Frame, INVALID_PARAMS, INVALID_REQUEST, Key, Lines, METHOD_NOT_FOUND, Object, Refusal, SUBSCRIPTION_KEY,
};
use serde_json::json;

use crate::proxy::calls::{ClientRequest, Event, NOBODY_WAITS, Reply};
use crate::proxy::catalog::{KINDS, Kind, PROMPTS, TOOLS};
use crate::proxy::greeting::STATELESS_VERSION;
use crate::proxy::link::About;
use crate::proxy::{Proxy, capabilities, greeting};

const UNSUPPORTED_VERSION: i32 = -32022;
/// A call that takes longer to find its server is waiting for a slow one, and must not delay the others.
const TIME_TO_ROUTE: Duration = Duration::from_secs(1);

impl Proxy {
    pub fn read_client(self: &Arc<Self>) {
        let mut lines = Lines::new(std::io::stdin().lock());
        let mut last_call = None;
        while let Some(frame) = lines.next() {
            let (envelope, refusal) = match frame {
                Frame::Line(line) if line.trim_ascii().is_empty() => continue,
                Frame::Line(line) => match Object::read(line) {
                    Some(message) => {
                        self.take(message, &mut last_call);
                        continue;
                    }
                    None if line.trim_ascii_start().starts_with(b"[") => (
                        Envelope::default(),
                        Refusal::new(INVALID_REQUEST, "it is a batch. Send each message by itself"),
                    ),
                    None => (Envelope::of(line), Refusal::new(wire::PARSE_ERROR, "it is not a JSON object")),
                },
                Frame::TooLong(envelope) => (envelope, Refusal::too_long()),
            };
            self.tell_client(&wire::not_forwarded(envelope.request_id(), &refusal));
        }
    }

    fn take(self: &Arc<Self>, message: Object, last_call: &mut Option<Receiver<()>>) {
        let Some(method) = message.get::<String>("method") else { return self.pass_reply(message) };
        let params: Object = message.get("params").unwrap_or_default();
        let Some((id, key)) = message.raw("id").and_then(|id| Some((id.to_owned(), Key::of_raw(id)?))) else {
            return self.take_notice(&method, &params);
        };
        self.greet_servers(&params);
        let Some(mut call) = self.begin(key, id, method, &params) else { return };
        // Each call has its own thread, yet a server must get them in the client's order.
        if call.method == "tools/call" {
            let (unsent, sent) = mpsc::channel();
            (call.before, call.unsent) = (last_call.replace(sent), Some(unsent));
        }
        self.spawn(move |proxy| {
            let reply = proxy.answer(&mut call, params);
            proxy.finish(&call, reply);
        });
    }

    fn take_notice(&self, method: &str, params: &Object) {
        match method {
            "notifications/cancelled" => {
                let Some(key) = params.raw("requestId").and_then(Key::of_raw) else { return };
                lock(&self.listeners).remove(&key);
                if let Some(request) = lock(&self.active).remove(&key) {
                    request.events.send(Event::Cancelled).ignore(NOBODY_WAITS);
                }
                self.changed.announce();
            }
            "notifications/roots/list_changed" => {
                self.in_session().for_each(|link| link.write(wire::notice(method, params)));
            }
            "notifications/initialized" | "notifications/progress" => {}
            _ => {
                let links = self.extended_by(method).into_iter().filter_map(|server| self.links.get(server));
                links.for_each(|link| link.write(wire::notice(method, params)));
            }
        }
    }

    /// The servers whose extension `method` is named after, or else all that have any.
    fn extended_by(&self, method: &str) -> Vec<usize> {
        let with = |fits: &dyn Fn(&String) -> bool| -> Vec<usize> {
            let has_it = |about: About| capabilities::extensions(&about.capabilities).iter().any(fits);
            self.links
                .iter()
                .enumerate()
                .filter(|(_, link)| link.about().is_some_and(has_it))
                .map(|(at, _)| at)
                .collect()
        };
        if method.trim_start_matches("notifications/").starts_with("tasks/") {
            return Vec::new();
        }
        let named = with(&|extension| capabilities::is_named_after(method, extension));
        if named.is_empty() { with(&|_| true) } else { named }
    }

    /// The first server that knows the method answers.
    fn call_extension(self: &Arc<Self>, call: &mut ClientRequest, params: &Object) -> Reply {
        self.links.iter().for_each(|link| _ = link.about_by(self.start_deadline(2)));
        for server in self.extended_by(&call.method) {
            match self.forward(call, server, params.clone()) {
                Reply::Error(error) if error.get("code") == Some(METHOD_NOT_FOUND) => {}
                reply => return reply,
            }
        }
        Reply::error(METHOD_NOT_FOUND, "Method not found")
    }

    fn in_session(&self) -> impl Iterator<Item = &crate::proxy::Link> {
        self.links.iter().filter(|link| link.about().is_some_and(|about| about.stateless_meta.is_none()))
    }

    fn answer(self: &Arc<Self>, call: &mut ClientRequest, mut params: Object) -> Reply {
        let version = params.get::<Object>("_meta").and_then(|meta| meta.get::<String>(wire::VERSION_KEY));
        if let Some(version) = version.filter(|version| version != STATELESS_VERSION) {
            let data = json!({"supported": [STATELESS_VERSION], "requested": version});
            let error = json!({"code": UNSUPPORTED_VERSION, "message": "Unsupported protocol version", "data": data});
            return Reply::Error(Object::of(&error));
        }
        if let Some(kind) = KINDS.into_iter().find(|kind| kind.method == call.method) {
            let mut result = Object::default();
            result.set(kind.key, &self.list(kind));
            return Reply::Result(result);
        }
        let uri = params.get::<String>("uri").unwrap_or_default();
        match call.method.as_str() {
            "initialize" | "server/discover" => {
                let result = self.introduce(&params);
                self.has_session.fetch_or(!greeting::is_stateless(&params), Ordering::Relaxed);
                return Reply::Result(result);
            }
            "tools/call" => return self.call_by_name(call, TOOLS, params),
            "prompts/get" => return self.call_by_name(call, PROMPTS, params),
            "resources/read" => return self.call_by_uri(call, &uri, &params),
            "completion/complete" => {
                let mut about: Object = params.get("ref").unwrap_or_default();
                let Some((server, own)) = about.get::<String>("name").and_then(|name| self.find(PROMPTS, &name)) else {
                    return self.call_by_uri(call, &about.get::<String>("uri").unwrap_or_default(), &params);
                };
                about.set("name", &own);
                params.set("ref", &about);
                return self.forward(call, server, params);
            }
            "subscriptions/listen" => return self.listen(call, &params),
            "resources/subscribe" => self.watch(&uri, true),
            "resources/unsubscribe" => self.watch(&uri, false),
            "logging/setLevel" => {
                *lock(&self.log_level) = Some(params.clone());
                self.in_session().for_each(|link| _ = link.tell(&call.method, &params));
            }
            "ping" => {}
            _ => return self.call_extension(call, &params),
        }
        Reply::Result(Object::default())
    }

    fn call_by_name(self: &Arc<Self>, call: &mut ClientRequest, kind: Kind, mut params: Object) -> Reply {
        let name = params.get::<String>("name").unwrap_or_default();
        let found = self.find(kind, &name);
        call.before.take().into_iter().for_each(|before| {
            before.recv_timeout(TIME_TO_ROUTE).ignore("it closes when the call before has been sent")
        });
        let Some((server, own)) = found else {
            return self.nobody_has(&name);
        };
        params.set("name", &own);
        self.forward(call, server, params)
    }

    fn call_by_uri(self: &Arc<Self>, call: &mut ClientRequest, uri: &str, params: &Object) -> Reply {
        let mut reply = self.nobody_has(uri);
        for server in self.owners_of(uri) {
            reply = self.forward(call, server, params.clone());
            // What a rule or a person has refused is not fetched through the next server.
            let is_refusal =
                |error: &Object| error.get::<Object>("data").is_some_and(|it| it.raw(wire::CHECK_KEY).is_some());
            if !matches!(&reply, Reply::Error(error) if !is_refusal(error)) {
                break;
            }
        }
        reply
    }

    fn nobody_has(&self, name: &str) -> Reply {
        let down = self.links.iter().filter(|link| link.about().is_none()).map(|link| format!(" {}", link.trouble()));
        let name = text::one_line(name, 200);
        Reply::error(INVALID_PARAMS, &format!("No server here offers `{name}`.{}", down.collect::<String>()))
    }

    fn watch(self: &Arc<Self>, uri: &str, is_wanted: bool) {
        self.owners_of(uri).into_iter().filter_map(|at| self.links.get(at)).for_each(|link| link.watch(uri, is_wanted));
    }

    /// It stays open, and so gets no answer.
    fn listen(self: &Arc<Self>, call: &ClientRequest, params: &Object) -> Reply {
        let mut filter: Object = params.get("notifications").unwrap_or_default();
        filter.retain(|wish| wish.ends_with("ListChanged") || wish == "resourceSubscriptions");
        filter.get::<Vec<String>>("resourceSubscriptions").iter().flatten().for_each(|uri| self.watch(uri, true));
        let mut agreed = Object::default();
        agreed.set("notifications", &filter);
        agreed.change("_meta", |meta| meta.set_raw(SUBSCRIPTION_KEY, &call.id));
        // Locked meanwhile, so that nothing is sent for it before this, or after its cancellation.
        let mut listeners = lock(&self.listeners);
        if self.is_wanted(call) {
            self.tell_client(&wire::notice("notifications/subscriptions/acknowledged", &agreed));
            listeners.insert(call.key.clone(), (call.id.clone(), filter));
        }
        Reply::Nothing
    }
}
