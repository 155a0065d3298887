//! Notifications over D-Bus, which can be changed and withdrawn while they are up.
//!
//! All of them go over one connection that lasts. GNOME lets only the connection that sent a notification
//! withdraw it, tells only that one of a press, and removes an app's notifications when its connection closes.

use std::collections::{BTreeMap, HashMap};
use std::time::{Duration, Instant};

use futures_lite::StreamExt;
use handrail_base::Ignore;
use handrail_hub::{Responder, Rows};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use zbus::proxy::{OwnerChangedStream, SignalStream};
use zbus::{Message, Proxy, Variant};

use super::{Notice, pressed};
use crate::press::Press;

const SERVICE: &str = "org.freedesktop.Notifications";
const TIME_TO_REPLY: Duration = Duration::from_secs(10);
/// When a banner goes, the next takes its place under the pointer.
const TIME_TO_READ: Duration = Duration::from_millis(500);
const CRITICAL: u8 = 2;
const IS_QUITTING: &str = "the app is quitting";

enum Order {
    Show(u64, Box<Notice>),
    Withdraw(u64),
}

pub struct System {
    orders: UnboundedSender<Order>,
    count: u64,
}

impl System {
    pub fn new(responder: Responder) -> Self {
        let (orders, inbox) = unbounded_channel();
        tauri::async_runtime::spawn(
            Board { responder, bus: None, up: BTreeMap::new(), last_removal: None, has_closed_one: false }.run(inbox),
        );
        Self { orders, count: 0 }
    }

    pub fn show(&mut self, notice: Notice) -> Shown {
        self.count += 1;
        let shown = Shown { number: self.count, orders: self.orders.clone() };
        shown.update(notice);
        shown
    }
}

pub struct Shown {
    number: u64,
    orders: UnboundedSender<Order>,
}

impl Shown {
    pub fn update(&self, notice: Notice) {
        self.orders.send(Order::Show(self.number, Box::new(notice))).ignore(IS_QUITTING);
    }
}

impl Drop for Shown {
    fn drop(&mut self) {
        self.orders.send(Order::Withdraw(self.number)).ignore(IS_QUITTING);
    }
}

struct Board {
    responder: Responder,
    bus: Option<Bus>,
    up: BTreeMap<u64, Entry>,
    last_removal: Option<Instant>,
    has_closed_one: bool,
}

struct Entry {
    notice: Notice,
    sent: Option<Sent>,
    /// The person has pressed or dismissed it.
    is_closed: bool,
}

struct Sent {
    /// A server that restarts gives out its ids again, so an id counts only with the server's address on the bus.
    server: String,
    id: u32,
    /// As it was shown.
    notice: Notice,
    draws_buttons: bool,
    is_on_gnome: bool,
}

enum Heard {
    Signal(Message),
    NewServer(Option<String>),
    BusGone,
}

impl Board {
    async fn run(mut self, mut orders: UnboundedReceiver<Order>) {
        loop {
            if orders.is_empty() && std::mem::take(&mut self.has_closed_one) {
                self.bring_up_next().await;
            }
            tokio::select! {
                biased;
                heard = listen(self.bus.as_mut()) => match heard {
                    Heard::Signal(signal) => self.take_signal(&signal).await,
                    Heard::NewServer(server) => self.move_to(server).await,
                    Heard::BusGone => {
                        self.bus = None;
                        self.move_to(None).await;
                    }
                },
                order = orders.recv() => match order {
                    Some(Order::Show(number, notice)) => self.show(number, *notice).await,
                    Some(Order::Withdraw(number)) => {
                        self.close(number).await;
                        self.up.remove(&number);
                    }
                    None => return,
                },
            }
        }
    }

