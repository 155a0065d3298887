//! How the link to the team stands, for the window, the tray and `handrail status`.

use std::time::Duration;

use handrail_base::text;
use handrail_home::config::Config;
use handrail_home::judge::Shared;
use handrail_home::team::Rules;
use handrail_home::{Home, SignedDuration, Timestamp};
use serde::Serialize;

use crate::connection::Target;
use crate::{Error, KeyPlace, Who, outbox, report};

const PATIENCE: Duration = Duration::from_secs(5);
const NEWS_FOR: SignedDuration = SignedDuration::from_hours(7 * 24);

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum LinkState {
    #[default]
    SignedOut,
    Connecting,
    Connected,
    /// It reconnects by itself.
    Offline,
    KeychainLocked,
    KeychainMissing,
    /// Only signing in again fixes it.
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
    /// What has happened at the team that its members should know.
    pub notices: Vec<String>,
}

pub(crate) fn notices(rules: &Rules) -> Vec<String> {
    let is_news = |time: Timestamp| Timestamp::now().duration_since(time) < NEWS_FOR;
    let mut notices = Vec::new();
    if !rules.lost.is_empty() {
        notices.push(format!(
            "Your team's server was restored from a backup, and has lost {}. This machine keeps enforcing it until an \
             editor decides about it on the team's pages.",
            rules.lost.join(", ")
        ));
    } else if let Some(time) = rules.restored.filter(|time| is_news(*time)) {
        let day = time.strftime("%Y-%m-%d");
        notices.push(format!(
            "Your team's server was restored from a backup on {day}. It is sent the records that it lacks."
        ));
    }
    let new: Vec<_> =
        rules.detailed_projects.iter().filter(|it| is_news(it.since)).map(|it| it.name.as_str()).collect();
    if !new.is_empty() {
        notices
            .push(format!("Your team's admin has asked for every action, with its contents, in: {}.", new.join(", ")));
    }
    notices.iter().map(|notice| text::one_line(notice, 2000)).collect()
}

impl LinkStatus {
    pub(crate) fn of(state: LinkState) -> Self {
        Self { state, ..Self::default() }
    }

    /// In a few words, if only the person can fix it.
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
            Error::Unreachable { .. } | Error::NotConnected(_) | Error::Refused { .. } => LinkState::Offline,
            Error::Rejected | Error::KeyGone => LinkState::KeyRejected,
            Error::Keychain(handrail_keychain::Error::Locked) => LinkState::KeychainLocked,
            Error::Keychain(_) => LinkState::KeychainMissing,
            Error::Usage(_) | Error::Store(_) => LinkState::Misconfigured,
        };
        Self { problem: Some(error.to_string()), ..Self::of(state) }
    }
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct TeamStatus {
    #[serde(flatten)]
    pub link: LinkStatus,
    pub server: Option<String>,
    /// Where an administrator wants this machine's users to sign in.
    pub preset_address: Option<String>,
    pub key_in: Option<KeyPlace>,
    pub who: Option<Who>,
    /// The team's maps that are in force here.
    pub maps: usize,
    /// Records that wait to be sent.
    pub queued: usize,
    /// What the team gets to see of this machine, in sentences.
    pub sharing: Vec<String>,
    /// Whether the team's judge gets the member's own rules. `None` if it has no judge, or the member has one.
    pub judges_own_rules: Option<bool>,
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
        let rules = Rules::load(&dir).ok().flatten().unwrap_or_default();
        let has_own_judge = || Config::load_for_check(home).is_ok_and(|(config, _)| config.judge.is_some());
        let judges_own_rules = (rules.judge.is_some() && !has_own_judge()).then(|| Shared::has_own_rules(&dir));
        Self {
            link: LinkStatus { notices: notices(&rules), ..link },
            sharing: if target.is_some() { sharing(&rules, judges_own_rules) } else { Vec::new() },
            judges_own_rules,
            preset_address: handrail_home::managed::team_address(),
            server: target.as_ref().map(|target| target.server().to_owned()),
            key_in: target.as_ref().map(Target::key_in),
            who: target.and_then(|target| match target {
                Target::Saved { account, .. } => Some(account.who),
                Target::Variables { .. } => None,
            }),
            maps: rules.maps.len(),
            queued: report::queued(home, &dir) + outbox::queued(&dir).len(),
        }
    }
}

fn sharing(rules: &Rules, judges_own_rules: Option<bool>) -> Vec<String> {
    let usual = "The team gets an action's contents only if one of its rules finds something, or you report the case. \
                 For other actions it gets the time, agent, kind, program or tool, verdict and project name.";
    let mut sentences = vec![usual.to_owned()];
    let names: Vec<_> = rules.detailed_projects.iter().map(|project| text::one_line(&project.name, 200)).collect();
    if !names.is_empty() {
        sentences.push(format!("In these projects it gets every action with its contents: {}.", names.join(", ")));
    }
    if judges_own_rules == Some(true) {
        let judged =
            "Your own judged rules go through the team's server to its judge, with the actions that they apply to.";
        sentences.push(judged.to_owned());
    }
    sentences
}
