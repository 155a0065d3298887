//! Finds the maps that govern an action, and decides. Nothing is logged here.

use std::collections::{BTreeSet, HashMap};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use handrail_analysis::lookup::Known;
use handrail_analysis::{Action, Facts, Kind, Operation, tool};
use handrail_base::paths::Place;
use handrail_engine::map::{Map, Source};
use handrail_engine::{Decision, OnError};
use handrail_home::config::{Config, Followed};
use handrail_home::maps::{Folder, Harm, Loaded};
use handrail_home::trust::Trust;
use handrail_home::{Home, facts, judge};
use handrail_team::Direct;
use serde_json::Value;

use crate::marks::Marks;
use crate::paying::Paying;
use crate::{Brief, Watch, watched};

/// A guard that touches more projects than this starts its memory of them afresh.
const MOST_PROJECTS: usize = 64;
/// The hub keeps the judge's time, and knows best what went wrong. Our own, later deadline is for a hub that hangs.
const TIME_FOR_HUB: Duration = Duration::from_millis(250);

pub struct Whereabouts {
    /// The project that the agent was started in.
    pub project: String,
    /// The action runs in that project, and touches no other.
    pub stays_inside: bool,
}

/// An unsaved map, which stands in for one of the user's.
pub struct Draft {
    pub map: Map,
    pub file: String,
    /// The id of the map that is saved in that file.
    pub replaces: String,
}

/// The settings and maps, kept up to date with their files on every check.
pub struct Rules {
    home: Home,
    config: Config,
    config_file: Followed,
    user: Folder,
    team: Folder,
    /// With `HANDRAIL_KEY` set.
    pub(crate) direct: Option<Arc<Direct>>,
    /// Why some of the team's rules were missing from the last check.
    pub(crate) team_faults: Vec<String>,
    /// What a flag says, in place of the settings.
    pub on_error: Option<OnError>,
    /// The payment in the last check.
    pub(crate) paying: Option<Paying>,
    projects: HashMap<String, Folder>,
    pub(crate) watch: Option<Arc<Watch>>,
    /// For the review server, whose edits are the ones that a watched folder takes.
    pub is_reviewing: bool,
}

impl Rules {
    pub fn new(home: Home) -> Self {
        let direct = Direct::from_variables(&home);
        let team = Folder::team(direct.as_ref().map_or_else(|| home.team(), |direct| direct.dir().to_owned()));
        Self {
            user: Folder::user(&home),
            team,
            direct,
            team_faults: Vec::new(),
            on_error: None,
            paying: None,
            home,
            config: Config::default(),
            config_file: Followed::default(),
            projects: HashMap::new(),
            watch: None,
            is_reviewing: false,
        }
    }

    /// The settings as of the last check.
    pub fn config(&self) -> &Config {
        &self.config
    }

    pub fn decide(&mut self, action: &Action, started_in: Option<&str>) -> (Decision, Whereabouts) {
        self.decide_with(action, started_in, None)
    }

    pub fn decide_with(
        &mut self,
        action: &Action,
        started_in: Option<&str>,
        draft: Option<&Draft>,
    ) -> (Decision, Whereabouts) {
        let (mut decision, whereabouts) =
            self.decide_knowing(action, started_in, draft, Known::default(), &Value::Null);
        decision.ask_about_errors();
        (decision, whereabouts)
    }

    /// Also waits for the judge's verdict on every rule. Like [`Self::decide`], it journals nothing.
    pub fn decide_and_judge(&mut self, action: &Action, draft: Option<&Draft>) -> Decision {
        let (mut decision, whereabouts) = self.decide_with(action, None, draft);
        if let Some(brief) = self.brief(action, None, &decision, &whereabouts) {
            brief.judge(&self.home, &mut decision, |_| true);
        }
        decision
    }

