//! The hook in an agent's system-wide policy file, which only root can change and which serves every user.

use std::fs;
use std::path::{Path, PathBuf};

use handrail_base::document::{Document, Fault, Node, steps};
use handrail_home::files::Durability;
use handrail_home::{AtPath, files, managed};
use handrail_os::programs::own;
use handrail_user_files::user_file;

use super::apply::carry_out;
use super::hooks::HookPlace;
use super::inventory::ConfigFile;
use super::plan::{Job, preview};
use super::prove::prove_file;
use super::sidecar::{is_root_s_alone, is_runnable, set_mode};
use super::undo::undo_policies;
use super::{
    Error, HookProof, HookState, HookSurvey, Result, SetupPlan, SetupProblem, SetupReport, UndoReport, record, sidecar,
    version_of,
};
use crate::agents::CLIENTS;
use crate::client::{Hooks, Installed, Policy};
use crate::{Client, Machine, Os};

const FOR_ALL_TO_READ: u32 = 0o644;
const FOR_ALL_TO_USE: u32 = 0o755;
const REPAIR: &str = "An administrator can run `handrail init --managed` again";

/// The agents that have a policy file.
fn clients() -> impl Iterator<Item = &'static Client> {
    CLIENTS.iter().copied().filter(|client| policy_of(client).is_some())
}

fn policy_of(client: &Client) -> Option<(&'static Hooks, &'static Policy)> {
    client.hooks.and_then(|hooks| Some((hooks, hooks.policy?)))
}

fn file_of(machine: &Machine, client: &'static Client) -> Option<ConfigFile> {
    Some(ConfigFile::new(client, (policy_of(client)?.1.file)(machine), None))
}

/// The same machine, with root's counterpart of the home.
fn for_everyone(machine: &Machine) -> Machine {
    Machine { home: managed::home(&machine.home), ..machine.clone() }
}

/// Whether or not an agent is installed: any user may install it later.
fn jobs(machine: &Machine, ids: &[String]) -> Result<Vec<Job>> {
    if machine.os == Os::Windows {
        return Err(Error::NotManagedHere);
    }
    if let Some(other) = ids.iter().find(|id| clients().all(|client| client.id != *id)) {
        return Err(Error::NoPolicy(other.clone()));
    }
    let chosen = clients().filter(|client| ids.is_empty() || ids.iter().any(|id| id == client.id));
    Ok(chosen.filter_map(|client| Job::for_policy(file_of(machine, client)?)).collect())
}

/// `ids` are those of the agents, and none stands for all.
pub fn plan(machine: &Machine, ids: &[String]) -> Result<SetupPlan> {
    let machine = for_everyone(machine);
    Ok(preview(&machine, &jobs(&machine, ids)?))
}

/// Installs `source` for every user, and adds the hooks. Without `team`, an earlier address stays.
pub fn apply(machine: &Machine, ids: &[String], source: &Path, team: Option<&str>) -> Result<SetupReport> {
    let machine = for_everyone(machine);
    let jobs = jobs(&machine, ids)?;
    require_root()?;
    let (target, root) = (machine.home.sidecar(), machine.home.root());
    if let Some(open) = target.ancestors().find(|path| path.exists() && !is_root_s_alone(path)) {
        return Err(Error::NotRootsAlone(open.to_owned()));
    }
    let _lock = record::lock(&machine.home)?;
    let programs = target.parent().unwrap_or(root);
    fs::create_dir_all(programs).at("create", programs)?;
    [root, programs].into_iter().try_for_each(|folder| set_mode(folder, FOR_ALL_TO_USE))?;
    let [source_cli, cli] = [source, &target].map(|sidecar| own::beside(sidecar, own::CLI));
    let replaced = sidecar::copy(&source_cli, &cli, FOR_ALL_TO_USE)? | sidecar::copy(source, &target, FOR_ALL_TO_USE)?;
    if let Some(team) = team {
        files::replace_private(&managed::team_file(), format!("{team}\n").as_bytes(), Durability::Synced)?;
        set_mode(&managed::team_file(), FOR_ALL_TO_READ)?;
    }
    let missing = jobs.iter().flat_map(|job| job.real.ancestors()).filter(|path| !path.exists());
    let missing: Vec<PathBuf> = missing.map(Path::to_owned).collect();
    let mut report = carry_out(&machine, &jobs, replaced)?;
    // Setup makes files for their owner alone.
    for made in missing.iter().filter(|path| path.exists()) {
        set_mode(made, if made.is_dir() { FOR_ALL_TO_USE } else { FOR_ALL_TO_READ })?;
    }
    let closed = jobs.iter().filter_map(|job| job.real.ancestors().find(|path| is_closed_to_users(path)));
    let why = "other users cannot read it, so their agents do not get the hook";
    report.problems.extend(closed.map(|path| SetupProblem::new(path, why)));
    Ok(report)
}

