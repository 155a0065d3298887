//! An ask in the few lines that a notification or a menu has room for.

use std::sync::Arc;

use handrail_analysis::Operation;
use handrail_base::{paths, redact, text};
use handrail_engine::{Evidence, Finding};
use handrail_hub_wire::{Ask, AskState, Question, sight};
use serde_json::Value;

use crate::room::Room;

/// More than any room holds.
const MOST_CHARACTERS: usize = 2000;
/// A rule's text is shortened to each of these in turn, until all fits.
const RULE_CHARACTERS: [usize; 2] = [200, 100];
/// The least of it that must show: so much for each row of the room, up to a limit.
const LEAST_OF_RULE_A_ROW: usize = 10;
const LEAST_OF_RULE: usize = 60;
/// Some desktops show a line break as a space, and on any a wrapped row looks like a new line.
const LINE_END: &str = " ¶";
const CUT_SHORT: &str = "… (cut short)";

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

#[derive(Clone, PartialEq)]
pub struct Preview {
    /// "Claude Code wants to run a command"
    pub title: String,
    lines: Vec<String>,
    /// "From Dana on build-7. In shop/api, asked 2 times."
    place: String,
    rules: Vec<String>,
    /// An approval accepts these too.
    evidence: Vec<String>,
    /// Given room, it shows all that an approval covers, and the person here may give one.
    can_be_approved: bool,
}

/// A preview as it is shown in one room.
pub struct Fitted {
    pub action: Vec<String>,
    /// Where, by which rules, and on what evidence.
    pub context: String,
    /// Nothing that matters was left out, so it can be approved on sight.
    pub offers_approval: bool,
}

impl Preview {
    pub fn of(group: &Group) -> Self {
        let ask = group.ask;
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
        let whole = operation.in_full(MOST_CHARACTERS).replace('\t', "    ");
        let lines = whole.replace('\n', &format!("{LINE_END}\n")).lines().map(String::from).collect();
        let people =
            ask.origin().map(|it| format!("From {it}")).or(ask.is_up_to().map(|it| format!("Waiting for {it}")));
        let people = people.map(|people| text::one_line(&people, 120) + ". ").unwrap_or_default();
        let times = if group.ids.len() > 1 { format!(", asked {} times", group.ids.len()) } else { String::new() };
        let place = format!("{people}In {}{times}.", text::one_line(&folders(question), MOST_CHARACTERS));
        let evidence: Vec<_> = question.asking().flat_map(|finding| &finding.evidence).collect();
        let is_one_line = |evidence: &&Evidence| matches!(evidence, Evidence::Value { .. } | Evidence::Payment(_));
        let says_all_evidence = evidence.iter().all(is_one_line);
        let evidence: Vec<_> = evidence.into_iter().map(Evidence::in_short).collect();
        let is_cut = evidence.iter().chain([&whole, &place]).any(|text| text.contains("more characters]"));
        // Only named arguments are written out.
        let has_unnamed_arguments = matches!(operation, Operation::Tool { arguments, .. } if !matches!(arguments, Value::Object(_) | Value::Null));
        let says_all = says_all_evidence && !is_cut && !has_unnamed_arguments && sight::survives_redaction(operation);
        Self {
            title: format!("{} wants to {wish}", asker(ask)),
            rules: question.asking().flat_map(reasons).collect(),
            can_be_approved: says_all && ask.is_up_to().is_none(),
            lines,
            place,
            evidence,
        }
    }

    /// Enough to tell it from others in a list.
    pub fn start(&self) -> String {
        shortened(self.lines.first().map_or("", String::as_str), 48)
    }

    /// The action, its place and its evidence must fit whole, and of each rule at least the start.
    pub fn fit(&self, room: Room) -> Fitted {
        let least = LEAST_OF_RULE.min(LEAST_OF_RULE_A_ROW * room.rows);
        for context in RULE_CHARACTERS.into_iter().chain([least]).map(|limit| self.context(limit, &self.evidence)) {
            if room.holds(&[self.lines.as_slice(), std::slice::from_ref(&context)].concat()) {
                return Fitted { action: self.lines.clone(), context, offers_approval: self.can_be_approved };
            }
        }
        let context = self.context(least, &[]);
        let mut rows_left = room.rows.saturating_sub(room.wrap(&context).len() + 1).max(room.rows / 2).max(1);
        let mut action = Vec::new();
        for line in &self.lines {
            let rows: Vec<_> = room.wrap(line).into_iter().take(rows_left).collect();
            rows_left -= rows.len();
            action.extend((!rows.is_empty()).then(|| rows.concat()));
        }
        if action == self.lines {
            let context = self.context(least, &self.evidence);
            let rows = room.wrap(&context);
            let kept = rows.iter().take(room.rows.saturating_sub(room.rows_of(&action) + 1).max(1));
            let kept: String = kept.map(String::as_str).collect();
            let context = if kept == context { kept } else { format!("{} {CUT_SHORT}", kept.trim_end()) };
            return Fitted { action, context, offers_approval: false };
        }
        action.push(CUT_SHORT.into());
        Fitted { action, context, offers_approval: false }
    }

