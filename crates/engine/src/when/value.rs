//! The values that expressions work on. There is one kind of number, and it is an exact decimal.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::rc::Rc;

use handrail_base::budget::{Budget, Spent};
use handrail_base::text;
use rust_decimal::Decimal;
use serde_json::Value as Json;

use super::number;
use super::number::Reading;

pub type Fields = BTreeMap<Rc<str>, Value>;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Null,
    Bool(bool),
    Number(Decimal),
    Text(Rc<str>),
    List(Rc<[Value]>),
    Map(Rc<Fields>),
    /// A field that is there but could not be worked out, and why. It matters only to a rule that uses it.
    Unknown(Rc<str>),
}

/// Why an expression has no value.
#[derive(Clone, Debug, PartialEq)]
pub enum Gap {
    /// The action lacks a field, so the rule does not apply.
    Missing,
    CannotTell(String),
}

pub type Result<T> = std::result::Result<T, Gap>;

impl From<Spent> for Gap {
    fn from(_: Spent) -> Self {
        Self::CannotTell(Spent::REASON.to_owned())
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<&Json> for Value {
    fn from(json: &Json) -> Self {
        match json {
            Json::Null => Self::Null,
            Json::Bool(flag) => Self::Bool(*flag),
            Json::Number(number) => {
                number.as_i64().map_or_else(|| Self::from_digits(&number.to_string()), |n| Self::Number(n.into()))
            }
            Json::String(text) => text.as_str().into(),
            Json::Array(items) => Self::List(items.iter().map(Self::from).collect()),
            Json::Object(fields) => Self::map(fields.iter().map(|(key, value)| (key.as_str(), value.into()))),
        }
    }
}

impl Value {
    pub fn map<'k>(fields: impl IntoIterator<Item = (&'k str, Self)>) -> Self {
        Self::Map(Rc::new(fields.into_iter().map(|(key, value)| (key.into(), value)).collect()))
    }

    /// A float's shortest spelling is what was typed, so 0.1 becomes exactly one tenth.
    pub fn from_digits(digits: &str) -> Self {
        match number::read(digits) {
            Reading::Number(number) => Self::Number(number),
            _ => Self::Unknown(format!("{} has too many digits to store exactly", text::clip(digits, 40)).into()),
        }
    }

    pub fn known(self) -> Result<Self> {
        match self {
            Self::Unknown(why) => Err(Gap::CannotTell(why.to_string())),
            value => Ok(value),
        }
    }

    pub fn is_not(&self, wanted: &str) -> Gap {
        Gap::CannotTell(match self {
            Self::Unknown(why) => why.to_string(),
            Self::Text(_) => format!("\"{}\" is not {wanted}", self.shown()),
            _ => format!("{} is not {wanted}", self.shown()),
        })
    }

    pub fn flag(&self) -> Result<bool> {
        match self {
            Self::Bool(flag) => Ok(*flag),
            Self::Text(text) if text.eq_ignore_ascii_case("true") => Ok(true),
            Self::Text(text) if text.eq_ignore_ascii_case("false") => Ok(false),
            _ => Err(self.is_not("true or false")),
        }
    }

    pub fn text(&self) -> Result<&str> {
        if let Self::Text(text) = self { Ok(text) } else { Err(self.is_not("text")) }
    }

    pub fn list(&self) -> Result<&[Self]> {
        if let Self::List(items) = self { Ok(items) } else { Err(self.is_not("a list")) }
    }

    pub fn reading(&self) -> Reading {
        match self {
            Self::Number(number) => Reading::Number(*number),
            Self::Text(text) => number::read(text),
            _ => Reading::NotANumber,
        }
    }

    pub fn number(&self) -> Result<Decimal> {
        match self.reading() {
            Reading::Number(number) => Ok(number),
            Reading::Ambiguous => Err(Gap::CannotTell(format!("\"{}\" is an ambiguous number", self.shown()))),
            Reading::NotANumber => Err(self.is_not("a number")),
        }
    }

