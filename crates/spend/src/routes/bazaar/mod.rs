//! Discovery: the list of services that a facilitator publishes.

mod item;
mod pages;

use std::collections::HashSet;

use handrail_home::config::Config;
use handrail_home::{Home, Timestamp};
use pages::Walk;
use serde::Serialize;
use url::Url;

use crate::routes::catalogue::{Discovered, Stored, SyncState};
use crate::routes::http::BadReply;
use crate::routes::telemetry::Calls;
use crate::routes::{Board, Error, Result, ScoredService, ServiceFilter, catalogue, service};

const DEFAULT_FACILITATOR: &str = "https://api.cdp.coinbase.com/platform/v2/x402";
pub const MOST_SERVICES: usize = 10_000;

pub struct Bazaar {
    facilitator: Url,
}

#[derive(Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct ServicesSynced {
    pub facilitator: String,
    pub pages: usize,
    /// How many discovered services the catalogue now has.
    pub services: usize,
    pub added: usize,
    pub removed: usize,
    /// Items with no web address.
    pub skipped: usize,
    /// The Bazaar has more than was read.
    pub partial: bool,
}

#[derive(Serialize)]
pub struct Found {
    pub facilitator: String,
    /// The facilitator has no search, so these come from the catalogue on this machine.
    pub from_catalogue: bool,
    pub partial: bool,
    pub services: Vec<ScoredService>,
}

impl Bazaar {
    /// The one that is given, else the one in `config.toml`, else Coinbase's.
    pub fn of(home: &Home, given: Option<&str>) -> Result<Self> {
        let typed = match given {
            Some(given) => given.to_owned(),
            // A misspelt setting must not send the request to the default.
            None => Config::load(home)?.facilitator.unwrap_or_else(|| DEFAULT_FACILITATOR.to_owned()),
        };
        let refusal = |why| Error::Usage(format!("the facilitator's address {why}"));
        let mut facilitator = service::address(&typed).map_err(refusal)?;
        if facilitator.scheme() == "http" && !handrail_net::is_loopback(&facilitator) {
            return Err(refusal("is plain HTTP, so the network could change the list. Use https://"));
        }
        let path = facilitator.path().trim_end_matches('/').trim_end_matches("/discovery/resources").to_owned();
        facilitator.set_path(&path);
        facilitator.set_query(None);
        Ok(Self { facilitator })
    }

    pub fn address(&self) -> String {
        self.facilitator.as_str().trim_end_matches('/').to_owned()
    }

    fn endpoint(&self, name: &str) -> Url {
        let mut url = self.facilitator.clone();
        url.set_path(&format!("{}/discovery/{name}", self.facilitator.path().trim_end_matches('/')));
        url
    }

    fn failed(&self, cause: BadReply) -> Error {
        Error::Bazaar { facilitator: self.address(), cause: cause.to_string() }
    }

    /// Replaces the discovered services, once every page has been read.
    pub fn sync(&self, home: &Home, most: usize, progress: &dyn Fn(usize)) -> Result<ServicesSynced> {
        let walked = pages::walk(&self.endpoint("resources"), most.clamp(1, MOST_SERVICES), progress);
        let Walk { services: listed, pages, skipped, partial } = walked.map_err(|failure| self.failed(failure))?;
        if listed.is_empty() && skipped > 0 {
            return Err(self.failed(BadReply::Unexpected("none of its items has a web address".into())));
        }
        let _lock = catalogue::lock(home)?;
        let (old, calls) = (Discovered::load(home)?.services, Calls::load(home, Timestamp::now())?);
        let before: HashSet<_> = old.iter().map(|service| service.id.clone()).collect();
        // One that has been called stays as it was, or a new list could wipe out a bad record or reword a good one.
        let called = old.into_iter().filter(|service| !calls.of(&service.id).is_empty());
        let mut after = HashSet::new();
        let services: Vec<_> = called.chain(listed).filter(|service| after.insert(service.id.clone())).collect();
        let synced = Some(SyncState { facilitator: self.address(), time: Timestamp::now() });
        Discovered { synced, services }.save(home)?;
        let (added, removed) = (after.difference(&before).count(), before.difference(&after).count());
        Ok(ServicesSynced {
            facilitator: self.address(),
            pages,
            services: after.len(),
            added,
            removed,
            skipped,
            partial,
        })
    }

    /// In the facilitator's order. Nothing is stored.
    pub fn search(&self, board: &Board, query: &str, most: usize) -> Result<Found> {
        let (mut endpoint, most) = (self.endpoint("search"), most.clamp(1, MOST_SERVICES));
        endpoint.query_pairs_mut().append_pair("query", query);
        let (from_catalogue, partial, services) = match pages::walk(&endpoint, most, &|_| ()) {
            Ok(Walk { services, partial, .. }) => {
                let known = |id: &str| board.catalogue.services.iter().find(|known| known.id == id);
                (false, partial, services.iter().map(|found| board.scored(known(&found.id).unwrap_or(found))).collect())
            }
            Err(BadReply::NoSuchEndpoint(_)) => {
                let listed =
                    board.list(&ServiceFilter { query: Some(query.to_owned()), ..ServiceFilter::default() })?;
                (true, listed.len() > most, listed.into_iter().take(most).collect())
            }
            Err(failure) => return Err(self.failed(failure)),
        };
        Ok(Found { facilitator: self.address(), from_catalogue, partial, services })
    }
}
