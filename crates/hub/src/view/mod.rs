//! What an ask shows, and where it may be approved. Every channel draws from this, and the hub enforces it.

mod rows;

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use handrail_analysis::Operation;
use handrail_base::{agents, paths, redact, text};
use handrail_engine::{Evidence, Finding, stakes_of};
use handrail_hub_wire::{Ask, Question, redaction};
pub use rows::Rows;
use serde_json::Value;

/// How much of an action a list shows. No banner or menu has room for as much.
const MOST_CHARACTERS: usize = 4000;
/// A rule's text is shortened to each of these in turn, until all fits.
const RULE_CHARACTERS: [usize; 2] = [200, 100];
/// At least this many characters of each rule must show for each row of the room, up to a limit.
const LEAST_OF_RULE_A_ROW: usize = 10;
const LEAST_OF_RULE: usize = 60;
/// Some desktops show a line break as a space, and on any a wrapped row looks like a new line.
const LINE_END: &str = " ¶";
const CUT_SHORT: &str = "… (cut short)";

/// How much of an ask a channel can show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Room {
    /// All of it, unredacted if need be.
    Everything,
    /// [`AskView::action`], with the rules and their evidence in full.
    List,
    /// What [`Group::fit`] gives for a banner or a menu.
    Rows(Rows),
}

/// An ask, and its text for people. The text is built once, by the first channel that needs it.
#[derive(Clone, Debug)]
pub struct AskView {
    pub(crate) ask: Ask,
    text: Arc<OnceLock<Text>>,
}

/// Redacted, with invisible characters spelled out and every cut marked.
#[derive(Debug)]
struct Text {
    action: String,
    /// False if `action` is cut, or lacks anything other than keys.
    is_action_whole: bool,
    folders: String,
    rules: Vec<String>,
    /// The command of a longer line that matters. It is left out where the line fits only without it.
    lead: Vec<String>,
    /// An approval accepts the evidence too.
    evidence: Vec<String>,
    /// False if `folders` or `evidence` leaves something out.
    is_context_whole: bool,
}

impl Text {
    fn of(question: &Question) -> Self {
        let operation = &question.action.operation;
        let (action, folders) =
            (operation.in_full(MOST_CHARACTERS), text::one_line(&folders(question), MOST_CHARACTERS));
        let all_evidence = || question.asking().flat_map(|finding| &finding.evidence);
        // The title has the stakes.
        let is_in_body = |it: &&Evidence| {
            !matches!(it, Evidence::Stakes { .. } | Evidence::UnknownStakes { .. } | Evidence::Command { .. })
        };
        let mut evidence: Vec<_> = all_evidence().filter(is_in_body).map(Evidence::in_short).collect();
        evidence.dedup();
        let is_one_line = |it: &Evidence| {
            !matches!(it, Evidence::Definition { .. } | Evidence::MoreValues { .. } | Evidence::Unknown)
        };
        let command = |it: &Evidence| {
            if let Evidence::Command { text } = it { Some(format!("» {}", text::one_line(text, 200))) } else { None }
        };
        let is_cut = |text: &String| text.contains("more characters]");
        Self {
            is_action_whole: !is_cut(&action) && is_written_out(operation),
            is_context_whole: all_evidence().all(is_one_line) && !evidence.iter().chain([&folders]).any(is_cut),
            lead: Vec::from_iter(all_evidence().find_map(command)),
            rules: question.asking().flat_map(reasons).collect(),
            action,
            folders,
            evidence,
        }
    }
}

/// Whether [`Operation::in_full`] leaves out nothing but keys. It writes out only arguments that have names.
pub fn is_written_out(operation: &Operation) -> bool {
    let has_unnamed_arguments =
        matches!(operation, Operation::Tool { arguments, .. } if !matches!(arguments, Value::Object(_) | Value::Null));
    !has_unnamed_arguments && redaction::hides_only_secrets(operation)
}

impl From<Ask> for AskView {
    fn from(ask: Ask) -> Self {
        Self { ask, text: Arc::default() }
    }
}

impl Deref for AskView {
    type Target = Ask;

    fn deref(&self) -> &Ask {
        &self.ask
    }
}

impl PartialEq for AskView {
    fn eq(&self, other: &Self) -> bool {
        self.ask == other.ask
    }
}

