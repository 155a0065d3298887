//! A judged nudge, all the way to a real agent's model.

use super::{Agent, CLAUDE_CODE, CODEX, codex_trust};
use crate::judged::{REASON, by_the_action, rule};
use crate::support::model::Scripted;
use crate::support::{Run, eventually};

impl Agent {
    fn reads_a_judged_nudge_once(&self) {
        let (sandbox, model) = (self.set_up(), Scripted::start(by_the_action));
        if self.id == "codex" {
            codex_trust::trust_as_the_user_would(&sandbox);
        }
        sandbox.write(".handrail/maps/style.toml", rule("colours", "nudge", "on = ['edit']"));
        model.set_up(&sandbox);
        let _hub = sandbox.start_hub();
        let write = (self.write)(&sandbox.project.join("theme.txt").display().to_string(), "crimson");
        let until_judged = (self.shell)("until [ -e judged ]; do sleep 0.05; done");
        let run = self.command(&sandbox, &[write, until_judged, (self.shell)("true")]).start("");
        eventually("the verdict", || sandbox.log().into_iter().find(|check| check["verdict"] == "nudge"));
        sandbox.write(sandbox.project.join("judged"), "");
        let read = run.finish().succeeded().stdout;
        assert_eq!(read.matches(REASON).count(), 1, "{read}");
    }
}

#[test]
fn claude_code_reads_a_judged_nudge_once() {
    CLAUDE_CODE.reads_a_judged_nudge_once();
}

#[test]
fn codex_reads_a_judged_nudge_once() {
    CODEX.reads_a_judged_nudge_once();
}
