//! Example maps that a person can start from.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Starter {
    pub id: &'static str,
    pub text: &'static str,
}

macro_rules! starter {
    ($id:literal) => {
        Starter { id: $id, text: include_str!(concat!("../../../examples/maps/", $id, ".toml")) }
    };
}

pub const ALL: &[Starter] = &[starter!("refunds"), starter!("design-system"), starter!("git-habits")];

/// A map with one harmless rule, and comments that show the way.
pub const BLANK: Starter = Starter { id: "blank", text: include_str!("../maps/blank.toml") };

impl Starter {
    /// The map's text under another id.
    pub fn with_id(&self, id: &str) -> String {
        self.text.replacen(&format!("id = \"{}\"", self.id), &format!("id = {}", toml_edit::Value::from(id)), 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::map;
    use crate::map::{Source, examples};

    #[test]
    fn every_starter_loads_under_a_new_id_and_each_rule_passes_examples_of_both_kinds() {
        for starter in ALL.iter().chain([&BLANK]) {
            let map = map::read("a.toml", &starter.with_id("mine"), Source::User).unwrap();
            assert_eq!(map.id, "mine");
            assert!(map.rules.iter().all(|rule| !rule.breaks.is_empty() && !rule.holds.is_empty()), "{}", starter.id);
            assert_eq!(examples::run(&map).into_iter().find(examples::Trial::failed), None);
        }
    }
}
