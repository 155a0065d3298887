//! `handrail rules import`

use std::io;
use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use handrail_authoring::policies::{Document, DraftRule, ImportDraft, Imported};
use handrail_base::text;
use handrail_base::text::counted;
use handrail_home::judge::Api;
use handrail_home::{Home, files, places};
use handrail_judge::Model;
use serde_json::json;

use super::Exit;
use crate::terminal;
use crate::terminal::{BOLD, DIM, paint};

#[derive(clap::Args)]
pub struct Arguments {
    /// Markdown or plain text; a folder stands for the agents' instructions in it, and - for standard input
    #[arg(value_name = "FILE", required = true)]
    paths: Vec<PathBuf>,
    /// The map to add to, or to start [default: named after the first file]
    #[arg(long, value_name = "ID", value_parser = super::new::id)]
    map: Option<String>,
    /// Put it in this project's .handrail/maps, instead of your own
    #[arg(long)]
    project: bool,
    /// Apply a project's rules in every project
    #[arg(long, conflicts_with = "project")]
    everywhere: bool,
    /// Put every rule on trial, also those that were understood
    #[arg(long)]
    trial: bool,
    /// Let your own agent, claude-code or codex, propose rules for the sentences that are not understood. It is sent
    /// those sentences under your account, and has no tools
    #[arg(long, conflicts_with = "no_model")]
    agent: Option<Api>,
    /// Send nothing to a model
    #[arg(long)]
    no_model: bool,
    /// Print the map as it would be, and save nothing
    #[arg(long)]
    dry_run: bool,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(home: &Home, arguments: &Arguments) -> Result<Exit> {
    let documents = arguments.paths.iter().map(|path| read(home, path)).collect::<Result<Vec<_>>>()?.concat();
    let project = arguments.project.then(|| PathBuf::from(places::place(home, None, None).project));
    let mut draft = ImportDraft::new(home, &documents, project.as_deref(), arguments.map.as_deref())?;
    if !arguments.no_model {
        handrail_judge::refresh_team(home);
    }
    let judge = Model::for_home(home).unwrap_or_else(|error| {
        draft.notes.push(format!("The model cannot be used: {error}"));
        None
    });
    let may_offer = judge.is_none() && !arguments.no_model && !arguments.json && !arguments.dry_run;
    let agent = match arguments.agent {
        None if may_offer => offer_an_agent(&draft)?,
        chosen => chosen,
    };
    let agent = agent.map(|api| Model::of_agent(home, api)).transpose()?;
    if let Some(model) = agent.as_ref().or(judge.as_ref()).filter(|_| !arguments.no_model) {
        // A map that cannot be added to should be known before the wait.
        draft.preview(home)?;
        ask(model, &mut draft);
    }
    draft.rules.iter_mut().for_each(|rule| rule.is_active &= !arguments.trial);
    if arguments.everywhere {
        draft.apply_everywhere();
    }
    let imported = if arguments.dry_run { draft.preview(home)? } else { draft.save(home, None)? };
    let added: Vec<_> =
        imported.ids.iter().zip(&draft.rules).filter_map(|(id, rule)| Some((id.as_deref()?, rule))).collect();
    let left_out = draft.rules.iter().filter(|rule| rule.was_left_out).count();
    if arguments.json {
        terminal::json(&json!({
            "map": draft.map, "path": imported.path, "saved": !arguments.dry_run && !added.is_empty(),
            "rules": added.iter().map(|(id, rule)| row(id, rule)).collect::<Vec<_>>(), "known": draft.known,
            "left_out": left_out, "waits_for_trust": imported.waits_for_trust, "notes": draft.notes,
        }))?;
    } else if arguments.dry_run {
        io::stdout().write_all(imported.text.as_bytes())?;
        draft.notes.iter().for_each(|note| terminal::warning(note));
    } else {
        let mut out = terminal::out();
        show(&mut out, &added)?;
        draft.notes.iter().for_each(|note| terminal::warning(note));
        sum_up(&mut out, &draft, &imported, &added, left_out)?;
        advise(&mut out, &draft.map, &added, judge.is_none(), imported.waits_for_trust)?;
    }
    Ok(Exit::yes_if(draft.rules.len() + draft.known > 0))
}

fn read(home: &Home, path: &Path) -> Result<Vec<Document>> {
    if path == Path::new("-") {
        let text = files::decode_typed(io::stdin(), Document::MOST_BYTES).context("cannot read standard input")?;
        return Ok(vec![Document { name: "Pasted text".into(), text, project: None }]);
    }
    if !path.is_dir() {
        return Ok(vec![Document::read(home, path)?]);
    }
    let found = handrail_authoring::policies::find_documents(home, path);
    if found.is_empty() {
        bail!("{} has no AGENTS.md, CLAUDE.md or Cursor rules; name a file", path.display());
    }
    Ok(found)
}

/// Only a person at a terminal is asked.
fn offer_an_agent(draft: &ImportDraft) -> Result<Option<Api>> {
    let left = draft.rules.iter().filter(|rule| rule.judge && rule.is_chosen).count();
    let can_ask = left > 0 && io::stdin().is_terminal() && io::stdout().is_terminal();
    let Some(api) = handrail_judge::agents_here().into_iter().next().filter(|_| can_ask) else { return Ok(None) };
    let question = format!(
        "Not understood without a model: {}. {} can propose precise rules. It would be sent the document's sentences under \
         your account, and have no tools. Let it?",
        counted(left, "rule"),
        api.agent().unwrap_or_default()
    );
    Ok(terminal::confirm(&mut terminal::out(), &question)?.then_some(api))
}

fn ask(model: &Model, draft: &mut ImportDraft) {
    let bar = indicatif::ProgressBar::no_length().with_message(format!("Asking {}", text::one_line(model.name(), 60)));
    if let Ok(style) = indicatif::ProgressStyle::with_template("{msg} [{bar:30}] {pos}/{len} sentences") {
        bar.set_style(style.progress_chars("=> "));
    }
    bar.enable_steady_tick(Duration::from_millis(200));
    handrail_authoring::policies::propose(draft, model, &|done, total| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    });
    bar.finish_and_clear();
}

