//! Whether the desktop can show an ask. Nothing is shown to find out.

use handrail_agents::Machine;

use crate::{Area, Diagnosis};

#[cfg(target_os = "linux")]
pub fn notifications(_: &Machine) -> Vec<Diagnosis> {
    const SERVICE: &str = "org.freedesktop.Notifications";
    let abilities: zbus::Result<Vec<String>> = zbus::block_on(async {
        let bus = zbus::Connection::session().await?;
        let service = zbus::Proxy::new(&bus, SERVICE, "/org/freedesktop/Notifications", SERVICE).await?;
        service.call("GetCapabilities", &()).await
    });
    let fix = "Answer asks in the window or with `handrail asks`, or start a notification service that has buttons.";
    vec![match abilities {
        Ok(all) if all.iter().any(|it| it == "actions") => {
            Area::Notifications.ok("The notification service can show buttons.")
        }
        Ok(_) => Area::Notifications.warning("The notification service cannot show buttons.", fix),
        Err(error) => Area::Notifications.warning(format!("No notification service answers ({error})."), fix),
    }]
}

#[cfg(not(target_os = "linux"))]
pub fn notifications(_: &Machine) -> Vec<Diagnosis> {
    let message = "Not checked: this system does not say whether Handrail's notifications are shown.";
    vec![Area::Notifications.warning(message, "Choose Send a test in Settings.")]
}
