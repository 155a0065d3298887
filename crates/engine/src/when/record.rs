//! Builds `record`: a call's arguments, or the record that they name, with a map's fields filled in.

use std::collections::BTreeSet;
use std::rc::Rc;

use handrail_base::budget::Budget;
use handrail_base::digest;

use super::compile::{Program, compile};
use super::lookups::{Lookups, Prepared, Wanted};
use super::run::Machine;
use super::value::{Fields, Gap, Result, Value};
use super::{MAPPING_VARIABLES, lookups};
use crate::map::path::Step;
use crate::map::{Field, Mapping, Origin, Reading, path};

pub struct Record {
    pub value: Value,
    /// The looked-up record before the call's changes.
    pub stored: Option<Value>,
    /// At least one of the map's fields was found.
    pub fits: bool,
    pub wanted: Vec<Wanted>,
}

pub fn build(args: &Value, fields: &[Field], mapping: Option<&Mapping>, lookups: Lookups, budget: &Budget) -> Record {
    let (mapped, references) = mapping.map_or((&[][..], &[][..]), |mapping| (&mapping.fields, &mapping.lookups));
    let (base, stored, changes) = (args.clone(), None, None);
    let mut builder = Builder { args, base, stored, changes, fields, mapped, references, lookups, budget, fits: false };
    let (value, stored) = match mapping.and_then(|mapping| mapping.record.as_ref()) {
        None => (builder.record(), None),
        Some(reading) => {
            let stored = builder.stored(reading);
            let value = stored.clone().and_then(|stored| builder.changed(reading, stored));
            builder.fits = true;
            (value, or_unknown(stored))
        }
    };
    Record {
        value: or_unknown(value).unwrap_or(Value::Null),
        stored,
        fits: builder.fits,
        wanted: builder.lookups.wanted,
    }
}

fn or_unknown(value: Result<Value>) -> Option<Value> {
    match value {
        Ok(value) => Some(value),
        Err(Gap::Missing) => None,
        Err(Gap::CannotTell(why)) => Some(Value::Unknown(why.into())),
    }
}

/// The value at a path. A `[]` gathers from every row, into one flat list.
pub fn at(root: &Value, path: &str, budget: &Budget) -> Result<Value> {
    let (mut found, mut is_list) = (vec![root.clone()], false);
    for step in path::steps(path) {
        let mut next = Vec::new();
        for value in &found {
            budget.spend(12 + path.len() / 16)?;
            match (&step, value) {
                (_, Value::Null) => {}
                (Step::Key(key), Value::Map(fields)) => next.extend(in_any_spelling(fields, key, budget)?),
                (Step::Key(_), other) => drop(other.clone().known()?),
                (Step::Index(index), list) => next.extend(list.list()?.get(*index).cloned()),
                (Step::Rows, list) => {
                    budget.spend(8 * list.list()?.len())?;
                    next.extend_from_slice(list.list()?);
                }
            }
        }
        if next.is_empty() && (step != Step::Rows || found.is_empty()) {
            return Err(Gap::Missing);
        }
        (found, is_list) = (next, is_list || step == Step::Rows);
    }
    if is_list { Ok(Value::List(found.into())) } else { found.pop().ok_or(Gap::Missing) }
}

/// `order_id` also finds `orderId` and `Order-ID`.
fn in_any_spelling(fields: &Fields, key: &str, budget: &Budget) -> Result<Option<Value>> {
    if let Some(value) = fields.get(key) {
        return Ok(Some(value.clone()));
    }
    budget.spend(fields.keys().map(|name| 1 + (name.len() + key.len()) / 8).sum())?;
    Ok(fields.iter().find(|(name, _)| same_letters(name, key)).map(|(_, value)| value.clone()))
}

pub fn same_letters(left: &str, right: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        name.bytes().filter(|byte| !b"_- ".contains(byte)).map(|byte| byte.to_ascii_lowercase())
    }
    letters(left).eq(letters(right))
}

struct Builder<'b, 'l> {
    args: &'b Value,
    /// What aliases and paths start from: the arguments, or the record that they name.
    base: Value,
    stored: Option<Value>,
    /// A partial update's own values.
    changes: Option<Value>,
    fields: &'b [Field],
    mapped: &'b [(String, Origin)],
    references: &'b [(String, Reading)],
    lookups: Lookups<'l>,
    budget: &'b Budget,
    fits: bool,
}

