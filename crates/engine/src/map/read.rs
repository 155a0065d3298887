//! Turns the text of a map file into a [`Map`], or says what is wrong with it.

use std::collections::HashSet;

use handrail_base::budget::Budget;
use handrail_base::{digest, glob, suggest};

use super::table::Result;
use super::{Map, MapError, Rule, Rules, Source, Table, document, fields, path, rule, selectors};
use crate::builtin;

pub const MAX_BYTES: usize = 4 << 20;
const FORMAT: u64 = 1;
pub const KEYS: &[&str] = &["format", "id", "name", "description", "apps", "fields", "mapping", "rule"];
/// Finding a fault's line takes a pass over the file, so a file of nothing but faults is not read to its end.
const MOST_FAULTS: usize = 50;

/// A map as far as it could be read. Each rule that a fault touches has its [`Rule::fault`] set.
pub struct Salvaged {
    pub map: Map,
    /// A misspelt key comes before the key that is therefore missing.
    pub faults: Vec<MapError>,
    /// A fault that may hide rules, so that any write might break one.
    pub hides_rules: Option<MapError>,
}

/// Any fault is an error. `file` names the map in errors, and gives it an id if it has none.
///
/// A team's map was checked by its server, so a fault in it comes from another version, and costs only the rules that
/// it touches.
pub fn read(file: &str, text: &str, source: Source) -> Result<Map> {
    let Salvaged { map, faults, hides_rules } = salvage(file, text, source)?;
    let fault = if source == Source::Team { hides_rules } else { faults.into_iter().next() };
    fault.map_or(Ok(map), |fault| Err(Box::new(fault)))
}

/// Every fault in the text, in the order of the file.
pub fn lint(file: &str, text: &str, source: Source) -> Vec<MapError> {
    let mut faults = salvage(file, text, source).map_or_else(|fault| vec![*fault], |salvaged| salvaged.faults);
    faults.sort_by_key(|fault| (fault.line, fault.column));
    faults
}

