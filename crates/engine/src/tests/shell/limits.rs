//! Very long and very deep commands end, on a small stack, and never hide a danger.

use super::*;

const MIB: usize = 1 << 20;

fn check_on_small_stack(command: String) -> Decision {
    std::thread::Builder::new().stack_size(2 * MIB).spawn(move || check(&command)).unwrap().join().unwrap()
}

fn is_unreadable(decision: &Decision) -> bool {
    decision.effects.iter().any(|effect| effect == "shell.unreadable")
}

#[test]
fn one_byte_over_a_mebibyte_is_unreadable() {
    let command = |length: usize| format!("echo {}", "a".repeat(length - 5));
    assert!(check(&command(MIB)).read_only);
    let over = check(&command(MIB + 1));
    assert!(is_unreadable(&over) && is_held(&over) && !over.read_only);
    assert_eq!(over.findings[0].cannot_tell.as_deref(), Some("it is longer than 1 MiB"));
}

#[test]
fn nesting_is_read_to_32_levels() {
    for (open, close) in
        [("echo $(", ")"), ("( ", " )"), ("{ ", "; }"), ("if true; then ", "; fi"), ("nice ", ""), ("eval ", "")]
    {
        let nested =
            |levels| check_on_small_stack(format!("{}git reset --hard{}", open.repeat(levels), close.repeat(levels)));
        let within = nested(32);
        assert!(within.effects.contains(&"git.reset-hard".into()) && !is_unreadable(&within), "{open}");
        assert!(is_unreadable(&nested(33)), "{open}");
    }
}

#[test]
fn a_long_ordinary_command_is_not_held() {
    let document = format!("cat > notes.md <<EOF\n{}EOF", "never `echo` rm -rf ~ in $PWD\n".repeat(20_000));
    for command in [document, "mkdir -p a && ".repeat(20_000) + "ls", format!("rm -f {}", "src/a.o ".repeat(20_000))] {
        assert!(!is_held(&check_on_small_stack(command)));
    }
}

#[test]
fn the_walk_ends_after_25_000_commands_or_paths() {
    for (start, unit) in [("", "a;"), ("rm ", "a "), ("curl ", "a ")] {
        let command = format!("{start}{}", unit.repeat(30_000));
        let analysis = handrail_analysis::shell::analyse(&command, &place());
        assert!(analysis.unreadable.is_some() && analysis.commands.len() + analysis.paths.len() < 25_010, "{start}");
    }
}

#[rustfmt::skip]
const UNITS: &[&str] = &[
    "(", "((", "$(", "${", "${a:-", "`", "\"", "'", "{", "{a,b}", "{a,", "a|", "a&&", "a;", "a ", "<<A ", "<<A\n", "cat <<A\n$(", "a=(", "a=$a$a;",
    "a+=b;", "cd a;", "sudo ", "f(){ ", "f()", "if a;then ", "case a in a)", "for a in a b;do ", "[[ ", "\\\n", "! ", ">a ", "-a ", "1", "@(", "*/", "../",
    "((echo '(') );", "echo a|cat|", "xargs ", "find -exec ", "iex ", "é", "%", "a=b ", "ln -s a b;", "a||cd b;", "open(", "a=a+a\n", "<(a) ",
    "a nice ", "a -b rm ", "f(){ local a;};f;",
];

#[test]
fn any_unit_repeated_ends() {
    let bytes = 16 << 10;
    for unit in UNITS {
        for start in ["", "rm -rf ", "python3 - <<'E'\n"] {
            let decision =
                check_on_small_stack(format!("git reset --hard\n{start}{}", unit.repeat((bytes - 64) / unit.len())));
            assert!(is_held(&decision), "{start}{unit}");
        }
    }
}

#[test]
fn one_long_part_is_not_paid_for_by_each_of_many_short_ones() {
    let long = "a".repeat(100_000);
    for command in [
        format!("a={long}; echo {}", "$a ${a:+b} ".repeat(10_000)),
        format!("cd {long}; rm {}", "b ".repeat(10_000)),
        format!("cp {} {long}", "b ".repeat(10_000)),
        format!("echo {long}{}", "|cat".repeat(10_000)),
        format!("touch .claude/'{}'*", "{a,b}".repeat(100)),
    ] {
        assert!(is_held(&check_on_small_stack(format!("git reset --hard; {command}"))));
    }
}

#[test]
fn what_multiplies_is_cut_off() {
    let functions: String = (0..30).map(|level| format!("f{level}() {{ f{0}; f{0}; }}\n", level + 1)).collect();
    let loops = format!("{}:{}", "for a in 1 2 3 4; do ".repeat(30), "; done".repeat(30));
    for command in
        [functions + "f0", loops, format!("a=xx; {}", "a=$a$a; ".repeat(60)), format!("echo {}", "{a,b}".repeat(60))]
    {
        assert!(is_unreadable(&check_on_small_stack(command)));
    }
}
