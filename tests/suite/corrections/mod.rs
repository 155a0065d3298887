//! Learning from corrections, through the hooks as Claude Code calls them.

mod judge;
mod offers;
mod prompt_hook;

use serde_json::{Value, json};

use crate::support::{Output, Run, Sandbox, eventually};

/// Runs `handrail` on a terminal, and answers its question with a yes.
#[track_caller]
pub fn agree(sandbox: &Sandbox, arguments: &str) -> String {
    sandbox.typing(arguments, "y\n").succeeded().stdout
}

fn learning() -> Sandbox {
    let sandbox = Sandbox::new();
    agree(&sandbox, "corrections on");
    sandbox
}

pub fn kept(sandbox: &Sandbox) -> Vec<Value> {
    sandbox.handrail(&["corrections", "--json"]).run().succeeded().json()["corrections"].as_array().unwrap().clone()
}

pub fn open_offers(sandbox: &Sandbox) -> Vec<Value> {
    sandbox.handrail(&["offers", "list", "--json"]).run().json().as_array().unwrap().clone()
}

pub struct Session<'a>(pub &'a Sandbox, pub &'a str);

impl Session<'_> {
    /// What the hook before the call answers. Nothing is run.
    pub fn call(&self, tool: &str, input: Value) -> String {
        let mut payload: Value = self.0.payload(tool, input).parse().unwrap();
        (payload["session_id"], payload["tool_use_id"]) = (self.1.into(), "toolu_1".into());
        self.0.handrail(&["hook", "claude-code"]).run_with(payload.to_string()).succeeded().stdout
    }

    pub fn shell(&self, command: &str) -> String {
        self.call("Bash", json!({"command": command}))
    }

    pub fn write(&self, path: &str, content: &str) -> String {
        self.call("Write", json!({"file_path": self.0.project.join(path), "content": content}))
    }

    fn payload(&self, prompt: &str) -> String {
        let payload = json!({
            "hook_event_name": "UserPromptSubmit", "session_id": self.1, "cwd": self.0.project,
            "transcript_path": self.0.home.join("transcript.jsonl"), "prompt": prompt,
        });
        payload.to_string()
    }

    #[track_caller]
    pub fn say(&self, prompt: &str) {
        assert_silent(self.0.handrail(&["hook", "claude-code", "--prompt"]).run_with(self.payload(prompt)));
    }

    /// Gives the correction as it is kept. On a busy machine the hook may give up first, so it is said until it is kept.
    #[track_caller]
    pub fn correct(&self, prompt: &str) -> Value {
        let before = kept(self.0).pop().map(|newest| newest["id"].clone());
        eventually("the correction", || {
            self.say(prompt);
            kept(self.0).pop().filter(|newest| Some(&newest["id"]) != before.as_ref())
        })
    }
}

#[track_caller]
fn assert_silent(output: Output) {
    assert_eq!((output.code, output.stdout.as_str(), output.stderr.as_str()), (0, "", ""));
}

/// The files in Handrail's home that hold this text.
fn files_with(sandbox: &Sandbox, text: &str) -> String {
    sandbox.command("grep").args(["-rlF", "-D", "skip", "--", text]).arg(sandbox.home.join(".handrail")).run().stdout
}
