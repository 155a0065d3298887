//! Walks a call's arguments for signs of a read or a write, and for commands, files and URLs.

use handrail_base::text;
use serde_json::{Map, Value};

use super::name::Says;
use super::words::{Words, is_in};
use super::{ToolCall, name, query, words};
use crate::sql;

/// What a tool stores or matches against. A command or path in there is data.
const DATA: &str = "attributes body condition content context criteria data doc document documents example examples \
    fields filter filters json jsondata metadata match payload projection properties record records row rows schema value \
    values variables where";
/// Arguments that carry something to store or send.
const PAYLOADS: &str = "amount comment content contents description message newstatus newvalue note payload state status \
    text title value";
const ACTIONS: &str = "action actions act op operation operations operationtype actiontype subcommand verb";
const COMMANDS: &str =
    "command commands cmd cmds commandline cmdline shellcommand clicommand bashcommand commandstring";
const HTTP_READS: &str = "get head options";
const HTTP_WRITES: &str = "post put patch delete connect mkcol move copy purge proppatch lock unlock";

/// Past this many, a call is not analysed to its end.
pub const MOST: usize = 100_000;

/// One argument, at any depth.
pub struct Argument<'a> {
    pub name: &'a str,
    pub key: Words,
    pub value: &'a Value,
    /// The object that contains it.
    pub beside: &'a Map<String, Value>,
}

impl<'a> Argument<'a> {
    /// The value if it is text, or the texts in it if it is a list.
    pub fn texts(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let items = self.value.as_array().map_or(std::slice::from_ref(self.value), Vec::as_slice);
        items.iter().filter_map(Value::as_str).filter(|text| !text.trim().is_empty())
    }

    /// The first argument of the same object whose key, run together, is in the list.
    pub fn sibling(&self, keys: &str) -> Option<&'a Value> {
        named(self.beside, keys)
    }
}

pub fn named<'a>(object: &'a Map<String, Value>, keys: &str) -> Option<&'a Value> {
    object.iter().take(64).find(|(key, value)| !value.is_null() && Words::of(key).is(keys)).map(|(_, value)| value)
}

pub fn is_true(value: &Value) -> bool {
    value.as_bool() == Some(true) || value.as_str().is_some_and(|text| text.eq_ignore_ascii_case("true"))
}

/// Every argument that contains something, apart from those inside data.
pub fn all(arguments: &Value) -> Vec<Argument<'_>> {
    let mut found = Vec::new();
    let mut waiting = std::collections::VecDeque::from([arguments]);
    while let Some(value) = waiting.pop_front().filter(|_| found.len() <= MOST) {
        match value {
            Value::Array(items) => waiting.extend(items.iter().filter(|item| item.is_object() || item.is_array())),
            Value::Object(beside) => {
                for (name, value) in beside.iter().filter(|(_, value)| !is_blank(value)).take(MOST + 1) {
                    let key = Words::of(name);
                    if (value.is_object() || value.is_array()) && !key.is(DATA) {
                        waiting.push_back(value);
                    }
                    found.push(Argument { name, key, value, beside });
                }
            }
            _ => {}
        }
    }
    found
}

fn is_blank(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(false) => true,
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.is_empty(),
        _ => false,
    }
}

#[derive(Default)]
pub struct Signs {
    /// The first sign of a write, in words.
    pub write: Option<String>,
    /// An argument says all that the tool will do, and that is a read.
    pub read: bool,
    /// The verb that an argument such as `action` gave.
    pub action: Option<Words>,
    /// The first query that is not a read.
    pub statement: Option<String>,
    pub sql: sql::Summary,
}

impl Signs {
    pub fn writes(&mut self, why: impl FnOnce() -> String) {
        self.write.get_or_insert_with(why);
    }

    fn is_given(&mut self, argument: &Argument, value: &str) {
        self.writes(|| format!("`{}` is {}", text::one_line(argument.name, 40), text::one_line(value, 60)));
    }
}

