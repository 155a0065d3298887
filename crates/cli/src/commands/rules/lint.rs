//! `handrail rules lint`

use std::collections::HashMap;
use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use handrail_base::text::counted;
use handrail_engine::map;
use handrail_engine::map::MapError;
use handrail_home::config::Config;
use handrail_home::{Home, maps};
use serde_json::json;

use super::{Exit, Files};
use crate::terminal;
use crate::terminal::{BOLD, DIM, RED, paint};

pub fn run(home: &Home, arguments: &Files) -> Result<Exit> {
    let mut files = arguments.find(home)?;
    if arguments.paths.is_empty() && home.config().exists() {
        files.insert(0, (home.config(), map::Source::User));
    }
    let faults = faults_in(&files);
    report(&files, &faults, arguments.json)?;
    Ok(Exit::yes_if(faults.is_empty()))
}

pub fn faults_in(files: &[(PathBuf, map::Source)]) -> Vec<MapError> {
    let (mut faults, mut ids) = (Vec::new(), HashMap::new());
    for (path, source) in files {
        let file = path.to_string_lossy();
        let is_config = path.ends_with("config.toml") && !path.parent().is_some_and(|folder| folder.ends_with("maps"));
        match maps::read_text(path) {
            Err(fault) => faults.push(*fault),
            Ok(text) if is_config => faults.extend(Config::lint(&file, &text)),
            Ok(text) => match map::read(&file, &text, *source) {
                Err(_) => faults.extend(map::lint(&file, &text, *source)),
                Ok(map) => faults.extend(ids.insert((path.parent(), map.id.clone()), path).map(|first| {
                    let message = format!("{} has the id `{}` too", first.display(), map.id);
                    MapError::at(&file, &text, None, message, "Give one of them another id.".into())
                })),
            },
        }
    }
    faults
}

pub fn report(files: &[(PathBuf, map::Source)], faults: &[MapError], as_json: bool) -> Result<()> {
    if as_json {
        let files: Vec<_> = files.iter().map(|(path, _)| path.to_string_lossy()).collect();
        terminal::json(&json!({"files": files, "faults": faults}))?;
    } else {
        let mut out = terminal::out();
        faults.iter().try_for_each(|fault| show(&mut out, fault))?;
        writeln!(out, "{} in {}.", counted(faults.len(), "error"), counted(files.len(), "file"))?;
    }
    Ok(())
}

pub fn show(out: &mut impl Write, fault: &MapError) -> std::io::Result<()> {
    let MapError { file, line, column, message, suggestion, excerpt } = fault;
    writeln!(out, "{} {} {message}", paint(BOLD, format_args!("{file}:{line}:{column}:")), paint(RED, "error:"))?;
    if !excerpt.is_empty() {
        writeln!(out, "  {} {excerpt}", paint(DIM, format_args!("{line} |")))?;
    }
    writeln!(out, "  {suggestion}\n")
}
