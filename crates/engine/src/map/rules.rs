//! A map's rules, packed. A check reads every rule's selectors in place, and unpacks only those that match.

use std::ops::Range;
use std::sync::Arc;

use handrail_analysis::effects::Effect;
use handrail_analysis::{Kind, names};
use handrail_base::glob;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Access, Rule, Selectors};

#[derive(Clone, Default)]
pub struct Rules {
    /// All the maps of a cache share its buffer, because copying them out would cost more than checking them.
    buffer: Arc<Vec<u8>>,
    /// A [`Summary`], and then for each rule its [`Needs`], its length and a [`Packed`].
    place: Range<usize>,
}

#[derive(Default, Serialize, Deserialize)]
struct Summary {
    compares_text: bool,
    model_trials: usize,
}

/// One rule as it is stored in [`Rules`].
#[derive(Serialize, Deserialize)]
pub(crate) struct Packed<'r> {
    on: u8,
    /// The kinds of action that `tools` names, by naming agents' own tools.
    own_tools: u8,
    pub access: Access,
    pub judge: bool,
    /// It is on trial, and only a model can tell whether it is broken. Most imported rules are like this.
    pub is_model_trial: bool,
    pub direct: bool,
    #[serde(borrow)]
    pub tools: Patterns<'r>,
    pub programs: Patterns<'r>,
    pub paths: Patterns<'r>,
    pub hosts: Patterns<'r>,
    pub effects: Patterns<'r>,
    pub projects: Patterns<'r>,
    /// The rest of the rule, with the selectors that only matter once these have matched.
    body: &'r [u8],
}

/// One pattern a line.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Patterns<'r>(Option<&'r str>);

impl<'r> Patterns<'r> {
    pub fn is_empty(self) -> bool {
        self.0.is_none()
    }

    pub fn iter(self) -> impl Iterator<Item = &'r str> {
        self.0.into_iter().flat_map(|lines| lines.split('\n'))
    }

    fn to_vec(self) -> Vec<String> {
        self.iter().map(str::to_owned).collect()
    }
}

/// What an action must have for a rule to match it, or what an action has. Comparing the two rules out most rules
/// without reading them.
#[derive(Clone, Copy)]
pub(crate) struct Needs {
    /// A bit each for paths, hosts, effects and a tool call.
    things: u8,
    /// A bit for each letter that a program's name may start with. Cases, and some digits and letters, share a bit.
    initials: u32,
}

impl Needs {
    const NOTHING: Self = Self { things: 0, initials: u32::MAX };
    pub const EVERYTHING: Self = Self { things: u8::MAX, initials: u32::MAX };

    pub fn new<'n>(paths_hosts_effects_call: [bool; 4], programs: impl Iterator<Item = &'n str>) -> Self {
        Self {
            things: paths_hosts_effects_call.into_iter().fold(0, |all, has| all << 1 | u8::from(has)),
            // Never empty, so that an action with no program meets a rule that names none.
            initials: programs.fold(1, |all, name| all | 1 << (name.bytes().next().unwrap_or(0) % 32)),
        }
    }

    fn of(Selectors { tools, programs, paths, hosts, effects, .. }: &Selectors) -> Self {
        let needs_call = !tools.is_empty() && tools.iter().all(|tool| names::kind_of_own_tool(tool).is_none());
        let things = [!paths.is_empty(), !hosts.is_empty(), !effects.is_empty(), needs_call];
        let named = || programs.iter().filter(|it| !it.starts_with('!'));
        let Self { things, initials } = Self::new(things, named().map(String::as_str));
        let is_plain = |it: &String| it.starts_with(|it: char| it.is_ascii_alphanumeric()) && !it.contains(['/', '\\']);
        let names_programs = named().next().is_some() && named().all(is_plain);
        Self { things, initials: if names_programs { initials & !1 } else { u32::MAX } }
    }

    fn are_met_by(self, action: Self) -> bool {
        self.things & !action.things == 0 && self.initials & action.initials != 0
    }
}

fn bit(kind: Kind) -> u8 {
    1 << kind as u8
}

fn bits(kinds: impl Iterator<Item = Kind>) -> u8 {
    kinds.map(bit).fold(0, |all, kind| all | kind)
}

impl Packed<'_> {
    pub fn names_kind(&self, kind: Kind) -> bool {
        self.on & bit(kind) != 0
    }

    pub fn names_own_tool(&self, kind: Kind) -> bool {
        self.own_tools & bit(kind) != 0
    }

    pub fn names_no_kind(&self) -> bool {
        self.on == 0
    }

    pub fn unpack(&self) -> Option<Rule> {
        let rule: Rule = postcard::from_bytes(self.body).ok()?;
        let selectors = Selectors {
            on: Kind::ALL.into_iter().filter(|kind| self.names_kind(*kind)).collect(),
            tools: self.tools.to_vec(),
            programs: self.programs.to_vec(),
            paths: self.paths.to_vec(),
            hosts: self.hosts.to_vec(),
            effects: self.effects.to_vec(),
            projects: self.projects.to_vec(),
            ..rule.selectors
        };
        Some(Rule { selectors, ..rule })
    }
}