impl<'b> Builder<'b, '_> {
    /// The record that the call names, with the map's fields filled in.
    fn stored(&mut self, reading: &Reading) -> Result<Value> {
        self.base = self.lookups.record(reading, &mut self.machine(None, None)?)?;
        self.stored = Some(self.base.clone());
        let stored = self.record()?;
        if !self.fits && !self.fields.is_empty() {
            return Err(self.lookups.refuse_record("its answer has none of the map's fields"));
        }
        Ok(stored)
    }

    /// The same, as the call would leave it.
    fn changed(&mut self, reading: &Reading, stored: Value) -> Result<Value> {
        let record = match (reading.changes.as_ref().map(|path| at(self.args, path, self.budget)), &self.base) {
            (Some(Ok(Value::Map(changes))), Value::Map(base)) => {
                self.base = lookups::overlay(base, &changes, self.budget)?;
                self.changes = Some(Value::Map(changes));
                self.record()?
            }
            (None | Some(Ok(Value::Null) | Err(Gap::Missing)), _) => stored,
            (Some(other), _) => return Err(other?.is_not("a table of changes")),
        };
        let names = self.fields.iter().map(|field| field.name.split('[').next().unwrap_or_default());
        let values: Vec<_> = names.collect::<BTreeSet<_>>().into_iter().map(|name| record.field(name)).collect();
        let seen = if values.is_empty() { format!("{record:?}") } else { format!("{values:?}") };
        if let Some(wanted) = self.lookups.wanted.first_mut() {
            wanted.lookup.digest = Some(digest::of_bytes(seen.as_bytes()));
        }
        Ok(record)
    }

    fn record(&mut self) -> Result<Value> {
        let (fields, mapped, references) = (self.fields, self.mapped, self.references);
        let mut record = self.copy(&self.base)?;
        for field in fields.iter().filter(|field| path::row_field(&field.name).is_none()) {
            // A change under one alias replaces what is stored under another.
            let value = self.by_alias(&self.base, &field.name, &field.aliases).or_else(|gap| match &self.changes {
                Some(changes) => self.by_alias(changes, &field.name, &field.aliases).map_err(|_| gap),
                None => Err(gap),
            });
            self.put(&mut record, &field.name, value);
        }
        for (name, origin) in mapped.iter().filter(|(name, _)| path::row_field(name).is_none()) {
            let value = self.source(origin)?.read(self, &record, None);
            self.put(&mut record, name, value);
        }
        for (name, reading) in references.iter().filter(|(name, _)| path::row_field(name).is_none()) {
            let machine = self.machine(Some(&record), None)?;
            self.look_up(&mut record, name, &Prepared::new(reading, self.budget)?, machine);
        }
        let names = fields.iter().map(|field| &field.name).chain(mapped.iter().map(|(name, _)| name));
        for list in names.filter_map(|name| Some(path::row_field(name)?.0)).collect::<BTreeSet<_>>() {
            let rows = self.rows(list, &record);
            self.put(&mut record, list, rows);
        }
        Ok(Value::Map(Rc::new(record)))
    }

    fn rows(&mut self, list: &str, record: &Fields) -> Result<Value> {
        let (fields, mapped, references) = (self.fields, self.mapped, self.references);
        self.budget.spend(8 * (fields.len() + mapped.len() + references.len()))?;
        let column = |name| path::row_field(name).filter(|(of, _)| *of == list).map(|(_, column)| column);
        let mapped: Vec<_> = mapped.iter().filter_map(|(name, origin)| Some((column(name)?, origin))).collect();
        let references = references.iter().filter_map(|(name, reading)| Some((column(name)?, reading)));
        let references: Vec<_> =
            references.map(|(column, it)| Ok((column, Prepared::new(it, self.budget)?))).collect::<Result<_>>()?;
        let rows_path = mapped.iter().find_map(|(_, origin)| origin.rows());
        let originals = match (rows_path, record.get(list)) {
            (Some(rows), _) => at(&self.base, rows, self.budget)?,
            (None, Some(Value::Null) | None) if mapped.is_empty() && references.is_empty() => return Err(Gap::Missing),
            // A tool that takes one line, with no list, still has one row.
            (None, Some(Value::Null) | None) => Value::List([self.base.clone()].into()),
            (None, Some(rows)) => rows.clone(),
        };
        let sources: Vec<_> =
            mapped.iter().map(|(column, origin)| Ok((*column, self.source(origin)?))).collect::<Result<_>>()?;
        let declared: Vec<_> = fields.iter().filter_map(|field| Some((column(&field.name)?, &field.aliases))).collect();
        let mut rows = Vec::new();
        for original in originals.list()? {
            let mut row = self.copy(original)?;
            for (column, aliases) in &declared {
                let value = self.by_alias(original, column, aliases);
                self.put(&mut row, column, value);
            }
            for (column, source) in &sources {
                let value = source.read(self, record, Some(original));
                self.put(&mut row, column, value);
            }
            let is_plain = !matches!(original, Value::Map(_));
            for (column, prepared) in &references {
                self.budget.spend(16 * row.len())?;
                let seen = if is_plain { original.clone() } else { Value::Map(Rc::new(row.clone())) };
                let machine = self.machine(Some(record), Some(seen))?;
                self.look_up(&mut row, column, prepared, machine);
            }
            rows.push(if row.is_empty() && is_plain { original.clone() } else { Value::Map(Rc::new(row)) });
        }
        Ok(Value::List(rows.into()))
    }

    /// What the call itself says under this name never counts.
    fn look_up(&mut self, fields: &mut Fields, name: &str, prepared: &Prepared, mut machine: Machine) {
        fields.retain(|key, _| !same_letters(key, name));
        let value = self.lookups.reference(prepared, &mut machine);
        self.put(fields, name, value);
    }

    fn machine(&self, record: Option<&Fields>, row: Option<Value>) -> Result<Machine<'b>> {
        self.budget.spend(16 * record.map_or(0, Fields::len))?;
        let mut machine = Machine::new(self.budget);
        machine.set("args", Some(self.args.clone()));
        machine.set("record", record.map(|record| Value::Map(Rc::new(record.clone()))));
        machine.set("stored", self.stored.clone());
        machine.set("row", row);
        Ok(machine)
    }

    fn copy(&self, value: &Value) -> Result<Fields> {
        let fields = if let Value::Map(fields) = value { Fields::clone(fields) } else { Fields::new() };
        self.budget.spend(120 + 16 * fields.len())?;
        Ok(fields)
    }

    fn put(&mut self, fields: &mut Fields, name: &str, value: Result<Value>) {
        if let Some(value) = or_unknown(value) {
            self.fits = true;
            fields.insert(name.into(), value);
        }
    }

    /// A call that gives a field under two names, with two values, leaves it open which one the server takes.
    fn by_alias(&self, of: &Value, name: &str, aliases: &[String]) -> Result<Value> {
        let mut found: Option<(&str, Value)> = None;
        for spelling in std::iter::once(name).chain(aliases.iter().map(String::as_str)) {
            match (at(of, spelling, self.budget), &found) {
                (Err(Gap::Missing), _) | (Ok(Value::Null), Some(_)) => {}
                (value, None | Some((_, Value::Null))) => found = Some((spelling, value?)),
                (value, Some((first, earlier))) => {
                    if !earlier.equals(&value?, false, self.budget)? {
                        return Err(Gap::CannotTell(format!("`{first}` and `{spelling}` give different values")));
                    }
                }
            }
        }
        found.map(|(_, value)| value).ok_or(Gap::Missing)
    }

    fn source<'o>(&self, origin: &'o Origin) -> Result<Source<'o>> {
        match origin {
            Origin::Path(path) => Ok(Source::Path(path)),
            Origin::Expression(text) => {
                self.budget.spend(super::cost_of_compiling(text))?;
                let program = compile(text, MAPPING_VARIABLES).map_err(|fault| Gap::CannotTell(fault.message))?;
                Ok(Source::Expression(program))
            }
        }
    }
}

enum Source<'o> {
    Path(&'o str),
    Expression(Program),
}

impl Source<'_> {
    fn read(&self, builder: &Builder, record: &Fields, row: Option<&Value>) -> Result<Value> {
        match self {
            Self::Path(path) => match row.zip(path::split_rows(path)) {
                Some((row, (_, in_row))) => at(row, in_row, builder.budget),
                None => at(&builder.base, path, builder.budget),
            },
            Self::Expression(program) => {
                builder.machine(Some(record).filter(|_| program.uses("record")), row.cloned())?.run(&program.root)
            }
        }
    }
}
