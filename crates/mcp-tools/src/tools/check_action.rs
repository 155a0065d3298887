use handrail_analysis::{Action, FileEdit, Operation};
use handrail_engine::{Decision, Evidence, Finding, Verdict};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Caller, Tool};
use crate::Result;

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Shell,
    Edit,
    Read,
    Fetch,
    Tool,
    Payment,
}

// A misspelt field would leave part of the action unchecked, so it is refused.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CheckAction {
    /// shell needs `command`; edit `path`, with `content`, `diff` or `delete`; read `path`; fetch `url` or `host`; tool `app` and `tool`; payment `host` and `amount`.
    kind: Kind,
    /// The whole shell command line.
    command: Option<String>,
    /// The file to change or read.
    path: Option<String>,
    /// The file's whole new text.
    content: Option<String>,
    /// The change, as a unified diff.
    diff: Option<String>,
    /// True to delete the file.
    delete: Option<bool>,
    /// The address to fetch.
    url: Option<String>,
    /// The host to reach, or to pay.
    host: Option<String>,
    /// The name of the MCP server.
    app: Option<String>,
    /// The name of its tool.
    tool: Option<String>,
    /// The tool's arguments.
    arguments: Option<Map<String, Value>>,
    /// The amount to pay, such as "0.05".
    #[schemars(with = "Option<String>")]
    amount: Option<Value>,
    /// The folder that it would run in, if not the project's.
    cwd: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Checked {
    /// The id of this check, for report_override.
    check: String,
    /// allow, nudge, ask or stop.
    verdict: &'static str,
    /// What to do now.
    advice: &'static str,
    read_only: bool,
    /// Every rule that the action would break, strictest first.
    findings: Vec<Broken>,
    /// Why some rules could not be checked.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    errors: Vec<String>,
    /// The judged rules that apply, but that no model has decided about, each with the reason.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    not_judged: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct Broken {
    map: String,
    rule: String,
    response: &'static str,
    text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    owner: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    quote: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fix: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    details: Vec<String>,
}

impl Tool for CheckAction {
    const NAME: &str = "check_action";
    const TITLE: &str = "Check an action";
    const DESCRIPTION: &str = "Check a shell command, file change, read, fetch, MCP tool call or payment against the rules \
                               before you do it. Nothing runs, nobody is asked, and nothing is approved. The check is \
                               recorded.";
    type Output = Checked;

    fn run(self, caller: &Caller) -> Result<Checked> {
        let (check, decision) = caller.backend.check(self.into_action()?, caller.agent)?;
        let advice = advice(&decision);
        let Decision { verdict, read_only, findings, errors, judged, .. } = decision;
        Ok(Checked {
            check,
            verdict: verdict.name(),
            advice,
            read_only,
            findings: findings.into_iter().map(broken).collect(),
            errors,
            not_judged: judged.iter().filter(|judged| judged.lacks_verdict()).map(ToString::to_string).collect(),
        })
    }
}

impl CheckAction {
    fn into_action(self) -> Result<Action> {
        let need = |field: Option<String>, name: &str| {
            field.filter(|text| !text.trim().is_empty()).ok_or_else(|| format!("This kind of action needs `{name}`."))
        };
        let operation = match self.kind {
            Kind::Shell => Operation::Shell { command: need(self.command, "command")? },
            Kind::Edit => {
                let (path, delete) = (need(self.path, "path")?, self.delete.unwrap_or_default());
                Operation::Edit(FileEdit { path, content: self.content, diff: self.diff, delete, replace: Vec::new() })
            }
            Kind::Read => Operation::Read { path: need(self.path, "path")? },
            Kind::Fetch => {
                Operation::Fetch { url: need(self.url.or(self.host.map(|host| format!("https://{host}"))), "url")? }
            }
            Kind::Tool => {
                let (app, tool) = (need(self.app, "app")?, need(self.tool, "tool")?);
                Operation::Tool {
                    app,
                    tool,
                    arguments: self.arguments.unwrap_or_default().into(),
                    annotations: None,
                    folders: Vec::new(),
                }
            }
            Kind::Payment => {
                let amount = self.amount.map(|amount| amount.as_str().map_or_else(|| amount.to_string(), String::from));
                Operation::Payment { host: need(self.host.or(self.url), "host")?, amount: need(amount, "amount")? }
            }
        };
        Ok(Action { operation, cwd: self.cwd })
    }
}

fn advice(decision: &Decision) -> &'static str {
    match decision.verdict {
        Verdict::Stop => {
            "Do not do this, and do not reach the same result another way. Follow the fix, or tell the user."
        }
        Verdict::Ask => {
            "A person has to approve this first. This check did not ask anyone. Follow the fix, or tell the user \
             why it is needed."
        }
        _ if !decision.errors.is_empty() => "Some rules could not be checked. Tell the user before you go ahead.",
        Verdict::Nudge => "You may go ahead. Act on the findings.",
        Verdict::Allow if decision.judged.iter().any(|judged| judged.lacks_verdict()) => {
            "No rule that was checked blocks it. Follow the rules in `not_judged` yourself."
        }
        Verdict::Allow => "No rule blocks it.",
    }
}

fn broken(finding: Finding) -> Broken {
    let doubt =
        finding.cannot_tell.map(|why| format!("Handrail cannot tell whether the action breaks this rule: {why}"));
    let rows = (!finding.rows.is_empty()).then(|| format!("Broken by rows {:?}, counted from 1", finding.rows));
    let reason = finding.judge_reason.map(|reason| format!("The judge's reason: {reason}"));
    Broken {
        map: finding.map,
        rule: finding.rule,
        response: finding.response.name(),
        text: finding.text,
        owner: finding.owner,
        quote: finding.quote.map(|quote| quote.to_string()),
        fix: finding.fix,
        details: finding.evidence.iter().map(Evidence::in_short).chain(doubt).chain(reason).chain(rows).collect(),
    }
}