/// What is known part-way through a map.
pub struct Reader {
    pub faults: Vec<MapError>,
    pub budget: Budget,
    /// The names in `[fields]`.
    pub fields: Vec<String>,
    /// The map is for certain servers.
    pub names_apps: bool,
    pub is_teams: bool,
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

/// For a check, which goes on with what it can. An error means that no rule could be read.
pub fn salvage(file: &str, text: &str, source: Source) -> Result<Salvaged> {
    if text.len() > MAX_BYTES {
        let (message, suggestion) = ("the map is over 4 MiB".into(), "Split it into several maps.".into());
        return Err(Box::new(MapError::at(file, "", None, message, suggestion)));
    }
    let document = document(file, text)?;
    let root = Table::root(file, &document);
    root.check_format(FORMAT)?;
    // In proportion to the text, so that many small files cost no more than one large one.
    let budget = Budget::new(1_000_000 + 16 * text.len());
    let id = read_id(&root, file, source)?;
    let names_apps = root.item("apps").is_some();
    let mut reader = Reader {
        faults: root.unknown_keys(KEYS).collect(),
        budget,
        fields: Vec::new(),
        names_apps,
        is_teams: source == Source::Team,
    };
    let mut damage = Damage::of_unknown_keys(&root, source, &reader.faults);
    let name = root
        .text("name")
        .and_then(|name| root.short("name", name.filter(|name| !name.is_empty()).unwrap_or_else(|| id.clone())));
    let (name, description) = (reader.note(name.map(Some)), reader.note(root.text("description")));

    let before = reader.faults.len();
    let apps = reader.note(patterns(&root, "apps").and_then(|apps| selectors::check_names(&root, "apps", apps)));
    damage.to_all = damage.to_all.or_else(|| reader.faults.get(before).cloned());
    let before = reader.faults.len();
    let (fields, mappings) = fields::read(&root, &mut reader);
    damage.to_fields = damage.to_fields.or_else(|| reader.faults.get(before).cloned());

    let rules = read_rules(&root, source, &mut reader, &mut damage)?;
    let name = name.unwrap_or_else(|| id.clone());
    let mut map = Map { id, name, description, source, apps, fields, mappings, rules, fingerprint: None };
    if source == Source::Project && (map.readings().next().is_some() || map.rules.packed().any(|rule| rule.judge)) {
        map.fingerprint = Some(digest::of_bytes(document.raw().replace("\r\n", "\n").as_bytes()));
    }
    Ok(Salvaged { map, faults: reader.faults, hides_rules: damage.hides_rules })
}

/// What the faults outside a map's rules do to them.
#[derive(Default)]
struct Damage {
    hides_rules: Option<MapError>,
    /// It is not known where any rule applies.
    to_all: Option<MapError>,
    /// It is not known what is in `record`.
    to_fields: Option<MapError>,
}

impl Damage {
    fn of_unknown_keys(root: &Table, source: Source, faults: &[MapError]) -> Self {
        if source == Source::Team {
            return Self { to_all: faults.first().cloned(), ..Self::default() };
        }
        let mut damage = Self::default();
        let is_known = |key: &str| KEYS.iter().any(|known| known.eq_ignore_ascii_case(key));
        // As many as are reported. Past those, there is no telling.
        for (index, key) in root.keys().filter(|key| !is_known(key) || root.is_repeated(key)).enumerate().take(11) {
            let is_table = root.tables(key).is_ok_and(|tables| !tables.is_empty()) || root.table(key).is_ok();
            let harm = match suggest::closest(key, KEYS.iter().chain(rule::KEYS).copied()) {
                _ if index == 10 => &mut damage.hides_rules,
                Some("format" | "id" | "name" | "description" | "owner") => continue,
                Some("apps") => &mut damage.to_all,
                Some("fields" | "mapping") => &mut damage.to_fields,
                None if ["server", "servers"].contains(&key) => &mut damage.to_all,
                None if !is_table => continue,
                // As `[[rules]]` is, or a rule's keys with no `[[rule]]` above them.
                _ => &mut damage.hides_rules,
            };
            *harm = harm.take().or_else(|| faults.get(index).or(faults.last()).cloned());
        }
        damage
    }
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

fn read_rules(root: &Table, source: Source, reader: &mut Reader, damage: &mut Damage) -> Result<Rules> {
    let (mut ids, mut rules) = (HashSet::new(), Vec::new());
    for (table, number) in root.tables("rule")?.iter().zip(1..) {
        if reader.faults.len() >= MOST_FAULTS && source != Source::Team {
            let message = "this rule and those after it are not read, because the map has too many errors";
            let fault = *table.error("id", message, "Fix the errors above it.");
            damage.hides_rules.get_or_insert(fault);
            break;
        }
        let before = reader.faults.len();
        let mut rule = rule::read(table, reader);
        if rule.id.is_empty() {
            rule.id = format!("#{number}");
        } else if !ids.insert(rule.id.clone()) {
            let fault = table.error("id", format!("two rules have the id `{}`", rule.id), "Rename one of them.");
            reader.faults.push(*fault);
            rule.id = format!("{}#{number}", rule.id);
        }
        let uses_fields =
            rule.each.is_some() || rule.conditions().any(|it| it.contains("record") || it.contains("stored"));
        let lost_fields = damage.to_fields.as_ref().filter(|_| uses_fields);
        if let Some(fault) = reader.faults.get(before).or(damage.to_all.as_ref()).or(lost_fields) {
            // What another version added may change what the condition means.
            if lost_fields.is_some() || source == Source::Team {
                (rule.when, rule.each) = (None, None);
            }
            rule.mark_faulty(fault, source);
        }
        rules.push(rule);
    }
    Ok(rules.into_iter().collect())
}

impl Rule {
    fn mark_faulty(&mut self, fault: &MapError, source: Source) {
        self.fault = Some(match source {
            Source::Team => format!("it needs a newer Handrail, or a change by an admin ({})", fault.message),
            _ => format!("its map has an error: {fault}"),
        });
        (self.judge, self.instant, self.grantable) = (false, None, false);
        self.selectors.spare_other_reads();
        if self.text.is_empty() {
            self.text = "A rule with no text.".to_owned();
        }
    }
}

pub fn patterns(table: &Table, key: &str) -> Result<Vec<String>> {
    let patterns: Vec<_> = table.texts(key)?.iter().map(|pattern| pattern.trim().to_owned()).collect();
    match patterns.iter().find_map(|pattern| Some((pattern, glob::fault(pattern)?))) {
        Some((pattern, fault)) => Err(table.error(
            key,
            format!("`{}` is not a pattern: {fault}", handrail_base::text::clip(pattern, 80)),
            "A pattern may use *, **, ?, [a-z] and {a,b}.",
        )),
        None => Ok(patterns),
    }
}
