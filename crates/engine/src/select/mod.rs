//! Matches a rule's selectors against one part of an action.

mod arguments;
mod details;
mod programs;
mod texts;

use std::cell::{Cell, OnceCell, RefCell};
use std::cmp::Reverse;
use std::ops::Range;

use handrail_analysis::effects::Effect;
use handrail_analysis::{
    Command, Facts, HostTouch, Kind, Manner, Need, Operation, Part, PathTouch, Use, effects, names, shell,
};
use handrail_base::budget::Budget;
use handrail_base::paths::Place;
use handrail_base::{glob, paths};
use programs::Invocation;

use crate::map::{ANY_WRITE, Access, Map, Needs, Packed, Patterns};
use crate::when;

/// One part of an action, with all that is known about it.
pub struct Subject<'a> {
    pub part: &'a Part<'a>,
    /// The server and tool, when the part is a tool call or came out of one's arguments.
    pub call: Option<(&'a str, &'a str)>,
    pub effects: Vec<Effect>,
    pub place: &'a Place,
    pub facts: &'a Facts,
    pub shared: when::Shared,
    /// The facts that a rule lacked.
    pub needs: RefCell<Vec<Need>>,
    /// File names are the same in any letter case, as on Windows and macOS.
    folds_case: bool,
    /// What each of the commands runs.
    invocations: OnceCell<Vec<Vec<Invocation>>>,
}

/// What a rule applies through.
pub struct Selection<'a> {
    pub commands: Vec<&'a Command>,
    pub effects: Vec<Effect>,
    pub paths: Vec<&'a PathTouch>,
    pub hosts: Vec<&'a HostTouch>,
    /// Why it is not certain that the selectors match.
    pub doubt: Option<&'static str>,
}

impl<'a> Subject<'a> {
    pub fn new(whole: &'a Operation, part: &'a Part<'a>, place: &'a Place, facts: &'a Facts) -> Self {
        let call = match whole {
            Operation::Tool { app, tool, .. } => Some((app.as_str(), tool.as_str())),
            _ => None,
        };
        let folds_case = place.home.starts_with("/Users/") || paths::is_on_windows(&place.home);
        let effects = effects::of(part, place, facts);
        Self {
            part,
            call,
            effects,
            place,
            facts,
            shared: when::Shared::default(),
            needs: RefCell::default(),
            folds_case,
            invocations: OnceCell::new(),
        }
    }

    fn invocations(&self) -> &[Vec<Invocation>] {
        let analysis = &self.part.analysis;
        self.invocations
            .get_or_init(|| analysis.commands.iter().map(|it| programs::invocations(it, analysis)).collect())
    }

    /// What the parts of an action have between them.
    pub fn offer(all: &[Self]) -> Needs {
        let any = |has: fn(&Self) -> bool| all.iter().any(has);
        // Any rule might match a command that cannot be read.
        if any(|it| it.part.analysis.unreadable.is_some()) {
            return Needs::EVERYTHING;
        }
        let things = [
            any(|it| !it.part.analysis.paths.is_empty()),
            any(|it| !it.part.analysis.hosts.is_empty()),
            any(|it| !it.effects.is_empty()),
            any(|it| it.call.is_some()),
        ];
        Needs::new(things, all.iter().flat_map(Self::invocations).flatten().map(|it| it.name.as_str()))
    }

    /// The selectors that need no analysis: `on`, `tools` and `projects`. A file or command in a call's arguments counts both as
    /// its own kind and as `tool`. A payment has `args` of its own, so it meets only the rules that name its kind.
    pub fn is_addressed_by(&self, map: &Map, rule: &Packed, budget: &Budget) -> bool {
        if self.call.is_some() && self.part.operation.kind() == Kind::Payment && !rule.names_kind(Kind::Payment) {
            return false;
        }
        let kind_is_named =
            rule.names_kind(self.part.operation.kind()) || (self.call.is_some() && rule.names_kind(Kind::Tool));
        // A map for certain servers reaches other actions only where a rule asks for them by name.
        (kind_is_named || (rule.names_no_kind() && (self.call.is_some() || map.apps.is_empty())))
            && (rule.tools.is_empty()
                || (map.apps.is_empty() && rule.names_own_tool(self.part.operation.kind()))
                || self.call.is_some_and(|(app, tool)| {
                    names::lists_tool_within(
                        rule.tools.iter().filter(for_use(self.part.analysis.read_only)),
                        app,
                        tool,
                        budget,
                    )
                }))
            && (rule.projects.is_empty() || self.is_in_a_project(rule.projects, budget))
    }

