//! Walks a document's outline, and gives each sentence the section and the lead-in that it stands under.

use super::context::{Context, NORMS, Passage};
use super::outline::Block;
use super::wording::Force;
use super::words::Words;
use super::{outline, sentences, tables, wording};

/// A lead-in that ends in one of these is completed by each item.
const OPEN_ENDS: &str =
    "not never always must should shall to avoid don't without approval asking before for use do run";
/// Up to so many fragments below a sentence are its parts, and not rules of their own.
const MOST_PARTS: usize = 12;
const SHORT_LEAD_IN: usize = 6;

struct List<'b> {
    is_numbered: bool,
    items: &'b [Vec<Block>],
}

pub fn passages(text: &str) -> Vec<Passage> {
    let mut found = Vec::new();
    let blocks = outline::read(text);
    let is_rulebook = matches!(blocks.first(), Some(Block::Heading(title)) if Words::of(title).has(NORMS));
    walk(&blocks, Context { is_rulebook, ..Context::default() }, &mut found);
    found
}

fn walk(blocks: &[Block], mut context: Context, found: &mut Vec<Passage>) {
    let mut blocks = blocks.iter().peekable();
    // Plain text has labels for headings, and each replaces the one before it.
    let mut of_heading = context.clone();
    while let Some(block) = blocks.next() {
        match block {
            Block::Heading(text) => {
                let words = Words::of(text);
                if words.count() > 2 && words.opens_with("never always do_not don't") && !text.ends_with(':') {
                    let only_leads_in = wording::is_directive(&words) || wording::lead_in_of(&words).is_some();
                    found.push(of_heading.passage(text.clone(), !only_leads_in));
                }
                context = of_heading.under(text);
                of_heading = context.clone();
            }
            Block::Paragraph(text) => {
                let mut lines = sentences::lines(text).into_iter().peekable();
                while let Some(line) = lines.next() {
                    let is_last = lines.peek().is_none();
                    match blocks.peek().filter(|_| is_last) {
                        Some(Block::List { is_numbered, items }) => {
                            let list = List { is_numbered: *is_numbered, items };
                            list.read_below(&line, &context, found);
                            let heading = list.ends_in_a_heading().filter(|_| !line.ends_with(':'));
                            context = heading.map(|label| of_heading.under(&label)).unwrap_or(context);
                            blocks.next();
                        }
                        Some(Block::Code) => context.add(&line, found),
                        None if is_last => context.add(&line, found),
                        _ if is_label(&line) && (!context.binds || line.ends_with(':')) => {
                            context = of_heading.under(&line);
                        }
                        _ => context.add(&line, found),
                    }
                }
            }
            Block::List { is_numbered, items } => {
                let list = List { is_numbered: *is_numbered, items };
                list.read(&context, found);
                context = list.ends_in_a_heading().map(|label| of_heading.under(&label)).unwrap_or(context);
            }
            Block::Table(rows) => {
                found.extend(tables::rows(rows).map(|(text, is_rule)| context.passage(text, is_rule)))
            }
            Block::Code => {}
        }
    }
}

fn is_label(line: &str) -> bool {
    let words = Words::of(line);
    let is_titled = line.split(' ').all(|word| word.len() < 4 || !word.starts_with(char::is_lowercase));
    let is_short = words.count() <= if is_titled { SHORT_LEAD_IN } else { 3 };
    let is_bare = !line.ends_with(['.', '!', '?', ';', ',']) && !line.trim_end_matches(':').contains([':', '`']);
    is_bare && (wording::is_directive(&words) || (is_short && wording::force(line) == Force::None))
}

fn only_text(item: &[Block]) -> Option<String> {
    if let [Block::Paragraph(text)] = item { Some(text.replace('\n', " ")) } else { None }
}

impl List<'_> {
    /// "2. Refunds" on a line of its own is a heading of plain text.
    fn ends_in_a_heading(&self) -> Option<String> {
        only_text(self.items.last()?).filter(|text| self.is_numbered && is_label(text))
    }

    fn read(&self, context: &Context, found: &mut Vec<Passage>) {
        let (mut with_rules, mut terse) = (0, Vec::new());
        for item in self.items {
            let first = found.len();
            walk(item, Context { is_numbered: self.is_numbered, ..context.clone() }, found);
            match found.get(first..).unwrap_or_default() {
                own if own.iter().any(|passage| passage.is_rule) => with_rules += 1,
                [_] if only_text(item).is_some_and(|text| wording::could_be_a_rule(&text)) => terse.push(first),
                _ => {}
            }
        }
        // In a list of rules, an item with no verb that is known here is one too.
        let is_mostly_rules = with_rules >= 2 && with_rules * 2 >= self.items.len();
        if !context.is_how_to && (is_mostly_rules || (!self.is_numbered && context.expects_rules())) {
            terse.into_iter().for_each(|at| found.get_mut(at).into_iter().for_each(|passage| passage.is_rule = true));
        }
    }

    fn read_below(&self, line: &str, context: &Context, found: &mut Vec<Passage>) {
        let mut above = sentences::split(line);
        let lead_in = above.pop().unwrap_or_default();
        let words = Words::of(&lead_in);
        let is_directive = wording::is_directive(&words);
        if !lead_in.ends_with(':') && !is_directive && !is_label(line) {
            context.add(line, found);
            return self.read(&Context { lead_in: None, binds: false, ..context.clone() }, found);
        }
        context.add(&above.join(" "), found);
        let is_rule = context.is_rule(&lead_in);
        let only_announces = words.has(NORMS) || words.has("steps instructions pattern patterns format order");
        let is_open = words.has("following these")
            || words.find(OPEN_ENDS).any(|(_, end)| end + 1 == words.all.len())
            || (wording::forbids(&words) && words.count() <= SHORT_LEAD_IN);
        let binds = is_directive || (is_rule && is_open && !only_announces);
        let is_condition = !is_rule && words.opens_with("when whenever if before after for while");
        let lead_in = format!("{}:", lead_in.trim_end_matches(':'));
        let inner = if binds || is_condition {
            Context { lead_in: Some(lead_in), binds, ..context.clone() }
        } else if is_label(&lead_in) && !above.is_empty() {
            context.clone()
        } else if is_label(&lead_in) {
            let inner = context.under(&lead_in);
            let is_how_to = inner.is_how_to || (context.is_how_to && !words.has(NORMS));
            Context { section: inner.section, is_how_to, ..context.clone() }
        } else if let Some(parts) = self.fragments().filter(|_| is_rule) {
            return found.push(context.passage(format!("{lead_in} {parts}"), true));
        } else {
            let is_rule = is_rule && !only_announces;
            // "Limit X:" is what "Avoid for data" below it is about.
            let is_subject = is_rule && words.count() <= 3;
            found.push(context.passage(format!("{}.", lead_in.trim_end_matches(':')), is_rule && !is_subject));
            Context { lead_in: is_subject.then_some(lead_in).or(context.lead_in.clone()), ..context.clone() }
        };
        self.read(&inner, found);
    }

    /// Its items in one line, if none of them is an order of its own.
    fn fragments(&self) -> Option<String> {
        let parts = self.items.iter().map(|item| only_text(item)).collect::<Option<Vec<_>>>()?;
        let are_fragments = parts.len() <= MOST_PARTS && parts.iter().all(|part| wording::force(part) < Force::Order);
        let parts: Vec<_> = parts.iter().map(|part| part.trim_end_matches(['.', ';', ','])).collect();
        are_fragments.then(|| parts.join("; "))
    }
}