impl Rules {
    /// For a cache, which only this build may read back.
    pub fn as_bytes(&self) -> &[u8] {
        self.buffer.get(self.place.clone()).unwrap_or_default()
    }

    /// `place` is where the buffer has what [`Self::as_bytes`] gave.
    pub fn in_buffer(buffer: Arc<Vec<u8>>, place: Range<usize>) -> Self {
        Self { buffer, place }
    }

    fn summary_and_rules(&self) -> (Summary, &[u8]) {
        postcard::take_from_bytes(self.as_bytes()).unwrap_or_default()
    }

    pub(crate) fn model_trials(&self) -> usize {
        self.summary_and_rules().0.model_trials
    }

    /// The rules that could match an `action`.
    pub(crate) fn packed_for(&self, action: Needs) -> impl Iterator<Item = Packed<'_>> {
        let (_, mut rest) = self.summary_and_rules();
        let records = std::iter::from_fn(move || {
            let (things, after) = rest.split_first()?;
            let (initials, after) = after.split_first_chunk()?;
            let (length, after) = after.split_first_chunk()?;
            let (rule, after) = after.split_at_checked(u32::from_le_bytes(*length) as usize)?;
            rest = after;
            Some((Needs { things: *things, initials: u32::from_le_bytes(*initials) }, rule))
        });
        records
            .filter(move |(needs, _)| needs.are_met_by(action))
            .filter_map(|(_, rule)| postcard::from_bytes(rule).ok())
    }

    pub(crate) fn packed(&self) -> impl Iterator<Item = Packed<'_>> {
        self.packed_for(Needs::EVERYTHING)
    }

    pub fn iter(&self) -> impl Iterator<Item = Rule> {
        self.packed().filter_map(|rule| rule.unpack())
    }

    pub fn len(&self) -> usize {
        self.packed().count()
    }

    pub fn is_empty(&self) -> bool {
        self.summary_and_rules().1.is_empty()
    }

    /// Whether a rule looks at what an edit adds or removes, for which the caller must read the file.
    pub fn compare_text(&self) -> bool {
        self.summary_and_rules().0.compares_text
    }
}

impl FromIterator<Rule> for Rules {
    fn from_iter<I: IntoIterator<Item = Rule>>(rules: I) -> Self {
        let (mut packed, mut summary) = (Vec::new(), Summary::default());
        for mut rule in rules {
            // Those that take turns are all counted, whatever the action.
            let needs = if rule.is_model_trial() { Needs::NOTHING } else { Needs::of(&rule.selectors) };
            summary.compares_text |= rule.conditions().any(|cel| cel.contains("added") || cel.contains("removed"))
                || !rule.selectors.adds.is_empty()
                || rule.selectors.effects.iter().any(|it| glob::matches(it, Effect::AddDependency.name()));
            let by = &mut rule.selectors;
            let (on, access, direct) = (std::mem::take(&mut by.on), by.access, by.direct);
            let own_tools = bits(by.tools.iter().filter_map(|tool| names::kind_of_own_tool(tool)));
            let lists =
                [&mut by.tools, &mut by.programs, &mut by.paths, &mut by.hosts, &mut by.effects, &mut by.projects]
                    .map(|list| (!list.is_empty()).then(|| std::mem::take(list).join("\n")));
            let [tools, programs, paths, hosts, effects, projects] =
                lists.each_ref().map(|lines| Patterns(lines.as_deref()));
            // Writing plain structs to memory cannot fail.
            let body = &postcard::to_stdvec(&rule).unwrap_or_default();
            let on = bits(on.into_iter());
            let (judge, is_model_trial) = (rule.judge, rule.is_model_trial());
            summary.model_trials += usize::from(is_model_trial);
            let rule = Packed {
                on,
                own_tools,
                access,
                judge,
                is_model_trial,
                direct,
                tools,
                programs,
                paths,
                hosts,
                effects,
                projects,
                body,
            };
            let rule = postcard::to_stdvec(&rule).unwrap_or_default();
            packed.push(needs.things);
            packed.extend([needs.initials, rule.len() as u32].map(u32::to_le_bytes).as_flattened());
            packed.extend(rule);
        }
        let buffer = [postcard::to_stdvec(&summary).unwrap_or_default(), packed].concat();
        Self { place: 0..buffer.len(), buffer: buffer.into() }
    }
}

impl PartialEq for Rules {
    fn eq(&self, other: &Self) -> bool {
        self.summary_and_rules().1 == other.summary_and_rules().1
    }
}

impl std::fmt::Debug for Rules {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_list().entries(self.iter()).finish()
    }
}

impl Serialize for Rules {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.iter().collect::<Vec<_>>().serialize(to)
    }
}

impl<'de> Deserialize<'de> for Rules {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Ok(Vec::<Rule>::deserialize(from)?.into_iter().collect())
    }
}
