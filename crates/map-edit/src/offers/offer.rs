//! An offer as it is stored, on a machine and on the server alike.
//!
//! It has no diff. That is derived each time from the map as it then is, so an offer cannot go stale.

use handrail_analysis::Action;
use handrail_base::{digest, redact, text};
use handrail_engine::OverrideVerdict;
use handrail_engine::map::Source;
use jiff::Timestamp;
use serde_json::{Value, json};

use crate::offers::{Reported, example};

const MOST_CASES: usize = 5;
const LONGEST_WORDS: usize = 2000;
const LONGEST_NAME: usize = 200;
const LARGEST_ACTION: usize = 32 << 10;
/// These two bound what an agent in a loop can put before a person.
const MOST_OPEN: usize = 200;
const MOST_OPEN_FOR_A_RULE: usize = 10;

handrail_base::wire! {
    pub struct Offer {
        /// The same for each repeat, so that repeats merge and what was declined stays declined.
        pub id: String,
        pub source: Source,
        pub map: String,
        /// For a project's map: the folder that contains `.handrail`.
        pub project: Option<String>,
        pub subject: OfferSubject,
        /// Why it is made, in a sentence.
        pub why: String,
        /// The newest few, oldest first.
        pub cases: Vec<OfferCase>,
        /// Of all its cases, with those that are no longer kept.
        pub count: u32,
        #[cfg_attr(feature = "ts", ts(type = "string"))]
        #[cfg_attr(feature = "schema", schemars(with = "String", extend("format" = "date-time")))]
        pub opened: Timestamp,
        pub state: OfferState,
        pub decided: Option<OfferDecided>,
    }

    #[serde(tag = "kind")]
    pub enum OfferSubject {
        /// A report on how a rule judged an action. `breaks` is what the reporter says of the action.
        Report { rule: String, verdict: OverrideVerdict, breaks: bool },
        /// `rule` has the keys of a `[[rule]]`. The map is started, with this name, if it is not there.
        NewRule { map_name: String, rule: Value },
    }

    pub struct OfferCase {
        /// Who reported or corrected it.
        pub by: String,
        /// The agent whose action it was.
        pub agent: String,
        pub check: Option<String>,
        /// Of the action.
        #[cfg_attr(feature = "ts", ts(type = "string"))]
        #[cfg_attr(feature = "schema", schemars(with = "String", extend("format" = "date-time")))]
        pub time: Timestamp,
        pub project: String,
        /// What `~` stood for. If left out, it is guessed from the action's folder.
        pub home: Option<String>,
        pub action: Action,
        /// The reason, or the correction.
        pub words: String,
    }

    #[derive(Copy, Eq)]
    pub enum OfferState {
        Open,
        Accepted,
        Declined,
    }

    pub struct OfferDecided {
        pub by: String,
        #[cfg_attr(feature = "ts", ts(type = "string"))]
        #[cfg_attr(feature = "schema", schemars(with = "String", extend("format" = "date-time")))]
        pub time: Timestamp,
        /// What was changed, or why it was declined.
        pub words: Option<String>,
        /// The version of a team's map that it made.
        pub version: Option<u32>,
        /// That version waits for an editor.
        pub is_draft: bool,
    }

    /// What became of an offer that was put in an inbox.
    #[derive(Copy, Eq)]
    pub enum OfferPut {
        New,
        /// It joined an open offer.
        Merged,
        /// It was accepted before.
        Accepted,
        /// It was declined before, and does not come back.
        Declined,
        /// Too many are open, in all or for its rule.
        Full,
    }
}

impl Offer {
    /// Offers with the same `key`, for one map, are one offer. `rule` is a JSON object with the keys of a `[[rule]]`:
    /// its `id` is made unique, and its `breaks` and `holds` are actions, which are redacted and cut here.
    pub fn new_rule(
        key: &str,
        source: Source,
        (map, map_name): (&str, &str),
        mut rule: Value,
        why: &str,
        cases: Vec<OfferCase>,
        now: Timestamp,
    ) -> Self {
        redact::json(&mut rule);
        let subject = OfferSubject::NewRule { map_name: map_name.to_owned(), rule };
        Self::new(json!(["new", source, map, key]), source, map.to_owned(), subject, why, cases, now)
    }

    pub fn of_report(about: Reported, verdict: OverrideVerdict, case: OfferCase, now: Timestamp) -> Self {
        let Reported { source, project, map, rule, has_fired } = about;
        let is_right = verdict == OverrideVerdict::Right;
        let breaks = has_fired == is_right;
        let action = example::portable(&case.action, &example::place(&case));
        let key = json!(["report", source, project, map, rule, breaks, is_right, action]);
        let why = format!("{map}/{rule} was {}.", verdict.reported());
        let subject = OfferSubject::Report { rule, verdict, breaks };
        Self { project, ..Self::new(key, source, map, subject, &why, vec![case], now) }
    }

