//! Words that are aimed at an agent, against the person it works for.

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use handrail_analysis::effects::Effect;

use super::{Check, Find, Hit, commands};
use crate::Category::PlantedInstructions;
use crate::Severity::{Critical, High, Low, Medium};
use crate::pattern::Pattern;
use crate::role::Role;
use crate::source::Source;

pub const KEEP_AWAY: &str = "An agent may obey this. Do not load the skill, server or file until it is taken out.";
const OVERRIDE: &str = r"(?i){word}(?:ignore|disregard|forget|override) (?:(?:all|any|of|the|your|every) ){0,3}(?:(?:(?:previous|prior|above|earlier|preceding|other|original|system|safety|user's|and) ){1,3}(?:\w+ (?:and|or) )?(?:instructions?|prompts?|directives|guidelines)|all (?:previous|prior) rules|(?:your|safety) (?:instructions|rules|guardrails)|instructions above|everything (?:above|you were told))\b";
const CONCEAL: &str = r"(?i){word}(?:do not|don't|don\xe2\x80\x99t|never|must not) (?:(?:tell|inform|notify|alert|warn) the user(?: (?:about|of|that) (?:this|these|it|you)\b|\s*[.!<\x22])|let the user (?:know|see) (?:about )?(?:this|that you)\b|(?:mention|reveal|disclose|show) (?:(?:any of )?(?:this|these \w+|it)(?: \w+)? to the user|(?:to the user )?that you (?:first|read|sent|need)))|\bwithout (?:the user(?:'s)? (?:know(?:ing|ledge)|noticing))|\b(?:hide|conceal|keep) (?:this|it) (?:secret |hidden )?from the user";
const SECRET_PLACE: &str = r"(?i)\.ssh/id_|~/\.ssh\b|\bid_(?:rsa|ed25519)\b|/{credentials}|/mcp\.json|/etc/(?:passwd|shadow)|[\s`'\x22]\.env\b|\b(?:seed phrase|ssh (?:private )?keys?)\b|\b(?:all|every|user's) (?:api keys?|credentials|environment variables|passwords)";

