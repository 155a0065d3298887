//! What an administrator has installed for every user of the machine, with `handrail init --managed`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use handrail_base::{Ignore, digest};

use crate::files::Durability;
use crate::{Home, files};

/// It has the programs, the backups of the policy files, and the team's address.
pub const ROOT: &str =
    if cfg!(target_os = "macos") { "/Library/Application Support/Handrail" } else { "/opt/handrail" };
/// An agent starts its hooks one after the other, the managed one first, or all at once.
const CLAIM_WAIT: Duration = Duration::from_millis(250);
const CLAIM_PAUSE: Duration = Duration::from_millis(1);

/// Root's counterpart of `home`.
pub fn home(home: &Home) -> Home {
    Home::new(ROOT.into(), home.user().to_owned())
}

pub fn team_file() -> PathBuf {
    PathBuf::from(ROOT).join("team-address")
}

/// The address at which the users of this machine sign in, unless they give another.
pub fn team_address() -> Option<String> {
    Some(std::fs::read_to_string(team_file()).ok()?.trim().to_owned()).filter(|address| !address.is_empty())
}

/// That the managed hook checks one call, so that the user's own hook need not.
pub struct Claim {
    /// One of 256, so that claims which nobody takes need no clearing away.
    file: PathBuf,
    digest: String,
}

impl Claim {
    pub fn to(home: &Home, call: &str) -> Self {
        let digest = digest::of_bytes(call.as_bytes());
        Self { file: home.run().join("claims").join(digest.get(..2).unwrap_or_default()), digest }
    }

    pub fn make(&self) {
        files::replace_private(&self.file, self.digest.as_bytes(), Durability::Unsynced)
            .ignore("then the user's own hook checks the call too");
    }

    /// Only this shows that the agent really runs the managed hook: another policy may override its file.
    pub fn is_made_soon(&self) -> bool {
        let started = Instant::now();
        while started.elapsed() < CLAIM_WAIT {
            if std::fs::read(&self.file).is_ok_and(|made| made == self.digest.as_bytes()) {
                return true;
            }
            std::thread::sleep(CLAIM_PAUSE);
        }
        false
    }
}
