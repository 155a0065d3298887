//! Fills a record from the answers to its look-ups, and notes those that are still needed.

use std::collections::BTreeMap;
use std::rc::Rc;

use handrail_analysis::lookup;
use handrail_analysis::lookup::{Known, Lookup, LookupState};
use handrail_base::budget::Budget;
use serde_json::Value as Json;

use super::MAPPING_VARIABLES;
use super::compile::{Program, compile};
use super::record::{at, same_letters};
use super::run::Machine;
use super::value::{Fields, Gap, Result, Value};
use crate::map::{Map, Reading};

pub struct Wanted {
    pub lookup: Lookup,
    /// What a rule that meets the open value is told. That is how the rule is known to need it.
    pub reason: Option<String>,
}

/// The look-ups of one map for one call.
pub struct Lookups<'l> {
    app: &'l str,
    known: &'l Known,
    is_trusted: bool,
    budget: &'l Budget,
    answers: BTreeMap<String, Value>,
    pub wanted: Vec<Wanted>,
}

/// A look-up with its arguments compiled.
pub struct Prepared<'r> {
    pub reading: &'r Reading,
    arguments: Argument,
}

enum Argument {
    Literal(Json),
    Expression(Program),
    List(Vec<Argument>),
    Table(Vec<(String, Argument)>),
}

impl<'r> Prepared<'r> {
    pub fn new(reading: &'r Reading, budget: &Budget) -> Result<Self> {
        budget.spend(super::cost_of_compiling(&reading.arguments))?;
        let written = serde_json::from_str(&reading.arguments).map_err(|fault| Gap::CannotTell(fault.to_string()))?;
        Ok(Self { reading, arguments: Argument::new(written)? })
    }
}

impl Argument {
    fn new(written: Json) -> Result<Self> {
        if let Some(source) = Reading::expression(&written) {
            let program = compile(source, MAPPING_VARIABLES).map_err(|fault| Gap::CannotTell(fault.message))?;
            return Ok(Self::Expression(program));
        }
        Ok(match written {
            Json::Array(items) => Self::List(items.into_iter().map(Self::new).collect::<Result<_>>()?),
            Json::Object(items) => {
                Self::Table(items.into_iter().map(|(key, item)| Ok((key, Self::new(item)?))).collect::<Result<_>>()?)
            }
            literal => Self::Literal(literal),
        })
    }

    fn fill(&self, machine: &mut Machine) -> Result<Json> {
        machine.budget.spend(40)?;
        match self {
            Self::Literal(value) => {
                machine.budget.spend(value.as_str().map_or(0, str::len)).map(|()| Ok(value.clone()))?
            }
            Self::Expression(program) => match machine.run(&program.root)? {
                Value::Null => Err(Gap::Missing),
                value => to_json(&value, machine.budget),
            },
            Self::List(items) => items.iter().map(|item| item.fill(machine)).collect(),
            Self::Table(items) => items.iter().map(|(key, item)| Ok((key.clone(), item.fill(machine)?))).collect(),
        }
    }
}

fn to_json(value: &Value, budget: &Budget) -> Result<Json> {
    budget.spend(40)?;
    match value {
        Value::Null => Ok(Json::Null),
        Value::Bool(flag) => Ok((*flag).into()),
        Value::Number(number) => number.normalize().to_string().parse().map_err(|_| value.is_not("a JSON number")),
        Value::Text(text) => budget.spend(text.len()).map(|()| Ok(text.as_ref().into()))?,
        Value::List(items) => items.iter().map(|item| to_json(item, budget)).collect(),
        Value::Map(fields) => fields.iter().map(|(key, item)| Ok((key.to_string(), to_json(item, budget)?))).collect(),
        Value::Unknown(why) => Err(Gap::CannotTell(why.to_string())),
    }
}

impl<'l> Lookups<'l> {
    pub fn new(map: &Map, app: &'l str, known: &'l Known, budget: &'l Budget) -> Self {
        let is_trusted = map.is_trusted(&known.trusted);
        Self { app, known, is_trusted, budget, answers: BTreeMap::new(), wanted: Vec::new() }
    }

    /// The record that the call names, as it is stored.
    pub fn record(&mut self, reading: &Reading, machine: &mut Machine) -> Result<Value> {
        match self.read(&Prepared::new(reading, self.budget)?, true, machine) {
            // The server may know another name for the id, so this is no proof that the call is harmless.
            Err(Gap::Missing) => Err(Gap::CannotTell(format!("the call lacks what `{}` needs", reading.tool))),
            found => found,
        }
    }

