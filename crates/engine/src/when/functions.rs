//! Operators and functions. `a.f(b)` and `f(a, b)` are the same call.

use std::cmp::Ordering;
use std::ops::RangeInclusive;
use std::rc::Rc;

use handrail_base::budget::Budget;
use rust_decimal::{Decimal, RoundingStrategy};

use super::number::Reading;
use super::pattern::Patterns;
use super::value::{Gap, Result, Value};

pub struct Function {
    pub name: &'static str,
    pub inputs: RangeInclusive<usize>,
    pub run: fn(Call) -> Result<Value>,
}

pub struct Call<'c> {
    pub values: &'c [Value],
    /// The rule wrote one of the values as text, so two texts stay texts.
    pub as_text: bool,
    pub budget: &'c Budget,
    pub patterns: &'c mut Patterns,
}

const fn function(name: &'static str, inputs: RangeInclusive<usize>, run: fn(Call) -> Result<Value>) -> Function {
    Function { name, inputs, run }
}

static ALL: &[Function] = &[
    function("_==_", 2..=2, |call| call.equal().map(Value::Bool)),
    function("_!=_", 2..=2, |call| call.equal().map(|equal| Value::Bool(!equal))),
    function("_<_", 2..=2, |call| call.ordered(Ordering::is_lt)),
    function("_<=_", 2..=2, |call| call.ordered(Ordering::is_le)),
    function("_>_", 2..=2, |call| call.ordered(Ordering::is_gt)),
    function("_>=_", 2..=2, |call| call.ordered(Ordering::is_ge)),
    function("_+_", 2..=2, add),
    function("_-_", 2..=2, |call| call.reckon(Decimal::checked_sub)),
    function("_*_", 2..=2, |call| call.reckon(Decimal::checked_mul)),
    function("_/_", 2..=2, |call| call.reckon(Decimal::checked_div)),
    function("_%_", 2..=2, |call| call.reckon(Decimal::checked_rem)),
    function("-_", 1..=1, |call| call.number(|number| -number)),
    function("!_", 1..=1, |call| Ok(Value::Bool(!call.at(0).flag()?))),
    function("_[_]", 2..=2, index),
    function("_[?_]", 2..=2, index),
    function("@in", 2..=2, |call| call.holds(call.at(1), call.at(0))),
    function("num", 1..=1, |call| call.number(|number| number)),
    function("money", 1..=1, |call| call.number(|number| number)),
    function("double", 1..=1, |call| call.number(|number| number)),
    function("int", 1..=1, |call| call.number(|number| number.trunc())),
    function("uint", 1..=1, |call| call.number(|number| number.trunc())),
    function("abs", 1..=1, |call| call.number(|number| number.abs())),
    function("round", 1..=2, round),
    function("sum", 1..=1, sum),
    function("min", 1..=64, |call| call.numbers()?.into_iter().min().map(Value::Number).ok_or(Gap::Missing)),
    function("max", 1..=64, |call| call.numbers()?.into_iter().max().map(Value::Number).ok_or(Gap::Missing)),
    function("bool", 1..=1, |call| call.at(0).flag().map(Value::Bool)),
    function("string", 1..=1, |call| key(call.at(0)).map(Value::Text)),
    function("dyn", 1..=1, |call| Ok(call.at(0).clone())),
    function("type", 1..=1, |call| Ok(type_name(call.at(0)).into())),
    function("size", 1..=1, size),
    function("contains", 2..=2, contains),
    function("startsWith", 2..=2, |call| Ok(Value::Bool(call.text(0)?.starts_with(&*call.text(1)?)))),
    function("endsWith", 2..=2, |call| Ok(Value::Bool(call.text(0)?.ends_with(&*call.text(1)?)))),
    function("matches", 2..=2, |call| {
        let (text, pattern) = (call.text(0)?, call.text(1)?);
        call.patterns.is_match(&pattern, &text, call.budget).map(Value::Bool)
    }),
    function("lowerAscii", 1..=1, |call| call.made(&call.text(0)?.to_ascii_lowercase())),
    function("upperAscii", 1..=1, |call| call.made(&call.text(0)?.to_ascii_uppercase())),
    function("trim", 1..=1, |call| call.made(call.text(0)?.trim())),
    function("split", 2..=2, split),
    function("join", 1..=2, join),
    function("replace", 3..=3, replace),
    function("indexOf", 2..=2, index_of),
    function("substring", 2..=3, substring),
    function("sql", 1..=1, sql),
];

