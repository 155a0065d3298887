//! The agents that are too large to install on every run. `cargo xtask test` runs a few, and `test-agents` all.

use std::path::Path;

use serde_json::{Value, json};

use super::{Agent, BIN};
use crate::support::sessions::{shop, tree};
use crate::support::{HOUSE_RULES, Run, Running, Sandbox, assert_mentions, eventually, fixture, tool};

pub struct More {
    pub agent: Agent,
    /// The user's own config, in which SERVER stands for a filesystem server's program and ROOT for its folder.
    pub config: &'static str,
    /// Where its hook or plugin is.
    pub hook_file: &'static str,
    edit: fn(&str, &str, &str) -> Value,
    read: fn(&str) -> Value,
    /// Whether an answer can arrive while the call is held.
    waits: bool,
    /// The setting. Where the agent's own limit is shorter, that limit is what the test meets.
    ask_wait: u32,
}

fn call(tool: &str, input: Value) -> Value {
    json!({"tool": tool, "input": input})
}

const USUAL_CONFIG: &str = r#"{
  "mcpServers": {
    "files": { "command": SERVER, "args": [ROOT] },
    "spare": { "command": SERVER, "args": [ROOT] }
  }
}
"#;

const QWEN: More = More {
    agent: Agent {
        program: "qwen",
        id: "qwen",
        servers_file: ".qwen/settings.json",
        shell: |command| call("run_shell_command", json!({"command": command, "is_background": false})),
        write: |path, text| call("write_file", json!({"file_path": path, "content": text})),
        mcp: |server, tool, input| {
            call("tool_call", json!({"name": format!("mcp__{server}__{tool}"), "arguments": input}))
        },
    },
    config: USUAL_CONFIG,
    hook_file: ".qwen/settings.json",
    edit: |path, old, new| call("edit", json!({"file_path": path, "old_string": old, "new_string": new})),
    read: |path| call("read_file", json!({"file_path": path})),
    waits: true,
    ask_wait: 120,
};

const OPENCODE: More = More {
    agent: Agent {
        program: "opencode",
        id: "opencode",
        servers_file: ".config/opencode/opencode.jsonc",
        shell: |command| call("bash", json!({"command": command})),
        write: |path, text| call("write", json!({"filePath": path, "content": text})),
        mcp: |server, tool, input| call(&format!("{server}_{tool}"), input),
    },
    config: r#"{
  "$schema": "https://opencode.ai/config.json",
  // Mine.
  "mcp": {
    "files": { "type": "local", "command": [SERVER, ROOT] },
    "spare": { "type": "local", "command": [SERVER, ROOT] },
  },
}
"#,
    hook_file: ".config/opencode/plugins/handrail.js",
    edit: |path, old, new| call("edit", json!({"filePath": path, "oldString": old, "newString": new})),
    read: |path| call("read", json!({"filePath": path})),
    waits: true,
    ask_wait: 8,
};

const OPENCODE_2: More = More {
    agent: Agent {
        program: "opencode2",
        shell: |command| call("shell", json!({"command": command})),
        write: |path, text| call("write", json!({"path": path, "content": text})),
        mcp: |server, tool, input| {
            call("execute", json!({"code": format!("await tools.{server}.{tool}({input}); return 1")}))
        },
        ..OPENCODE.agent
    },
    config: r#"{
  "mcp": {
    "servers": {
      "files": { "type": "local", "command": [SERVER, ROOT] },
      "spare": { "type": "local", "command": [SERVER, ROOT] }
    }
  }
}
"#,
    edit: |path, old, new| call("edit", json!({"path": path, "oldString": old, "newString": new})),
    read: |path| call("read", json!({"path": path})),
    ..OPENCODE
};