fn row(id: &str, rule: &DraftRule) -> serde_json::Value {
    json!({
        "id": id, "text": rule.text, "response": rule.response, "quote": {"file": rule.file, "section": rule.section},
        "fix": rule.fix, "selectors": rule.selectors, "when": rule.when, "judge": rule.judge, "active": rule.is_active, "breaks": rule.breaks,
        "holds": rule.holds, "proposed": rule.instant, "notes": rule.notes,
    })
}

/// What it applies to, and whether it does.
pub fn about(rule: &DraftRule) -> String {
    let (judged, state) =
        (if rule.judge { "judged, " } else { "" }, if rule.is_active { "active" } else { "on trial" });
    format!("{}; {judged}{state}", rule.reach)
}

fn show(out: &mut impl Write, added: &[(&str, &DraftRule)]) -> io::Result<()> {
    for group in added.chunk_by(|(_, one), (_, next)| (&one.file, &one.section) == (&next.file, &next.section)) {
        let place = group.iter().take(1).flat_map(|(_, rule)| [Some(rule.file.as_str()), rule.section.as_deref()]);
        writeln!(out, "{}", paint(BOLD, place.flatten().collect::<Vec<_>>().join(", ")))?;
        for (id, rule) in group {
            writeln!(out, "  {}  {}", terminal::verdict(rule.response.into()), rule.text)?;
            let about = format!("{id}: {}", about(rule));
            let proposed =
                rule.instant.iter().flat_map(|it| it.parts()).map(|(key, cel)| format!("proposed: {key} = {cel}"));
            for line in [about].into_iter().chain(proposed).chain(rule.notes.iter().cloned()) {
                writeln!(out, "           {}", paint(DIM, text::one_line(&line, 1000)))?;
            }
        }
        writeln!(out)?;
    }
    Ok(())
}

fn sum_up(
    out: &mut impl Write,
    draft: &ImportDraft,
    imported: &Imported,
    added: &[(&str, &DraftRule)],
    left_out: usize,
) -> io::Result<()> {
    let active = added.iter().filter(|(_, rule)| rule.is_active).count();
    match added.len() {
        0 => writeln!(out, "No rule was added.")?,
        count => writeln!(out, "Added {} to {}.", counted(count, "rule"), imported.path.display())?,
    }
    if active > 0 {
        writeln!(out, "Active now: {}.", counted(active, "rule"))?;
    }
    if active < added.len() {
        writeln!(out, "On trial: {}. These record matches and block nothing.", counted(added.len() - active, "rule"))?;
    }
    if draft.known > 0 {
        writeln!(out, "Already in a map: {}.", counted(draft.known, "rule"))?;
    }
    if left_out > 0 {
        writeln!(out, "Left out or deleted earlier, and not added again: {}.", counted(left_out, "rule"))?;
    }
    Ok(())
}

fn advise(
    out: &mut impl Write,
    map: &str,
    added: &[(&str, &DraftRule)],
    has_no_model: bool,
    waits_for_trust: bool,
) -> io::Result<()> {
    let judged = added.iter().filter(|(_, rule)| rule.judge).count();
    let advice = [
        (
            has_no_model && judged > 0,
            format!("Inactive until a judge is set up: {}. `handrail judge set` chooses one.", counted(judged, "rule")),
        ),
        (waits_for_trust, "The map's judged rules wait for `handrail trust`.".to_owned()),
        (
            added.iter().any(|(_, rule)| rule.instant.is_some()),
            format!("A proposed check applies only after `handrail rules accept-check {map}`."),
        ),
        (
            added.iter().any(|(_, rule)| !rule.is_active),
            format!(
                "See what the rules on trial would have done with `handrail rules learning`, then run `handrail rules promote {map}`."
            ),
        ),
    ];
    advice.iter().filter(|(applies, _)| *applies && !added.is_empty()).try_for_each(|(_, line)| writeln!(out, "{line}"))
}