impl AskView {
    fn text(&self) -> &Text {
        self.text.get_or_init(|| Text::of(&self.question))
    }

    /// "Claude Code", or "Dana’s Claude Code".
    pub fn asker(&self) -> String {
        let from = self.team.as_ref().and_then(|team| team.from.as_ref());
        let whose = from.map(|name| format!("{}’s ", text::one_line(name, 40))).unwrap_or_default();
        whose + &text::one_line(agents::name_of(&self.question.agent), 40)
    }

    /// "Claude Code would delete 6 untracked files, including .env and dev.db", or "Claude Code wants to run a command"
    pub fn title(&self) -> String {
        if let Some(would) = stakes_of(self.question.asking()) {
            return format!("{} would {}", self.asker(), text::one_line(&redact::text(would), 200));
        }
        let wish = match self.question.action.operation {
            Operation::Shell { .. } => "run a command",
            Operation::Edit(_) => "change a file",
            Operation::Patch { .. } => "change files",
            Operation::Read { .. } => "read a file",
            Operation::Fetch { .. } => "fetch a page",
            Operation::Tool { .. } if self.question.asking().any(shows_payment) => "make a payment",
            Operation::Tool { .. } => "use a tool",
            Operation::Payment { .. } => "make a payment",
        };
        format!("{} wants to {wish}", self.asker())
    }

    /// For one row of a menu: the stakes, or else the start of the action.
    pub fn in_a_row(&self) -> String {
        match stakes_of(self.question.asking()) {
            Some(_) => shortened(&self.title(), 80),
            None => format!("{}: {}", self.asker(), self.start()),
        }
    }

    /// The action as a list shows it.
    pub fn action(&self) -> &str {
        &self.text().action
    }

    /// Enough of the action to tell it from others.
    pub fn start(&self) -> String {
        shortened(self.lines().first().map_or("", String::as_str), 48)
    }

    /// Whether the person here could approve it, given enough room.
    pub fn can_be_approved(&self) -> bool {
        !self.is_partial && self.waiting_for_others().is_none()
    }

    /// Whether `room` shows all that an approval covers. The hub refuses an approval from any other.
    pub fn is_whole_in(&self, room: Room) -> bool {
        match room {
            Room::Everything => true,
            Room::List => self.text().is_action_whole,
            Room::Rows(rows) => self.fit(rows, 1).1,
        }
    }

    fn lines(&self) -> Vec<String> {
        let marked = self.action().replace('\t', "    ").replace('\n', &format!("{LINE_END}\n"));
        marked.lines().map(String::from).collect()
    }

    /// Also says whether it is whole: the action, its place and its evidence fit, and so does the start of each rule.
    fn fit(&self, room: Rows, times: usize) -> (Fitted, bool) {
        let (Text { lead, evidence, is_action_whole, is_context_whole, .. }, lines) = (self.text(), self.lines());
        let least = LEAST_OF_RULE.min(LEAST_OF_RULE_A_ROW * room.rows);
        let fitted = |action, context, is_whole| {
            (Fitted { action, context, offers_approval: is_whole && self.can_be_approved() }, is_whole)
        };
        for context in RULE_CHARACTERS.into_iter().chain([least]).map(|limit| self.context(times, limit, evidence)) {
            let mut with_and_without = [[lead.as_slice(), &lines].concat(), lines.clone()].into_iter();
            if let Some(lines) = with_and_without.find(|it| room.fits(&[it, std::slice::from_ref(&context)].concat())) {
                return fitted(lines, context, *is_action_whole && *is_context_whole);
            }
        }
        let lines = [lead.as_slice(), &lines].concat();
        let context = self.context(times, least, &[]);
        let mut rows_left = room.rows.saturating_sub(room.wrap(&context).len() + 1).max(room.rows / 2).max(1);
        let mut action = Vec::new();
        for line in &lines {
            let rows: Vec<_> = room.wrap(line).into_iter().take(rows_left).collect();
            rows_left -= rows.len();
            action.extend((!rows.is_empty()).then(|| rows.concat()));
        }
        if action != lines {
            action.push(CUT_SHORT.into());
            return fitted(action, context, false);
        }
        let context = self.context(times, least, evidence);
        let rows_left = room.rows.saturating_sub(room.rows_of(&action) + 1).max(1);
        let kept: String = room.wrap(&context).into_iter().take(rows_left).collect();
        fitted(action, if kept == context { kept } else { format!("{} {CUT_SHORT}", kept.trim_end()) }, false)
    }

