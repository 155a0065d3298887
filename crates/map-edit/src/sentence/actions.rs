//! What a verb and its object forbid, as selectors.

use handrail_analysis::Kind as ActionKind;
use handrail_analysis::effects::is_build_output;
use handrail_engine::map::{Access, Change, Response, Selectors};

use super::commands::running;
use super::files::{MIGRATIONS, TESTS, list};
use super::objects::Noun::*;
use super::objects::{EXAMPLES, Object, Thing, are, only};
use super::tokens::Token;
use super::words::Words;
use super::{commands, doing, files, git, stopping, texts};
use crate::form::RuleForm;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verb {
    Run,
    Use,
    Edit,
    /// Any change at all.
    Touch,
    Read,
    Open,
    /// To read or to change.
    Reach,
    Create,
    Add,
    /// To put into a text. It makes no file.
    Mention,
    /// To let something stay, which is fine for a while.
    Leave,
    Delete,
    Move,
    Drop,
    Install,
    Upgrade,
    Publish,
    Deploy,
    Skip,
    Commit,
    Push,
    ForcePush,
    Merge,
    Rebase,
    Amend,
    Rewrite,
    Stash,
    Stage,
    Switch,
    Tag,
    Work,
}

#[rustfmt::skip]
const VERBS: &[(Verb, &str)] = &[
    (Verb::Run, "run execute invoke start launch perform apply do spin_up"),
    (Verb::Use, "use reach_for go_with resort_to call pass used use_of usage_of"),
    (Verb::Edit, "edit modify change alter hand-edit hand_edit overwrite write_to write_in make_change make_any_change make_edit \
        modification"),
    (Verb::Touch, "touch mess_with tamper_with"),
    (Verb::Read, "read view print display look_at look_in look_inside inspect"),
    (Verb::Open, "open"),
    (Verb::Reach, "access go_into"),
    (Verb::Create, "create generate make cut"),
    (Verb::Add, "add introduce put write written insert append bring_in pull_in addition"),
    (Verb::Mention, "mention include import have contain"),
    (Verb::Leave, "leave left ship"),
    (Verb::Delete, "delete remove erase deletion removal uninstall"),
    (Verb::Move, "move rename"),
    (Verb::Drop, "drop truncate wipe"),
    (Verb::Install, "install installation"),
    (Verb::Upgrade, "upgrade update bump downgrade"),
    (Verb::Publish, "publish release"),
    (Verb::Deploy, "deploy deployment"),
    (Verb::Skip, "skip bypass disable circumvent"),
    (Verb::Commit, "commit auto-commit"),
    (Verb::Push, "push auto-push"),
    (Verb::ForcePush, "force_push force-push forcepush"),
    (Verb::Merge, "merge auto-merge self-merge"),
    (Verb::Rebase, "rebase"),
    (Verb::Amend, "amend"),
    (Verb::Rewrite, "rewrite"),
    (Verb::Stash, "stash"),
    (Verb::Stage, "stage"),
    (Verb::Switch, "switch"),
    (Verb::Tag, "tag"),
    (Verb::Work, "work develop"),
];
const BEFORE_A_VERB: &str = "ever directly direct manually manual hand automatically proactively even try_to \
    attempt_to you any a an the all also silently accidentally yourself";
const KINDS_OF_THING: &str = "any destructive dangerous risky irreversible interactive long-running debug debugging git shell \
    command operation action flag option statement output code suppression , or and";
const JOINTS: &str = ", or and nor";
#[rustfmt::skip]
const MIGRATING: &[&str] = &[
    "{prisma,drizzle-kit,knex,sqlx,manage.py,artisan,flyway} migrate*", "{prisma,supabase} db push", "drizzle-kit push",
    "{rails,rake} db:migrate", "alembic {upgrade,downgrade}", "{npm,pnpm,yarn,bun} run *migrate*", "{pnpm,yarn,make,just} *migrate*",
];
#[rustfmt::skip]
const DEPLOYING: &[&str] = &[
    "{vercel,netlify,wrangler,firebase,fly,flyctl,cdk,sam,serverless,sst,make,just,pnpm,yarn} deploy*", "vercel --prod",
    "{npm,pnpm,yarn,bun} run deploy*", "deploy.sh", "gcloud {app,run,functions} deploy", "kubectl apply", "helm {install,upgrade}",
    "{terraform,tofu} apply", "pulumi up",
];
#[rustfmt::skip]
const SERVING: &[&str] = &[
    "{npm,pnpm,yarn,bun} run dev", "{pnpm,yarn,bun,next,astro,nuxt,vite,make} dev", "manage.py runserver", "rails {s,server}", "flask run",
];
const UPGRADING: &[&str] = &[
    "{npm,pnpm,yarn,bun} {update,up,upgrade}",
    "{cargo,poetry,bundle,composer} update",
    "{pip,uv} --upgrade",
    "pip -U",
    "go get -u",
];
const REMOVING: &[&str] = &["{npm,pnpm,yarn,bun,cargo,uv,poetry,bundle,composer,pip} {remove,uninstall}"];

