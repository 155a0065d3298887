//! Signing in to remote MCP servers. A guard is given a server's access token, and never what renews it.

use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Error, Reply, Request};

/// The hub may have to wait for the keychain, and then for the authorization server.
const PATIENCE: Duration = Duration::from_secs(60);

pub fn request(dir: &Path, request: RemoteRequest) -> Result<RemoteReply, Error> {
    match crate::client::request_within(dir, Request::Remote(Box::new(request)), PATIENCE)? {
        Reply::Remote(reply) => Ok(reply),
        _ => Err(Error::UnexpectedReply),
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RemoteRequest {
    Token {
        server: RemoteServer,
        challenge: Challenge,
        refusal: Option<Refusal>,
    },
    List,
    /// `which` is an id, a name or an address. What is set in `client` replaces what a guard gave.
    Begin {
        which: String,
        client: OAuthClient,
    },
    /// With the address that a browser on another machine was sent to.
    Finish {
        id: String,
        address: Hidden,
    },
    SignOut {
        which: String,
    },
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RemoteReply {
    Token(Hidden),
    SignInNeeded,
    List(Vec<RemoteSignIn>),
    Begun { id: String, address: String },
    Done,
}

/// A secret, which no log or error shows.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Hidden(pub String);

impl std::fmt::Debug for Hidden {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("[redacted]")
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RemoteServer {
    pub name: String,
    /// A token is for this exact address.
    pub url: String,
    pub client: OAuthClient,
}

/// For an authorization server at which Handrail cannot register by itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct OAuthClient {
    pub id: Option<String>,
    pub secret: Option<Hidden>,
    pub scope: Option<String>,
    pub callback_port: Option<u16>,
}

/// From the server's `WWW-Authenticate`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Challenge {
    pub resource_metadata: Option<String>,
    pub scope: Option<String>,
}

/// What the server said to the last token.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Refusal {
    Expired(Hidden),
    /// It refused this one too, which had just been renewed.
    Again(Hidden),
    /// It wants the challenge's scope as well.
    TooNarrow,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct RemoteSignIn {
    pub id: String,
    pub name: String,
    /// Without its query.
    pub address: String,
    pub state: RemoteState,
    /// A browser has been sent to sign in, and has not come back.
    pub waiting: bool,
    /// Why the last try failed.
    pub error: Option<String>,
    /// Why the sign-in lasts only until Handrail quits.
    pub unsaved: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum RemoteState {
    SignedOut,
    /// An agent is waiting for it.
    Needed,
    SignedIn,
    /// Signed in, but a call needs more access than was given.
    NeedsMore,
}

impl RemoteState {
    /// An agent is waiting for a person.
    pub fn is_wanted(self) -> bool {
        matches!(self, Self::Needed | Self::NeedsMore)
    }
}
