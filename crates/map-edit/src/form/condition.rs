//! Writes a form's comparisons as CEL, and reads back the CEL that it could have written.

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::preview::reach::code;
use crate::{Result, refuse};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Comparison {
    pub subject: Compared,
    /// For `record` and `row`: a name, or names with dots between them.
    pub field: String,
    pub operator: Operator,
    pub value: String,
}

/// Each is a variable of CEL.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Compared {
    Record,
    Row,
    Command,
    Path,
    Added,
    Removed,
    Url,
    App,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Operator {
    Is,
    IsNot,
    Above,
    AtLeast,
    Below,
    AtMost,
    Contains,
    Lacks,
    StartsWith,
    EndsWith,
    Missing,
}

use Operator::*;

const OPERATORS: [Operator; 11] =
    [Is, IsNot, Above, AtLeast, Below, AtMost, Contains, Lacks, StartsWith, EndsWith, Missing];
const RESERVED: &str = "as break const continue else false for function if import in let loop namespace null package return true var void while";

impl Operator {
    /// What stands before the subject, between it and the value, and after the value.
    fn spelling(self) -> [&'static str; 3] {
        match self {
            Is => ["", " == ", ""],
            IsNot => ["", " != ", ""],
            Above => ["", " > ", ""],
            AtLeast => ["", " >= ", ""],
            Below => ["", " < ", ""],
            AtMost => ["", " <= ", ""],
            Contains => ["", ".contains(", ")"],
            Lacks => ["!", ".contains(", ")"],
            StartsWith => ["", ".startsWith(", ")"],
            EndsWith => ["", ".endsWith(", ")"],
            Missing => ["!", ".hasValue(", ")"],
        }
    }
}

impl Comparison {
    pub(crate) fn has_field(&self) -> bool {
        matches!(self.subject, Compared::Record | Compared::Row)
    }

    /// Such as "`amount` is more than 200".
    pub(crate) fn in_words(&self) -> String {
        let subject = match self.subject {
            Compared::Record => code(&self.field),
            Compared::Row => format!("a row's {}", code(&self.field)),
            Compared::Command => "the command".to_owned(),
            Compared::Path => "the path".to_owned(),
            Compared::Added => "the added text".to_owned(),
            Compared::Removed => "the removed text".to_owned(),
            Compared::Url => "the address".to_owned(),
            Compared::App => "the server".to_owned(),
        };
        let verb = match self.operator {
            Is => "is",
            IsNot => "is not",
            Above => "is more than",
            AtLeast => "is at least",
            Below => "is less than",
            AtMost => "is at most",
            Contains => "contains",
            Lacks => "does not contain",
            StartsWith => "starts with",
            EndsWith => "ends with",
            Missing => return format!("{subject} is missing"),
        };
        format!("{subject} {verb} {}", if is_number(&self.value) { self.value.clone() } else { code(&self.value) })
    }

    pub(crate) fn cel(&self) -> Result<String> {
        let [before, between, after] = self.operator.spelling();
        Ok(format!("{before}{}{between}{}{after}", self.subject_cel()?, self.value_cel()?))
    }

    fn subject_cel(&self) -> Result<String> {
        let mut cel = format!("{:?}", self.subject).to_lowercase();
        if !self.has_field() {
            let is_for_fields = matches!(self.operator, Missing | Above | AtLeast | Below | AtMost);
            return if is_for_fields {
                refuse("Only a field can be missing, or compared with a number.")
            } else {
                Ok(cel)
            };
        }
        let maybe = if self.operator == Missing { "?" } else { "" };
        for name in self.field.split('.').map(str::trim) {
            if name.is_empty() || name.contains(['[', ']']) {
                return refuse("Name the field to compare, such as amount or payment.method.");
            }
            let is_word = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
                && !name.starts_with(|first: char| first.is_ascii_digit())
                && !RESERVED.split(' ').any(|word| word == name);
            cel += &if is_word { format!(".{maybe}{name}") } else { format!("[{maybe}{}]", quoted(name)) };
        }
        Ok(cel)
    }

    fn value_cel(&self) -> Result<String> {
        let bare = self.value.trim();
        match self.operator {
            Missing => Ok(String::new()),
            Above | AtLeast | Below | AtMost if is_number(bare) => Ok(bare.to_owned()),
            Above | AtLeast | Below | AtMost => {
                refuse(format!("Compare with a number such as 200 or 19.99, not “{bare}”."))
            }
            // Every text contains the empty one.
            _ if self.value.is_empty() => refuse("Give each condition a value to compare with."),
            Is | IsNot if self.has_field() && (is_number(bare) || bare == "true" || bare == "false") => {
                Ok(bare.to_owned())
            }
            _ => Ok(quoted(&self.value)),
        }
    }
}

/// JSON's escapes are all CEL's too.
fn quoted(text: &str) -> String {
    json!(text).to_string()
}

/// A code such as 007, or one too long to count with, is text.
fn is_number(text: &str) -> bool {
    let digits = text.strip_prefix('-').unwrap_or(text);
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, "0"));
    let are_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    are_digits(whole) && are_digits(fraction) && (whole == "0" || !whole.starts_with('0')) && digits.len() <= 15
}

fn joint(any: bool) -> &'static str {
    if any { " || " } else { " && " }
}

pub fn write(comparisons: &[Comparison], any: bool) -> Result<String> {
    Ok(comparisons.iter().map(Comparison::cel).collect::<Result<Vec<_>>>()?.join(joint(any)))
}

/// The comparisons, and whether any one of them is enough. A guess counts only if it is written as the very same text.
pub fn read(cel: &str) -> Option<(Vec<Comparison>, bool)> {
    [false, true].into_iter().find_map(|any| {
        let terms = split_outside_texts(cel.trim(), joint(any));
        Some((terms.into_iter().map(read_term).collect::<Option<_>>()?, any))
    })
}

fn read_term(term: &str) -> Option<Comparison> {
    OPERATORS.into_iter().find_map(|operator| {
        let [before, between, after] = operator.spelling();
        let inside = term.strip_prefix(before)?.strip_suffix(after)?;
        let [left, right] = split_outside_texts(inside, between).try_into().ok()?;
        let unquoted = |text: &str| serde_json::from_str(text).unwrap_or_else(|_| text.to_owned());
        let steps = split_outside_texts(left, ".").into_iter().flat_map(|step| split_outside_texts(step, "["));
        let mut names = steps.map(|step| unquoted(step.trim_start_matches('?').trim_end_matches(']')));
        let subject = serde_json::from_value(json!(names.next()?)).ok()?;
        let guess =
            Comparison { subject, field: names.collect::<Vec<_>>().join("."), operator, value: unquoted(right) };
        (guess.cel().ok()? == term).then_some(guess)
    })
}

fn split_outside_texts<'c>(cel: &'c str, mark: &str) -> Vec<&'c str> {
    let (mut pieces, mut start, mut in_text, mut escaped) = (Vec::new(), 0, false, false);
    for (at, letter) in cel.char_indices() {
        if !in_text && at >= start && cel.get(at..).is_some_and(|rest| rest.starts_with(mark)) {
            pieces.extend(cel.get(start..at));
            start = at + mark.len();
        }
        in_text ^= letter == '"' && !escaped;
        escaped = letter == '\\' && !escaped;
    }
    pieces.extend(cel.get(start..));
    pieces
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_condition_that_the_form_could_not_have_written_is_not_read() {
        for beyond in ["record.a > 1 && record.b > 1 || record.c > 1", "record.v == \"1.10\"", "record.a > record.b"] {
            assert_eq!(super::read(beyond), None);
        }
    }
}
