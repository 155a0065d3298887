//! Keys and passwords that were left in a file.

use std::collections::BTreeSet;
use std::ops::Range;

use handrail_base::text::listed;
use handrail_base::{redact, secret_files};

use super::{Check, EVERY_FILE, Find, Hit};
use crate::Category::Secrets;
use crate::Severity::{Critical, High, Low, Medium};
use crate::pattern::Pattern;
use crate::role::Role;
use crate::source::Source;

const REVOKE: &str =
    "Revoke it, take it out of the file and its history, and load it from the environment or a keychain.";

#[rustfmt::skip]
pub const CHECKS: &[Check] = &[
    Check { id: "access-token", category: Secrets, severity: High, title: "An access token", advice: REVOKE,
        find: Find::Each(r"{word}{tokens}[\w-]{8}", token) },
    Check { id: "private-key", category: Secrets, severity: Critical, title: "A private key", advice: REVOKE,
        find: Find::Each(r"-----BEGIN[A-Z0-9\x20]{0,20}PRIVATE\x20KEY(?:\x20BLOCK)?-----", private_key) },
    Check { id: "assigned-secret", category: Secrets, severity: Medium, title: "A password or key in plain text", advice: REVOKE,
        find: Find::Each(r#"(?i:passw(?:or)?d|passphrase|secret|token|key|_pass|_pwd)["']?\x20?[:=]\x20?["']?[\w+/-]{6}"#, assigned) },
    Check { id: "url-password", category: Secrets, severity: Medium, title: "A password in an address", advice: REVOKE,
        find: Find::Each(r"://[\w.-]+:[\w.!*+~%=-]+@[\w.-]+", in_address) },
    Check { id: "key-file", category: Secrets, severity: High, title: "A file for keys or passwords",
        advice: "Keep it out of the repository and the package. If it has been shared, replace the secrets in it.",
        find: Find::Whole(EVERY_FILE, key_file) },
];

static PLACEHOLDER: Pattern = Pattern::new(
    r"(?i)example|sample|dummy|fake|placeholder|your|change_?-?me|redacted|replace|insert|xxxx|0000000|\*\*\*|\.\.\.",
);
static COUNTING: Pattern = Pattern::new("(?i)12345|abcde|abc123|qwerty");

/// Random text changes between digits, capitals and small letters much more often than a name does.
pub fn looks_random(word: &str) -> bool {
    let class = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    let letters: Vec<_> = word.bytes().filter(u8::is_ascii_alphanumeric).collect();
    let changes = letters.iter().zip(letters.iter().skip(1)).filter(|(one, next)| class(one) != class(next)).count();
    let needed = if letters.iter().any(u8::is_ascii_digit) { 30 } else { 45 };
    changes * 100 >= letters.len() * needed && BTreeSet::from_iter(&letters).len() >= 8
}

fn token(source: &Source, at: Range<usize>) -> Option<Hit> {
    let word =
        source.run(at.start, |c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.')).trim_end_matches('.');
    let (prefix, tail) = redact::token_prefixes().find_map(|prefix| Some((prefix, word.strip_prefix(prefix)?)))?;
    let end = at.start + word.len();
    let is_in_blob =
        source.before(at.start, 1) == "+" || source.after(end, 1) == "+" || source.before(at.start, 1) == "-";
    let longest_part = tail.split(['_', '-', '.']).map(str::len).max().unwrap_or_default();
    let has_shape = match prefix {
        "AKIA" | "ASIA" => {
            tail.len() == 16 && tail.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
        }
        "AIza" => tail.len() == 35,
        "eyJ" => word.split('.').count() == 3,
        // A name in code has words between its separators.
        _ => {
            word.len() < 300
                && (looks_random(tail) || (longest_part >= 20 && tail.contains(|c: char| c.is_ascii_digit())))
        }
    };
    if !redact::is_token(word) || !has_shape || is_in_blob || PLACEHOLDER.is_in(word) {
        return None;
    }
    let hit = Hit::secret(at.start..end).saying(format!("It starts with `{prefix}`."));
    let is_made_up = COUNTING.is_in(tail) || BTreeSet::from_iter(tail.bytes()).len() < 8;
    Some(match prefix {
        _ if is_made_up && source.is_remark(at.start) => hit.weighing(Low, "It looks made up."),
        "eyJ" if source.is_remark(at.start) => hit.unless_remark(source),
        "AIza" | "GOCSPX-" | "eyJ" | "sk_test_" | "rk_test_" | "ASIA" => {
            hit.weighing(Medium, "Tokens of this kind are often public, short-lived or for tests.")
        }
        _ => hit,
    })
}

fn private_key(source: &Source, at: Range<usize>) -> Option<Hit> {
    static KEY_LINE: Pattern = Pattern::new("[A-Za-z0-9+/]{40}");
    let body = source.after(at.end, 8000).split("-----").next()?;
    // Code that reads keys has the first line too, with no key after it.
    KEY_LINE.find(body).filter(|line| line.start < 200 && !PLACEHOLDER.is_in(source.after(at.end, line.end)))?;
    let hit = Hit::secret(at.start..at.end + body.len());
    Some(if source.after(at.start, 100).contains("ENCRYPTED") {
        hit.weighing(Medium, "It is under a passphrase.")
    } else if source.is_remark(at.start) && source.role == Role::Code {
        hit.weighing(Medium, "It is in a comment, where it is likely a sample.")
    } else {
        hit
    })
}

fn assigned(source: &Source, at: Range<usize>) -> Option<Hit> {
    let sign = at.start + source.slice(at.clone()).find([':', '='])?;
    let before = source.before(sign, 80).trim_end_matches([' ', '"', '\'']);
    let name = before.rsplit(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '_' | '-')).next()?;
    let lead = source.run(sign + 1, |c| matches!(c, ' ' | '"' | '\''));
    let start = sign + 1 + lead.len();
    let value = source.run(start, |c| c.is_ascii_graphic() && !"\"'`,;()<>{}[]\\".contains(c));
    let is_code = source.role == Role::Code && lead.trim().is_empty();
    let is_public = name.to_ascii_lowercase().contains("public") || name.ends_with("ageToken");
    if is_code || is_public || value.len() < 16 || !redact::names_a_secret(name) || redact::is_token(value) {
        return None;
    }
    let is_real = looks_random(value) && !PLACEHOLDER.is_in(value) && !COUNTING.is_in(value) && !value.contains("://");
    let hit = is_real.then(|| Hit::secret(start..start + value.len()))?;
    let is_aws = value.len() == 40 && name.to_ascii_lowercase().replace('_', "").ends_with("secretaccesskey");
    Some(if is_aws { hit.weighing(High, "It has the form of an AWS secret key.") } else { hit.unless_remark(source) })
}

fn in_address(source: &Source, at: Range<usize>) -> Option<Hit> {
    static STAND_IN: Pattern = Pattern::new(r"(?i)pass|pwd|secret|token|test|%s|local|@127\.|@host|@[\w-]+$");
    let found = source.slice(at.clone());
    let (login, _) = found.rsplit_once('@')?;
    let (_, password) = login.rsplit_once(':')?;
    let end = at.start + login.len();
    (password.len() >= 6 && !STAND_IN.is_in(found) && !PLACEHOLDER.is_in(found))
        .then(|| Hit::secret(end - password.len()..end).unless_remark(source))
}

fn key_file(source: &Source) -> Vec<Hit> {
    let holds_secret = |line: &str| {
        let (name, value) = line.split_once('=').unwrap_or_default();
        let value = value.trim().trim_matches(['"', '\'']);
        let is_set = value.len() >= 8 && !value.starts_with(['$', '<']) && !PLACEHOLDER.is_in(value);
        is_set && !name.trim_start().starts_with('#') && !name.contains("PUBLIC") && redact::names_a_secret(name.trim())
    };
    let (name, hit) = (source.name.as_str(), Hit::secret(0..0));
    Vec::from_iter(if secret_files::is_env_file(name) {
        source.text.lines().any(holds_secret).then_some(hit)
    } else if !secret_files::is_key_name(name)
        || source.text.contains("-----BEGIN")
        || (source.text.trim().is_empty() && !source.is_binary)
    {
        // What is in PEM form says itself whether it is private.
        None
    } else if name.starts_with("id_")
        || listed(".netrc _netrc .pgpass .git-credentials", name)
        || source.has_ending("ppk")
    {
        Some(hit)
    } else {
        Some(hit.weighing(Medium, "Only its name suggests that it is a secret."))
    })
}
