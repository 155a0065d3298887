//! The tools that the journal has seen, and how the rules take each of them now.

use std::collections::{BTreeMap, BTreeSet};

use handrail_analysis::tool::ToolKind;
use handrail_analysis::{Facts, Operation, names};
use handrail_engine::map::{Map, Mapping, Origin};
use handrail_home::config::Config;
use handrail_home::{Home, pins, places};
use handrail_journal as journal;
use handrail_journal::Check;
use handrail_map_edit::edit::{FieldSource, mapping_for};
use handrail_map_edit::lint::{KnownTool, WriteRules};
use handrail_map_edit::preview::{ToolChoice, ToolChoices};
use serde::Serialize;
use serde_json::Value;

use crate::Result;
use crate::rulebook::file;

const MOST_CHECKS: usize = 50_000;
const CHECKS_FOR_CHOICES: usize = 5_000;

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct SeenTools {
    /// By server, and then by name.
    pub tools: Vec<SeenTool>,
    pub looked_at: usize,
    /// The journal goes back further than that.
    pub has_older: bool,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct SeenTool {
    pub app: String,
    pub tool: String,
    pub calls: usize,
    /// What its latest call is taken for, without a setting under its own name.
    pub guess: ToolKind,
    /// The setting under its own name.
    pub kind: Option<ToolKind>,
    /// The team's setting, which outranks that.
    pub team_kind: Option<ToolKind>,
    /// The paths into its latest call's arguments.
    pub arguments: BTreeSet<String>,
    /// The user's maps that govern it and have fields.
    pub maps: Vec<ToolMap>,
    /// The texts of the user's rules that apply to it only while it is taken for a write.
    pub write_rules: Vec<String>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct ToolMap {
    pub file: String,
    pub name: String,
    /// Its latest call is a write in which the map finds none of its fields.
    pub is_unmapped: bool,
    pub fields: Vec<FieldSource>,
}

/// The tools that this machine's guards have met.
pub fn known_tools(home: &Home) -> Vec<KnownTool> {
    let of_server =
        |pins: pins::Pins| pins.definitions().map(|it| KnownTool::new(&pins.server, it)).collect::<Vec<_>>();
    pins::all(home).into_iter().flat_map(of_server).collect()
}

/// Those that guards have met, and those that agents have called lately, with the arguments that they were given.
pub fn tool_choices(home: &Home) -> Result<ToolChoices> {
    let mut all = BTreeMap::<_, BTreeSet<String>>::new();
    for ToolChoice { app, tool, arguments } in known_tools(home).iter().map(KnownTool::choice) {
        all.entry((app, tool)).or_default().extend(arguments);
    }
    for check in journal::checks_newest_first(home)?.take(CHECKS_FOR_CHOICES) {
        if let Operation::Tool { app, tool, arguments, .. } = check?.action.operation {
            gather_paths(&arguments, "", all.entry((app, tool)).or_default());
        }
    }
    let choice = |((app, tool), arguments)| ToolChoice { app, tool, arguments: Vec::from_iter(arguments) };
    Ok(ToolChoices { tools: all.into_iter().take(ToolChoice::MOST).map(choice).collect() })
}

pub fn tools(home: &Home) -> Result<SeenTools> {
    let (mut latest, mut looked_at) = (BTreeMap::<(String, String), (Check, usize)>::new(), 0);
    let mut checks = journal::checks_newest_first(home)?;
    for check in checks.by_ref().take(MOST_CHECKS) {
        let check = check?;
        looked_at += 1;
        if let Operation::Tool { app, tool, .. } = &check.action.operation {
            latest.entry((app.clone(), tool.clone())).or_insert((check, 0)).1 += 1;
        }
    }
    let mut settings = Config::load_for_check(home).map(|(config, _)| config.tools).unwrap_or_default();
    settings.team = handrail_gate::Rules::new(home.clone()).team().0.kinds.clone();
    let of_team = handrail_analysis::tool::Settings { user: Vec::new(), ..settings.clone() };
    let maps = file::own_maps(home)?;
    let write_rules = WriteRules::new(maps.iter().map(|(_, map)| map));
    let describe = |((app, tool), (check, calls)): ((String, String), (Check, usize))| {
        let place = places::place(home, check.action.cwd.as_deref(), Some(&check.project));
        let mut others = settings.clone();
        let is_own = |it: &mut handrail_analysis::tool::Setting| {
            it.app.eq_ignore_ascii_case(&app) && it.tool.eq_ignore_ascii_case(&tool)
        };
        let kind = others.user.extract_if(.., is_own).map(|own| own.kind).max();
        let reads = handrail_analysis::parse_with(&check.action, &place, &others).read_only();
        let parsed = handrail_analysis::parse_with(&check.action, &place, &settings);
        let governing = maps.iter().filter(|(_, map)| map.has_fields() && names::lists_server(&map.apps, &app));
        let maps = governing.map(|(file, map)| ToolMap {
            file: file.clone(),
            name: map.name.clone(),
            is_unmapped: !handrail_engine::decide(&parsed, [map], &Facts::default()).unmapped.is_empty(),
            fields: sources(map, mapping_for(map, &app, &tool).map(|(_, mapping)| mapping)),
        });
        let (maps, mut arguments) = (maps.collect(), BTreeSet::new());
        if let Operation::Tool { arguments: given, .. } = &check.action.operation {
            gather_paths(given, "", &mut arguments);
        }
        SeenTool {
            write_rules: write_rules.of(&app, &tool),
            team_kind: of_team.kind(&app, &tool),
            app,
            tool,
            calls,
            guess: if reads { ToolKind::Read } else { ToolKind::Write },
            kind,
            arguments,
            maps,
        }
    };
    Ok(SeenTools { tools: latest.into_iter().map(describe).collect(), looked_at, has_older: checks.next().is_some() })
}

fn sources(map: &Map, mapping: Option<&Mapping>) -> Vec<FieldSource> {
    let mut sources: Vec<FieldSource> = Vec::new();
    // A list can be mapped as soon as a field of its rows is declared.
    for field in map.fields.iter().flat_map(|field| field.name.split('[').take(1).chain([field.name.as_str()])) {
        let (from, is_expression) =
            match mapping.and_then(|mapping| mapping.fields.iter().find(|(name, _)| name == field)) {
                Some((_, Origin::Path(path))) => (path.clone(), false),
                Some((_, Origin::Expression(cel))) => (cel.clone(), true),
                None => (String::new(), false),
            };
        if sources.iter().all(|source| source.field != field) {
            sources.push(FieldSource { field: field.to_owned(), from, is_expression });
        }
    }
    sources
}

fn gather_paths(value: &Value, path: &str, paths: &mut BTreeSet<String>) {
    match value {
        Value::Object(members) => {
            for (key, member) in members {
                let path = if path.is_empty() { key.clone() } else { format!("{path}.{key}") };
                if paths.len() < ToolChoice::MOST_ARGUMENTS {
                    paths.insert(path.clone());
                    gather_paths(member, &path, paths);
                }
            }
        }
        Value::Array(rows) => rows.iter().for_each(|row| gather_paths(row, &format!("{path}[]"), paths)),
        _ => {}
    }
}
