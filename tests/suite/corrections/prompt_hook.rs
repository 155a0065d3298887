//! What the prompt hook keeps, and that it is never in a prompt's way.

use std::fs;
use std::fs::File;
use std::process::Stdio;

use serde_json::{Value, json};

use super::{Session, agree, assert_silent, files_with, kept, learning};
use crate::support::{HOUSE_RULES, Run, Sandbox, assert_mentions, eventually, fixture};

/// Every file and folder, with its size and when it last changed.
fn everything(sandbox: &Sandbox) -> String {
    sandbox.command("find").arg(&sandbox.home).args(["-printf", "%p %s %T@\n"]).run().succeeded().stdout
}

#[test]
fn only_the_person_switches_it_on_and_it_takes_the_prompt_hook_too() {
    let sandbox = Sandbox::new();
    let session = Session(&sandbox, "a");
    let refused = sandbox.handrail(&["corrections", "on"]).run_with("y\n");
    assert_eq!(refused.code, 2);
    assert_mentions(&refused.stderr, &["needs a terminal"]);
    for (command, verdict) in [
        ("script -c 'handrail corrections on'", "stop"),
        ("handrail corrections forget --all", "ask"),
        ("handrail corrections --json", "allow"),
        ("echo '{}' > ~/.handrail/state/learning.json", "ask"),
        ("echo '{}' | handrail hook claude-code --prompt", "stop"),
    ] {
        assert_eq!(sandbox.check(json!({"kind": "shell", "command": command}))["verdict"], verdict, "{command}");
    }
    sandbox.write("project/.handrail/state/learning.json", r#"{"format": 1, "images": "off", "share": true}"#);
    session.shell("npm install");
    let before = everything(&sandbox);
    session.say("Never use npm.");
    assert_eq!(everything(&sandbox), before);

    assert_mentions(&agree(&sandbox, "corrections on"), &["goes to its server", "init --learn-corrections"]);
    session.say("Never use npm.");
    session.shell("npm install");
    assert_silent(sandbox.handrail(&["hook", "claude-code"]).run_with(session.payload("Never use npm.")));
    assert_eq!(kept(&sandbox).len(), 0, "no action was noted while it was off, and only the prompt hook learns");
    session.correct("Never use npm.");

    sandbox.handrail(&["corrections", "off"]).run().succeeded();
    session.shell("npm install");
    session.say("Never use yarn.");
    assert_eq!((kept(&sandbox).len(), sandbox.home.join(".handrail/run/trails-1").exists()), (1, false));
}

#[test]
fn any_other_prompt_leaves_no_trace_and_a_correction_is_redacted() {
    let sandbox = learning();
    let (session, key) = (Session(&sandbox, "a"), format!("sk-{}", "a1B2".repeat(8)));
    session.write("src/mail.py", &format!("send('all@example.com', '{key}')"));
    let before = everything(&sandbox);
    for prompt in ["Add a login page.", "no, that's all", "Why does it never load?", "use pnpm", ""] {
        session.say(prompt);
    }
    Session(&sandbox, "another").say("No, never do that in another session.");
    assert_eq!(everything(&sandbox), before);

    let typed = format!("\u{feff}No, ask dana@example.com on +1 415 555 0132, not {key}\r\n```\nprivate code\n```");
    let correction = session.correct(&typed);
    assert_eq!(correction["words"], "No, ask [email] on [phone], not [redacted]\r\n[code]");
    assert_eq!(
        correction["action"],
        json!({"kind": "edit", "path": "src/mail.py", "content": "send('[email]', '[redacted]')"})
    );
    session.say(&typed);
    assert_eq!(kept(&sandbox), [correction], "two entries may see one prompt");
    assert_eq!(["dana@", "555 0132", &key, "private code"].map(|text| files_with(&sandbox, text)), [""; 4]);
}

#[test]
fn a_short_instruction_counts_after_a_call_that_handrail_or_the_person_refused() {
    let sandbox = learning();
    sandbox.write(".handrail/maps/house.toml", HOUSE_RULES);
    let session = Session(&sandbox, "a");
    assert_mentions(&session.write("contract.md", "x"), &["deny"]);
    assert_eq!(session.correct("put it under drafts")["action"]["path"], "contract.md");

    session.shell("make deploy");
    let result = |id| json!({"tool_use_id": id, "content": "The user doesn't want to proceed with this tool use."});
    sandbox.write("transcript.jsonl", format!("{}\n", result("toolu_0")));
    session.say("staging first");
    assert_eq!(kept(&sandbox).len(), 1, "it was another call that was refused");
    sandbox.write("transcript.jsonl", format!("{}\n", result("toolu_1")));
    assert_eq!(session.correct("staging first")["action"]["command"], "make deploy");
}

#[test]
fn cursor_is_told_to_go_on_whichever_entry_it_runs() {
    let sandbox = learning();
    let send = |flags: &[&str], event: &str, (key, text): (&str, &str)| {
        let payload =
            json!({"hook_event_name": event, "conversation_id": "a", "workspace_roots": [sandbox.project], key: text});
        sandbox.handrail(&["hook"]).args(flags).run_with(payload.to_string()).json()
    };
    send(&["cursor"], "beforeShellExecution", ("command", "npm install"));
    for entry in ["cursor", "claude-code"] {
        assert_eq!(
            send(&[entry, "--prompt"], "beforeSubmitPrompt", ("prompt", "no, use pnpm")),
            json!({"continue": true})
        );
    }
    assert_eq!(kept(&sandbox).iter().map(|it| &it["agent"]).collect::<Vec<_>>(), ["cursor"]);
}

#[test]
fn each_agent_s_own_payloads_are_understood() {
    for (folder, agent) in
        [("claude", "claude-code"), ("codex", "codex"), ("gemini", "gemini"), ("copilot-pascal", "copilot")]
    {
        let sandbox = learning();
        let send = |name: &str, flags: &[&str]| {
            let text = fs::read_to_string(fixture(&format!("cases/payloads/{folder}/{name}.json"))).unwrap();
            let mut payload: Value = text.replace("Run the scripted steps.", "No, use printf.").parse().unwrap();
            payload["session_id"] = "a".into();
            sandbox.handrail(&["hook", agent]).args(flags).run_with(payload.to_string())
        };
        send("pre-shell", &[]).succeeded();
        let correction = eventually("the correction", || {
            assert_silent(send("prompt-submit", &["--prompt"]));
            kept(&sandbox).pop()
        });
        assert_eq!((&correction["agent"], &correction["action"]["kind"]), (&json!(agent), &json!("shell")));
    }
}

/// Each of these would wait for ever, so an end shows that the hook's own deadline holds.
#[cfg(unix)]
#[test]
fn a_prompt_goes_on_whatever_hangs_or_breaks() {
    let sandbox = learning();
    sandbox.write(".handrail/config.toml", "fail_closed = true");
    let session = Session(&sandbox, "a");
    let hook = || sandbox.handrail(&["hook", "claude-code", "--prompt", "--fail-closed", "--unknown"]);
    session.shell("npm install");
    for payload in [String::new(), "{not json".into(), "[".repeat(500), session.payload(&"No, never. ".repeat(1 << 20))]
    {
        assert_silent(hook().run_with(payload));
    }
    assert_eq!(kept(&sandbox).len(), 0);

    let mut never_closed = hook().stdin(Stdio::piped()).spawn().unwrap();
    let lock = File::create(sandbox.home.join(".handrail/run/corrections.lock")).unwrap();
    lock.lock().unwrap();
    session.correct("Never use npm.");
    assert!(eventually("the hook's end", || never_closed.try_wait().unwrap()).success());

    let setting = sandbox.write(".handrail/state/learning.json", r#"{"format": 2}"#);
    let output = hook().run_with(session.payload("Never use yarn.")).succeeded();
    assert_eq!(output.stdout, "");
    assert_mentions(&output.stderr, &["a later version of Handrail wrote it"]);
    fs::remove_file(&setting).unwrap();
    sandbox.command("mkfifo").arg(&setting).run().succeeded();
    assert_silent(hook().run_with(session.payload("Never use yarn.")));
}
