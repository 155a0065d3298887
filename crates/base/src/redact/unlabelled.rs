//! Values that their look gives away. Hashes, ids and paths look random too, so what stands around a value counts.

use super::commands::acts_on_files;
use super::keys::token_prefixes;
use super::looks;
use super::looks::{JUMBLED, RANDOM, is_folder_name, is_hex, randomness};
use super::names::{Label, label, name_words, speaks_of_hashes, speaks_of_secrets};
use super::reading::{
    Alphabet, Span, ahead, behind, from, has, is_one_of, is_word_byte, long_runs, part, runs, span_of, words,
};

pub const SHORTEST_PASSWORD: usize = 8;
const SHORTEST_RANDOM: usize = 16;
const NEAR: usize = 64;
const SHORTEST_HEX: usize = 20;
/// The starts of ids and hashes, such as `cus_…` and `sha512-…`.
const PUBLIC_PREFIXES: &str = "sha1 sha256 sha384 sha512 md5 ghsa cus pi ch in sub si price prod plan acct evt txn pm po tr \
    seti card toolu srvtoolu msg req resp call fc rs chatcmpl asst thread run file user usr org proj ses session dpl prj";
/// What follows one of these is public: a public key, a line of `go.sum`, or a picture in a page.
const PUBLIC_LEADS: &str = "ssh-rsa ssh-ed25519 ecdsa-sha2-nistp256 h1 base64 to from payto --to";
/// A person must see what these act on.
const ACTS: &str = "delete destroy drop remove terminate transfer refund checkout reset revert";
const SIGN_INS: &str = "password passwd htpasswd passphrase login credential credentials rabbitmqctl";
const WORKS_WITH_HASHES: &str = "git docker podman";
const NAMES_OF_COMMITS: &str =
    "ref base head parent tree tag version branch blob expected actual container since until before after build image";
const DECODERS: &str = "base64 b64decode atob xxd frombase64string -encodedcommand -enc";
const RUNNERS: &str = "sh bash zsh eval exec iex powershell pwsh python python3 node";

/// What is known of a text from outside it.
#[derive(Clone, Copy, Default)]
pub struct Setting {
    /// Of the field that the text is the value of.
    pub label: Label,
    /// It belongs to something that is about secrets, such as a tool that signs in.
    pub is_hinted: bool,
    pub is_typed: bool,
}

/// What stands around a value, on its line.
struct Around<'a> {
    before: &'a str,
    /// With the lines above, such as a table's head.
    above: &'a str,
    after: &'a str,
    setting: Setting,
}

pub fn find(source: &str, setting: Setting, found: &mut Vec<Span>) {
    let around = |span: &Span| {
        let after = ahead(source, span.end).split('\n').next().unwrap_or_default();
        let above = part(source, source.ceil_char_boundary(span.start.saturating_sub(NEAR))..span.start);
        Around { before: behind(source, span.start), above, after, setting }
    };
    static CHUNK: Alphabet = Alphabet::with(b"!#$%&*+-./?@^_~");
    static TOKEN: Alphabet = Alphabet::with(b"+/_-");
    for (at, chunk) in long_runs(source, SHORTEST_PASSWORD, |byte| CHUNK.has(byte)) {
        let span = at..at + chunk.len();
        // A digit, or one of `looks::PASSWORD_SYMBOLS`.
        let is_more_than_a_letter =
            |byte: &u8| matches!(byte, b'0'..=b'9' | b'!' | b'#'..=b'&' | b'*' | b'+' | b'?' | b'@' | b'^');
        if chunk.len() <= 64
            && has(chunk, is_more_than_a_letter)
            && !looks::is_identifier(chunk)
            && is_password(chunk, &around(&span))
        {
            found.push(at..at + chunk.trim_end_matches('.').len());
            continue;
        }
        let tokens = long_runs(chunk, SHORTEST_RANDOM, |byte| TOKEN.has(byte));
        for (_, token) in tokens.filter(|(_, token)| randomness(token) >= JUMBLED) {
            let whole = around(&span_of(source, token));
            for candidate in candidates(token, &whole) {
                let span = span_of(source, candidate);
                if candidate.len() >= SHORTEST_RANDOM && is_random_secret(candidate, &around(&span)) {
                    let padding = ahead(source, span.end).bytes().take(2).take_while(|byte| *byte == b'=').count();
                    found.push(span.start..span.end + padding);
                }
            }
        }
    }
}

