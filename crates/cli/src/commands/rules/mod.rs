//! `handrail rules`

mod changes;
mod eval;
mod import;
mod learning;
mod lint;
mod list;
mod new;
mod sharing;
mod test;

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use handrail_engine::map;
use handrail_engine::map::Source;
use handrail_gate::Rules;
use handrail_home::{Home, maps};

use super::Exit;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the effects that a rule can name
    Effects(Report),
    /// List every rule, with what it does now
    List(Report),
    /// Find errors in maps and in config.toml
    Lint(Files),
    /// Run the `breaks` and `holds` examples of each rule
    Test(Files),
    /// Score the judge on your rules' examples and on a shipped set
    Eval(eval::Arguments),
    /// Start a map
    New(new::Arguments),
    /// Make rules from a written policy, an AGENTS.md, a CLAUDE.md or Cursor rules
    Import(import::Arguments),
    /// Show how imported documents have changed since
    Changes(Report),
    /// Bring imported rules up to date with their documents (needs a terminal)
    Update(changes::Update),
    /// Show what each learning rule would have done
    Learning(learning::List),
    /// Make learning rules active (needs a terminal)
    Promote(learning::Promote),
    /// Accept the instant checks that a model proposed for imported rules (needs a terminal)
    AcceptCheck(learning::AcceptCheck),
    /// Send maps to your team, as drafts or live
    Push(sharing::Push),
    /// Write the team's live maps into a folder
    Pull(sharing::Pull),
    /// Print the JSON Schema of a map file
    Schema,
}

#[derive(clap::Args)]
pub struct Report {
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub struct Files {
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    /// Map files, or folders of them [default: your maps and this project's]
    #[arg(value_name = "FILE")]
    paths: Vec<PathBuf>,
}

impl Command {
    pub fn run(self, home: Home) -> Result<Exit> {
        match self {
            Self::Effects(report) => list::effects(&report),
            Self::List(report) => list::rules(home, &report),
            Self::Lint(files) => lint::run(&home, &files),
            Self::Test(files) => test::run(&home, &files),
            Self::Eval(arguments) => eval::run(home, &arguments),
            Self::New(arguments) => new::run(&home, &arguments),
            Self::Import(arguments) => import::run(&home, &arguments),
            Self::Changes(report) => changes::list(&home, &report),
            Self::Update(arguments) => changes::update(&home, &arguments),
            Self::Learning(arguments) => learning::list(&home, &arguments),
            Self::Promote(arguments) => learning::promote(&home, &arguments),
            Self::AcceptCheck(arguments) => learning::accept_check(&home, &arguments),
            Self::Push(arguments) => sharing::push(&home, arguments),
            Self::Pull(arguments) => sharing::pull(&home, arguments),
            Self::Schema => Ok(std::io::stdout().write_all(map::SCHEMA.as_bytes()).map(|()| Exit::Yes)?),
        }
    }
}

impl Files {
    fn find(&self, home: &Home) -> Result<Vec<(PathBuf, Source)>> {
        let mut found = Vec::new();
        if self.paths.is_empty() {
            for folder in Rules::new(home.clone()).folders(None) {
                found.extend(maps::files_in(folder.dir())?.into_iter().map(|file| (file, folder.source())));
            }
        }
        for path in &self.paths {
            let files = if path.is_dir() { maps::files_in(path)? } else { vec![path.clone()] };
            found.extend(files.into_iter().map(|file| (file, Source::User)));
        }
        Ok(found)
    }
}
