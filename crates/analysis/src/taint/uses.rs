//! Finds the remembered values that an action takes up.

use std::collections::HashSet;

use handrail_base::{glob, paths, url};

use super::scan::{Address, Found};
use super::{Key, Settings, ValueKind, each_text, known, scan, sources};
use crate::tool::words::Words;
use crate::{Analysis, FileEdit, Operation, Parsed};

/// A shorter value in a query is a page number or a switch.
const SHORTEST_DATA: usize = 12;
/// With these, a request that only reads still sends something of the agent's.
const DATA_OPTIONS: &str = "-G --get -H --header -A --user -b --cookie -e --referer -u";

/// What is known about a key.
pub enum Recalled<Sighting> {
    Seen(Sighting),
    /// A person has approved an action that used it.
    Approved,
}

pub struct Used<Sighting> {
    pub key: Key,
    /// As the action spells it.
    pub written: String,
    /// It is all of an argument that names a record.
    pub is_id: bool,
    pub sighting: Sighting,
}

impl<Sighting> Used<Sighting> {
    /// A bare host is also remembered as the URL of its front page.
    pub fn kind(&self) -> ValueKind {
        if self.key.kind == ValueKind::Url && !self.written.contains('/') { ValueKind::Host } else { self.key.kind }
    }

    /// Whether a text of the user's own, in lower case, already contains the value.
    pub fn is_in(&self, text: &str) -> bool {
        let has = |value: &str| {
            let is_inside_word = |letter: Option<char>| letter.is_some_and(|it| it.is_alphanumeric() || it == '-');
            text.match_indices(value).any(|(at, _)| {
                let (before, after) =
                    (text.get(..at).unwrap_or_default(), text.get(at + value.len()..).unwrap_or_default());
                !is_inside_word(before.chars().next_back()) && !is_inside_word(after.chars().next())
            })
        };
        let spelled = self.key.text.to_lowercase();
        has(&self.written.to_lowercase()) || has(spelled.trim_end_matches(['/', '?']))
    }

    /// Whether it is a page of one of the repositories that a git config names.
    pub fn is_in_repository(&self, git_config: &str) -> bool {
        let own = self.key.text.to_lowercase().replace('?', "/");
        let remotes = git_config.lines().filter_map(|line| line.trim().strip_prefix("url = "));
        let remotes = remotes.map(|url| if url.contains("://") { url.to_owned() } else { url.replacen(':', "/", 1) });
        remotes.into_iter().any(|remote| {
            Address::read(&remote)
                .is_some_and(|at| !at.path.is_empty() && own.starts_with(&format!("{}/{}/", at.host, at.path)))
        })
    }
}

/// A write may use a value anywhere. A read does by carrying data to a remembered host, or by fetching a remembered URL
/// in a shell. Following a link with a tool that is made for it is no use.
pub fn uses<Sighting>(
    parsed: &Parsed,
    settings: &Settings,
    recall: impl FnMut(&Key) -> Option<Recalled<Sighting>>,
) -> Vec<Used<Sighting>> {
    let mut search = Search { parsed, settings, recall, tried: HashSet::new(), used: Vec::new() };
    if !parsed.read_only() {
        search.written_texts();
    }
    parsed.parts.iter().for_each(|part| search.contacts(&part.analysis));
    search.used.sort_by_key(|used| used.key.kind);
    search.used
}

struct Search<'a, Sighting, Recall> {
    parsed: &'a Parsed<'a>,
    settings: &'a Settings,
    recall: Recall,
    /// Each key that was looked up and is not remembered.
    tried: HashSet<Key>,
    used: Vec<Used<Sighting>>,
}

