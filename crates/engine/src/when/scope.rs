//! The variables that `when` sees. Each is made once, and only if a rule uses it: arguments and edits can be large.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;

use handrail_analysis::lookup::{Lookup, LookupState};
use handrail_analysis::{Checkout, Operation, Spot, lines, names};
use handrail_base::budget::Budget;
use serde_json::Value as Json;

use super::lookups::Lookups;
use super::record;
use super::record::Record;
use super::value::Value;
use crate::map::Map;
use crate::select::{Selection, Subject};
use crate::stakes::Stakes;

/// The values of one part of an action, which all maps share.
#[derive(Default)]
pub struct Shared {
    args: OnceCell<Option<Value>>,
    command: OnceCell<Value>,
    commands: OnceCell<Value>,
    changed: OnceCell<[Value; 2]>,
}

/// What the rules of one map see. The record is the map's own, so no map can change another's.
pub struct Scope<'s> {
    map: &'s Map,
    /// The first part of the action, which contains a call's arguments.
    first: &'s Subject<'s>,
    record: OnceCell<Option<Record>>,
    /// Each rule that met a value which a look-up had left open, with that value's reason.
    doubts: RefCell<Vec<(String, BTreeSet<String>)>>,
}

impl<'s> Scope<'s> {
    pub fn new(map: &'s Map, first: &'s Subject<'s>) -> Self {
        Self { map, first, record: OnceCell::new(), doubts: RefCell::default() }
    }

    pub fn note_doubts(&self, rule: &str, reasons: BTreeSet<String>) {
        if !reasons.is_empty() {
            self.doubts.borrow_mut().push((format!("{}/{rule}", self.map.id), reasons));
        }
    }

    /// The look-ups that were used, and those that a rule lacked.
    pub fn into_lookups(self) -> impl Iterator<Item = Lookup> + use<> {
        let doubts = self.doubts.into_inner();
        let wanted = self.record.into_inner().flatten().into_iter().flat_map(|record| record.wanted);
        wanted.filter_map(move |wanted| {
            let lacking = doubts.iter().filter(|(_, met)| wanted.reason.as_ref().is_some_and(|why| met.contains(why)));
            let lookup = Lookup { rules: lacking.map(|(rule, _)| rule.clone()).collect(), ..wanted.lookup };
            (lookup.state == LookupState::Found || !lookup.rules.is_empty()).then_some(lookup)
        })
    }

    /// Whether any of the map's fields could be found in the call.
    pub fn fits(&self, budget: &Budget) -> bool {
        self.record(budget).is_some_and(|record| record.fits)
    }

    fn args(&self) -> Option<&Value> {
        let make = || match &*self.first.part.operation {
            Operation::Tool { arguments: Json::Null, .. } => Some(Value::map([])),
            Operation::Tool { arguments, .. } => Some(arguments.into()),
            _ => payment_args(self.first),
        };
        self.first.shared.args.get_or_init(make).as_ref()
    }

    fn record(&self, budget: &Budget) -> Option<&Record> {
        let make = || {
            let args = self.args()?;
            if !self.map.has_fields() {
                return Some(Record { value: args.clone(), stored: None, fits: false, wanted: Vec::new() });
            }
            let mapping = self.first.call.and_then(|(app, tool)| {
                self.map.mappings.iter().find(|mapping| {
                    names::lists_server_within(&mapping.apps, app, budget)
                        && names::lists_tool_within(mapping.tools.iter().map(String::as_str), app, tool, budget)
                })
            });
            let app = self.first.call.map_or("", |(app, _)| app);
            let lookups = Lookups::new(self.map, app, &self.first.facts.lookups, budget);
            Some(record::build(args, &self.map.fields, mapping, lookups, budget))
        };
        self.record.get_or_init(make).as_ref()
    }

