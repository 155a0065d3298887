//! Scores a model on cases whose verdict is known.

mod samples;
mod score;

use std::time::{Duration, Instant};

pub use samples::{Sample, examples, shipped};
pub use score::{Grade, Graded, Score};

use crate::{Error, Fault, Model, Result};

/// After so many outages in a row, the rest would say nothing about the model.
const MOST_OUTAGES: usize = 3;
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

/// One at a time and past the cache, so that each time is what an agent would wait.
pub fn run(model: &Model, samples: Vec<Sample>, mut on_each: impl FnMut()) -> Result<Vec<Graded>> {
    let (mut graded, mut outages) = (Vec::new(), 0);
    for sample in samples {
        let attempt = || {
            let started = Instant::now();
            (model.judge_afresh(&sample.case), started.elapsed())
        };
        let (judged, time) = match attempt() {
            (Err(Error { retry_after: Some(pause), .. }), _) if pause <= LONGEST_PAUSE => {
                std::thread::sleep(pause);
                attempt()
            }
            first => first,
        };
        match &judged {
            // A slow answer is a result, once the model has shown that it answers at all.
            Err(error) if error.fault == Fault::TooSlow && outages < graded.len() => {}
            Err(error) if !error.fault.depends_on_the_question() => {
                outages += 1;
                if outages == MOST_OUTAGES {
                    return Err(error.clone());
                }
            }
            _ => outages = 0,
        }
        graded.push(Graded::new(sample, judged, time));
        on_each();
    }
    Ok(graded)
}