pub fn named(name: &str) -> Option<&'static Function> {
    ALL.iter().find(|function| function.name == name)
}

pub fn names() -> Vec<&'static str> {
    let functions = ALL.iter().map(|function| function.name).filter(|name| name.starts_with(char::is_alphabetic));
    functions.chain(["has", "exists", "all", "exists_one", "map", "filter", "orValue", "hasValue"]).collect()
}

/// A plain value as text, as a map's keys are.
pub fn key(value: &Value) -> Result<Rc<str>> {
    match value {
        Value::Text(text) => Ok(Rc::clone(text)),
        Value::Number(number) => Ok(number.normalize().to_string().into()),
        Value::Bool(flag) => Ok(flag.to_string().into()),
        _ => Err(value.is_not("text")),
    }
}

/// A literal for a look-up's query, which an agent's text cannot break out of.
fn sql(call: Call) -> Result<Value> {
    match call.at(0) {
        Value::Null => Err(Gap::Missing),
        // In brackets, so that a minus sign starts no comment.
        Value::Number(number) if number.is_sign_negative() => call.made(&format!("({})", number.normalize())),
        Value::Number(_) | Value::Bool(_) => call.made(&call.text(0)?),
        // Databases disagree about a backslash.
        Value::Text(text) if !text.contains(['\\', '\0']) => call.made(&format!("'{}'", text.replace('\'', "''"))),
        other => Err(other.is_not("safe to put into SQL")),
    }
}

fn out_of_range() -> Gap {
    Gap::CannotTell("a calculation is out of range, or divides by zero".to_owned())
}

impl Call<'_> {
    fn at(&self, index: usize) -> &Value {
        self.values.get(index).unwrap_or(&Value::Null)
    }

    fn text(&self, index: usize) -> Result<Rc<str>> {
        key(self.at(index))
    }

    fn count(&self, index: usize) -> Result<usize> {
        let number = self.at(index).number()?;
        usize::try_from(number).ok().filter(|_| number.is_integer()).ok_or_else(|| self.at(index).is_not("a position"))
    }

    fn made(&self, text: &str) -> Result<Value> {
        self.budget.spend(8 + text.len() / 4)?;
        Ok(text.into())
    }

    fn equal(&self) -> Result<bool> {
        self.at(0).equals(self.at(1), self.as_text, self.budget)
    }

    fn ordered(&self, wanted: fn(Ordering) -> bool) -> Result<Value> {
        Ok(Value::Bool(wanted(self.at(0).order(self.at(1))?)))
    }

    fn number(&self, change: fn(Decimal) -> Decimal) -> Result<Value> {
        Ok(Value::Number(change(self.at(0).number()?)))
    }

    fn reckon(&self, operate: fn(Decimal, Decimal) -> Option<Decimal>) -> Result<Value> {
        operate(self.at(0).number()?, self.at(1).number()?).map(Value::Number).ok_or_else(out_of_range)
    }

    /// The items of one list, or the values themselves.
    fn numbers(&self) -> Result<Vec<Decimal>> {
        let items = if let [list] = self.values { list.list()? } else { self.values };
        self.budget.spend(items.iter().map(Value::weight).sum())?;
        items.iter().map(Value::number).collect()
    }

    fn holds(&self, whole: &Value, wanted: &Value) -> Result<Value> {
        if let Value::Map(fields) = whole {
            return Ok(Value::Bool(fields.contains_key(&key(wanted)?)));
        }
        let mut answer = Ok(Value::Bool(false));
        for item in whole.list()? {
            match item.equals(wanted, self.as_text, self.budget) {
                Ok(true) => return Ok(Value::Bool(true)),
                Ok(false) => {}
                Err(gap) => answer = Err(gap),
            }
            self.budget.spend(1)?;
        }
        answer
    }
}

