//! A remote server's entry, and the guard's entry that takes its place.
//!
//! Header values move into `env`, where no list of processes shows them. Clients expand their variables there too.

use handrail_base::document::{Document, Fault, Node, below};
use serde_json::json;

use super::{Unguardable, diff};
use crate::Client;
use crate::client::RemoteForm;
use crate::launch::GuardLine;

pub const ADDRESS_KEYS: [&str; 3] = ["httpUrl", "url", "serverUrl"];
const HEADER_KEYS: [&str; 2] = ["headers", "http_headers"];
const FROM_VARIABLES_KEY: &str = "env_http_headers";
const BEARER_KEY: &str = "bearer_token_env_var";
const FORWARDED_KEY: &str = "env_vars";
const ADDRESS_VARIABLE: &str = "HANDRAIL_REMOTE";
/// The client used these itself, and now the guard has to.
const PROXY_VARIABLES: [&str; 4] = ["HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy"];
/// Each ties the sign-in to the client's own registration or account.
const SIGN_IN_KEYS: &[&str] =
    &["oauth", "auth", "authProviderType", "oauthClientId", "oauth_resource", "oidc", "scopes", "bearer_token"];

#[derive(Clone, Debug, PartialEq)]
pub struct Remote {
    pub address: String,
    transport: Option<String>,
    headers: Vec<(String, Source)>,
}

/// Where a header's value comes from.
#[derive(Clone, Debug, PartialEq)]
enum Source {
    Text(String),
    /// A variable of the client's own. The header is left out where it is not set.
    Variable(String),
    Bearer(String),
}

impl Remote {
    pub fn of_entry(entry: &Node) -> Result<Self, Unguardable> {
        let is_set_up = |node: &Node| !node.is_object() || node.children.iter().any(|it| it.key != "enabled");
        if SIGN_IN_KEYS.iter().filter_map(|key| entry.get(key)).any(is_set_up) {
            return Err(Unguardable::OwnSignIn);
        }
        if ["headersHelper", "http_headers_helper"].iter().any(|key| entry.get(key).is_some()) {
            return Err(Unguardable::HeaderProgram);
        }
        let mut addresses = ADDRESS_KEYS.iter().filter_map(|key| entry.get(key));
        let address = addresses.next().and_then(Node::text).filter(|it| !it.trim().is_empty());
        let address = address.ok_or(Unguardable::NoAddress)?.to_owned();
        if addresses.next().is_some() || entry.get("command").is_some() || entry.get("args").is_some() {
            return Err(Unguardable::SeveralAddresses);
        }
        let is_web = ["http://", "https://", "$"].iter().any(|it| address.trim().to_ascii_lowercase().starts_with(it));
        let transport = match entry.get("type").and_then(Node::text) {
            Some(kind @ ("http" | "streamable-http" | "sse")) if is_web => Some(kind),
            Some("streamableHttp") if is_web => Some("http"),
            None if is_web => entry.get("httpUrl").map(|_| "http"),
            _ => return Err(Unguardable::UnknownTransport),
        };
        let mut headers = Vec::new();
        for key in HEADER_KEYS {
            headers.extend(pairs(entry, key)?.into_iter().map(|(name, value)| (name, Source::Text(value))));
        }
        headers.extend(pairs(entry, FROM_VARIABLES_KEY)?.into_iter().map(|(name, it)| (name, Source::Variable(it))));
        let bearer = entry.get(BEARER_KEY).and_then(Node::text);
        headers.extend(bearer.map(|variable| ("Authorization".to_owned(), Source::Bearer(variable.to_owned()))));
        let remote = Self { address, transport: transport.map(String::from), headers };
        let uses = |name: &str| remote.texts().any(|text| text.contains('$') && text.contains(name));
        if entry.get("env").is_some_and(|env| !env.is_object() || env.children.iter().any(|it| uses(&it.key))) {
            return Err(Unguardable::HeadersFromEnv);
        }
        Ok(remote)
    }