    fn context(&self, rule_characters: usize, evidence: &[String]) -> String {
        let rules = self.rules.iter().map(|rule| shortened(rule, rule_characters));
        let parts = [self.place.clone()].into_iter().chain(rules).chain(evidence.to_vec());
        // The dash parts it from the action where a line break does not.
        format!("— {}", parts.collect::<Vec<_>>().join(" "))
    }
}

fn shortened(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", text.get(..end).unwrap_or_default().trim_end()),
        None => text.to_owned(),
    }
}

/// The rule, and why it could not be checked.
fn reasons(finding: &Finding) -> impl Iterator<Item = String> {
    let cause = finding.cannot_tell.as_ref().map(|why| format!("Cannot tell: {}", redact::text(why)));
    [format!("Rule: {}", finding.text)].into_iter().chain(cause).map(|reason| text::one_line(&reason, MOST_CHARACTERS))
}

/// Where relative paths may start: "shop/api" inside the project, and the whole path elsewhere.
fn folders(question: &Question) -> String {
    let project = paths::base_name(&question.project);
    let name = |folder: &String| match paths::below(folder, &question.project) {
        Some("") => project.to_owned(),
        Some(inside) => format!("{project}/{inside}"),
        None => folder.clone(),
    };
    let cwd = question.action.cwd.as_ref().unwrap_or(&question.project);
    let of_server =
        if let Operation::Tool { folders, .. } = &question.action.operation { folders.as_slice() } else { &[] };
    let others = of_server.iter().filter(|folder| *folder != cwd);
    [cwd].into_iter().chain(others).map(name).collect::<Vec<_>>().join(" or ")
}

fn shows_payment(finding: &Finding) -> bool {
    finding.evidence.iter().any(|evidence| matches!(evidence, Evidence::Payment(_)))
}

pub fn agent_name(id: &str) -> &str {
    handrail_agents::agents::CLIENTS.iter().find(|client| client.id == id).map_or(id, |client| client.name)
}

/// "Claude Code", or "Dana’s Claude Code".
pub fn asker(ask: &Ask) -> String {
    let from = ask.team.as_ref().and_then(|team| team.from.as_ref());
    let whose = from.map(|name| format!("{}’s ", text::one_line(name, 40))).unwrap_or_default();
    whose + &text::one_line(agent_name(&ask.question.agent), 40)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn preview(action: Value) -> Preview {
        let finding =
            json!({"map": "m", "map_name": "M", "rule": "r", "response": "ask", "text": "It asks.", "source": "user"});
        let ask = json!({
            "id": "a", "agent": "codex", "project": "/work/shop", "action": action, "findings": [finding], "digest": "d",
            "state": "open", "opened_ms": 0, "expires_ms": 0,
        });
        Preview::of(&open_groups(&[Arc::new(serde_json::from_value(ask).unwrap())])[0])
    }

    #[test]
    fn each_desktop_offers_approval_for_as_many_lines_as_it_shows() {
        let rooms = [Room::NONE, Room::MACOS, Room::UNKNOWN, Room::WINDOWS, Room::GNOME, Room::DUNST, Room::MENU];
        for (room, most) in rooms.into_iter().zip([0, 2, 2, 3, 5, 13, 6]) {
            for count in 1..20 {
                let fitted = preview(json!({"kind": "shell", "command": "make\n".repeat(count)})).fit(room);
                assert_eq!(fitted.offers_approval, count <= most, "{count} lines in {room:?}");
                let is_whole = fitted.action.iter().filter(|line| line.starts_with("make")).count() == count;
                assert_eq!(fitted.action.last().unwrap() != CUT_SHORT, is_whole);
            }
        }
    }

    #[test]
    fn what_is_not_written_out_cannot_be_approved_on_sight() {
        let offers = |action| preview(action).fit(Room::MENU).offers_approval;
        assert!(offers(json!({"kind": "shell", "command": "API_TOKEN=dummy make"})));
        assert!(!offers(json!({"kind": "tool", "app": "db", "tool": "run", "arguments": ["drop table a"]})));
        assert!(!offers(
            json!({"kind": "tool", "app": "db", "tool": "run", "arguments": {"password": "a; drop table a"}})
        ));
        let fitted = preview(json!({"kind": "shell", "command": "a\nb", "cwd": "/work/shop/api"})).fit(Room::GNOME);
        assert_eq!((fitted.action.join("|"), fitted.context), ("a ¶|b".into(), "— In shop/api. Rule: It asks.".into()));
    }
}
