//! YAML and JSON as one tree, in which every value knows its place and a number is still as it was typed.

use std::fmt;

use handrail_engine::map::MapError;
use jsonc_parser::ast::Value as Json;
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};
use serde::de;
use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_saphyr::{Location, MessageFormatter, Spanned, UserMessageFormatter};

pub type Result<T> = std::result::Result<T, Box<MapError>>;

pub struct Node {
    /// The byte at which it starts. A member starts at its key.
    pub at: usize,
    pub shape: Shape,
}

pub enum Shape {
    Empty,
    Text(String),
    List(Vec<Node>),
    Members(Vec<(String, Node)>),
}

#[derive(Clone, Copy)]
pub struct File<'a> {
    pub name: &'a str,
    pub text: &'a str,
}

impl File<'_> {
    pub fn fault(self, at: usize, message: impl Into<String>, advice: impl Into<String>) -> Box<MapError> {
        Box::new(MapError::at(self.name, self.text, Some(at..at), message.into(), advice.into()))
    }

    /// One node for each document. The content tells the format, since a pasted text has no name.
    pub fn parse(self) -> Result<Vec<Node>> {
        let is_json = ["{", "[", "//", "/*"].iter().any(|start| self.text.trim_start().starts_with(start));
        if !is_json {
            return self.yaml();
        }
        let may_be_yaml = [".yaml", ".yml"].iter().any(|end| self.name.to_ascii_lowercase().ends_with(end));
        self.json().or_else(|fault| if may_be_yaml { self.yaml() } else { Err(fault) })
    }

    fn json(self) -> Result<Vec<Node>> {
        let options = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
        let parsed = parse_to_ast(self.text, &CollectOptions::default(), &options)
            .map_err(|error| self.fault(error.range().start, error.kind().to_string(), "It is not valid JSON."))?;
        Ok(parsed.value.into_iter().map(from_json).collect())
    }

    fn yaml(self) -> Result<Vec<Node>> {
        let documents: Vec<Spanned<Yaml>> = serde_saphyr::from_str_multiple(self.text).map_err(|error| {
            let cause = UserMessageFormatter.format_message(error.without_snippet());
            // The scanner's faults count characters, and have no byte.
            let letters = error.location().map_or(0, |location| location.span().offset() as usize);
            let at = self.text.char_indices().nth(letters).map_or(self.text.len(), |(at, _)| at);
            self.fault(at, cause.trim_end_matches('.'), "It is not valid YAML.")
        })?;
        Ok(documents.into_iter().map(|document| self.yaml_node(document)).collect())
    }

    fn yaml_node(self, Spanned { value, defined, .. }: Spanned<Yaml>) -> Node {
        let at = start(defined);
        let shape = match value {
            Yaml::Null => Shape::Empty,
            Yaml::Text(text) => Shape::Text(text),
            Yaml::Typed => {
                let end = at + defined.span().byte_len().unwrap_or_default() as usize;
                Shape::Text(self.text.get(at..end).unwrap_or_default().to_owned())
            }
            Yaml::List(items) => Shape::List(items.into_iter().map(|item| self.yaml_node(item)).collect()),
            Yaml::Members(members) => {
                let member = |(key, value): (Spanned<String>, _)| {
                    (key.value, Node { at: start(key.defined), ..self.yaml_node(value) })
                };
                Shape::Members(members.into_iter().map(member).collect())
            }
        };
        Node { at, shape }
    }
}

fn start(location: Location) -> usize {
    location.span().byte_offset().unwrap_or_default() as usize
}

fn from_json(value: Json) -> Node {
    let at = value.start();
    let shape = match value {
        Json::NullKeyword(_) => Shape::Empty,
        Json::StringLit(string) => Shape::Text(string.value.into_owned()),
        Json::NumberLit(number) => Shape::Text(number.value.to_owned()),
        Json::BooleanLit(flag) => Shape::Text(flag.value.to_string()),
        Json::Array(list) => Shape::List(list.elements.into_iter().map(from_json).collect()),
        Json::Object(object) => {
            let members = object.properties.into_iter();
            Shape::Members(
                members.map(|it| (it.name.into_string(), Node { at: it.range.start, ..from_json(it.value) })).collect(),
            )
        }
    };
    Node { at, shape }
}

enum Yaml {
    Null,
    Text(String),
    /// What YAML takes for a number or a flag, such as a price, a `0x…` address or the name `no`.
    Typed,
    List(Vec<Spanned<Yaml>>),
    Members(Vec<(Spanned<String>, Spanned<Yaml>)>),
}

impl<'de> Deserialize<'de> for Yaml {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_any(AnyYaml)
    }
}

struct AnyYaml;

macro_rules! typed {
    ($($visit:ident: $type:ty),*) => {
        $(fn $visit<E: de::Error>(self, _: $type) -> std::result::Result<Yaml, E> { Ok(Yaml::Typed) })*
    };
}

impl<'de> Visitor<'de> for AnyYaml {
    type Value = Yaml;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("text, a list or a mapping")
    }

    typed!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_i128: i128, visit_u128: u128, visit_f64: f64);

    fn visit_unit<E: de::Error>(self) -> std::result::Result<Yaml, E> {
        Ok(Yaml::Null)
    }

    fn visit_none<E: de::Error>(self) -> std::result::Result<Yaml, E> {
        Ok(Yaml::Null)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> std::result::Result<Yaml, E> {
        Ok(Yaml::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> std::result::Result<Yaml, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).collect::<std::result::Result<_, _>>().map(Yaml::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> std::result::Result<Yaml, A::Error> {
        std::iter::from_fn(|| members.next_entry().transpose())
            .collect::<std::result::Result<_, _>>()
            .map(Yaml::Members)
    }
}
