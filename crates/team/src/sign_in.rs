//! Getting a key (RFC 8628), keeping it, and giving it back.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use handrail_base::Ignore;
use handrail_home::team::Rules;
use handrail_home::{AtPath, Home, files};
use handrail_hub_wire::Request;
use handrail_journal::Cursor;
use handrail_team_wire::{DEVICE_GRANT, DeviceCode, DeviceRequest, DeviceToken, DeviceTokenRequest, Me};
use reqwest::Method;

use crate::account::hold;
use crate::api::Api;
use crate::connection::Target;
use crate::{Account, Connection, Error, KeyPlace, Result, Who, api, machine, report};

const PATIENCE: Duration = Duration::from_secs(10);
/// Long enough to type a password into the keychain's dialog.
pub const TIME_TO_UNLOCK: Duration = Duration::from_secs(90);
const SLOW_DOWN_BY: Duration = Duration::from_secs(5);
/// Of the interval, while the server gives no answer.
const MOST_DOUBLINGS: u32 = 3;

/// A server that is about to be signed in to.
pub struct Server {
    url: String,
    api: Api,
}

/// What to do where there is no keychain.
#[derive(Clone, Copy, PartialEq)]
pub enum Fallback {
    File,
    Refuse,
}

impl Server {
    /// With no address, that of `HANDRAIL_URL`, which is the API's own, or else that of the last sign-in, or the
    /// one that an administrator has preset.
    pub fn find(home: &Home, typed: Option<&str>) -> Result<Self> {
        if let (None, Some(pinned)) = (typed, handrail_home::team_variables::url_variable()) {
            let url = api::address(&pinned)?;
            return Ok(Self { api: Api::pinned(&url)?, url });
        }
        let typed = typed
            .map(String::from)
            .or_else(|| Some(Account::load(home).ok()??.url))
            .or_else(handrail_home::managed::team_address);
        let url = api::address(&typed.ok_or_else(|| Error::Usage("give your team's address with --url".into()))?)?;
        Ok(Self { api: Api::pinned(Api::discover(&url, PATIENCE)?.as_ref().unwrap_or(&url))?, url })
    }

    pub fn ask_for_code(&self) -> Result<DeviceCode> {
        let request = DeviceRequest { client_id: Some("handrail".into()), machine: Some(machine::NAME.clone()) };
        self.api.post(&["v1", "device", "code"], &request)
    }

    /// Waits until the person has confirmed the code. `None` once the other end of `cancel` sends, or is dropped.
    pub fn await_key(&self, code: &DeviceCode, cancel: &Receiver<()>) -> Result<Option<String>> {
        let request =
            DeviceTokenRequest { grant_type: Some(DEVICE_GRANT.into()), device_code: code.device_code.clone() };
        let (started, mut interval) = (Instant::now(), Duration::from_secs(code.interval.max(1).into()));
        let ended =
            |code: &str, message: &str| Error::Refused { status: 400, code: code.into(), message: message.into() };
        let (mut outage, mut outages) = (None, 0);
        while started.elapsed().as_secs() < code.expires_in.into() {
            if cancel.recv_timeout(interval * (1 << outages)) != Err(RecvTimeoutError::Timeout) {
                return Ok(None);
            }
            let polled = self.api.post(&["v1", "device", "token"], &request);
            if !matches!(polled, Err(Error::Unreachable { .. })) {
                (outage, outages) = (None, 0);
            }
            match polled {
                Ok(DeviceToken { access_token, .. }) => return Ok(Some(access_token)),
                Err(Error::Refused { code, status, message }) => match code.as_str() {
                    "authorization_pending" => {}
                    "access_denied" => return Err(ended(&code, "the sign-in was declined in the browser")),
                    "expired_token" => break,
                    _ if code == "slow_down" || status == 429 => interval += SLOW_DOWN_BY,
                    _ => return Err(Error::Refused { status, code, message }),
                },
                Err(error @ Error::Unreachable { .. }) => {
                    (outage, outages) = (Some(error), MOST_DOUBLINGS.min(outages + 1))
                }
                Err(error) => return Err(error),
            }
        }
        Err(outage.unwrap_or_else(|| ended("expired_token", "the code has expired. Sign in again for a new one")))
    }

    /// For a key that was made for this sign-in, and cannot be kept.
    pub fn give_back(&self, key: &str) {
        self.api.clone().with_key(key).and_then(|api| revoke(&api)).ignore("nobody has the key, so it does no harm");
    }