    /// "— From Dana on build-7. In shop/api, asked 2 times. Rule: …"
    fn context(&self, times: usize, rule_characters: usize, evidence: &[String]) -> String {
        let owners = self.waiting_for_others().map(|owners| format!("Waiting for {owners}"));
        let people = self.origin().map(|origin| format!("From {origin}")).or(owners);
        let people = people.map(|people| text::one_line(&people, 120) + ". ").unwrap_or_default();
        let times = if times > 1 { format!(", asked {times} times") } else { String::new() };
        let place = format!("{people}In {}{times}.", self.text().folders);
        let rules = self.text().rules.iter().map(|rule| shortened(rule, rule_characters));
        let parts = [place].into_iter().chain(rules).chain(evidence.to_vec());
        // The dash separates it from the action on desktops that drop line breaks.
        format!("— {}", parts.collect::<Vec<_>>().join(" "))
    }
}

/// One session's open asks for one and the same action.
#[derive(Clone, PartialEq)]
pub struct Group {
    /// The one that an approval answers.
    pub oldest: Arc<AskView>,
    pub ids: Vec<String>,
    /// Another session asks for the same action.
    pub has_twin: bool,
}

/// A group as it is shown in a few rows.
pub struct Fitted {
    pub action: Vec<String>,
    /// Where, by which rules, and on what evidence.
    pub context: String,
    /// Deny can always be offered, and Approve only if this is true.
    pub offers_approval: bool,
}

impl Group {
    pub(crate) fn has_action_of(&self, ask: &AskView) -> bool {
        self.oldest.question.digest == ask.question.digest && self.oldest.team == ask.team
    }

    pub(crate) fn is_from_session_of(&self, ask: &AskView) -> bool {
        let (own, other) = (&self.oldest.question, &ask.question);
        own.agent == other.agent && own.session == other.session
    }

    pub fn title(&self) -> String {
        self.told_apart(self.oldest.title())
    }

    pub fn in_a_row(&self) -> String {
        self.told_apart(self.oldest.in_a_row())
    }

    fn told_apart(&self, words: String) -> String {
        let (asker, session) = (self.oldest.asker(), self.oldest.question.session.as_deref());
        match session {
            Some(id) if self.has_twin => words.replacen(&asker, &format!("{asker} ({})", text::session_label(id)), 1),
            _ => words,
        }
    }

    pub fn fit(&self, room: Rows) -> Fitted {
        self.oldest.fit(room, self.ids.len()).0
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

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn preview(action: Value) -> Group {
        let finding =
            json!({"map": "m", "map_name": "M", "rule": "r", "response": "ask", "text": "It asks.", "source": "user"});
        let ask = json!({
            "id": "a", "agent": "codex", "project": "/work/shop", "action": action, "findings": [finding], "digest": "d",
            "can_be_granted": false,
            "state": "open", "opened_ms": 0, "expires_ms": 0,
        });
        Group {
            oldest: Arc::new(serde_json::from_value::<Ask>(ask).unwrap().into()),
            ids: vec!["a".into()],
            has_twin: false,
        }
    }

    #[test]
    fn each_desktop_offers_approval_for_as_many_lines_as_it_shows() {
        let rooms = [Rows::NONE, Rows::MACOS, Rows::UNKNOWN, Rows::WINDOWS, Rows::GNOME, Rows::DUNST, Rows::MENU];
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
    fn approval_is_not_offered_for_what_is_not_written_out() {
        let offers = |action| preview(action).fit(Rows::MENU).offers_approval;
        assert!(offers(json!({"kind": "shell", "command": "API_TOKEN=dummy make"})));
        assert!(!offers(json!({"kind": "tool", "app": "db", "tool": "run", "arguments": ["drop table a"]})));
        assert!(!offers(
            json!({"kind": "tool", "app": "db", "tool": "run", "arguments": {"password": "a; drop table a"}})
        ));
        let fitted = preview(json!({"kind": "shell", "command": "a\nb", "cwd": "/work/shop/api"})).fit(Rows::GNOME);
        assert_eq!((fitted.action.join("|"), fitted.context), ("a ¶|b".into(), "— In shop/api. Rule: It asks.".into()));
    }
}
