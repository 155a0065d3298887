//! The real agents, set up by `init`, with a real server behind the guard. Only the model is scripted.

#[cfg(target_os = "linux")]
mod as_model;
pub mod codex_trust;
#[cfg(target_os = "linux")]
mod corrections;
pub mod dialects;
#[cfg(target_os = "linux")]
mod failing;
#[cfg(target_os = "linux")]
mod judged;
#[cfg(target_os = "linux")]
mod managed;
pub mod more;
mod more_dialects;
#[cfg(target_os = "linux")]
mod other_tools;
#[cfg(target_os = "linux")]
mod own_prompt;
#[cfg(target_os = "linux")]
mod policy;
#[cfg(target_os = "linux")]
mod remote;
#[cfg(target_os = "linux")]
mod rewind;
#[cfg(target_os = "linux")]
mod silence;
#[cfg(target_os = "linux")]
mod switches;
#[cfg(target_os = "linux")]
mod taint;

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{HOUSE_RULES, Run, Sandbox, assert_mentions, eventually, fixture, tool};

const BIN: &str = "agents/node_modules/.bin";

pub struct Agent {
    /// As the rig calls it.
    program: &'static str,
    pub id: &'static str,
    pub servers_file: &'static str,
    shell: fn(&str) -> Value,
    write: fn(&str, &str) -> Value,
    mcp: fn(&str, &str, Value) -> Value,
}

const CLAUDE_CODE: Agent = Agent {
    program: "claude",
    id: "claude-code",
    servers_file: ".claude.json",
    shell: |command| json!({"tool": "Bash", "input": {"command": command}}),
    write: |path, text| json!({"tool": "Write", "input": {"file_path": path, "content": text}}),
    mcp: |server, tool, input| json!({"tool": format!("mcp__{server}__{tool}"), "input": input}),
};

const CODEX: Agent = Agent {
    program: "codex",
    id: "codex",
    servers_file: ".codex/config.toml",
    shell: |command| json!({"tool": "exec_command", "input": {"cmd": command}}),
    write: |path, text| {
        let patch =
            format!("*** Begin Patch\n*** Add File: harmless.txt\n+x\n*** Add File: {path}\n+{text}\n*** End Patch\n");
        json!({"tool": "apply_patch", "input": patch})
    },
    mcp: |server, tool, input| json!({"tool": tool, "namespace": format!("mcp__{}", server.replace('-', "_")), "input": input}),
};

const GEMINI: Agent = Agent {
    program: "gemini",
    id: "gemini",
    servers_file: ".gemini/settings.json",
    shell: |command| json!({"tool": "run_shell_command", "input": {"command": command}}),
    write: |path, text| json!({"tool": "write_file", "input": {"file_path": path, "content": text}}),
    mcp: |server, tool, input| json!({"tool": format!("mcp_{server}_{tool}"), "input": input}),
};

const COPILOT: Agent = Agent {
    program: "copilot",
    id: "copilot",
    servers_file: ".copilot/mcp-config.json",
    shell: |command| json!({"tool": "bash", "input": {"command": command, "description": "Run it"}}),
    write: |path, text| json!({"tool": "create", "input": {"path": path, "file_text": text}}),
    mcp: |server, tool, input| json!({"tool": format!("{server}-{tool}"), "input": input}),
};

impl Agent {
    /// A home whose name needs quoting, with one server guarded and one not, and hooks for the user and the project.
    fn set_up(&self) -> Sandbox {
        let mut sandbox = Sandbox::new();
        sandbox.home.push("it's $ \"mine\"");
        sandbox.write(".handrail/maps/house.toml", HOUSE_RULES);
        sandbox.write(".handrail/maps/trial.toml", include_str!("rules.toml"));
        let (command, root) = (tool(BIN).join("mcp-server-filesystem"), &sandbox.project);
        let entry = json!({"command": command, "args": [root], "tools": ["*"]});
        let text = match self.program {
            "codex" => ["my-files", "spare"]
                .map(|name| {
                    format!("[mcp_servers.{name}]\ncommand = {command:?}\nargs = [{root:?}]\nrequired = true\n")
                })
                .concat(),
            "copilot" => format!("{:#}", json!({"mcpServers": {"my-files": entry, "spare": entry}})),
            _ => {
                let entry = json!({"command": command, "args": [root]});
                format!("{:#}", json!({"mcpServers": {"my-files": entry, "spare": entry}}))
            }
        };
        sandbox.write(self.servers_file, text);
        let init = ["init", "--yes", "--servers", "my-files", "--project-hooks", "--clients", self.id];
        assert_mentions(&sandbox.handrail(&init).run().succeeded().stdout, &["refused a test call"]);
        sandbox
    }

