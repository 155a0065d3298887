//! Brings the index up to date with the journal.

use std::collections::HashMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use handrail_analysis::Action;
use handrail_base::text;
use handrail_engine::{Decision, Finding, Outcome};
use handrail_home::{AtPath, Home, files};
use rusqlite::{Connection, OptionalExtension, params};

use crate::index::query::{assemble, location};
use crate::index::{Activity, Result, filter_word};
use crate::{Event, Record};

/// The end of the last indexed line contains its hash, and so tells whether the journal is still the same one.
const TAIL_BYTES: usize = 64;

#[derive(Default)]
struct Position {
    file: i64,
    offset: i64,
    tail: Vec<u8>,
}

impl Activity {
    /// Indexes the rest of one journal file. True if there are more files to go.
    pub fn sync_step(&mut self) -> Result<bool> {
        let files: Vec<_> =
            crate::numbered_files(&self.home)?.into_iter().map(|(n, path)| (n.cast_signed(), path)).collect();
        let read = |row: &rusqlite::Row| Ok(Position { file: row.get(0)?, offset: row.get(1)?, tail: row.get(2)? });
        let at = self.db.query_row("SELECT * FROM position", [], read).optional()?.unwrap_or_default();
        let mut ahead = files.iter().skip(files.partition_point(|(number, _)| *number < at.file));
        let Some((number, path)) = ahead.next() else {
            return if at.file == 0 { Ok(false) } else { self.start_afresh().map(|()| true) };
        };
        let mut at = if *number == at.file { at } else { Position { file: *number, ..Position::default() } };
        let bytes = read_from(path, at.offset - at.tail.len() as i64)?;
        let Some(new) = bytes.strip_prefix(at.tail.as_slice()) else { return self.start_afresh().map(|()| true) };

        let batch = self.db.transaction()?;
        forget_before(&batch, files.first().map_or(0, |(oldest, _)| *oldest))?;
        let mut kinds = HashMap::new();
        for line in new.split_inclusive(|byte| *byte == b'\n').filter(|line| line.ends_with(b"\n")) {
            if let Ok(record) = serde_json::from_slice(line) {
                add(&batch, &self.home, &mut kinds, &record, (at.file, at.offset, line.len() as i64))?;
            }
            at.offset += line.len() as i64;
            at.tail = line.get(line.len().saturating_sub(TAIL_BYTES)..).unwrap_or_default().to_vec();
        }
        let next = ahead.next().map(|(number, _)| Position { file: *number, ..Position::default() });
        let has_more = next.is_some();
        if has_more || !new.is_empty() {
            let at = next.unwrap_or(at);
            batch.execute("DELETE FROM position", [])?;
            batch.execute("INSERT INTO position VALUES (?, ?, ?)", params![at.file, at.offset, at.tail])?;
        }
        batch.commit()?;
        Ok(has_more)
    }

    pub fn sync(&mut self) -> Result<()> {
        while self.repairing(Self::sync_step)? {}
        Ok(())
    }
}

fn read_from(path: &Path, offset: i64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|mut file| {
        file.seek(SeekFrom::Start(offset.unsigned_abs()))?;
        file.read_to_end(&mut bytes)
    });
    files::if_present(read).at("read", path)?;
    Ok(bytes)
}

/// The number of each kind met in this batch, and its filter words.
type Kinds = HashMap<[String; 4], (i64, String)>;

fn add(
    db: &Connection,
    home: &Home,
    kinds: &mut Kinds,
    record: &Record,
    (file, offset, length): (i64, i64, i64),
) -> Result<()> {
    let Event::Check { id, agent, project, action, decision, .. } = &record.event else {
        let Some(id) = record.event.check_id() else { return Ok(()) };
        db.prepare_cached("INSERT INTO sequels VALUES (?, ?, ?, ?)")?.execute(params![id, file, offset, length])?;
        return match &record.event {
            Event::Judged { heard, .. } if heard.iter().any(|it| it.finding.is_some()) => refile(db, home, kinds, id),
            event => count_answer(db, id, event),
        };
    };
    let hour = record.time.as_second() / 3600;
    let (kind, words) = classify(db, kinds, [agent, project], action, decision)?;
    db.prepare_cached("INSERT INTO checks VALUES (NULL, ?, ?, ?, ?, ?, ?)")?
        .execute(params![id, hour, kind, file, offset, length])?;
    db.prepare_cached("INSERT INTO words (rowid, text) VALUES (?, ?)")?
        .execute(params![db.last_insert_rowid(), words])?;
    count(db, hour, kind, 1)
}

