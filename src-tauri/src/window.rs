//! The one window. It is made when it is wanted and destroyed when it is closed, since a web view costs most of the
//! app's memory.

use std::sync::Mutex;

use handrail_base::Ignore;
use handrail_base::sync::lock;
use handrail_hub::{Channel, ChannelResult, Event, Room, Snapshot};
use handrail_os::watch::Watch;
use handrail_review::launch;
use serde::Serialize;
use tauri::{AppHandle, Emitter, Manager, WebviewUrl, WebviewWindowBuilder, WindowEvent};
use ts_rs::TS;

use crate::health::Health;
use crate::{Core, app, commands};

const LABEL: &str = "main";

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Screen {
    Inbox,
    Review,
    Sessions,
    Agents,
    Rules,
    Settings,
}

/// Tells the page what has changed. The page fetches the asks itself, and answers through `commands::inbox`.
pub struct Window {
    health: Health,
    warnings: Vec<String>,
}

impl Default for Window {
    fn default() -> Self {
        Self { health: Health::assumed(), warnings: Vec::new() }
    }
}

impl Channel for Window {
    const NAME: &'static str = "window";
    const ROOM: Room = Room::Everything;
    const IS_WINDOW: bool = true;

    fn show(&mut self, snapshot: &Snapshot) -> ChannelResult {
        tell(app(), "hub", ());
        let before = std::mem::replace(&mut self.warnings, snapshot.warnings.clone());
        if before == self.warnings { Ok(()) } else { self.tell_health() }
    }

    fn hear(&mut self, event: &Event) -> ChannelResult {
        match event {
            Event::OpenWindow => open(app(), None),
            Event::Reviews { launched } => launched.iter().cloned().for_each(open_review),
            Event::SignIns(_) => tell(app(), "sign-ins", ()),
            Event::TeamOffers => tell(app(), "team-offers", ()),
            Event::Lost(_) => tell(app(), "lost", ()),
        }
        Ok(())
    }
}

impl Window {
    pub fn set_health(&mut self, health: Health) -> ChannelResult {
        self.health = health;
        self.tell_health()
    }

    pub fn tell_health(&mut self) -> ChannelResult {
        tell(app(), "health", self.health.with(&self.warnings));
        Ok(())
    }
}

/// If the diff tool fails, the window opens instead. Trying the tool again from there shows the cause.
fn open_review(id: String) {
    std::thread::spawn(move || {
        let home = &app().state::<Core>().inner().home;
        let waiting = handrail_review::list(home).map(|listing| listing.waiting()).unwrap_or_default();
        let Some(review) = waiting.into_iter().find(|review| review.staged.id == id) else { return };
        if launch::diff_tool(home).is_none_or(|tool| launch::open_in_tool(home, &review, &tool).is_err()) {
            open(app(), Some(Screen::Review));
        }
    });
}

/// Kept only while the window is open, so that an idle app is not woken by every check.
#[derive(Default)]
pub struct Watches(Mutex<Vec<Watch>>);

pub fn open(app: &AppHandle, screen: Option<Screen>) {
    // Two threads that both find no window would both make one.
    static OPENING: Mutex<()> = Mutex::new(());
    let _opening = lock(&OPENING);
    if let Err(error) = try_open(app, screen) {
        tracing::warn!("cannot open the window: {error}");
    }
}

fn try_open(app: &AppHandle, screen: Option<Screen>) -> tauri::Result<()> {
    if let Some(window) = app.get_webview_window(LABEL) {
        screen.map_or(Ok(()), |screen| window.emit("show", screen))?;
        return window.unminimize().and_then(|()| window.show()).and_then(|()| window.set_focus());
    }
    let fragment = screen.map(|screen| format!("#{screen:?}").to_lowercase()).unwrap_or_default();
    let window = WebviewWindowBuilder::new(app, LABEL, WebviewUrl::App(format!("index.html{fragment}").into()))
        .title("Handrail")
        .inner_size(1060.0, 700.0)
        .min_inner_size(760.0, 520.0)
        .center()
        .on_navigation(|url| url.scheme() == "tauri" || url.host_str() == Some("tauri.localhost"))
        .build()?;
    set_watches(app, watches(app));
    let app = app.clone();
    window.on_window_event(move |event| {
        if matches!(event, WindowEvent::Destroyed) {
            set_watches(&app, Vec::new());
            commands::activity::close_index(&app);
        }
    });
    Ok(())
}

fn set_watches(app: &AppHandle, watches: Vec<Watch>) {
    *lock(&app.state::<Watches>().0) = watches;
}

fn watches(app: &AppHandle) -> Vec<Watch> {
    let home = &app.state::<Core>().home;
    let watch = |(event, folders): (&'static str, Vec<std::path::PathBuf>)| {
        folders.iter().try_for_each(|folder| handrail_home::files::create_private_dir(folder)).ok()?;
        let app = app.clone();
        Watch::start(folders, std::time::Duration::from_millis(300), move || tell(&app, event, ())).ok()
    };
    // Whether a previewed call can run depends on which guards do.
    let plan = vec![handrail_guard::plan::dir(home), handrail_home::guards::sockets(home)];
    let spend = vec![handrail_spend::ledger::dir(home)];
    let offers = vec![handrail_authoring::offers::local::folder(home)];
    let reviews = vec![handrail_home::watched::dir(home), handrail_review::Listing::folder(home)];
    let all =
        [("journal", vec![home.journal()]), ("offers", offers), ("plan", plan), ("reviews", reviews), ("spend", spend)];
    all.into_iter().filter_map(watch).collect()
}

/// Sends an event to the window, if it is open.
pub fn tell(app: &AppHandle, event: &str, payload: impl Serialize + Clone) {
    if let Some(window) = app.get_webview_window(LABEL) {
        window.emit(event, payload).ignore("the window is closing, and a new one fetches everything");
    }
}