pub fn signs(call: &ToolCall) -> Signs {
    let mut signs = Signs::default();
    let name_is_unsure = matches!(call.says, Says::ProbablyRead | Says::Unknown)
        && call.annotations.read_only_hint != Some(true)
        && !call.runs_commands();
    for argument in &call.arguments {
        http(call, argument, &mut signs);
        action(call, argument, &mut signs);
        query::look_at(call, argument, &mut signs);
        let key = &argument.key;
        let verb = key.iter().find(|word| !is_in("auto should also and do", word)).unwrap_or_default();
        let is_harmless = key.has("refresh reload compact compress cache clean dry");
        if is_true(argument.value) && !is_harmless && (is_in(words::WRITES, verb) || is_in("archive fix update", verb))
        {
            signs.is_given(argument, "true");
        }
        let is_payload = key.ends_with(PAYLOADS)
            && !key.starts_with("include show with max min search filter query")
            && !(key.ends_with("state status") && call.name.has("list search count query view"));
        let is_search_text =
            call.name.has("search query count analyze analyse check validate") && key.ends_with("text content");
        // To list one thing at a price is to offer it.
        let is_offer = key.is("price askingprice listprice")
            && call.name.starts_with("list")
            && !call.name.iter().any(|word| word.ends_with('s'));
        if (name_is_unsure && ((is_payload && !is_search_text) || key.starts_with("new set")))
            || is_offer
            || key.is("update updates upsert replacement")
        {
            signs.is_given(argument, "given");
        }
    }
    signs
}

fn http(call: &ToolCall, argument: &Argument, signs: &mut Signs) {
    let is_method = argument.key.has("method verb");
    for method in argument.texts().filter(|_| is_method).map(|method| method.trim().to_ascii_lowercase()) {
        if is_in(HTTP_WRITES, &method) {
            signs.is_given(argument, &method.to_ascii_uppercase());
            signs.action.get_or_insert_with(|| Words::of(&method));
        } else if is_in(HTTP_READS, &method) {
            signs.read |= call.name.has("api call curl fetch http https request rest url graph");
        }
    }
    // Most clients send a POST when they are given a body and no method.
    let is_request =
        || argument.sibling("url uri endpoint").is_some() && argument.sibling("method httpmethod").is_none();
    if argument.key.is("body data json jsondata form formdata payload postdata") && is_request() {
        signs.is_given(argument, "sent to a URL");
    }
}

fn action(call: &ToolCall, argument: &Argument, signs: &mut Signs) {
    let is_command = argument.key.is(COMMANDS) && !call.runs_commands();
    let says_all = argument.key.is(ACTIONS) || is_command || argument.key.is("method tool toolname");
    if !(says_all || argument.key.is("mode")) || (is_command && call.only_looks_at_text()) {
        return;
    }
    // A server ignores an argument that it does not know, so one must not turn `run_payroll` into a read.
    let settles = says_all && (call.says != Says::Runs || call.is_only_a_verb() || call.name.has("manage api"));
    for value in argument.texts().filter(|value| !is_command || is_one_word(value)) {
        let verb = Words::of(value);
        match name::read(&verb) {
            _ if argument.key.is("method") && verb.is(HTTP_READS) && call.says != Says::Unknown => {}
            Says::Read | Says::ProbablyRead => signs.read |= settles,
            _ if verb.is("log head options") => signs.read |= settles,
            Says::Write if says_all || verb.has(words::WRITES) => {
                signs.is_given(argument, value);
                signs.action.get_or_insert(verb);
            }
            _ if says_all && call.says != Says::Read => signs.is_given(argument, value),
            _ => {}
        }
    }
}

pub fn is_one_word(text: &str) -> bool {
    text.trim().bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
}

pub fn is_command(argument: &Argument) -> bool {
    argument.key.is(COMMANDS)
}