    /// `None` for a decision with no rule for the judge.
    pub fn brief(
        &mut self,
        action: &Action,
        started_in: Option<&str>,
        decision: &Decision,
        whereabouts: &Whereabouts,
    ) -> Option<Brief> {
        (!decision.pending.is_empty()).then(|| Brief {
            shown: self.as_shown(&self.home.clone(), action, started_in),
            project: whereabouts.project.clone(),
            patience: self.judge_timeout() + TIME_FOR_HUB,
        })
    }

    fn judge_timeout(&self) -> Duration {
        let seconds = match &self.config.judge {
            Some(own) => own.as_ref().ok().map(|settings| settings.timeout),
            None => judge::Shared::load(self.team.dir()).ok().flatten().map(|shared| shared.timeout),
        };
        Duration::from_secs(seconds.unwrap_or(judge::USUAL_TIMEOUT).into())
    }

    /// As of the last check or listing.
    pub fn has_judge_for(&self, source: Source) -> bool {
        match source {
            Source::Team => judge::is_set_up(&self.config, self.team.dir()),
            _ => judge::takes_own_rules(&self.config, self.team.dir()),
        }
    }

    /// `lookups` holds the answers to what an earlier decision needed. Nothing is asked about its `errors` yet.
    pub(crate) fn decide_knowing(
        &mut self,
        action: &Action,
        started_in: Option<&str>,
        draft: Option<&Draft>,
        lookups: Known,
        options: &Value,
    ) -> (Decision, Whereabouts) {
        let (mut decision, whereabouts) =
            unless_crashed(action, || self.apply_maps(action, started_in, draft, lookups, options));
        decision.on_error = self.on_error.unwrap_or(self.config.on_error());
        (decision, whereabouts)
    }

    fn apply_maps(
        &mut self,
        action: &Action,
        started_in: Option<&str>,
        draft: Option<&Draft>,
        lookups: Known,
        options: &Value,
    ) -> (Decision, Whereabouts) {
        let config_read = self.reload_config();
        let team_read = self.refresh_team();
        let place = facts::place(&self.home, action.cwd.as_deref(), started_in);
        let mut parsed = handrail_analysis::parse_with(action, &place, &self.config.tools);
        let marks = Marks::add_to(&mut parsed, &self.home, &self.config, self.watch.as_deref());
        // A hook's options are the agent's own words, and only a guard has seen a payment.
        self.paying = Paying::find(&self.home, &self.config.spend, action, self.watch.as_ref().map(|_| options));
        self.paying.iter().for_each(|paying| paying.add_to(&mut parsed));
        let mut facts = facts::gather(&parsed);
        let watched = if self.is_reviewing { Ok(Vec::new()) } else { watched::folders(&self.home, &parsed) };
        let watched_fault = watched.map(|folders| facts.watched = folders).err();
        let roots = project_roots(&place, started_in, &facts);
        self.refresh(&roots);
        facts.lookups = Known { trusted: self.trusted(&roots), ..lookups };

        let projects = roots.iter().filter_map(|root| self.projects.get(root));
        let folders: Vec<_> = [&self.user, &self.team].into_iter().chain(projects).map(Folder::loaded).collect();
        let stays = |map: &&Map| draft.is_none_or(|draft| map.source != Source::User || map.id != draft.replaces);
        let maps =
            || folders.iter().flat_map(|loaded| loaded.in_force()).filter(stays).chain(draft.map(|draft| &draft.map));
        if parsed.parts.iter().any(|part| part.operation.kind() == Kind::Edit)
            && maps().any(|map| map.rules.compare_text())
        {
            facts::add_present_text(&parsed, &mut facts);
        }
        let for_team = self.decide_for_team_alone(action, &place, &facts);
        let is_due = |map: &&Map| for_team.is_none() || map.source != Source::Team;
        let mut decision = handrail_engine::decide(&parsed, maps().filter(is_due), &facts);
        for_team.into_iter().for_each(|other| decision.join(other));
        if !decision.pending.is_empty() {
            decision.sort_out_pending_by_source(|source| self.has_judge_for(source));
        }
        marks.explain(&mut decision);
        decision.errors.extend(watched_fault.map(|error| error.to_string()));
        self.paying.iter_mut().for_each(|paying| paying.assess(&mut decision));
        match team_read {
            Ok(warning) => decision.warnings.extend(warning),
            Err(fault) => decision.errors.push(fault),
        }
        let faults = folders.iter().flat_map(|loaded| &loaded.faults);
        for fault in faults.filter(|fault| draft.is_none_or(|draft| draft.file != fault.error.file)) {
            let list = if fault.harm == Harm::MissingRules { &mut decision.errors } else { &mut decision.warnings };
            list.push(fault.to_string());
        }
        match config_read {
            Ok(warnings) => decision.warnings.extend(warnings),
            Err(error) => decision.errors.push(error.to_string()),
        }
        let server = if let Operation::Tool { app, .. } = &action.operation { Some(app.as_str()) } else { None };
        for fault in self.config.unread_for(server).map(ToString::to_string) {
            decision.warnings.retain(|warning| !warning.starts_with(&fault));
            decision.errors.push(fault);
        }
        let is_inside = |root: &String| handrail_base::paths::below(root, &place.project).is_some();
        let folders = parsed.parts.iter().flat_map(|part| &part.analysis.folders);
        let stays_inside = std::iter::once(&place.cwd).chain(folders).chain(&roots).all(is_inside);
        (decision, Whereabouts { project: place.project.clone(), stays_inside })
    }

