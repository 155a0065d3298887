//! Holds a rule's selectors against one part of an action.

use crate::effects::{self, Effect};
use crate::map::{Access, Map, Selectors};
use crate::{Facts, HostTouch, Kind, Operation, Part, PathTouch, Place, Use, glob, paths};

/// One part of an action, with all that is known about it.
pub struct Subject<'a> {
    pub part: &'a Part<'a>,
    /// The server and tool, when the part is a tool call or came out of one's arguments.
    pub call: Option<(&'a str, &'a str)>,
    pub effects: Vec<Effect>,
    pub place: &'a Place,
    pub facts: &'a Facts,
}

/// The paths and hosts through which a rule applies.
pub struct Selection<'a> {
    pub paths: Vec<&'a PathTouch>,
    pub hosts: Vec<&'a HostTouch>,
}

impl<'a> Subject<'a> {
    pub fn new(whole: &'a Operation, part: &'a Part<'a>, place: &'a Place, facts: &'a Facts) -> Self {
        let call = match whole {
            Operation::Tool { app, tool, .. } => Some((app.as_str(), tool.as_str())),
            _ => None,
        };
        Self { part, call, effects: effects::of(part, place, facts), place, facts }
    }

    /// The selectors that need no analysis: the map's `apps`, then `on` and `tools`.
    pub fn is_addressed_by(&self, map: &Map, selectors: &Selectors) -> bool {
        let kind_is_named = selectors.on.contains(&self.part.operation.kind());
        let governed = map.apps.is_empty()
            // A map for certain servers reaches other actions only where a rule asks for them by name.
            || self.call.map_or(kind_is_named, |(app, _)| listed(&map.apps, app));
        governed
            && (selectors.on.is_empty() || kind_is_named)
            && (selectors.tools.is_empty() || self.call.is_some_and(|(_, tool)| listed(&selectors.tools, tool)))
    }

    pub fn select(&self, selectors: &Selectors) -> Option<Selection<'a>> {
        let analysis = &self.part.analysis;
        let named_effects = || self.effects.iter().filter(|effect| listed(&selectors.effects, effect.name()));
        let runs_program = || analysis.commands.iter().any(|command| listed(&selectors.programs, &command.program));
        if !(selectors.effects.is_empty() || named_effects().next().is_some())
            || !(selectors.programs.is_empty() || runs_program())
        {
            return None;
        }
        let about_writes = selectors.access != Access::Read && !analysis.read_only;
        let about_reads = selectors.access != Access::Write
            || selectors.on.iter().any(|kind| matches!(kind, Kind::Read | Kind::Fetch))
            || (!selectors.effects.is_empty() && named_effects().any(|effect| effect.only_reads()));
        let paths: Vec<_> = (analysis.paths.iter())
            .filter(|touch| if touch.usage == Use::Read { about_reads } else { about_writes })
            .filter(|touch| selectors.paths.is_empty() || self.path_is_listed(&selectors.paths, touch))
            .collect();
        let hosts: Vec<_> = analysis
            .hosts
            .iter()
            .filter(|touch| selectors.hosts.is_empty() || listed(&selectors.hosts, &touch.host))
            .collect();
        // A command that writes may read as well, and then rules about reading still see it.
        let reads = analysis.read_only || !paths.is_empty() || !hosts.is_empty() || !selectors.effects.is_empty();
        let selected = (about_writes || (about_reads && reads))
            && (selectors.paths.is_empty() || !paths.is_empty())
            && (selectors.hosts.is_empty() || !hosts.is_empty());
        selected.then_some(Selection { paths, hosts })
    }

    fn path_is_listed(&self, patterns: &[String], touch: &PathTouch) -> bool {
        let takes_contents = touch.recursive && touch.usage != Use::Read;
        self.facts.spellings(&touch.path).any(|path| {
            let roots =
                || [Some(self.place.project.as_str()), self.facts.repository(&touch.path)].into_iter().flatten();
            listed_by(patterns, |pattern, excludes| {
                let fits = |pattern: &str, path: &str| {
                    glob::covers_path(pattern, path) || (takes_contents && !excludes && glob::leads_into(pattern, path))
                };
                if let Some(in_home) = pattern.strip_prefix("~/") {
                    paths::below(path, &self.place.home).is_some_and(|rest| fits(in_home, rest))
                } else if paths::is_absolute(pattern) {
                    fits(pattern, path)
                } else if pattern.trim_end_matches('/').contains('/') && !pattern.starts_with("**/") {
                    let pattern = pattern.trim_start_matches("./");
                    roots().filter_map(|root| paths::below(path, root)).any(|rest| fits(pattern, rest))
                } else {
                    // A bare name matches at any depth, though not the folders that the project itself lies in.
                    let rest = roots().find_map(|root| paths::below(path, root)).unwrap_or(path);
                    glob::covers_path(&format!("**/{pattern}"), rest)
                }
            })
        })
    }

    /// The path as `when` sees it: relative to its project if it lies in one.
    pub fn short_path<'p>(&self, path: &'p str) -> &'p str {
        let roots = [Some(self.place.project.as_str()), self.facts.repository(path)];
        roots.into_iter().flatten().find_map(|root| paths::below(path, root)).unwrap_or(path)
    }
}

fn listed(patterns: &[String], name: &str) -> bool {
    listed_by(patterns, |pattern, _| glob::matches_ignoring_case(pattern, name))
}

/// A pattern that starts with `!` takes matches away. A list of nothing else starts from everything.
fn listed_by(patterns: &[String], fits: impl Fn(&str, bool) -> bool) -> bool {
    let mut including = patterns.iter().filter(|pattern| !pattern.starts_with('!')).peekable();
    (including.peek().is_none() || including.any(|pattern| fits(pattern, false)))
        && !patterns.iter().filter_map(|pattern| pattern.strip_prefix('!')).any(|pattern| fits(pattern, true))
}