/// The parts of `token` that may be secrets: none of a path, and of an address what lies between its plain words.
fn candidates<'a>(token: &'a str, around: &Around) -> Vec<&'a str> {
    if !around.is_in_address() {
        let is_rooted = token.starts_with('/') && around.before.ends_with(['~', '.', '}', '*']);
        let is_base64 = token.contains('+') || around.after.starts_with('=');
        let has_folder = token.contains('/') && token.split('/').any(is_folder_name);
        let has_slashes_only = around.before.ends_with('\\') && around.before.contains(":\\");
        let is_path = is_rooted || has_slashes_only || (has_folder && !is_base64 && !is_one_blob(token));
        return if is_path { Vec::new() } else { vec![token] };
    }
    let mut groups: Vec<Span> = Vec::new();
    for (at, segment) in runs(token, |byte| byte != b'/').filter(|(_, segment)| !is_folder_name(segment)) {
        match groups.last_mut() {
            Some(group) if group.end + 1 == at => group.end = at + segment.len(),
            _ => groups.push(at..at + segment.len()),
        }
    }
    groups.into_iter().map(|group| part(token, group)).collect()
}

/// Base64 in which a short piece between two slashes happens to read as a word.
fn is_one_blob(token: &str) -> bool {
    let mut folders = token.split('/').filter(|segment| is_folder_name(segment));
    let is_chance = folders.next().is_some_and(|name| name.len() <= 4) && folders.next().is_none();
    is_chance
        && token.len().is_multiple_of(4)
        && !token.starts_with('/')
        && !token.contains(['-', '_'])
        && token.len() >= 40
        && has(token, u8::is_ascii_uppercase)
}

fn is_random_secret(token: &str, around: &Around) -> bool {
    let is_file = around.after.strip_prefix('.').is_some_and(looks::starts_with_ending);
    let prefix = token.split_once(['_', '-']).map(|(prefix, _)| prefix);
    let is_number = token.len() <= 18 && token.strip_prefix("0x").is_some_and(is_hex);
    // A file in Google's Drive, or in IPFS.
    let is_document = token.starts_with("d/") || (token.starts_with("Qm") && token.len() == 46);
    if is_file
        || is_number
        || is_document
        || prefix.is_some_and(|prefix| is_one_of(prefix, PUBLIC_PREFIXES))
        || around.says_public()
    {
        return false;
    }
    if around.is_acted_on() || around.is_run() {
        return false;
    }
    let hex = runs(token, |byte| byte.is_ascii_hexdigit()).map(|(_, hex)| hex).max_by_key(|hex| hex.len());
    if let Some(hex) = hex.filter(|hex| hex.len() >= SHORTEST_HEX) {
        return is_hex_secret(token, hex, around);
    }
    // Ids and generated names are made of short pieces, as in `api-7d9f8b6c5-x2k4j`, or of hex.
    let is_lower = !has(token, u8::is_ascii_uppercase) || !has(token, u8::is_ascii_lowercase);
    let has_long_piece = token.split(['-', '_', '/']).any(|piece| piece.len() >= SHORTEST_RANDOM && !is_hex(piece));
    let without_hex = token.split(['-', '_', '/']).filter(|piece| !is_hex(piece)).map(randomness).sum::<i32>();
    let is_ulid = token.len() == 26 && token.starts_with("01") && is_lower;
    let least = if around.is_hinted() && !token.contains(['-', '_']) { JUMBLED + 2 } else { RANDOM };
    (has_long_piece || !is_lower) && !is_ulid && without_hex.min(randomness(token)) >= least
}

/// Hex is a hash or a key, and only its length and its neighbours can tell which.
fn is_hex_secret(token: &str, hex: &str, around: &Around) -> bool {
    let lead = part(token, 0..span_of(token, hex).start);
    let is_account = lead == "0x" && hex.len() == 40;
    let is_listed_file = around.after.starts_with("  ") || around.after.starts_with(" *");
    if is_account || is_listed_file || speaks_of_hashes(lead) || lead.ends_with("-g") {
        return false;
    }
    let is_prefixed = !matches!(lead, "" | "0x") && !lead.ends_with(['-', '/']);
    if is_prefixed || speaks_of_secrets(lead) || (lead.ends_with('-') && hex.len() != 40 && !around.is_in_address()) {
        return true;
    }
    let is_of_hashes = around.has_word(WORKS_WITH_HASHES)
        || speaks_of_hashes(around.before)
        || name_words(around.before).any(|word| is_one_of(word, NAMES_OF_COMMITS));
    if around.is_in_address() {
        let address = around.before.rsplit("://").next().unwrap_or_default();
        return speaks_of_secrets(address) || (around.before.ends_with('=') && hex.len() != 24 && !is_of_hashes);
    }
    match hex.len() {
        _ if is_of_hashes || around.before.ends_with('@') => false,
        _ if around.is_hinted() => true,
        // An object's id in MongoDB.
        24 => false,
        // By themselves, these are a commit and a SHA-256.
        40 => around.is_given(),
        64 => around.is_given() || around.is_assigned() || around.setting.is_typed,
        _ => true,
    }
}

