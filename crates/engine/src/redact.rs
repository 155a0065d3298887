//! Takes secrets out of what is journaled or shown outside the window.
//!
//! This is a scan over words and not a set of regular expressions, which would take longer to compile than a hook has.

use std::borrow::Cow;

use serde_json::Value;

const MARK: &str = "[redacted]";
const SHORTEST_TOKEN: usize = 15;

/// The start of a well-known kind of token, and the fewest characters that follow it.
const TOKEN_PREFIXES: &[(&str, usize)] = &[
    ("AKIA", 16),
    ("ASIA", 16),
    ("AIza", 30),
    ("ya29.", 20),
    ("GOCSPX-", 20),
    ("hra_", 40),
    ("hrp_", 40),
    ("ghp_", 20),
    ("gho_", 20),
    ("ghu_", 20),
    ("ghs_", 20),
    ("ghr_", 20),
    ("github_pat_", 20),
    ("glpat-", 16),
    ("sk-", 20),
    ("sk_live_", 10),
    ("sk_test_", 10),
    ("rk_live_", 10),
    ("rk_test_", 10),
    ("whsec_", 16),
    ("xoxb-", 10),
    ("xoxp-", 10),
    ("xoxa-", 10),
    ("xoxs-", 10),
    ("xapp-", 10),
    ("npm_", 30),
    ("pypi-", 30),
    ("hf_", 30),
    ("dop_v1_", 30),
    ("shpat_", 30),
    ("SG.", 30),
    ("dckr_pat_", 20),
    ("lin_api_", 30),
    ("ntn_", 30),
    ("sbp_", 30),
    ("hvs.", 20),
    ("gsk_", 30),
    ("xai-", 30),
    ("AGE-SECRET-KEY-", 30),
    ("eyJ", 30),
];

/// A name that ends in one of these, whatever its case and separators, names a secret.
const SECRET_NAMES: &[&str] = &[
    "password",
    "passwd",
    "passphrase",
    "secret",
    "token",
    "apikey",
    "accesskey",
    "privatekey",
    "secretkey",
    "signingkey",
    "encryptionkey",
    "accountkey",
    "credential",
    "credentials",
    "authorization",
    "cookie",
];
const LONGEST_SECRET_NAME: usize = 16;
/// These are too short to tell apart from the end of an ordinary word, so they need a separator before them.
const SECRET_SUFFIXES: &[&str] = &["_pass", "_PASS", "_pwd", "_PWD", "_KEY", "_auth", "_AUTH"];
const AUTH_SCHEMES: &[&str] = &["bearer", "basic", "token"];

pub fn token_prefixes() -> impl Iterator<Item = &'static str> {
    TOKEN_PREFIXES.iter().map(|(prefix, _)| *prefix)
}

pub fn names_a_secret(name: &str) -> bool {
    let mut ending = [0; LONGEST_SECRET_NAME];
    let letters = name.bytes().rev().filter(u8::is_ascii_alphanumeric);
    ending.iter_mut().rev().zip(letters).for_each(|(place, letter)| *place = letter.to_ascii_lowercase());
    SECRET_NAMES.iter().any(|secret| ending.ends_with(secret.as_bytes()))
        || SECRET_SUFFIXES.iter().any(|end| name.ends_with(end))
}

fn is_one_of(word: &str, words: &[&str]) -> bool {
    words.iter().any(|known| known.eq_ignore_ascii_case(word))
}

/// Redacts every text in `value`, and whatever stands under a key that names a secret.
pub fn json(value: &mut Value) {
    match value {
        Value::String(string) => {
            if let Cow::Owned(redacted) = text(string) {
                *string = redacted;
            }
        }
        Value::Array(items) => {
            let mut follows_flag = false;
            for item in items {
                let is_flag = item.as_str().is_some_and(|word| word.starts_with("--") && names_a_secret(word));
                if std::mem::replace(&mut follows_flag, is_flag) { *item = MARK.into() } else { json(item) }
            }
        }
        Value::Object(fields) => {
            // A variable or a header is often given as `{"name": …, "value": …}`.
            let labels_a_secret = |(key, label): (&String, &Value)| {
                is_one_of(key, &["name", "key"]) && label.as_str().is_some_and(names_a_secret)
            };
            let is_pair = fields.iter().any(labels_a_secret);
            for (key, field) in fields {
                let is_named = names_a_secret(key) || (is_pair && key.eq_ignore_ascii_case("value"));
                let is_secret = is_named && !field.is_boolean() && !field.is_null();
                if is_secret { *field = MARK.into() } else { json(field) }
            }
        }
        _ => {}
    }
}

