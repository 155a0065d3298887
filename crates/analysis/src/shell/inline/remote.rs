//! The calls with which code deletes something on another machine: over HTTP, or through a cloud's own library.

use handrail_base::text::listed;

use super::tokens::Token;
use super::tokens::Token::{Name, Sign, Text};
use super::{REACH, Reader, arguments};
use crate::effects::Effect;
use crate::shell::programs;
use crate::shell::value::Value;
use crate::words::Words;

const HTTP_LIBRARIES: &str = "requests httpx axios got ky superagent HTTParty RestClient Faraday";
/// These take the method as an argument or a setting.
const SENDS: &str = "fetch request Request axios got ky";
const CLOUD_LIBRARIES: [&str; 6] = ["boto3", "aws-sdk", "google.cloud", "@google-cloud/", "azure.", "@azure/"];

pub fn uses_cloud(code: &str) -> bool {
    CLOUD_LIBRARIES.iter().any(|name| code.contains(name))
}

/// `delete_bucket(…)`, `new DeleteTableCommand(…)` or `bucket.objects.all().delete()`.
fn destroys_in_cloud(name: &str, receiver: &[Token]) -> bool {
    if name == "delete" {
        return receiver.iter().any(|token| matches!(token, Name("objects" | "object_versions" | "Bucket" | "Table")))
            && !receiver.contains(&Name("Object"));
    }
    let words = Words::of(name.trim_end_matches("Command"));
    let is_sent = !receiver.is_empty() || name.ends_with("Command");
    is_sent
        && words.starts_with("delete terminate purge")
        && words.0.last().is_some_and(|kind| listed("objects blobs", kind) || programs::is_lasting(kind))
}

impl<'t> Reader<'_, '_, 't> {
    /// `rest` starts with the call's arguments.
    pub(super) fn remote_call(&mut self, name: &str, receiver: &[Token<'t>], rest: &[Token<'t>], bracketed: bool) {
        if self.uses_cloud && destroys_in_cloud(name, receiver) {
            return self.walker.effect(Effect::CloudDestroy);
        }
        if !listed("delete del post", name) && !listed(SENDS, name) || !self.walker.spend(REACH) {
            return;
        }
        let given = arguments(rest, bracketed);
        let tokens = || given.iter().flat_map(|argument| argument.iter());
        let is_method = |token: &Token| matches!(token, Text(word) if word.eq_ignore_ascii_case("delete"));
        let deletes = listed("delete del", name) || (listed(SENDS, name) && tokens().any(is_method));
        let bodies: Vec<_> =
            tokens().filter_map(|it| if let Text(text) = it { Some(Value::of(text)) } else { None }).collect();
        if !deletes && !bodies.iter().any(|body| body.text.contains("mutation")) {
            return;
        }
        let named = given.iter().find_map(|argument| {
            let at = argument.windows(2).position(|pair| matches!(pair, [Name("url"), Sign(':' | '=')]))?;
            arguments(argument.get(at + 2..)?, true).first().copied()
        });
        let first = given.iter().copied().find(|argument| !matches!(argument, [only] if is_method(only)));
        let address = self.text(named.or(first).unwrap_or_default());
        // `session.delete(row)` and `app.delete("/items")` send nothing.
        let is_library = matches!(receiver.first(), Some(Name(owner)) if listed(HTTP_LIBRARIES, owner));
        if address.starts_with("http") && address.contains("://") || is_library || listed("fetch axios", name) {
            let method = if deletes { "DELETE" } else { "POST" };
            programs::request(self.walker, &[&Value::of(address)], Some(method), bodies.iter());
        }
    }
}
