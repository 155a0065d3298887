//! Notifications over D-Bus.
//!
//! All of them go over one connection that lasts. GNOME lets only the connection that sent a notification
//! withdraw it, tells only that one of a press, and removes an app's notifications when its connection closes.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::{Context, Result};
use futures_lite::StreamExt;
use handrail_base::Ignore;
use handrail_hub::Rows;
use tauri::async_runtime::{JoinHandle, block_on, spawn};
use zbus::{Message, Proxy, Variant};

use super::desktop::{Abilities, BODY, Buttons, Desktop, Heard, Id, Listener};
use super::notice::{Notice, escaped};

const SERVICE: &str = "org.freedesktop.Notifications";
const TIME_TO_REPLY: Duration = Duration::from_secs(10);
const CRITICAL: u8 = 2;
const PLASMA: &str = "Plasma";
const XFCE: &str = "Xfce Notify Daemon";

pub struct Linux {
    listener: Listener,
    bus: Option<Bus>,
    /// As it last described itself.
    server: Server,
}

struct Bus {
    proxy: Proxy<'static>,
    /// Ends when the bus does.
    listening: JoinHandle<()>,
}

#[derive(Default)]
struct Server {
    name: String,
    capabilities: Vec<String>,
}

impl Server {
    fn can(&self, capability: &str) -> bool {
        self.capabilities.iter().any(|has| has == capability)
    }

    /// So that it is shown as it is.
    fn written(&self, body: &str) -> String {
        let body = if self.can("body-markup") { escaped(body) } else { body.to_owned() };
        if self.name != PLASMA {
            return body;
        }
        // Plasma drops indentation and joins spaces, unless there is something between them. This has no width.
        let with_previous = std::iter::once('\n').chain(body.chars()).zip(body.chars());
        let is_dropped = |previous: char, letter| previous.is_whitespace() && letter == ' ';
        with_previous
            .flat_map(|(previous, letter)| {
                is_dropped(previous, letter).then_some('\u{200b}').into_iter().chain([letter])
            })
            .collect()
    }

    fn abilities(&self) -> Abilities {
        let room = match self.name.as_str() {
            _ if !self.can("body") => Rows::NONE,
            "gnome-shell" => Rows::GNOME,
            "dunst" => Rows::DUNST,
            XFCE => Rows::XFCE,
            PLASMA => Rows::PLASMA,
            _ => Rows::UNKNOWN,
        };
        let buttons = match self.name.as_str() {
            _ if !self.can("actions") => Buttons::Missing,
            "dunst" => Buttons::InAMenu,
            _ => Buttons::Drawn,
        };
        // GNOME 43 drops the buttons of a banner that is replaced while it is on screen.
        let is_gnome = self.name == "gnome-shell";
        Abilities { room, buttons, can_replace: !is_gnome, stalls: is_gnome }
    }
}

pub fn start(listener: Listener) -> Linux {
    Linux { listener, bus: None, server: Server::default() }
}

impl Desktop for Linux {
    fn abilities(&mut self) -> Result<Abilities> {
        let bus = match self.bus.take().filter(|bus| !bus.listening.inner().is_finished()) {
            Some(bus) => bus,
            None => block_on(Bus::connect(self.listener.clone()))?,
        };
        let proxy = &self.bus.insert(bus).proxy;
        let capabilities = block_on(proxy.call("GetCapabilities", &()))?;
        let (name, ..): (String, String, String, String) =
            block_on(proxy.call("GetServerInformation", &())).unwrap_or_default();
        self.server = Server { name, capabilities };
        Ok(self.server.abilities())
    }

    fn show(&mut self, notice: &Notice, replaces: Option<&Id>) -> Result<Id> {
        let (proxy, server) = (&self.bus.as_ref().context("there is no session bus")?.proxy, &self.server);
        let body = server.written(&notice.body);
        let mut actions: Vec<_> =
            notice.buttons.iter().flat_map(|(label, _)| [Self::action(notice, label), (*label).to_owned()]).collect();
        let mut hints = HashMap::from([("desktop-entry", Variant::from("Handrail"))]);
        let is_dunst = server.name == "dunst";
        // Dunst offers its menu only on a notification that has no default action.
        if !is_dunst {
            // Xfce draws it as one more button, unless it has no label.
            let has_button = server.name == XFCE && notice.buttons.iter().any(|(_, press)| *press == notice.on_click);
            actions.extend([BODY, if has_button { "" } else { "Open" }].map(String::from));
        }
        // Dunst keeps to the timeout, which is never. GNOME hides any but a critical banner after a few seconds.
        if notice.stays && !is_dunst {
            hints.insert("urgency", Variant::from(CRITICAL));
        }
        // The icon takes its room from the text: up to 128 of dunst's 300 pixels, and 52 of Plasma's 302.
        let icon = if is_dunst || server.name == PLASMA { "" } else { "dialog-question" };
        let message =
            ("Handrail", replaces.map_or(0, |id| id.number), icon, &notice.title, body, actions, hints, 0_i32);
        let reply = block_on(proxy.call_method("Notify", &message))?;
        Ok(id_from(&reply, reply.body().deserialize()?))
    }

    fn withdraw(&mut self, id: &Id) {
        if let Some(bus) = &self.bus {
            block_on(bus.proxy.call_method("CloseNotification", &(id.number,))).ignore("it may be gone already");
        }
    }

    /// A notification that is replaced keeps its id, so its buttons have to say what they were for.
    fn action(notice: &Notice, label: &str) -> String {
        format!("{}-{}", label.to_lowercase(), notice.key)
    }
}

impl Bus {
    async fn connect(listener: Listener) -> zbus::Result<Self> {
        let connection = zbus::connection::Builder::session().method_timeout(TIME_TO_REPLY).build().await?;
        let proxy = Proxy::new(&connection, SERVICE, "/org/freedesktop/Notifications", SERVICE).await?;
        // Before anything is shown, so that no press is missed.
        let signals = proxy.receive_all_signals().await?.filter_map(|signal| read(&signal));
        let servers = proxy.receive_owner_changed().await?.map(|server| Heard::Source(server.map(|it| it.to_string())));
        let listening = spawn(async move {
            signals.or(servers).for_each(|heard| listener(heard)).await;
            listener(Heard::Source(None));
        });
        Ok(Self { proxy, listening })
    }
}

fn read(signal: &Message) -> Option<Heard> {
    match signal.header().member()?.as_str() {
        "NotificationClosed" => {
            let (number, _reason): (u32, u32) = signal.body().deserialize().ok()?;
            Some(Heard::Closed(id_from(signal, number)))
        }
        "ActionInvoked" => {
            let (number, action) = signal.body().deserialize().ok()?;
            Some(Heard::Pressed(id_from(signal, number), action))
        }
        _ => None,
    }
}

/// Its source is the server's address on the bus.
fn id_from(message: &Message, number: u32) -> Id {
    Id { source: message.header().sender().map(ToString::to_string).unwrap_or_default(), number }
}