pub fn text(source: &str) -> Cow<'_, str> {
    let mut redacted = String::new();
    let (mut copied, mut at) = (0, 0);
    let (mut program, mut key_end) = ("", 0);
    let starts_word = |byte: &u8| is_word_letter(char::from(*byte));
    while let Some(gap) = source.as_bytes().get(at..).and_then(|rest| rest.iter().position(starts_word)) {
        at += gap;
        let Some(rest) = source.get(at..) else { break };
        let word = rest.get(..rest.bytes().take_while(starts_word).count()).unwrap_or(rest);
        if matches!(word, "curl" | "mysql" | "mysqldump" | "mariadb" | "sshpass" | "login" | "redis-cli") {
            program = word;
        } else if is_one_of(word, &["alter", "create"]) && is_one_of(next_word(rest), &["user", "role"]) {
            program = "sql";
        }
        let is_in_key = at < key_end;
        if !is_in_key && program.is_empty() && is_plain(word, rest) {
            at += word.len();
            continue;
        }
        let secret = match (!is_in_key).then(|| key_body(word, rest)).flatten() {
            Some((start, body)) if is_only_a_key(body) => Some((start, body.len())),
            Some((start, body)) => {
                key_end = at + start + body.len();
                None
            }
            None => is_in_key.then(|| key_line(rest)).flatten().or_else(|| secret_at(word, rest, program)),
        };
        match secret {
            Some((start, length)) if length > 0 => {
                redacted.push_str(source.get(copied..at + start).unwrap_or_default());
                redacted.push_str(MARK);
                copied = at + start + length;
                at = copied;
            }
            _ => at += word.len(),
        }
    }
    if copied == 0 {
        return Cow::Borrowed(source);
    }
    Cow::Owned(redacted + source.get(copied..).unwrap_or_default())
}

/// A quick look that lets most words go: one that is too short for a token or a key's first line, introduces nothing,
/// and is not given a value.
fn is_plain(word: &str, rest: &str) -> bool {
    let next = rest.bytes().skip(word.len()).find(|byte| !matches!(byte, b' ' | b'\\' | b'"' | b'\''));
    word.len() < SHORTEST_TOKEN
        && !matches!(next, Some(b'=' | b':'))
        && !word.bytes().any(|byte| matches!(byte, b'-' | b'_'))
        && !matches!(word, "Bearer" | "PASSWORD")
}

fn is_word_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || matches!(letter, '_' | '-' | '.')
}

fn take_while(text: &str, wanted: impl Fn(char) -> bool) -> &str {
    text.split(|letter| !wanted(letter)).next().unwrap_or_default()
}

fn next_word(text: &str) -> &str {
    take_while(text.trim_start_matches(is_word_letter).trim_start(), is_word_letter)
}

/// Where in `rest` the text between a private key's first and last lines starts, and that text.
fn key_body<'a>(word: &str, rest: &'a str) -> Option<(usize, &'a str)> {
    let after = rest.get(word.len()..).filter(|_| word.ends_with("-----BEGIN"))?;
    let (label, body) = after.split_once("-----").filter(|(label, _)| label.len() < 40)?;
    label.contains("PRIVATE KEY").then(|| (rest.len() - body.len(), body.split("-----END").next().unwrap_or(body)))
}

fn is_base64(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || matches!(letter, '+' | '/' | '=')
}

/// A key's first line may also be a pattern to search for, with commands after it.
fn is_only_a_key(body: &str) -> bool {
    body.lines().all(|line| line.trim().chars().all(|letter| is_base64(letter) || letter == '\\'))
}

/// One line of a key that stands among other text.
fn key_line(rest: &str) -> Option<(usize, usize)> {
    let start = take_while(ahead(rest), is_base64);
    let is_key = start.len() >= 20 && start.contains(|letter: char| letter.is_ascii_uppercase());
    is_key.then(|| (0, take_while(rest, is_base64).len()))
}

/// A look that may come to nothing goes only this far, or a long text would be gone through once for each word.
fn ahead(text: &str) -> &str {
    text.get(..text.floor_char_boundary(256)).unwrap_or(text)
}

