//! Shows a change to a config file without the keys that such files contain.

use handrail_base::document::{Document, Node};
use handrail_base::{redact, text};
use serde_json::{Value, json};
use similar::TextDiff;

const HIDDEN: &str = "[redacted]";
/// Whatever stands under one of these is hidden, whatever it is called.
const PRIVATE_TABLES: &[&str] = &["env", "environment", "headers", "http_headers", "oauth", "auth", "oauthAccount"];
const MAX_LINE_CHARACTERS: usize = 600;

pub fn unified(name: &str, before: &Document, after: &Document) -> String {
    let (mut before, mut after) = (masked(before), masked(after));
    // In a file that is one long line, the change would be lost in the cut.
    if before.lines().count() == 1 && after.lines().count() == 1 && after.len() > MAX_LINE_CHARACTERS {
        [before, after] = [before, after].map(|line| line.replace(",\"", ",\n\"") + "\n");
    }
    let diff = TextDiff::from_lines(&before, &after);
    let diff = diff.unified_diff().context_radius(2).missing_newline_hint(false).header(name, name).to_string();
    diff.lines().map(|line| text::visible(&text::clip(&redact::text(line), MAX_LINE_CHARACTERS)) + "\n").collect()
}

pub fn without_secrets(words: &[String]) -> Vec<String> {
    let mut list = json!(words);
    redact::json(&mut list);
    let shown = list.as_array().into_iter().flatten().filter_map(Value::as_str);
    shown.map(|word| without_address_secrets(word).unwrap_or(word.to_owned())).collect()
}

/// A hosted server's address often has its key in the path or the query.
fn without_address_secrets(word: &str) -> Option<String> {
    let address = word.strip_prefix("https://").or(word.strip_prefix("http://"))?;
    let (_, rest) = address.split_once(['/', '?'])?;
    let has_long_part = rest.split(['/', '?', '&', '=']).any(|part| part.len() >= 16);
    (has_long_part || rest.contains('=')).then(|| [word.strip_suffix(rest).unwrap_or_default(), HIDDEN].concat())
}

fn masked(document: &Document) -> String {
    let mut hidden = Vec::new();
    mask(document.root(), false, &mut hidden);
    document.text_with(hidden.into_iter().map(|(node, shown)| (node, document.quote(&shown))).collect())
}

fn mask<'a>(node: &'a Node, is_private: bool, hidden: &mut Vec<(&'a Node, String)>) {
    let is_private = is_private || PRIVATE_TABLES.contains(&node.key.as_str());
    let words: Vec<_> = node.children.iter().map(|child| child.text().unwrap_or_default().to_owned()).collect();
    for (child, shown) in node.children.iter().zip(without_secrets(&words)) {
        let mut member = json!({ &child.key: "" });
        redact::json(&mut member);
        let is_secret = is_private || member.get(&child.key) != Some(&json!(""));
        match child.text() {
            None => mask(child, is_secret, hidden),
            Some(_) if is_secret => hidden.push((child, HIDDEN.to_owned())),
            Some(text) if text != shown => hidden.push((child, shown)),
            Some(_) => {}
        }
    }
}