    /// The folders whose maps govern an action in `cwd`, the user's first.
    pub fn folders(&mut self, cwd: Option<&str>) -> Vec<&Folder> {
        // A fault in the settings is for whoever lists them to report.
        let _ = self.reload_config();
        let roots = project_roots(&facts::place(&self.home, cwd, None), cwd, &Facts::default());
        self.refresh(&roots);
        std::iter::once(&self.user).chain(roots.iter().filter_map(|root| self.projects.get(root))).collect()
    }

    /// Call [`Self::folders`] first.
    pub(crate) fn trusted_at(&self, cwd: Option<&str>) -> BTreeSet<String> {
        self.trusted(&project_roots(&facts::place(&self.home, cwd, None), cwd, &Facts::default()))
    }

    /// The fingerprints of these projects' maps that a person trusts. A file that cannot be read trusts nothing.
    fn trusted(&self, roots: &BTreeSet<String>) -> BTreeSet<String> {
        let trust = std::cell::LazyCell::new(|| Trust::load(&self.home).unwrap_or_default());
        let folders = roots.iter().filter_map(|root| Some((root, self.projects.get(root)?.loaded())));
        let maps = folders.flat_map(|(root, loaded)| loaded.in_force().map(move |map| (root, map)));
        maps.filter_map(|(root, map)| map.fingerprint.clone().filter(|it| trust.covers(Path::new(root), it))).collect()
    }

    /// The team's maps and kinds, and what keeps them from being the newest.
    pub fn team(&mut self) -> (&Loaded, Option<String>) {
        let fault = self.refresh_team().unwrap_or_else(Some);
        (self.team.loaded(), fault)
    }

    fn refresh_team(&mut self) -> Result<Option<String>, String> {
        let fetched = self.direct.as_ref().map_or(Ok(None), |direct| direct.refresh());
        if let Some(direct) = &self.direct {
            // A key that has fetched nothing does not shed the rules of a team that the machine is signed in to.
            let dir = if fetched.is_ok() { direct.dir().to_owned() } else { self.home.team() };
            if self.team.dir() != dir {
                self.team = Folder::team(dir);
            }
        }
        let loaded = self.team.refresh(&self.home);
        self.config.tools.team.clone_from(&loaded.kinds);
        let unread = loaded.faults.iter().filter(|fault| fault.harm == Harm::MissingRules).map(ToString::to_string);
        self.team_faults = fetched.clone().err().into_iter().chain(unread).collect();
        fetched
    }

