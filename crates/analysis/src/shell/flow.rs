//! Which branches of a script are taken, given its arguments.
//!
//! A typed command is judged by all its branches. In a script, one that cannot be taken is left out, and one that only may
//! be counts unless the script is [established](super::scripts).

use super::scope::FOLDER;
use super::shapes::{is_endless, is_endless_header};
use super::syntax::{Arm, Joint, Piece, Script, Word};
use super::value::Value;
use super::walk::Walker;
use super::{conditions, guards};
use crate::effects::Effect;

/// A loop over a script's arguments is followed round by round, up to this many.
const MOST_ROUNDS: usize = 64;
/// How many of its options `getopts` has handed out, kept as a variable that no command can name.
pub const OPTIONS_TAKEN: &str = "options taken";

/// How the last command ended.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Status {
    Success,
    Failure,
    /// A test whose result is not known.
    Unknown,
    /// An ordinary command, which is meant to succeed.
    #[default]
    Assumed,
}

impl Status {
    pub fn of(is_true: bool) -> Self {
        if is_true { Self::Success } else { Self::Failure }
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Success => Self::Failure,
            Self::Failure => Self::Success,
            Self::Unknown | Self::Assumed => Self::Unknown,
        }
    }

    /// That of `self && next`.
    pub fn and(self, next: Self) -> Self {
        match (self, next) {
            (Self::Failure, _) | (_, Self::Failure) => Self::Failure,
            (Self::Success, _) => next,
            (Self::Unknown, _) | (_, Self::Unknown) => Self::Unknown,
            (Self::Assumed, _) => Self::Assumed,
        }
    }

    /// That of `self || next`.
    pub fn or(self, next: Self) -> Self {
        match (self, next) {
            (Self::Success, _) | (_, Self::Success) => Self::Success,
            (Self::Failure, _) => next,
            (Self::Assumed, _) | (_, Self::Assumed) => Self::Assumed,
            (Self::Unknown, _) => Self::Unknown,
        }
    }
}

/// Ordered by how much it leaves.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Leaving {
    Round,
    Loop,
    Function,
    Script,
    /// An exit with an error, as after a check of what the script needs. What follows it is still the script's purpose.
    Error,
}

#[derive(Clone, Copy, Default)]
pub struct Flow {
    pub status: Status,
    /// Nothing more runs until the end of this.
    pub leaving: Option<Leaving>,
    /// The same may have happened, in a branch.
    may_leave: Option<Leaving>,
    /// This lies in a branch that may not be taken.
    pub in_branch: bool,
    /// One walk stands for all rounds of a loop, so values may differ from what they seem.
    pub in_open_loop: bool,
    /// The last test went by what is on the disk or installed, and so checked what the script needs.
    pub checked_needs: bool,
}

impl Flow {
    pub fn is_sure(&self) -> bool {
        !self.in_branch && self.may_leave.is_none()
    }
}

/// How often the walk has met each so far.
#[derive(Clone, Copy, Default)]
pub struct Jobs {
    /// In the background.
    pub started: usize,
    /// Commands in the foreground that wait, or that end a loop.
    pub pauses: usize,
}

