//! What each language's symbols are called. A name contains whatever tells overloads apart, and no position.

use tree_sitter::Node;

use crate::symbols::part;

pub struct Name {
    pub own: String,
    /// What the keys of its members start with, if not its own name.
    pub scope: Option<String>,
}

impl From<String> for Name {
    fn from(own: String) -> Self {
        Self { own, scope: None }
    }
}

pub fn children(node: Node) -> Vec<Node> {
    node.children(&mut node.walk()).collect()
}

pub fn child_of_kind<'tree>(node: Node<'tree>, kind: &str) -> Option<Node<'tree>> {
    children(node).into_iter().find(|child| child.kind() == kind)
}

/// With a space only between two words, so that formatting does not change it.
pub fn compact(text: &str) -> String {
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    text.split_whitespace().fold(String::new(), |mut joined, piece| {
        if joined.ends_with(is_in_word) && piece.starts_with(is_in_word) {
            joined.push(' ');
        }
        joined + piece
    })
}

fn spelled(node: Node, text: &str) -> String {
    compact(part(text, node.byte_range()))
}

fn field(node: Node, name: &str, text: &str) -> Option<String> {
    node.child_by_field_name(name).map(|child| spelled(child, text))
}

fn fields(node: Node, name: &str, text: &str) -> Vec<String> {
    let found: Vec<_> = node.children_by_field_name(name, &mut node.walk()).collect();
    found.into_iter().filter(Node::is_named).map(|child| spelled(child, text)).collect()
}

fn declared_names(node: Node, text: &str) -> String {
    let declarators = children(node).into_iter().filter(|child| child.kind() == "variable_declarator");
    declarators.filter_map(|declarator| field(declarator, "name", text)).collect::<Vec<_>>().join(",")
}

pub fn c_sharp(node: Node, text: &str) -> Option<Name> {
    let of_kind = |kind| child_of_kind(node, kind).map(|child| spelled(child, text)).unwrap_or_default();
    let name = match node.kind() {
        "field_declaration" | "event_field_declaration" => {
            declared_names(child_of_kind(node, "variable_declaration")?, text)
        }
        "operator_declaration" => format!("operator {}", field(node, "operator", text)?),
        "conversion_operator_declaration" => format!("operator {}", field(node, "type", text)?),
        "extension_declaration" => format!("extension({})", of_kind("receiver_parameter")),
        "indexer_declaration" => "this".to_owned(),
        "destructor_declaration" => format!("~{}", field(node, "name", text)?),
        _ => field(node, "name", text)?,
    };
    let parameters = node.child_by_field_name("parameters").map(|list| format!("({})", c_sharp_types(list, text)));
    let (interface, generics) = (of_kind("explicit_interface_specifier"), of_kind("type_parameter_list"));
    Some(format!("{interface}{name}{generics}{}", parameters.unwrap_or_default()).into())
}

fn c_sharp_types(list: Node, text: &str) -> String {
    let type_of = |parameter: Node| {
        let words = children(parameter).into_iter().map(|child| spelled(child, text));
        let by_reference = words.into_iter().find(|word| matches!(word.as_str(), "ref" | "out" | "in"));
        Some(by_reference.map(|word| word + " ").unwrap_or_default() + &field(parameter, "type", text)?)
    };
    let parameters = children(list).into_iter().filter(|child| child.kind() == "parameter");
    // A `params` array has no node of its own.
    parameters.filter_map(type_of).chain(fields(list, "type", text)).collect::<Vec<_>>().join(",")
}

pub fn rust(node: Node, text: &str) -> Option<Name> {
    Some(match (node.kind(), field(node, "trait", text)) {
        ("impl_item", Some(name)) => {
            let target = field(node, "type", text)?;
            Name { own: format!("impl {name} for {target}"), scope: Some(format!("<{target} as {name}>")) }
        }
        ("impl_item", None) => {
            let target = field(node, "type", text)?;
            Name { own: format!("impl {target}"), scope: Some(target) }
        }
        ("foreign_mod_item", _) => "extern".to_owned().into(),
        ("macro_definition", _) => format!("{}!", field(node, "name", text)?).into(),
        _ => field(node, "name", text)?.into(),
    })
}

pub fn script(node: Node, text: &str) -> Option<Name> {
    let is_default_export = node.parent().is_some_and(|parent| parent.kind() == "export_statement");
    let name = match node.kind() {
        "lexical_declaration" | "variable_declaration" => declared_names(node, text),
        "assignment_expression" => field(node, "left", text)?,
        _ => field(node, "name", text)
            .or_else(|| field(node, "property", text))
            .or_else(|| is_default_export.then(|| "default".to_owned()))?,
    };
    let marks = children(node).into_iter().filter(|child| matches!(child.kind(), "static" | "get" | "set"));
    let marks: String = marks.map(|mark| format!("{} ", mark.kind())).collect();
    // Only signatures are overloaded. The one body that serves them all goes by the bare name.
    let overload = node.child_by_field_name("parameters").filter(|_| node.kind().ends_with("_signature")).map(|list| {
        let parameters = children(list).into_iter().filter(|child| child.is_named() && !child.is_extra());
        let type_of = |parameter| field(parameter, "type", text).unwrap_or_else(|| "any".to_owned());
        let types: Vec<_> = parameters.map(|it| type_of(it).trim_start_matches(':').to_owned()).collect();
        format!("({})", types.join(","))
    });
    Some(format!("{marks}{name}{}", overload.unwrap_or_default()).into())
}

pub fn python(node: Node, text: &str) -> Option<Name> {
    let name = field(node, "name", text).or_else(|| field(node, "left", text))?;
    let decorated = node.parent().filter(|parent| parent.kind() == "decorated_definition");
    let decorators = decorated.map(children).unwrap_or_default().into_iter().filter(|it| it.kind() == "decorator");
    let role =
        decorators.map(|it| spelled(it, text)).find_map(|decorator| match decorator.rsplit(['.', '@']).next()? {
            role @ ("setter" | "deleter") => Some(format!(".{role}")),
            "overload" => field(node, "parameters", text),
            _ => None,
        });
    Some((name + &role.unwrap_or_default()).into())
}

pub fn go(node: Node, text: &str) -> Option<Name> {
    let receiver = node.child_by_field_name("receiver").and_then(|list| child_of_kind(list, "parameter_declaration"));
    let owner = receiver.and_then(|receiver| field(receiver, "type", text));
    let owner = owner.and_then(|it| Some(format!("{}.", it.trim_start_matches('*').split('[').next()?)));
    Some((owner.unwrap_or_default() + &fields(node, "name", text).join(",")).into())
}
