//! `handrail export`

use std::io;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use handrail_authoring::policies::export;
use handrail_authoring::policies::export::Format;
use handrail_base::suggest;
use handrail_base::text::counted;
use handrail_engine::map;
use handrail_engine::map::{Map, Source};
use handrail_home::{Home, maps};
use serde_json::json;

use super::Exit;
use crate::terminal;

#[derive(clap::Args)]
pub struct Arguments {
    /// A map's id, or its file
    map: String,
    /// [default: as the output is named, or else agents]
    #[arg(long, ignore_case = true)]
    format: Option<Shape>,
    /// Write into this file or folder. If the file exists, only this map's section changes
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print the text, or what was written, as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Shape {
    /// A section of an AGENTS.md or CLAUDE.md
    Agents,
    /// A DESIGN.md
    Design,
    /// A SKILL.md
    Skill,
}

pub fn run(home: &Home, arguments: &Arguments) -> Result<Exit> {
    let map = find(home, &arguments.map)?;
    let output = arguments.output.as_deref().filter(|path| *path != Path::new("-"));
    let format = match arguments.format {
        Some(Shape::Agents) => Format::Agents,
        Some(Shape::Design) => Format::Design,
        Some(Shape::Skill) => Format::Skill,
        None => output.map_or(Format::Agents, Format::of_file),
    };
    let Some(output) = output else {
        let text = export::text(&map, format);
        if arguments.json {
            terminal::json(&json!({"map": map.id, "format": format, "text": text}))?;
        } else {
            io::stdout().write_all(text.as_bytes())?;
        }
        return Ok(Exit::Yes);
    };
    let written = export::write(home, &map, format, output)?;
    if arguments.json {
        terminal::json(&written)?;
        return Ok(Exit::Yes);
    }
    let (mut out, path) = (terminal::out(), written.path.display());
    if written.changed {
        writeln!(out, "Wrote {} into {path}", counted(written.rules, "rule"))?;
    } else {
        writeln!(out, "{path} is up to date.")?;
    }
    if written.already_there > 0 {
        writeln!(out, "Left out, as the file has them in its own text: {}.", counted(written.already_there, "rule"))?;
    }
    written.backup.iter().try_for_each(|backup| writeln!(out, "The file as it was: {}", backup.display()))?;
    written.notes.iter().for_each(|note| terminal::warning(note));
    Ok(Exit::Yes)
}

fn find(home: &Home, name: &str) -> Result<Map> {
    if name.to_ascii_lowercase().ends_with(".toml") {
        return Ok(map::read(name, &maps::read_text(Path::new(name))?, Source::User)?);
    }
    let maps = export::maps(home, None);
    let mut named = maps.iter().filter(|map| map.id.eq_ignore_ascii_case(name));
    let Some(map) = named.next() else {
        let ids: Vec<_> = maps.iter().map(|map| map.id.as_str()).collect();
        bail!("no map that loads has the id `{name}`. {}", suggest::one_of(name, &ids));
    };
    if named.next().is_some() {
        terminal::warning(&format!("several maps have the id `{name}`. Yours comes first, and then the project's"));
    }
    Ok(map.clone())
}