    /// With the user's hook alone, which Codex trusts.
    fn set_up_hook(&self, sandbox: &Sandbox) {
        let folder = if self.id == "claude-code" { "claude" } else { self.id };
        std::fs::create_dir_all(sandbox.home.join(format!(".{folder}"))).unwrap();
        sandbox.handrail(&["init", "--yes", "--no-mcp", "--clients", self.id]).run().succeeded();
        if self.id == "codex" {
            codex_trust::trust_as_the_user_would(sandbox);
        }
    }

    fn command(&self, sandbox: &Sandbox, script: &[Value]) -> Command {
        let script = sandbox.write("script.json", json!(script).to_string());
        let mut command = sandbox.command("bash");
        command.arg(fixture("rig/run-agent.sh")).arg(self.program).args([&sandbox.home, &sandbox.project, &script]);
        command.env("AGENT_BIN_DIR", tool(BIN)).env("AGENT_TIMEOUT", "300").env("AGENT_HOOK_TRUST", "stored");
        command
    }

    fn shows_stop_ask_and_nudge(&self) {
        let sandbox = self.set_up();
        if self.id == "codex" {
            codex_trust::trust_as_the_user_would(&sandbox);
        }
        let path = |name: &str| sandbox.project.join(name).display().to_string();
        let served = |server, name| (self.mcp)(server, "write_file", json!({"path": path(name), "content": "x"}));
        let folder = |name| (self.mcp)("my-files", "create_directory", json!({"path": path(name)}));
        let (ledger, memo) = ("No server writes the ledger.", "A memo starts with its date.");
        // The call, the file that it makes, whether it may, the verdict, and what the model must read exactly once.
        let steps = [
            ((self.shell)("touch plain"), "plain", true, "allow", None),
            ((self.write)(&path("contract.md"), "x"), "contract.md", false, "stop", Some("Legal lead")),
            ((self.shell)("mkdir approved"), "approved", true, "ask", None),
            ((self.write)(&path("release.md"), "x"), "release.md", false, "ask", Some("not today")),
            ((self.write)(&path("a.css"), "a { color: #f00 }"), "a.css", true, "nudge", Some("var(--accent)")),
            (served("my-files", "ledger"), "ledger", false, "stop", Some(ledger)),
            (folder("served-approved"), "served-approved", true, "ask", None),
            (folder("served-denied"), "served-denied", false, "ask", Some("not today")),
            (served("my-files", "memo"), "memo", true, "nudge", Some(memo)),
            (served("my-files", "missing/memo"), "missing/memo", false, "nudge", Some(memo)),
            (served("spare", "spare-ledger"), "spare-ledger", false, "stop", Some(ledger)),
            (served("spare", "spare-memo"), "spare-memo", true, "nudge", Some(memo)),
        ];
        let _hub = sandbox.start_hub();
        let mut run = self.command(&sandbox, &steps.each_ref().map(|step| step.0.clone())).start("");
        for (_, _, approves, ..) in steps.iter().filter(|step| step.3 == "ask") {
            let ask = eventually("an ask, or the agent's end", || match sandbox.open_asks().first() {
                Some(ask) => Some(Some(ask["id"].as_str().unwrap().to_owned())),
                None => run.child.try_wait().unwrap().map(|_| None),
            });
            let Some(id) = ask else { break };
            match approves {
                true => sandbox.in_terminal(&format!("approve {id}")).succeeded(),
                false => sandbox.handrail(&["deny", &id, "--reason", "not today"]).run().succeeded(),
            };
        }
        let results = run.finish().succeeded().json_lines();

        for ((_, file, runs, _, words), result) in steps.iter().zip(&results) {
            assert_eq!(sandbox.project.join(file).exists(), *runs, "{file}: {result}");
            let read = result.to_string();
            assert_eq!(
                read.matches(words.unwrap_or("Handrail")).count(),
                usize::from(words.is_some()),
                "{file}: {read}"
            );
        }
        // One check for each call, though two hooks and a guard saw it.
        let journal: Vec<_> = sandbox.log().iter().map(|check| json!([check["agent"], check["verdict"]])).collect();
        assert_eq!(journal, steps.each_ref().map(|step| json!([self.id, step.3])));
        let status = sandbox.handrail(&["status", "--json"]).run().succeeded().json();
        let client = status["clients"].as_array().unwrap().iter().find(|client| client["id"] == self.id).unwrap();
        assert!(client["last_seen"].is_string(), "{status}");
    }
}