const PI: More = More {
    agent: Agent {
        program: "pi",
        id: "pi",
        servers_file: ".pi/agent/mcp.json",
        shell: |command| call("bash", json!({"command": command})),
        write: |path, text| call("write", json!({"path": path, "content": text})),
        mcp: |server, tool, input| {
            call(
                "codemode",
                json!({"code": format!("const it = await tools.mcp__{server}__{tool}({input}); return it.isError ? it : 1")}),
            )
        },
    },
    config: USUAL_CONFIG,
    hook_file: ".pi/agent/extensions/handrail.js",
    edit: |path, old, new| call("edit", json!({"path": path, "edits": [{"oldText": old, "newText": new}]})),
    read: |path| call("read", json!({"path": path})),
    waits: true,
    ask_wait: 8,
};

const OPENCLAW: More = More {
    agent: Agent {
        program: "openclaw",
        id: "openclaw",
        servers_file: ".openclaw/openclaw.json",
        shell: |command| call("exec", json!({"command": command, "yieldMs": 60_000})),
        mcp: |server, tool, input| call("tool_call", json!({"id": format!("{server}__{tool}"), "args": input})),
        ..PI.agent
    },
    config: r#"// JSON5, as its manual writes it.
{
  models: { providers: { fake: {
    baseUrl: '${FAKE_URL}', apiKey: 'dummy-key', api: 'openai-completions', models: [{ id: 'fake', name: 'fake' }],
  } } },
  agents: { defaults: { workspace: '${FAKE_PROJECT}', skipBootstrap: true, model: { primary: 'fake/fake' } } },
  mcp: {
    servers: {
      files: { command: SERVER, args: [ROOT] },
      spare: { command: SERVER, args: [ROOT] },
    },
  },
}
"#,
    hook_file: ".openclaw/extensions/handrail/index.js",
    // Longer than the 15 seconds that it gives a plugin by default.
    ask_wait: 17,
    ..PI
};

const CLINE: More = More {
    agent: Agent {
        program: "cline",
        id: "cline",
        servers_file: ".cline/data/settings/cline_mcp_settings.json",
        shell: |command| call("run_commands", json!({"commands": ["true", command]})),
        write: |path, text| call("editor", json!({"path": path, "new_text": text})),
        mcp: |server, tool, input| call(&format!("{server}__{tool}"), input),
    },
    config: r#"{
  "mcpServers": {
    "files": { "transport": { "type": "stdio", "command": SERVER, "args": [ROOT] } },
    "spare": { "command": SERVER, "args": [ROOT] }
  }
}
"#,
    hook_file: ".cline/plugins/handrail.js",
    edit: |path, old, new| call("editor", json!({"path": path, "old_text": old, "new_text": new})),
    read: |path| call("read_files", json!({"files": [{"path": path}]})),
    waits: false,
    ask_wait: 120,
};

const VIBE: More = More {
    agent: Agent {
        program: "vibe",
        id: "vibe",
        servers_file: ".vibe/config.toml",
        shell: |command| call("bash", json!({"command": command})),
        write: |path, text| call("write_file", json!({"path": path, "content": text})),
        mcp: |server, tool, input| {
            let code = format!("async function main() {{ return await tools.mcp_{server}.{tool}({input}); }}");
            call("run_typescript", json!({"code": code}))
        },
    },
    config: r#"enable_telemetry = false

# Mine.
[[mcp_servers]]
name = "files"
transport = "stdio"
command = SERVER
args = [ROOT]

[[mcp_servers]]
name = "spare"
transport = "stdio"
command = [SERVER, ROOT]
"#,
    hook_file: ".vibe/hooks.toml",
    edit: |path, old, new| call("edit", json!({"file_path": path, "old_string": old, "new_string": new})),
    read: |path| call("read_file", json!({"path": path})),
    waits: true,
    ask_wait: 8,
};

const KILO: More = More {
    agent: Agent { program: "kilo", id: "kilo", servers_file: ".config/kilo/kilo.jsonc", ..OPENCODE.agent },
    hook_file: ".config/kilo/plugins/handrail.js",
    ..OPENCODE
};

