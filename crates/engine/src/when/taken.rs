//! The paths that an expression takes from a variable, for editors that know what the variable can contain.

use cel::common::ast::operators;

use super::VARIABLES;
use super::compile::{Gives, Loop, Node, compile};
use super::value::Value;

/// Each path, such as `lines[].amount`, that `source` reads from `variable`. There is none if it does not compile.
pub fn paths_taken(source: &str, variable: &str) -> Vec<String> {
    let mut search = Search { variable, items: Vec::new(), found: Vec::new() };
    if let Ok(program) = compile(source, VARIABLES) {
        search.visit(&program.root);
    }
    search.found
}

struct Search<'v> {
    variable: &'v str,
    /// The path of each enclosing loop's item, where it has one.
    items: Vec<Option<String>>,
    found: Vec<String>,
}

impl Search<'_> {
    fn path(&self, node: &Node) -> Option<String> {
        let below = |of: &Node, key: &str| match self.path(of).filter(|_| !key.contains(['.', '[', ']']))? {
            path if path.is_empty() => Some(key.to_owned()),
            path => Some(format!("{path}.{key}")),
        };
        match node {
            Node::Variable(name) if *name == self.variable => Some(String::new()),
            Node::Item(number) => self.items.get(*number)?.clone(),
            Node::Field(of, key) => below(of, key),
            Node::Call(function, inputs) if matches!(function.name, operators::INDEX | operators::OPT_INDEX) => {
                match inputs.as_slice() {
                    [of, Node::Literal(Value::Text(key))] => below(of, key),
                    [of, Node::Literal(Value::Number(_))] => Some(self.path(of)? + "[]"),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    fn visit(&mut self, node: &Node) {
        if let Some(path) = self.path(node) {
            return self.found.push(path);
        }
        match node {
            Node::Literal(_) | Node::Variable(_) | Node::Item(_) => {}
            Node::Field(inner, _) | Node::Has(inner) => self.visit(inner),
            Node::OrElse(nodes) | Node::And(nodes) | Node::Or(nodes) => nodes.iter().for_each(|it| self.visit(it)),
            Node::Choose(nodes) => nodes.iter().for_each(|it| self.visit(it)),
            Node::List(nodes) | Node::Call(_, nodes) => nodes.iter().for_each(|it| self.visit(it)),
            Node::Map(entries) => entries.iter().flat_map(|(key, value)| [key, value]).for_each(|it| self.visit(it)),
            Node::Loop(each) => {
                let Loop { over, test, gives } = &**each;
                self.visit(over);
                self.items.push(self.path(over).map(|list| list + "[]"));
                self.visit(test);
                if let Gives::Each(result) = gives {
                    self.visit(result);
                }
                self.items.pop();
            }
        }
    }
}
