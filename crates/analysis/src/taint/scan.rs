//! Finds the distinctive values in a text, in one pass and with nothing to compile.

use std::borrow::Cow;

use handrail_base::{paths, redact, url};

use super::{Key, ValueKind, known};

const SHORTEST_WORD: usize = 4;
const SHORTEST_TOKEN: usize = 20;
/// A longer value counts by its start.
const LONGEST_VALUE: usize = 2048;
const MOST_SEGMENTS: usize = 12;

pub enum Found<'a> {
    Address(Address<'a>),
    Plain(ValueKind, &'a str),
}

pub struct Address<'a> {
    pub written: &'a str,
    pub has_scheme: bool,
    pub host: String,
    pub port: &'a str,
    /// Without a slash at either end.
    pub path: &'a str,
    pub query: &'a str,
}

impl<'a> Address<'a> {
    pub fn read(written: &'a str) -> Option<Self> {
        let after_scheme = url::split_scheme(written).map(|(_, rest)| rest);
        let rest = after_scheme.unwrap_or(written).split('#').next()?;
        let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
        let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
        let port = authority.rsplit_once(':').map(|(_, port)| port).filter(|port| port.parse::<u16>().is_ok());
        let host = url::host(authority).filter(|host| host.len() < 256)?;
        let host = host
            .strip_prefix("www.")
            .filter(|rest| !known::is_reference_host(&host) && rest.contains('.'))
            .map(String::from)
            .unwrap_or(host);
        let path = path.trim_matches('/').trim_end_matches(".git");
        Some(Self { written, has_scheme: after_scheme.is_some(), host, port: port.unwrap_or_default(), path, query })
    }

    pub fn is_familiar(&self) -> bool {
        known::is_reference_host(&self.host)
            || known::is_development_server(&self.host, self.port)
            || !(self.host.contains(['.', ':']) || known::is_loopback(&self.host))
    }

    /// What is remembered of it. A host where anyone can put something counts only together with a path.
    pub fn own_keys(&self) -> impl Iterator<Item = Key> {
        let is_shared = known::is_shared_host(&self.host);
        let host = (!is_shared).then(|| Key::new(ValueKind::Host, &self.host));
        let address = (!is_shared || !self.path.is_empty()).then(|| self.key(self.path, ""));
        [host, address, self.key_with_query()].into_iter().flatten()
    }

    /// The address itself, and then each address that it lies below.
    pub fn keys(&self) -> impl Iterator<Item = Key> {
        let is_shared = known::is_shared_host(&self.host);
        let above = self.path.match_indices('/').take(MOST_SEGMENTS).filter_map(|(at, _)| self.path.get(..at));
        // `github.com/owner` does not stand for all that the owner has.
        let above: Vec<_> = [""].into_iter().chain(above).skip(if is_shared { 2 } else { 0 }).collect();
        let own = Some(self.path).filter(|path| !(is_shared && path.is_empty()));
        own.into_iter().chain(above.into_iter().rev()).map(|path| self.key(path, ""))
    }

    pub fn key_with_query(&self) -> Option<Key> {
        (!self.query.is_empty()).then(|| self.key(self.path, self.query))
    }

    fn key(&self, path: &str, query: &str) -> Key {
        let [path, query] = [path, query].map(url::percent_decoded);
        Key::new(ValueKind::Url, [&self.host, "/", &path, "?", &query].concat())
    }
}

impl Found<'_> {
    /// `None` for an address, which has several, and for a value that tells nothing.
    pub fn key(&self, home: &str) -> Option<Key> {
        let Self::Plain(kind, written) = *self else { return None };
        let text = match kind {
            ValueKind::Path => Some(path_from_home(written, home)).filter(|path| known::is_distinctive_path(path))?,
            ValueKind::Token => written.to_owned(),
            _ => written.replace(' ', "").to_ascii_lowercase(),
        };
        Some(Key::new(kind, text))
    }
}

pub fn path_from_home(written: &str, home: &str) -> String {
    let in_home = written.strip_prefix("~/").or(written.strip_prefix("$HOME/"));
    let path = in_home.map_or_else(|| paths::join("/", &written.replace('\\', "/")), |rest| paths::join(home, rest));
    paths::below(&path, home).map_or(path.clone(), |rest| format!("~/{rest}"))
}