    pub fn of_guard(guard: &GuardLine, entry: &Node) -> Self {
        let from_env = |variable: &str| entry.get("env")?.get(variable)?.text().map(String::from);
        let hidden = guard.flag("--remote-env").map(|it| from_env(it).unwrap_or_else(|| format!("${{{it}}}")));
        let typed = guard.values("--header").filter_map(|header| header.split_once(':'));
        let typed = typed.map(|(name, value)| (name.trim().to_owned(), Source::Text(value.trim().to_owned())));
        let named = variable_headers(guard).map(|(name, variable)| {
            (name.to_owned(), from_env(variable).map_or_else(|| Source::Variable(variable.to_owned()), Source::Text))
        });
        let bearer = guard.flag("--bearer-env").map(|variable| {
            let token = from_env(variable).map(|token| Source::Text(format!("Bearer {token}")));
            ("Authorization".to_owned(), token.unwrap_or_else(|| Source::Bearer(variable.to_owned())))
        });
        Self {
            address: guard.flag("--remote").map(String::from).or(hidden).unwrap_or_default(),
            transport: guard.flag("--transport").map(String::from),
            headers: typed.chain(named).chain(bearer).collect(),
        }
    }

    /// With no key of its own, it may be one that the client signs in to. Those tokens stay with the client.
    pub fn may_need_sign_in(&self) -> bool {
        let is_key = |name: &str| ["auth", "key", "token"].iter().any(|it| name.to_ascii_lowercase().contains(it));
        !self.headers.iter().any(|(name, _)| is_key(name))
    }

    fn texts(&self) -> impl Iterator<Item = &String> {
        let values =
            self.headers.iter().filter_map(|(_, it)| if let Source::Text(text) = it { Some(text) } else { None });
        values.chain([&self.address])
    }

    pub fn flags(&self) -> Vec<String> {
        let address = std::slice::from_ref(&self.address);
        let may_contain_key = self.address.contains(['$', '@']) || diff::without_secrets(address) != address;
        let mut flags = vec![match may_contain_key {
            true => ("--remote-env", ADDRESS_VARIABLE.to_owned()),
            false => ("--remote", self.address.clone()),
        }];
        flags.extend(self.transport.clone().map(|transport| ("--transport", transport)));
        let mut taken = Vec::new();
        for (name, source) in &self.headers {
            let plain = name.to_ascii_uppercase().replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
            let mut ours = format!("HANDRAIL_HEADER_{plain}");
            while taken.contains(&ours) {
                ours.push('_');
            }
            flags.push(match source {
                Source::Text(_) => ("--header-env", format!("{name}={ours}")),
                Source::Variable(variable) => ("--header-env", format!("{name}={variable}?")),
                Source::Bearer(variable) => ("--bearer-env", variable.clone()),
            });
            taken.push(ours);
        }
        flags.into_iter().flat_map(|(flag, value)| [flag.to_owned(), value]).collect()
    }

    /// The variables that `guard` reads, with their values.
    pub fn variables(&self, guard: &GuardLine) -> Vec<(String, String)> {
        let value = |(name, variable): (&str, &str)| {
            self.headers.iter().find_map(|header| match header {
                (known, Source::Text(text)) if known == name => Some((variable.to_owned(), text.clone())),
                _ => None,
            })
        };
        let address = guard.flag("--remote-env").map(|variable| (variable.to_owned(), self.address.clone()));
        address.into_iter().chain(variable_headers(guard).filter_map(value)).collect()
    }

    /// Makes the remote entry at `at` one that starts `guard`.
    pub fn wrap(
        &self,
        client: &Client,
        document: &mut Document,
        at: &[String],
        guard: &GuardLine,
    ) -> Result<(), Fault> {
        if document.get(&below(at, "type")).is_some() {
            document.set(&below(at, "type"), &json!("stdio"))?;
        }
        set_command(document, at, guard)?;
        add_pairs(document, &below(at, "env"), &self.variables(guard))?;
        if client.servers.remote.as_ref().is_some_and(|form| form.forwards_variables) {
            let named = self.headers.iter().filter_map(|(_, source)| match source {
                Source::Variable(variable) | Source::Bearer(variable) => Some(variable.as_str()),
                Source::Text(_) => None,
            });
            let named: Vec<_> = named.chain(PROXY_VARIABLES).map(|name| document.quote(name)).collect();
            document.prepend(&below(at, FORWARDED_KEY), &named)?;
        }
        let mut old = ADDRESS_KEYS.into_iter().chain(HEADER_KEYS).chain([FROM_VARIABLES_KEY, BEARER_KEY]);
        old.try_for_each(|key| document.remove(&below(at, key)))
    }

