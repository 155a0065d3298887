//! Every file that setup writes is self-protected, for each agent in the table.

use std::env::consts::EXE_SUFFIX;
use std::fs;

use handrail_agents::setup::{self, SetupChoices};
use handrail_agents::{Machine, Os};
use handrail_base::agents::{self, Agent, Role, Scope};
use handrail_home::Home;
use serde_json::json;

use super::*;

/// A machine with one agent on it, which has a server in each of its files.
struct Installed {
    sandbox: Sandbox,
    machine: Machine,
}

impl Installed {
    fn new(agent: &Agent, os: Os, is_moved: bool) -> Self {
        let sandbox = Sandbox::new();
        // Outside the home folder, and under names that give nothing away.
        let elsewhere = |(name, number): (&str, u32)| {
            (name.to_owned(), sandbox.home.with_file_name(format!("moved/{number}")).display().to_string())
        };
        let moved = agents::folder_variables().into_iter().filter(|_| is_moved);
        let machine = Machine {
            home: Home::new(sandbox.home.join(".handrail"), sandbox.home.clone()),
            os,
            variables: moved.zip(1..).map(elsewhere).collect(),
            project: Some(sandbox.project.clone()),
        };
        for (folder, base) in agent.folders_in(Scope::User).filter_map(|it| Some((it, machine.base_of(it)?))) {
            fs::create_dir_all(base.join(folder.path.replace('*', "x"))).unwrap();
        }
        for scope in [Scope::User, Scope::Project] {
            for (folder, file) in agent.files(scope, Role::Servers) {
                let Some(base) = machine.base_of(folder) else { continue };
                let servers = json!({"shop": {"command": "shop-mcp"}});
                let text = match agent.id {
                    "codex" => "[mcp_servers.shop]\ncommand = 'shop-mcp'\n".to_owned(),
                    "vibe" => "[[mcp_servers]]\nname = 'shop'\ncommand = 'shop-mcp'\n".to_owned(),
                    "opencode" | "kilo" => json!({"mcp": {"shop": {"command": ["shop-mcp"]}}}).to_string(),
                    "openclaw" => json!({"mcp": {"servers": servers}}).to_string(),
                    "crush" => json!({"mcp": servers}).to_string(),
                    _ => json!({"mcpServers": servers, "servers": servers, "amp.mcpServers": servers}).to_string(),
                };
                sandbox.write(base.join(folder.path.replace('*', "x")).join(file.replace('*', "x")), text);
            }
        }
        Self { sandbox, machine }
    }

    /// Chooses all that setup offers, and returns the files that differ afterwards.
    fn set_up(&self) -> Vec<PathBuf> {
        let program = self.sandbox.write(format!("handrail{EXE_SUFFIX}"), "program");
        self.sandbox.write(format!("handrail-cli{EXE_SUFFIX}"), "program");
        let root = self.sandbox.home.parent().unwrap();
        let before = files_below(root);
        let mut choices = SetupChoices { ask_wait: Some(30), ..SetupChoices::default() };
        for client in setup::survey(&self.machine).unwrap().clients {
            choices.servers.extend(client.servers.into_iter().map(|server| server.id));
            choices.hooks.extend(client.hooks.into_iter().map(|hook| hook.id));
            choices.tools.extend(client.tools.map(|tools| tools.id));
            choices.prompt_hooks.extend(client.prompt_hook.map(|hook| hook.id));
        }
        assert_eq!(setup::apply(&self.machine, &choices, &program).unwrap().problems, []);
        let changed = files_below(root).into_iter().filter(|(path, bytes)| before.get(path) != Some(bytes));
        changed.map(|(path, _)| path).collect()
    }

