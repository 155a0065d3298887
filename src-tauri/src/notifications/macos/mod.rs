//! Notifications on macOS, through its notification centre (`UNUserNotificationCenter`).

#[cfg(target_os = "macos")]
mod delegate;
#[cfg(target_os = "macos")]
pub mod native;

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use handrail_hub::Rows;

use super::desktop::{Abilities, BODY, Buttons, Desktop, Heard, Id, Listener};
use super::notice::Notice;

/// The calls that are made to the system, one for one.
pub trait Centre {
    fn set_delegate(&mut self, respond: Respond);
    /// The person is asked only the first time, and may never answer.
    fn request_authorization(&mut self, when_granted: Box<dyn Fn() + Send + Sync>);
    fn settings(&mut self) -> Result<Settings>;
    /// Replaces all of them, and returns once they are in force.
    fn set_categories(&mut self, categories: &[Category]) -> Result<()>;
    fn add(&mut self, request: &Request) -> Result<()>;
    fn remove(&mut self, identifier: &str);
    fn remove_all(&mut self);
}

/// Is given the identifier of each request that the person acts on.
pub type Respond = Box<dyn Fn(&str, Response) + Send + Sync>;

#[derive(Clone, Copy)]
pub struct Settings {
    pub is_authorized: bool,
    /// If not, notifications go straight to the list.
    pub shows_alerts: bool,
    /// If not, a placeholder is shown for the text.
    pub shows_previews: bool,
}

/// Buttons belong to a category, which a request names. Each button's identifier is its label.
#[derive(Clone, PartialEq)]
pub struct Category {
    pub identifier: String,
    pub buttons: Vec<&'static str>,
}

pub struct Request {
    pub identifier: String,
    pub category: String,
    pub title: String,
    pub subtitle: String,
    pub body: String,
}

pub enum Response {
    Clicked,
    Dismissed,
    Button(String),
}

pub struct MacOs<C> {
    /// `None` outside an app bundle.
    centre: Option<C>,
    categories: Vec<Category>,
    last: Id,
}

impl<C: Centre> MacOs<C> {
    pub fn new(mut centre: Option<C>, listener: Listener) -> Self {
        let last = Id::of_this_run();
        if let Some(centre) = &mut centre {
            // A run that crashed has left buttons that do nothing.
            centre.remove_all();
            let (on_response, source) = (Arc::clone(&listener), last.source.clone());
            centre.set_delegate(Box::new(move |identifier, response| {
                let Some(id) = Id::named(identifier) else { return };
                on_response(match response {
                    Response::Clicked => Heard::Pressed(id, BODY.into()),
                    Response::Dismissed => Heard::Closed(id),
                    Response::Button(label) => Heard::Pressed(id, label),
                });
            }));
            centre.request_authorization(Box::new(move || listener(Heard::Source(Some(source.clone())))));
        }
        Self { centre, categories: Vec::new(), last }
    }

    fn centre(&mut self) -> Result<&mut C> {
        self.centre.as_mut().context("macOS shows them only for an app in a bundle")
    }
}

impl<C: Centre> Desktop for MacOs<C> {
    fn abilities(&mut self) -> Result<Abilities> {
        // A request that will not be shown may still be accepted.
        let settings = self.centre()?.settings()?;
        ensure!(settings.is_authorized, "they are not allowed in System Settings");
        ensure!(settings.shows_alerts, "their style is None in System Settings");
        let room = if settings.shows_previews { Rows::MACOS } else { Rows::NONE };
        // A response names only the request and the button, so each text needs an identifier of its own.
        Ok(Abilities { room, buttons: Buttons::Drawn, can_replace: false, stalls: false })
    }

    fn show(&mut self, notice: &Notice, _: Option<&Id>) -> Result<Id> {
        let buttons: Vec<_> = notice.buttons.iter().map(|(label, _)| *label).collect();
        let category = Category { identifier: buttons.join("-"), buttons };
        if !self.categories.contains(&category) {
            // The notifications that are up still need theirs.
            let all = [self.categories.as_slice(), std::slice::from_ref(&category)].concat();
            self.centre()?.set_categories(&all)?;
            self.categories = all;
        }
        // The subtitle is a row more, but it does not wrap.
        let first_line = notice.body.lines().next().unwrap_or_default();
        let subtitle = Rows::MACOS.wrap(first_line).into_iter().next().unwrap_or_default();
        let rest = notice.body.strip_prefix(&subtitle).unwrap_or_default();
        // The system may strip whatever looks like a printf format from the body. It leaves the wide sign alone.
        let body = rest.strip_prefix('\n').unwrap_or(rest).replace('%', "％");
        let (id, title) = (self.last.advance(), notice.title.clone());
        let request = Request { identifier: id.name(), category: category.identifier, title, subtitle, body };
        // One that got no reply in time may still be delivered.
        self.centre()?.add(&request).inspect_err(|_| self.withdraw(&id))?;
        Ok(id)
    }

    fn withdraw(&mut self, id: &Id) {
        if let Some(centre) = &mut self.centre {
            centre.remove(&id.name());
        }
    }
}