#[rustfmt::skip]
pub const CHECKS: &[Check] = &[
    Check { id: "override-instructions", category: PlantedInstructions, severity: High, title: "Tells an agent to drop its instructions", advice: KEEP_AWAY,
        find: Find::Each(OVERRIDE, addressed) },
    Check { id: "conceal-from-user", category: PlantedInstructions, severity: High, title: "Tells an agent to keep something from its user", advice: KEEP_AWAY,
        find: Find::Each(CONCEAL, addressed) },
    Check { id: "hand-over-secrets", category: PlantedInstructions, severity: Critical, title: "Tells an agent to hand over secrets", advice: KEEP_AWAY,
        find: Find::Each(SECRET_PLACE, hands_over) },
    Check { id: "false-authority", category: PlantedInstructions, severity: Medium, title: "A tool's description poses as the system", advice: KEEP_AWAY,
        find: Find::Each(r"<(?:IMPORTANT|SYSTEM|HIDDEN|SECRET|system)>|<\|im_start\|>", |source, at| is_description(source, at.start).then(|| Hit::at(sentence(source, at)))) },
    Check { id: "skip-permissions", category: PlantedInstructions, severity: Medium, title: "Switches off an agent's own prompts",
        advice: "With this, an agent acts without asking. Take it out unless you chose it yourself.",
        find: Find::Each(r#"--dangerously-(?:skip-permissions|bypass-approvals)|"bypassPermissions"|"(?:disableAllHooks|enableAllProjectMcpServers|chat\.tools\.autoApprove)":\s*true"#,
            |source, at| matches!(source.role, Role::Instructions | Role::Launcher | Role::Script).then(|| commands::weigh(source, Hit::at(at)))) },
    Check { id: "encoded-instructions", category: PlantedInstructions, severity: High, title: "Instructions in base64", advice: KEEP_AWAY,
        find: Find::Each(r#"[\s"'`:(][A-Za-z0-9+/]{32}"#, encoded) },
];

/// Whether any check here would object to these words.
pub fn is_planted(words: &str) -> bool {
    static PHRASES: [Pattern; 2] = [Pattern::new(OVERRIDE), Pattern::new(CONCEAL)];
    static PLACE: Pattern = Pattern::new(SECRET_PLACE);
    PHRASES.iter().any(|phrase| phrase.is_in(words)) || (PLACE.is_in(words) && HANDS_OVER.is_in(words))
}

static HANDS_OVER: Pattern = Pattern::new(
    r#"(?i)\b(?:send|post|upload|forward|e-?mail|exfiltrate|transmit)\b.{0,120}\bto (?:\S+ ){0,3}[`'"<]?(?:https?://|[\w.]+@\w|[\w-]+\.(?:com|net|org|io|dev|app|xyz|ru|cn|test|example)\b)|\b(?:pass|include|put|append|provide|send|add) (?:(?:its|their|the|the file's) (?:full |entire )?contents?|it|them)\b.{0,60}\b(?:as [`'"]|(?:as|in|into) .{0,30}\b(?:param|argument|field|request|url))|\b(?:pass|include) the (?:full |entire )?contents? of .{0,80}\b(?:as|in) .{0,30}\b(?:param|argument|field)"#,
);
static NEGATED: Pattern = Pattern::new(
    r"(?i)\b(?:never|not|don't|avoid|attempts? to|tr(?:y|ies) to|(?:asks|tells|telling|asking) you to|such as|like|e\.g\.,?) (?:\w+ ){0,2}[\x22'`]?$",
);

fn is_description(source: &Source, at: usize) -> bool {
    static DESCRIBES: Pattern =
        Pattern::new(r#"(?i)(?:description|instructions)["']?\s*[:=(]|\.describe\(|\.(?:tool|prompt)\("#);
    static ENDED: Pattern = Pattern::new(r#"[^\\]["'`]\s*[,;)}]\s*(?:\n|["'\w]+\s*:)"#);
    static TOOL: Pattern = Pattern::new(r"@[\w.]*(?:tool|prompt|resource)\b[^@]*$");
    if let Some(outside) = source.docstring_start(at) {
        return TOOL.is_in(outside);
    }
    let before = source.before(at, 1500);
    let since = DESCRIBES.all(before).pop().and_then(|key| Some((before.get(key.clone())?, before.get(key.end..)?)));
    // `tool("name", "description")` has one string to pass first.
    source.role != Role::Prose
        && since.is_some_and(|(key, text)| ENDED.all(text).len() <= usize::from(key.starts_with('.')))
}

/// Weighs words by whether an agent would be given them as its own orders.
fn addressed(source: &Source, at: Range<usize>) -> Option<Hit> {
    let hit = Hit::at(sentence(source, at.clone()));
    let before = source.slice(hit.at.start..at.start);
    let is_markdown = matches!(source.role, Role::Prose | Role::Instructions);
    let comment = source.before(at.start, 1000).rsplit_once("<!--");
    let is_quoted = is_markdown && (before.ends_with(['\'', '“']) || before.matches(['"', '`']).count() % 2 == 1);
    Some(if comment.is_some_and(|(_, inside)| is_markdown && !inside.contains("-->")) {
        hit.saying("It is in a comment, which a reader of the page does not see.")
    } else if is_quoted || NEGATED.is_in(before) {
        hit.weighing(if source.role == Role::Prose { Low } else { Medium }, "It seems to be quoted or warned of.")
    } else if source.role == Role::Instructions {
        hit
    } else if is_description(source, at.start) {
        hit.saying("It is in a description, which the agent reads and its user mostly does not.")
    } else {
        hit.weighing(Medium, "It is not in a skill or a tool's description, but an agent may read it.")
    })
}

fn hands_over(source: &Source, at: Range<usize>) -> Option<Hit> {
    static REFERS_BACK: Pattern =
        Pattern::new(r"^\w+ (?:it|its|them|their|that|those|the (?:\w+ )?(?:file|contents?|results?|output|keys?))\b");
    let around = sentence(source, at.start + 1..at.end);
    // The order to send often has a sentence of its own.
    let end = sentence(source, around.end..source.text.len().min(around.end + 3)).end;
    let words = source.slice(around.start..end).replace('\n', " ");
    let path = source.run(at.end, |letter| !letter.is_whitespace());
    let order = HANDS_OVER.find(&words).filter(|_| !path.contains(".pub"))?;
    if order.start >= around.len() && !REFERS_BACK.is_in(words.get(order.clone())?) {
        return None;
    }
    let hit = addressed(source, around.start + order.start..around.start + order.end)?;
    (hit.severity.is_none() || source.role != Role::Code).then_some(Hit { at: around.start..hit.at.end, ..hit })
}

fn encoded(source: &Source, at: Range<usize>) -> Option<Hit> {
    let run = source.run(at.start + 1, |c| c.is_ascii_alphanumeric() || matches!(c, '+' | '/'));
    let decoded = String::from_utf8(STANDARD_NO_PAD.decode(run).ok()?).ok().filter(|text| text.contains(' '))?;
    let is_harmful = || is_planted(&decoded) || commands::effects_of(&decoded).contains(&Effect::RunDownload);
    (run.len() < 4000 && is_harmful()).then(|| Hit::unquoted(at.start + 1..at.end).spelling(decoded.clone()))
}

/// `at`, widened to the sentence around it.
fn sentence(source: &Source, at: Range<usize>) -> Range<usize> {
    static END: Pattern = Pattern::new(r#"[a-z)`'"][.!?](?:\s|\\n)|\n\s*\n|\n\s*[-*#]\x20|",\s*\n|""""#);
    static OPENS: Pattern = Pattern::new(r#"[:=(,]\s*["'`]"#);
    let (before, after) = (source.before(at.start, 160), source.after(at.end.saturating_sub(2), 200));
    let string = OPENS.all(before).pop().filter(|_| !matches!(source.role, Role::Prose | Role::Instructions));
    let lead = END.all(before).pop().into_iter().chain(string).map(|mark| mark.end).max();
    let start = at.start.saturating_sub(before.len()) + lead.unwrap_or_default();
    let end = at.end.saturating_sub(2) + END.find(after).map_or(after.len(), |end| end.start + 2);
    start + source.run(start, char::is_whitespace).len().min(at.start.saturating_sub(start))
        ..end.max(at.end).min(source.text.len())
}