    /// Keeps the key and the team's rules in place of any earlier ones, and tells a running hub.
    pub fn keep(&self, home: &Home, key: &str, fallback: Fallback) -> Result<Account> {
        let api = self.api.clone().with_key(key)?;
        let who = Who::from(api.get::<Me>(&["v1", "me"])?);
        let before = Account::load(home).ok().flatten();
        // A restored server rejects a key that was made after its backup, so signing in again must not lose rules either.
        let is_same_team = before.as_ref().is_some_and(|before| before.who.workspace_id == who.workspace_id);
        let enforced = Rules::load(&home.team()).ok().flatten().filter(|_| is_same_team);
        let rules = crate::rules::fetch(&api, enforced.as_ref())?.or(enforced).unwrap_or_default();
        let old =
            before.clone().map(|account| Target::Saved { account, is_pinned: true }.connect(home, TIME_TO_UNLOCK));
        let is_rejected =
            |old: &Connection| matches!(old.api.within(PATIENCE).get::<Me>(&["v1", "me"]), Err(Error::Rejected));
        let must_resend = is_same_team && old.iter().flatten().any(is_rejected);
        let key_in = match KeyPlace::Keychain.write(home, api.key(), TIME_TO_UNLOCK) {
            Err(Error::Keychain(error))
                if fallback == Fallback::File && !matches!(error, handrail_keychain::Error::Locked) =>
            {
                KeyPlace::File.write(home, api.key(), TIME_TO_UNLOCK).map(|()| KeyPlace::File)?
            }
            written => written.map(|()| KeyPlace::Keychain)?,
        };
        let account = Account { id: handrail_home::new_id(), url: self.url.clone(), api: api.server(), key_in, who };
        install(home, &account, rules, before.as_ref(), must_resend)?;
        tell_hub(home);
        if let Some(before) = before.filter(|before| before.key_in != key_in) {
            before.key_in.clear(home, PATIENCE).ignore("the new key is the one that is read");
        }
        if let Some(old) = old.and_then(Result::ok).filter(|old| old.api.key() != api.key()) {
            revoke(&old.api).ignore("the new sign-in works either way");
        }
        Ok(account)
    }
}

fn install(home: &Home, account: &Account, rules: Rules, before: Option<&Account>, must_resend: bool) -> Result<()> {
    let (dir, _held) = (home.team(), hold(&home.run(), "team")?);
    let person = |it: &Account| (it.who.workspace_id.clone(), it.who.email.clone());
    // After a revoked key, what was queued meanwhile is still sent.
    let goes_on = before.map(person) == Some(person(account)) && matches!(Cursor::load(&dir), Ok(Some(_)));
    if goes_on {
        report::change_key(&dir, must_resend)?;
    } else {
        forget_team(home)?;
        Cursor::at_end(home)?.save(&dir)?;
    }
    rules.save(&dir, None)?;
    account.save(home)
}

fn forget_team(home: &Home) -> Result<()> {
    let dir = home.team();
    Ok(files::if_present(std::fs::remove_dir_all(&dir)).map(drop).at("remove", &dir)?)
}

fn revoke(api: &Api) -> Result<()> {
    match api.within(PATIENCE).send(Method::DELETE, &["v1", "session"], |request| request) {
        Ok(_) | Err(Error::Rejected) => Ok(()),
        Err(error) => Err(error),
    }
}

fn tell_hub(home: &Home) {
    handrail_hub_wire::request(&home.run(), Request::SignInChanged)
        .ignore("a hub that is not running reads the sign-in when it starts");
}

/// Says at once that there is no keychain, before the person has gone to their browser for nothing.
pub fn require_keychain(home: &Home) -> Result<()> {
    match KeyPlace::Keychain.read(home, Duration::from_secs(2)) {
        Err(error @ Error::Keychain(handrail_keychain::Error::Missing(_))) => Err(error),
        _ => Ok(()),
    }
}

/// The machine is signed out whatever the server says. The text tells the person that the key may still work.
pub fn sign_out(home: &Home) -> Result<Option<String>> {
    let account = match Account::load(home) {
        Ok(None) if !Rules::path(&home.team()).exists() => return Err(Error::NotSignedIn),
        loaded => loaded.ok().flatten(),
    };
    let warning = account.and_then(|account| {
        let (key_in, prefix) = (account.key_in, account.who.key_prefix.clone());
        let revoked =
            Target::Saved { account, is_pinned: false }.connect(home, TIME_TO_UNLOCK).and_then(|connection| {
                connection.within(PATIENCE).send_journal().ignore("signing out must work without the server");
                revoke(&connection.api)
            });
        if !matches!(revoked, Err(Error::Keychain(_))) {
            key_in.clear(home, PATIENCE).ignore("the key is revoked, or the person is told to revoke it");
        }
        let error = revoked.err()?;
        let unsent = match report::queued(home, &home.team()) {
            0 => String::new(),
            count => format!(" Records that were not sent, and stay in this machine's journal only: {count}."),
        };
        Some(format!("The key was not revoked: {error}. Revoke {prefix}… on your team's Keys page.{unsent}"))
    });
    hold(&home.run(), "team").and_then(|_held| forget_team(home))?;
    tell_hub(home);
    Ok(warning)
}