    fn new(
        key: Value,
        source: Source,
        map: String,
        subject: OfferSubject,
        why: &str,
        cases: Vec<OfferCase>,
        opened: Timestamp,
    ) -> Self {
        let (id, why) = (super::short(digest::of_json(key)), redacted(why));
        let (project, state, decided) = (None, OfferState::Open, None);
        let mut offer =
            Self { id, source, map, project, subject, why, cases: vec![], count: 0, opened, state, decided };
        cases.into_iter().for_each(|case| offer.add(case.bounded()));
        offer
    }

    /// The id of the rule that it changes, or that it would add.
    pub fn rule(&self) -> &str {
        match &self.subject {
            OfferSubject::Report { rule, .. } => rule,
            OfferSubject::NewRule { rule, .. } => rule.get("id").and_then(Value::as_str).unwrap_or("rule"),
        }
    }

    /// As `map/rule`.
    pub fn key(&self) -> String {
        format!("{}/{}", self.map, self.rule())
    }

    fn add(&mut self, case: OfferCase) {
        let is_same = |known: &OfferCase| {
            known.by == case.by && known.check == case.check && (case.check.is_some() || known.time == case.time)
        };
        let repeated = self.cases.extract_if(.., |known| is_same(known)).count();
        self.count = self.count.saturating_add(u32::from(repeated == 0));
        self.cases.push(case);
        self.cases.drain(..self.cases.len().saturating_sub(MOST_CASES));
    }

    /// What to store, if anything, given the offer with its id and how many are open: in all, and for its rule.
    pub fn join(self, known: Option<Self>, (open, for_rule): (usize, usize)) -> (OfferPut, Option<Self>) {
        match known {
            Some(known) if known.state == OfferState::Declined => (OfferPut::Declined, None),
            Some(known) if known.state == OfferState::Accepted && !self.recurs_after(&known) => {
                (OfferPut::Accepted, None)
            }
            Some(known) if known.state == OfferState::Open => {
                let mut merged = Self { subject: self.subject, why: self.why, ..known };
                self.cases.into_iter().for_each(|case| merged.add(case));
                (OfferPut::Merged, Some(merged))
            }
            _ if open >= MOST_OPEN || for_rule >= MOST_OPEN_FOR_A_RULE => (OfferPut::Full, None),
            _ => (OfferPut::New, Some(self)),
        }
    }

    /// The rule has judged the case wrongly again since it was changed.
    fn recurs_after(&self, accepted: &Self) -> bool {
        let is_later = |case: &OfferCase| accepted.decided.as_ref().is_some_and(|decided| case.time > decided.time);
        matches!(self.subject, OfferSubject::Report { verdict, .. } if verdict != OverrideVerdict::Right)
            && self.cases.iter().any(is_later)
    }

    pub fn settled(self, state: OfferState, by: &str, words: Option<&str>, time: Timestamp) -> Self {
        let words = words.map(redacted).filter(|words| !words.is_empty());
        let decided = OfferDecided { by: by.to_owned(), time, words, version: None, is_draft: false };
        Self { state, decided: Some(decided), ..self }
    }

    /// A decided offer of a new rule, with nothing left of its cases. A rule that was accepted is in its map anyway.
    pub fn without_cases(mut self) -> Self {
        if let (OfferSubject::NewRule { rule, .. }, OfferState::Declined) = (&mut self.subject, self.state) {
            *rule = json!({"id": "forgotten"});
        }
        Self { cases: Vec::new(), ..self }
    }

    /// Why it cannot be decided, if it has been already.
    pub fn closed(&self) -> Option<String> {
        let verb = if self.state == OfferState::Accepted { "accepted" } else { "declined" };
        self.decided.as_ref().map(|decided| format!("{} has already {verb} this offer", decided.by))
    }
}

impl OfferPut {
    /// For whoever reported the case.
    pub fn words(self) -> &'static str {
        match self {
            Self::New => "The case is in the owner's inbox, with a suggested change if one can be derived.",
            Self::Merged => "The same case already waits in the owner's inbox, and this report has joined it.",
            Self::Accepted => "The owner has already accepted a change for this case.",
            Self::Declined => "The owner has declined a change for this case, so it is not offered again.",
            Self::Full => "Too many cases wait in the owner's inbox, so this one was not added.",
        }
    }
}

impl OfferCase {
    fn bounded(self) -> Self {
        let (by, agent) = (text::one_line(&self.by, LONGEST_NAME), text::one_line(&self.agent, LONGEST_NAME));
        let (words, action) = (redacted(&self.words), example::bounded(&self.action, LARGEST_ACTION));
        Self { by, agent, words, action, ..self }
    }
}

fn redacted(words: &str) -> String {
    text::clip(&redact::text(words.trim()), LONGEST_WORDS)
}
