//! The keys of the store.

use serde::{Deserialize, Serialize};
use sha1::{Digest, Sha1};

/// A content's id is the one that git gives it, so a file can be compared with a commit without reading either.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Id(pub [u8; 20]);

impl Id {
    pub fn of(content: &[u8]) -> Self {
        let mut hasher = Hasher::for_content(content.len() as u64);
        hasher.add(content);
        hasher.finish()
    }

    /// For the notes of one `kind` about something. No content has such an id.
    pub(crate) fn of_notes(kind: &str, about: impl AsRef<[u8]>) -> Self {
        Self(Sha1::new().chain_update(kind).chain_update(b":").chain_update(about).finalize().into())
    }
}

impl std::fmt::Display for Id {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.iter().try_for_each(|byte| write!(formatter, "{byte:02x}"))
    }
}

pub(crate) struct Hasher(Sha1);

impl Hasher {
    pub fn for_content(length: u64) -> Self {
        Self(Sha1::new().chain_update(format!("blob {length}\0")))
    }

    pub fn add(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    pub fn finish(self) -> Id {
        Id(self.0.finalize().into())
    }
}
