//! What a checkpoint has in it.

use serde_json::json;

use super::rewind;
use crate::support::mcp::{Guard, call, text};
use crate::support::sessions::{Session, assert_same, shop, tree};
use crate::support::{Run, Sandbox, assert_mentions, is_private, tool};

const DESTROYING: [&str; 19] = [
    "rm -rf src/wip",
    "rm src/wip/*.js scratch.txt dev.db",
    "cd src && rm -r wip/deep/ README.md || true",
    "git checkout -- src/server.js",
    "git restore .",
    "cp .env.example .env",
    "cp README.md src/wip/link",
    "cp README.md Notes",
    "cp -r src/wip copy",
    "mkdir -p new/deep && touch new/deep/file",
    "mv scratch.txt src/new.py",
    "mv src/wip src/done",
    "echo > src/server.js",
    "sed -i s/route/path/ src/server.js",
    "truncate -s 0 dev.db",
    "chmod -R 700 src",
    "find src -name '*.py' -delete",
    "git clean -fd",
    "rm -rf src && echo file > src",
];

fn brings_back_every_byte_and_mode(sandbox: &Sandbox) {
    let (session, before) = (Session::new(sandbox, "one"), tree(&sandbox.project));
    for (command, is_opaque) in DESTROYING
        .into_iter()
        .filter(|command| cfg!(unix) || !command.starts_with("chmod"))
        .flat_map(|command| [(command, false), (command, true)])
    {
        let ran = if is_opaque { session.run_opaque(command) } else { session.run(command) };
        assert_ne!(tree(&sandbox.project), before, "{command}");
        let done = rewind(sandbox, &[&ran.check]);
        assert_eq!(crate::support::sessions::differing(&tree(&sandbox.project), &before), [""; 0], "{command}: {done}");
    }
}

#[test]
fn with_no_hub_each_way_of_destroying_work_is_undone() {
    brings_back_every_byte_and_mode(&shop());
}

#[test]
fn with_a_hub_each_way_of_destroying_work_is_undone() {
    let sandbox = shop();
    let hub = sandbox.start_hub();
    brings_back_every_byte_and_mode(&sandbox);
    if !cfg!(target_os = "linux") {
        return;
    }
    // Folders that came back are followed from the next checkpoint on.
    Session::new(&sandbox, "one").run_opaque("true");
    let watches = sandbox.shell(&format!("cat /proc/{}/fdinfo/* | grep -c '^inotify'", hub.child.id()));
    assert!(watches.trim().parse::<usize>().unwrap() >= 5, "the hub follows the project");
}

#[test]
fn a_write_just_before_the_call_is_in_the_hubs_checkpoint_also_after_a_flood_of_them() {
    let sandbox = shop();
    let _hub = sandbox.start_hub();
    let session = Session::new(&sandbox, "one");
    session.run_opaque("true");
    let writes =
        ["echo 1 > src/new.py", "mkdir -p a/b; echo 2 > a/b/c", "mv a z", "echo 3 > README.md; git commit -qam 3"];
    for write in writes.into_iter().chain(["for n in $(seq 9000); do : > z/$n; done; rm z/[0-9]*; echo 4 > z/b/c"]) {
        sandbox.shell(write);
        let before = tree(&sandbox.project);
        rewind(&sandbox, &[&session.run_opaque("rm -rf src a z README.md").check]);
        assert_same(&sandbox.project, &before);
    }
}

#[test]
fn named_paths_are_saved_outside_the_project_and_a_project_needs_no_repository() {
    let sandbox = Sandbox::new();
    sandbox.write("project/notes/a.txt", "a");
    sandbox.write("other/plan.txt", "the plan");
    let (session, before) = (Session::new(&sandbox, "one"), tree(&sandbox.project));
    let steps = [session.run_opaque("rm -r notes"), session.run("echo > ../other/plan.txt")];
    steps.iter().for_each(|ran| drop(rewind(&sandbox, &[&ran.check])));
    assert_same(&sandbox.project, &before);
    assert_eq!(sandbox.read("other/plan.txt"), "the plan");
}

