//! Finds secrets without the files that name them, which may be damaged or gone.

use std::collections::HashMap;
use std::sync::mpsc;
use std::time::Duration;

use handrail_home::Home;

use crate::parts::SERVICE;
use crate::{Error, Secret, open_store};

/// Deletes every secret of this home folder, and of no other.
pub fn delete_all(home: &Home, patience: Duration) -> Result<(), Error> {
    let (sender, found) = mpsc::channel();
    // A search waits for as long as the keychain's unlock dialog is open.
    let searching = std::thread::Builder::new().spawn(move || drop(sender.send(accounts())));
    searching.map_err(|error| Error::Failed(error.to_string()))?;
    for account in found.recv_timeout(patience).unwrap_or(Err(Error::Locked))? {
        let secret = Secret::new(home, account.rsplit_once('@').map_or(&account, |(name, _folder)| name));
        if secret.account == account {
            secret.delete(patience)?;
        }
    }
    Ok(())
}

fn accounts() -> Result<Vec<String>, Error> {
    let store = open_store().map_err(|error| Error::Missing(error.to_string()))?;
    let by = if cfg!(windows) { "pattern" } else { "service" };
    let entries = store.search(&HashMap::from([(by, SERVICE)])).map_err(|error| match error {
        keyring_core::Error::NoStorageAccess(_) => Error::Locked,
        error => Error::Failed(error.to_string()),
    })?;
    let named = entries.iter().filter_map(|entry| entry.get_specifiers());
    Ok(named.filter(|(service, _)| service == SERVICE).map(|(_, account)| account).collect())
}
