//! A rule's `when`, `each` and `fix`, and the record that they see.

mod compile;
mod functions;
mod instant;
mod lookups;
mod number;
mod pattern;
mod record;
mod run;
mod scope;
mod taken;
mod template;
#[cfg(test)]
mod tests;
mod value;

use std::collections::BTreeSet;

pub use compile::Fault;
use compile::{Node, Program, compile};
use handrail_analysis::names;
use handrail_base::budget::Budget;
pub use instant::Open;
use instant::{Instant, Settled};
pub use record::same_letters;
use run::Machine;
pub use scope::{Scope, Shared};
pub use taken::paths_taken;
use value::{Gap, Value};

use crate::map::Rule;
use crate::select::{Selection, Subject};
use crate::stakes::Stakes;

const VARIABLES: &[&str] = &[
    "kind", "app", "tool", "args", "record", "stored", "row", "command", "commands", "path", "added", "removed", "url",
    "host", "branch", "stakes",
];
const MAPPING_VARIABLES: &[&str] = &["args", "record", "stored", "row"];

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Truth {
    /// The rule is kept, or does not apply.
    #[default]
    Passes,
    Broken {
        rows: BTreeSet<u32>,
        /// The rule's fix, filled in from the first case that broke it.
        fix: Option<String>,
    },
    CannotTell(String),
}

impl Truth {
    /// One broken case breaks the rule, whatever could not be told about the others.
    pub fn add(&mut self, next: Self) {
        match (&mut *self, next) {
            (Self::Broken { rows, .. }, Self::Broken { rows: more, .. }) => rows.extend(more),
            (Self::Passes, next) | (Self::CannotTell(_), next @ Self::Broken { .. }) => *self = next,
            _ => {}
        }
    }

    pub fn is_broken(&self) -> bool {
        matches!(self, Self::Broken { .. })
    }
}

impl From<Gap> for Truth {
    fn from(gap: Gap) -> Self {
        match gap {
            Gap::Missing => Self::Passes,
            Gap::CannotTell(why) => Self::CannotTell(why),
        }
    }
}

/// What an expression takes from the action, for the reader of a map to check.
pub struct Needs {
    pub row: bool,
    pub record: bool,
    /// Each variable with a field that is taken straight from it.
    pub fields: Vec<(&'static str, String)>,
}

pub fn check_condition(source: &str, budget: &Budget) -> Result<Needs, Fault> {
    check(source, VARIABLES, budget)
}

pub fn uses(condition: &str, variable: &str) -> bool {
    compile(condition, VARIABLES).is_ok_and(|program| program.uses(variable))
}

pub fn check_mapping(source: &str, budget: &Budget) -> Result<Needs, Fault> {
    check(source, MAPPING_VARIABLES, budget)
}

fn check(source: &str, variables: &'static [&'static str], budget: &Budget) -> Result<Needs, Fault> {
    let program = compile(source, variables)?;
    for pattern in &program.patterns {
        // Past the budget a pattern goes unchecked here, and a bad one is "cannot tell" when it is used.
        if let Err(Gap::CannotTell(why)) = pattern::build(pattern, budget)
            && !budget.is_spent()
        {
            let advice = "Patterns are RE2: no look-ahead and no back-references.".to_owned();
            return Err(Fault { message: format!("has a bad pattern: {why}"), advice });
        }
    }
    Ok(Needs {
        row: program.uses("row"),
        record: program.uses("record") || program.uses("stored"),
        fields: program.fields,
    })
}

fn cost_of_compiling(source: &str) -> usize {
    200 + 20 * source.len()
}

/// A rule whose selectors matched, ready to be checked against each part that they matched.
pub struct Test<'r> {
    rule: &'r Rule,
    program: Option<Program>,
    /// Set for a judged rule, whose `when` only says where it applies.
    instant: Option<Instant>,
    machine: Machine<'r>,
    pub truth: Truth,
    pub open: Open,
}

impl<'r> Test<'r> {
    pub fn new(rule: &'r Rule, budget: &'r Budget) -> Result<Self, String> {
        let compiled = |key: &str, source: Option<&String>| {
            let program = source.map(|source| {
                budget.spend(cost_of_compiling(source)).map_err(|_| handrail_base::budget::Spent::REASON.to_owned())?;
                compile(source, VARIABLES).map_err(|fault| format!("`{key}` {}", fault.message))
            });
            program.transpose()
        };
        let instant = Instant {
            violates: compiled("violates", rule.instant.as_ref().and_then(|it| it.violates.as_ref()))?,
            complies: compiled("complies", rule.instant.as_ref().and_then(|it| it.complies.as_ref()))?,
        };
        let (program, instant) = (compiled("when", rule.when.as_ref())?, rule.judge.then_some(instant));
        Ok(Self { rule, program, instant, machine: Machine::new(budget), truth: Truth::Passes, open: Open::default() })
    }

