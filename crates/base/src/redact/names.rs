//! What a name says of the value that it is given.

use super::reading::{from, has, part};

#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub enum Label {
    /// A hash, an id or an address: it may look random, and is no secret.
    Public,
    #[default]
    Neutral,
    /// A secret if it looks like one, as after `key` or `auth`.
    Weak,
    /// A secret, unless it is code or a path.
    Strong,
}

/// What one word of a name means.
#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    Secret,
    Key,
    /// Makes a secret of the `key` after it.
    Access,
    /// Makes an ordinary thing of the `key` after it.
    Lookup,
    Hint,
    Public,
    /// The name is of something about a secret, as in `token_file`.
    About,
    /// Changes nothing, as in `TOKEN_PROD`.
    Filler,
    Other,
}

/// These count at the end of a longer word too, as in `PGPASSWORD`.
const SECRET_ENDINGS: &str = "password passwd passphrase \
    secret token apikey accesskey privatekey secretkey privkey signingkey \
    encryptionkey accountkey masterkey authkey credential credentials authorization cookie storepass keypass \
    requirepass dbpass masterauth";
const SHORTEST_ENDING: usize = 5;

/// No word has more than [`LONGEST_WORD`] letters.
const MEANINGS: &[(Meaning, &str)] = &[
    (Meaning::Secret, "pass pwd pw psk pat pword passcode passwords apikeys mnemonic sshpass"),
    (Meaning::Key, "key keys"),
    (
        Meaning::Access,
        "api access private priv signing encryption master license licence subscription account app application \
        admin deploy shared",
    ),
    (Meaning::Lookup, "primary foreign sort cache partition storage idempotency row index"),
    (
        Meaning::Hint,
        "auth oauth tokens secrets cookies creds cred sig sign signature salt pepper dsn seed otp totp pin cvv \
        cvc bearer login signin authenticate identified hmac webhook webhooks hooks sk jwt sid sessionid \
        phpsessid jsessionid secure encrypt decrypt unlock unseal",
    ),
    (
        Meaning::Public,
        "id ids uuid guid oid sha md hash hashes digest checksum cksum sum shasum integrity commit rev revision \
        etag fingerprint thumbprint address addr payee payer recipient asset transaction tx txid public pub \
        pubkey cursor trace traceparent nonce",
    ),
    (
        Meaning::About,
        "file path dir name url uri type length len count field env var stdin fd ref arn helper command cmd",
    ),
    (
        Meaning::Filler,
        "prod production dev staging live test b base hex value raw str string old new confirm confirmation plain \
        text data v phrase",
    ),
];
const LONGEST_WORD: usize = 12;

/// Every word of a text is looked up, so the lists are made into a hash table while compiling.
static VOCABULARY: Vocabulary = Vocabulary::new();

struct Vocabulary {
    /// Of each word, and of the last letters of each secret ending. Zero marks a free place.
    keys: [u64; Self::PLACES],
    meanings: [Meaning; Self::PLACES],
}

#[expect(clippy::indexing_slicing, reason = "a place is always taken modulo their number")]
impl Vocabulary {
    const PLACES: usize = 512;
    /// Tells the key of an ending from that of a word.
    const ENDING: u64 = 1 << 63;

    const fn new() -> Self {
        let mut all = Self { keys: [0; Self::PLACES], meanings: [Meaning::Other; Self::PLACES] };
        let mut rows = MEANINGS;
        while let [(meaning, words), rest @ ..] = rows {
            all.add(words.as_bytes(), *meaning, false);
            rows = rest;
        }
        all.add(SECRET_ENDINGS.as_bytes(), Meaning::Secret, true);
        all
    }

    const fn add(&mut self, mut list: &[u8], meaning: Meaning, are_endings: bool) {
        let mut word = 0;
        while let [letter, rest @ ..] = list {
            word = if *letter == b' ' { 0 } else { Self::append(word, *letter) };
            if matches!(rest, [] | [b' ', ..]) {
                assert!(are_endings || word >> (5 * LONGEST_WORD) == 0);
                let key = if are_endings { Self::ending_of(word) } else { word };
                let place = self.place_of(key);
                (self.keys[place], self.meanings[place]) = (key, meaning);
            }
            list = rest;
        }
    }

