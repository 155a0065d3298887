//! Reads JSON with comments.

use std::collections::HashSet;

use jsonc_parser::ast::Value as Ast;
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};
use serde_json::Value;

use super::{Fault, Node, Shape, Syntax};

/// The root, and whether the text needs more than strict JSON.
pub fn parse(text: &str, syntax: Syntax) -> Result<(Node, bool), Fault> {
    let readable = without_half_pairs(text);
    let read = |loose| parse_to_ast(&readable, &CollectOptions::default(), &options(loose, syntax));
    let (parsed, is_loose) = match read(false) {
        Ok(parsed) => (parsed, false),
        Err(_) => (read(true).map_err(|error| Fault::at(text, error.range().start, error.kind()))?, true),
    };
    match parsed.value {
        None => Ok((Node::new(text.len()..text.len(), Shape::Object, Vec::new()), is_loose)),
        Some(root @ Ast::Object(_)) => Ok((node(text, root)?, is_loose)),
        Some(other) => Err(Fault::at(text, other.start(), "it must be one object, in braces")),
    }
}

fn options(loose: bool, syntax: Syntax) -> ParseOptions {
    let is_json5 = loose && syntax == Syntax::Json5;
    ParseOptions {
        allow_comments: loose,
        allow_trailing_commas: loose,
        allow_loose_object_property_names: is_json5,
        allow_missing_commas: false,
        allow_single_quoted_strings: is_json5,
        allow_hexadecimal_numbers: is_json5,
        allow_unary_plus_numbers: is_json5,
        allow_bare_decimal_point_numbers: is_json5,
        allow_non_finite_numbers: is_json5,
        allow_extended_string_escapes: is_json5,
    }
}

fn node(text: &str, value: Ast) -> Result<Node, Fault> {
    let span = value.start()..value.end();
    let scalar = match value {
        Ast::Object(object) => {
            let (mut members, mut seen) = (Vec::new(), HashSet::new());
            for member in object.properties {
                let (start, key) = (member.range.start, member.name.into_string());
                // Readers disagree on which of the two counts.
                if !seen.insert(key.clone()) {
                    return Err(Fault::at(text, start, format_args!("the key {key:?} appears twice")));
                }
                members.push(Node { key, start, ..node(text, member.value)? });
            }
            return Ok(Node::new(span, Shape::Object, members));
        }
        Ast::Array(list) => {
            let items = list.elements.into_iter().map(|item| node(text, item)).collect::<Result<_, _>>()?;
            return Ok(Node::new(span, Shape::List, items));
        }
        Ast::StringLit(string) => string.value.into_owned().into(),
        Ast::NumberLit(number) => number.value.parse().map_or(Value::Null, Value::Number),
        Ast::BooleanLit(flag) => flag.value.into(),
        Ast::NullKeyword(_) => Value::Null,
    };
    Ok(Node::new(span, Shape::Scalar(scalar), Vec::new()))
}

/// JavaScript writes half of a surrogate pair when it cuts a text. The stand-in is as long, so no position moves.
fn without_half_pairs(text: &str) -> String {
    let unit = |at: usize| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix(r"\u")?, 16).ok();
    let (mut readable, mut next) = (text.to_owned(), 0);
    for (at, _) in text.match_indices('\\') {
        if at < next {
            continue;
        }
        next = match unit(at) {
            Some(0xd800..=0xdbff) if matches!(unit(at + 6), Some(0xdc00..=0xdfff)) => at + 12,
            Some(0xd800..=0xdfff) => {
                readable.replace_range(at..at + 6, r"\ufffd");
                at + 6
            }
            _ => at + 2,
        };
    }
    readable
}
