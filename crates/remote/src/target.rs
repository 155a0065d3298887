//! Where the server is, and what is sent along with each request.

use std::path::PathBuf;

use handrail_hub_wire::remote::OAuthClient;
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use url::Url;

/// The bridge sets these itself.
const OWN_HEADERS: &[&str] = &["content-length", "transfer-encoding", "mcp-session-id", "last-event-id"];
/// A shorter value, such as `true`, would be found in any text.
const SHORTEST_SECRET: usize = 6;

/// None of these quotes an address or a value, which may contain a key.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the server's address must be a web address, such as https://example.com/mcp")]
    Address,
    #[error("a header's name may contain only letters, digits and marks such as `-`")]
    HeaderName,
    #[error("the value of the header {0} contains a line break or another control character")]
    HeaderValue(HeaderName),
    #[error("the header {0} is part of the protocol, and cannot be given")]
    OwnHeader(HeaderName),
    #[error("cannot start the connection: {0}")]
    Start(String),
}

pub struct Target {
    pub(crate) name: String,
    pub(crate) url: Url,
    pub(crate) headers: HeaderMap,
    /// Try HTTP+SSE before Streamable HTTP.
    pub prefers_sse: bool,
    pub client: OAuthClient,
    /// The folder of the hub's socket.
    pub(crate) hub: PathBuf,
}

impl Target {
    pub fn new(name: &str, address: &str, hub: PathBuf) -> Result<Self, Error> {
        let url = Url::parse(address.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let mut url = url.ok_or(Error::Address)?;
        url.set_fragment(None);
        let (headers, client) = Default::default();
        Ok(Self { name: name.to_owned(), url, headers, prefers_sse: false, client, hub })
    }

    pub fn url(&self) -> &str {
        self.url.as_str()
    }

    pub fn add_header(&mut self, name: &str, value: &str) -> Result<(), Error> {
        let name = HeaderName::try_from(name.trim()).map_err(|_| Error::HeaderName)?;
        if OWN_HEADERS.contains(&name.as_str()) {
            return Err(Error::OwnHeader(name));
        }
        let mut value = HeaderValue::try_from(value.trim()).map_err(|_| Error::HeaderValue(name.clone()))?;
        value.set_sensitive(true);
        self.headers.append(name, value);
        Ok(())
    }

    /// A server's complaint may repeat what it was sent.
    pub(crate) fn without_secrets(&self, text: &str, token: Option<&str>) -> String {
        let values = || self.headers.values().filter_map(|value| str::from_utf8(value.as_bytes()).ok());
        let after_scheme = values().filter_map(|value| Some(value.split_once(' ')?.1));
        let in_query = self.url.query().into_iter().flat_map(|query| query.split('&'));
        let in_query = in_query.filter_map(|pair| Some(pair.split_once('=')?.1));
        let in_path = self.url.path().split('/').filter(|part| part.len() >= 16);
        let secrets =
            values().chain(after_scheme).chain(in_query).chain(in_path).chain(self.url.password()).chain(token);
        let secrets = secrets.filter(|secret| secret.len() >= SHORTEST_SECRET);
        secrets.fold(text.to_owned(), |text, secret| text.replace(secret, "[redacted]"))
    }
}
