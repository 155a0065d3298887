//! Links, modes, owners, other writers and sudden death.

#[cfg(unix)]
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::sync::atomic::{AtomicBool, Ordering};

use super::*;
use crate::support::assert_mentions;

#[cfg(unix)]
fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
}

#[cfg(unix)]
#[test]
fn a_chain_of_links_stays_a_chain_even_if_it_leads_nowhere_yet() {
    let sandbox = Sandbox::new();
    sandbox.write("dotfiles/real.json", SERVERS);
    fs::create_dir(sandbox.home.join(".claude")).unwrap();
    let links =
        [("real.json", "dotfiles/step"), ("dotfiles/step", CLAUDE_SERVERS), ("../dotfiles/new.json", CLAUDE_HOOKS)];
    links.iter().for_each(|(target, link)| symlink(target, sandbox.home.join(link)).unwrap());
    let before = tree(&sandbox);
    let are_links =
        || links.iter().all(|(target, link)| sandbox.home.join(link).read_link().unwrap() == Path::new(target));
    succeed(&sandbox, ALL);
    assert!(are_links() && sandbox.read("dotfiles/real.json").contains("guard"));
    assert_mentions(&sandbox.read("dotfiles/new.json"), &["hook claude-code"]);
    succeed(&sandbox, &["undo"]);
    assert!(are_links());
    assert_eq!(tree(&sandbox), before);
}

#[cfg(unix)]
#[test]
fn mode_owner_and_hard_links_stay_and_backups_are_private() {
    for (mode, is_linked) in [(0o600, false), (0o664, false), (0o640, true)] {
        let sandbox = with_claude_code();
        let path = sandbox.home.join(CLAUDE_SERVERS);
        set_mode(&path, mode);
        if path.metadata().unwrap().uid() == 0 {
            std::os::unix::fs::chown(&path, Some(1234), Some(5678)).unwrap();
        }
        if is_linked {
            fs::hard_link(&path, sandbox.home.join("twin")).unwrap();
        }
        let facts = || path.metadata().map(|found| (found.mode(), found.uid(), found.gid(), found.nlink())).unwrap();
        let before = facts();
        for (arguments, is_guarded) in [(ALL, true), (&["undo"][..], false)] {
            succeed(&sandbox, arguments);
            let text = sandbox.read(if is_linked { "twin" } else { CLAUDE_SERVERS });
            assert_eq!((facts(), text != SERVERS), (before, is_guarded));
        }
        let backups: Vec<_> =
            sandbox.home.join(".handrail/backups").read_dir().unwrap().map(|dir| dir.unwrap().path()).collect();
        assert_eq!(backups.len(), 2, "undo takes a backup too");
        for folder in backups {
            assert_eq!(folder.join("1-.claude.json").metadata().unwrap().mode() & 0o777, 0o600);
        }
    }
}

#[cfg(unix)]
#[test]
fn a_read_only_file_is_left_alone_by_init_and_waited_for_by_undo() {
    let sandbox = with_claude_code();
    let path = sandbox.home.join(CLAUDE_SERVERS);
    set_mode(&path, 0o444);
    assert_mentions(&exit_with(1, &sandbox, &["init", "--yes", "--servers", "shop"]), &["read-only"]);
    assert_eq!((sandbox.read(CLAUDE_SERVERS).as_str(), path.metadata().unwrap().mode() & 0o777), (SERVERS, 0o444));

    set_mode(&path, 0o644);
    succeed(&sandbox, ALL);
    set_mode(&path, 0o444);
    assert_mentions(&exit_with(1, &sandbox, &["undo"]), &["left alone: it is read-only"]);
    set_mode(&path, 0o644);
    succeed(&sandbox, &["undo"]);
    assert_eq!(sandbox.read(CLAUDE_SERVERS), SERVERS);
}

