//! The choices about rules that live in `config.toml`, and those that may end up in either place.

use handrail_analysis::tool::ToolKind;
use handrail_engine::builtin::Takes;
use handrail_engine::map::Response;
use handrail_engine::{builtin, starters};
use handrail_home::Home;
use handrail_home::config::Config;
use handrail_map_edit::edit::MapEdit;
use handrail_map_edit::{MapText, literal};
use handrail_user_files::set_setting;
use serde::Deserialize;
use serde_json::json;

use crate::rulebook::{draft, file, listing, save};
use crate::{Result, refuse};

#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(tag = "setting", rename_all = "snake_case")]
pub enum RuleSetting {
    /// No response turns the rule off.
    Builtin { rule: String, response: Option<Response> },
    /// No list turns the map off.
    Optional { map: String, list: Option<Vec<String>> },
    /// No kind leaves it to Handrail's guess.
    Tool { app: String, tool: String, kind: Option<ToolKind> },
}

pub fn change(home: &Home, setting: &RuleSetting) -> Result<()> {
    let (at, value) = match setting {
        RuleSetting::Builtin { rule, response } => {
            // A rule that is put back follows later versions again.
            let mut rules = listing::shipped(&builtin::Settings::default())?.into_iter().flat_map(|map| map.rules);
            let is_default = rules.any(|shipped| shipped.id == *rule && shipped.response == *response);
            (vec!["builtin", rule], (!is_default).then(|| json!(response.map_or("off", Response::name))))
        }
        RuleSetting::Optional { map, list } => {
            (vec!["optional", map], list.as_ref().map(|list| if is_flag(map) { json!(true) } else { json!(list) }))
        }
        RuleSetting::Tool { app, tool, kind } => {
            (vec!["tools", literal(app)?, literal(tool)?], kind.map(|kind| json!(kind)))
        }
    };
    Ok(set_setting(home, &at, value)?)
}

fn is_flag(id: &str) -> bool {
    builtin::OPTIONAL.iter().any(|optional| optional.id == id && optional.takes == Takes::Flag)
}

/// Makes a nudge of an ask rule, if it is the person's to change.
pub fn soften(home: &Home, map: &str, rule: &str) -> Result<()> {
    let has_it =
        |own: &handrail_engine::map::Map| own.rules.iter().any(|it| it.id == rule && it.response == Response::Ask);
    if let Some((file, _)) = file::own_maps(home)?.iter().find(|(_, own)| own.id == map && has_it(own)) {
        return save(home, &draft(home, file, &MapEdit::Respond { id: rule.into(), response: Response::Nudge })?);
    }
    let shipped = listing::shipped(&Config::load_for_check(home)?.0.builtin)?;
    let mut rules = shipped.iter().filter(|shipped| shipped.id == map).flat_map(|shipped| &shipped.rules);
    if !rules.any(|it| it.id == rule && it.response == Some(Response::Ask) && !it.protects_handrail) {
        return refuse(
            "Only an ask of your own, or a built-in one that does not protect Handrail, can become a nudge.",
        );
    }
    change(home, &RuleSetting::Builtin { rule: rule.into(), response: Some(Response::Nudge) })
}

/// Adds starters and switches optional maps on. A map that is there already stays as it is.
pub fn start_with(home: &Home, ids: &[String]) -> Result<()> {
    for id in ids {
        let file = format!("{id}.toml");
        match starters::ALL.iter().find(|starter| starter.id == id) {
            Some(_) if file::path(home, &file)?.symlink_metadata().is_ok() => {}
            Some(_) if file::own_maps(home)?.iter().any(|(_, map)| map.id == *id) => {}
            Some(starter) => save(home, &MapText { file, text: starter.text.into(), version: None })?,
            None if is_flag(id) => change(home, &RuleSetting::Optional { map: id.clone(), list: Some(Vec::new()) })?,
            None => return refuse(format!("There is no map “{id}” to start with.")),
        }
    }
    Ok(())
}
