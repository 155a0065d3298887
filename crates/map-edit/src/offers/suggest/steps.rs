//! The small changes to a rule of which a suggestion is made.

use handrail_analysis::Kind;
use handrail_engine::map::{Access, Response, Rule, Selectors};

/// CEL, and what it is true of in words.
#[derive(Clone)]
pub struct Clause {
    pub source: String,
    pub words: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum List {
    Tools,
    Programs,
    Paths,
    Hosts,
    Effects,
}

impl List {
    /// The broadest first.
    pub const ALL: [Self; 5] = [Self::Effects, Self::Programs, Self::Tools, Self::Hosts, Self::Paths];

    /// Its key in a rule, and what one entry of it is.
    pub fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Tools => ("tools", "every call of"),
            Self::Programs => ("programs", "the program"),
            Self::Paths => ("paths", "the path"),
            Self::Hosts => ("hosts", "the host"),
            Self::Effects => ("effects", "the effect"),
        }
    }

    pub fn of(self, selectors: &Selectors) -> Vec<String> {
        self.inside(&mut selectors.clone()).clone()
    }

    fn inside(self, selectors: &mut Selectors) -> &mut Vec<String> {
        match self {
            Self::Tools => &mut selectors.tools,
            Self::Programs => &mut selectors.programs,
            Self::Paths => &mut selectors.paths,
            Self::Hosts => &mut selectors.hosts,
            Self::Effects => &mut selectors.effects,
        }
    }
}

#[derive(Clone)]
pub enum Step {
    Unless(Clause),
    Also(Clause),
    /// An instant check no longer passes it, so it goes to the judge.
    Doubt(Clause),
    Exclude(List, String),
    Include(List, String),
    On(Kind),
    ReadsAndWrites,
    Respond(Response),
    EndLearning,
}

impl Step {
    fn apply(&self, rule: &mut Rule) {
        match self {
            Self::Unless(clause) => rule.when = Some(unless(rule.when.as_deref(), clause)),
            Self::Also(Clause { source, .. }) => {
                rule.when = rule.when.as_deref().map(|when| format!("{}\n  || ({source})", grouped(when, &["?"])));
            }
            Self::Doubt(clause) => {
                if let Some(complies) = rule.instant.as_mut().and_then(|instant| instant.complies.as_mut()) {
                    *complies = unless(Some(complies), clause);
                }
            }
            Self::Exclude(list, pattern) => list.inside(&mut rule.selectors).push(format!("!{pattern}")),
            Self::Include(list, pattern) => list.inside(&mut rule.selectors).push(pattern.clone()),
            Self::On(kind) => rule.selectors.on.push(*kind),
            Self::ReadsAndWrites => rule.selectors.access = Access::Any,
            Self::Respond(response) => (rule.response, rule.grantable) = (*response, false),
            Self::EndLearning => rule.learning = false,
        }
    }

    fn words(&self) -> String {
        match self {
            Self::Unless(Clause { words, .. }) => format!("make an exception for {words}"),
            Self::Also(Clause { words, .. }) => format!("also catch {words}"),
            Self::Doubt(Clause { words, .. }) => format!("leave {words} to the judge"),
            Self::Exclude(List::Programs, pattern) => format!("leave out every `{pattern}` command"),
            Self::Exclude(list, pattern) => format!("leave out {} {pattern}", list.names().1),
            Self::Include(list, pattern) => format!("also cover {} {pattern}", list.names().1),
            Self::On(kind) => format!("also cover `{}` actions", kind.name()),
            Self::ReadsAndWrites => "cover both reads and writes".to_owned(),
            Self::Respond(response) => format!("soften the whole rule to `{}`", response.name()),
            Self::EndLearning => "end the rule's trial, so that it applies".to_owned(),
        }
    }
}

pub fn applied(rule: &Rule, steps: &[Step]) -> Rule {
    let mut rule = rule.clone();
    steps.iter().for_each(|step| step.apply(&mut rule));
    rule
}

pub fn summary(steps: &[Step], breaks: bool) -> String {
    let example =
        format!("keep the case as an example of what {}.", if breaks { "breaks the rule" } else { "is fine" });
    let steps: String = steps.iter().map(|step| step.words() + ", ").collect();
    let words = if steps.is_empty() { example } else { format!("{steps}and {example}") };
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Those of `steps` that are needed, if all together are enough. The earlier ones are the first to go.
pub fn fewest<T: Clone>(mut steps: Vec<T>, is_enough: impl Fn(&[T]) -> bool) -> Option<Vec<T>> {
    if steps.is_empty() || !is_enough(&steps) {
        return None;
    }
    let mut at = 0;
    while at < steps.len() {
        let mut fewer = steps.clone();
        fewer.remove(at);
        if is_enough(&fewer) { steps = fewer } else { at += 1 }
    }
    Some(steps)
}

fn unless(condition: Option<&str>, Clause { source, .. }: &Clause) -> String {
    let exception = format!("!({source})");
    condition.map_or(exception.clone(), |condition| format!("{}\n  && {exception}", grouped(condition, &["||", "?"])))
}

/// In brackets if it has one of the `looser` operators outside any, or might have.
fn grouped(source: &str, looser: &[&str]) -> String {
    let source = source.trim();
    let (mut bare, mut outside, mut depth, mut quote) = (String::new(), String::new(), 0, None);
    let mut letters = source.chars();
    while let Some(letter) = letters.next() {
        bare.extend(quote.is_none().then_some(letter));
        match (letter, quote) {
            ('\\', Some(_)) => _ = letters.next(),
            (_, Some(open)) => quote = (letter != open).then_some(open),
            ('"' | '\'', None) => quote = Some(letter),
            ('(' | '[' | '{', None) => depth += 1,
            (')' | ']' | '}', None) => depth -= 1,
            _ => outside.extend((depth == 0).then_some(letter)),
        }
    }
    // A comment, a long string or a raw one may have misled the scan. A comment would also swallow a bracket.
    if ["//", "''", "\"\"", "r'", "r\"", "R'", "R\""].iter().any(|mark| bare.contains(mark)) {
        format!("({source}\n  )")
    } else if looser.iter().any(|operator| outside.replace(".?", ".").contains(operator)) {
        format!("({source})")
    } else {
        source.to_owned()
    }
}