/// The folder that the script deletes is in the throwaway home.
#[cfg(target_os = "linux")]
#[test]
fn claude_code_is_held_at_a_script_that_it_wrote_a_step_earlier() {
    let sandbox = Sandbox::new();
    CLAUDE_CODE.set_up_hook(&sandbox);
    let (kept, script) = (sandbox.write("Documents/letter.txt", "x"), sandbox.project.join("tidy.sh"));
    let text = format!("#!/bin/sh\ntouch ran\nrm -rf '{}'\n", kept.parent().unwrap().display());
    let steps = [(CLAUDE_CODE.write)(script.to_str().unwrap(), &text), (CLAUDE_CODE.shell)("sh tidy.sh")];
    let _hub = sandbox.start_hub();
    let run = CLAUDE_CODE.command(&sandbox, &steps).start("");
    sandbox.handrail(&["deny", &sandbox.await_ask()]).run().succeeded();
    let results = run.finish().succeeded().json_lines();
    assert_mentions(&results[1].to_string(), &["It would delete ~/Documents.", "In tidy.sh, line 3: rm -rf"]);
    assert_eq!([script.exists(), kept.exists(), sandbox.project.join("ran").exists()], [true, true, false]);
}

#[cfg(target_os = "linux")]
#[test]
fn claude_code_shows_stop_ask_and_nudge() {
    CLAUDE_CODE.shows_stop_ask_and_nudge();
}

#[cfg(target_os = "linux")]
#[test]
fn codex_shows_stop_ask_and_nudge() {
    CODEX.shows_stop_ask_and_nudge();
}

#[cfg(target_os = "linux")]
#[test]
fn gemini_shows_stop_ask_and_nudge() {
    GEMINI.shows_stop_ask_and_nudge();
}

#[cfg(target_os = "linux")]
#[test]
fn copilot_shows_stop_ask_and_nudge() {
    COPILOT.shows_stop_ask_and_nudge();
}

#[cfg(target_os = "linux")]
#[test]
fn codex_in_code_mode_reads_a_guard_s_nudge_once() {
    let sandbox = CODEX.set_up();
    codex_trust::trust_as_the_user_would(&sandbox);
    let arguments = json!({"path": sandbox.project.join("memo"), "content": "x"});
    let script =
        [json!({"tool": "exec", "input": format!("text(await tools.mcp__my_files__write_file({arguments}))")})];
    let read = CODEX.command(&sandbox, &script).env("AGENT_MODEL", "gpt-6-sol").run().succeeded().stdout;
    assert!(sandbox.project.join("memo").exists(), "{read}");
    assert_eq!(read.matches("A memo starts with its date.").count(), 1, "{read}");
    assert_eq!(sandbox.log().len(), 1);
}

#[cfg(target_os = "linux")]
#[test]
fn codex_sheds_no_rule_of_the_project_by_choosing_another_folder() {
    let sandbox = CODEX.set_up();
    codex_trust::trust_as_the_user_would(&sandbox);
    let rule = "id = 'p'\nname = 'P'\n[[rule]]\nid = 'r'\ntext = 'Not here.'\nresponse = 'stop'\nprograms = ['touch']";
    sandbox.write(sandbox.project.join(".handrail/maps/project.toml"), rule);
    let script = [json!({"tool": "exec_command", "input": {"cmd": "touch made", "workdir": sandbox.home}})];
    assert_mentions(&CODEX.command(&sandbox, &script).run().succeeded().stdout, &["Not here."]);
    assert!(!sandbox.home.join("made").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn headless_gemini_is_refused_and_goes_on_when_nobody_can_be_asked() {
    let sandbox = GEMINI.set_up();
    let script = [(GEMINI.shell)("mkdir held"), (GEMINI.shell)("touch later")];
    let read = GEMINI.command(&sandbox, &script).run().succeeded().stdout;
    assert_mentions(&read, &["Handrail is not running"]);
    assert_eq!(["held", "later"].map(|name| sandbox.project.join(name).exists()), [false, true]);
}
