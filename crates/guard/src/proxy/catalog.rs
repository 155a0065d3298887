//! What each server offers, and the name under which the client sees it.

use std::collections::{HashMap, HashSet};

use handrail_mcp_wire::Object;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Kind {
    pub method: &'static str,
    /// The list's key in the result.
    pub key: &'static str,
    pub capability: &'static str,
    /// What tells its items apart. Only a `name` can be changed.
    identity: &'static str,
}

pub const TOOLS: Kind = Kind { method: "tools/list", key: "tools", capability: "tools", identity: "name" };
pub const PROMPTS: Kind = Kind { method: "prompts/list", key: "prompts", capability: "prompts", identity: "name" };
pub const RESOURCES: Kind =
    Kind { method: "resources/list", key: "resources", capability: "resources", identity: "uri" };
pub const TEMPLATES: Kind = Kind {
    method: "resources/templates/list",
    key: "resourceTemplates",
    capability: "resources",
    identity: "uriTemplate",
};
pub const KINDS: [Kind; 4] = [TOOLS, PROMPTS, RESOURCES, TEMPLATES];

pub struct Catalog {
    prefixes: Vec<String>,
    lists: HashMap<Kind, List>,
}

#[derive(Default)]
struct List {
    /// By server, each with its identity. Those of a server that has ended stay, so that no other name moves.
    items: HashMap<usize, Vec<(String, Object)>>,
    /// From what the client sees to the server, and its own name for it. An old name goes on working.
    routes: HashMap<String, (usize, String)>,
    /// These keep their prefix from now on.
    collided: HashSet<String>,
}

impl Catalog {
    pub fn new<'a>(servers: impl Iterator<Item = &'a str>) -> Self {
        let plain = |name: &str| name.replace(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-', "_");
        Self { prefixes: servers.map(plain).collect(), lists: HashMap::new() }
    }

    /// The client has asked for this list.
    pub fn is_known(&self, kind: Kind) -> bool {
        self.lists.contains_key(&kind)
    }

    /// True if that changes anything.
    pub fn put(&mut self, kind: Kind, server: usize, items: Vec<Object>) -> bool {
        let mut seen = HashSet::new();
        let items = items.into_iter().filter_map(|item| Some((item.get::<String>(kind.identity)?, item)));
        let items: Vec<_> = items.filter(|(name, _)| seen.insert(name.clone())).collect();
        let spelled = |items: &[(String, Object)]| items.iter().map(|(_, item)| item.to_string()).collect::<Vec<_>>();
        let new = spelled(&items);
        spelled(&self.lists.entry(kind).or_default().items.insert(server, items).unwrap_or_default()) != new
    }

    /// The items of the servers that are up, as the client is to see them.
    pub fn merged(&mut self, kind: Kind, is_up: impl Fn(usize) -> bool) -> Vec<Object> {
        let list = self.lists.entry(kind).or_default();
        let mut taken = HashSet::new();
        let own_names = list.items.values().flatten().map(|(name, _)| name);
        list.collided.extend(own_names.filter(|name| !taken.insert((*name).clone())).cloned());
        let (mut merged, mut shown) = (Vec::new(), HashSet::new());
        for (server, prefix) in self.prefixes.iter().enumerate() {
            for (own, item) in list.items.get(&server).into_iter().flatten() {
                let (mut name, mut item) = (own.clone(), item.clone());
                if kind.identity == "name" && list.collided.contains(own) {
                    name = format!("{prefix}__{own}");
                    while !taken.insert(name.clone()) {
                        name.push('_');
                    }
                    item.set("name", &name);
                }
                if shown.insert(name.clone()) {
                    list.routes.insert(name, (server, own.clone()));
                    merged.extend(is_up(server).then_some(item));
                }
            }
        }
        merged
    }

    pub fn route(&self, kind: Kind, name: &str) -> Option<(usize, String)> {
        self.lists.get(&kind)?.routes.get(name).cloned()
    }

    /// The server that lists it, or else the one with the closest template.
    pub fn owner_of(&self, uri: &str) -> Option<usize> {
        let by_template = || {
            let templates = self.lists.get(&TEMPLATES)?.routes.iter();
            let starts = templates.filter_map(|(template, (server, _))| Some((template.split('{').next()?, *server)));
            let fitting = starts.filter(|(start, _)| uri.starts_with(start));
            fitting.min_by_key(|(start, server)| (usize::MAX - start.len(), *server)).map(|(_, server)| server)
        };
        let listed = self.route(RESOURCES, uri).or_else(|| self.route(TEMPLATES, uri));
        listed.map(|(server, _)| server).or_else(by_template)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn put(catalog: &mut Catalog, server: usize, names: &[&str]) -> Vec<String> {
        catalog.put(TOOLS, server, names.iter().map(|name| Object::of(&serde_json::json!({"name": name}))).collect());
        catalog.merged(TOOLS, |_| true).iter().map(|tool| tool.get("name").unwrap()).collect()
    }

    #[test]
    fn a_name_never_leads_to_another_server() {
        let mut catalog = Catalog::new(["my files", "b"].into_iter());
        assert_eq!(put(&mut catalog, 0, &["read", "own"]), ["read", "own"]);
        let names = put(&mut catalog, 1, &["read", "my_files__read"]);
        assert_eq!(names, ["my_files__read_", "own", "b__read", "my_files__read"]);
        assert_eq!(catalog.route(TOOLS, "read"), Some((0, "read".into())));
        assert_eq!(catalog.route(TOOLS, "my_files__read_"), Some((0, "read".into())));
        assert_eq!(put(&mut catalog, 0, &[]), ["b__read", "my_files__read"]);
    }
}