impl Walker<'_> {
    /// Walks what may not run.
    pub fn perhaps(&mut self, walk: impl FnOnce(&mut Self) -> Value) -> Value {
        let (outer, mark) = (std::mem::replace(&mut self.flow.in_branch, true), self.scope.mark());
        let output = walk(self);
        self.flow.in_branch = outer;
        self.may_not_have_left();
        self.spend(self.scope.mark().saturating_sub(mark));
        self.scope.distrust(mark);
        output
    }

    /// The same, and what it sets is afterwards judged both ways.
    fn alternatively(&mut self, walk: impl FnOnce(&mut Self) -> Value) -> Value {
        let mark = self.scope.mark();
        let output = self.perhaps(walk);
        self.scope.doubt(mark);
        output
    }

    fn may_not_have_left(&mut self) {
        let leaving = self.flow.leaving.take().filter(|leaving| *leaving != Leaving::Error);
        self.flow.may_leave = self.flow.may_leave.max(leaving);
    }

    /// `exit`, `return`, `break` or `continue`.
    pub fn leave(&mut self, leaving: Leaving) {
        if self.source.is_script() {
            self.flow.leaving = Some(leaving);
        }
    }

    /// Walks something whose end is where a leaving of this kind goes on.
    pub fn until_end_of(&mut self, kind: Leaving, walk: impl FnOnce(&mut Self) -> Value) -> Value {
        let (outer, mark) = (self.flow, self.scope.mark());
        (self.flow.in_branch, self.flow.may_leave) = (!outer.is_sure(), None);
        let output = walk(self);
        if self.flow.may_leave.is_some() {
            self.may_not_have_left();
            self.flow.status = Status::Unknown;
            self.scope.distrust(mark);
        }
        self.flow.leaving.take_if(|leaving| *leaving <= kind);
        self.flow.may_leave = outer.may_leave.max(self.flow.may_leave.filter(|leaving| *leaving > kind));
        self.flow.in_branch = outer.in_branch;
        output
    }

    /// Walks a pipeline, unless `&&` or `||` is certain to skip it.
    pub fn after(&mut self, joint: Joint, walk: impl FnOnce(&mut Self) -> Value) -> Value {
        let before = self.flow.status;
        if joint != Joint::And {
            self.earlier.may_have_failed();
        }
        let output = match (joint, before) {
            (Joint::Sequence, _) | (Joint::And, Status::Success) | (Joint::Or, Status::Failure) => return walk(self),
            (Joint::And, Status::Failure) | (Joint::Or, Status::Success) => return Value::default(),
            (Joint::And, Status::Unknown) => self.perhaps(walk),
            (Joint::And, Status::Assumed) => {
                let mark = self.scope.mark();
                let output = walk(self);
                self.may_not_have_left();
                if !self.source.is_established {
                    self.scope.distrust(mark);
                }
                output
            }
            (Joint::Or, _) => self.alternatively(walk),
        };
        self.flow.status = if joint == Joint::And { before.and(self.flow.status) } else { before.or(self.flow.status) };
        output
    }

    /// Sets how a test ended. A typed command's tests are never taken as settled.
    pub fn tested(&mut self, status: Status) {
        let is_settled = self.source.is_script() && !self.flow.in_open_loop;
        self.flow.checked_needs = false;
        self.flow.status = if is_settled { status } else { Status::Unknown };
    }

    /// Walks the first of `arms` whose test succeeds, and each before it whose test may. If it `covers_all`, one
    /// of them is always taken.
    fn choose<'a, A>(
        &mut self,
        arms: impl Iterator<Item = (A, &'a Script)>,
        covers_all: bool,
        test: impl Fn(&mut Self, A) -> Value,
        input: &Value,
    ) -> Value {
        let (mut output, mut is_open) = (Value::default(), false);
        let arms: Vec<_> = arms.collect();
        // Where every other arm ends in an error, the one that is left is what the script is for.
        let works = arms.iter().filter(|(_, body)| !guards::refuses(body)).count();
        let is_guard = self.source.is_established && covers_all && works == 1 && arms.len() > 1;
        for (condition, body) in arms {
            let printed = if is_open { self.alternatively(|it| test(it, condition)) } else { test(self, condition) };
            output.append(&printed);
            let status = match std::mem::take(&mut self.flow.status) {
                Status::Unknown | Status::Assumed if is_guard => Status::of(!guards::refuses(body)),
                status => status,
            };
            is_open |= !matches!(status, Status::Success | Status::Failure);
            match status {
                Status::Failure => continue,
                _ if is_open => output.append(&self.alternatively(|walker| walker.block(body, input))),
                _ => output.append(&self.block(body, input)),
            }
            if status == Status::Success {
                break;
            }
        }
        if is_open {
            self.flow.status = Status::Unknown;
        }
        output
    }

    pub fn if_branches(&mut self, scripts: &[Script], input: &Value) -> Value {
        let arms = scripts.chunks(2).filter_map(|arm| Some((arm.first().filter(|_| arm.len() == 2), arm.last()?)));
        let test = |walker: &mut Self, condition: Option<&Script>| {
            walker.flow.status = Status::Success;
            condition.map(|script| walker.block(script, input)).unwrap_or_default()
        };
        self.choose(arms, scripts.len() % 2 == 1, test, input)
    }

    pub fn case_branches(&mut self, subject: &[Piece], arms: &[Arm], input: &Value) -> Value {
        let mut subject = self.single(subject);
        subject.marks.inexact |= arms.iter().any(|arm| arm.falls_through);
        let test = |walker: &mut Self, patterns: &Vec<Word>| {
            let mut status = Status::Failure;
            for pattern in patterns {
                status = status.or(conditions::matches(&subject, &walker.single(pattern)));
            }
            walker.tested(status);
            Value::default()
        };
        let takes_any = |pattern: &Word| matches!(pattern.as_slice(), [Piece::Bare(text)] if text == "*");
        let covers_all = arms.iter().flat_map(|arm| &arm.patterns).any(takes_any);
        self.choose(arms.iter().map(|arm| (&arm.patterns, &arm.body)), covers_all, test, input)
    }

    fn round(&mut self, body: &Script, input: &Value) -> Value {
        self.until_end_of(Leaving::Round, |walker| walker.block(body, input))
    }

    /// One walk for any number of rounds.
    fn open_rounds(&mut self, body: &Script, input: &Value) -> Value {
        let (outer, mark) = (std::mem::replace(&mut self.flow.in_open_loop, true), self.scope.mark());
        let output = self.round(body, input);
        self.flow.in_open_loop = outer;
        self.may_not_have_left();
        self.scope.distrust(mark);
        output
    }

    /// How much of its arguments the script has used up.
    fn arguments_used(&self) -> (Option<usize>, Option<Value>) {
        (self.arguments.as_ref().map(Vec::len), self.scope.get(OPTIONS_TAKEN).cloned())
    }

    pub fn while_loop(&mut self, condition: &Script, body: &Script, is_until: bool, input: &Value) -> Value {
        let rounds = |walker: &mut Self| {
            let mut output = Value::default();
            for _ in 0..MOST_ROUNDS {
                let used = walker.arguments_used();
                output.append(&walker.block(condition, input));
                match if is_until { walker.flow.status.negated() } else { walker.flow.status } {
                    Status::Failure => return output,
                    Status::Success => output.append(&walker.round(body, input)),
                    Status::Unknown | Status::Assumed => break,
                }
                if walker.flow.leaving.is_some() {
                    return output;
                }
                if walker.arguments_used() == used {
                    break;
                }
            }
            output.append(&walker.perhaps(|walker| walker.open_rounds(body, input)));
            output
        };
        self.whole_loop(is_endless(condition, is_until), rounds)
    }

    pub fn for_loop(&mut self, name: &str, words: &[Word], body: &Script, input: &Value) -> Value {
        let mut values: Vec<_> = words.iter().flat_map(|word| self.fields(word)).collect();
        let has_no_rounds = values.is_empty() && self.source.is_script() && self.arguments.is_some();
        let is_over_arguments =
            matches!(words, [word] if word.iter().any(|it| matches!(it, Piece::Variable { name, .. } if name == "@")));
        if !(has_no_rounds && is_over_arguments) {
            values.extend(values.is_empty().then(Value::some_name));
        }
        self.whole_loop(is_endless_header(words), |walker| {
            let mut output = Value::default();
            for value in values {
                // Each round starts in the same folder: `cd "$d"; …; cd ..` goes wrong on a guess about `$d`.
                let (folder, is_one) = (walker.folder(), value.is_exact() && !value.marks.glob);
                walker.scope.set(name, value);
                output.append(&if is_one { walker.round(body, input) } else { walker.open_rounds(body, input) });
                if !walker.spend(folder.len()) {
                    break;
                }
                walker.scope.set(FOLDER, Value::of(folder));
                if walker.flow.leaving.is_some() {
                    break;
                }
            }
            output
        })
    }

    /// A loop that never ends or pauses, and leaves a job running in each round, soon takes every process there is.
    fn whole_loop(&mut self, is_endless: bool, rounds: impl FnOnce(&mut Self) -> Value) -> Value {
        let before = self.jobs;
        let output = self.until_end_of(Leaving::Loop, rounds);
        self.flow.status = Status::Assumed;
        if is_endless && self.jobs.started > before.started && self.jobs.pauses == before.pauses {
            self.effect(Effect::ForkBomb);
        }
        output
    }
}
