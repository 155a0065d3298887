//! The options that are known not to write, for each program that only reads unless an option says otherwise.
//!
//! Any other option makes the command more than a read: programs gain options, and take abbreviations of those they have.
//! A program that cannot write whatever it is given, such as `ls` or `grep`, has no row.

mod services;
mod tools;

use handrail_base::text::listed;

use crate::shell::options::Options;
use crate::shell::value::Value;
use crate::shell::walk::Walker;
use crate::{Manner, Use};

struct Reader {
    programs: &'static str,
    /// One-letter options, which may be bundled.
    letters: &'static str,
    /// Options that are spelled out. One that writes is among them only if the program's own analysis sees to that.
    words: &'static str,
    /// Options whose value is a file to write.
    outputs: &'static str,
}

const fn row(programs: &'static str, letters: &'static str, words: &'static str) -> Reader {
    Reader { programs, letters, words, outputs: "" }
}

impl Reader {
    const fn writing(self, outputs: &'static str) -> Self {
        Self { outputs, ..self }
    }
}

/// These mean the same in every program that has them.
const EVERYWHERE: &str =
    "--help --version --verbose --quiet --silent --color --colour --no-color --no-pager --json --all";

/// For a program with no subcommands.
pub fn check(walker: &mut Walker, program: &str, args: &[Value], valued: &str) {
    if args.iter().any(is_option)
        && let Some(reader) = find(tools::READERS, program)
    {
        reader.check(walker, args, valued, |_| false);
    }
}

/// For a subcommand that reads. Every such program has others that write, so one with no row has few known options.
pub fn check_subcommand(walker: &mut Walker, program: &str, args: &[Value], valued: &str) {
    if args.iter().any(is_option) {
        let reader = find(services::READERS, program).unwrap_or(&services::ANY_OTHER);
        reader.check(walker, args, valued, services::only_selects);
    }
}

fn is_option(arg: &Value) -> bool {
    arg.text.len() > 1 && arg.text.starts_with('-')
}

fn find(table: &'static [Reader], program: &str) -> Option<&'static Reader> {
    let family = program.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
    [program, family].into_iter().find_map(|name| table.iter().find(|reader| listed(reader.programs, name)))
}

impl Reader {
    fn check(&self, walker: &mut Walker, args: &[Value], valued: &str, is_also_known: fn(&str) -> bool) {
        walker.spend(16 * args.len());
        // An option such as `-noout` is one word and no bundle.
        let whole_word = |arg: &Value| {
            let name = arg.text.split('=').next().unwrap_or_default();
            let is_word =
                is_option(arg) && !name.starts_with("--") && !listed(valued, name) && listed(self.words, name);
            if is_word { Value::default() } else { arg.clone() }
        };
        let args: Vec<_> = args.iter().map(whole_word).collect();
        let options = Options::parse(&args, &format!("{valued} {}", self.outputs));
        let is_known = |name: &str| {
            let is_letter =
                |letter: &str| self.letters.contains(letter) || letter.bytes().all(|it| it.is_ascii_digit());
            (name.len() == 2 && name.get(1..).is_some_and(is_letter))
                || listed(self.words, name)
                || listed(EVERYWHERE, name)
                || is_also_known(name)
        };
        if !options.names().all(is_known) {
            walker.changes();
        }
        options.values(self.outputs).for_each(|file| walker.touch(file, Use::Write, Manner::Replaced));
    }
}