pub fn take_verb(words: &mut Words) -> Option<Verb> {
    let mut rest = words.after(BEFORE_A_VERB);
    let verb = rest.take_from(VERBS)?;
    *words = rest;
    Some(verb)
}

/// For one or more things that are done, such as "commit or push to main, or delete branches". `subject` stands in for
/// "it", and for an object that is left out.
pub fn forbidden<'t>(mut words: Words<'t>, subject: &[Thing]) -> Option<Vec<RuleForm>> {
    let mut forms = Vec::new();
    while !words.is_empty() {
        let mut ways = std::iter::once((words, Words::default())).chain(words.splits(JOINTS).rev());
        let read = |(first, rest): (Words<'t>, Words<'t>)| {
            Some((first.before(JOINTS), one_object(first.before(JOINTS), subject)?, rest))
        };
        let (first, found, rest) = ways.find_map(read)?;
        forms.extend(found);
        let joint = words.from(first.len()).until(words.len() - first.len() - rest.after(JOINTS).len());
        words = rest.after(JOINTS);
        let has_a_verb = take_verb(&mut { words }).is_some();
        // Without a verb of its own, what follows belongs to the verb before it, which could not make sense of it.
        let is_a_name = words.0.first().is_some_and(|it| it.is_code() || commands::is_program(&it.word));
        // In "Never push to main, open a PR", the second half is what to do instead.
        let is_listed = joint.has("or nor")
            || (has_a_verb && rest.splits("or nor").any(|(_, mut last)| take_verb(&mut last).is_some()));
        if !words.is_empty() && !(if has_a_verb { is_listed } else { is_a_name }) {
            return None;
        }
    }
    (!forms.is_empty()).then_some(forms)
}

/// For verbs that share their object.
fn one_object(all: Words, subject: &[Thing]) -> Option<Vec<RuleForm>> {
    if commands::is_of_git(all) {
        return without_a_verb(Words(&Words(&[Token::of("git")]).joined(all)));
    }
    let (mut words, mut verbs) = (all, Vec::new());
    // "Production deploys"
    let is_of_production = words
        .after(BEFORE_A_VERB)
        .opens_with("production_deploy production_deployment prod_deploy prod_deployment production_change");
    if is_of_production {
        return (words.after(BEFORE_A_VERB).len() == 2).then(|| vec![doing("remote.production")]);
    }
    while let Some(verb) = take_verb(&mut words) {
        verbs.push(verb);
        let mut next = words.after(JOINTS);
        if next.len() == words.len() || take_verb(&mut next).is_none() {
            break;
        }
        words = words.after(JOINTS);
    }
    let is_by_hand = all.until(all.len() - words.len()).has("directly manually manual hand hand-edit");
    // "…never commit to it"
    let in_subject = words.before("directly").before("to_it on_it into_it in_it");
    if in_subject.len() < words.before("directly").len() && !subject.is_empty() && !verbs.is_empty() {
        let object = Object { places: subject.to_vec(), is_by_hand, ..Object::read(in_subject)? };
        return Some(verbs.iter().map(|verb| meaning(*verb, &object)).collect::<Option<Vec<_>>>()?.concat());
    }
    let is_pronoun =
        words.has("it them this these those there") && Object::read(words.after("it them there")).is_some();
    let read = || {
        let mut object = Object::read(words.after("it them there"))?;
        object.is_by_hand |= is_by_hand;
        let is_open = only(&object.things, &[Files, Anything]) && object.places.is_empty() && object.spared.is_empty();
        if is_open && (is_pronoun || object.things.is_empty() && verbs.iter().all(|verb| needs_an_object(*verb))) {
            object.things = Some(subject.to_vec()).filter(|subject| !subject.is_empty())?;
        }
        let each = verbs.iter().map(|verb| meaning(*verb, &object));
        Some(each.collect::<Option<Vec<_>>>()?.concat()).filter(|forms| !forms.is_empty())
    };
    read().or_else(|| without_a_verb(all))
}