#[cfg(unix)]
fn is_closed_to_users(path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    fs::metadata(path).is_ok_and(|found| found.mode() & if found.is_dir() { 0o001 } else { 0o004 } == 0)
}

#[cfg(not(unix))]
fn is_closed_to_users(_: &Path) -> bool {
    false
}

fn require_root() -> Result<()> {
    if handrail_os::is_root() { Ok(()) } else { Err(Error::NeedsRoot) }
}

/// Takes every managed setup back. The programs stay, because running agents still launch them.
pub fn undo(machine: &Machine) -> Result<UndoReport> {
    let machine = for_everyone(machine);
    require_root()?;
    if !machine.home.root().exists() {
        return Ok(UndoReport::default());
    }
    files::if_present(fs::remove_file(managed::team_file())).at("remove", &managed::team_file())?;
    let policies: Vec<_> = clients().filter_map(|client| file_of(&machine, client)).collect();
    undo_policies(&machine, &policies)
}

/// Returns the switch. An administrator's ban on hooks stands, since lifting it would start every user's own hooks too.
pub(super) fn pin_hooks_on(at: &[&str], document: &mut Document) -> std::result::Result<Vec<String>, Fault> {
    if document.get(at).and_then(Node::flag) == Some(false) {
        return Err(Fault(format!("it forbids hooks with `{} = false`; take that out first", at.join("."))));
    }
    document.set(&steps(at), &true.into()).map(|()| steps(at))
}

/// Whether the agent's policy file has Handrail's hook. Without a managed install, this costs one `stat`.
pub fn has_hook(machine: impl FnOnce() -> Machine, client: &'static Client) -> bool {
    policy_of(client).is_some() && Path::new(managed::ROOT).exists() && installed(&machine(), client).is_some()
}

fn installed(machine: &Machine, client: &'static Client) -> Option<(ConfigFile, Document)> {
    let file = file_of(machine, client)?;
    let document = user_file::peek(&file.real)?;
    client.hooks?.main_entry(&document).map(|_| (file, document))
}

/// As it is for this user. `None` if there is no managed hook.
pub(super) fn survey(machine: &Machine, client: &'static Client) -> Option<HookSurvey> {
    let ((hooks, policy), (file, document)) = policy_of(client).zip(installed(machine, client))?;
    let (system, mut repaired) = (for_everyone(machine), document.clone());
    let is_whole = hooks.install(&system, &mut repaired, HookPlace::Policy).is_ok()
        && policy.pin.is_none_or(|pin| pin_hooks_on(pin(&document), &mut repaired).is_ok())
        && repaired.bytes() == document.bytes();
    let entries = Vec::from_iter(hooks.main_entry(&document).map(|found| found.at));
    let installed = Installed { path: &file.path, document: &document, entries: &entries };
    let sidecar = system.home.sidecar();
    let is_older = || version_of(&sidecar).is_some_and(|version| Some(version) < sidecar::own_version());
    let state = match (policy.switched_off)(machine, &installed) {
        _ if !is_runnable(&sidecar) => {
            HookState::SwitchedOff { why: format!("the program {} is missing. {REPAIR}", sidecar.display()) }
        }
        Some(why) => HookState::SwitchedOff { why },
        None if !is_whole => {
            HookState::AtRisk { why: format!("its entries are not as Handrail writes them. {REPAIR}") }
        }
        None if is_older() => HookState::AtRisk { why: format!("it runs an earlier version of Handrail. {REPAIR}") },
        None => HookState::On,
    };
    Some(HookSurvey { managed: true, ..HookSurvey::new(file.hook_id(hooks), &file, false, state) })
}

/// Launches the managed hook of each client that `is_wanted`.
pub fn prove(machine: &Machine, is_wanted: impl Fn(&Client) -> bool) -> Vec<HookProof> {
    let system = for_everyone(machine);
    let proof = |client| {
        let step_left = survey(machine, client)?.state.why().map(String::from);
        Some(HookProof { step_left, ..prove_file(&system, installed(machine, client)?.0)? })
    };
    clients().filter(|client| is_wanted(client)).filter_map(proof).collect()
}
