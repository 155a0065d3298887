//! Backups have a ceiling, and go with the keys.

use super::*;
use crate::support::assert_mentions;

fn backups(sandbox: &Sandbox) -> Vec<PathBuf> {
    sandbox.home.join(".handrail/backups").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect()
}

/// Each of these changes the settings, and the entry of each guard.
fn change_wait(sandbox: &Sandbox, round: usize) {
    succeed(sandbox, &["init", "--yes", "--no-hooks", "--no-mcp", "--ask-wait", &(200 + round).to_string()]);
}

#[test]
fn after_many_setups_the_latest_are_undone_one_by_one_and_all_byte_for_byte() {
    let sandbox = with_claude_code();
    sandbox.write(".handrail/config.toml", "ask_wait = 0x20 # mine\n");
    let untouched = (tree(&sandbox), sandbox.read(".handrail/config.toml"));
    succeed(&sandbox, &["init", "--yes", "--servers", "shop"]);
    for round in 0..24 {
        change_wait(&sandbox, round);
        if round == 3 {
            succeed(&sandbox, &["init", "--yes", "--servers", "notes"]);
        }
    }
    assert!(backups(&sandbox).len() <= 22, "{:#?}", backups(&sandbox));
    for round in (21..23).rev() {
        succeed(&sandbox, &["undo"]);
        assert_mentions(&sandbox.read(".handrail/config.toml"), &[&(200 + round).to_string()]);
    }
    succeed(&sandbox, &["undo", "--all"]);
    assert_eq!((tree(&sandbox), sandbox.read(".handrail/config.toml")), untouched);
    assert_eq!(backups(&sandbox).len(), 10);
}

#[test]
fn a_file_that_keeps_changing_between_setups_has_a_ceiling_too_and_keeps_its_changes() {
    let sandbox = with_claude_code();
    for round in 0..24 {
        // The agent writes its old entries back, with a change of its own.
        sandbox.write(CLAUDE_SERVERS, SERVERS.replacen('{', &format!("{{ \"starts\": {round},"), 1));
        succeed(&sandbox, ALL);
    }
    assert!(backups(&sandbox).len() <= 21, "{:#?}", backups(&sandbox));
    succeed(&sandbox, &["undo", "--all"]);
    assert_eq!(sandbox.read(CLAUDE_SERVERS), SERVERS.replacen('{', "{ \"starts\": 23,", 1));
}

#[test]
fn forgetting_keys_deletes_the_backups_that_hold_some_or_says_which_are_left() {
    let sandbox = Sandbox::new();
    let original = SERVERS.replace(r#""cat""#, r#""cat", "env": {"TOKEN": "made-up-token"}"#);
    sandbox.write(CLAUDE_SERVERS, &original);
    succeed(&sandbox, ALL);
    let holds_token = || sandbox.command("grep").args(["-rq", "made-up-token", "../.handrail/backups"]).run().code == 0;
    let (guarded, forget) = (sandbox.read(CLAUDE_SERVERS), ["undo", "--all", "--forget-keys"]);

    sandbox.write(CLAUDE_SERVERS, "{ broken");
    let said = exit_with(1, &sandbox, &forget);
    assert_mentions(&said, &["may contain keys", "needed to restore"]);
    assert!(holds_token() && !said.contains("keeps no key"));

    sandbox.write(CLAUDE_SERVERS, guarded);
    let said = succeed(&sandbox, &forget);
    assert!(!holds_token() && said.contains("keeps no key") && !said.contains("as they were"), "{said}");
    assert_eq!(sandbox.read(CLAUDE_SERVERS), original);
}
