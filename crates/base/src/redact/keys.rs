//! Secrets that say what they are: vendors' tokens and private keys.

use super::reading::{Span, from, is_word_byte, long_runs, part, run, span_of};

const SHORTEST_TOKEN: usize = 15;
const SHORTEST_KEY_LINE: usize = 20;
const KEY_START: &str = "-----BEGIN";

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

pub fn token_prefixes() -> impl Iterator<Item = &'static str> {
    TOKEN_PREFIXES.iter().map(|(prefix, _)| *prefix)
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

pub fn find(source: &str, found: &mut Vec<Span>) {
    let mut key_end = 0;
    for (at, word) in long_runs(source, KEY_START.len(), is_word_byte) {
        if is_token(word) {
            found.push(at..at + word.len());
        } else if at >= key_end
            && word.ends_with(KEY_START)
            && let Some(body) = key_body(source, at + word.len())
        {
            key_end = body.end;
            hide_key(source, body, found);
        }
    }
    let telegram_keys = memchr::memchr_iter(b':', source.as_bytes()).filter_map(|colon| telegram_key(source, colon));
    found.extend(telegram_keys.map(|key| span_of(source, key)));
}

/// It follows the bot's number and a colon.
fn telegram_key(source: &str, colon: usize) -> Option<&str> {
    let after = Some(from(source, colon + 1)).filter(|key| key.starts_with("AA"))?;
    let key = run(after, |byte| is_word_byte(byte) || b"!@#%^*+".contains(&byte));
    let length = part(source, 0..colon).bytes().rev().take_while(|byte| is_word_byte(*byte)).count();
    let word = part(source, colon - length..colon);
    (key.len() >= 10 && word.trim_start_matches("bot").parse::<u64>().is_ok()).then_some(key)
}

/// The text between a private key's first and last lines.
fn key_body(source: &str, after_begin: usize) -> Option<Span> {
    let label = run(from(source, after_begin), |byte| byte.is_ascii_alphanumeric() || byte == b' ');
    let body = from(source, after_begin + label.len()).strip_prefix("-----")?;
    let start = source.len() - body.len();
    label.contains("PRIVATE KEY").then(|| start..start + body.find("-----END").unwrap_or(body.len()))
}

fn is_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'=')
}

/// A key's first line may also be a pattern to search for, with commands after it. Then only its long lines go.
fn hide_key(source: &str, body: Span, found: &mut Vec<Span>) {
    let is_of_key = |line: &str| {
        let could_be_program = line.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'/');
        line.is_empty() || (!could_be_program && line.bytes().all(|byte| is_base64(byte) || byte == b'\\'))
    };
    let text = part(source, body.clone());
    if text.lines().map(str::trim).all(is_of_key) {
        return found.push(body);
    }
    let mut at = 0;
    while at < text.len() {
        let line = run(from(text, at), is_base64);
        if line.len() >= SHORTEST_KEY_LINE && line.bytes().any(|byte| byte.is_ascii_uppercase()) {
            found.push(body.start + at..body.start + at + line.len());
        }
        at += line.len().max(1);
    }
}
