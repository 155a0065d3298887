//! The ways in which one clause forbids something: "never X", "ask before X", "X is off limits", "use Y, not X".

use handrail_engine::map::Response;

use super::actions::Verb;
use super::limits::SeenTool;
use super::objects::{Object, Thing};
use super::tokens::Token;
use super::words::Words;
use super::{actions, commands, doing, files, git, limits, objects, texts};
use crate::form::RuleForm;

pub const OPENERS: &str = "please important critical warning note also and but so then just still simply absolutely strictly you we agents agent \
    claude ai the_agent assistants remember_to remember make_sure_to make_sure_you make_sure be_sure_to always must should shall \
    need_to have_to , :";
pub const NEVER: &str = "never do_not don't dont not mustn't shouldn't may_not cannot can't are_not_allowed_to is_not_allowed_to \
    are_never_allowed_to are_forbidden_from are_forbidden_to are_not_to under_no_circumstances refrain_from nobody no_one no ❌ forbidden prohibited \
    not_allowed banned disallowed never_do don'ts donts what_not_to_do forbidden_action forbidden_command prohibited_action prohibited_command it_is_forbidden_to stop";
pub const AVOID: &str = "avoid try_not_to prefer_not_to try_to_avoid things_to_avoid what_to_avoid";
/// What stands between "never" and a list of things that are not to be done.
pub const BEFORE_A_LIST: &str = ", : ever ever_, do_any_of_the_following do_the_following do_any_of_these do_these do_this doing_any_of_the_following doing_the_following any_of_the_following \
    under_any_circumstances should_you may_you";
const ASKING: &str = "ask asked asking approval approve permission confirmation confirm consent sign-off sign_off signoff go-ahead go_ahead green_light authorization \
    authorisation authorize ok okay instruct instruction request tell told say check_with checking_in consult flagging_it discuss discussion \
    direct want necessary";
const AROUND_ASKING: &str = "i me my us our the a an user user's users human humans owner owner's maintainer team lead developer explicit \
    explicitly express expressly specifically specific clear prior first being been be is are it it's you you're have has having to so do \
    for from by with get give given obtain receive seek wait require need always must should please and or otherwise written manual \
    absolutely strictly truly really that this them they manager manager's finance there in advance beforehand one maintainer's task session turn same current conversation prompt chat stop pause , of direct";
const BANNED: &str =
    "forbidden prohibited banned disallowed not_allowed never_allowed not_permitted not_ok not_acceptable blocked";
const OFF_LIMITS: &str = "off-limits off_limits out_of_bounds";
const READ_ONLY: &str = "read-only read_only readonly frozen immutable";
const CONTRASTS: &str = "instead_of rather_than in_place_of ,_not ,_never and_not and_never but_not but_never ,_and_not ,_and_never not over";
/// A purpose that is all that such tools are for, and so narrows nothing.
pub const PURPOSES: &str = "for to as when all any every the our this a of and in everything everywhere always only exclusively here package \
    management manager manage dependency dep install installation add script run command operation project repo repository task python \
    node node.js js javascript search code text file log logging output lint linter format formatter test environment virtual tooling work \
    throughout delete deletion kill process read edit view modify find fetch http request ever etc , or";

/// What one clause says.
#[derive(Default)]
pub struct Statement {
    pub forms: Vec<RuleForm>,
    /// The part that says what to do instead.
    pub instead: Vec<Token>,
}

pub struct Reader<'r> {
    pub tools: &'r [SeenTool],
    /// The files or commands that an earlier clause was about.
    pub subject: Vec<Thing>,
}

/// "unless I ask", "explicit approval from the user"
pub fn is_about_asking(words: Words) -> bool {
    let mut rest = words;
    while rest.take(ASKING) || rest.take(AROUND_ASKING) {}
    rest.is_empty() && words.has(ASKING)
}

/// What may follow "unless": that, or "the task requires it". Either way, a person decides.
pub fn is_an_excuse(words: Words) -> bool {
    is_about_asking(words) || (words.has("require need") && words.has_only(AROUND_ASKING))
}

