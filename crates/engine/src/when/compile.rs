//! Turns CEL text into the tree that [`super::run`] walks. This is the only file that knows the CEL library.
//!
//! The library's own evaluator is not used: it has binary floats, and nothing bounds its work.

use cel::IdedExpr;
use cel::common::ast::{CallExpr, ComprehensionExpr, EntryExpr, Expr, LiteralValue, operators};
use cel::parser::PrattParser;
use handrail_base::{suggest, text};

use super::functions;
use super::functions::Function;
use super::value::Value;

const LONGEST: usize = 8 << 10;
const DEEPEST: usize = 64;
const TYPES: &[&str] = &["string", "int", "double", "bool", "list", "map", "null_type"];

pub enum Node {
    Literal(Value),
    Variable(&'static str),
    /// The item of an enclosing loop, counted from the outermost.
    Item(usize),
    Field(Box<Node>, String),
    Has(Box<Node>),
    OrElse(Box<[Node; 2]>),
    List(Vec<Node>),
    Map(Vec<(Node, Node)>),
    And(Box<[Node; 2]>),
    Or(Box<[Node; 2]>),
    Choose(Box<[Node; 3]>),
    Call(&'static Function, Vec<Node>),
    Loop(Box<Loop>),
}

pub struct Loop {
    pub over: Node,
    pub test: Node,
    pub gives: Gives,
}

pub enum Gives {
    Any,
    All,
    ExactlyOne,
    Each(Node),
}

/// What is wrong with an expression, and what to do about it.
#[derive(Debug)]
pub struct Fault {
    pub message: String,
    pub advice: String,
}

fn fault(message: impl Into<String>, advice: impl Into<String>) -> Fault {
    Fault { message: message.into(), advice: advice.into() }
}

pub struct Program {
    pub root: Node,
    variables: Vec<&'static str>,
    /// Each variable with a field that is taken straight from it.
    pub fields: Vec<(&'static str, String)>,
    /// The regular expressions that are written out in it.
    pub patterns: Vec<String>,
}

impl Program {
    pub fn uses(&self, variable: &str) -> bool {
        self.variables.contains(&variable)
    }
}

pub fn compile(source: &str, known: &'static [&'static str]) -> Result<Program, Fault> {
    if source.len() > LONGEST {
        return Err(fault("is longer than 8 KiB", "Split it into several rules."));
    }
    // The library's default parser takes over a millisecond to warm up, which is the hook's whole budget.
    let parser = PrattParser::new().enable_optional_syntax(true).max_recursion_depth(32).error_recovery_limit(1);
    let tree = parser.parse(source).map_err(|errors| {
        let cause = errors.errors.first().map(|error| text::one_line(&error.msg, 160)).unwrap_or_default();
        fault(format!("is not valid CEL: {cause}"), "Compare with ==, join with && and ||, and put text in quotes.")
    })?;
    let program = Program { root: Node::Item(0), variables: Vec::new(), fields: Vec::new(), patterns: Vec::new() };
    let mut lowering = Lowering { known, items: Vec::new(), depth: 0, program };
    let root = lowering.node(&tree)?;
    Ok(Program { root, ..lowering.program })
}

struct Lowering<'t> {
    known: &'static [&'static str],
    items: Vec<&'t str>,
    depth: usize,
    program: Program,
}

fn unsupported(what: &str) -> Fault {
    fault(format!("uses {what}, which Handrail does not support"), "Use text, numbers, lists and maps.")
}

impl<'t> Lowering<'t> {
    fn node(&mut self, tree: &'t IdedExpr) -> Result<Node, Fault> {
        self.depth += 1;
        if self.depth > DEEPEST {
            return Err(fault("is nested too deeply", "Split it into several rules."));
        }
        let node = match &tree.expr {
            Expr::Literal(value) => Node::Literal(literal(value)?),
            Expr::Ident(name) => self.name(name)?,
            Expr::Select(select) if select.test => Node::Has(Box::new(self.field(&select.operand, &select.field)?)),
            Expr::Select(select) => self.field(&select.operand, &select.field)?,
            Expr::List(list) if list.optional_indices.is_empty() => Node::List(self.nodes(&list.elements)?),
            Expr::Map(map) => {
                let entries = map.entries.iter().map(|entry| match &entry.expr {
                    EntryExpr::MapEntry(entry) if !entry.optional => {
                        Ok((self.node(&entry.key)?, self.node(&entry.value)?))
                    }
                    _ => Err(unsupported("an optional entry")),
                });
                Node::Map(entries.collect::<Result<_, _>>()?)
            }
            Expr::Call(call) => self.call(call)?,
            Expr::Comprehension(comprehension) => self.each_item(comprehension)?,
            Expr::List(_) => return Err(unsupported("an optional entry")),
            Expr::Struct(_) | Expr::Unspecified => return Err(unsupported("a message type")),
        };
        self.depth -= 1;
        Ok(node)
    }

