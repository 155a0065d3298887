//! sed and awk, whose scripts can write files and run commands.

use super::{Invocation, text};
use crate::shell::inline;
use crate::shell::inline::Language;
use crate::shell::value::Value;
use crate::shell::walk::Walker;
use crate::{Manner, Use};

/// The script, from options or else the first operand, and the files that follow.
fn script_and_files<'c>(call: &'c Invocation, script_options: &str) -> (Value, &'c [&'c Value]) {
    let operands = call.options.operands.as_slice();
    // `sed -i ''` on macOS.
    let operands = operands.split_first().filter(|(first, _)| first.text.is_empty()).map_or(operands, |(_, rest)| rest);
    match operands.split_first() {
        _ if call.options.has("-f --file") => (Value::unknown(), operands),
        Some((script, files)) if !call.options.has(script_options) => ((*script).clone(), files),
        _ => (Value::joined(call.options.values(script_options), "\n"), operands),
    }
}

fn edit_or_show(walker: &mut Walker, call: &Invocation, files: &[&Value], in_place: bool, hides_values: bool) -> Value {
    if call.is_in_doubt() || in_place {
        walker.changes();
    }
    if !in_place {
        return if hides_values {
            text::masked(walker, call, files)
        } else {
            text::reshaped(&text::gather(walker, call, files))
        };
    }
    files.iter().for_each(|file| walker.touch(file, Use::Write, Manner::Plain));
    call.derived()
}

pub fn sed(walker: &mut Walker, call: &Invocation) -> Value {
    let (script, files) = script_and_files(call, "-e --expression");
    if (script.marks.wild && !script.is_known()) || sed_commands(walker, &script.text).is_none() {
        walker.changes();
    }
    let hides_values =
        script.text.get(2..).is_some_and(|rest| rest.starts_with("=.*")) && !script.text.contains(['&', ';']);
    edit_or_show(walker, call, files, call.options.has("-i -I --i|n-place"), hides_values)
}

/// `None` if the script is not understood.
fn sed_commands(walker: &mut Walker, mut script: &str) -> Option<()> {
    loop {
        script =
            script.trim_start_matches(|letter: char| letter.is_ascii_digit() || " \t\n;{}!,$~+I…".contains(letter));
        let mut letters = script.chars();
        let Some(command) = letters.next() else { return Some(()) };
        script = letters.as_str();
        match command {
            '/' => script = after_pattern(script, '/')?,
            '\\' | 's' | 'y' => {
                let delimiter = letters.next()?;
                script = if command == 'y' { after_delimiter } else { after_pattern }(letters.as_str(), delimiter)?;
                if command != '\\' {
                    script = after_delimiter(script, delimiter)?.trim_start_matches(['g', 'i', 'I', 'm', 'M', 'p']);
                }
            }
            'w' | 'W' | 'r' | 'R' | 'e' | 'a' | 'i' | 'c' | '#' => {
                let (line, rest) = script.split_once('\n').unwrap_or((script, ""));
                let operand = Value::of(line.trim());
                match command {
                    'w' | 'W' => walker.touch(&operand, Use::Write, Manner::Replaced),
                    'r' | 'R' => walker.touch(&operand, Use::Read, Manner::Plain),
                    'e' => {
                        walker.changes();
                        walker.shell(&operand, &Value::unknown());
                    }
                    _ => {}
                }
                script = rest;
            }
            ':' | 'b' | 't' | 'T' => script = script.trim_start_matches(|letter| !";\n".contains(letter)),
            _ if "pPdDqQnNgGhHxlzF=".contains(command) => {}
            _ => return None,
        }
    }
}

/// In a regex, a delimiter inside `[…]` is a letter.
fn after_pattern(text: &str, delimiter: char) -> Option<&str> {
    let mut letters = text.chars();
    loop {
        match letters.next()? {
            '\\' => drop(letters.next()),
            letter if letter == delimiter => return Some(letters.as_str()),
            '[' => drop(letters.by_ref().skip(1).find(|letter| *letter == ']')),
            _ => {}
        }
    }
}

fn after_delimiter(text: &str, delimiter: char) -> Option<&str> {
    let mut letters = text.chars();
    loop {
        match letters.next()? {
            '\\' => drop(letters.next()),
            letter if letter == delimiter => return Some(letters.as_str()),
            _ => {}
        }
    }
}

pub fn awk(walker: &mut Walker, call: &Invocation) -> Value {
    let (script, files) = script_and_files(call, "-e");
    if !script.is_known() || call.options.has("-o -p -d -l -E") || awk_may_write(&script.text) {
        walker.changes();
        inline::read(walker, &script, Language::Awk);
    }
    let files: Vec<_> = files.iter().copied().filter(|file| !file.text.contains('=')).collect();
    let hides_values = call.options.value("-F").is_some_and(|separator| separator.text == "=")
        && script.text.contains("$1")
        && script.text.matches('$').count() == 1;
    edit_or_show(walker, call, &files, call.options.has("-i --include"), hides_values)
}

/// A `>` redirects only in a print statement, outside brackets.
fn awk_may_write(script: &str) -> bool {
    let (mut rest, mut printing, mut brackets, mut previous) = (script, false, 0_usize, '{');
    while let Some(letter) = rest.chars().next() {
        if rest.starts_with("system") || rest.starts_with('@') {
            return true;
        }
        if rest.starts_with("print") {
            (printing, brackets) = (true, 0);
        }
        rest = rest.strip_prefix(letter).unwrap_or_default();
        let starts_text = letter == '"' || (letter == '/' && "{}(,;~!&|".contains(previous));
        match letter {
            _ if starts_text => match after_delimiter(rest, letter) {
                Some(after) => rest = after,
                None => return true,
            },
            '|' if rest.starts_with('|') => rest = rest.strip_prefix('|').unwrap_or_default(),
            '|' => return true,
            '>' if printing && brackets == 0 => return true,
            '(' => brackets += 1,
            ')' => brackets = brackets.saturating_sub(1),
            ';' | '}' => printing = false,
            _ => {}
        }
        previous = if letter.is_whitespace() { previous } else { letter };
    }
    false
}