    async fn show(&mut self, number: u64, notice: Notice) {
        let Some(entry) = self.up.get_mut(&number) else {
            let instead = notice.instead.clone();
            self.up.insert(number, Entry { notice, sent: None, is_closed: false });
            if !self.send(number).await {
                pressed(&self.responder, instead);
            }
            return;
        };
        // Once closed, it comes back only when there is more to answer.
        entry.is_closed &= notice.about.iter().all(|subject| entry.notice.about.contains(subject));
        let is_due = !entry.is_closed && entry.notice != notice;
        entry.notice = notice;
        if is_due {
            self.send(number).await;
        }
    }

    /// GNOME 43 leaves a queued banner hidden when the one before it is withdrawn, until another is sent.
    async fn bring_up_next(&mut self) {
        let may_be_queued = |entry: &Entry| {
            entry.notice.stays && !entry.is_closed && entry.sent.as_ref().is_some_and(|sent| sent.is_on_gnome)
        };
        if let Some((&number, _)) = self.up.iter().rev().find(|(_, entry)| may_be_queued(entry)) {
            self.send(number).await;
        }
    }

    /// False if the person cannot answer it there.
    async fn send(&mut self, number: u64) -> bool {
        let complain = |error: &zbus::Error| tracing::warn!("cannot show a notification: {error}");
        if self.bus.is_none() {
            self.bus = Bus::connect().await.inspect_err(complain).ok();
        }
        let (Some(bus), Some(entry)) = (&self.bus, self.up.get_mut(&number)) else { return false };
        // GNOME 43 drops the buttons of a banner that is replaced while it is on screen.
        if let Some(sent) = entry.sent.take_if(|sent| sent.is_on_gnome) {
            bus.close(&sent).await;
        }
        let replaces = entry.sent.as_ref().map_or(0, |sent| sent.id);
        let Ok((sent, has_buttons)) = bus.notify(&entry.notice, replaces).await.inspect_err(complain) else {
            return false;
        };
        entry.sent = Some(sent);
        has_buttons
    }

    /// Also after a press, since some servers leave the notification up.
    async fn close(&mut self, number: u64) {
        let Some(entry) = self.up.get_mut(&number) else { return };
        entry.is_closed = true;
        if let (Some(bus), Some(sent)) = (&self.bus, entry.sent.take()) {
            bus.close(&sent).await;
            self.has_closed_one = true;
        }
    }

    async fn take_signal(&mut self, signal: &Message) {
        let sender = signal.header().sender().map(ToString::to_string).unwrap_or_default();
        let is_it = |entry: &Entry, id| entry.sent.as_ref().is_some_and(|sent| sent.id == id && sent.server == sender);
        match signal.header().member().map(|member| member.as_str()) {
            Some("NotificationClosed") => {
                let Ok((id, _reason)) = signal.body().deserialize::<(u32, u32)>() else { return };
                self.last_removal = Some(Instant::now());
                for entry in self.up.values_mut().filter(|entry| is_it(entry, id)) {
                    (entry.is_closed, self.has_closed_one) = (true, true);
                }
            }
            Some("ActionInvoked") => {
                let Ok((id, key)) = signal.body().deserialize::<(u32, String)>() else { return };
                let found = self.up.iter().find(|(_, entry)| is_it(entry, id)).map(|(number, _)| *number);
                if let Some(number) = found {
                    self.press(number, &key).await;
                }
            }
            _ => {}
        }
    }

    async fn press(&mut self, number: u64, key: &str) {
        let Some(sent) = self.up.get(&number).and_then(|entry| entry.sent.as_ref()) else { return };
        let press = if key == "default" { Some(sent.notice.on_click.clone()) } else { sent.notice.press_for(key) };
        let has_just_moved = sent.draws_buttons && self.last_removal.is_some_and(|time| time.elapsed() < TIME_TO_READ);
        // The second half of a double click must not approve the next ask.
        let press = press.filter(|press| !(has_just_moved && matches!(press, Press::Approve(..))));
        let is_taken = press.is_some();
        pressed(&self.responder, press);
        self.close(number).await;
        if !is_taken {
            self.up.entry(number).and_modify(|entry| entry.is_closed = false);
            self.send(number).await;
        }
    }