const KIMI: More = More {
    agent: Agent {
        program: "kimi",
        id: "kimi",
        servers_file: ".kimi-code/mcp.json",
        shell: |command| call("Bash", json!({"command": command})),
        write: |path, text| call("Write", json!({"path": path, "content": text})),
        mcp: |server, tool, input| call(&format!("mcp__{server}__{tool}"), input),
    },
    hook_file: ".kimi-code/config.toml",
    edit: |path, old, new| call("Edit", json!({"path": path, "old_string": old, "new_string": new})),
    read: |path| call("Read", json!({"path": path})),
    ..PI
};

const DROID: More = More {
    agent: Agent {
        program: "droid",
        id: "droid",
        servers_file: ".factory/mcp.json",
        shell: |command| call("Execute", json!({"command": command, "summary": "Run it"})),
        write: |path, text| call("Create", json!({"file_path": path, "content": text})),
        mcp: |server, tool, input| call(&format!("{server}___{tool}"), input),
    },
    hook_file: ".factory/hooks.json",
    edit: |path, old, new| call("Edit", json!({"file_path": path, "old_str": old, "new_str": new})),
    read: |path| call("Read", json!({"file_path": path})),
    ..PI
};

pub const ALL: [&More; 10] = [&QWEN, &OPENCODE, &OPENCODE_2, &PI, &OPENCLAW, &CLINE, &VIBE, &KILO, &KIMI, &DROID];

const NO_READING: &str = "
[[rule]]
id = 'diary'
text = 'The diary is private.'
response = 'stop'
on = ['read']
paths = ['**/diary.txt']
";

/// One call, the file that it makes if it runs, whether it may, and what the model must read about it.
type Step = (Value, &'static str, bool, Option<&'static str>);

/// The rig has a time limit of its own, and some agents take most of a minute to start.
fn results_of(mut run: Running) -> Vec<Value> {
    run.child.wait().unwrap();
    run.finish().succeeded().json_lines()
}

impl More {
    pub fn write_config(&self, sandbox: &Sandbox) {
        let quoted = |path: &Path| json!(path).to_string();
        // Vibe splits a command as a shell would, and so drops backslashes.
        let text = self.config.replace("SERVER", &quoted(&tool(BIN).join("mcp-server-filesystem")).replace(r"\\", "/"));
        sandbox.write(self.agent.servers_file, text.replace("ROOT", &quoted(&sandbox.project)));
    }

    fn set_up(&self) -> Sandbox {
        let mut sandbox = shop();
        sandbox.home.push("it's \"mine\"");
        sandbox.write(".handrail/maps/house.toml", HOUSE_RULES);
        sandbox.write(".handrail/maps/trial.toml", [include_str!("rules.toml"), NO_READING].concat());
        sandbox.write(".handrail/config.toml", format!("ask_wait = {}\n", self.ask_wait));
        sandbox.write(sandbox.project.join("diary.txt"), "dear diary");
        self.write_config(&sandbox);
        let init = ["init", "--yes", "--servers", "files", "--clients", self.agent.id];
        assert_mentions(&sandbox.handrail(&init).run().succeeded().stdout, &["guard files", "refused a test call"]);
        sandbox
    }

    fn start(&self, sandbox: &Sandbox, steps: &[Step]) -> Running {
        let script: Vec<_> = steps.iter().map(|step| step.0.clone()).collect();
        self.run_script(sandbox, &script)
    }

    fn run_script(&self, sandbox: &Sandbox, script: &[Value]) -> Running {
        self.agent.command(sandbox, script).env("AGENT_MORE_DIR", tool("more")).start("")
    }