    pub(super) fn variable(&self, name: &str, subject: &Subject, budget: &Budget) -> Option<Value> {
        let (operation, shared) = (&*subject.part.operation, &subject.shared);
        match (name, operation) {
            ("kind", _) => Some(operation.kind().name().into()),
            ("app", _) => subject.call.map(|(app, _)| app.into()),
            ("tool", _) => subject.call.map(|(_, tool)| tool.into()),
            ("args", Operation::Payment { .. }) => payment_args(subject),
            ("record", Operation::Payment { .. }) if !self.map.has_fields() => payment_args(subject),
            ("args", _) => self.args().cloned(),
            ("record", _) => self.record(budget).map(|record| record.value.clone()),
            ("stored", _) => self.record(budget)?.stored.clone(),
            ("command", Operation::Shell { command }) => {
                Some(shared.command.get_or_init(|| command.as_str().into()).clone())
            }
            ("commands", Operation::Shell { .. }) => Some(shared.commands.get_or_init(|| commands(subject)).clone()),
            ("added" | "removed", Operation::Edit(edit)) => {
                let [added, removed] = shared.changed.get_or_init(|| {
                    let present = subject.part.analysis.paths.first().and_then(|touch| subject.facts.text(&touch.path));
                    let changed = lines::changed(edit, present);
                    [changed.added, changed.removed].map(|lines| lines.join("\n").as_str().into())
                });
                Some(if name == "added" { added } else { removed }.clone())
            }
            _ => None,
        }
    }
}

fn payment_args(subject: &Subject) -> Option<Value> {
    let Operation::Payment { host, amount } = &*subject.part.operation else { return None };
    let payee = subject.part.analysis.payee.as_ref().unwrap_or(host);
    Some(Value::map([("host", host), ("amount", amount), ("payee", payee)].map(|(key, it)| (key, it.as_str().into()))))
}

fn commands(subject: &Subject) -> Value {
    let commands = subject.part.analysis.commands.iter().map(|command| {
        let args = Value::List(command.args.iter().map(|arg| arg.as_str().into()).collect());
        Value::map([("program", command.program.as_str().into()), ("args", args)])
    });
    Value::List(commands.collect())
}

/// `anything` is false only if it is certain that nothing is lost.
pub(super) fn stakes(Stakes { loss, doubt, .. }: &Stakes) -> Value {
    let why = doubt.as_deref().map(|why| if why.is_empty() { "what would be lost is not known" } else { why });
    let if_known = |value: Value| why.map_or(value, |why| Value::Unknown(why.into()));
    let number = |count: u32| if_known(Value::Number(count.into()));
    Value::map([
        ("anything", Value::Bool(doubt.is_some() || !loss.is_empty())),
        ("known", Value::Bool(doubt.is_none())),
        ("files", if_known(Value::List(loss.files.iter().map(|file| file.path.as_str().into()).collect()))),
        ("lines", number(loss.lines)),
        ("commits", number(loss.commit_count)),
        ("authors", if_known(Value::List(loss.other_authors().into_iter().map(Value::from).collect()))),
        ("stashes", number(loss.stashes)),
    ])
}

/// The branch that the rule's command would be on, or else that of its file. `None` outside a branch.
pub(super) fn branch(subject: &Subject, found: &Selection) -> Option<Value> {
    let analysis = &subject.part.analysis;
    let selected = |at: &Spot| {
        found.commands.iter().any(|it| it.at == *at)
            || analysis.effect_spots.iter().any(|(effect, spot)| spot == at && found.effects.contains(effect))
    };
    let checkouts = || analysis.checkouts.iter().take(64);
    let folder = match checkouts().find(|it| selected(&it.at)).or_else(|| checkouts().next_back()) {
        Some(Checkout { switched_to: Some(branch), .. }) => return Some(branch.as_str().into()),
        Some(Checkout { folder, .. }) => folder.as_str(),
        None => found.paths.first().and_then(|it| subject.facts.repository(&it.path)).unwrap_or(&subject.place.cwd),
    };
    subject.branch_in(folder).map_or_else(|why| Some(Value::Unknown(why.into())), |branch| branch.map(Value::from))
}
