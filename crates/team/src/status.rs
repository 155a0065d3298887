//! How the link to the team stands, for the window, the tray and `handrail status`.

use std::time::Duration;

use handrail_store::Home;
use handrail_store::team::Rules;
use serde::Serialize;

use crate::connection::Target;
use crate::{Error, KeyPlace, Who, direct, report};

const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum LinkState {
    #[default]
    SignedOut,
    Connecting,
    Connected,
    /// It mends itself.
    Offline,
    KeychainLocked,
    KeychainMissing,
    /// Only signing in again mends it.
    KeyRejected,
    /// A variable or a file is wrong.
    Misconfigured,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct LinkStatus {
    pub state: LinkState,
    /// The cause, and what to do about it.
    pub problem: Option<String>,
}

impl LinkStatus {
    pub(crate) fn of(state: LinkState) -> Self {
        Self { state, problem: None }
    }

    /// In a few words, if only the person can mend it.
    pub fn need(&self) -> Option<&'static str> {
        match self.state {
            LinkState::KeychainLocked => Some("Unlock your keychain to reach your team"),
            LinkState::KeychainMissing => Some("Start your keychain to reach your team"),
            LinkState::KeyRejected => Some("Sign in to your team again"),
            LinkState::Misconfigured => Some("Your team cannot be reached as it is set up"),
            LinkState::SignedOut | LinkState::Connecting | LinkState::Connected | LinkState::Offline => None,
        }
    }
}

impl From<&Error> for LinkStatus {
    fn from(error: &Error) -> Self {
        let state = match error {
            Error::NotSignedIn => return Self::default(),
            Error::Unreachable { .. } | Error::Refused { .. } => LinkState::Offline,
            Error::Rejected | Error::KeyGone => LinkState::KeyRejected,
            Error::Keychain(handrail_keychain::Error::Locked) => LinkState::KeychainLocked,
            Error::Keychain(_) => LinkState::KeychainMissing,
            Error::Usage(_) | Error::Store(_) => LinkState::Misconfigured,
        };
        Self { state, problem: Some(error.to_string()) }
    }
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct TeamStatus {
    #[serde(flatten)]
    pub link: LinkStatus,
    pub server: Option<String>,
    pub key_in: Option<KeyPlace>,
    pub who: Option<Who>,
    /// The team's maps that are in force here.
    pub maps: usize,
    /// Records that wait to be sent.
    pub queued: usize,
}

impl TeamStatus {
    /// From the files alone.
    pub fn read(home: &Home, link: LinkStatus) -> Self {
        Self::of(home, Target::find(home, None).ok(), link)
    }

    /// Asks the server. `url` is from a flag.
    pub fn probe(home: &Home, url: Option<&str>) -> Self {
        let connection = Target::find(home, url).and_then(|target| target.connect(home, PATIENCE));
        let who = connection.and_then(|connection| {
            let connection = connection.within(PATIENCE);
            connection.who().and_then(|who| connection.sync_rules().map(|_| who))
        });
        let link = who.as_ref().map_or_else(LinkStatus::from, |_| LinkStatus::of(LinkState::Connected));
        // Found again, since it may just have moved.
        let status = Self::of(home, Target::find(home, url).ok(), link);
        Self { who: who.ok().or(status.who.clone()), ..status }
    }

    fn of(home: &Home, target: Option<Target>, link: LinkStatus) -> Self {
        let dir = target.as_ref().map_or_else(|| home.team(), |target| target.dir(home));
        Self {
            link,
            server: target.as_ref().map(|target| target.server().to_owned()),
            key_in: target.as_ref().map(Target::key_in),
            who: target.and_then(|target| match target {
                Target::Saved { account, .. } => Some(account.who),
                Target::Variables { .. } => None,
            }),
            maps: Rules::load(&dir).ok().flatten().map_or(0, |rules| rules.maps.len()),
            queued: report::queued(home, &dir) + direct::queued(&dir).len(),
        }
    }
}
