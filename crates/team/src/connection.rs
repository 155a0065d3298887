//! Which server and which key: those of the variables, or else the saved ones.

use std::path::PathBuf;
use std::time::Duration;

use handrail_base::digest;
use handrail_home::Home;
use handrail_home::team_variables::{KEY_VARIABLE, URL_VARIABLE, key_variable, url_variable};
use handrail_team_wire::Me;

use crate::api::Api;
use crate::{Account, Error, KeyPlace, Result, Who, api};

/// A server and the place of its key. Finding it touches neither the network nor the keychain.
#[derive(Clone)]
pub(crate) enum Target {
    Variables { server: String, key: String },
    Saved { account: Account, is_pinned: bool },
}

impl Target {
    pub fn find(home: &Home, flag: Option<&str>) -> Result<Self> {
        let named = flag.map(String::from).or_else(url_variable).map(|url| api::address(&url)).transpose()?;
        let key = key_variable();
        if let (Some(server), Some(key)) = (named.clone(), key.clone()) {
            return Ok(Self::Variables { server, key });
        }
        match (Account::load(home)?, named, key) {
            (Some(account), _, Some(key)) => Ok(Self::Variables { server: account.api, key }),
            (None, _, Some(_)) => Err(Error::Usage(format!("{KEY_VARIABLE} is set, but {URL_VARIABLE} is not"))),
            (Some(account), None, None) => Ok(Self::Saved { account, is_pinned: false }),
            (Some(account), Some(named), None) if named == account.api || named == account.url => {
                Ok(Self::Saved { account, is_pinned: true })
            }
            (_, Some(named), None) => Err(Error::Usage(format!(
                "this machine has no key for {named}. Set {KEY_VARIABLE} too, or run `handrail login`"
            ))),
            (None, None, None) => Err(Error::NotSignedIn),
        }
    }

    pub fn server(&self) -> &str {
        match self {
            Self::Variables { server, .. } | Self::Saved { account: Account { api: server, .. }, .. } => server,
        }
    }

    pub fn key_in(&self) -> KeyPlace {
        match self {
            Self::Variables { .. } => KeyPlace::Variable,
            Self::Saved { account, .. } => account.key_in,
        }
    }

    /// Where its state is kept. That of one key never mixes with another's.
    pub fn dir(&self, home: &Home) -> PathBuf {
        let Self::Variables { server, key } = self else { return home.team() };
        let mut name = digest::of_bytes(format!("{server} {key}").as_bytes());
        name.truncate(16);
        home.state().join("team-by-key").join(name)
    }

    pub fn connect(self, home: &Home, keychain_patience: Duration) -> Result<Connection> {
        let api = Api::pinned(self.server())?;
        let api = match &self {
            Self::Variables { key, .. } => api.with_key(key)?,
            Self::Saved { account, is_pinned } => {
                let key = account.key_in.read(home, keychain_patience)?;
                // The keychain may have kept us waiting through a sign-in to another server, and given us its key.
                let api = Account::while_current(home, &account.id, |_| api.with_key(&key))?;
                if *is_pinned { api } else { api.following(home, account) }
            }
        };
        Ok(Connection { api, dir: self.dir(home), home: home.clone(), target: self })
    }
}

#[derive(Clone)]
pub struct Connection {
    pub api: Api,
    pub dir: PathBuf,
    pub(crate) home: Home,
    pub(crate) target: Target,
}

impl Connection {
    /// `url` is from a flag, which outranks the variable.
    pub fn open(home: &Home, url: Option<&str>, keychain_patience: Duration) -> Result<Self> {
        Target::find(home, url)?.connect(home, keychain_patience)
    }

    pub fn within(&self, patience: Duration) -> Self {
        Self { api: self.api.within(patience), ..self.clone() }
    }

    /// Writes nothing after a sign-out, so that a reply that was under way cannot bring back what that removed.
    pub(crate) fn keep(&self, write: impl FnOnce() -> handrail_home::Result<()>) -> Result<()> {
        match &self.target {
            Target::Variables { .. } => Ok(write()?),
            Target::Saved { account, .. } => Account::while_current(&self.home, &account.id, |_| Ok(write()?)),
        }
    }

    pub(crate) fn who(&self) -> Result<Who> {
        let who = Who::from(self.api.get::<Me>(&["v1", "me"])?);
        if let Target::Saved { account, .. } = &self.target {
            Account::update(&self.home, &account.id, |account| account.who = who.clone())?;
        }
        Ok(who)
    }
}
