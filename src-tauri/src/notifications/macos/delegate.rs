//! The object through which the notification centre reports what the person does.
#![allow(unsafe_code, reason = "it defines an Objective-C class")]

use block2::DynBlock;
use objc2::rc::Retained;
use objc2::{AnyThread, DefinedClass, define_class, msg_send};
use objc2_foundation::{NSObject, NSObjectProtocol, NSString};
use objc2_user_notifications::{
    UNNotification, UNNotificationDefaultActionIdentifier, UNNotificationDismissActionIdentifier,
    UNNotificationPresentationOptions, UNNotificationResponse, UNUserNotificationCenter,
    UNUserNotificationCenterDelegate,
};

use super::{Respond, Response};

define_class!(
    // SAFETY: NSObject asks nothing of a subclass, and this one does not implement `Drop`.
    #[unsafe(super(NSObject))]
    #[name = "HandrailNotificationDelegate"]
    #[ivars = Respond]
    pub struct Delegate;

    // SAFETY: NSObject implements all of it.
    unsafe impl NSObjectProtocol for Delegate {}

    // SAFETY: each method has the protocol's signature, and may be called on any thread.
    unsafe impl UNUserNotificationCenterDelegate for Delegate {
        /// Without this, nothing is shown while the app is in front.
        #[unsafe(method(userNotificationCenter:willPresentNotification:withCompletionHandler:))]
        fn will_present(
            &self,
            _centre: &UNUserNotificationCenter,
            _notification: &UNNotification,
            done: &DynBlock<dyn Fn(UNNotificationPresentationOptions)>,
        ) {
            done.call((UNNotificationPresentationOptions::Banner | UNNotificationPresentationOptions::List,));
        }

        #[unsafe(method(userNotificationCenter:didReceiveNotificationResponse:withCompletionHandler:))]
        fn did_receive(
            &self,
            _centre: &UNUserNotificationCenter,
            response: &UNNotificationResponse,
            done: &DynBlock<dyn Fn()>,
        ) {
            let identifier = response.notification().request().identifier().to_string();
            self.ivars()(&identifier, read(&response.actionIdentifier()));
            done.call(());
        }
    }
);

impl Delegate {
    pub fn new(respond: Respond) -> Retained<Self> {
        let this = Self::alloc().set_ivars(respond);
        // SAFETY: this is NSObject's `init`, which takes nothing and returns the object.
        unsafe { msg_send![super(this), init] }
    }
}

fn read(action: &NSString) -> Response {
    // SAFETY: both are constants of the framework.
    let (clicked, dismissed) =
        unsafe { (UNNotificationDefaultActionIdentifier, UNNotificationDismissActionIdentifier) };
    match action {
        _ if action == clicked => Response::Clicked,
        _ if action == dismissed => Response::Dismissed,
        _ => Response::Button(action.to_string()),
    }
}
