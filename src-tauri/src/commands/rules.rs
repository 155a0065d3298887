use std::path::PathBuf;

use anyhow::Context;
use handrail_analysis::Action;
use handrail_analysis::tool::ToolKind;
use handrail_authoring::rulebook;
use handrail_authoring::rulebook::{RuleSetting, Rulebook, SeenTools};
use handrail_engine::Decision;
use handrail_hub::local_answer;
use handrail_journal::{Event, Journal};
use handrail_map_edit::MapText;
use handrail_map_edit::edit::MapEdit;
use handrail_map_edit::lint::{TextFault, lint};
use handrail_map_edit::preview::{Replay, RulePreview, RuleWork, Sentence, SentenceRead, SkippedRules, ToolChoices};
use tauri::AppHandle;

use super::{Reply, blocking};

#[tauri::command]
pub async fn rules_list(app: AppHandle, projects: Vec<PathBuf>) -> Reply<Rulebook> {
    blocking(app, move |core| Ok(rulebook::list(&core.home, &projects)?)).await
}

#[tauri::command]
pub async fn rules_open(app: AppHandle, file: String) -> Reply<MapText> {
    blocking(app, move |core| Ok(rulebook::open(&core.home, &file)?)).await
}

#[tauri::command]
pub async fn rules_open_or_start(app: AppHandle, file: String) -> Reply<MapText> {
    blocking(app, move |core| Ok(rulebook::open_or_start(&core.home, &file)?)).await
}

#[tauri::command]
pub async fn rules_understand(app: AppHandle, sentence: Sentence) -> Reply<SentenceRead> {
    blocking(app, move |_| Ok(sentence.read())).await
}

#[tauri::command]
pub async fn rules_preview(app: AppHandle, work: RuleWork) -> Reply<RulePreview> {
    blocking(app, move |_| Ok(work.preview()?)).await
}

#[tauri::command]
pub async fn rules_tool_choices(app: AppHandle) -> Reply<ToolChoices> {
    blocking(app, |core| Ok(rulebook::tool_choices(&core.home)?)).await
}

#[tauri::command]
pub async fn rules_explain(app: AppHandle, action: Action, draft: Option<MapText>) -> Reply<SkippedRules> {
    blocking(app, move |core| Ok(rulebook::explain(&core.home, action, draft.as_ref())?)).await
}

#[tauri::command]
pub async fn rules_draft(app: AppHandle, file: String, edit: MapEdit) -> Reply<MapText> {
    blocking(app, move |core| Ok(rulebook::draft(&core.home, &file, &edit)?)).await
}

/// Gives how many of the map's rules are inactive for want of a judge.
#[tauri::command]
pub async fn rules_save(app: AppHandle, draft: MapText) -> Reply<usize> {
    blocking(app, move |core| {
        rulebook::save_by(&core.home, &draft, Some(&local_answer("window", None).by))?;
        Ok(rulebook::count_inactive(&core.home, &draft)?)
    })
    .await
}

#[tauri::command]
pub async fn rules_create(app: AppHandle, name: String, starter: Option<String>) -> Reply<String> {
    blocking(app, move |core| Ok(rulebook::create(&core.home, &name, starter.as_deref())?)).await
}

#[tauri::command]
pub async fn rules_delete(app: AppHandle, file: String) -> Reply<()> {
    blocking(app, move |core| Ok(rulebook::delete(&core.home, &file)?)).await
}

#[tauri::command]
pub async fn rules_try(app: AppHandle, action: Action, draft: Option<MapText>) -> Reply<Decision> {
    blocking(app, move |core| Ok(rulebook::try_action(&core.home, action, draft.as_ref())?)).await
}

#[tauri::command]
pub async fn rules_replay(app: AppHandle, draft: MapText) -> Reply<Replay> {
    blocking(app, move |core| Ok(rulebook::replay(&core.home, &draft)?)).await
}

#[tauri::command]
pub async fn rules_tools(app: AppHandle) -> Reply<SeenTools> {
    blocking(app, move |core| Ok(rulebook::tools(&core.home)?)).await
}

#[tauri::command]
pub async fn rules_change(app: AppHandle, setting: RuleSetting) -> Reply<()> {
    blocking(app, move |core| {
        rulebook::change(&core.home, &setting)?;
        if let RuleSetting::Tool { app, tool, kind } = setting {
            let kind = kind.map_or("automatic", |kind| if kind == ToolKind::Read { "read" } else { "write" });
            let (by, change) = (local_answer("window", None).by, format!("set the kind of {app}: {tool} to {kind}"));
            let recorded = Journal::new(&core.home).append(&Event::Standing { by, change });
            recorded.context("the kind is changed, but that could not be recorded")?;
        }
        Ok(())
    })
    .await
}

#[tauri::command]
pub async fn rules_soften(app: AppHandle, map: String, rule: String) -> Reply<()> {
    blocking(app, move |core| Ok(rulebook::soften(&core.home, &map, &rule)?)).await
}

#[tauri::command]
pub async fn rules_start_with(app: AppHandle, maps: Vec<String>) -> Reply<()> {
    blocking(app, move |core| Ok(rulebook::start_with(&core.home, &maps)?)).await
}

#[tauri::command]
pub async fn rules_lint(app: AppHandle, draft: MapText) -> Reply<Vec<TextFault>> {
    blocking(app, move |core| Ok(lint(&draft, &rulebook::known_tools(&core.home)))).await
}