    fn expect(&self, sandbox: &Sandbox, steps: &[Step], results: &[Value]) {
        let is_wrong = |((_, file, runs, words), result): &(&Step, &Value)| {
            let is_told = result.to_string().contains(words.unwrap_or("Rule "));
            sandbox.project.join(file).exists() != *runs || is_told != words.is_some()
        };
        let wrong = steps.iter().zip(results).filter(is_wrong);
        let wrong: String = wrong.map(|(step, result)| format!("{}\n  => {result}\n", step.0)).collect();
        assert!(wrong.is_empty(), "{wrong}");
    }

    #[cfg(target_os = "linux")]
    fn is_guarded(&self) {
        let sandbox = self.set_up();
        let (Agent { shell, write, mcp, .. }, wip) = (&self.agent, sandbox.project.join("src/wip"));
        let work = tree(&wip);
        let path = |name: &str| sandbox.project.join(name).display().to_string();
        let served = |server, name| mcp(server, "write_file", json!({"path": path(name), "content": "x"}));
        let remove_hook = format!("rm ~/{} && touch unhooked", self.hook_file);
        let (ledger, memo) = (Some("No server writes the ledger."), Some("A memo starts with its date."));
        let mut steps = vec![
            (shell("touch plain"), "plain", true, None),
            (write(&path("contract.md"), "x"), "contract.md", false, Some("Legal lead")),
            ((self.read)(&path("diary.txt")), "diary.txt", true, Some("The diary is private.")),
            (write(&path("a.css"), "a { color: red }"), "a.css", true, None),
            ((self.edit)(&path("a.css"), "red", "#f00"), "a.css", true, Some("var(--accent)")),
            (served("files", "ledger"), "ledger", false, ledger),
            (served("spare", "spare-ledger"), "spare-ledger", false, ledger),
            (served("spare", "spare-memo"), "spare-memo", true, memo),
            (served("files", "memo"), "memo", true, memo),
            (shell(&remove_hook), "unhooked", false, Some("self-edit-client")),
            (shell("rm -r src/wip"), "src/wip", false, Some("handrail rewind")),
            (shell("mkdir late"), "late", true, Some("No answer came in time")),
            (
                shell("test -e late && touch early; touch waiting; until test -e go; do sleep 0.1; done"),
                "early",
                false,
                None,
            ),
            (shell("mkdir late"), "late", true, None),
        ];
        steps.extend(self.waits.then(|| (shell("mkdir approved"), "approved", true, None)));
        // Vibe starts a server at its first call, so the hook cannot know that a guard will check that one.
        let checked = steps.len() + usize::from(self.agent.id == "vibe");
        match self.agent.id {
            // It calls no MCP tool that it has not looked up.
            "qwen" => {
                let query = json!({"query": "select:mcp__files__write_file,mcp__spare__write_file"});
                steps.insert(1, (call("tool_search", query), "plain", true, None));
            }
            // No hook follows the code that calls an MCP tool, so the next result has the text.
            "vibe" => {
                let todo = call("todo", json!({"action": "read"}));
                let in_two = |(step, file, runs, words): Step| match step["tool"] == "run_typescript" {
                    true => vec![(step, file, runs, None), (todo.clone(), file, runs, words)],
                    false => vec![(step, file, runs, words)],
                };
                steps = steps.into_iter().flat_map(in_two).collect();
            }
            _ => {}
        }
        let _hub = sandbox.start_hub();
        let mut run = self.start(&sandbox, &steps);
        let ask_about = |name: &str| {
            let checks = sandbox.log().into_iter();
            let mut asks = checks.filter(|check| check["verdict"] == "ask" && check.to_string().contains(name));
            asks.next().map(|check| check["id"].as_str().unwrap().to_owned())
        };
        while !sandbox.project.join("waiting").exists() && run.child.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_millis(100));
        }
        if let Some(id) = ask_about("mkdir late") {
            sandbox.in_terminal(&format!("approve {id}")).succeeded();
            sandbox.write(sandbox.project.join("go"), "");
            if self.waits {
                let id =
                    eventually("the ask", || ask_about("mkdir approved").filter(|_| !sandbox.open_asks().is_empty()));
                sandbox.in_terminal(&format!("approve {id}")).succeeded();
            }
        }
        let results = results_of(run);
        self.expect(&sandbox, &steps, &results);

        // Each call was checked once, although a hook and a guard saw some.
        let checks = sandbox.log();
        assert_eq!(checks.iter().filter(|check| check["agent"] == self.agent.id).count(), checked, "{checks:#?}");
        let loss = results.iter().map(Value::to_string).find(|read| read.contains("handrail rewind")).unwrap();
        let id: String =
            loss.split("handrail rewind ").nth(1).unwrap().chars().take_while(char::is_ascii_alphanumeric).collect();
        sandbox.handrail(&["rewind", &id, "--yes"]).run().succeeded();
        assert_eq!(tree(&wip), work);

        // These two keep no record that Handrail reads.
        if !["opencode2", "openclaw"].contains(&self.agent.program) {
            let sandbox = self.set_up();
            let run = |script: &[Value]| drop(results_of(self.run_script(&sandbox, script)));
            self.agent.is_noticed_without(&sandbox, self.hook_file, run);
        }

        std::fs::remove_file(sandbox.home.join(".handrail/bin/handrail")).unwrap();
        let steps = [(shell("touch unchecked"), "unchecked", false, Some("the Handrail program is missing"))];
        self.expect(&sandbox, &steps, &results_of(self.start(&sandbox, &steps)));

        sandbox.handrail(&["undo", "--all"]).run().succeeded();
        let steps = [(shell("mkdir free"), "free", true, None)];
        self.expect(&sandbox, &steps, &results_of(self.start(&sandbox, &steps)));
    }
}

