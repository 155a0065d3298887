//! Snapshots and receipts as files: JSON with a kind, a version, and a SHA-256 of all the rest.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

use handrail_base::digest;
use handrail_home::files::Durability;
use handrail_home::{AtPath, Canonical, Home, files};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Error, Result};

const FORMAT: u32 = 1;
const ID_LENGTH: usize = 12;
const MAX_BYTES: usize = 1 << 30;

pub trait Record: Serialize + DeserializeOwned {
    const KIND: &str;
}

#[derive(Serialize, Deserialize)]
pub struct Sealed<Body> {
    format: u32,
    kind: String,
    pub seal: String,
    #[serde(flatten)]
    pub body: Body,
    /// Whether the seal fits what was read.
    #[serde(skip)]
    pub is_intact: bool,
    #[serde(skip)]
    pub file: Option<PathBuf>,
}

fn seal_of(mut record: Value) -> String {
    record.as_object_mut().map(|fields| fields.remove("seal"));
    digest::of_json(record)
}

impl<Body: Record> Sealed<Body> {
    pub(crate) fn new(body: Body) -> Self {
        let mut sealed = Self {
            format: FORMAT,
            kind: Body::KIND.to_owned(),
            seal: String::new(),
            body,
            is_intact: true,
            file: None,
        };
        sealed.seal = seal_of(serde_json::json!(sealed));
        sealed
    }

    pub fn id(&self) -> &str {
        self.seal.get(..ID_LENGTH).unwrap_or_default()
    }

    pub(crate) fn folder(home: &Home) -> PathBuf {
        home.state().join(format!("{}s", Body::KIND))
    }

    fn kept_at(home: &Home, id: &str) -> Option<PathBuf> {
        let is_id = id.len() == ID_LENGTH && id.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_id.then(|| Self::folder(home).join(format!("{}.json", id.to_ascii_lowercase())))
    }

    fn refusal(path: &Path, why: impl ToString) -> Error {
        Error::Record { kind: Body::KIND, path: path.to_owned(), why: why.to_string() }
    }

    /// `name` is a file, or the id of one that this home keeps.
    pub fn open(home: &Home, name: &Path) -> Result<Self> {
        let path = match name.to_str().filter(|_| !name.exists()).and_then(|id| Self::kept_at(home, id)) {
            Some(kept) if !kept.exists() => return Err(Self::refusal(name, "none with that id is kept here")),
            kept => kept.unwrap_or_else(|| name.to_owned()),
        };
        let text = files::read_typed(&path, MAX_BYTES).at("read", &path)?;
        let record: Value = serde_json::from_str(&text).map_err(|fault| {
            Self::refusal(name, format_args!("it is not JSON ({fault}). One is made with --out or --json"))
        })?;
        if record.get("kind").is_none_or(|kind| kind != Body::KIND) {
            return Err(Self::refusal(name, "it is something else"));
        }
        if record.get("format").and_then(Value::as_u64).is_some_and(|format| format > FORMAT.into()) {
            return Err(Self::refusal(name, "a later version of Handrail wrote it"));
        }
        let sealed = Self::deserialize(&record).map_err(|fault| Self::refusal(name, fault))?;
        Ok(Self { is_intact: sealed.seal == seal_of(record), file: path.canonical().ok(), ..sealed })
    }

    /// Whether this home keeps the very same one.
    pub fn is_kept(&self, home: &Home) -> bool {
        let kept = Self::kept_at(home, self.id()).and_then(|path| Self::open(home, &path).ok());
        self.is_intact && kept.is_some_and(|kept| kept.is_intact && kept.seal == self.seal)
    }

    /// Keeps it in the home, and also writes it to `copy`, which may replace only another of its kind.
    pub fn save(&self, home: &Home, copy: Option<&Path>) -> Result<()> {
        let kept = Self::kept_at(home, self.id()).unwrap_or_default();
        let mut bytes = serde_json::to_vec_pretty(self).map_err(io::Error::from).at("write", &kept)?;
        bytes.push(b'\n');
        if let Some(copy) = copy {
            let is_other = copy.metadata().is_ok_and(|it| it.len() > 0) && Self::open(home, copy).is_err();
            if is_other {
                return Err(Self::refusal(copy, "something else is there, which is left alone"));
            }
            fs::File::create(copy).and_then(|mut file| file.write_all(&bytes)).at("write", copy)?;
        }
        Ok(files::replace_private(&kept, &bytes, Durability::Synced)?)
    }
}