/// As the model reads a text that is JSON or HTML.
pub fn unescaped(text: &str) -> Cow<'_, str> {
    let escapes = [
        ("\\/", "/"),
        ("\\u0026", "&"),
        ("\\u003c", "<"),
        ("\\u003e", ">"),
        ("&amp;", "&"),
        ("&quot;", "\""),
        ("\\_", "_"),
    ];
    if memchr::memchr2(b'\\', b'&', text.as_bytes()).is_none() {
        return text.into();
    }
    let undo =
        |text: Cow<'_, str>, (escape, plain): (&str, &str)| text.contains(escape).then(|| text.replace(escape, plain));
    escapes
        .into_iter()
        .fold(text.into(), |text: Cow<str>, escape| undo(Cow::Borrowed(&text), escape).map_or(text, Cow::Owned))
}

const BREAK: u8 = 1;
/// Every value has one of these: a digit, a dot or a slash.
const SIGN: u8 = 2;
const IN_LABEL: u8 = 4;

#[inline]
fn class(byte: u8) -> u8 {
    const fn of(byte: u8) -> u8 {
        match byte {
            b'0'..=b'9' => SIGN | IN_LABEL,
            b'a'..=b'z' | b'A'..=b'Z' => IN_LABEL,
            b'.' | b'/' | b':' => SIGN,
            b'"' | b'\'' | b'`' | b'<' | b'>' | b'(' | b')' | b'[' | b']' | b'{' | b'}' => BREAK,
            0..=b' ' | b'|' | b',' | b';' | b'\\' | b'*' | b'^' | 0x7f.. => BREAK,
            _ => 0,
        }
    }
    #[allow(clippy::indexing_slicing, reason = "evaluated while compiling")]
    static CLASSES: [u8; 256] = {
        let (mut classes, mut byte) = ([0; 256], 0);
        while byte < 256 {
            classes[byte] = of(byte as u8);
            byte += 1;
        }
        classes
    };
    CLASSES.get(usize::from(byte)).copied().unwrap_or(BREAK)
}

pub fn each<'a>(text: &'a str, found: &mut impl FnMut(Found<'a>)) {
    let bytes = text.as_bytes();
    let mut at = 0;
    // Most words have no sign, and are passed over without finding their ends.
    while let Some(sign) = bytes.get(at..).and_then(|rest| rest.iter().position(|byte| class(*byte) & SIGN != 0)) {
        let before = bytes.get(at..at + sign).unwrap_or_default();
        let mut start = at + before.iter().rposition(|byte| class(*byte) == BREAK).map_or(0, |gap| gap + 1);
        // The letter of an escaped line end or tab is no part of the word.
        if matches!(start.checked_sub(1).and_then(|slash| bytes.get(slash..=start)), Some([b'\\', b'n' | b'r' | b't']))
        {
            start += 1;
        }
        let rest = text.get(start..).unwrap_or_default();
        at = start + word(rest, found).max(1);
    }
}

fn word_length(text: &str) -> usize {
    text.bytes().position(|byte| class(byte) == BREAK).unwrap_or(text.len())
}

