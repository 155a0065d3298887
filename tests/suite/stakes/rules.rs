//! A user's rules see inside scripts, and can use the stakes and the branch.

use serde_json::json;

use super::check;
use crate::support::{Sandbox, assert_mentions};

fn with_rule(selectors: &str) -> Sandbox {
    let sandbox = Sandbox::with_uncommitted_work();
    let rule = format!("[[rule]]\nid = \"mine\"\ntext = \"Not this.\"\nresponse = \"stop\"\n{selectors}\n");
    sandbox.write(".handrail/maps/mine.toml", rule);
    sandbox
}

#[test]
fn programs_paths_and_effects_are_found_inside_a_script() {
    for selectors in ["programs = [\"npm install\"]", "paths = [\"contracts\"]", "effects = [\"package.install\"]"] {
        let sandbox = with_rule(selectors);
        sandbox.write("project/GNUmakefile", "lint:\n\teslint .\nsetup:\n\tnpm install > contracts/log\n");
        assert_eq!(check(&sandbox, "make lint")["verdict"], "allow");
        let line = json!([{"kind": "script", "file": "GNUmakefile", "line": 4, "text": "npm install > contracts/log"}]);
        assert_eq!(check(&sandbox, "make setup")["findings"][0]["evidence"], line, "{selectors}");
    }
}

#[test]
fn a_rule_can_weigh_what_would_be_lost() {
    let sandbox = with_rule("effects = [\"git.restore-file\"]\nwhen = 'stakes.lines > 2'");
    assert_eq!(check(&sandbox, "git restore src/app.py")["verdict"], "allow");
    sandbox.write("project/src/app.py", "a\nb\nc\n");
    assert_mentions(&check(&sandbox, "git restore src/app.py").to_string(), &["\"stop\"", "discard 3 changed lines"]);
    assert_mentions(&check(&sandbox, "make; git restore src/app.py").to_string(), &["\"ask\"", "earlier command"]);
}

#[test]
fn a_rule_that_names_an_effect_applies_with_nothing_at_stake() {
    let sandbox = with_rule("effects = [\"git.stash-clear\"]");
    assert_eq!(check(&sandbox, "git stash clear")["verdict"], "stop");
}

#[test]
fn a_rule_can_depend_on_the_branch() {
    let sandbox = with_rule("effects = [\"git.commit\"]\nwhen = 'branch == \"main\"'");
    sandbox.shell("git worktree add -q -b topic ../topic");
    for (command, verdict) in [
        ("git commit -am a", "stop"),
        ("git checkout -b fix && git commit -am a", "allow"),
        ("git commit -am a && git checkout -b fix", "stop"),
        ("cd ../topic && git commit -am a", "allow"),
        ("cd ../topic && git -C ../project commit -am a", "stop"),
        ("cd \"$ELSEWHERE\" && git commit -am a", "ask"),
    ] {
        assert_eq!(check(&sandbox, command)["verdict"], verdict, "{command}");
    }
    let sandbox = with_rule("on = [\"edit\"]\nwhen = 'branch == \"main\"'");
    assert_eq!(sandbox.check(json!({"kind": "edit", "path": "src/app.py", "content": "x"}))["verdict"], "stop");
}