    fn nodes(&mut self, trees: impl IntoIterator<Item = &'t IdedExpr>) -> Result<Vec<Node>, Fault> {
        trees.into_iter().map(|tree| self.node(tree)).collect()
    }

    fn name(&mut self, name: &str) -> Result<Node, Fault> {
        if let Some(index) = self.items.iter().rposition(|item| *item == name) {
            Ok(Node::Item(index))
        } else if let Some(variable) = self.known.iter().find(|known| **known == name) {
            self.program.variables.push(variable);
            Ok(Node::Variable(variable))
        } else if TYPES.contains(&name) {
            Ok(Node::Literal(name.into()))
        } else {
            Err(fault(format!("uses the unknown name `{name}`"), suggest::one_of(name, self.known)))
        }
    }

    fn field(&mut self, of: &'t IdedExpr, name: &str) -> Result<Node, Fault> {
        let of = self.node(of)?;
        if let Node::Variable(variable) = of {
            self.program.fields.push((variable, name.to_owned()));
        }
        Ok(Node::Field(Box::new(of), name.to_owned()))
    }

    fn call(&mut self, call: &'t CallExpr) -> Result<Node, Fault> {
        let name = call.func_name.as_str();
        if let (operators::OPT_SELECT, [of, IdedExpr { expr: Expr::Literal(LiteralValue::String(field)), .. }]) =
            (name, call.args.as_slice())
        {
            return self.field(of, field.inner());
        }
        let inputs = self.nodes(call.target.as_deref().into_iter().chain(&call.args))?;
        let miscounted = || {
            fault(format!("gives `{name}` the wrong number of values"), "docs/reference/rules.md lists each function.")
        };
        Ok(match name {
            operators::LOGICAL_AND => Node::And(inputs.try_into().map_err(|_| miscounted())?),
            operators::LOGICAL_OR => Node::Or(inputs.try_into().map_err(|_| miscounted())?),
            operators::CONDITIONAL => Node::Choose(inputs.try_into().map_err(|_| miscounted())?),
            "orValue" => Node::OrElse(inputs.try_into().map_err(|_| miscounted())?),
            "hasValue" => Node::Has(Box::new(inputs.into_iter().next().ok_or_else(miscounted)?)),
            _ => {
                let function = functions::named(name).ok_or_else(|| {
                    fault(format!("uses the unknown function `{name}`"), suggest::one_of(name, &functions::names()))
                })?;
                if !function.inputs.contains(&inputs.len()) {
                    return Err(miscounted());
                }
                if let ("matches", [_, Node::Literal(Value::Text(pattern))]) = (name, inputs.as_slice()) {
                    self.program.patterns.push(pattern.to_string());
                }
                Node::Call(function, inputs)
            }
        })
    }

    /// The parser has turned `exists`, `all`, `exists_one`, `map` and `filter` into folds. The step tells which.
    fn each_item(&mut self, fold: &'t ComprehensionExpr) -> Result<Node, Fault> {
        let over = self.node(&fold.iter_range)?;
        self.items.push(&fold.iter_var);
        let (test, gives) = match operation(&fold.loop_step) {
            (operators::LOGICAL_OR, [_, test]) => (self.node(test)?, Gives::Any),
            (operators::LOGICAL_AND, [_, test]) => (self.node(test)?, Gives::All),
            (operators::CONDITIONAL, [test, step, _]) => (self.node(test)?, self.appended(step)?),
            _ => (Node::Literal(Value::Bool(true)), self.appended(&fold.loop_step)?),
        };
        self.items.pop();
        Ok(Node::Loop(Box::new(Loop { over, test, gives })))
    }

    fn appended(&mut self, step: &'t IdedExpr) -> Result<Gives, Fault> {
        match operation(step) {
            (operators::ADD, [_, IdedExpr { expr: Expr::List(list), .. }]) => {
                Ok(Gives::Each(self.node(list.elements.first().ok_or_else(|| unsupported("this loop"))?)?))
            }
            (operators::ADD, _) => Ok(Gives::ExactlyOne),
            _ => Err(unsupported("this loop")),
        }
    }
}

fn operation(tree: &IdedExpr) -> (&str, &[IdedExpr]) {
    if let Expr::Call(call) = &tree.expr { (&call.func_name, &call.args) } else { ("", &[]) }
}

fn literal(value: &LiteralValue) -> Result<Value, Fault> {
    Ok(match value {
        LiteralValue::Null => Value::Null,
        LiteralValue::Boolean(flag) => Value::Bool(*flag.inner()),
        LiteralValue::Int(number) => Value::Number((*number.inner()).into()),
        LiteralValue::UInt(number) => Value::Number((*number.inner()).into()),
        LiteralValue::Double(number) => match Value::from_digits(&format!("{:e}", number.inner())) {
            Value::Unknown(_) => return Err(unsupported("a number of more than 28 digits")),
            number => number,
        },
        LiteralValue::String(text) => text.inner().into(),
        LiteralValue::Bytes(_) => return Err(unsupported("bytes")),
    })
}
