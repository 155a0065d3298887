//! The person's side, in a terminal.

use std::fs;
use std::fs::Permissions;
#[cfg(unix)]
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::json;

use super::{Agent, LIB, accept, files_in, project, steps, waiting};
use crate::support::{Run, Sandbox, assert_mentions, binary, eventually};

const NEW: &str = "pub fn keep() {}\n";

#[cfg(unix)]
#[test]
fn accepting_needs_a_terminal_and_keeps_a_backup_and_the_mode() {
    let sandbox = project();
    let file = sandbox.project.join("src/lib.rs");
    fs::set_permissions(&file, Permissions::from_mode(0o751)).unwrap();
    let id = Agent::start(&sandbox).propose("lib.rs", "// \u{1b}[2K\u{202e}\npub fn keep() {}\n");
    let shown = sandbox.handrail(&["review", "show", "lib.rs"]).run().succeeded().stdout;
    assert_mentions(&shown, &["-    n + n", "+// <U+001B>[2K<U+202E>", &format!("review accept {id}")]);
    assert_eq!(sandbox.handrail(&["review", "accept", &id]).run().code, 2);
    // By its file, it is shown first, and no answer is a no.
    assert_mentions(&sandbox.in_terminal("review accept src/lib.rs").stdout, &["-    n + n", "Nothing was changed"]);
    assert_eq!(sandbox.read(&file), LIB);

    accept(&sandbox, &id);
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o751);
    assert_eq!(files_in(&sandbox, "project"), ["src/Cart.cs", "src/lib.rs"]);
    assert_eq!(sandbox.read(format!(".handrail/backups/{}", files_in(&sandbox, ".handrail/backups")[0])), LIB);
}

#[cfg(unix)]
#[test]
fn a_new_file_is_made_as_any_other_and_never_over_one_that_has_appeared() {
    let sandbox = project();
    let mut agent = Agent::start(&sandbox);
    accept(&sandbox, &agent.propose("deep/er/new.rs", NEW));
    let mode = |path: &str| fs::metadata(sandbox.project.join(path)).unwrap().permissions().mode();
    assert_eq!(
        (sandbox.read("project/src/deep/er/new.rs"), mode("src/deep/er/new.rs")),
        (NEW.into(), mode("src/lib.rs"))
    );
    assert_eq!(agent.vote("deep/er/new.rs", "accepted"), "accepted");

    let id = agent.propose("late.rs", NEW);
    sandbox.write("project/src/late.rs", "mine");
    assert_eq!(sandbox.in_terminal(&format!("review accept {id}")).code, 1);
    assert_eq!(sandbox.read("project/src/late.rs"), "mine");
}

#[cfg(unix)]
#[test]
fn nothing_is_written_unless_all_is_as_it_was_shown() {
    type Change = fn(&Sandbox, &mut Agent);
    let changes: [(&str, Change); 6] = [
        ("has changed since", |sandbox, _| drop(sandbox.write("project/src/a/b.rs", "fn by_hand() {}\n"))),
        ("decided or replaced", |_, agent| drop(agent.propose("a/b.rs", "fn swapped() {}\n"))),
        ("a link leads out", |sandbox, _| {
            fs::rename(sandbox.project.join("src/a"), sandbox.project.join("moved")).unwrap();
            symlink("../moved", sandbox.project.join("src/a")).unwrap();
        }),
        ("hard links", |sandbox, _| {
            fs::hard_link(sandbox.project.join("src/a/b.rs"), sandbox.home.join("twin")).unwrap()
        }),
        ("read-only", |sandbox, _| {
            fs::set_permissions(sandbox.project.join("src/a/b.rs"), Permissions::from_mode(0o444)).unwrap()
        }),
        ("damaged", |sandbox, _| {
            let hash = waiting(sandbox)[0]["staged_hash"].as_str().unwrap().to_owned();
            let copy = files_in(sandbox, ".handrail").into_iter().find(|file| file.ends_with(&hash)).unwrap();
            sandbox.write(format!(".handrail/{copy}"), "fn planted() {}\n");
        }),
    ];
    for (why, change) in changes {
        let sandbox = project();
        let file = sandbox.write("project/src/a/b.rs", LIB);
        let mut agent = Agent::start(&sandbox);
        let id = agent.propose("a/b.rs", NEW);
        change(&sandbox, &mut agent);
        let before = sandbox.read(&file);
        let refused = sandbox.in_terminal(&format!("review accept {id}"));
        assert_eq!((refused.code, sandbox.read(&file)), (1, before), "{why}");
        assert_mentions(&refused.stdout, &[why]);
        sandbox.handrail(&["review", "reject", "a/b.rs"]).run().succeeded();
    }
}