    fn uses(&self, variable: &str) -> bool {
        self.program.as_ref().is_some_and(|program| program.uses(variable))
            || self.instant.as_ref().is_some_and(|instant| instant.uses(variable))
            || (variable == "record" && self.rule.each.is_some())
            || (self.rule.fix.as_ref().is_some_and(|fix| fix.contains('{')) && template::VARIABLES.contains(&variable))
    }

    /// How the rule itself spells a name that an agent has rewritten, so that `tool == "delete-order"` is still true.
    fn as_spelt(&self, variable: &str, (app, tool): (&str, &str)) -> Option<Value> {
        let texts = || self.rule.conditions().flat_map(|source| source.split(['"', '\'']).skip(1).step_by(2));
        match variable {
            "app" if texts().all(|text| text != app) => {
                texts().find(|text| names::is_same_server(text, app)).map(Value::from)
            }
            "tool" => names::tool_as_spelt(&texts().collect::<Vec<_>>(), app, tool).map(|name| name.as_str().into()),
            _ => None,
        }
    }

    /// The reasons of the values that it met, and that a look-up had left open.
    pub fn take_doubts(&mut self) -> BTreeSet<String> {
        self.machine.doubts.take()
    }

    /// Nothing more can be learned from further cases.
    pub fn is_settled(&self) -> bool {
        self.machine.budget.is_spent() || (self.truth.is_broken() && self.rule.each.is_none())
    }

    /// An action may touch several paths and hosts. The expression is tried with each.
    pub fn hold_against(&mut self, scope: &Scope, subject: &Subject, found: &Selection) {
        if let Some(why) = found.doubt {
            return self.truth.add(Truth::CannotTell(why.to_owned()));
        }
        for name in VARIABLES {
            let value = match *name {
                _ if !self.uses(name) => None,
                "stakes" => Some(scope::stakes(&Stakes::of(self.rule, subject, found))),
                "branch" => scope::branch(subject, found),
                _ => scope.variable(name, subject, self.machine.budget),
            };
            let respelt = subject.call.filter(|_| value.is_some()).and_then(|call| self.as_spelt(name, call));
            self.machine.set(name, respelt.or(value));
        }
        let paths = cases(&found.paths, self.uses("path"));
        let hosts = cases(&found.hosts, self.uses("host") || self.uses("url"));
        for (path, host) in paths.iter().flat_map(|path| hosts.iter().map(move |host| (path, host))) {
            let path = path.map(|touch| subject.short_path(&touch.path));
            let url = host.and_then(|touch| touch.url.as_deref());
            let _ =
                self.machine.budget.spend(40 + [path, url].iter().flatten().map(|text| text.len() / 16).sum::<usize>());
            self.machine.set("path", path.map(Value::from));
            self.machine.set("host", host.map(|touch| touch.host.as_str().into()));
            self.machine.set("url", url.map(Value::from));
            if let Err(gap) = self.try_rows() {
                self.machine.note(&gap);
                self.truth.add(gap.into());
            }
            if self.is_settled() {
                return;
            }
        }
    }

    fn try_rows(&mut self) -> Result<(), Gap> {
        let Some(list) = &self.rule.each else { return self.try_case(None) };
        let rows = record::at(self.machine.get("record").ok_or(Gap::Missing)?, list, self.machine.budget)?;
        if rows == Value::Null {
            return Ok(());
        }
        for (row, number) in rows.list()?.iter().zip(1..) {
            self.machine.budget.spend(16)?;
            self.machine.set("row", Some(row.clone()));
            if let Err(gap) = self.try_case(Some(number)) {
                self.truth.add(match gap {
                    Gap::CannotTell(why) => Truth::CannotTell(format!("in row {number}, {why}")),
                    Gap::Missing => Truth::Passes,
                });
            }
        }
        Ok(())
    }

    fn try_case(&mut self, row: Option<u32>) -> Result<(), Gap> {
        let always = Node::Literal(Value::Bool(true));
        if !self.machine.test(self.program.as_ref().map_or(&always, |program| &program.root))? {
            return Ok(());
        }
        let settled = self.instant.as_ref().map_or(Settled::Broken, |instant| instant.settle(&mut self.machine));
        let fix = |is_first: bool| Some(template::fill(self.rule.fix.as_deref().filter(|_| is_first)?, &self.machine));
        match settled {
            Settled::Broken => {
                let fix = fix(!self.truth.is_broken());
                self.truth.add(Truth::Broken { rows: row.into_iter().collect(), fix });
            }
            Settled::Kept => {}
            Settled::Open(doubt) => {
                let Open { cases, fix: first_fix, doubt: first_doubt } = std::mem::take(&mut self.open);
                self.open = Open { cases: cases + 1, fix: fix(cases == 0).or(first_fix), doubt: first_doubt.or(doubt) };
            }
        }
        Ok(())
    }
}

fn cases<'t, T>(found: &[&'t T], matter: bool) -> Vec<Option<&'t T>> {
    if matter && !found.is_empty() { found.iter().copied().map(Some).collect() } else { vec![None] }
}
