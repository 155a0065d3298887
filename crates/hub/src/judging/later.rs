//! Judges what nobody waits for, journals it under its check, and leaves its nudges for the agent.

use std::io;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use handrail_base::sync::lock;
use handrail_base::{Ignore, text};
use handrail_engine::judging::{Heard, Opinion, Pending};
use handrail_home::late::{LateNudge, Mailbox};
use handrail_home::{Home, files, late};
use handrail_hub_wire::judging;
use handrail_hub_wire::judging::Work;
use handrail_journal::{Event, Journal};
use handrail_team::Direct;

use super::pool;
use super::pool::{Lane, Pool};

const BETWEEN_SWEEPS: Duration = Duration::from_secs(300);
const SWEPT_LATER: &str = "the next sweep tries again";

pub struct Later {
    home: Home,
    pool: Pool,
    /// With `HANDRAIL_KEY` set.
    direct: Option<Arc<Direct>>,
    swept: Mutex<Instant>,
}

/// The verdicts of one check that are not journaled yet.
struct Gathered {
    heard: Vec<Heard>,
    missing: usize,
}

impl Later {
    /// Call it before listening: work that an earlier hub never read contains actions that are not redacted.
    pub fn start(home: &Home, pool: Pool) -> Arc<Self> {
        files::if_present(std::fs::remove_dir_all(judging::work_folder(&home.run()))).ignore(SWEPT_LATER);
        late::sweep(home);
        Arc::new(Self { home: home.clone(), pool, direct: Direct::from_variables(home), swept: Instant::now().into() })
    }

    pub fn take_on(self: &Arc<Self>, check: &str) -> io::Result<()> {
        let path = judging::work_file(&self.home.run(), check);
        let bytes = std::fs::read(&path)?;
        std::fs::remove_file(&path).ignore(SWEPT_LATER);
        let work: Work = serde_json::from_slice(&bytes)?;
        let gathered = Arc::new(Mutex::new(Gathered { heard: Vec::new(), missing: work.pending.len() }));
        let taken = Instant::now();
        for mut job in pool::jobs(work) {
            let lane = if job.pending.can_nudge() { Lane::Nudges } else { Lane::Counting };
            job.is_wanted = Box::new(move || taken.elapsed() < late::KEPT_FOR);
            let (later, gathered) = (Arc::clone(self), Arc::clone(&gathered));
            let (work, pending) = (Arc::clone(&job.work), job.pending.clone());
            self.pool.submit(lane, job, move |opinion| later.hear(&work, &gathered, pending, opinion));
        }
        self.sweep_if_due();
        Ok(())
    }

    /// Verdicts share a record, except that a nudge waits for no other.
    fn hear(&self, work: &Work, gathered: &Mutex<Gathered>, pending: Pending, opinion: Opinion) {
        let (_check, can_nudge) = (crate::span(&work.check).entered(), pending.can_nudge());
        let heard = pending.hear(opinion);
        let nudge = heard.finding.clone().filter(|_| can_nudge);
        let mut gathered = lock(gathered);
        gathered.heard.push(heard);
        gathered.missing -= 1;
        if gathered.missing > 0 && nudge.is_none() {
            return;
        }
        // The nudge is left first, so that whoever sees the record can count on it.
        if let Some((finding, session)) = nudge.zip(work.session.as_ref()) {
            let headline = text::one_line(&work.action.operation.redacted().headline(), 200);
            Mailbox::of(&self.home, session)
                .leave(&work.check, &LateNudge { headline, findings: vec![finding] })
                .ignore("the journal still shows the nudge");
        }
        let event = Event::Judged { id: work.check.clone(), heard: std::mem::take(&mut gathered.heard) };
        if let (Ok(line), Some(direct)) = (Journal::new(&self.home).append_line(&event), &self.direct) {
            direct.queue(&line);
        }
    }

    fn sweep_if_due(&self) {
        let Some(mut swept) = self.swept.try_lock().ok().filter(|swept| swept.elapsed() > BETWEEN_SWEEPS) else {
            return;
        };
        *swept = Instant::now();
        late::sweep(&self.home);
        let unread = judging::work_folder(&self.home.run()).read_dir().into_iter().flatten().flatten();
        unread
            .map(|file| file.path())
            .filter(|file| late::is_stale(file))
            .for_each(|it| std::fs::remove_file(it).ignore(SWEPT_LATER));
    }
}