    pub fn reference(&mut self, prepared: &Prepared, machine: &mut Machine) -> Result<Value> {
        self.read(prepared, false, machine)
    }

    /// Takes the record's answer for a failure after all.
    pub fn refuse_record(&mut self, cause: &str) -> Gap {
        let Some(wanted) = self.wanted.first_mut() else { return Gap::CannotTell(cause.to_owned()) };
        (wanted.lookup.state, wanted.lookup.cause) = (LookupState::Failed, Some(cause.to_owned()));
        Gap::CannotTell(wanted.reason.insert(reason(&wanted.lookup)).clone())
    }

    fn read(&mut self, prepared: &Prepared, record: bool, machine: &mut Machine) -> Result<Value> {
        let Reading { app, tool, .. } = prepared.reading;
        let arguments = prepared.arguments.fill(machine)?;
        if !self.is_trusted {
            let why = "this project's look-ups wait until a person trusts it, with `handrail trust` or under Rules";
            return Err(Gap::CannotTell(why.to_owned()));
        }
        self.budget.spend(2000)?;
        let app = app.as_deref().unwrap_or(self.app).to_owned();
        let (state, rules) = (LookupState::Needed, Vec::new());
        let mut lookup = Lookup { app, tool: tool.clone(), arguments, record, state, cause: None, rules, digest: None };
        let key = lookup.key();
        let found = match self.known.answers.get(&key) {
            None => None,
            Some(Err(cause)) => Some(Err(cause.clone())),
            Some(Ok(answer)) => {
                let answer = self.answers.entry(key).or_insert_with(|| Value::from(&**answer));
                Some(pick(answer, prepared.reading, record, self.budget))
            }
        };
        (lookup.state, lookup.cause) = match &found {
            None => (LookupState::Needed, None),
            Some(Ok(_)) => (LookupState::Found, None),
            Some(Err(cause)) => (LookupState::Failed, Some(cause.clone())),
        };
        let value = found.and_then(std::result::Result::ok).ok_or_else(|| reason(&lookup));
        if !self.wanted.iter().any(|earlier| earlier.lookup == lookup) {
            if self.wanted.len() >= lookup::MOST {
                return Err(Gap::CannotTell(format!("it needs more than {} look-ups", lookup::MOST)));
            }
            self.wanted.push(Wanted { lookup, reason: value.clone().err() });
        }
        value.map_err(Gap::CannotTell)
    }
}

fn reason(Lookup { app, tool, cause, .. }: &Lookup) -> String {
    match cause {
        Some(cause) => format!("the look-up `{tool}` on `{app}` failed: {cause}"),
        None => format!("the look-up `{tool}` on `{app}` is needed, and only a running guard makes look-ups"),
    }
}

/// A mistyped path, or an error that is dressed as an answer, must not switch a rule off.
fn pick(answer: &Value, reading: &Reading, record: bool, budget: &Budget) -> std::result::Result<Value, String> {
    let default = reading.default.as_ref().and_then(|json| serde_json::from_str::<Json>(json).ok());
    match (at(answer, &reading.path, budget), default) {
        (Ok(found), _) if record && !matches!(found, Value::Map(_)) => {
            Err(format!("it gave {} in place of one record", found.shown()))
        }
        (Ok(Value::Null) | Err(Gap::Missing), Some(default)) => Ok(Value::from(&default)),
        (Ok(found), _) => Ok(found),
        (Err(Gap::Missing), None) => Err(format!("its answer has nothing at `{}`", reading.path)),
        (Err(Gap::CannotTell(why)), _) => Err(format!("at `{}` in its answer, {why}", reading.path)),
    }
}

/// `stored` with a partial update's values. Tables are merged, and anything else is replaced.
pub fn overlay(stored: &Fields, changes: &Fields, budget: &Budget) -> Result<Value> {
    budget.spend(120 + 16 * stored.len() + stored.len() * changes.len())?;
    let mut merged = stored.clone();
    for (key, change) in changes {
        let spelled = stored.get_key_value(key).or_else(|| stored.iter().find(|(name, _)| same_letters(name, key)));
        let value = match (spelled.map(|(_, value)| value), change) {
            (Some(Value::Map(stored)), Value::Map(changes)) => overlay(stored, changes, budget)?,
            (Some(stored), Value::Null) if *stored != Value::Null => {
                Value::Unknown(format!("`{key}` is null, which may clear it or leave it as it is").into())
            }
            _ => change.clone(),
        };
        merged.insert(Rc::clone(spelled.map_or(key, |(name, _)| name)), value);
    }
    Ok(Value::Map(Rc::new(merged)))
}
