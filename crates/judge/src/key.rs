//! The key of this machine's own model. It goes to the origin that it was given for, and to no other.

use std::path::PathBuf;
use std::time::Duration;

use handrail_base::Ignore;
use handrail_home::{AtPath, Home, files};
use handrail_keychain::Secret;
use handrail_llm::Key;
use handrail_team::KeyPlace;
use handrail_team::sign_in::TIME_TO_UNLOCK;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::{Error, Fault, Result};

const FORMAT: u32 = 1;
pub const KEY_VARIABLE: &str = "HANDRAIL_JUDGE_KEY";
const URL_VARIABLE: &str = "HANDRAIL_JUDGE_URL";

#[derive(Clone, PartialEq)]
pub enum KeySource {
    None,
    Saved(Record),
    Variable { key: String, origin: Option<String> },
}

/// Says that there is a key, so that a model which needs none never waits for a keychain.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// New with each key, so that a running hub reads it again.
    id: String,
    origin: String,
    /// Only where there is no keychain.
    key: Option<String>,
}

pub fn file(home: &Home) -> PathBuf {
    home.keys().join("judge")
}

fn origin(url: &Url) -> String {
    url.origin().ascii_serialization()
}

/// The origin is part of the name, so an edit of the record cannot send the key elsewhere.
fn secret(home: &Home, origin: &str) -> Secret {
    Secret::new(home, &format!("handrail-judge {origin}"))
}

fn unreadable(error: handrail_keychain::Error) -> Error {
    Fault::Key.because(error)
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

impl KeySource {
    pub fn find(home: &Home) -> Result<Self> {
        if let Some(key) = variable(KEY_VARIABLE) {
            let origin = variable(URL_VARIABLE).and_then(|url| Url::parse(&url).ok()).as_ref().map(origin);
            return Ok(Self::Variable { key, origin });
        }
        Ok(files::load_json(&file(home), FORMAT)?.map_or(Self::None, Self::Saved))
    }

    /// Why there is a key that `url` does not get.
    pub fn withheld(&self, url: &Url) -> Option<String> {
        let wanted = origin(url);
        match self {
            Self::Saved(record) if record.origin != wanted => Some(format!("the saved key is for {}", record.origin)),
            Self::Variable { origin, .. } if origin.as_ref() != Some(&wanted) => {
                Some(format!("{KEY_VARIABLE} goes only where {URL_VARIABLE} says, and that is not {wanted}"))
            }
            _ => None,
        }
    }

    /// Where the key is that `url` gets.
    pub fn place(&self, url: &Url) -> Option<KeyPlace> {
        match self {
            _ if self.withheld(url).is_some() => None,
            Self::None => None,
            Self::Saved(record) => Some(if record.key.is_some() { KeyPlace::File } else { KeyPlace::Keychain }),
            Self::Variable { .. } => Some(KeyPlace::Variable),
        }
    }

    pub fn read(&self, home: &Home, url: &Url, patience: Duration) -> Result<Option<Key>> {
        let key = match self {
            _ if self.withheld(url).is_some() => return Ok(None),
            Self::None => return Ok(None),
            Self::Saved(Record { key: Some(key), .. }) | Self::Variable { key, .. } => key.clone(),
            Self::Saved(record) => (secret(home, &record.origin).get(patience).map_err(unreadable)?)
                .ok_or_else(|| Fault::Key.because("the model's key is gone from the keychain. Give it again"))?,
        };
        Key::new(&key, url).map(Some)
    }
}

/// In the keychain, or where there is none, in a private file.
pub fn save(home: &Home, url: &Url, key: &Key) -> Result<()> {
    let (before, origin) = (files::load_json::<Record>(&file(home), FORMAT).ok().flatten(), origin(url));
    let in_file = match secret(home, &origin).set(key.reveal(), TIME_TO_UNLOCK) {
        Ok(()) => None,
        Err(error @ handrail_keychain::Error::Locked) => return Err(unreadable(error)),
        Err(_) => Some(key.reveal().to_owned()),
    };
    files::save_json(
        &file(home),
        FORMAT,
        &Record { id: handrail_home::new_id(), origin: origin.clone(), key: in_file },
    )?;
    if let Some(old) = before.filter(|old| old.key.is_none() && old.origin != origin) {
        secret(home, &old.origin).delete(TIME_TO_UNLOCK).ignore("the new key works whether or not the old one goes");
    }
    Ok(())
}

/// True if there was one.
pub fn forget(home: &Home) -> Result<bool> {
    let path = file(home);
    if let Ok(Some(Record { key: None, origin, .. })) = files::load_json(&path, FORMAT) {
        secret(home, &origin).delete(TIME_TO_UNLOCK).map_err(unreadable)?;
    }
    Ok(files::if_present(std::fs::remove_file(&path)).at("remove", &path)?.is_some())
}