fn add(call: Call) -> Result<Value> {
    let is_words = |value: &Value| value.reading() == Reading::NotANumber;
    match (call.at(0), call.at(1)) {
        (Value::List(left), Value::List(right)) => {
            call.budget.spend(8 * (left.len() + right.len()))?;
            Ok(Value::List(left.iter().chain(right.iter()).cloned().collect()))
        }
        (first @ Value::Text(left), second @ Value::Text(right))
            if call.as_text || (is_words(first) && is_words(second)) =>
        {
            call.made(&format!("{left}{right}"))
        }
        _ => call.reckon(Decimal::checked_add),
    }
}

fn index(call: Call) -> Result<Value> {
    match call.at(0) {
        Value::List(items) => items.get(call.count(1)?).cloned().ok_or(Gap::Missing)?.known(),
        whole => whole.field(&call.text(1)?),
    }
}

fn round(call: Call) -> Result<Value> {
    let places = if call.values.len() > 1 { u32::try_from(call.count(1)?).unwrap_or(u32::MAX) } else { 0 };
    Ok(Value::Number(call.at(0).number()?.round_dp_with_strategy(places, RoundingStrategy::MidpointAwayFromZero)))
}

fn sum(call: Call) -> Result<Value> {
    let total = call.numbers()?.into_iter().try_fold(Decimal::ZERO, Decimal::checked_add);
    total.map(Value::Number).ok_or_else(out_of_range)
}

fn type_name(value: &Value) -> &'static str {
    match value {
        Value::Null | Value::Unknown(_) => "null_type",
        Value::Bool(_) => "bool",
        Value::Number(number) if number.is_integer() => "int",
        Value::Number(_) => "double",
        Value::Text(_) => "string",
        Value::List(_) => "list",
        Value::Map(_) => "map",
    }
}

fn size(call: Call) -> Result<Value> {
    let size = match call.at(0) {
        Value::List(items) => items.len(),
        Value::Map(fields) => fields.len(),
        other => other.text()?.chars().count(),
    };
    Ok(Value::Number(size.into()))
}

fn contains(call: Call) -> Result<Value> {
    if let Value::List(_) = call.at(0) {
        return call.holds(call.at(0), call.at(1));
    }
    let text = call.text(0)?;
    call.budget.spend(text.len() / 16)?;
    Ok(Value::Bool(memchr::memmem::find(text.as_bytes(), call.text(1)?.as_bytes()).is_some()))
}

fn split(call: Call) -> Result<Value> {
    let (text, separator) = (call.text(0)?, call.text(1)?);
    let pieces = text.split(&*separator).filter(|piece| !separator.is_empty() || !piece.is_empty());
    Ok(Value::List(pieces.map(|piece| call.made(piece)).collect::<Result<_>>()?))
}

fn join(call: Call) -> Result<Value> {
    let separator = if call.values.len() > 1 { call.text(1)? } else { "".into() };
    let pieces = call.at(0).list()?.iter().map(key).collect::<Result<Vec<_>>>()?;
    call.budget.spend(pieces.iter().map(|piece| 16 + (piece.len() + separator.len()) / 4).sum())?;
    Ok(pieces.join(&separator).as_str().into())
}

fn replace(call: Call) -> Result<Value> {
    let (text, old, new) = (call.text(0)?, call.text(1)?, call.text(2)?);
    call.budget.spend(text.matches(&*old).count().saturating_mul(2 + new.len() / 4))?;
    call.budget.spend(text.len() / 4)?;
    Ok(text.replace(&*old, &new).as_str().into())
}

fn index_of(call: Call) -> Result<Value> {
    let text = call.text(0)?;
    call.budget.spend(text.len() / 4)?;
    let position = text.split_once(&*call.text(1)?).map(|(before, _)| before.chars().count());
    Ok(Value::Number(position.map_or(Decimal::NEGATIVE_ONE, Decimal::from)))
}

fn substring(call: Call) -> Result<Value> {
    let text = call.text(0)?;
    call.budget.spend(text.len() / 4)?;
    let end = if call.values.len() > 2 { call.count(2)? } else { usize::MAX };
    call.made(&text.chars().take(end).skip(call.count(1)?).collect::<String>())
}
