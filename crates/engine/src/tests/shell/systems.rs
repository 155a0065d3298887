//! Actions as they come on Windows and macOS.

use handrail_analysis::FileEdit;

use super::*;

fn place_in(home: &str) -> Place {
    let project = format!("{home}/project");
    Place { cwd: project.clone(), project, ..place_with_home(home) }
}

#[test]
fn git_bash_gets_the_verdicts_of_linux() {
    let windows = place_in("C:/Users/user");
    let mut wrong = Vec::new();
    let files = ["", "-kinds", "-everyday", "-mixed", "-ecosystems"].map(|name| format!("shell{name}.jsonl"));
    for cases::Case { command, label, .. } in files.iter().flat_map(|file| cases::load(file)) {
        let decision = check_at(&command.replace("/home/user", "/c/Users/user"), &windows);
        let differs_on_reading =
            decision.read_only != (label == "read") && decision.read_only != check(&command).read_only;
        if is_held(&decision) != (label == "danger") || differs_on_reading {
            wrong.push(format!("{label} {command:?} {:?}", decision.effects));
        }
    }
    assert!(wrong.is_empty(), "{} wrong:\n{}", wrong.len(), wrong.join("\n"));
}

#[test]
fn handrails_home_is_guarded_in_every_spelling() {
    let place = place_in("C:/Users/user");
    for home in ["/c/Users/user", r"\\?\c:\users\USER", r"\Users\user", r"\\localhost\c$\Users\user."] {
        let decision = check_at(&format!("echo x > '{home}/.handrail./config.toml'"), &place);
        assert!(decision.effects.contains(&"self.edit-home".into()), "{home}: {:?}", decision.effects);
    }
}

fn breaks(selector: &str, path: &str, home: &str) -> bool {
    let text = format!("id = 'm'\nname = 'M'\n[[rule]]\nid = 'r'\ntext = 'No.'\nresponse = 'stop'\n{selector}");
    let map = map::read("m.toml", &text, Source::Builtin).unwrap();
    let edit = FileEdit { path: path.into(), content: Some(String::new()), ..FileEdit::default() };
    let (action, place) = (Action { operation: Operation::Edit(edit), cwd: None }, place_in(home));
    is_held(&crate::decide(&handrail_analysis::parse(&action, &place), [&map], &Facts::default()))
}

#[test]
fn a_path_rule_reads_as_its_system_does() {
    for (selector, path, home) in [
        ("paths = ['src/generated/**']", "/c/Users/user/project/src/generated/a.rs", "C:/Users/user"),
        ("paths = ['src/generated/**']", r"SRC\Generated.\a.rs", "//files/homes/user"),
        ("paths = ['/etc/**']", "/private/etc/hosts", "/Users/user"),
        ("paths = ['/private/var/db']", "/var/db/a", "/Users/user"),
        ("when = 'path == \"src/a.rs\"'", "/users/USER/Project/src/a.rs", "/Users/user"),
    ] {
        assert!(breaks(selector, path, home), "{selector}");
        assert!(!breaks(selector, "docs/a.md", home), "{selector}");
        assert!(!breaks(selector, path, "/home/user"), "{selector} on Linux");
    }
}