    /// Also says whether a pattern that matched spells out a read, as `kubectl get secrets` does. It can only be about
    /// reads, whatever the rule's `access`.
    fn commands_listed_in(&self, rule: &Packed, budget: &Budget) -> (Vec<&'a Command>, bool) {
        let (analysis, patterns) = (&self.part.analysis, rule.programs);
        let is_at =
            |pattern: &str, path: &str| self.path_fits(pattern, path, [Some(&self.place.project), None, None], false);
        let commands = analysis.commands.iter().zip(self.invocations());
        let names_a_read = Cell::new(false);
        // The commands before this one are run by a command that the rule exempts.
        let exempt_until = Cell::new(0);
        let commands = commands.enumerate().filter(|(index, (command, _))| {
            !rule.direct || (*index >= exempt_until.get() && command.at.as_ref().is_none_or(|at| at.script.is_none()))
        });
        let listed = commands.map(|(_, it)| it).filter(|(command, ran)| {
            glob::listed_by(
                patterns.iter().filter(for_use(command.read_only)),
                &command.program,
                budget,
                |pattern, excludes| {
                    let has_words = pattern.contains(' ');
                    let work = if has_words {
                        (1 + command.args.len()) * pattern.len() * glob::alternatives(pattern)
                    } else {
                        0
                    };
                    let fits = budget.spend(work).is_ok()
                        && ran.iter().any(|it| it.matches(pattern, command, &self.place.home, &is_at));
                    if fits && excludes {
                        exempt_until.set(command.runs.end);
                    }
                    if fits
                        && has_words
                        && command.read_only
                        && !excludes
                        && !names_a_read.get()
                        && budget.spend(4000).is_ok()
                    {
                        names_a_read.set(shell::analyse(pattern.trim_end_matches(":*"), self.place).read_only);
                    }
                    fits
                },
            )
        });
        (listed.map(|(command, _)| command).collect(), names_a_read.get())
    }

    pub fn select(&self, rule: &Packed, budget: &Budget) -> Option<Selection<'a>> {
        let analysis = &self.part.analysis;
        let named_effects = || self.effects.iter().filter(|effect| listed(rule.effects.iter(), effect.name(), budget));
        if !(rule.effects.is_empty() || named_effects().next().is_some())
            || (!rule.paths.is_empty() && analysis.paths.is_empty())
            || (!rule.hosts.is_empty() && analysis.hosts.is_empty())
        {
            return None;
        }
        let (listed_commands, names_a_read) =
            if rule.programs.is_empty() { (Vec::new(), false) } else { self.commands_listed_in(rule, budget) };
        if listed_commands.is_empty() && !rule.programs.is_empty() {
            return None;
        }
        // An effect may take several commands, as `curl … | sh` does, so a rule that names one sees the whole line.
        let whole_line = !rule.effects.is_empty();
        let commands = if whole_line { &[] } else { listed_commands.as_slice() };
        let writes = !analysis.read_only && (commands.is_empty() || commands.iter().any(|ran| !ran.read_only));
        let about_writes = rule.access != Access::Read && writes;
        let kind = self.part.operation.kind();
        let about_reads = rule.access != Access::Write
            || names_a_read
            || self.call.is_some_and(|(_, tool)| names::only_reads(tool) && rule.tools.iter().any(|it| it == tool))
            || rule.names_kind(Kind::Read)
            || rule.names_kind(Kind::Fetch)
            || (matches!(kind, Kind::Read | Kind::Fetch) && self.call.is_none() && rule.names_own_tool(kind))
            || (!rule.effects.is_empty() && named_effects().any(|effect| effect.only_reads()));
        if !about_writes && !about_reads {
            return None;
        }
        budget.spend(analysis.paths.len() + analysis.hosts.len()).ok()?;
        let touched = || {
            share(&analysis.paths, commands.iter().map(|ran| &ran.paths))
                .filter(|touch| if touch.usage == Use::Read { about_reads } else { about_writes })
        };
        let is_listed =
            |touch: &PathTouch, takes_contents| self.path_is_listed(rule.paths, touch, takes_contents, budget);
        let paths: Vec<_> = touched()
            .filter(|touch| rule.paths.is_empty() || is_listed(touch, touch.recursive && touch.usage != Use::Read))
            .collect();
        let is_uncertain =
            paths.is_empty() && touched().any(|touch| touch.manner == Manner::Filled && is_listed(touch, true));
        let hosts: Vec<_> = share(&analysis.hosts, commands.iter().map(|ran| &ran.hosts))
            .filter(|to| about_reads || whole_line || !to.only_read)
            .filter(|to| {
                listed(rule.hosts.iter().filter(for_use(to.only_read || analysis.read_only)), &to.host, budget)
            })
            .collect();
        // A command that writes may read as well, and then rules about reading still see it.
        let reads = analysis.read_only
            || commands.iter().any(|ran| ran.read_only)
            || !paths.is_empty()
            || !hosts.is_empty()
            || !rule.effects.is_empty();
        let selected = (about_writes || reads)
            && (rule.paths.is_empty() || !paths.is_empty() || is_uncertain)
            && (rule.hosts.is_empty() || !hosts.is_empty());
        let effects = || named_effects().copied().collect();
        let doubt = is_uncertain
            .then_some("the command writes files that it does not name, into a folder above the rule's paths");
        selected.then(|| Selection { commands: listed_commands, effects: effects(), paths, hosts, doubt })
    }

    fn path_is_listed(&self, patterns: Patterns, touch: &PathTouch, takes_contents: bool, budget: &Budget) -> bool {
        // In a list of allowed places, `src` is this project's and not that of whichever repository is written to.
        let is_allow_list = || patterns.iter().all(|pattern| pattern.starts_with('!'));
        let repository = self.facts.repository(&touch.path).filter(|_| !is_allow_list());
        let real_project = self.facts.real_places.get(&self.place.project).map(String::as_str);
        let roots = [Some(self.place.project.as_str()), real_project, repository];
        self.facts.reached_by(touch).into_iter().any(|path| {
            glob::listed_by(
                patterns.iter().filter(for_use(touch.usage == Use::Read)),
                path,
                budget,
                |pattern, excludes| {
                    let takes_contents = takes_contents && !excludes;
                    let is_in_project = || self.path_fits(&format!(".{pattern}"), path, roots, false);
                    self.path_fits(pattern, path, roots, takes_contents)
                        || (!excludes && may_start_at_project(pattern) && is_in_project())
                },
            )
        })
    }

    fn path_fits(&self, pattern: &str, path: &str, roots: [Option<&str>; 3], takes_contents: bool) -> bool {
        let fold = |text| if self.folds_case { glob::lower_case(text) } else { text.into() };
        let (pattern, path) = (&*fold(pattern), &*fold(path));
        let fits_below = |pattern: &str, root: &str| match paths::below(path, root) {
            Some(rest) => glob::covers_path(pattern, rest) || (takes_contents && glob::leads_into(pattern, rest)),
            None => takes_contents && paths::below(root, path).is_some(),
        };
        let mut roots = roots.into_iter().flatten().map(fold);
        if let Some(in_home) = pattern.strip_prefix("~/").or((pattern == "~").then_some("")) {
            let mut homes = std::iter::once(&self.place.home).chain(self.facts.real_places.get(&self.place.home));
            homes.any(|home| fits_below(in_home, &fold(home)))
        } else if paths::is_absolute(pattern) {
            let [pattern, path] =
                [pattern, path].map(|it| if self.folds_case { paths::without_private(it) } else { it });
            glob::covers_path(pattern, path) || (takes_contents && glob::leads_into(pattern, path))
        } else if let Some(in_project) = pattern.strip_prefix("./").or((pattern == ".").then_some("")) {
            roots.any(|root| fits_below(in_project, &root))
        } else if pattern.starts_with("../") {
            roots.any(|root| fits_below(&paths::join(&root, pattern), "/"))
        } else if pattern.trim_end_matches('/').contains('/') && !pattern.starts_with("**/") {
            roots.any(|root| fits_below(pattern, &root))
        } else {
            // A bare name matches at any depth, though not the folders that the project itself lies in.
            glob::covers_path_at_any_depth(pattern, roots.find_map(|root| paths::below(path, &root)).unwrap_or(path))
        }
    }

    /// The path as `when` sees it: relative to its project if it lies in one.
    pub fn short_path<'p>(&self, path: &'p str) -> &'p str {
        let roots = [Some(self.place.project.as_str()), self.facts.repository(path)];
        let below = |root: &str| {
            let in_any_case =
                path.get(..root.len()).filter(|start| self.folds_case && start.eq_ignore_ascii_case(root));
            paths::below(path, in_any_case.unwrap_or(root))
        };
        roots.into_iter().flatten().find_map(below).unwrap_or(path)
    }
}

