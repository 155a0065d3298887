//! The tray icon and its menu.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use handrail_base::sync::lock;
use handrail_base::text;
use handrail_hub::{Change, Channel, ChannelResult, Group, Responder, Room, Rows, Snapshot};
use handrail_hub_wire::AskState;
use handrail_team::LinkState;
use tauri::image::Image;
use tauri::menu::{CheckMenuItem, IsMenuItem, Menu, MenuItem, PredefinedMenuItem, Submenu};
use tauri::tray::{TrayIcon, TrayIconBuilder};
use tauri::{AppHandle, Wry};

use crate::health::Health;
use crate::press::Press;
use crate::window::Screen;

const MOST_ASKS_LISTED: usize = 8;

#[derive(Clone, Copy, PartialEq)]
enum Look {
    Guarding,
    Waiting,
    Paused,
    Trouble,
}

impl Look {
    fn icon(self) -> tauri::Result<Image<'static>> {
        Image::from_bytes(match self {
            Self::Guarding => include_bytes!("../../icons/tray-guarding.png"),
            Self::Waiting => include_bytes!("../../icons/tray-waiting.png"),
            Self::Paused => include_bytes!("../../icons/tray-paused.png"),
            Self::Trouble => include_bytes!("../../icons/tray-trouble.png"),
        })
    }
}

pub struct Tray {
    icon: TrayIcon,
    look: Look,
    snapshot: Snapshot,
    health: Health,
    /// By item id. An id names its press, so a click in a menu that has just been replaced cannot hit another ask.
    presses: Arc<Mutex<HashMap<String, Press>>>,
}

impl Channel for Tray {
    const NAME: &'static str = "tray";
    const ROOM: Room = Room::Rows(Rows::MENU);

    fn show(&mut self, snapshot: &Snapshot) -> ChannelResult {
        self.snapshot = snapshot.clone();
        self.draw()
    }
}

impl Tray {
    pub fn new(app: &AppHandle, responder: Responder) -> anyhow::Result<Self> {
        let presses = Arc::<Mutex<HashMap<String, Press>>>::default();
        let known = Arc::clone(&presses);
        let builder =
            TrayIconBuilder::new().icon(Look::Guarding.icon()?).menu(&Menu::new(app)?).on_menu_event(move |_, item| {
                if let Some(press) = lock(&known).get(item.id().as_ref()) {
                    press.clone().carry_out(&responder);
                }
            });
        // The tray library panics where the system has no indicator library.
        let built = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| builder.build(app)));
        let icon = built.map_err(|_| anyhow::anyhow!("this system has no tray library"))??;
        Ok(Self { icon, look: Look::Guarding, snapshot: Snapshot::default(), health: Health::assumed(), presses })
    }

    pub fn set_health(&mut self, health: Health) -> ChannelResult {
        if std::mem::replace(&mut self.health, health) == self.health { Ok(()) } else { self.draw() }
    }

    fn draw(&mut self) -> ChannelResult {
        let (snapshot, health) = (&self.snapshot, &self.health.with(&self.snapshot.warnings));
        let groups = snapshot.open_groups();
        let (look, status) = status(snapshot, groups.len(), health);
        let mut items = Items { app: self.icon.app_handle(), presses: HashMap::new() };
        let menu = items.menu(snapshot, &groups, health, &status)?;
        *lock(&self.presses) = items.presses;
        self.icon.set_menu(Some(menu))?;
        self.icon.set_tooltip(Some(format!("Handrail: {status}")))?;
        if std::mem::replace(&mut self.look, look) != look {
            self.icon.set_icon(Some(look.icon()?))?;
        }
        Ok(())
    }
}

fn status(snapshot: &Snapshot, waiting: usize, health: &Health) -> (Look, String) {
    let paused_until = snapshot.standing.pause.and_then(|pause| pause.until);
    match (waiting, paused_until) {
        (1, _) => (Look::Waiting, "1 ask is waiting".into()),
        (2.., _) => (Look::Waiting, format!("{waiting} asks are waiting")),
        (0, Some(until)) => (
            Look::Paused,
            format!("Paused until {}", until.to_zoned_datetime(jiff::tz::TimeZone::system()).strftime("%H:%M")),
        ),
        (0, None) if !health.trouble.is_empty() || snapshot.link.need().is_some() => {
            (Look::Trouble, "Something needs your attention".into())
        }
        (0, None) if health.modes.monitor => (Look::Paused, "Only monitoring: your rules stop nothing".into()),
        (0, None) if health.modes.monitored().is_some() => (Look::Paused, "Only monitoring some servers".into()),
        (0, None) if !health.is_guarding => (Look::Paused, "No agent is set up".into()),
        (0, None) if snapshot.standing.away => (Look::Guarding, "Guarding while you are away".into()),
        (0, None) => (Look::Guarding, "Guarding".into()),
    }
}

struct Items<'a> {
    app: &'a AppHandle,
    presses: HashMap<String, Press>,
}

