//! A report as SARIF 2.1.0.

use serde_json::{Value, json};

use crate::checks::Check;
use crate::{Finding, Reason, Report, Severity, Skipped, checks};

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ROOT: &str = "SRCROOT";

pub fn of(report: &Report) -> Value {
    let root = format!("file:///{}/", uri(report.root.trim_matches('/')).replacen("%3A/", ":/", 1));
    let driver = json!({
        "name": "Handrail",
        "version": env!("CARGO_PKG_VERSION"),
        "rules": checks::all().map(rule).collect::<Value>(),
    });
    let notifications: Value = report.skipped.iter().map(notification).collect();
    json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": driver},
            "originalUriBaseIds": {ROOT: {"uri": root.replace("////", "///")}},
            "columnKind": "unicodeCodePoints",
            "invocations": [{"executionSuccessful": true, "toolExecutionNotifications": notifications}],
            "results": report.findings.iter().map(result).collect::<Value>(),
        }],
    })
}

/// SARIF's level, and the score by which GitHub ranks a rule.
fn rank(severity: Severity) -> (&'static str, &'static str) {
    match severity {
        Severity::Critical => ("error", "9.5"),
        Severity::High => ("error", "8.0"),
        Severity::Medium => ("warning", "5.5"),
        Severity::Low => ("note", "2.0"),
    }
}

fn rule(check: &Check) -> Value {
    let (level, score) = rank(check.severity);
    json!({
        "id": check.id,
        "shortDescription": {"text": check.title},
        "fullDescription": {"text": format!("{}. {}", check.title, check.advice)},
        "help": {"text": check.advice},
        "defaultConfiguration": {"level": level},
        "properties": {"tags": ["security", check.category], "security-severity": score},
    })
}

fn result(finding: &Finding) -> Value {
    let mut region = json!({"startLine": finding.line.unwrap_or(1), "startColumn": finding.column.unwrap_or(1)});
    if let Some((region, excerpt)) = region.as_object_mut().zip(finding.excerpt.as_ref()) {
        region.insert("snippet".to_owned(), json!({"text": excerpt}));
    }
    // Brackets would make a link of a stranger's text, and braces a placeholder.
    let escape = |text: &str| {
        ['\\', '[', ']'].iter().fold(text.to_owned(), |text, sign| text.replace(*sign, &format!("\\{sign}")))
    };
    let decoded = finding
        .decoded
        .as_ref()
        .map(|text| format!("It spells: “{}”", escape(text).replace('{', "{{").replace('}', "}}")));
    let parts = [Some(format!("{}.", finding.title)), finding.detail.clone(), decoded, Some(finding.advice.clone())];
    json!({
        "ruleId": finding.check,
        "ruleIndex": checks::all().position(|check| check.id == finding.check),
        "level": rank(finding.severity).0,
        "message": {"text": parts.into_iter().flatten().collect::<Vec<_>>().join(" ")},
        "locations": [{"physicalLocation": {"artifactLocation": artifact(&finding.path), "region": region}}],
        "properties": {"severity": finding.severity},
    })
}

fn notification(skipped: &Skipped) -> Value {
    json!({
        "level": if skipped.reason <= Reason::Ignored { "warning" } else { "note" },
        "message": {"text": format!("Not scanned: {}.", skipped.reason)},
        "locations": [{"physicalLocation": {"artifactLocation": artifact(&skipped.path)}}],
    })
}

fn artifact(path: &str) -> Value {
    json!({"uri": uri(path), "uriBaseId": ROOT})
}

fn uri(path: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"/-._~@".contains(&byte);
    path.bytes()
        .map(|byte| if is_plain(byte) { char::from(byte).to_string() } else { format!("%{byte:02X}") })
        .collect()
}
