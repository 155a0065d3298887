//! Reads a TOML table as people type it: keys and keywords in any letter case, and errors that point at the line.

use std::ops::Range;

use handrail_base::{encoding, suggest, text};
use toml_edit::{Document, Item, TableLike};

use super::MapError;

pub type Result<T> = std::result::Result<T, Box<MapError>>;

/// Parses `source`, which may start with a byte-order mark.
pub fn document<'a>(file: &str, source: &'a str) -> Result<Document<&'a str>> {
    let source = encoding::without_bom(source);
    Document::parse(source).map_err(|error| {
        let message = error.message().trim().replace('\n', "; ");
        let mut error = MapError::at(file, source, error.span(), message, String::new());
        error.suggestion = syntax_advice(&error).to_owned();
        Box::new(error)
    })
}

fn syntax_advice(error: &MapError) -> &'static str {
    if error.excerpt.contains(['“', '”', '‘', '’']) {
        "Replace the curly quotes with straight ones."
    } else if error.excerpt.starts_with("```") {
        "Remove the lines of backticks around the text."
    } else if error.excerpt.contains('\u{a0}') {
        "Replace the no-break spaces in this line with plain ones."
    } else if error.message.contains("carriage return") || error.excerpt.contains("<U+000D>") {
        "Save the file with LF or CRLF line ends."
    } else if error.message.contains("duplicate") {
        "Keep one of the two. Each rule starts with a [[rule]] line of its own."
    } else if error.message.contains("escape") {
        "Put text that contains a backslash in 'single quotes'."
    } else {
        "Each line is key = value, with text in \"quotes\" and lists in [\"brackets\"]."
    }
}

#[derive(Clone)]
pub struct Table<'a> {
    file: &'a str,
    source: &'a str,
    table: &'a dyn TableLike,
    span: Option<Range<usize>>,
}

impl<'a> Table<'a> {
    pub fn root(file: &'a str, document: &'a Document<&'a str>) -> Self {
        Self { file, source: document.raw(), table: document.as_table(), span: None }
    }

    pub fn keys(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.table.iter().map(|(key, _)| key)
    }

