//! Where in an action a rule is broken, and what is at stake there.

use handrail_analysis::effects::{Effect, Occurrence};
use handrail_analysis::stakes::{AtStake, Loss};
use handrail_analysis::{Manner, Need, PathTouch, Spot, Step, Use, effects};
use handrail_base::text::counted;
use handrail_base::{paths, redact, text};

use crate::Evidence;
use crate::map::Rule;
use crate::select::{Selection, Subject};

/// How many files and commits a finding lists.
const MOST_LISTED: usize = 10;
/// How many commands and lines of scripts it shows.
const MOST_PLACES: usize = 4;
const LONGEST_LINE: usize = 300;

/// What the commands that a rule is about put at stake.
#[derive(Default)]
pub struct Stakes<'s> {
    pub loss: Loss,
    /// Set if something could be lost besides, with the reason if there is one to give.
    pub doubt: Option<String>,
    /// Leaves out the commands that are known to lose nothing.
    places: Vec<&'s Spot>,
    /// What the first command would do, where that is not a loss.
    harm: Option<String>,
    effect: Option<Effect>,
}

impl<'s> Stakes<'s> {
    /// A fact that is missing is noted in the subject, and counts as unknown.
    pub fn of(rule: &Rule, subject: &'s Subject<'s>, found: &Selection<'s>) -> Self {
        let (analysis, selectors) = (&subject.part.analysis, &rule.selectors);
        let mut stakes = Self::default();
        let places: Vec<(&Spot, Option<Occurrence>)> = if !selectors.effects.is_empty() {
            let all = effects::occurrences(subject.part, subject.place, subject.facts).into_iter();
            let is_listed = |it: &Occurrence| {
                it.touch.is_none_or(|touch| selectors.paths.is_empty() || found.paths.contains(&touch))
            };
            all.filter(|it| found.effects.contains(&it.effect) && is_listed(it)).map(|it| (it.at, Some(it))).collect()
        } else if !selectors.programs.is_empty() {
            found.commands.iter().map(|command| (&command.at, None)).collect()
        } else if !selectors.paths.is_empty() {
            found.paths.iter().map(|touch| (&touch.at, None)).collect()
        } else if !selectors.hosts.is_empty() {
            found.hosts.iter().map(|host| (&host.at, None)).collect()
        } else {
            analysis.stakes.iter().map(|stake| (&stake.at, None)).collect()
        };
        let mut counted = Vec::new();
        for (at, occurrence) in places {
            // Going through them all for each of many places would take too long, and a line with so many has enough.
            let own: Vec<_> = analysis.stakes.iter().take(64).filter(|stake| stake.at == *at).collect();
            let mut matters = own.is_empty();
            if own.is_empty() && occurrence.is_some() {
                stakes.doubt.get_or_insert_default();
            }
            for stake in own {
                let is_new = !counted.contains(&&stake.what);
                counted.extend(is_new.then_some(&stake.what));
                matters |= stakes.add(&stake.what, is_new, subject);
            }
            if matters {
                stakes.places.push(at);
                stakes.effect = stakes.effect.or(occurrence.as_ref().map(|it| it.effect));
                stakes.harm = stakes.harm.or_else(|| occurrence.and_then(|it| harm(it.effect, it.touch?, subject)));
            }
        }
        stakes
    }

    /// Tells whether there is anything to it. The same question is counted only while it `is_new`.
    fn add(&mut self, what: &AtStake, is_new: bool, subject: &Subject) -> bool {
        let doubt = match what {
            AtStake::Nothing => return false,
            AtStake::Production(target) => {
                self.harm.get_or_insert_with(|| format!("change production ({target})"));
                ""
            }
            AtStake::Unknown(why) => why,
            AtStake::Work { query, may_shrink } => match subject.facts.losses.get(query) {
                Some(Ok(loss)) if loss.is_empty() => return false,
                Some(Ok(_)) if *may_shrink => "an earlier command in the line could change it",
                Some(Ok(loss)) => {
                    if is_new {
                        self.loss.add(loss);
                    }
                    return true;
                }
                Some(Err(why)) => why,
                None => {
                    subject.needs.borrow_mut().push(Need::Loss(query.clone()));
                    ""
                }
            },
        };
        if self.doubt.as_ref().is_none_or(String::is_empty) {
            self.doubt = Some(doubt.to_owned());
        }
        true
    }

