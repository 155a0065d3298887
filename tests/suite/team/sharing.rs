//! `rules push` and `rules pull`.

use std::os::unix::fs::PermissionsExt;

use super::*;
use crate::support::assert_mentions;

fn map(text: &str) -> String {
    format!("[[rule]]\nid = 'r'\ntext = '{text}'\nresponse = 'stop'\nprograms = ['x']\n")
}

/// The exit code, and each map's result.
#[track_caller]
fn share(sandbox: &Sandbox, words: &str) -> (i32, String) {
    let output = sandbox.handrail(&["rules"]).args(words.split(' ')).arg("--json").run();
    let rows = output.json()["maps"].as_array().unwrap().clone();
    (output.code, rows.iter().map(|row| row["result"].as_str().unwrap()).collect::<Vec<_>>().join(" "))
}

#[test]
fn a_push_lints_first_and_replaces_nothing_unseen() {
    let team = Team::start();
    assert_eq!(Sandbox::new().handrail(&["rules", "pull"]).run().code, 2);
    let (editor, member) = (team.machine_of(&team.server.admin), team.machine_of(&team.member));
    let live = || team.server.admin.key.get("/v1/maps/a/export");
    editor.write("project/maps/a.toml", format!("\u{feff}{}", map("One").replace('\n', "\r\n")));
    let broken = editor.write("project/maps/b.toml", map("Two") + "grantable = true\n");
    let refused = editor.handrail(&["rules", "push", "maps", "--approve"]).run();
    assert_mentions(&(refused.stdout + &refused.stderr), &["b.toml:6", "only a rule that asks", "nothing was pushed"]);
    assert_eq!((refused.code, live().status), (1, 404));
    std::fs::remove_file(broken).unwrap();

    assert_eq!(share(&editor, "push maps"), (0, "drafted".into()));
    assert_eq!(share(&editor, "push maps"), (0, "unchanged".into()));
    assert_eq!(share(&editor, "push maps --approve"), (0, "live".into()));
    assert_eq!(share(&editor, "push maps/a.toml --approve"), (0, "unchanged".into()));
    assert_eq!(live().text, format!("id = \"a\"\n{}", map("One")));

    member.write("project/a.toml", map("Mine"));
    assert_eq!(share(&member, "push a.toml"), (1, "conflict".into()));
    assert_eq!(share(&member, "push a.toml --force --approve"), (1, "refused".into()));
    team.server.push_map(&format!("id = 'a'\n{}", map("From the web")));
    assert_eq!(share(&editor, "push maps --approve"), (0, "behind".into()));
    editor.write("project/maps/a.toml", map("Three"));
    assert_eq!(share(&editor, "push maps --approve"), (1, "conflict".into()));
    assert_mentions(&live().text, &["From the web"]);
    assert_eq!(share(&editor, "push maps --approve --force"), (0, "live".into()));

    // A fresh checkout, as in CI, has seen whatever is in its history.
    let checkout = team.machine_of(&team.server.admin);
    checkout.write("project/a.toml", map("Three"));
    let commit = "git init -q && git add . && git -c user.name=t -c user.email=t@example.com commit -qm one";
    checkout.command("sh").args(["-c", commit]).run().succeeded();
    checkout.write("project/a.toml", map("Four"));
    assert_eq!(share(&checkout, "push . --approve"), (0, "live".into()));
}

#[test]
fn a_pull_loses_no_edit() {
    let team = Team::start();
    let sandbox = team.machine_of(&team.member);
    assert_eq!(share(&sandbox, "pull maps"), (0, "written".into()));
    assert_eq!(sandbox.read("project/maps/release.toml"), RELEASE);
    assert_eq!(share(&sandbox, "pull maps"), (0, "unchanged".into()));

    let real = sandbox.write("elsewhere.toml", RELEASE.replace('\n', "\r\n"));
    std::fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
    std::fs::remove_file(sandbox.project.join("maps/release.toml")).unwrap();
    std::os::unix::fs::symlink(&real, sandbox.project.join("maps/renamed.toml")).unwrap();
    team.server.push_map(&format!("{RELEASE}# two\n"));
    assert_eq!(share(&sandbox, "pull maps"), (0, "written".into()));
    assert_eq!(sandbox.read(&real), format!("{RELEASE}# two\n").replace('\n', "\r\n"));
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);

    let mine = format!("{RELEASE}# mine alone\n");
    sandbox.write(&real, &mine);
    assert_eq!(share(&sandbox, "pull maps"), (0, "kept".into()));
    team.server.push_map(&format!("{RELEASE}# three\n"));
    assert_eq!(share(&sandbox, "pull maps"), (1, "conflict".into()));
    assert_eq!(sandbox.read(&real), mine);
    assert_eq!(share(&sandbox, "pull maps --force"), (0, "written".into()));
    assert_mentions(&files_with(&sandbox, "# mine alone"), &["backups/maps"]);

    sandbox.write("project/other/release.toml", "not [ a map");
    assert_eq!(share(&sandbox, "pull other"), (1, "conflict".into()));
    assert_eq!(sandbox.read("project/other/release.toml"), "not [ a map");
}