/// Reads the word that `rest` starts with, and gives its length.
fn word<'a>(rest: &'a str, found: &mut impl FnMut(Found<'a>)) -> usize {
    if let [b'A'..=b'Z' | b'a'..=b'z', b':', b'\\' | b'/', next, ..] = rest.as_bytes()
        && *next != b'/'
    {
        let length = rest.bytes().position(|byte| byte != b'\\' && class(byte) == BREAK).unwrap_or(rest.len());
        found(Found::Plain(ValueKind::Path, trimmed(rest.get(..length).unwrap_or_default())));
        return length;
    }
    if let [b'A'..=b'Z', b'A'..=b'Z', b'0'..=b'9', b'0'..=b'9', ..] = rest.as_bytes()
        && let Some(account) = iban(rest)
    {
        found(Found::Plain(ValueKind::Account, account));
        return account.len();
    }
    if let Some(length) = plain_word(rest.as_bytes()) {
        return length;
    }
    let mut whole = rest.get(..word_length(rest)).unwrap_or_default();
    if whole.len() < SHORTEST_WORD {
        return whole.len();
    }
    // A host may have letters of any script, which is how one is made to look like another.
    if url::split_scheme(whole).is_some_and(|(_, address)| !address.contains('/')) {
        let is_end = |letter: char| {
            u8::try_from(letter)
                .ok()
                .filter(u8::is_ascii)
                .map_or(!letter.is_alphanumeric(), |byte| class(byte) == BREAK)
        };
        whole = rest.split(is_end).next().unwrap_or(whole);
    }
    let mut plain_from = 0;
    for at in url::scheme_ends(whole) {
        let before = whole.get(plain_from..at).unwrap_or_default();
        let before = before.trim_end_matches(|letter: char| letter.is_ascii_alphabetic());
        pieces(before, plain_from == 0, found);
        let written = trimmed(whole.get(plain_from + before.len()..).unwrap_or_default());
        match written.strip_prefix("file://") {
            Some(path) => found(Found::Plain(ValueKind::Path, path)),
            None => Address::read(written).into_iter().for_each(|address| found(Found::Address(address))),
        }
        plain_from = at + 3;
    }
    match whole.split_once('?') {
        _ if plain_from == 0 => pieces(whole, true, found),
        Some((_, query)) => pieces(query, false, found),
        None => {}
    }
    whole.len()
}

/// The length of the word that `text` starts with, if it surely contains no value. Source code is full of such words as
/// `order.lines.iter` and `src/main.rs`.
fn plain_word(text: &[u8]) -> Option<usize> {
    let (mut at, mut run_start, mut follows_dot) = (0, 0, false);
    loop {
        let rest = text.get(at..)?;
        let (label, after) = rest.split_at(rest.iter().take_while(|byte| class(**byte) & IN_LABEL != 0).count());
        at += label.len() + 1;
        let is_ending = || label.first().is_some_and(u8::is_ascii_digit) || known::is_domain_ending(label);
        if at - run_start > SHORTEST_TOKEN || (follows_dot && is_ending()) {
            return None;
        }
        let next = after.first().copied().unwrap_or(b' ');
        match next {
            _ if class(next) == BREAK => return Some(at - 1),
            b'@' => return None,
            // After any other name, a slash starts no path and no URL.
            b'/' if matches!(label, b"" | b"HOME") => return None,
            b'.' | b':' => run_start = at,
            _ => {}
        }
        follows_dot = next == b'.';
    }
}

fn trimmed(word: &str) -> &str {
    let word = word.get(..word.floor_char_boundary(LONGEST_VALUE)).unwrap_or(word);
    word.trim_end_matches(['.', ':', '!', '?', '$'])
}

/// `is_outside_url` is false for what stands in a URL, where a slash starts no file's path.
fn pieces<'a>(word: &'a str, is_outside_url: bool, found: &mut impl FnMut(Found<'a>)) {
    for piece in word.split(['=', '&', '?', ':', '#', '!']).filter(|piece| piece.len() >= SHORTEST_WORD) {
        let piece = trimmed(piece.trim_start_matches('@'));
        let (first, _) = piece.split_once('/').unwrap_or((piece, ""));
        if matches!(first, "" | "~" | "$HOME") {
            if is_outside_url && !piece.starts_with("//") {
                found(Found::Plain(ValueKind::Path, piece));
            }
        } else if let Some((name, host)) = first.rsplit_once('@').filter(|(_, host)| is_host(host, true)) {
            if !known::is_nobodys_mail(&name.to_ascii_lowercase(), host) {
                found(Found::Plain(ValueKind::Mail, first));
            }
        } else if is_host(first, false) {
            Address::read(piece)
                .into_iter()
                .filter(|_| is_outside_url)
                .for_each(|address| found(Found::Address(address)));
        } else if word.len() < LONGEST_VALUE {
            tokens(piece, found);
        }
    }
}

