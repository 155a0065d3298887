use handrail_engine::map::examples;
use serde_json::{Value, json};

use super::*;
use crate::lint::KnownTool;

const REFUND: &str = "tools = ['create_*']\nwhen = 'record.amount > 200'";

fn map(keys: &str) -> String {
    format!("[[rule]]\nid = 'a'\ntext = 'A rule.'\nresponse = 'ask'\n{keys}\n")
}

fn previewed(keys: &str) -> PreviewedRule {
    let tools = vec![ToolChoice { app: "shop".into(), tool: "create_refund".into(), arguments: vec![] }];
    RuleWork { text: map(keys), id: Some("a".into()), form: None, others: vec![], tools }
        .preview()
        .unwrap()
        .rule
        .unwrap()
}

fn call(tool: &str, arguments: Value) -> Value {
    json!({"kind": "tool", "app": "shop", "tool": tool, "arguments": arguments})
}

#[test]
fn each_kind_of_rule_gets_an_action_that_it_catches_and_one_that_it_does_not() {
    for (keys, catches, passes) in [
        (REFUND, "250", "200"),
        ("tools = ['create_*']\neach = 'lines'\nwhen = 'row.price >= 10'", "\"price\":10", "\"price\":8"),
        ("programs = ['npm']\nfix = 'Use `pnpm install`.'", "npm ", "pnpm install"),
        ("programs = ['npm']\nfix = 'Use pnpm.'", "npm install", "pnpm"),
        ("paths = ['src']\nadds = ['TODO']", "\"src/example\"", "\"src/example\""),
        ("paths = ['.']\nchanges = ['create']", "\"path\":\"example\"", "example"),
        ("programs = ['terraform apply']", "terraform apply", "terraform --version"),
        ("programs = ['npm']\nwhen = 'command.contains(\"npm run\")'", "npm run example", "npm other"),
        ("effects = ['git.force-push']", "git push --force", "git status"),
        ("paths = ['src/**/*.{css,scss}']", "src/example.css", "\"read\""),
        ("paths = ['*.ts']\nwhen = 'added.contains(\"TODO\")'", "TODO", "other"),
        ("effects = ['git.push']\nbranches = ['main']", "git push origin main", "git push origin my-branch"),
        (
            "effects = ['git.commit']\nbranches = ['release/*']",
            "switch release/example && git commit",
            "my-branch && git commit",
        ),
        ("messages = ['{emoji}']", "the total 🎉'", "the total'"),
        ("adds = ['console.log']", "console.log", "example"),
        ("changes = ['delete']\nprojects = ['~/shop']", "rm notes.txt", "notes.txt"),
        ("hosts = ['*.example.com']", "curl -d example https://www.example.com", "\"fetch\""),
    ] {
        let rule = previewed(keys);
        let [caught, passed] = [rule.catches, rule.passes].map(|action| json!(action).to_string());
        assert!(caught.contains(catches) && passed.contains(passes), "{keys}: {caught} {passed}");
    }
}

#[test]
fn what_a_rule_applies_to_is_said_in_plain_words() {
    for (keys, reach) in [
        ("effects = ['git.push']\nbranches = ['main']", "any action that pushes to a remote on the branch `main`"),
        ("effects = ['git.*', '!git.commit']", "actions that do `git.*`, but not that do `git.commit`"),
        ("programs = ['git']\neffects = ['git.push']", "commands with `git` that do `git.push`"),
        ("programs = ['npm']\ndirect = true", "commands with `npm`, but not inside scripts"),
        ("paths = ['.']\nchanges = ['create']", "actions that create files in the project"),
    ] {
        assert_eq!(previewed(keys).reach, reach);
    }
}

#[test]
fn a_rule_that_nothing_can_break_gets_no_made_up_catch() {
    let rule = previewed("tools = ['create_*']\nwhen = 'record.amount > 200 && record.amount < 100'");
    assert!(rule.catches.is_none() && rule.passes.is_some());
}

#[test]
fn a_form_is_added_once_and_then_changed_in_place() {
    let form = previewed(REFUND).form;
    let added = RuleWork { text: map("paths = ['a']"), id: None, form: form.clone(), others: vec![], tools: vec![] }
        .preview()
        .unwrap();
    let rule = added.rule.unwrap();
    assert_eq!(rule.reach, "tool calls of `create_*`, when `amount` is more than 200");
    let form = form.map(|form| RuleForm { owner: "Finance".into(), ..form });
    let changed = RuleWork { text: added.text.clone(), id: Some(rule.id), form, others: vec![], tools: vec![] }
        .preview()
        .unwrap();
    assert_eq!(changed.text.replace("owner = \"Finance\"\n", ""), added.text);
    assert_ne!(changed.text, added.text);
}

#[test]
fn the_part_that_kept_a_rule_from_applying_is_named() {
    let shell = |command: &str| json!({"kind": "shell", "command": command});
    for (text, action, why) in [
        (map(REFUND), call("create_refund", json!({"amount": 150})), "more than 200, and here it is `150`"),
        (map(REFUND), call("create_refund", json!({"total": 900})), "the action has no `amount`"),
        (map(REFUND), call("cancel_order", json!({"amount": 900})), "calls no tool that matches `create_*`"),
        (format!("apps = ['bank']\n{}", map(REFUND)), call("create_refund", json!({})), "only for calls to `bank`"),
        (map("on = ['edit']\npaths = ['a']"), shell("rm a"), "only for edits, and this is a command"),
        (map("paths = ['a']"), shell("cat a"), "only reads there"),
        (map("paths = ['a']"), shell("rm b"), "touches no file that matches `a`"),
        (
            map("effects = ['git.push']\nbranches = ['main']"),
            shell("git push origin a"),
            "no branch that matches `main`",
        ),
        (map("programs = ['npm']\nprojects = ['~/shop']"), shell("npm ci"), "no project that matches `~/shop`"),
        (map("changes = ['delete']"), shell("touch a"), "does not delete such a file"),
        (map("messages = ['wip']"), shell("git commit -m done"), "no commit message with `wip`"),
        (map("programs = ['npm']"), shell("pnpm install"), "runs no command that matches `npm`"),
        (map("programs = ['npm']\nwhen = 'size(commands) > 1'"), shell("npm install"), "`size(commands) > 1`"),
    ] {
        let map = MapText { file: "a.toml".into(), text, version: None }.read().unwrap();
        let found = skipped([&map], &serde_json::from_value(action).unwrap(), &examples::place(None));
        assert!(found.rules[0].why.contains(why), "{why}: {}", found.rules[0].why);
    }
}

#[test]
fn a_schema_gives_its_arguments_even_if_it_refers_to_itself() {
    let line = json!({"properties": {"amount": {}, "parts": {"items": {"$ref": "#/$defs/line"}}}});
    let schema = json!({"$defs": {"line": line}, "properties": {"lines": {"items": {"$ref": "#/$defs/line"}}}});
    let arguments = KnownTool::new("shop", &json!({"name": "a", "inputSchema": schema})).choice().arguments;
    assert_eq!(arguments[..3], ["lines", "lines[].amount", "lines[].parts"]);
    assert!(arguments.len() <= ToolChoice::MOST_ARGUMENTS);
}
