//! The calls to the UserNotifications framework.

use std::ptr::NonNull;
use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use block2::RcBlock;
use handrail_base::Ignore;
use objc2::rc::{Retained, autoreleasepool};
use objc2::runtime::{Bool, ProtocolObject};
use objc2_foundation::{NSArray, NSBundle, NSError, NSSet, NSString};
use objc2_user_notifications::{
    UNAlertStyle, UNAuthorizationOptions, UNAuthorizationStatus, UNMutableNotificationContent, UNNotificationAction,
    UNNotificationActionOptions, UNNotificationCategory, UNNotificationCategoryOptions, UNNotificationRequest,
    UNNotificationSettings, UNShowPreviewsSetting, UNUserNotificationCenter,
};

use super::delegate::Delegate;
use super::{Category, Centre, MacOs, Request, Respond, Settings};
use crate::notifications::desktop::Listener;

const TIME_TO_REPLY: Duration = Duration::from_secs(5);
const IS_TOO_LATE: &str = "the wait for this reply is over";

pub struct Native {
    centre: Retained<UNUserNotificationCenter>,
    /// The centre does not keep it alive.
    delegate: Option<Retained<Delegate>>,
}

pub fn start(listener: Listener) -> MacOs<Native> {
    autoreleasepool(|_| {
        // Outside a bundle, asking for the centre ends the process. A bare program may have an identifier too.
        let bundle = NSBundle::mainBundle();
        let is_bundled = bundle.bundleIdentifier().is_some() && bundle.bundlePath().to_string().ends_with(".app");
        let native = || Native { centre: UNUserNotificationCenter::currentNotificationCenter(), delegate: None };
        MacOs::new(is_bundled.then(native), listener)
    })
}

/// The centre replies on a thread of its own.
fn reply_to<T>(call: impl FnOnce(Sender<T>)) -> Result<T> {
    let (reply, replied) = channel();
    autoreleasepool(|_| call(reply));
    replied.recv_timeout(TIME_TO_REPLY).context("the notification centre does not reply")
}

impl Centre for Native {
    fn set_delegate(&mut self, respond: Respond) {
        let delegate = self.delegate.insert(Delegate::new(respond));
        self.centre.setDelegate(Some(ProtocolObject::from_ref(&**delegate)));
    }

    fn request_authorization(&mut self, when_granted: Box<dyn Fn() + Send + Sync>) {
        let done = RcBlock::new(move |is_granted: Bool, _: *mut NSError| {
            if is_granted.as_bool() {
                when_granted();
            }
        });
        self.centre.requestAuthorizationWithOptions_completionHandler(UNAuthorizationOptions::Alert, &done);
    }

    fn settings(&mut self) -> Result<Settings> {
        reply_to(|reply| {
            let done = RcBlock::new(move |settings: NonNull<UNNotificationSettings>| {
                // SAFETY: the centre passes an object that lives until this block returns.
                #[allow(unsafe_code)]
                let settings = unsafe { settings.as_ref() };
                let settings = Settings {
                    is_authorized: settings.authorizationStatus() == UNAuthorizationStatus::Authorized,
                    shows_alerts: settings.alertStyle() != UNAlertStyle::None,
                    shows_previews: settings.showPreviewsSetting() != UNShowPreviewsSetting::Never,
                };
                reply.send(settings).ignore(IS_TOO_LATE);
            });
            self.centre.getNotificationSettingsWithCompletionHandler(&done);
        })
    }

    fn set_categories(&mut self, categories: &[Category]) -> Result<()> {
        reply_to(|reply| {
            let categories: Vec<_> = categories.iter().map(category).collect();
            self.centre.setNotificationCategories(&NSSet::from_retained_slice(&categories));
            // Setting them has no reply. Reading them back has one, and is served after it.
            let done =
                RcBlock::new(move |_: NonNull<NSSet<UNNotificationCategory>>| reply.send(()).ignore(IS_TOO_LATE));
            self.centre.getNotificationCategoriesWithCompletionHandler(&done);
        })
    }

    fn add(&mut self, request: &Request) -> Result<()> {
        let error = reply_to(|reply| {
            let content = UNMutableNotificationContent::new();
            content.setTitle(&NSString::from_str(&request.title));
            content.setSubtitle(&NSString::from_str(&request.subtitle));
            content.setBody(&NSString::from_str(&request.body));
            content.setCategoryIdentifier(&NSString::from_str(&request.category));
            let identifier = NSString::from_str(&request.identifier);
            // Notifications of one thread are stacked, and hide each other.
            content.setThreadIdentifier(&identifier);
            let done = RcBlock::new(move |error: *mut NSError| {
                // SAFETY: the centre passes null, or an object that lives until this block returns.
                #[allow(unsafe_code)]
                let error = unsafe { error.as_ref() };
                reply.send(error.map(|error| error.localizedDescription().to_string())).ignore(IS_TOO_LATE);
            });
            let request = UNNotificationRequest::requestWithIdentifier_content_trigger(&identifier, &content, None);
            self.centre.addNotificationRequest_withCompletionHandler(&request, Some(&done));
        })?;
        error.map_or(Ok(()), |error| bail!(error))
    }

    fn remove(&mut self, identifier: &str) {
        autoreleasepool(|_| {
            let identifiers = NSArray::from_retained_slice(&[NSString::from_str(identifier)]);
            self.centre.removePendingNotificationRequestsWithIdentifiers(&identifiers);
            self.centre.removeDeliveredNotificationsWithIdentifiers(&identifiers);
        });
    }

    fn remove_all(&mut self) {
        self.centre.removeAllDeliveredNotifications();
    }
}

fn category(category: &Category) -> Retained<UNNotificationCategory> {
    let action = |label: &&str| {
        // No button works on the lock screen.
        let (label, options) = (NSString::from_str(label), UNNotificationActionOptions::AuthenticationRequired);
        UNNotificationAction::actionWithIdentifier_title_options(&label, &label, options)
    };
    UNNotificationCategory::categoryWithIdentifier_actions_intentIdentifiers_options(
        &NSString::from_str(&category.identifier),
        &NSArray::from_retained_slice(&category.buttons.iter().map(action).collect::<Vec<_>>()),
        &NSArray::new(),
        // Without this, a dismissal is not reported.
        UNNotificationCategoryOptions::CustomDismissAction,
    )
}
