//! Signs in to remote MCP servers with OAuth, and keeps their tokens. Only the hub does this.

mod attempt;
mod callback;
mod discovery;
mod grant;
mod known;
mod signing_in;
mod tokens;
mod web;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use handrail_base::digest;
use handrail_base::sync::lock;
use handrail_home::Home;
use handrail_hub_wire::remote::{Hidden, RemoteReply, RemoteRequest, RemoteSignIn, RemoteState};
use url::Url;

use crate::sign_in::attempt::Attempt;
use crate::sign_in::grant::Grant;
use crate::sign_in::known::Known;

/// Each is a clause for a person, and contains no token.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Failed(String),
    /// The authorization server has said no, and would again.
    #[error("{0}")]
    Denied(String),
    #[error(transparent)]
    Keychain(#[from] handrail_keychain::Error),
    #[error(transparent)]
    Store(#[from] handrail_home::Error),
}

type Result<T> = std::result::Result<T, Error>;

fn failed(clause: impl Into<String>) -> Error {
    Error::Failed(clause.into())
}

#[derive(Clone)]
pub struct SignIns {
    home: Home,
    /// By id. Read from disk when first needed.
    servers: Arc<Mutex<Option<BTreeMap<String, Server>>>>,
    changed: Arc<dyn Fn(Vec<RemoteSignIn>) + Send + Sync>,
}

struct Server {
    known: Known,
    /// An agent has met a refusal that only a sign-in fixes.
    is_wanted: bool,
    client_secret: Option<Hidden>,
    attempt: Option<Arc<Attempt>>,
    error: Option<String>,
    unsaved: Option<String>,
    /// Locked while it is renewed, so that guards that ask at once cause one renewal.
    grant: Arc<Mutex<Option<Grant>>>,
}

impl SignIns {
    /// `changed` must not call back.
    pub fn new(home: &Home, changed: impl Fn(Vec<RemoteSignIn>) + Send + Sync + 'static) -> Self {
        Self { home: home.clone(), servers: Arc::default(), changed: Arc::new(changed) }
    }

    pub fn serve(&self, request: RemoteRequest) -> Result<RemoteReply> {
        match request {
            RemoteRequest::Token { server, challenge, refusal } => {
                Ok(self.token(server, &challenge, refusal)?.map_or(RemoteReply::SignInNeeded, RemoteReply::Token))
            }
            RemoteRequest::List => self.list().map(RemoteReply::List),
            RemoteRequest::Begin { which, client } => {
                self.begin(&which, client).map(|(id, address)| RemoteReply::Begun { id, address })
            }
            RemoteRequest::Finish { id, address } => self.finish_with(&id, &address.0).map(|()| RemoteReply::Done),
            RemoteRequest::SignOut { which } => self.sign_out(&which).map(|()| RemoteReply::Done),
        }
    }

    pub fn list(&self) -> Result<Vec<RemoteSignIn>> {
        self.change(|servers| Ok(listing(servers)))
    }

    /// Saves and announces whatever `change` has changed.
    fn change<T>(&self, change: impl FnOnce(&mut BTreeMap<String, Server>) -> Result<T>) -> Result<T> {
        let mut loaded = lock(&self.servers);
        if loaded.is_none() {
            *loaded = Some(known::load(&self.home)?.into_iter().map(|it| (id_of(&it.url), Server::new(it))).collect());
        }
        let servers = loaded.get_or_insert_default();
        let stored =
            |servers: &BTreeMap<String, Server>| servers.values().map(|it| it.known.clone()).collect::<Vec<_>>();
        let (was_stored, was_listed) = (stored(servers), listing(servers));
        let outcome = change(servers);
        if listing(servers) != was_listed {
            (self.changed)(listing(servers));
        }
        if stored(servers) != was_stored {
            known::save(&self.home, stored(servers))?;
        }
        outcome
    }

    fn change_one<T>(&self, id: &str, change: impl FnOnce(&mut Server) -> T) -> Result<T> {
        self.change(|servers| servers.get_mut(id).map(change).ok_or_else(|| failed("that server is not known")))
    }
}

impl Server {
    fn new(known: Known) -> Self {
        let grant = Arc::default();
        Self { known, is_wanted: false, client_secret: None, attempt: None, error: None, unsaved: None, grant }
    }
}

fn listing(servers: &BTreeMap<String, Server>) -> Vec<RemoteSignIn> {
    let describe = |(id, server): (&String, &Server)| RemoteSignIn {
        id: id.clone(),
        name: server.known.name.clone(),
        address: web::shown(&server.known.url),
        state: match (server.known.is_signed_in || server.unsaved.is_some(), server.is_wanted) {
            (false, false) => RemoteState::SignedOut,
            (false, true) => RemoteState::Needed,
            (true, false) => RemoteState::SignedIn,
            (true, true) => RemoteState::NeedsMore,
        },
        waiting: server.attempt.is_some(),
        error: server.error.clone(),
        unsaved: server.unsaved.clone(),
    };
    let mut list: Vec<_> = servers.iter().map(describe).collect();
    list.sort_by(|one, other| one.name.cmp(&other.name));
    list
}

fn id_of(url: &Url) -> String {
    digest::of_bytes(url.as_str().as_bytes()).chars().take(32).collect()
}

/// Every scope that any of the lists names, once.
fn all_scopes<'a>(lists: impl IntoIterator<Item = &'a str>) -> String {
    let mut all = Vec::new();
    for scope in lists.into_iter().flat_map(str::split_whitespace) {
        if !all.contains(&scope) {
            all.push(scope);
        }
    }
    all.join(" ")
}
