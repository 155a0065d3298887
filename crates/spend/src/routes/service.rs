//! One entry of the catalogue. Its words are a stranger's, and are bounded and made visible on the way in.

use handrail_base::{digest, text};
use handrail_home::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;
use url::Url;

use crate::Amount;

pub const METHODS: &[&str] = &["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD"];
const LOCAL: &str = "mcp://";
const LONGEST_URL: usize = 1000;
const LONGEST_HOST: usize = 253;
const MOST_FIELDS: usize = 20;

/// Handrail sets it from where an entry came. No entry can state it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum ServiceOrigin {
    BuiltIn,
    Imported,
    Discovered,
}

impl ServiceOrigin {
    pub const ALL: [Self; 3] = [Self::BuiltIn, Self::Imported, Self::Discovered];

    pub fn name(self) -> &'static str {
        match self {
            Self::BuiltIn => "built-in",
            Self::Imported => "imported",
            Self::Discovered => "discovered",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Service {
    /// A digest of the address, method, tool and payee, so that an entry which changes one is another service.
    pub id: String,
    pub origin: ServiceOrigin,
    pub name: String,
    pub description: String,
    pub url: String,
    pub host: String,
    pub method: String,
    /// For a tool of an MCP server.
    pub tool: Option<String>,
    pub categories: Vec<String>,
    /// As listed, in USDC.
    pub price: Option<Amount>,
    pub pay_to: Option<String>,
    pub network: Option<String>,
    /// The fields that it promises in a reply.
    pub returns: Vec<String>,
    pub probed: Option<LastProbe>,
}

/// What the service's own address last said.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct LastProbe {
    #[cfg_attr(feature = "ts", ts(type = "string"))]
    pub time: Timestamp,
    pub alive: bool,
    pub price: Option<Amount>,
    pub pay_to: Option<String>,
}

/// An entry as its source gave it.
#[derive(Default)]
pub struct Draft {
    pub name: Option<String>,
    pub description: Option<String>,
    pub method: Option<&'static str>,
    pub tool: Option<String>,
    pub categories: Vec<String>,
    pub price: Option<Amount>,
    pub pay_to: Option<String>,
    pub network: Option<String>,
    pub returns: Vec<String>,
}

impl Service {
    pub(crate) fn new(origin: ServiceOrigin, url: &Url, draft: Draft) -> Self {
        let line = |given: Option<String>, limit| {
            let words = given?.split_whitespace().collect::<Vec<_>>().join(" ");
            (!words.is_empty()).then(|| text::one_line(&words, limit))
        };
        let (host, tool) = (host(url.host_str().unwrap_or_default()), line(draft.tool, 80));
        let method = draft.method.unwrap_or(if tool.is_some() { "POST" } else { "GET" });
        let mut id = digest::of_json(json!([url.as_str(), method, tool, draft.pay_to]));
        id.truncate(16);
        Self {
            id,
            origin,
            name: line(draft.name, 60).unwrap_or_else(|| host.clone()),
            description: line(draft.description, 300).unwrap_or_default(),
            url: url.to_string(),
            host,
            method: method.to_owned(),
            tool,
            categories: draft.categories,
            price: draft.price,
            pay_to: draft.pay_to,
            network: line(draft.network, 60),
            returns: draft.returns.into_iter().filter_map(|field| line(Some(field), 60)).take(MOST_FIELDS).collect(),
            probed: None,
        }
    }

    /// The listed payee, or else the one that its own address quoted.
    pub fn payee(&self) -> Option<&str> {
        self.pay_to.as_deref().or_else(|| self.probed.as_ref()?.pay_to.as_deref())
    }

    /// What its own address quoted, or else the listed price.
    pub fn quote(&self) -> Option<Amount> {
        self.probed.as_ref().and_then(|probe| probe.price).or(self.price)
    }

    /// An MCP server on this machine, whose name in the guard stands for the host.
    pub fn is_local(&self) -> bool {
        self.url.starts_with(LOCAL)
    }

    pub fn is_down(&self) -> bool {
        self.probed.as_ref().is_some_and(|probe| !probe.alive)
    }
}

pub fn address(typed: &str) -> Result<Url, &'static str> {
    let url = Url::parse(typed.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let mut url = url.ok_or("is not a web address such as https://example.com/search")?;
    url.set_fragment(None);
    if !url.username().is_empty() || url.password().is_some() {
        return Err("contains a user name or a password");
    }
    let is_long = url.as_str().len() > LONGEST_URL || url.host_str().is_none_or(|host| host.len() > LONGEST_HOST);
    if is_long { Err("is too long") } else { Ok(url) }
}

/// A person may also list a local server, as `mcp://NAME`.
pub fn typed_address(typed: &str) -> Result<Url, &'static str> {
    let name = typed.trim().strip_prefix(LOCAL).map(|name| name.trim_end_matches('/'));
    let name =
        name.filter(|name| (1..=LONGEST_HOST).contains(&name.len()) && !name.contains(['/', '@', ':', '?', '#']));
    name.and_then(|name| Url::parse(&format!("{LOCAL}{}", host(name))).ok()).map_or_else(|| address(typed), Ok)
}

pub fn method(typed: &str) -> Option<&'static str> {
    METHODS.iter().copied().find(|method| method.eq_ignore_ascii_case(typed.trim()))
}

/// The one spelling of a host's name.
pub fn host(name: &str) -> String {
    name.trim().trim_matches(['[', ']']).trim_end_matches('.').to_ascii_lowercase()
}

/// The one spelling of an address. Letter case is only a checksum in a hexadecimal one, and counts in any other.
pub fn payee(typed: &str) -> Option<String> {
    let typed = typed.trim();
    match typed.strip_prefix("0x").or_else(|| typed.strip_prefix("0X")) {
        Some(digits) => (matches!(digits.len(), 40 | 64) && digits.bytes().all(|digit| digit.is_ascii_hexdigit()))
            .then(|| typed.to_ascii_lowercase()),
        None => ((25..=128).contains(&typed.len()) && typed.bytes().all(|letter| letter.is_ascii_alphanumeric()))
            .then(|| typed.to_owned()),
    }
}