#[test]
fn a_client_that_keeps_writing_its_file_loses_no_write() {
    let sandbox = with_claude_code();
    let (path, is_done) = (sandbox.home.join(CLAUDE_SERVERS), AtomicBool::new(false));
    let writes = std::thread::scope(|scope| {
        let client = scope.spawn(|| {
            let mut writes = 0;
            while !is_done.load(Ordering::Relaxed) {
                writes += 1;
                // As Claude Code does: read it all, change one thing, and rename a new file over it.
                let text = fs::read_to_string(&path).unwrap().replacen('{', &format!("{{\"n{writes}\":0,"), 1);
                handrail_home::files::rename(&sandbox.write("next", text), &path).unwrap();
                std::thread::sleep(std::time::Duration::from_millis(15));
            }
            writes
        });
        for arguments in [ALL, &["undo"], ALL, &["undo"], ALL] {
            sandbox.handrail(arguments).run();
        }
        is_done.store(true, Ordering::Relaxed);
        client.join().unwrap()
    });
    succeed(&sandbox, ALL);
    assert_eq!(servers(&sandbox), ["shop guarded", "notes guarded"]);
    succeed(&sandbox, &["undo", "--all"]);
    let file = parsed(&sandbox, CLAUDE_SERVERS);
    assert_eq!((1..=writes).find(|write| file.get(format!("n{write}")).is_none()), None);
    assert_eq!(file["mcpServers"]["shop"], SERVERS.parse::<Value>().unwrap()["mcpServers"]["shop"]);
}

#[test]
fn a_setup_killed_at_any_file_is_undone_whole_or_finished_by_the_next() {
    let files = [CLAUDE_SERVERS, ".gemini/settings.json", ".copilot/mcp-config.json", ".cursor/mcp.json"];
    let mut half_done = 0;
    for round in 0..6 {
        let sandbox = Sandbox::new();
        files.iter().for_each(|file| drop(sandbox.write(file, SERVERS)));
        let before = tree(&sandbox);
        let mut init = sandbox.handrail(ALL).start("");
        while sandbox.read(files[round % 3]) == SERVERS {
            assert!(init.child.try_wait().unwrap().is_none() || sandbox.read(files[round % 3]) != SERVERS);
        }
        drop(init);
        half_done += usize::from(!sandbox.home.join(".cursor/hooks.json").exists());
        files.iter().for_each(|file| drop(parsed(&sandbox, file)));
        if round >= 3 {
            succeed(&sandbox, ALL);
            succeed(&sandbox, &["status"]);
        }
        succeed(&sandbox, &["undo"]);
        assert_eq!(tree(&sandbox), before, "round {round}");
    }
    assert!(half_done > 0, "no kill came in time");
}

#[test]
fn a_moved_home_with_any_name_is_written_into_each_entry_and_proved() {
    let sandbox = with_claude_code();
    for file in [".gemini/settings.json", ".codex/config.toml", ".copilot/config.json", ".cursor/mcp.json"] {
        sandbox.write(file, "");
    }
    let home =
        sandbox.path(if cfg!(windows) { "it's $HOME `x` é/.handrail" } else { "it's \"$HOME\" `x` é\\/.handrail" });
    let run = |arguments| sandbox.handrail(arguments).env("HANDRAIL_HOME", &home).run().succeeded().stdout;
    assert_eq!(run(ALL).matches("refused a test call").count(), 5);
    assert_mentions(&run(ALL), &["No file was changed"]);
    let shop = parsed(&sandbox, CLAUDE_SERVERS)["mcpServers"]["shop"].clone();
    assert_eq!(
        serde_json::json!([shop["command"], shop["args"][0], shop["args"][1]]),
        serde_json::json!([home.join("bin").join(sandbox.sidecar().file_name().unwrap()), "--home", home])
    );
    assert!(!sandbox.home.join(".handrail").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn the_sidecar_is_replaced_under_a_running_guard() {
    let sandbox = with_claude_code();
    succeed(&sandbox, ALL);
    let sidecar = sandbox.sidecar();
    // Through `sh`, so that no test thread's child inherits a program that is open for writing.
    sandbox.command("sh").args(["-c", "echo older >> \"$0\""]).arg(&sidecar).run().succeeded();
    let mut guard = sandbox.command(&sidecar);
    guard.args(["guard", "--server", "notes", "--", "cat"]).stdin(std::process::Stdio::piped());
    let mut guard = guard.stdout(std::process::Stdio::piped()).spawn().unwrap();
    assert_eq!(sandbox.handrail(&["init", "--yes", "--json"]).run().json()["report"]["sidecar_replaced"], true);
    let ping = "{\"jsonrpc\":\"2.0\",\"method\":\"ping\"}\n";
    std::io::Write::write_all(guard.stdin.as_mut().unwrap(), ping.as_bytes()).unwrap();
    assert_eq!(guard.wait_with_output().unwrap().stdout, ping.as_bytes());
}
