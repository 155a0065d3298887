//! The two types of column: whole numbers and text.

use std::sync::Arc;

use jiff::Timestamp;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::error::{Error, Result};

/// PostgreSQL's text cannot contain NUL, and SQLite's functions stop at it. Both store it as this and a `0`.
const ESCAPE: char = '\u{1}';

pub enum Param {
    Number(Option<i64>),
    Text(Option<String>),
}

impl From<i64> for Param {
    fn from(number: i64) -> Self {
        Self::Number(Some(number))
    }
}

impl From<u32> for Param {
    fn from(number: u32) -> Self {
        Self::Number(Some(number.into()))
    }
}

impl From<Option<u32>> for Param {
    fn from(number: Option<u32>) -> Self {
        Self::Number(number.map(i64::from))
    }
}

impl From<String> for Param {
    fn from(text: String) -> Self {
        if !text.contains('\0') && !text.contains(ESCAPE) {
            return Self::Text(Some(text));
        }
        Self::Text(Some(text.replace(ESCAPE, "\u{1}1").replace('\0', "\u{1}0")))
    }
}

impl From<&str> for Param {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<&String> for Param {
    fn from(text: &String) -> Self {
        text.clone().into()
    }
}

impl From<Option<String>> for Param {
    fn from(text: Option<String>) -> Self {
        text.map_or(Self::Text(None), Self::from)
    }
}

/// The word that stands for a plain enum's value, in JSON as in a column.
pub fn word(value: impl Serialize) -> String {
    serde_json::to_value(value).ok().as_ref().and_then(Value::as_str).unwrap_or_default().to_owned()
}

pub(super) enum Cell {
    Null,
    Number(i64),
    Text(String),
}

pub struct Row {
    pub(super) columns: Arc<[String]>,
    pub(super) cells: Vec<Cell>,
}

impl Row {
    fn cell(&self, column: &str) -> Result<&Cell> {
        let found = self.columns.iter().zip(&self.cells).find(|(name, _)| *name == column);
        found.map(|(_, cell)| cell).ok_or_else(|| unfit(column))
    }

    pub fn maybe_text(&self, column: &str) -> Result<Option<String>> {
        match self.cell(column)? {
            Cell::Null => Ok(None),
            Cell::Text(text) if text.contains(ESCAPE) => {
                Ok(Some(text.replace("\u{1}0", "\0").replace("\u{1}1", "\u{1}")))
            }
            Cell::Text(text) => Ok(Some(text.clone())),
            Cell::Number(_) => Err(unfit(column)),
        }
    }

    pub fn maybe_number<T: TryFrom<i64>>(&self, column: &str) -> Result<Option<T>> {
        match self.cell(column)? {
            Cell::Null => Ok(None),
            Cell::Number(number) => T::try_from(*number).map(Some).map_err(|_| unfit(column)),
            Cell::Text(_) => Err(unfit(column)),
        }
    }

    pub fn text(&self, column: &str) -> Result<String> {
        self.maybe_text(column)?.ok_or_else(|| unfit(column))
    }

    pub fn number<T: TryFrom<i64>>(&self, column: &str) -> Result<T> {
        self.maybe_number(column)?.ok_or_else(|| unfit(column))
    }

    pub fn time(&self, column: &str) -> Result<Timestamp> {
        self.number(column).map(crate::time::stamp)
    }

    pub fn json<T: DeserializeOwned>(&self, column: &str) -> Result<T> {
        Ok(serde_json::from_str(&self.text(column)?)?)
    }

    /// The reverse of [`word`].
    pub fn word<T: DeserializeOwned>(&self, column: &str) -> Result<T> {
        Ok(serde_json::from_value(self.text(column)?.into())?)
    }
}

fn unfit(column: &str) -> Error {
    Error::internal(format_args!("the column `{column}` is missing, or has the wrong kind of value"))
}
