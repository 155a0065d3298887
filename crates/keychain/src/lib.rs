//! Secrets in the system's keychain. Nothing on a hook's path may come here: a locked keychain waits for a person.

mod parts;
mod sweep;

use std::sync::{Arc, mpsc};
use std::time::Duration;

use handrail_base::digest;
use handrail_home::Home;
use keyring_core::CredentialStore;
pub use sweep::delete_all;

use crate::parts::Place;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no keychain here ({0}). Start one, such as GNOME Keyring or KeePassXC")]
    Missing(String),
    #[error("the keychain is locked. Unlock it, and try again")]
    Locked,
    #[error("the keychain failed: {0}")]
    Failed(String),
}

/// One place in the keychain.
#[derive(Clone, Debug)]
pub struct Secret {
    account: String,
}

impl Secret {
    /// Each home folder has its own secret of that name.
    pub fn new(home: &Home, name: &str) -> Self {
        if !home.is_moved() {
            return Self { account: name.to_owned() };
        }
        let mut folder = digest::of_bytes(home.root().as_os_str().as_encoded_bytes());
        folder.truncate(12);
        Self { account: format!("{name}@{folder}") }
    }

    pub fn get(&self, patience: Duration) -> Result<Option<String>, Error> {
        self.with_place(patience, Place::get)
    }

    pub fn set(&self, value: &str, patience: Duration) -> Result<(), Error> {
        let value = value.to_owned();
        self.with_place(patience, move |place| place.set(&value)).map(drop)
    }

    pub fn delete(&self, patience: Duration) -> Result<(), Error> {
        self.with_place(patience, Place::delete).map(drop)
    }

    /// On a thread of its own, because the keychain's unlock dialog blocks for as long as it is open.
    fn with_place<T: Send + 'static>(
        &self,
        patience: Duration,
        work: impl FnOnce(&Place) -> keyring_core::Result<T> + Send + 'static,
    ) -> Result<Option<T>, Error> {
        let account = self.account.clone();
        let attempt = move || {
            // Opened each time, since at login the app may start before the keychain does.
            let store = open_store().map_err(|error| Error::Missing(error.to_string()))?;
            parts::if_present(work(&Place { store, account })).map_err(|error| match error {
                keyring_core::Error::NoStorageAccess(cause) if has_no_keyring(&*cause) => {
                    Error::Missing("the Secret Service has no default keyring".into())
                }
                keyring_core::Error::NoStorageAccess(_) => Error::Locked,
                error => Error::Failed(error.to_string()),
            })
        };
        let (sender, result) = mpsc::channel();
        let thread = std::thread::Builder::new().spawn(move || drop(sender.send(attempt())));
        thread.map_err(|error| Error::Failed(error.to_string()))?;
        result.recv_timeout(patience).unwrap_or(Err(Error::Locked))
    }
}

fn open_store() -> keyring_core::Result<Arc<CredentialStore>> {
    #[cfg(target_os = "macos")]
    use apple_native_keyring_store::keychain::Store;
    #[cfg(windows)]
    use windows_native_keyring_store::Store;
    #[cfg(all(unix, not(target_os = "macos")))]
    use zbus_secret_service_keyring_store::Store;
    Ok(Store::new()?)
}

/// As over SSH or in WSL, where the service starts on demand and no login has made a keyring. Nothing can unlock that.
#[cfg(all(unix, not(target_os = "macos")))]
fn has_no_keyring(cause: &(dyn std::error::Error + 'static)) -> bool {
    matches!(cause.downcast_ref(), Some(secret_service::Error::NoResult))
}

#[cfg(not(all(unix, not(target_os = "macos"))))]
fn has_no_keyring(_cause: &(dyn std::error::Error + 'static)) -> bool {
    false
}
