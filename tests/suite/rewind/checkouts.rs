//! Submodules and worktrees, with and without a hub.

use super::rewind;
use crate::support::sessions::{Session, assert_same, shop, tree};
use crate::support::{Sandbox, assert_mentions};

fn with_and_without_a_hub(test: impl Fn(&Sandbox, &Session)) {
    for has_hub in [false, true] {
        let sandbox = shop();
        let _hub = has_hub.then(|| sandbox.start_hub());
        let session = Session::new(&sandbox, "one");
        session.run_opaque("true");
        test(&sandbox, &session);
    }
}

#[test]
fn work_in_a_submodule_is_reported_and_comes_back() {
    with_and_without_a_hub(|sandbox, session| {
        sandbox.shell(
            "git init -q ../lib; (cd ../lib; mkdir src; echo a > src/a; echo b > src/b; git add .; git commit -qm lib)
             git -c protocol.file.allow=always submodule -q add ../lib sub; git commit -qm sub sub .gitmodules",
        );
        session.run_opaque("true");
        sandbox.shell("echo words >> sub/src/a; echo notes > sub/new");
        let before = tree(&sandbox.project);
        for (command, said) in [
            ("git -C sub reset -q --hard", "overwrote 1 uncommitted file"),
            ("git submodule -q deinit -f sub", "deleted 2 uncommitted files"),
            ("rm -rf sub", "deleted 2 uncommitted files"),
        ] {
            let ran = if command.starts_with("rm") { session.run(command) } else { session.run_opaque(command) };
            assert_mentions(&ran.said, &[said, "sub/src/a"]);
            assert_eq!(rewind(sandbox, &[&ran.check])["left_out"], serde_json::json!([]), "{command}");
            assert_same(&sandbox.project, &before);
        }
    });
}

#[test]
fn a_removed_worktree_comes_back_whole_and_git_knows_it_again() {
    with_and_without_a_hub(|sandbox, session| {
        sandbox.write(".handrail/config.toml", "[builtin]\nremove-worktree = \"off\"\n");
        for (folder, branch) in [("../beside", "one"), (".worktrees/inside", "two")] {
            sandbox.shell(&format!("git worktree add -q {folder} -b {branch}; echo words > {folder}/new"));
            let before = tree(&sandbox.project.join(folder));
            let ran = session.run(&format!("git worktree remove --force {folder}"));
            assert_mentions(&ran.said, &["deleted 1 uncommitted file"]);
            rewind(sandbox, &[&ran.check]);
            assert_same(&sandbox.project.join(folder), &before);
            assert_eq!(sandbox.shell(&format!("git -C {folder} status -sb")), format!("## {branch}\n?? new\n"));
        }
    });
}

#[test]
fn a_switch_of_branches_loses_nothing_that_was_committed_or_put_back_before_it() {
    with_and_without_a_hub(|sandbox, session| {
        sandbox.shell("git branch other");
        let mut steps = vec![session.run("git add -A && git commit -qm wip"), session.run("git checkout -q other")];
        steps.push(session.run("git checkout -q -"));
        sandbox.shell("touch src/server.js");
        steps.push(session.run("git checkout -q other"));
        for ran in steps {
            assert_eq!(ran.said, "");
        }
    });
}
