//! Reads `[judge]`.

use handrail_engine::map::{MapError, Table};

use crate::judge::{Api, Settings, USUAL_MAX_CHARS};

const KEYS: &[&str] = &["api", "url", "model", "vision_model", "timeout", "max_chars"];
const SECRETS: &[&str] = &["key", "api_key", "apikey", "token"];

/// A fault is kept in place of the settings: actions must not go to the team's model because of a typo.
pub fn read(root: &Table, faults: &mut Vec<MapError>) -> Option<Result<Settings, Box<MapError>>> {
    let read = root.table("judge").transpose()?.and_then(|table| {
        faults.extend(stray_keys(&table));
        settings(&table)
    });
    Some(read.inspect_err(|fault| faults.push(MapError::clone(fault))))
}

fn stray_keys(table: &Table) -> Vec<MapError> {
    let secrets = SECRETS.iter().filter(|key| table.item(key).is_some()).map(|key| {
        let advice = "Remove this line, and run `handrail judge set --paste`.";
        // The line itself would show the key.
        MapError { excerpt: format!("{key} = …"), ..*table.error(key, "a key does not belong in this file", advice) }
    });
    let mut faults: Vec<_> = secrets.collect();
    let unknown: Vec<_> = table.unknown_keys(KEYS).filter(|it| faults.iter().all(|key| key.line != it.line)).collect();
    faults.extend(unknown);
    faults
}

fn settings(table: &Table) -> Result<Settings, Box<MapError>> {
    let number = |key, usual| {
        table.whole_number(key).map(|given| given.map_or(usual, |number| u32::try_from(number).unwrap_or(u32::MAX)))
    };
    let api = table.choose("api", &table.required_text("api", "\"openai\"")?, &Api::CHOICES)?;
    let text = |key, sample| match api.agent() {
        Some(_) => table.text(key).map(Option::unwrap_or_default),
        None => table.required_text(key, sample),
    };
    let settings = Settings {
        api,
        url: text("url", "\"http://127.0.0.1:11434/v1\"")?.trim().to_owned(),
        model: text("model", "\"the model's name\"")?.trim().to_owned(),
        vision_model: table.text("vision_model")?.map(|name| name.trim().to_owned()),
        timeout: number("timeout", api.usual_timeout())?,
        max_chars: number("max_chars", USUAL_MAX_CHARS)?,
    };
    settings.check().map_err(|unfit| table.error(unfit.key, unfit.message, unfit.advice))?;
    Ok(settings)
}
