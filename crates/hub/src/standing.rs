//! Changes to grants, pause and away. None of them can be asked for over the socket: a command makes its own, and
//! only tells the hub to read the file again.

use handrail_home::standing::{ExactAction, Grant, Span, Standing};
use handrail_home::{Home, SignedDuration, Timestamp};
use handrail_hub_wire::Question;
use handrail_journal::{Event, Journal};

use crate::asks::check_approval;
use crate::{AskView, Error, Room};

/// Each check that breaks a rule reads them all.
const MOST_GRANTS: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum GrantScope {
    /// This exact action, in this folder.
    Action,
    /// Every action in the project that breaks the same rules.
    Rule,
}

#[derive(Clone, Debug, PartialEq, serde::Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "StandingChange"))]
#[serde(tag = "change", rename_all = "snake_case")]
pub enum Change {
    /// Approves an ask, and others like it in its project, for some minutes, or always.
    Grant {
        ask: String,
        scope: GrantScope,
        minutes: Option<u16>,
    },
    Revoke {
        grant: String,
    },
    Pause {
        minutes: u16,
    },
    Resume,
    Away {
        away: bool,
    },
    /// Declines the offer to soften a rule, given as `map/rule`.
    KeepAsking {
        rule: String,
    },
}

impl Change {
    /// Journals and saves it.
    pub(crate) fn make(
        &self,
        home: &Home,
        by: &str,
        find_ask: impl Fn(&str) -> Result<Question, Error>,
        record: impl FnOnce(&Event) -> handrail_home::Result<()>,
    ) -> Result<Standing, Error> {
        let (_turn, mut standing) = (Standing::lock(home)?, Standing::load(home, Timestamp::now())?);
        let change = self.apply(&mut standing, by, find_ask)?;
        let recorded = record(&Event::Standing { by: by.to_owned(), change });
        // Turning a guard back on must work even when the journal does not.
        if self.loosens() {
            recorded?;
        }
        standing.save(home)?;
        Ok(standing)
    }

    /// For a program other than the hub. A grant needs its ask, as it was shown in `room`.
    pub fn make_outside(&self, home: &Home, by: &str, shown: Option<(&AskView, Room)>) -> Result<Standing, Error> {
        let find_ask = |id: &str| {
            let (ask, room) = shown.ok_or_else(|| Error::NoSuchAsk(id.to_owned()))?;
            check_approval(ask, room).map(|()| ask.question.clone())
        };
        self.make(home, by, find_ask, |event| Journal::new(home).append(event))
    }

    fn loosens(&self) -> bool {
        matches!(self, Self::Grant { .. } | Self::Pause { .. })
    }

    /// Gives the words for the journal.
    fn apply(
        &self,
        standing: &mut Standing,
        by: &str,
        find_ask: impl Fn(&str) -> Result<Question, Error>,
    ) -> Result<String, Error> {
        Ok(match self {
            Self::Grant { ask, scope, minutes } => grant(standing, &find_ask(ask)?, by, *scope, *minutes)?,
            Self::Revoke { grant } => {
                standing.grants.retain(|standing| standing.id != *grant);
                format!("revoked grant {grant}")
            }
            Self::Pause { minutes } => {
                standing.pause = Some(starting_now(Some(*minutes)));
                format!("paused for {minutes} minutes")
            }
            Self::Resume => {
                standing.pause = None;
                "resumed".into()
            }
            Self::Away { away } => {
                standing.away = *away;
                if *away { "went away" } else { "came back" }.into()
            }
            Self::KeepAsking { rule } => {
                standing.keep_asking.push(rule.clone());
                format!("chose to keep asking for {rule}")
            }
        })
    }
}

fn grant(
    standing: &mut Standing,
    question: &Question,
    by: &str,
    scope: GrantScope,
    minutes: Option<u16>,
) -> Result<String, Error> {
    if !question.can_be_granted || !question.asking().all(|finding| finding.can_be_granted()) {
        return Err(Error::CannotBeGranted);
    }
    if standing.grants.len() >= MOST_GRANTS {
        return Err(Error::TooManyGrants);
    }
    let folder = question.action.cwd.as_ref().unwrap_or(&question.project);
    let action = (scope == GrantScope::Action).then(|| ExactAction::new(&question.digest, &question.action, folder));
    let mut granted = Vec::new();
    for finding in question.asking() {
        // Another of the ask's rules may have a grant already, and one for always must not become a shorter one.
        let is_same = |grant: &Grant| grant.is_for(finding, &question.project) && grant.action == action;
        if standing.grants.iter().any(|grant| is_same(grant) && grant.span.until.is_none()) {
            continue;
        }
        standing.grants.retain(|grant| !is_same(grant));
        let id = handrail_home::new_id();
        granted.push(format!("{} (grant {id})", finding.key()));
        standing.grants.push(Grant {
            id,
            source: finding.source,
            map: finding.map.clone(),
            rule: finding.rule.clone(),
            text: finding.text.clone(),
            project: question.project.clone(),
            by: by.to_owned(),
            span: starting_now(minutes),
            action: action.clone(),
        });
    }
    let how_long = minutes.map_or_else(|| "always".to_owned(), |minutes| format!("for {minutes} minutes"));
    let what = action.map_or_else(|| "every action".to_owned(), |_| format!("the action of check {}", question.id));
    Ok(format!("granted {} in {} {how_long}, for {what}", granted.join(", "), question.project))
}

fn starting_now(minutes: Option<u16>) -> Span {
    let from = Timestamp::now();
    let after = |minutes: u16| from.checked_add(SignedDuration::from_mins(minutes.into())).unwrap_or(from);
    Span { from, until: minutes.map(after) }
}
