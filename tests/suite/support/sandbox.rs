use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use super::{HOUSE_RULES, Output, Run, Running, binary, eventually, minimal_path};

/// A throwaway home with a project in it. Commands run there with an otherwise empty environment.
pub struct Sandbox {
    _dir: tempfile::TempDir,
    pub home: PathBuf,
    pub project: PathBuf,
    /// A command that each command is started through.
    pub wrapper: Vec<String>,
}

impl Sandbox {
    pub fn new() -> Self {
        let dir = tempfile::tempdir().unwrap();
        let home = dunce::canonicalize(dir.path()).unwrap().join("home");
        let project = home.join("project");
        fs::create_dir_all(&project).unwrap();
        Self { _dir: dir, home, project, wrapper: Vec::new() }
    }

    pub fn with_house_rules() -> Self {
        let sandbox = Self::new();
        sandbox.write(".handrail/maps/house.toml", HOUSE_RULES);
        sandbox
    }

    /// A path under the home folder, as this system has what Linux has there.
    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        let moved: &[_] = match std::env::consts::OS {
            "windows" => &[
                ("Code", "AppData/Roaming/Code"),
                ("Claude", "AppData/Roaming/Claude"),
                ("goose", "AppData/Roaming/Block/goose/config"),
            ],
            "macos" => {
                &[("Code", "Library/Application Support/Code"), ("Claude", "Library/Application Support/Claude")]
            }
            _ => &[],
        };
        let path = path.as_ref();
        let there = |(app, folder): &(&str, &str)| {
            Some(Path::new(folder).join(path.strip_prefix(format!(".config/{app}")).ok()?))
        };
        self.home.join(moved.iter().find_map(there).as_deref().unwrap_or(path)).components().collect()
    }

    /// Where setup puts the sidecar.
    pub fn sidecar(&self) -> PathBuf {
        self.path(".handrail/bin/handrail").with_extension(std::env::consts::EXE_EXTENSION)
    }

    /// `path` is under the home folder.
    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    #[track_caller]
    pub fn read(&self, path: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut words = self.wrapper.iter().map(OsStr::new).chain([program.as_ref()]);
        let mut command = Command::new(words.next().unwrap());
        command.args(words);
        command.env_clear().env("HOME", &self.home).env("USER", "tester").env("PATH", minimal_path());
        // With no address, the keychain of whoever runs the tests would be found.
        command.env("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}/no-bus", self.home.display()));
        if cfg!(windows) {
            command.env("USERPROFILE", &self.home).env("USERNAME", "tester").env("TEMP", self.home.parent().unwrap());
            command.env("APPDATA", self.home.join(r"AppData\Roaming"));
            command.env("LOCALAPPDATA", self.home.join(r"AppData\Local"));
            command.env("SystemRoot", std::env::var_os("SystemRoot").unwrap()).env("PATHEXT", ".COM;.EXE;.BAT;.CMD");
        }
        command.current_dir(&self.project);
        command
    }

    pub fn handrail(&self, arguments: &[&str]) -> Command {
        let mut command = self.command(binary("handrail"));
        command.args(arguments);
        command
    }

    /// Runs `handrail` with a terminal as its input and output.
    pub fn in_terminal(&self, arguments: &str) -> Output {
        self.typing(arguments, "")
    }

    /// The same, with this typed in.
    #[cfg(unix)]
    pub fn typing(&self, arguments: &str, typed: &str) -> Output {
        let line = format!("'{}' {arguments}", binary("handrail").display());
        let (linux, macos) =
            (["--quiet", "--return", "--command", &line, "/dev/null"], ["-q", "/dev/null", "sh", "-c", &line]);
        self.command("script").args(if cfg!(target_os = "linux") { linux } else { macos }).run_with(typed)
    }

    #[cfg(windows)]
    pub fn typing(&self, arguments: &str, typed: &str) -> Output {
        let mut rig = self.in_hidden_console(binary("examples/rig"));
        rig.args(["console", typed]).arg(binary("handrail"));
        for (part, is_quoted) in arguments.split('\'').zip([false, true].into_iter().cycle()) {
            rig.args(if is_quoted { vec![part] } else { part.split_whitespace().collect() });
        }
        rig.run()
    }

    /// As agents start their hooks.
    #[cfg(windows)]
    pub fn in_hidden_console(&self, program: impl AsRef<OsStr>) -> Command {
        const NO_WINDOW: u32 = 0x0800_0000;
        let mut command = self.command(program);
        std::os::windows::process::CommandExt::creation_flags(&mut command, NO_WINDOW);
        command
    }

    pub fn check(&self, action: Value) -> Value {
        self.handrail(&["check", "--json"]).run_with(action.to_string()).json()
    }

    /// What Claude Code sends before a tool call.
    pub fn payload(&self, tool: &str, input: Value) -> String {
        let payload = json!({
            "hook_event_name": "PreToolUse", "cwd": self.project, "permission_mode": "default",
            "tool_name": tool, "tool_input": input,
        });
        payload.to_string()
    }

    pub fn start_hub(&self) -> Running {
        let hub = self.handrail(&["hub"]).start("");
        eventually("the hub", || (self.handrail(&["asks"]).run().code == 0).then_some(()));
        hub
    }

    pub fn open_asks(&self) -> Vec<Value> {
        self.handrail(&["asks", "--json"]).run().succeeded().json().as_array().unwrap().clone()
    }

    /// The id of the oldest open ask, once there is one.
    #[track_caller]
    pub fn await_ask(&self) -> String {
        eventually("an ask", || Some(self.open_asks().first()?["id"].as_str()?.to_owned()))
    }

    /// Every check in the journal, oldest first.
    pub fn log(&self) -> Vec<Value> {
        self.handrail(&["log", "--json", "-n", "0"]).run().succeeded().json_lines()
    }
}
