//! From choices to the edits of each file.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;
use std::time::Duration;

use handrail_base::document::{Batch, Document, Fault, Syntax, steps};
use handrail_home::config::Config;
use handrail_user_files::user_file;
use handrail_user_files::user_file::Snapshot;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::edit::Edit;
use super::inventory::ConfigFile;
use super::plugin::Announcement;
use super::record::{Entry, READ_ONLY};
use super::survey::known_projects;
use super::{
    Error, HookState, Result, ReviewTools, ServerState, SetupProblem, Survey, diff, inventory, own_tools, record,
    servers,
};
use crate::agents::CLIENTS;
use crate::{LONGEST_ASK_WAIT, Machine, agents};

/// Whatever is not named here stays as it is.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(default)]
pub struct SetupChoices {
    /// The ids of the servers to guard or repair.
    pub servers: Vec<String>,
    /// The ids of the hooks to add or repair.
    pub hooks: Vec<String>,
    /// The ids of the entries for Handrail's own tools to add or repair.
    pub tools: Vec<String>,
    /// The ids of the prompt hooks to add or repair, for learning from corrections.
    pub prompt_hooks: Vec<String>,
    pub review: Option<ReviewTools>,
    /// The ids of servers, hooks and such entries to take Handrail out of.
    pub remove: Vec<String>,
    /// In seconds, for every agent without a wait of its own.
    pub ask_wait: Option<u32>,
    /// By client id. `None` takes the agent's own wait away.
    pub agent_ask_wait: BTreeMap<String, Option<u32>>,
    pub fail_closed: Option<bool>,
    pub fail_open: Option<bool>,
}

impl SetupChoices {
    /// What has drifted, apart from files that git tracks.
    pub fn repairs(survey: &Survey) -> Self {
        let servers = survey.clients.iter().flat_map(|client| &client.servers);
        let servers = servers.filter(|server| !server.tracked && matches!(server.state, ServerState::Drifted { .. }));
        let hooks = survey.clients.iter().flat_map(|client| &client.hooks);
        let hooks = hooks.filter(|hook| !hook.tracked && hook.state.needs_repair());
        let tools = survey.clients.iter().flat_map(|client| &client.tools);
        let tools = tools.filter(|tools| matches!(tools.state, HookState::Drifted { .. }));
        let prompt_hooks = survey.clients.iter().flat_map(|client| &client.prompt_hook);
        let prompt_hooks = prompt_hooks.filter(|hook| !hook.tracked && matches!(hook.state, HookState::Drifted { .. }));
        Self {
            prompt_hooks: prompt_hooks.map(|hook| hook.id.clone()).collect(),
            tools: tools.map(|tools| tools.id.clone()).collect(),
            servers: servers.map(|server| server.id.clone()).collect(),
            hooks: hooks.map(|hook| hook.id.clone()).collect(),
            ..Self::default()
        }
    }

