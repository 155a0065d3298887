//! Sets a tool's whole mapping in a map that is not one of the user's files.

use handrail_engine::map;
use handrail_engine::map::Source;
use handrail_user_files::user_text;

use crate::rulebook::edit::{block, with_mapping};
use crate::rulebook::tools::{FieldSource, mapping_for};
use crate::rulebook::{Result, literal, refuse};

/// The map with these fields, and no others, mapped for the tool. Every other byte is kept.
pub fn remap(saved: &str, app: &str, tool: &str, fields: &[FieldSource]) -> Result<String> {
    let text = saved.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let map = map::read("", &text, Source::User)?;
    let mut fields: Vec<_> = fields.iter().filter(|source| !source.from.trim().is_empty()).cloned().collect();
    let edited = match mapping_for(&map, literal(app)?, literal(tool)?) {
        None if fields.is_empty() => text,
        Some((index, own)) if fields.is_empty() && own.readings().next().is_none() => {
            if own.tools != [tool] || (own.apps != [app] && map.apps != [app]) {
                return refuse("Other tools share this mapping. Change it in the map's text.");
            }
            let lines = block(&text, "mapping", index)?;
            let (above, rest) = (text.get(..lines.start).unwrap_or_default(), text.get(lines.end..));
            let above = above.strip_suffix('\n').filter(|above| above.ends_with('\n')).unwrap_or(above);
            [above, rest.unwrap_or_default()].concat()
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
    Ok(String::from_utf8_lossy(&user_text::encode(saved.as_bytes(), &edited)).into_owned())
}
