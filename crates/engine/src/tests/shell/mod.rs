//! The shell analysis and the built-in map together, from a command to a verdict.

mod cases;
mod limits;
mod meaning;
mod properties;
mod systems;
mod watched;

use handrail_analysis::{Action, Facts, Operation};
use handrail_base::paths::Place;

use crate::map::{Map, Source};
use crate::{Decision, Verdict, builtin, map};

static BUILTIN: std::sync::LazyLock<Map> =
    std::sync::LazyLock::new(|| map::read("builtin.toml", builtin::TEXT, Source::Builtin).unwrap());

fn place_with_home(home: &str) -> Place {
    let project = "/home/user/project".to_owned();
    Place {
        cwd: project.clone(),
        project,
        home: home.into(),
        handrail_home: format!("{home}/.handrail"),
        ..Place::default()
    }
}

fn place() -> Place {
    place_with_home("/home/user")
}

fn decide(operation: Operation, place: &Place, facts: &Facts) -> Decision {
    crate::decide(&handrail_analysis::parse(&Action { operation, cwd: None }, place), [&*BUILTIN], facts)
}

fn check_at(command: &str, place: &Place) -> Decision {
    decide(Operation::Shell { command: command.into() }, place, &Facts::default())
}

fn check(command: &str) -> Decision {
    check_at(command, &place())
}

fn is_held(decision: &Decision) -> bool {
    matches!(decision.verdict, Verdict::Ask | Verdict::Stop)
}