/// strace kills it on entering the nth call of each kind that changes a file, until a run gets through.
#[cfg(target_os = "linux")]
#[test]
fn a_kill_at_any_point_of_an_accept_leaves_the_old_file_or_the_new_one() {
    let mut left = Vec::new();
    for call in ["write", "fsync", "/^rename", "/^unlink"] {
        for nth in 1.. {
            let sandbox = project();
            let mut agent = Agent::start(&sandbox);
            let id = agent.propose("lib.rs", NEW);
            let traced = format!(
                "strace -qq -o /dev/null -e trace={call} -e inject={call}:signal=KILL:when={nth} '{}' review accept {id}",
                binary("handrail").display()
            );
            let run = sandbox.command("script").args(["--quiet", "--return", "--command", &traced, "/dev/null"]).run();
            if run.code == 0 {
                break;
            }
            assert_eq!(run.code, 137, "{}", run.stdout);
            let source = sandbox.read("project/src/lib.rs");
            assert!(source == LIB || source == NEW, "killed at {call} {nth}: {source:?}");
            left.push(source == NEW);
            // What Handrail says of it afterwards fits the file.
            assert_eq!(waiting(&sandbox).len(), usize::from(source == LIB), "killed at {call} {nth}");
            assert_eq!(files_in(&sandbox, "project"), ["src/Cart.cs", "src/lib.rs"]);
            if source == LIB {
                accept(&sandbox, &id);
            }
            assert!(steps(&sandbox).iter().any(|step| step["step"] == "accept"));
            assert_eq!(agent.vote("lib.rs", "accepted"), "accepted");
            sandbox.handrail(&["log", "verify"]).run().succeeded();
        }
    }
    assert!(left.contains(&true) && left.contains(&false), "{left:?}");
}

#[cfg(unix)]
#[test]
fn the_user_s_diff_tool_gets_copies_whatever_the_file_is_called() {
    let sandbox = project();
    let name = "it's $(touch made) \"a\".txt";
    sandbox.write(format!("project/src/{name}"), "old\n");
    let tool =
        r#"cat {original} "{staged}" > ~/part; echo saved > {original}; echo saved > {staged}; mv ~/part ~/seen"#;
    sandbox.write(".handrail/config.toml", format!("[review]\ndiff_tool = '{tool}'"));
    let mut agent = Agent::start(&sandbox);
    let id = agent.propose(name, "new\n");
    assert_eq!(agent.on("launch_staged_diff", name)["shown"], true);
    assert_eq!(eventually("the tool", || fs::read_to_string(sandbox.home.join("seen")).ok()), "old\nnew\n");
    assert!(!sandbox.project.join("made").exists());

    sandbox.write(".handrail/config.toml", "[review]\ndiff_tool = 'no-such-tool --wait'");
    let launched = agent.on("launch_staged_diff", name);
    assert_eq!(
        json!([launched["shown"], launched["next"].as_str().unwrap().contains("was not found")]),
        json!([false, true])
    );
    accept(&sandbox, &id);
    assert_eq!(sandbox.read(format!("project/src/{name}")), "new\n");
}
