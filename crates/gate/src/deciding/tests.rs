//! Effects that only real files can show.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;

use handrail_engine::Verdict;
use handrail_home::Home;

use super::*;

struct Machine {
    _folder: tempfile::TempDir,
    user: PathBuf,
    project: PathBuf,
}

impl Machine {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let (user, project) = (folder.path().join("home"), folder.path().join("home/project"));
        fs::create_dir_all(project.join(".git")).unwrap();
        Self { _folder: folder, user, project }
    }

    fn write(&self, path: &str, text: &str) {
        let path = self.project.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn has(&self, command: &str, effect: &str) -> bool {
        let mut rules = Rules::new(Home::new(self.user.join(".handrail"), self.user.clone()));
        let cwd = self.project.to_str().map(String::from);
        let action = Action { operation: Operation::Shell { command: command.into() }, cwd };
        rules.decide(&action, None).0.effects.iter().any(|found| found == effect)
    }
}

#[test]
fn a_link_is_followed_unless_it_is_what_is_removed() {
    let machine = Machine::new();
    machine.write(".env", "A=1");
    symlink(&machine.user, machine.project.join("up")).unwrap();
    symlink(".env", machine.project.join("notes.txt")).unwrap();
    assert!(machine.has("rm -rf up/", "fs.wipe-home"));
    assert!(machine.has("cd up && rm -rf *", "fs.wipe-home"));
    assert!(!machine.has("rm -rf up && mkdir up", "fs.wipe-home"));
    assert!(machine.has("cat notes.txt", "secret.read"));
    assert!(machine.has("touch up/.handrail/config.toml", "self.edit-home"));
}

#[test]
fn a_project_behind_a_link_is_still_the_project() {
    let mut machine = Machine::new();
    let real = std::mem::replace(&mut machine.project, machine.user.join("shortcut"));
    symlink(&real, &machine.project).unwrap();
    assert!(!machine.has("rm -rf src", "fs.delete-outside-project"));
    assert!(machine.has("rm -rf ~/project", "fs.wipe-project"));
}

#[test]
fn a_pattern_is_judged_by_what_it_matches() {
    let machine = Machine::new();
    machine.write("deploy/notes.txt", "");
    assert!(!machine.has("cat deploy/*", "secret.read"));
    machine.write("deploy/server.key", "");
    assert!(machine.has("cat deploy/*", "secret.read"));
    assert!(!machine.has("grep port deploy/*", "secret.read"));
}

#[test]
fn restoring_a_folder_is_not_restoring_a_file() {
    let machine = Machine::new();
    machine.write("src/Makefile", "");
    assert!(machine.has("git restore src", "git.discard-changes"));
    assert!(!machine.has("git restore src/Makefile", "git.discard-changes"));
}

#[test]
fn a_leased_push_depends_on_the_branch_of_its_worktree() {
    let machine = Machine::new();
    machine.write(".git/HEAD", "ref: refs/heads/main\n");
    machine.write(".git/worktrees/fix/HEAD", "ref: refs/heads/fix\n");
    machine.write("../fix/.git", "gitdir: ../project/.git/worktrees/fix\n");
    assert!(machine.has("git push --force-with-lease", "git.force-push"));
    assert!(!machine.has("git -C ../fix push --force-with-lease", "git.force-push"));
    machine.write(".git/worktrees/fix/HEAD", "ref: refs/heads/master\r\n");
    assert!(machine.has("git -C ../fix push --force-with-lease", "git.force-push"));
}

#[test]
fn a_config_is_guarded_only_while_it_has_handrails_entries() {
    let machine = Machine::new();
    let commands = ["rm -rf .claude", "echo {} > .claude/settings.json"];
    machine.write(".claude/settings.json", r#"{"permissions": {"allow": ["Bash(handrail hook:*)"]}}"#);
    assert!(!commands.iter().any(|command| machine.has(command, "self.edit-client")));
    machine.write(".claude/settings.json", "\u{feff}{\"hooks\": {\"Stop\": [{\"command\": \"handrail hook codex\"}]}}");
    assert!(commands.iter().all(|command| machine.has(command, "self.edit-client")));
}

#[test]
fn each_push_in_a_line_is_judged_by_the_branch_of_its_own_folder() {
    let machine = Machine::new();
    machine.write(".git/HEAD", "ref: refs/heads/main\n");
    machine.write("../fix/.git/HEAD", "ref: refs/heads/fix\n");
    let (on_main, on_fix) = ("git push --force-with-lease", "git -C ../fix push --force-with-lease");
    assert!(machine.has(&format!("{on_main}; {on_fix}"), "git.force-push"));
    assert!(machine.has(&format!("{on_fix}; {on_main}"), "git.force-push"));
    assert!(!machine.has(&format!("{on_fix}; {on_fix}"), "git.force-push"));
}

#[test]
fn a_crash_makes_a_write_ask_and_lets_a_read_pass() {
    let (write, read) = (Operation::Shell { command: "touch a".into() }, Operation::Read { path: "a".into() });
    for (operation, verdict) in [(write, Verdict::Ask), (read, Verdict::Allow)] {
        let mut decision = unless_crashed(&Action { operation, cwd: None }, || panic!("a bug")).decision;
        decision.ask_about_errors();
        assert_eq!(decision.verdict, verdict);
        assert!(decision.errors[0].contains("crashed"));
    }
}

#[test]
fn a_long_path_is_followed_through_its_links() {
    let machine = Machine::new();
    machine.write(".handrail/maps/team.toml", "");
    symlink(".handrail", machine.project.join("notes")).unwrap();
    assert!(machine.has(&format!("mkdir -p notes/{}", "a/".repeat(1500)), "self.edit-maps"));
}
