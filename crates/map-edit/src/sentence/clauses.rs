//! Reads a sentence clause by clause. Beside those that forbid something, it may only have reasons and advice.

use handrail_engine::map::Response;

use super::actions::{Verb, take_verb};
use super::frames::{NEVER, OPENERS, PURPOSES, Reader, Statement, is_about_asking, names};
use super::limits::SeenTool;
use super::objects::{Object, Thing};
use super::tokens::Token;
use super::words::Words;
use super::{commands, files, git, objects};
use crate::form::RuleForm;

/// Within one sentence, these start a reason, advice or a second prohibition.
pub const NEW_CLAUSE: &str = "because since as_it as_they as_this as_that so even ,_it ,_it's ,_they ,_they're ,_this ,_that's ,_which ,_i ,_i'll \
    ,_we ,_use ,_always ,_instead ,_prefer ,_just ,_only ,_simply ,_ask and_use and_always and_instead ,_never ,_do_not ,_don't and_never and_do_not \
    and_don't and_must_not and_should_not and_must_never and_should_never ,_no and_no";
/// So do these, if no "or" follows to make a list of it.
const NEW_ADVICE: &str = ",_create ,_open ,_run ,_edit ,_make ,_work ,_stage ,_regenerate ,_go ,_let";
/// After a colon, these start a reason or advice. Anything else goes on with what stands before it.
const EXPLAINS: &str = "use always instead prefer it it's they they're this that these i we the all run create open ask never do_not don't";
const NARROWS_AT_START: &str = "unless except if when whenever while until but however for in on during inside outside after before \
    where once without only_if only_when only_in only_for only_on otherwise with to from";
const NARROWS: &str = "unless except exception exempt is_fine are_fine is_ok are_ok is_okay are_okay is_allowed are_allowed is_acceptable \
    is_permitted you_may you_can only_applies applies_only apply_only for_now temporarily";
/// A label with one of these may keep the rule to a part of the work.
const SCOPES: &str = "production prod staging backend frontend server client test ci windows linux macos mobile ios android release hotfix \
    subagent sub-agent reviewer planner phase step mode bad wrong example good correct before after allowed optional";
const ADVISES: &str = "use always instead prefer run create open regenerate edit stage make add work go";

/// `None` if anything in it is not understood.
pub fn read(tokens: &[Token], tools: &[SeenTool]) -> Option<Vec<RuleForm>> {
    let reader = Reader { tools, subject: Vec::new() };
    let mut reading = Reading { reader, forms: Vec::new(), advice: Vec::new(), asks: false, is_for_a_part: false };
    let mut clauses = Vec::<Vec<Token>>::new();
    let mut depth = 0_usize;
    for (at, token) in tokens.iter().enumerate() {
        depth = (depth + usize::from(token.word == "(")).saturating_sub(usize::from(token.word == ")"));
        // "Use pnpm; not npm" is one clause.
        let goes_on = Words(tokens).from(at + 1).opens_with("not instead_of rather_than");
        match clauses.last_mut() {
            Some(clause) if token.word == ";" && goes_on => clause.push(Token::of(",")),
            _ if token.word == ";" && depth == 0 => clauses.push(Vec::new()),
            Some(clause) => clause.push(token.clone()),
            None => clauses.push(vec![token.clone()]),
        }
    }
    for clause in clauses.iter().filter(|clause| !clause.is_empty()) {
        reading.with_asides(Words(clause))?;
    }
    reading.finish()
}

struct Reading<'r> {
    reader: Reader<'r>,
    forms: Vec<RuleForm>,
    /// The clauses that say what to do instead.
    advice: Vec<Vec<Token>>,
    /// One of the clauses says to ask.
    asks: bool,
    /// It opens with advice for one part of the work, as "Use pnpm in the frontend" does.
    is_for_a_part: bool,
}

