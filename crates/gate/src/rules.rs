//! The settings and maps, kept up to date with their files.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;

use handrail_analysis::Facts;
use handrail_base::Ignore;
use handrail_base::paths::{
    Place, {self},
};
use handrail_engine::map::Source;
use handrail_home::config::{Config, Followed, Warning};
use handrail_home::maps::{Folder, Loaded};
use handrail_home::trust::Trust;
use handrail_home::{Home, judge, places, team_variables};

use crate::check::Context;
use crate::services::Fetch;
use crate::{Options, services};

/// A guard that touches more projects than this forgets them all, and reads them again.
const MOST_PROJECTS: usize = 64;

/// Each check first looks at whether the files have changed.
pub struct Rules {
    pub(crate) context: Arc<Context>,
    config: Config,
    config_file: Followed,
    pub(crate) user: Folder,
    pub(crate) team: Folder,
    pub(crate) projects: HashMap<String, Folder>,
}

impl Rules {
    pub fn new(home: Home) -> Self {
        Self::with_options(home, Options::default())
    }

    pub(crate) fn with_options(home: Home, options: Options) -> Self {
        let team = services::team(&home);
        Self {
            config: Config::default(),
            config_file: Followed::default(),
            user: Folder::user(&home),
            team: Folder::team(team.as_ref().map_or_else(|| home.team(), |team| team.dir().to_owned())),
            projects: HashMap::new(),
            context: Arc::new(Context { home, options, team }),
        }
    }

    /// The settings as of the last check.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// As of the last check or listing.
    pub fn has_judge_for(&self, source: Source) -> bool {
        match source {
            Source::Team => judge::is_set_up(&self.config, self.team.dir()),
            _ => judge::takes_own_rules(&self.config, self.team.dir()),
        }
    }

    /// The folders whose maps govern an action in `cwd`, the user's first.
    pub fn folders(&mut self, cwd: Option<&str>) -> Vec<&Folder> {
        self.reload_config().ignore("whoever lists the settings reports their errors");
        let roots = project_roots(&places::place(&self.context.home, cwd, None), cwd, &Facts::default());
        self.refresh(&roots);
        std::iter::once(&self.user).chain(roots.iter().filter_map(|root| self.projects.get(root))).collect()
    }

    /// Call [`Self::folders`] first.
    pub(crate) fn trusted_at(&self, cwd: Option<&str>) -> BTreeSet<String> {
        self.trusted(&project_roots(&places::place(&self.context.home, cwd, None), cwd, &Facts::default()))
    }

    /// The fingerprints of these projects' maps that a person trusts. A file that cannot be read trusts nothing.
    pub(crate) fn trusted(&self, roots: &BTreeSet<String>) -> BTreeSet<String> {
        let trust = std::cell::LazyCell::new(|| Trust::load(&self.context.home).unwrap_or_default());
        let folders = roots.iter().filter_map(|root| Some((root, self.projects.get(root)?.loaded())));
        let maps = folders.flat_map(|(root, loaded)| loaded.in_force().map(move |map| (root, map)));
        maps.filter_map(|(root, map)| map.fingerprint.clone().filter(|it| trust.covers(Path::new(root), it))).collect()
    }

    /// The team's maps and tool kinds, and what keeps them from being the newest.
    pub fn team(&mut self) -> (&Loaded, Option<String>) {
        let problem = self.refresh_team().problem();
        (self.team.loaded(), problem)
    }

    pub(crate) fn refresh_team(&mut self) -> Fetch {
        let Context { home, team, .. } = &*self.context;
        let fetch = match team {
            Some(team) => team.refresh(),
            None if !services::can_reach_team() && team_variables::are_in_use(home) => {
                Fetch::Missing { cause: "this program cannot reach the team's server".into() }
            }
            None => Fetch::Fresh,
        };
        if let Some(team) = team {
            // A key that has fetched nothing must not drop the rules of a team that the machine is signed in to.
            let dir = if matches!(fetch, Fetch::Missing { .. }) { home.team() } else { team.dir().to_owned() };
            if self.team.dir() != dir {
                self.team = Folder::team(dir);
            }
        }
        self.config.tools.team.clone_from(&self.team.refresh(home).kinds);
        fetch
    }

    pub(crate) fn reload_config(&mut self) -> handrail_home::Result<Vec<Warning>> {
        self.config_file.refresh(&self.context.home, &mut self.config)
    }

    pub(crate) fn refresh(&mut self, roots: &BTreeSet<String>) {
        self.user.set_builtin(&self.config.builtin);
        self.user.refresh(&self.context.home);
        if self.projects.len() > MOST_PROJECTS {
            self.projects.clear();
        }
        for root in roots {
            let folder = Folder::project(Path::new(root));
            // An agent started in the user's home would otherwise meet the user's maps twice.
            if folder.dir() != self.user.dir() {
                self.projects.entry(root.clone()).or_insert(folder).refresh(&self.context.home);
            }
        }
    }
}

/// Where the agent started, where it is now, and the repository of each path that it touches: a `cd` escapes no rule.
pub(crate) fn project_roots(place: &Place, started_in: Option<&str>, facts: &Facts) -> BTreeSet<String> {
    let start = paths::join(&place.cwd, started_in.unwrap_or("."));
    let here = (place.cwd != place.project).then(|| places::repository(Path::new(&place.cwd))).flatten();
    let touched = facts.paths.values().filter_map(|path| path.repository.clone());
    [place.project.clone(), start].into_iter().chain(here).chain(touched).collect()
}
