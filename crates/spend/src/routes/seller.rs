//! Which entry a payment belongs to.
//!
//! A call is credited when it happens, to one entry. So an entry that is added later inherits nothing, whatever it names.

use std::cmp::Reverse;

use handrail_home::{Home, Timestamp};
use url::Url;

use crate::routes::score::Record;
use crate::routes::service::{Service, ServiceOrigin};
use crate::routes::spending::Firewall;
use crate::routes::{Catalogue, Result, service, telemetry};

/// Who a payment goes to, as far as that is known.
#[derive(Clone, Copy, Debug, Default)]
pub struct Seller<'a> {
    /// The host that is called, or the name of a local MCP server.
    pub host: Option<&'a str>,
    /// The address that the payment is signed to.
    pub payee: Option<&'a str>,
    /// What is bought: a web address, or `mcp://tool/NAME`. It is matched, and never stored.
    pub url: Option<&'a str>,
}

impl Seller<'_> {
    pub(crate) fn host(&self) -> Option<String> {
        let of_url = || service::address(self.url?).ok()?.host_str().map(service::host);
        self.host.map(service::host).filter(|host| !host.is_empty()).or_else(of_url)
    }

    /// One that is no address stays as it is, and so equals no entry's.
    pub(crate) fn payee(&self) -> Option<String> {
        let given = self.payee.filter(|payee| !payee.trim().is_empty())?;
        Some(service::payee(given).unwrap_or_else(|| given.to_owned()))
    }
}

impl Catalogue {
    /// All that is known of the seller must agree with the entry. Anyone can get an entry discovered, so such a one needs
    /// both the host and the payee.
    fn entries_of(&self, seller: Seller) -> Vec<&Service> {
        let (host, payee) = (seller.host(), seller.payee());
        let is_seller = |entry: &&Service| match (host.as_deref(), payee.as_deref()) {
            (Some(host), Some(payee)) => entry.host == host && entry.payee() == Some(payee),
            _ if entry.origin == ServiceOrigin::Discovered => false,
            (Some(host), None) => entry.host == host,
            (None, Some(payee)) => entry.pay_to.as_deref() == Some(payee),
            (None, None) => false,
        };
        self.services.iter().filter(is_seller).collect()
    }

    /// Of the seller's entries, the one for what is bought.
    pub fn entry_of(&self, seller: Seller) -> Option<&Service> {
        let url = seller.url.and_then(|url| service::address(url).ok());
        let tool = seller.url.and_then(|url| url.strip_prefix("mcp://tool/"));
        let fits =
            self.entries_of(seller).into_iter().filter_map(|entry| Some((entry, fit(entry, url.as_ref(), tool)?)));
        fits.min_by_key(|(entry, fit)| (entry.origin == ServiceOrigin::Discovered, Reverse(*fit)))
            .map(|(entry, _)| entry)
    }
}

/// How closely an entry names what is bought. One that a person chose also stands for the paths below its own.
fn fit(entry: &Service, url: Option<&Url>, tool: Option<&str>) -> Option<usize> {
    if let (Some(listed), Some(tool)) = (&entry.tool, tool) {
        return (listed == tool).then_some(1);
    }
    let Some(url) = url.filter(|_| !entry.is_local()) else { return Some(0) };
    let listed = Url::parse(&entry.url).ok().filter(|listed| listed.origin() == url.origin())?;
    let path = listed.path().trim_end_matches('/');
    let rest = url.path().trim_end_matches('/').strip_prefix(path)?;
    (rest.is_empty() || (rest.starts_with('/') && entry.origin != ServiceOrigin::Discovered)).then_some(path.len())
}

/// The score that the spend firewall goes by. `None` for a seller that is not listed or has never been called, so that
/// no score line can let an untried service through, or stop it for being listed.
pub fn score(home: &Home, seller: Seller) -> Result<Option<u8>> {
    let calls = telemetry::Calls::load(home, Timestamp::now())?;
    if calls.is_empty() {
        return Ok(None);
    }
    let (catalogue, earned) = (Catalogue::load(home)?, |entry: &Service| Record::of(entry, &calls).earned());
    if let Some(entry) = catalogue.entry_of(seller) {
        return Ok(earned(entry));
    }
    // The seller itself says what is bought, so a new address must not shed a bad record. It inherits no good one.
    let Some(worst) = catalogue.entries_of(seller).into_iter().filter_map(earned).min() else { return Ok(None) };
    let lines = Firewall::load(home)?.lines;
    Ok((worst < lines.ask_below.min(lines.allow_from).max(lines.stop_below)).then_some(worst))
}