    /// The repairs, each agent's own hook and tools, and the servers that a map governs. Never a file that git tracks.
    pub fn suggested(survey: &Survey) -> Self {
        let mut choices = Self::repairs(survey);
        for client in &survey.clients {
            let governed = client.servers.iter().filter(|server| !server.tracked && !server.maps.is_empty());
            let unguarded =
                governed.filter(|server| server.state == ServerState::Unguarded && !server.may_need_sign_in);
            choices.servers.extend(unguarded.map(|server| server.id.clone()));
            let own = client.hooks.iter().filter(|hook| !hook.tracked && hook.project.is_none());
            choices.hooks.extend(own.filter(|hook| hook.state == HookState::Absent).map(|hook| hook.id.clone()));
            let tools = client.tools.iter().filter(|tools| tools.state == HookState::Absent);
            choices.tools.extend(tools.map(|tools| tools.id.clone()));
        }
        choices
    }
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct SetupPlan {
    pub changes: Vec<FileChange>,
    /// The files that are left alone though something in them was chosen.
    pub problems: Vec<SetupProblem>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct FileChange {
    pub file: PathBuf,
    /// The ids of the clients that read it.
    pub clients: Vec<String>,
    pub created: bool,
    pub tracked: bool,
    /// One phrase per entry, such as "guard files".
    pub summary: Vec<String>,
    /// A unified diff, without secrets.
    pub diff: String,
}

/// Nothing is written.
pub fn plan(machine: &Machine, choices: &SetupChoices) -> Result<SetupPlan> {
    Ok(preview(machine, &jobs(machine, choices)?))
}

pub(super) fn preview(machine: &Machine, jobs: &[Job]) -> SetupPlan {
    let mut plan = SetupPlan::default();
    for job in jobs {
        let outcome = user_file::read(&job.real, Syntax::of(&job.path)).and_then(|old| job.run(machine, &old));
        match outcome {
            Ok(Some(_)) if user_file::is_read_only(&job.real) => {
                plan.problems.push(SetupProblem::new(&job.path, READ_ONLY))
            }
            Ok(done) => plan.changes.extend(done.map(|edited| job.describe(machine, edited))),
            Err(fault) => plan.problems.push(SetupProblem::new(&job.path, fault)),
        }
    }
    plan
}

/// All that is to change in one file.
pub(super) struct Job {
    pub path: PathBuf,
    pub real: PathBuf,
    pub project: Option<PathBuf>,
    tracked: bool,
    edits: Vec<Edit>,
}

pub(super) struct Edited {
    before: Document,
    pub after: Document,
    created: bool,
    pub entries: Vec<Entry>,
    summary: Vec<String>,
    clients: Vec<String>,
}

pub(super) fn jobs(machine: &Machine, choices: &SetupChoices) -> Result<Vec<Job>> {
    if machine.home.root().to_str().is_none() {
        return Err(Error::NotText(machine.home.root().to_owned()));
    }
    let (config, settings) = settings(machine, choices)?;
    let mut jobs = Vec::new();
    let waits_change = settings
        .iter()
        .any(|edit| matches!(edit, Edit::Setting { at, .. } if at.last().is_some_and(|key| key == "ask_wait")));
    if !settings.is_empty() {
        let (path, real) = (machine.home.config(), user_file::resolve(&machine.home.config()));
        jobs.push(Job { path, real, project: None, tracked: false, edits: settings });
    }
    let mut unknown: HashSet<_> =
        [&choices.servers, &choices.hooks, &choices.tools, &choices.prompt_hooks, &choices.remove]
            .into_iter()
            .flatten()
            .collect();
    let [chosen_servers, removed] = [&choices.servers, &choices.remove].map(HashSet::<_>::from_iter);
    let projects = known_projects(machine, &record::setups(&machine.home).0);
    for client in CLIENTS {
        let wait = config.ask_wait_for(client.id).as_secs();
        for file in inventory::server_files(machine, client, &projects) {
            let Ok(document) = file.read() else { continue };
            for server in servers::all(client, &document) {
                let id = file.server_id(&server.at);
                unknown.remove(&id);
                let is_ours = server.guard.is_some_and(|guard| guard.flag("--agent") == Some(client.id));
                let follows_wait = || waits_change && is_ours && !user_file::is_tracked(&file.real);
                let is_removed = removed.contains(&id);
                if is_removed || chosen_servers.contains(&id) || follows_wait() {
                    let ask_wait = (!is_removed).then_some(wait);
                    add(&mut jobs, &file, Edit::Server { file: file.clone(), at: server.at, ask_wait });
                }
            }
        }
        if let Some(file) = own_tools::file(machine, client) {
            let review = choices.review.as_ref().filter(|review| review.clients.iter().any(|id| id == client.id));
            if let Some(ReviewTools { root, wanted, .. }) = review.cloned() {
                add(&mut jobs, &file, Edit::Review { file: file.clone(), root, wanted });
            }
            let id = own_tools::id(&file);
            if unknown.remove(&id) {
                add(&mut jobs, &file, Edit::Tools { file: file.clone(), wanted: !choices.remove.contains(&id) });
            }
        }
        let Some(hooks) = client.hooks.filter(|_| inventory::is_installed(machine, client)) else { continue };
        for file in &inventory::hook_files(machine, client, &projects) {
            let id = file.hook_id(hooks);
            unknown.remove(&id);
            let is_removed = choices.remove.contains(&id);
            let prompt_id = file.prompt_hook_id(hooks);
            let names_prompt = file.project.is_none() && unknown.remove(&prompt_id);
            // It is of no use without the hook that sees the actions, and goes first so that the record names it.
            let drops_prompt = is_removed || (names_prompt && choices.remove.contains(&prompt_id));
            if drops_prompt {
                add(&mut jobs, file, Edit::PromptHook { file: file.clone(), hooks, wanted: false });
            }
            if is_removed || choices.hooks.contains(&id) {
                add(&mut jobs, file, Edit::Hook { file: file.clone(), hooks, wanted: !is_removed });
                for Announcement { file, at, value } in hooks.announcements(machine) {
                    let value = (!is_removed).then_some(value);
                    add(&mut jobs, &ConfigFile::new(client, file, None), Edit::Announcement { at, value });
                }
            }
            if names_prompt && !drops_prompt {
                add(&mut jobs, file, Edit::PromptHook { file: file.clone(), hooks, wanted: true });
            }
        }
    }
    if unknown.is_empty() { Ok(jobs) } else { Err(Error::UnknownChoice) }
}

fn add(jobs: &mut Vec<Job>, file: &ConfigFile, edit: Edit) {
    match jobs.iter_mut().find(|job| job.real == file.real) {
        Some(job) => job.edits.push(edit),
        None => jobs.push(Job {
            path: file.path.clone(),
            real: file.real.clone(),
            project: file.project.clone(),
            tracked: user_file::is_tracked(&file.real),
            edits: vec![edit],
        }),
    }
}

/// The settings as they will be, and the edits of `config.toml` that make them so.
fn settings(machine: &Machine, choices: &SetupChoices) -> Result<(Config, Vec<Edit>)> {
    let (mut config, mut edits) = (Config::load(&machine.home)?, Vec::new());
    let mut set = |at: &[&str], value| edits.push(Edit::Setting { at: steps(at), value });
    let wait = |seconds: u32| {
        let wait = Duration::from_secs(seconds.into());
        if wait > LONGEST_ASK_WAIT { Err(Error::WaitTooLong(LONGEST_ASK_WAIT.as_secs())) } else { Ok(wait) }
    };
    if let Some(seconds) = choices.ask_wait
        && wait(seconds)? != config.ask_wait
    {
        config.ask_wait = wait(seconds)?;
        set(&["ask_wait"], Some(seconds.into()));
    }
    // Switching one on switches the other off.
    let fail_closed = choices.fail_closed.or(choices.fail_open.filter(|on| *on).map(|_| false));
    let fail_open = choices.fail_open.or(choices.fail_closed.filter(|on| *on).map(|_| false));
    for (key, chosen, present) in
        [("fail_closed", fail_closed, &mut config.fail_closed), ("fail_open", fail_open, &mut config.fail_open)]
    {
        if let Some(chosen) = chosen.filter(|chosen| chosen != present) {
            *present = chosen;
            set(&[key], Some(chosen.into()));
        }
    }
    for (agent, seconds) in &choices.agent_ask_wait {
        agents::find(agent).ok_or(Error::UnknownChoice)?;
        match seconds {
            Some(seconds) => config.agent_ask_wait.insert(agent.clone(), wait(*seconds)?),
            None => config.agent_ask_wait.remove(agent),
        };
        set(&["agents", agent, "ask_wait"], seconds.map(Value::from));
    }
    Ok((config, edits))
}

impl Job {
    pub fn for_policy(file: ConfigFile) -> Option<Self> {
        let (hooks, path, real) = (file.client.hooks?, file.path.clone(), file.real.clone());
        let edits = [Edit::ManagedHook { file, hooks }]
            .into_iter()
            .chain(hooks.policy?.pin.map(|key| Edit::Pin { key }))
            .collect();
        Some(Self { path, real, project: None, tracked: false, edits })
    }

    /// `None` if the file already is as chosen.
    pub fn run(&self, machine: &Machine, old: &Snapshot) -> std::result::Result<Option<Edited>, Fault> {
        let before = old.document.as_ref().map_err(Clone::clone)?;
        let (mut batch, mut made_for) = (Batch::new(before.clone()), HashMap::new());
        let (mut entries, mut summary, mut clients) = (Vec::new(), Vec::new(), Vec::new());
        for edit in &self.edits {
            let server = if let Edit::Server { at, .. } = edit { Some(at.as_slice()) } else { None };
            let ((entry, phrase), is_change) = batch.edit(server, |document| {
                let text = document.bytes();
                Ok((edit.make(machine, document, self.tracked)?, document.bytes() != text))
            })?;
            // Where two clients share the file, the second finds its entry made already.
            let (id, client) = (entry.id().map(String::from), entry.client().map(String::from));
            if is_change || made_for.get(&id).is_some_and(|first| *first != client) {
                made_for.entry(id).or_insert(client);
                clients.extend(entry.client().map(String::from));
                summary.extend(is_change.then_some(phrase));
                entries.push(entry);
            }
        }
        clients.dedup();
        summary.dedup();
        let document = batch.finish()?;
        if document.bytes() == before.bytes() {
            return Ok(None);
        }
        let created = old.bytes.is_none();
        Ok(Some(Edited { before: before.clone(), after: document, created, entries, summary, clients }))
    }

    /// Apart from [`Self::run`], because a diff takes long enough for a client to write the file meanwhile.
    pub fn describe(&self, machine: &Machine, edited: Edited) -> FileChange {
        let Edited { before, after, created, summary, clients, .. } = edited;
        let diff = diff::unified(&machine.short(&self.path), &before, &after);
        FileChange { file: self.path.clone(), clients, created, tracked: self.tracked, summary, diff }
    }
}
