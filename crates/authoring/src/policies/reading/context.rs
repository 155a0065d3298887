//! What a sentence stands under, and the passages that it makes there.

use super::wording::{Force, PROHIBITIONS};
use super::words::{Words, is_in};
use super::{sentences, wording};

/// In such a section an order is a step to follow.
const HOW_TO: &str = "command commands build building setup set_up install installation installing getting_started \
                      quick_start quickstart usage running overview roadmap todo steps example examples \
                      troubleshooting prerequisites releasing debugging scripts how_to adding resources features";
pub const NORMS: &str = "rule rules style convention conventions guideline guidelines policy practices standards \
                         principles requirements requirement constraints";
/// Such a section lists what there is.
const INVENTORIES: &str = "stack architecture structure layout context dependencies tools technologies files issues";
const TICKS: &str = "✅✓✔\u{fe0f} ";
const CROSSES: [char; 5] = ['❌', '✗', '✘', '🚫', '⛔'];

#[derive(Clone, Debug, PartialEq)]
pub struct Passage {
    pub text: String,
    pub section: Option<String>,
    pub is_rule: bool,
    /// A sentence after it that says what to do instead.
    pub fix: Option<String>,
}

#[derive(Clone, Default)]
pub struct Context {
    pub section: Option<String>,
    /// What each sentence here completes, as "Never:" or "When you open an issue:".
    pub lead_in: Option<String>,
    /// The lead-in makes a rule of whatever follows it.
    pub binds: bool,
    pub is_how_to: bool,
    pub is_numbered: bool,
    /// The document's title says that it contains rules.
    pub is_rulebook: bool,
}

impl Context {
    pub fn under(&self, heading: &str) -> Self {
        let name =
            heading.trim_end_matches(':').trim_start_matches(|it: char| !it.is_alphanumeric() && !"`.".contains(it));
        let (words, section) = (Words::of(name), Some(name.to_owned()).filter(|name| !name.is_empty()));
        let own = wording::is_directive(&words).then(|| format!("{name}:"));
        let lead_in = own.or_else(|| wording::lead_in_of(&words).map(str::to_owned));
        let binds = lead_in.is_some();
        Self {
            section: if binds { self.section.clone().or(section) } else { section },
            lead_in,
            binds,
            is_how_to: words.has(HOW_TO) && !words.has(NORMS),
            is_numbered: false,
            is_rulebook: self.is_rulebook,
        }
    }

    pub fn expects_rules(&self) -> bool {
        let section = Words::of(self.section.as_deref().unwrap_or_default());
        (self.is_rulebook || section.has(NORMS)) && !section.has(INVENTORIES)
    }

    pub fn is_rule(&self, sentence: &str) -> bool {
        let names_norms = || self.section.as_deref().is_some_and(|section| Words::of(section).has(NORMS));
        match wording::force(sentence) {
            Force::Marked => true,
            Force::Order => !self.is_how_to,
            Force::Step => !self.is_how_to && (!self.is_numbered || names_norms()),
            Force::None => false,
        }
    }

    pub fn passage(&self, text: String, is_rule: bool) -> Passage {
        Passage { text, section: self.section.clone(), is_rule, fix: None }
    }

    /// The sentences of one line or item. One that only completes its neighbour is kept with it.
    pub fn add(&self, line: &str, found: &mut Vec<Passage>) {
        let first = found.len();
        for (index, sentence) in sentences::split(line).into_iter().enumerate() {
            let words = Words::of(&sentence);
            // It only introduces a piece of code, without which it says nothing.
            let is_caption = sentence.ends_with(':') && words.count() < 4;
            let is_rule = (self.is_rule(&sentence) || (self.binds && index == 0)) && !is_caption;
            let qualifies = words.opens_with("exception exceptions except unless otherwise the_only_exception")
                || words.has("is_exempt are_exempt");
            let refers_back =
                is_rule && words.all.iter().take(4).any(|word| is_in("it its they them this these", word));
            let sentence = sentence.strip_suffix(':').map(|open| format!("{open}.")).unwrap_or(sentence);
            match found.get_mut(first..).and_then(<[_]>::last_mut) {
                Some(last) if last.is_rule && last.fix.is_none() && says_what_instead(&last.text, &words) => {
                    last.fix = Some(sentence);
                }
                Some(last) if refers_back || (qualifies && last.is_rule) => {
                    (last.text, last.is_rule) = (format!("{} {sentence}", last.text), true);
                }
                _ => found.push(self.passage(self.led_in(&sentence, index), is_rule)),
            }
        }
    }

    fn led_in(&self, sentence: &str, index: usize) -> String {
        let is_crossed = sentence.starts_with(CROSSES);
        let sentence = sentence.trim_start_matches(|sign| TICKS.contains(sign) || CROSSES.contains(&sign));
        let words = Words::of(sentence);
        // "Don't: Don't use it" would read as a double negative.
        let stands_alone = words.opens_with(PROHIBITIONS) || words.opens_with("always no");
        match &self.lead_in {
            Some(_) if self.binds && (stands_alone || index > 0) => sentence.to_owned(),
            Some(lead_in) => format!("{lead_in} {sentence}"),
            None if is_crossed && !wording::forbids(&words) => format!("Not allowed: {sentence}"),
            None => sentence.to_owned(),
        }
    }
}

fn says_what_instead(rule: &str, next: &Words) -> bool {
    let offers = next.opens_with("use") || (next.has("instead") && next.count() > 2);
    offers && wording::forbids(&Words::of(rule)) && !wording::forbids(next)
}