    pub fn item(&self, key: &str) -> Option<&'a Item> {
        let any_case = || self.table.iter().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, item)| item);
        self.table.get(key).or_else(any_case)
    }

    /// An error at `key`, or at the table itself if it has no such key.
    pub fn error(&self, key: &str, message: impl Into<String>, suggestion: impl Into<String>) -> Box<MapError> {
        let name = self.keys().find(|name| *name == key).or_else(|| self.keys().find(|k| k.eq_ignore_ascii_case(key)));
        let span = name.and_then(|name| self.table.key(name)?.span()).or_else(|| self.span.clone());
        Box::new(MapError::at(self.file, self.source, span, message.into(), suggestion.into()))
    }

    /// Refuses other keys: a mistyped selector would otherwise widen a rule, or switch it off, in silence.
    pub fn allow_only(&self, known: &[&str]) -> Result<()> {
        self.unknown_keys(known).next().map_or(Ok(()), |error| Err(Box::new(error)))
    }

    /// An error for each of the first few keys that are unknown, or given twice in different letter case.
    pub fn unknown_keys(&self, known: &[&str]) -> impl Iterator<Item = MapError> {
        let faults = self.keys().filter_map(move |key| {
            if !known.iter().any(|name| name.eq_ignore_ascii_case(key)) {
                let message = format!("unknown key `{}`", text::one_line(key, 80));
                return Some(*self.error(key, message, suggest::one_of(key, known)));
            }
            self.is_repeated(key).then(|| *self.error(key, format!("`{key}` is given twice"), "Keep one of the two."))
        });
        faults.take(10)
    }

    /// Whether an earlier key differs from this one only in letter case.
    pub(super) fn is_repeated(&self, key: &str) -> bool {
        self.keys().find(|earlier| earlier.eq_ignore_ascii_case(key)).is_some_and(|first| first != key)
    }

    /// Refuses a file that a newer version wrote.
    pub fn check_format(&self, readable: u64) -> Result<()> {
        match self.whole_number("format")? {
            Some(format) if format != readable => {
                let message = format!("this version of Handrail reads format {readable}, not {format}");
                Err(self.error("format", message, "Update Handrail."))
            }
            _ => Ok(()),
        }
    }

    /// A URL, a port or several names in one would never match.
    pub fn check_hosts(&self, key: &str, hosts: &[String]) -> Result<()> {
        let name = |host: &'_ String| host.trim_start_matches('!').to_owned();
        if let Some(wrong) = hosts.iter().map(name).find(|host| host.starts_with('.')) {
            let advice = format!("For the hosts below it, write \"*{wrong}\".");
            return Err(self.error(key, format!("`{wrong}` is not a host"), advice));
        }
        let is_wrong = |host: &String| {
            host.contains(['/', '@', '|'])
                || host.matches(':').count() == 1
                || (host.contains([' ', ',']) && !host.contains('{'))
        };
        let Some(wrong) = hosts.iter().map(name).find(is_wrong) else { return Ok(()) };
        let first = wrong.split([' ', ',', '|']).next().and_then(handrail_base::url::host);
        let host = first.unwrap_or_else(|| "example.com".to_owned());
        Err(self.error(key, format!("`{wrong}` is not a host"), format!("Write each name alone, as in \"{host}\".")))
    }

    /// For the ids and names that every message about a rule repeats.
    pub(super) fn short(&self, key: &str, name: String) -> Result<String> {
        // Emoji are joined with an invisible character, and are fine in a name that is only shown.
        let plain = if key == "name" { name.replace('\u{200d}', "") } else { name.clone() };
        if text::one_line(&plain, 200) == plain {
            return Ok(name.trim().to_owned());
        }
        let message = format!("`{key}` is too long, or contains invisible characters");
        Err(self.error(key, message, "Keep it to one line of at most 200 characters."))
    }

    fn typed<T>(&self, key: &str, kind: &str, sample: &str, read: impl Fn(&'a Item) -> Option<T>) -> Result<Option<T>> {
        let wrong = || self.error(key, format!("`{key}` must be {kind}"), format!("Write it as {key} = {sample}."));
        self.item(key).map(|item| read(item).ok_or_else(wrong)).transpose()
    }

    pub fn text(&self, key: &str) -> Result<Option<String>> {
        self.typed(key, "text", "\"…\"", |item| Some(item.as_str()?.replace("\r\n", "\n")))
    }

    pub fn required_text(&self, key: &str, sample: &str) -> Result<String> {
        let missing =
            || self.error(key, format!("`{key}` is missing"), format!("Add a line such as {key} = {sample}."));
        self.text(key)?.filter(|text| !text.trim().is_empty()).ok_or_else(missing)
    }

    pub fn flag(&self, key: &str) -> Result<Option<bool>> {
        self.typed(key, "true or false", "true", Item::as_bool)
    }

    pub fn whole_number(&self, key: &str) -> Result<Option<u64>> {
        self.typed(key, "a whole number, 0 or more, with no quotes", "1", |item| u64::try_from(item.as_integer()?).ok())
    }

    /// A list of texts. One text alone counts as a list of one.
    pub fn texts(&self, key: &str) -> Result<Vec<String>> {
        let read = |item: &Item| match item.as_str() {
            Some(text) => Some(vec![text.to_owned()]),
            None => item.as_array()?.iter().map(|value| Some(value.as_str()?.to_owned())).collect(),
        };
        Ok(self.typed(key, "a list of texts", "[\"…\", \"…\"]", read)?.unwrap_or_default())
    }

    pub fn keyword<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        self.text(key)?.map(|word| self.choose(key, &word, choices)).transpose()
    }

    pub fn choose<T: Copy>(&self, key: &str, word: &str, choices: &[(&str, T)]) -> Result<T> {
        let chosen = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word.trim()));
        chosen.map(|(_, value)| *value).ok_or_else(|| {
            let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
            self.error(key, format!("`{word}` is not a choice for `{key}`"), suggest::one_of(word, &names))
        })
    }

    pub fn table(&self, key: &str) -> Result<Option<Self>> {
        self.typed(key, "a table", "{ key = \"…\" }", |item| Some(self.child(item.as_table_like()?, item.span())))
    }

    /// The tables written as `[[key]]`, or as a list of inline tables.
    pub fn tables(&self, key: &str) -> Result<Vec<Self>> {
        let Some(item) = self.item(key) else { return Ok(Vec::new()) };
        if let Some(tables) = item.as_array_of_tables() {
            return Ok(tables.iter().map(|table| self.child(table, table.span())).collect());
        }
        let inline = |value: &'a toml_edit::Value| Some(self.child(value.as_inline_table()?, value.span()));
        item.as_array().and_then(|values| values.iter().map(inline).collect()).ok_or_else(|| {
            self.error(key, format!("`{key}` must be a list of tables"), format!("Start each one with [[{key}]]."))
        })
    }

    fn child(&self, table: &'a dyn TableLike, span: Option<Range<usize>>) -> Self {
        Self { table, span: span.or_else(|| self.span.clone()), ..self.clone() }
    }
}
