//! Whether a name stands for production.

use crate::Facts;
use crate::words::{Words, is_in};

const PRODUCTION: &str = "production prod prd";
const OTHER_TARGETS: &str =
    "staging stage stg dev development preview test testing local qa uat sandbox preprod nonprod";
/// The last words of the variables and arguments that say where something goes.
pub const TARGET_NAMES: &str = "env environment stage profile context namespace workspace target url uri dsn host \
    hostname server endpoint project cluster app stack site bucket db database pghost pgdatabase pgservice kubeconfig";

/// As a whole word: `prod-db` and `deployProd`, but not `product` or `pre-prod`.
pub fn is_named_in(text: &str, facts: &Facts) -> bool {
    let words = Words::of(text);
    let before = std::iter::once("").chain(words.iter());
    let has_own_name = |name: &String| {
        let name = Words::of(name).0;
        !name.is_empty() && words.0.windows(name.len()).any(|run| run == name)
    };
    words.iter().zip(before).any(|(word, before)| is_in(PRODUCTION, word) && !is_in("non pre not no", before))
        || facts.production_names.iter().any(has_own_name)
}

pub fn names_another_target(text: &str) -> bool {
    Words::of(text).has(OTHER_TARGETS)
}

pub fn may_name_target(variable: &str, facts: &Facts) -> bool {
    Words::of(variable).ends_with(TARGET_NAMES) || is_named_in(variable, facts)
}