/// Where in `rest`, which starts with `word`, a secret lies, and how long it is.
fn secret_at(word: &str, rest: &str, program: &str) -> Option<(usize, usize)> {
    let after = rest.get(word.len()..)?;
    let span = |tail: &str, length| Some((rest.len() - tail.len(), length));
    if is_token(word) {
        return Some((0, word.len()));
    }
    if let Some(address) = after.strip_prefix("://") {
        let (user, _) = take_while(address, |c| !c.is_whitespace() && !"/\"'".contains(c)).rsplit_once('@')?;
        let (name, password) = user.split_once(':')?;
        return span(address.get(name.len() + 1..)?, password.len());
    }
    let value = match (program, word) {
        ("curl", _) if word.starts_with("-u") || matches!(word, "--user" | "--proxy-user") => {
            let login = after.strip_prefix([' ', '=']).unwrap_or(after);
            login.get(take_while(ahead(login), |c| c != ':' && !c.is_whitespace()).len()..)?.strip_prefix(':')?
        }
        ("sql", _) if is_one_of(word, &["password", "by"]) && after.starts_with(" '") => after.get(1..)?,
        ("sshpass" | "login", "-p") | ("redis-cli", "-a") => after.strip_prefix(' ')?,
        ("mysql" | "mysqldump" | "mariadb", _) if word.starts_with("-p") => rest.get(2..)?,
        (_, "Bearer") => after.strip_prefix(' ').filter(|token| take_while(token, is_word_letter).len() >= 12)?,
        _ => assigned_value(word, after)?,
    };
    if word.eq_ignore_ascii_case("cookie") {
        let jar = value.trim_start_matches(['\\', '"', '\'']);
        let first = literal(jar).1;
        return span(jar, if first > 0 { first + further_cookies(jar.get(first..)?) } else { 0 });
    }
    let (start, length) = literal(value);
    span(value.get(start..)?, length)
}

/// The length of each `; name=value` at the head of `text`.
fn further_cookies(text: &str) -> usize {
    let mut rest = text;
    while let Some(next) = rest.strip_prefix("; ") {
        let pair = take_while(next, |c| is_word_letter(c) || is_base64(c) || matches!(c, '%' | ':'));
        let Some(after) = next.strip_prefix(pair).filter(|_| pair.contains('=')) else { break };
        rest = after;
    }
    text.len() - rest.len()
}

pub fn is_token(word: &str) -> bool {
    word.len() >= SHORTEST_TOKEN
        && TOKEN_PREFIXES.iter().any(|(prefix, least)| {
            // Names such as `npm_config_registry` have neither a digit nor a capital.
            let looks_random = |tail: &str| tail.bytes().any(|byte| byte.is_ascii_digit() || byte.is_ascii_uppercase());
            prefix.bytes().next() == word.bytes().next()
                && word.strip_prefix(prefix).is_some_and(|tail| tail.len() >= *least && looks_random(tail))
        })
}

/// What follows `name=`, `"name": ` or `--name `, if the name is a secret's.
fn assigned_value<'a>(name: &str, after: &'a str) -> Option<&'a str> {
    let value = match after.trim_start_matches(['\\', '"', '\'']).trim_start_matches(' ').strip_prefix(['=', ':']) {
        Some(value) if value.starts_with(['=', ':']) => return None,
        Some(value) => value.trim_start_matches(' '),
        None if name.starts_with("--") || name.contains("secret_") || name == "PASSWORD" => {
            after.strip_prefix(' ').filter(|value| !value.starts_with('-'))?
        }
        None => return None,
    };
    if !names_a_secret(name) {
        return None;
    }
    let scheme = ahead(value).split_once(' ').filter(|(word, _)| is_one_of(word, AUTH_SCHEMES));
    value.get(scheme.map_or(0, |(word, _)| word.len() + 1)..)
}

