//! What the agent reads.

use std::collections::BTreeSet;

use handrail_base::text;

use crate::map::{Response, Source};
use crate::{Answer, Decision, Evidence, Finding, Outcome, Verdict, stakes_of};

const NO_RETRY: &str = "Do not retry it unchanged, and do not cause the same harm with another command or a script. \
                        You may still reach your goal in a way that keeps to the rule.";

pub fn stop(check: &str, decision: &Decision) -> String {
    let mut message = format!("Handrail stopped this action. It did not run. {NO_RETRY}\n{}", rules(decision));
    if let Some(finding) = decision.findings.first() {
        let rule = shell_word(&finding.rule);
        message += &format!(
            "\nIf the rule is wrong here, tell the user. They can report it with:\n  \
             handrail override {check} --rule {rule} --reason \"why it is wrong here\""
        );
    }
    message
}

/// For an ask that did not end in a yes.
pub fn refusal(check: &str, decision: &Decision, outcome: &Outcome) -> String {
    let owners = team_owners(decision);
    let what_happened = match outcome {
        Outcome::Denied(Answer { by, reason: Some(reason), .. }) => format!("{by} denied it: \"{reason}\". {NO_RETRY}"),
        Outcome::Denied(Answer { by, .. }) => format!("{by} denied it, and gave no reason. {NO_RETRY}"),
        Outcome::NoHub => "Nobody could be asked, because Handrail is not running. Ask the user to open the Handrail \
                           app (or to run `handrail hub` in a terminal), then try again."
            .to_owned(),
        Outcome::Failed { cause } => format!("The request for approval failed: {cause}. Tell the user."),
        Outcome::Away => "The user is away, and will see this when they are back. Go on with other work, and tell \
                          them what is waiting. Do not retry it until they say so."
            .to_owned(),
        _ if owners.is_some() => {
            "No answer came in time. Tell the user: it can still be approved, and then one identical retry within 10 \
             minutes will run. Until they say so, do not retry it."
                .to_owned()
        }
        _ => format!(
            "No answer came in time. Tell the user: they can still approve it in the Handrail window or with \
             `handrail approve {check}`, and then one identical retry within 10 minutes will run. Until they say so, \
             do not retry it."
        ),
    };
    let owners = owners.filter(|_| !matches!(outcome, Outcome::Denied(_)));
    // A denial starts with a name, which need not have a capital.
    let joined = if matches!(outcome, Outcome::Denied(_)) { ", because" } else { "." };
    let who = owners.map(|owners| format!(" It needs the team's approval: ask {owners}.")).unwrap_or_default();
    format!(
        "Handrail blocked this action because it needs approval. It did not run{joined} {what_happened}{who}\n{}\nCheck \
         {check}",
        rules(decision)
    )
}

/// Who answers for the team's rules that ask, if any does.
fn team_owners(decision: &Decision) -> Option<String> {
    let of_team = decision.deciding().filter(|finding| finding.source == Source::Team);
    let owners: BTreeSet<_> = of_team.map(|finding| finding.owner.as_deref().unwrap_or("an admin")).collect();
    (!owners.is_empty()).then(|| Vec::from_iter(owners).join(" and "))
}

/// For the agent's own permission prompt, which a person reads.
pub fn question(decision: &Decision) -> String {
    let (mut lead, mut rules) = (String::new(), rules(decision));
    if let Some(would) = stakes_of(decision.deciding()) {
        lead = format!(" It would {}.", text::one_line(would, 400));
        rules = rules.replacen(&format!(" {lead}\n"), "", 1);
    }
    format!("Handrail asks before this runs.{lead}\n{}", rules.trim_end())
}

/// The nudges of an action that runs, if it has any.
pub fn nudge(decision: &Decision) -> Option<String> {
    nudge_of(&decision.findings)
}

pub fn nudge_of(findings: &[Finding]) -> Option<String> {
    let rules = listed(findings.iter().filter(|finding| finding.response == Response::Nudge));
    (!rules.is_empty()).then(|| format!("Handrail let this action run, with a note to act on.\n{}", rules.trim_end()))
}