#[test]
fn a_nested_checkout_comes_back_with_its_history_and_dependencies_do_not() {
    let sandbox = shop();
    sandbox.shell("mkdir lib; cd lib; git init -q; echo 1 > a; git add a; git commit -qm only; echo 2 > a");
    let before = tree(&sandbox.project);
    let ran = Session::new(&sandbox, "one").run_opaque("rm -rf lib node_modules dist");
    rewind(&sandbox, &[&ran.check]);
    assert_eq!(sandbox.shell("git -C lib log --format=%s; git -C lib status --short"), "only\n M a\n");
    let gone = before.keys().filter(|path| sandbox.project.join(path).symlink_metadata().is_err());
    assert!(
        gone.clone().count() > 0 && gone.clone().all(|it| it.starts_with("node_modules") || it.starts_with("dist"))
    );
}

#[test]
fn a_committed_file_comes_back_with_the_line_ends_that_git_gave_it() {
    let sandbox = shop();
    sandbox.shell("echo '*.bat eol=crlf' > .gitattributes; echo go > a.bat; git add -A; git commit -qm bat");
    sandbox.shell("rm a.bat; git checkout -q a.bat; sleep 0.1; git status");
    rewind(&sandbox, &[&Session::new(&sandbox, "one").run_opaque("rm a.bat").check]);
    assert_eq!(sandbox.read("project/a.bat"), "go\r\n");
}

#[test]
fn a_partial_checkpoint_says_what_it_left_out() {
    let sandbox = shop();
    sandbox.shell("truncate -s 17M big.db");
    let ran = Session::new(&sandbox, "one").run_opaque("rm big.db dev.db");
    let done = rewind(&sandbox, &[&ran.check]);
    assert_eq!(done["left_out"], json!([{"path": "big.db", "why": "it was not saved, because it is too large"}]));
    assert!(sandbox.project.join("dev.db").exists());
}

#[test]
fn the_guard_saves_what_a_real_server_overwrites_and_tells_the_model() {
    let sandbox = shop();
    let (server, before) = (tool("agents/node_modules/.bin/mcp-server-filesystem"), tree(&sandbox.project));
    let mut guard = Guard::start(&sandbox, &[], &[server.to_str().unwrap(), sandbox.project.to_str().unwrap()]);
    guard.client.initialize();
    let arguments = json!({"path": sandbox.project.join("src/wip/run.sh"), "content": "other"});
    let said = text(&guard.client.request(call(1, "write_file", arguments)));
    let check = sandbox.last_check();
    assert_mentions(
        &said,
        &["Successfully wrote", "overwrote 1 uncommitted file", &format!("handrail rewind {check}")],
    );
    rewind(&sandbox, &[&check]);
    assert_same(&sandbox.project, &before);
}

#[test]
fn saving_writes_only_in_a_private_store_that_removal_offers_to_delete() {
    let sandbox = shop();
    let (history, store) = (tree(&sandbox.project.join(".git")), sandbox.home.join(".handrail/checkpoints"));
    Session::new(&sandbox, "one").run_opaque("rm .env");
    assert_same(&sandbox.project.join(".git"), &history);
    assert!(is_private(&store) && is_private(&store.join("current.pack")));
    assert_mentions(
        &sandbox.handrail(&["undo", "--all"]).run().stdout,
        &["checkpoints are kept", "--delete-checkpoints"],
    );
    assert!(store.exists());
    sandbox.handrail(&["undo", "--all", "--delete-checkpoints"]).run().succeeded();
    assert!(!store.exists());

    sandbox.write(".handrail/config.toml", "[checkpoints]\nenabled = false\n");
    assert_eq!(Session::new(&sandbox, "one").run("rm scratch.txt").said, "");
    assert!(!store.exists());
}
