//! The services in a file that a person saved. The first fault ends the reading.

use std::collections::HashSet;

use handrail_base::suggest;

use super::tree::{File, Node, Result, Shape};
use crate::routes::service::{Draft, METHODS, Service, ServiceOrigin};
use crate::routes::{categories, service, spending};

/// Each key, with its other spellings. Letter case, `_`, `-` and spaces do not count.
const KEYS: &[(&str, &[&str])] = &[
    ("url", &["resource", "endpoint"]),
    ("name", &["servicename", "title"]),
    ("description", &[]),
    ("category", &["categories"]),
    ("price", &["priceusdc", "priceusd"]),
    ("pay_to", &["payee"]),
    ("network", &[]),
    ("method", &[]),
    ("tool", &["toolname"]),
    ("returns", &[]),
];
const CLAIMS: &[&str] = &["score", "trust", "trusted", "verified", "origin", "tier", "samples", "successrate"];
const EXAMPLE: &str =
    "Write a list under `services`, in which each has a `url`, and ideally a `name`, `category` and `price`.";

fn plain(key: &str) -> String {
    key.replace(['_', '-', ' '], "").to_lowercase()
}

pub fn read(file: File) -> Result<Vec<Service>> {
    let (mut services, mut seen) = (Vec::new(), HashSet::new());
    for document in file.parse()? {
        for entry in entries(file, document)? {
            let service = entry_of(file, &entry)?;
            if !seen.insert(service.id.clone()) {
                return Err(file.fault(entry.at, format!("{} is listed twice", service.url), "Remove one of the two."));
            }
            services.push(service);
        }
    }
    Ok(services)
}

/// A document is a list, a list under `services`, or one service.
fn entries(file: File, document: Node) -> Result<Vec<Node>> {
    match document.shape {
        Shape::Empty => Ok(Vec::new()),
        Shape::List(entries) => Ok(entries),
        Shape::Members(members)
            if members.iter().any(|(key, _)| ["services", "format"].contains(&plain(key).as_str())) =>
        {
            let mut entries = Vec::new();
            for (key, Node { at, shape }) in members {
                match (plain(&key).as_str(), shape) {
                    ("services", Shape::List(listed)) => entries.extend(listed),
                    ("services", Shape::Empty) | ("$schema", _) => {}
                    ("services", _) => return Err(file.fault(at, "`services` is not a list", EXAMPLE)),
                    ("format", Shape::Text(format)) if format.trim().parse() == Ok(1.0) => {}
                    ("format", _) => {
                        return Err(file.fault(at, "this Handrail reads only format 1", "Update Handrail."));
                    }
                    _ => return Err(unknown_key(file, at, &key, &["services", "format"])),
                }
            }
            Ok(entries)
        }
        Shape::Members(ref members) if matches!(members.as_slice(), [(_, Node { shape: Shape::List(_), .. })]) => {
            Err(file.fault(document.at, "the list is not under `services`", EXAMPLE))
        }
        _ => Ok(vec![document]),
    }
}

fn unknown_key(file: File, at: usize, key: &str, known: &[&str]) -> Box<handrail_engine::map::MapError> {
    if CLAIMS.contains(&plain(key).as_str()) {
        let advice = "Remove it: a score comes from calls, and trust from `[spend]` in config.toml.";
        return file.fault(at, format!("an entry cannot state its own `{key}`"), advice);
    }
    file.fault(at, format!("`{key}` is not a known key"), suggest::one_of(key, known))
}

fn entry_of(file: File, entry: &Node) -> Result<Service> {
    let Shape::Members(members) = &entry.shape else {
        return Err(file.fault(entry.at, "this is not a service", EXAMPLE));
    };
    let (mut url, mut draft, mut seen) = (None, Draft::default(), HashSet::new());
    for (typed, node) in members {
        let spelled = plain(typed);
        let Some(&(key, _)) =
            KEYS.iter().find(|(key, others)| plain(key) == spelled || others.contains(&spelled.as_str()))
        else {
            return Err(unknown_key(file, node.at, typed, &KEYS.iter().map(|(key, _)| *key).collect::<Vec<_>>()));
        };
        if !seen.insert(key) {
            return Err(file.fault(node.at, format!("`{key}` is given twice"), "Remove one of the two."));
        }
        let wrong = |value: &str, why: &str, advice: &str| file.fault(node.at, format!("`{value}` {why}"), advice);
        match (key, &node.shape) {
            (_, Shape::Empty) => {}
            (_, Shape::Text(value)) if value.trim().is_empty() => {}
            ("returns", _) => draft.returns = words(file, key, node)?,
            ("category", _) => {
                let named = |word: &String| {
                    categories::canonical(word).ok_or_else(|| wrong(word, "is not a category", "Use a word or two."))
                };
                draft.categories = words(file, key, node)?.iter().map(named).collect::<Result<_>>()?;
            }
            ("url", Shape::Text(value)) => {
                url = Some(
                    service::typed_address(value)
                        .map_err(|why| wrong(key, why, "Give the address that an agent calls."))?,
                );
            }
            ("price", Shape::Text(value)) => {
                let advice = "Write USDC for one call, with a point and at most six decimals, as in 0.01.";
                draft.price = Some(spending::typed_price(value).ok_or_else(|| wrong(value, "is not a price", advice))?);
            }
            ("pay_to", Shape::Text(value)) => {
                let advice = "Copy the whole `payTo` of its quote, or leave it out for a probe to find.";
                draft.pay_to =
                    Some(service::payee(value).ok_or_else(|| wrong(value, "is not a wallet's address", advice))?);
            }
            ("method", Shape::Text(value)) => {
                let refusal = || wrong(value, "is not a method", &suggest::one_of(value, METHODS));
                draft.method = Some(service::method(value).ok_or_else(refusal)?);
            }
            ("name", Shape::Text(value)) => draft.name = Some(value.clone()),
            ("description", Shape::Text(value)) => draft.description = Some(value.clone()),
            ("network", Shape::Text(value)) => draft.network = Some(value.clone()),
            ("tool", Shape::Text(value)) => draft.tool = Some(value.clone()),
            _ => return Err(wrong(key, "must be one value", "Put it in quotes if it has brackets or a colon.")),
        }
    }
    let url =
        url.ok_or_else(|| file.fault(entry.at, "this service has no `url`", "Give the address that an agent calls."))?;
    draft.categories = categories::distinct(draft.categories.into_iter());
    Ok(Service::new(ServiceOrigin::Imported, &url, draft))
}

/// A list, or one text with commas.
fn words(file: File, key: &str, node: &Node) -> Result<Vec<String>> {
    let items = if let Shape::List(items) = &node.shape { items.as_slice() } else { std::slice::from_ref(node) };
    let mut words = Vec::new();
    for item in items {
        let Shape::Text(text) = &item.shape else {
            return Err(file.fault(item.at, format!("`{key}` must be a list of words"), "Write it as [one, two]."));
        };
        words.extend(text.split(',').map(str::trim).filter(|word| !word.is_empty()).map(str::to_owned));
    }
    Ok(words)
}