fn responding(response: Response, forms: Vec<RuleForm>) -> Statement {
    let with = |form: RuleForm| RuleForm { response: response.min(form.response), ..form };
    Statement { forms: forms.into_iter().map(with).collect(), instead: Vec::new() }
}

impl Reader<'_> {
    pub fn read(&self, clause: Words) -> Option<Statement> {
        let words = clause.after(OPENERS).before(", :");
        // "For searching, use…"
        let after_purpose = words.split(",").filter(|(purpose, _)| {
            purpose.opens_with("for to") && purpose.has_only(PURPOSES) && !purpose.has("test script")
        });
        let words = after_purpose.map_or(words, |(_, rest)| rest.after(OPENERS));
        // "In `src/`, never…" is "Never… in `src/`".
        if words.opens_with("in on inside under within") && !words.opens_with(NEVER) {
            let (place, rest) = words.split(", :")?;
            return self.read_plain(Words(&rest.after(OPENERS).joined(place)));
        }
        self.read_plain(words)
    }

    fn read_plain(&self, words: Words) -> Option<Statement> {
        // "Never run these without asking: X" is "Never run these: X without asking".
        if let Some((lead_in, list)) = words.split(":")
            && let Some((ban, _)) = lead_in.splits("without unless").find(|(_, tail)| is_an_excuse(*tail))
            && ban.has("these following")
        {
            return self.read_plain(Words(&[ban.0, &[Token::of(":")], list.0, lead_in.from(ban.len()).0].concat()));
        }
        let unless_asked = words
            .splits("without unless until except_when except_if except_with except_on")
            .find(|(_, tail)| is_an_excuse(*tail));
        if let Some((rest, _)) = unless_asked {
            let rest = rest.before(",");
            let forms = self.prohibition(rest).or_else(|| self.verdict(rest)).or_else(|| self.contrast(rest))?.forms;
            return Some(responding(Response::Ask, forms));
        }
        let frames = [Self::prohibition, Self::asking, Self::verdict, Self::contrast, Self::exclusive];
        frames.iter().find_map(|frame| frame(self, words))
    }

    fn forbidden(&self, words: Words) -> Option<Vec<RuleForm>> {
        limits::past_a_limit(words, self.tools).or_else(|| actions::forbidden(words, &self.subject))
    }

    fn prohibition(&self, mut words: Words) -> Option<Statement> {
        if words.take("stay_out_of keep_out_of stay_away_from hands_off")
            || words.take("off-limits_: off_limits_: read-only_:")
        {
            return Some(responding(Response::Stop, actions::meaning(Verb::Touch, &Object::read(words)?)?));
        }
        if let Some(files) = Some(words.before("alone untouched as_is as_it_is as_they_are unchanged"))
            .filter(|it| it.len() < words.len() && it.opens_with("leave keep"))
        {
            return Some(responding(Response::Stop, actions::meaning(Verb::Touch, &Object::read(files.from(1))?)?));
        }
        if let Some((things, places)) = words.split("out_of").filter(|_| words.opens_with("keep leave")) {
            let object = Object::read(Words(&[things.from(1).0, &[Token::of("in")], places.0].concat()))?;
            return Some(responding(Response::Stop, texts::banned(&object)?));
        }
        if let Some((thing, limit)) =
            words.after("the").split("is :").filter(|(thing, _)| thing.opens_with("maximum max"))
        {
            let said = [thing.from(1).0, &[Token::of("above")], limit.0].concat();
            return Some(responding(Response::Stop, limits::past_a_limit(Words(&said), self.tools)?));
        }
        if let Some((thing, limit)) = words.from(1).split("at to").filter(|_| words.opens_with("cap limit")) {
            let said = [thing.0, &[Token::of("above")], limit.0].concat();
            return Some(responding(Response::Stop, limits::past_a_limit(Words(&said), self.tools)?));
        }
        let is_crossed = words.take("❌");
        let response = match words.take_from(&[(Response::Stop, NEVER), (Response::Nudge, AVOID)]) {
            None if is_crossed => Response::Stop,
            said => said?,
        };
        let rest = words.after(BEFORE_A_LIST).before("allowed permitted please");
        // "Never use npm instead of pnpm", and "… to install packages"
        let rest = rest.split("instead_of").map_or(rest, |(banned, _)| banned);
        let forms = self.forbidden(rest).or_else(|| self.forbidden_tool(rest))?;
        Some(responding(response, forms))
    }

    /// The same for a tool or a text, with a purpose after it that narrows nothing.
    fn forbidden_tool(&self, words: Words) -> Option<Vec<RuleForm>> {
        let is_idle = |purpose: &Words| !purpose.is_empty() && purpose.has_only(PURPOSES);
        let is_of_flag = |purpose: &Words| {
            purpose.opens_with("skip bypass get_around") && purpose.has("hook check") && purpose.len() < 6
        };
        // "Don't edit files with sed."
        if let Some((_, tool)) =
            words.split("with using via").filter(|(task, _)| is_idle(task) && !task.has("test install script"))
        {
            return actions::meaning(Verb::Run, &Object::read(tool)?);
        }
        let (tool, _) = words.splits("for to as when").find(|(_, purpose)| is_idle(purpose) || is_of_flag(purpose))?;
        let is_a_tool = |form: &RuleForm| form.direct || !form.adds.is_empty() || form.effects == ["git.skip-hooks"];
        self.forbidden(tool).filter(|forms| forms.iter().all(is_a_tool))
    }

    fn asking(&self, words: Words) -> Option<Statement> {
        let is_a_request = |words: Words| is_about_asking(words) && !words.has("necessary want tell say");
        let ask_first = || {
            let mut splits = words.splits("before prior_to for : if when whenever about to");
            splits.find_map(|(request, rest)| {
                self.forbidden(rest.after(BEFORE_A_LIST).after("you need_to want_to have_to"))
                    .filter(|_| is_a_request(request))
            })
        };
        // "Before pushing, ask me."
        let ask_last = || {
            let rest = Some(words.from(1)).filter(|_| words.opens_with("before if when whenever"))?;
            rest.after("you need_to want_to have_to")
                .splits(",")
                .find_map(|(action, request)| self.forbidden(action).filter(|_| is_a_request(request)))
        };
        // "A push needs my approval."
        let needs_approval = || {
            let mut splits = words.splits(
                "need require must_be should_be has_to_be have_to_be must_have must_get must_go_through is_subject_to",
            );
            splits.find_map(|(action, request)| {
                self.forbidden(action.before("always all")).filter(|_| is_a_request(request))
            })
        };
        // "Only commit when asked." "Commit only when asked."
        let only_if = || {
            let (action, _) =
                words.splits("when if after with once on upon").find(|(_, tail)| is_about_asking(*tail))?;
            let bare = action.after("only").before("only");
            self.forbidden(bare).filter(|_| bare.len() < action.len())
        };
        let forms = ask_first().or_else(ask_last).or_else(needs_approval).or_else(only_if)?;
        // Someone who wants to be asked is, also about what would otherwise only get a note.
        let asked = |form: RuleForm| RuleForm { response: Response::Ask, ..form };
        Some(Statement { forms: forms.into_iter().map(asked).collect(), instead: Vec::new() })
    }

    /// The thing comes first, and what is said of it after.
    fn verdict(&self, words: Words) -> Option<Statement> {
        let treated =
            words.split("as").filter(|_| words.opens_with("treat consider")).map(|(thing, rest)| (thing.from(1), rest));
        let (thing, said) = treated.or_else(|| words.split("is are must should may shall can cannot can't"))?;
        let is_denied = words.from(thing.len()).opens_with("cannot can't") || thing.opens_with("nothing no");
        let thing = thing.after("nothing no");
        let mut said =
            said.after("strictly absolutely completely always considered").before("here in_this_project in_this_repo");
        let with = |verb: Verb, rest: Words| {
            let thing = if thing.has_only("it they this these those file") { None } else { Some(thing) };
            let mut object = Object::read(Words(&thing.unwrap_or_default().joined(rest)))?;
            if thing.is_none() {
                object.things = Some(self.subject.clone()).filter(|subject| !subject.is_empty())?;
            }
            actions::meaning(verb, &object)
        };
        // What follows the verdict can only say where. "X is banned, use Y" is two clauses.
        let said_so = |said: &mut Words, list: &str| {
            let mut rest = *said;
            let fits = rest.take(list)
                && (rest.is_empty() || rest.opens_with("in on inside under outside except to anywhere"));
            *said = if fits { rest } else { *said };
            fits
        };
        let is_negated = is_denied || said.opens_with("not never");
        let limit =
            || limits::past_a_limit(Words(&thing.joined(said.after("not never"))), self.tools).filter(|_| is_negated);
        let forms = if let Some(forms) = limit() {
            Some(forms)
        } else if words.opens_with("nothing no") && !said.opens_with("be") {
            None
        } else if said_so(&mut said, BANNED) {
            self.forbidden(Words(&thing.joined(said)))
        } else if said_so(&mut said, OFF_LIMITS) {
            with(Verb::Touch, said).or_else(|| self.forbidden(Words(&thing.joined(said))))
        } else if said.has_only("protected a branch") && said.has("protected") {
            let branches = git::branches(&Object::read(thing)?.things).filter(|branches| !branches.is_empty())?;
            Some(vec![RuleForm { branches, ..doing("git.commit git.push") }])
        } else if said_so(&mut said, READ_ONLY) {
            with(Verb::Touch, said)
        } else if said.take("limited_to capped_at") {
            limits::past_a_limit(Words(&[thing.0, &[Token::of("above")], said.0].concat()), self.tools)
        } else if is_denied || said.take("not never") {
            if said.take("contain include have mention") {
                // "Commit messages must not contain emoji."
                actions::meaning(Verb::Mention, &Object::read(Words(&[said.0, &[Token::of("in")], thing.0].concat()))?)
            } else {
                said.take("be to_be").then_some(())?;
                let by_hand: Vec<_> =
                    said.has("manually directly hand-edited").then(|| Token::of("manually")).into_iter().collect();
                let mut verbs = vec![actions::take_verb(&mut said)?];
                while said.take(", or and ,_or") {
                    // "…must not be edited, run the generator" goes on with advice, and not with one more participle.
                    said.0.first().filter(|next| next.word.ends_with("ed") || next.word == "read")?;
                    verbs.push(actions::take_verb(&mut said)?);
                }
                let rest = said.joined(Words(&by_hand));
                verbs
                    .into_iter()
                    .map(|verb| with(verb, Words(&rest)))
                    .collect::<Option<Vec<_>>>()
                    .map(|each| each.concat())
            }
        } else {
            None
        };
        Some(responding(Response::Stop, forms?))
    }

    /// "Use pnpm, not npm."
    fn contrast(&self, words: Words) -> Option<Statement> {
        let turned =
            Some(words).filter(|_| words.opens_with("instead_of rather_than")).and_then(|it| it.from(2).split(","));
        let halves = turned.map(|(banned, wanted)| (wanted, banned)).or_else(|| words.split(CONTRASTS));
        let (wanted, banned) = halves.or_else(|| words.split("to").filter(|_| words.opens_with("prefer")))?;
        let wanted = wanted.after("this_project this_repo this_repository the_project only").before(",");
        let is_soft = wanted.opens_with("prefer favor favour");
        let mut choice = wanted;
        let verb = if choice.take("prefer favor favour stick_to stick_with package_manager_is the_package_manager_is") {
            Verb::Use
        } else if let Some((task, tool)) =
            wanted.split("with using via through").filter(|(task, _)| task.has_only(PURPOSES))
        {
            choice = tool;
            (!task.is_empty()).then_some(Verb::Use)?
        } else {
            actions::take_verb(&mut choice).unwrap_or(Verb::Use)
        };
        // Whatever is wanted need not be understood, as long as it is wanted everywhere.
        let (name, purpose) = choice
            .split("for in when if on inside within to while where unless during")
            .unwrap_or((choice, Words::default()));
        // "Do not…" is no choice between two things.
        let has_verb = choice.len() < wanted.len() && !wanted.has_only("do");
        let is_named =
            name.after("the only").0.first().is_some_and(|it| it.is_code() || commands::is_program(&it.word));
        let is_of_branches = matches!(verb, Verb::Commit | Verb::Push | Verb::Work);
        let is_a_choice =
            matches!(verb, Verb::Use | Verb::Run | Verb::Edit) && purpose.has_only(PURPOSES) && name.len() < 8;
        (is_of_branches || is_a_choice && (has_verb || is_named && name.len() < 4)).then_some(())?;
        let with_verb = |banned: Words| {
            let mut banned = banned.after("with using via");
            // "Commit to a branch, not main"
            let place: Vec<_> =
                (is_of_branches && !banned.opens_with("to on directly")).then(|| Token::of("on")).into_iter().collect();
            let own =
                actions::take_verb(&mut { banned }).filter(|own| matches!(own, Verb::Use | Verb::Run | Verb::Edit));
            if own.is_some() {
                actions::take_verb(&mut banned);
            }
            let object = Object::read(Words(&Words(&place).joined(banned)))
                .filter(|it| it.things.len() + it.places.len() > 0)?;
            let is_run = verb == Verb::Use && is_named && names(name).iter().any(|it| it.contains(' '));
            actions::meaning(own.unwrap_or(verb), &object)
                .or_else(|| actions::meaning(Verb::Run, &object).filter(|_| is_run))
        };
        // Beside a program, "black" and "find" are programs too.
        let marked: Vec<_> = banned
            .0
            .iter()
            .map(|it| if is_named && banned.len() == 1 { commands::as_code(it) } else { it.clone() })
            .collect();
        let banned = Words(&marked);
        let without_purpose = banned.splits("for to as when").find(|(_, purpose)| purpose.has_only(PURPOSES));
        let forms = with_verb(banned).or_else(|| with_verb(without_purpose?.0))?;
        let response = if is_soft { Response::Nudge } else { Response::Stop };
        Some(Statement { instead: wanted.0.to_vec(), ..responding(response, forms) })
    }

    /// "Only use pnpm." "Only edit files in `src/`." "Always work on a feature branch."
    fn exclusive(&self, words: Words) -> Option<Statement> {
        if let Some(form) = git::named_branches(words) {
            return Some(responding(Response::Stop, vec![form]));
        }
        let bare = words.after("only").before("only exclusively");
        let mut rest = bare;
        let verb = actions::take_verb(&mut rest);
        let is_only = bare.len() < words.len() || rest.take("only");
        let is_own_branch = rest.has("feature_branch new_branch separate_branch topic_branch")
            && rest.has_only("a on in new separate feature topic branch for all every each change work task before commit make any first");
        if is_own_branch
            && (matches!(verb, Some(Verb::Work | Verb::Use | Verb::Commit))
                || verb == Some(Verb::Create) && rest.has("before for"))
        {
            return Some(responding(
                Response::Stop,
                vec![RuleForm { branches: files::list("main master"), ..doing("git.commit") }],
            ));
        }
        if is_only && matches!(verb, Some(Verb::Edit | Verb::Touch))
            || verb.is_none() && words.opens_with("stay_inside stay_within") && rest.take("stay")
        {
            let allowed = files::named_by(&Object::read(rest)?)
                .filter(|paths| !paths.is_empty() && !paths.iter().any(|it| it.starts_with('!')))?;
            let paths = files::in_project(allowed.iter().map(|path| format!("!{path}")).collect());
            return Some(responding(
                Response::Stop,
                vec![RuleForm { paths, response: Response::Stop, ..RuleForm::default() }],
            ));
        }
        (verb == Some(Verb::Use) || verb.is_none() && is_only).then_some(())?;
        let chosen = objects::take_name(&mut rest)?;
        // "Use npm to run scripts" is a note on how to build, unless it says that this is the only way.
        let is_the_way = is_only
            || rest.is_empty()
            || rest.has("all only exclusively everything manager management dependency package");
        let form = commands::rivals(&chosen.text).filter(|_| is_the_way && rest.has_only(PURPOSES))?;
        Some(Statement { instead: words.0.to_vec(), forms: vec![form] })
    }
}

/// The commands, options and pieces of code among these words.
pub fn names(mut words: Words) -> Vec<String> {
    let mut found = Vec::new();
    while !words.is_empty() {
        let mut rest = words;
        match objects::take_name(&mut rest) {
            Some(name) => {
                found.push(commands::line(&name, false).unwrap_or(name.text));
                words = rest;
            }
            None => words = words.from(1),
        }
    }
    found
}
