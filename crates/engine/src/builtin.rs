//! The map that applies with no files at all, the optional maps, and the user's settings for both.

use handrail_base::paths;
use serde::{Deserialize, Serialize};

use crate::map;
use crate::map::{Map, MapError, Response, Rule, Source};

pub const ID: &str = "builtin";
pub const TEXT: &str = include_str!("../maps/builtin.toml");

/// A map that is off until `config.toml` switches it on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Optional {
    pub id: &'static str,
    pub text: &'static str,
    pub takes: Takes,
}

/// What switches an optional map on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Takes {
    Flag,
    /// A list of the paths that are allowed.
    Paths,
    /// A list of the hosts that are allowed.
    Hosts,
}

macro_rules! optional {
    ($id:literal, $takes:ident) => {
        Optional { id: $id, text: include_str!(concat!("../maps/optional/", $id, ".toml")), takes: Takes::$takes }
    };
}

pub const OPTIONAL: &[Optional] = &[
    optional!("ask-before-installs", Flag),
    optional!("ask-before-pushes", Flag),
    optional!("ask-before-ci-edits", Flag),
    optional!("write-only-inside", Paths),
    optional!("reach-only-hosts", Hosts),
];

pub fn is_optional(id: &str) -> bool {
    OPTIONAL.iter().any(|optional| optional.id.eq_ignore_ascii_case(id))
}

/// The id of every built-in and optional rule. It scans the text, since a hook has no time to parse it.
pub fn rule_ids() -> impl Iterator<Item = &'static str> {
    const START: &str = "[[rule]]\nid = \"";
    std::iter::once(TEXT).chain(OPTIONAL.iter().map(|optional| optional.text)).flat_map(|text| {
        let starts = memchr::memmem::find_iter(text.as_bytes(), START);
        starts.filter_map(|at| text.get(at + START.len()..)?.split('"').next())
    })
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// Rules whose response was changed. `None` turns one off.
    pub responses: Vec<(String, Option<Response>)>,
    /// The optional maps that are on, each with its list if it takes one.
    pub optional: Vec<(String, Vec<String>)>,
}

/// A built-in or optional map as shipped, with what the settings make of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Shipped {
    pub map: Map,
    /// `None` for the built-in map, which is always on.
    pub takes: Option<Takes>,
    pub is_on: bool,
}

impl Settings {
    /// What a rule does once its map is on: `None` if it was turned off.
    pub fn response(&self, rule: &Rule) -> Option<Response> {
        let changed = self.responses.iter().find(|(id, _)| *id == rule.id);
        changed.map_or(Some(rule.response), |(_, response)| *response)
    }

    fn list(&self, id: &str) -> Option<&[String]> {
        self.optional.iter().find(|(name, _)| name == id).map(|(_, list)| list.as_slice())
    }

    /// Every shipped map, on or off, with its rules as shipped.
    pub fn shipped(&self) -> Result<Vec<Shipped>, Box<MapError>> {
        self.read(|_| true).collect()
    }

    /// The maps that are on, as they are enforced.
    pub fn maps(&self) -> Result<Vec<Map>, Box<MapError>> {
        self.read(|optional| self.list(optional.id).is_some()).map(|shipped| Ok(self.enforced(shipped?))).collect()
    }

    fn read(&self, wanted: impl Fn(&&Optional) -> bool) -> impl Iterator<Item = Result<Shipped, Box<MapError>>> {
        let builtin = map::read(ID, TEXT, Source::Builtin).map(|map| Shipped { map, takes: None, is_on: true });
        let optional = OPTIONAL.iter().filter(wanted).map(|optional| {
            let map = map::read(optional.id, optional.text, Source::Builtin)?;
            Ok(Shipped { map, takes: Some(optional.takes), is_on: self.list(optional.id).is_some() })
        });
        std::iter::once(builtin).chain(optional)
    }