    /// `is_settled` says that each place is one that breaks the rule, and not only one that its selectors match.
    pub fn evidence(mut self, subject: &Subject, is_settled: bool) -> Vec<Evidence> {
        let mut evidence = Vec::new();
        if !self.loss.is_empty() {
            let would = in_words(&self.loss, self.effect);
            self.loss.files.truncate(MOST_LISTED);
            self.loss.commits.truncate(MOST_LISTED);
            evidence.push(Evidence::Stakes { would, loss: Some(self.loss), diff: None });
        } else if let Some(would) = self.harm {
            evidence.push(Evidence::Stakes { would, loss: None, diff: None });
        }
        evidence.extend(self.doubt.filter(|why| !why.is_empty()).map(|why| Evidence::UnknownStakes { why }));
        let steps: Vec<&Step> = self.places.iter().filter_map(|at| at.as_deref()).collect();
        let is_one_command =
            steps.windows(2).all(|pair| matches!(pair, [one, other] if one.typed.range == other.typed.range));
        let shown = |words: &str| text::clip(&redact::text(words), LONGEST_LINE);
        let (mut places, mut previous) = (Vec::new(), None);
        for step in steps.into_iter().take(256) {
            let place = (step.typed.range.clone(), step.script.as_ref().map(|(path, line)| (path, line.range.clone())));
            if previous.replace(place.clone()) == Some(place) {
                continue;
            }
            let is_part = (is_settled || is_one_command) && !step.typed.is_whole();
            let command = is_part.then(|| Evidence::Command { text: shown(step.typed.text()) });
            let script = step.script.as_ref().map(|(path, line)| Evidence::Script {
                file: short(path, subject),
                line: u32::try_from(line.line()).unwrap_or(u32::MAX),
                text: shown(line.text()),
            });
            for new in command.into_iter().chain(script) {
                if !places.contains(&new) {
                    places.push(new);
                }
            }
            if places.len() >= MOST_PLACES {
                break;
            }
        }
        evidence.extend(places);
        evidence
    }
}

/// Relative to the project or the home folder, if it lies in one.
fn short(path: &str, subject: &Subject) -> String {
    match (paths::below(path, &subject.place.project), paths::below(path, &subject.place.home)) {
        (Some(inside), _) if !inside.is_empty() => inside.to_owned(),
        (_, Some("")) => "the home folder".to_owned(),
        (_, Some(inside)) => format!("~/{inside}"),
        _ => path.to_owned(),
    }
}

fn harm(effect: Effect, touch: &PathTouch, subject: &Subject) -> Option<String> {
    let verb = match effect {
        _ if touch.path.contains(paths::UNKNOWN) => return None,
        Effect::SecretRead => "read the secrets in",
        Effect::SecretSend => "send away the secrets in",
        _ if touch.usage == Use::Delete && touch.manner != Manner::Moved => "delete",
        _ => return None,
    };
    Some(format!("{verb} {}", text::clip(&short(&touch.path, subject), 120)))
}

fn listed(names: &[String], total: u32) -> String {
    match names {
        [] => String::new(),
        [only] if total == 1 => format!(": {only}"),
        [only] => format!(", including {only}"),
        [first, second, ..] if total == 2 => format!(": {first} and {second}"),
        [first, second, ..] => format!(", including {first} and {second}"),
    }
}

/// "delete 6 untracked files, including .env and dev.db"
fn in_words(loss: &Loss, effect: Option<Effect>) -> String {
    let names = |is_untracked: bool| -> Vec<String> {
        let files = loss.files.iter().filter(|file| file.is_untracked == is_untracked && !file.path.ends_with('/'));
        files.take(2).map(|file| text::clip(&file.path, 80)).collect()
    };
    let mut parts = Vec::new();
    if loss.stashes > 0 {
        let files = loss.changed_files + loss.untracked_files;
        let stashes = if loss.stashes == 1 { "1 stash".to_owned() } else { format!("{} stashes", loss.stashes) };
        let names = [names(false), names(true)].concat();
        return format!("drop {stashes} with work in {}{}", counted(files as usize, "file"), listed(&names, files));
    }
    if loss.changed_files > 0 {
        let changed = loss.files.iter().filter(|file| !file.is_untracked);
        let lines =
            changed.map(|file| file.lines).sum::<Option<u32>>().filter(|lines| *lines > 0 && loss.files.len() < 1000);
        let what = lines.map_or_else(|| "the changes".to_owned(), |lines| counted(lines as usize, "changed line"));
        let files = counted(loss.changed_files as usize, "file");
        parts.push(format!("discard {what} in {files}{}", listed(&names(false), loss.changed_files)));
    }
    let nested: Vec<_> =
        loss.files.iter().filter(|it| it.path.ends_with('/')).map(|it| text::clip(&it.path, 80)).collect();
    let nested_count = u32::try_from(nested.len()).unwrap_or(u32::MAX);
    if nested_count > 0 {
        let what = if nested_count == 1 { "repository or worktree" } else { "repositories or worktrees" };
        parts.push(format!("delete {nested_count} nested {what}{}", listed(&nested, nested_count)));
    }
    let untracked = loss.untracked_files.saturating_sub(nested_count);
    if untracked > 0 {
        parts.push(format!(
            "delete {}{}",
            counted(untracked as usize, "untracked file"),
            listed(&names(true), untracked)
        ));
    }
    if loss.commit_count > 0 {
        let commits = counted(loss.commit_count as usize, "commit");
        let whose = match loss.other_authors().as_slice() {
            [] => " of yours".to_owned(),
            [only] => format!(" by {only}"),
            [first, second] => format!(" by {first} and {second}"),
            [first, others @ ..] => format!(" by {first} and {} others", others.len()),
        };
        let is_mixed = loss.commits.iter().any(|it| it.is_own) && loss.commits.iter().any(|it| !it.is_own);
        let whose = if is_mixed { format!(", some{whose},") } else { whose };
        parts.push(match effect {
            Some(Effect::ForcePush | Effect::LeasedPush | Effect::DeleteRemoteBranch) => {
                format!("remove {commits}{whose} from the remote")
            }
            _ => format!(
                "drop {commits}{whose} that {} nowhere else",
                if loss.commit_count == 1 { "exists" } else { "exist" }
            ),
        });
    }
    parts.join(", and ")
}
