//! The user's check command.

use serde_json::json;

use super::{Agent, LIB, accept, files_in, project, waiting};
use crate::support::{Run, assert_mentions};

#[cfg(unix)]
#[test]
fn a_check_sees_the_snapshots_in_a_copy_of_the_project_and_blocks_nothing() {
    let sandbox = project();
    sandbox.command("git").args(["init", "--quiet"]).run().succeeded();
    sandbox.write("project/.gitignore", "node_modules\nbuilt\n");
    sandbox.write("project/node_modules/unit/index.js", "module.exports = 'kg';");
    sandbox.write("project/src/weight.js", "module.exports = 1;\n");
    sandbox.write("project/src/gone.js", "");
    sandbox.write("project/main.js", "console.log(require('@own/weight').toFixed(1), require('unit'));");
    std::os::unix::fs::symlink(sandbox.project.join("src/lib.rs"), sandbox.project.join("src/alias.rs")).unwrap();
    std::fs::create_dir(sandbox.project.join("node_modules/@own")).unwrap();
    std::os::unix::fs::symlink("../../src/weight.js", sandbox.project.join("node_modules/@own/weight.js")).unwrap();
    let before = files_in(&sandbox, "project/src");
    let mut agent = Agent::with(
        &sandbox,
        &["--check", "ls; echo run >> built; cat built; echo spoilt > alias.rs; node ../main.js"],
    );

    agent.propose("weight.js", "module.exports = require('./base') + 1;\n");
    let failed = waiting(&sandbox)[0]["check"].clone();
    assert_eq!(json!([failed["passed"], failed["ending"]]), json!([false, "exited with 1"]));
    let place = sandbox.project.join("src/weight.js");
    assert_mentions(
        failed["output"].as_str().unwrap(),
        &["Cannot find module './base'", place.to_str().unwrap(), "gone.js"],
    );
    assert_eq!((files_in(&sandbox, "project/src"), sandbox.read("project/src/lib.rs")), (before, LIB.into()));

    std::fs::remove_file(sandbox.project.join("src/gone.js")).unwrap();
    agent.call("submit_file", json!({"path": "base.js", "content": "module.exports = 41;\n"}));
    let check = agent.on("stage_candidate_for_review", "base.js")["check"].clone();
    assert_eq!(check["passed"], true, "{check}");
    // What the last check built is still there, and what the project has lost is not.
    assert_mentions(check["output"].as_str().unwrap(), &["run\nrun\n42.0 kg"]);
    assert!(!check["output"].as_str().unwrap().contains("gone.js"));
    assert_mentions(
        &sandbox.handrail(&["review", "show", "weight.js"]).run().stdout,
        &["exited with 1", "Cannot find module"],
    );
    accept(&sandbox, waiting(&sandbox)[0]["id"].as_str().unwrap());

    let left_in = |folder| sandbox.home.join(".handrail/cache").join(folder).read_dir().unwrap().count();
    assert_eq!(left_in("review"), 3, "the copy, its log and its lock");
    sandbox.in_terminal("review unwatch src").succeeded();
    assert_eq!([left_in("review"), left_in("discarded")], [0, 0]);
    assert_eq!(sandbox.read("project/node_modules/unit/index.js"), "module.exports = 'kg';");
}

#[cfg(unix)]
#[test]
fn a_check_that_hangs_is_stopped_and_a_long_output_is_cut() {
    let sandbox = project();
    let mut agent = Agent::with(&sandbox, &["--check", "sleep 600", "--check-timeout", "1"]);
    agent.propose("a.txt", "a");
    assert_eq!(waiting(&sandbox)[0]["check"]["ending"], "was stopped after 1 s");
    Agent::with(&sandbox, &["--check", "seq 100000"]).propose("a.txt", "b");
    let output = waiting(&sandbox)[0]["check"]["output"].as_str().unwrap().to_owned();
    assert!(
        output.starts_with("1\n2\n")
            && output.contains("more bytes]")
            && output.ends_with("100000\n")
            && output.len() < 20_000
    );
}

#[cfg(unix)]
#[test]
fn the_copy_follows_every_kind_of_change_on_either_side() {
    let sandbox = project();
    let shell = |line: &str| sandbox.command("sh").args(["-ec", line]).run().succeeded().stdout;
    shell(
        "git init -q; echo 'node_modules\nbuilt' > .gitignore; mkdir -p a/b vendor node_modules/one; echo 1 > a/b/c; echo v > vendor/v",
    );
    // It lists the copy, and then changes it as a formatter or a careless build would.
    let list = "find . -name .git -prune -o -name note.txt -o -path './node_modules/*/*' -o -name built -prune -o -print \
        | sort | while read f; do echo $f $(test -f $f && stat -L -c %a $f && cksum < $f); done";
    let check = format!(
        "cd ..; {list}; echo x >> src/lib.rs; rm -rf vendor/v; mkdir -p stray/deep built; touch stray/deep/file"
    );
    let mut agent = Agent::with(&sandbox, &["--check", &check]);
    for (round, change) in [
        "true",
        "echo 2 > a/b/c",
        "mkdir -p new/deep; echo 1 > new/deep/file",
        "echo 2 > new/deep/file; chmod +x a/b/c",
        "mv new a/moved",
        "echo 3 > a/moved/deep/file",
        "rm -r a/b; echo now a file > a/b",
        "rm a/b; mkdir a/b; touch a/b/again",
        "mkdir node_modules/two; rmdir node_modules/one",
        "echo hidden > a/.gitignore; mkdir a/hidden",
        // More events than the system queues.
        "cd a; seq 20000 | xargs touch; seq 20000 | xargs rm; echo late > b/again",
        "echo 4 > a/moved/deep/file",
    ]
    .into_iter()
    .enumerate()
    {
        shell(change);
        agent.call("submit_file", json!({"path": "note.txt", "content": format!("{round}\n")}));
        let check = agent.on("stage_candidate_for_review", "note.txt")["check"].clone();
        assert_eq!(check["output"], shell(list).replace("./a/hidden\n", ""), "after `{change}`");
    }
    shell("rm a/.gitignore");
    agent.call("submit_file", json!({"path": "note.txt", "content": "last\n"}));
    assert_mentions(
        agent.on("stage_candidate_for_review", "note.txt")["check"]["output"].as_str().unwrap(),
        &["./a/hidden"],
    );
}
