//! What `handrail status` says of judged rules.

use std::io;
use std::io::Write;

use handrail_gate::Readiness;
use handrail_gate::listing::ListedMap;
use handrail_home::Home;
use handrail_hub_wire::judging::Line;
use serde::Serialize;

use crate::terminal;
use crate::terminal::{Sign, YELLOW, counted};

#[derive(Serialize)]
pub struct JudgedRules {
    active: usize,
    instant_only: usize,
    inactive: usize,
    untrusted: usize,
    /// Why the active ones cannot be judged now.
    out_of_reach: Option<String>,
}

impl JudgedRules {
    pub fn among(home: &Home, maps: &[ListedMap]) -> Self {
        let count = |wanted| maps.iter().flat_map(|map| &map.rules).filter(|it| it.readiness == Some(wanted)).count();
        let active = count(Readiness::Active);
        Self {
            active,
            instant_only: count(Readiness::InstantOnly),
            inactive: count(Readiness::Inactive),
            untrusted: count(Readiness::Untrusted),
            out_of_reach: (active > 0).then(|| Line::open(&home.run()).err()).flatten().map(|why| why.to_string()),
        }
    }

    pub fn show(&self, out: &mut impl Write) -> io::Result<()> {
        let (warning, idle) = (terminal::paint(YELLOW, "!"), Sign::Idle.to_string());
        let active = match &self.out_of_reach {
            Some(why) => (self.active, &warning, format!("cannot be judged. {why}")),
            None => (self.active, &Sign::Good.to_string(), "active".to_owned()),
        };
        let lines = [
            active,
            (self.instant_only, &idle, "instant check only, since no judge is set up".to_owned()),
            (self.inactive, &idle, "inactive, since no judge is set up. `handrail judge set` adds one".to_owned()),
            (self.untrusted, &idle, "inactive until you run `handrail trust` in this project".to_owned()),
        ];
        for (count, sign, words) in lines.into_iter().filter(|(count, ..)| *count > 0) {
            writeln!(out, "{sign} {}: {words}.", counted(count, "judged rule"))?;
        }
        Ok(())
    }
}
