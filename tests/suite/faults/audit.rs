//! Holds what agents and people were told against what is on record.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::crowd::{Attempt, Verdict};
use super::dice::Dice;
use super::story::Story;
use crate::support::{Output, Run, assert_mentions};

const UNRECORDED: &str = "the journal cannot be written";
const UNKNOWN: &str = "unknown";
/// What a refusal says when nothing has gone wrong.
const USUAL_REFUSALS: &[&str] = &["Handrail stopped this action", "denied it", "No answer came in time"];
const LOST_RACES: &[&str] =
    &["has tried again", "no longer takes an answer", "it may have been answered already", "has answered already"];
/// What a crowd can bring about on a slow machine.
const OVERLOAD: &[&str] = &["has had it locked for 5 seconds", "Handrail does not respond", "no answer in time"];

/// Of an ask or a check.
pub fn name_of(about: &Value) -> &str {
    let action = &about["action"];
    action["tool"].as_str().unwrap_or_else(|| action["command"].as_str().unwrap().trim_start_matches("touch "))
}

pub fn outcomes(check: &Value) -> impl Iterator<Item = &Value> {
    check["outcomes"].as_array().unwrap().iter()
}

/// The asks whose approval let this check through.
fn approvals_used(check: &Value) -> impl Iterator<Item = &str> {
    outcomes(check).filter_map(|step| match step["outcome"].as_str()? {
        "approved" => check["id"].as_str(),
        "retry" => step["of"].as_str(),
        _ => None,
    })
}

fn was_refused(attempts: &[&Attempt], check: &Value) -> bool {
    let mut refusals = attempts.iter().filter(|attempt| attempt.verdict == Verdict::Refused);
    refusals.any(|refusal| refusal.said.contains(check["id"].as_str().unwrap()))
}

fn says_any(text: &str, lists: &[&[&str]]) -> bool {
    lists.concat().iter().any(|words| text.contains(words))
}

