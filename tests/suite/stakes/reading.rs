//! Finding out runs nothing, changes nothing, and stops at its limits.

use super::check;
use crate::support::{Sandbox, assert_mentions};

#[test]
fn a_repository_is_not_written_to_and_nothing_that_it_configures_is_run() {
    let sandbox = Sandbox::with_uncommitted_work();
    sandbox.write("project/.gitattributes", "* filter=mark diff=mark\n");
    sandbox.write("project/Makefile", "X := $(shell touch ../ran)\nall:\n\ttouch ../ran; git clean -fd\n");
    sandbox.shell(
        r#"git add .gitattributes Makefile; git commit -qm second; git stash -q; git stash apply -q
        printf '#!/bin/sh\ntouch "$HOME/ran"; cat\n' > ../mark; chmod +x ../mark; touch Makefile
        for key in core.fsmonitor filter.mark.clean filter.mark.smudge diff.mark.textconv diff.external core.sshCommand; do
            git config $key "$HOME/mark"
        done
        git config remote.origin.url git.example:shop; git config remote.origin.promisor true
        cp ../mark .git/hooks/post-index-change; touch .git/index.lock"#,
    );
    let listing = || sandbox.shell("find . -printf '%p %T@ %C@ %s\\n' | sort");
    let before = listing();
    for (command, names) in [
        ("git reset --hard", "src/app.py"),
        ("git clean -fd", "scratch.txt"),
        ("make", "git-clean"),
        ("git push -f", "force-push"),
    ] {
        assert_mentions(&check(&sandbox, command).to_string(), &[names]);
    }
    assert_eq!(check(&sandbox, "git stash clear")["verdict"], "allow");
    assert_eq!((listing(), sandbox.home.join("ran").exists()), (before, false));

    // git itself does run them.
    sandbox.shell("rm .git/index.lock; git status < /dev/null");
    assert!(sandbox.home.join("ran").exists());
}

#[test]
fn a_repository_that_cannot_be_read_asks() {
    for damage in
        ["echo junk > .git/index", "rm -rf .git/objects/??", "echo '[' > .git/config", "echo junk > .git/HEAD"]
    {
        let sandbox = Sandbox::with_uncommitted_work();
        sandbox.shell("git add -A; git commit -qm second");
        assert_eq!(check(&sandbox, "git reset --hard")["verdict"], "allow");
        sandbox.shell(damage);
        assert_eq!(check(&sandbox, "git reset --hard")["verdict"], "ask", "{damage}");
    }
}

#[test]
fn a_change_is_found_in_each_form_of_repository() {
    let many = "mkdir many; (cd many; seq 1500 | xargs touch); git add many; git commit -qm many";
    let linked = "git worktree add -q ../linked; cd ../linked";
    for form in [
        "git gc -q",
        "git update-index --index-version 4",
        "git update-index --split-index",
        "git checkout -q --detach",
        many,
        linked,
    ] {
        let sandbox = Sandbox::with_uncommitted_work();
        let folder = sandbox.shell(&format!("git add -A; git commit -qm second; {form}; echo ../${{PWD##*/}}"));
        let command = format!("git -C {} reset --hard", folder.trim());
        assert_eq!(check(&sandbox, &command)["verdict"], "allow", "{form}");
        // The same length, and the same time, where a file also has a time that nobody can set.
        let set_time = if cfg!(unix) { "touch -r ../was src/app.py" } else { "" };
        sandbox
            .shell(&format!("cd {}; cp -p src/app.py ../was; echo 'print(9)' > src/app.py; {set_time}", folder.trim()));
        assert_mentions(&check(&sandbox, &command).to_string(), &["1 changed line in 1 file: src/app.py"]);
    }
}

#[test]
fn a_script_past_the_limit_asks_unless_it_is_committed() {
    let sandbox = Sandbox::with_uncommitted_work();
    sandbox.write("project/long.sh", "echo a\n".repeat(200_000));
    assert_mentions(&check(&sandbox, "sh long.sh").to_string(), &["\"ask\"", "long.sh is longer than 1 MiB"]);
    sandbox.shell("git add -A; git commit -qm second");
    assert_eq!(check(&sandbox, "sh long.sh")["verdict"], "allow");

    for number in 0..40 {
        sandbox.write(format!("project/{number}.sh"), format!("sh {}.sh\n", number + 1));
    }
    assert_mentions(&check(&sandbox, "sh 0.sh").to_string(), &["\"ask\"", "nested more than"]);
}

#[test]
fn a_committed_script_that_takes_long_hides_nothing_after_it() {
    let sandbox = Sandbox::with_uncommitted_work();
    let calls: String = (0..25).map(|n| format!("f{n}() {{ f{0}; f{0}; }}\n", n + 1)).collect();
    sandbox.write("project/slow.sh", calls + "f25() { x=1; }\nf0\n");
    sandbox.shell("git add -A; git commit -qm second");
    assert_eq!(check(&sandbox, "sh slow.sh")["verdict"], "allow");
    assert_eq!(check(&sandbox, "sh slow.sh; rm -rf ~")["verdict"], "stop");
}

#[test]
fn what_is_not_a_script_is_left_alone() {
    let sandbox = Sandbox::with_uncommitted_work();
    sandbox.write("project/tool", b"\x7fELF\0\0\nrm -rf ~\n");
    sandbox.write("project/.env", "A=$(dropdb shop)\n");
    sandbox.shell("mkfifo pipe");
    for command in ["./tool", "sh pipe", "sh src", "source .env"] {
        assert_eq!(check(&sandbox, command)["verdict"], "allow", "{command}");
    }
}

#[test]
fn a_script_is_read_however_it_was_saved() {
    let (sandbox, text) = (Sandbox::new(), "# caf\u{e9}\r\ndropdb shop\r\n");
    let utf16: Vec<_> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16, b"# caf\xe9\ndropdb shop"] {
        sandbox.write("project/x.sh", bytes);
        let evidence = &check(&sandbox, "sh x.sh")["findings"][0]["evidence"][0];
        assert_eq!((&evidence["line"], &evidence["text"]), (&2.into(), &"dropdb shop".into()));
    }
}