    pub fn field(&self, name: &str) -> Result<Self> {
        match self {
            Self::Map(fields) => fields.get(name).cloned().ok_or(Gap::Missing)?.known(),
            Self::Null => Err(Gap::Missing),
            _ => Err(self.is_not(&format!("a record with `{name}`"))),
        }
    }

    /// Short, on one line, and safe to show.
    pub fn shown(&self) -> String {
        match self {
            Self::Null => "null".to_owned(),
            Self::Bool(flag) => flag.to_string(),
            Self::Number(number) => number.to_string(),
            Self::Text(text) => text::one_line(text, 120),
            Self::List(items) if items.len() <= 8 && !items.iter().any(|item| matches!(item, Self::List(_))) => {
                format!("[{}]", items.iter().map(Self::shown).collect::<Vec<_>>().join(", "))
            }
            Self::List(items) => format!("a list of {}", items.len()),
            Self::Map(_) => "a record".to_owned(),
            Self::Unknown(_) => "unknown".to_owned(),
        }
    }

    /// Two texts are compared as numbers too ("5.0" and "5.00"), unless the rule itself wrote one `as_text`.
    pub fn equals(&self, other: &Self, as_text: bool, budget: &Budget) -> Result<bool> {
        budget.spend(4)?;
        Ok(match (self, other) {
            (Self::Unknown(why), _) | (_, Self::Unknown(why)) => return Err(Gap::CannotTell(why.to_string())),
            (Self::Text(left), Self::Text(right)) => {
                budget.spend(left.len().min(right.len()) / 64)?;
                left == right || (!as_text && same_number(left, right, budget)?)
            }
            (Self::Number(number), text @ Self::Text(_)) | (text @ Self::Text(_), Self::Number(number)) => {
                budget.spend(READING)?;
                text.reading() != Reading::NotANumber && text.number()? == *number
            }
            (Self::Bool(flag), text @ Self::Text(_)) | (text @ Self::Text(_), Self::Bool(flag)) => {
                text.flag() == Ok(*flag)
            }
            (Self::List(left), Self::List(right)) => {
                left.len() == right.len() && all_equal(left.iter().zip(right.iter()), as_text, budget)?
            }
            (Self::Map(left), Self::Map(right)) => {
                budget.spend(left.keys().map(|key| 1 + key.len() / 64).sum())?;
                left.keys().eq(right.keys()) && all_equal(left.values().zip(right.values()), as_text, budget)?
            }
            _ => self == other,
        })
    }

    /// Text is ordered by its letters only when neither side looks like a number, as with ISO dates.
    pub fn order(&self, other: &Self) -> Result<Ordering> {
        match (self, other) {
            (Self::Text(left), Self::Text(right))
                if self.reading() == Reading::NotANumber && other.reading() == Reading::NotANumber =>
            {
                Ok(left.cmp(right))
            }
            _ => Ok(self.number()?.cmp(&other.number()?)),
        }
    }

    /// The steps that looking through this value takes.
    pub fn weight(&self) -> usize {
        match self {
            Self::Text(text) => READING + text.len() / 64,
            _ => 4,
        }
    }
}

/// The steps that reading a number from text takes.
const READING: usize = 40;

fn same_number(left: &str, right: &str, budget: &Budget) -> Result<bool> {
    budget.spend(2 * READING)?;
    // Leading zeros mark a code, such as a postcode.
    let is_code = |text: &str| matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..]);
    match (number::read(left), number::read(right)) {
        _ if is_code(left) || is_code(right) => Ok(false),
        (Reading::NotANumber, _) | (_, Reading::NotANumber) | (Reading::Ambiguous, Reading::Ambiguous) => Ok(false),
        _ => Ok(Value::from(left).number()? == Value::from(right).number()?),
    }
}

fn all_equal<'v>(pairs: impl Iterator<Item = (&'v Value, &'v Value)>, as_text: bool, budget: &Budget) -> Result<bool> {
    for (left, right) in pairs {
        if !left.equals(right, as_text, budget)? {
            return Ok(false);
        }
    }
    Ok(true)
}
