//! What the black-box tests cannot reach: other systems' paths, and the choices that only the window makes.

use std::fs;
use std::path::{Path, PathBuf};

use handrail_home::{Home, config};

use super::record::{Kind, Record};
use super::*;
use crate::agents::CLIENTS;

const SERVER: &str = r#"{"mcpServers": {"a": {"command": "run"}}, "servers": {"a": {"command": "run"}}}"#;

struct Fixture {
    dir: tempfile::TempDir,
    machine: Machine,
}

impl Fixture {
    fn new(os: Os, variables: &[(&str, &str)]) -> Self {
        let dir = tempfile::tempdir().unwrap();
        let user = dir.path().join("Sam O'Neil");
        let variables = variables.iter().map(|(name, dir)| (name.to_string(), user.join(dir).display().to_string()));
        let variables = variables.collect();
        fs::write(dir.path().join("handrail"), "program").unwrap();
        fs::write(dir.path().join(format!("handrail-cli{}", std::env::consts::EXE_SUFFIX)), "program").unwrap();
        Self { dir, machine: Machine { home: Home::new(user.join(".handrail"), user), os, variables, project: None } }
    }

    fn write(&self, path: &str, text: &str) -> PathBuf {
        let path = crate::machine::within(self.machine.home.user(), path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        path
    }

    fn apply(&self, choices: &SetupChoices) -> SetupReport {
        let report = apply(&self.machine, choices, &self.dir.path().join("handrail")).unwrap();
        assert_eq!(report.problems, []);
        report
    }

    fn everything(&self) -> SetupChoices {
        let found = survey(&self.machine).unwrap();
        let servers = found.clients.iter().flat_map(|client| &client.servers).map(|server| server.id.clone());
        SetupChoices { servers: servers.collect(), ..SetupChoices::suggested(&found) }
    }
}

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap()
}

#[test]
fn every_agent_in_the_table_has_a_client_and_the_files_that_it_needs() {
    use handrail_base::agents::{ALL, Role, Scope};
    assert!(CLIENTS.iter().map(|client| client.id).eq(ALL.iter().map(|agent| agent.id)));
    for client in CLIENTS {
        let hook_files = [Scope::User, Scope::Project].map(|scope| client.files(scope, Role::Hooks).count());
        let [user, project] = hook_files;
        assert!(user == usize::from(client.hooks.is_some()) && project <= user, "{}", client.id);
        assert!(client.hooks.is_none_or(|hooks| hooks.owner.id == client.id), "{}", client.id);
    }
}

#[test]
fn each_client_is_found_where_each_system_keeps_it() {
    let packaged = "AppData/Local/Packages/Claude_x1/LocalCache/Roaming/Claude/claude_desktop_config.json";
    for (os, variable, client, file) in [
        (Os::Linux, None, "claude-code", ".claude.json"),
        (Os::Mac, Some("CLAUDE_CONFIG_DIR"), "claude-code", "moved/.claude.json"),
        (Os::Linux, Some("CODEX_HOME"), "codex", "moved/config.toml"),
        (Os::Linux, Some("GEMINI_CLI_HOME"), "gemini", "moved/.gemini/settings.json"),
        (Os::Windows, Some("COPILOT_HOME"), "copilot", "moved/mcp-config.json"),
        (Os::Windows, None, "cursor", ".cursor/mcp.json"),
        (Os::Linux, Some("XDG_CONFIG_HOME"), "vscode", "moved/Code/User/profiles/-5a/mcp.json"),
        (Os::Linux, Some("VSCODE_PORTABLE"), "vscode", "moved/user-data/User/mcp.json"),
        (Os::Mac, None, "vscode", "Library/Application Support/Code/User/mcp.json"),
        (Os::Windows, Some("APPDATA"), "vscode", "moved/Code - Insiders/User/mcp.json"),
        (Os::Mac, None, "claude-desktop", "Library/Application Support/Claude/claude_desktop_config.json"),
        (Os::Windows, None, "claude-desktop", "AppData/Roaming/Claude/claude_desktop_config.json"),
        (Os::Windows, None, "claude-desktop", packaged),
        (Os::Mac, None, "windsurf", ".config/devin/mcp_config.json"),
        (Os::Windows, None, "windsurf", "AppData/Roaming/devin/mcp_config.json"),
        (Os::Linux, None, "windsurf", ".codeium/windsurf/mcp_config.json"),
    ] {
        let fixture = Fixture::new(os, variable.map(|name| (name, "moved")).as_slice());
        if file == packaged {
            fixture.write("AppData/Roaming/Claude/claude_desktop_config.json", SERVER);
        }
        let text = if client == "codex" { "mcp_servers.a.command = 'run'" } else { SERVER };
        let path = fixture.write(file, text);
        fixture.apply(&fixture.everything());

        let clients = survey(&fixture.machine).unwrap().clients;
        let servers = clients.iter().flat_map(|c| c.servers.iter().map(|s| (c.id.as_str(), &s.file, &s.state)));
        assert_eq!(servers.collect::<Vec<_>>(), [(client, &path, &ServerState::Guarded)]);
        assert_eq!(clients.len(), 1, "{file}");
        assert!(matches!(
            clients[0].hooks.first().map(|hook| &hook.state),
            None | Some(HookState::On | HookState::SwitchedOff { .. })
        ));
        undo(&fixture.machine, UndoReach::Last).unwrap();
        assert_eq!(read(&path), text);
    }
}