    /// What the last server showed went with it.
    async fn move_to(&mut self, server: Option<String>) {
        let mut lost = Vec::new();
        for (number, entry) in &mut self.up {
            entry.sent.take_if(|sent| Some(&sent.server) != server.as_ref());
            if server.is_some() && entry.sent.is_none() && !entry.is_closed {
                lost.push(*number);
            }
        }
        for number in lost {
            self.send(number).await;
        }
    }
}

struct Bus {
    proxy: Proxy<'static>,
    signals: SignalStream<'static>,
    servers: OwnerChangedStream<'static>,
}

async fn listen(bus: Option<&mut Bus>) -> Heard {
    let Some(Bus { signals, servers, .. }) = bus else { return std::future::pending().await };
    let heard = tokio::select! {
        signal = signals.next() => signal.map(Heard::Signal),
        server = servers.next() => server.map(|server| Heard::NewServer(server.map(|name| name.to_string()))),
    };
    heard.unwrap_or(Heard::BusGone)
}

impl Bus {
    async fn connect() -> zbus::Result<Self> {
        let connection = zbus::connection::Builder::session().method_timeout(TIME_TO_REPLY).build().await?;
        let proxy = Proxy::new(&connection, SERVICE, "/org/freedesktop/Notifications", SERVICE).await?;
        // Before anything is shown, so that no press is missed.
        Ok(Self { signals: proxy.receive_all_signals().await?, servers: proxy.receive_owner_changed().await?, proxy })
    }

    async fn close(&self, sent: &Sent) {
        self.proxy.call_method("CloseNotification", &(sent.id,)).await.ignore("it may be gone already");
    }

    /// Also says whether the server offers buttons.
    async fn notify(&self, notice: &Notice, replaces: u32) -> zbus::Result<(Sent, bool)> {
        let abilities: Vec<String> = self.proxy.call("GetCapabilities", &()).await?;
        let can = |ability: &str| abilities.iter().any(|has| has == ability);
        let (name, ..): (String, String, String, String) =
            self.proxy.call("GetServerInformation", &()).await.unwrap_or_default();
        let notice = notice.fitted(match name.as_str() {
            _ if !can("body") => Rows::NONE,
            "gnome-shell" => Rows::GNOME,
            "dunst" => Rows::DUNST,
            "Xfce Notify Daemon" => Rows::XFCE,
            "Plasma" => Rows::PLASMA,
            _ => Rows::UNKNOWN,
        });
        // Left as it is, `cat <in >out` would be shown as `cat out`.
        let escaped = || notice.body.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        let body = if can("body-markup") { escaped() } else { notice.body.clone() };
        let mut actions: Vec<_> =
            notice.buttons.iter().flat_map(|(label, _)| [notice.action_key(label), (*label).to_owned()]).collect();
        let mut hints = HashMap::from([("desktop-entry", Variant::from("Handrail"))]);
        // Dunst draws no buttons. It offers them in a menu, but only on a notification that has no default action.
        let draws_buttons = name != "dunst";
        if draws_buttons {
            actions.extend(["default".to_owned(), "Open".to_owned()]);
        }
        // Dunst keeps to the timeout, which is never. GNOME hides any but a critical banner after a few seconds.
        if notice.stays && name != "dunst" {
            hints.insert("urgency", Variant::from(CRITICAL));
        }
        // Dunst's icon may take up to 128 of its 300 pixels.
        let icon = if name == "dunst" { "" } else { "dialog-question" };
        let message = ("Handrail", replaces, icon, &notice.title, body, actions, hints, 0_i32);
        let reply = self.proxy.call_method("Notify", &message).await?;
        let server = reply.header().sender().map(ToString::to_string).unwrap_or_default();
        let id = reply.body().deserialize()?;
        Ok((Sent { server, id, notice, draws_buttons, is_on_gnome: name == "gnome-shell" }, can("actions")))
    }
}
