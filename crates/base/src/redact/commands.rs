//! Passwords that only their place gives away: in an address, or after a program's short flag.

use super::looks::{could_be_a_secret, is_identifier};
use super::names::Label;
use super::reading::{ahead, behind, from, has, part, run, span_of};
use super::values::Value;

/// How a program takes a password.
#[derive(Clone, Copy, Default, PartialEq)]
enum Takes {
    #[default]
    Unknown,
    /// Its operands are what it acts on, and stay readable whatever they are called.
    Files,
    /// As the word after one of these.
    After(&'static str),
    /// Joined to `-p`.
    Joined,
    /// As `user:password` after one of these flags, with this between the two.
    Pair(&'static str, char),
    /// As `user/password@database`.
    Oracle,
    Sql,
}

fn takes(program: &str) -> Takes {
    match program {
        "mysql" | "mysqldump" | "mysqladmin" | "mysqlimport" | "mysqlcheck" | "mysqlsh" | "mariadb"
        | "mariadb-dump" | "mariadb-admin" | "7z" | "7za" | "7zz" | "rar" | "unrar" => Takes::Joined,
        "mongo" | "mongosh" | "mongodump" | "mongorestore" | "mongoexport" | "mongoimport" | "sshpass" | "twine"
        | "login" | "cqlsh" | "cypher-shell" | "useradd" | "usermod" | "influx" | "steghide" => Takes::After("-p"),
        "sqlcmd" | "bcp" | "osql" | "isql" | "zip" | "unzip" | "ipmitool" | "mosquitto_pub" | "mosquitto_sub" => {
            Takes::After("-P")
        }
        "ldapsearch" | "ldapadd" | "ldapmodify" | "ldapdelete" | "ldapwhoami" | "ldappasswd" => Takes::After("-w"),
        "redis-cli" | "valkey-cli" => Takes::After("-a AUTH auth"),
        "ssh-keygen" => Takes::After("-N -P"),
        "openssl" => Takes::After("-k -K -hmac"),
        "add-generic-password" | "add-internet-password" | "unlock-keychain" | "create-keychain" => {
            Takes::After("-w -p")
        }
        "snmpwalk" | "snmpget" | "snmpset" => Takes::After("-c -A -X"),
        "curl" => Takes::Pair("-u -U --user --proxy-user", ':'),
        "http" | "https" | "xh" => Takes::Pair("-a --auth", ':'),
        "lftp" => Takes::Pair("-u", ','),
        "smbclient" | "rpcclient" => Takes::Pair("-U --user", '%'),
        "sqlplus" | "expdp" | "impdp" | "sqlldr" | "rman" => Takes::Oracle,
        "alter" | "ALTER" | "create" | "CREATE" | "GRANT" => Takes::Sql,
        _ => Takes::Unknown,
    }
}

pub fn acts_on_files(program: &str) -> bool {
    matches!(
        program,
        "rm" | "rmdir" | "mv" | "cp" | "cd" | "ls" | "mkdir" | "find" | "shred" | "chmod" | "chown" | "kill"
    )
}

#[derive(Clone, Copy, Default)]
enum Previous {
    #[default]
    Other,
    Secret,
    Config,
    Verb,
}

/// What is known of the command that a word stands in.
#[derive(Default)]
pub struct Command {
    takes: Takes,
    has_program: bool,
    has_user: bool,
    names_a_store: bool,
    previous: Previous,
    /// As `gh secret set`, `kubectl create secret` and `heroku config:set` do.
    stores_secrets: bool,
}

impl Command {
    /// `gap` is the text between the last word and `word`.
    pub fn advance(&mut self, gap: &str, word: &str) {
        let ends_line =
            || has(gap, |byte| *byte == b'\n') && !gap.trim_start_matches([' ', '"', '\'']).starts_with('\\');
        let has_operator = || gap.as_bytes().windows(2).any(|pair| matches!(pair, b"&&" | b"| " | b"; " | b"$("));
        if gap != " " && (ends_line() || has_operator()) {
            *self = Self::default();
        }
        if !self.has_program && acts_on_files(word) {
            self.takes = Takes::Files;
        } else if word == "ssh" {
            self.takes = Takes::Unknown;
        } else if self.takes != Takes::Files && !gap.ends_with('=') {
            // The first program counts: `mysql -e create` is still mysql.
            let may_change = matches!(self.takes, Takes::Unknown | Takes::Sql | Takes::Pair("-a --auth", _));
            self.takes = Some(takes(word)).filter(|new| may_change && *new != Takes::Unknown).unwrap_or(self.takes);
        }
        self.has_program |= !matches!(word, "sudo" | "xargs");
        self.has_user |= matches!(word, "-u" | "-U" | "--user" | "--username" | "-user" | "-username");
        self.names_a_store |= matches!(word, "secret" | "variable");
        let present = match word {
            "secret" | "secrets" => Previous::Secret,
            "config" => Previous::Config,
            "set" | "create" | "put" => Previous::Verb,
            _ => Previous::Other,
        };
        self.stores_secrets |= matches!(
            (std::mem::replace(&mut self.previous, present), gap, present),
            (Previous::Secret, " " | ":", Previous::Verb)
                | (Previous::Verb, " ", Previous::Secret)
                | (Previous::Config, ":", Previous::Verb)
        );
    }

    pub fn acts_on_files(&self) -> bool {
        self.takes == Takes::Files
    }

    pub fn is_sql(&self) -> bool {
        self.takes == Takes::Sql
    }

    /// As in `gh secret set NAME`, where the word after the name is no value.
    pub fn names_a_store(&self) -> bool {
        self.names_a_store
    }

    /// The password that `word`, at `at`, introduces.
    pub fn password<'a>(&self, source: &'a str, at: usize, word: &str) -> Option<(Value<'a>, Label)> {
        let end = at + word.len();
        let next = || from(source, end).starts_with([' ', '=']).then(|| Value::at(source, end + 1));
        let is_listed = |flags: &str| flags.split(' ').any(|flag| flag == word);
        let (value, label) = match self.takes {
            Takes::Files => return None,
            _ if self.stores_secrets
                && (matches!(word, "--body" | "-b" | "--value")
                    || (!word.starts_with('-') && from(source, end).starts_with('='))) =>
            {
                (next()?, Label::Strong)
            }
            Takes::Joined if word.starts_with("-p") => (Value::at(source, at + 2), Label::Strong),
            Takes::After(flags) if is_listed(flags) => (next()?, Label::Strong),
            Takes::Pair(flags, between) if is_listed(flags) => return second_of_pair(next()?, between, Label::Strong),
            Takes::Pair(..) if word == "-b" => (next().filter(|cookies| cookies.text.contains('='))?, Label::Strong),
            Takes::Pair(flags, ':') if flags.starts_with("-u") && word.starts_with('-') && !word.starts_with("--") => {
                let (others, user) = word.split_once('u').filter(|(others, _)| others.len() < 6)?;
                let login = if user.is_empty() { next()? } else { Value::at(source, at + others.len() + 1) };
                return second_of_pair(login, ':', Label::Strong);
            }
            Takes::Oracle if from(source, end).starts_with('/') && part(source, 0..at).ends_with([' ', '=']) => {
                (before_host(Value::at(source, end + 1)), Label::Strong)
            }
            _ if word.eq_ignore_ascii_case("by") && from(source, end).starts_with(' ') => {
                let is_password = behind(source, at).to_ascii_lowercase().contains("identified ");
                (next().filter(|value| is_password && (value.is_quoted || self.is_sql()))?, Label::Strong)
            }
            _ if matches!(word, "-u" | "--user" | "--auth" | "--creds" | "--src-creds" | "--dest-creds") => {
                return second_of_pair(next()?, ':', Label::Weak);
            }
            _ if self.has_user && matches!(word, "-p" | "-P" | "-w") => (next()?, Label::Weak),
            _ => return None,
        };
        let is_port = value.text.len() <= 11 && value.text.split(':').all(|it| it.parse::<u16>().is_ok());
        let is_flag = value.text.starts_with('-') && is_identifier(value.text);
        (!is_port && !is_flag).then_some((value, label))
    }
}

/// A token may also be given as the user, with no password.
fn second_of_pair(login: Value<'_>, between: char, label: Label) -> Option<(Value<'_>, Label)> {
    let (user, password) = login.text.split_once(between)?;
    if password.is_empty() && !login.rest.starts_with('$') {
        return Some((first_bytes(login, user.len()), Label::Weak));
    }
    Some((login.skip(user.len() + 1), label))
}

fn first_bytes(value: Value<'_>, count: usize) -> Value<'_> {
    Value { span: value.span.start..value.span.start + count, text: part(value.text, 0..count), rest: "", ..value }
}

fn before_host(value: Value<'_>) -> Value<'_> {
    match value.text.rfind('@') {
        Some(end) => first_bytes(value, end),
        None => value,
    }
}

/// The password in `scheme://user:password@host` or `user:password@host`, where `word` is its first word.
pub fn password_in_address<'a>(source: &'a str, at: usize, word: &str) -> Option<(Value<'a>, Label)> {
    if source.as_bytes().get(at + word.len()) != Some(&b':') {
        return None;
    }
    let rest = from(ahead(source, at + word.len()), 1);
    let address = rest.strip_prefix("//");
    let whole = run(address.unwrap_or(rest), |byte| !byte.is_ascii_whitespace() && !b"\"'`".contains(&byte));
    // Whoever knows a webhook's address can use it.
    if address.is_some()
        && let Some((above, last)) = whole.rsplit_once('/')
        && ["hooks/", "hooks.", "webhook"].iter().any(|sign| above.contains(sign))
        && let key = Value::at(source, span_of(source, last).start)
        && !above.contains('@')
        && key.is_secret(Label::Weak)
    {
        return Some((key, Label::Weak));
    }
    let first_at = whole.find('@')?;
    // The password may contain an `@` too, so the host is after the last one before the path.
    let authority = part(whole, 0..first_at + run(from(whole, first_at), |byte| byte != b'/').len());
    let (login, host) = authority.rsplit_once('@')?;
    let (secret, label) = match (address, login.split_once(':')) {
        (None, _) if host.starts_with("sha256:") || login.contains(['/', ':']) => return None,
        (None, _) => (login, Label::Weak),
        (Some(_), None)
            if login.contains(['/', '?', '#'])
                && (login.contains(['.', '/']) || !has(login, u8::is_ascii_uppercase)) =>
        {
            return None;
        }
        (Some(_), None) => (login, Label::Weak),
        (Some(_), Some((user, "x-oauth-basic" | ""))) => (user, Label::Weak),
        (Some(_), Some((user, password))) => {
            // In `https://a.example:80#@b.example` the host is the first one, and must not pass for a user.
            let after_port = password.trim_start_matches(|letter: char| letter.is_ascii_digit());
            let is_port = after_port.starts_with(['/', '?', '#', '\\'])
                && (user.contains('.')
                    || user == "localhost"
                    || !could_be_a_secret(password)
                    || !has(password, u8::is_ascii_uppercase));
            if is_port || user.contains(['/', '?', '#']) {
                return None;
            }
            (password, Label::Strong)
        }
    };
    let value = Value::at(source, span_of(source, secret).start);
    let length = value.text.len().min(secret.len());
    let value = if length == 0 { value } else { first_bytes(value, length) };
    (label == Label::Strong || value.is_secret(label)).then_some((value, label))
}
