//! Whatever a script or a file of tasks says, reading it ends, and hides nothing that the typed line does.

use std::sync::LazyLock;

use handrail_analysis::{Action, Facts, Need, Operation, Script, parse_knowing, shell, tool};
use handrail_base::paths::Place;

use crate::map::{Map, Source};
use crate::{Verdict, builtin, decide, map};

static BUILTIN: LazyLock<Map> = LazyLock::new(|| map::read("builtin.toml", builtin::TEXT, Source::Builtin).unwrap());

/// Each kind of file, with a command that runs it.
const KINDS: [(&str, &str); 10] = [
    ("x.sh", "sh x.sh a"),
    ("Makefile", "make a"),
    ("justfile", "just a"),
    ("Taskfile.yml", "task a"),
    ("mise.toml", "mise run a"),
    ("package.json", "npm run a"),
    ("x.py", "python x.py a"),
    ("x.js", "node x.js a"),
    ("x.rb", "ruby x.rb a"),
    ("x.sql", "psql -f x.sql"),
];

/// The gate's loop, on a disk that has only this file.
fn verdict(command: String, name: &str, text: &str, is_established: bool) -> Verdict {
    let (project, home) = ("/home/user/project".to_owned(), "/home/user".to_owned());
    let file = format!("{project}/{name}");
    let place =
        Place { cwd: project.clone(), project, handrail_home: format!("{home}/.handrail"), home, ..Place::default() };
    let action = Action { operation: Operation::Shell { command }, cwd: None };
    let mut facts = Facts::default();
    facts.established.insert(file.clone(), is_established);
    for _ in 0..600 {
        let parsed = parse_knowing(&action, &place, &tool::Settings::default(), &facts);
        let known = facts.scripts.len();
        for need in parsed.needs_to_parse() {
            let Need::Script(path) = need else { continue };
            let script = (path == file).then(|| Script::Text(shell::without_marks(text).into()));
            facts.scripts.insert(path, script);
        }
        if facts.scripts.len() == known {
            return decide(&parsed, [&*BUILTIN], &facts).verdict;
        }
    }
    panic!("it asks for files without end");
}

pub fn check(input: &[u8]) {
    let Ok(text) = str::from_utf8(input) else { return };
    for (name, command) in KINDS {
        let [committed, new] = [true, false].map(|it| verdict(format!("{command}; rm -rf ~"), name, text, it));
        assert_eq!(committed, Verdict::Stop, "as a committed {name}, it hides a danger after it");
        assert!(new.blocks(), "as a new {name}, it hides a danger after it");
    }
}

#[test]
fn it_holds_for_what_was_found() {
    for text in ["a: b\n\t$(MAKE) a\nb: a\n", "X = $(X)\na:\n\t$(X)", "rm() { :; }; exit", "tasks: {a: [task: a]}"] {
        check(text.as_bytes());
    }
    assert_eq!(verdict("make a".into(), "Makefile", "a:\n\trm -rf ~\n", true), Verdict::Stop);
}
