//! Builds `record`: a call's arguments, with a map's fields filled in by alias and by mapping.

use std::rc::Rc;

use super::MAPPING_VARIABLES;
use super::compile::{Program, compile};
use super::run::Machine;
use super::value::{Fields, Gap, Result, Value};
use crate::budget::Budget;
use crate::map::path::{self, Step};
use crate::map::{Field, Mapping, Origin};

pub struct Record {
    pub value: Value,
    /// At least one of the map's fields was found.
    pub fits: bool,
}

pub fn build(args: &Value, fields: &[Field], mapping: Option<&Mapping>, budget: &Budget) -> Record {
    let mut builder = Builder { args, budget, fits: false };
    let value = builder.record(fields, mapping.map_or(&[], |mapping| &mapping.fields));
    Record { value: or_unknown(value).unwrap_or(Value::Null), fits: builder.fits }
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
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        name.bytes().filter(|byte| !b"_- ".contains(byte)).map(|byte| byte.to_ascii_lowercase())
    }
    if let Some(value) = fields.get(key) {
        return Ok(Some(value.clone()));
    }
    budget.spend(fields.keys().map(|name| 1 + (name.len() + key.len()) / 8).sum())?;
    Ok(fields.iter().find(|(name, _)| letters(name).eq(letters(key))).map(|(_, value)| value.clone()))
}

struct Builder<'b> {
    args: &'b Value,
    budget: &'b Budget,
    fits: bool,
}

impl Builder<'_> {
    fn record(&mut self, fields: &[Field], mapped: &[(String, Origin)]) -> Result<Value> {
        let mut record = self.copy(self.args)?;
        for field in fields.iter().filter(|field| path::row_field(&field.name).is_none()) {
            let value = self.by_alias(self.args, &field.name, &field.aliases);
            self.put(&mut record, &field.name, value);
        }
        for (name, origin) in mapped.iter().filter(|(name, _)| path::row_field(name).is_none()) {
            let value = self.source(origin)?.read(self, None);
            self.put(&mut record, name, value);
        }
        let names = fields.iter().map(|field| &field.name).chain(mapped.iter().map(|(name, _)| name));
        let mut lists: Vec<_> = names.filter_map(|name| Some(path::row_field(name)?.0)).collect();
        lists.sort_unstable();
        lists.dedup();
        for list in lists {
            let rows = self.rows(list, record.get(list), fields, mapped);
            self.put(&mut record, list, rows);
        }
        Ok(Value::Map(Rc::new(record)))
    }

    fn rows(
        &mut self,
        list: &str,
        found: Option<&Value>,
        fields: &[Field],
        mapped: &[(String, Origin)],
    ) -> Result<Value> {
        self.budget.spend(8 * (fields.len() + mapped.len()))?;
        let column = |name| path::row_field(name).filter(|(of, _)| *of == list).map(|(_, column)| column);
        let mapped: Vec<_> = mapped.iter().filter_map(|(name, origin)| Some((column(name)?, origin))).collect();
        let rows_path = mapped.iter().find_map(|(_, origin)| origin.rows());
        let originals = match (rows_path, found) {
            (Some(rows), _) => at(self.args, rows, self.budget)?,
            (None, Some(Value::Null) | None) if mapped.is_empty() => return Err(Gap::Missing),
            // A tool that takes one line, with no list, still has one row.
            (None, Some(Value::Null) | None) => Value::List([self.args.clone()].into()),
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
                let value = source.read(self, Some(original));
                self.put(&mut row, column, value);
            }
            let stays_plain = row.is_empty() && !matches!(original, Value::Map(_));
            rows.push(if stays_plain { original.clone() } else { Value::Map(Rc::new(row)) });
        }
        Ok(Value::List(rows.into()))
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
    fn read(&self, builder: &Builder, row: Option<&Value>) -> Result<Value> {
        match self {
            Self::Path(path) => match row.zip(path::split_rows(path)) {
                Some((row, (_, in_row))) => at(row, in_row, builder.budget),
                None => at(builder.args, path, builder.budget),
            },
            Self::Expression(program) => {
                let mut machine = Machine::new(builder.budget);
                machine.set("args", Some(builder.args.clone()));
                machine.set("row", row.cloned());
                machine.run(&program.root)
            }
        }
    }
}