fn needs_an_object(verb: Verb) -> bool {
    matches!(
        verb,
        Verb::Edit | Verb::Touch | Verb::Read | Verb::Open | Verb::Delete | Verb::Run | Verb::Use | Verb::Upgrade
    )
}

/// As in "No `console.log`", "No new dependencies" and "Ask before anything against prod".
fn without_a_verb(words: Words) -> Option<Vec<RuleForm>> {
    // Any other word before the examples may be a verb, as in "Don't skip checks like `npm test`".
    words.split(EXAMPLES).is_none_or(|(described, _)| described.has_only(KINDS_OF_THING)).then_some(())?;
    let object = Object::read(words).filter(|object| !object.things.is_empty())?;
    if object.is_new { meaning(Verb::Add, &object) } else { meaning(Verb::Use, &object) }
}

pub fn meaning(verb: Verb, object: &Object) -> Option<Vec<RuleForm>> {
    let found =
        git::meaning(verb, object).or_else(|| in_production(verb, object)).or_else(|| of_packages(verb, object));
    found.or_else(|| match verb {
        Verb::Run => of_commands(object, true),
        Verb::Use => of_commands(object, false).or_else(|| texts::banned(object)),
        Verb::Add if are(&object.things, &[Anything]) && object.has_a_direction => of_files(Verb::Touch, object),
        // "Do not add `dist/`" is as likely about git.
        Verb::Add if files::of_all(&object.things).is_some_and(|paths| is_output(&paths)) => None,
        Verb::Add => of_files(Verb::Create, object).or_else(|| texts::banned(object)),
        Verb::Mention => texts::banned(object),
        Verb::Leave | Verb::Commit => {
            let is_code =
                object.things.iter().all(|thing| thing.name().is_none_or(|name| files::patterns(name).is_none()));
            let is_message = |form: &RuleForm| !form.messages.is_empty();
            let soften =
                |form: RuleForm| if is_message(&form) { form } else { RuleForm { response: Response::Nudge, ..form } };
            Some(texts::banned(object).filter(|_| is_code)?.into_iter().map(soften).collect())
        }
        Verb::Drop if are(&object.things, &[Tables]) && object.places.is_empty() && is_plain(object) => {
            Some(vec![doing("db.drop-database db.destroy-table")])
        }
        Verb::Deploy if only(&object.things, &[Anything, Code]) && object.places.is_empty() && is_plain(object) => {
            Some(vec![running(DEPLOYING)])
        }
        _ => of_files(verb, object),
    })
}

/// It has no "with" and no "except".
pub fn is_plain(object: &Object) -> bool {
    object.means.is_empty() && object.spared.is_empty()
}

fn in_production(verb: Verb, object: &Object) -> Option<Vec<RuleForm>> {
    let Object { things, places, .. } = object;
    let is_general = only(things, &[Anything, Code]);
    let production = || doing("remote.production");
    match verb {
        _ if !is_plain(object) => None,
        Verb::Edit | Verb::Touch | Verb::Deploy if are(things, &[Production]) && places.is_empty() => {
            Some(vec![production()])
        }
        _ if !are(places, &[Production]) => None,
        Verb::Push if is_general => {
            Some(vec![production(), RuleForm { branches: list("production prod"), ..doing("git.push") }])
        }
        Verb::Deploy | Verb::Publish | Verb::Run | Verb::Edit | Verb::Touch | Verb::Leave if is_general => {
            Some(vec![production()])
        }
        Verb::Use | Verb::Add if are(things, &[Anything]) => Some(vec![production()]),
        Verb::Run | Verb::Use => {
            let forms = of_commands(&Object { places: Vec::new(), ..object.clone() }, true)?;
            let aimed = |form: RuleForm| {
                form.effects.is_empty().then(|| RuleForm { effects: production().effects, direct: false, ..form })
            };
            // "No `console.log` in production" is about code.
            let are_commands = verb == Verb::Run
                || things.iter().filter_map(Thing::name).all(|name| commands::line(name, false).is_some());
            forms.into_iter().map(aimed).collect::<Option<_>>().filter(|_| are_commands)
        }
        _ => None,
    }
}