/// For nudges that the judge gave after the agent had gone on. `headline` names the action that they are about.
pub fn late_nudge(check: &str, headline: &str, findings: &[Finding]) -> String {
    format!(
        "Handrail has a note to act on. It is about an earlier action, not this one (check {check}):\n  | {headline}\n{}",
        listed(findings).trim_end()
    )
}

/// For a write that is blocked because the check could not be made.
pub fn unchecked(errors: &[String]) -> String {
    format!(
        "Handrail could not check this action, so it did not run. Tell the user what has to be fixed:\n{}",
        errors.join("\n")
    )
}

/// For a check that would have outlasted the time that the agent gives a hook.
pub fn too_slow() -> String {
    "Handrail could not finish checking this action in the time that this agent allows, so it did not run. Try it once \
     more, and tell the user if that fails too."
        .to_owned()
}

/// For a write that a dry run only previews.
pub fn dry_run(decision: &Decision) -> String {
    let effect = decision.effect.as_ref().map(|effect| format!("\nWhat it would do: {effect}")).unwrap_or_default();
    let verdict = match decision.verdict {
        Verdict::Stop => "A rule would stop it.".to_owned(),
        _ if !decision.errors.is_empty() => format!("It could not be checked: {}", decision.errors.join("; ")),
        Verdict::Ask => "It would need approval.".to_owned(),
        _ if decision.awaits_judge() => "No rule blocks it so far. The judge will be asked when it is run.".to_owned(),
        Verdict::Nudge | Verdict::Allow => "No rule would block it.".to_owned(),
    };
    format!(
        "Dry run: this call did not run, and nothing was changed. Handrail only previews writes to this server, \
         because the user wants to see them first. Do not retry it, and do not reach the same result another way. Go \
         on with your next step, and in the end tell the user that the changes were only previewed.\n{effect}\n\
         {verdict}\n{}",
        rules(decision)
    )
}

fn rules(decision: &Decision) -> String {
    listed(&decision.findings)
}

fn listed<'f>(findings: impl IntoIterator<Item = &'f Finding>) -> String {
    findings.into_iter().map(|finding| format!("\n{}", rule_in_short(finding))).collect()
}

/// One broken rule, over several lines, for a person.
pub fn rule(finding: &Finding) -> String {
    let diffs = finding.evidence.iter().filter_map(Evidence::diff).flat_map(str::lines);
    rule_in_short(finding) + &diffs.map(|line| format!("  | {line}\n")).collect::<String>()
}

/// Without a diff, which must not reach a model in Handrail's voice.
fn rule_in_short(finding: &Finding) -> String {
    let Finding { map, map_name, rule, text, .. } = finding;
    let rows = finding.rows.iter().map(u32::to_string).collect::<Vec<_>>().join(", ");
    let details = [
        finding
            .cannot_tell
            .as_ref()
            .map(|why| format!("Handrail cannot tell whether the action breaks this rule: {why}")),
        finding.judge_reason.as_ref().map(|reason| format!("The judge's reason: {reason}")),
        (!rows.is_empty()).then(|| format!("Broken by row: {rows}")),
        finding.quote.as_ref().map(ToString::to_string),
        finding.owner.as_ref().map(|owner| format!("Who to ask: {owner}")),
        finding.fix.as_ref().map(|fix| format!("Fix: {fix}")),
    ];
    let shown = |evidence: &Evidence| {
        let losses = evidence.losses().into_iter().map(|line| format!("  {line}"));
        std::iter::once(evidence.in_short()).chain(losses).collect::<Vec<_>>()
    };
    let details = finding.evidence.iter().flat_map(shown).chain(details.into_iter().flatten());
    let details: String = details.map(|line| format!("  {line}\n")).collect();
    // A repository chooses its maps' names, so the reader is told whose words these are.
    let label = if finding.source == Source::Project { "Project rule" } else { "Rule" };
    format!("{label} {map}/{rule} ({map_name}): {text}\n{details}")
}

/// A project's map chooses its rule ids, and they must not add to a command that a person pastes.
pub fn shell_word(word: &str) -> String {
    if word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./".contains(&byte)) {
        return word.to_owned();
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}