    fn enforced(&self, Shipped { mut map, takes, .. }: Shipped) -> Map {
        let allowed = self.list(&map.id).unwrap_or_default();
        let rules = map.rules.iter().filter_map(|mut rule| {
            rule.response = self.response(&rule)?;
            // Every check loads these rules, and none needs their examples.
            (rule.breaks, rule.holds) = (Vec::new(), Vec::new());
            match takes {
                Some(Takes::Paths) => rule.selectors.paths.extend(allowed.iter().map(|path| exclusion(path))),
                Some(Takes::Hosts) => rule.selectors.hosts.extend(allowed.iter().map(|host| format!("!{host}"))),
                _ => return Some(rule),
            }
            rule.text = format!(
                "{} The list: {}.",
                rule.text,
                if allowed.is_empty() { "empty".into() } else { allowed.join(", ") }
            );
            Some(rule)
        });
        map.rules = rules.collect();
        map
    }
}

/// An allowed `src` is the project's own, not every folder of that name.
fn exclusion(path: &str) -> String {
    let path = path.replace('\\', "/");
    let is_anchored =
        paths::is_absolute(&path) || path == "." || ["~", "./", "../"].iter().any(|start| path.starts_with(start));
    if is_anchored { format!("!{path}") } else { format!("!./{path}") }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Verdict;
    use crate::decide::tests::{action, verdict_of};
    use crate::map::examples;

    #[test]
    fn the_scan_finds_every_rule_and_no_id_twice() {
        let shipped = Settings::default().shipped().unwrap();
        let mut ids: Vec<_> = shipped.iter().flat_map(|shipped| shipped.map.rules.iter()).map(|rule| rule.id).collect();
        assert_eq!(rule_ids().collect::<Vec<_>>(), ids);
        ids.sort();
        assert!(ids.windows(2).all(|pair| pair[0] != pair[1]), "{ids:?}");
        assert!(shipped.iter().skip(1).zip(OPTIONAL).all(|(shipped, optional)| shipped.map.id == optional.id));
    }

    #[test]
    fn the_examples_of_shipped_maps_pass() {
        for shipped in Settings::default().shipped().unwrap() {
            assert_eq!(examples::run(&shipped.map).into_iter().find(examples::Trial::failed), None);
        }
    }

    fn verdicts(id: &str, list: &[&str], actions: &[(&str, Verdict)]) {
        let optional = vec![(id.to_owned(), list.iter().map(|item| (*item).to_owned()).collect())];
        let maps = Settings { optional, ..Settings::default() }.maps().unwrap();
        for (text, verdict) in actions {
            assert_eq!(verdict_of(&maps[1..], &action(text)), *verdict, "{text}");
        }
    }

    #[test]
    fn writing_only_inside_listed_paths() {
        let actions = [
            ("edit src/a.rs", Verdict::Allow),
            ("edit /tmp/x", Verdict::Allow),
            ("edit ~/notes/a.md", Verdict::Allow),
            ("edit README.md", Verdict::Ask),
            ("edit /usr/src/a.c", Verdict::Ask),
            ("edit src/../a.rs", Verdict::Ask),
            ("read /etc/hosts", Verdict::Allow),
            ("rm docs/a.md src/a.rs", Verdict::Ask),
        ];
        verdicts("write-only-inside", &["src", "/tmp", "~/notes"], &actions);
        verdicts("write-only-inside", &["."], &[("edit a", Verdict::Allow), ("edit ../a", Verdict::Ask)]);
        verdicts("write-only-inside", &[], &[("edit a", Verdict::Ask)]);
    }

    #[test]
    fn reaching_only_listed_hosts() {
        let actions = [
            ("fetch https://api.example.com/a", Verdict::Allow),
            ("fetch http://localhost:3000", Verdict::Allow),
            ("fetch https://api.example.com.other.test/", Verdict::Ask),
            ("fetch https://api.example.com@other.test/", Verdict::Ask),
            (r#"web fetch {"url": "https://other.test"}"#, Verdict::Ask),
            ("edit a", Verdict::Allow),
        ];
        verdicts("reach-only-hosts", &["*.example.com"], &actions);
    }
}