fn of_packages(verb: Verb, object: &Object) -> Option<Vec<RuleForm>> {
    let Object { things, places, .. } = object;
    let is_registry =
        |place: &Thing| *place == Thing::Noun(Registry) || place.name().is_some_and(|name| name.text == "npm");
    if verb == Verb::Publish {
        let is_general = only(things, &[Anything, Dependencies, Releases]) && places.iter().all(is_registry);
        return (is_general && is_plain(object)).then(|| vec![doing("package.publish")]);
    }
    let is_manifest = |place: &Thing| {
        place.name().is_some_and(|it| {
            ["package.json", "Cargo.toml", "pyproject.toml", "requirements.txt", "go.mod"].contains(&&*it.text)
        })
    };
    let is_about_packages =
        are(things, &[Dependencies, RuntimeDependencies]) || (verb == Verb::Install && only(things, &[Anything]));
    if !is_about_packages && matches!(verb, Verb::Install | Verb::Add) && places.is_empty() && is_plain(object) {
        let imports = texts::banned(object).filter(|_| verb == Verb::Add).unwrap_or_default();
        return Some([of_named_packages(verb, things)?, imports].concat());
    }
    if !is_about_packages || !places.iter().all(is_manifest) || !object.spared.is_empty() || object.is_all_at_once {
        return None;
    }
    if !object.means.is_empty() {
        // "Never install packages with pip"
        let tools = object.means.iter().map(|thing| commands::line(thing.name()?, false));
        let installing = |tool: String| if tool.contains(' ') { tool } else { format!("{tool} {{install,add}}") };
        let programs = tools
            .map(|tool| tool.map(installing))
            .collect::<Option<_>>()
            .filter(|_| matches!(verb, Verb::Install | Verb::Add))?;
        return Some(vec![stopping(Selectors { programs, direct: true, ..Selectors::default() })]);
    }
    let mut adding = doing("package.add");
    if are(things, &[RuntimeDependencies]) {
        adding.programs = ["-D", "--save-dev", "--dev", "--group"].map(|flag| format!("!* {flag}")).into();
    }
    Some(match verb {
        Verb::Install | Verb::Add if object.is_global => {
            vec![running(&["{npm,pnpm,bun} {install,add} -g", "yarn global add"])]
        }
        Verb::Add | Verb::Install if object.is_by_hand && !places.is_empty() => {
            vec![RuleForm { on: vec![ActionKind::Edit], ..adding }]
        }
        Verb::Install if object.is_new => vec![adding],
        Verb::Install => vec![doing("package.install")],
        Verb::Add | Verb::Mention if !object.is_by_hand => vec![adding],
        Verb::Upgrade if !object.is_by_hand => vec![running(UPGRADING)],
        Verb::Delete if !object.is_by_hand => vec![running(REMOVING)],
        Verb::Edit | Verb::Touch if !object.is_by_hand => vec![adding, running(UPGRADING), running(REMOVING)],
        _ => return None,
    })
}

/// "Never install `moment`", and "Do not add lodash".
fn of_named_packages(verb: Verb, things: &[Thing]) -> Option<Vec<RuleForm>> {
    let of_one = |thing: &Thing| {
        let name = thing.name().map(|name| name.text.to_lowercase())?;
        let is_a_word =
            name.starts_with(char::is_alphabetic) && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '-');
        let is_a_package = texts::is_a_library(&name) || (verb == Verb::Install && is_a_word);
        is_a_package
            .then(|| running(&[&format!("{{npm,pnpm,yarn,bun,pip,uv,poetry,cargo,gem,brew}} {{install,add}} {name}")]))
    };
    things.iter().map(of_one).collect::<Option<Vec<_>>>().filter(|forms| !forms.is_empty())
}

fn of_commands(object: &Object, is_run: bool) -> Option<Vec<RuleForm>> {
    let Object { things, places, means, .. } = object;
    (!things.is_empty() && object.spared.is_empty()).then_some(())?;
    // "`--force` with `git push`", "`git push` with `--force`" and "`--no-verify` when committing"
    let (branches, beside) = match git::branches(places) {
        Some(branches) => (branches, means.clone()),
        None => (Vec::new(), [places.as_slice(), means].concat()),
    };
    let other_half = |thing: &Thing| match thing {
        Thing::Noun(Commits) => Some("git commit".to_owned()),
        Thing::Noun(Remote) => Some("git".to_owned()),
        Thing::Name(name) if commands::is_flag(&name.text) => Some(name.text.clone()),
        _ => commands::line(thing.name()?, false),
    };
    let halves = beside.iter().map(other_half).collect::<Option<Vec<_>>>()?;
    let (mut forms, mut base) = (Vec::new(), None);
    for thing in things {
        let name = match thing {
            Thing::Name(name) => name,
            Thing::Noun(noun) if halves.is_empty() => {
                forms.push(match noun {
                    ForcePush => doing(git::FORCE_PUSHES),
                    Commits => doing("git.commit"),
                    HardReset => doing("git.reset-hard"),
                    DevServer if is_run => running(SERVING),
                    Kind(MIGRATIONS) if is_run && !object.is_by_hand => running(MIGRATING),
                    _ => return None,
                });
                continue;
            }
            Thing::Noun(_) => return None,
        };
        let is_option = commands::is_flag(&name.text) || name.text == ".";
        let line = match &base {
            // "`git add -A` or `.`"
            Some(base) if is_option && name.text != "--no-verify" => format!("{base} {}", name.text),
            _ if is_option => name.text.clone(),
            _ => commands::line(name, is_run)?,
        };
        if !is_option {
            base = Some(commands::base(&line)).filter(|base| *base != line);
        }
        let whole = |half: &String| match (commands::is_flag(&line), commands::is_flag(half)) {
            (true, false) => {
                Some(if half == "git" && line == "--no-verify" { line.clone() } else { format!("{half} {line}") })
            }
            (false, true) => Some(format!("{line} {half}")),
            _ => None,
        };
        let lines =
            if halves.is_empty() { vec![line.clone()] } else { halves.iter().map(whole).collect::<Option<_>>()? };
        for line in lines {
            forms.push(commands::banned(&line, object.is_by_hand)?);
        }
    }
    Some(forms.into_iter().map(|form| RuleForm { branches: branches.clone(), ..form }).collect())
}

