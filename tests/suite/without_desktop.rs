//! The hub's own prompt, and the commands for a pause and for grants.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};

use serde_json::json;

use crate::support::{Run, Running, Sandbox, assert_mentions, binary, eventually};

fn hook(sandbox: &Sandbox, command: &str) -> Running {
    sandbox
        .handrail(&["hook", "claude-code", "--ask-wait", "100"])
        .start(sandbox.payload("Bash", json!({"command": command})))
}

/// A shell line in a terminal that stays open. Closing it hangs up on whatever runs there.
struct Console {
    child: Child,
    lines: std::sync::mpsc::Receiver<String>,
}

impl Console {
    fn run(sandbox: &Sandbox, line: &str) -> Self {
        let mut script = sandbox.command("script");
        script.args(["--quiet", "--flush", "--command", line, "/dev/null"]).env("NO_COLOR", "1");
        let mut child = script.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (printed, (to, lines)) = (BufReader::new(child.stdout.take().unwrap()), std::sync::mpsc::channel());
        std::thread::spawn(move || printed.lines().map_while(Result::ok).try_for_each(|line| to.send(line)));
        Self { child, lines }
    }

    #[track_caller]
    fn see(&self, words: &str) {
        eventually(words, || self.lines.try_iter().find(|line| line.contains(words)));
    }

    fn enter(&mut self, line: &str) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{line}").unwrap();
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn the_hub_takes_answers_at_its_own_prompt_and_only_by_number() {
    let sandbox = Sandbox::with_house_rules();
    let mut console = Console::run(&sandbox, &format!("'{}' hub", binary("handrail").display()));
    console.see("Answer them here");
    let first = hook(&sandbox, "git push -f");
    console.see("y 1 approves it");
    console.enter("y");
    console.see("give the ask's number too");
    console.enter("n 1 Rebase first");
    assert_mentions(&first.finish().stdout, &["\"deny\"", "Rebase first"]);

    let second = hook(&sandbox, "git push -f");
    console.see("y 2 approves it");
    console.enter("y 1");
    console.see("no ask with the number 1");
    console.enter("y 2");
    assert_eq!(second.finish().stdout, "");

    let third = hook(&sandbox, "git push -f");
    console.see("y 3 approves it");
    console.enter("g 3");
    console.enter("y");
    assert_eq!([third.finish().stdout, hook(&sandbox, "git push -f").finish().stdout], [""; 2]);
}

#[test]
fn a_hub_in_the_background_is_not_suspended_by_its_prompt() {
    let sandbox = Sandbox::new();
    let line = format!("sh -mc \"trap 'kill \\$!' HUP; '{}' hub & wait\"", binary("handrail").display());
    let console = Console::run(&sandbox, &line);
    console.see("Answer them here");
    let _waiting = hook(&sandbox, "git push -f");
    console.see("y 1 approves it");
}

#[test]
fn a_pause_needs_a_terminal_and_no_hub() {
    let sandbox = Sandbox::with_house_rules();
    let is_stopped = || hook(&sandbox, "touch contract.md").finish().stdout.contains("\"deny\"");
    assert_eq!((sandbox.handrail(&["pause"]).run().code, is_stopped()), (2, true));
    assert_eq!(sandbox.in_terminal("pause --minutes 61").code, 2);
    assert_mentions(&sandbox.in_terminal("pause").succeeded().stdout, &["Paused until"]);
    assert!(!is_stopped());
    // Self-protection is not paused.
    for command in ["handrail pause", "script -qc 'handrail pause --minutes 60' /dev/null", "handrail grant 1 --always"]
    {
        assert_mentions(&hook(&sandbox, command).finish().stdout, &["permissionDecision", "Handrail"]);
    }
    sandbox.handrail(&["resume"]).run().succeeded();
    assert!(is_stopped());
}

#[test]
fn a_grant_ends_the_wait_and_covers_what_was_confirmed_until_it_is_revoked() {
    let sandbox = Sandbox::new();
    let _hub = sandbox.start_hub();
    let waiting = hook(&sandbox, "git push -f");
    let id = sandbox.await_ask();
    assert_eq!(sandbox.handrail(&["grant", &id]).run_with("y\n").code, 2);
    assert_eq!((sandbox.typing(&format!("grant {id}"), "n\n").code, sandbox.open_asks().len()), (1, 1));
    let granted = sandbox.typing(&format!("grant {id} --always"), "y\n").succeeded().stdout;
    assert_mentions(&granted, &["| git push -f", "this exact action", "until you revoke it"]);
    assert_eq!([waiting.finish().stdout, hook(&sandbox, "git push -f").finish().stdout], [""; 2]);
    let is_granted = |command: &str| sandbox.check(json!({"kind": "shell", "command": command}))["granted"] == true;
    assert_eq!(["git push -f", "git push -f origin a"].map(is_granted), [true, false]);

    let grants = sandbox.handrail(&["grants", "--json"]).run().succeeded().json();
    assert_eq!(sandbox.handrail(&["revoke", "zz"]).run().code, 1);
    sandbox.handrail(&["revoke", grants[0]["id"].as_str().unwrap()]).run().succeeded();
    assert!(!is_granted("git push -f"));

    let _own = hook(&sandbox, "handrail undo");
    assert_mentions(
        &sandbox.typing(&format!("grant {}", sandbox.await_ask()), "y\n").stdout,
        &["only be approved once"],
    );
}
