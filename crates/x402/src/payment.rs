//! A payment that is about to be made, however it came.

use std::fmt;

use handrail_base::{digest, glob, text};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{Amount, assets, host_of};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Payee {
    pub address: Option<String>,
    /// Where the payment is sent: a URL's host, or the name of a local server.
    pub host: Option<String>,
    /// A host that comes along, and that nothing vouches for. It can be denied, but not trusted.
    pub claimed_host: Option<String>,
}

impl Payee {
    /// From an address, a host or a URL.
    pub fn named(name: &str) -> Self {
        let is_address = name.trim().len() >= 32 && name.trim().bytes().all(|byte| byte.is_ascii_alphanumeric());
        match is_address {
            true => Self { address: Some(assets::address(name)), ..Self::default() },
            false => Self { host: host_of(name), ..Self::default() },
        }
    }

    pub fn is_trusted_in(&self, list: &[String]) -> bool {
        [&self.address, &self.host].into_iter().flatten().any(|name| is_listed(list, name))
    }

    pub fn is_denied_in(&self, list: &[String]) -> bool {
        self.is_trusted_in(list) || self.claimed_host.as_ref().is_some_and(|host| is_listed(list, host))
    }
}

fn is_listed(list: &[String], name: &str) -> bool {
    list.iter().any(|entry| glob::matches_ignoring_case(assets::address(entry).trim_end_matches('.'), name))
}

impl fmt::Display for Payee {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&match [&self.address, &self.host].map(|name| name.as_ref().map(|it| text::one_line(it, 70))) {
            [Some(address), Some(host)] => format!("{address} ({host})"),
            [address, host] => address.or(host).unwrap_or_else(|| "an unnamed payee".to_owned()),
        })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Payment {
    /// `None` if it cannot be read, or is not in USDC.
    pub amount: Option<Amount>,
    /// What is paid in another asset, in words.
    pub other_amount: Option<String>,
    pub payee: Payee,
    pub network: Option<String>,
    /// The URL that the seller gives for what is bought.
    pub resource: Option<String>,
    /// Why it cannot be vouched for. That is an ask.
    pub doubt: Option<String>,
    /// What is wrong with it. That is a stop.
    pub fault: Option<String>,
    /// The same each time that one payment is sent: for x402, its signer and nonce.
    pub key: Option<String>,
}

impl Payment {
    /// For an action of the kind `payment`.
    pub fn typed(payee: &str, amount: &str) -> Self {
        let read = Amount::rounded_up(amount);
        let doubt = read.is_none().then(|| format!("`{}` is not an amount of USDC", text::one_line(amount, 60)));
        Self { amount: read, payee: Payee::named(payee), doubt, ..Self::default() }
    }

    pub fn faulty(fault: impl Into<String>) -> Self {
        Self { fault: Some(fault.into()), ..Self::default() }
    }

    /// With its unit.
    pub fn amount_in_words(&self) -> String {
        let in_usdc = self.amount.map(|amount| format!("{amount} USDC"));
        in_usdc.or_else(|| self.other_amount.clone()).unwrap_or_else(|| "an unknown amount".to_owned())
    }

    /// What the ledger knows it by. A nonce that is signed again with other terms is another payment.
    pub fn id(&self) -> Option<String> {
        let Self { amount, other_amount, payee, network, key, .. } = self;
        Some(digest::of_json(json!([key.as_ref()?, amount, other_amount, payee.address, network])))
    }
}
