//! The catalogue on disk: what was imported, what was discovered, and what probes found.

use std::collections::{BTreeMap, HashSet};
use std::fs::{File, OpenOptions};
use std::path::PathBuf;

use handrail_base::{suggest, text};
use handrail_home::{AtPath, Home, Timestamp, files};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::routes::service::{LastProbe, Service};
use crate::routes::{Error, Result, builtin, service};

const FORMAT: u32 = 1;
/// A shorter start of an id could be a word.
const SHORTEST_ID: usize = 6;

pub fn dir(home: &Home) -> PathBuf {
    home.state().join("routes")
}

/// Take this lock to change any file of the catalogue. Dropping the file releases it.
pub fn lock(home: &Home) -> Result<File> {
    let path = home.run().join("routes.lock");
    let file = files::open_private(&path, OpenOptions::new().write(true))?;
    file.lock().at("lock", &path)?;
    Ok(file)
}

pub trait Stored: Default + Serialize + DeserializeOwned {
    const FILE: &str;

    fn load(home: &Home) -> Result<Self> {
        Ok(files::load_json(&dir(home).join(Self::FILE), FORMAT)?.unwrap_or_default())
    }

    fn save(&self, home: &Home) -> Result<()> {
        Ok(files::save_json(&dir(home).join(Self::FILE), FORMAT, self)?)
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Imported {
    pub services: Vec<Service>,
}

impl Stored for Imported {
    const FILE: &str = "imported.json";
}

#[derive(Default, Serialize, Deserialize)]
pub struct Discovered {
    pub synced: Option<SyncState>,
    pub services: Vec<Service>,
}

impl Stored for Discovered {
    const FILE: &str = "discovered.json";
}

#[derive(Default, Serialize, Deserialize)]
pub struct Probes {
    pub by_service: BTreeMap<String, LastProbe>,
}

impl Stored for Probes {
    const FILE: &str = "probes.json";
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct SyncState {
    pub facilitator: String,
    #[cfg_attr(feature = "ts", ts(type = "string"))]
    pub time: Timestamp,
}

pub struct Catalogue {
    /// Built-in, then imported, then discovered, each oldest first. Of two that fit a payment, the earlier has it.
    pub services: Vec<Service>,
    pub synced: Option<SyncState>,
}

impl Catalogue {
    pub fn load(home: &Home) -> Result<Self> {
        let (imported, discovered, mut probes) = (Imported::load(home)?, Discovered::load(home)?, Probes::load(home)?);
        let mut seen = HashSet::new();
        let all = builtin::services().chain(imported.services).chain(discovered.services);
        let services = all
            .filter(|service| seen.insert(service.id.clone()))
            .map(|service| Service { probed: probes.by_service.remove(&service.id), ..service });
        Ok(Self { services: services.collect(), synced: discovered.synced })
    }

    /// By its id or the start of it, or else by its address, name or host. An entry cannot take an id as its name.
    pub fn find(&self, wanted: &str) -> Result<&Service> {
        let wanted = wanted.trim();
        let (url, host) = (service::address(wanted).ok(), service::host(wanted));
        let by_id = |service: &&Service| wanted.len() >= SHORTEST_ID && service.id.starts_with(&host);
        let by_word = |service: &&Service| match &url {
            Some(url) => url.as_str() == service.url,
            None => service.host == host || service.name.eq_ignore_ascii_case(wanted),
        };
        let mut found: Vec<_> = self.services.iter().filter(by_id).collect();
        if found.is_empty() {
            found = self.services.iter().filter(by_word).collect();
        }
        let shown = text::one_line(wanted, 200);
        match found.as_slice() {
            [service] => Ok(service),
            [] => {
                let close = suggest::closest(wanted, self.services.iter().map(|service| service.name.as_str()));
                let advice =
                    close.map_or("`handrail routes list` shows them.".into(), |name| format!("Did you mean `{name}`?"));
                Err(Error::NotFound(format!("no service is called `{shown}`. {advice}")))
            }
            several => {
                let ids: Vec<_> = several.iter().take(5).map(|it| format!("{} ({})", it.id, it.url)).collect();
                Err(Error::Usage(format!(
                    "`{shown}` matches {} services. Give an id: {}",
                    several.len(),
                    ids.join(", ")
                )))
            }
        }
    }
}
