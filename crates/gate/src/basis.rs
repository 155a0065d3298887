//! What a decision rests on besides the action: the text of scripts, the work that is at stake, and where tools point.
//! An approval covers the action only while these stay as they were.

use std::collections::HashSet;

use handrail_analysis::{Facts, Need};
use handrail_base::{Ignore, digest};
use handrail_home::Home;

#[derive(Default)]
pub(crate) struct Basis {
    needs: Vec<Need>,
    facts: Facts,
}

impl Basis {
    pub fn of(fetched: HashSet<Need>, Facts { scripts, settings, losses, .. }: Facts) -> Self {
        let needs =
            fetched.into_iter().filter(|need| matches!(need, Need::Script(_) | Need::Setting(_) | Need::Loss(_)));
        Self { needs: needs.collect(), facts: Facts { scripts, settings, losses, ..Facts::default() } }
    }

    /// `None` if it rests on nothing.
    pub fn digest(&self) -> Option<String> {
        let Facts { scripts, settings, losses, .. } = &self.facts;
        let is_empty = scripts.values().all(Option::is_none)
            && settings.values().all(Option::is_none)
            && losses.values().all(Result::is_err);
        (!is_empty).then(|| digest::of_bytes(format!("{scripts:?} {settings:?} {losses:?}").as_bytes()))
    }

    /// Looks at the machine again, and says what is no longer the same.
    pub fn change(&self, home: &Home) -> Option<&'static str> {
        let mut now = Facts::default();
        for need in &self.needs {
            handrail_facts::fetch(home, need, &mut now).ignore("a fact that is missing counts as changed");
        }
        if now.scripts != self.facts.scripts {
            Some("a script that it runs has changed since the user was asked")
        } else {
            (now != self.facts).then_some("what is at stake has changed since the user was asked")
        }
    }
}
