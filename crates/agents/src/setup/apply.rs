//! Carries a plan out.

use std::path::{Path, PathBuf};

use handrail_base::document::Syntax;
use handrail_user_files::user_file;
use serde::Serialize;

use super::plan::{Job, jobs};
use super::record::{Kind, Record};
use super::{FileChange, Result, SetupChoices, SetupProblem, backups, install_sidecar, inventory, record};
use crate::{Machine, agents};

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct SetupReport {
    pub changes: Vec<FileChange>,
    /// The files that do not have what was chosen.
    pub problems: Vec<SetupProblem>,
    pub sidecar_replaced: bool,
    /// Where the files are kept as they were, if any changed.
    pub backup: Option<PathBuf>,
    /// What to restart, a sentence each.
    pub restart: Vec<String>,
}

/// Installs `sidecar` as the program that clients launch, then backs up and changes each file.
pub fn apply(machine: &Machine, choices: &SetupChoices, sidecar: &Path) -> Result<SetupReport> {
    let jobs = jobs(machine, choices)?;
    let sidecar_replaced = install_sidecar(&machine.home, sidecar)?;
    let _lock = record::lock(&machine.home)?;
    carry_out(machine, &jobs, sidecar_replaced)
}

/// The caller holds the lock.
pub(super) fn carry_out(machine: &Machine, jobs: &[Job], sidecar_replaced: bool) -> Result<SetupReport> {
    let mut report = SetupReport { sidecar_replaced, ..Default::default() };
    let projects = jobs.iter().filter_map(|job| job.project.clone()).collect();
    let mut record = Record::begin(&machine.home, Kind::Init, projects);
    let mut written = Vec::new();
    for job in jobs {
        let mut latest = None;
        let outcome = record.rewrite(&job.path, &job.real, |old| {
            latest = job.run(machine, old)?;
            Ok(match &latest {
                Some(edited) => {
                    let is_spent = inventory::is_spent(&job.path, &edited.after);
                    ((!is_spent).then(|| edited.after.bytes()), edited.entries.clone())
                }
                None => (old.bytes.clone(), Vec::new()),
            })
        });
        match outcome {
            Ok(true) => written.extend(latest.map(|edited| (job, edited))),
            Ok(false) => {}
            Err(fault) => report.problems.push(SetupProblem::new(&job.path, fault)),
        }
    }
    report.backup = record.finish()?;
    if let Err(error) = backups::prune(&machine.home) {
        report
            .problems
            .push(SetupProblem::new(&machine.home.backups(), format!("old backups were not removed: {error}")));
    }
    for (job, edited) in written {
        let again = user_file::read(&job.real, Syntax::of(&job.path)).and_then(|now| job.run(machine, &now));
        if matches!(again, Ok(Some(_))) {
            let message = "another program wrote its old text back; quit that and run setup again";
            report.problems.push(SetupProblem::new(&job.path, message));
        }
        report.changes.push(job.describe(machine, edited));
    }
    report.restart = restarts(report.changes.iter().flat_map(|change| &change.clients));
    Ok(report)
}

pub(super) fn restarts<'a>(ids: impl Iterator<Item = &'a String> + Clone) -> Vec<String> {
    let touched = agents::CLIENTS.iter().filter(|client| ids.clone().any(|id| id == client.id));
    touched.map(|client| client.restart.to_owned()).collect()
}
