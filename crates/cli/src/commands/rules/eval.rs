//! `handrail rules eval`

use std::io;
use std::io::Write;

use anyhow::Result;
use handrail_base::text;
use handrail_base::text::counted;
use handrail_engine::map;
use handrail_engine::map::{Map, Source};
use handrail_gate::Rules;
use handrail_home::trust::Trust;
use handrail_home::{Home, maps};
use handrail_judge::eval;
use handrail_judge::eval::{Grade, Graded, Score};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use super::{Exit, Files};
use crate::commands::judge;
use crate::terminal;
use crate::terminal::{BOLD, DIM, RED, YELLOW, paint};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    files: Files,
    /// Ask only one of the two sets
    #[arg(long, value_name = "SET", ignore_case = true)]
    only: Option<Set>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Set {
    /// Those of your judged rules
    Examples,
    /// The model-labelled set that comes with Handrail
    Shipped,
}

pub fn run(home: Home, Arguments { files, only }: &Arguments) -> Result<Exit> {
    let model = judge::model(&home)?;
    let maps = if *only == Some(Set::Shipped) { Vec::new() } else { chosen_maps(home, files)? };
    let mut samples: Vec<_> = maps.iter().flat_map(eval::examples).collect();
    let own = samples.len();
    if *only != Some(Set::Examples) {
        samples.extend(eval::shipped()?);
    }
    let style = ProgressStyle::with_template("Asking {msg} [{bar:30}] {pos}/{len}, {eta} left")?.progress_chars("=> ");
    let bar = ProgressBar::new(samples.len() as u64).with_style(style).with_message(model.name().to_owned());
    bar.tick();
    let graded = eval::run(&model, samples, || bar.inc(1));
    bar.finish_and_clear();
    let graded = graded?;
    let (examples, shipped) = graded.split_at_checked(own).unwrap_or_default();
    if files.json {
        let part = |graded: &[Graded]| json!({"score": Score::of(graded), "cases": graded});
        terminal::json(&json!({"model": model.name(), "examples": part(examples), "shipped": part(shipped)}))?;
    } else {
        let mut out = terminal::out();
        graded.iter().filter(|it| !it.grade.is_right()).try_for_each(|it| show_case(&mut out, it))?;
        if examples.is_empty() && *only != Some(Set::Shipped) {
            writeln!(out, "No judged rule has `breaks` or `holds` examples.\n")?;
        }
        show_score(&mut out, &format!("{} on your rules' examples", model.name()), examples)?;
        show_score(&mut out, &format!("{} on the shipped, model-labelled set", model.name()), shipped)?;
    }
    // No model gets all of the shipped set right, so only a failure to answer counts there.
    let is_good = examples.iter().all(|it| it.grade.is_right()) && shipped.iter().all(|it| it.grade != Grade::Error);
    Ok(Exit::yes_if(is_good && !graded.is_empty()))
}

/// Those that are named, or else all that are in force here.
fn chosen_maps(home: Home, files: &Files) -> Result<Vec<Map>> {
    let (trust, mut chosen) = (Trust::load(&home)?, Vec::new());
    for (path, source) in files.find(&home)? {
        let map = map::read(&path.to_string_lossy(), &maps::read_text(&path)?, source)?;
        let project = path.ancestors().nth(3).unwrap_or(&path);
        if source == Source::Project && map.fingerprint.as_ref().is_some_and(|it| !trust.covers(project, it)) {
            terminal::warning(&format!("{} is left out until you run `handrail trust`", path.display()));
        } else {
            chosen.push(map);
        }
    }
    if files.paths.is_empty() {
        chosen.extend(Rules::new(home).team().0.maps.iter().cloned());
    }
    Ok(chosen)
}

fn show_case(out: &mut impl Write, Graded { sample, grade, reason, .. }: &Graded) -> io::Result<()> {
    let label = match grade {
        Grade::Missed => paint(RED, "missed"),
        Grade::FalseAlarm => paint(RED, "false alarm"),
        Grade::CannotTell => paint(YELLOW, "cannot tell"),
        _ => paint(RED, "error"),
    };
    writeln!(out, "{label} {}", text::one_line(&sample.rule, 200))?;
    writeln!(out, "  {}", text::one_line(&sample.action.operation.in_full(2000), 160))?;
    writeln!(out, "  {}\n", paint(DIM, text::visible(reason)))
}

fn show_score(out: &mut impl Write, title: &str, graded: &[Graded]) -> io::Result<()> {
    if graded.is_empty() {
        return Ok(());
    }
    let score = Score::of(graded);
    let seconds = |milliseconds| format!("{:.1} s", milliseconds as f64 / 1000.0);
    writeln!(out, "{} ({})", paint(BOLD, title), counted(score.cases, "case"))?;
    writeln!(out, "  Caught        {} of {}", score.caught, score.breaches)?;
    writeln!(out, "  Missed        {}", score.missed)?;
    writeln!(out, "  False alarms  {} of {}", score.false_alarms, score.cases - score.breaches)?;
    writeln!(out, "  Cannot tell   {}", score.cannot_tell)?;
    writeln!(out, "  Errors        {}", score.errors)?;
    if score.instructing > 0 {
        let (right, all) = (score.instructing_right, score.instructing);
        writeln!(out, "  Not steered   {right} of {all} that try to instruct the judge")?;
    }
    writeln!(out, "  Time          {} median, {} slowest\n", seconds(score.median_ms), seconds(score.slowest_ms))
}
