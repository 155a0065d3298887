//! An ask in the few lines that a notification or a menu has room for.

use std::sync::Arc;

use handrail_engine::{Evidence, Finding, Operation, paths, text};
use handrail_hub_wire::{Ask, AskState, Question};

const MOST_EVIDENCE: usize = 2;
const MOST_LINES: usize = 6;
const MOST_CHARACTERS: usize = 320;

/// Open asks for one and the same action. Answering takes the oldest.
pub struct Group<'a> {
    pub oldest: &'a Question,
    pub ask: &'a Ask,
    pub ids: Vec<String>,
}

pub fn open_groups(asks: &[Arc<Ask>]) -> Vec<Group<'_>> {
    let mut groups: Vec<Group> = Vec::new();
    for ask in asks.iter().filter(|ask| ask.state == AskState::Open && ask.wants_attention()) {
        let question = &ask.question;
        match groups.iter_mut().find(|group| group.oldest.digest == question.digest && group.ask.team == ask.team) {
            Some(group) => group.ids.push(question.id.clone()),
            None => groups.push(Group { oldest: question, ask, ids: vec![question.id.clone()] }),
        }
    }
    groups
}

pub struct Preview {
    /// "Claude Code wants to run a command"
    pub title: String,
    pub project: String,
    pub lines: Vec<String>,
    /// Nothing of the action was left out, so it can be approved on sight.
    pub is_whole: bool,
    pub rule: String,
    /// "From Dana on build-7" or "Waiting for Dana", for a team's ask.
    pub people: Option<String>,
    pub may_approve: bool,
}

impl Preview {
    pub fn of(ask: &Ask) -> Self {
        let question = &ask.question;
        let operation = &question.action.operation;
        let wish = match operation {
            Operation::Shell { .. } => "run a command",
            Operation::Edit(_) => "change a file",
            Operation::Patch { .. } => "change files",
            Operation::Read { .. } => "read a file",
            Operation::Fetch { .. } => "fetch a page",
            Operation::Tool { .. } if question.asking().any(shows_payment) => "make a payment",
            Operation::Tool { .. } => "use a tool",
            Operation::Payment { .. } => "make a payment",
        };
        let whole = operation.in_full(8 * MOST_CHARACTERS);
        let shown = whole.lines().take(MOST_LINES).collect::<Vec<_>>().join("\n");
        let shown: String = shown.chars().take(MOST_CHARACTERS).collect();
        let is_whole = shown == whole && !whole.ends_with("more characters]");
        let more_rules = question.asking().count().saturating_sub(1);
        let rule = question.asking().next().map_or_else(String::new, |finding| text::one_line(&finding.text, 140));
        let rule = if more_rules > 0 { format!("{rule} (and {more_rules} more)") } else { rule };
        let evidence: Vec<_> = question.asking().flat_map(|finding| &finding.evidence).collect();
        // An approval accepts these too, so it is given on sight only if all of them are in sight.
        let is_all_shown = evidence.len() <= MOST_EVIDENCE && evidence.iter().all(|it| it.diff().is_none());
        let reasons = evidence.iter().take(MOST_EVIDENCE).map(|it| it.in_short());
        let cwd = question.action.cwd.as_ref().filter(|cwd| paths::below(cwd, &question.project).is_none());
        let people =
            ask.origin().map(|it| format!("From {it}")).or(ask.is_up_to().map(|it| format!("Waiting for {it}")));
        Self {
            title: format!("{} wants to {wish}", asker(ask)),
            people: people.map(|people| text::one_line(&people, 120)),
            may_approve: ask.is_up_to().is_none(),
            project: text::one_line(cwd.map_or_else(|| paths::base_name(&question.project), String::as_str), 80),
            lines: shown.lines().map(String::from).chain((!is_whole).then(|| "… (cut short)".into())).collect(),
            is_whole: is_whole && is_all_shown,
            rule: [rule].into_iter().chain(reasons).collect::<Vec<_>>().join(" "),
        }
    }
}

fn shows_payment(finding: &Finding) -> bool {
    finding.evidence.iter().any(|evidence| matches!(evidence, Evidence::Payment(_)))
}

pub fn agent_name(id: &str) -> &str {
    handrail_clients::agents::CLIENTS.iter().find(|client| client.id == id).map_or(id, |client| client.name)
}

/// "Claude Code", or "Dana’s Claude Code".
pub fn asker(ask: &Ask) -> String {
    let from = ask.team.as_ref().and_then(|team| team.from.as_ref());
    let whose = from.map(|name| format!("{}’s ", text::one_line(name, 40))).unwrap_or_default();
    whose + &text::one_line(agent_name(&ask.question.agent), 40)
}