impl<Sighting, Recall: FnMut(&Key) -> Option<Recalled<Sighting>>> Search<'_, Sighting, Recall> {
    fn written_texts(&mut self) {
        let parsed = self.parsed;
        match &parsed.action.operation {
            Operation::Shell { command } => self.text(command, ""),
            Operation::Edit(edit) => self.edit(edit),
            Operation::Patch { files } => files.iter().for_each(|edit| self.edit(edit)),
            Operation::Tool { arguments, .. } => each_text(arguments, "", &mut |name, text| self.text(text, name)),
            Operation::Payment { .. } | Operation::Read { .. } | Operation::Fetch { .. } => {}
        }
        // Quotes and variables may have split a value that the program gets whole.
        let commands = parsed.parts.iter().flat_map(|part| &part.analysis.commands);
        commands.flat_map(|ran| &ran.args).filter(|word| word.len() < 2048).for_each(|word| self.text(word, ""));
    }

    fn edit(&mut self, edit: &FileEdit) {
        let added = edit.diff.iter().flat_map(|diff| diff.lines().filter_map(|line| line.strip_prefix('+')));
        let replaced = edit.replace.iter().map(|change| change.new.as_str());
        let whole = [&edit.path].into_iter().chain(&edit.content).map(String::as_str);
        whole.chain(replaced).chain(added).for_each(|text| self.text(text, ""));
    }

    fn text(&mut self, text: &str, argument: &str) {
        let place = self.parsed.place;
        scan::each(&scan::unescaped(text), &mut |found| match &found {
            // In code, `self.app` and `log.info` are no hosts.
            Found::Address(address) if !address.has_scheme && address.path.is_empty() => {
                if address.written == text && !argument.is_empty() {
                    self.host(address);
                }
            }
            Found::Address(address) => {
                let is_known = self.address(address);
                if !is_known && address.written == text && !argument.is_empty() {
                    self.host(address);
                }
            }
            Found::Plain(kind, written) => {
                let is_the_projects = *kind == ValueKind::Path && {
                    let path = paths::resolve(&scan::path_from_home(written, &place.home), place);
                    let is_inside = place.project != place.home
                        && place.project != "/"
                        && paths::below(&path, &place.project).is_some();
                    is_inside || paths::below(&place.project, &path).is_some()
                };
                let is_trusted =
                    *kind == ValueKind::Mail && written.rsplit('@').next().is_some_and(|at| self.trusts(at));
                let is_id = *kind == ValueKind::Token
                    && *written == text
                    && Words::of(argument).ends_with("id ids uuid gid sha cursor ref key ts");
                if !is_the_projects && !is_trusted {
                    self.first_known(found.key(&place.home), written, is_id);
                }
            }
        });
    }

    fn trusts(&self, host: &str) -> bool {
        let fits = |pattern: &String| {
            [host, &format!("www.{host}")].iter().any(|host| glob::matches_ignoring_case(pattern, host))
        };
        self.settings.trusted_hosts.iter().any(fits)
    }

    fn address(&mut self, address: &Address) -> bool {
        address.is_familiar() || self.trusts(&address.host) || self.first_known(address.keys(), address.written, false)
    }

    fn host(&mut self, address: &Address) {
        if !address.is_familiar() && !self.trusts(&address.host) {
            let hosts = known::with_parents(&address.host).map(|host| Key::new(ValueKind::Host, host));
            self.first_known(hosts, &address.host.replace(paths::UNKNOWN, "…"), false);
        }
    }

    /// Notes the first of the keys that is remembered, unless it was approved. False if none is.
    fn first_known(&mut self, keys: impl IntoIterator<Item = Key>, written: &str, is_id: bool) -> bool {
        for key in keys {
            if self.tried.contains(&key) {
                continue;
            }
            match (self.recall)(&key) {
                None => drop(self.tried.insert(key)),
                Some(Recalled::Approved) => return true,
                Some(Recalled::Seen(sighting)) => {
                    match self.used.iter_mut().find(|used| used.key == key) {
                        Some(used) => used.is_id &= is_id,
                        None => self.used.push(Used { key, written: written.to_owned(), is_id, sighting }),
                    }
                    return true;
                }
            }
        }
        false
    }

    fn contacts(&mut self, analysis: &Analysis) {
        let command =
            if let Operation::Shell { command } = &self.parsed.action.operation { Some(command) } else { None };
        // The analysis fills in what it knows, such as `$(whoami)`, which is data all the same.
        let substitutes = command.is_some_and(|command| command.contains(['$', '`']));
        let adds_data = |word: &String| {
            word.contains(paths::UNKNOWN) || DATA_OPTIONS.split(' ').any(|option| word.starts_with(option))
        };
        let mut fetchers = analysis.commands.iter().filter(|ran| sources::is_fetcher(ran));
        let sends_more = fetchers.any(|ran| substitutes || ran.args.iter().any(adds_data));
        for touch in &analysis.hosts {
            let Some(address) = Address::read(touch.url.as_deref().unwrap_or(&touch.host)) else { continue };
            let is_new_to_write = !self.parsed.read_only() && !self.address(&address) && !touch.only_read;
            let is_listed = self.used.iter().any(|used| address.keys().any(|key| key == used.key));
            if !is_listed && (is_new_to_write || sends_more || self.carries_data(&address)) {
                self.host(&address);
            } else if command.is_some() {
                self.address(&address);
            }
        }
    }

    /// Whether the agent has put something into an address that no page gave it.
    fn carries_data(&mut self, address: &Address) -> bool {
        let own = address.key_with_query().or(address.keys().next());
        if address.written.contains(paths::UNKNOWN) {
            return true;
        }
        if own.is_some_and(|key| (self.recall)(&key).is_some()) {
            return false;
        }
        let mut has_new_token = false;
        for part in [address.host.as_str(), address.path] {
            scan::tokens(part, &mut |token| {
                has_new_token |= token.key("").is_some_and(|key| (self.recall)(&key).is_none());
            });
        }
        let mut values = address.query.split('&').map(|pair| pair.split_once('=').map_or(pair, |(_, value)| value));
        has_new_token
            || values.any(|value| {
                let value = url::percent_decoded(value);
                value.len() >= SHORTEST_DATA && (self.recall)(&Key::new(ValueKind::Token, value)).is_none()
            })
    }
}
