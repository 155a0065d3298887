//! Who is told of a loss, and of what.

use crate::support::sessions::{Session, shop};
use crate::support::{Run, assert_mentions};

#[test]
fn the_agent_is_told_when_it_has_destroyed_work_that_it_did_not_make() {
    let sandbox = shop();
    let session = Session::new(&sandbox, "one");
    for (command, words) in [
        ("rm -rf src/wip", "deleted 3 uncommitted files"),
        ("git checkout -- src/server.js", "overwrote 1 uncommitted file"),
        ("cp .env.example .env", "overwrote 1 uncommitted file that your session did not make: .env."),
    ] {
        let ran = session.run(command);
        assert_mentions(&ran.said, &["additionalContext", words, &format!("handrail rewind {}", ran.check)]);
        assert!(!ran.said.contains("permissionDecision"), "{}", ran.said);
    }
    assert_mentions(&session.run_opaque("rm dev.db").said, &["deleted 1 uncommitted file"]);
    let listed = sandbox.handrail(&["rewind"]).run().succeeded().stdout;
    assert_mentions(
        &listed,
        &["Claude Code in project: rm -rf src/wip", "src/wip/cart.js, src/wip/deep/naïve draft.md and src/wip/run.sh"],
    );
    assert_eq!(sandbox.handrail(&["rewind", "--json"]).run().json_lines().len(), 4);
}

#[test]
fn ordinary_work_is_no_loss() {
    let sandbox = shop();
    let session = Session::new(&sandbox, "one");
    let steps = [
        session.write("tmp.py", "print('mine')\n"),
        session.write("tmp.py", "something else\n"),
        session.run("mv tmp.py tmp2.py"),
        session.run("rm tmp2.py"),
        session.run_opaque("echo generated > out.txt"),
        session.run_opaque("rm out.txt"),
        session.run("rm README.md"),
        session.run("rm -rf node_modules dist"),
        session.run("mv src/wip src/done"),
        session.run("sed -i s/orders/all_orders/ src/server.js"),
        session.run_opaque("sed -i 's/(/( /; s/$/;/' src/server.js"),
        session.run("git stash -q"),
        session.run("git stash pop -q"),
        session.run("git add -A && git commit -qm all && git checkout -q HEAD~1"),
    ];
    assert_eq!(steps.iter().map(|ran| ran.said.as_str()).collect::<Vec<_>>(), [""; 14]);
    assert_eq!(sandbox.handrail(&["rewind", "--json"]).run().succeeded().stdout, "");
}

#[test]
fn an_edit_that_guts_a_file_is_a_loss_and_a_move_with_an_edit_is_none() {
    let sandbox = shop();
    let session = Session::new(&sandbox, "one");
    sandbox.write("project/notes.md", "what the customer said\nand what we promised\n");
    assert_eq!(session.run("mkdir docs && mv notes.md docs/ && echo '# Title' >> docs/notes.md").said, "");
    sandbox.write("project/plan.md", "what the customer said\nand what we promised\n");
    assert_mentions(&session.run("sed -i 's/.*//' plan.md").said, &["overwrote 1 uncommitted file"]);
}

#[test]
fn a_tracked_file_in_an_ignored_build_folder_is_work() {
    let sandbox = shop();
    sandbox.shell("echo one > dist/run.sh; git add -f dist/run.sh; git commit -qm run; echo words >> dist/run.sh");
    assert_mentions(&Session::new(&sandbox, "one").run("rm dist/run.sh").said, &["deleted 1 uncommitted file"]);
}

#[test]
fn the_agent_is_told_of_a_loss_that_was_too_large_to_save() {
    let sandbox = shop();
    sandbox.shell("truncate -s 20M dev.db");
    let said = Session::new(&sandbox, "one").run_opaque("rm dev.db").said;
    assert_mentions(&said, &["destroyed dev.db", "has no copy, because it is too large"]);
    assert!(!said.contains("saved a copy"), "{said}");
}
