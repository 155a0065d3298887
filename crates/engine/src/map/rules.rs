//! A map's rules, packed. A check reads every rule's selectors in place, and unpacks only those that match.

use handrail_analysis::{Kind, names};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Access, Rule, Selectors};

#[derive(Clone, Default, PartialEq)]
pub struct Rules {
    packed: Vec<u8>,
    any_compares_text: bool,
}

/// One rule as it lies in [`Rules`].
#[derive(Serialize, Deserialize)]
pub(crate) struct Packed<'r> {
    on: u8,
    /// The kinds of action that `tools` names, by naming agents' own tools.
    own_tools: u8,
    pub access: Access,
    pub judge: bool,
    #[serde(borrow)]
    pub tools: Patterns<'r>,
    pub programs: Patterns<'r>,
    pub paths: Patterns<'r>,
    pub hosts: Patterns<'r>,
    pub effects: Patterns<'r>,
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
        let selectors = Selectors {
            on: Kind::ALL.into_iter().filter(|kind| self.names_kind(*kind)).collect(),
            tools: self.tools.to_vec(),
            programs: self.programs.to_vec(),
            paths: self.paths.to_vec(),
            hosts: self.hosts.to_vec(),
            effects: self.effects.to_vec(),
            access: self.access,
        };
        Some(Rule { selectors, ..postcard::from_bytes(self.body).ok()? })
    }
}

impl Rules {
    pub(crate) fn packed(&self) -> impl Iterator<Item = Packed<'_>> {
        let mut rest = self.packed.as_slice();
        std::iter::from_fn(move || {
            let (rule, after) = postcard::take_from_bytes(rest).ok()?;
            rest = after;
            Some(rule)
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = Rule> {
        self.packed().filter_map(|rule| rule.unpack())
    }

    pub fn len(&self) -> usize {
        self.packed().count()
    }

    pub fn is_empty(&self) -> bool {
        self.packed.is_empty()
    }

    /// Whether a rule looks at what an edit adds or removes, for which the caller must read the file.
    pub fn compare_text(&self) -> bool {
        self.any_compares_text
    }
}

impl FromIterator<Rule> for Rules {
    fn from_iter<I: IntoIterator<Item = Rule>>(rules: I) -> Self {
        let (mut packed, mut any_compares_text) = (Vec::new(), false);
        for mut rule in rules {
            let Selectors { on, tools, programs, paths, hosts, effects, access } = std::mem::take(&mut rule.selectors);
            let own_tools = bits(tools.iter().filter_map(|tool| names::kind_of_own_tool(tool)));
            let lists =
                [tools, programs, paths, hosts, effects].map(|list| (!list.is_empty()).then(|| list.join("\n")));
            let [tools, programs, paths, hosts, effects] = lists.each_ref().map(|lines| Patterns(lines.as_deref()));
            // Writing plain structs to memory cannot fail.
            let body = &postcard::to_stdvec(&rule).unwrap_or_default();
            let on = bits(on.into_iter());
            any_compares_text |= rule.conditions().any(|cel| cel.contains("added") || cel.contains("removed"));
            let rule =
                Packed { on, own_tools, access, judge: rule.judge, tools, programs, paths, hosts, effects, body };
            packed.extend(postcard::to_stdvec(&rule).unwrap_or_default());
        }
        Self { packed, any_compares_text }
    }
}

impl std::fmt::Debug for Rules {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_list().entries(self.iter()).finish()
    }
}

/// A list of rules in JSON, and one run of bytes in the cache.
impl Serialize for Rules {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if to.is_human_readable() {
            to.collect_seq(self.iter())
        } else {
            (self.packed.as_slice(), self.any_compares_text).serialize(to)
        }
    }
}

impl<'de> Deserialize<'de> for Rules {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        if from.is_human_readable() {
            return Ok(Vec::<Rule>::deserialize(from)?.into_iter().collect());
        }
        <(&[u8], bool)>::deserialize(from)
            .map(|(packed, any_compares_text)| Self { packed: packed.to_vec(), any_compares_text })
    }
}