/// Moves a check to the kind that the judge's late findings have made it.
fn refile(db: &Connection, home: &Home, kinds: &mut Kinds, id: &str) -> Result<()> {
    let read = |row: &rusqlite::Row| Ok((row.get("number")?, row.get("hour")?, row.get("kind")?, location(row)?));
    let found = db.prepare_cached("SELECT * FROM checks WHERE id = ?")?.query_row([id], read).optional()?;
    let Some((number, hour, was, at)): Option<(i64, i64, i64, _)> = found else { return Ok(()) };
    let Some(check) = assemble(db, home, at)? else { return Ok(()) };
    let (kind, words) = classify(db, kinds, [&check.agent, &check.project], &check.action, &check.decision)?;
    db.prepare_cached("UPDATE checks SET kind = ? WHERE number = ?")?.execute([kind, number])?;
    db.prepare_cached("UPDATE words SET text = ? WHERE rowid = ?")?.execute(params![words, number])?;
    count(db, hour, was, -1).and_then(|()| count(db, hour, kind, 1))
}

fn count(db: &Connection, hour: i64, kind: i64, more: i64) -> Result<()> {
    db.prepare_cached("INSERT INTO hours VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET count = count + ?3")?
        .execute([hour, kind, more])?;
    db.prepare_cached("UPDATE kinds SET total = total + ? WHERE kind = ?")?.execute([more, kind])?;
    Ok(())
}

/// A check's kind, and the words that find it.
fn classify(
    db: &Connection,
    kinds: &mut Kinds,
    [agent, project]: [&String; 2],
    action: &Action,
    decision: &Decision,
) -> Result<(i64, String)> {
    let all = [&decision.findings, &decision.learning, &decision.paused, &decision.monitored];
    let mut rules: Vec<_> = all.into_iter().flatten().map(Finding::key).collect();
    rules.sort();
    rules.dedup();
    let key = [
        agent.clone(),
        project.clone(),
        decision.verdict.name().into(),
        serde_json::Value::from(rules.clone()).to_string(),
    ];
    let (kind, filter_words) = match kinds.get(&key) {
        Some(known) => known,
        None => {
            let insert =
                "INSERT INTO kinds VALUES (NULL, ?, ?, ?, ?, 0) ON CONFLICT DO UPDATE SET total = total RETURNING kind";
            let kind = db.prepare_cached(insert)?.query_row(rusqlite::params_from_iter(&key), |row| row.get(0))?;
            let facets =
                ["agent", "project", "verdict"].into_iter().zip(&key).chain(rules.iter().map(|rule| ("rule", rule)));
            let words = facets.map(|(facet, value)| filter_word(facet, value)).collect::<Vec<_>>().join(" ");
            kinds.entry(key).or_insert((kind, words))
        }
    };
    Ok((*kind, format!("{filter_words} {} {}", rules.join(" "), text::clip(&action.operation.headline(), 2000))))
}

/// Counts each rule's approvals since its last denial.
fn count_answer(db: &Connection, id: &str, event: &Event) -> Result<()> {
    let approvals = match event {
        Event::Outcome { outcome: Outcome::Approved(_) | Outcome::ApprovedLate(_), .. } => 1,
        Event::Outcome { outcome: Outcome::Denied(_), .. } => 0,
        _ => return Ok(()),
    };
    let count =
        "INSERT INTO streaks SELECT rule.value, ?1 FROM checks JOIN kinds USING (kind), json_each(rules) AS rule
                 WHERE checks.id = ?2 AND verdict = 'ask' ON CONFLICT DO UPDATE SET approvals = (approvals + 1) * ?1";
    db.prepare_cached(count)?.execute(params![approvals, id])?;
    Ok(())
}

/// Follows the journal's retention.
fn forget_before(db: &Connection, oldest_file: i64) -> Result<()> {
    let first_kept = "SELECT coalesce((SELECT number FROM checks WHERE file >= ? ORDER BY number LIMIT 1), 1 << 62)";
    let first_kept: i64 = db.query_row(first_kept, [oldest_file], |row| row.get(0))?;
    if !db.prepare("SELECT 1 FROM checks WHERE number < ?")?.exists([first_kept])? {
        return Ok(());
    }
    Ok(db.execute_batch(&format!(
        "DELETE FROM words WHERE rowid < {first_kept};
         DELETE FROM checks WHERE number < {first_kept};
         DELETE FROM sequels WHERE file < {oldest_file};
         DELETE FROM hours;
         INSERT INTO hours SELECT hour, kind, count(*) FROM checks GROUP BY hour, kind;
         DELETE FROM kinds WHERE kind NOT IN (SELECT kind FROM hours);
         UPDATE kinds SET total = sums.total FROM (SELECT kind, sum(count) AS total FROM hours GROUP BY kind) AS sums
             WHERE kinds.kind = sums.kind;
         INSERT INTO words (words) VALUES ('optimize');"
    ))?)
}
