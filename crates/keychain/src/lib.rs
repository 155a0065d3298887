//! Secrets in the system's keychain. Nothing on a hook's path may come here: a locked keychain waits for a person.

use std::sync::{Arc, mpsc};
use std::time::Duration;

use handrail_engine::digest;
use handrail_store::Home;
use keyring_core::{CredentialStore, Entry};

const SERVICE: &str = "handrail";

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
        self.with_entry(patience, |entry| entry.get_password())
    }

    pub fn set(&self, value: &str, patience: Duration) -> Result<(), Error> {
        let value = value.to_owned();
        self.with_entry(patience, move |entry| entry.set_password(&value)).map(drop)
    }

    pub fn delete(&self, patience: Duration) -> Result<(), Error> {
        self.with_entry(patience, |entry| entry.delete_credential()).map(drop)
    }

    /// On a thread of its own, because the keychain's unlock dialog blocks for as long as it is open.
    fn with_entry<T: Send + 'static>(
        &self,
        patience: Duration,
        work: impl FnOnce(Entry) -> keyring_core::Result<T> + Send + 'static,
    ) -> Result<Option<T>, Error> {
        let account = self.account.clone();
        let attempt = move || {
            // Opened each time, since at login the app may start before the keychain does.
            let store = open_store().map_err(|error| Error::Missing(error.to_string()))?;
            match store.build(SERVICE, &account, None).and_then(work) {
                Ok(value) => Ok(Some(value)),
                Err(keyring_core::Error::NoEntry) => Ok(None),
                Err(keyring_core::Error::NoStorageAccess(_)) => Err(Error::Locked),
                Err(error) => Err(Error::Failed(error.to_string())),
            }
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