#[test]
fn on_windows_a_hook_is_spelled_for_the_agents_shell() {
    let fixture = Fixture::new(Os::Windows, &[]);
    let [claude, codex] = [".claude/settings.json", ".codex/hooks.json"].map(|file| fixture.write(file, ""));
    fixture.apply(&fixture.everything());
    assert!(read(&claude).contains(r#"/'Sam O'\"'\"'Neil/.handrail/bin/handrail"#), "{}", read(&claude));
    assert!(read(&codex).contains("\"& '") && read(&codex).contains("/Sam O''Neil/"), "{}", read(&codex));
}

#[test]
fn what_the_user_takes_out_is_not_drift_and_undo_puts_it_back() {
    let fixture = Fixture::new(Os::Linux, &[]);
    let path =
        fixture.write(".gemini/settings.json", "{\"mcpServers\": {\"a\": {\"command\": \"run\", \"args\": []}}}");
    let (original, choices) = (read(&path), fixture.everything());
    fixture.apply(&choices);
    let guarded = read(&path);

    fixture.apply(&SetupChoices {
        remove: [choices.servers, choices.hooks, choices.tools].concat(),
        ..SetupChoices::default()
    });
    assert_eq!(read(&path), original);
    let gemini = survey(&fixture.machine).unwrap().clients.remove(0);
    assert_eq!((&gemini.servers[0].state, &gemini.hooks[0].state), (&ServerState::Unguarded, &HookState::Absent));

    undo(&fixture.machine, UndoReach::Last).unwrap();
    assert_eq!(read(&path), guarded);
}

#[test]
fn an_agents_own_wait_keeps_the_rest_of_the_settings() {
    let fixture = Fixture::new(Os::Linux, &[]);
    let original = "\u{feff}# mine\r\nask_wait = 30 # short\r\n";
    let path = fixture.write(".handrail/config.toml", original);
    let wait = |seconds| SetupChoices { agent_ask_wait: [("codex".to_owned(), seconds)].into(), ..Default::default() };
    fixture.apply(&wait(Some(0)));
    assert_eq!(read(&path), format!("{original}\r\n[agents.codex]\r\nask_wait = 0\r\n"));
    let config = config::Config::load(&fixture.machine.home).unwrap();
    assert_eq!(["codex", "gemini"].map(|agent| config.ask_wait_for(agent).as_secs()), [0, 30]);
    fixture.apply(&wait(None));
    assert_eq!(read(&path), original);
}

#[test]
fn a_write_between_the_read_and_the_replacement_is_kept() {
    let fixture = Fixture::new(Os::Linux, &[]);
    let path = fixture.write("a.json", "{}");
    let mut record = Record::begin(&fixture.machine.home, Kind::Init, Vec::new());
    let changed = record.rewrite(&path, &path, |old| {
        let old = old.bytes.clone().unwrap();
        if old == b"{}" {
            fs::write(&path, "{\"theirs\": 1}").unwrap();
        }
        Ok((Some([old, b" // ours".to_vec()].concat()), Vec::new()))
    });
    assert!(changed.unwrap());
    assert_eq!(read(&path), "{\"theirs\": 1} // ours");
    assert_eq!(read(&record.folder.join(record.files[0].backup.as_ref().unwrap())), "{\"theirs\": 1}");
}