impl Reading<'_> {
    /// What stands in brackets is part of the clause if it can be read so, and otherwise a clause of its own.
    fn with_asides(&mut self, words: Words) -> Option<()> {
        let Some((before, rest)) = words.split("(") else { return self.clause(words) };
        let (aside, after) = rest.split(")").unwrap_or((rest, Words::default()));
        let is_part = aside.opens_with(
            "or and not never no unless without instead_of rather_than except e.g i.e like such_as including",
        );
        let joint = Token::of(if is_part { "," } else { ":" });
        let joint =
            if aside.opens_with("unless without except e.g i.e like such_as including") { &[][..] } else { &[joint] };
        let last = [before.0, after.0, joint, aside.0].concat();
        let in_place = [before.0, joint, aside.0, after.0].concat();
        if let Some(statement) = [in_place, last].iter().find_map(|whole| self.reader.read(Words(whole))) {
            self.add(statement);
            return Some(());
        }
        // More of the list, which was not understood.
        (!aside.opens_with("or and")).then_some(())?;
        self.with_asides(Words(&before.joined(after)))?;
        let mut rest = aside;
        while let Some((clause, more)) = rest.split(";") {
            self.clause(clause)?;
            rest = more;
        }
        self.clause(rest)
    }

    fn clause(&mut self, words: Words) -> Option<()> {
        if let Some(statement) = self.reader.read(words) {
            // "…, never npm" is then about that part too.
            let verb = take_verb(&mut words.after(OPENERS).after(NEVER));
            (!self.is_for_a_part || !matches!(verb, None | Some(Verb::Use | Verb::Run))).then_some(())?;
            let about = words.split("is are").map(|(about, _)| subject(about)).unwrap_or_default();
            if git::branches(&about).is_some_and(|branches| !branches.is_empty()) {
                self.reader.subject = about;
            }
            self.add(statement);
            return Some(());
        }
        if let Some((label, rest)) = words.split(":").filter(|(label, rest)| !label.is_empty() && !rest.is_empty()) {
            // "Never commit: keys, tokens" must not be read as "Never commit".
            let forbids = self.reader.read(label).is_some();
            (!forbids || rest.opens_with(EXPLAINS) || rest.has("instead")).then_some(())?;
            // A title such as "No shortcuts" forbids nothing itself, if a whole rule follows it.
            let is_a_title =
                !forbids && label.len() > 1 && label.opens_with("no avoid") && rest.after(OPENERS).opens_with(NEVER);
            if !is_a_title {
                self.clause(label)?;
            }
            return self.clause(rest);
        }
        // "Never commit, use or share keys" has one clause.
        let mut splits = words
            .splits(NEW_CLAUSE)
            .filter(|(first, rest)| !first.after(OPENERS).is_empty() && !rest.opens_with(", or and"));
        let advice = || words.splits(NEW_ADVICE).find(|(first, rest)| !first.has(",") && !rest.has(", or nor and"));
        match splits.next().or_else(advice) {
            Some((first, _)) => {
                self.clause(first.before(","))?;
                let rest = words.from(first.len()).after(", and so");
                let is_denied = rest.opens_with("must should") && rest.from(1).opens_with("not never");
                if is_denied { self.clause(Words(&Words(&[Token::of("it")]).joined(rest))) } else { self.clause(rest) }
            }
            None => self.remark(words),
        }
    }

    fn add(&mut self, statement: Statement) {
        self.forms.extend(statement.forms);
        self.advice.extend(Some(statement.instead).filter(|instead| !instead.is_empty()));
    }

    /// A clause that is no rule. `None` if it might change what the others mean, or forbids something more.
    fn remark(&mut self, words: Words) -> Option<()> {
        let bare = words.after("unless without until if when only_if only_when only_with you need one to , :");
        if is_about_asking(bare.before("instead")) && !self.forms.is_empty() {
            self.asks = true;
            return Some(());
        }
        let opened = words.after(OPENERS);
        let is_emphasis = opened.has_only("no_exception ever never period seriously without_exception");
        let is_first = self.forms.is_empty();
        let narrows = words.opens_with(NARROWS_AT_START)
            || words.has(NARROWS)
            || (!is_first && words.before("may can").len() < words.len())
            || (is_first && words.len() < 5 && words.has(SCOPES));
        let forbids = opened.opens_with(NEVER) || opened.opens_with("avoid") || is_first && opened.opens_with("ask");
        if words.is_empty() || (is_emphasis && !is_first) {
            return Some(());
        }
        (!narrows && !forbids).then_some(())?;
        if opened.opens_with(ADVISES) || words.has("instead") || words.has("package_manager") {
            let place = words.split("in inside within on when during for");
            let names_a_part = place.is_some_and(|(_, place)| !place.has_only(PURPOSES));
            self.is_for_a_part |= is_first && names_a_part && opened.opens_with("use run prefer");
            self.advice.push(words.0.to_vec());
        } else if is_first {
            let about = words.split("is are contain hold has have was were get").map_or(words, |(about, _)| about);
            self.reader.subject = subject(about);
        }
        Some(())
    }

    fn finish(mut self) -> Option<Vec<RuleForm>> {
        // "`docs/`: no emoji" is not about every file.
        let subject = files::of_all(&self.reader.subject).unwrap_or_default();
        (subject.is_empty()
            || self.forms.iter().all(|form| subject.iter().any(|path| form.paths.iter().any(|it| it.contains(path)))))
        .then_some(())?;
        let preferred: Vec<_> = self.advice.iter().flat_map(|advice| names(Words(advice))).collect();
        let fix = self
            .advice
            .first()
            .map(|advice| Words(advice).after("so and but ,"))
            .filter(|advice| advice.opens_with(ADVISES));
        for form in &mut self.forms {
            for wanted in &preferred {
                let is_command = commands::line(
                    &objects::Name { text: wanted.clone(), is_code: true, hint: objects::Hint::None },
                    false,
                )
                .is_some();
                if is_command || wanted.starts_with('-') {
                    commands::spare(form, wanted);
                }
                // What is to be used instead would be caught itself.
                (!form.adds.iter().any(|text| wanted.contains(text.as_str()))).then_some(())?;
            }
            if self.asks {
                form.response = Response::Ask;
            }
            form.fix = fix.map(Words::sentence).unwrap_or_default();
        }
        Some(self.forms)
    }
}

/// The files or commands that "`dist/` is generated" or "Files in `dist/`" is about.
fn subject(words: Words) -> Vec<Thing> {
    let Some(Object { things, places, .. }) = Object::read(words) else { return Vec::new() };
    let named = if places.is_empty() { things } else { places };
    if named.iter().all(|thing| thing.name().is_some() || files::of_all(std::slice::from_ref(thing)).is_some()) {
        named
    } else {
        Vec::new()
    }
}
