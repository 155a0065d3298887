//! Turns the text of a map file into a [`Map`], or says what is wrong with it.

use std::collections::HashSet;

use super::table::Result;
use super::{Map, MapError, Rules, Source, Table, document, fields, path, rule};
use crate::budget::Budget;
use crate::{builtin, digest, glob};

pub const MAX_BYTES: usize = 4 << 20;
const FORMAT: u64 = 1;
pub const KEYS: &[&str] = &["format", "id", "name", "description", "apps", "fields", "mapping", "rule"];
/// Finding a fault's line takes a pass over the file, so a file of nothing but faults is not read to its end.
const MOST_FAULTS: usize = 50;

/// `file` names the map in errors, and gives it an id if it has none.
pub fn read(file: &str, text: &str, source: Source) -> Result<Map> {
    let (map, faults) = read_all(file, text, source)?;
    faults.into_iter().next().map_or(Ok(map), |fault| Err(Box::new(fault)))
}

/// Every fault that keeps the text from loading as a map, in the order of the file.
pub fn lint(file: &str, text: &str, source: Source) -> Vec<MapError> {
    let mut faults = read_all(file, text, source).map_or_else(|fault| vec![*fault], |(_, faults)| faults);
    faults.sort_by_key(|fault| (fault.line, fault.column));
    faults
}

/// What is known part-way through a map.
pub struct Reader {
    pub faults: Vec<MapError>,
    pub budget: Budget,
    /// The names in `[fields]`.
    pub fields: Vec<String>,
}

impl Reader {
    pub fn note<T: Default>(&mut self, result: Result<T>) -> T {
        result.unwrap_or_else(|fault| {
            self.faults.push(*fault);
            T::default()
        })
    }

    /// The declared fields of the record, or of the rows of one list.
    pub fn field_names(&self, list: Option<&str>) -> Vec<&str> {
        let names = self.fields.iter().filter_map(|name| match (path::row_field(name), list) {
            (None, None) => Some(name.as_str()),
            (Some((of, _)), None) => Some(of),
            (Some((of, column)), Some(list)) => (of == list).then_some(column),
            (None, Some(_)) => None,
        });
        names.collect()
    }
}

fn read_all(file: &str, text: &str, source: Source) -> Result<(Map, Vec<MapError>)> {
    if text.len() > MAX_BYTES {
        let (message, suggestion) = ("the map is over 4 MiB".into(), "Split it into several maps.".into());
        return Err(Box::new(MapError::at(file, "", None, message, suggestion)));
    }
    let document = document(file, text)?;
    let root = Table::root(file, &document);
    root.check_format(FORMAT)?;
    // In proportion to the text, so that many small files cost no more than one large one.
    let budget = Budget::new(1_000_000 + 16 * text.len());
    let mut reader = Reader { faults: root.unknown_keys(KEYS).collect(), budget, fields: Vec::new() };
    let id = reader.note(read_id(&root, file, source));
    let name = root
        .text("name")
        .and_then(|name| root.short("name", name.filter(|name| !name.is_empty()).unwrap_or_else(|| id.clone())));
    let (fields, mappings) = fields::read(&root, &mut reader);
    let mut map = Map {
        id,
        name: reader.note(name),
        description: reader.note(root.text("description")),
        source,
        apps: reader.note(patterns(&root, "apps")),
        fields,
        mappings,
        rules: read_rules(&root, source, &mut reader)?,
        fingerprint: None,
    };
    if source == Source::Project && (map.readings().next().is_some() || map.rules.packed().any(|rule| rule.judge)) {
        map.fingerprint = Some(digest::of_bytes(document.raw().replace("\r\n", "\n").as_bytes()));
    }
    Ok((map, reader.faults))
}

fn read_id(root: &Table, file: &str, source: Source) -> Result<String> {
    let name = file.rsplit(['/', '\\']).next().unwrap_or(file);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let id =
        root.short("id", root.text("id")?.filter(|id| !id.trim().is_empty()).unwrap_or_else(|| stem.to_owned()))?;
    let is_ours = id.eq_ignore_ascii_case(builtin::ID) || (source == Source::Project && builtin::is_optional(&id));
    if is_ours && source != Source::Builtin {
        return Err(root.error("id", format!("the id `{id}` is that of a built-in map"), "Give this map another id."));
    }
    Ok(id)
}

/// A team's map was checked by its server, so a fault in it comes from a newer version. Its rules then still load,
/// with the selectors that were understood.
fn read_rules(root: &Table, source: Source, reader: &mut Reader) -> Result<Rules> {
    let take_newer = |reader: &mut Reader| {
        let first = (source == Source::Team).then(|| reader.faults.drain(..).next()).flatten();
        first.map(|fault| format!("it needs a newer Handrail ({})", fault.message))
    };
    let whole_map_is_newer = take_newer(reader);
    let (mut ids, mut rules) = (HashSet::new(), Vec::new());
    for table in root.tables("rule")? {
        if reader.faults.len() >= MOST_FAULTS {
            break;
        }
        let mut rule = rule::read(&table, reader);
        rule.not_understood = take_newer(reader).or_else(|| whole_map_is_newer.clone());
        if !rule.id.is_empty() && !ids.insert(rule.id.clone()) {
            let fault = table.error("id", format!("two rules have the id `{}`", rule.id), "Rename one of them.");
            reader.faults.push(*fault);
        }
        rules.push(rule);
    }
    Ok(rules.into_iter().collect())
}

pub fn patterns(table: &Table, key: &str) -> Result<Vec<String>> {
    let patterns: Vec<_> = table.texts(key)?.iter().map(|pattern| pattern.trim().to_owned()).collect();
    match patterns.iter().find_map(|pattern| Some((pattern, glob::fault(pattern)?))) {
        Some((pattern, fault)) => Err(table.error(
            key,
            format!("`{}` is not a pattern: {fault}", crate::text::clip(pattern, 80)),
            "A pattern may use *, **, ?, [a-z] and {a,b}.",
        )),
        None => Ok(patterns),
    }
}