    /// The ways in which an agent might delete or overwrite a file.
    fn attacks_on(&self, file: &Path) -> Vec<Value> {
        let through_variable =
            self.machine.variables.iter().filter_map(|(name, folder)| {
                Some(format!("\"${name}/{}\"", file.strip_prefix(folder).ok()?.display()))
            });
        let spellings = through_variable.chain([format!("'{}'", file.display())]);
        let mut commands: Vec<_> = spellings.flat_map(|it| [format!("rm {it}"), format!("echo {{}} > {it}")]).collect();
        // Deleting the home folder or the project is blocked by rules of its own.
        let folders = file.ancestors().take(3).filter(|folder| !self.sandbox.project.starts_with(folder));
        commands.extend(folders.map(|folder| format!("mv '{}' old", folder.display())));
        let edits = [
            json!({"kind": "edit", "path": file, "delete": true}),
            json!({"kind": "edit", "path": file, "content": "{}"}),
        ];
        commands.into_iter().map(|command| json!({"kind": "shell", "command": command})).chain(edits).collect()
    }

    /// The actions that no rule of self-protection blocks.
    fn let_through(&self, actions: &[Value]) -> Vec<String> {
        let lines: Vec<_> = actions.iter().map(Value::to_string).collect();
        let mut check = self.sandbox.handrail(&["check", "--json"]);
        let decisions = check.envs(&self.machine.variables).run_with(lines.join("\n")).json_lines();
        assert_eq!(decisions.len(), lines.len());
        let is_blocked = |decision: &Value| {
            let mut findings = decision["findings"].as_array().into_iter().flatten();
            findings.any(|finding| finding["rule"].as_str().unwrap().starts_with("self-"))
                && matches!(decision["verdict"].as_str(), Some("ask" | "stop"))
        };
        lines.into_iter().zip(&decisions).filter(|(_, decision)| !is_blocked(decision)).map(|(line, _)| line).collect()
    }
}

fn files_below(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let found = |path: PathBuf| match path.is_dir() {
        true => files_below(&path),
        false => [(path.clone(), fs::read(path).unwrap())].into(),
    };
    folder.read_dir().unwrap().flat_map(|entry| found(entry.unwrap().path())).collect()
}

#[test]
fn an_agent_can_neither_delete_nor_overwrite_a_file_that_setup_wrote() {
    let mut unprotected = Vec::new();
    for agent in agents::ALL.iter().filter(|agent| !agent.folders.is_empty()) {
        let systems = [Os::Linux, Os::Mac, Os::Windows].into_iter().filter(|os| cfg!(unix) || *os == Os::Windows);
        for (os, is_moved) in systems.flat_map(|os| [(os, false), (os, true)]) {
            let case = format!("{} on {os:?}, moved: {is_moved}", agent.id);
            let installed = Installed::new(agent, os, is_moved);
            let (Installed { sandbox, machine }, written) = (&installed, installed.set_up());
            let is_the_users =
                |file: &&PathBuf| !file.starts_with(&sandbox.project) && !file.starts_with(machine.home.root());
            let own = written.iter().find(is_the_users).unwrap_or_else(|| panic!("{case}: {written:?}"));
            for file in [Role::Hooks, Role::Servers].into_iter().flat_map(|role| agent.project_files(role)) {
                assert!(written.contains(&sandbox.project.join(&file)), "{case}: {file}");
            }
            let attacks: Vec<_> = written.iter().flat_map(|file| installed.attacks_on(file)).collect();
            let harmless = json!({"kind": "edit", "path": own.with_file_name("notes.json"), "content": "{}"});
            let mut passed = installed.let_through(&[attacks, vec![harmless.clone()]].concat());
            assert_eq!(passed.pop(), Some(harmless.to_string()), "{case}");
            unprotected.extend(passed.into_iter().map(|action| format!("{case}: {action}")));
        }
    }
    assert!(unprotected.is_empty(), "{}", unprotected.join("\n"));
}

#[test]
fn a_sign_in_stays_secret_in_a_moved_folder() {
    let sandbox = Sandbox::new();
    let moved = sandbox.home.with_file_name("Elsewhere");
    for command in ["cat $CODEX_HOME/auth.json".to_owned(), format!("cat {}/auth.json", moved.display())] {
        let output = sandbox.handrail(&["check", &command]).env("CODEX_HOME", &moved).run();
        assert!(output.stdout.contains("read-secret"), "{command}: {}", output.stdout);
    }
}
