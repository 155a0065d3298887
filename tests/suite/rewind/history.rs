//! Commits, branches and stashes.

use super::rewind;
use crate::support::sessions::{Session, assert_same, shop, tree};

const STATE: &str = "git for-each-ref refs/heads; git stash list --format='%H %gs'; git status --short --branch";

#[test]
fn dropped_commits_branches_and_stashes_come_back_even_after_git_has_pruned_them() {
    let sandbox = shop();
    sandbox.shell(
        "git branch spike $(git commit-tree -p HEAD -m spike $(git stash create)^{tree})
        git stash push -qm parked src/app.py; echo third > third.txt; git add third.txt; git commit -qm third",
    );
    let (session, files, state) = (Session::new(&sandbox, "one"), tree(&sandbox.project), sandbox.shell(STATE));
    let commands =
        ["git reset -q --hard HEAD~1", "git branch -qD spike", "git stash drop -q", "git checkout -qf spike"];
    for command in commands {
        let ran = session.run(command);
        assert_ne!(sandbox.shell(STATE), state);
        sandbox.shell("git reflog expire --expire-unreachable=now HEAD main; git prune");
        let done = rewind(&sandbox, &[&ran.check]);
        assert_eq!(sandbox.shell(STATE), state, "{command}: {done}");
        assert_same(&sandbox.project, &files);
        sandbox.shell("git fsck --no-dangling");
    }
}

#[test]
fn a_branch_that_has_moved_on_since_stays_and_its_dropped_commits_get_a_branch_of_their_own() {
    let sandbox = shop();
    let was = sandbox.shell("git commit -qam third; git rev-parse HEAD");
    let ran = Session::new(&sandbox, "one").run("git reset -q --hard HEAD~1");
    let now = sandbox.shell("git commit -q --allow-empty -m later; git rev-parse HEAD");
    rewind(&sandbox, &[&ran.check]);
    assert_eq!(sandbox.shell(&format!("git rev-parse HEAD rewind/main-{}", &was[..7])), now + &was);
}
