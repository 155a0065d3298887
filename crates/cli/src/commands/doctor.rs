//! `handrail doctor`

use std::fs::OpenOptions;
use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use handrail_agents::Machine;
use handrail_home::{AtPath, Home, files};
use handrail_installation::{Diagnosis, Level, doctor};
use serde_json::json;

use super::Exit;
use crate::terminal;
use crate::terminal::{DIM, GREEN, RED, YELLOW, paint};

#[derive(clap::Args)]
pub struct Arguments {
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    /// Also write a redacted report to this file, to attach to a bug
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
}

pub fn run(home: Home, arguments: &Arguments) -> Result<Exit> {
    let machine = Machine::current(home, std::env::current_dir().ok());
    let results = doctor::run(&machine);
    let is_ok = results.iter().all(|it| it.level != Level::Problem);
    let mut out = terminal::out();
    if arguments.json {
        terminal::json(&json!({"ok": is_ok, "results": results}))?;
    } else {
        results.iter().try_for_each(|result| show(&mut out, result))?;
    }
    if let Some(path) = &arguments.report {
        let mut file = files::open_private(path, OpenOptions::new().write(true).truncate(true))?;
        file.write_all(doctor::report(&machine.home, &results).as_bytes()).at("write", path)?;
        if !arguments.json {
            writeln!(out, "\nWrote a redacted report to {}. Read it before you share it.", path.display())?;
        }
    }
    Ok(Exit::yes_if(is_ok))
}

fn show(out: &mut impl Write, Diagnosis { area, level, message, fix }: &Diagnosis) -> std::io::Result<()> {
    let style = match level {
        Level::Ok => GREEN,
        Level::Warning => YELLOW,
        Level::Problem => RED,
    };
    let area = format!("{area:?}");
    writeln!(out, "{}  {area:13}  {message}", paint(style, format_args!("{:7}", level.name())))?;
    fix.iter().try_for_each(|fix| writeln!(out, "{:24}{}", "", paint(DIM, fix)))
}
