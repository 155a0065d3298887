//! Variables and the working folder, with a log so that leaving a subshell costs only what it changed.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::value::Value;

/// The working folder is kept as a variable that no command can name.
pub const FOLDER: &str = ".";

#[derive(Clone)]
struct Binding {
    value: Rc<Value>,
    /// The value that it still has if a branch was not taken.
    otherwise: Option<Rc<Value>>,
}

#[derive(Default)]
pub struct Scope {
    bindings: BTreeMap<String, Binding>,
    log: Vec<(String, Option<Binding>)>,
    /// Look-ups answer as if the branches had not been taken.
    pub assumes_otherwise: bool,
    /// Set by a look-up that had two answers.
    pub doubted: Cell<bool>,
}

impl Scope {
    pub fn get(&self, name: &str) -> Option<&Value> {
        let binding = self.bindings.get(name)?;
        self.doubted.set(self.doubted.get() || binding.otherwise.is_some());
        Some(binding.otherwise.as_ref().filter(|_| self.assumes_otherwise).unwrap_or(&binding.value))
    }

    pub fn set(&mut self, name: &str, value: Value) {
        let before = self.bindings.insert(name.to_owned(), Binding { value: Rc::new(value), otherwise: None });
        self.log.push((name.to_owned(), before));
    }

    pub fn mark(&self) -> usize {
        self.log.len()
    }

    pub fn undo(&mut self, mark: usize) {
        for (name, before) in self.log.split_off(mark.min(self.log.len())).into_iter().rev() {
            match before {
                Some(binding) => self.bindings.insert(name, binding),
                None => self.bindings.remove(&name),
            };
        }
    }

    /// What was set since `mark` may not have happened.
    pub fn doubt(&mut self, mark: usize) {
        for (name, before) in self.log.iter().skip(mark).rev() {
            if let (Some(binding), Some(before)) = (self.bindings.get_mut(name), before) {
                binding.otherwise = Some(Rc::clone(&before.value));
            }
        }
    }
}
