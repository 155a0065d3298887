//! Notifications on Windows, as toasts.

#[cfg(windows)]
mod activator;
#[cfg(windows)]
pub mod native;

use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use handrail_base::Ignore;
use handrail_hub::Rows;

use super::desktop::{Abilities, BODY, Buttons, Desktop, Heard, Id, Listener};
use super::notice::{Notice, escaped};

/// The calls that are made to the system, one for one. All toasts are in one group.
pub trait Toaster {
    /// `activated` is given the arguments of what is pressed, also once its toast is in the Action Center.
    fn register_activator(&mut self, activated: Activated) -> Result<()>;
    /// Fails until the app has shown its first toast.
    fn is_enabled(&mut self) -> Result<bool>;
    /// Succeeds even if the toast is never shown. `tell` may be called several times.
    fn show(&mut self, tag: &str, xml: &str, tell: Arc<dyn Fn(Event) + Send + Sync>) -> Result<()>;
    fn remove(&mut self, tag: &str) -> Result<()>;
    fn remove_group(&mut self) -> Result<()>;
}

pub type Activated = Arc<dyn Fn(&str) + Send + Sync>;

/// What a toast itself reports.
pub enum Event {
    Activated(String),
    /// By the person, or because it was removed.
    Dismissed,
    /// It has moved to the Action Center by itself.
    TimedOut,
    Failed,
}

pub struct Windows<T> {
    /// An error where there is no WinRT.
    toaster: Result<T>,
    listener: Listener,
    last: Id,
}

impl<T: Toaster> Windows<T> {
    pub fn new(mut toaster: Result<T>, listener: Listener) -> Self {
        if let Ok(toaster) = &mut toaster {
            let listener = Arc::clone(&listener);
            if let Err(error) = toaster.register_activator(Arc::new(move |arguments| activated(&listener, arguments))) {
                tracing::warn!("a press in the Action Center may be lost: {error:#}");
            }
            // A run that crashed has left buttons that do nothing.
            toaster.remove_group().ignore("there may be none");
        }
        Self { toaster, listener, last: Id::of_this_run() }
    }

    fn toaster(&mut self) -> Result<&mut T> {
        self.toaster.as_mut().map_err(|error| anyhow!("this system has no toasts: {error:#}"))
    }
}

impl<T: Toaster> Desktop for Windows<T> {
    fn abilities(&mut self) -> Result<Abilities> {
        // If this cannot be told yet, the toast will report its own failure.
        ensure!(self.toaster()?.is_enabled().unwrap_or(true), "they are turned off in Settings");
        // Changing a toast's text does not bring it back on screen, and cannot change its buttons.
        Ok(Abilities { room: Rows::WINDOWS, buttons: Buttons::Drawn, can_replace: false, stalls: false })
    }

    fn show(&mut self, notice: &Notice, _: Option<&Id>) -> Result<Id> {
        let id = self.last.advance();
        let (listener, own, stays) = (Arc::clone(&self.listener), id.clone(), notice.stays);
        let tell = move |event| match event {
            Event::Activated(arguments) => activated(&listener, &arguments),
            Event::TimedOut if stays => listener(Heard::Undelivered(own.clone())),
            Event::Dismissed | Event::TimedOut => listener(Heard::Closed(own.clone())),
            Event::Failed => listener(Heard::Undelivered(own.clone())),
        };
        self.toaster()?.show(&id.name(), &xml(notice, &id), Arc::new(tell))?;
        Ok(id)
    }

    fn withdraw(&mut self, id: &Id) {
        self.toaster().and_then(|toaster| toaster.remove(&id.name())).ignore("it may be gone already");
    }
}

/// The activator is told only the arguments, so they name the toast as well as the button.
fn activated(listener: &Listener, arguments: &str) {
    if let Some((id, action)) = arguments.split_once(' ').and_then(|(name, action)| Some((Id::named(name)?, action))) {
        listener(Heard::Pressed(id, action.to_owned()));
    }
}

fn xml(notice: &Notice, id: &Id) -> String {
    let (name, title, body) = (id.name(), literal(&notice.title), literal(&notice.body));
    // Any toast but a reminder slides away after a few seconds.
    let scenario = if notice.stays { r#" scenario="reminder""# } else { "" };
    let button = |(label, _): &(&str, _)| format!(r#"<action content="{label}" arguments="{name} {label}"/>"#);
    let buttons: String = notice.buttons.iter().map(button).collect();
    let visual = format!(r#"<binding template="ToastGeneric"><text>{title}</text><text>{body}</text></binding>"#);
    let rest = format!(r#"<actions>{buttons}</actions><audio silent="true"/>"#);
    format!(r#"<toast launch="{name} {BODY}"{scenario}><visual>{visual}</visual>{rest}</toast>"#)
}

fn literal(text: &str) -> String {
    // Windows looks up a text that starts like a binding or a resource's name, and shows the result in its place.
    let is_looked_up =
        ["{", "@{", "ms-resource:"].iter().any(|start| text.trim_start().to_lowercase().starts_with(start));
    let is_outside_xml =
        |letter: char| (letter.is_control() && letter != '\n') || matches!(letter, '\u{fffe}' | '\u{ffff}');
    format!("{}{}", if is_looked_up { "\u{200b}" } else { "" }, escaped(text).replace(is_outside_xml, "\u{fffd}"))
}