    /// For a tool whose kind the member has set. Calling a write a read must not take it past the team's rules.
    fn decide_for_team_alone(&self, action: &Action, place: &Place, known: &Facts) -> Option<Decision> {
        let (maps, settings) = (&self.team.loaded().maps, &self.config.tools);
        let Operation::Tool { app, tool, .. } = &action.operation else { return None };
        let of_team = (!maps.is_empty()).then(|| tool::Settings { user: Vec::new(), ..settings.clone() })?;
        if of_team.kind(app, tool) == settings.kind(app, tool) {
            return None;
        }
        let mut parsed = handrail_analysis::parse_with(action, place, &of_team);
        Marks::add_to(&mut parsed, &self.home, &self.config, self.watch.as_deref());
        self.paying.iter().for_each(|paying| paying.add_to(&mut parsed));
        let mut facts = Facts { lookups: known.lookups.clone(), ..facts::gather(&parsed) };
        facts::add_present_text(&parsed, &mut facts);
        Some(handrail_engine::decide(&parsed, maps, &facts))
    }

    pub(crate) fn reload_config(&mut self) -> handrail_home::Result<Vec<String>> {
        self.config_file.refresh(&self.home, &mut self.config)
    }

    fn refresh(&mut self, roots: &BTreeSet<String>) {
        self.user.set_builtin(&self.config.builtin);
        self.user.refresh(&self.home);
        if self.projects.len() > MOST_PROJECTS {
            self.projects.clear();
        }
        for root in roots {
            let folder = Folder::project(Path::new(root));
            // An agent started in the user's home would otherwise meet the user's maps twice.
            if folder.dir() != self.user.dir() {
                self.projects.entry(root.clone()).or_insert(folder).refresh(&self.home);
            }
        }
    }
}

/// A crash leaves an action unchecked, as a map that cannot be read does.
fn unless_crashed(action: &Action, decide: impl FnOnce() -> (Decision, Whereabouts)) -> (Decision, Whereabouts) {
    catch_unwind(AssertUnwindSafe(decide)).unwrap_or_else(|_| {
        let read_only = matches!(action.operation.kind(), Kind::Read | Kind::Fetch);
        let errors = vec!["The check crashed, which is a bug in Handrail.".to_owned()];
        let whereabouts = Whereabouts { project: action.cwd.clone().unwrap_or_default(), stays_inside: false };
        (Decision { read_only, errors, ..Decision::default() }, whereabouts)
    })
}

/// Where the agent started, where it is now, and the repository of each path that it touches: a `cd` sheds no rule.
fn project_roots(place: &Place, started_in: Option<&str>, facts: &Facts) -> BTreeSet<String> {
    let start = handrail_base::paths::join(&place.cwd, started_in.unwrap_or("."));
    let here = (place.cwd != place.project).then(|| facts::repository(Path::new(&place.cwd))).flatten();
    let touched = facts.paths.values().filter_map(|path| path.repository.clone());
    [place.project.clone(), start].into_iter().chain(here).chain(touched).collect()
}

#[cfg(test)]
mod tests {
    use handrail_engine::Verdict;

    use super::*;

    #[test]
    fn a_crash_makes_a_write_ask_and_lets_a_read_pass() {
        let (write, read) = (Operation::Shell { command: "touch a".into() }, Operation::Read { path: "a".into() });
        for (operation, verdict) in [(write, Verdict::Ask), (read, Verdict::Allow)] {
            let mut decision = unless_crashed(&Action { operation, cwd: None }, || panic!("a bug")).0;
            decision.ask_about_errors();
            assert_eq!(decision.verdict, verdict);
            assert!(decision.errors[0].contains("crashed"));
        }
    }
}
