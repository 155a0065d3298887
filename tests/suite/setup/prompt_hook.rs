//! `init --learn-corrections`

use std::fs;

use serde_json::{Value, json};

use super::{CLAUDE_HOOKS, exit_with, parsed, status, succeed, tree, with_claude_code};
use crate::support::{Run, Sandbox, assert_mentions};

const LEARN: &[&str] = &["init", "--yes", "--learn-corrections"];

fn state(sandbox: &Sandbox) -> Value {
    status(sandbox)["clients"][0]["prompt_hook"]["state"].clone()
}

#[test]
fn it_is_added_by_choice_survives_a_plain_init_and_is_repaired_and_undone() {
    let sandbox = with_claude_code();
    sandbox.write(CLAUDE_HOOKS, r#"{"hooks": {"UserPromptSubmit": [{"hooks": [{"command": "mine"}]}]}}"#);
    let untouched = tree(&sandbox);
    succeed(&sandbox, &["init", "--yes"]);
    let guarded = tree(&sandbox);
    assert_eq!(state(&sandbox), "absent");
    assert_mentions(&succeed(&sandbox, LEARN), &["add the prompt hook", "handrail corrections on"]);
    assert_mentions(&succeed(&sandbox, &["status"]), &["(prompt)  on", "keeps nothing until"]);
    succeed(&sandbox, &["undo"]);
    assert_eq!((tree(&sandbox), state(&sandbox)), (guarded, json!("absent")));

    succeed(&sandbox, LEARN);
    let learning = sandbox.read(CLAUDE_HOOKS);
    assert_mentions(&succeed(&sandbox, &["init", "--yes"]), &["No file was changed."]);
    let mut settings = parsed(&sandbox, CLAUDE_HOOKS);
    let entry = settings["hooks"]["UserPromptSubmit"].as_array_mut().unwrap().remove(1);
    assert_eq!(entry["hooks"][0]["timeout"], 1);
    for drifted in [settings.to_string(), learning.replace(" --prompt", "")] {
        sandbox.write(CLAUDE_HOOKS, drifted);
        assert_mentions(&exit_with(1, &sandbox, &["status"]), &["(prompt)  drifted"]);
        succeed(&sandbox, &["init", "--yes"]);
        assert_eq!(parsed(&sandbox, CLAUDE_HOOKS), learning.parse::<Value>().unwrap());
    }
    succeed(&sandbox, &["undo", "--all"]);
    assert_eq!(
        parsed(&sandbox, CLAUDE_HOOKS)["hooks"],
        json!({"UserPromptSubmit": [{"hooks": [{"command": "mine"}]}]})
    );
    assert_eq!(tree(&sandbox).keys().collect::<Vec<_>>(), untouched.keys().collect::<Vec<_>>());
}

#[cfg(unix)]
#[test]
fn each_agent_gets_it_in_the_user_s_file_and_goes_on_without_handrail() {
    let sandbox = with_claude_code();
    for folder in [".codex", ".gemini", ".copilot", ".cursor"] {
        fs::create_dir(sandbox.home.join(folder)).unwrap();
    }
    succeed(&sandbox, &[LEARN, &["--project-hooks"]].concat());
    assert_eq!(sandbox.command("grep").args(["-rle", "--prompt", "."]).run().stdout, "", "no project has it");
    fs::remove_file(sandbox.sidecar()).unwrap();
    for (file, entry, answer) in [
        (CLAUDE_HOOKS, "UserPromptSubmit/0/hooks/0", json!({})),
        (".codex/hooks.json", "UserPromptSubmit/0/hooks/0", json!({})),
        (".gemini/settings.json", "BeforeAgent/0/hooks/0", json!({})),
        (".copilot/hooks/handrail.json", "UserPromptSubmit/0", json!({})),
        (".cursor/hooks.json", "beforeSubmitPrompt/0", json!({"continue": true})),
    ] {
        let hooks = parsed(&sandbox, file);
        let command = hooks.pointer(&format!("/hooks/{entry}/command")).unwrap().as_str().unwrap();
        assert_eq!(sandbox.command("sh").args(["-c", command]).run().succeeded().json(), answer, "{file}");
    }
}