    /// Makes the entry of `guard` at `at` a remote one, as this client spells it.
    pub fn restore(
        &self,
        client: &Client,
        document: &mut Document,
        at: &[String],
        guard: &GuardLine,
    ) -> Result<(), Fault> {
        let form = client.servers.remote.as_ref().unwrap_or(&RemoteForm::USUAL);
        let has_type = form.needs_type || document.get(&below(at, "type")).is_some();
        if has_type {
            document.set(&below(at, "type"), &json!(self.transport.as_deref().unwrap_or("http")))?;
        }
        let is_http = !has_type && self.transport.as_deref() == Some("http");
        let address_key = form.http_address_key.filter(|_| is_http).unwrap_or(form.address_key);
        document.set(&below(at, address_key), &json!(self.address))?;
        let (mut texts, mut from_variables) = (Vec::new(), Vec::new());
        for (name, source) in self.headers.iter().cloned() {
            let spelled = |variable| format!("${{{}{variable}}}", form.variable_prefix);
            match (source, form.forwards_variables) {
                (Source::Text(text), _) => texts.push((name, text)),
                (Source::Variable(variable), true) => from_variables.push((name, variable)),
                (Source::Variable(variable), false) => texts.push((name, spelled(variable))),
                (Source::Bearer(variable), true) => document.set(&below(at, BEARER_KEY), &json!(variable))?,
                (Source::Bearer(variable), false) => texts.push((name, format!("Bearer {}", spelled(variable)))),
            }
        }
        add_pairs(document, &below(at, form.headers_key), &texts)?;
        add_pairs(document, &below(at, FROM_VARIABLES_KEY), &from_variables)?;
        let env = below(at, "env");
        self.variables(guard).iter().try_for_each(|(variable, _)| document.remove(&below(&env, variable)))?;
        // Codex refuses a remote entry that has one.
        if form.forwards_variables || document.get(&env).is_some_and(|env| env.children.is_empty()) {
            document.remove(&env)?;
        }
        ["command", "args", FORWARDED_KEY].into_iter().try_for_each(|key| document.remove(&below(at, key)))
    }
}

pub fn set_command(document: &mut Document, at: &[String], guard: &GuardLine) -> Result<(), Fault> {
    document.set(&below(at, "command"), &json!(guard.program))?;
    let words: Vec<_> = guard.arguments.iter().map(|word| document.quote(word)).collect();
    document.set_spelled(&below(at, "args"), &format!("[{}]", words.join(", ")))
}

/// Takes back, in `now`, the one stretch of text in which `after` differs from `before`. That gives the entry its old
/// layout and comments. `None` if the entry has changed since.
pub fn with_old_text(now: &Document, before: &Document, after: &Document, at: &[String]) -> Option<Document> {
    let [text, old, new] = [now, before, after].map(Document::bytes);
    let start = old.iter().zip(&new).take_while(|(one, other)| one == other).count();
    let (old, new) = (old.get(start..)?, new.get(start..)?);
    let end = old.iter().rev().zip(new.iter().rev()).take_while(|(one, other)| one == other).count();
    let (old, new) = (old.get(..old.len() - end)?, new.get(..new.len() - end).filter(|new| !new.is_empty())?);
    let entry = |document: &Document| document.get(at).map(Node::value);
    let places = text.windows(new.len()).enumerate().filter(|(_, found)| *found == new).map(|(place, _)| place);
    let restored = |place| Some([text.get(..place)?, old, text.get(place + new.len()..)?].concat());
    let parsed = places.filter_map(restored).filter_map(|bytes| Document::parse(&bytes, now.syntax()).ok());
    parsed.into_iter().find(|document| entry(document) == entry(before) && entry(document) != entry(now))
}

fn variable_headers(guard: &GuardLine) -> impl Iterator<Item = (&str, &str)> {
    guard.values("--header-env").filter_map(|header| header.trim_end_matches('?').split_once('='))
}

fn pairs(entry: &Node, key: &str) -> Result<Vec<(String, String)>, Unguardable> {
    let Some(table) = entry.get(key).filter(|table| table.scalar().is_none_or(|it| !it.is_null())) else {
        return Ok(Vec::new());
    };
    let pair = |member: &Node| Some((member.key.clone(), member.text()?.to_owned()));
    let all = table.children.iter().map(pair).collect::<Option<_>>().filter(|_| table.is_object());
    all.ok_or(Unguardable::BadHeaders)
}

fn add_pairs(document: &mut Document, table: &[String], pairs: &[(String, String)]) -> Result<(), Fault> {
    // A TOML table of its own would go to the end of the file, far from its server.
    if !pairs.is_empty() && document.get(table).is_none() {
        document.set_spelled(table, "{}")?;
    }
    pairs.iter().try_for_each(|(key, value)| document.set(&below(table, key), &json!(value)))
}
