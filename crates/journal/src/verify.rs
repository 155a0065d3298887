//! Walks the chain, and finds records that were edited, removed or moved.

use std::fs;
use std::fs::File;

use handrail_home::files::lock;
use handrail_home::{AtPath, Home, Result, files};
use serde::Serialize;

use super::chain;
use super::chain::{Head, Link};
use super::witness::Witness;

#[derive(Debug, Default, Serialize)]
pub struct Report {
    pub records: u64,
    /// Empty for a journal that is whole.
    pub faults: Vec<String>,
}

pub fn verify(home: &Home) -> Result<Report> {
    let dir = home.journal();
    // Read first, so that records appended during the walk can only put the journal ahead of these two.
    let witness = Witness::load(home);
    let head = read_head(home)?;
    let numbers = chain::file_numbers(&dir)?;
    let mut walk = Walk { head: head.clone(), ..Walk::default() };
    for number in &numbers {
        let path = chain::file_path(&dir, *number);
        let bytes = fs::read(&path).at("read", &path)?;
        let mut lines = chain::lines(&bytes).zip(1..).peekable();
        while let Some((line, line_number)) = lines.next() {
            let is_unfinished = Some(number) == numbers.last() && lines.peek().is_none() && !bytes.ends_with(b"\n");
            let link = Link::of(line);
            if link.is_some() || !is_unfinished {
                walk.step(link, || format!("{}:{line_number}", path.display()));
            }
        }
    }
    let witnessed = witness.map(|witness| witness.seq).map_err(|error| walk.report.faults.push(error.to_string()));
    Ok(walk.finish(witnessed.unwrap_or(0)))
}

fn read_head(home: &Home) -> Result<Option<Head>> {
    let path = Head::path(&home.journal());
    let Some(file) = files::if_present(File::open(&path)).at("open", &path)? else { return Ok(None) };
    lock(&file).and_then(|()| Head::read(&file)).at("read", &path)
}

#[derive(Default)]
struct Walk {
    report: Report,
    head: Option<Head>,
    /// The number of the oldest record, and the hash that it follows.
    start: Option<(u64, String)>,
    last: Option<Link>,
    /// Damaged lines since `last`. They are reported once, and not again as a gap.
    damaged: u64,
    pruned: Vec<(u64, String)>,
}

impl Walk {
    fn step(&mut self, link: Option<Link>, place: impl Fn() -> String) {
        let Some(link) = link else {
            self.damaged += 1;
            return self.report.faults.push(format!("{}: this record was edited or damaged", place()));
        };
        let damaged = std::mem::take(&mut self.damaged);
        let fault = match &self.last {
            None => {
                self.start = (damaged == 0).then(|| (link.seq, link.prev.clone()));
                None
            }
            Some(last) if link.seq > last.seq + 1 + damaged => Some(missing(last.seq + 1, link.seq - 1)),
            Some(last) if link.seq <= last.seq => Some(format!("record {} is out of order", link.seq)),
            Some(last) if damaged == 0 && link.prev != last.hash => {
                Some("the record before this one was replaced".into())
            }
            Some(_) => None,
        };
        let differs_from_head = self.head.as_ref().is_some_and(|head| head.seq == link.seq && head.hash != link.hash);
        let fault = fault.or_else(|| differs_from_head.then(|| "this record was replaced".into()));
        let lost_head = || "the file `head` was lost before this record, so others may have been removed".into();
        let fault = fault.or_else(|| (link.event == "head_lost").then(lost_head));
        self.report.faults.extend(fault.map(|fault| format!("{}: {fault}", place())));
        self.report.records += 1;
        self.pruned.extend(link.through.zip(link.through_hash.clone()));
        self.last = Some(link);
    }

    fn finish(mut self, witnessed: u64) -> Report {
        if let Some((seq, prev)) = self.start.filter(|(seq, _)| *seq > 1) {
            // Retention may have been cut short between two files, so a later mark explains the start as well.
            let explains = |(through, hash): &(u64, String)| *through >= seq || (through + 1 == seq && *hash == prev);
            if !self.pruned.iter().any(explains) {
                self.report.faults.push(format!("at the start: {}", missing(1, seq - 1)));
            }
        }
        let end = self.last.map_or(0, |link| link.seq) + self.damaged;
        match self.head {
            Some(head) if head.seq > end => {
                self.report.faults.push(format!("at the end: {}", missing(end + 1, head.seq)))
            }
            None if end == 0 && witnessed > 0 => self.report.faults.push("the whole journal is missing".into()),
            _ if witnessed > end => self.report.faults.push(format!("at the end: {}", missing(end + 1, witnessed))),
            None if end > 1 => self.report.faults.push("the file `head` is missing or damaged".into()),
            _ => {}
        }
        self.report
    }
}

fn missing(from: u64, to: u64) -> String {
    if from == to { format!("record {from} is missing") } else { format!("records {from} to {to} are missing") }
}
