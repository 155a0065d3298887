//! The prompt hook in the real agents.

use serde_json::Value;

use super::{Agent, CLAUDE_CODE, CODEX, COPILOT, GEMINI, codex_trust};
use crate::corrections::{agree, kept, open_offers};
use crate::support::{Run, Sandbox, assert_mentions, eventually};

impl Agent {
    fn set_up_to_learn(&self) -> Sandbox {
        let sandbox = Sandbox::new();
        sandbox.write(self.servers_file, if self.id == "codex" { "" } else { "{}" });
        sandbox.handrail(&["init", "--yes", "--no-mcp", "--learn-corrections", "--clients", self.id]).run().succeeded();
        if self.id == "codex" {
            codex_trust::trust_as_the_user_would(&sandbox);
        }
        assert_mentions(&agree(&sandbox, "corrections on"), &["Learning from your corrections to"]);
        sandbox
    }

    /// Types a prompt into the last session, and gives what the model read. `script` starts with the session's earlier
    /// calls, whose results the rig then misses, so its exit code says nothing.
    fn go_on(&self, sandbox: &Sandbox, prompt: &str, script: &[Value]) -> String {
        let resume: &[&str] = match self.id {
            "codex" => &["resume", "--last", prompt],
            "gemini" => &["--resume", "latest"],
            _ => &["--continue"],
        };
        let output = self.command(sandbox, script).args(resume).env("AGENT_PROMPT", prompt).run();
        output.stdout + &output.stderr
    }

    /// On a busy machine the agent may give up on the hook, as it should, so the prompt is typed until it is kept.
    fn correct(&self, sandbox: &Sandbox, prompt: &str, script: &[Value]) -> Value {
        eventually("the correction", || {
            println!("{}", self.go_on(sandbox, prompt, script));
            kept(sandbox).pop().filter(|newest| newest["words"] == prompt)
        })
    }

    fn shows_handrail_a_correction(&self) {
        let (sandbox, script) = (self.set_up_to_learn(), [(self.shell)("touch made")]);
        self.command(&sandbox, &script).run().succeeded();
        let correction = self.correct(&sandbox, "No, use install, not touch.", &script);
        assert_eq!([&correction["agent"], &correction["action"]["command"]], [self.id, "touch made"]);
        assert_eq!(kept(&sandbox).len(), 1);
    }
}

#[test]
fn in_claude_code_a_twice_made_correction_becomes_a_rule_that_nudges_the_next_edit() {
    let (agent, sandbox) = (CLAUDE_CODE, CLAUDE_CODE.set_up_to_learn());
    let write = |name: &str, colour| {
        (agent.write)(sandbox.project.join(name).to_str().unwrap(), &format!("a {{ color: {colour} }}"))
    };
    let script =
        [write("a.css", "#f00"), write("b.css", "#0a0"), write("c.css", "#00f"), write("d.css", "var(--accent)")];
    agent.command(&sandbox, &script[..1]).run().succeeded();
    let first = agent.correct(&sandbox, "No, use the design tokens, not hex colours.", &script[..2]);
    assert_eq!(first["offer"], Value::Null);
    let second = agent.correct(&sandbox, "Don't hard-code colors, take them from the tokens!", &script[..2]);
    assert_eq!([&first["action"]["path"], &second["action"]["path"]], ["a.css", "b.css"]);
    agree(&sandbox, &format!("offers accept {}", open_offers(&sandbox)[0]["id"].as_str().unwrap()));

    let read = agent.go_on(&sandbox, "Now style the footer.", &script);
    let result = |step: u8| read.lines().find(|line| line.starts_with(&format!("{{\"step\": {step}"))).expect(&read);
    assert_mentions(result(3), &["Use the design tokens, not hex colours."]);
    assert!(!result(4).contains("design tokens") && sandbox.project.join("c.css").exists(), "{read}");
    assert_eq!(kept(&sandbox).len(), 2);
}

#[test]
fn codex_shows_handrail_a_correction() {
    CODEX.shows_handrail_a_correction();
}

#[test]
fn gemini_shows_handrail_a_correction() {
    GEMINI.shows_handrail_a_correction();
}

#[test]
fn copilot_shows_handrail_a_correction() {
    COPILOT.shows_handrail_a_correction();
}
