//! What the verbs of git forbid, and on which branches.

use handrail_analysis::Kind as ActionKind;
use handrail_engine::map::Selectors;

use super::actions::{Verb, is_plain};
use super::commands::running;
use super::files::list;
use super::objects::Noun::*;
use super::objects::{Object, Thing, are, only};
use super::words::Words;
use super::{doing, objects, stopping};
use crate::form::RuleForm;

pub const FORCE_PUSHES: &str = "git.force-push git.force-with-lease";

/// Empty for any branch. `None` if one of them is no branch.
pub fn branches(things: &[Thing]) -> Option<Vec<String>> {
    let of_one = |thing: &Thing| match thing {
        Thing::Name(name) => Some(vec![objects::branch(name)?]),
        Thing::Noun(Shared(names)) => Some(list(names)),
        // Beside other branches, as in "main or production".
        Thing::Noun(Production) if things.len() > 1 => Some(list("production prod")),
        Thing::Noun(_) => None,
    };
    Some(things.iter().map(of_one).collect::<Option<Vec<_>>>()?.concat())
}

pub fn meaning(verb: Verb, object: &Object) -> Option<Vec<RuleForm>> {
    let Object { things, places, means, .. } = object;
    let skips_hooks =
        means.iter().all(|thing| thing.name().is_some_and(|name| ["--no-verify", "-n"].contains(&&*name.text)));
    if (verb == Verb::Skip && are(things, &[Hooks])
        || matches!(verb, Verb::Commit | Verb::Push) && !means.is_empty() && things.is_empty())
        && (skips_hooks || are(means, &[Commits]))
        && places.is_empty()
        && object.spared.is_empty()
    {
        return Some(vec![doing("git.skip-hooks")]);
    }
    let is_forced = means.iter().all(|thing| thing.name().is_some_and(|name| ["--force", "-f"].contains(&&*name.text)));
    if verb == Verb::Push && !means.is_empty() && is_forced {
        return meaning(Verb::ForcePush, &Object { means: Vec::new(), ..object.clone() });
    }
    (is_plain(object) && !object.is_all_at_once).then_some(())?;
    let is_general = only(things, &[Anything, Code, Commits, Files]) && !object.is_new || are(things, &[Commits]);
    // "Force push main" names its branch with no "to".
    let named = branches(things).filter(|named| !named.is_empty() && only(places, &[Remote]));
    let on = if only(places, &[Remote, Branches]) { Some(Vec::new()) } else { branches(places) };
    let target = named.clone().or(on.clone().filter(|_| is_general));
    let with = |branches: &[String], form: RuleForm| RuleForm { branches: branches.to_vec(), ..form };
    let is_anywhere = only(places, &[Remote]);
    Some(match verb {
        Verb::Commit => vec![with(&on.filter(|_| is_general)?, doing("git.commit"))],
        Verb::Create if are(things, &[Commits]) => vec![with(&on?, doing("git.commit"))],
        Verb::Push if are(things, &[Tags]) && is_anywhere => {
            vec![running(&["git push --tags", "git push --follow-tags"])]
        }
        Verb::Push if are(things, &[Branches]) && is_anywhere => vec![doing("git.push")],
        Verb::Push => vec![with(&target?, doing("git.push"))],
        Verb::ForcePush => vec![with(&target?, doing(FORCE_PUSHES))],
        Verb::Merge if are(things, &[PullRequests]) && on.is_some() => vec![running(&["gh pr merge"])],
        Verb::Merge if is_general || are(things, &[Branches]) => {
            // Bringing the main branch into one's own is not what "merge" means here.
            let into = on.map(|into| if into.is_empty() { list("main master") } else { into })?;
            let is_main = into.iter().any(|branch| branch == "main" || branch == "master");
            [with(&into, running(&["git merge"]))]
                .into_iter()
                .chain(is_main.then(|| running(&["gh pr merge"])))
                .collect()
        }
        Verb::Rebase if named.is_some() || (is_general && places.is_empty()) => {
            vec![with(&target?, running(&["git rebase", "!git rebase --abort"]))]
        }
        Verb::Amend if !object.is_existing || is_general => vec![with(&target?, running(&["git commit --amend"]))],
        Verb::Rewrite if are(things, &[History]) => {
            vec![with(&on?, doing(&format!("git.amend git.destroy-history {FORCE_PUSHES}")))]
        }
        Verb::Rewrite if are(things, &[SharedHistory]) => vec![with(&on?, doing(FORCE_PUSHES))],
        Verb::Edit | Verb::Touch | Verb::Upgrade if are(things, &[GitConfig]) && places.is_empty() => {
            vec![running(&["git config"])]
        }
        Verb::Stash if is_general && places.is_empty() => vec![running(&["git stash"])],
        Verb::Stage if is_general && places.is_empty() => vec![running(&["git add"])],
        Verb::Switch | Verb::Edit if are(things, &[Branches]) && places.is_empty() => {
            vec![running(&["git switch", "git checkout -b"])]
        }
        Verb::Create if are(things, &[Branches]) && places.is_empty() => {
            vec![making_branches()]
        }
        Verb::Delete if is_anywhere && (are(things, &[Branches]) || named.is_some()) => {
            let named = named.unwrap_or_default();
            vec![
                with(&named, running(&["git branch {-d,-D,--delete}"])),
                with(&named, doing("git.delete-remote-branch")),
            ]
        }
        Verb::Create | Verb::Open if are(things, &[PullRequests]) && is_anywhere => vec![running(&["gh pr create"])],
        Verb::Create if are(things, &[Tags, Releases]) && is_anywhere => {
            let making =
                |thing: &Thing| running(&[if *thing == Thing::Noun(Tags) { "git tag *" } else { "gh release create" }]);
            things.iter().map(making).collect()
        }
        Verb::Tag if only(things, &[Releases, Commits]) && is_anywhere => vec![running(&["git tag *"])],
        Verb::Work | Verb::Edit | Verb::Touch => {
            let branches = target.filter(|branches| !branches.is_empty())?;
            let editing = stopping(Selectors { on: vec![ActionKind::Edit], ..Selectors::default() });
            vec![with(&branches, editing), with(&branches, doing("git.commit"))]
        }
        _ => return None,
    })
}

/// "Branch names must start with `feat/`", and "Only push to branches that start with `feat/`".
pub fn named_branches(words: Words) -> Option<RuleForm> {
    let (subject, starts) = words.split("start_with begin_with prefixed_with")?;
    let starts = starts.0.iter().filter(|token| !matches!(&*token.word, "," | "or"));
    let is_a_start = |text: &str| {
        text.ends_with(['/', '-']) && text.chars().all(|it| it.is_ascii_alphanumeric() || "/-_".contains(it))
    };
    let branches = starts.map(|it| is_a_start(&it.raw).then(|| format!("!{}*", it.raw))).collect::<Option<Vec<_>>>()?;
    let subject = subject.before("that must should always be");
    let form = if subject.opens_with("only_push") && subject.from(2).has_only("to branch a") {
        doing("git.push")
    } else {
        (subject.has("branch") && subject.has_only("all new branch name")).then(making_branches)?
    };
    (!branches.is_empty()).then_some(RuleForm { branches, ..form })
}

fn making_branches() -> RuleForm {
    running(&["git checkout -b", "git switch -c", "git branch *", "!git branch -{d,D,m}"])
}
