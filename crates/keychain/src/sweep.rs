//! Finds secrets without the files that name them, which may be damaged or gone.

use std::collections::HashMap;
use std::time::Duration;

use handrail_home::Home;

use crate::parts::SERVICE;
use crate::{Error, Secret, open_store, within};

/// Deletes every secret of this home folder, and of no other.
pub fn delete_all(home: &Home, patience: Duration) -> Result<(), Error> {
    for account in within(patience, accounts)? {
        let secret = Secret::new(home, account.rsplit_once('@').map_or(&account, |(name, _folder)| name));
        if secret.account == account {
            secret.delete(patience)?;
        }
    }
    Ok(())
}

pub(crate) fn accounts() -> Result<Vec<String>, Error> {
    let store = open_store().map_err(|error| Error::Missing(error.to_string()))?;
    let by = if cfg!(windows) { "pattern" } else { "service" };
    let entries = store.search(&HashMap::from([(by, SERVICE)])).map_err(|error| match error {
        keyring_core::Error::NoStorageAccess(_) => Error::Locked,
        error => Error::Failed(error.to_string()),
    })?;
    let named = entries.iter().filter_map(|entry| entry.get_specifiers());
    Ok(named.filter(|(service, _)| service == SERVICE).map(|(_, account)| account).collect())
}
