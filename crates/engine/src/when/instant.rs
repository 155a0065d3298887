//! A judged rule's instant check, which is tried on each case that the rule applies to.

use super::compile::Program;
use super::run::Machine;
use super::value::Gap;

pub struct Instant {
    pub violates: Option<Program>,
    pub complies: Option<Program>,
}

pub enum Settled {
    Broken,
    Kept,
    /// With the reason, if `violates` could not be evaluated.
    Open(Option<String>),
}

impl Instant {
    pub fn uses(&self, variable: &str) -> bool {
        self.violates.iter().chain(&self.complies).any(|program| program.uses(variable))
    }

    /// Only a plain yes settles a case: a field that the action lacks is no proof that it complies.
    pub fn settle(&self, machine: &mut Machine) -> Settled {
        let mut test = |program: &Option<Program>| program.as_ref().map(|program| machine.test(&program.root));
        match test(&self.violates) {
            Some(Ok(true)) => Settled::Broken,
            Some(Err(Gap::CannotTell(why))) => Settled::Open(Some(why)),
            _ if matches!(test(&self.complies), Some(Ok(true))) => Settled::Kept,
            _ => Settled::Open(None),
        }
    }
}

/// The cases of a judged rule that are left for a model.
#[derive(Default)]
pub struct Open {
    pub cases: usize,
    /// The rule's fix, filled in from the first.
    pub fix: Option<String>,
    pub doubt: Option<String>,
}
