//! The saved sign-in, and its key.

use std::fs;
use std::fs::{File, OpenOptions};
use std::path::{Path, PathBuf};
use std::time::Duration;

use handrail_home::{AtPath, Home, files};
use handrail_keychain::Secret;
use handrail_team_wire::{Me, Role};
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

const FORMAT: u32 = 1;
/// Self-protection blocks any keychain command that names Handrail, so neither attribute finds the key without doing so.
const SECRET: &str = "handrail-team";

/// It contains no secret.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Account {
    /// New at each sign-in, so that work begun under an earlier one is dropped.
    pub id: String,
    /// As the person gave it. Its well-known document names `api`.
    pub url: String,
    pub api: String,
    pub key_in: KeyPlace,
    pub who: Who,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum KeyPlace {
    Keychain,
    File,
    Variable,
}

/// What the server last said of the key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Who {
    pub workspace: String,
    pub workspace_id: String,
    /// The member's, or an agent key's own.
    pub name: String,
    pub email: Option<String>,
    /// `agent` for an agent key.
    pub role: String,
    pub key_prefix: String,
}

impl From<Me> for Who {
    fn from(Me { workspace, member, key, .. }: Me) -> Self {
        let role = match member.as_ref().map(|member| member.role) {
            Some(Role::Admin) => "admin",
            Some(Role::Editor) => "editor",
            Some(Role::Member) => "member",
            None => "agent",
        };
        let (key_name, key_prefix) = key.map(|key| (key.name, key.prefix)).unwrap_or_default();
        let (name, email) = member.map_or((key_name, None), |member| (member.name, Some(member.email)));
        Self { workspace: workspace.name, workspace_id: workspace.id, name, email, role: role.into(), key_prefix }
    }
}

#[derive(Serialize, Deserialize)]
struct KeyFile {
    key: String,
}

impl Account {
    pub(crate) fn path(home: &Home) -> PathBuf {
        home.team().join("account.json")
    }

    pub fn key_file(home: &Home) -> PathBuf {
        home.keys().join("team")
    }

    pub fn load(home: &Home) -> Result<Option<Self>> {
        Ok(files::load_json(&Self::path(home), FORMAT)?)
    }

    pub(crate) fn save(&self, home: &Home) -> Result<()> {
        Ok(files::save_json(&Self::path(home), FORMAT, self)?)
    }

    /// Runs `work` unless the sign-in `id` has ended. It cannot end meanwhile.
    pub(crate) fn while_current<T>(home: &Home, id: &str, work: impl FnOnce(Self) -> Result<T>) -> Result<T> {
        let _held = hold(&home.run(), "team")?;
        work(Self::load(home)?.filter(|account| account.id == id).ok_or(Error::NotSignedIn)?)
    }

    pub(crate) fn update(home: &Home, id: &str, change: impl FnOnce(&mut Self)) -> Result<()> {
        Self::while_current(home, id, |before| {
            let mut account = before.clone();
            change(&mut account);
            if account == before { Ok(()) } else { account.save(home) }
        })
    }
}

impl KeyPlace {
    pub(crate) fn read(self, home: &Home, patience: Duration) -> Result<String> {
        let key = match self {
            Self::Keychain => Secret::new(home, SECRET).get(patience)?,
            _ => files::load_json(&Account::key_file(home), FORMAT)?.map(|KeyFile { key }| key),
        };
        key.ok_or(Error::KeyGone)
    }

    pub(crate) fn write(self, home: &Home, key: &str, patience: Duration) -> Result<()> {
        match self {
            Self::Keychain => Ok(Secret::new(home, SECRET).set(key, patience)?),
            _ => Ok(files::save_json(&Account::key_file(home), FORMAT, &KeyFile { key: key.to_owned() })?),
        }
    }

    pub(crate) fn clear(self, home: &Home, patience: Duration) -> Result<()> {
        let file = Account::key_file(home);
        match self {
            Self::Keychain => Ok(Secret::new(home, SECRET).delete(patience)?),
            _ => Ok(files::if_present(fs::remove_file(&file)).map(drop).at("remove", &file)?),
        }
    }
}

/// A lock among processes, which lasts until the file is dropped.
pub(crate) fn hold(dir: &Path, name: &str) -> Result<File> {
    let path = dir.join(format!("{name}.lock"));
    let file = files::open_private(&path, OpenOptions::new().write(true))?;
    file.lock().at("lock", &path)?;
    Ok(file)
}
