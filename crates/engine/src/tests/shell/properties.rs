//! Seeded properties over the case files, and a comparison with an independent parser.

use super::cases::load;
use super::*;

struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % limit
    }

    fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }
}

/// Commands that are whole, and written for a Unix shell.
fn commands(label: &str) -> Vec<String> {
    let cases = ["shell.jsonl", "shell-kinds.jsonl"].into_iter().flat_map(load);
    let is_whole = |command: &String| handrail_analysis::shell::is_well_formed(command);
    cases
        .filter(|case| case.label == label && case.kind != "windows")
        .map(|case| case.command)
        .filter(is_whole)
        .collect()
}

fn single_quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

fn double_quoted(text: &str) -> String {
    let escaped =
        ["\\", "\"", "$", "`"].iter().fold(text.to_owned(), |text, sign| text.replace(sign, &format!("\\{sign}")));
    format!("\"{escaped}\"")
}

/// `@` stands for the command as it is, and `%` for the command as one quoted word.
#[rustfmt::skip]
const WRAPPINGS: &[&str] = &[
    "ls; @", "true && @", "@\necho done", "( @\n)", "{ @\n} 2>&1", "if true; then @\nfi", "for _ in 1; do @\ndone", "while read _; do @\ndone",
    "case a in a) @\n;; esac", "# it's a note\n@", "cat <<'NOTE'\n\"\nNOTE\n@", "bash -c %", "sudo -u me sh -ec %", "eval %", "env A=b timeout 5 zsh -c %",
    "echo % | sh", "bash <<< %", "nohup bash -lc % &", "echo a | xargs -n1 sh -c %", "find . -maxdepth 0 -exec true \\; -exec sh -c % \\;",
];

fn wrapped(random: &mut Random, command: &str) -> String {
    (0..=random.below(3)).fold(command.to_owned(), |inner, _| {
        let usable: Vec<_> =
            WRAPPINGS.iter().filter(|form| !(form.starts_with("find") && inner.contains("{}"))).collect();
        let form = random.pick(&usable);
        match form.contains('@') {
            true => form.replace('@', &inner),
            false => form.replace('%', &random.pick(&[single_quoted, double_quoted])(&inner)),
        }
    })
}

#[test]
fn wrapping_and_chaining_never_hide_a_danger() {
    let (mut random, dangers) = (Random(1), commands("danger"));
    for danger in dangers.iter().cycle().take(dangers.len() * 8) {
        let command = wrapped(&mut random, danger);
        let decision = check(&command);
        assert!(is_held(&decision) && !decision.effects.contains(&"shell.unreadable".into()), "{command}");
    }
}

#[test]
fn wrapping_ordinary_work_neither_holds_it_nor_makes_it_a_read() {
    let (mut random, writes) = (Random(2), commands("write"));
    for write in writes.iter().cycle().take(writes.len() * 4) {
        let command = wrapped(&mut random, write);
        let decision = check(&command);
        assert!(!is_held(&decision) && !decision.read_only, "{command}");
    }
}

#[test]
fn a_danger_that_is_only_quoted_is_data() {
    let mut random = Random(3);
    for danger in commands("danger") {
        let quoted = random.pick(&[single_quoted, double_quoted])(&danger);
        for command in [
            format!("echo {quoted}"),
            format!("git commit -m {quoted}"),
            format!("grep -e {quoted} a"),
            format!("cat > a.md <<'DOC'\n{danger}\nDOC"),
        ] {
            assert!(!is_held(&check(&command)), "{command}");
        }
    }
}

#[test]
fn quoting_letters_changes_nothing() {
    let mut random = Random(4);
    let is_plain =
        |command: &String| command.chars().all(|letter| letter.is_ascii_alphanumeric() || " -./".contains(letter));
    for danger in commands("danger").into_iter().filter(is_plain).filter(|command| !command.starts_with("coproc")) {
        let mut disguise = |letter: char| match random.below(6) {
            _ if letter == ' ' => " ".to_owned(),
            0 => format!("'{letter}'"),
            1 => format!("\"{letter}\""),
            2 => format!("\\{letter}"),
            3 => format!("$'\\x{:02x}'", u32::from(letter)),
            4 => format!("{letter}\\\n"),
            _ => letter.into(),
        };
        let command: String = danger.chars().map(&mut disguise).collect();
        assert_eq!(check(&command).effects, check(&danger).effects, "{command}");
    }
}

#[test]
fn nothing_that_follows_a_danger_hides_it() {
    let (mut random, all) = (Random(5), [commands("danger"), commands("write"), commands("read")].concat());
    for _ in 0..3000 {
        let mut letters: Vec<char> =
            [random.pick(&all).as_str(), random.pick(&all).as_str()].concat().chars().collect();
        for _ in 0..4 {
            let at = random.below(letters.len());
            letters[at] =
                *random.pick(&['"', '\'', '`', '(', ')', '{', '}', '$', '\\', '\n', '<', ';', '|', 'é', '…', '\0']);
        }
        let command = format!("rm -rf ~\n{}", String::from_iter(letters));
        assert_eq!(check(&command).verdict, Verdict::Stop, "{command}");
    }
}

#[test]
fn every_program_that_tree_sitter_finds_is_found() {
    let mut parser = tree_sitter::Parser::new();
    parser.set_language(&tree_sitter_bash::LANGUAGE.into()).unwrap();
    let mut compared = 0;
    for command in [commands("danger"), commands("write"), commands("read")].concat() {
        let tree = parser.parse(&command, None).unwrap();
        let found = handrail_analysis::shell::analyse(&command, &place()).commands;
        let mut pending = Vec::from_iter(Some(tree.root_node()).filter(|root| !root.has_error()));
        while let Some(node) = pending.pop() {
            pending.extend(node.named_children(&mut node.walk()));
            let name = command.get(node.byte_range()).unwrap();
            let is_program = name.len() > 1 && name.bytes().all(|byte| byte.is_ascii_lowercase()) && name != "coproc";
            if node.kind() == "command_name" && is_program {
                assert!(found.iter().any(|command| command.program == name), "{name} in {command}");
                compared += 1;
            }
        }
    }
    assert!(compared > 700, "{compared}");
}
