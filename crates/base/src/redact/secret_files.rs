//! The text of a file of secrets. Any value in it may be one, so only its names and its code are kept.

use super::looks::{could_be_a_secret, is_command, is_identifier};
use super::reading::{Span, from, has, is_one_of, is_word_byte, part, run, skip_blanks, span_of};
use super::values::variable_name;
use crate::secret_files::{credential_files, is_env_file, is_key_name};

const LONGEST_PATH: usize = 1024;
/// Names and folders that say what they contain, and the endings that such a file may have.
const TELLING_NAMES: &str = "secret secrets credentials";
/// With another ending than `txt` these are as likely a page's texts or a parser's table.
const TELLING_TEXTS: &str = "password passwords passwd pass token htpasswd";
const DATA_ENDINGS: &str = "txt json yml yaml toml ini conf cfg properties";

pub fn is_secret_file(path: &str) -> bool {
    if path.len() > LONGEST_PATH {
        return false;
    }
    let path = format!("/{}", path.to_lowercase().replace('\\', "/"));
    let mut segments = path.rsplit('/');
    let (name, folder) = (segments.next().unwrap_or_default(), segments.next().unwrap_or_default());
    let bare = name.trim_start_matches('.');
    let (stem, ending) = bare.rsplit_once('.').unwrap_or((bare, "txt"));
    let is_telling = stem
        .rsplit(['.', '-', '_'])
        .next()
        .is_some_and(|last| is_one_of(last, TELLING_NAMES) || (ending == "txt" && is_one_of(last, TELLING_TEXTS)))
        || is_one_of(folder.trim_start_matches('.'), "secrets");
    let is_ssh_key = folder == ".ssh"
        && !name.contains('.')
        && !["config", "known_", "authorized_", "allowed_", "rc"].iter().any(|open| name.starts_with(open));
    is_env_file(name)
        || name == ".envrc"
        || ending == "tfvars"
        || is_key_name(name)
        || is_ssh_key
        // Who may sign in to a machine is no secret, and a change to it must be seen.
        || (is_telling && is_one_of(ending, DATA_ENDINGS) && !path.ends_with("/etc/passwd"))
        || credential_files().any(|file| path.strip_suffix(file).is_some_and(|above| above.ends_with('/')))
}

/// Finds the values in `text`, which is a part of `source`. If the file `is_run`, its plain words are commands.
pub fn find_values(source: &str, text: Span, is_run: bool, found: &mut Vec<Span>) {
    // `printf` and `echo -e` write a line's end as `\n`.
    for line in part(source, text).lines().flat_map(|line| line.split("\\n")) {
        if let Some(value) = value_in(line, is_run) {
            without_code(source, value, found);
        }
    }
}

/// Finds the values that a patch inside `source` gives to a file of secrets.
pub fn find_in_patches(source: &str, found: &mut Vec<Span>) {
    let mut is_secret = false;
    for line in source.lines() {
        if let Some(path) = ["+++ ", "*** Add File: ", "*** Update File: "].iter().find_map(|it| line.strip_prefix(it))
        {
            is_secret = is_secret_file(path.split('\t').next().unwrap_or(path).trim());
        } else if !line.starts_with(['+', '-', ' ', '@']) {
            is_secret = false;
        } else if is_secret {
            // The header may be planted, with commands after it.
            find_values(source, span_of(source, line), true, found);
        }
    }
}

fn value_in(line: &str, is_run: bool) -> Option<&str> {
    let line = line.trim();
    let is_section =
        line.strip_prefix('[').and_then(|it| it.strip_suffix(']')).is_some_and(|it| it.split(' ').all(is_identifier));
    let is_frame = line.starts_with("-----") && line.ends_with("-----") && !has(line, u8::is_ascii_lowercase);
    if is_section
        || is_frame
        || line == "[redacted]"
        || ["@@", "--- ", "+++ "].iter().any(|header| line.starts_with(header))
    {
        return None;
    }
    let text = line.trim_start_matches(['+', '-', '#', ' ', '\t']);
    let is_comment = part(line, 0..line.len() - text.len()).contains('#');
    let Some(value) = after_name(text.strip_prefix("export ").unwrap_or(text)) else {
        let is_code = !is_comment && (is_command(text) || (is_run && !could_be_a_secret(text)));
        return Some(text).filter(|_| !is_code);
    };
    let quote = value.chars().next().filter(|first| matches!(first, '"' | '\''));
    let (first, rest) = match quote.and_then(|quote| from(value, 1).split_once(quote)) {
        Some(split) => split,
        None => value.split_at_checked(value.find(char::is_whitespace).unwrap_or(value.len()))?,
    };
    let is_remark = skip_blanks(rest).starts_with('#');
    let has_command = !is_remark
        && (is_run
            || is_command(from(value, value.len() - rest.len()).trim_end_matches(','))
            || (quote.is_none() && is_command(value)));
    match quote {
        _ if !rest.contains(char::is_alphanumeric) && !has_command => Some(first),
        Some(_) if has_command => Some(first),
        None if has_command && !rest.is_empty() => first.split([';', '&', '|']).next(),
        _ => Some(value),
    }
}

/// What follows `NAME=`, `name: ` or `"name":`.
fn after_name(text: &str) -> Option<&str> {
    let unquoted = text.trim_start_matches(['"', '\'']);
    let name = run(unquoted, is_word_byte);
    let rest = skip_blanks(from(unquoted, name.len()).trim_start_matches(['"', '\'']));
    let value = match rest.strip_prefix(':') {
        Some(value) => Some(value).filter(|it| it.is_empty() || it.starts_with(' ') || unquoted.len() < text.len())?,
        None => rest.strip_prefix('=')?,
    };
    // A line of base64 may end in `=`.
    let is_name = is_identifier(name) || (name.contains('_') && !has(name, u8::is_ascii_lowercase));
    (is_name && !name.is_empty()).then(|| skip_blanks(value))
}

/// Hides `value` up to any command in it, and around its variables.
fn without_code(source: &str, value: &str, found: &mut Vec<Span>) {
    let backtick = value.find('`').filter(|first| from(value, first + 1).contains('`'));
    let value = part(value, 0..value.find("$(").into_iter().chain(backtick).min().unwrap_or(value.len()));
    let mut hide = |text: &str| {
        if text.contains(char::is_alphanumeric) && text != "%s" {
            found.push(span_of(source, text));
        }
    };
    let mut start = 0;
    for (at, _) in value.match_indices('$') {
        let after = from(value, at + 1);
        let length = match after.strip_prefix('{') {
            Some(inner) => variable_name(inner, true)
                .map(|name| name.len() + 1 + usize::from(from(inner, name.len()).starts_with('}'))),
            None => variable_name(after, at == 0).map(str::len),
        };
        if let Some(length) = length {
            hide(part(value, start..at));
            start = at + 1 + length;
        }
    }
    hide(from(value, start));
}
