//! Judged rules: serves their socket, and asks the model.

mod later;
mod pool;

use std::io;
use std::io::{BufRead, BufReader};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};

use handrail_authoring::corrections::Learning;
use handrail_base::Ignore;
use handrail_engine::judging::{Opinion, Pending};
use handrail_engine::map::{Response, Source};
use handrail_home::config::Config;
use handrail_home::{AtPath, Home};
use handrail_hub_wire::judging::{Request, SOCKET, Said, Work};
use handrail_hub_wire::socket;
use handrail_hub_wire::socket::Stream;
use handrail_judge::{Case, Model};
use later::Later;
use pool::{Lane, Pool};

use crate::asks::Commands;
use crate::listening;

/// The caller holds the hub's lock.
pub fn start(home: &Home, commands: Commands) -> handrail_home::Result<()> {
    let dir = home.run();
    let pool = Pool::new(home.clone(), opinion);
    let later = Later::start(home, pool.clone());
    let listener = socket::listen_as(&dir, SOCKET).at("listen in", &dir)?;
    listening::start(listener, commands, move |stream, shortage| serve(stream, &pool, &later, shortage));
    Ok(())
}

/// The model is looked for each time, so that a change of settings or of sign-in applies from the next action.
fn opinion(home: &Home, work: &Work, pending: &Pending) -> Opinion {
    let _check = crate::span(&work.check).entered();
    let action = pending.share_of(&work.action);
    let mut case = Case::new(&pending.rule, &action);
    // What one member has said must not talk the judge out of a team's stop or ask.
    let may_count = pending.finding.source != Source::Team || pending.finding.response == Response::Nudge;
    if may_count && may_show_corrections(home) {
        case.precedents = handrail_authoring::corrections::precedents(home, &action);
    }
    match Model::for_home(home).and_then(|model| model.map(|model| model.judge(&case)).transpose()) {
        Ok(Some(judgment)) => {
            tracing::debug!(rule = pending.finding.key(), "judged");
            judgment.into()
        }
        Ok(None) => Opinion::Failed { cause: "the Handrail that is running has no judge set up".into() },
        Err(error) => {
            // The error can quote the model, and so the action. It goes to the journal.
            tracing::warn!(rule = pending.finding.key(), "the judge failed");
            Opinion::Failed { cause: error.to_string() }
        }
    }
}

/// With no judge of the member's own, the question goes through the team's server.
fn may_show_corrections(home: &Home) -> bool {
    Learning::load(home).ok().flatten().is_some_and(|learning| {
        learning.share || Config::load_for_check(home).is_ok_and(|(config, _)| config.judge.is_some())
    })
}

fn serve(stream: Stream, pool: &Pool, later: &Arc<Later>, shortage: Option<&str>) -> io::Result<()> {
    let stream = Arc::new(stream);
    let mut reader = BufReader::new(&*stream);
    match socket::receive(&mut reader)? {
        Request::Later { check } => later.take_on(&check),
        Request::Now(work) if shortage.is_some() => {
            let cause = shortage.unwrap_or_default();
            let failed = |number| Said { number, opinion: Opinion::Failed { cause: cause.to_owned() } };
            (0..work.into_iter().flat_map(pool::jobs).count())
                .try_for_each(|number| socket::send(&stream, &failed(number)))
        }
        Request::Now(work) => {
            socket::set_patience(&stream, None);
            let is_waiting = Arc::new(AtomicBool::new(true));
            let said = judge_now(work, pool, &is_waiting);
            // On a thread of its own, so that a client that does not read delays no worker.
            let line = Arc::clone(&stream);
            std::thread::Builder::new().spawn(move || said.iter().try_for_each(|said| socket::send(&line, &said)))?;
            reader.fill_buf().ignore("a broken connection ends the wait too");
            is_waiting.store(false, Ordering::Relaxed);
            Ok(())
        }
    }
}

fn judge_now(work: Vec<Work>, pool: &Pool, is_waiting: &Arc<AtomicBool>) -> mpsc::Receiver<Said> {
    let (sender, said) = mpsc::channel();
    for (number, mut job) in work.into_iter().flat_map(pool::jobs).enumerate() {
        let (sender, is_waiting) = (sender.clone(), Arc::clone(is_waiting));
        job.is_wanted = Box::new(move || is_waiting.load(Ordering::Relaxed));
        pool.submit(Lane::Awaited, job, move |opinion| {
            sender.send(Said { number, opinion }).ignore("the client no longer waits")
        });
    }
    said
}
