//! What a name says of the value that it is given.

use super::reading::{has, part, runs};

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
const SECRET_ENDINGS: [&str; 24] = [
    "password",
    "passwd",
    "passphrase",
    "secret",
    "token",
    "apikey",
    "accesskey",
    "privatekey",
    "secretkey",
    "privkey",
    "signingkey",
    "encryptionkey",
    "accountkey",
    "masterkey",
    "authkey",
    "credential",
    "credentials",
    "authorization",
    "cookie",
    "storepass",
    "keypass",
    "requirepass",
    "dbpass",
    "masterauth",
];

fn meaning(word: &str) -> Meaning {
    let mut buffer = [0; 16];
    let ending = part(word, word.len().saturating_sub(buffer.len())..word.len());
    buffer.iter_mut().zip(ending.bytes()).for_each(|(place, byte)| *place = byte.to_ascii_lowercase());
    let lower = buffer.get(..ending.len()).and_then(|bytes| str::from_utf8(bytes).ok()).unwrap_or_default();
    match lower {
        "pass" | "pwd" | "pw" | "psk" | "pat" | "pword" | "passcode" | "passwords" | "apikeys" | "mnemonic"
        | "sshpass" => Meaning::Secret,
        "key" | "keys" => Meaning::Key,
        "api" | "access" | "private" | "priv" | "signing" | "encryption" | "master" | "license" | "licence"
        | "subscription" | "account" | "app" | "application" | "admin" | "deploy" | "shared" => Meaning::Access,
        "primary" | "foreign" | "sort" | "cache" | "partition" | "storage" | "idempotency" | "row" | "index" => {
            Meaning::Lookup
        }
        "auth" | "oauth" | "tokens" | "secrets" | "cookies" | "creds" | "cred" | "sig" | "sign" | "signature"
        | "salt" | "pepper" | "dsn" | "seed" | "otp" | "totp" | "pin" | "cvv" | "cvc" | "bearer" | "login"
        | "signin" | "authenticate" | "identified" | "hmac" | "webhook" | "webhooks" | "hooks" | "sk" | "jwt"
        | "sid" | "sessionid" | "phpsessid" | "jsessionid" | "secure" | "encrypt" | "decrypt" | "unlock" | "unseal" => {
            Meaning::Hint
        }
        "id" | "ids" | "uuid" | "guid" | "oid" | "sha" | "md" | "hash" | "hashes" | "digest" | "checksum" | "cksum"
        | "sum" | "shasum" | "integrity" | "commit" | "rev" | "revision" | "etag" | "fingerprint" | "thumbprint"
        | "address" | "addr" | "payee" | "payer" | "recipient" | "asset" | "transaction" | "tx" | "txid" | "public"
        | "pub" | "pubkey" | "cursor" | "trace" | "traceparent" | "nonce" => Meaning::Public,
        "file" | "path" | "dir" | "name" | "url" | "uri" | "type" | "length" | "len" | "count" | "field" | "env"
        | "var" | "stdin" | "fd" | "ref" | "arn" | "helper" | "command" | "cmd" => Meaning::About,
        "prod" | "production" | "dev" | "staging" | "live" | "test" | "b" | "base" | "hex" | "value" | "raw"
        | "str" | "string" | "old" | "new" | "confirm" | "confirmation" | "plain" | "text" | "data" | "v"
        | "phrase" => Meaning::Filler,
        _ if lower.len() >= 5 && SECRET_ENDINGS.iter().any(|secret| lower.ends_with(secret)) => Meaning::Secret,
        _ => Meaning::Other,
    }
}

/// The words of a text, with `camelCase` and `HTTPServer` taken apart, and digits left out.
pub fn name_words(name: &str) -> impl Iterator<Item = &str> {
    runs(name, |byte| byte.is_ascii_alphabetic()).flat_map(|(_, mut rest)| {
        std::iter::from_fn(move || {
            let capitals = rest.bytes().take_while(u8::is_ascii_uppercase).count();
            let length = match capitals {
                _ if capitals == rest.len() => capitals,
                0 | 1 => capitals + rest.bytes().skip(capitals).take_while(u8::is_ascii_lowercase).count(),
                _ => capitals - 1,
            };
            let (word, further) = rest.split_at_checked(length).filter(|_| length > 0)?;
            rest = further;
            Some(word)
        })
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
