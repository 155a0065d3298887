//! Services from a YAML or JSON file: all of them, or none.

mod entries;
#[cfg(test)]
mod tests;
mod tree;

use std::collections::{HashMap, HashSet};
use std::io::Read;

use handrail_home::{Home, files};
use serde::Serialize;

use crate::routes::catalogue::{Imported, Stored};
use crate::routes::{Error, Result, Service, builtin, catalogue, telemetry};

const MOST_BYTES: usize = 4 << 20;
const MOST_SERVICES: usize = 10_000;

#[derive(Debug, Default, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct ServicesImported {
    pub added: usize,
    pub updated: usize,
    /// A built-in service stays as it is, and counts here.
    pub unchanged: usize,
    pub removed: usize,
}

/// Stores nothing. `name` is for the messages.
pub fn read(name: &str, input: impl Read) -> Result<Vec<Service>> {
    let text =
        files::decode_typed(input, MOST_BYTES).map_err(|why| Error::Usage(format!("cannot read {name}: {why}")))?;
    if text.len() > MOST_BYTES {
        return Err(Error::Usage(format!("{name} is larger than 4 MiB")));
    }
    if text.trim().is_empty() {
        return Err(Error::Usage(format!("{name} is empty")));
    }
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    // A list that is copied from a chat comes in a fence. Its lines keep their numbers.
    let text = text.lines().map(|line| if line.starts_with("```") { "" } else { line }).collect::<Vec<_>>().join("\n");
    Ok(entries::read(tree::File { name, text: &text })?)
}

/// An entry that is there already keeps its place. With `replace`, the other imported ones go.
pub fn save(home: &Home, services: Vec<Service>, replace: bool, by: &str) -> Result<ServicesImported> {
    let _lock = catalogue::lock(home)?;
    let (mut stored, mut report) = (Imported::load(home)?, ServicesImported::default());
    if replace {
        let (before, wanted) = (stored.services.len(), services.iter().map(|it| &it.id).collect::<HashSet<_>>());
        stored.services.retain(|old| wanted.contains(&old.id));
        report.removed = before - stored.services.len();
    }
    let built_in: Vec<_> = builtin::services().map(|it| it.id).collect();
    let places: HashMap<_, _> = stored.services.iter().enumerate().map(|(place, it)| (it.id.clone(), place)).collect();
    for service in services {
        match places.get(&service.id).and_then(|place| stored.services.get_mut(*place)) {
            Some(old) if *old == service => report.unchanged += 1,
            Some(old) => (*old, report.updated) = (service, report.updated + 1),
            None if built_in.contains(&service.id) => report.unchanged += 1,
            None => {
                stored.services.push(service);
                report.added += 1;
            }
        }
    }
    if stored.services.len() > MOST_SERVICES {
        return Err(Error::Refused(format!("that would make more than {MOST_SERVICES} imported services")));
    }
    let ServicesImported { added, updated, removed, .. } = report;
    if added + updated + removed > 0 {
        telemetry::note(home, by, format!("imported services: {added} added, {updated} updated, {removed} removed"))?;
        stored.save(home)?;
    }
    Ok(report)
}
