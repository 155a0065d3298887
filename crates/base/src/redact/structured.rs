//! Secrets in JSON, where a key, a neighbouring field or a list of arguments says what a text is.

use std::borrow::Cow;

use serde_json::{Map, Value};

use super::names::{Label, label, name_words, names_a_secret, speaks_of_secrets};
use super::reading::{Span, is_one_of};
use super::secret_files::{find_values, is_secret_file};
use super::unlabelled::Setting;
use super::{MARK, hide, labelled, looks, secrets};

/// The last words of the keys that name a file, and any word of those that contain its text.
const FILE_KEYS: &str = "path file filename filepath name target destination dest uri";
const TEXT_KEYS: &str = "content contents text data body diff patch old new replace replacement search edit edits lines \
    value string str code";
/// One of these says what a neighbouring `value` is, as in `{"name": "DB_PASSWORD", "value": …}`.
const NAMING_KEYS: &str = "name key selector element label field header variable placeholder id type locator";
const VALUE_KEYS: &str = "value values text default";

#[derive(Clone, Copy, Default)]
struct Context<'a> {
    setting: Setting,
    is_of_secret_file: bool,
    /// The program that a list contains the arguments of.
    program: &'a str,
}

/// Redacts every text in `value`, and whatever stands under a key that names a secret.
pub fn json(value: &mut Value) {
    noting(value, &mut |_| {});
}

/// The same, and gives `note` each text that is taken out.
pub fn noting(value: &mut Value, note: &mut dyn FnMut(&str)) {
    walk(value, Context::default(), note);
}

fn walk(value: &mut Value, context: Context, note: &mut dyn FnMut(&str)) {
    match value {
        Value::String(text) => redact_text(text, context, Vec::new(), note),
        Value::Number(number) if context.setting.label == Label::Strong => {
            note(&number.to_string());
            *value = MARK.into();
        }
        Value::Array(items) => {
            let mut of_items = in_arguments(context.program, items).into_iter();
            for item in items {
                match (item, of_items.next()) {
                    (Value::String(text), Some(found)) => redact_text(text, context, found, note),
                    (item, _) => walk(item, Context { program: "", ..context }, note),
                }
            }
        }
        Value::Object(fields) => walk_fields(fields, context, note),
        _ => {}
    }
}

fn redact_text(text: &mut String, context: Context, mut found: Vec<Span>, note: &mut dyn FnMut(&str)) {
    let is_secret = match context.setting.label {
        Label::Strong => !looks::is_path(text),
        Label::Weak => looks::could_be_a_secret(text),
        Label::Neutral | Label::Public => false,
    };
    if is_secret {
        return note(&std::mem::replace(text, MARK.to_owned()));
    }
    found.extend(secrets(text, context.setting));
    if context.is_of_secret_file {
        find_values(text, 0..text.len(), false, &mut found);
    }
    if let Cow::Owned(redacted) = hide(text, found, note) {
        *text = redacted;
    }
}

fn walk_fields(fields: &mut Map<String, Value>, outer: Context, note: &mut dyn FnMut(&str)) {
    let (mut names_secret_file, mut names_secret, mut is_hinted) = (false, false, outer.setting.is_hinted);
    let mut program = String::new();
    for (key, text) in
        fields.iter().filter_map(|(key, field)| Some((key, field.as_str().filter(|it| it.len() <= 1024)?)))
    {
        let last = name_words(key).last().unwrap_or_default();
        let is_file_key =
            name_words(key).take(1).filter(|first| *first != last).chain([last]).any(|word| is_one_of(word, FILE_KEYS));
        names_secret_file |= is_file_key && (last != "name" || text.contains('.')) && is_secret_file(text);
        names_secret |= is_one_of(last, NAMING_KEYS) && text.split([' ', '[', ']', '=']).any(names_a_secret);
        is_hinted |= key == "tool" && speaks_of_secrets(text);
        if key == "command" && fields.contains_key("args") {
            text.clone_into(&mut program);
        }
    }
    for (key, field) in fields {
        let own = match label(key) {
            _ if key == "token" && field.as_str().is_some_and(is_currency) => Label::Public,
            _ if names_secret && is_one_of(key, VALUE_KEYS) => Label::Strong,
            // Of `{"credentials": {"user": …, "host": …}}` a person must still see whose they are.
            Label::Neutral
                if outer.setting.label == Label::Strong && !is_one_of(key, "name user username host type") =>
            {
                Label::Strong
            }
            Label::Weak if outer.setting.label == Label::Strong => Label::Strong,
            Label::Neutral if outer.setting.label == Label::Weak || (is_hinted && is_one_of(key, VALUE_KEYS)) => {
                Label::Weak
            }
            Label::Neutral if is_one_of(key, "to from payto review offer") => Label::Public,
            own => own,
        };
        let holds_text = || {
            name_words(key).any(|word| is_one_of(word, TEXT_KEYS))
                && !name_words(key).any(|word| is_one_of(word, "path"))
        };
        let is_of_secret_file = ((names_secret_file || outer.is_of_secret_file) && holds_text())
            || (outer.is_of_secret_file && !is_one_of(key, "path type encoding"))
            || (key.contains('.') && is_secret_file(key));
        let setting = Setting {
            label: own,
            is_hinted: is_hinted && (key == "arguments" || outer.setting.is_hinted),
            is_typed: false,
        };
        walk(field, Context { setting, is_of_secret_file, program: &program }, note);
    }
}

/// In a payment, `token` says what is paid with: a symbol such as `USDC`, or a contract's address.
fn is_currency(text: &str) -> bool {
    let is_symbol = (3..=5).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_uppercase());
    is_symbol || (text.len() == 42 && text.strip_prefix("0x").is_some_and(looks::is_hex))
}

/// For a list of texts, the secrets of each that show when the list is read as a command line.
fn in_arguments(program: &str, items: &[Value]) -> Vec<Vec<Span>> {
    let Some(words) = items.iter().map(Value::as_str).collect::<Option<Vec<_>>>() else { return Vec::new() };
    let mut found = Vec::new();
    labelled::find(&format!("{program} {}", words.join(" ")), &mut found);
    let (mut found, mut start) = (found.into_iter().peekable(), program.len() + 1);
    let of_word = |word: &str| {
        let (from, to) = (start, start + word.len());
        start = to + 1;
        let spans = std::iter::from_fn(|| found.next_if(|span| span.start < to)).filter(|span| span.start >= from);
        // An argument is one value, whatever it contains.
        let is_whole = |span: &Span| span.start == from && !looks::is_command(word);
        spans
            .map(|span| span.start - from..if is_whole(&span) { word.len() } else { span.end.min(to) - from })
            .collect()
    };
    words.into_iter().map(of_word).collect()
}