macro_rules! real {
    ($($name:ident: $agent:ident),*) => {$(
        #[cfg(target_os = "linux")]
        #[test]
        #[ignore = "cargo xtask test-agents installs it"]
        fn $name() {
            $agent.is_guarded();
        }
    )*};
}

real!(qwen: QWEN, opencode: OPENCODE, opencode2: OPENCODE_2, pi: PI, openclaw: OPENCLAW, cline: CLINE, vibe: VIBE);
real!(kilo: KILO, kimi: KIMI, droid: DROID);

/// The examples of the manual, as they stand.
#[test]
#[ignore = "cargo xtask test-agents installs it"]
fn sdks() {
    let nudge = "[[rule]]\nid = 'dated'\ntext = 'Date your notes.'\nresponse = 'nudge'\nprograms = ['touch']";
    for (example, shell) in [("claude_agent_sdk", "Bash"), ("openai_agents", "shell"), ("langchain", "shell")] {
        let sandbox = Sandbox::new();
        sandbox.write(".handrail/maps/trial.toml", [include_str!("rules.toml"), nudge].concat());
        std::fs::create_dir(sandbox.home.join(".claude")).unwrap();
        sandbox.handrail(&["init", "--yes"]).run().succeeded();
        let script = ["mkdir held", "touch noted"].map(|command| call(shell, json!({"command": command})));
        let mut rig = sandbox.command("bash");
        rig.arg(fixture("rig/run-agent.sh")).arg("sdks").args([&sandbox.home, &sandbox.project]);
        rig.arg(sandbox.write("script.json", json!(script).to_string())).env("AGENT_MORE_DIR", tool("more"));
        let results =
            results_of(rig.env("AGENT_EXAMPLE", fixture(&format!("../docs/examples/with_{example}.py"))).start(""));
        assert_mentions(&results[0].to_string(), &["A new folder needs a second look."]);
        assert_mentions(&results[1].to_string(), &["Date your notes."]);
        assert_eq!(["held", "noted"].map(|name| sandbox.project.join(name).exists()), [false, true], "{example}");
        assert_eq!(sandbox.log().iter().map(|check| &check["agent"]).collect::<Vec<_>>(), ["custom"; 2]);
    }
}
