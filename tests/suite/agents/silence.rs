//! An agent that works without calling its hook is noticed, from what the real program records.

use serde_json::Value;

use super::{Agent, CLAUDE_CODE, CODEX, COPILOT, GEMINI};
use crate::support::desktop::Desktop;
use crate::support::window::Window;
use crate::support::{Run, Sandbox, assert_mentions};

const SILENT: &str = "3 recent commands for which the hook was not called";

impl Agent {
    /// OpenCode writes its log once a second.
    pub fn three_commands(&self) -> [Value; 3] {
        ["sleep 0.6", "sleep 0.7", "sleep 1.5"].map(self.shell)
    }

    /// `run` runs the agent. It is started without its hook, whose file then comes back as if it had never gone.
    pub fn is_noticed_without(&self, sandbox: &Sandbox, hook_file: &str, run: impl Fn(&[Value])) {
        let (file, away) = (sandbox.home.join(hook_file), sandbox.home.join("away"));
        std::fs::rename(&file, &away).unwrap();
        run(&self.three_commands());
        std::fs::rename(&away, &file).unwrap();
        let status = sandbox.handrail(&["status"]).run();
        assert_mentions(&status.stdout, &[SILENT]);
        assert_eq!(status.code, 1);
    }

    fn is_noticed_until_it_calls_again(&self, hook_file: &str) -> Sandbox {
        let sandbox = Sandbox::new();
        self.set_up_hook(&sandbox);
        let run = |script: &[Value]| drop(self.command(&sandbox, script).run().succeeded());
        self.is_noticed_without(&sandbox, hook_file, run);
        run(&self.three_commands());
        sandbox.handrail(&["status"]).run().succeeded();
        sandbox
    }
}

#[test]
fn codex_gemini_and_copilot_are_noticed() {
    CODEX.is_noticed_until_it_calls_again(".codex/hooks.json");
    GEMINI.is_noticed_until_it_calls_again(".gemini/settings.json");
    COPILOT.is_noticed_until_it_calls_again(".copilot/hooks/handrail.json");
}

#[test]
fn claude_code_started_without_hooks_shows_in_the_app() {
    let sandbox = Sandbox::new();
    CLAUDE_CODE.set_up_hook(&sandbox);
    let without_hooks = |script: &[Value]| CLAUDE_CODE.command(&sandbox, script).arg("--safe-mode").run().succeeded();
    // Talk is no sign, and nor is one command.
    without_hooks(&[]);
    sandbox.handrail(&["status"]).run().succeeded();
    without_hooks(&CLAUDE_CODE.three_commands());
    sandbox.write(".claude/settings.json", sandbox.read(".claude/settings.json"));
    assert_mentions(&sandbox.handrail(&["status"]).run().stdout, &[SILENT]);
    let desktop = Desktop::start(&sandbox);
    let window = Window::open(&desktop);
    window.see(&["Claude Code is not being checked", SILENT]);
    window.inspect("home-silent-agent");
}
