//! `handrail rules new`

use std::io::{ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};
use clap::builder::PossibleValuesParser;
use handrail_engine::map::Source;
use handrail_engine::{map, starters};
use handrail_home::maps::Folder;
use handrail_home::{Home, files, places};
use serde_json::json;

use super::Exit;
use crate::terminal;

#[derive(clap::Args)]
pub struct Arguments {
    /// The map's id, which also names its file [default: the starter's]
    #[arg(required_unless_present = "from", value_parser = id)]
    id: Option<String>,
    /// Start from an example map
    #[arg(long, value_name = "STARTER", value_parser = PossibleValuesParser::new(starters::ALL.iter().map(|it| it.id)))]
    from: Option<String>,
    /// Put it in this project's .handrail/maps, instead of your own
    #[arg(long)]
    project: bool,
    /// Print the id and the path as JSON
    #[arg(long)]
    json: bool,
}

pub fn id(text: &str) -> Result<String, &'static str> {
    let id = text.strip_suffix(".toml").unwrap_or(text);
    let is_plain = id.starts_with(char::is_alphanumeric) && id.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
    if is_plain { Ok(id.to_owned()) } else { Err("use letters, digits, - and _") }
}

pub fn run(home: &Home, arguments: &Arguments) -> Result<Exit> {
    let starter = starters::ALL.iter().find(|starter| Some(starter.id) == arguments.from.as_deref());
    let starter = starter.unwrap_or(&starters::BLANK);
    let id = arguments.id.as_deref().unwrap_or(starter.id);
    let project = || Folder::project(Path::new(&places::place(home, None, None).project));
    let folder = if arguments.project { project() } else { Folder::user(home) };
    let (path, text) = (folder.dir().join(format!("{id}.toml")), starter.with_id(id));
    if let Err(fault) = map::read(id, &text, folder.source()) {
        terminal::error(&format!("{}. {}", fault.message, fault.suggestion));
        return Ok(Exit::BadUsage);
    }
    match folder.source() {
        Source::User => files::create_private_dir(folder.dir())?,
        _ => std::fs::create_dir_all(folder.dir())
            .with_context(|| format!("cannot create {}", folder.dir().display()))?,
    }
    match std::fs::File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes())) {
        Err(cause) if cause.kind() == ErrorKind::AlreadyExists => bail!("{} exists already", path.display()),
        written => written.with_context(|| format!("cannot write {}", path.display()))?,
    }
    if arguments.json {
        terminal::json(&json!({"id": id, "path": path.to_string_lossy()}))?;
    } else {
        let next = "It is active now. Edit it, then run `handrail rules test`.";
        writeln!(terminal::out(), "Created {}\n{next}", path.display())?;
    }
    Ok(Exit::Yes)
}