fn is_host(word: &str, takes_any_ending: bool) -> bool {
    let Some((name, ending)) = word.rsplit_once('.') else { return false };
    let is_label =
        |label: &str| !label.is_empty() && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    if !(2..=12).contains(&ending.len()) || !ending.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return word.parse::<std::net::Ipv4Addr>().is_ok();
    }
    let is_ending = || known::is_domain_ending(ending.as_bytes());
    // `logo@2x.png`
    name.split('.').all(is_label) && ((takes_any_ending && !matches!(name, "2x" | "3x")) || is_ending())
}

pub fn tokens<'a>(text: &'a str, found: &mut impl FnMut(Found<'a>)) {
    let runs = text.split(|letter: char| !(letter.is_ascii_alphanumeric() || matches!(letter, '_' | '-')));
    for run in runs.filter(|run| (SHORTEST_TOKEN..=256).contains(&run.len())) {
        let is_hex = |digits: &str| digits.len() == 40 && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
        let is_bitcoin = (run.starts_with("bc1") || (run.starts_with(['1', '3']) && (33..=34).contains(&run.len())))
            && run.bytes().all(|byte| byte.is_ascii_alphanumeric());
        if is_bitcoin || run.strip_prefix("0x").is_some_and(is_hex) {
            found(Found::Plain(ValueKind::Account, run));
        // Forty hex digits name a commit.
        } else if !is_hex(run) && (looks_random(run) || redact::is_token(run)) {
            found(Found::Plain(ValueKind::Token, run));
        }
    }
}

/// Names such as `base64EncodeUtf8String` change between digits, small letters and capitals far less often.
fn looks_random(run: &str) -> bool {
    let (mut digit_changes, mut humps) = (0, 0);
    for (left, right) in run.bytes().zip(run.bytes().skip(1)) {
        let is_joined = left.is_ascii_alphanumeric() && right.is_ascii_alphanumeric();
        digit_changes += usize::from(is_joined && left.is_ascii_digit() != right.is_ascii_digit());
        humps += usize::from(left.is_ascii_lowercase() && right.is_ascii_uppercase());
    }
    let vowels = run.bytes().filter(|byte| b"aeiou".contains(&byte.to_ascii_lowercase())).count();
    let is_unspeakable = 6 * humps >= run.len() && 5 * vowels < run.len();
    is_unspeakable || (digit_changes >= 2 && 2 * digit_changes + humps >= run.len().min(40) / 2)
}

/// The IBAN, written whole or in groups, whose country and check digits `text` starts with.
fn iban(text: &str) -> Option<&str> {
    let length = text.bytes().take(43).take_while(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b' ')).count();
    let is_valid = |written: &&str| {
        let digits: Vec<_> = written.chars().filter_map(|letter| letter.to_digit(36)).collect();
        let rotated = digits.iter().skip(4).chain(digits.iter().take(4));
        let remainder = rotated.fold(0, |sum, digit| (sum * if *digit > 9 { 100 } else { 10 } + digit) % 97);
        (15..=34).contains(&digits.len()) && remainder == 1
    };
    let is_end = |at: &usize| text.as_bytes().get(*at).is_none_or(|byte| !byte.is_ascii_alphanumeric());
    (15..=length).filter(is_end).filter_map(|end| text.get(..end)).find(is_valid)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_look_lets_no_value_go() {
        let parts =
            ["", "src", "/", "//", ".", "com", "CO", "7", "@", "=", ":", "~", "$HOME", "-", "a1B2c3D4e5", "1.2.3"];
        let longer = |words: Vec<String>| words.iter().flat_map(|word| parts.map(|part| word.clone() + part)).collect();
        let words = (0..4).fold(vec![String::new()], |words, _| longer(words));
        let plain: Vec<_> = words.iter().filter(|word| plain_word(word.as_bytes()).is_some()).collect();
        assert!(plain.contains(&&"src/src.".to_owned()));
        for word in plain {
            assert!(!word.contains("://"), "{word}");
            pieces(word, true, &mut |found| {
                assert!(matches!(found, Found::Plain(..)) && found.key("/home/a").is_none(), "{word}")
            });
        }
    }
}
