//! Every map with its rules, and what a person can choose from to make more.

use std::path::{Path, PathBuf};

use handrail_base::text;
use handrail_engine::builtin::Takes;
use handrail_engine::map::{Map, Response, Source};
use handrail_engine::{builtin, map, starters};
use handrail_gate::Readiness;
use handrail_home::config::Config;
use handrail_home::maps::{Fault, Folder};
use handrail_home::trust::Trust;
use handrail_home::{Home, judge, maps};
use handrail_map_edit::MapText;
use handrail_map_edit::form::RuleForm;
use handrail_map_edit::preview::reach;
use serde::Serialize;

use crate::Result;
use crate::policies::map_folder::MapFolder;
use crate::rulebook::file;

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Rulebook {
    pub own: Vec<BookMap>,
    /// The built-in map, and then the optional ones.
    pub shipped: Vec<BookMap>,
    pub projects: Vec<BookMap>,
    pub team: Vec<BookMap>,
    pub starters: Vec<BookMap>,
    /// What is wrong with the settings, or with a project's or the team's maps.
    pub faults: Vec<String>,
    pub has_judge: bool,
}

#[derive(Debug, Default, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct BookMap {
    pub id: String,
    pub name: String,
    pub description: Option<String>,
    /// For one of the user's, the name of its file. For a project's, the project.
    pub place: String,
    /// What [`file::open`] knows it by, if it can be edited.
    pub file: Option<String>,
    pub apps: Vec<String>,
    pub fields: Vec<String>,
    pub rules: Vec<BookRule>,
    /// What is wrong with it, and what that leads to.
    pub fault: Option<String>,
    pub optional: Option<OptionalMap>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct OptionalMap {
    #[cfg_attr(feature = "ts", ts(type = r#""flag" | "paths" | "hosts""#))]
    pub takes: Takes,
    /// `None` while it is off.
    pub list: Option<Vec<String>>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct BookRule {
    pub id: String,
    pub text: String,
    /// What it applies to, in words.
    pub reach: String,
    /// `None` for a built-in rule that was turned off.
    pub response: Option<Response>,
    /// What the map itself says.
    pub default_response: Response,
    pub learning: bool,
    pub judge: bool,
    /// For a judged rule.
    pub readiness: Option<Readiness>,
    /// A stop or ask rule with a fault asks wherever it might apply.
    pub is_faulty: bool,
    pub protects_handrail: bool,
    /// For a user's or a project's rule that the form can express.
    pub form: Option<RuleForm>,
}

pub fn list(home: &Home, projects: &[PathBuf]) -> Result<Rulebook> {
    let (config, mut faults) = match Config::load_for_check(home) {
        Ok((config, warnings)) => (config, warnings.into_iter().map(|warning| warning.text).collect()),
        Err(error) => (Config::default(), vec![error.to_string()]),
    };
    let (has_judge, trust) = (judge::takes_own_rules(&config, &home.team()), Trust::load(home).unwrap_or_default());
    let mut in_projects = Vec::new();
    for project in projects {
        let mut folder = Folder::project(project);
        if folder.dir() != home.maps() {
            let loaded = folder.refresh(home);
            faults.extend(loaded.faults.iter().map(ToString::to_string));
            let place = project.to_string_lossy();
            let editable = MapFolder::new(home, Some(project));
            let files = editable.maps().unwrap_or_default();
            for map in &loaded.maps {
                let file = files.iter().find(|(_, it)| it.id == map.id).map(|(name, _)| editable.dir.join(name));
                let file = file.map(|path| path.to_string_lossy().into_owned());
                let is_trusted = map.fingerprint.as_ref().is_some_and(|it| trust.covers(project, it));
                in_projects.push(BookMap { place: place.to_string(), file, ..with_judge(map, has_judge, is_trusted) });
            }
        }
    }
    let mut rules = handrail_gate::Rules::new(home.clone());
    let (team, stale) = rules.team();
    faults.extend(team.faults.iter().map(ToString::to_string).chain(stale));
    let starters =
        starters::ALL.iter().map(|starter| Ok(listed(&map::read(starter.id, starter.text, Source::Builtin)?)));
    Ok(Rulebook {
        own: own(home, has_judge)?,
        shipped: shipped(&config.builtin)?,
        projects: in_projects,
        team: team.maps.iter().map(|map| with_judge(map, judge::is_set_up(&config, &home.team()), true)).collect(),
        starters: starters.collect::<Result<_>>()?,
        faults,
        has_judge,
    })
}

/// The rules of one of the user's maps that do nothing until a judge is set up.
pub fn count_inactive(home: &Home, map: &MapText) -> Result<usize> {
    let has_judge = judge::takes_own_rules(&Config::load_for_check(home).unwrap_or_default().0, &home.team());
    Ok(map
        .read()?
        .rules
        .iter()
        .filter(|rule| Readiness::of(rule, has_judge, true) == Some(Readiness::Inactive))
        .count())
}

fn own(home: &Home, has_judge: bool) -> Result<Vec<BookMap>> {
    let mut folder = Folder::user(home);
    let faults = &folder.refresh(home).faults;
    let list = |path: &Path| {
        let (place, whole) = (file::name(path), path.to_string_lossy());
        let own: Vec<_> = faults.iter().filter(|fault| fault.error.file == text::visible(&whole)).collect();
        let fault = own.last().map(|last| {
            let line = |Fault { error, .. }: &&Fault| {
                format!("\nLine {}: {}. {}", error.line, error.message, error.suggestion)
            };
            last.harm.in_words().to_owned() + &own.iter().map(line).collect::<String>()
        });
        match maps::read_text(path).and_then(|text| map::salvage(&whole, &text, Source::User)) {
            Ok(salvaged) => {
                BookMap { file: Some(place.clone()), place, fault, ..with_judge(&salvaged.map, has_judge, true) }
            }
            Err(_) => BookMap { name: place.clone(), file: Some(place.clone()), place, fault, ..BookMap::default() },
        }
    };
    Ok(maps::files_in(&home.maps())?.iter().map(|path| list(path)).collect())
}

pub(crate) fn shipped(settings: &builtin::Settings) -> Result<Vec<BookMap>> {
    let list = |builtin::Shipped { map, takes, .. }| {
        let mut book = listed(&map);
        for (shown, rule) in book.rules.iter_mut().zip(map.rules.iter()) {
            shown.response = settings.response(&rule);
        }
        let list = settings.optional.iter().find(|(id, _)| *id == map.id).map(|(_, list)| list.clone());
        BookMap { optional: takes.map(|takes| OptionalMap { takes, list }), ..book }
    };
    Ok(settings.shipped()?.into_iter().map(list).collect())
}

/// For a map that Handrail ships.
fn listed(map: &Map) -> BookMap {
    with_judge(map, true, true)
}

fn with_judge(map: &Map, has_judge: bool, is_trusted: bool) -> BookMap {
    let rules = map.rules.iter().map(|rule| BookRule {
        readiness: Readiness::of(&rule, has_judge, is_trusted),
        form: RuleForm::of(&rule).filter(|_| matches!(map.source, Source::User | Source::Project)),
        reach: reach::of(map, &rule),
        protects_handrail: map.id == builtin::ID && rule.id.starts_with("self-"),
        response: Some(rule.response),
        default_response: rule.response,
        is_faulty: rule.fault.is_some(),
        learning: rule.learning,
        judge: rule.judge,
        id: rule.id,
        text: rule.text,
    });
    BookMap {
        id: map.id.clone(),
        name: map.name.clone(),
        description: map.description.clone(),
        apps: map.apps.clone(),
        fields: map.fields.iter().map(|field| field.name.clone()).collect(),
        rules: rules.collect(),
        ..BookMap::default()
    }
}
