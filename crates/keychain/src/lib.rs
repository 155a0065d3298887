//! Secrets in the system's keychain. Nothing on a hook's path may come here: a locked keychain waits for a person.

mod parts;
mod sweep;

use std::sync::{Arc, mpsc};
use std::time::Duration;

use handrail_base::{Ignore, digest};
use handrail_home::Home;
use keyring_core::CredentialStore;
pub use sweep::delete_all;

use crate::parts::Place;

const NO_KEYRING: &str = "the Secret Service has no default keyring";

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

    fn with_place<T: Send + 'static>(
        &self,
        patience: Duration,
        work: impl FnOnce(&Place) -> keyring_core::Result<T> + Send + 'static,
    ) -> Result<Option<T>, Error> {
        let account = self.account.clone();
        within(patience, move || {
            // Opened each time, since at login the app may start before the keychain does.
            let store = open_store().map_err(|error| Error::Missing(error.to_string()))?;
            parts::if_present(work(&Place { store, account })).map_err(|error| match error {
                keyring_core::Error::NoStorageAccess(cause) if has_no_keyring(&*cause) => {
                    Error::Missing(NO_KEYRING.into())
                }
                keyring_core::Error::NoStorageAccess(_) => Error::Locked,
                error => Error::Failed(error.to_string()),
            })
        })
    }
}

/// On a thread of its own, because the keychain's unlock dialog blocks for as long as it is open.
fn within<T: Send + 'static>(
    patience: Duration,
    work: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> Result<T, Error> {
    let (sender, result) = mpsc::channel();
    let thread =
        std::thread::Builder::new().spawn(move || sender.send(work()).ignore("the caller has stopped waiting"));
    thread.map_err(|error| Error::Failed(error.to_string()))?;
    result.recv_timeout(patience).unwrap_or(Err(Error::Locked))
}

/// Whether a secret could be read without a prompt. It never prompts, and gives false where it cannot tell.
#[cfg(all(unix, not(target_os = "macos")))]
pub fn probe(patience: Duration) -> Result<bool, Error> {
    use secret_service::EncryptionType;
    use secret_service::blocking::SecretService;
    within(patience, || {
        let service =
            SecretService::connect(EncryptionType::Plain).map_err(|error| Error::Missing(error.to_string()))?;
        match service.get_default_collection().and_then(|keyring| keyring.is_locked()) {
            Ok(false) => Ok(true),
            Ok(true) => Err(Error::Locked),
            Err(secret_service::Error::NoResult) => Err(Error::Missing(NO_KEYRING.into())),
            Err(error) => Err(Error::Failed(error.to_string())),
        }
    })
}

/// Whether a secret could be read without a prompt. Windows never prompts, and macOS may for any one secret.
#[cfg(not(all(unix, not(target_os = "macos"))))]
pub fn probe(patience: Duration) -> Result<bool, Error> {
    if cfg!(windows) { within(patience, sweep::accounts).map(|_| true) } else { Ok(false) }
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