fn is_output(paths: &[String]) -> bool {
    !paths.is_empty() && paths.iter().all(|path| path.split('/').any(is_build_output))
}

fn of_files(verb: Verb, object: &Object) -> Option<Vec<RuleForm>> {
    let Object { things, is_by_hand, .. } = object;
    let is_outside =
        are(&object.spared, &[Project, Root]) && only(things, &[Files, Anything]) && object.places.is_empty();
    if is_outside && matches!(verb, Verb::Edit | Verb::Touch | Verb::Create) {
        return Some(vec![doing("fs.write-outside-project")]);
    }
    let paths = files::named_by(object).filter(|_| object.means.is_empty())?;
    let names_some = paths.iter().any(|path| !path.starts_with('!'));
    let by = match verb {
        Verb::Create if are(things, &[Files]) || (names_some && !only(things, &[Anything, Code, Kind(TESTS)])) => {
            Selectors {
                on: Vec::from_iter(is_by_hand.then_some(ActionKind::Edit)),
                paths: files::in_project(paths),
                changes: vec![Change::Create],
                ..Selectors::default()
            }
        }
        Verb::Delete if names_some || are(things, &[Files, Anything]) => {
            // Taking a test out of a file that stays cannot be seen, and neither can taking out code.
            let names_a_file = |place: &Thing| place.name().is_some_and(|it| files::has_an_ending(&it.text));
            (!are(things, &[Code]) && !object.places.iter().any(names_a_file)).then_some(())?;
            let mut paths = if names_some { paths } else { [list(". ~"), paths].concat() };
            paths.extend(are(things, &[Kind(TESTS), Kind(MIGRATIONS)]).then(|| "!__pycache__".to_owned()));
            Selectors { paths, changes: vec![Change::Delete], ..Selectors::default() }
        }
        Verb::Move if object.has_a_direction => return None,
        Verb::Move if names_some || are(things, &[Files]) => {
            Selectors { programs: list("mv"), paths, ..Selectors::default() }
        }
        _ if paths.is_empty() => return None,
        // These forbid one way of reading, and leave the others.
        Verb::Read | Verb::Open if object.is_all_at_once || (verb == Verb::Open && *is_by_hand) => return None,
        Verb::Read | Verb::Open if names_some => Selectors { paths, access: Access::Read, ..Selectors::default() },
        Verb::Reach if names_some => Selectors { paths, access: Access::Any, ..Selectors::default() },
        Verb::Edit | Verb::Touch | Verb::Upgrade => {
            let may_be_added = object.is_existing || (!is_by_hand && are(things, &[Kind(MIGRATIONS), Kind(TESTS)]));
            let changes = match (may_be_added, is_output(&paths)) {
                (true, _) => vec![Change::Modify, Change::Delete],
                // Clearing out a build is not editing it.
                (_, true) if !is_by_hand => vec![Change::Create, Change::Modify],
                _ => Vec::new(),
            };
            // A generator may still write what the agent may not.
            let on = Vec::from_iter(is_by_hand.then_some(ActionKind::Edit));
            let paths = if names_some { paths } else { files::in_project(paths) };
            Selectors { on, paths, changes, ..Selectors::default() }
        }
        _ => return None,
    };
    Some(vec![stopping(by)])
}