/// A password that a person chose. It has to be a whole word or a whole text in quotes, or it would be code.
fn is_password(chunk: &str, around: &Around) -> bool {
    let is_edge = |letter: char| letter.is_whitespace() || matches!(letter, '"' | '\'' | '`');
    let starts =
        around.before.is_empty() || around.before.ends_with(|it| is_edge(it) || matches!(it, '=' | ':' | '>' | ','));
    let ends =
        around.after.is_empty() || around.after.starts_with(|it| is_edge(it) || matches!(it, ';' | ',' | '<' | '\\'));
    let is_last_of_query = around.before.ends_with('=') && !around.after.starts_with('=');
    if !starts
        || !ends
        || chunk.contains('/')
        || chunk.starts_with('-')
        || (around.is_in_address() && !is_last_of_query)
    {
        return false;
    }
    // An `&` outside quotes starts another command.
    let is_quoted = around.before.ends_with(['"', '\'']);
    if !is_quoted
        && chunk
            .split('&')
            .skip(1)
            .any(|rest| rest.starts_with(|it: char| it.is_ascii_lowercase()) && looks::is_identifier(rest))
    {
        return false;
    }
    let has_both_cases = has(chunk, u8::is_ascii_uppercase) && has(chunk, u8::is_ascii_lowercase);
    let is_bare = chunk.bytes().all(|byte| byte.is_ascii_alphanumeric() || (has_both_cases && b"_-".contains(&byte)));
    let has_vendor = || token_prefixes().any(|prefix| chunk.starts_with(prefix));
    let looks_so = looks::is_chosen_password(chunk, false)
        || (looks::is_chosen_password(chunk, true) && (around.is_hinted() || has_vendor()))
        || (has_both_cases && !is_hex(chunk) && looks::has_digits_for_letters(chunk) && around.is_hinted())
        || (is_bare && !is_hex(chunk) && looks::could_be_a_secret(chunk) && around.is_about_a_password(is_quoted));
    looks_so && !around.says_public() && !around.is_acted_on()
}

impl Around<'_> {
    fn is_in_address(&self) -> bool {
        self.before
            .rsplit([' ', '"', '\''])
            .next()
            .is_some_and(|word| word.contains("://") || word.ends_with(':') && is_one_of(word, "http: https:"))
    }

    fn is_assigned(&self) -> bool {
        self.before.trim_end_matches([' ', '"', '\'', '\\']).ends_with(['=', ':'])
    }

    /// To a variable, a function or a flag.
    fn is_given(&self) -> bool {
        let lead = self.before.trim_end_matches([' ', '"', '\'', '\\']);
        let is_argument = lead.ends_with(',') && self.before.ends_with(['"', '\'']) && lead.contains('(');
        lead.ends_with(['=', '('])
            || is_argument
            || lead.rsplit(' ').next().is_some_and(|flag| flag.starts_with('-') && flag.len() > 1)
    }

    fn has_word(&self, list: &str) -> bool {
        words(self.before).any(|(_, word)| is_one_of(word, list))
    }

    fn is_hinted(&self) -> bool {
        let has_user = || self.before.split(' ').any(|word| is_one_of(word, "user add_user admin root"));
        self.setting.is_hinted
            || self.setting.label >= Label::Weak
            || [self.before, self.above].into_iter().any(speaks_of_secrets)
            || has_user()
    }

    /// "Key" and "token" are everyday words in code, so a bare word needs one that is only about signing in.
    fn is_about_a_password(&self, is_quoted: bool) -> bool {
        let ends_command = self.after.is_empty() || self.after.starts_with([';', ',']);
        (is_quoted && self.is_hinted())
            || (ends_command && name_words(self.before).any(|word| is_one_of(word, SIGN_INS)))
    }

    /// Whether the name that it is given is of something public.
    fn says_public(&self) -> bool {
        let lead = self.before.trim_end_matches([' ', '\t', '"', '\'', '\\', '=', ':', '(', '[']);
        let is_picture = lead.ends_with(";base64,");
        let name = from(lead, lead.len() - lead.bytes().rev().take_while(|byte| is_word_byte(*byte)).count());
        match name {
            "" => is_picture || (self.before.is_empty() && self.setting.label == Label::Public),
            _ => label(name) == Label::Public || (is_one_of(name, PUBLIC_LEADS) && !speaks_of_secrets(self.before)),
        }
    }

    fn is_acted_on(&self) -> bool {
        let command = self.before.rsplit([';', '|', '&']).next().unwrap_or_default();
        let acts = command.split(' ').any(|word| ACTS.split(' ').any(|act| act == word)) && !speaks_of_secrets(command);
        !self.is_assigned()
            && (acts || command.split_whitespace().find(|word| *word != "sudo").is_some_and(acts_on_files))
    }

    /// Code that is decoded and then run is what the command does.
    fn is_run(&self) -> bool {
        let has = |list| {
            let all = words(self.before).chain(words(self.after));
            all.flat_map(|(_, word)| word.split('.')).any(|word| is_one_of(word, list))
        };
        has(DECODERS) && has(RUNNERS)
    }
}
