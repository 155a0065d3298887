//! All that agents and people did in one round, and were told.

use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use serde_json::Value;

use super::audit::name_of;
use super::crowd::{Attempt, Crowd, Hook, LONG_WAIT, Verdict};
use super::desk::{Answer, Desk};
use super::dice::Dice;
use crate::support::{Sandbox, assert_mentions, eventually};

/// Approved after its wait had ended, so that a crowd's retries race for the one pass.
const RETRIED: &str = "release-retried";
/// Nobody but the test answers it.
const KEPT: &str = "release-kept";

pub struct Story<'a> {
    pub sandbox: &'a Sandbox,
    pub desk: Desk<'a>,
    pub journal: PathBuf,
    pub attempts: Vec<Attempt>,
    pub answers: Vec<Answer>,
}

/// An ask that stays open through a fault.
pub struct Kept {
    hook: Hook,
    pub ask: Value,
}

impl<'a> Story<'a> {
    pub fn at_terminal(sandbox: &'a Sandbox) -> Self {
        Self::new(sandbox, Desk::Terminal(sandbox), &sandbox.home.join(".handrail"))
    }

    pub fn new(sandbox: &'a Sandbox, desk: Desk<'a>, root: &Path) -> Self {
        let journal = root.join("journal");
        let mut story = Self { sandbox, desk, journal, attempts: Vec::new(), answers: Vec::new() };
        story.approve_late(RETRIED);
        story
    }

    pub fn approve_late(&mut self, name: &str) {
        self.expect(name, Verdict::Refused, &["No answer came in time"]);
        assert_eq!(self.answer(&self.await_ask(name), true), None);
    }

    pub fn await_ask(&self, name: &str) -> Value {
        eventually(&format!("the ask for {name}"), || self.desk.asks().into_iter().find(|ask| name_of(ask) == name))
    }

    /// One hook, which waits for no answer.
    #[track_caller]
    pub fn expect(&mut self, name: &str, verdict: Verdict, saying: &[&str]) {
        self.hear(Hook::start(self.sandbox, name, "0"), verdict, saying);
    }

    #[track_caller]
    fn hear(&mut self, hook: Hook, verdict: Verdict, saying: &[&str]) {
        let attempt = hook.finish();
        assert_eq!(attempt.verdict, verdict, "{attempt:?}");
        assert_mentions(&attempt.said, saying);
        self.attempts.push(attempt);
    }

    /// Gives what went wrong.
    pub fn answer(&mut self, ask: &Value, approves: bool) -> Option<String> {
        self.answers.push(self.desk.answer(ask, approves));
        self.answers.last().unwrap().failure.clone()
    }

    pub fn keep_an_ask_open(&self) -> Kept {
        let name = format!("{KEPT}-{}-{}", self.attempts.len(), self.desk.asks().len());
        Kept { hook: Hook::start(self.sandbox, &name, "600"), ask: self.await_ask(&name) }
    }

    #[track_caller]
    pub fn expect_refusal(&mut self, kept: Kept, cause: &str) {
        self.hear(kept.hook, Verdict::Refused, &[cause]);
    }

    #[track_caller]
    pub fn approve(&mut self, kept: Kept) {
        assert_eq!(self.answer(&kept.ask, true), None);
        self.hear(kept.hook, Verdict::Passed, &[]);
    }

    /// A whole ask, as proof that all works again.
    #[track_caller]
    pub fn ask_and_approve(&mut self) {
        let name = format!("release-{}", self.attempts.len());
        self.approve(Kept { hook: Hook::start(self.sandbox, &name, LONG_WAIT), ask: self.await_ask(&name) });
    }

    /// Calls `fault` while a crowd is at work and its asks are being answered.
    pub fn crowd(&mut self, dice: &mut Dice, fault: impl FnOnce(&mut Crowd, &mut Dice)) {
        let (desk, mut answer_dice) = (&self.desk, dice.split());
        let (attempts, answers) = std::thread::scope(|scope| {
            let (going_on, over) = mpsc::channel::<()>();
            let answering = scope.spawn(move || {
                let mut answers = Vec::new();
                while over.recv_timeout(Duration::from_millis(20)) == Err(RecvTimeoutError::Timeout) {
                    answers.extend(race_to_answer(desk, &mut answer_dice));
                }
                answers
            });
            let mut crowd = Crowd::start(self.sandbox, &self.journal, RETRIED, dice);
            fault(&mut crowd, dice);
            let attempts = crowd.finish();
            drop(going_on);
            (attempts, answering.join().unwrap())
        });
        self.attempts.extend(attempts);
        self.answers.extend(answers);
    }
}

/// Gives a few asks two answers each, all at once.
fn race_to_answer(desk: &Desk, dice: &mut Dice) -> Vec<Answer> {
    let asks: Vec<_> = desk.asks().into_iter().filter(|ask| !name_of(ask).starts_with(KEPT)).take(6).collect();
    std::thread::scope(|scope| {
        let choices = [[true, true], [true, true], [true, false], [false, false]];
        let race = |ask| dice.pick(&choices).map(|approves| scope.spawn(move || desk.answer(ask, approves)));
        let racers: Vec<_> = asks.iter().flat_map(race).collect();
        racers.into_iter().map(|racer| racer.join().unwrap()).collect()
    })
}
