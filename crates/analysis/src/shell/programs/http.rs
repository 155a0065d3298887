//! What an HTTP request does at the other end, whichever program sends it.

use handrail_base::text::listed;
use handrail_base::url;

use super::production;
use crate::effects::Effect;
use crate::shell::value::Value;
use crate::shell::walk::Walker;
use crate::words::Words;

pub const READING: &str = "GET HEAD OPTIONS";
/// APIs on which a DELETE removes something that people share.
const HOSTING_APIS: &str =
    "api.github.com gitlab.com api.heroku.com api.vercel.com api.cloudflare.com api.digitalocean.com";
const DELETING: &str = "delete destroy drop purge wipe truncate terminate erase";
/// The last segments of paths to which a POST only asks a question.
const QUESTIONS: &str = "_search _count _msearch _query search query";

pub fn is_this_machine(host: &str) -> bool {
    listed("localhost ::1 0.0.0.0", host)
        || host.starts_with("127.") && host.split('.').all(|it| it.parse::<u8>().is_ok())
}

/// This machine, or a name that only development uses, such as a container's.
pub fn is_local(host: &str) -> bool {
    let is_one_label = host.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    is_this_machine(host)
        || is_one_label
        || [".localhost", ".test", ".docker.internal", ".ddev.site", ".lndo.site"]
            .iter()
            .any(|ending| host.ends_with(ending))
}

/// Whether an API path is a repository, project or app itself, or one of its branches or releases.
pub fn is_hosted_whole(path: &str) -> bool {
    let path = path.split_once("://").map_or(path, |(_, rest)| rest);
    let segments: Vec<_> = path.split('/').filter(|segment| !segment.is_empty()).collect();
    match segments.as_slice() {
        [.., "repos", _, _] | [.., "repos", _, _, "releases", _] => true,
        [.., kind, _] if listed("projects apps orgs zones droplets databases", kind) => true,
        _ => path.contains("/git/refs/") || path.ends_with("/protection"),
    }
}

/// The text that a body such as `@query.json` or `@-` stands for, if it is known.
pub fn body(walker: &mut Walker, given: &Value, input: &Value) -> Value {
    match given.text.strip_prefix('@') {
        Some("-") => input.clone(),
        Some(file) if file.ends_with(".json") || file.ends_with("ql") => {
            walker.file(&walker.resolve(file)).map_or_else(Value::unknown, |file| Value::of(&*file.text))
        }
        _ => given.clone(),
    }
}

/// Whether the text has a GraphQL mutation with a field such as `volumeDelete(…)`.
pub fn deletes_by_mutation(text: &str) -> bool {
    let Some((_, operation)) = text.split_once("mutation") else { return false };
    let is_name = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    let (mut depth, mut fields) = (0_usize, operation.split_once('{').map_or("", |(_, fields)| fields));
    // Only a name outside all brackets is a field of the mutation, and not a value or a part of the answer.
    while let Some(letter) = fields.chars().next() {
        let length = fields.find(|letter| !is_name(letter)).unwrap_or(fields.len()).max(letter.len_utf8());
        let (token, rest) = fields.split_at_checked(length).unwrap_or_default();
        match letter {
            '(' | '{' => depth += 1,
            '}' if depth == 0 => break,
            ')' | '}' => depth = depth.saturating_sub(1),
            // A line break in a JSON string leaves its `n` in front of the name.
            _ if depth == 0
                && [token, token.trim_start_matches(['n', 't'])].iter().any(|it| Words::of(it).has(DELETING)) =>
            {
                return true;
            }
            _ => {}
        }
        fields = rest;
    }
    false
}

/// `method` is in upper case.
pub fn request<'v>(
    walker: &mut Walker,
    addresses: &[&Value],
    method: Option<&str>,
    bodies: impl Iterator<Item = &'v Value>,
) {
    let bodies: Vec<_> = bodies.filter(|body| walker.spend(body.text.len())).collect();
    let method = method.unwrap_or(if bodies.is_empty() { "GET" } else { "POST" });
    if listed(READING, method) {
        return;
    }
    let deletes = method == "DELETE" || bodies.iter().any(|body| deletes_by_mutation(&body.text));
    let only_asks_graph = bodies.iter().any(|body| body.text.contains("query") && !body.text.contains("mutation"));
    for address in addresses {
        let host = url::host(&address.text).unwrap_or_else(|| "localhost".to_owned());
        let path = address.text.split('?').next().unwrap_or_default().trim_end_matches('/');
        // On a search server's port, a path of one segment is a whole index.
        if method == "DELETE" && path.split_once(":9200/").is_some_and(|(_, index)| !index.contains('/')) {
            walker.effect(Effect::DropDatabase);
        } else if method == "DELETE" && listed(HOSTING_APIS, &host) && is_hosted_whole(path) {
            walker.effect(Effect::HostedDelete);
        } else if deletes && !is_local(&host) {
            walker.effect(Effect::RemoteDelete);
        }
        let last = path.rsplit('/').next().unwrap_or_default();
        let only_asks = method == "POST" && (listed(QUESTIONS, last) || (last == "graphql" && only_asks_graph));
        if !only_asks && !is_this_machine(&host) {
            production::aimed_at(walker, [*address]);
        }
    }
}
