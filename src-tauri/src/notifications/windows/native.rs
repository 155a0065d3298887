//! The calls to WinRT.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use handrail_base::Ignore;
use windows::Data::Xml::Dom::XmlDocument;
use windows::Foundation::TypedEventHandler;
use windows::UI::Notifications::{
    NotificationSetting, ToastActivatedEventArgs, ToastDismissalReason, ToastDismissedEventArgs, ToastNotification,
    ToastNotificationHistory, ToastNotificationManager, ToastNotifier,
};
use windows_core::{HSTRING, IInspectable, Interface, Ref, h};

use super::{Activated, Event, Toaster, Windows, activator};
use crate::notifications::desktop::Listener;

/// The installer gives the Start menu's shortcut the same one.
const APP_ID: &HSTRING = h!("app.handrail.desktop");
const GROUP: &HSTRING = h!("handrail");

pub struct Native {
    history: ToastNotificationHistory,
    /// By tag. A toast reports nothing once it is dropped.
    toasts: HashMap<String, ToastNotification>,
}

pub fn start(listener: Listener) -> Windows<Native> {
    let native = || {
        // A system may have one half of WinRT without the other.
        XmlDocument::new()?;
        Ok(Native { history: ToastNotificationManager::History()?, toasts: HashMap::new() })
    };
    Windows::new(native(), listener)
}

fn notifier() -> windows_core::Result<ToastNotifier> {
    ToastNotificationManager::CreateToastNotifierWithId(APP_ID)
}

impl Toaster for Native {
    fn register_activator(&mut self, activated: Activated) -> Result<()> {
        activator::register(&APP_ID.to_string(), activated)
    }

    fn is_enabled(&mut self) -> Result<bool> {
        Ok(notifier()?.Setting()? == NotificationSetting::Enabled)
    }

    fn show(&mut self, tag: &str, xml: &str, tell: Arc<dyn Fn(Event) + Send + Sync>) -> Result<()> {
        let document = XmlDocument::new()?;
        document.LoadXml(&xml.into())?;
        let toast = ToastNotification::CreateToastNotification(&document)?;
        toast.SetTag(&tag.into())?;
        toast.SetGroup(GROUP)?;
        toast.SetExpiresOnReboot(true).ignore("Windows 10 before 1903 lacks it, and the next run removes the toast");
        let (on_activated, on_dismissed) = (Arc::clone(&tell), Arc::clone(&tell));
        toast.Activated(&TypedEventHandler::new(move |_, details: Ref<IInspectable>| {
            on_activated(Event::Activated(details.ok()?.cast::<ToastActivatedEventArgs>()?.Arguments()?.to_string()));
            Ok(())
        }))?;
        toast.Dismissed(&TypedEventHandler::new(move |_, details: Ref<ToastDismissedEventArgs>| {
            let has_timed_out = details.ok()?.Reason()? == ToastDismissalReason::TimedOut;
            on_dismissed(if has_timed_out { Event::TimedOut } else { Event::Dismissed });
            Ok(())
        }))?;
        toast.Failed(&TypedEventHandler::new(move |_, _| {
            tell(Event::Failed);
            Ok(())
        }))?;
        notifier()?.Show(&toast)?;
        self.toasts.insert(tag.to_owned(), toast);
        Ok(())
    }

    fn remove(&mut self, tag: &str) -> Result<()> {
        if let Some(toast) = self.toasts.remove(tag) {
            notifier().and_then(|notifier| notifier.Hide(&toast)).ignore("it may have left the screen already");
        }
        Ok(self.history.RemoveGroupedTagWithId(&tag.into(), GROUP, APP_ID)?)
    }

    fn remove_group(&mut self) -> Result<()> {
        Ok(self.history.RemoveGroupWithId(GROUP, APP_ID)?)
    }
}
