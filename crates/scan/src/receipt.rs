//! A record of how a tree changed since a snapshot, and the check of a tree against one.

use std::collections::BTreeSet;
use std::path::Path;

use handrail_base::redact;
use handrail_home::{Home, Timestamp};
use serde::{Deserialize, Serialize};

use crate::sealed::{Record, Sealed};
use crate::snapshot::{Change, Snapshot};
use crate::{Counts, Error, Finding, Result, Skipped, Watch, scan, snapshot};

#[derive(Serialize, Deserialize)]
pub struct Receipt {
    /// As it was given. Nothing shows that this agent made the changes.
    pub agent: Option<String>,
    pub summary: Option<String>,
    pub before: Before,
    pub changes: Vec<Change>,
    /// Ignored paths that were not there, or not ignored, before. What is in them is not recorded.
    pub newly_ignored: Vec<String>,
    /// The snapshot's and the receipt's own files, where they lie in the tree.
    pub left_out: Vec<String>,
    /// Of the files that were added or modified.
    pub scan: ScanResult,
    pub after: Snapshot,
}

#[derive(Serialize, Deserialize)]
pub struct Before {
    pub seal: String,
    pub time: Timestamp,
    pub tree: String,
}

#[derive(Serialize, Deserialize)]
pub struct ScanResult {
    pub scanned: usize,
    pub counts: Counts,
    pub findings: Vec<Finding>,
    pub skipped: Vec<Skipped>,
}

impl Record for Receipt {
    const KIND: &str = "receipt";
}

pub struct Request<'a> {
    pub before: &'a Sealed<Snapshot>,
    /// By default, where the snapshot was taken.
    pub root: Option<&'a Path>,
    pub agent: Option<&'a str>,
    pub summary: Option<&'a str>,
    /// The file that it will be saved to.
    pub own: Option<&'a Path>,
}

pub fn make(request: &Request, watch: Watch) -> Result<Sealed<Receipt>> {
    let Sealed { body: before, seal, is_intact, file, .. } = request.before;
    if !is_intact {
        let (path, why) = (file.clone().unwrap_or_default(), "it was changed after it was taken".to_owned());
        return Err(Error::Record { kind: Snapshot::KIND, path, why });
    }
    let mut tree =
        snapshot::list(request.root.unwrap_or(Path::new(&before.root)), before.ignores, &before.files, watch)?;
    let own = [file.as_deref(), request.own].into_iter().flatten();
    let left_out: Vec<_> = own.filter_map(|file| snapshot::within(&tree.root, file)).collect();
    tree.entries.retain(|entry| !left_out.contains(&entry.path));
    let after = Snapshot::of(&tree, before.ignores, watch)?;
    let mut changes = snapshot::changes(&before.files, &after.files);
    changes.retain(|change| !left_out.contains(&change.path));

    let changed: BTreeSet<_> = changes.iter().map(|change| &change.path).collect();
    tree.entries.retain(|entry| changed.contains(&entry.path));
    tree.skipped.retain(|skipped| changed.contains(&skipped.path));
    let report = scan::scan_tree(tree, scan::MAX_FILE_BYTES, watch)?;
    let ignored_before = BTreeSet::from_iter(&before.ignored);
    let redacted = |words: Option<&str>| words.map(|words| redact::text(words).into_owned());
    Ok(Sealed::new(Receipt {
        agent: redacted(request.agent),
        summary: redacted(request.summary),
        before: Before { seal: seal.clone(), time: before.time, tree: before.tree.clone() },
        changes,
        newly_ignored: after.ignored.iter().filter(|path| !ignored_before.contains(path)).cloned().collect(),
        left_out,
        scan: ScanResult {
            scanned: report.scanned,
            counts: report.counts,
            findings: report.findings,
            skipped: report.skipped,
        },
        after,
    }))
}

#[derive(Serialize)]
pub struct Verification {
    pub verified: bool,
    /// Its seal fits its contents. If not, the tree is not compared.
    pub intact: bool,
    /// This home keeps the same receipt, so it was not rewritten and sealed anew.
    pub made_here: bool,
    pub root: String,
    /// How the tree now differs from the receipt.
    pub differences: Vec<Change>,
    /// These could not be compared.
    pub unreadable: Vec<String>,
}

pub fn verify(home: &Home, receipt: &Sealed<Receipt>, root: Option<&Path>, watch: Watch) -> Result<Verification> {
    let Receipt { after, left_out, .. } = &receipt.body;
    let (intact, made_here) = (receipt.is_intact, receipt.is_kept(home));
    if !intact {
        let (root, differences, unreadable) = (after.root.clone(), Vec::new(), Vec::new());
        return Ok(Verification { verified: false, intact, made_here, root, differences, unreadable });
    }
    let mut tree = snapshot::list(root.unwrap_or(Path::new(&after.root)), after.ignores, &after.files, watch)?;
    let own = receipt.file.as_deref().and_then(|file| snapshot::within(&tree.root, file));
    let is_counted = |path: &String| !left_out.contains(path) && Some(path) != own.as_ref();
    tree.entries.retain(|entry| is_counted(&entry.path));
    let now = Snapshot::of(&tree, after.ignores, watch)?;
    let (mut differences, unreadable) = (snapshot::changes(&after.files, &now.files), now.unreadable());
    differences.retain(|change| is_counted(&change.path));
    let verified = differences.is_empty() && unreadable.is_empty();
    Ok(Verification { verified, intact, made_here, root: now.root, differences, unreadable })
}
