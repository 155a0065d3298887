//! A tool's `[[mapping]]`: where a map finds its fields among the tool's arguments.

use handrail_analysis::names;
use handrail_base::document::below;
use handrail_engine::map;
use handrail_engine::map::{Map, Mapping, Source};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::editor::{Editor, appended, block, by_hand, heading, toml, without_block};
use crate::{Result, literal, refuse};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct FieldSource {
    pub field: String,
    /// Empty where the field is found by its own name or an alias.
    pub from: String,
    pub is_expression: bool,
}

/// The mapping that a check uses, with its position.
pub fn mapping_for<'m>(map: &'m Map, app: &str, tool: &str) -> Option<(usize, &'m Mapping)> {
    let is_for_tool = |it: &Mapping| names::lists_server(&it.apps, app) && names::lists_tool(&it.tools, app, tool);
    map.mappings.iter().enumerate().find(|(_, mapping)| is_for_tool(mapping))
}

/// The map with these fields, and no others, mapped for the tool. Every other byte is kept.
pub fn remap(saved: &str, app: &str, tool: &str, fields: &[FieldSource]) -> Result<String> {
    let text = handrail_base::encoding::plain(saved);
    let map = map::read("", &text, Source::User)?;
    let mut fields: Vec<_> = fields.iter().filter(|source| !source.from.trim().is_empty()).cloned().collect();
    let edited = match mapping_for(&map, literal(app)?, literal(tool)?) {
        None if fields.is_empty() => text,
        Some((index, own)) if fields.is_empty() && own.readings().next().is_none() => {
            if own.tools != [tool] || (own.apps != [app] && map.apps != [app]) {
                return refuse("Other tools share this mapping. Change it in the map's text.");
            }
            without_block(&text, "mapping", index)?
        }
        present => {
            for (field, _) in present.iter().flat_map(|(_, mapping)| &mapping.fields) {
                if fields.iter().all(|source| source.field != *field) {
                    fields.push(FieldSource { field: field.clone(), from: String::new(), is_expression: false });
                }
            }
            with_mapping(&text, &map, app, tool, &fields)?
        }
    };
    if let Err(fault) = map::read("", &edited, Source::User) {
        return refuse(format!("{}. {}", fault.message, fault.suggestion));
    }
    Ok(handrail_base::encoding::in_style_of(saved, &edited))
}

/// A mapping that other tools share stays as it is, and this tool gets its own in front of it.
pub fn with_mapping(text: &str, map: &Map, app: &str, tool: &str, fields: &[FieldSource]) -> Result<String> {
    let own = || -> Result<String> {
        let (heading, apps, tools) = (heading(text, "mapping")?, toml(&json!([app])), toml(&json!([tool])));
        Ok(format!("[[{heading}]]\napps = {apps}\ntools = {tools}\n\n[{heading}.fields]\n"))
    };
    let (text, index) = match mapping_for(map, app, tool) {
        Some((index, it)) if it.tools == [tool] && (it.apps == [app] || map.apps == [app]) => (text.to_owned(), index),
        // One in front of it would switch its look-ups off for this tool.
        Some((_, it)) if it.readings().next().is_some() => return by_hand(),
        Some((index, _)) => {
            let (above, rest) = text.split_at_checked(block(text, "mapping", index)?.start).unwrap_or((text, ""));
            // The comments above a mapping are about that mapping.
            let comments = above.split_inclusive('\n').rev().take_while(|line| line.trim_start().starts_with('#'));
            let start = above.len() - comments.map(str::len).sum::<usize>();
            let (above, comments) = above.split_at_checked(start).unwrap_or((above, ""));
            (format!("{above}{}\n{comments}{rest}", own()?), index)
        }
        None => (appended(text, &own()?), map.mappings.len()),
    };
    let mut editor = Editor::new(&text)?;
    let table = editor.spelled(&editor.table("mapping", index), "fields");
    // A mapping that only looks things up has none yet.
    if !editor.has(&table) && fields.iter().any(|source| !source.from.trim().is_empty()) {
        editor.put_at(&table, Some(&json!({})))?;
    }
    for FieldSource { field, from, is_expression } in fields {
        let origin = if *is_expression { json!({"expr": from.trim()}) } else { json!(from.trim()) };
        editor.put_at(&below(&table, field), Some(&origin).filter(|_| !from.trim().is_empty()))?;
    }
    Ok(editor.text())
}
