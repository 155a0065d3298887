//! What is guarded now, read afresh from the clients' files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use handrail_analysis::Kind;
use handrail_base::document::{Document, Syntax};
use handrail_engine::map::{Map, Source};
use handrail_home::config::Config;
use handrail_home::maps::Folder;
use handrail_journal as journal;
use handrail_journal::Event;
use handrail_user_files::user_file;

use super::hooks::HookPlace;
use super::inventory::ConfigFile;
use super::plugin::Announcement;
use super::remote::Remote;
use super::servers::Server;
use super::sidecar::is_runnable;
use super::states::{ClientSurvey, HookState, HookSurvey, ServerState, ServerSurvey, SetupProblem, Survey};
use super::{Result, diff, inventory, managed, own_tools, prompt_hook, record, servers, silence};
use crate::agents::CLIENTS;
use crate::client::{Hooks, Installed};
use crate::{Client, Machine};

/// How far back in the journal an agent is looked for.
const RECENT_RECORDS: usize = 20_000;

pub fn survey(machine: &Machine) -> Result<Survey> {
    let mut survey = survey_files(machine)?;
    if let Err(error) = add_last_seen(machine, &mut survey.clients) {
        survey.problems.push(error.to_string());
    }
    Ok(survey)
}

/// Without when each agent was last seen, which costs a read of the journal.
pub fn survey_files(machine: &Machine) -> Result<Survey> {
    let (setups, unreadable) = record::setups(&machine.home);
    let mut problems: Vec<_> = unreadable.iter().map(ToString::to_string).collect();
    let config = Config::load(&machine.home).unwrap_or_else(|error| {
        problems.push(error.to_string());
        Config::default()
    });
    let projects = known_projects(machine, &setups);
    let mut surveyor =
        Surveyor { machine, config: &config, setups: &setups, wanted: record::wanted(&setups), maps: HashMap::new() };
    let clients = CLIENTS.iter().filter_map(|client| surveyor.client(client, &projects)).collect();
    let sidecar = machine.home.sidecar();
    Ok(Survey {
        clients,
        sidecar_installed: is_runnable(&sidecar),
        sidecar,
        ask_wait: seconds(config.ask_wait),
        fail_closed: config.fail_closed,
        can_undo: !setups.is_empty(),
        problems,
    })
}

/// The agents' files that can switch a hook off or on, in the folders that exist.
pub fn hook_settings(machine: &Machine) -> Vec<PathBuf> {
    let files = CLIENTS.iter().filter_map(|client| client.hooks).flat_map(|hooks| (hooks.settings)(machine));
    let policies = CLIENTS.iter().filter_map(|client| client.hooks?.policy).map(|policy| (policy.file)(machine));
    files.chain(policies).filter(|file| file.parent().is_some_and(Path::is_dir)).collect()
}

/// The machine's project, and those of earlier setups.
pub(super) fn known_projects(machine: &Machine, setups: &[record::Record]) -> Vec<PathBuf> {
    let mut projects: Vec<_> = machine.project.iter().cloned().collect();
    for project in setups.iter().flat_map(|record| &record.projects) {
        if project.is_dir() && !projects.contains(project) {
            projects.push(project.clone());
        }
    }
    projects.retain(|project| project != machine.home.user());
    projects
}

fn seconds(wait: std::time::Duration) -> u32 {
    wait.as_secs().try_into().unwrap_or(u32::MAX)
}

fn add_last_seen(machine: &Machine, clients: &mut [ClientSurvey]) -> Result<()> {
    for record in journal::records_newest_first(&machine.home)?.take(RECENT_RECORDS) {
        let record = record?;
        if let Event::Check { agent, .. } = record.event
            && let Some(client) = clients.iter_mut().find(|client| client.id == agent)
        {
            client.last_seen.get_or_insert_with(|| record.time.to_string());
        }
        if clients.iter().all(|client| client.last_seen.is_some()) {
            break;
        }
    }
    Ok(())
}

struct Surveyor<'a> {
    machine: &'a Machine,
    config: &'a Config,
    setups: &'a [record::Record],
    wanted: HashMap<String, bool>,
    /// The user's maps under `None`, and each project's.
    maps: HashMap<Option<PathBuf>, Vec<Map>>,
}

