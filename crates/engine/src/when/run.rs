//! Evaluates a compiled expression, within a budget.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use handrail_base::budget::Budget;

use super::compile::{Gives, Loop, Node};
use super::functions;
use super::functions::Call;
use super::pattern::Patterns;
use super::value::{Gap, Result, Value};

pub struct Machine<'b> {
    pub budget: &'b Budget,
    variables: Vec<(&'static str, Value)>,
    items: Vec<Value>,
    patterns: Patterns,
    pub doubts: RefCell<BTreeSet<String>>,
}

impl<'b> Machine<'b> {
    pub fn new(budget: &'b Budget) -> Self {
        Self {
            budget,
            variables: Vec::new(),
            items: Vec::new(),
            patterns: Patterns::default(),
            doubts: RefCell::default(),
        }
    }

    pub fn set(&mut self, name: &'static str, value: Option<Value>) {
        self.variables.retain(|(known, _)| *known != name);
        self.variables.extend(value.map(|value| (name, value)));
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.variables.iter().find(|(known, _)| *known == name).map(|(_, value)| value)
    }

    /// Remembers each gap that is met, so that only the look-ups that left one of them are made.
    pub fn note(&self, gap: &Gap) {
        if let Gap::CannotTell(why) = gap
            && !self.doubts.borrow().contains(why)
        {
            self.doubts.borrow_mut().insert(why.clone());
        }
    }

    pub fn run(&mut self, node: &Node) -> Result<Value> {
        self.evaluate(node).inspect_err(|gap| self.note(gap))
    }

    fn evaluate(&mut self, node: &Node) -> Result<Value> {
        let budget = self.budget;
        budget.spend(4)?;
        match node {
            Node::Literal(value) => Ok(value.clone()),
            Node::Variable(name) => self.get(name).cloned().ok_or(Gap::Missing)?.known(),
            Node::Item(index) => self.items.get(*index).cloned().ok_or(Gap::Missing)?.known(),
            Node::Field(of, name) => {
                self.budget.spend(name.len() / 16)?;
                self.run(of)?.field(name)
            }
            Node::Has(field) => match self.run(field) {
                Err(Gap::Missing) => Ok(Value::Bool(false)),
                found => found.map(|_| Value::Bool(true)),
            },
            Node::OrElse(pair) => {
                let [first, otherwise] = &**pair;
                match self.run(first) {
                    Err(Gap::Missing) | Ok(Value::Null) => self.run(otherwise),
                    found => found,
                }
            }
            Node::List(items) => {
                self.budget.spend(8 * items.len() + 8)?;
                Ok(Value::List(items.iter().map(|item| self.run(item)).collect::<Result<_>>()?))
            }
            Node::Map(entries) => {
                self.budget.spend(24 * entries.len() + 120)?;
                let entries = entries.iter().map(|(key, value)| {
                    let key = self.run(key)?;
                    self.budget.spend(key.weight())?;
                    Ok((functions::key(&key)?, self.run(value)?))
                });
                Ok(Value::Map(Rc::new(entries.collect::<Result<_>>()?)))
            }
            Node::And(pair) => settle(false, pair.iter().map(|side| self.test(side)), budget),
            Node::Or(pair) => settle(true, pair.iter().map(|side| self.test(side)), budget),
            Node::Choose(parts) => {
                let [test, yes, no] = &**parts;
                let chosen = if self.test(test)? { yes } else { no };
                self.run(chosen)
            }
            Node::Call(function, inputs) => {
                let values = inputs.iter().map(|input| self.run(input)).collect::<Result<Vec<_>>>()?;
                self.budget.spend(values.iter().map(Value::weight).sum())?;
                let as_text = inputs.iter().any(is_written_as_text);
                (function.run)(Call { values: &values, as_text, budget: self.budget, patterns: &mut self.patterns })
            }
            Node::Loop(each) => self.each_item(each),
        }
    }

    pub fn test(&mut self, node: &Node) -> Result<bool> {
        self.run(node)?.flag()
    }

    fn with_item(&mut self, item: &Value, node: &Node) -> Result<Value> {
        self.items.push(item.clone());
        let value = self.run(node);
        self.items.pop();
        value
    }

    fn each_item(&mut self, each: &Loop) -> Result<Value> {
        let budget = self.budget;
        let over = match self.run(&each.over)? {
            Value::Map(fields) => {
                budget.spend(8 * fields.len())?;
                Value::List(fields.keys().cloned().map(Value::Text).collect())
            }
            Value::Null => return Err(Gap::Missing),
            other => other,
        };
        let items = over.list()?;
        let passes = items.iter().map(|item| self.with_item(item, &each.test)?.flag());
        match &each.gives {
            Gives::Any => settle(true, passes, budget),
            Gives::All => settle(false, passes, budget),
            Gives::ExactlyOne => {
                Ok(Value::Bool(passes.map(|passed| Ok(usize::from(passed?))).sum::<Result<usize>>()? == 1))
            }
            Gives::Each(result) => {
                let (mut results, mut lacking) = (Vec::new(), 0);
                for item in items {
                    budget.spend(16)?;
                    let passed = self.with_item(item, &each.test).and_then(|passed| passed.flag());
                    match passed.and_then(|passed| passed.then(|| self.with_item(item, result)).transpose()) {
                        Ok(value) => results.extend(value),
                        Err(Gap::Missing) => lacking += 1,
                        Err(gap) => return Err(gap),
                    }
                }
                // Otherwise one row without a price would switch off a rule about the total of all the others.
                match lacking {
                    0 => Ok(Value::List(results.into())),
                    _ if lacking == items.len() => Err(Gap::Missing),
                    _ => Err(Gap::CannotTell("some items of a list lack a field that others have".to_owned())),
                }
            }
        }
    }
}

/// `||` is settled by one true side and `&&` by one false side, whatever is wrong with the others.
fn settle(deciding: bool, sides: impl Iterator<Item = Result<bool>>, budget: &Budget) -> Result<Value> {
    let mut gap = None;
    for side in sides {
        match side {
            Ok(flag) if flag == deciding => return Ok(Value::Bool(deciding)),
            Ok(_) => {}
            Err(next) => {
                budget.spend(if next == Gap::Missing { 1 } else { 200 })?;
                // A side that lacks its field can never make `&&` true, but the other side may make `||` true.
                if gap.is_none() || (next == Gap::Missing) != deciding {
                    gap = Some(next);
                }
            }
        }
    }
    gap.map_or(Ok(Value::Bool(!deciding)), Err)
}

fn is_written_as_text(node: &Node) -> bool {
    match node {
        Node::Literal(value) => matches!(value, Value::Text(_)),
        Node::List(items) => items.iter().any(is_written_as_text),
        Node::Call(function, _) if function.name == "string" => true,
        Node::Call(function, inputs) => function.name == "_+_" && inputs.iter().any(is_written_as_text),
        _ => false,
    }
}