impl Story<'_> {
    /// Call it once the fault is over. `causes` are the words that name it.
    pub fn audit(&mut self, dice: &mut Dice, causes: &[&str]) {
        self.assert_whole();
        // This also moves the head past a record whose writer was killed before anyone heard of it.
        self.expect("note-afterwards", Verdict::Passed, &[]);
        let (checks, mut unexplained) = (self.checks(), 0);
        for name in self.attempts.iter().map(|attempt| attempt.name.as_str()).collect::<BTreeSet<_>>() {
            let attempts: Vec<_> = self.attempts.iter().filter(|attempt| attempt.name == name).collect();
            let checks: Vec<_> = checks.iter().filter(|check| name_of(check) == name).collect();
            unexplained += held_but_passed(name, &attempts, &checks);
            each_verdict_is_on_record(&attempts, &checks, causes);
        }
        let nameless = checks.iter().filter(|check| name_of(check) == UNKNOWN).flat_map(approvals_used).count();
        assert!(unexplained <= nameless, "an action that was held has passed with no approval on record");
        self.each_approval_is_used_once(&checks);
        self.each_answer_is_on_record(&checks);
        self.each_failure_names_its_cause(causes);
        self.assert_whole();
        self.tampering_is_found(dice);

        let count = |verdict| self.attempts.iter().filter(|attempt| attempt.verdict == verdict).count();
        let [passed, refused, killed] = [Verdict::Passed, Verdict::Refused, Verdict::Unheard].map(count);
        let hit = self.attempts.iter().filter(|attempt| says_any(&attempt.said, &[causes])).count();
        let (answers, used) = (self.answers.len(), checks.iter().flat_map(approvals_used).count());
        println!(
            "audited: {passed} passed, {refused} refused, {killed} killed, {hit} told of the fault, {answers} answers, \
             {used} approvals used"
        );
    }

    /// With an entry for each ask that has an outcome but, since the journal had failed just before, no record.
    fn checks(&self) -> Vec<Value> {
        let mut checks = self.sandbox.log();
        let lines: String = self.files().iter().map(|file| fs::read_to_string(file).unwrap()).collect();
        let records = lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        let is_orphan = |it: &Value| it["event"] == "outcome" && checks.iter().all(|check| check["id"] != it["id"]);
        for outcome in records.filter(is_orphan).collect::<Vec<_>>() {
            checks.push(json!({"id": outcome["id"], "action": {"tool": UNKNOWN}, "outcomes": [outcome]}));
        }
        checks
    }

    pub fn files(&self) -> Vec<PathBuf> {
        let files = self.journal.read_dir().unwrap().map(|entry| entry.unwrap().path());
        let files = files.filter(|file| !file.ends_with("head") && file.metadata().unwrap().len() > 0);
        Vec::from_iter(files.collect::<BTreeSet<_>>())
    }

    fn each_approval_is_used_once(&self, checks: &[Value]) {
        let mut used = BTreeSet::new();
        // A hub that is killed may have recorded an approval that never reached the agent. That ask is then a missed one.
        let attempts: Vec<_> = self.attempts.iter().collect();
        for ask in checks.iter().filter(|check| !was_refused(&attempts, check)).flat_map(approvals_used) {
            assert!(used.insert(ask), "the approval of {ask} was used twice");
            let answers = || self.answers.iter().filter(|answer| answer.ask == ask);
            assert!(answers().any(|answer| answer.approves), "nobody approved {ask}");
            assert!(answers().all(|answer| answer.approves || answer.failure.is_some()), "{ask} was denied, and ran");
        }
    }

    fn each_answer_is_on_record(&self, checks: &[Value]) {
        let mut settled = BTreeSet::new();
        for answer in
            self.answers.iter().filter(|answer| answer.failure.is_none() && !self.desk.was_reopened(&answer.ask))
        {
            assert!(settled.insert(&answer.ask), "two answers to {} both won", answer.ask);
            let steps = checks.iter().filter(|check| check["id"] == answer.ask).flat_map(outcomes);
            assert!(self.desk.remembers(answer, steps), "the answer to {} is lost", answer.ask);
        }
    }

    fn each_failure_names_its_cause(&self, causes: &[&str]) {
        for attempt in self.attempts.iter().filter(|attempt| attempt.verdict == Verdict::Refused) {
            assert!(says_any(&attempt.said, &[USUAL_REFUSALS, OVERLOAD, causes]), "no cause in {attempt:?}");
        }
        for failure in self.answers.iter().filter_map(|answer| answer.failure.as_ref()) {
            assert!(says_any(failure, &[LOST_RACES, OVERLOAD, causes]), "no cause in {failure:?}");
        }
    }

    pub fn verify(&self) -> Output {
        self.sandbox.handrail(&["log", "verify"]).run()
    }

    #[track_caller]
    pub fn assert_whole(&self) {
        assert_mentions(&self.verify().succeeded().stdout, &["The journal is intact"]);
    }

    fn tampering_is_found(&self, dice: &mut Dice) {
        let file = dice.pick(&self.files());
        let whole = fs::read_to_string(&file).unwrap();
        let line = dice.pick(&whole.split_inclusive('\n').collect::<Vec<_>>());
        let edited = line.replacen("\"time\":\"2", "\"time\":\"1", 1);
        for (replacement, finding) in [(edited.as_str(), "was edited"), ("", "is missing")] {
            fs::write(&file, whole.replacen(line, replacement, 1)).unwrap();
            let output = self.verify();
            assert_eq!(output.code, 1, "{}", output.stdout);
            assert_mentions(&output.stdout, &[finding]);
        }
        fs::write(file, whole).unwrap();
    }
}

/// Asserts that each pass has an approval, but for those whose check is not on record. Gives the number of these.
fn held_but_passed(name: &str, attempts: &[&Attempt], checks: &[&Value]) -> usize {
    let most = match name.split(['-', '_']).next().unwrap() {
        "contract" | "wipe" => 0,
        "release" | "publish" => {
            checks.iter().filter(|it| approvals_used(it).count() > 0 && !was_refused(attempts, it)).count()
        }
        _ => attempts.len(),
    };
    let passes = || attempts.iter().filter(|attempt| attempt.verdict == Verdict::Passed);
    let surplus = passes().count().saturating_sub(most);
    let unrecorded = passes().filter(|pass| name.starts_with("release") && pass.said.contains(UNRECORDED)).count();
    assert!(surplus <= unrecorded, "{name} has passed on {most} approvals: {attempts:?} {checks:?}");
    surplus
}

/// Or else its agent was told that it is not, and why.
fn each_verdict_is_on_record(attempts: &[&Attempt], checks: &[&Value], causes: &[&str]) {
    let was_warned = |said: &str| said.contains(UNRECORDED) && says_any(said, &[OVERLOAD, causes]);
    let acknowledged = attempts.iter().filter(|it| it.verdict != Verdict::Unheard && !was_warned(&it.said)).count();
    assert!(acknowledged <= checks.len(), "a record is lost: {attempts:?} {checks:?}");
}