    /// A word's key has five bits for each letter, whatever its case.
    const fn append(word: u64, letter: u8) -> u64 {
        word << 5 | (letter % 32) as u64
    }

    const fn ending_of(word: u64) -> u64 {
        Self::ENDING | (word % (1 << (5 * SHORTEST_ENDING)))
    }

    const fn place_of(&self, key: u64) -> usize {
        let mut place = (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 55) as usize % Self::PLACES;
        while self.keys[place] != key && self.keys[place] != 0 {
            place = (place + 1) % Self::PLACES;
        }
        place
    }

    fn get(&self, key: u64) -> Meaning {
        self.meanings[self.place_of(key)]
    }
}

/// `word` has only letters.
fn meaning(word: &str) -> Meaning {
    let key = word.bytes().fold(0, Vocabulary::append);
    let listed = if word.len() <= LONGEST_WORD { VOCABULARY.get(key) } else { Meaning::Other };
    let ends_with = |ending: &str| from(word, word.len().wrapping_sub(ending.len())).eq_ignore_ascii_case(ending);
    let has_secret_ending =
        || VOCABULARY.get(Vocabulary::ending_of(key)) == Meaning::Secret && SECRET_ENDINGS.split(' ').any(ends_with);
    if listed == Meaning::Other && word.len() >= SHORTEST_ENDING && has_secret_ending() {
        Meaning::Secret
    } else {
        listed
    }
}

/// The words of a text, with `camelCase` and `HTTPServer` taken apart, and digits left out.
pub fn name_words(name: &str) -> impl Iterator<Item = &str> {
    let (bytes, mut end) = (name.as_bytes(), 0);
    let skip = move |start: usize, wanted: fn(&u8) -> bool| {
        start + bytes.get(start..).unwrap_or_default().iter().take_while(|byte| wanted(byte)).count()
    };
    std::iter::from_fn(move || {
        let start = skip(end, |byte| !byte.is_ascii_alphabetic());
        let capitals_end = skip(start, u8::is_ascii_uppercase);
        end = skip(capitals_end, u8::is_ascii_lowercase);
        // The last of several capitals starts the next word.
        if capitals_end > start + 1 && end > capitals_end {
            end = capitals_end - 1;
        }
        (end > start).then(|| part(name, start..end))
    })
}

pub fn label(name: &str) -> Label {
    let (mut before, mut last, mut has_secret) = (Meaning::Other, Meaning::Other, false);
    for next in name_words(name).map(meaning).filter(|next| *next != Meaning::Filler) {
        (before, last) = (last, next);
        has_secret |= next == Meaning::Secret;
    }
    match (before, last) {
        (_, Meaning::Secret) | (Meaning::Access | Meaning::Secret | Meaning::Hint, Meaning::Key) => Label::Strong,
        (Meaning::Public, Meaning::Key) => Label::Public,
        (Meaning::Lookup, Meaning::Key) | (_, Meaning::About) => Label::Neutral,
        (_, Meaning::Key) if name.contains("_KEY") && !has(name, u8::is_ascii_lowercase) => Label::Strong,
        _ if name.ends_with("_auth") || name.ends_with("_AUTH") => Label::Strong,
        // Vault's `secret_id` is a secret, and AWS's is a name.
        (Meaning::Secret, Meaning::Public) if name.to_ascii_lowercase().contains("secret") => Label::Weak,
        (_, Meaning::Public) => Label::Public,
        (_, Meaning::Key | Meaning::Hint) => Label::Weak,
        _ if has_secret => Label::Weak,
        _ => Label::Neutral,
    }
}

pub fn names_a_secret(name: &str) -> bool {
    label(name) == Label::Strong
}

/// Whether any word of `text` is about secrets or signing in.
pub fn speaks_of_secrets(text: &str) -> bool {
    name_words(text).any(|word| matches!(meaning(word), Meaning::Secret | Meaning::Key | Meaning::Hint))
}

pub fn speaks_of_hashes(text: &str) -> bool {
    name_words(text).any(|word| meaning(word) == Meaning::Public)
}