impl Items<'_> {
    fn menu(
        &mut self,
        snapshot: &Snapshot,
        groups: &[Group],
        health: &Health,
        status: &str,
    ) -> tauri::Result<Menu<Wry>> {
        let menu = Menu::with_items(self.app, &[&self.caption(status)?])?;
        for row in snapshot.warnings.iter().flat_map(|warning| Rows::MENU.wrap(warning)) {
            menu.append(&self.item(&label(&row), Press::Open(Some(Screen::Inbox)))?)?;
        }
        for group in groups.iter().take(MOST_ASKS_LISTED) {
            menu.append(&self.ask(group)?)?;
        }
        let inbox = Press::Open(Some(Screen::Inbox));
        if groups.len() > MOST_ASKS_LISTED {
            menu.append(&self.item(&format!("{} more…", groups.len() - MOST_ASKS_LISTED), inbox.clone())?)?;
        }
        let missed = snapshot.asks.iter().filter(|ask| ask.state == AskState::Missed && ask.wants_attention()).count();
        if missed > 0 {
            menu.append(&self.item(&format!("{missed} missed…"), inbox)?)?;
        }
        if let Some(need) = snapshot.link.need() {
            menu.append(&self.item(&format!("{need}…"), Press::Open(Some(Screen::Settings)))?)?;
        } else if snapshot.link.state == LinkState::Offline {
            menu.append(&self.caption("Your team cannot be reached. Its rules stay active")?)?;
        } else if !snapshot.link.notices.is_empty() {
            menu.append(&self.item("Read a notice from your team…", Press::Open(Some(Screen::Settings)))?)?;
        }
        if let Some(places) = health.modes.monitored() {
            let text = format!("Monitor mode is on for {}…", text::one_line(&places, 60));
            menu.append(&self.item(&label(&text), Press::Open(Some(Screen::Agents)))?)?;
        }
        if let Some(first) = health.trouble.first() {
            menu.append(&self.item("See what is wrong…", Press::Open(Some(first.screen)))?)?;
        }
        menu.append_items(&[
            &PredefinedMenuItem::separator(self.app)?,
            &self.item("Open Handrail", Press::Open(None))?,
        ])?;
        let away = snapshot.standing.away;
        let id = self.register("Away", Press::Change(Change::Away { away: !away }));
        menu.append(&CheckMenuItem::with_id(self.app, id, "Away", true, away, None::<&str>)?)?;
        if snapshot.standing.pause.is_some() {
            menu.append(&self.item("Resume", Press::Change(Change::Resume))?)?;
        } else {
            menu.append(&self.item("Pause for 15 minutes", Press::Change(Change::Pause { minutes: 15 }))?)?;
            menu.append(&self.item("Pause for an hour", Press::Change(Change::Pause { minutes: 60 }))?)?;
        }
        menu.append_items(&[&PredefinedMenuItem::separator(self.app)?, &self.item("Quit Handrail", Press::Quit)?])?;
        Ok(menu)
    }

    fn ask(&mut self, group: &Group) -> tauri::Result<Submenu<Wry>> {
        let title = group.in_a_row();
        let menu = Submenu::new(self.app, label(&title), true)?;
        let fitted = group.fit(Rows::MENU);
        // Items and not captions, which are greyed and hard to read.
        for row in fitted.action.iter().flat_map(|line| Rows::MENU.wrap(line)) {
            menu.append(&self.item(&label(&row), Press::Open(Some(Screen::Inbox)))?)?;
        }
        menu.append(&PredefinedMenuItem::separator(self.app)?)?;
        let context = Rows::MENU.wrap(fitted.context.trim_start_matches("— "));
        context.iter().try_for_each(|row| menu.append(&self.caption(row)?))?;
        let choices: [&dyn IsMenuItem<Wry>; 3] = [
            &PredefinedMenuItem::separator(self.app)?,
            &self.item("Review…", Press::Open(Some(Screen::Inbox)))?,
            &self.item("Deny", Press::Deny(group.ids.clone()))?,
        ];
        menu.append_items(&choices)?;
        if fitted.offers_approval {
            menu.append(&self.item("Approve", Press::Approve(group.oldest.question.id.clone(), Rows::MENU))?)?;
        }
        Ok(menu)
    }

    fn caption(&self, text: &str) -> tauri::Result<MenuItem<Wry>> {
        MenuItem::new(self.app, label(text), false, None::<&str>)
    }

    fn item(&mut self, text: &str, press: Press) -> tauri::Result<MenuItem<Wry>> {
        MenuItem::with_id(self.app, self.register(text, press), text, true, None::<&str>)
    }

    fn register(&mut self, text: &str, press: Press) -> String {
        let id = format!("{text} {press:?}");
        self.presses.insert(id.clone(), press);
        id
    }
}

/// A menu takes `&`, and on Linux `_`, for the mark of a shortcut key, and drops it. Panels do not agree on how to
/// escape `_`, so a character that looks the same stands in for it.
fn label(text: &str) -> String {
    let text = text.replace('&', "&&").replace('\t', " ");
    if cfg!(target_os = "linux") { text.replace('_', "\u{2cd}") } else { text }
}

/// Whether the desktop shows tray icons at all. Stock GNOME does not.
#[cfg(target_os = "linux")]
pub fn is_shown() -> bool {
    let has_host = async || -> zbus::Result<bool> {
        const WATCHER: &str = "org.kde.StatusNotifierWatcher";
        let bus = zbus::Connection::session().await?;
        let watcher = zbus::Proxy::new(&bus, WATCHER, "/StatusNotifierWatcher", WATCHER).await?;
        watcher.get_property("IsStatusNotifierHostRegistered").await
    };
    // At login, the panel may start after us.
    [0, 1, 4].into_iter().any(|seconds| {
        std::thread::sleep(std::time::Duration::from_secs(seconds));
        tauri::async_runtime::block_on(has_host()).unwrap_or(false)
    })
}

#[cfg(not(target_os = "linux"))]
pub fn is_shown() -> bool {
    true
}