fn for_use(is_read: bool) -> impl Fn(&&str) -> bool {
    move |pattern| !is_read || *pattern != ANY_WRITE
}

/// A `.gitignore` writes the project's `src` as `/src`, and so do people who are used to one.
fn may_start_at_project(pattern: &str) -> bool {
    const SYSTEM_FOLDERS: &str = "Applications Library System Users Volumes bin boot dev etc home lib lib64 media mnt nix \
                                  opt private proc root run sbin snap srv sys tmp usr var";
    let first = pattern.strip_prefix('/').and_then(|rest| rest.split('/').next());
    first.is_some_and(|first| !first.is_empty() && !handrail_base::text::listed(SYSTEM_FOLDERS, first))
}

/// The items that lie in any of the ranges, or all of them if there is no range.
fn share<'a, 'r, T>(items: &'a [T], ranges: impl Iterator<Item = &'r Range<usize>>) -> impl Iterator<Item = &'a T> {
    let mut waiting: Vec<_> = ranges.collect();
    waiting.sort_by_key(|range| Reverse(range.start));
    let mut end = if waiting.is_empty() { items.len() } else { 0 };
    items.iter().enumerate().filter_map(move |(index, item)| {
        while let Some(range) = waiting.pop_if(|range| range.start <= index) {
            end = end.max(range.end);
        }
        (index < end).then_some(item)
    })
}

/// An empty list names everything.
fn listed<'p>(patterns: impl Iterator<Item = &'p str>, name: &str, budget: &Budget) -> bool {
    glob::listed_by(patterns, name, budget, |pattern, _| glob::matches_ignoring_case(pattern, name))
}