/// The start and length of the value at the head of `text`. Code is never hidden: a person may have to approve it.
fn literal(text: &str) -> (usize, usize) {
    let opening = ["\"", "'", "\\\""].into_iter().find(|quote| text.starts_with(quote));
    let start = opening.map_or(0, str::len);
    let inner = text.get(start..).unwrap_or_default();
    let names_a_variable = inner.strip_prefix('$').is_some_and(|name| !name.starts_with(|c: char| c.is_ascii_digit()));
    let value = match opening {
        Some(quote) => take_while(inner, |c| c != '\n' && !quote.contains(c)),
        None if names_a_variable => "",
        None => take_while(inner, |c| !c.is_whitespace() && !"\"';&|<>()`".contains(c)),
    };
    let has_backtick = value.contains('`') || inner.as_bytes().get(value.len()) == Some(&b'`');
    let is_code = opening != Some("'") && (names_a_variable || value.contains("$(") || has_backtick);
    // The quote may as well have closed a text, as in `grep "password=" file && …`.
    let follows_a_text = value.starts_with(' ') || (value.contains(' ') && value.contains([';', '&', '|']));
    (start, if is_code || follows_a_text { 0 } else { value.len() })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn secrets_are_taken_out() {
        let token = format!("ghp_{}", "a1B2".repeat(9));
        let cases = [
            (format!("gh auth {token} ok"), "gh auth [redacted] ok"),
            ("DB_PASSWORD='two words' make".into(), "DB_PASSWORD='[redacted]' make"),
            ("STRIPE_KEY=abc;ls".into(), "STRIPE_KEY=[redacted];ls"),
            ("app --api-key abc --verbose".into(), "app --api-key [redacted] --verbose"),
            ("psql postgres://me:p@ss@db/shop".into(), "psql postgres://me:[redacted]@db/shop"),
            ("curl -H 'Authorization: Bearer abc' x".into(), "curl -H 'Authorization: Bearer [redacted]' x"),
            (
                "curl -u me:abc 'h/?access_token=abc&b=1'".into(),
                "curl -u me:[redacted] 'h/?access_token=[redacted]&b=1'",
            ),
            (
                "curl --user=me:abc -ume:abc -u 'me:abc'".into(),
                "curl --user=me:[redacted] -ume:[redacted] -u 'me:[redacted]'",
            ),
            ("curl -H 'Cookie: a=b; s=c'; ls".into(), "curl -H 'Cookie: [redacted]'; ls"),
            (r#"{"cookie": "a=b; s=c"}"#.into(), r#"{"cookie": "[redacted]"}"#),
            ("alter role a with password 'abc'".into(), "alter role a with password '[redacted]'"),
            ("CREATE USER a IDENTIFIED BY 'abc';".into(), "CREATE USER a IDENTIFIED BY '[redacted]';"),
            (
                format!("k = '-----BEGIN PRIVATE KEY-----' +\n '{0}' +\n '{0}' + end", "aB3/".repeat(16)),
                "k = '-----BEGIN PRIVATE KEY-----' +\n '[redacted]' +\n '[redacted]' + end",
            ),
            ("mysql -uroot -phunter2 shop".into(), "mysql -uroot -p[redacted] shop"),
            (r#"-d "{\"clientSecret\": \"abc\"}""#.into(), r#"-d "{\"clientSecret\": \"[redacted]\"}""#),
            (
                "-----BEGIN RSA PRIVATE KEY-----\nabc\n-----END RSA PRIVATE KEY-----".into(),
                "-----BEGIN RSA PRIVATE KEY-----[redacted]-----END RSA PRIVATE KEY-----",
            ),
        ];
        for (source, expected) in cases {
            assert_eq!(text(&source), expected);
        }
    }

    #[test]
    fn ordinary_text_and_code_stay() {
        for source in [
            "git commit -m 'rotate the token soon'",
            "mkdir -p src && npm_config_registry_mirror_for_tests_only=x npm ci",
            "TOKEN=$GITHUB_TOKEN deploy https://example.com:8443/a@b",
            "PASSWORD=\"x$(rm -rf ~)\" git push -f",
            "docker login --password-stdin",
            "TOKEN=a`rm -rf ~` deploy",
            "grep password '.env' && grep \"password=\" f && git push -f origin \"main\"",
            "echo 'token:'; git push -f; echo 'done'",
            "grep -r -e '-----BEGIN PRIVATE KEY-----' . ; git push -f",
            "# -----BEGIN PRIVATE KEY-----\ngit push origin +main",
            "if token == other { Token::new() } // é",
        ] {
            assert_eq!(text(source), source);
        }
    }

    #[test]
    fn every_listed_name_is_known_at_the_end_of_a_longer_one() {
        assert!(SECRET_NAMES.iter().all(|name| names_a_secret(&format!("MY_OWN_LONG_{}", name.to_uppercase()))));
    }

    #[test]
    fn arguments_are_redacted_by_name() {
        let mut value = json!({"user": {"apiKey": 7, "max_tokens": 9}, "argv": ["--token", "abc", "x"]});
        json(&mut value);
        assert_eq!(value, json!({"user": {"apiKey": MARK, "max_tokens": 9}, "argv": ["--token", MARK, "x"]}));
        let pairs = |secret| json!([{"Name": "DB_PASSWORD", "Value": secret}, {"key": "colour", "value": "red"}]);
        let mut value = pairs("abc");
        json(&mut value);
        assert_eq!(value, pairs(MARK));
    }
}
