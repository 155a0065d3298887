//! Variables and the working folder, with a log so that leaving a subshell costs only what it changed.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ops::Bound;
use std::rc::Rc;

use super::value::Value;

/// The working folder is kept as a variable that no command can name.
pub const FOLDER: &str = ".";
/// With this before its name, a variable only notes that another is exported.
const EXPORTED: &str = "exported ";

#[derive(Clone)]
struct Binding {
    value: Rc<Value>,
    /// The value that it still has if a branch was not taken.
    otherwise: Option<Rc<Value>>,
    /// The command that set it may not have run.
    is_unsure: bool,
}

struct Change {
    name: String,
    before: Option<Binding>,
    /// From here on the name is the running function's own.
    makes_local: bool,
}

#[derive(Default)]
pub struct Scope {
    bindings: BTreeMap<String, Binding>,
    log: Vec<Change>,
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

    pub fn is_unsure(&self, name: &str) -> bool {
        self.bindings.get(name).is_some_and(|binding| binding.is_unsure)
    }

    /// Hands the variable to the programs that are started from here on.
    pub fn export(&mut self, name: &str) {
        self.set(&format!("{EXPORTED}{name}"), Value::default());
    }

    /// The variables that the command itself hands to a program.
    pub fn exported(&self) -> impl Iterator<Item = (&str, &Value)> {
        let from_first = self.bindings.range::<str, _>((Bound::Included(EXPORTED), Bound::Unbounded));
        let names = from_first.map_while(|(key, _)| key.strip_prefix(EXPORTED));
        names.filter_map(|name| Some((name, &*self.bindings.get(name)?.value)))
    }

    pub fn set(&mut self, name: &str, value: Value) {
        self.bind(name.to_owned(), Some(Binding { value: Rc::new(value), otherwise: None, is_unsure: false }));
    }

    fn bind(&mut self, name: String, binding: Option<Binding>) {
        let before = match binding {
            Some(binding) => self.bindings.insert(name.clone(), binding),
            None => self.bindings.remove(&name),
        };
        self.log.push(Change { name, before, makes_local: false });
    }

    /// Says whether the name had a value.
    pub fn make_local(&mut self, name: &str) -> bool {
        let before = self.bindings.get(name).cloned();
        let had_value = before.is_some();
        self.log.push(Change { name: name.to_owned(), before, makes_local: true });
        had_value
    }

    /// Gives the caller back the variables that a function, which started at `mark`, has made its own.
    pub fn leave_function(&mut self, mark: usize) {
        let (mut hidden, mut changed_others) = (BTreeMap::new(), false);
        for change in self.log.iter_mut().skip(mark) {
            if std::mem::take(&mut change.makes_local) {
                hidden.entry(change.name.clone()).or_insert_with(|| change.before.clone());
            }
            changed_others |= !hidden.contains_key(&change.name);
        }
        if changed_others {
            hidden.into_iter().for_each(|(name, before)| self.bind(name, before));
        } else {
            self.undo(mark);
        }
    }

    pub fn mark(&self) -> usize {
        self.log.len()
    }

    pub fn undo(&mut self, mark: usize) {
        for Change { name, before, .. } in self.log.split_off(mark.min(self.log.len())).into_iter().rev() {
            match before {
                Some(binding) => self.bindings.insert(name, binding),
                None => self.bindings.remove(&name),
            };
        }
    }

    /// What was set since `mark` may not have happened, and a command that uses it is judged both ways.
    pub fn doubt(&mut self, mark: usize) {
        self.distrust(mark);
        for Change { name, before, .. } in self.log.iter().skip(mark).rev() {
            if let (Some(binding), Some(before)) = (self.bindings.get_mut(name), before) {
                binding.otherwise = Some(Rc::clone(&before.value));
            }
        }
    }

    /// What was set since `mark` probably has happened, but a test cannot rely on it.
    pub fn distrust(&mut self, mark: usize) {
        for Change { name, .. } in self.log.iter().skip(mark) {
            self.bindings.get_mut(name).into_iter().for_each(|binding| binding.is_unsure = true);
        }
    }
}
