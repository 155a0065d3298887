//! What a person has decided ahead of time: grants, a pause, being away.
//!
//! Only the hub and the commands for these switches write this. A check reads it only when a rule is broken, so it
//! costs ordinary work nothing.

use std::fs::{File, OpenOptions};
use std::path::PathBuf;

use handrail_analysis::{Action, Operation};
use handrail_base::{digest, text};
use handrail_engine::Finding;
use handrail_engine::map::Source;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::files::Durability;
use crate::{AtPath, Home, Result, files};

const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Standing {
    format: u32,
    pub grants: Vec<Grant>,
    pub pause: Option<Span>,
    /// Asks are refused at once, and kept for later.
    pub away: bool,
    /// Rules, as `map/rule`, that the person does not want to be offered to soften.
    pub keep_asking: Vec<String>,
}

/// The file. Grants for one action have a list of their own, because a guard of release 0.2 that is still running
/// would take each for a grant of its whole rule.
#[derive(Serialize, Deserialize)]
struct Stored {
    #[serde(flatten)]
    standing: Standing,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    exact_grants: Vec<Grant>,
}

/// Approves one rule in one project without asking: for one exact action, or for all that break it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Grant {
    pub id: String,
    pub source: Source,
    pub map: String,
    pub rule: String,
    pub text: String,
    pub project: String,
    pub by: String,
    pub span: Span,
    /// `None` for the whole rule.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub action: Option<ExactAction>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct ExactAction {
    /// What the grant is bound to, as an approval is.
    pub digest: String,
    /// Of the action and its folder, without the agent's options. `handrail check` knows the action by it.
    pub fingerprint: String,
    /// One line, redacted.
    pub summary: String,
}

impl ExactAction {
    pub fn new(digest: &str, action: &Action, folder: &str) -> Self {
        let summary = text::one_line(&action.operation.in_full(4000), 200);
        Self { digest: digest.to_owned(), fingerprint: Self::fingerprint(action, folder), summary }
    }

    pub fn fingerprint(action: &Action, folder: &str) -> String {
        let mut operation = action.operation.clone();
        if let Operation::Tool { annotations, folders, .. } = &mut operation {
            (*annotations, *folders) = (None, Vec::new());
        }
        digest::of_json(serde_json::json!([operation, folder]))
    }
}

impl Grant {
    pub fn is_for_rule(&self, source: Source, map: &str, rule: &str) -> bool {
        self.source == source && self.map == map && self.rule == rule
    }

    /// Whether it answers this finding, for some action or for all.
    pub fn is_for(&self, finding: &Finding, project: &str) -> bool {
        self.is_for_rule(finding.source, &finding.map, &finding.rule)
            && self.project == project
            && finding.can_be_granted()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Span {
    #[cfg_attr(feature = "ts", ts(type = "string"))]
    pub from: Timestamp,
    /// `None` for always.
    #[cfg_attr(feature = "ts", ts(type = "string | null"))]
    pub until: Option<Timestamp>,
}

impl Span {
    /// A clock that was put back must not make it last longer.
    pub fn includes(&self, now: Timestamp) -> bool {
        self.until.is_none_or(|until| (self.from..until).contains(&now))
    }
}

impl Default for Standing {
    fn default() -> Self {
        Self { format: FORMAT, grants: Vec::new(), pause: None, away: false, keep_asking: Vec::new() }
    }
}

impl Standing {
    fn path(home: &Home) -> PathBuf {
        home.state().join("standing.json")
    }

    /// Whoever changes it keeps this from the load to the save.
    pub fn lock(home: &Home) -> Result<File> {
        let path = home.run().join("standing.lock");
        let file = files::open_private(&path, OpenOptions::new().write(true))?;
        files::lock(&file).at("lock", &path).map(|()| file)
    }

    /// Without whatever has run out by `now`.
    pub fn load(home: &Home, now: Timestamp) -> Result<Self> {
        let mut standing = Self::read(home)?;
        standing.drop_expired(now);
        Ok(standing)
    }

    /// Removes what has run out from the file too, so that a clock that is put back cannot bring it to life again.
    pub fn forget_expired(home: &Home, now: Timestamp) -> Result<()> {
        let (_turn, mut standing) = (Self::lock(home)?, Self::read(home)?);
        if standing.drop_expired(now) { standing.save(home) } else { Ok(()) }
    }

    fn read(home: &Home) -> Result<Self> {
        let path = Self::path(home);
        let Some(bytes) = files::if_present(std::fs::read(&path)).at("read", &path)? else {
            return Ok(Self::default());
        };
        let Stored { mut standing, exact_grants } =
            serde_json::from_slice(&bytes).map_err(std::io::Error::from).at("read", &path)?;
        standing.grants.extend(exact_grants);
        if standing.format != FORMAT {
            return Err(std::io::Error::other("a later version of Handrail wrote it")).at("read", &path);
        }
        Ok(standing)
    }

    /// True if anything had run out.
    pub fn drop_expired(&mut self, now: Timestamp) -> bool {
        let expired_grants = self.grants.extract_if(.., |grant| !grant.span.includes(now)).count();
        self.pause.take_if(|pause| !pause.includes(now)).is_some() || expired_grants > 0
    }

    pub fn save(&self, home: &Home) -> Result<()> {
        let path = Self::path(home);
        let mut standing = self.clone();
        let exact_grants = standing.grants.extract_if(.., |grant| grant.action.is_some()).collect();
        let bytes = serde_json::to_vec_pretty(&Stored { standing, exact_grants })
            .map_err(std::io::Error::from)
            .at("write", &path)?;
        files::replace_private(&path, &bytes, Durability::Synced)
    }

    /// The grants that answer these findings of the action with this digest, if there is one for each.
    pub fn grants_for<'a>(
        &self,
        findings: impl IntoIterator<Item = &'a Finding>,
        project: &str,
        digest: &str,
    ) -> Option<Vec<String>> {
        let grant_for = |finding: &Finding| {
            let covers_action = |grant: &&Grant| grant.action.as_ref().is_none_or(|action| action.digest == digest);
            let grant = self.grants.iter().filter(covers_action).find(|grant| grant.is_for(finding, project));
            grant.map(|grant| grant.id.clone())
        };
        findings.into_iter().map(grant_for).collect::<Option<Vec<_>>>().filter(|grants| !grants.is_empty())
    }

    /// When the next grant or pause runs out.
    pub fn next_change(&self) -> Option<Timestamp> {
        self.grants.iter().map(|grant| grant.span).chain(self.pause).filter_map(|span| span.until).min()
    }
}

#[cfg(test)]
mod tests {
    use jiff::SignedDuration;

    use super::*;

    #[test]
    fn a_pause_ends_on_time_and_when_the_clock_is_put_back() {
        let dir = tempfile::tempdir().unwrap();
        let home = Home::new(dir.path().join("home"), dir.path().into());
        let from = Timestamp::now();
        let after = |seconds| from + SignedDuration::from_secs(seconds);
        Standing { pause: Some(Span { from, until: Some(after(900)) }), ..Standing::default() }.save(&home).unwrap();
        let is_paused = |seconds| Standing::load(&home, after(seconds)).unwrap().pause.is_some();
        assert_eq!([-1, 0, 899, 900].map(is_paused), [false, true, true, false]);
    }
}