impl Surveyor<'_> {
    fn client(&mut self, client: &'static Client, projects: &[PathBuf]) -> Option<ClientSurvey> {
        let server_files = inventory::server_files(self.machine, client, projects);
        let is_installed = inventory::is_installed(self.machine, client);
        let mut found = ClientSurvey {
            id: client.id.to_owned(),
            name: client.name.to_owned(),
            tried: client.tried,
            hooks: Vec::new(),
            servers: Vec::new(),
            tools: own_tools::file(self.machine, client)
                .filter(|_| is_installed)
                .map(|file| own_tools::survey(self.machine, &file)),
            prompt_hook: None,
            problems: Vec::new(),
            ask_wait: seconds(self.config.ask_wait_for(client.id).min(client.longest_ask_wait())),
            last_seen: None,
        };
        for file in server_files {
            let Some(document) = read(&file, &mut found.problems) else { continue };
            let mut listed = servers::all(client, &document);
            listed.retain(|server| !own_tools::is_at(&document, &server.at));
            let is_tracked = !listed.is_empty() && user_file::is_tracked(&file.real);
            found.servers.extend(listed.iter().map(|server| self.server(&file, server, is_tracked)));
        }
        let managed = is_installed.then(|| managed::survey(self.machine, client)).flatten();
        // It finds a moved home only if the agent's environment names that.
        let covering = managed.as_ref().filter(|hook| hook.state.runs() && !self.machine.home.is_moved());
        found.hooks.extend(managed.clone());
        for file in inventory::hook_files(self.machine, client, projects) {
            let Some(hooks) = client.hooks.filter(|_| is_installed) else { break };
            let document = read(&file, &mut found.problems);
            let hook = self.hook(&file, hooks, document.as_ref());
            // Beside the managed hook, one that does not run is of no account.
            let hook = if covering.is_some() && !hook.state.runs() {
                HookSurvey { state: HookState::Absent, ..hook }
            } else {
                hook
            };
            if file.project.is_none() {
                let state = covering.unwrap_or(&hook).state.clone();
                let hook = HookSurvey { state, ..hook.clone() };
                let seen =
                    document.as_ref().map(|it| prompt_hook::survey(self.machine, &file, it, &hook, &self.wanted));
                found.prompt_hook = seen.flatten();
            }
            if covering.is_none() || hook.state != HookState::Absent || hook.project.is_some() {
                found.hooks.push(hook);
            }
        }
        for hook in found.hooks.iter_mut().filter(|hook| hook.project.is_none() && hook.state.runs()) {
            if let Some(why) = silence::of(self.machine, client, &hook.file, self.setups) {
                hook.state = HookState::SwitchedOff { why };
            }
        }
        (is_installed || !found.servers.is_empty() || !found.problems.is_empty()).then_some(found)
    }

    fn server(&mut self, file: &ConfigFile, server: &Server, tracked: bool) -> ServerSurvey {
        let id = file.server_id(&server.at);
        let wait = self.config.ask_wait_for(file.client.id).as_secs();
        let was_guarded = self.wanted.get(&id) == Some(&true);
        let drifted = |why: &str| ServerState::Drifted { why: why.to_owned() };
        let state = match (&server.guard, server.wanted_guard(self.machine, file, tracked, wait)) {
            (Some(guard), wanted) => {
                let program = (!guard.is_shared()).then_some(guard.program.as_str());
                let differs = |flag| wanted.as_ref().is_ok_and(|wanted| wanted.flag(flag) != guard.flag(flag));
                match self.missing_program(program) {
                    Some(why) => drifted(&why),
                    None if differs("--home") => drifted("its guard reads its rules from another Handrail home folder"),
                    None if wanted.as_ref().is_ok_and(|wanted| wanted.is_shared() != guard.is_shared()) => {
                        drifted("git tracks its file now, and its entry names a path on this machine")
                    }
                    None if differs("--ask-wait") => {
                        drifted("its ask wait no longer matches the settings and the client's timeout")
                    }
                    None => ServerState::Guarded,
                }
            }
            (None, Err(why)) => ServerState::CannotGuard { why: why.to_string() },
            (None, _) if user_file::is_read_only(&file.real) => {
                ServerState::CannotGuard { why: "its file is read-only".to_owned() }
            }
            (None, _) if was_guarded => drifted("the guard has been removed from its entry"),
            (None, _) => ServerState::Unguarded,
        };
        let project = server.project.as_ref().map(PathBuf::from).or(file.project.clone());
        ServerSurvey {
            id,
            name: server.name.clone(),
            file: file.path.clone(),
            maps: self.governing(&server.name, project.as_ref().or(self.machine.project.as_ref())),
            project,
            command: server.command.as_ref().ok().map(|words| diff::without_secrets(words).join(" ")),
            launch: server.launch.clone(),
            may_need_sign_in: server.remote.as_ref().is_some_and(Remote::may_need_sign_in),
            tracked,
            disabled: server.disabled,
            is_proxy: server.is_proxy,
            state,
        }
    }

    fn governing(&mut self, server: &str, project: Option<&PathBuf>) -> Vec<String> {
        let governs = |map: &&Map| match map.apps.as_slice() {
            [] => {
                let meets_tools = |on: &[Kind]| on.is_empty() || on.contains(&Kind::Tool);
                map.source != Source::Builtin && map.rules.iter().any(|rule| meets_tools(&rule.selectors.on))
            }
            apps => handrail_analysis::names::lists_server(apps, server),
        };
        let (home, mut names) = (&self.machine.home, Vec::new());
        for place in [None].into_iter().chain(project.filter(|project| *project != home.user()).map(Some)) {
            let folder = place.map_or(Folder::user(home), |root| Folder::project(root));
            // Loading leaves a cache, and a mere look must not create Handrail's home.
            let read = |mut it: Folder| if it.dir().is_dir() { it.refresh(home).maps.clone() } else { Vec::new() };
            let of_team = place.is_none().then(|| Folder::team(home.team()));
            let load = || [folder].into_iter().chain(of_team).flat_map(read).collect();
            let maps = self.maps.entry(place.cloned()).or_insert_with(load);
            names.extend(maps.iter().filter(governs).map(|map| map.name.clone()));
        }
        names
    }

    fn hook(&self, file: &ConfigFile, hooks: &Hooks, document: Option<&Document>) -> HookSurvey {
        let (id, tracked) = (file.hook_id(hooks), user_file::is_tracked(&file.real));
        let state = match document {
            Some(document) => self.hook_state(file, hooks, document, tracked),
            None => HookState::CannotAdd { why: "its file cannot be read or does not parse".to_owned() },
        };
        let changes_tracked = |it: &Announcement| !it.is_made() && user_file::is_tracked(&user_file::resolve(&it.file));
        HookSurvey::new(id, file, tracked || hooks.announcements(self.machine).iter().any(changes_tracked), state)
    }

    fn hook_state(&self, file: &ConfigFile, hooks: &Hooks, document: &Document, tracked: bool) -> HookState {
        let drifted = |why: &str| HookState::Drifted { why: why.to_owned() };
        let mut repaired = document.clone();
        let line = match hooks.install(self.machine, &mut repaired, HookPlace::of(file.project.is_some(), tracked)) {
            Ok(line) => line,
            Err(fault) => return HookState::CannotAdd { why: fault.0 },
        };
        let found: Vec<_> = hooks.events().flat_map(|(event, _)| hooks.found_under(document, event)).collect();
        let Some(main) = hooks.main_entry(document) else {
            return match self.wanted.get(&file.hook_id(hooks)) {
                _ if user_file::is_read_only(&file.real) => {
                    HookState::CannotAdd { why: "its file is read-only".to_owned() }
                }
                Some(true) => drifted("its entry has been removed from the file"),
                _ => HookState::Absent,
            };
        };
        if let Some(why) = self.missing_program(main.line.program.as_deref()) {
            return drifted(&why);
        }
        if let Some(missing) = hooks.announcements(self.machine).iter().find(|it| !it.is_made()) {
            let (file, key) = (self.machine.short(&missing.file), missing.at.join("."));
            return drifted(&format!("the plugin is not loaded unless {file} sets `{key}` to {}", missing.value));
        }
        let entries: Vec<_> = found.into_iter().map(|found| found.at).collect();
        let why = (main.narrowed_to(document).map(|matcher| format!("a `matcher` limits it to the tools {matcher:?}")))
            .or_else(|| ignored_by_client(file, document).map(str::to_owned))
            .or_else(|| hooks.why_off(self.machine, &Installed { path: &file.path, document, entries: &entries }));
        match why {
            _ if repaired.bytes() == document.bytes() => {}
            None if hooks.still_check_calls(self.machine, document, &line) => {
                let why = match Config::fails_open(&self.machine.home) {
                    true => "its entries are from an earlier version, or from before `fail_open` was set",
                    false => {
                        "its entries are out of date, so they may miss some tools, or let calls run when the hook fails"
                    }
                };
                return HookState::Outdated { why: why.to_owned() };
            }
            _ => return drifted("its entries are not as Handrail writes them"),
        }
        match why {
            Some(why) => HookState::SwitchedOff { why },
            None => hooks.why_at_risk(self.machine).map_or(HookState::On, |why| HookState::AtRisk { why }),
        }
    }

    /// `None` stands for the sidecar, as a shared entry finds it.
    fn missing_program(&self, program: Option<&str>) -> Option<String> {
        let path = program.map_or(self.machine.home.sidecar(), PathBuf::from);
        if !path.is_absolute() {
            return Some("it starts Handrail by a bare name, which the client may not find".to_owned());
        }
        (!is_runnable(&path)).then(|| format!("the program {} is missing", self.machine.short(&path)))
    }
}

fn read(file: &ConfigFile, problems: &mut Vec<SetupProblem>) -> Option<Document> {
    let document = file.read();
    let message = match &document {
        Ok(document) => ignored_by_client(file, document).map(str::to_owned),
        Err(fault) => Some(format!("{fault}, so Handrail leaves it alone")),
    };
    let problem = message.map(|message| SetupProblem::new(&file.path, message));
    problems.extend(problem.filter(|problem| !problems.contains(problem)));
    document.ok()
}

fn ignored_by_client(file: &ConfigFile, document: &Document) -> Option<&'static str> {
    if file.client.reads_comments || !Syntax::of(&file.path).is_json() {
        None
    } else if document.is_loose {
        Some("the file has a comment or a trailing comma, and the client may ignore all of it; take that out")
    } else {
        (document.has_bom && !file.client.tried)
            .then_some("the file starts with a byte order mark, and the client may ignore all of it; save it without")
    }
}
